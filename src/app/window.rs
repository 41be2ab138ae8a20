//! The window itself: its title, closing, dropped files, full screen, and sleeping when nothing happens.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, WindowCloseRequested, WindowMode};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::EguiInput;
use bevy_egui::egui::{Event, Modifiers};

use super::AppSet;
use super::desk::Desk;
use super::documents::{Departure, title_of};
use super::grid::Grid;

/// With nothing due, the window wakes only for events.
const LONGEST_SLEEP: Duration = Duration::from_secs(3600);
/// Pipelines compile in the background over the first frames, and until then nothing is drawn.
const WARM_UP: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (obey_window.in_set(AppSet::Input), dress_window.in_set(AppSet::Housekeeping)));
    app.add_systems(Update, drop_unchanged_modifiers.before(AppSet::Input)).add_systems(Last, sleep_when_idle);
}

fn obey_window(
    mut closes: MessageReader<WindowCloseRequested>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut desk: Desk,
) {
    if closes.read().count() > 0 {
        desk.attempt(|desk| desk.depart(Departure::Quit));
    }
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            desk.open_file(path_buf.clone(), None);
        }
    }
    desk.attempt(Desk::collect_chosen_file);
    desk.editor.pace.calm = desk.preferences.settings.calm;
}

fn dress_window(mut window: Single<&mut Window>, desk: Desk) {
    let name = title_of(desk.editor.path().map(AsRef::as_ref), desk.editor.pattern()).unwrap_or("Untitled".into());
    let title = format!("{}{name} - Lifelike", if desk.editor.has_unsaved_changes() { "*" } else { "" });
    let mode = if desk.overlay.full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    if (&window.title, window.mode) != (&title, mode) {
        (window.title, window.mode) = (title, mode);
    }
}

/// bevy_egui reports the modifier keys in every frame, and egui asks for another frame after any event.
fn drop_unchanged_modifiers(mut input: Single<&mut EguiInput>, mut known: Local<Modifiers>) {
    input.events.retain(
        |event| !matches!(*event, Event::ModifiersChanged(held) if std::mem::replace(&mut *known, held) == held),
    );
}

fn sleep_when_idle(time: Res<Time<Real>>, grid: Res<Grid>, mut winit: ResMut<WinitSettings>, desk: Desk) {
    let is_busy =
        desk.editor.is_active() || grid.is_behind(&desk.editor) || desk.view.is_moving() || time.elapsed() < WARM_UP;
    let is_waiting = !desk.jobs.is_empty() || desk.documents.choosing.is_some() || desk.overlay.search.is_running();
    let timers = [
        is_waiting.then_some(Duration::from_millis(80)),
        desk.recovery.next_due(&desk.editor),
        desk.overlay.toasts.next_due(),
    ];
    let sleep = timers.into_iter().flatten().min().unwrap_or(LONGEST_SLEEP);
    let mode = if is_busy { UpdateMode::Continuous } else { UpdateMode::reactive_low_power(sleep) };
    (winit.focused_mode, winit.unfocused_mode) = (mode, mode);
}
