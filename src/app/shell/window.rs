//! The window itself: its camera and title, closing, dropped files, full screen, and sleeping when nothing happens.

use bevy::asset::AssetEventSystems;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::time::TimeReceiver;
use bevy::window::{RequestRedraw, WindowCloseRequested, WindowMode, WindowOccluded};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::egui::{Event, Modifiers};
use bevy_egui::{EguiGlobalSettings, EguiInput, EguiPostUpdateSet};

use super::prelude::*;
use crate::app::platform::file_dialog::ask_the_system;

/// Bevy makes a frame whenever the length of the sleep changes, so a wait that counts down would never let it sleep.
/// The window sleeps for the first of these that is not too long. With nothing due, it wakes only for events.
const SLEEPS: [Duration; 3] = [Duration::from_secs(3600), Duration::from_secs(2), Duration::from_millis(400)];
/// Pipelines compile in the background over the first frames, and until then nothing is drawn.
pub const WARM_UP: Duration = Duration::from_secs(3);
/// The time between the frames of a window that nobody can see.
const UNSEEN_FRAME: Duration = Duration::from_micros(16_667);

/// For a real window.
pub fn plugin(app: &mut App) {
    // With this, Bevy dates each frame by the end of the one before. After a sleep that is long ago: a press would
    // seem to have been held ever since, and a new notice to have expired.
    app.world_mut().remove_resource::<TimeReceiver>();
    // `input/keyboard.rs` passes keys on instead.
    let mut egui = app.world_mut().resource_mut::<EguiGlobalSettings>();
    egui.input_system_settings.run_write_keyboard_input_messages_system = false;
    // A glyph or a thumbnail that missed its frame's asset events would be missing from that frame.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
    app.insert_resource(FileDialog(Some(ask_the_system))).add_systems(Startup, spawn_camera);
    app.add_systems(Update, (obey_window.in_set(AppSet::Input), dress_window.in_set(AppSet::Housekeeping)));
    app.add_systems(Update, drop_unchanged_modifiers.before(AppSet::Input));
    app.add_systems(Last, (wake_for_the_shell, sleep_when_idle).chain()).add_plugins(super::accessibility::plugin);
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
        sender.send(Leave::Quit);
    }
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    let paths: Vec<_> = dropped.collect();
    if !paths.is_empty() {
        sender.send(Open(paths));
    }
}

fn dress_window(mut window: Single<&mut Window>, document: Single<&Document, With<Active>>, panels: Res<Panels>) {
    let mark = if document.needs_saving() { "*" } else { "" };
    let title = format!("{mark}{} - Lifelike", document.title());
    if window.title != title {
        window.title = title;
    }
    let mode = match panels.is_open(Panels::FULL_SCREEN) {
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

/// When the next frame is needed. A window in which nothing moves sleeps until an event comes, so whatever is waiting
/// for a time or for a thread has to ask here, in each frame.
#[derive(Resource, Default)]
pub struct Wake {
    soonest: Option<Duration>,
    /// Whether the files that keep the user's work have yet to catch up with it.
    pub is_writing: bool,
    /// Whether nothing can be drawn for now.
    pub is_blind: bool,
}

impl Wake {
    /// How often work in the background is looked at.
    pub const POLLING: Duration = Duration::from_millis(80);

    pub fn within(&mut self, time: Duration) {
        self.soonest = Some(self.soonest.map_or(time, |soonest| soonest.min(time)));
    }

    pub fn at_once(&mut self) {
        self.within(Duration::ZERO);
    }
}

fn wake_for_the_shell(
    time: Res<Time<Real>>,
    shown: Shown<(&Document, &View)>,
    (keys, sent, backlog): (Res<KeyQueue>, Res<Messages<Request>>, Res<Backlog>),
    canvas: Res<Canvas>,
    jobs: Query<&Jobs>,
    mut wake: ResMut<Wake>,
) {
    let (document, view) = *shown;
    let has_input = !keys.is_empty() || !sent.is_empty() || !backlog.is_empty();
    // The overlay learns of a new size a frame late.
    if document.is_active() || view.is_moving() || has_input || canvas.is_changed() || time.elapsed() < WARM_UP {
        wake.at_once();
    } else if jobs.iter().any(|jobs| !jobs.0.is_empty()) {
        wake.within(Wake::POLLING);
    }
}

fn sleep_when_idle(
    mut wake: ResMut<Wake>,
    window: Single<&Window>,
    mut occlusions: MessageReader<WindowOccluded>,
    mut is_covered: Local<bool>,
    mut redraws: ResMut<Messages<RequestRedraw>>,
    mut winit: ResMut<WinitSettings>,
) {
    *is_covered = occlusions.read().last().map_or(*is_covered, |latest| latest.occluded);
    // Only frames that reach the screen are held back by its rate. Windows reports no occlusion, but gives a
    // minimised window no size.
    let is_seen = !*is_covered && window.physical_width() > 0 && !wake.is_blind;
    if !is_seen {
        // An animation of the overlay asks for each next frame at once.
        redraws.clear();
    }
    let mode = match wake.soonest.take().unwrap_or(Duration::MAX) {
        Duration::ZERO if is_seen => UpdateMode::Continuous,
        Duration::ZERO => UpdateMode::reactive_low_power(UNSEEN_FRAME),
        due => UpdateMode::reactive_low_power(SLEEPS.into_iter().find(|&sleep| sleep <= due).unwrap_or(Wake::POLLING)),
    };
    winit.focused_mode = mode;
    winit.unfocused_mode = mode;
}
