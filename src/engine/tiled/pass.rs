//! One pass over the tiles that are awake, on one thread or shared among several.

use std::cell::RefCell;

use fearless_simd::{Simd, SimdBase};

use super::layout::TileRows;
use super::tiles::Tiles;
use super::visit::{Grouping, Visit};
use super::visitor::Visitor;
use crate::engine::Control;
use crate::engine::kernel::{Kernel, Stride, Workspace, dispatch};
use crate::support::error::Result;

/// How work is portioned out, counted in visits.
#[derive(Clone, Copy)]
pub(super) struct Portions {
    /// A few milliseconds at most.
    pub per_step: usize,
    pub per_poll: usize,
    /// With fewer tiles awake, waking other threads costs more than it saves.
    pub least_shared: usize,
}

impl Portions {
    pub fn of(kernel: &Kernel) -> Self {
        if kernel.is_bitwise() {
            Self { per_step: 3000, per_poll: 1024, least_shared: 96 }
        } else {
            Self { per_step: 100, per_poll: 4, least_shared: 32 }
        }
    }
}

/// What a thread keeps from one pass to the next, so as not to allocate it again.
pub(super) struct Buffers {
    workspace: Box<Workspace>,
    grouping: Grouping,
}

impl Buffers {
    pub fn new() -> Self {
        Self { workspace: Workspace::new(), grouping: Grouping::default() }
    }
}

/// What all threads share during a pass.
pub(super) struct Pass<'a> {
    pub kernel: &'a Kernel,
    pub tiles: &'a Tiles,
    pub stride: Stride,
    /// Whether so many tiles are awake that they will have left the cache since the last pass.
    pub outgrows_cache: bool,
    pub control: &'a Control<'a>,
}

impl Pass<'_> {
    /// Halves the sorted list of visits, and the back buffer with it, down to `share` visits for a thread.
    pub fn visit_in_parallel(
        &self,
        visits: &mut [Visit],
        back: &mut [TileRows],
        first_tile: u32,
        share: usize,
    ) -> Result<()> {
        thread_local!(static BUFFERS: RefCell<Buffers> = Buffers::new().into());
        if visits.len() <= share + 1 {
            return BUFFERS.with_borrow_mut(|buffers| self.visit_all(visits, back, first_tile, buffers));
        }
        let first_late_tile = visits[visits.len() / 2].tile;
        let (early, late) = visits.split_at_mut(visits.partition_point(|visit| visit.tile < first_late_tile));
        let (early_back, late_back) = back.split_at_mut((first_late_tile - first_tile) as usize * self.tiles.planes);
        let (early, late) = rayon::join(
            || self.visit_in_parallel(early, early_back, first_tile, share),
            || self.visit_in_parallel(late, late_back, first_late_tile, share),
        );
        early.and(late)
    }

    /// `back` is the back buffer from `first_tile` on.
    pub fn visit_all(
        &self,
        visits: &mut [Visit],
        back: &mut [TileRows],
        first_tile: u32,
        buffers: &mut Buffers,
    ) -> Result<()> {
        let Self { kernel, tiles, stride, .. } = *self;
        let Buffers { workspace, grouping } = buffers;
        for visits in visits.chunks_mut(Portions::of(kernel).per_poll) {
            self.control.poll()?;
            let mut visitor = Visitor { kernel, tiles, stride, visits, back, first_tile, workspace };
            dispatch!(kernel.level, simd => self.group_and_visit(simd, &mut visitor, grouping));
        }
        Ok(())
    }

    #[inline(always)]
    fn group_and_visit<S: Simd>(&self, simd: S, visitor: &mut Visitor, grouping: &mut Grouping) {
        let lanes = S::u64s::LEN;
        let height_of = |visit: &Visit| {
            let can_be_stacked = self.kernel.is_bitwise() && self.tiles.records[visit.tile as usize].edge.is_none();
            can_be_stacked.then(|| visit.stirred.reach(self.stride.generations, lanes).len())
        };
        grouping.sort(visitor.visits, lanes, height_of);
        visitor.visit_groups::<S, S::u64s>(simd, &grouping.groups, self.outgrows_cache);
        for &member in &grouping.alone {
            visitor.visit_alone::<S, S::u64s>(simd, member.into());
        }
    }
}
