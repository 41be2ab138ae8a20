//! The library's ways to change a pattern: its notes, single cells, and all cells at once.

use num_bigint::BigUint;

use super::{Anchor, Cells, Pattern};
use crate::support::error::{Error, Result};
use crate::support::geometry::{Rect, Symmetry};
use crate::support::quantity::check_generation;

impl Pattern {
    /// Sets the name. An empty string stands for none.
    pub fn set_name(&mut self, name: impl Into<String>) {
        self.notes.name = name.into();
    }

    /// Sets the author. An empty string stands for none.
    pub fn set_author(&mut self, author: impl Into<String>) {
        self.notes.author = author.into();
    }

    /// Replaces the comments with the lines of a text.
    pub fn set_comments(&mut self, text: &str) {
        self.notes.comments = text.lines().map(String::from).collect();
    }

    /// Says what generation the cells are at, and leaves them as they are. Fails from 2^1000 on.
    pub fn set_generation(&mut self, generation: impl Into<BigUint>) -> Result<()> {
        let generation = generation.into();
        check_generation(&generation)?;
        self.generation = generation;
        Ok(())
    }

    /// Puts one cell in a state, of which 0 is dead. Fails if the rule lacks the state, or its grid the cell.
    ///
    /// For many cells, [`from_states`](Self::from_states) is quicker.
    pub fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.rule.checked_state(state.into())?;
        let cell = Rect::spanning((x, y), (x, y)).checked()?;
        let grid = self.rule.topology;
        if !grid.extent().encloses(cell) {
            return Err(Error::invalid(format!("the cell ({x}, {y}) is outside the grid `{grid}`")));
        }
        self.cells.set_state((x, y), state);
        Ok(())
    }

    /// The pattern `dx` cells further right and `dy` further down. Fails if a cell would leave the grid.
    ///
    /// Under Margolus and triangular rules, a move by an odd number of cells can change how it runs.
    pub fn moved(&self, dx: i64, dy: i64) -> Result<Self> {
        self.moved_freely(dx, dy)?.checked()
    }

    /// The pattern turned or flipped about the cell (0, 0). Fails if a cell would leave the grid.
    ///
    /// Only the cells move, so it runs as before only if the rule has that symmetry.
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        self.with_cells(self.cells.transformed(symmetry)).checked()
    }

    /// Only the cells inside a rectangle, where they are.
    #[must_use]
    pub fn cropped(&self, area: Rect) -> Self {
        let area = area.intersection(Rect::EVERYTHING);
        self.with_cells(area.map(|area| self.cells.inside(area)).unwrap_or_default())
    }

    /// The cells of both, with those of `other` on top.
    ///
    /// `other` is first put in this pattern's rule, which can fail: see [`with_rule`](Self::with_rule).
    pub fn union(&self, other: &Self) -> Result<Self> {
        Ok(self.with_cells(self.cells.overlaid(&other.with_rule(self.rule)?.cells)))
    }

    /// The cells that only one of the two has. It fails as [`union`](Self::union) does.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        Ok(self.with_cells(self.cells.toggled(&other.with_rule(self.rule)?.cells)))
    }

    /// This pattern's cells wherever `other` is not in state 0.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        self.with_cells(self.cells.without(&self.cells.without(&other.cells)))
    }

    /// This pattern's cells wherever `other` is in state 0.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        self.with_cells(self.cells.without(&other.cells))
    }

    /// Other cells, with the same rule, generation and notes.
    pub(crate) fn with_cells(&self, cells: Cells) -> Self {
        Self { cells, rule: self.rule, generation: self.generation.clone(), notes: self.notes.clone() }
    }

    /// The cells and their labels moved, whether or not they stay in the grid.
    pub(super) fn moved_freely(&self, dx: i64, dy: i64) -> Result<Self> {
        let mut moved = self.with_cells(self.cells.moved(dx.into(), dy.into())?);
        if let Some(Anchor { corner, .. }) = &mut moved.notes.anchor {
            *corner = (corner.0.saturating_add(dx), corner.1.saturating_add(dy));
        }
        Ok(moved)
    }
}
