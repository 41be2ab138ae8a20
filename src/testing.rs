//! Helpers shared by the unit tests.

use rand::{RngExt, SeedableRng};

use crate::pattern::{Cells, Pattern};
use crate::support::geometry::{Position, Rect};

pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// Checks a property on the same random inputs in every run, and names the seed that fails.
pub fn for_each_seed(seeds: u64, mut check: impl FnMut(&mut Random)) {
    struct NameOnPanic(u64);
    impl Drop for NameOnPanic {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("failed at seed {}", self.0);
            }
        }
    }
    for seed in 0..seeds {
        let _name = NameOnPanic(seed);
        check(&mut Random::seed_from_u64(seed));
    }
}

pub fn random_rect(random: &mut Random, reach: i64) -> Rect {
    let mut corner = || (random.random_range(-reach..=reach), random.random_range(-reach..=reach));
    Rect::spanning(corner(), corner())
}

pub fn random_cells(random: &mut Random, area: Rect, states: u16) -> Cells {
    let density = random.random_range(0.05..0.6);
    let cells = area.positions().filter_map(|position| {
        // Mostly state 1, so that there is life among the other states.
        let state = if random.random_bool(0.8) { 1 } else { random.random_range(1..states) as u8 };
        random.random_bool(density).then_some((position, state))
    });
    Cells::from_states(cells).unwrap()
}

pub fn pattern(text: &str) -> Pattern {
    text.parse().unwrap()
}

pub fn listed(cells: &Cells) -> Vec<(Position, u8)> {
    cells.iter().collect()
}
