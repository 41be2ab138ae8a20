//! Small patterns as sorted lists of cells.

use std::hash::{Hash, Hasher};

use crate::pattern::Cells;
use crate::support::error::Result;
use crate::support::geometry::{Position, Rect};

/// A cell that is not in state 0. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub y: i64,
    pub x: i64,
    pub state: u8,
}

/// In one word, since shapes are looked up all the time.
impl Hash for Cell {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_i64(self.y.rotate_left(36) ^ self.x << 8 ^ i64::from(self.state));
    }
}

impl Cell {
    pub fn alive((x, y): Position) -> Self {
        Self { y, x, state: 1 }
    }

    pub fn position(self) -> Position {
        (self.x, self.y)
    }

    pub fn moved(self, (dx, dy): Position) -> Self {
        Self { y: self.y + dy, x: self.x + dx, state: self.state }
    }
}

/// Cells in reading order.
pub(crate) type Shape = Vec<Cell>;

pub(crate) fn sorted(cells: impl IntoIterator<Item = Cell>) -> Shape {
    let mut shape: Shape = cells.into_iter().collect();
    shape.sort_unstable();
    shape
}

pub(crate) fn shape_of(cells: &Cells) -> Shape {
    sorted(cells.iter().map(|((x, y), state)| Cell { y, x, state }))
}

pub(crate) fn cells_of(shape: &[Cell]) -> Result<Cells> {
    Cells::from_states(shape.iter().map(|cell| (cell.position(), cell.state)))
}

pub(crate) fn shifted(shape: &[Cell], by: Position) -> Shape {
    shape.iter().map(|cell| cell.moved(by)).collect()
}

/// The shape with its first cell at the origin.
pub(super) fn at_origin(shape: &[Cell]) -> impl Iterator<Item = Cell> {
    shape.iter().map(|cell| cell.moved((-shape[0].x, -shape[0].y)))
}

/// How far `from` has to move to become `to`, if they are the same shape.
pub(crate) fn offset_between(from: &[Cell], to: &[Cell]) -> Option<Position> {
    if from.is_empty() || from.len() != to.len() {
        return None;
    }
    let offset = (to[0].x - from[0].x, to[0].y - from[0].y);
    from.iter().zip(to).all(|(cell, &image)| cell.moved(offset) == image).then_some(offset)
}

pub(crate) fn bounds(shape: &[Cell]) -> Rect {
    Rect::around(shape.iter().map(|cell| cell.position())).expect("shapes that are followed have cells")
}

/// A box moved by an offset that is known to keep it within the coordinate limit.
pub(crate) fn placed(rect: Rect, (dx, dy): Position) -> Rect {
    Rect { left: rect.left + dx, top: rect.top + dy, right: rect.right + dx, bottom: rect.bottom + dy }
}

/// The index of the cell at a position.
pub(super) fn index_at(shape: &[Cell], (x, y): Position) -> Option<usize> {
    shape.binary_search_by_key(&(y, x), |cell| (cell.y, cell.x)).ok()
}
