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
pub(super) struct Lane<'a> {
    pub tile: u32,
    /// The first block, counted from the top of the window.
    pub first: usize,
    /// On the first plane, until the rows are gathered.
    pub around: Surroundings<'a>,
}

/// The lanes of a group, which all compute as many blocks.
pub(super) struct Plan<'a> {
    pub lanes: [Lane<'a>; MOST_LANES],
    pub height: usize,
}

impl<'a> Plan<'a> {
    pub const EMPTY: Self = Self { lanes: [Lane { tile: 0, first: 0, around: Surroundings::EMPTY }; _], height: 0 };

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

    /// Asks the cache for the rows that go with one generation of a pass, which are `share` halves of a lane. All at
    /// once, they would fill its queue and hold up the kernel, whose work is to hide the wait.
    #[inline(always)]
    pub fn prefetch_share(
        &self,
        generation: usize,
        share: usize,
        lanes: usize,
        back_of: impl Fn(u32) -> *const TileRows,
    ) {
        let halves = 2 * lanes;
        let rows = self.height * lanes;
        for half in generation * share..halves.min((generation + 1) * share) {
            let lane = &self.lanes[half / 2 % MOST_LANES];
            let level = lane.around.level();
            let top = lane.first * lanes - HALO;
            let (margin_row, pair): (_, [*const TileRows; 2]) = match half % 2 {
                0 => (top, [level.west, level.middle]),
                _ => (top + rows + 2 * HALO - 1, [level.east, back_of(lane.tile)]),
            };
            lane.around.prefetch(margin_row);
            let mut row = top - top % ROWS_PER_CACHE_LINE;
            while row < top + rows {
                prefetch(pair[0].cast::<u64>().wrapping_add(row));
                prefetch(pair[1].cast::<u64>().wrapping_add(row));
                row += ROWS_PER_CACHE_LINE;
            }
        }
    }
}
