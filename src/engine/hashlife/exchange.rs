//! Where threads that have nothing to do get loans from those that have plenty.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use super::shared::Padded;
use super::store::Halt;
use super::trail::Loan;

/// Stands for no rank.
const NONE: u32 = 0;
/// Waking a thread takes as long as hundreds of futures, so an idle one first spins for about half a millisecond.
const SPINS_BEFORE_NAPS: usize = 20_000;
/// A thread that has work may be waiting for this one's core.
const SPINS_PER_YIELD: usize = 128;
const NAP: Duration = Duration::from_micros(100);

/// The meeting place of the threads. It holds one loan at a time.
#[derive(Default)]
pub(super) struct Exchange {
    offer: Padded<Mutex<Option<Loan>>>,
    offered_rank: Padded<AtomicU32>,
    /// The highest that an idle thread could take. Each keeps raising it to its own.
    wanted_rank: Padded<AtomicU32>,
    halt: OnceLock<Halt>,
}

impl Exchange {
    /// Has all threads stop, unless they are stopping for another reason.
    pub fn halt(&self, halt: Halt) {
        self.halt.get_or_init(|| halt);
    }

    #[inline(always)]
    pub fn check(&self) -> Result<(), Halt> {
        self.halt.get().map_or(Ok(()), |&halt| Err(halt))
    }

    pub fn are_all_busy(&self) -> bool {
        self.wanted_rank.0.load(Relaxed) == NONE
    }

    /// The highest rank of a loan that would be taken, if none such is on offer.
    #[inline(always)]
    pub fn demand(&self) -> Option<u32> {
        let wanted = self.wanted_rank.0.load(Relaxed);
        if wanted == NONE {
            return None;
        }
        let offered = self.offered_rank.0.load(Relaxed);
        (offered == NONE || offered > wanted).then_some(wanted)
    }

    /// A loan that nobody takes is not lost, since its lender looks again at all the parts that it needs.
    pub fn offer(&self, loan: Loan) {
        if let Ok(mut offer) = self.offer.0.lock() {
            self.offered_rank.0.store(loan.goal.rank(), Relaxed);
            *offer = Some(loan);
        }
    }

    /// Takes the loan on offer if it is of no higher rank than this, and otherwise asks for one that is.
    pub fn borrow(&self, highest: u32) -> Option<Loan> {
        if (NONE + 1..=highest).contains(&self.offered_rank.0.load(Relaxed))
            && let Ok(mut offer) = self.offer.0.try_lock()
            && let Some(loan) = offer.take_if(|loan| loan.goal.rank() <= highest)
        {
            self.withdraw_demand();
            self.offered_rank.0.store(NONE, Relaxed);
            return Some(loan);
        }
        if self.wanted_rank.0.load(Relaxed) < highest {
            self.wanted_rank.0.store(highest, Relaxed);
        }
        None
    }

    pub fn withdraw_demand(&self) {
        self.wanted_rank.0.store(NONE, Relaxed);
    }

    /// Lets a moment pass between two of a thread's tries, and more once there have been many.
    pub fn pause(&self, tries: usize) {
        if tries > SPINS_BEFORE_NAPS {
            thread::sleep(NAP);
        } else if tries.is_multiple_of(SPINS_PER_YIELD) {
            thread::yield_now();
        } else {
            std::hint::spin_loop();
        }
    }
}
