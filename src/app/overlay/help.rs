//! The page of keys.

use bevy_egui::egui::{self, Align2, RichText, Ui};

use super::widgets::{keys_of, scrolling, window};
use crate::app::actions::{self, Menu};
use crate::app::desk::Desk;

const MOUSE: [(&str, &str); 7] = [
    ("Use the tool", "Left button"),
    ("Erase while drawing", "Shift+drag"),
    ("Select an object", "Click it with the select tool"),
    ("Move or copy the selection", "Drag it, or Ctrl+drag it"),
    ("Pan", "Right or middle button"),
    ("Zoom", "Wheel or pinch"),
    ("Open a file", "Drop it on the window"),
];

pub(super) fn show(context: &egui::Context, canvas: egui::Rect, desk: &mut Desk) {
    window("Keys and mouse", canvas, Align2::CENTER_TOP, &mut desk.overlay.help).show(context, |ui| {
        ui.set_width(400.0);
        scrolling(canvas, 95.0).show(ui, |ui| {
            section(ui, "Mouse", MOUSE.into_iter().map(|(name, gesture)| (name, gesture.to_owned())));
            for menu in [Menu::Run, Menu::View, Menu::Edit, Menu::File, Menu::Help] {
                let with_keys = actions::ALL.iter().filter(|action| action.menu == menu && !action.keys.is_empty());
                section(ui, &format!("{menu:?}"), with_keys.map(|action| (action.name, keys_of(action))));
            }
        });
    });
}

fn section(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (&'static str, String)>) {
    ui.heading(title);
    egui::Grid::new(title).striped(true).min_col_width(190.0).min_row_height(16.0).show(ui, |ui| {
        for (name, keys) in rows {
            ui.label(name);
            ui.label(RichText::new(keys).strong());
            ui.end_row();
        }
    });
    ui.add_space(6.0);
}
