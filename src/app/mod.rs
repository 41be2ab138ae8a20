//! The window. Nothing outside this module knows Bevy.
//!
//! Four pieces make the game: the [`grid::Grid`] resource with its two buffers, the `simulation` system in
//! `FixedUpdate` that runs the rule and swaps them, the [`cell::Cell`] sprites, and the `render_sync` system
//! in `Update` that colours those from the grid.
//!
//! Around them, `input` and `overlay` send [`command::Command`]s, and the systems in `apply` carry those out on
//! [`document::Document`] entities.

mod actions;
mod apply;
#[cfg(target_family = "wasm")]
pub(crate) mod browser;
mod cell;
mod clipboard;
mod command;
mod document;
mod file_dialog;
mod findings;
mod grid;
mod input;
mod jobs;
mod keymap;
mod launch;
#[cfg(not(target_family = "wasm"))]
mod measure;
mod notices;
mod overlay;
mod panels;
mod platform;
mod playback;
mod questions;
mod render_sync;
mod schedule;
mod scripts;
mod shortcut;
mod simulation;
mod soup_search;
mod status;
mod storage;
#[cfg(test)]
mod tests;
mod tools;
mod tour;
mod view;
mod window;

use bevy::prelude::*;

use crate::support::error::{Error, Result};
pub(crate) use launch::Launch;
#[cfg(not(target_family = "wasm"))]
pub(crate) use platform::{show_failure, with_window};
use storage::Folders;

/// All of the app that needs no display.
fn plugin(app: &mut App) {
    app.add_plugins((schedule::plugin, grid::plugin, simulation::plugin, cell::plugin, render_sync::plugin));
    app.add_plugins((
        document::plugin,
        view::plugin,
        notices::plugin,
        status::plugin,
        playback::plugin,
        clipboard::plugin,
    ));
    app.add_plugins((input::plugin, apply::plugin, scripts::plugin, tour::plugin, storage::plugin, overlay::plugin));
}

/// `measure` is how many seconds to run for before printing the frame times and quitting.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn run(mut app: App, launch: Launch, measure: Option<f64>) -> Result<()> {
    app.add_plugins((plugin, window::plugin));
    // A measurement neither depends on the user's settings nor touches them.
    let folders = if measure.is_some() { None } else { Folders::of_user() };
    launch.install(app.world_mut(), folders, None);
    if let Some(seconds) = measure {
        measure::install(&mut app, seconds);
    }
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(code) if code.get() == 130 => Err(Error::cancelled()),
        AppExit::Error(_) => {
            Err(Error::io("the window closed because drawing failed; the next start offers any unsaved work"))
        }
    }
}
