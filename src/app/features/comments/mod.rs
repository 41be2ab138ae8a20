//! What a pattern's comments ask for in LifeViewer's commands: its opening view, its pace, its loop and its labels.
//! Its pastes are made by the `Universe` that runs it.
//!
//! The comments are edited in the [`info`] window.

mod info;
mod labels;

use crate::app::game::view::Tracking;
use crate::app::shell::prelude::*;
use crate::editor::pace::Speed;
use crate::format::viewer::ViewerScript;

pub fn plugin(app: &mut App) {
    app.register_required_components::<Document, Playback>();
    app.add_observer(|arrived: On<Arrived>, mut commands: Commands| {
        commands.entity(arrived.entity).insert(Playback { arrival: Some(arrived.has_own_view), ..default() });
    });
    app.add_plugins((info::plugin, labels::plugin));
    app.add_systems(Update, read_script.in_set(AppSet::React));
    app.add_systems(Update, track.after(AppSet::ShowEdits).before(AppSet::Camera));
}

/// What a document's comments ask for. A pattern that arrives gets a fresh one.
#[derive(Component, Default)]
struct Playback {
    script: ViewerScript,
    /// The comments that the script was read from, and the revision at which they were last compared.
    comments: Vec<String>,
    revision: Option<u64>,
    /// How many generations after the script's start the camera has followed the pattern to.
    tracked: f64,
    /// Whether the pattern has only just arrived, and if so whether it came with a view of its own, as from a link.
    /// Any other has the view and the pace that it had come to.
    arrival: Option<bool>,
}

fn read_script(shown: Single<(Entity, &mut Document, &mut View, &mut Playback), With<Active>>, mut sender: Sender) {
    let (entity, mut document, mut view, mut playback) = shown.into_inner();
    if playback.revision == Some(document.revision()) {
        return;
    }
    let is_first = playback.revision.is_none();
    playback.revision = Some(document.revision());
    if playback.comments == document.pattern().notes.comments {
        view.has_grid_lines &= !is_first;
        return;
    }
    playback.comments.clone_from(&document.pattern().notes.comments);
    playback.script = document.pattern().viewer_script();
    let script = &playback.script;
    view.has_grid_lines = script.view.grid == Some(true);
    document.pace.loop_at = script.playback.loop_after.map(|generations| &script.start + generations);
    if !is_first {
        return;
    }
    if let Some(generations) = script.playback.stop_after {
        document.pace.stop_at = Some(&script.start + generations);
    }
    let Some(has_own_view) = playback.arrival else {
        playback.tracked = script.elapsed(&document.pattern().generation);
        return;
    };
    if let Some(rate) = script.playback.steps_per_second {
        document.pace.speed = Speed::StepsPerSecond(rate);
    }
    if let Some(generations) = script.playback.step {
        document.pace.set_step_size(generations);
    }
    if !has_own_view && let Some(centre) = script.view.centre {
        view.frame(Framing::on_cell(centre.cell, script.view.zoom.unwrap_or(8.0)));
    }
    if script.view.autofit {
        view.set_following(true);
    }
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
fn track(grid: Res<Grid>, shown: Shown<(&mut View, &mut Playback, Has<Tracking>)>) {
    let (mut view, mut playback, follows_an_object) = shown.into_inner();
    let Some(velocity) = playback.script.view.track else { return };
    let elapsed = playback.script.elapsed(&grid.front.pattern.generation);
    if elapsed != playback.tracked && !follows_an_object {
        view.track(velocity.map(|cells| cells * (elapsed - playback.tracked)));
    }
    playback.tracked = elapsed;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    #[test]
    fn a_patterns_comments_set_its_view_and_its_run() {
        let script = "#C [[ ZOOM 6 X 40 Y 0 AUTOSTART GPS 60 STEP 3 STOP 12 LABEL 0 0 4 \"Hi\" THEME Blues ]]";
        let mut app = Harness::with(&format!("{script}\n{BLINKER}"));
        app.wait_until(|app| !app.document().is_active());
        assert_eq!((app.generation(), app.viewport().scale), (12, 6.0));
        assert_eq!(app.central_cell().0.abs_diff(1), 40);
        app.press("i");
        assert!(app.shows("have no effect here: THEME"));
    }

    #[test]
    fn a_patterns_comments_paste_cells_and_choose_its_first_generation() {
        let mut app = Harness::with(&format!("#C [[ STARTFROM 6 PASTET 6 PASTE 2o$2o! 10 0 ]]\n{BLINKER}"));
        app.wait_until(|app| app.generation() == 6);
        assert_eq!(app.front().population(), 7);
        for (edit, generation, population) in [(Edit::StepBack, 5, 3), (Edit::Advance(2u8.into()), 7, 7)] {
            app.send(edit);
            app.wait_until(|app| app.generation() == generation);
            assert_eq!(app.front().population(), population);
        }
    }
}
