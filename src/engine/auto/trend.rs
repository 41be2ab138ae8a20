//! Which way a pattern is heading, from what the tiles have seen of it.

use crate::engine::Tiled;

/// The first passes say little: every tile is awake, and its memory is touched for the first time.
const WARM_UP_GENERATIONS: f64 = 24.0;

#[derive(Clone, Copy)]
struct Sample {
    generations: f64,
    awake: f64,
    population: f64,
}

#[derive(Default)]
pub(super) struct Trend {
    /// The generations that the tiles have run.
    pub covered: f64,
    awake: f64,
    /// The last two samples. One is taken whenever the generations have doubled.
    earlier: Option<Sample>,
    later: Option<Sample>,
}

impl Trend {
    pub fn record(&mut self, tiles: &Tiled, generations: f64) {
        (self.covered, self.awake) = (self.covered + generations, tiles.awake() as f64);
        if self.covered >= self.later.map_or(WARM_UP_GENERATIONS, |later| 2.0 * later.generations) {
            let sample = Sample { generations: self.covered, awake: self.awake, population: tiles.population() as f64 };
            self.earlier = self.later.replace(sample);
        }
    }

    pub fn is_known(&self) -> bool {
        self.earlier.is_some()
    }

    /// Whether the population is falling, as that of a soup does for as long as it is chaotic.
    pub fn is_burning_out(&self) -> bool {
        self.earlier.zip(self.later).is_some_and(|(earlier, later)| later.population < 0.98 * earlier.population)
    }

    /// How many times slower the tiles will be after so many more generations. A pattern that has clearly grown is
    /// taken to go on at the same rate.
    pub fn growth_over(&self, generations: f64) -> f64 {
        let Some(earlier) = self.earlier.filter(|earlier| self.awake > 1.25 * earlier.awake) else { return 1.0 };
        1.0 + (1.0 - earlier.awake / self.awake) * generations / (self.covered - earlier.generations)
    }
}
