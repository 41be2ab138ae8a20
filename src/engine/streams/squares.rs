//! Joins, merges and moves squares.

use std::array;

use super::lanes::{Axis, Way};
use super::scout::{Scout, Stop};
use crate::engine::hashlife::{EMPTY, Id, Layers};
use crate::pattern::node::LEAF_LEVEL;

/// The quarters of a square's quarters, row by row.
type Grid = [[Id; 4]; 4];

pub(super) fn square_at(grid: &Grid, column: usize, row: usize) -> [Id; 4] {
    [grid[row][column], grid[row][column + 1], grid[row + 1][column], grid[row + 1][column + 1]]
}

impl Scout<'_> {
    pub fn join_layers(&mut self, quarters: [Layers; 4]) -> Result<Layers, Stop> {
        let main = self.nodes.join(quarters.map(|quarter| quarter.main))?;
        let backward = self.nodes.join(quarters.map(|quarter| quarter.backward))?;
        Ok(Layers { main, backward })
    }

    #[inline(always)]
    pub fn grid_of(&self, quarters: [Id; 4]) -> Grid {
        let [nw, ne, sw, se] = quarters;
        let nw = self.nodes.quarters(nw);
        let ne = self.nodes.quarters(ne);
        let sw = self.nodes.quarters(sw);
        let se = self.nodes.quarters(se);
        [
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ]
    }

    /// One node with the cells of both layers. It is not memoised, so it is only for small squares.
    pub fn merged(&mut self, layers: Layers, level: u32) -> Result<Id, Stop> {
        if layers.backward == EMPTY {
            return Ok(layers.main);
        }
        if layers.main == EMPTY {
            return Ok(layers.backward);
        }
        if level == LEAF_LEVEL {
            let main = self.nodes.leaf(layers.main);
            let backward = self.nodes.leaf(layers.backward);
            return Ok(self.nodes.add_leaf(&[array::from_fn(|y| main[y] | backward[y])])?);
        }
        let mut quarters = [EMPTY; 4];
        let mains = self.nodes.quarters(layers.main);
        let backwards = self.nodes.quarters(layers.backward);
        for (index, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.merged(Layers { main: mains[index], backward: backwards[index] }, level - 1)?;
        }
        Ok(self.nodes.join(quarters)?)
    }

    /// The future of a square whose cells all fly one way. In a quarter of its side in generations, they make a
    /// sixteenth of its side in strides, so the future is a part of the square as it is now. That is a whole number of
    /// leaves from level 9 up.
    pub fn flown(&mut self, node: Id, axis: Axis, way: Way) -> Result<Id, Stop> {
        let (dx, dy) = axis.stride(way);
        self.excerpt(self.nodes.quarters(node), (4 - dx) as usize, (4 - dy) as usize)
    }

    /// A square of the size of one of four quarters, whose corner is (x, y) eighths into the first.
    fn excerpt(&mut self, square: [Id; 4], x: usize, y: usize) -> Result<Id, Stop> {
        if (x, y) == (0, 0) || square == [EMPTY; 4] {
            return Ok(square[0]);
        }
        let grid = self.grid_of(square);
        let mut quarters = [EMPTY; 4];
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let around = square_at(&grid, x / 4 + index % 2, y / 4 + index / 2);
            *quarter = self.excerpt(around, x % 4 * 2, y % 4 * 2)?;
        }
        Ok(self.nodes.join(quarters)?)
    }
}
