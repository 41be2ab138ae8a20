//! The window. Nothing outside this module knows Bevy.
//!
//! Four pieces make the game: the [`grid::Grid`] resource with its two buffers, the `simulation` system in
//! `FixedUpdate` that runs the rule and swaps them, the [`cell::Cell`] sprites, and the `render_sync` system
//! in `Update` that colours those from the grid. The rest turns keys, mouse and overlay into editor commands.

mod actions;
mod camera;
mod cell;
mod clipboard;
mod desk;
mod documents;
mod errands;
mod grid;
mod jobs;
mod keyboard;
mod measure;
mod overlay;
mod platform;
mod pointer;
mod render_sync;
mod simulation;
mod storage;
#[cfg(test)]
mod tests;
mod window;

use bevy::prelude::*;

use crate::editor::pace::Pace;
use crate::editor::{Editor, Notice};
use crate::engine::Options;
use crate::start::{Preset, Start};
pub(crate) use platform::with_window;

/// The order of the work in `Update`. The overlay is laid out after all of it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum AppSet {
    Input,
    Jobs,
    Publish,
    Camera,
    RenderSync,
    Housekeeping,
}

/// The document, as a resource.
#[derive(Resource, Deref, DerefMut)]
struct Session(Editor);

/// The game itself, which needs no display.
fn game_plugin(app: &mut App) {
    use AppSet::*;
    app.configure_sets(Update, (Input, Jobs, Publish, Camera, RenderSync, Housekeeping).chain());
    app.add_plugins((grid::plugin, simulation::plugin, cell::plugin, render_sync::plugin));
}

pub(crate) fn run(
    mut app: App,
    start: Start,
    pace: Pace,
    options: Options,
    measure: Option<f64>,
) -> crate::error::Result<()> {
    let mut editor = Editor::new(start.pattern.clone(), start.path.clone(), options)?;
    editor.pace = pace;
    editor.notices.extend(start.warnings.iter().cloned().map(Notice::Warning));
    if start.soup.is_some() || measure.is_some() {
        editor.run();
        editor.forget_history();
    }
    let is_paper = start.preset == Some(Preset::Paper);
    // A measurement neither depends on the user's settings nor touches them.
    let folders = storage::Folders::of_user().filter(|_| measure.is_none());
    let mut preferences = storage::settings::Preferences::load(folders.as_ref(), &mut editor.notices);
    preferences.plain = is_paper;

    app.insert_resource(camera::View::showing(start.area(), is_paper.then_some(10.0)))
        .insert_resource(documents::Documents::new(&start))
        .insert_resource(storage::recovery::Recovery::start(folders.as_ref(), &mut editor.notices))
        .insert_resource(preferences)
        .insert_resource(Session(editor))
        .add_plugins((game_plugin, camera::plugin, pointer::plugin, keyboard::plugin, jobs::plugin))
        .add_plugins((overlay::plugin, window::plugin, storage::plugin));
    if let Some(seconds) = measure {
        measure::install(&mut app, seconds);
    }
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(code) if code.get() == 130 => Err(crate::Error::cancelled()),
        AppExit::Error(_) => Err(crate::Error::io("the window closed because of an error")),
    }
}
