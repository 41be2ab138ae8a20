//! All that an engine needs of the store: making nodes, and asking for their results.

mod collect;
mod convert;
mod measure;

use std::sync::Arc;

use num_bigint::BigUint;

use super::LOWEST_ROOT_LEVEL;
use super::base::BaseCase;
use super::recursion::layers::{Layers, Shortcuts};
use super::recursion::stack::Goal;
use super::recursion::step::{Reach, Step};
use super::recursion::{Common, middle_quarters};
use super::store::{EMPTY, Halt, Id, Store};
use super::threads::Workers;
use crate::engine::Control;
use crate::engine::kernel::Kernel;
use crate::support::error::Result;

/// Trees that share their nodes, and what is known of those nodes' results. Only `collect` makes an `Id` invalid.
///
/// After `Halt::Full`, call `grow` or `collect` and ask again. After any halt the work goes on where it stopped.
pub(in crate::engine) struct Forest<B: BaseCase> {
    pub common: Common<B>,
    pub workers: Workers<B>,
}

impl<B: BaseCase> Forest<B> {
    pub fn new(kernel: Arc<Kernel>, threads: usize) -> Result<Self> {
        let store = Store::new(B::parts_per_leaf(kernel.planes))?;
        let common = Common { kernel, store, step: Step::default() };
        Ok(Self { workers: Workers::new(&common, threads), common })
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
        self.common.store.join(&mut self.workers.leader.writer, quarters)
    }

    /// The middle of a square whose quarters are branches.
    fn middle(&mut self, node: Id) -> Result<Id, Halt> {
        self.join(middle_quarters(&self.common.store, self.quarters(node)))
    }

    /// The branch one level up that has this branch in its middle, and nothing else.
    fn padded(&mut self, node: Id) -> Result<Id, Halt> {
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
    fn is_padded(&self, node: Id, level: u32) -> bool {
        if level <= LOWEST_ROOT_LEVEL {
            return false;
        }
        let [nw, ne, sw, se] = self.quarters(node).map(|quarter| self.quarters(quarter));
        let border = [nw[0], nw[1], nw[2], ne[0], ne[1], ne[3], sw[0], sw[2], sw[3], se[1], se[2], se[3]];
        border == [EMPTY; 12]
    }

    /// A whole pattern after a step, around the same centre, and its level. It has a backward layer only if the forest
    /// has shortcuts.
    pub fn advanced(
        &mut self,
        mut root: Layers,
        level: u32,
        generations: &BigUint,
        control: &Control,
    ) -> Result<(Layers, u32), Halt> {
        self.set_step(generations);
        // With this much space around it, nothing can leave the middle of the root during the step.
        let roomy_level = (level + 2).max(generations.bits() as u32 + 3);
        for _ in level..roomy_level {
            root = Layers { main: self.padded(root.main)?, backward: self.padded(root.backward)? };
        }
        let goal =
            Goal { level: roomy_level, reach: Reach::Partial, is_layered: self.workers.leader.shortcuts.is_some() };
        if goal.is_layered {
            let pair = self.join(root.pair())?;
            let result = self.partial_result(pair, goal, control)?;
            root = Layers::of_pair(self.quarters(result));
        } else {
            root.main = self.partial_result(root.main, goal, control)?;
        }
        let mut level = roomy_level - 1;
        while self.is_padded(root.main, level) && self.is_padded(root.backward, level) {
            root = Layers { main: self.middle(root.main)?, backward: self.middle(root.backward)? };
            level -= 1;
        }
        Ok((root, level))
    }

    fn partial_result(&mut self, node: Id, goal: Goal, control: &Control) -> Result<Id, Halt> {
        let key = self.join(self.common.step.key(node))?;
        // What was left unfinished is as a rule the very same work.
        self.workers.run(&self.common, control)?;
        self.workers.leader.stack.request(&self.common.store, &[key], goal);
        self.workers.run(&self.common, control)?;
        self.end_step();
        Ok(self.common.store.result(key))
    }

    /// Replaces any that it had.
    pub fn set_shortcuts(&mut self, shortcuts: Box<dyn Shortcuts<B::Part>>) {
        self.workers.set_shortcuts(shortcuts);
    }

    /// Says how many generations the step has. A change drops the unfinished work.
    fn set_step(&mut self, generations: &BigUint) {
        if self.common.step.generations() != generations {
            self.end_step();
            self.common.step.change_to(generations);
        }
    }

    /// Calls in helpers however short the step, so that small patterns put the threads to the test.
    #[cfg(test)]
    pub fn share_eagerly(&mut self) {
        self.workers.results_before_help = 0;
    }

    /// Drops any unfinished work.
    pub fn end_step(&mut self) {
        self.workers.end_step(&self.common);
    }
}
