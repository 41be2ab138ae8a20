//! Carries out the LifeViewer commands in a pattern's comments: its opening view, its pace, and its loop.
//! Its pastes are made by the `Universe` that runs it.

use bevy::prelude::*;

use super::command::{Edit, Sender};
use super::document::{Active, Document};
use super::grid::Grid;
use super::schedule::AppSet;
use super::storage::settings::{Look, Preferences};
use super::view::{Framing, View};
use crate::editor::pace::Speed;
use crate::format::viewer::ViewerScript;
use crate::support::geometry::Rect;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (read_script, keep_calm).in_set(AppSet::React));
    app.add_systems(Update, track.after(AppSet::ShowEdits).before(AppSet::Camera));
}

/// What a document's comments ask for. A pattern that arrives gets a fresh one.
#[derive(Component, Clone, Default)]
pub(super) struct ScriptPlayback {
    pub script: ViewerScript,
    /// The comments that the script was read from, and the revision at which they were last compared.
    comments: Vec<String>,
    revision: Option<u64>,
    /// How many generations after the script's start the camera has followed the pattern to.
    tracked: f64,
    /// The pattern came with a view of its own, as from a link, which the script leaves alone.
    keeps_view: bool,
    /// The tab is back from an earlier start, with the view and the pace that it had come to.
    is_resumed: bool,
}

impl ScriptPlayback {
    pub fn arriving(keeps_view: bool) -> Self {
        Self { keeps_view, ..Self::default() }
    }

    pub fn resuming() -> Self {
        Self { is_resumed: true, ..Self::default() }
    }

    /// A pattern that asks for grid lines gets them, whatever the setting.
    pub fn shows_grid_lines(&self, look: Look) -> bool {
        look.grid_lines || self.script.view.grid == Some(true)
    }
}

fn read_script(
    shown: Single<(Entity, &mut Document, &mut View, &mut ScriptPlayback), With<Active>>,
    mut sender: Sender,
) {
    let (entity, mut document, mut view, mut playback) = shown.into_inner();
    if playback.revision == Some(document.revision()) {
        return;
    }
    let is_opening = playback.revision.is_none();
    playback.revision = Some(document.revision());
    if playback.comments == document.pattern().notes.comments {
        return;
    }
    playback.comments.clone_from(&document.pattern().notes.comments);
    playback.script = document.pattern().viewer_script();
    let script = &playback.script;
    document.pace.loop_at = script.playback.loop_after.map(|generations| &script.start + generations);
    if !is_opening {
        return;
    }
    if let Some(generations) = script.playback.stop_after {
        document.pace.stop_at = Some(&script.start + generations);
    }
    if playback.is_resumed {
        playback.tracked = script.elapsed(&document.pattern().generation);
        return;
    }
    if let Some(rate) = script.playback.steps_per_second {
        document.pace.speed = Speed::StepsPerSecond(rate);
    }
    if let Some(generations) = script.playback.step {
        document.pace.set_step_size(generations);
    }
    if !playback.keeps_view
        && let Some(centre) = script.view.centre
    {
        view.frame(Framing {
            area: Rect::spanning(centre.cell, centre.cell),
            cell_size: script.view.zoom.or(Some(8.0)),
        });
    }
    view.set_following(script.view.autofit);
    let now = &document.pattern().generation;
    let opening_generation = now + script.head_start(now);
    if opening_generation > *now {
        sender.send_to(entity, Edit::GoTo(opening_generation));
    }
    if script.playback.autostart {
        sender.send_to(entity, Edit::RunFromOpening);
    }
}

/// The camera flies with the pattern, and jumps back with it when it loops.
fn track(grid: Res<Grid>, shown: Single<(&mut View, &mut ScriptPlayback), With<Active>>) {
    let (mut view, mut playback) = shown.into_inner();
    let Some(velocity) = playback.script.view.track else { return };
    let elapsed = playback.script.elapsed(&grid.front.pattern.generation);
    if elapsed != playback.tracked {
        view.track(velocity.map(|cells| cells * (elapsed - playback.tracked)));
        playback.tracked = elapsed;
    }
}

fn keep_calm(preferences: Res<Preferences>, mut document: Single<&mut Document, With<Active>>) {
    if document.pace.calm != preferences.settings.calm {
        document.pace.calm = preferences.settings.calm;
    }
}
