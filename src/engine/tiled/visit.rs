//! The visits that a pass makes, and the groups in which they fill the kernel's lanes.

use super::layout::TILE_HEIGHT;
use super::outline::{Outline, Stripes};
use crate::engine::kernel::{MOST_LANES, is_worth_stacking};

/// A part of a tile that has to be computed, and then what came of it.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub tile: u32,
    /// The part of the tile's window that differs from two passes ago.
    pub stirred: Stripes,
    /// The cells that differ from two passes ago after the visit.
    pub changed: Outline,
    /// Whether the rows that the visit wrote are empty.
    pub seems_empty: bool,
    /// Whether a cell has crossed the coordinate limit.
    pub past_limit: bool,
}

impl Visit {
    pub fn new(tile: u32, stirred: Stripes) -> Self {
        Self { tile, stirred, changed: Outline::default(), seems_empty: true, past_limit: false }
    }
}

/// Visits that are made at once, one to a lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    /// Places in the list of visits. The lanes to spare repeat the first.
    pub lanes: [u16; MOST_LANES],
    len: u8,
    /// How many vectors of rows the tallest visit computes.
    height: u8,
}

impl Group {
    #[inline(always)]
    fn add(&mut self, member: u16, height: usize) {
        if self.len == 0 {
            self.lanes = [member; _];
            self.height = height as u8;
        }
        self.lanes[usize::from(self.len)] = member;
        self.len += 1;
    }

    #[inline(always)]
    fn members(&self) -> &[u16] {
        &self.lanes[..self.len.into()]
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height.into()
    }
}

/// The order of work for a list of visits.
#[derive(Default)]
pub(super) struct Grouping {
    pub groups: Vec<Group>,
    /// The places of the visits that are in no group.
    pub alone: Vec<u16>,
}

impl Grouping {
    /// Puts visits of the same height together. `height_of` gives `None` for a visit that must be made alone.
    #[inline(always)]
    pub fn sort(&mut self, visits: &[Visit], lanes: usize, height_of: impl Fn(&Visit) -> Option<usize>) {
        self.groups.clear();
        self.alone.clear();
        if !is_worth_stacking(visits.len(), lanes) {
            return self.alone.extend(0..visits.len() as u16);
        }
        // One for each height. No vector has fewer than two rows.
        let mut unfilled = [Group::default(); TILE_HEIGHT / 2 + 1];
        for (visit, member) in visits.iter().zip(0..) {
            match height_of(visit) {
                Some(height) => self.add_to(&mut unfilled[height], member, height, lanes),
                None => self.alone.push(member),
            }
        }

        // What is left over is mixed, tallest first.
        let mut mixed = Group::default();
        for group in unfilled[..=TILE_HEIGHT / lanes].iter().rev() {
            for &member in group.members() {
                self.add_to(&mut mixed, member, group.height(), lanes);
            }
        }
        if is_worth_stacking(mixed.members().len(), lanes) {
            self.groups.push(mixed);
        } else {
            self.alone.extend(mixed.members());
        }
    }

    #[inline(always)]
    fn add_to(&mut self, group: &mut Group, member: u16, height: usize, lanes: usize) {
        group.add(member, height);
        if group.members().len() == lanes {
            self.groups.push(std::mem::take(group));
        }
    }
}
