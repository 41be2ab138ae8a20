//! Bill Gosper's HashLife, which is fast wherever a pattern repeats itself in space or time.
//!
//! # Nodes
//!
//! The plane is a quadtree. A node of *level* `k` is a square of side 2^k: either a *leaf*, which holds cells, or a
//! *branch*, which holds the numbers of its four quarters. Before a node is made, it is looked up in a hash table. So
//! equal squares are one node wherever and whenever they occur, and a million equal blocks take little more room than
//! one.
//!
//! # Results
//!
//! A change spreads by at most one cell a generation. So a square of side 2^k decides its own middle, of half that
//! side, for the next 2^(k-2) generations. The middle after that time is the node's *result*. It depends on nothing
//! outside the node, so it is worked out once and kept with it.
//!
//! A result is found from the results of smaller nodes. Cut the square into 4 × 4 parts:
//!
//! ```text
//! a b c d     1. Take the nine overlapping squares of 2 × 2 parts: abef, bcfg, cdgh, efij and so on.
//! e f g h        Their results form a grid of 3 × 3 parts, which is half way there in time.
//! i j k l     2. Take the four overlapping squares of 2 × 2 in that grid. Their results go the other half of the way.
//! m n o p     3. Join those four. They lie where f, g, j and k were.
//! ```
//!
//! That is 13 results of the level below, and in a regular pattern nearly all are known already. Each level doubles the
//! generations, so a tree that is 60 levels deep leaps 2^58 of them. In chaos few squares come twice, and HashLife is
//! slower than the tiles.
//!
//! To advance a whole pattern, the root is padded with empty space until nothing can leave its middle, and its result
//! is the new root.
//!
//! # What this one adds
//!
//! - A step may have any number of generations, not only a power of two (`recursion/step.rs`).
//! - The recursion ends at squares of four leaves of 16 × 16 or 32 × 32 cells, which the kernel computes outright. Rules
//!   that have no circuit get leaves of 4 × 4 (`base`).
//! - Most of the time would go in waiting for memory. So a batch of nodes goes through each stage together, and their
//!   waits overlap (`recursion`). A small table of recent nodes spares most searches of the large one (`store`).
//! - Threads add to one `store` without a lock, and steal work from each other. Where that does not pay, one works
//!   alone (`threads`).
//! - When the store is full, all threads stop between two stages. It grows or collects its garbage, and they go on from
//!   there (`forest`). Steps start short and lengthen, and a goal that the memory cap puts out of reach is an error
//!   (`pace`).
//! - StreamLife plugs its shortcuts into the same recursion (`recursion/layers.rs`).

mod base;
mod forest;
mod pace;
mod recursion;
mod store;
#[cfg(test)]
mod tests;
mod threads;

use std::sync::Arc;

use num_bigint::BigUint;
use web_time::Instant;

use super::kernel::Kernel;
use super::{Control, Engine};
use crate::pattern::Cells;
use crate::pattern::node::{Frame, LEAF_LEVEL};
use crate::rule::Rule;
use crate::support::error::{Error, ErrorKind, Remedy, Result};
use crate::support::geometry::Rect;
pub(super) use base::BaseCase;
pub(super) use base::bits::{BitBase, LargeBitBase, Plane};
pub(super) use base::bytes::ByteBase;
pub(super) use forest::Forest;
use pace::Pace;
pub(super) use pace::is_hopeless;
pub(super) use recursion::layers::{Layers, Nodes, Query, Route, Shortcuts};
pub(super) use recursion::step::Reach;
pub(super) use store::{ArenaKind, EMPTY, Halt, Id};

/// A root is made of at least four of a pattern's leaves.
pub(super) const LOWEST_ROOT_LEVEL: u32 = LEAF_LEVEL + 1;

/// What HashLife cannot run in a rule, if anything.
pub(super) fn objection_to(rule: &Rule) -> Option<&'static str> {
    if rule.topology.is_bounded() {
        Some("a bounded grid")
    } else {
        rule.strobes().then_some(if rule.alternates() {
            "rules that alternate"
        } else {
            "a B0 rule whose background alternates"
        })
    }
}

pub(super) fn no_headway(control: &Control) -> Error {
    let cap = control.cap_in_words();
    let cause = format!("HashLife makes no headway towards so far a generation in the memory limit of {cap}");
    Error::new(ErrorKind::Memory, cause).with_remedy(Remedy::RaiseMemoryCap)
}

/// The node that holds a whole pattern, and where it lies.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub node: Id,
    pub level: u32,
    /// The corner that the root's four quarters share. It stays put as the root grows and shrinks.
    pub centre: (i128, i128),
}

impl Root {
    pub fn frame(self) -> Frame {
        let half = 1 << (self.level - 1);
        Frame { left: self.centre.0 - half, top: self.centre.1 - half, level: self.level }
    }
}

/// The engine: one root in a forest.
pub(super) struct HashLife<B: BaseCase> {
    forest: Forest<B>,
    root: Root,
    pace: Pace,
    /// Past this much in use, garbage is collected between steps even though the cap is far away.
    comfortable_bytes: usize,
}

impl<B: BaseCase> HashLife<B> {
    const FIRST_STRIDE: usize = 4 * B::GENERATIONS;

    pub fn new(kernel: Arc<Kernel>, threads: usize) -> Result<Self> {
        Ok(Self {
            forest: Forest::new(kernel, threads)?,
            root: Root { node: EMPTY, level: LOWEST_ROOT_LEVEL, centre: (0, 0) },
            pace: Pace::new(Self::FIRST_STRIDE),
            comfortable_bytes: 1 << 30,
        })
    }

    /// Keeps a run that goes on for hours from filling a generous cap with garbage.
    fn tidy(&mut self, control: &Control) -> Result<()> {
        if self.forest.used_bytes() > self.comfortable_bytes {
            self.forest.collect(&[self.root.node], true, control)?;
            self.comfortable_bytes = self.comfortable_bytes.max(self.forest.used_bytes().saturating_mul(4));
        }
        Ok(())
    }

    /// The root after so many generations.
    fn advanced(&mut self, generations: &BigUint, control: &Control) -> Result<Root, Halt> {
        let root = Layers::unsorted(self.root.node);
        let (root, level) = self.forest.advanced(root, self.root.level, generations, control)?;
        Ok(Root { node: root.main, level, ..self.root })
    }

    /// Lets a step go on that has filled an arena, or else has the next attempt take a shorter one.
    fn make_room(&mut self, full: ArenaKind, wanted: &BigUint, control: &Control) -> Result<()> {
        if self.forest.grow(full, control)? {
            return Ok(());
        }
        self.pace.record_collection();
        if self.pace.is_hopeless(wanted) {
            return Err(no_headway(control));
        }
        match self.forest.reclaim(full, &[self.root.node], control) {
            Err(error) if error.kind() == ErrorKind::Memory && self.pace.shorten(&self.pace.next_step(wanted)) => {
                Ok(())
            }
            other => other,
        }
    }
}

impl<B: BaseCase> Engine for HashLife<B> {
    /// What has been learnt about the rule is kept, so that running on after an edit is quick.
    fn load(&mut self, cells: &Cells, _odd: bool, control: &Control) -> Result<()> {
        self.root.node = EMPTY;
        self.root = self.forest.import(cells, control)?;
        self.pace = Pace::new(Self::FIRST_STRIDE);
        Ok(())
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        control.poll()?;
        self.tidy(control)?;
        let started = Instant::now();
        loop {
            let generations = self.pace.next_step(wanted);
            match self.advanced(&generations, control) {
                Ok(root) => {
                    self.forest.check_coordinates(root)?;
                    self.root = root;
                    self.pace.record_step(&generations, started.elapsed());
                    return Ok(generations);
                }
                Err(Halt::Full(full)) => self.make_room(full, wanted, control)?,
                Err(Halt::ShortcutsFull) => unreachable!("it has none"),
                Err(Halt::Stopped) => return Err(Error::cancelled()),
            }
        }
    }

    fn cells(&self) -> Cells {
        Cells::new(self.root.frame(), self.forest.export(self.root))
    }

    fn population(&self) -> u128 {
        self.forest.population(self.root)
    }

    fn bounds(&self) -> Option<Rect> {
        self.forest.bounds(self.root)
    }

    fn bytes(&self) -> usize {
        self.forest.bytes()
    }

    fn name(&self) -> &'static str {
        "hashlife"
    }
}
