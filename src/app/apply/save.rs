//! Saving, with a question wherever something in the file would be destroyed.

use bevy::prelude::{Entity, In, Query};

use super::Addressed;
use crate::app::command::{ChooseCommand, Request, SaveCommand, Sender, SettingCommand};
use crate::app::document::Document;
use crate::app::file_dialog::FilePurpose;
use crate::app::jobs::{JobKind, Jobs};
use crate::app::questions::Question;
use crate::support::disk::keep_copy;
use crate::support::error::Result;
use crate::support::text::printable_path;

pub(super) fn apply(
    In((entity, command)): Addressed<SaveCommand>,
    mut documents: Query<(Entity, &mut Document)>,
    mut jobs: Query<&mut Jobs>,
    mut sender: Sender,
) -> Result<()> {
    let Ok((_, mut document)) = documents.get_mut(entity) else { return Ok(()) };
    let Ok(mut jobs) = jobs.get_mut(entity) else { return Ok(()) };
    // One save at a time, so that the second knows the file that the first has made.
    if !matches!(command, SaveCommand::Finished { .. })
        && let Some(earlier) = jobs.running(JobKind::Save)
    {
        earlier.followers.push(Request { document: Some(entity), command: command.into() });
        return Ok(());
    }
    match command {
        SaveCommand::Save => match document.own_target() {
            Some(target) => sender.send_to(entity, SaveCommand::To(target)),
            None => {
                let reason = document.reason_for_a_new_name();
                sender.send_to(entity, ChooseCommand::Ask(FilePurpose::Save));
                if let Some(reason) = reason {
                    sender.inform(reason);
                }
            }
        },
        SaveCommand::To(target) => match document.hazard_of_saving_to(&target.path) {
            Some(hazard) => sender.send_to(entity, Question::Overwrite(target, hazard)),
            None => sender.send_to(entity, SaveCommand::Overwrite { target, keeps_copy: false }),
        },
        SaveCommand::Overwrite { target, keeps_copy } => {
            let snapshot = document.snapshot();
            jobs.start(JobKind::Save, move |progress| {
                let copy = if keeps_copy { Some(keep_copy(&target.path)?) } else { None };
                let saved = Box::new(snapshot.save(&target, progress)?);
                Ok(SaveCommand::Finished { saved, copy })
            });
        }
        SaveCommand::Finished { saved, copy } => {
            document.mark_saved(&saved);
            for (other, mut document) in &mut documents {
                if other != entity {
                    document.mark_replaced(&saved.file);
                }
            }
            let aside = copy.map(|copy| format!(", and kept the old file as {}", printable_path(&copy)));
            sender.inform(format!("Saved {}{}", printable_path(&saved.file.path), aside.unwrap_or_default()));
            sender.send(SettingCommand::NoteRecent(saved.file.path));
            sender.warn_of(saved.warnings);
        }
    }
    Ok(())
}
