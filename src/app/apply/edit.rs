//! Passes commands on to a document's editor.

use bevy::prelude::{In, Query};

use super::Addressed;
use crate::app::command::{ChangeRule, Edit, Sender, TakeUpRule};
use crate::app::document::Document;
use crate::app::jobs::{JobKind, Jobs};
use crate::app::questions::Question;
use crate::support::error::Result;

pub(super) fn apply(
    In((entity, edit)): Addressed<Edit>,
    mut documents: Query<(&mut Document, &mut Jobs)>,
) -> Result<()> {
    let Ok((mut document, mut jobs)) = documents.get_mut(entity) else { return Ok(()) };
    if let Some(pending) = document.apply(edit)? {
        jobs.start(JobKind::Edit, |progress| pending.compute(progress).map(Edit::Finish));
    }
    Ok(())
}

pub(super) fn change_rule(
    In((entity, ChangeRule(rule))): Addressed<ChangeRule>,
    documents: Query<&Document>,
    mut sender: Sender,
) -> Result<()> {
    if documents.get(entity).is_ok_and(|document| document.cells_outside(&rule) > 0) {
        sender.send_to(entity, Edit::Pause);
        sender.send_to(entity, Question::Shrink(rule));
    } else {
        sender.send_to(entity, Edit::SetRule(rule));
    }
    Ok(())
}

pub(super) fn take_up_rule(
    In((entity, TakeUpRule(rule))): Addressed<TakeUpRule>,
    documents: Query<&Document>,
    mut sender: Sender,
) -> Result<()> {
    let Ok(document) = documents.get(entity) else { return Ok(()) };
    sender.inform(format!("The rule is now {rule}."));
    sender.send_to(entity, ChangeRule(rule.on_grid(document.pattern().rule.topology)?));
    Ok(())
}
