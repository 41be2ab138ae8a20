//! The questions that come before anything is lost.

use std::time::Duration;

use bevy::prelude::{InMut, Query, Res};
use bevy_egui::egui::Ui;

use super::layout::{Dialog, buttons};
use crate::app::command::{ChooseCommand, Command, Edit, LeaveCommand, OpenCommand, RecoveryCommand, SaveCommand};
use crate::app::document::Document;
use crate::app::file_dialog::FilePurpose;
use crate::app::overlay::widgets::with_quotation_marks;
use crate::app::questions::Question;
use crate::app::storage::desk::Orphans;
use crate::editor::file::Hazard;
use crate::format::Target;
use crate::support::text::{counted, printable_name};

const MOST_LISTED: usize = 8;

pub(super) fn show(InMut(ui): InMut<Ui>, documents: Query<&Document>, mut dialog: Dialog) {
    let asked = dialog.asked();
    let Ok(document) = documents.get(asked.document) else { return ui.close() };
    let answer = match &asked.question {
        Question::Overwrite(target, hazard) => overwrite(ui, target, hazard),
        Question::Shrink(rule) => {
            ui.heading("Shrink the universe?");
            let cells = counted(document.cells_outside(rule), "cell");
            ui.label(format!("{cells} outside the new grid will be removed. You can undo this."));
            buttons(ui, &["Shrink"]).map(|_| Edit::SetRule(*rule).into())
        }
        Question::BareCells { path, entry, error } => {
            ui.heading("Open only the cells?");
            ui.label(with_quotation_marks(&error.to_string()));
            ui.label("Without its script, the pattern may not run as its author meant.");
            buttons(ui, &["Open the cells"])
                .map(|_| OpenCommand::BareCells { path: path.clone(), entry: entry.clone() }.into())
        }
        Question::Unsaved => {
            ui.heading("Save your changes?");
            ui.label(format!("“{}” has changes that are not in a file.", document.title()));
            let pressed = buttons(ui, &["Save", "Don't save"]);
            pressed.map(|text| if text == "Save" { SaveCommand::Save.into() } else { LeaveCommand::Discard.into() })
        }
        _ => None,
    };
    if let Some(command) = answer {
        dialog.answer(command);
    }
}

fn overwrite(ui: &mut Ui, target: &Target, hazard: &Hazard) -> Option<Command> {
    let name = printable_name(&target.path);
    match hazard {
        Hazard::ChangedOnDisk => {
            ui.heading("The file has changed");
            ui.label(format!("Something else has written to “{name}” since it was opened here."));
        }
        Hazard::LeftBehind(things) => {
            ui.heading("The file holds more than this pattern");
            ui.label(format!("Saving over “{name}” would lose {}.", things.join(", and ")));
        }
    }
    Some(match buttons(ui, &["Keep a copy and save", "Save as…", "Overwrite"])? {
        "Save as…" => ChooseCommand::Ask(FilePurpose::Save).into(),
        text => SaveCommand::Overwrite { target: target.clone(), keeps_copy: text != "Overwrite" }.into(),
    })
}

pub(super) fn recover(InMut(ui): InMut<Ui>, orphans: Res<Orphans>, mut dialog: Dialog) {
    ui.heading("Recover your work?");
    let is_in_question = orphans.is_in_question();
    let tabs: Vec<_> = orphans.tabs.iter().filter(|tab| is_in_question(tab)).collect();
    let has_unsaved_work = tabs.iter().any(|tab| tab.needs_saving());
    ui.label(if has_unsaved_work { "Lifelike ended with unsaved work on:" } else { "Lifelike ended abruptly, with:" });
    for tab in tabs.iter().take(MOST_LISTED) {
        ui.label(format!("•  {}, {} ago", tab.name(), spelled(tab.age().unwrap_or_default())));
    }
    if tabs.len() > MOST_LISTED {
        ui.label(format!("•  and {} more", tabs.len() - MOST_LISTED));
    }
    ui.weak(if has_unsaved_work {
        "If you cancel, it will be offered again next time."
    } else {
        "Nothing was unsaved."
    });
    if let Some(text) = buttons(ui, &["Recover", "Discard"]) {
        dialog.answer(if text == "Discard" { RecoveryCommand::Discard } else { RecoveryCommand::Recover });
    }
}

fn spelled(age: Duration) -> String {
    match age.as_secs() / 60 {
        0 => "a moment".into(),
        minutes @ 1..120 => counted(minutes, "minute"),
        minutes @ 120..2880 => counted(minutes / 60, "hour"),
        minutes => counted(minutes / 1440, "day"),
    }
}
