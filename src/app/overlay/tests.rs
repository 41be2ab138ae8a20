//! The panels and their commands, with no display: egui is given its events directly.

use bevy::ecs::system::SystemState;
use bevy::prelude::App;
use bevy_egui::EguiClipboard;
use bevy_egui::egui::{self, Event, Pos2};

use super::{Overlay, panels};
use crate::Options;
use crate::app::camera::View;
use crate::app::desk::Desk;
use crate::app::documents::Documents;
use crate::app::errands::Errand;
use crate::app::pointer::Tools;
use crate::app::storage::recovery::Recovery;
use crate::app::storage::settings::Preferences;
use crate::app::{Session, jobs};
use crate::editor::Editor;
use crate::start::Start;
use crate::testing::pattern;
use crate::view::export::Style;

struct Bench {
    app: App,
    context: egui::Context,
}

impl Bench {
    fn with(text: &str) -> Self {
        let start = Start { pattern: pattern(text), warnings: Vec::new(), path: None, preset: None, soup: None };
        let mut app = App::new();
        app.add_plugins(jobs::plugin)
            .insert_resource(Documents::new(&start))
            .insert_resource(Session(Editor::new(start.pattern, None, Options::default()).unwrap()))
            .insert_resource(View::showing(None, None))
            .init_resource::<Tools>()
            .init_resource::<Overlay>()
            .init_resource::<Preferences>()
            .init_resource::<Recovery>()
            .init_resource::<EguiClipboard>();
        Self { app, context: egui::Context::default() }
    }

    fn at_desk<T>(&mut self, work: impl FnOnce(&mut Desk) -> T) -> T {
        let world = self.app.world_mut();
        work(&mut SystemState::<Desk>::new(world).get_mut(world).unwrap())
    }

    /// Lays the panels out once, and gives each text on them with its middle.
    fn frame(&mut self, events: Vec<Event>) -> Vec<(String, Pos2)> {
        let context = self.context.clone();
        let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let input = egui::RawInput { events, screen_rect, ..Default::default() };
        let mut output = self.at_desk(|desk| context.run_ui(input, |ui| panels(ui, desk)));
        output.textures_delta.clear();
        let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect().center())),
            _ => None,
        });
        texts.collect()
    }

    fn click(&mut self, label: &str) {
        // Time for a section to unfold.
        (0..30).for_each(|_| drop(self.frame(Vec::new())));
        let texts = self.frame(Vec::new());
        let (_, pos) = texts.into_iter().find(|(text, _)| text == label).unwrap_or_else(|| panic!("no `{label}`"));
        let (button, modifiers) = (egui::PointerButton::Primary, egui::Modifiers::NONE);
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame([true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers }).into());
        self.frame(Vec::new());
    }
}

#[test]
fn a_typed_size_is_kept_when_a_click_hides_its_field() {
    for button in ["Library", "Panel", "Universe"] {
        let mut bench = Bench::with("x = 3, y = 1, rule = Life:T77,55\n3o!");
        bench.click("Universe");
        bench.click("77");
        bench.frame(vec![Event::Text("120".into())]);
        bench.click(button);
        assert_eq!(bench.at_desk(|desk| desk.editor.pattern().rule.to_string()), "B3/S23:T120,55", "{button}");
    }
}

#[test]
fn a_second_export_lets_the_first_finish() {
    let (mut bench, folder) = (Bench::with("3o!"), tempfile::tempdir().unwrap());
    let exports = [("long.gif", 200), ("short.gif", 1)];
    for (name, frames) in exports {
        let style = Box::new(Style { frames: Some(frames), ..Style::default() });
        let errand = Errand::Picture { style, extension: "gif", of: Box::new(pattern("3o!")) };
        bench.at_desk(|desk| desk.run_errand(errand, folder.path().join(name))).unwrap();
    }
    while bench.at_desk(|desk| !desk.jobs.is_empty()) {
        bench.app.update();
    }
    for (name, frames) in exports {
        let file = std::fs::File::open(folder.path().join(name)).unwrap();
        assert_eq!(gif::DecodeOptions::new().read_info(file).unwrap().into_iter().count(), frames as usize);
    }
}
