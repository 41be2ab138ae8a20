//! A tile's turn in a pass: gather its window, run the kernel, write back and note what changed.

use fearless_simd::{Select, Simd, SimdMask};

use super::arena::Tiles;
use super::outline::{Outline, SEEN_FROM, Stripes};
use super::pass::{Pass, Turn};
use super::{HALO, INTERIOR, TILE_HEIGHT, TILE_WIDTH, TileRows};
use crate::engine::kernel::{Lanes, MOST_LANES, near, transposed};

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub tile: u32,
    /// The part of the tile's window that differs from two passes ago.
    pub stirred: Stripes,
    /// What the visit found: the cells that now differ from two passes ago.
    pub changed: Outline,
    /// Whether the rows that the visit looked at are empty.
    pub seems_empty: bool,
    pub past_limit: bool,
}

impl Visit {
    pub fn new(tile: u32, stirred: Stripes) -> Self {
        Self { tile, stirred, changed: Outline::default(), seems_empty: true, past_limit: false }
    }
}

/// One plane of the 3 × 3 tiles that a window lies on.
#[derive(Clone, Copy)]
struct Surroundings<'a>([&'a TileRows; 9]);

impl<'a> Surroundings<'a> {
    #[inline(always)]
    fn gather(&mut self, tiles: &'a Tiles, tile: u32, plane: usize) {
        for (rows, &link) in self.0.iter_mut().zip(&tiles.records[tile as usize].links) {
            *rows = tiles.rows(link, plane);
        }
    }

    #[inline(always)]
    fn window_vector<S: Simd, V: Lanes<S>>(&self, simd: S, index: usize) -> V {
        let height = TILE_HEIGHT / V::LEN;
        let from_top = index + height - HALO / V::LEN;
        self.band_vector(simd, from_top / height, from_top % height)
    }

    /// A vector of the tiles above, level or below, with the borders to the west and the east.
    #[inline(always)]
    fn band_vector<S: Simd, V: Lanes<S>>(&self, simd: S, band: usize, index: usize) -> V {
        let [west, middle, east] = self.0.as_chunks().0[band];
        V::load(simd, west, index) >> TILE_WIDTH as u32
            | V::load(simd, middle, index)
            | V::load(simd, east, index) << TILE_WIDTH as u32
    }
}

const NOWHERE: Surroundings = Surroundings([&[0; TILE_HEIGHT]; 9]);

impl Pass<'_> {
    /// Computes `height` vectors of each tile of a group, one tile to a lane. A tile may stand in several lanes.
    #[inline(always)]
    pub fn visit_together<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        turn: &mut Turn,
        group: &[u16; MOST_LANES],
        height: usize,
    ) {
        let (planes, margin) = (self.tiles.planes, self.stride.generations.div_ceil(V::LEN));
        let (mut tiles, mut firsts) = ([0; MOST_LANES], [0; MOST_LANES]);
        for lane in 0..V::LEN {
            let visit = &turn.visits[usize::from(group[lane])];
            let stale = visit.stirred.reach(self.stride.generations, V::LEN);
            (tiles[lane], firsts[lane]) = (visit.tile, stale.start.min((HALO + TILE_HEIGHT) / V::LEN - height));
        }

        let (mut around, mut occupied) = ([NOWHERE; MOST_LANES], 0);
        for plane in 0..planes {
            for lane in 0..V::LEN {
                around[lane].gather(self.tiles, tiles[lane], plane);
            }
            // Only the margins can reach into the tiles above and below.
            for blocks in [0..margin, margin + height..2 * margin + height] {
                occupied |= turn.workspace.stack(
                    simd,
                    plane,
                    blocks,
                    #[inline(always)]
                    |lane, block| around[lane].window_vector::<S, V>(simd, firsts[lane] + block - margin),
                );
            }
            occupied |= turn.workspace.stack(
                simd,
                plane,
                margin..margin + height,
                #[inline(always)]
                |lane, block| around[lane].band_vector::<S, V>(simd, 1, firsts[lane] + block - margin - HALO / V::LEN),
            );
        }
        let kept = margin * V::LEN..(margin + height) * V::LEN;
        self.kernel.advance_stacked::<S, V>(simd, turn.workspace, kept, occupied, self.stride);

        // The old rows are stacked too, so that each lane sums up its own tile.
        let (nothing, back) = (V::splat(simd, 0), turn.back.as_flattened_mut());
        let (mut changed, mut any) = ([nothing; 3], nothing);
        for plane in 0..planes {
            let mut places = [0; MOST_LANES];
            for lane in 0..V::LEN {
                let rows = (tiles[lane] - turn.first_tile) as usize * planes + plane;
                places[lane] = rows * (TILE_HEIGHT / V::LEN) + firsts[lane] - HALO / V::LEN;
            }
            for block in 0..height {
                let (mut new, mut old) =
                    (turn.workspace.stacked_block::<S, V>(simd, plane, margin + block), [nothing; _]);
                for lane in 0..V::LEN {
                    old[lane] = V::load(simd, back, places[lane] + block);
                }
                let (mut changes, block_bit) = (nothing, V::splat(simd, 1 << block));
                for (new, old) in new[..V::LEN].iter_mut().zip(transposed(simd, old)) {
                    *new &= INTERIOR;
                    changes |= *new ^ old;
                    any |= *new;
                }
                for (changed, columns) in changed.iter_mut().zip(SEEN_FROM) {
                    *changed |= (changes & columns).simd_eq(0).select(nothing, block_bit);
                }
                for (rows, place) in transposed(simd, new)[..V::LEN].iter().zip(places) {
                    rows.store(back, place + block);
                }
            }
        }
        for lane in 0..V::LEN {
            let visit = &mut turn.visits[usize::from(group[lane])];
            for (stripes, blocks) in visit.changed.0.iter_mut().zip(changed) {
                *stripes = Stripes::of_vectors(blocks[lane] << firsts[lane], V::LEN);
            }
            visit.seems_empty = any[lane] == 0;
        }
    }

    /// For a tile at an edge, and for those that are too few to fill the lanes.
    #[inline(always)]
    pub fn visit_alone<S: Simd, V: Lanes<S>>(&self, simd: S, turn: &mut Turn, index: u16) {
        let (visit, generations) = (&mut turn.visits[usize::from(index)], self.stride.generations);
        let (planes, margin) = (self.tiles.planes, generations.div_ceil(V::LEN));
        let edge = &self.tiles.records[visit.tile as usize].edge;
        let whole = HALO / V::LEN..(HALO + TILE_HEIGHT) / V::LEN;
        let kept = if edge.is_some() { whole } else { visit.stirred.reach(generations, V::LEN) };
        let (read, mut around, mut occupied) = (kept.start - margin..kept.end + margin, NOWHERE, 0);
        for (plane, window) in turn.workspace.window[..planes].iter_mut().enumerate() {
            around.gather(self.tiles, visit.tile, plane);
            for index in read.clone() {
                let rows = around.window_vector::<S, V>(simd, index);
                rows.store(&mut window.0, index);
                occupied |= rows.occupied_rows(index);
            }
        }
        if let Some(edge) = edge {
            visit.past_limit = edge.advance(self, turn.workspace);
        } else if occupied != 0 {
            let rows = near(occupied, generations, read.start * V::LEN..read.end * V::LEN);
            self.kernel.advance(turn.workspace, rows, self.stride);
        }

        let back = &mut turn.back[(visit.tile - turn.first_tile) as usize * planes..][..planes];
        let (mut changed, mut any) = ([0; 3], V::splat(simd, 0));
        for (window, back) in turn.workspace.window.iter().zip(back) {
            for index in kept.clone() {
                let (rows, in_tile) = (V::load(simd, &window.0, index) & INTERIOR, index - HALO / V::LEN);
                let changes = rows ^ V::load(simd, back, in_tile);
                rows.store(back, in_tile);
                for (changed, columns) in changed.iter_mut().zip(SEEN_FROM) {
                    *changed |= u64::from(!(changes & columns).simd_eq(0).all_true()) << index;
                }
                any |= rows;
            }
        }
        visit.changed = Outline(changed.map(|vectors| Stripes::of_vectors(vectors, V::LEN)));
        visit.seems_empty = any.simd_eq(0).all_true();
    }
}
