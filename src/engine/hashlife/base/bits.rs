//! The bottom of the recursion for rules that have a circuit: four leaves go into the kernel's window, and their
//! middle is a leaf again.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, Simd, SimdBase};

use super::BaseCase;
use crate::engine::hashlife::store::arena::ItemPart;
use crate::engine::hashlife::store::{GOLDEN, Halt, Id, LeafPart, PI, Store, Writer, fold};
use crate::engine::kernel::{
    Kernel, Lanes, MOST_LANES, Stride, Window, Workspace, dispatch, is_worth_stacking, transposed,
};
use crate::engine::slab::atomic::{AtomicU32, load_four, store_four};
use crate::pattern::node::{LEAF_LEVEL, LEAF_SIDE, Rows};

const MIDDLE: Range<usize> = BitBase::GENERATIONS..BitBase::GENERATIONS + LEAF_SIDE;

impl ItemPart for Rows {
    type Slot = [AtomicU32; LEAF_SIDE];

    #[inline(always)]
    fn load(level: Level, slot: &Self::Slot) -> Self {
        bytemuck::cast([
            load_four::<0, _>(level, slot),
            load_four::<4, _>(level, slot),
            load_four::<8, _>(level, slot),
            load_four::<12, _>(level, slot),
            load_four::<16, _>(level, slot),
            load_four::<20, _>(level, slot),
            load_four::<24, _>(level, slot),
            load_four::<28, _>(level, slot),
        ])
    }

    #[inline(always)]
    fn store(&self, level: Level, slot: &Self::Slot) {
        let fours = self.as_chunks().0;
        store_four::<0, _>(level, slot, fours[0]);
        store_four::<4, _>(level, slot, fours[1]);
        store_four::<8, _>(level, slot, fours[2]);
        store_four::<12, _>(level, slot, fours[3]);
        store_four::<16, _>(level, slot, fours[4]);
        store_four::<20, _>(level, slot, fours[5]);
        store_four::<24, _>(level, slot, fours[6]);
        store_four::<28, _>(level, slot, fours[7]);
    }

    #[inline(always)]
    fn hash(planes: impl Iterator<Item = Self>) -> u64 {
        let mut hash = 0u64;
        for rows in planes {
            let pairs: [[u64; 2]; 8] = bytemuck::cast(rows);
            for (index, [upper, lower]) in (1..).zip(pairs) {
                let key = GOLDEN.wrapping_mul(index);
                hash = hash.wrapping_add(fold(upper ^ key, lower ^ key.rotate_left(29) ^ PI));
            }
            hash = fold(hash, GOLDEN);
        }
        hash
    }
}

/// One plane of 32 × 32 cells.
impl LeafPart for Rows {
    #[inline(always)]
    fn is_blank(&self) -> bool {
        self.iter().fold(0, |any, row| any | row) == 0
    }
}

/// Leaves of 32 × 32 cells, as a plane for each bit of the state.
pub(in crate::engine) struct BitBase {
    kernel: Arc<Kernel>,
    workspace: Box<Workspace>,
    /// One plane of each of the windows that are advanced together.
    windows: Box<[Window; MOST_LANES]>,
    /// The planes of new leaves.
    middles: Vec<Rows>,
}

impl BaseCase for BitBase {
    type Part = Rows;
    const LEVEL: u32 = LEAF_LEVEL + 1;

    fn new(kernel: Arc<Kernel>) -> Self {
        Self { kernel, workspace: Workspace::new(), windows: Box::new([Window([0; _]); _]), middles: Vec::new() }
    }

    fn parts_per_leaf(planes: usize) -> usize {
        planes
    }

    fn advance(
        &mut self,
        store: &Store<Rows>,
        writer: &mut Writer,
        squares: &[[Id; 4]],
        generations: usize,
        middles: &mut Vec<Id>,
    ) {
        self.middles.clear();
        dispatch!(self.kernel.level, simd => {
            self.advance_all(simd, store, squares, generations);
            store.add_leaves(simd.level(), writer, &self.middles, middles);
        })
    }

    fn import(store: &Store<Rows>, writer: &mut Writer, planes: &[Rows]) -> Result<Id, Halt> {
        store.add_leaf(writer, planes)
    }

    fn export(store: &Store<Rows>, node: Id, plane: usize) -> Rows {
        store.leaf(Level::baseline(), node, plane)
    }
}

impl BitBase {
    #[inline(always)]
    fn advance_all<S: Simd>(&mut self, simd: S, store: &Store<Rows>, squares: &[[Id; 4]], generations: usize) {
        for group in squares.chunks(S::u64s::LEN) {
            if generations > 0 && is_worth_stacking(group.len(), S::u64s::LEN) {
                self.advance_together::<S, S::u64s>(simd, store, group, generations);
                continue;
            }
            for &leaves in group {
                self.advance_alone(simd.level(), store, leaves, generations);
            }
        }
    }

    #[inline(always)]
    fn advance_together<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        store: &Store<Rows>,
        group: &[[Id; 4]],
        generations: usize,
    ) {
        let planes = store.parts;
        let first = self.middles.len();
        let mut occupied = 0;
        for plane in 0..planes {
            for (lane, window) in self.windows[..V::LEN].iter_mut().enumerate() {
                fill(simd.level(), window, store, group[lane.min(group.len() - 1)], plane);
            }
            occupied |= self.workspace.stack(
                simd,
                plane,
                0..2 * LEAF_SIDE / V::LEN,
                #[inline(always)]
                |lane, block| V::load(simd, &self.windows[lane].0, block),
            );
        }
        let stride = Stride { generations, odd: false };
        self.kernel.advance_stacked::<S, V>(simd, &mut self.workspace, MIDDLE, occupied, stride);
        self.middles.resize(first + group.len() * planes, [0; LEAF_SIDE]);
        for plane in 0..planes {
            for block in MIDDLE.start / V::LEN..MIDDLE.end / V::LEN {
                let square = transposed(simd, self.workspace.stacked_block::<S, V>(simd, plane, block));
                for (window, rows) in self.windows[..V::LEN].iter_mut().zip(square) {
                    rows.store(&mut window.0, block);
                }
            }
            for (lane, window) in self.windows[..group.len()].iter().enumerate() {
                self.middles[first + lane * planes + plane] = middle_of(window);
            }
        }
    }

    #[inline(always)]
    fn advance_alone(&mut self, level: Level, store: &Store<Rows>, leaves: [Id; 4], generations: usize) {
        for (plane, window) in self.workspace.window[..store.parts].iter_mut().enumerate() {
            fill(level, window, store, leaves, plane);
        }
        if generations > 0 {
            let rows = MIDDLE.start - generations..MIDDLE.end + generations;
            self.kernel.advance(&mut self.workspace, rows, Stride { generations, odd: false });
        }
        for window in &self.workspace.window[..store.parts] {
            self.middles.push(middle_of(window));
        }
    }
}

/// Plain loops, which the compiler vectorises for the caller's level.
#[inline(always)]
fn fill(level: Level, window: &mut Window, store: &Store<Rows>, leaves: [Id; 4], plane: usize) {
    for half in 0..2 {
        let west = store.leaf(level, leaves[2 * half], plane);
        let east = store.leaf(level, leaves[2 * half + 1], plane);
        for y in 0..LEAF_SIDE {
            window.0[half * LEAF_SIDE + y] = u64::from(west[y]) | u64::from(east[y]) << LEAF_SIDE;
        }
    }
}

#[inline(always)]
fn middle_of(window: &Window) -> Rows {
    let mut rows = [0; LEAF_SIDE];
    for (row, wide) in rows.iter_mut().zip(&window.0[MIDDLE]) {
        *row = (wide >> MIDDLE.start) as u32;
    }
    rows
}
