//! As many windows at once as a vector has lanes.
//!
//! A vector is then one row of every window, so each generation can leave out the rows that the border has
//! spoilt and those that are empty. Rows go in and come out in blocks of as many as there are lanes.

use std::ops::Range;

use fearless_simd::{Simd, SimdMask};

use super::lanes::{Lanes, square_of, transposed};
use super::{Column, Kernel, MOST_LANES, Stride, WINDOW_HEIGHT, Workspace, near};

impl Workspace {
    /// Fills some blocks of a plane, given `rows(window, block)`. Gives a bit for each row that has cells.
    #[inline(always)]
    pub fn stack<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        plane: usize,
        blocks: Range<usize>,
        rows: impl Fn(usize, usize) -> V,
    ) -> u128 {
        let column = &mut self.scratch.columns[plane].0;
        let mut occupied = 0;
        for block in blocks.start..blocks.end.min(WINDOW_HEIGHT / V::LEN) {
            let mut square = [V::splat(simd, 0); MOST_LANES];
            let mut any = V::splat(simd, 0);
            for (lane, place) in square[..V::LEN].iter_mut().enumerate() {
                *place = rows(lane, block);
                any |= *place;
            }
            occupied |= any.occupied_rows(block);
            for (row, vector) in transposed(simd, square)[..V::LEN].iter().enumerate() {
                vector.store(column, block * V::LEN + row);
            }
        }
        occupied
    }

    /// Some blocks of a plane, to be filled with a window to each lane.
    #[inline(always)]
    pub fn stacked_blocks<S: Simd, V: Lanes<S>>(&mut self, plane: usize, blocks: Range<usize>) -> &mut [u64] {
        let block_len = V::LEN * V::LEN;
        &mut self.scratch.columns[plane].0[blocks.start * block_len..][..blocks.len() * block_len]
    }

    /// The rows of a block, still with a window to each lane.
    #[inline(always)]
    pub fn stacked_block<S: Simd, V: Lanes<S>>(&self, simd: S, plane: usize, block: usize) -> [V; MOST_LANES] {
        let rows = &self.scratch.columns[plane].0[block * V::LEN * V::LEN..][..V::LEN * V::LEN];
        square_of(
            simd,
            #[inline(always)]
            |row| V::load(simd, rows, row),
        )
    }
}

impl Kernel {
    /// One generation of two-state windows that the caller has stacked. `from` has one more vector at either end
    /// than `to`, which has an even number.
    #[inline(always)]
    pub fn step_stacked<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        workspace: &mut Workspace,
        from: &[u64],
        to: &mut [u64],
        odd: bool,
    ) {
        self.bitwise().step_into::<S, V>(simd, &mut workspace.scratch, from, to, odd);
    }

    /// Advances the stacked windows as far as is needed to get the `kept` rows right.
    #[inline(always)]
    pub fn advance_stacked<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        workspace: &mut Workspace,
        kept: Range<usize>,
        occupied: u128,
        stride: Stride,
    ) {
        self.advance_stacked_with::<S, V>(simd, workspace, kept, near(occupied, 0, 0..WINDOW_HEIGHT), stride, |_| {});
    }

    /// The same, given the span of the rows that have cells. `meanwhile` is called before each generation.
    #[inline(always)]
    pub fn advance_stacked_with<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        workspace: &mut Workspace,
        kept: Range<usize>,
        occupied: Range<usize>,
        stride: Stride,
        meanwhile: impl Fn(usize),
    ) {
        /// Looking for empty rows costs about as much as computing a few.
        const GENERATIONS_PER_LOOK: usize = 4;
        let mut rows = occupied;
        for (done, odd) in stride.parities().enumerate() {
            meanwhile(done);
            if done > 0 && done % GENERATIONS_PER_LOOK == 0 {
                rows = self.occupied_among::<S, V>(simd, workspace, rows);
            }
            if rows.is_empty() {
                continue;
            }
            // Cells spread by a row at most, and matter only if they can still reach the kept rows.
            let to_come = stride.generations - done - 1;
            rows.start = rows.start.saturating_sub(1).max(kept.start - to_come);
            rows.end = (rows.end + 1).min(kept.end + to_come);
            if !rows.is_empty() {
                self.bitwise().step::<S, V>(simd, &mut workspace.scratch, rows.clone(), odd);
            }
        }
    }

    /// Some stacked rows, less those at either end that are empty in every window.
    #[inline(always)]
    pub fn occupied_among<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        workspace: &Workspace,
        rows: Range<usize>,
    ) -> Range<usize> {
        match &workspace.scratch.columns[..self.planes] {
            [only] => trimmed::<S, V>(simd, std::slice::from_ref(only), rows),
            columns => trimmed::<S, V>(simd, columns, rows),
        }
    }
}

#[inline(always)]
fn trimmed<S: Simd, V: Lanes<S>>(simd: S, columns: &[Column], mut rows: Range<usize>) -> Range<usize> {
    while !rows.is_empty() && is_empty::<S, V>(simd, columns, rows.start) {
        rows.start += 1;
    }
    while !rows.is_empty() && is_empty::<S, V>(simd, columns, rows.end - 1) {
        rows.end -= 1;
    }
    rows
}

#[inline(always)]
fn is_empty<S: Simd, V: Lanes<S>>(simd: S, columns: &[Column], row: usize) -> bool {
    let mut any = V::load(simd, &columns[0].0, row);
    for column in &columns[1..] {
        any |= V::load(simd, &column.0, row);
    }
    any.simd_eq(0).all_true()
}
