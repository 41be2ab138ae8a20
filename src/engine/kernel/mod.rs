//! The bit-parallel core that both fast engines share: it advances a band of rows in a 64 × 64 window.
//!
//! A row is one `u64`, so a shift by one brings every cell its sideways neighbour. The rows are dealt
//! across the lanes of the vectors so that vector `i + 1` holds the rows just below those of vector `i`,
//! and vertical neighbours need no shuffling either. A circuit of bitwise gates then decides all cells at
//! once. All beyond the band is taken to be dead. Where that is not so, each generation spoils one more
//! ring of cells, and after `n` generations the caller keeps what lies at least `n` cells inside.

mod lanes;
mod life;
mod program;
mod signals;
mod simd_level;
mod states;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::Simd;

use crate::rule::{Family, Rule, Table};
use lanes::Band;
pub(super) use lanes::{Lanes, MOST_LANES};
use program::Program;
use signals::Signals;
pub(crate) use simd_level::SimdLevel;
pub(super) use simd_level::dispatch;

pub(crate) const WINDOW_SIDE: usize = 64;

/// One bit of the state of each cell in a window. Bit x of row y is the cell (x, y). The spare rows at the
/// end let a whole vector be read from any row.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Window(pub [u64; WINDOW_SIDE + MOST_LANES]);

impl Window {
    pub const EMPTY: Self = Self([0; _]);
}

/// The windows to advance, one for each bit of the state, and room to work in.
pub(crate) struct Workspace {
    pub planes: [Window; 8],
    dealt: [Window; 8],
    lives: Window,
    signals: Signals,
}

impl Workspace {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            planes: [Window::EMPTY; 8],
            dealt: [Window::EMPTY; 8],
            lives: Window::EMPTY,
            signals: Signals::new(),
        })
    }
}

enum Circuit {
    /// B3/S23 has a hand-made circuit.
    Life,
    Compiled(Program),
}

impl Circuit {
    fn new(table: Table) -> Self {
        if table == Table::life() { Self::Life } else { Self::Compiled(Program::compile(table)) }
    }

    #[inline(always)]
    fn apply<S: Simd, V: Lanes<S>>(&self, simd: S, cells: &mut Window, count: usize, signals: &mut Signals) {
        match self {
            Self::Life => life::step::<S, V>(simd, cells, count),
            Self::Compiled(program) => program.step::<S, V>(simd, cells, count, signals),
        }
    }
}

/// A rule, compiled for one level of SIMD.
pub(crate) struct Kernel {
    pub rule: Rule,
    pub planes: usize,
    pub level: fearless_simd::Level,
    even: Circuit,
    /// Only a strobing rule treats odd generations differently.
    odd: Option<Circuit>,
}

impl Kernel {
    pub fn new(rule: Rule, level: SimdLevel) -> Self {
        let odd = rule.strobes().then(|| Circuit::new(rule.stored_table(true)));
        Self { rule, planes: rule.planes(), level: level.detected(), even: Circuit::new(rule.stored_table(false)), odd }
    }

    /// Advances some rows of the workspace's windows, and perhaps a few beside them. `odd` is the parity of
    /// the generation that they are at.
    #[inline(never)]
    pub fn advance(&self, workspace: &mut Workspace, rows: Range<usize>, generations: u32, odd: bool) {
        // Life is compiled apart from the rest, so that nothing else competes for its registers.
        if let (Circuit::Life, None, Family::TwoState) = (&self.even, &self.odd, self.rule.family) {
            dispatch!(self.level, simd => advance_life(simd, workspace, rows, generations));
        } else {
            dispatch!(self.level, simd => self.advance_native(simd, workspace, rows, generations, odd));
        }
    }

    #[inline(always)]
    fn advance_native<S: Simd>(
        &self,
        simd: S,
        workspace: &mut Workspace,
        rows: Range<usize>,
        generations: u32,
        odd: bool,
    ) {
        self.advance_with::<S, S::u64s>(simd, workspace, rows, generations, odd);
    }

    #[inline(always)]
    fn advance_with<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        workspace: &mut Workspace,
        rows: Range<usize>,
        generations: u32,
        mut odd: bool,
    ) {
        let Workspace { planes, dealt, lives, signals } = workspace;
        let (dealt, band) = (&mut dealt[..self.planes], Band::holding::<S, V>(rows));
        for (plane, dealt) in planes.iter().zip(dealt.iter_mut()) {
            band.deal::<S, V>(simd, plane, dealt);
        }
        for _ in 0..generations {
            let circuit = self.odd.as_ref().filter(|_| odd).unwrap_or(&self.even);
            let cells = match self.rule.family {
                Family::TwoState => &mut dealt[0],
                family => {
                    states::find_alive::<S, V>(simd, family, dealt, band.count, lives);
                    &mut *lives
                }
            };
            circuit.apply::<S, V>(simd, cells, band.count, signals);
            match self.rule.family {
                Family::TwoState => {}
                Family::Generations(states) => states::age::<S, V>(simd, dealt, band.count, lives, states),
                Family::History => states::record::<S, V>(simd, dealt, band.count, lives, self.rule.neighbourhood),
            }
            odd = !odd;
        }
        for (plane, dealt) in planes.iter_mut().zip(dealt) {
            band.collect::<S, V>(simd, dealt, plane);
        }
    }
}

#[inline(always)]
fn advance_life<S: Simd>(simd: S, workspace: &mut Workspace, rows: Range<usize>, generations: u32) {
    let (band, dealt) = (Band::holding::<S, S::u64s>(rows), &mut workspace.dealt[0]);
    band.deal::<S, S::u64s>(simd, &workspace.planes[0], dealt);
    for _ in 0..generations {
        life::step::<S, S::u64s>(simd, dealt, band.count);
    }
    band.collect::<S, S::u64s>(simd, dealt, &mut workspace.planes[0]);
}
