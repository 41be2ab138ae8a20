//! What a front end draws.

use super::Editor;
use super::selection::Floating;
use crate::pattern::{Cells, Pattern};
use crate::support::geometry::Rect;
use crate::view::raster::Past;

/// One generation, with all that is needed to draw it.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    /// Without its notes.
    pub pattern: Pattern,
    /// For colouring by age, and for trails.
    pub past: Past,
    pub floating: Option<Floating>,
    pub selection: Option<Rect>,
    /// The editor's version that this shows.
    pub version: u64,
}

impl Scene {
    /// The cells without any that are being carried.
    pub fn resting_cells(&self) -> Cells {
        match &self.floating {
            Some(floating) => floating.lifted_from(&self.pattern.cells),
            None => self.pattern.cells.clone(),
        }
    }
}

/// Notes belong to the document and not to any one generation, and can be long.
pub(crate) fn without_notes(pattern: &Pattern) -> Pattern {
    Pattern { generation: pattern.generation.clone(), ..Pattern::new(pattern.cells.clone(), pattern.rule) }
}

impl Editor {
    pub fn scene(&self) -> Scene {
        Scene {
            pattern: without_notes(self.pattern()),
            past: self.past.clone(),
            floating: self.floating.clone(),
            selection: self.selection(),
            version: self.version,
        }
    }

    /// Whether a scene of this editor's is still up to date.
    pub fn is_shown_by(&self, scene: &Scene) -> bool {
        scene.version == self.version && scene.selection == self.selection()
    }
}
