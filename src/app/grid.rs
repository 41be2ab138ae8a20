//! The double-buffered state: the front frame is on screen while the back one is computed.

use bevy::prelude::*;

use super::{AppSet, Session};
use crate::editor::Editor;
use crate::pattern::{Cells, Pattern};
use crate::view::raster::Past;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Grid>().add_systems(Update, publish_edits.in_set(AppSet::Publish));
}

/// One generation, with all that is needed to draw it.
#[derive(Default)]
pub(super) struct Frame {
    pub pattern: Pattern,
    /// For colouring by age, and for trails.
    pub past: Past,
    /// A paste that has not landed.
    pub floating: Option<Cells>,
    /// The editor's version that this shows.
    pub version: Option<u64>,
}

#[derive(Resource, Default)]
pub(super) struct Grid {
    pub front: Frame,
    pub back: Frame,
}

impl Grid {
    pub fn is_behind(&self, editor: &Editor) -> bool {
        self.front.version != Some(editor.version())
    }

    pub fn fill_back(&mut self, editor: &Editor) {
        let floating = editor.floating().map(|floating| floating.cells.clone());
        self.back =
            Frame { pattern: editor.shown(), past: editor.past().clone(), floating, version: Some(editor.version()) };
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
    }
}

/// A stroke of the mouse shows in the very frame that it was made in, without waiting for a tick.
fn publish_edits(session: Res<Session>, mut grid: ResMut<Grid>) {
    if grid.is_behind(&session) {
        grid.fill_back(&session);
        grid.swap();
    }
}
