//! One generation of part of one tile.

use fearless_simd::{Level, Select, Simd, SimdBase, SimdMask, u8x32};

use super::blocks;
use super::counter::Counter;
use super::lanes::CHUNK;
use super::tiles::{ByteTile, ByteTiles, Layout, Place, union};
use super::window::TileWindow;
use crate::engine::Control;
use crate::engine::kernel::dispatch;
use crate::rule::Rule;
use crate::rule::margolus::{BlockTable, MargolusRule};
use crate::support::error::Result;
use crate::support::geometry::Rect;

/// What gives the verdicts.
pub(super) enum Judge {
    Range(Box<Counter>),
    /// The tables for even and odd generations.
    Margolus([BlockTable; 2]),
}

impl Judge {
    pub fn new(rule: &Rule) -> Self {
        let [even, odd] = rule.turns();
        if let (Some(even), Some(odd)) = (even.family::<MargolusRule>(), odd.family::<MargolusRule>()) {
            return Self::Margolus([even.stored_table(false), odd.stored_table(true)]);
        }
        let turns = [&even, &odd].map(|turn| turn.family().expect("only range and Margolus rules come here"));
        Self::Range(Box::new(Counter::new(turns, rule.lattice_origin())))
    }

    /// The offsets that a verdict reads.
    pub fn extent(&self) -> Rect {
        match self {
            Self::Range(counter) => counter.stencil.extent,
            Self::Margolus(_) => Rect::centred(3, 3),
        }
    }

    /// How far outside the box of some cells they can cause a birth.
    pub fn growth(&self) -> i64 {
        match self {
            Self::Range(counter) => counter.growth,
            Self::Margolus(_) => 1,
        }
    }

    /// The most memory that a window comes to hold.
    pub fn window_bytes(&self, layout: Layout) -> usize {
        let lane_bytes = if let Self::Range(counter) = self { counter.lane_bytes } else { 0 };
        let stride = layout.side() + self.extent().width() as usize + CHUNK;
        stride * ((layout.side() + self.extent().height() as usize) * (1 + lane_bytes) + layout.side())
    }
}

/// A tile of the back buffer, taken out to be brought up to date.
pub(super) struct TileUpdate {
    pub place: Place,
    pub tile: ByteTile,
    /// The cells to compute: whole chunks wide and within the tile, but perhaps not all within the grid.
    pub work: Rect,
    /// The box of the cells that then differ from those of two generations before.
    pub changed: Option<Rect>,
}

impl TileUpdate {
    pub fn new(place: Place, tile: ByteTile, needed: Rect, layout: Layout) -> Self {
        let width = needed.width().next_multiple_of(CHUNK as u64) as i64;
        let left = needed.left.min(layout.area_of(place).right + 1 - width);
        Self { place, tile, work: Rect { left, right: left + width - 1, ..needed }, changed: None }
    }
}

/// All that the visits of one generation share.
pub(super) struct Generation<'a> {
    pub judge: &'a Judge,
    pub last_state: u8,
    pub level: Level,
    pub front: &'a ByteTiles,
    pub odd: bool,
    pub control: &'a Control<'a>,
}

impl Generation<'_> {
    pub fn visit(&self, visit: &mut TileUpdate, window: &mut TileWindow) -> Result<()> {
        self.control.poll()?;
        let work = visit.work;
        let layout = self.front.layout;
        window.gather(self.front, work, self.judge.extent())?;
        match self.judge {
            Judge::Range(counter) => counter.judge(self.level, window, work, self.odd, self.control)?,
            Judge::Margolus(tables) => {
                dispatch!(self.level, simd => blocks::judge(simd, &tables[usize::from(self.odd)], window, work, self.odd));
            }
        }
        forbid_births_outside(layout.grid, window, work);
        dispatch!(self.level, simd => {
            visit.changed = self.write_states(simd, visit, window);
            if let Some(changed) = visit.changed {
                let area = union(visit.tile.occupied, Some(changed));
                visit.tile.occupied = area.and_then(|area| box_of_cells(simd, &visit.tile, area, layout));
            }
        });
        Ok(())
    }

    /// Gives the box of what has changed.
    #[inline(always)]
    fn write_states<S: Simd>(&self, simd: S, visit: &mut TileUpdate, window: &TileWindow) -> Option<Rect> {
        static DEAD_ROW: [u8; LONGEST_ROW] = [0; _];
        const LONGEST_ROW: usize = 1024;
        let work = visit.work;
        let layout = self.front.layout;
        let width = work.width() as usize;
        let present = self.front.by_place.get(&visit.place);
        let zero = u8x32::splat(simd, 0);
        let one = u8x32::splat(simd, 1);
        let mut changed_columns = [0u32; LONGEST_ROW / CHUNK];
        let mut top = i64::MAX;
        let mut bottom = i64::MIN;
        for (y, verdicts) in (work.top..=work.bottom).zip(window.verdicts.chunks(window.stride)) {
            let start = layout.index_of((work.left, y));
            let states = present.map_or(&DEAD_ROW[..], |tile| &tile.states[start..]).chunks_exact(CHUNK);
            let written = visit.tile.states[start..][..width].chunks_exact_mut(CHUNK);
            let mut changed_in_row = 0;
            for ((written, columns), (states, verdicts)) in
                written.zip(&mut changed_columns).zip(states.zip(verdicts.chunks_exact(CHUNK)))
            {
                let state = u8x32::from_slice(simd, states);
                let older = state + one;
                // State 0 reads the verdict's first bit, and state 1 its second.
                let lives = state.simd_le(one) & !(u8x32::from_slice(simd, verdicts) & older).simd_eq(zero);
                let is_gone = state.simd_eq(zero) | state.simd_eq(self.last_state);
                let next = lives.select(one, is_gone.select(zero, older));
                let changed = !(next.simd_eq(u8x32::from_slice(simd, written)).to_bitmask() as u32);
                next.store_slice(written);
                *columns |= changed;
                changed_in_row |= changed;
            }
            if changed_in_row != 0 {
                top = top.min(y);
                bottom = y;
            }
        }
        let first = changed_columns.iter().position(|&columns| columns != 0)?;
        let last = changed_columns.iter().rposition(|&columns| columns != 0)?;
        let x_of = |chunk: usize, bit: u32| work.left + (chunk * CHUNK) as i64 + i64::from(bit);
        let left = x_of(first, changed_columns[first].trailing_zeros());
        Some(Rect { left, top, right: x_of(last, changed_columns[last].ilog2()), bottom })
    }
}

fn forbid_births_outside(grid: Rect, window: &mut TileWindow, work: Rect) {
    if grid.encloses(work) {
        return;
    }
    let first = (grid.left.max(work.left) - work.left) as usize;
    let last = (grid.right.min(work.right) - work.left) as usize;
    for verdicts in window.verdicts.chunks_mut(window.stride).take(work.height() as usize) {
        verdicts[..first].fill(0);
        verdicts[last + 1..work.width() as usize].fill(0);
    }
}

/// Closes in on a tile's cells from the sides of an area that holds them all.
#[inline(always)]
fn box_of_cells<S: Simd>(simd: S, tile: &ByteTile, area: Rect, layout: Layout) -> Option<Rect> {
    let step = CHUNK as i64;
    let mut rect = Rect { left: area.left & -step, right: area.right & -step, ..area };
    while occupied_columns(simd, tile, Rect { bottom: rect.top, ..rect }, layout) == 0 {
        rect.top += 1;
        if rect.top > rect.bottom {
            return None;
        }
    }
    while occupied_columns(simd, tile, Rect { top: rect.bottom, ..rect }, layout) == 0 {
        rect.bottom -= 1;
    }
    let left = loop {
        match occupied_columns(simd, tile, Rect { right: rect.left, ..rect }, layout) {
            0 => rect.left += step,
            columns => break rect.left + i64::from(columns.trailing_zeros()),
        }
    };
    let right = loop {
        match occupied_columns(simd, tile, Rect { left: rect.right, ..rect }, layout) {
            0 => rect.right -= step,
            columns => break rect.right + i64::from(columns.ilog2()),
        }
    };
    Some(Rect { left, right, ..rect })
}

/// A bit for each place in a chunk at which any of the chunks that start within `rect` has a cell.
#[inline(always)]
fn occupied_columns<S: Simd>(simd: S, tile: &ByteTile, rect: Rect, layout: Layout) -> u32 {
    let mut any = u8x32::splat(simd, 0);
    let start = layout.index_of(rect.corner());
    let end = layout.index_of((rect.right, rect.bottom)) + CHUNK;
    // The rectangle is one row, or one chunk wide.
    let step = if rect.top == rect.bottom { CHUNK } else { layout.stride() };
    for states in tile.states[start..end].chunks(step) {
        any |= u8x32::from_slice(simd, &states[..CHUNK]);
    }
    !(any.simd_eq(0).to_bitmask() as u32)
}
