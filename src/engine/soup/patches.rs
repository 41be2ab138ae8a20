//! Boxes around the cells that are changing, and the windows that a pass runs for them.

use std::hint::select_unpredictable;

use super::{HALF_SIDE, PASS};
use crate::engine::kernel::WINDOW_WIDTH;
use crate::support::geometry::Rect;

/// How far a change can spread in a pass.
const SPREAD: i32 = PASS as i32;
/// The columns that a window gets right.
const WIDEST_CORE: i32 = WINDOW_WIDTH as i32 - 2 * SPREAD;

/// A box of cells, counted from the field's top left corner. It includes all four edges.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Patch {
    pub fn new(area: Rect) -> Self {
        let [left, top, right, bottom] =
            [area.left, area.top, area.right, area.bottom].map(|at| (at + HALF_SIDE) as i32);
        Self { left, top, right, bottom }
    }

    #[inline(always)]
    pub fn area(self) -> Rect {
        let from_origin = |at: i32| i64::from(at) - HALF_SIDE;
        Rect {
            left: from_origin(self.left),
            top: from_origin(self.top),
            right: from_origin(self.right),
            bottom: from_origin(self.bottom),
        }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    #[inline(always)]
    pub fn height(self) -> usize {
        (self.bottom - self.top + 1) as usize
    }
}

/// Covers all that some patches can change in a pass with the cores of windows.
#[derive(Default)]
pub(super) struct Planner {
    /// For each patch, the first column that it can change and no core has yet.
    uncovered: Vec<i32>,
}

impl Planner {
    /// A core is given as the columns to write, and the rows of all patches that can affect what is written.
    #[inline(always)]
    pub fn cover(&mut self, patches: &mut [Patch], mut add_core: impl FnMut(Patch)) {
        if let [only] = *patches
            && only.right - only.left + 2 * SPREAD < WIDEST_CORE
        {
            return add_core(Patch { left: only.left - SPREAD, right: only.right + SPREAD, ..only });
        }
        patches.sort_unstable_by_key(|patch| patch.left);
        self.uncovered.clear();
        self.uncovered.extend(patches.iter().map(|patch| patch.left - SPREAD));
        let mut first = 0;
        for (index, patch) in patches.iter().enumerate() {
            while patches[first].right + SPREAD < patch.left - SPREAD {
                first += 1;
            }
            while self.uncovered[index] <= patch.right + SPREAD {
                let left = self.uncovered[index];
                let mut core = Patch { left, right: left, ..*patch };
                while take_in(&mut core, &patches[first..], &mut self.uncovered[first..]) {}
                add_core(core);
            }
        }
    }
}

/// Grows a core by the patches that reach it. Says whether some that were passed over may reach it now.
#[inline(always)]
fn take_in(core: &mut Patch, patches: &[Patch], uncovered: &mut [i32]) -> bool {
    let limit = core.left + WIDEST_CORE - 1;
    let mut has_passed_over = false;
    let mut is_incomplete = false;
    for (patch, uncovered) in patches.iter().zip(uncovered) {
        if patch.left - SPREAD > core.right {
            break;
        }
        let reach = patch.right + SPREAD;
        let is_in_columns = reach >= core.left;
        let is_in_rows = (patch.top - SPREAD <= core.bottom + SPREAD) & (patch.bottom + SPREAD >= core.top - SPREAD);
        has_passed_over |= is_in_columns & !is_in_rows;
        // Branches here would be guessed wrong half the time.
        let is_near = is_in_columns & is_in_rows;
        let top = select_unpredictable(is_near, patch.top, core.top);
        let bottom = select_unpredictable(is_near, patch.bottom, core.bottom);
        is_incomplete |= has_passed_over & ((top < core.top) | (bottom > core.bottom));
        core.top = core.top.min(top);
        core.bottom = core.bottom.max(bottom);
        let right = reach.min(limit);
        let is_continued = is_near & (core.left <= *uncovered) & (*uncovered <= right);
        core.right = select_unpredictable(is_continued, core.right.max(right), core.right);
        *uncovered = select_unpredictable(is_continued, right + 1, *uncovered);
    }
    is_incomplete
}

/// Adds patches around the cells that are in both some columns and some rows, which are counted from a corner.
#[inline(always)]
pub(super) fn add_patches(patches: &mut Vec<Patch>, (x, y): (i32, i32), columns: u64, rows: u64) {
    for (top, bottom) in runs(rows) {
        for (left, right) in runs(columns) {
            patches.push(Patch { left: x + left, top: y + top, right: x + right, bottom: y + bottom });
        }
    }
}

/// The first and the last of each run of set bits. A run ends at a gap that changes cannot close in a pass.
#[inline(always)]
fn runs(mut bits: u64) -> impl Iterator<Item = (i32, i32)> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let first = (bits != 0).then(|| bits.trailing_zeros())?;
            let mut bridged = bits;
            for doubling in 0..(2 * PASS).ilog2() {
                bridged |= bridged << (1 << doubling);
            }
            // The carry runs through the lowest run, and clears it.
            let run = bits & !bridged.wrapping_add(1 << first);
            bits ^= run;
            Some((first as i32, run.ilog2() as i32))
        },
    )
}
