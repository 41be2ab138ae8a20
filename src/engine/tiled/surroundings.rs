//! Reads a tile's window, which is the tile and a border from its eight neighbours.

use fearless_simd::Simd;

use super::layout::{HALO, TILE_HEIGHT, TILE_WIDTH, TileRows};
use super::tiles::Tiles;
use crate::engine::kernel::Lanes;
use crate::engine::slab::prefetch;

/// One plane of three tiles side by side.
#[derive(Clone, Copy)]
pub(super) struct ThreeTiles<'a> {
    pub west: &'a TileRows,
    pub middle: &'a TileRows,
    pub east: &'a TileRows,
}

impl<'a> ThreeTiles<'a> {
    pub const EMPTY: Self = Self { west: &[0; _], middle: &[0; _], east: &[0; _] };

    #[inline(always)]
    pub fn span(&self, first_row: usize, rows: usize) -> RowRange<'a> {
        RowRange {
            west: &self.west[first_row..][..rows],
            middle: &self.middle[first_row..][..rows],
            east: &self.east[first_row..][..rows],
        }
    }
}

/// Some rows of a band.
#[derive(Clone, Copy)]
pub(super) struct RowRange<'a> {
    west: &'a [u64],
    middle: &'a [u64],
    east: &'a [u64],
}

impl RowRange<'_> {
    pub const EMPTY: Self = Self { west: &[], middle: &[], east: &[] };

    /// A block of the middle tile, with its borders to the west and the east.
    #[inline(always)]
    pub fn vector<S: Simd, V: Lanes<S>>(&self, simd: S, block: usize) -> V {
        let west = V::load(simd, self.west, block);
        let middle = V::load(simd, self.middle, block);
        let east = V::load(simd, self.east, block);
        west >> TILE_WIDTH as u32 | middle | east << TILE_WIDTH as u32
    }
}

/// One plane of the 3 × 3 tiles that a window lies on: the bands above, level and below.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a>([ThreeTiles<'a>; 3]);

impl<'a> Surroundings<'a> {
    pub const EMPTY: Self = Self([ThreeTiles::EMPTY; 3]);

    #[inline(always)]
    pub fn move_to(&mut self, tiles: &'a Tiles, tile: u32, plane: usize) {
        let links = &tiles.records[tile as usize].links;
        for (band, &[west, middle, east]) in self.0.iter_mut().zip(links.as_chunks().0) {
            band.west = tiles.rows(west, plane);
            band.middle = tiles.rows(middle, plane);
            band.east = tiles.rows(east, plane);
        }
    }

    /// The band of the tile itself.
    #[inline(always)]
    pub fn level(&self) -> &ThreeTiles<'a> {
        &self.0[1]
    }

    /// The rows of the window from `window_row` on.
    #[inline(always)]
    pub fn vector<S: Simd, V: Lanes<S>>(&self, simd: S, window_row: usize) -> V {
        let (band, row) = locate(window_row);
        // This changes nothing, but spares the bounds checks.
        let row = row.min(TILE_HEIGHT - V::LEN);
        self.0[band].span(row, V::LEN).vector(simd, 0)
    }

    #[inline(always)]
    pub fn prefetch(&self, window_row: usize) {
        let (band, row) = locate(window_row);
        let ThreeTiles { west, middle, east } = self.0[band];
        for rows in [west, middle, east] {
            prefetch(&rows[row]);
        }
    }
}

/// The band that holds a row of a window, and the row within it.
#[inline(always)]
fn locate(window_row: usize) -> (usize, usize) {
    let band = usize::from(window_row >= HALO) + usize::from(window_row >= HALO + TILE_HEIGHT);
    (band, window_row + TILE_HEIGHT - HALO - band * TILE_HEIGHT)
}
