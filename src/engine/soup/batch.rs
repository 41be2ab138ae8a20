//! Runs a pass of many fields at once, so that every lane of the kernel has a window of about the same height.

use fearless_simd::Simd;

use super::patches::Planner;
use super::windows::{FieldWindow, Stack};
use super::{PASS, SoupField};
use crate::engine::Options;
use crate::engine::kernel::{Kernel, Lanes, dispatch};
use crate::rule::Rule;

/// A rule's kernel, and room to run fields on it. They are always at even generations.
pub(crate) struct SoupBatch {
    kernel: Kernel,
    planner: Planner,
    stack: Stack,
    unsorted: Vec<FieldWindow>,
    /// For each number of pairs of rows, where the next window of that height goes.
    places: Vec<usize>,
    /// The tallest first.
    windows: Vec<FieldWindow>,
    /// The new cores. None can be written back until all windows have been read.
    tape: Vec<u64>,
}

impl SoupBatch {
    /// So many fields keep the lanes busy, and what is active in them in the cache.
    pub const FIELDS: usize = 32;

    /// `None` unless the rule has two states and circuits, on the unbounded plane.
    pub fn new(rule: Rule, options: &Options) -> Option<Self> {
        let is_supported = rule.turns().iter().all(Rule::is_two_state_life_like) && !rule.topology.is_bounded();
        is_supported.then(|| Self {
            kernel: Kernel::new(rule, options.simd),
            planner: Planner::default(),
            stack: Stack::new(),
            unsorted: Vec::new(),
            places: Vec::new(),
            windows: Vec::new(),
            tape: Vec::new(),
        })
    }

    pub fn empty_field(&self) -> SoupField {
        SoupField::new(self.kernel.level)
    }

    /// Runs a pass. No field may be full.
    pub fn advance(&mut self, fields: &mut [&mut SoupField]) {
        #[inline(always)]
        fn natively<S: Simd>(simd: S, batch: &mut SoupBatch, fields: &mut [&mut SoupField]) {
            batch.run_windows::<S, S::u64s>(simd, fields);
            batch.write_back::<S, S::u64s>(simd, fields);
        }
        self.plan(fields);
        self.sort_windows();
        dispatch!(self.kernel.level, simd => natively(simd, self, fields));
        for field in fields {
            field.use_patches();
        }
    }

    fn plan(&mut self, fields: &mut [&mut SoupField]) {
        self.unsorted.clear();
        for (index, field) in fields.iter_mut().enumerate() {
            self.planner.cover(&mut field.patches, |core| self.unsorted.push(FieldWindow { field: index, core }));
            field.patches.clear();
            field.has_changed = false;
        }
    }

    /// A counting sort. It is stable, so what becomes of a field does not depend on the others.
    fn sort_windows(&mut self) {
        let pairs = |window: &FieldWindow| even_height(window) / 2;
        self.places.clear();
        self.places.resize(self.unsorted.iter().map(pairs).max().unwrap_or(0) + 1, 0);
        for window in &self.unsorted {
            self.places[pairs(window)] += 1;
        }
        let mut total = 0;
        for place in self.places.iter_mut().rev() {
            total += std::mem::replace(place, total);
        }
        self.windows.clone_from(&self.unsorted);
        for window in &self.unsorted {
            let place = &mut self.places[pairs(window)];
            self.windows[*place] = *window;
            *place += 1;
        }
    }

    #[inline(always)]
    fn run_windows<S: Simd, V: Lanes<S>>(&mut self, simd: S, fields: &mut [&mut SoupField]) {
        let mut filled = 0;
        for group in self.windows.chunks(V::LEN) {
            let height = even_height(&group[0]);
            self.stack.fill::<S, V>(simd, group, height, fields);
            self.stack.advance::<S, V>(simd, &self.kernel, height);
            self.stack.find_patches::<S, V>(simd, group, height, fields);
            let end = filled + V::LEN * rows_on_tape(group, V::LEN);
            if self.tape.len() < end {
                self.tape.resize(end, 0);
            }
            self.stack.unstack::<S, V>(simd, &mut self.tape[filled..end]);
            filled = end;
        }
    }

    #[inline(always)]
    fn write_back<S: Simd, V: Lanes<S>>(&self, simd: S, fields: &mut [&mut SoupField]) {
        let mut tape = &self.tape[..];
        for group in self.windows.chunks(V::LEN) {
            let rows = rows_on_tape(group, V::LEN);
            for window in group {
                window.write_back::<S, V>(simd, tape, fields[window.field]);
                tape = &tape[rows..];
            }
        }
    }
}

/// Life's gates take two rows at a time.
#[inline(always)]
fn even_height(window: &FieldWindow) -> usize {
    window.core.height().next_multiple_of(2)
}

/// For each window of a group, whose first is the tallest.
#[inline(always)]
fn rows_on_tape(group: &[FieldWindow], lanes: usize) -> usize {
    (even_height(&group[0]) + 2 * PASS).next_multiple_of(lanes)
}
