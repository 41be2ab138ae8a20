//! Reaches far generations of a pattern that comes round to an earlier state, as any on a finite grid must.
//!
//! Once a pattern is known to repeat every `p` generations, generation 10^100 is fewer than `p` away. HashLife finds
//! that out by itself, and every other engine is wrapped in `CycleSkipping` for it.
//!
//! The search is Brent's method, which needs to remember only one generation. Its hash, or *fingerprint*, is kept for a
//! round, in which later ones are compared with it at even intervals. Each round is twice as long as the last, so in
//! the end one starts inside the cycle and is long enough to hold it. The interval is chosen so that hashing takes a
//! tiny share of the time. A match is confirmed by running the same distance again and comparing the cells, so no
//! result rests on a hash.

#[cfg(test)]
mod tests;

use std::time::Duration;

use num_bigint::BigUint;
use web_time::Instant;

use super::{Control, Engine};
use crate::pattern::Cells;
use crate::support::error::Result;
use crate::support::geometry::Rect;

/// A nearer goal is simply run to.
const FAR: u64 = 4096;
/// Every interval is a multiple of this. That makes it one of any rule's period, and of two passes of the tiles.
const SHORTEST_INTERVAL: u64 = 16;
/// Stepping should take at least this many times as long as fingerprints do.
const STEPPING_PER_FINGERPRINT: f64 = 250.0;

/// An engine that can hash its cells sooner than it could give them.
pub(super) trait Fingerprint {
    /// The same for the same cells, until the next load.
    fn fingerprint(&self) -> u64;
}

/// The generations that are compared with one fingerprint.
struct Round {
    fingerprint: u64,
    length: u64,
    covered: u64,
    started: Instant,
    time_on_fingerprints: Duration,
}

/// How far the search for a cycle has come.
enum CycleSearch {
    Idle,
    Comparing(Round),
    /// The cells at a match, which should come again after `period`.
    Confirming {
        cells: Cells,
        period: u64,
    },
    /// The period may be a multiple of the least one.
    Found {
        period: u64,
    },
}

/// An engine that leaves out whole cycles once it has proved one.
pub(super) struct CycleSkipping<E> {
    engine: E,
    search: CycleSearch,
    /// The generations between fingerprints.
    interval: u64,
    /// The generations until the search has to look at the engine again.
    until_look: u64,
}

impl<E: Engine + Fingerprint + 'static> CycleSkipping<E> {
    pub fn boxed(engine: E) -> Box<dyn Engine> {
        Box::new(Self { engine, search: CycleSearch::Idle, interval: SHORTEST_INTERVAL, until_look: 0 })
    }
}

impl<E: Engine + Fingerprint> CycleSkipping<E> {
    fn begin_round(&mut self, fingerprint: u64, length: u64) {
        let started = Instant::now();
        let round = Round { fingerprint, length, covered: 0, started, time_on_fingerprints: Duration::ZERO };
        self.search = CycleSearch::Comparing(round);
        self.until_look = self.interval;
    }

    fn compare(&mut self, mut round: Round) {
        let started = Instant::now();
        let fingerprint = self.engine.fingerprint();
        round.time_on_fingerprints += started.elapsed();
        round.covered += self.interval;
        if fingerprint == round.fingerprint {
            self.search = CycleSearch::Confirming { cells: self.engine.cells(), period: round.covered };
            self.until_look = round.covered;
        } else if round.covered < round.length {
            self.search = CycleSearch::Comparing(round);
            self.until_look = self.interval;
        } else {
            self.interval = self.interval_after(&round);
            self.begin_round(fingerprint, round.covered.saturating_mul(2));
        }
    }

    /// A long interval finds a cycle later, since the two have to come out even.
    fn interval_after(&self, round: &Round) -> u64 {
        let stepping = round.started.elapsed().saturating_sub(round.time_on_fingerprints);
        // A browser's clock is coarse, and may not have moved.
        if stepping.is_zero() {
            return self.interval;
        }
        let share = round.time_on_fingerprints.div_duration_f64(stepping);
        let interval = (self.interval as f64 * share * STEPPING_PER_FINGERPRINT) as u32;
        u64::from(interval).next_power_of_two().max(SHORTEST_INTERVAL)
    }

    fn look(&mut self) {
        match std::mem::replace(&mut self.search, CycleSearch::Idle) {
            CycleSearch::Comparing(round) => self.compare(round),
            CycleSearch::Confirming { cells, period } if cells == self.engine.cells() => {
                self.search = CycleSearch::Found { period }
            }
            // Two different generations had one fingerprint.
            _ => {}
        }
    }
}

impl<E: Engine + Fingerprint> Engine for CycleSkipping<E> {
    fn load(&mut self, cells: &Cells, odd: bool, control: &Control) -> Result<()> {
        self.search = CycleSearch::Idle;
        self.interval = SHORTEST_INTERVAL;
        self.engine.load(cells, odd, control)
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        let to_go = u64::try_from(wanted).unwrap_or(u64::MAX);
        match self.search {
            CycleSearch::Found { period } if to_go >= period => {
                control.poll()?;
                return Ok(wanted - wanted % period);
            }
            CycleSearch::Found { .. } => return self.engine.step(wanted, control),
            CycleSearch::Idle if to_go < FAR.max(self.interval) => return self.engine.step(wanted, control),
            CycleSearch::Idle => self.begin_round(self.engine.fingerprint(), self.interval),
            // To go on would cut later steps at odd places, which wakes every tile.
            _ if to_go < self.until_look => {
                self.search = CycleSearch::Idle;
                return self.engine.step(wanted, control);
            }
            _ => {}
        }
        let done = self.engine.step(&self.until_look.into(), control)?;
        self.until_look -= u64::try_from(&done).expect("an engine runs no further than it is asked to");
        if self.until_look == 0 {
            self.look();
        }
        Ok(done)
    }

    fn cells(&self) -> Cells {
        self.engine.cells()
    }

    fn population(&self) -> u128 {
        self.engine.population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.engine.bounds()
    }

    fn bytes(&self) -> usize {
        self.engine.bytes()
    }

    fn name(&self) -> &'static str {
        self.engine.name()
    }
}
