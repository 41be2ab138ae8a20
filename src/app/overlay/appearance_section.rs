//! The theme, the size of the interface and the effects.

use bevy_egui::egui::Ui;

use super::widgets::{action_button, action_checkbox, form, row, theme_picker};
use crate::app::actions;
use crate::app::desk::Desk;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let mut look = desk.preferences.look();
    form(ui, "appearance", |ui| {
        row(ui, "Theme", |ui| theme_picker(ui, &mut look.theme));
        row(ui, "Interface", |ui| {
            action_button(ui, desk, &actions::SMALLER, "−");
            ui.label(format!("{:.0}%", 100.0 * desk.preferences.settings.interface_scale));
            action_button(ui, desk, &actions::LARGER, "+");
        });
    });
    ui.checkbox(&mut look.ages, "Colour by age").on_hover_text("Newborn cells stand out from settled ones");
    ui.checkbox(&mut look.trails, "Fading trails").on_hover_text("Cells that have just died fade away");
    if look != desk.preferences.look() {
        *desk.preferences.look_mut() = look;
    }
    action_checkbox(ui, desk, &actions::GRID_LINES, "They fade in as you zoom in");
    action_checkbox(ui, desk, &actions::CALM, "The picture changes at most three times a second");
}
