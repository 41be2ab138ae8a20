//! The recipe of the random soup.

use bevy_egui::egui::{self, DragValue, Slider, Ui};

use super::widgets::{action_button, form, is_being_edited, row};
use crate::app::actions;
use crate::app::desk::Desk;

const LONGEST_SOUP_SIDE: u32 = 32768;
/// A soup up to this many cells is remade while its sliders move; a larger one when they are let go.
const MOST_LIVE_SOUP_CELLS: u64 = 1 << 18;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let soup = &mut desk.documents.soup;
    let mut responses = Vec::new();
    form(ui, "soup", |ui| {
        row(ui, "Size", |ui| {
            responses.push(
                ui.add(DragValue::new(&mut soup.size.0).range(1..=LONGEST_SOUP_SIDE).update_while_editing(false)),
            );
            ui.weak("×");
            responses.push(
                ui.add(DragValue::new(&mut soup.size.1).range(1..=LONGEST_SOUP_SIDE).update_while_editing(false)),
            );
        });
        let density = Slider::new(&mut soup.density, 0.0..=1.0)
            .fixed_decimals(2)
            .clamping(egui::SliderClamping::Edits)
            .update_while_editing(false);
        row(ui, "Density", |ui| responses.push(ui.add(density)));
        // A drag value is a float, which cannot hold every seed.
        let mut seed = soup.seed.to_string();
        row(ui, "Seed", |ui| responses.push(ui.add(egui::TextEdit::singleline(&mut seed).desired_width(150.0))));
        soup.seed = if seed.is_empty() { 0 } else { seed.parse().unwrap_or(soup.seed) };
    });
    let is_live =
        u64::from(soup.size.0) * u64::from(soup.size.1) <= MOST_LIVE_SOUP_CELLS && !desk.editor.has_unsaved_changes();
    let is_entered =
        |response: &egui::Response| response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    let is_settled = |response: &egui::Response| {
        response.drag_stopped() || is_entered(response) || (response.changed() && !is_being_edited(response))
    };
    let remake = responses.iter().any(|response| if is_live { response.changed() } else { is_settled(response) });
    let again = ui.horizontal(|ui| {
        action_button(ui, desk, &actions::NEW_SOUP, "New soup");
        ui.button("This soup again").on_hover_text("Start over with the same seed").clicked()
    });
    if remake || again.inner {
        desk.start_soup(desk.editor.pattern().rule, again.inner || desk.editor.is_running());
    }
}
