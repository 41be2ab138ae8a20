//! The verdicts of a range rule: sums of neighbours, compared with the spans for birth and survival.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{Level, Select, Simd, SimdBase, u8x32};

use super::lanes::{CHUNK, LaneSum, SumRange, add_differences, sum_along, sum_down, take_checkerboard};
use super::stencil::{Difference, Stencil};
use super::window::{BORN, SURVIVES, TileWindow};
use crate::engine::Control;
use crate::engine::kernel::dispatch;
use crate::rule::range::{Conditions, RangeRule, points_up};
use crate::support::error::Result;
use crate::support::geometry::{Position, Rect};

/// About how many cells are summed and judged together, so that their sums stay in the nearest cache.
const BAND: usize = 2048;
/// With more pairs of differences than this, a visit takes long enough to look for a cancellation on the way.
const MOST_DIFFERENCES_UNPOLLED: usize = 32;

/// A range rule, prepared for vectors.
pub(super) struct Counter {
    pub stencil: Stencil,
    /// What each state adds beyond what state 0 does, if that is not simply 1 for state 1.
    state_weights: Option<Vec<i64>>,
    /// For even and odd generations, in terms of the stencil's sums of those weights.
    conditions: [Conditions; 2],
    /// The least size of a lane that tells all possible sums apart.
    pub lane_bytes: usize,
    /// How far outside the box of some cells they can cause a birth.
    pub growth: i64,
    /// A triangle that points down.
    origin: Position,
}

impl Counter {
    /// The rules for even and odd generations have the same neighbours and states.
    pub fn new(turns: [&RangeRule; 2], origin: Position) -> Self {
        let rule = turns[0];
        let neighbours = &rule.neighbours;
        let of_state_0 = neighbours.state_weight(0);
        let weights: Vec<_> = (0..rule.states).map(|state| neighbours.state_weight(state as u8) - of_state_0).collect();
        let lightest = weights.iter().copied().min().unwrap_or(0);
        let heaviest = weights.iter().copied().max().unwrap_or(0);
        let (negative, positive) = neighbours.weight_sums().into_inner();
        let hole = i64::from(neighbours.has_hole());
        let least = negative * heaviest + positive * lightest;
        let greatest = positive * heaviest + negative * lightest + hole;

        let in_empty_space = (negative + positive) * of_state_0;
        let conditions = [false, true].map(|odd| {
            let Conditions { birth, survival } = turns[usize::from(odd)].stored_conditions(odd);
            Conditions {
                birth: birth.shifted(-in_empty_space).within(least..=greatest),
                survival: survival.shifted(hole - in_empty_space).within(least..=greatest),
            }
        });
        let least_birth =
            conditions.iter().filter_map(|conditions| conditions.birth.hull()).map(|(first, _)| first).min();
        Self {
            stencil: Stencil::new(neighbours),
            growth: least_birth.map_or(0, |sum| growth(rule, lightest..=heaviest, sum)),
            state_weights: neighbours.weighs_states().then_some(weights),
            conditions,
            lane_bytes: match greatest - least {
                0..=0xFF => 1,
                0x100..=0xFFFF => 2,
                _ => 4,
            },
            origin,
        }
    }

    /// Writes the verdicts on `work`, whose border the window holds.
    pub fn judge(&self, level: Level, window: &mut TileWindow, work: Rect, odd: bool, control: &Control) -> Result<()> {
        let conditions = &self.conditions[usize::from(odd)];
        match self.lane_bytes {
            1 => dispatch!(level, simd => self.judge_in::<_, u8>(simd, window, work, conditions, control)),
            2 => dispatch!(level, simd => self.judge_in::<_, u16>(simd, window, work, conditions, control)),
            _ => dispatch!(level, simd => self.judge_in::<_, u32>(simd, window, work, conditions, control)),
        }
    }

    #[inline(always)]
    fn judge_in<S: Simd, T: LaneSum>(
        &self,
        simd: S,
        window: &mut TileWindow,
        work: Rect,
        conditions: &Conditions,
        control: &Control,
    ) -> Result<()> {
        let stride = window.stride;
        let width = work.width() as usize;
        let height = work.height() as usize;
        // Where the border is narrow, several rows are taken as one, and what falls between them is ignored.
        let band_height = if stride <= width + width / 4 + CHUNK { (BAND / stride).max(1) } else { 1 };
        let rows = if band_height == 1 { self.stencil.distinct_rows(window) } else { 0..window.rows };

        // Past the running sums there is room for the totals of two bands.
        window.sums.grow((stride * rows.len() + 2 * (BAND + stride)) * size_of::<T>())?;
        let (sums, totals) = bytemuck::cast_slice_mut::<u8, T>(&mut window.sums).split_at_mut(stride * rows.len());
        let (totals, mirrored) = totals.split_at_mut(BAND + stride);
        let Range { start: top, end: bottom } = window.occupied_rows;
        let states = &window.states[top * stride..bottom * stride];
        self.take_running_sums(simd, states, sums, (top - rows.start) * stride, stride);

        for row in (0..height).step_by(band_height) {
            if self.stencil.differences[0].len() > MOST_DIFFERENCES_UNPOLLED {
                control.poll()?;
            }
            let len = (band_height.min(height - row) - 1) * stride + width;
            let first = (work.left, work.top + row as i64);
            let start = (first.0 - window.corner.0, first.1 - window.corner.1 - rows.start as i64);
            let band = SumRow { sums, start, last_row: rows.len() as i64 - 1, stride };
            let totals = &mut totals[..len];
            band.total(simd, &self.stencil.differences[0], totals);
            if let Some(differences) = self.stencil.differences.get(1) {
                band.total(simd, differences, &mut mirrored[..len]);
                take_checkerboard(simd, totals, mirrored, stride, points_up(first, self.origin));
            }
            compare(simd, totals, conditions, &mut window.verdicts[row * stride..][..len]);
        }
        Ok(())
    }

    /// The states belong at `start` among the sums, and all around them is empty.
    ///
    /// They are summed as one long row. What a sum carries over from the row before cancels in the differences.
    #[inline(always)]
    fn take_running_sums<S: Simd, T: LaneSum>(
        &self,
        simd: S,
        states: &[u8],
        sums: &mut [T],
        start: usize,
        stride: usize,
    ) {
        let occupied = start..start + states.len();
        sums[..occupied.start].fill(T::default());
        sums[occupied.end..].fill(T::default());
        let cells = sums[occupied.clone()].iter_mut().zip(states);
        match &self.state_weights {
            None => {
                for (sum, &state) in cells {
                    *sum = T::from(state == 1);
                }
            }
            Some(weights) => cells.for_each(|(sum, &state)| *sum = T::wrapped(weights[usize::from(state)])),
        }
        for &(dx, dy) in self.stencil.directions {
            match (dx, dy) {
                (1, 0) => sum_along(simd, &mut sums[occupied.clone()], 1),
                (_, 0) => sum_along(simd, &mut sums[occupied.clone()], 2),
                _ => sum_down(simd, sums, start, (dy * stride as i64 + dx) as usize),
            }
        }
    }
}

/// Some cells in a row, among the running sums.
struct SumRow<'a, T> {
    sums: &'a [T],
    /// The column and row of the first cell. A row that the sums lack is like the nearest that they have.
    start: Position,
    last_row: i64,
    stride: usize,
}

impl<T: LaneSum> SumRow<'_, T> {
    #[inline(always)]
    fn at(&self, (dx, dy): Position, len: usize) -> &[T] {
        let row = (self.start.1 + dy).min(self.last_row).max(0) as usize;
        &self.sums[row * self.stride + (self.start.0 + dx) as usize..][..len]
    }

    #[inline(always)]
    fn total<S: Simd>(&self, simd: S, differences: &[[Difference; 2]], totals: &mut [T]) {
        let len = totals.len();
        for (index, [first, second]) in differences.iter().enumerate() {
            let terms = [
                self.at(first.plus, len),
                self.at(first.minus, len),
                self.at(second.plus, len),
                self.at(second.minus, len),
            ];
            add_differences(simd, totals, terms, [first.weight, second.weight], index == 0);
        }
    }
}

/// Each pass over the totals tests one span for birth and one for survival.
#[inline(always)]
fn compare<S: Simd, T: LaneSum>(simd: S, totals: &[T], conditions: &Conditions, verdicts: &mut [u8]) {
    let births = conditions.birth.runs();
    let survivals = conditions.survival.runs();
    let none = u8x32::splat(simd, 0);
    for index in 0..births.len().max(survivals.len()).max(1) {
        let birth = SumRange::new(simd, births.get(index).copied().unwrap_or_default());
        let survival = SumRange::new(simd, survivals.get(index).copied().unwrap_or_default());
        let born = u8x32::splat(simd, if index < births.len() { BORN } else { 0 });
        let survives = u8x32::splat(simd, if index < survivals.len() { SURVIVES } else { 0 });
        let kept = u8x32::splat(simd, if index == 0 { 0 } else { u8::MAX });
        for (verdicts, totals) in verdicts.chunks_exact_mut(CHUNK).zip(totals.chunks_exact(CHUNK)) {
            let found =
                T::within(totals, birth).select(born, none) | T::within(totals, survival).select(survives, none);
            (u8x32::from_slice(simd, verdicts) & kept | found).store_slice(verdicts);
        }
    }
}

/// The greatest distance from a straight edge at which the cells behind it can add up to `least_birth`.
fn growth(rule: &RangeRule, state_weights: RangeInclusive<i64>, least_birth: i64) -> i64 {
    let reach = rule.reach();
    // For each of the four sides, the most that the cells at each distance can add.
    let mut lines = vec![[0; 4]; reach as usize + 1];
    for ((x, y), weight) in rule.neighbours.offsets() {
        let most = (i64::from(weight) * state_weights.start()).max(i64::from(weight) * state_weights.end());
        lines[x.unsigned_abs() as usize][usize::from(x < 0)] += most;
        lines[y.unsigned_abs() as usize][2 + usize::from(y < 0)] += most;
    }
    let mut beyond = [0; 4];
    for distance in (1..=reach).rev() {
        beyond = std::array::from_fn(|side| beyond[side] + lines[distance as usize][side]);
        if beyond.iter().any(|&sum| sum >= least_birth) {
            return distance;
        }
    }
    0
}
