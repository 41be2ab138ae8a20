//! How each of several threads takes its turns.
//!
//! A thread claims the nodes that it begins on, and passes over those that another has claimed. When it needs their
//! futures and has nothing else left, it borrows half of another's waiting nodes. It holds claims only above the rank
//! that it waits or borrows on, so no threads can wait for each other in a circle.

use super::base::BaseCase;
use super::descent::{Common, Descent, Turn};
use super::exchange::Exchange;
use super::store::Halt;
use super::trail::Call;

/// One busy spot lies in up to nine of a call's parts. Threads that shared those would mostly wait for each other.
const FEWEST_TO_SHARE: usize = 12;
/// A base case or a layered square is enough work to pay for some waiting.
const FEWEST_COSTLY_TO_SHARE: usize = 5;

/// What the threads share for as long as they work together.
pub(super) struct Team<'a, B: BaseCase> {
    pub common: &'a Common<B>,
    pub exchange: Exchange,
    largest_batch: usize,
}

#[inline(always)]
pub(super) fn is_worth_sharing<B: BaseCase>(call: &Call) -> bool {
    let is_costly = call.goal.is_layered || call.goal.level == B::LEVEL;
    call.waiting.len() >= if is_costly { FEWEST_COSTLY_TO_SHARE } else { FEWEST_TO_SHARE }
}

/// Halts the others when a thread leaves, so that not even a panic leaves one waiting for good.
pub(super) struct HaltOnDrop<'a>(pub &'a Exchange);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt(Halt::Stopped);
    }
}

impl<'a, B: BaseCase> Team<'a, B> {
    pub fn new(common: &'a Common<B>, largest_batch: usize) -> Self {
        Self { common, exchange: Exchange::default(), largest_batch }
    }

    /// A helper's whole work, which lasts until the next halt.
    pub fn help(&self, descent: &mut Descent<B>) {
        let _guard = HaltOnDrop(&self.exchange);
        loop {
            if let Err(halt) = self.take_turn(descent, || Ok(())) {
                return self.exchange.halt(halt);
            }
        }
    }

    /// Works, or else waits until there is work. Says how many futures were found.
    #[inline(always)]
    pub fn take_turn(&self, descent: &mut Descent<B>, poll: impl Fn() -> Result<(), Halt>) -> Result<usize, Halt> {
        self.exchange.check()?;
        self.lend(descent);
        match descent.take_turn(self.common, self.largest_batch)? {
            Turn::Worked(found) => Ok(found),
            Turn::Idle => self.wait(descent, poll).map(|()| 0),
        }
    }

    #[inline(always)]
    fn lend(&self, descent: &mut Descent<B>) {
        if descent.trail.calls.last().is_some_and(is_worth_sharing::<B>)
            && let Some(highest) = self.exchange.demand()
            && let Some(loan) = descent.trail.lend(|call| call.goal.rank() <= highest && is_worth_sharing::<B>(call))
        {
            self.exchange.offer(loan);
        }
    }

    fn wait(&self, descent: &mut Descent<B>, poll: impl Fn() -> Result<(), Halt>) -> Result<(), Halt> {
        const TRIES_PER_POLL: usize = 64;
        let store = &self.common.store;
        let trail = &mut descent.trail;
        let highest = trail.calls.last().map_or(u32::MAX, |call| call.goal.rank());
        let mut tries = 0;
        while trail.is_empty() || trail.is_held_up(store) {
            self.exchange.check()?;
            if let Some(loan) = self.exchange.borrow(highest) {
                trail.request(store, &loan.nodes, loan.goal);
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
