//! The page of keys, and the pattern's own notes.

use bevy_egui::egui::{self, Align2, RichText, TextEdit, Ui};

use super::widgets::{form, keys_of, row, scrolling, window};
use crate::app::actions::{self, Menu};
use crate::app::desk::Desk;
use crate::text::grouped;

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
    let mut open = desk.overlay.info;
    window("Pattern info", canvas, Align2::LEFT_TOP, &mut open).show(context, |ui| info(ui, canvas, desk));
    desk.overlay.info = open;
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

fn info(ui: &mut Ui, canvas: egui::Rect, desk: &mut Desk) {
    ui.set_width(400.0);
    let pattern = desk.editor.pattern();
    let (mut notes, mut comments) = (pattern.notes.clone(), pattern.notes.comments.join("\n"));
    form(ui, "notes", |ui| {
        row(ui, "Name", |ui| ui.add(TextEdit::singleline(&mut notes.name).desired_width(320.0)));
        row(ui, "Author", |ui| ui.add(TextEdit::singleline(&mut notes.author).desired_width(320.0)));
        if let Some(bounds) = pattern.bounds() {
            row(ui, "Size", |ui| {
                ui.label(format!(
                    "{} × {} at ({}, {})",
                    grouped(bounds.width()),
                    grouped(bounds.height()),
                    bounds.left,
                    bounds.top
                ))
            });
        }
        if let Some(path) = desk.editor.path() {
            row(ui, "File", |ui| ui.add(egui::Label::new(path.display().to_string()).truncate()));
        }
    });
    let field = TextEdit::multiline(&mut comments).hint_text("Comments").desired_rows(6).desired_width(f32::INFINITY);
    if scrolling(canvas, 220.0).show(ui, |ui| ui.add(field).changed()).inner {
        notes.comments = comments.split('\n').filter(|_| !comments.is_empty()).map(String::from).collect();
    }
    if notes != pattern.notes {
        desk.editor.set_notes(notes);
    }
}
