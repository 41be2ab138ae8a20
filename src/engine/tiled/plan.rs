//! Where the rows of a group lie. This is worked out a group ahead, so that they can be fetched in time.

use super::layout::{HALO, TILE_HEIGHT, TileRows};
use super::surroundings::Surroundings;
use super::tiles::Tiles;
use super::visit::{Group, Visit};
use crate::engine::kernel::MOST_LANES;
use crate::engine::slab::prefetch;

const ROWS_PER_CACHE_LINE: usize = 8;

/// What one lane computes.
#[derive(Clone, Copy)]
pub(super) struct LaneJob<'a> {
    pub tile: u32,
    /// The first block, counted from the top of the window.
    pub first: usize,
    /// On the first plane, until the rows are gathered.
    pub around: Surroundings<'a>,
}

/// The lanes of a group, which all compute as many blocks.
pub(super) struct Plan<'a> {
    pub lanes: [LaneJob<'a>; MOST_LANES],
    pub height: usize,
}

impl<'a> Plan<'a> {
    pub const EMPTY: Self = Self { lanes: [LaneJob { tile: 0, first: 0, around: Surroundings::EMPTY }; _], height: 0 };

    /// A visit that is shorter than its group computes some more rows than it needs.
    #[inline(always)]
    pub fn prepare(&mut self, tiles: &'a Tiles, group: &Group, visits: &[Visit], generations: usize, lanes: usize) {
        self.height = group.height();
        let last_start = (HALO + TILE_HEIGHT) / lanes - self.height;
        for (lane, &member) in self.lanes[..lanes].iter_mut().zip(&group.lanes) {
            let visit = &visits[usize::from(member)];
            lane.tile = visit.tile;
            lane.first = visit.stirred.reach(generations, lanes).start.min(last_start);
            lane.around.move_to(tiles, visit.tile, 0);
        }
    }

    /// Asks the cache for the rows of one lane.
    #[inline(always)]
    pub fn prefetch(&self, lane: usize, lanes: usize, back_of: impl Fn(u32) -> *const TileRows) {
        let LaneJob { tile, first, ref around } = self.lanes[lane % MOST_LANES];
        let level = around.level();
        let top = first * lanes - HALO;
        let bottom = top + self.height * lanes;
        around.prefetch(top);
        around.prefetch(bottom + 2 * HALO - 1);
        let buffers: [*const TileRows; 4] = [level.west, level.middle, level.east, back_of(tile)];
        let mut row = top - top % ROWS_PER_CACHE_LINE;
        while row < bottom {
            for rows in buffers {
                prefetch(rows.cast::<u64>().wrapping_add(row));
            }
            row += ROWS_PER_CACHE_LINE;
        }
    }
}
