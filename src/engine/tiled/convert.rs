//! Copies cells between a tree's 32 × 32 leaves and the 48 × 96 tiles.

use super::arena::TileStore;
use super::layout::{HALO, INTERIOR, TILE_HEIGHT, area_of, place_of};
use crate::engine::Control;
use crate::pattern::node::{LEAF_SIDE, Rows};
use crate::pattern::{Cells, Mosaic};
use crate::support::error::Result;
use crate::support::geometry::Rect;

impl TileStore {
    /// Adds cells to the front buffer.
    pub fn write(&mut self, cells: &Cells, control: &Control) -> Result<()> {
        // No tile touches more than twelve leaves, so a pattern that is far too large is refused at once.
        control.check_memory(u128::from(cells.occupied().leaves() / 12) * self.bytes_per_tile() as u128)?;
        for (count, block) in cells.blocks().enumerate() {
            if count % 1024 == 1023 {
                control.poll()?;
            }
            let (left, top) = block.corner;
            let last = LEAF_SIDE as i64 - 1;
            let planes = cells.planes_of(&block);
            for place in Rect::spanning(place_of((left, top)), place_of((left + last, top + last))).positions() {
                let area = area_of(place);
                let rows = (top.max(area.top) - top) as usize..=((top + last).min(area.bottom) - top) as usize;
                // From bit 0 of the leaf to its place in the tile's row. One of the two shifts is by nothing.
                let shift = HALO as i64 + left - area.left;
                let placed = |row: u32| (u64::from(row) << shift.max(0) >> (-shift).max(0)) & INTERIOR;
                if placed(block.occupied[rows.clone()].iter().fold(0, |any, row| any | row)) == 0 {
                    continue;
                }
                let first_plane = self.find_or_add(place, control)? as usize * self.tiles.planes;
                let first_row = (top - area.top).max(0) as usize;
                for (plane, leaf) in planes[..cells.depth()].iter().enumerate() {
                    let tile = &mut self.tiles.front[first_plane + plane];
                    for (place, &row) in tile[first_row..].iter_mut().zip(&leaf[rows.clone()]) {
                        *place |= placed(row);
                    }
                }
            }
        }
        Ok(())
    }

    /// Two tiles side by side are cut into three leaves by three.
    pub fn read(&self) -> Cells {
        let mut pairs: Vec<_> = self.tiles.by_place.keys().map(|&(column, row)| (row, column >> 1)).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let mut mosaic = Mosaic::default();
        for (row, column) in pairs {
            let pair = [0, 1].map(|index| self.tiles.at((2 * column + index, row)));
            let (left, top) = area_of((2 * column, row)).corner();
            for plane in 0..self.tiles.planes {
                let [west, east] = pair.map(|tile| self.tiles.rows(tile, plane));
                let mut strips = [[0u32; TILE_HEIGHT]; 3];
                for y in 0..TILE_HEIGHT {
                    let west = west[y] >> HALO;
                    let east = east[y] >> HALO;
                    strips[0][y] = west as u32;
                    strips[1][y] = (west >> 32 | east << 16) as u32;
                    strips[2][y] = (east >> 16) as u32;
                }
                for (strip, x) in strips.iter().zip(left / LEAF_SIDE as i64..) {
                    let leaves: &[Rows] = strip.as_chunks().0;
                    for (rows, y) in leaves.iter().zip(top / LEAF_SIDE as i64..) {
                        mosaic.add(plane, (x, y), *rows);
                    }
                }
            }
        }
        mosaic.finish()
    }
}
