//! Showing, ordering, duplicating, closing and reopening tabs.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Bundle, Commands, Entity, Has, In, MessageWriter, Query, ResMut};

use super::Addressed;
use crate::app::command::{Arrival, NewCommand, Placement, Sender, TabCommand, ToolCommand};
use crate::app::document::{Active, Closed, Document, Tabs};
use crate::app::findings::Findings;
use crate::app::jobs::{JobKind, Jobs};
use crate::app::notices::{Announcement, Offer};
use crate::app::playback::ScriptPlayback;
use crate::app::storage::recovery::Backup;
use crate::app::tools::Pointer;
use crate::app::view::View;
use crate::editor::{Editor, Opening, Origin};
use crate::pattern::Pattern;
use crate::support::error::Result;

const MOST_CLOSED_TABS: usize = 10;

/// All that a document's entity has.
fn document_bundle(editor: Editor, view: View) -> impl Bundle {
    (Document(editor), view, Jobs::default(), Findings::default(), ScriptPlayback::default(), Backup::default())
}

/// The row of tabs.
#[derive(SystemParam)]
pub(super) struct TabRow<'w, 's> {
    commands: Commands<'w, 's>,
    tabs: ResMut<'w, Tabs>,
}

impl TabRow<'_, '_> {
    /// Makes a document with a tab at the end of the row.
    pub fn add(&mut self, editor: Editor, view: View) -> Entity {
        let entity = self.commands.spawn(document_bundle(editor, view)).id();
        self.tabs.open.push(entity);
        self.renumber(entity, 1);
        entity
    }

    /// Gives a tab the first number from this one on that no other open tab has.
    pub fn renumber(&mut self, entity: Entity, least: u32) {
        self.tabs.numbers.remove(&entity);
        let is_free = |number: &u32| !self.tabs.numbers.values().any(|taken| taken == number);
        let number = (least..=u32::MAX).find(is_free).unwrap_or_default();
        self.tabs.numbers.insert(entity, number);
    }

    fn move_to(&mut self, entity: Entity, position: usize) {
        self.tabs.open.retain(|&open| open != entity);
        let position = position.min(self.tabs.open.len());
        self.tabs.open.insert(position, entity);
    }

    fn remove(&mut self, entity: Entity) {
        self.tabs.open.retain(|&open| open != entity);
        self.tabs.numbers.remove(&entity);
        self.tabs.closed.push(entity);
        self.commands.entity(entity).insert(Closed);
        if self.tabs.closed.len() > MOST_CLOSED_TABS {
            let oldest = self.tabs.closed.remove(0);
            self.commands.entity(oldest).despawn();
        }
    }

    fn reopen(&mut self) -> Option<Entity> {
        let entity = self.tabs.closed.pop()?;
        self.commands.entity(entity).remove::<Closed>();
        self.tabs.open.push(entity);
        self.renumber(entity, 1);
        Some(entity)
    }
}

type Documents<'w, 's> = Query<'w, 's, (Entity, &'static mut Document, &'static View, &'static mut Jobs, Has<Active>)>;

pub(super) fn apply(
    In((entity, command)): Addressed<TabCommand>,
    mut documents: Documents,
    playbacks: Query<&ScriptPlayback>,
    mut row: TabRow,
    mut pointer: ResMut<Pointer>,
    mut announcements: MessageWriter<Announcement>,
    mut sender: Sender,
) -> Result<()> {
    let Some(position) = row.tabs.position(entity) else { return Ok(()) };
    let Ok((_, document, view, mut jobs, is_shown)) = documents.get_mut(entity) else { return Ok(()) };
    match command {
        TabCommand::Show if is_shown => {}
        TabCommand::Show => {
            hide_present(&mut documents, &mut row.commands);
            row.commands.entity(entity).insert(Active);
            pointer.let_go();
            // Its centre was a place in the other tab.
            sender.send_to(entity, ToolCommand::Mirror(None));
        }
        TabCommand::ShowNeighbour(places) => {
            let index = (position as isize + places).rem_euclid(row.tabs.open.len() as isize);
            sender.send_to(row.tabs.open[index as usize], TabCommand::Show);
        }
        TabCommand::MoveTo(position) => row.move_to(entity, position),
        TabCommand::MoveBy(places) => row.move_to(entity, position.saturating_add_signed(places)),
        TabCommand::Duplicate => {
            let copy = row.add(document.duplicate(), view.duplicate());
            row.commands.entity(copy).insert(playbacks.get(entity).cloned().unwrap_or_default());
            row.move_to(copy, position + 1);
            sender.send_to(copy, TabCommand::Show);
        }
        TabCommand::TryRule(rule, part) => {
            let pattern = document.pattern();
            let (cells, rule) = match part {
                Some(area) => (pattern.cells_for(&rule).inside(area), rule),
                None => (pattern.cells_for(&rule), rule.on_grid(pattern.rule.topology)?),
            };
            let copy = Pattern { generation: pattern.generation.clone(), ..Pattern::new(cells, rule) };
            let mut arrival = Arrival::new("Try", Opening::untitled(copy, Origin::Copy), Placement::NewTab);
            arrival.runs = true;
            sender.send_to(entity, arrival);
        }
        TabCommand::Remove => {
            // A file that is being opened gets a tab of its own.
            jobs.0.retain(|job| job.kind == JobKind::Open);
            if document.has_unsaved_changes() {
                let news = format!("Closed “{}” without saving.", document.title());
                announcements.write(Announcement::offering(news, Offer::ReopenTab));
            }
            row.remove(entity);
            match row.tabs.open.get(position).or(row.tabs.open.last()) {
                Some(&neighbour) if is_shown => sender.send_to(neighbour, TabCommand::Show),
                Some(_) => {}
                None => sender.send(NewCommand::Empty(Placement::NewTab)),
            }
        }
        TabCommand::Reopen => match row.reopen() {
            Some(reopened) => sender.send_to(reopened, TabCommand::Show),
            None => sender.inform("No tab has been closed."),
        },
    }
    Ok(())
}

/// A hidden tab pauses, and gives its engine's memory to the next.
fn hide_present(documents: &mut Documents, commands: &mut Commands) {
    for (entity, mut document, .., is_shown) in documents {
        if is_shown {
            document.release_engine();
            commands.entity(entity).remove::<Active>();
        }
    }
}
