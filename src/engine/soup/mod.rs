//! Runs the small random patterns of a soup search, many at a time and with no setting up between them.
//!
//! A soup lives for a few thousand generations, and for most of them only a spot or two is still active. On the tiles,
//! much of its time would go in making tiles and in computing their quiet parts. So each soup gets a [`SoupField`]: a
//! fixed square of two-state cells, which is cleared and used again.
//!
//! A field keeps boxes, called `patches`, around the cells that differ from themselves of two generations ago. All else
//! is still or blinks. A difference spreads by at most one cell a generation, so a pass of eight generations changes
//! nothing further than that from a patch. The pass covers what is nearer with `windows` for the kernel. Unlike tiles
//! they can start at any cell, so a patch mostly needs just one. A field with no patches is asleep, and its soup is
//! done.
//!
//! One soup has too few windows to fill a vector, so a [`SoupBatch`] runs those of many fields together. `clusters`
//! then splits what is left into pieces for the census.

mod batch;
mod clusters;
mod patches;
mod windows;

use std::ops::Range;

use fearless_simd::Level;

use super::kernel::dispatch;
use crate::pattern::set_bits;
use crate::support::geometry::{Position, Rect};
pub(crate) use batch::SoupBatch;
pub(crate) use clusters::{Cluster, Stamp};
use patches::Patch;

const PASS: usize = 8;
const SIDE: usize = 1024;
/// The origin is in the middle.
const HALF_SIDE: i64 = SIDE as i64 / 2;
/// The spare rows keep strips side by side from sharing the same sets of the cache.
const STRIP_LENGTH: usize = SIDE + 24;

/// A square of 1,024 cells a side, about the origin.
pub(crate) struct SoupField {
    level: Level,
    /// Strips 64 cells wide, one after another, each from the top down.
    strips: Vec<u64>,
    /// Those that the last pass left, and then one for each edit since.
    patches: Vec<Patch>,
    /// Whether the last pass, or an edit since, has changed any cell.
    has_changed: bool,
    /// Holds every patch since the field was cleared.
    active_area: Option<Rect>,
}

impl SoupField {
    /// The generations in a pass.
    pub const PASS: u64 = PASS as u64;
    /// Where patches may be. Windows reach 16 cells further.
    const ROOM: Rect = Rect::spanning((16 - HALF_SIDE, 16 - HALF_SIDE), (HALF_SIDE - 17, HALF_SIDE - 17));

    fn new(level: Level) -> Self {
        Self {
            level,
            // A window may be read on past its end, to match a taller one.
            strips: vec![0; (SIDE / 64 + 2) * STRIP_LENGTH],
            patches: Vec::new(),
            has_changed: false,
            active_area: None,
        }
    }

    pub fn clear(&mut self) {
        if let Some(used) = self.used_area() {
            for strip in strips_under(used) {
                self.strips[rows_of(strip, used)].fill(0);
            }
        }
        self.patches.clear();
        self.has_changed = false;
        self.active_area = None;
    }

    /// Makes dead cells alive and live ones dead, if there is room for them. Says whether there was.
    pub fn toggle(&mut self, cells: impl Iterator<Item = Position> + Clone) -> bool {
        let Some(area) = Rect::around(cells.clone()) else { return true };
        if !Self::ROOM.encloses(area) {
            return false;
        }
        for (x, y) in cells {
            let x = (x + HALF_SIDE) as usize;
            self.strips[x / 64 * STRIP_LENGTH + (y + HALF_SIDE) as usize] ^= 1 << (x % 64);
        }
        self.patches.push(Patch::new(area));
        self.has_changed = true;
        self.use_area(area);
        true
    }

    /// Takes the patches of a pass into the active area.
    fn use_patches(&mut self) {
        if let Some(whole) = self.patches.iter().copied().reduce(Patch::union) {
            self.use_area(whole.area());
        }
    }

    #[inline]
    fn use_area(&mut self, area: Rect) {
        self.active_area = Some(self.active_area.map_or(area, |active| active.union(area)));
    }

    /// Holds all live cells.
    #[inline]
    fn used_area(&self) -> Option<Rect> {
        self.active_area.map(|active| active.grown(PASS as i64))
    }

    #[inline]
    fn used_part_of(&self, area: Rect) -> Option<Rect> {
        self.used_area()?.intersection(area)
    }

    /// No live cell is nearer to an area than this. It is quick to find, and may be 0 for an empty area.
    #[inline]
    pub fn clearance(&self, area: Rect) -> u64 {
        let Some(used) = self.used_area() else { return 0 };
        let across = (area.left - used.right).max(used.left - area.right);
        let down = (area.top - used.bottom).max(used.top - area.bottom);
        across.max(down).max(0) as u64
    }

    /// Whether cells have come too near the edge for another pass.
    pub fn is_full(&self) -> bool {
        self.active_area.is_some_and(|active| !Self::ROOM.encloses(active))
    }

    /// Whether no later pass will change anything.
    pub fn is_asleep(&self) -> bool {
        self.patches.is_empty() || !self.has_changed
    }

    /// How many boxes hold all cells that differ from themselves of two generations ago. Edits add theirs at the end.
    pub fn changing_areas(&self) -> usize {
        self.patches.len()
    }

    #[inline]
    pub fn changing_area(&self, index: usize) -> Rect {
        self.patches[index].area()
    }

    #[inline]
    pub fn is_empty_in(&self, area: Rect) -> bool {
        let Some(area) = self.used_part_of(area) else { return true };
        let occupied_columns = |strip| self.strips[rows_of(strip, area)].iter().fold(0, |any, row| any | row);
        strips_under(area).all(|strip| occupied_columns(strip) & columns_of(strip, area) == 0)
    }

    pub fn population_in(&self, area: Rect) -> usize {
        let Some(area) = self.used_part_of(area) else { return 0 };
        dispatch!(self.level, _simd => {
            let mut population = 0;
            for strip in strips_under(area) {
                let columns = columns_of(strip, area);
                for row in &self.strips[rows_of(strip, area)] {
                    population += (row & columns).count_ones() as usize;
                }
            }
            population
        })
    }

    /// Calls `visit` with each live cell of an area, in reading order.
    pub fn for_each_in(&self, area: Rect, mut visit: impl FnMut(Position)) {
        let Some(area) = self.used_part_of(area) else { return };
        let strips = strips_under(area);
        for y in area.top..area.bottom + 1 {
            for strip in strips.clone() {
                let row = self.strips[strip * STRIP_LENGTH + (y + HALF_SIDE) as usize];
                for bit in set_bits(row & columns_of(strip, area)) {
                    visit(((64 * strip + bit) as i64 - HALF_SIDE, y));
                }
            }
        }
    }
}

#[inline(always)]
fn strips_under(area: Rect) -> Range<usize> {
    (area.left + HALF_SIDE) as usize / 64..(area.right + HALF_SIDE) as usize / 64 + 1
}

/// Where the rows of an area are in one strip.
#[inline(always)]
fn rows_of(strip: usize, area: Rect) -> Range<usize> {
    let first = strip * STRIP_LENGTH + (area.top + HALF_SIDE) as usize;
    first..first + area.height() as usize
}

/// The bits of a strip that are in an area's columns.
#[inline(always)]
fn columns_of(strip: usize, area: Rect) -> u64 {
    let left = 64 * strip as i64 - HALF_SIDE;
    u64::MAX << (area.left - left).max(0) & u64::MAX >> (left + 63 - area.right).max(0)
}
