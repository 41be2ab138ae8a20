//! Where in a tile something has changed, to the nearest few rows.

use std::ops::Range;

use super::layout::{HALO, INTERIOR, TILE_HEIGHT, TileRows};
use crate::engine::kernel::WINDOW_HEIGHT;
use crate::pattern::set_bits;

const ROWS_PER_STRIPE: usize = 4;

/// One bit for each stripe of a window, from the top down.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stripes(pub u32);

impl Stripes {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << (WINDOW_HEIGHT / ROWS_PER_STRIPE)) - 1);

    /// Those of some vectors, given a bit for each.
    #[inline(always)]
    pub fn of_vectors(vectors: u64, lanes: usize) -> Self {
        if lanes == ROWS_PER_STRIPE {
            return Self(vectors as u32);
        }
        let one = (1 << lanes.div_ceil(ROWS_PER_STRIPE)) - 1;
        Self(set_bits(vectors).fold(0, |stripes, index| stripes | one << (index * lanes / ROWS_PER_STRIPE)))
    }

    /// The same cells in the windows of the tile above, the tile itself and the tile below.
    #[inline(always)]
    pub fn in_windows(self) -> [Self; 3] {
        let shift = TILE_HEIGHT / ROWS_PER_STRIPE;
        [Self(self.0 << shift & Self::ALL.0), self, Self(self.0 >> shift)]
    }

    /// Removes and gives the stripes above the first gap that is too wide to be worth computing.
    #[inline(always)]
    pub fn take_first_run(&mut self) -> Self {
        // Bridges gaps of up to seven stripes.
        let bridged = [1, 2, 4].into_iter().fold(self.0, |stripes, shift| stripes | stripes << shift);
        // Adding the lowest bit carries through the first run and clears it.
        let run = self.0 & !bridged.wrapping_add(bridged & bridged.wrapping_neg());
        self.0 ^= run;
        Self(run)
    }

    /// The vectors of the tile's own rows that a change here can reach in so many generations.
    #[inline(always)]
    pub fn reach(self, generations: usize, lanes: usize) -> Range<usize> {
        let first = self.0.trailing_zeros() as usize;
        let end = (u32::BITS - self.0.leading_zeros()) as usize;
        let top = (first * ROWS_PER_STRIPE).saturating_sub(generations).max(HALO);
        let bottom = (end * ROWS_PER_STRIPE + generations).min(HALO + TILE_HEIGHT);
        top / lanes..bottom.div_ceil(lanes)
    }
}

/// The columns of a tile that can affect the tile to its west in so many generations, itself, and the tile to its east.
#[inline(always)]
pub(super) fn seen_from(generations: usize) -> [u64; 3] {
    [INTERIOR & !(INTERIOR << generations), INTERIOR, INTERIOR & !(INTERIOR >> generations)]
}

/// For each of the columns of `seen_from`, the stripes in which some cells lie.
#[derive(Clone, Copy, Default)]
pub(super) struct Outline(pub [Stripes; 3]);

impl Outline {
    pub fn include(&mut self, rows: &TileRows) {
        for (rows, index) in rows.as_chunks::<ROWS_PER_STRIPE>().0.iter().zip(HALO / ROWS_PER_STRIPE..) {
            let columns = rows.iter().fold(0, |any, row| any | row);
            for (stripes, seen) in self.0.iter_mut().zip(seen_from(HALO)) {
                stripes.0 |= u32::from(columns & seen != 0) << index;
            }
        }
    }
}
