//! The path field that stands in where the system has no file dialog, and the choice of a zip's entry.

use std::path::PathBuf;

use bevy::prelude::{InMut, Local};
use bevy_egui::egui::{self, Ui};

use super::layout::{Dialog, Draft, buttons, main_field};
use crate::app::command::{ChooseCommand, OpenCommand};
use crate::app::file_dialog::FilePurpose;
use crate::app::overlay::widgets::error_label;
use crate::app::questions::Question;
use crate::support::disk;
use crate::support::text::{printable, printable_name};

/// The path as it has been typed.
pub(super) struct TypedPath {
    text: String,
    objection: Option<String>,
    /// Whether the user has been told that the file exists.
    may_replace: bool,
}

pub(super) fn show(InMut(ui): InMut<Ui>, mut draft: Local<Draft<TypedPath>>, mut dialog: Dialog) {
    let asked = dialog.asked();
    let Question::Path { purpose, suggestion } = &asked.question else { return };
    let fresh = || {
        // A name that the system's dialog let through comes here to be put right.
        let objection =
            purpose.extension().and_then(|_| purpose.check(suggestion).err()).map(|error| error.to_string());
        TypedPath { text: suggestion.display().to_string(), objection, may_replace: false }
    };
    let (typed, is_new) = draft.for_question(asked, fresh);
    ui.heading(purpose.title());
    let hint = if cfg!(target_family = "wasm") { "A name" } else { "A path" };
    if main_field(ui, &mut typed.text, hint, is_new).changed() {
        typed.objection = None;
        typed.may_replace = false;
    }
    if let FilePurpose::Save = purpose {
        ui.weak("End it in .rle, .mc, .cells or .lif, with or without .gz");
    }
    let verb = match (purpose.writes(), typed.may_replace) {
        (false, _) => "Open",
        (true, false) => "Save",
        (true, true) => "Replace",
    };
    let is_pressed = buttons(ui, &[verb]).is_some();
    error_label(ui, typed.objection.as_deref());
    if !is_pressed {
        return;
    }
    let path = purpose.completed(expanded(&typed.text));
    if let Err(objection) = purpose.check(&path) {
        typed.objection = Some(objection.to_string());
    } else if purpose.writes() && disk::is_taken(&path) && disk::is_file(&path) && !typed.may_replace {
        typed.objection = Some("This file exists. Replace it?".into());
        typed.may_replace = true;
    } else {
        let command = ChooseCommand::Chosen(purpose.clone(), path);
        dialog.answer(command);
    }
}

/// As a shell would take it: without quotes, and with `~` for the home folder.
fn expanded(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

pub(super) fn zip_entry(InMut(ui): InMut<Ui>, mut dialog: Dialog) {
    let Question::ZipEntry { path, entries } = &dialog.asked().question else { return };
    ui.heading(format!("Which pattern of “{}”?", printable_name(path)));
    let mut chosen = None;
    let list = egui::ScrollArea::vertical().max_height(260.0).auto_shrink([false, true]);
    list.show_rows(ui, 24.0, entries.len(), |ui, rows| {
        for entry in &entries[rows] {
            let button =
                egui::Button::new((printable(entry), egui::Atom::grow())).frame_when_inactive(false).truncate();
            if ui.add(button.min_size(egui::vec2(ui.available_width(), 24.0))).clicked() {
                chosen = Some(OpenCommand::File { path: path.clone(), entry: Some(entry.clone()) });
            }
        }
    });
    buttons(ui, &[]);
    if let Some(command) = chosen {
        dialog.answer(command);
    }
}
