//! Cells in transit between files, engines and the screen: blocks with sharing, never a list of cells.

mod algebra;
mod builder;
mod cells;
mod editing;
mod flat;
pub(crate) mod node;
pub(crate) mod soup;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::rule::Rule;
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect};
use crate::support::shared;
use crate::support::text::counted;

pub(crate) use builder::{Builder, Mosaic, NodeMaker, Scatter, is_too_many};
pub(crate) use cells::Cells;

/// The indices of a word's set bits, lowest first.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        index
    })
}

/// The state of one cell of a leaf, given the leaf's rows for each bit.
#[inline]
pub(crate) fn state_in(planes: &[&node::Rows], x: usize, y: usize) -> u8 {
    planes.iter().rev().fold(0, |state, rows| state << 1 | (rows[y] >> x & 1) as u8)
}

/// Cells with their rule, generation and notes. Cloning one is cheap, whatever its size.
///
/// x grows to the right and y downward. An edit keeps the rule, the generation and the notes.
///
/// ```
/// use lifelike::{Pattern, Rect, Symmetry};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// let oncoming = glider.transformed(Symmetry::HALF_TURN)?.moved(12, 11)?;
/// let mut collision = glider.union(&oncoming)?;
/// collision.set_name("Two gliders");
/// collision.set_state(40, 0, 1)?;
/// assert_eq!(collision.population(), 11);
///
/// let corner = collision.cropped(Rect { left: 0, top: 0, right: 5, bottom: 5 });
/// assert!(corner.has_same_cells(&glider));
/// # Ok::<(), lifelike::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    pub(crate) cells: Cells,
    pub(crate) rule: Rule,
    pub(crate) generation: BigUint,
    pub(crate) notes: Notes,
}

impl Pattern {
    /// A pattern at generation 0 with these `(x, y)` alive. Fails if one lies outside the rule's grid.
    pub fn from_cells(rule: Rule, alive: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        Self::new(Cells::from_positions(alive)?, rule).checked()
    }

    /// A pattern at generation 0 with a state for each `(x, y)`, as [`cells`](Self::cells) gives them. Where one is
    /// given twice, the last counts. Fails if the rule lacks a state, or if a cell lies outside its grid.
    pub fn from_states(rule: Rule, cells: impl IntoIterator<Item = ((i64, i64), u8)>) -> Result<Self> {
        let cells: Vec<_> = cells.into_iter().collect();
        for &(_, state) in &cells {
            rule.checked_state(state.into())?;
        }
        Self::new(Cells::from_states(cells)?, rule).checked()
    }

    /// The rule and grid.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The pattern's name, or an empty string.
    pub fn name(&self) -> &str {
        &self.notes.name
    }

    /// The pattern's author, or an empty string.
    pub fn author(&self) -> &str {
        &self.notes.author
    }

    /// The lines of the pattern's comments.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.notes.comments.iter().map(String::as_str)
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> u128 {
        self.cells.population()
    }

    /// The smallest rectangle around the cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// The state of one cell.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.cells.state_at((x, y))
    }

    /// The `(x, y)` and state of every cell that is not in state 0, in no set order.
    pub fn cells(&self) -> impl Iterator<Item = ((i64, i64), u8)> {
        self.cells.iter()
    }

    /// Whether every cell is in the same state in both. Unlike `==`, it disregards rules, generations and notes.
    pub fn has_same_cells(&self, other: &Self) -> bool {
        self.cells == other.cells
    }

    pub(crate) fn new(cells: Cells, rule: Rule) -> Self {
        Self { cells, rule, generation: BigUint::ZERO, notes: Notes::default() }
    }

    /// Refuses cells outside the grid, which would otherwise vanish without a word.
    pub(crate) fn checked(self) -> Result<Self> {
        match self.cells.outside(self.rule.topology.extent()).population() {
            0 => Ok(self),
            lost => {
                let lost = counted(lost, "cell");
                let grid = self.rule.topology;
                Err(Error::invalid(format!("the pattern does not fit the grid `{grid}`: {lost} would be outside")))
            }
        }
    }

    /// The pattern moved to the origin, if it reaches outside a rule's grid where it is.
    pub(crate) fn centred_to_fit(&self, rule: &Rule) -> Option<Self> {
        let bounds = self.bounds()?;
        if rule.topology.extent().encloses(bounds) {
            return None;
        }
        let (x, y) = bounds.centre();
        let (dx, dy) = rule.snapped((-x, -y));
        self.moved_freely(dx, dy).ok()
    }

    /// What a view should take in: the whole of a finite grid, unless the cells would be lost in it.
    pub(crate) fn extent(&self) -> Option<Rect> {
        let grid = self.rule.topology;
        let bounds = self.bounds();
        let longest_side = bounds.map_or(0, |bounds| bounds.width().max(bounds.height()));
        let is_in_proportion = u64::from(grid.width.max(grid.height)) <= longest_side.saturating_mul(4).max(256);
        if grid.is_finite() && is_in_proportion { Some(grid.extent()) } else { bounds }
    }

    pub(crate) fn cells_in_states(&self, wanted: impl Fn(u8) -> bool) -> u128 {
        if !(1..1u16 << self.cells.depth()).any(|state| wanted(state as u8)) {
            return 0;
        }
        self.cells.with_states(|state| wanted(state).into()).population()
    }

    /// Whether the generation is odd, which decides the background of a strobing rule.
    pub(crate) fn is_odd(&self) -> bool {
        self.generation.bit(0)
    }
}

/// The words that travel with a pattern. An empty string stands for none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    pub name: String,
    pub author: String,
    pub comments: Vec<String>,
    /// What followed the pattern in its file and was not read, such as a second pattern. It is written again.
    #[serde(with = "shared")]
    pub appendix: Arc<str>,
    pub recording: Option<Recording>,
    /// The rule that the file itself defined. Its definition is written again even after the rule has been changed.
    pub embedded_rule: Option<Rule>,
    /// What the LifeViewer commands in the comments count from. `None` means the origin and generation 0.
    pub anchor: Option<Anchor>,
}

/// Where a rule's definition came from makes no difference between two patterns.
impl PartialEq for Notes {
    fn eq(&self, other: &Self) -> bool {
        let Self { name, author, comments, appendix, recording, anchor, embedded_rule: _ } = self;
        *name == other.name
            && *author == other.author
            && *comments == other.comments
            && *appendix == other.appendix
            && *recording == other.recording
            && *anchor == other.anchor
    }
}

/// The box and the generation of a pattern in its file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub corner: Position,
    pub size: [u64; 2],
    pub generation: BigUint,
}

impl Anchor {
    pub fn new(bounds: Option<Rect>, generation: BigUint) -> Self {
        let size = bounds.map_or([0; 2], |bounds| [bounds.width(), bounds.height()]);
        Self { corner: bounds.map_or((0, 0), Rect::corner), size, generation }
    }
}

/// A timeline that Golly recorded in a macrocell file. It is not played, only written again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recording {
    /// The rule that its frames are in.
    pub rule: String,
    /// Its `#FRAME` lines and the nodes that they refer to.
    #[serde(with = "shared")]
    pub lines: Arc<str>,
}
