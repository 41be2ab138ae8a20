//! The board alone with a large counter, and the full screen.

use bevy_egui::egui::FontId;

use crate::app::shell::prelude::*;

const PRESENTING: &str = Panels::PRESENTATION;
const FULL: &str = Panels::FULL_SCREEN;

actions! { now;
    PRESENT     View 32 "Presentation" ["F12"] is now.shows(PRESENTING), => TogglePresenting;
    FULL_SCREEN View 33 "Full screen"  ["F11"] is now.shows(FULL), => PanelCommand::Toggle(FULL);
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(toggle).add_part(Zone::Presentation, 10, counter);
    app.add_way_out(40, |now| now.shows(PRESENTING).then(|| PanelCommand::Close(PRESENTING).into()));
    app.add_way_out(100, |now| now.shows(FULL).then(|| PanelCommand::Close(FULL).into()));
}

struct TogglePresenting;

impl Command for TogglePresenting {
    fn reach(&self) -> Reach {
        Reach::Panels
    }
}

/// A pattern that is all in view is made to fill the screen, with some room to change in.
fn toggle(
    _: In<TogglePresenting>,
    addressed: Addressed<(&Document, &View)>,
    (panels, canvas): (Res<Panels>, Res<Canvas>),
    mut sender: Sender,
) -> Result<()> {
    let (document, view) = *addressed;
    let in_view = document.pattern().bounds().filter(|&bounds| canvas.cells(&view.viewport).encloses(bounds));
    if let Some(bounds) = in_view.filter(|_| !panels.is_open(PRESENTING) && !view.is_following()) {
        sender.send(ViewCommand::Frame(Framing::fitting(Some(bounds.grown(2)))));
    }
    sender.send(PanelCommand::Toggle(PRESENTING));
    Ok(())
}

/// The generation, large enough for the back of a room.
fn counter(InMut(ui): InMut<Ui>, grid: Res<Grid>, mut controls: Controls) {
    let canvas = ui.available_rect_before_wrap();
    let size = (canvas.size().min_elem() / 80.0).round() * 8.0;
    let area = egui::Area::new("counter".into()).fixed_pos(canvas.left_top() + vec2(16.0, 16.0));
    area.fade_in(false).show(ui.ctx(), |ui| {
        card(ui).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.label(egui::RichText::new("Generation").size(size / 3.5).weak());
            let generation = abbreviated(&grid.front.pattern.generation, 12);
            ui.label(egui::RichText::new(generation).font(FontId::monospace(size)).strong());
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                for (id, text) in [("presented_chart", "Chart"), ("presented_patterns", "Patterns")] {
                    controls.action(id).map(|action| controls.button(ui, &action, text));
                }
            });
            ui.add_space(4.0);
            let way_out = egui::Button::new(egui::RichText::new("End the presentation").small().weak());
            if ui.add(way_out.frame_when_inactive(false)).on_hover_text("Esc").clicked() {
                controls.send(PanelCommand::Close(PRESENTING));
            }
        });
    });
}

#[cfg(test)]
mod tests {
    use crate::app::harness::*;

    #[test]
    fn a_small_shape_fills_it_and_the_chart_and_the_library_are_at_hand() {
        let mut app = Harness::with(BLINKER);
        app.press("F12");
        assert!(app.viewport().scale > 100.0);
        app.click("Chart");
        app.click("Patterns");
        app.click("Open Glider");
        assert!(app.shows("Population 5") && app.shows("End the presentation") && !app.shows("Open Glider"));
    }

    #[test]
    fn a_presentation_shows_only_the_counter() {
        let mut app = Harness::with(GLIDER);
        app.press("F12 Space");
        assert!(app.shows("Generation") && !app.shows("File menu") && !app.shows("Random"));
        app.press("Esc");
        assert!(app.shows("File menu"));
        app.press("F12");
        app.click("End the presentation");
        assert!(app.shows("File menu"));
    }
}
