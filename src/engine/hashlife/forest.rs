//! All that an engine needs of the store: making nodes, and asking for their futures.

use std::sync::Arc;

use num_bigint::BigUint;

use super::LOWEST_ROOT_LEVEL;
use super::base::BaseCase;
use super::crew::Crew;
use super::descent::Common;
use super::squares::middle_quarters;
use super::step::{Reach, Step};
use super::store::{EMPTY, Halt, Id, Store};
use crate::engine::Control;
use crate::engine::kernel::Kernel;
use crate::error::Result;

/// Trees that share their nodes, and what is known of those nodes' futures. Only `collect` makes an `Id` invalid.
///
/// After `Halt::Full`, call `grow` or `collect` and ask again. After any halt the work goes on where it stopped.
pub(in crate::engine) struct Forest<B: BaseCase> {
    /// Helpers hold it too, until they are dismissed.
    pub(super) common: Arc<Common<B>>,
    pub(super) crew: Crew<B>,
    /// Room for the answer of the base case.
    middles: Vec<Id>,
}

impl<B: BaseCase> Forest<B> {
    pub fn new(kernel: Arc<Kernel>, threads: usize) -> Result<Self> {
        let store = Store::new(B::parts_per_leaf(kernel.planes))?;
        let common = Arc::new(Common { kernel, store, step: Step::default() });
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
    pub fn leaf(&self, node: Id) -> &[B::Part] {
        self.common.store.leaf(node)
    }

    #[inline(always)]
    pub fn join(&mut self, quarters: [Id; 4]) -> Result<Id, Halt> {
        self.common.store.join(&mut self.crew.leader.writer, quarters)
    }

    pub fn add_leaf(&mut self, parts: &[B::Part]) -> Result<Id, Halt> {
        self.common.store.add_leaf(&mut self.crew.leader.writer, parts)
    }

    /// The middle of a square as it is now.
    pub fn middle(&mut self, quarters: [Id; 4], level: u32) -> Result<Id, Halt> {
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

    /// Replaces each node by its future, which is its middle after 2^(level - 2) generations, or by its near future.
    /// Helpers then wait for more work, until `pause` or `end_step`.
    pub fn advance(&mut self, nodes: &mut [Id], level: u32, reach: Reach, control: &Control) -> Result<(), Halt> {
        if reach == Reach::Near {
            for node in &mut *nodes {
                *node = self.join(self.common.step.key(*node))?;
            }
        }
        // What was left unfinished is as a rule the very same work.
        self.crew.run(&self.common, control)?;
        self.crew.leader.trail.request(&self.common.store, nodes, level, reach);
        self.crew.run(&self.common, control)?;
        for node in nodes {
            *node = self.common.store.future(*node);
        }
        Ok(())
    }

    /// Says how far ahead near futures lie. A change drops the unfinished work.
    pub fn set_step(&mut self, generations: &BigUint) {
        if self.common.step.generations() != generations {
            self.end_step();
            self.common_alone().0.step.change_to(generations);
        }
    }

    /// Lets the helpers go, and drops any unfinished work.
    pub fn end_step(&mut self) {
        self.crew.end_step(&self.common);
    }

    /// Lets the helpers go, and keeps the unfinished work.
    pub fn pause(&mut self) {
        self.crew.dismiss_helpers();
    }

    /// What threads share, to be changed, and the crew, whose leader then holds all unused numbers.
    pub(super) fn common_alone(&mut self) -> (&mut Common<B>, &mut Crew<B>) {
        self.pause();
        let common = Arc::get_mut(&mut self.common).expect("the helpers have ended");
        (common, &mut self.crew)
    }
}
