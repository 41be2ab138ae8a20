//! The bottom of the recursion: four leaves fill the kernel's window, and its middle is a leaf again.

use std::sync::Arc;

use fearless_simd::{Simd, SimdBase};

use super::store::{EMPTY, Halt, Id, Store};
use crate::engine::kernel::{Kernel, MOST_LANES, Stride, WINDOW_SIDE, Window, Workspace, dispatch};
use crate::engine::slab::prefetch;
use crate::pattern::node::{LEAF_SIDE, Rows};

/// The generations in which the border of a window spoils all but a leaf in its middle.
pub(super) const BASE_GENERATIONS: usize = LEAF_SIDE / 2;

pub(super) struct BaseCase {
    kernel: Arc<Kernel>,
    workspace: Box<Workspace>,
    /// The planes of new leaves.
    middles: Vec<Rows>,
}

impl BaseCase {
    pub fn new(kernel: Arc<Kernel>) -> Self {
        Self { kernel, workspace: Workspace::new(), middles: Vec::new() }
    }

    pub fn middle_after(&mut self, store: &mut Store, leaves: [Id; 4], generations: usize) -> Result<Id, Halt> {
        if leaves == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        self.middles.clear();
        dispatch!(self.kernel.level, _simd => {
            self.advance_alone(store, leaves, generations);
            store.add_leaf(&self.middles)
        })
    }

    /// The middle of each square after `BASE_GENERATIONS`.
    pub fn futures(&mut self, store: &mut Store, squares: &[[Id; 4]], futures: &mut Vec<Id>) -> Result<(), Halt> {
        for rows in squares.as_flattened().iter().flat_map(|&leaf| store.leaf(leaf)) {
            prefetch(&rows[0]);
            prefetch(&rows[LEAF_SIDE / 2]);
        }
        self.middles.clear();
        dispatch!(self.kernel.level, simd => {
            self.advance_all(simd, store, squares);
            store.add_leaves(&self.middles, futures)
        })
    }

    #[inline(always)]
    fn advance_all<S: Simd>(&mut self, simd: S, store: &Store, squares: &[[Id; 4]]) {
        let (lanes, stride) = (S::u64s::LEN, Stride { generations: BASE_GENERATIONS, odd: false });
        for group in squares.chunks(lanes) {
            if 4 * group.len() < 3 * lanes {
                for &leaves in group {
                    self.advance_alone(store, leaves, BASE_GENERATIONS);
                }
                continue;
            }
            for (planes, &leaves) in self.workspace.windows.iter_mut().zip(group) {
                fill(&mut planes[..store.planes], store, leaves);
            }
            self.kernel.advance_stacked::<S, S::u64s>(
                simd,
                &mut self.workspace,
                &[0; MOST_LANES],
                WINDOW_SIDE / lanes,
                stride,
            );
            for window in 0..group.len() {
                self.take_middle(window);
            }
        }
    }

    #[inline(always)]
    fn advance_alone(&mut self, store: &Store, leaves: [Id; 4], generations: usize) {
        fill(&mut self.workspace.windows[0][..store.planes], store, leaves);
        if generations > 0 {
            let margin = BASE_GENERATIONS - generations;
            self.kernel.advance(
                &mut self.workspace,
                0,
                margin..WINDOW_SIDE - margin,
                Stride { generations, odd: false },
            );
        }
        self.take_middle(0);
    }

    #[inline(always)]
    fn take_middle(&mut self, window: usize) {
        for plane in &self.workspace.windows[window][..self.kernel.planes] {
            let mut rows = [0; LEAF_SIDE];
            for (row, wide) in rows.iter_mut().zip(&plane.0[LEAF_SIDE / 2..]) {
                *row = (wide >> (LEAF_SIDE / 2)) as u32;
            }
            self.middles.push(rows);
        }
    }
}

/// Plain loops, which the compiler vectorises for the caller's level.
#[inline(always)]
fn fill(planes: &mut [Window], store: &Store, leaves: [Id; 4]) {
    for (plane, window) in planes.iter_mut().enumerate() {
        for half in 0..2 {
            let (west, east) = (store.leaf(leaves[2 * half])[plane], store.leaf(leaves[2 * half + 1])[plane]);
            for y in 0..LEAF_SIDE {
                window.0[half * LEAF_SIDE + y] = u64::from(west[y]) | u64::from(east[y]) << LEAF_SIDE;
            }
        }
    }
}
