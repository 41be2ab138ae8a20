//! Sorts cells into objects, and proves when they have settled for good.
//!
//! Cells are clustered, and each cluster is run on its own until it repeats. Clusters that do not repeat, or
//! whose phases come near each other, are merged and run together. If in the end every group repeats and
//! no spaceship will ever come near another group, nothing can change again.

use std::rc::Rc;

use hashbrown::HashMap;

use super::orbit::{Orbit, Physics, Shape, bounds, shifted, sort};
use super::separate::{clusters, independent_parts};
use crate::error::Result;
use crate::geometry::{Position, Rect};
use crate::pattern::Cells;
use crate::progress::Progress;
use crate::rule::Rule;

/// Cells further apart than this share no neighbour.
const REACH: i64 = 2;
/// How far to look for the rest of a cluster that does not repeat on its own, each time from all found so far.
const SEARCH_RADII: [i64; 3] = [3, 5, 9];
const LARGEST_GROUP: usize = 2000;
const MOST_REMEMBERED: usize = 1 << 16;

/// A group that repeats, with its first cell at the origin.
struct Cycle {
    orbit: Orbit,
    envelope: Shape,
    /// Holds every phase, and for a spaceship does so as it moves at an even speed.
    bounds: Rect,
    objects: Vec<(Rc<str>, Rect)>,
}

enum Verdict {
    Repeats(Rc<Cycle>),
    NotWithin(u64),
}

struct Group {
    /// Empty once merged into another group.
    cells: Shape,
    bounds: Rect,
    cycle: Option<Rc<Cycle>>,
}

fn placed(rect: Rect, (x, y): Position) -> Rect {
    Rect { left: rect.left + x, top: rect.top + y, right: rect.right + x, bottom: rect.bottom + y }
}

impl Group {
    fn velocity(&self) -> [f64; 2] {
        self.cycle.as_ref().map_or([0.0; 2], |cycle| {
            let (dx, dy) = cycle.orbit.displacement;
            [dx, dy].map(|distance| distance as f64 / cycle.orbit.period() as f64)
        })
    }

    /// Whether two repeating groups that keep their distance are close enough to affect each other.
    fn touches(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (&self.cycle, &other.cycle) else { return false };
        let (dx, dy) = (other.cells[0].0 - self.cells[0].0, other.cells[0].1 - self.cells[0].1);
        let near = |a: &Position, b: &Position| (b.0 + dx - a.0).abs().max((b.1 + dy - a.1).abs()) <= REACH;
        let envelopes_meet = || own.envelope.iter().any(|a| theirs.envelope.iter().any(|b| near(a, b)));
        self.velocity() == other.velocity() && (own.orbit.displacement != (0, 0) || envelopes_meet())
    }

    /// Whether two groups with different velocities are near each other now or ever will be.
    fn will_meet(&self, other: &Self) -> bool {
        let (a, b) = (self.bounds.grown(REACH), other.bounds);
        let spans = [(b.left - a.right, b.right - a.left), (b.top - a.bottom, b.bottom - a.top)];
        let (mut from, mut until) = (0.0f64, f64::INFINITY);
        for (axis, (low, high)) in spans.into_iter().enumerate() {
            let closing = self.velocity()[axis] - other.velocity()[axis];
            if closing != 0.0 {
                let (enter, leave) = (low as f64 / closing, high as f64 / closing);
                (from, until) = (from.max(enter.min(leave)), until.min(enter.max(leave)));
            } else if low > 0 || high < 0 {
                return false;
            }
        }
        self.velocity() != other.velocity() && from <= until
    }
}

/// A universe in groups.
pub(crate) struct Ash {
    groups: Vec<Group>,
    /// The row of each group's first cell, ascending, and how far any group reaches from its own.
    rows: Vec<i64>,
    tallest: i64,
}

impl Ash {
    fn near(&self, rect: Rect) -> impl Iterator<Item = usize> {
        let first = self.rows.partition_point(|&row| row < rect.top - self.tallest);
        let candidates =
            (first..self.rows.len()).take_while(move |&index| self.rows[index] <= rect.bottom + self.tallest);
        candidates.filter(move |&index| {
            !self.groups[index].cells.is_empty() && self.groups[index].bounds.intersection(rect).is_some()
        })
    }

    fn set(&mut self, index: usize, group: Group) {
        self.tallest =
            self.tallest.max(group.bounds.bottom - self.rows[index]).max(self.rows[index] - group.bounds.top);
        self.groups[index] = group;
    }

    fn cells_of(&self, members: &[usize]) -> Shape {
        let mut cells: Shape = members.iter().flat_map(|&member| &self.groups[member].cells).copied().collect();
        sort(&mut cells);
        cells
    }

    fn merge(&mut self, index: usize, members: &[usize], merged: Group) {
        members.iter().for_each(|&member| self.groups[member].cells.clear());
        self.set(index, merged);
    }

    fn present(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|group| !group.cells.is_empty())
    }

    fn cycles(&self) -> impl Iterator<Item = (&Cycle, Position)> {
        self.present().filter_map(|group| Some((group.cycle.as_deref()?, group.cells[0])))
    }

    /// The apgcode of each object, and the box around its present cells.
    pub fn objects(&self) -> impl Iterator<Item = (&Rc<str>, Rect)> {
        self.cycles()
            .flat_map(|(cycle, at)| cycle.objects.iter().map(move |(code, bounds)| (code, placed(*bounds, at))))
    }

    /// The cells that are no part of any object.
    pub fn unsettled(&self) -> Shape {
        let members: Vec<_> = (0..self.groups.len()).filter(|&index| self.groups[index].cycle.is_none()).collect();
        self.cells_of(&members)
    }

    /// The objects as they were, or will be, so many generations from now.
    pub fn at(&self, time: i64) -> Shape {
        self.cycles().flat_map(|(cycle, at)| shifted(&cycle.orbit.at(time), at)).collect()
    }
}

/// Remembers what it has learnt about clusters, since ash is the same few things over and over.
pub(crate) struct Sorter {
    physics: Physics,
    /// By the parity of the generation.
    verdicts: [HashMap<Shape, Verdict>; 2],
    key: Shape,
}

/// The moment at which cells are sorted, and how long a cluster is given to repeat.
#[derive(Clone, Copy)]
pub(crate) struct Inquiry {
    pub generation: u64,
    pub longest_period: u64,
}

impl Sorter {
    pub fn new(rule: &Rule) -> Self {
        Self { physics: Physics::new(rule), verdicts: Default::default(), key: Shape::new() }
    }

    /// The objects, if the cells are proved to have settled.
    pub fn settled(&mut self, cells: &Cells, inquiry: Inquiry) -> Option<Ash> {
        let mut ash = self.clustered(cells, inquiry, &Progress::default()).ok()?;
        if !(0..ash.groups.len()).all(|index| self.resolve(&mut ash, index, inquiry)) {
            return None;
        }
        let mut ships = ash.present().filter(|group| group.velocity() != [0.0; 2]);
        let collides = ships.any(|ship| ash.present().any(|other| ship.will_meet(other)));
        drop(ships);
        (!collides).then_some(ash)
    }

    /// The objects that there are now, whatever becomes of them.
    pub fn sort(&mut self, cells: &Cells, inquiry: Inquiry, progress: &Progress) -> Result<Ash> {
        let mut ash = self.clustered(cells, inquiry, progress)?;
        for index in 0..ash.groups.len() {
            progress.report(index as f64, ash.groups.len() as f64)?;
            self.resolve(&mut ash, index, inquiry);
        }
        Ok(ash)
    }

    fn clustered(&mut self, cells: &Cells, inquiry: Inquiry, progress: &Progress) -> Result<Ash> {
        let mut shape: Shape = cells.iter().map(|(position, _)| position).collect();
        sort(&mut shape);
        let groups =
            clusters(&shape).into_iter().map(|cluster| progress.poll().map(|()| self.examine(cluster, inquiry)));
        let groups = groups.collect::<Result<Vec<_>>>()?;
        let rows = groups.iter().map(|group| group.cells[0].1).collect();
        let tallest = groups.iter().map(|group| group.bounds.height() as i64).max().unwrap_or(0);
        Ok(Ash { groups, rows, tallest })
    }

    /// Merges a group with its neighbours until it repeats and touches none. Says whether that worked.
    fn resolve(&mut self, ash: &mut Ash, index: usize, inquiry: Inquiry) -> bool {
        if ash.groups[index].cells.is_empty() {
            return true;
        }
        let mut radii = SEARCH_RADII.into_iter();
        let (mut tried, mut searched) = (1, ash.groups[index].bounds);
        loop {
            let group = &ash.groups[index];
            let members: Vec<_> = if group.cycle.is_some() {
                let touching = |&other: &usize| other != index && group.touches(&ash.groups[other]);
                let mut others = ash.near(group.bounds.grown(REACH)).filter(touching).peekable();
                if others.peek().is_none() {
                    return true;
                }
                others.chain([index]).collect()
            } else {
                let Some(radius) = radii.next() else { return false };
                let members: Vec<_> = ash.near(searched.union(group.bounds).grown(radius)).collect();
                searched = members.iter().map(|&member| ash.groups[member].bounds).fold(searched, Rect::union);
                if std::mem::replace(&mut tried, members.len()) == members.len() {
                    continue;
                }
                members
            };
            let merged = self.examine(ash.cells_of(&members), inquiry);
            if merged.cycle.is_some() || group.cycle.is_some() {
                ash.merge(index, &members, merged);
                tried = 1;
            }
        }
    }

    fn examine(&mut self, cells: Shape, inquiry: Inquiry) -> Group {
        let cycle = self.cycle_of(&cells, inquiry).filter(|cycle| cycle.orbit.period() <= inquiry.longest_period);
        let bounds = cycle.as_ref().map_or_else(|| bounds(&cells), |cycle| placed(cycle.bounds, cells[0]));
        Group { cells, bounds, cycle }
    }

    fn cycle_of(&mut self, cells: &[Position], Inquiry { generation, longest_period }: Inquiry) -> Option<Rc<Cycle>> {
        if cells.len() > LARGEST_GROUP {
            return None;
        }
        self.key.clear();
        self.key.extend(cells.iter().map(|&(x, y)| (x - cells[0].0, y - cells[0].1)));
        let verdicts = &mut self.verdicts[self.physics.parity(generation)];
        match verdicts.get(&self.key) {
            Some(Verdict::Repeats(cycle)) => return Some(cycle.clone()),
            Some(&Verdict::NotWithin(tried)) if tried >= longest_period => return None,
            _ if verdicts.len() > MOST_REMEMBERED => verdicts.clear(),
            _ => {}
        }
        let key = self.key.clone();
        let cycle = self.physics.orbit(&key, generation, longest_period).map(|orbit| Rc::new(self.describe(orbit)));
        let verdict = cycle.clone().map_or(Verdict::NotWithin(longest_period), Verdict::Repeats);
        self.verdicts[self.physics.parity(generation)].insert(key, verdict);
        cycle
    }

    fn describe(&mut self, orbit: Orbit) -> Cycle {
        let parts = independent_parts(&orbit, &self.physics);
        let inquiry = Inquiry { generation: orbit.generation, longest_period: orbit.period() };
        let part_as_object =
            |part: &Shape| Some((self.cycle_of(part, inquiry)?.objects.first()?.0.clone(), bounds(part)));
        let objects = (parts.len() > 1).then(|| parts.iter().map(part_as_object).collect()).flatten();
        let objects = objects.unwrap_or_else(|| vec![(self.physics.apgcode(&orbit).into(), bounds(&orbit.phases[0]))]);
        let envelope = orbit.envelope();
        let (dx, dy) = orbit.displacement;
        let bounds = bounds(&envelope).union(placed(bounds(&envelope), (-dx, -dy)));
        Cycle { orbit, envelope, bounds, objects }
    }
}
