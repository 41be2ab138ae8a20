//! The double-buffered state: the front buffer is on screen while the next generation arrives in the back one.

use bevy::prelude::*;

use super::document::{Active, Document};
use super::schedule::AppSet;
use crate::editor::Scene;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Grid>().add_systems(Update, show_edits.in_set(AppSet::ShowEdits));
}

/// The cells of the tab on show. Everything that draws or counts them reads `front`.
#[derive(Resource, Default)]
pub(super) struct Grid {
    pub front: Scene,
    /// Receives a computed generation. After the swap it holds the one before.
    pub back: Scene,
}

impl Grid {
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
    }
}

/// An edit, an undo or another tab shows in the very frame that it came in. None of these computes a generation.
pub(super) fn show_edits(shown: Single<(&Document, Ref<Active>)>, mut grid: ResMut<Grid>) {
    let (document, active) = &*shown;
    if active.is_added() || !document.is_shown_by(&grid.front) {
        grid.front = document.scene();
    }
}
