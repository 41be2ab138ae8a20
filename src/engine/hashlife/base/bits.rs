//! The bottom of the recursion for rules that have a circuit. Four leaves go into the kernel's window, and their
//! middle is a leaf again.
//!
//! Leaves come in two sizes. In circuitry few squares of small leaves differ, so the kernel has little to do. In debris
//! most do, and large leaves make a quarter as many nodes.
//!
//! A window takes one square of large leaves, or two of small ones side by side. Each of those spoils only the other's
//! border, which is thrown away.

use std::array;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, Simd, SimdBase};

use super::BaseCase;
use crate::engine::hashlife::store::arena::ItemPart;
use crate::engine::hashlife::store::{GOLDEN, Halt, Id, LeafPart, Store, Writer, hash_of};
use crate::engine::kernel::{
    Kernel, Lanes, MOST_LANES, Stride, Window, Workspace, dispatch, is_worth_stacking, transposed,
};
use crate::engine::slab::atomic::{AtomicU32, load_four, store_four};
use crate::pattern::node::{LEAF_SIDE, Rows};

const SMALL: usize = 16;

/// One plane of a small leaf, in which bit x of row y is the cell (x, y). Four in a row hold a large leaf's `Rows`.
pub(in crate::engine) type Plane = [u16; SMALL];

pub(in crate::engine) type BitBase = BitLeaves<SMALL>;
pub(in crate::engine) type LargeBitBase = BitLeaves<LEAF_SIDE>;

impl ItemPart for Plane {
    type Slot = [AtomicU32; 8];

    #[inline(always)]
    fn load(level: Level, slot: &Self::Slot) -> Self {
        bytemuck::cast([load_four::<0, _>(level, slot), load_four::<4, _>(level, slot)])
    }

    #[inline(always)]
    fn store(&self, level: Level, slot: &Self::Slot) {
        let [upper, lower] = bytemuck::cast(*self);
        store_four::<0, _>(level, slot, upper);
        store_four::<4, _>(level, slot, lower);
    }

    #[inline(always)]
    fn hash(planes: impl Iterator<Item = Self>) -> u64 {
        planes.fold(0, |hash, plane| {
            let [upper, lower] = bytemuck::cast(plane);
            ((hash ^ hash_of(upper)).wrapping_mul(GOLDEN) ^ hash_of(lower)).wrapping_mul(GOLDEN)
        })
    }
}

impl LeafPart for Plane {
    #[inline(always)]
    fn is_blank(&self) -> bool {
        !self.differs_from(&[0; SMALL])
    }
}

/// Leaves of `SIDE` × `SIDE` cells, as a plane for each bit of the state.
pub(in crate::engine) struct BitLeaves<const SIDE: usize> {
    kernel: Arc<Kernel>,
    workspace: Box<Workspace>,
    /// One plane of each of the windows that are advanced together.
    windows: Box<[Window; MOST_LANES]>,
    /// The planes of new leaves.
    middles: Vec<Plane>,
}

impl<const SIDE: usize> BaseCase for BitLeaves<SIDE> {
    type Part = Plane;
    const LEVEL: u32 = SIDE.ilog2() + 1;

    fn new(kernel: Arc<Kernel>) -> Self {
        Self { kernel, workspace: Workspace::new(), windows: Box::new([Window([0; _]); _]), middles: Vec::new() }
    }

    fn parts_per_leaf(planes: usize) -> usize {
        planes * Self::PARTS_PER_PLANE
    }

    fn advance(
        &mut self,
        store: &Store<Plane>,
        writer: &mut Writer,
        squares: &[[Id; 4]],
        generations: usize,
        middles: &mut Vec<Id>,
    ) {
        // An odd square shares its window with itself.
        self.middles.resize(squares.len().next_multiple_of(2) * store.parts, [0; SMALL]);
        dispatch!(self.kernel.level, simd => {
            self.advance_all(simd, store, squares, generations);
            store.add_leaves(simd.level(), writer, &self.middles[..squares.len() * store.parts], middles);
        })
    }

    fn import(store: &Store<Plane>, writer: &mut Writer, planes: &[Rows]) -> Result<Id, Halt> {
        if SIDE == LEAF_SIDE {
            return store.add_leaf(writer, bytemuck::cast_slice(planes));
        }
        let mut leaves = [0; 4];
        let mut parts = [[0; SMALL]; 8];
        for (index, leaf) in leaves.iter_mut().enumerate() {
            for (part, rows) in parts.iter_mut().zip(planes) {
                *part = array::from_fn(|y| (rows[index / 2 * SIDE + y] >> (index % 2 * SIDE)) as u16);
            }
            *leaf = store.add_leaf(writer, &parts[..planes.len()])?;
        }
        store.join(writer, leaves)
    }

    fn export(store: &Store<Plane>, node: Id, plane: usize) -> Rows {
        if SIDE == LEAF_SIDE {
            large_leaf(Level::baseline(), store, node, plane)
        } else {
            four_small_leaves(Level::baseline(), store, store.quarters(node), plane)
        }
    }
}

impl<const SIDE: usize> BitLeaves<SIDE> {
    const MIDDLE: Range<usize> = SIDE / 2..SIDE / 2 + SIDE;
    const SQUARES_PER_WINDOW: usize = LEAF_SIDE / SIDE;
    const PARTS_PER_PLANE: usize = (SIDE / SMALL).pow(2);

    #[inline(always)]
    fn advance_all<S: Simd>(&mut self, simd: S, store: &Store<Plane>, squares: &[[Id; 4]], generations: usize) {
        let mut done = 0;
        while done < squares.len() {
            let windows = (squares.len() - done).div_ceil(Self::SQUARES_PER_WINDOW).min(S::u64s::LEN);
            if generations > 0 && is_worth_stacking(windows, S::u64s::LEN) {
                self.advance_together::<S, S::u64s>(simd, store, squares, done, generations);
                done += Self::SQUARES_PER_WINDOW * windows;
            } else {
                self.advance_alone(simd.level(), store, squares, done, generations);
                done += Self::SQUARES_PER_WINDOW;
            }
        }
    }

    /// Advances the squares from `first` on, a window to each lane.
    #[inline(always)]
    fn advance_together<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        store: &Store<Plane>,
        squares: &[[Id; 4]],
        first: usize,
        generations: usize,
    ) {
        let planes = store.parts / Self::PARTS_PER_PLANE;
        let mut occupied = 0;
        for plane in 0..planes {
            for (lane, window) in self.windows[..V::LEN].iter_mut().enumerate() {
                Self::fill(simd.level(), window, store, squares, first + Self::SQUARES_PER_WINDOW * lane, plane);
            }
            occupied |= self.workspace.stack(
                simd,
                plane,
                0..2 * SIDE / V::LEN,
                #[inline(always)]
                |lane, block| V::load(simd, &self.windows[lane].0, block),
            );
        }
        let stride = Stride { generations, odd: false };
        self.kernel.advance_stacked::<S, V>(simd, &mut self.workspace, Self::MIDDLE, occupied, stride);
        for plane in 0..planes {
            for block in Self::MIDDLE.start / V::LEN..Self::MIDDLE.end / V::LEN {
                let square = transposed(simd, self.workspace.stacked_block::<S, V>(simd, plane, block));
                for (window, rows) in self.windows[..V::LEN].iter_mut().zip(square) {
                    rows.store(&mut window.0, block);
                }
            }
            for (window, square) in
                self.windows[..V::LEN].iter().zip((first..squares.len()).step_by(Self::SQUARES_PER_WINDOW))
            {
                Self::take_middles(window, &mut self.middles[square * store.parts..], plane, planes);
            }
        }
    }

    /// Advances the squares of one window.
    #[inline(always)]
    fn advance_alone(
        &mut self,
        level: Level,
        store: &Store<Plane>,
        squares: &[[Id; 4]],
        first: usize,
        generations: usize,
    ) {
        let planes = store.parts / Self::PARTS_PER_PLANE;
        for (plane, window) in self.workspace.window[..planes].iter_mut().enumerate() {
            Self::fill(level, window, store, squares, first, plane);
        }
        if generations > 0 {
            let rows = Self::MIDDLE.start - generations..Self::MIDDLE.end + generations;
            self.kernel.advance(&mut self.workspace, rows, Stride { generations, odd: false });
        }
        for (plane, window) in self.workspace.window[..planes].iter().enumerate() {
            Self::take_middles(window, &mut self.middles[first * store.parts..], plane, planes);
        }
    }

    // These are plain loops, which the compiler vectorises for the caller's level.

    /// Puts squares in a window, from `first` on. The last stands in for those past the end.
    #[inline(always)]
    fn fill(level: Level, window: &mut Window, store: &Store<Plane>, squares: &[[Id; 4]], first: usize, plane: usize) {
        let last = squares.len() - 1;
        let square = squares[first.min(last)];
        if SIDE == LEAF_SIDE {
            for half in 0..2 {
                let west = large_leaf(level, store, square[2 * half], plane);
                let east = large_leaf(level, store, square[2 * half + 1], plane);
                side_by_side(&west, &east, &mut window.0[half * SIDE..]);
            }
        } else {
            let west = four_small_leaves(level, store, square, plane);
            let east = four_small_leaves(level, store, squares[(first + 1).min(last)], plane);
            side_by_side(&west, &east, &mut window.0);
        }
    }

    /// Writes one of the planes of the leaves that a window's squares have become.
    #[inline(always)]
    fn take_middles(window: &Window, leaves: &mut [Plane], plane: usize, planes: usize) {
        let rows = &window.0[Self::MIDDLE];
        if SIDE == LEAF_SIDE {
            let mut middle: Rows = [0; _];
            for (row, wide) in middle.iter_mut().zip(rows) {
                *row = (wide >> Self::MIDDLE.start) as u32;
            }
            leaves.as_chunks_mut::<4>().0[plane] = bytemuck::cast(middle);
            return;
        }
        for square in 0..2 {
            let mut middle = [0; SMALL];
            for (row, wide) in middle.iter_mut().zip(rows) {
                *row = (wide >> (2 * SIDE * square + Self::MIDDLE.start)) as u16;
            }
            leaves[square * planes + plane] = middle;
        }
    }
}

#[inline(always)]
fn large_leaf(level: Level, store: &Store<Plane>, leaf: Id, plane: usize) -> Rows {
    let mut parts = [[0; SMALL]; 4];
    for (index, part) in parts.iter_mut().enumerate() {
        *part = store.leaf(level, leaf, 4 * plane + index);
    }
    bytemuck::cast(parts)
}

#[inline(always)]
fn four_small_leaves(level: Level, store: &Store<Plane>, leaves: [Id; 4], plane: usize) -> Rows {
    let mut rows = [0; LEAF_SIDE];
    for half in 0..2 {
        let west = store.leaf(level, leaves[2 * half], plane);
        let east = store.leaf(level, leaves[2 * half + 1], plane);
        for y in 0..SMALL {
            rows[half * SMALL + y] = u32::from(west[y]) | u32::from(east[y]) << SMALL;
        }
    }
    rows
}

#[inline(always)]
fn side_by_side(west: &Rows, east: &Rows, rows: &mut [u64]) {
    for y in 0..LEAF_SIDE {
        rows[y] = u64::from(west[y]) | u64::from(east[y]) << LEAF_SIDE;
    }
}
