//! Splits cells into those that belong together.

use std::ops::Range;

use super::shape::{LiveCell, Orbit, Shape};
use super::tables::{RuleTables, for_each_neighbourhood};
use crate::rule::Arrangement;

/// Cells further apart than this share no neighbour.
pub(crate) const REACH: i64 = 2;

/// Union-find in which each set is named by its lowest member.
pub(crate) struct Sets(Vec<usize>);

impl Sets {
    pub fn new(members: usize) -> Self {
        Self((0..members).collect())
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a.max(b)] = a.min(b);
    }

    /// The cells of a shape, whose indices are the first members, set by set.
    fn partition(mut self, shape: &[LiveCell]) -> Partition {
        // A member's parent is always lower, so one sweep can replace each parent with the number of the set.
        let mut ranges: Vec<Range<usize>> = Vec::with_capacity(32);
        for index in 0..shape.len() {
            let parent = self.0[index];
            if parent == index {
                ranges.push(0..0);
            }
            self.0[index] = if parent == index { ranges.len() - 1 } else { self.0[parent] };
            ranges[self.0[index]].end += 1;
        }
        let mut start = 0;
        for range in &mut ranges {
            let length = range.end;
            *range = start..start;
            start += length;
        }
        let mut cells = Shape::with_capacity(2 * shape.len());
        cells.extend_from_slice(shape);
        for (&cell, &set) in shape.iter().zip(&self.0) {
            cells[ranges[set].end] = cell;
            ranges[set].end += 1;
        }
        Partition { cells, ranges }
    }
}

/// Some shapes, one after another in one list. They are in the order of their first cells.
pub(crate) struct Partition {
    pub cells: Vec<LiveCell>,
    pub ranges: Vec<Range<usize>>,
}

impl Partition {
    pub fn into_shapes(self) -> Vec<Shape> {
        self.ranges.into_iter().map(|range| self.cells[range].to_vec()).collect()
    }
}

/// Cells that share a neighbour go together.
pub(crate) fn clusters(shape: &[LiveCell]) -> Partition {
    let mut sets = Sets::new(shape.len());
    let mut cursors = [0; REACH as usize + 1];
    for (index, cell) in shape.iter().enumerate() {
        for (cursor, row) in cursors.iter_mut().zip(cell.y - REACH..) {
            while (shape[*cursor].y, shape[*cursor].x) < (row, cell.x - REACH) {
                *cursor += 1;
            }
            let is_near = |&other: &usize| shape[other].y == row && shape[other].x <= cell.x + REACH;
            for other in (*cursor..index).take_while(is_near) {
                sets.join(other, index);
            }
        }
    }
    sets.partition(shape)
}

/// The index of each cell of `shape` that lies in the 3 × 3 square around another, with its bit there.
fn around(shape: &[LiveCell], centre: LiveCell) -> impl Iterator<Item = (usize, Arrangement)> {
    (-1..=1).flat_map(move |dy| {
        let first = shape.partition_point(|cell| (cell.y, cell.x) < (centre.y + dy, centre.x - 1));
        let row = shape[first..].iter().take_while(move |cell| cell.y == centre.y + dy && cell.x <= centre.x + 1);
        row.zip(first..).map(move |(cell, index)| (index, 1 << (4 - 3 * dy - (cell.x - centre.x))))
    })
}

/// The smallest parts of a periodic group that would each run the same on their own.
pub(super) fn independent_parts(orbit: &Orbit, tables: &RuleTables) -> Vec<Shape> {
    // The cells of all phases are numbered in one series.
    let mut starts = Vec::with_capacity(orbit.phases.len());
    let mut total = 0;
    for phase in &orbit.phases {
        starts.push(total);
        total += phase.len();
    }
    let mut sets = Sets::new(total);
    // A cell goes with those that it touches and those that it came from.
    for (time, phase) in orbit.phases.iter().enumerate() {
        for (index, &cell) in phase.iter().enumerate() {
            for (other, _) in around(&phase[..index], cell) {
                sets.join(starts[time] + index, starts[time] + other);
            }
        }
        let next_start = starts[(time + 1) % starts.len()];
        for (index, cell) in orbit.at(time as i64 + 1).into_iter().enumerate() {
            for (parent, _) in around(phase, cell) {
                sets.join(next_start + index, starts[time] + parent);
            }
        }
    }
    // Parts also need each other where one alone would give a birth that together they prevent.
    let mut may_join_more = (0..orbit.phases[0].len()).any(|index| sets.find(index) != 0);
    let mut seen = Vec::new();
    while may_join_more {
        may_join_more = false;
        for (time, phase) in orbit.phases.iter().enumerate() {
            let table = tables.table(orbit.generation + time as u64);
            for_each_neighbourhood(phase, |spot, alive| {
                // The cells around one that is occupied are in one part already. To prevent a birth takes a
                // cell more than to give one.
                if spot.state != 0 || alive.count_ones() <= tables.fewest_parents {
                    return;
                }
                seen.clear();
                seen.extend(around(phase, spot).map(|(index, bit)| (sets.find(starts[time] + index), bit & alive)));
                let alone = |part| seen.iter().filter(|&&(owner, _)| owner == part).map(|&(_, bit)| bit).sum();
                let is_shared = seen.iter().any(|&(part, _)| part != seen[0].0);
                if is_shared && seen.iter().any(|&(part, _)| table.holds(alone(part))) {
                    for &(part, _) in &seen {
                        sets.join(part, seen[0].0);
                    }
                    may_join_more = true;
                }
            });
        }
    }
    sets.partition(&orbit.phases[0]).into_shapes()
}
