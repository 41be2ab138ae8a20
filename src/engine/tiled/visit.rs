//! One pass over the tiles that are awake: gather, run the kernel, write back and note what changed.

use std::ops::Range;

use fearless_simd::Simd;

use super::arena::Tiles;
use super::{HALO, INTERIOR, TILE_SIDE, TileRows};
use crate::engine::Control;
use crate::engine::kernel::{Kernel, Lanes, WINDOW_SIDE, Window, Workspace, dispatch};
use crate::error::Result;

/// Some cells of a tile, in outline: one bit for each row and each column of its window that has any.
#[derive(Clone, Copy, Default)]
pub(super) struct Spread {
    pub rows: u64,
    pub columns: u64,
}

impl Spread {
    pub fn include(&mut self, rows: &TileRows) {
        for (y, &row) in rows.iter().enumerate() {
            self.rows |= u64::from(row != 0) << (HALO + y);
            self.columns |= row;
        }
    }
}

/// A tile's turn in a pass.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub tile: u32,
    /// The rows of the tile's window that differ from two passes ago.
    pub stirred: u64,
    /// What the visit found: the cells that now differ from two passes ago.
    pub changed: Spread,
    /// Whether the rows that the visit looked at are empty.
    pub seems_empty: bool,
    pub past_limit: bool,
}

impl Visit {
    pub fn new(tile: u32, stirred: u64) -> Self {
        Self { tile, stirred, changed: Spread::default(), seems_empty: true, past_limit: false }
    }
}

/// For each row of a window, the bit that stands for it.
static ROW_BITS: [u64; WINDOW_SIDE] = {
    let (mut bits, mut y) = ([0; WINDOW_SIDE], 0);
    while y < WINDOW_SIDE {
        (bits[y], y) = (1 << y, y + 1);
    }
    bits
};

/// The bits of those of a vector's rows that have cells.
#[inline(always)]
fn bits_of_occupied<S: Simd, V: Lanes<S>>(simd: S, rows: V, index: usize) -> V {
    use fearless_simd::Select;
    rows.simd_eq(0).select(V::splat(simd, 0), V::load(simd, &ROW_BITS, index))
}

#[inline(always)]
fn any_lane<S: Simd, V: Lanes<S>>(vector: V) -> u64 {
    vector.as_slice().iter().fold(0, |any, lane| any | lane)
}

/// The rows within `reach` of any of the given ones, as far as they lie in `limits`.
#[inline(always)]
fn near(rows: u64, reach: usize, limits: Range<usize>) -> Range<usize> {
    let (first, end) = (rows.trailing_zeros() as usize, WINDOW_SIDE - rows.leading_zeros() as usize);
    first.saturating_sub(reach).max(limits.start)..(end + reach).min(limits.end)
}

pub(super) struct Pass<'a> {
    pub kernel: &'a Kernel,
    pub tiles: &'a Tiles,
    pub generations: u32,
    pub odd: bool,
    pub control: &'a Control<'a>,
}

impl Pass<'_> {
    /// Halves the sorted list of tiles, and the back buffer with it, down to `share` tiles for a thread.
    pub fn visit_in_parallel(
        &self,
        visits: &mut [Visit],
        back: &mut [TileRows],
        first_tile: u32,
        share: usize,
    ) -> Result<()> {
        thread_local!(static WORKSPACE: std::cell::RefCell<Box<Workspace>> = Workspace::new().into());
        if visits.len() <= share + 1 {
            return WORKSPACE.with_borrow_mut(|workspace| self.visit_all(visits, back, first_tile, workspace));
        }
        let (early, late) = visits.split_at_mut(visits.len() / 2);
        let first_late_tile = late[0].tile;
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
        workspace: &mut Workspace,
    ) -> Result<()> {
        const VISITS_PER_POLL: usize = 1024;
        for visits in visits.chunks_mut(VISITS_PER_POLL) {
            if visits.len() > VISITS_PER_POLL / 4 {
                self.control.poll()?;
            }
            dispatch!(self.kernel.level, simd => self.visit_natively(simd, visits, back, first_tile, workspace));
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_natively<S: Simd>(
        &self,
        simd: S,
        visits: &mut [Visit],
        back: &mut [TileRows],
        first_tile: u32,
        workspace: &mut Workspace,
    ) {
        let planes = self.tiles.planes;
        for visit in visits {
            self.visit::<S, S::u64s>(
                simd,
                visit,
                &mut back[(visit.tile - first_tile) as usize * planes..][..planes],
                workspace,
            );
        }
    }

    /// Only the rows that a change can reach are computed anew, and of those only the ones that life can reach.
    #[inline(always)]
    fn visit<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        visit: &mut Visit,
        back: &mut [TileRows],
        workspace: &mut Workspace,
    ) {
        let (record, reach) = (&self.tiles.records[visit.tile as usize], self.generations as usize);
        let stale = near(if record.edge.is_some() { u64::MAX } else { visit.stirred }, reach, HALO..HALO + TILE_SIDE);
        // From here on, ranges count in vectors.
        let written = stale.start / V::LEN..stale.end.div_ceil(V::LEN);
        let read = written.start - reach.div_ceil(V::LEN)..written.end + reach.div_ceil(V::LEN);
        let mut occupied = V::splat(simd, 0);
        for plane in 0..back.len() {
            occupied |= self.gather::<S, V>(simd, &record.links, plane, read.clone(), &mut workspace.planes[plane]);
        }
        let read_rows = read.start * V::LEN..read.end * V::LEN;
        match (&record.edge, any_lane(occupied)) {
            (Some(edge), _) => visit.past_limit = edge.advance(self, workspace),
            (None, 0) => {}
            (None, occupied) => {
                self.kernel.advance(workspace, near(occupied, reach, read_rows), self.generations, self.odd)
            }
        }
        let [mut changed_rows, mut changed_columns, mut any] = [V::splat(simd, 0); 3];
        for (window, back) in workspace.planes.iter().zip(back) {
            for index in written.clone() {
                let (rows, in_tile) = (V::load(simd, &window.0, index) & INTERIOR, index - HALO / V::LEN);
                let changes = rows ^ V::load(simd, back, in_tile);
                rows.store(back, in_tile);
                changed_rows |= bits_of_occupied(simd, changes, index);
                changed_columns |= changes;
                any |= rows;
            }
        }
        visit.changed = Spread { rows: any_lane(changed_rows), columns: any_lane(changed_columns) };
        visit.seems_empty = any_lane(any) == 0;
    }

    /// Fills some vectors of a window from the 3 × 3 tiles. Gives the bits of the rows that have cells.
    #[inline(always)]
    fn gather<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        links: &[u32; 9],
        plane: usize,
        vectors: Range<usize>,
        window: &mut Window,
    ) -> V {
        let (halo, side) = (HALO / V::LEN, TILE_SIDE / V::LEN);
        let mut occupied = V::splat(simd, 0);
        for (band, links) in links.as_chunks::<3>().0.iter().enumerate() {
            // The window's vector `index` is vector `index + side - end` of this band of tiles.
            let end = halo + band * side;
            let [west, middle, east] =
                [self.tiles.rows(links[0], plane), self.tiles.rows(links[1], plane), self.tiles.rows(links[2], plane)];
            for index in vectors.start.max(end.saturating_sub(side))..vectors.end.min(end).min(2 * halo + side) {
                let in_tile = index + side - end;
                let beside =
                    V::load(simd, west, in_tile) >> TILE_SIDE as u32 | V::load(simd, east, in_tile) << TILE_SIDE as u32;
                let rows = beside | V::load(simd, middle, in_tile);
                rows.store(&mut window.0, index);
                occupied |= bits_of_occupied(simd, rows, index);
            }
        }
        occupied
    }
}
