//! One pass over the tiles that are awake: gather, run the kernel, write back and note what changed.

use std::ops::Range;

use fearless_simd::{Select, Simd, SimdBase, SimdMask};

use super::arena::Tiles;
use super::{HALO, INTERIOR, TILE_SIDE, TileRows};
use crate::engine::Control;
use crate::engine::kernel::{Kernel, Lanes, MOST_LANES, Planes, Stride, WINDOW_SIDE, Window, Workspace, dispatch};
use crate::engine::slab::prefetch;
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

/// One thread's share of a pass.
struct Turn<'a> {
    visits: &'a mut [Visit],
    /// The back buffer from `first_tile` on.
    back: &'a mut [TileRows],
    first_tile: u32,
    workspace: &'a mut Workspace,
}

/// Places in a turn's list of visits.
#[derive(Clone, Copy, Default)]
struct Group {
    members: [u16; MOST_LANES],
    len: u8,
}

impl Group {
    /// Gives the new number of members.
    fn add(&mut self, member: u16) -> usize {
        self.members[usize::from(self.len)] = member;
        self.len += 1;
        self.len.into()
    }

    fn members(&self) -> &[u16] {
        &self.members[..self.len.into()]
    }
}

pub(super) struct Pass<'a> {
    pub kernel: &'a Kernel,
    pub tiles: &'a Tiles,
    pub stride: Stride,
    /// Whether so many tiles are awake that they will have left the cache since the last pass.
    pub outgrows_cache: bool,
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

    /// Tiles with as many rows to compute are put together, one to a lane.
    #[inline(always)]
    fn visit_natively<S: Simd>(
        &self,
        simd: S,
        visits: &mut [Visit],
        back: &mut [TileRows],
        first_tile: u32,
        workspace: &mut Workspace,
    ) {
        const LOOK_AHEAD: usize = 8;
        let lanes = S::u64s::LEN;
        let mut turn = Turn { visits, back, first_tile, workspace };
        let mut waiting = [Group::default(); TILE_SIDE / 2 + 1];
        for index in 0..turn.visits.len() {
            if let Some(later) = turn.visits.get(index + LOOK_AHEAD).filter(|_| self.outgrows_cache) {
                self.prefetch(later.tile, &turn.back[(later.tile - first_tile) as usize * self.tiles.planes]);
            }
            let Visit { tile, stirred, .. } = turn.visits[index];
            if self.tiles.records[tile as usize].edge.is_some() {
                self.visit::<S, S::u64s>(simd, &mut turn, &[index as u16], TILE_SIDE / lanes);
                continue;
            }
            let height = self.stale_vectors(stirred, lanes).len();
            if waiting[height].add(index as u16) == lanes {
                self.visit::<S, S::u64s>(simd, &mut turn, std::mem::take(&mut waiting[height]).members(), height);
            }
        }
        let (mut mixed, mut tallest) = (Group::default(), 0);
        for (height, group) in waiting[..=TILE_SIDE / lanes].iter().enumerate().rev() {
            for &index in group.members() {
                tallest = if mixed.len == 0 { height } else { tallest };
                if mixed.add(index) == lanes {
                    self.visit::<S, S::u64s>(simd, &mut turn, std::mem::take(&mut mixed).members(), tallest);
                }
            }
        }
        if 4 * mixed.members().len() >= 3 * lanes {
            return self.visit::<S, S::u64s>(simd, &mut turn, mixed.members(), tallest);
        }
        for &index in mixed.members() {
            let height = self.stale_vectors(turn.visits[usize::from(index)].stirred, lanes).len();
            self.visit::<S, S::u64s>(simd, &mut turn, &[index], height);
        }
    }

    #[inline(always)]
    fn prefetch(&self, tile: u32, back: &TileRows) {
        let [.., own, east, _, south, _] = self.tiles.records[tile as usize].links;
        for line in (0..TILE_SIDE).step_by(8) {
            [self.tiles.rows(own, 0), self.tiles.rows(east, 0), back]
                .into_iter()
                .for_each(|rows| prefetch(&rows[line]));
        }
        prefetch(self.tiles.rows(south, 0));
    }

    /// The vectors of a window that are the tile's own and that a change can reach in this pass.
    #[inline(always)]
    fn stale_vectors(&self, stirred: u64, lanes: usize) -> Range<usize> {
        let rows = near(stirred, self.stride.generations, HALO..HALO + TILE_SIDE);
        rows.start / lanes..rows.end.div_ceil(lanes)
    }

    /// Computes `height` vectors of each tile of a group.
    #[inline(never)]
    fn visit<S: Simd, V: Lanes<S>>(&self, simd: S, turn: &mut Turn, group: &[u16], height: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (planes, margin) = (self.tiles.planes, self.stride.generations.div_ceil(V::LEN));
                let (mut firsts, count) = ([0; MOST_LANES], height + 2 * margin);
                for (lane, &index) in group.iter().enumerate() {
                    let visit = &mut turn.visits[usize::from(index)];
                    let record = &self.tiles.records[visit.tile as usize];
                    firsts[lane] =
                        self.stale_vectors(visit.stirred, V::LEN).start.min((HALO + TILE_SIDE) / V::LEN - height)
                            - margin;
                    let read = firsts[lane]..firsts[lane] + count;
                    for (plane, window) in turn.workspace.windows[lane][..planes].iter_mut().enumerate() {
                        self.gather::<S, V>(simd, &record.links, plane, read.clone(), window);
                    }
                    if let Some(edge) = &record.edge {
                        visit.past_limit = edge.advance(self, turn.workspace);
                    } else if group.len() == 1 {
                        self.advance_alone::<S, V>(simd, turn.workspace, lane, read);
                    }
                }
                if group.len() > 1 {
                    self.kernel.advance_stacked::<S, V>(simd, turn.workspace, &firsts, count, self.stride);
                }
                for (lane, &index) in group.iter().enumerate() {
                    let visit = &mut turn.visits[usize::from(index)];
                    let back = &mut turn.back[(visit.tile - turn.first_tile) as usize * planes..][..planes];
                    let first = firsts[lane] + margin;
                    write_back::<S, V>(simd, &turn.workspace.windows[lane], first..first + height, back, visit);
                }
            },
        );
    }

    /// Advances those of a window's vectors that life can reach.
    #[inline(always)]
    fn advance_alone<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        workspace: &mut Workspace,
        window: usize,
        vectors: Range<usize>,
    ) {
        let mut occupied = V::splat(simd, 0);
        for plane in &workspace.windows[window][..self.tiles.planes] {
            for index in vectors.clone() {
                occupied |= bits_of_occupied(simd, V::load(simd, &plane.0, index), index);
            }
        }
        if let occupied @ 1.. = any_lane(occupied) {
            let rows = near(occupied, self.stride.generations, vectors.start * V::LEN..vectors.end * V::LEN);
            self.kernel.advance(workspace, window, rows, self.stride);
        }
    }

    /// Fills some vectors of a window from the 3 × 3 tiles.
    #[inline(always)]
    fn gather<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        links: &[u32; 9],
        plane: usize,
        vectors: Range<usize>,
        window: &mut Window,
    ) {
        let (halo, side) = (HALO / V::LEN, TILE_SIDE / V::LEN);
        for (band, links) in links.as_chunks::<3>().0.iter().enumerate() {
            // The window's vector `index` is vector `index + side - end` of this band of tiles.
            let end = halo + band * side;
            let [west, middle, east] =
                [self.tiles.rows(links[0], plane), self.tiles.rows(links[1], plane), self.tiles.rows(links[2], plane)];
            for index in vectors.start.max(end.saturating_sub(side))..vectors.end.min(end).min(2 * halo + side) {
                let in_tile = index + side - end;
                let beside =
                    V::load(simd, west, in_tile) >> TILE_SIDE as u32 | V::load(simd, east, in_tile) << TILE_SIDE as u32;
                (beside | V::load(simd, middle, in_tile)).store(&mut window.0, index);
            }
        }
    }
}

/// Stores some vectors of a window in the back buffer, and notes how they differ from what was there.
#[inline(always)]
fn write_back<S: Simd, V: Lanes<S>>(
    simd: S,
    planes: &Planes,
    vectors: Range<usize>,
    back: &mut [TileRows],
    visit: &mut Visit,
) {
    let [mut changed_rows, mut changed_columns, mut any] = [V::splat(simd, 0); 3];
    for (window, back) in planes.iter().zip(back) {
        for index in vectors.start.max(HALO / V::LEN)..vectors.end.min((HALO + TILE_SIDE) / V::LEN) {
            let (rows, in_tile) = (V::load(simd, &window.0, index) & INTERIOR, index - HALO / V::LEN);
            let changes = rows ^ V::load(simd, back, in_tile);
            rows.store(back, in_tile);
            changed_rows |= bits_of_occupied(simd, changes, index);
            changed_columns |= changes;
            any |= rows;
        }
    }
    visit.changed = Spread { rows: any_lane(changed_rows), columns: any_lane(changed_columns) };
    visit.seems_empty = any.simd_eq(0).all_true();
}
