//! As many windows at once as a vector has lanes.
//!
//! A vector is then one row of every window, so each generation can leave out the rows that the border has
//! spoilt and those that are empty.

use std::ops::Range;

use fearless_simd::{Simd, SimdMask};

use super::lanes::{Lanes, transposed};
use super::{Column, Kernel, MOST_LANES, Stride, Workspace};

impl Kernel {
    /// Advances `count` vectors' worth of rows in each window, from its own first vector on.
    #[inline(always)]
    pub fn advance_stacked<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        workspace: &mut Workspace,
        firsts: &[usize; MOST_LANES],
        count: usize,
        stride: Stride,
    ) {
        let Workspace { windows, scratch } = workspace;
        for (plane, column) in scratch.columns[..self.planes].iter_mut().enumerate() {
            for block in 0..count {
                let square = transposed(
                    simd,
                    #[inline(always)]
                    |lane| V::load(simd, &windows[lane][plane].0, firsts[lane] + block),
                );
                for (row, vector) in square[..V::LEN].iter().enumerate() {
                    vector.store(&mut column.0, block * V::LEN + row);
                }
            }
        }
        // The caller keeps whole vectors, so the margin may be wider than the generations need.
        let (margin, height) = (stride.generations.div_ceil(V::LEN), count * V::LEN);
        let slack = margin * V::LEN - stride.generations;
        let mut rows = slack..height - slack;
        for (odd, spoilt) in stride.parities().zip(slack + 1..) {
            // Looking for empty rows costs about as much as computing a few.
            let is_time_to_look = (spoilt - slack) % 4 == 1;
            let occupied = match &scratch.columns[..self.planes] {
                _ if !is_time_to_look => rows,
                [only] => trimmed::<S, V>(simd, std::slice::from_ref(only), rows),
                columns => trimmed::<S, V>(simd, columns, rows),
            };
            rows = occupied.start.saturating_sub(1).max(spoilt)..(occupied.end + 1).min(height - spoilt);
            if occupied.is_empty() || rows.is_empty() {
                break;
            }
            self.step::<S, V>(simd, scratch, rows.clone(), odd);
        }
        for (plane, column) in scratch.columns[..self.planes].iter().enumerate() {
            for block in margin..count - margin {
                let square = transposed(
                    simd,
                    #[inline(always)]
                    |row| V::load(simd, &column.0, block * V::LEN + row),
                );
                for (lane, vector) in square[..V::LEN].iter().enumerate() {
                    vector.store(&mut windows[lane][plane].0, firsts[lane] + block);
                }
            }
        }
    }
}

/// The rows without the empty ones at either end.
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
