//! The window in which the pattern's name, author and comments are edited.

use bevy_egui::egui::{self, Align2, TextEdit, Ui};

use super::widgets::{form, row, scrolling, window};
use crate::app::desk::Desk;
use crate::text::grouped;

pub(super) fn show(context: &egui::Context, canvas: egui::Rect, desk: &mut Desk) {
    let mut open = desk.overlay.info;
    window("Pattern info", canvas, Align2::LEFT_TOP, &mut open).show(context, |ui| contents(ui, canvas, desk));
    desk.overlay.info = open;
}

fn contents(ui: &mut Ui, canvas: egui::Rect, desk: &mut Desk) {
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
