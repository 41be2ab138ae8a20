//! Whether to share long work among threads, decided by timing both ways.
//!
//! Where little happens at once, threads mostly hand nodes to and fro, and one alone is quicker. How little is too
//! little depends on the machine, so the way that is behind gets a short trial now and then.

use std::time::Duration;

const TRIAL_SPELL: Duration = Duration::from_millis(4);
/// The way that is ahead runs for longer between trials the clearer its lead is.
const SHORTEST_SPELL: Duration = Duration::from_millis(8);
const LONGEST_SPELL: Duration = Duration::from_millis(80);
/// One trial says little, since patterns have easy and hard stretches. Each keeps this much of the verdict so far.
const MEMORY: f64 = 0.75;
const FIRST_ADVANTAGE: f64 = 0.25;

/// The timings so far, and the spell that is being timed.
pub(super) struct Sharing {
    /// The logarithms of how many times quicker sharing was, summed with the older ones fading.
    advantage: f64,
    /// During a trial, the seconds that a future took in the spell before.
    cost_to_beat: Option<f64>,
    spent: Duration,
    found: u64,
}

impl Sharing {
    pub fn new() -> Self {
        Self { advantage: FIRST_ADVANTAGE, cost_to_beat: None, spent: Duration::ZERO, found: 0 }
    }

    /// Whether the present spell is on one thread.
    pub fn is_solo(&self) -> bool {
        let is_solo_ahead = self.advantage < 0.0;
        if self.cost_to_beat.is_some() { !is_solo_ahead } else { is_solo_ahead }
    }

    fn spell(&self) -> Duration {
        match self.cost_to_beat {
            Some(_) => TRIAL_SPELL,
            None => LONGEST_SPELL.mul_f64(self.advantage.abs().min(1.0)).max(SHORTEST_SPELL),
        }
    }

    /// Notes how many futures were found in some of the present spell, which may end it.
    pub fn record(&mut self, time: Duration, found: u64) {
        self.spent += time;
        self.found += found;
        if self.spent < self.spell() {
            return;
        }
        let cost = self.spent.as_secs_f64() / self.found.max(1) as f64;
        let was_solo = self.is_solo();
        match self.cost_to_beat.take() {
            None => self.cost_to_beat = Some(cost),
            Some(other_cost) => {
                let speed_up = if was_solo { cost / other_cost } else { other_cost / cost };
                self.advantage = MEMORY * self.advantage + speed_up.ln();
            }
        }
        self.spent = Duration::ZERO;
        self.found = 0;
    }
}
