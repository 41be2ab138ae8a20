//! All that an engine needs of the store: making nodes, and asking for their futures.

use std::sync::Arc;

use num_bigint::BigUint;

use super::LOWEST_ROOT_LEVEL;
use super::base::BaseCase;
use super::crew::Crew;
use super::descent::Common;
use super::layers::{Layers, Shortcuts};
use super::squares::middle_quarters;
use super::step::{Reach, Step};
use super::store::{EMPTY, Halt, Id, Store};
use super::trail::Goal;
use crate::engine::Control;
use crate::engine::kernel::Kernel;
use crate::error::Result;

/// Trees that share their nodes, and what is known of those nodes' futures. Only `collect` makes an `Id` invalid.
///
/// After `Halt::Full`, call `grow` or `collect` and ask again. After any halt the work goes on where it stopped.
pub(in crate::engine) struct Forest<B: BaseCase> {
    pub(super) common: Common<B>,
    pub(super) crew: Crew<B>,
    /// Room for the answer of the base case.
    middles: Vec<Id>,
}

impl<B: BaseCase> Forest<B> {
    pub fn new(kernel: Arc<Kernel>, threads: usize) -> Result<Self> {
        let store = Store::new(B::parts_per_leaf(kernel.planes))?;
        let common = Common { kernel, store, step: Step::default() };
        Ok(Self { crew: Crew::new(&common, threads), common, middles: Vec::new() })
    }

    pub fn bytes(&self) -> usize {
        self.common.store.bytes()
    }

    #[inline(always)]
    pub fn quarters(&self, node: Id) -> [Id; 4] {
        self.common.store.quarters(node)
    }

    #[inline(always)]
    pub fn join(&mut self, quarters: [Id; 4]) -> Result<Id, Halt> {
        self.common.store.join(&mut self.crew.leader.writer, quarters)
    }

    /// The middle of a square as it is now.
    pub fn middle(&mut self, node: Id, level: u32) -> Result<Id, Halt> {
        let quarters = self.quarters(node);
        if level > B::LEVEL {
            return self.join(middle_quarters(&self.common.store, quarters));
        }
        let leader = &mut self.crew.leader;
        self.common.store.reserve(&mut leader.writer, 0, 1)?;
        leader.base.advance(&self.common.store, &mut leader.writer, &[quarters], 0, &mut self.middles);
        Ok(self.middles[0])
    }

    /// The branch one level up that has this branch in its middle, and nothing else.
    pub fn padded(&mut self, node: Id) -> Result<Id, Halt> {
        let [nw, ne, sw, se] = self.quarters(node);
        let quarters = [
            self.join([EMPTY, EMPTY, EMPTY, nw])?,
            self.join([EMPTY, EMPTY, ne, EMPTY])?,
            self.join([EMPTY, sw, EMPTY, EMPTY])?,
            self.join([se, EMPTY, EMPTY, EMPTY])?,
        ];
        self.join(quarters)
    }

    /// Whether all the cells of a branch lie in its middle, and that middle could be a root.
    pub fn is_padded(&self, node: Id, level: u32) -> bool {
        if level <= LOWEST_ROOT_LEVEL {
            return false;
        }
        let [nw, ne, sw, se] = self.quarters(node).map(|quarter| self.quarters(quarter));
        let border = [nw[0], nw[1], nw[2], ne[0], ne[1], ne[3], sw[0], sw[2], sw[3], se[1], se[2], se[3]];
        border == [EMPTY; 12]
    }

    /// The middle of a square after the step.
    pub fn advanced(&mut self, node: Id, level: u32, control: &Control) -> Result<Id, Halt> {
        self.near_future(node, Goal { level, reach: Reach::Near, is_layered: false }, control)
    }

    /// The same, for a forest that has been given shortcuts.
    pub fn advanced_layers(&mut self, square: Layers, level: u32, control: &Control) -> Result<Layers, Halt> {
        let pair = self.join(square.pair())?;
        let future = self.near_future(pair, Goal { level, reach: Reach::Near, is_layered: true }, control)?;
        Ok(Layers::of_pair(self.quarters(future)))
    }

    fn near_future(&mut self, node: Id, goal: Goal, control: &Control) -> Result<Id, Halt> {
        let key = self.join(self.common.step.key(node))?;
        // What was left unfinished is as a rule the very same work.
        self.crew.run(&self.common, control)?;
        self.crew.leader.trail.request(&self.common.store, &[key], goal);
        self.crew.run(&self.common, control)?;
        self.end_step();
        Ok(self.common.store.future(key))
    }

    /// Replaces any that it had.
    pub fn set_shortcuts(&mut self, shortcuts: Box<dyn Shortcuts<B::Part>>) {
        self.crew.set_shortcuts(shortcuts);
    }

    /// Says how many generations the step has. A change drops the unfinished work.
    pub fn set_step(&mut self, generations: &BigUint) {
        if self.common.step.generations() != generations {
            self.end_step();
            self.common.step.change_to(generations);
        }
    }

    /// Shares even the least work, so that small patterns put the threads to the test.
    #[cfg(test)]
    pub fn share_eagerly(&mut self) {
        self.crew.futures_before_help = 0;
    }

    /// Drops any unfinished work.
    pub fn end_step(&mut self) {
        self.crew.end_step(&self.common);
    }
}
