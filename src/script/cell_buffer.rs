//! Cells that have been set one at a time. A tree is rebuilt for every change, so they wait here and go in together.

use hashbrown::HashMap;

use crate::pattern::node::{LEAF_LEVEL, LEAF_SIDE, Rows};
use crate::pattern::{Cells, Mosaic};
use crate::support::geometry::Position;

/// The cells that have been set within one leaf's square.
#[derive(Default)]
struct Patch {
    is_set: Rows,
    /// One for each bit of the highest state.
    planes: Vec<Rows>,
}

/// New states for some cells, state 0 among them.
#[derive(Default)]
pub(super) struct CellBuffer(HashMap<Position, Patch>);

/// The patch that a cell is in, its row there, and its bit in that row.
fn place_of((x, y): Position) -> (Position, usize, u32) {
    ((x >> LEAF_LEVEL, y >> LEAF_LEVEL), y as usize % LEAF_SIDE, 1 << (x as usize % LEAF_SIDE))
}

impl CellBuffer {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn patches(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, cell: Position) -> Option<u8> {
        let (square, row, bit) = place_of(cell);
        let patch = self.0.get(&square)?;
        let state = patch.planes.iter().rev().fold(0, |state, plane| state << 1 | u8::from(plane[row] & bit != 0));
        (patch.is_set[row] & bit != 0).then_some(state)
    }

    pub fn set(&mut self, cell: Position, state: u8) {
        let (square, row, bit) = place_of(cell);
        let patch = self.0.entry(square).or_default();
        patch.is_set[row] |= bit;
        let depth = (u8::BITS - state.leading_zeros()) as usize;
        if patch.planes.len() < depth {
            patch.planes.reserve_exact(depth - patch.planes.len());
            patch.planes.resize(depth, Rows::default());
        }
        for (index, plane) in patch.planes.iter_mut().enumerate() {
            if state >> index & 1 == 1 {
                plane[row] |= bit;
            } else {
                plane[row] &= !bit;
            }
        }
    }

    /// The cells with these changes made to them.
    pub fn laid_on(self, cells: &Cells) -> Cells {
        let mut erased = Mosaic::default();
        let mut drawn = Mosaic::default();
        for (square, Patch { mut is_set, planes }) in self.0 {
            for (index, plane) in planes.into_iter().enumerate() {
                is_set = std::array::from_fn(|row| is_set[row] & !plane[row]);
                drawn.add(index, square, plane);
            }
            erased.add(0, square, is_set);
        }
        cells.without(&erased.finish()).overlaid(&drawn.finish())
    }
}
