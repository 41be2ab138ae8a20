//! How each of several threads takes its turns.
//!
//! A thread claims the nodes that it begins on, and passes over those that another has claimed. When it needs their
//! futures and has nothing else left, it borrows half of another's waiting nodes. It holds claims only above the level
//! that it waits or borrows on, so no threads can wait for each other in a circle.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::base::BaseCase;
use super::descent::{Common, Descent, Turn};
use super::exchange::Exchange;
use super::shared::Padded;
use super::store::Halt;
use super::trail::Call;

/// Less than this is done sooner than it is handed over. A node counts twice as much for each level above the base.
const LEAST_WORK_TO_SHARE: usize = 16;
const FEWEST_TO_SHARE: usize = 2;
const FUTURES_PER_REPORT: usize = 128;

/// What the threads share for as long as they work together.
pub(super) struct Team<B: BaseCase> {
    pub common: Arc<Common<B>>,
    pub exchange: Exchange,
    largest_batch: usize,
    /// How many futures the helpers have found since the leader last asked.
    found: Padded<AtomicUsize>,
}

#[inline(always)]
pub(super) fn is_worth_sharing<B: BaseCase>(call: &Call) -> bool {
    let height = (call.level - B::LEVEL).min(LEAST_WORK_TO_SHARE.ilog2());
    call.waiting.len() >= FEWEST_TO_SHARE && call.waiting.len() << height >= LEAST_WORK_TO_SHARE
}

/// Halts the others when a helper leaves, so that a panic leaves none waiting for good.
struct HaltOnDrop<'a>(&'a Exchange);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt(Halt::Stopped);
    }
}

impl<B: BaseCase> Team<B> {
    pub fn new(common: Arc<Common<B>>, largest_batch: usize) -> Self {
        Self { common, exchange: Exchange::default(), largest_batch, found: Padded::default() }
    }

    pub fn take_found(&self) -> usize {
        self.found.0.swap(0, Relaxed)
    }

    /// A helper's whole life, which lasts until the next halt.
    pub fn help(&self, descent: &mut Descent<B>) {
        let _guard = HaltOnDrop(&self.exchange);
        let mut unreported = 0;
        loop {
            match self.take_turn(descent, || Ok(())) {
                Ok(found) => unreported += found,
                Err(halt) => return self.exchange.halt(halt),
            }
            if unreported >= FUTURES_PER_REPORT {
                self.found.0.fetch_add(std::mem::take(&mut unreported), Relaxed);
            }
        }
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
        if descent.trail.calls.last().is_some_and(is_worth_sharing::<B>)
            && let Some(highest) = self.exchange.demand()
            && let Some(loan) = descent.trail.lend(|call| call.level <= highest && is_worth_sharing::<B>(call))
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
