//! Runs a descent to its end: on the calling thread while the work is short, and with helpers once it is not.

use std::sync::Arc;

use super::base::BaseCase;
use super::descent::{Common, Descent, Turn};
use super::shared::Access;
use super::store::{Halt, Id};
use super::team::{Team, is_worth_sharing};
use crate::engine::Control;
use crate::engine::pool::Pool;

/// Enough to overlap the waits for memory. Larger batches push their own nodes out of the cache.
const LARGEST_BATCH: usize = 128;
/// Each node of a batch holds others on every level, so a low cap means fewer threads and smaller batches.
const CAP_BYTES_PER_BATCH_NODE: usize = 1 << 20;
const CAP_BYTES_PER_THREAD: usize = 1 << 22;
const FUTURES_PER_POLL: usize = 256;
/// About half a millisecond, beside which calling in a helper costs little.
const FUTURES_BEFORE_HELP: usize = 1000;

/// The calling thread's descent, which holds the unfinished work between runs, and the threads that help it.
pub(super) struct Crew<B: BaseCase> {
    pub leader: Descent<B>,
    /// The helpers' threads.
    pub pool: Pool,
    pub futures_before_help: usize,
    /// There is one from the first helper's start until they are dismissed.
    team: Option<Arc<Team<B>>>,
    /// How many are in the team.
    helpers: usize,
    /// Those of the helpers that have been dismissed, to be used again.
    spare_descents: Vec<Descent<B>>,
    /// The nodes that helpers were at work on when they were halted. What is known of them will be needed again.
    left_over: Vec<Id>,
    /// How many futures the leader has found in this step, and in the one before.
    effort: usize,
    last_effort: usize,
    since_poll: usize,
}

fn poll(control: &Control) -> Result<(), Halt> {
    control.poll().map_err(|_| Halt::Stopped)
}

impl<B: BaseCase> Crew<B> {
    pub fn new(common: &Common<B>, threads: usize) -> Self {
        Self {
            leader: Descent::new(common.kernel.clone(), Access::Exclusive),
            pool: Pool::new(threads - 1),
            futures_before_help: FUTURES_BEFORE_HELP,
            team: None,
            helpers: 0,
            spare_descents: Vec::new(),
            left_over: Vec::new(),
            effort: 0,
            last_effort: 0,
            since_poll: 0,
        }
    }

    /// The nodes that the unfinished work will come back to.
    pub fn held(&self) -> impl Iterator<Item = Id> {
        self.leader.trail.nodes.iter().chain(&self.left_over).copied()
    }

    /// Ends a step, and drops what is unfinished of it. The futures that it has found are still remembered.
    pub fn end_step(&mut self, common: &Common<B>) {
        self.dismiss_helpers();
        self.leader.trail.abandon(&common.store);
        self.left_over.clear();
        if self.effort > 0 {
            self.last_effort = std::mem::take(&mut self.effort);
        }
    }

    /// Runs until the leader's trail is empty. Helpers then stay for the next run, but not after a halt.
    pub fn run(&mut self, common: &Arc<Common<B>>, control: &Control) -> Result<(), Halt> {
        let outcome = self.lead(common, control);
        if outcome.is_err() {
            self.dismiss_helpers();
        }
        outcome
    }

    fn lead(&mut self, common: &Arc<Common<B>>, control: &Control) -> Result<(), Halt> {
        let threads = (self.pool.threads + 1).min(control.memory / CAP_BYTES_PER_THREAD).max(1);
        let largest_batch = (control.memory / CAP_BYTES_PER_BATCH_NODE / threads).clamp(1, LARGEST_BATCH);
        while !self.leader.trail.is_empty() {
            if self.helpers < self.pool.threads.min(threads - 1) && self.needs_helper() {
                self.start_helper(common, largest_batch);
            }
            let found = match &self.team {
                Some(team) => team.take_turn(&mut self.leader, || poll(control))?,
                None => match self.leader.take_turn(common, largest_batch)? {
                    Turn::Worked(found) => found,
                    Turn::Idle => unreachable!("helpers give up their claims when they are dismissed"),
                },
            };
            self.effort = self.effort.saturating_add(found);
            // Only what is found counts, so that even the shortest run gets on.
            self.since_poll += found;
            if self.since_poll >= FUTURES_PER_POLL {
                self.since_poll = 0;
                poll(control)?;
            }
        }
        Ok(())
    }

    /// Steps grow gradually, so the last is a good guide to the next.
    fn is_long_enough_for(&self, helpers: usize) -> bool {
        self.effort.max(self.last_effort) >= self.futures_before_help * helpers
    }

    fn needs_helper(&self) -> bool {
        self.is_long_enough_for(self.helpers + 1)
            && self.leader.trail.calls.last().is_some_and(is_worth_sharing)
            && self.team.as_ref().is_none_or(|team| team.exchange.are_all_busy())
    }

    fn start_helper(&mut self, common: &Arc<Common<B>>, largest_batch: usize) {
        let Ok(pool) = self.pool.start() else {
            // The system gives no threads.
            self.pool = Pool::new(0);
            return;
        };
        let new_team = || Arc::new(Team::new(common.clone(), largest_batch));
        let team = self.team.get_or_insert_with(new_team).clone();
        let descent = self.spare_descents.pop().unwrap_or_else(|| Descent::new(common.kernel.clone(), Access::Shared));
        self.leader.writer.access = Access::Shared;
        self.helpers += 1;
        pool.spawn(move || team.help(descent));
    }

    /// After this no other thread has the store.
    pub fn dismiss_helpers(&mut self) {
        let Some(team) = self.team.take() else { return };
        let common = team.common.clone();
        self.left_over.clear();
        for mut helper in team.disband() {
            self.leader.writer.take_reserves(&mut helper.writer);
            self.left_over.extend(&helper.trail.nodes);
            helper.trail.abandon(&common.store);
            self.spare_descents.push(helper);
        }
        self.helpers = 0;
        self.leader.writer.access = Access::Exclusive;
    }
}

impl<B: BaseCase> Drop for Crew<B> {
    fn drop(&mut self) {
        if let Some(team) = &self.team {
            team.exchange.halt(Halt::Stopped);
        }
    }
}
