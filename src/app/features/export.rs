//! Exports a picture or an animation, from a dialog with a preview.

use bevy_egui::egui::{ColorImage, DragValue, TextureHandle, TextureOptions};

use crate::app::shell::prelude::*;
use crate::engine::Options;
use crate::view::export::worksheet::worksheet;
use crate::view::export::{Export, Style};
use crate::view::theme::Theme;

const FORMATS: [(&str, &str); 3] = [("png", "PNG"), ("gif", "Animated GIF"), ("apng", "Animated PNG")];
const LONGEST_SIDE: u32 = 16384;

actions! { now;
    EXPORT File 23 "Export a picture or animation…" ["Ctrl+E"] => dialog();
    WORKSHEET File 23 "Export a worksheet…" [] => worksheet_dialog();
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS);
}

fn worksheet_dialog() -> Dialog {
    Dialog::new(|ui, now| {
        ui.heading("Export a worksheet");
        ui.label("A page-sized grid with dark lines, to print from any browser.");
        let with_start = if now.selection().is_some() { "With the selection" } else { "With the pattern" };
        let start = if buttons(ui, &[with_start, "Blank"])? == with_start {
            now.selected_pattern()
        } else {
            Pattern::default()
        };
        Some(
            worksheet(&start)
                .map_or_else(AnyCommand::from, |svg| ChooseFile::to_export_bytes("svg", svg.into()).into()),
        )
    })
}

/// Which cells a picture shows.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Everything,
    Selection,
    View,
}

/// What has been chosen. `None` leaves a choice to the pattern, or to the window.
#[derive(Clone, Copy, PartialEq)]
struct Choices {
    subject: Subject,
    extension: &'static str,
    theme: Option<Theme>,
    grid_lines: bool,
    effects: bool,
    size: Option<(u32, u32)>,
    frames: Option<u32>,
    delay_milliseconds: u32,
}

/// The first frame, small, with the size that the file will have.
struct Preview {
    of: Choices,
    texture: TextureHandle,
    full_size: [usize; 2],
}

/// The dialog's state. The pattern is taken when it opens, so that a run does not change what is exported.
struct ExportForm {
    choices: Choices,
    everything: Pattern,
    selection: Option<Pattern>,
    preview: Option<Preview>,
}

fn dialog() -> Dialog {
    let mut form = None;
    Dialog::new(move |ui, now| {
        show(ui, form.get_or_insert_with(|| ExportForm::new(now, now.resource::<Look>().grid_lines)), now)
    })
}

fn show(ui: &mut Ui, form: &mut ExportForm, document: &Now) -> Option<AnyCommand> {
    let (view, canvas, look) = (document.get::<View>(), document.resource::<Canvas>(), document.resource::<Look>());
    let style_for = |choices: Choices| {
        let mut style = Style {
            size: choices.size,
            frames: if choices.extension == "png" { None } else { choices.frames },
            every: document.pace.step_size(),
            seconds_per_frame: f64::from(choices.delay_milliseconds) / 1000.0,
            colours: choices.theme.map_or(look.colours, Theme::colours),
            grid_lines: choices.grid_lines,
            effects: choices.effects,
            ..Style::default()
        };
        if choices.subject == Subject::View {
            style.area = Some(canvas.cells(&view.viewport));
        }
        if choices.subject == Subject::View && choices.size.is_none() {
            let [width, height] = canvas.size();
            style.size = Some((width as u32, height as u32));
            style.scale = Some(view.viewport.scale);
        }
        style
    };

    ui.spacing_mut().item_spacing.y = 5.0;
    ui.heading("Export a picture or animation");
    let preview = match form.preview.take() {
        Some(preview) if preview.of == form.choices => preview,
        _ => Preview::new(ui, form.choices, &style_for(form.choices), form.pattern()),
    };
    let room = vec2(ui.available_width(), (ui.ctx().content_rect().height() - 340.0).clamp(50.0, 150.0));
    fixed(ui, room, Layout::top_down(Align::Center).with_main_justify(true), |ui| {
        let size = preview.texture.size_vec2();
        ui.add(egui::Image::new((preview.texture.id(), size * (room / size).min_elem())).alt_text("Preview"));
    });
    fields(ui, &mut form.choices, form.selection.is_some(), preview.full_size);
    form.preview = Some(preview);
    if form.pattern().is_dead() {
        buttons(ui, &[]);
        error_label(ui, Some("There is nothing to draw: it has no live cells."));
        return None;
    }
    buttons(ui, &["Export…"])?;
    Some(exporting(form.pattern().clone(), style_for(form.choices), form.choices.extension, document.options()).into())
}

fn exporting(pattern: Pattern, style: Style, extension: &'static str, options: Options) -> ChooseFile {
    let checked = style.clone();
    let mut choose = ChooseFile::to_export(extension, move |path| work::Picture { path, style, pattern, options });
    choose.check = Box::new(move |path| Export::new(path, checked.clone()).map(drop));
    choose
}

impl ExportForm {
    fn pattern(&self) -> &Pattern {
        match (&self.selection, self.choices.subject) {
            (Some(selection), Subject::Selection) => selection,
            _ => &self.everything,
        }
    }

    fn new(document: &Document, grid_lines: bool) -> Self {
        let selection = document.selection().map(|_| document.selected_pattern());
        let choices = Choices {
            subject: if selection.is_some() { Subject::Selection } else { Subject::Everything },
            extension: "png",
            theme: None,
            grid_lines,
            effects: false,
            size: None,
            frames: None,
            delay_milliseconds: (Style::default().seconds_per_frame * 1000.0).round() as u32,
        };
        Self { choices, everything: document.pattern().clone(), selection, preview: None }
    }
}

impl Preview {
    fn new(ui: &Ui, of: Choices, style: &Style, pattern: &Pattern) -> Self {
        let (full_size, size, shades) = style.preview(pattern, 800);
        let palette = style.colours.palette(&pattern.rule);
        let image = ColorImage::new(size, shades.into_iter().map(|shade| colour(palette[shade])).collect());
        Self { of, texture: ui.ctx().load_texture("preview", image, TextureOptions::LINEAR), full_size }
    }
}

fn fields(ui: &mut Ui, choices: &mut Choices, has_selection: bool, full_size: [usize; 2]) {
    row(ui, "Of", |ui| {
        ui.selectable_value(&mut choices.subject, Subject::Everything, "Everything");
        ui.add_enabled_ui(has_selection, |ui| {
            ui.selectable_value(&mut choices.subject, Subject::Selection, "Selection")
        });
        ui.selectable_value(&mut choices.subject, Subject::View, "The view");
    });
    row(ui, "As", |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (extension, name) in FORMATS {
            ui.selectable_value(&mut choices.extension, extension, name);
        }
    });
    row(ui, "Size", |ui| {
        let shown = choices.size.unwrap_or((full_size[0] as u32, full_size[1] as u32));
        let mut size = shown;
        let side = |length| DragValue::new(length).range(1..=LONGEST_SIDE).update_while_editing(false);
        ui.add_sized([58.0, 24.0], side(&mut size.0));
        ui.weak("×");
        ui.add_sized([58.0, 24.0], side(&mut size.1));
        let mut is_automatic = choices.size.is_none() && size == shown;
        ui.checkbox(&mut is_automatic, "To suit");
        choices.size = (!is_automatic).then_some(size);
    });
    ui.add_enabled_ui(choices.extension != "png", |ui| {
        row(ui, "Frames", |ui| {
            let shown = choices.frames.unwrap_or(100);
            let mut frames = shown;
            ui.add_sized([58.0, 24.0], DragValue::new(&mut frames).range(1..=10_000));
            let mut is_one_loop = choices.frames.is_none() && frames == shown;
            ui.checkbox(&mut is_one_loop, "One loop")
                .on_hover_text("Seamless for an oscillator or a spaceship; otherwise 100 frames");
            choices.frames = (!is_one_loop).then_some(frames);
        });
        row(ui, "Delay", |ui| {
            let delay = DragValue::new(&mut choices.delay_milliseconds).range(20..=60_000).speed(2).suffix(" ms");
            ui.add_sized([72.0, 24.0], delay).on_hover_text("How long each frame shows");
        });
    });
    row(ui, "Colours", |ui| {
        const AS_SHOWN: &str = "As in the window";
        picker(ui, "colours", choices.theme.map_or(AS_SHOWN, Theme::title)).show_ui(ui, |ui| {
            ui.selectable_value(&mut choices.theme, None, AS_SHOWN);
            for theme in Theme::ALL {
                ui.selectable_value(&mut choices.theme, Some(theme), theme.title());
            }
        });
    });
    row(ui, "With", |ui| {
        ui.checkbox(&mut choices.grid_lines, "Grid lines");
        ui.checkbox(&mut choices.effects, "Ages and trails");
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    #[test]
    fn an_export_waits_for_its_size_and_for_a_name_that_will_do() {
        let mut app = Harness::with(BLINKER);
        app.press("ctrl+e");
        app.click("168");
        app.enter("300");
        assert!(app.shows("Preview") && app.shows("300"));
        app.press("Enter");
        app.enter_path("a.jpg");
        app.queue_keys("ctrl+a");
        app.enter_path("a.png");
        assert!(app.home.path("a.png").exists());
    }

    #[test]
    fn a_picture_is_exported_at_the_size_and_delay_chosen() {
        let mut app = Harness::with(BLINKER);
        app.press("ctrl+e");
        assert!(app.shows("Preview"));
        app.click("Animated GIF");
        for (shown, typed) in [("80 ms", "250"), ("168", "300")] {
            app.click(shown);
            app.queue_text(typed);
            app.press("Tab");
        }
        app.click("Export…");
        app.enter_path("blinker");
        let mut gif =
            gif::DecodeOptions::new().read_info(std::fs::File::open(app.home.path("blinker.gif")).unwrap()).unwrap();
        assert_eq!((gif.width(), gif.read_next_frame().unwrap().unwrap().delay), (300, 25));
    }

    #[test]
    fn a_worksheet_has_the_pattern_on_it_or_is_blank() {
        let mut app = Harness::with(GLIDER);
        for (button, cells) in [("With the pattern", 5), ("Blank", 0)] {
            app.choose("File", "Export a worksheet…");
            app.click(button);
            app.enter_path(button);
            assert_eq!(app.home.read(&format!("{button}.svg")).matches("<rect").count(), cells);
        }
    }

    #[cfg(unix)]
    #[test]
    fn quitting_and_closing_wait_for_an_export() {
        for chord in ["ctrl+q", "ctrl+w"] {
            let mut app = Harness::with(GLIDER);
            let style = Style { frames: Some(9), ..Style::default() };
            app.send(exporting(GLIDER.parse().unwrap(), style, "gif", default()));
            app.react();
            app.queue_text(app.pipe("slow.gif").to_str().unwrap());
            app.press_and_go_on("Enter");
            assert!(app.is_working());
            app.press_and_go_on(&format!("{chord} Esc"));
            assert!(!app.has_quit && app.front().population() == 5);
            let file = std::fs::File::open(app.home.path("slow.gif")).unwrap();
            let mut bytes = Vec::new();
            std::io::Read::read_to_end(&mut &file, &mut bytes).unwrap();
            assert_eq!(gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter().count(), 9);
            app.settle();
            assert!(app.has_quit || app.front().population() == 0);
        }
    }
}
