//! Sets Bevy up, and keeps in one place what differs from system to system.
//!
//! `system` has the differences that are data, such as keys, so that every system's can be tested on any. The other
//! files hold the few calls that only one system has.

pub mod clipboard;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod file_dialog;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_family = "wasm")]
pub mod page;
pub mod shortcut;
mod system;
#[cfg(windows)]
mod windows;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;
use bevy_egui::EguiPlugin;

#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::{show_failure, with_window};
pub use system::{Family, System};

/// What the user has told the system that they prefer.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct Wishes {
    pub less_motion: bool,
    pub light_scheme: bool,
}

impl Wishes {
    #[cfg(target_family = "wasm")]
    pub fn of_user() -> Self {
        Self {
            less_motion: page::matches("(prefers-reduced-motion)"),
            light_scheme: page::matches("(prefers-color-scheme: light)"),
        }
    }

    #[cfg(not(target_family = "wasm"))]
    fn of_user() -> Self {
        use mundy::{ColorScheme, Interest, Preferences, ReducedMotion};
        /// A desktop whose settings service has to be started first does not hold the window up.
        const PATIENCE: std::time::Duration = std::time::Duration::from_millis(200);
        let said =
            Preferences::once_blocking(Interest::ColorScheme | Interest::ReducedMotion, PATIENCE).unwrap_or_default();
        Self {
            less_motion: said.reduced_motion == ReducedMotion::Reduce,
            light_scheme: said.color_scheme == ColorScheme::Light,
        }
    }
}

/// An app with a window, which panics if there can be none.
pub fn build(system: System) -> App {
    let mut resize_constraints = WindowResizeConstraints { min_width: 380.0, min_height: 400.0, ..default() };
    // A frame in somebody's page is as small as they make it.
    if system.is_browser {
        resize_constraints = WindowResizeConstraints { min_width: 1.0, min_height: 1.0, ..default() };
    }
    let window = Window {
        title: "Lifelike".into(),
        name: Some("lifelike".into()),
        resize_constraints,
        // These two are for a page.
        canvas: Some("#board".into()),
        fit_canvas_to_parent: true,
        // An embedded board must not take the keyboard from its article.
        focused: !system.is_browser,
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(LogPlugin {
            level: bevy::log::Level::ERROR,
            filter: "arboard=off,bevy_egui=off,sctk_adwaita=off".into(),
            #[cfg(not(target_family = "wasm"))]
            custom_layer: file_dialog::watch_log,
            ..default()
        });
    // Rendering a frame behind would make drawing lag, and leave an idle window one picture short.
    #[cfg(not(target_family = "wasm"))]
    let plugins = plugins.disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();
    // `desktop` has a handler that also wakes the window.
    #[cfg(not(target_family = "wasm"))]
    let plugins = plugins.disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
    let mut app = App::new();
    app.insert_resource(system);
    app.add_plugins((plugins, EguiPlugin::default())).insert_resource(Wishes::of_user());
    app
}
