//! Takes up the tabs that an earlier start left behind.

use bevy::prelude::{Commands, Entity, In, Query, Res, ResMut, Without, World};

use super::new::SoupRecipe;
use super::tabs::TabRow;
use super::{Addressed, open};
use crate::app::command::{Edit, RecoveryCommand, Sender, TabCommand};
use crate::app::document::{Closed, Document, EngineOptions};
use crate::app::jobs::{JobKind, Jobs};
use crate::app::playback::ScriptPlayback;
use crate::app::storage::desk::{Desk, DeskFile, Orphan, Orphans, TabState};
use crate::app::storage::recovery::Backup;
use crate::app::storage::settings::Preferences;
use crate::app::storage::slot::Slot;
use crate::app::view::{Framing, View};
use crate::editor::{Editor, Opening};
use crate::engine::{EngineKind, Options};
use crate::start::Soup;
use crate::support::error::{Error, Result};
use crate::support::geometry::Rect;
use crate::support::progress::Progress;

/// A tab that has been read.
struct Tab {
    opening: Opening,
    options: Options,
    slot: Option<Slot>,
    state: Option<TabState>,
}

/// Tabs that have been read, and the desk that they were on.
pub(in crate::app) struct Recovered {
    tabs: Vec<Tab>,
    failures: Vec<Error>,
    desk: Option<(Slot, Desk)>,
    /// Whether a run goes on. After a crash it does not, since it may have been the cause.
    runs_on: bool,
}

impl Recovered {
    pub fn read(orphans: Orphans, options: Options, runs_on: bool, progress: &Progress) -> Box<Self> {
        let read = |mut orphan: Orphan| {
            let state = orphan.state.take();
            let (opening, slot) = orphan.read(|path| open::read_anew(path, progress))?;
            let mut options = options;
            if let Some(state) = &state
                && options.engine == EngineKind::Auto
            {
                options.engine = state.engine;
            }
            options.check_rule(&opening.pattern.rule)?;
            Ok(Tab { opening, options, slot, state })
        };
        let mut recovered = Self { tabs: Vec::new(), failures: Vec::new(), desk: orphans.desk, runs_on };
        for orphan in orphans.tabs {
            match read(orphan) {
                Ok(tab) => recovered.tabs.push(tab),
                Err(error) => recovered.failures.push(error),
            }
        }
        Box::new(recovered)
    }
}

pub(super) fn apply(
    In((entity, command)): Addressed<RecoveryCommand>,
    mut jobs: Query<&mut Jobs>,
    mut orphans: ResMut<Orphans>,
    options: Res<EngineOptions>,
) -> Result<()> {
    let Ok(mut jobs) = jobs.get_mut(entity) else { return Ok(()) };
    match command {
        RecoveryCommand::Recover => {
            let (orphans, options) = (std::mem::take(&mut *orphans), **options);
            jobs.start(JobKind::Open, move |progress| Ok(Recovered::read(orphans, options, false, progress)));
        }
        RecoveryCommand::Discard => {
            let is_in_question = orphans.is_in_question();
            orphans.tabs.extract_if(.., |tab| is_in_question(tab)).for_each(Orphan::discard);
        }
    }
    Ok(())
}

pub(super) fn set_out(
    In((_, recovered)): Addressed<Box<Recovered>>,
    present: Query<(Entity, &Document), Without<Closed>>,
    mut desk_file: ResMut<DeskFile>,
    mut row: TabRow,
    mut commands: Commands,
    mut sender: Sender,
) -> Result<()> {
    let Recovered { tabs, failures, desk, runs_on } = *recovered;
    failures.into_iter().for_each(|error| sender.send(error));
    let files: Vec<_> = tabs.iter().filter_map(|tab| tab.opening.file.clone()).collect();
    let was_shown = tabs.iter().position(|tab| tab.state.as_ref().is_some_and(|state| state.is_shown));
    let Some(shown) = was_shown.or(tabs.len().checked_sub(1)) else { return Ok(()) };
    // What this start began with makes way, unless it has been worked on.
    let makes_way = |(_, document): &(Entity, &Document)| {
        let is_back = document.path().is_some_and(|path| files.iter().any(|file| file.is_at(path)));
        document.is_untouched_scratch() || (is_back && !document.has_unsaved_changes())
    };
    let outdated: Vec<_> = present.iter().filter(makes_way).map(|(entity, _)| entity).collect();
    for &entity in &outdated {
        row.renumber(entity, u32::MAX);
    }
    for (index, tab) in tabs.into_iter().enumerate() {
        let runs = runs_on && tab.state.as_ref().is_some_and(|state| state.is_running);
        let entity = add(tab, &mut row, &mut commands)?;
        if index == shown {
            sender.send_to(entity, TabCommand::Show);
            if runs {
                sender.send_to(entity, Edit::RunFromOpening);
            }
        }
    }
    for entity in outdated {
        sender.send_to(entity, TabCommand::Remove);
    }
    if let Some((slot, Desk { tools, panels, has_side_panel, soup: (size, density, seed), .. })) = desk {
        desk_file.adopt(slot);
        commands.insert_resource(tools);
        commands.insert_resource(panels);
        commands
            .queue(move |world: &mut World| world.resource_mut::<Preferences>().settings.side_panel = has_side_panel);
        commands.insert_resource(SoupRecipe(Soup { size, density, seed }));
    }
    Ok(())
}

fn add(tab: Tab, row: &mut TabRow, commands: &mut Commands) -> Result<Entity> {
    let Tab { opening, options, slot, state } = tab;
    let mut editor = Editor::new(opening, options)?;
    let mut view = View::new(Framing::fitting(editor.pattern().extent()), editor.pattern_id());
    if let Some(state) = &state {
        view.restore(&state.view, &editor.pattern().rule);
        editor.pace.speed = state.speed;
        editor.pace.set_step_size(state.step);
        editor.apply(Edit::Select(state.selection.map(|[near, far]| Rect::spanning(near, far))))?;
    }
    let entity = row.add(editor, view);
    if let Some(state) = state {
        row.renumber(entity, state.number);
        commands.entity(entity).insert(ScriptPlayback::resuming());
    }
    if let Some(slot) = slot {
        let mut backup = Backup::default();
        backup.adopt(slot);
        commands.entity(entity).insert(backup);
    }
    Ok(entity)
}
