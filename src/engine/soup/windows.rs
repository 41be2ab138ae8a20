//! Takes windows out of fields, runs them side by side, one to each lane of a vector, and puts their cores back.
//!
//! Away from its patches a field alternates between two states. So even and odd generations each have a buffer, and
//! the nth generation is only worked out within n rows of the patches. The rest of its buffer is right as it is.

use fearless_simd::{Select, Simd, SimdMask};

use super::patches::{Patch, add_patches};
use super::{PASS, SIDE, STRIP_LENGTH, SoupField};
use crate::engine::kernel::{Kernel, Lanes, MOST_LANES, Workspace, transposed};

/// The rows above and below its patches that a window reads: the last generation needs the first one a row further out.
const MARGIN: usize = PASS + 2;

/// A part of a field that is 64 cells wide.
#[derive(Clone, Copy)]
pub(super) struct FieldWindow {
    pub field: usize,
    /// Its rows are those of the patches. The pass writes `PASS` more on either side.
    pub core: Patch,
}

impl FieldWindow {
    /// Where the row so far above its patches is among the strips, and how many cells into that strip it starts.
    #[inline(always)]
    fn start(self, margin: usize) -> (usize, u32) {
        let left = self.core.left as usize - PASS;
        (left / 64 * STRIP_LENGTH + self.core.top as usize - margin, left as u32 % 64)
    }

    /// The bits of its rows that are in the core.
    #[inline(always)]
    fn core_columns(self) -> u64 {
        u64::MAX >> (63 - (self.core.right - self.core.left)) << PASS
    }

    #[inline(always)]
    fn written_rows(self) -> usize {
        self.core.height() + 2 * PASS
    }

    /// Puts the new rows of its core in its field.
    #[inline(always)]
    pub fn write_back<S: Simd, V: Lanes<S>>(self, simd: S, new: &[u64], field: &mut SoupField) {
        let (start, shift) = self.start(PASS);
        let rows = self.written_rows();
        let (west, east) = field.strips[start..].split_at_mut(STRIP_LENGTH);
        let new = &new[..rows];
        let west = &mut west[..rows];
        let east = &mut east[..rows];
        let core = V::splat(simd, self.core_columns());
        let mut any = V::splat(simd, 0);
        for vector in 0..rows.div_ceil(V::LEN) {
            // The last vector overlaps the one before, since the rows beyond may be another window's.
            let row = (vector * V::LEN).min(rows - V::LEN);
            let old_west = V::load(simd, &west[row..], 0);
            let old_east = V::load(simd, &east[row..], 0);
            let changes = (V::load(simd, &new[row..], 0) ^ joined::<S, V>(old_west, old_east, shift)) & core;
            (old_west ^ changes << shift).store(&mut west[row..], 0);
            (old_east ^ changes >> 1 >> (63 - shift)).store(&mut east[row..], 0);
            any |= changes;
        }
        field.has_changed |= !any.simd_eq(0).all_true();
    }
}

/// Vectors from the top down, each with one row of every window.
#[repr(align(64))]
struct StackedRows([u64; (SIDE + 3 * PASS) * MOST_LANES]);

/// Room to run as many windows as a vector has lanes.
pub(super) struct Stack {
    even: Box<StackedRows>,
    odd: Box<StackedRows>,
    /// The written rows at the end of the pass.
    last: Box<StackedRows>,
    workspace: Box<Workspace>,
}

impl Stack {
    pub fn new() -> Self {
        let buffer = || Box::new(StackedRows([0; _]));
        Self { even: buffer(), odd: buffer(), last: buffer(), workspace: Workspace::new() }
    }

    /// Reads windows whose patches are no taller than `height`.
    #[inline(always)]
    pub fn fill<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        windows: &[FieldWindow],
        height: usize,
        fields: &[&mut SoupField],
    ) {
        let rows = (height + 2 * MARGIN).next_multiple_of(V::LEN);
        let mut sources: [(&[u64], &[u64], u32); MOST_LANES] = [(&[], &[], 0); _];
        for (lane, source) in sources[..V::LEN].iter_mut().enumerate() {
            // Spare lanes repeat the last window.
            let window = windows[lane.min(windows.len() - 1)];
            let (start, shift) = window.start(MARGIN);
            let strips = &fields[window.field].strips;
            *source = (&strips[start..][..rows], &strips[start + STRIP_LENGTH..][..rows], shift);
        }
        for (block, vectors) in self.even.0[..rows * V::LEN].chunks_exact_mut(V::LEN * V::LEN).enumerate() {
            let mut square = [V::splat(simd, 0); MOST_LANES];
            for lane in 0..V::LEN {
                let (west, east, shift) = sources[lane];
                square[lane] = joined::<S, V>(V::load(simd, west, block), V::load(simd, east, block), shift);
            }
            for (row, vector) in transposed(simd, square)[..V::LEN].iter().enumerate() {
                vector.store(vectors, row);
            }
        }
    }

    /// Runs a pass. The height must be even.
    #[inline(always)]
    pub fn advance<S: Simd, V: Lanes<S>>(&mut self, simd: S, kernel: &Kernel, height: usize) {
        for generation in 1..PASS + 1 {
            let spread = if generation == 1 { MARGIN - 1 } else { generation };
            let top = (MARGIN - spread) * V::LEN;
            let length = (height + 2 * spread) * V::LEN;
            let is_from_odd = generation % 2 == 0;
            let (from, to) = match generation {
                PASS => (&self.odd.0, &mut self.last.0[..]),
                _ if is_from_odd => (&self.odd.0, &mut self.even.0[top..]),
                _ => (&self.even.0, &mut self.odd.0[top..]),
            };
            let from = &from[top - V::LEN..][..length + 2 * V::LEN];
            kernel.step_stacked::<S, V>(simd, &mut self.workspace, from, &mut to[..length], is_from_odd);
        }
    }

    /// Gives the fields patches around the cells that the last two generations have changed.
    #[inline(always)]
    pub fn find_patches<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        windows: &[FieldWindow],
        height: usize,
        fields: &mut [&mut SoupField],
    ) {
        let length = (height + 2 * PASS) * V::LEN;
        let earlier = &self.even.0[(MARGIN - PASS) * V::LEN..][..length];
        let bands = self.last.0[..length].chunks(64 * V::LEN).zip(earlier.chunks(64 * V::LEN));
        for (band, (last, earlier)) in bands.enumerate() {
            let mut core_columns = [0; MOST_LANES];
            let mut written_rows = [0; MOST_LANES];
            for (lane, window) in windows.iter().enumerate() {
                let rows = window.written_rows().saturating_sub(64 * band);
                core_columns[lane] = window.core_columns();
                written_rows[lane] = !u64::MAX.unbounded_shl(rows as u32);
            }
            let core_columns = V::load(simd, &core_columns, 0);
            let mut rows_to_come = V::load(simd, &written_rows, 0);
            let nothing = V::splat(simd, 0);
            let mut columns = nothing;
            let mut rows = nothing;
            let mut row = V::splat(simd, 1);
            for (last, earlier) in last.chunks_exact(V::LEN).zip(earlier.chunks_exact(V::LEN)) {
                let core = rows_to_come.simd_eq(0).select(nothing, core_columns);
                let changes = (V::load(simd, last, 0) ^ V::load(simd, earlier, 0)) & core;
                columns |= changes;
                rows |= changes.simd_eq(0).select(nothing, row);
                row <<= 1;
                rows_to_come >>= 1;
            }
            for (window, (&columns, &rows)) in windows.iter().zip(columns.as_slice().iter().zip(rows.as_slice())) {
                let corner = (window.core.left - PASS as i32, window.core.top - PASS as i32 + 64 * band as i32);
                add_patches(&mut fields[window.field].patches, corner, columns, rows);
            }
        }
    }

    /// Gives each lane an equal share of `cores`, and fills it with the lane's rows at the end of the pass.
    #[inline(always)]
    pub fn unstack<S: Simd, V: Lanes<S>>(&self, simd: S, cores: &mut [u64]) {
        let blocks = cores.len() / (V::LEN * V::LEN);
        for (block, vectors) in self.last.0[..cores.len()].chunks_exact(V::LEN * V::LEN).enumerate() {
            let mut square = [V::splat(simd, 0); MOST_LANES];
            for (row, place) in square[..V::LEN].iter_mut().enumerate() {
                *place = V::load(simd, vectors, row);
            }
            for (lane, vector) in transposed(simd, square)[..V::LEN].iter().enumerate() {
                vector.store(cores, lane * blocks + block);
            }
        }
    }
}

/// The rows of a window that starts so many cells into one strip and ends in the next.
#[inline(always)]
fn joined<S: Simd, V: Lanes<S>>(west: V, east: V, shift: u32) -> V {
    west >> shift | east << 1 << (63 - shift)
}
