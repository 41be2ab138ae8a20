//! The bit-parallel core that both fast engines share: it advances a 64 × 64 window of cells.
//!
//! A row is one `u64`, so a shift by one brings every cell its sideways neighbour. The rows are dealt
//! across the lanes of the vectors so that vector `i + 1` holds the rows just below those of vector `i`,
//! and vertical neighbours need no shuffling either. A circuit of bitwise gates then decides all cells at
//! once. Nothing is known beyond the window, so each generation spoils one more ring of cells at its
//! border: after `n` generations the caller keeps what lies at least `n` cells inside.

mod lanes;
mod life;
mod program;
mod signals;
mod simd_level;
mod states;
#[cfg(test)]
mod tests;

use fearless_simd::Simd;

use crate::rule::{Family, Rule, Table};
use lanes::{Lanes, collect_rows, deal_rows};
use program::Program;
use signals::Signals;
pub(crate) use simd_level::SimdLevel;
pub(super) use simd_level::dispatch;

pub(crate) const WINDOW_SIDE: usize = 64;

/// One bit of the state of each cell in a window. Bit x of row y is the cell (x, y).
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Window(pub [u64; WINDOW_SIDE]);

impl Window {
    pub const EMPTY: Self = Self([0; WINDOW_SIDE]);
}

/// The windows to advance, one for each bit of the state, and room to work in.
pub(crate) struct Workspace {
    pub planes: [Window; 8],
    signals: Signals,
}

impl Workspace {
    pub fn new() -> Box<Self> {
        Box::new(Self { planes: [Window::EMPTY; 8], signals: Signals::new() })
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
    fn apply<S: Simd, V: Lanes<S>>(&self, simd: S, cells: &mut Window, signals: &mut Signals) {
        match self {
            Self::Life => life::step::<S, V>(simd, cells),
            Self::Compiled(program) => program.step::<S, V>(simd, cells, signals),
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

    /// Advances the workspace's windows. `odd` is the parity of the generation that they are at.
    pub fn advance(&self, workspace: &mut Workspace, generations: u32, odd: bool) {
        // Life is compiled apart from the rest, so that its rows can stay in registers.
        if let (Circuit::Life, None, Family::TwoState) = (&self.even, &self.odd, self.rule.family) {
            dispatch!(self.level, simd => advance_life(simd, &mut workspace.planes[0], generations));
        } else {
            dispatch!(self.level, simd => self.advance_native(simd, workspace, generations, odd));
        }
    }

    #[inline(always)]
    fn advance_native<S: Simd>(&self, simd: S, workspace: &mut Workspace, generations: u32, odd: bool) {
        self.advance_with::<S, S::u64s>(simd, workspace, generations, odd);
    }

    #[inline(always)]
    fn advance_with<S: Simd, V: Lanes<S>>(&self, simd: S, workspace: &mut Workspace, generations: u32, mut odd: bool) {
        let Workspace { planes, signals } = workspace;
        let planes = &mut planes[..self.planes];
        for plane in planes.iter_mut() {
            *plane = deal_rows::<S, V>(simd, plane);
        }
        let mut lives = Window::EMPTY;
        for _ in 0..generations {
            let circuit = self.odd.as_ref().filter(|_| odd).unwrap_or(&self.even);
            let cells = match self.rule.family {
                Family::TwoState => &mut planes[0],
                family => {
                    states::find_alive::<S, V>(simd, family, planes, &mut lives);
                    &mut lives
                }
            };
            circuit.apply::<S, V>(simd, cells, signals);
            match self.rule.family {
                Family::TwoState => {}
                Family::Generations(count) => states::age::<S, V>(simd, planes, &lives, count),
                Family::History => states::record::<S, V>(simd, planes, &lives, self.rule.neighbourhood),
            }
            odd = !odd;
        }
        for plane in planes {
            *plane = collect_rows::<S, V>(simd, plane);
        }
    }
}

#[inline(always)]
fn advance_life<S: Simd>(simd: S, window: &mut Window, generations: u32) {
    let mut cells = deal_rows::<S, S::u64s>(simd, window);
    for _ in 0..generations {
        life::step::<S, S::u64s>(simd, &mut cells);
    }
    *window = collect_rows::<S, S::u64s>(simd, &cells);
}
