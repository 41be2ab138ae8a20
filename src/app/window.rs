//! The window itself: its camera and title, closing, dropped files, full screen, and sleeping when nothing happens.

use std::time::Duration;

use bevy::asset::AssetEventSystems;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::time::TimeReceiver;
use bevy::window::{FileDragAndDrop, RequestRedraw, WindowCloseRequested, WindowMode, WindowOccluded};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::egui::{Event, Modifiers};
use bevy_egui::{EguiGlobalSettings, EguiInput, EguiPostUpdateSet};

use super::apply::Backlog;
use super::command::{LeaveCommand, OpenCommand, Request, Sender};
use super::document::{Active, Document};
use super::file_dialog::FileDialog;
use super::input::KeyQueue;
use super::jobs::Jobs;
use super::notices::Toasts;
use super::panels::{Panel, Panels};
use super::platform::gpu::Gpu;
use super::schedule::AppSet;
use super::scripts::Scripts;
use super::soup_search::SoupSearch;
use super::storage::desk::DeskFile;
use super::storage::recovery::Backup;
use super::tour::Tour;
use super::view::{Canvas, View};

/// Bevy makes a frame whenever the length of the sleep changes, so a wait that counts down would never let it sleep.
/// The window sleeps for the first of these that is not too long. With nothing due, it wakes only for events.
const SLEEPS: [Duration; 3] = [Duration::from_secs(3600), Duration::from_secs(2), Duration::from_millis(400)];
/// How often work in the background is looked at.
const POLLING: Duration = Duration::from_millis(80);
/// The time between the frames of a window that nobody can see.
const UNSEEN_FRAME: Duration = Duration::from_micros(16_667);

pub(super) fn plugin(app: &mut App) {
    // With this, Bevy dates each frame by the end of the one before. After a sleep that is long ago: a press would
    // seem to have been held ever since, and a new notice to have expired.
    app.world_mut().remove_resource::<TimeReceiver>();
    // `input::keyboard` passes keys on instead.
    let mut egui = app.world_mut().resource_mut::<EguiGlobalSettings>();
    egui.input_system_settings.run_write_keyboard_input_messages_system = false;
    // A glyph or a thumbnail that missed its frame's asset events would be missing from that frame.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
    app.insert_resource(FileDialog::System).add_systems(Startup, spawn_camera);
    app.add_systems(Update, (obey_window.in_set(AppSet::Input), dress_window.in_set(AppSet::Housekeeping)));
    app.add_systems(Update, drop_unchanged_modifiers.before(AppSet::Input)).add_systems(Last, sleep_when_idle);
}

fn spawn_camera(mut commands: Commands) {
    // Cells are flat squares on whole pixels: smoothing and tone mapping would cost time and change nothing.
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
}

fn obey_window(
    mut closes: MessageReader<WindowCloseRequested>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut sender: Sender,
) {
    if closes.read().count() > 0 {
        sender.send(LeaveCommand::Quit);
    }
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    let paths: Vec<_> = dropped.collect();
    if !paths.is_empty() {
        sender.send(OpenCommand::Files(paths));
    }
}

fn dress_window(mut window: Single<&mut Window>, document: Single<&Document, With<Active>>, panels: Res<Panels>) {
    let mark = if document.needs_saving() { "*" } else { "" };
    let title = format!("{mark}{} - Lifelike", document.title());
    if window.title != title {
        window.title = title;
    }
    let mode = match panels.is_open(Panel::FullScreen) {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
    if window.mode != mode {
        window.mode = mode;
    }
}

/// bevy_egui reports the modifier keys in every frame, and egui asks for another frame after any event.
fn drop_unchanged_modifiers(mut input: Single<&mut EguiInput>, mut known: Local<Modifiers>) {
    input.events.retain(|event| match *event {
        Event::ModifiersChanged(held) => {
            let has_changed = held != *known;
            *known = held;
            has_changed
        }
        _ => true,
    });
}

/// Input and commands that the next frame has to deal with.
#[derive(SystemParam)]
struct Unfinished<'w> {
    keys: Res<'w, KeyQueue>,
    sent: Res<'w, Messages<Request>>,
    backlog: Res<'w, Backlog>,
    scripts: Res<'w, Scripts>,
    next_step: Res<'w, NextState<Tour>>,
    /// The overlay learns of a new size a frame late.
    canvas: Res<'w, Canvas>,
}

impl Unfinished<'_> {
    fn is_empty(&self) -> bool {
        let tour_stays = matches!(*self.next_step, NextState::Unchanged);
        self.keys.is_empty()
            && self.sent.is_empty()
            && self.backlog.is_empty()
            && !self.scripts.needs_frames()
            && tour_stays
            && !self.canvas.is_changed()
    }
}

/// Things that need a frame at some time.
#[derive(SystemParam)]
struct Timers<'w, 's> {
    jobs: Query<'w, 's, &'static Jobs>,
    backups: Query<'w, 's, &'static Backup>,
    desk: Res<'w, DeskFile>,
    scripts: Res<'w, Scripts>,
    search: Res<'w, SoupSearch>,
    toasts: Res<'w, Toasts>,
}

impl Timers<'_, '_> {
    fn next_due(&self, now: Duration) -> Option<Duration> {
        let mut waits = Vec::from_iter(self.toasts.next_due(now));
        let script_is_working = self.scripts.run.as_ref().is_some_and(|run| !run.awaits_answer);
        if script_is_working || self.search.is_running() || self.jobs.iter().any(|jobs| !jobs.0.is_empty()) {
            waits.push(POLLING);
        }
        waits.extend(self.backups.iter().filter_map(|backup| backup.next_due()).chain(self.desk.next_due()));
        waits.into_iter().min()
    }
}

/// Whether frames reach the screen. Only then does the screen's rate hold them back.
#[derive(SystemParam)]
struct Screen<'w, 's> {
    window: Single<'w, 's, &'static Window>,
    occlusions: MessageReader<'w, 's, WindowOccluded>,
    is_covered: Local<'s, bool>,
    gpu: Res<'w, Gpu>,
}

impl Screen<'_, '_> {
    fn shows_frames(&mut self) -> bool {
        if let Some(latest) = self.occlusions.read().last() {
            *self.is_covered = latest.occluded;
        }
        // Windows reports no occlusion, but gives a minimised window no size.
        !*self.is_covered && self.window.physical_width() > 0 && !self.gpu.has_failed()
    }
}

fn sleep_when_idle(
    time: Res<Time<Real>>,
    shown: Single<(&Document, &View), With<Active>>,
    unfinished: Unfinished,
    timers: Timers,
    mut screen: Screen,
    mut redraws: ResMut<Messages<RequestRedraw>>,
    mut winit: ResMut<WinitSettings>,
) {
    let (document, view) = *shown;
    let gpu_needs_frames = screen.gpu.is_warming_up(time.elapsed()) || screen.gpu.has_failed();
    let is_busy = document.is_active() || view.is_moving() || !unfinished.is_empty() || gpu_needs_frames;
    let is_seen = screen.shows_frames();
    if !is_seen {
        // An animation of the overlay asks for each next frame at once.
        redraws.clear();
    }
    let mode = match (is_busy, is_seen) {
        (true, true) => UpdateMode::Continuous,
        (true, false) => UpdateMode::reactive_low_power(UNSEEN_FRAME),
        (false, _) => {
            let due = timers.next_due(time.elapsed()).unwrap_or(Duration::MAX);
            UpdateMode::reactive_low_power(SLEEPS.into_iter().find(|&sleep| sleep <= due).unwrap_or(POLLING))
        }
    };
    winit.focused_mode = mode;
    winit.unfocused_mode = mode;
}
