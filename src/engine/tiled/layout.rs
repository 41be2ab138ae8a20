//! The size of a tile, and how tiles cover the plane.

use crate::engine::kernel::{WINDOW_HEIGHT, WINDOW_WIDTH};
use crate::support::geometry::{Position, Rect};

/// The width of the border, and so the most generations in a pass.
pub(super) const HALO: usize = 8;
pub(super) const TILE_WIDTH: usize = WINDOW_WIDTH - 2 * HALO;
/// Tiles are tall because a row of border costs as much as a row of the tile.
pub(super) const TILE_HEIGHT: usize = WINDOW_HEIGHT - 2 * HALO;
/// The bits of a row that belong to the tile. The rest are stored as zero.
pub(super) const INTERIOR: u64 = ((1 << TILE_WIDTH) - 1) << HALO;

/// The corner of the tile at (0, 0). It is a corner of a leaf too, and leaves a small pattern at the origin in one
/// tile.
const FIRST_CORNER: Position = (32, -32);

/// One bit of the state of each cell in a tile.
pub(super) type TileRows = [u64; TILE_HEIGHT];

/// Directions run through the 3 × 3 tiles around a tile in reading order, so this one leads back to the tile.
pub(super) const SELF: usize = 4;

/// The cells that belong to the tile at a place.
pub(super) fn area_of((column, row): Position) -> Rect {
    let left = FIRST_CORNER.0 + column * TILE_WIDTH as i64;
    let top = FIRST_CORNER.1 + row * TILE_HEIGHT as i64;
    Rect { left, top, right: left + TILE_WIDTH as i64 - 1, bottom: top + TILE_HEIGHT as i64 - 1 }
}

/// The place of the tile that holds a cell.
pub(super) fn place_of((x, y): Position) -> Position {
    let column = (x - FIRST_CORNER.0).div_euclid(TILE_WIDTH as i64);
    let row = (y - FIRST_CORNER.1).div_euclid(TILE_HEIGHT as i64);
    (column, row)
}

pub(super) fn beside((column, row): Position, direction: usize) -> Position {
    (column + direction as i64 % 3 - 1, row + direction as i64 / 3 - 1)
}
