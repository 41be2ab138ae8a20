//! Makes visits: gathers each tile's window, runs the kernel, writes the result back and notes what changed.
//!
//! Heights and places are counted in blocks, which are as many rows as a vector has lanes.

use std::ops::Range;

use fearless_simd::{Select, Simd, SimdMask};

use super::layout::{HALO, INTERIOR, TILE_HEIGHT, TileRows};
use super::outline::{Outline, Stripes, seen_from};
use super::plan::Plan;
use super::surroundings::{RowRange, Surroundings};
use super::tiles::Tiles;
use super::visit::{Group, Visit};
use crate::engine::kernel::{Kernel, Lanes, MOST_LANES, Stride, Workspace, near, square_of, transposed};

/// One thread at work on its share of a pass.
pub(super) struct Visitor<'a> {
    pub kernel: &'a Kernel,
    pub tiles: &'a Tiles,
    pub stride: Stride,
    pub visits: &'a mut [Visit],
    /// The back buffer from `first_tile` on.
    pub back: &'a mut [TileRows],
    pub first_tile: u32,
    pub workspace: &'a mut Workspace,
}

impl<'a> Visitor<'a> {
    /// Makes the visits of each group in turn. With `prefetches`, the next group's rows are fetched meanwhile.
    #[inline(always)]
    pub fn visit_groups<S: Simd, V: Lanes<S>>(&mut self, simd: S, groups: &[Group], prefetches: bool) {
        let Some(first) = groups.first() else { return };
        let generations = self.stride.generations;
        let margin = generations.div_ceil(V::LEN);
        let mut plans = [Plan::EMPTY; 2];
        let [mut plan, mut next_plan] = plans.each_mut();
        plan.prepare(self.tiles, first, self.visits, generations, V::LEN);
        for (index, group) in groups.iter().enumerate() {
            self.gather::<S, V>(simd, plan, margin);
            let mut upcoming = None;
            if let Some(next) = groups.get(index + 1) {
                next_plan.prepare(self.tiles, next, self.visits, generations, V::LEN);
                upcoming = prefetches.then_some(&*next_plan);
            }
            self.advance::<S, V>(simd, plan.height, margin, upcoming);
            self.write_back::<S, V>(simd, group, plan, margin);
            std::mem::swap(&mut plan, &mut next_plan);
        }
    }

    /// Stacks the planned blocks in the workspace, with `margin` more above and below.
    #[inline(always)]
    fn gather<S: Simd, V: Lanes<S>>(&mut self, simd: S, plan: &mut Plan<'a>, margin: usize) {
        let middle = margin..margin + plan.height;
        for plane in 0..self.tiles.planes {
            if plane > 0 {
                for lane in &mut plan.lanes[..V::LEN] {
                    lane.around.move_to(self.tiles, lane.tile, plane);
                }
            }
            let lanes = &plan.lanes;
            let window_row = |lane: usize, block: usize| (lanes[lane].first + block - margin) * V::LEN;
            // Only the margins can reach into the tiles above and below.
            for blocks in [0..middle.start, middle.end..middle.end + margin] {
                self.workspace.stack(
                    simd,
                    plane,
                    blocks,
                    #[inline(always)]
                    |lane, block| lanes[lane].around.vector::<S, V>(simd, window_row(lane, block)),
                );
            }
            // Cut to one length beforehand, the rows need no checks in the loop.
            let mut level = [RowRange::EMPTY; MOST_LANES];
            for (span, lane) in level.iter_mut().zip(&lanes[..V::LEN]) {
                *span = lane.around.level().span(lane.first * V::LEN - HALO, plan.height * V::LEN);
            }
            let stacked = self.workspace.stacked_blocks::<S, V>(plane, middle.clone());
            for block in 0..plan.height {
                let square = square_of(
                    simd,
                    #[inline(always)]
                    |lane| level[lane].vector::<S, V>(simd, block),
                );
                for (row, vector) in transposed(simd, square)[..V::LEN].iter().enumerate() {
                    vector.store(stacked, block * V::LEN + row);
                }
            }
        }
    }

    #[inline(always)]
    fn advance<S: Simd, V: Lanes<S>>(&mut self, simd: S, height: usize, margin: usize, upcoming: Option<&Plan>) {
        let kept = margin * V::LEN..(margin + height) * V::LEN;
        let gathered = 0..(height + 2 * margin) * V::LEN;
        let occupied = self.kernel.occupied_among::<S, V>(simd, self.workspace, gathered);
        let back = self.back.as_ptr();
        let back_of = |tile: u32| back.wrapping_add((tile - self.first_tile) as usize * self.tiles.planes);
        // All at once, the next rows would fill the cache's queue and hold up the kernel, which is to hide the wait.
        let share = V::LEN.div_ceil(self.stride.generations.div_ceil(2));
        self.kernel.advance_stacked_with::<S, V>(
            simd,
            self.workspace,
            kept,
            occupied,
            self.stride,
            #[inline(always)]
            |generation| {
                if let Some(upcoming) = upcoming
                    && generation % 2 == 0
                {
                    let first = generation / 2 * share;
                    for lane in first..V::LEN.min(first + share) {
                        upcoming.prefetch(lane, V::LEN, back_of);
                    }
                }
            },
        );
    }

    /// Moves the blocks to the back buffer, and notes in each visit how they differ from what was there.
    #[inline(always)]
    fn write_back<S: Simd, V: Lanes<S>>(&mut self, simd: S, group: &Group, plan: &Plan, margin: usize) {
        let planes = self.tiles.planes;
        let back = self.back.as_flattened_mut();
        let nothing = V::splat(simd, 0);
        let seen_from = seen_from(self.stride.generations);
        // For each of those columns, a bit for each block that has changed there.
        let mut changed = [nothing; 3];
        let mut occupied = nothing;
        for plane in 0..planes {
            let mut places = [0; MOST_LANES];
            for (place, lane) in places.iter_mut().zip(&plan.lanes[..V::LEN]) {
                let tile = (lane.tile - self.first_tile) as usize;
                *place = (tile * planes + plane) * (TILE_HEIGHT / V::LEN) + lane.first - HALO / V::LEN;
            }
            let mut block_bit = V::splat(simd, 1);
            for block in 0..plan.height {
                // The old rows are stacked too, so that each lane sums up its own tile.
                let mut old = [nothing; MOST_LANES];
                for lane in 0..V::LEN {
                    old[lane] = V::load(simd, back, places[lane] + block);
                }
                let old = transposed(simd, old);
                let mut new = self.workspace.stacked_block::<S, V>(simd, plane, margin + block);
                let mut differences = nothing;
                for row in 0..V::LEN {
                    new[row] &= INTERIOR;
                    differences |= new[row] ^ old[row];
                    occupied |= new[row];
                }
                for (blocks, columns) in changed.iter_mut().zip(seen_from) {
                    *blocks |= (differences & columns).simd_eq(0).select(nothing, block_bit);
                }
                block_bit <<= 1;
                let new = transposed(simd, new);
                for lane in 0..V::LEN {
                    new[lane].store(back, places[lane] + block);
                }
            }
        }

        for lane in 0..V::LEN {
            let visit = &mut self.visits[usize::from(group.lanes[lane])];
            for (stripes, blocks) in visit.changed.0.iter_mut().zip(changed) {
                *stripes = Stripes::of_vectors(blocks[lane] << plan.lanes[lane].first, V::LEN);
            }
            visit.seems_empty = occupied[lane] == 0;
        }
    }

    /// For a tile at an edge, for a rule without circuits, and for visits that are too few to fill the lanes.
    #[inline(always)]
    pub fn visit_alone<S: Simd, V: Lanes<S>>(&mut self, simd: S, member: usize) {
        let Visit { tile, stirred, .. } = self.visits[member];
        let generations = self.stride.generations;
        let edge = &self.tiles.records[tile as usize].edge;
        let kept = match edge {
            Some(_) => Stripes::ALL.reach(generations, V::LEN),
            None => stirred.reach(generations, V::LEN),
        };
        let margin = generations.div_ceil(V::LEN);
        let gathered = kept.start - margin..kept.end + margin;
        let occupied = self.gather_alone::<S, V>(simd, tile, gathered.clone());

        if let Some(edge) = edge {
            let windows = &mut self.workspace.window[..self.tiles.planes];
            edge.add_ghosts(windows, |place, plane| self.tiles.rows(self.tiles.at(place), plane));
            edge.advance(self.kernel, self.workspace, self.stride);
            self.visits[member].past_limit = edge.is_past_limit(&self.workspace.window[..self.tiles.planes]);
        } else if occupied != 0 {
            let rows = near(occupied, generations, gathered.start * V::LEN..gathered.end * V::LEN);
            self.kernel.advance(self.workspace, rows, self.stride);
        }

        self.write_back_alone::<S, V>(simd, member, kept);
    }

    /// Fills some blocks of the workspace's window. Gives a bit for each row that has cells.
    #[inline(always)]
    fn gather_alone<S: Simd, V: Lanes<S>>(&mut self, simd: S, tile: u32, blocks: Range<usize>) -> u128 {
        let mut around = Surroundings::EMPTY;
        let mut occupied = 0;
        for (plane, window) in self.workspace.window[..self.tiles.planes].iter_mut().enumerate() {
            around.move_to(self.tiles, tile, plane);
            for block in blocks.clone() {
                let rows = around.vector::<S, V>(simd, block * V::LEN);
                rows.store(&mut window.0, block);
                occupied |= rows.occupied_rows(block);
            }
        }
        occupied
    }

    #[inline(always)]
    fn write_back_alone<S: Simd, V: Lanes<S>>(&mut self, simd: S, member: usize, blocks: Range<usize>) {
        let visit = &mut self.visits[member];
        let planes = self.tiles.planes;
        let back = &mut self.back[(visit.tile - self.first_tile) as usize * planes..][..planes];
        let seen_from = seen_from(self.stride.generations);
        let mut changed = [0; 3];
        let mut occupied = V::splat(simd, 0);
        for (window, back) in self.workspace.window.iter().zip(back) {
            for block in blocks.clone() {
                let block_in_tile = block - HALO / V::LEN;
                let new = V::load(simd, &window.0, block) & INTERIOR;
                let differences = new ^ V::load(simd, back, block_in_tile);
                new.store(back, block_in_tile);
                for (blocks, columns) in changed.iter_mut().zip(seen_from) {
                    *blocks |= u64::from(!(differences & columns).simd_eq(0).all_true()) << block;
                }
                occupied |= new;
            }
        }
        visit.changed = Outline(changed.map(|blocks| Stripes::of_vectors(blocks, V::LEN)));
        visit.seems_empty = occupied.simd_eq(0).all_true();
    }
}
