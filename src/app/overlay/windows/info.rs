//! The window in which the pattern's name, author and comments are edited.

use bevy::prelude::InMut;
use bevy_egui::egui::{self, Align2, TextEdit, Ui};

use crate::app::command::{Edit, InterfaceCommand, Sender};
use crate::app::document::Document;
use crate::app::overlay::part::Shown;
use crate::app::overlay::widgets::{row, scrolling, text_field, window};
use crate::app::panels::Panel;
use crate::app::playback::ScriptPlayback;
use crate::support::text::{grouped, printable_path};

pub(super) fn show(InMut(ui): InMut<Ui>, shown: Shown<(&Document, &ScriptPlayback)>, mut sender: Sender) {
    let (document, playback) = *shown;
    let pattern = document.pattern();
    let mut notes = pattern.notes.clone();
    let is_closed = window(ui, "Pattern info", Align2::LEFT_TOP, 400.0, |ui, height| {
        let top = ui.cursor().top();
        row(ui, "Name", |ui| text_field(ui, "Pattern name", &mut notes.name, ""));
        row(ui, "Author", |ui| text_field(ui, "Pattern author", &mut notes.author, ""));
        if let Some(bounds) = pattern.bounds() {
            let size = format!("{} × {}", grouped(bounds.width()), grouped(bounds.height()));
            row(ui, "Size", |ui| ui.label(format!("{size} at ({}, {})", bounds.left, bounds.top)));
        }
        if let Some(path) = document.path() {
            row(ui, "File", |ui| ui.add(egui::Label::new(printable_path(path)).truncate()));
        }
        let mut comments = notes.comments.join("\n");
        let field =
            TextEdit::multiline(&mut comments).hint_text("Comments").desired_rows(6).desired_width(f32::INFINITY);
        let room = height - (ui.cursor().top() - top) - 40.0;
        let response = scrolling(room).show(ui, |ui| ui.add(field)).inner;
        if response.changed() {
            notes.comments =
                if comments.is_empty() { Vec::new() } else { comments.split('\n').map(String::from).collect() };
        }
        if !playback.script.skipped.is_empty() {
            ui.weak(format!("These LifeViewer commands have no effect here: {}.", playback.script.skipped.join(", ")));
        }
    });
    if notes != pattern.notes {
        sender.send(Edit::SetNotes(notes));
    }
    if is_closed {
        sender.send(InterfaceCommand::Close(Panel::Info));
    }
}
