//! A rectangle of cells with its border, copied out of the tiles.

use std::ops::Range;

use super::buffer::AlignedBytes;
use super::lanes::CHUNK;
use super::tiles::ByteTiles;
use crate::support::error::Result;
use crate::support::geometry::{Position, Rect};

/// A verdict has this bit if the cell would be born, were it dead.
pub(super) const BORN: u8 = 1;
/// And this one if it would survive, were it alive.
pub(super) const SURVIVES: u8 = 2;

/// The cells that decide the future of a rectangle, and room for the verdicts on it. Each thread keeps one.
#[derive(Default)]
pub(super) struct TileWindow {
    /// The cell that `states` starts with.
    pub corner: Position,
    /// From one row to the next, in all three buffers.
    pub stride: usize,
    pub rows: usize,
    /// The rows outside these have no cells, and what `states` holds for them is stale.
    pub occupied_rows: Range<usize>,
    pub states: AlignedBytes,
    /// Running sums, in lanes of whatever width.
    pub sums: AlignedBytes,
    /// These start with the rectangle's own first cell.
    pub verdicts: AlignedBytes,
}

impl TileWindow {
    /// Copies the cells that lie within `extent` of those in `work`.
    pub fn gather(&mut self, tiles: &ByteTiles, work: Rect, extent: Rect) -> Result<()> {
        let area = Rect {
            left: work.left + extent.left,
            top: work.top + extent.top,
            right: work.right + extent.right,
            bottom: work.bottom + extent.bottom,
        };
        self.corner = area.corner();
        self.stride = (area.width() as usize).next_multiple_of(CHUNK);
        self.rows = area.height() as usize;
        self.states.grow(self.stride * self.rows)?;
        self.verdicts.grow(self.stride * work.height() as usize)?;

        let occupied = tiles.occupied_in(area).map(|(piece, _)| piece.seen(piece.area)).reduce(Rect::union);
        let row_of = |y: i64| (y - area.top) as usize;
        self.occupied_rows = occupied.map_or(0..0, |cells| row_of(cells.top)..row_of(cells.bottom) + 1);
        self.states[self.occupied_rows.start * self.stride..self.occupied_rows.end * self.stride].fill(0);
        for (piece, tile) in tiles.occupied_in(area) {
            let width = piece.area.width() as usize;
            let from = tile.states[tiles.layout.index_of(piece.area.corner())..].chunks(tiles.layout.stride());
            let start = self.index_of(piece.seen(piece.area).corner());
            let to = self.states[start..].chunks_mut(self.stride);
            for (from, to) in from.zip(to).take(piece.area.height() as usize) {
                to[..width].copy_from_slice(&from[..width]);
            }
        }
        Ok(())
    }

    /// Where a cell is among the states and the sums.
    #[inline(always)]
    pub fn index_of(&self, (x, y): Position) -> usize {
        (y - self.corner.1) as usize * self.stride + (x - self.corner.0) as usize
    }

    /// Makes the rows without cells fit to be read.
    pub fn clear_empty_rows(&mut self) {
        self.states[..self.occupied_rows.start * self.stride].fill(0);
        self.states[self.occupied_rows.end * self.stride..self.rows * self.stride].fill(0);
    }
}
