//! Closing a tab and quitting. Both are only wishes until every file has been written and every question answered.

use bevy::prelude::*;

use super::{Addressed, Backlog};
use crate::app::command::{LeaveCommand, Request, Sender, TabCommand};
use crate::app::document::{Document, Tabs};
use crate::app::jobs::Jobs;
use crate::app::questions::{Question, Questions};

/// Present while the user wants to quit.
#[derive(Resource)]
pub(super) struct Quitting;

/// Marks a document whose tab the user wants to close.
#[derive(Component)]
pub(super) struct Closing;

/// The revision of a document that the user has agreed to lose.
#[derive(Component)]
pub(super) struct Discarded(u64);

pub(super) fn apply(
    In((entity, command)): Addressed<LeaveCommand>,
    documents: Query<(Entity, &Document)>,
    mut commands: Commands,
) -> crate::support::error::Result<()> {
    match (command, documents.get(entity)) {
        (LeaveCommand::Quit, _) => commands.insert_resource(Quitting),
        (LeaveCommand::CloseTab, Ok(_)) => {
            commands.entity(entity).insert(Closing);
        }
        (LeaveCommand::Discard, Ok((_, document))) => {
            commands.entity(entity).insert(Discarded(document.revision()));
        }
        (LeaveCommand::Stay, _) => {
            commands.remove_resource::<Quitting>();
            for (entity, _) in &documents {
                commands.entity(entity).remove::<(Closing, Discarded)>();
            }
        }
        (LeaveCommand::CloseTab | LeaveCommand::Discard, Err(_)) => {}
    }
    Ok(())
}

/// A question or a command that is still waiting may yet save something.
pub(super) fn nothing_is_pending(
    questions: Res<Questions>,
    backlog: Res<Backlog>,
    sent: Res<Messages<Request>>,
) -> bool {
    questions.is_empty() && backlog.is_empty() && sent.is_empty()
}

fn is_at_risk(document: &Document, discarded: Option<&Discarded>) -> bool {
    document.needs_saving() && discarded.is_none_or(|discarded| discarded.0 != document.revision())
}

fn ask_to_save(entity: Entity, sender: &mut Sender) {
    sender.send_to(entity, TabCommand::Show);
    sender.send_to(entity, Question::Unsaved);
}

pub(super) fn close_tabs(
    closing: Query<(Entity, &Document, &Jobs, Option<&Discarded>), With<Closing>>,
    mut commands: Commands,
    mut sender: Sender,
) {
    let Some((entity, document, _, discarded)) = closing.iter().find(|(_, _, jobs, _)| !jobs.is_writing()) else {
        return;
    };
    if is_at_risk(document, discarded) {
        ask_to_save(entity, &mut sender);
    } else {
        commands.entity(entity).remove::<(Closing, Discarded)>();
        sender.send_to(entity, TabCommand::Remove);
    }
}

pub(super) fn quit(
    documents: Query<(&Document, &Jobs, Option<&Discarded>)>,
    tabs: Res<Tabs>,
    mut sender: Sender,
    mut exit: MessageWriter<AppExit>,
) {
    if documents.iter().any(|(_, jobs, _)| jobs.is_writing()) {
        return;
    }
    let holds_work = |&tab: &Entity| documents.get(tab).is_ok_and(|(document, _, gone)| is_at_risk(document, gone));
    match tabs.open.iter().copied().find(holds_work) {
        Some(entity) => ask_to_save(entity, &mut sender),
        None => {
            exit.write(AppExit::Success);
        }
    }
}
