//! How long the next step should be, and whether the goal can be reached at all within the cap.

use std::time::Duration;

use num_bigint::BigUint;

/// After a step as quick as this, the next may be longer than usual.
const QUICK_STEP: Duration = Duration::from_micros(500);
/// A pattern is often costly at first and cheap later, so this many collections are always granted.
const COLLECTIONS_GRANTED: u64 = 512;
/// Even under the smallest cap, this many would take most of an hour.
const HOPELESS_COLLECTIONS: u64 = 1 << 20;

/// What has happened since the cells were loaded.
///
/// Steps grow with the distance covered, so that there is always a recent generation to stop at, and yet most of the
/// way goes in long steps, which are what HashLife is good at.
pub(super) struct Pace {
    first_stride: usize,
    /// The longest next step.
    pub stride: BigUint,
    /// The generations since a step last had to be shortened.
    run_up: BigUint,
    pub covered: BigUint,
    /// How often the store has been full, with no room to grow.
    pub collections: u64,
}

impl Pace {
    pub fn new(first_stride: usize) -> Self {
        Self {
            first_stride,
            stride: first_stride.into(),
            run_up: BigUint::ZERO,
            covered: BigUint::ZERO,
            collections: 0,
        }
    }

    pub fn next_step(&self, wanted: &BigUint) -> BigUint {
        wanted.min(&self.stride).clone()
    }

    pub fn record_step(&mut self, generations: &BigUint, time: Duration) {
        self.covered += generations;
        self.run_up += generations;
        self.stride.clone_from(&self.run_up);
        if time < QUICK_STEP {
            self.stride *= 3u8;
        }
    }

    /// After a step that did not fit: a shorter one holds less of the result at once. False if it was short already.
    pub fn shorten(&mut self, failed: &BigUint) -> bool {
        if *failed <= self.first_stride.into() {
            return false;
        }
        self.stride = (failed >> 4u8).max(1u8.into());
        self.run_up = BigUint::ZERO;
        true
    }

    pub fn record_collection(&mut self) {
        self.collections += 1;
    }

    pub fn is_hopeless(&self, wanted: &BigUint) -> bool {
        is_hopeless(self.collections, &(&self.covered + self.next_step(wanted)), wanted)
    }
}

/// Whether so much is being forgotten and worked out again that, at this rate, the goal will never be reached.
pub(in crate::engine) fn is_hopeless(collections: u64, covered: &BigUint, wanted: &BigUint) -> bool {
    collections > COLLECTIONS_GRANTED && wanted * collections > covered * HOPELESS_COLLECTIONS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_step_is_never_of_no_generations() {
        let mut pace = Pace::new(8);
        assert!(pace.shorten(&15u8.into()));
        assert_eq!(pace.next_step(&100u8.into()), 1u8.into());
    }
}
