//! How each of several threads takes its turns.
//!
//! A thread claims the nodes that it begins on, and passes over those that another has claimed. When it needs their
//! futures and has nothing else left, it borrows half of another's waiting nodes. It holds claims only above the level
//! that it waits or borrows on, so no threads can wait for each other in a circle.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use super::base::BaseCase;
use super::descent::{Common, Descent, Turn};
use super::exchange::Exchange;
use super::store::Halt;
use super::trail::Call;

/// One busy spot lies in up to nine of a call's parts. Threads that shared those would mostly wait for each other.
const FEWEST_TO_SHARE: usize = 12;

/// What the threads share for as long as they work together.
pub(super) struct Team<B: BaseCase> {
    pub common: Arc<Common<B>>,
    pub exchange: Exchange,
    largest_batch: usize,
    /// The descent of each helper that has left, or its panic.
    handed_back: Mutex<Vec<thread::Result<Descent<B>>>>,
}

#[inline(always)]
pub(super) fn is_worth_sharing(call: &Call) -> bool {
    call.waiting.len() >= FEWEST_TO_SHARE
}

impl<B: BaseCase> Team<B> {
    pub fn new(common: Arc<Common<B>>, largest_batch: usize) -> Self {
        Self { common, exchange: Exchange::default(), largest_batch, handed_back: Mutex::default() }
    }

    /// A helper's whole work, which lasts until the next halt.
    pub fn help(&self, mut descent: Descent<B>) {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            loop {
                if let Err(halt) = self.take_turn(&mut descent, || Ok(())) {
                    self.exchange.halt(halt);
                    return descent;
                }
            }
        }));
        // After a panic too, so that none waits for good.
        self.exchange.halt(Halt::Stopped);
        self.handed_back.lock().unwrap_or_else(PoisonError::into_inner).push(outcome);
    }

    /// Halts the helpers, waits until all have left, and gives their descents.
    pub fn disband(mut self: Arc<Self>) -> Vec<Descent<B>> {
        self.exchange.halt(Halt::Stopped);
        let mut tries = 0;
        let team = loop {
            match Arc::try_unwrap(self) {
                Ok(team) => break team,
                Err(still_shared) => self = still_shared,
            }
            tries += 1;
            self.exchange.pause(tries);
        };
        let outcomes = team.handed_back.into_inner().unwrap_or_else(PoisonError::into_inner);
        outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    }

    /// Works, or else waits until there is work. Says how many futures were found.
    #[inline(always)]
    pub fn take_turn(&self, descent: &mut Descent<B>, poll: impl Fn() -> Result<(), Halt>) -> Result<usize, Halt> {
        self.exchange.check()?;
        self.lend(descent);
        match descent.take_turn(&self.common, self.largest_batch)? {
            Turn::Worked(found) => Ok(found),
            Turn::Idle => self.wait(descent, poll).map(|()| 0),
        }
    }

    #[inline(always)]
    fn lend(&self, descent: &mut Descent<B>) {
        if descent.trail.calls.last().is_some_and(is_worth_sharing)
            && let Some(highest) = self.exchange.demand()
            && let Some(loan) = descent.trail.lend(|call| call.level <= highest && is_worth_sharing(call))
        {
            self.exchange.offer(loan);
        }
    }

    fn wait(&self, descent: &mut Descent<B>, poll: impl Fn() -> Result<(), Halt>) -> Result<(), Halt> {
        const TRIES_PER_POLL: usize = 64;
        let store = &self.common.store;
        let trail = &mut descent.trail;
        let highest = trail.calls.last().map_or(u32::MAX, |call| call.level);
        let mut tries = 0;
        while trail.is_empty() || trail.is_held_up(store) {
            self.exchange.check()?;
            if let Some(loan) = self.exchange.borrow(highest) {
                trail.request(store, &loan.nodes, loan.level, loan.reach);
                return Ok(());
            }
            tries += 1;
            self.exchange.pause(tries);
            if tries.is_multiple_of(TRIES_PER_POLL) {
                poll()?;
            }
        }
        self.exchange.withdraw_demand();
        Ok(())
    }
}
