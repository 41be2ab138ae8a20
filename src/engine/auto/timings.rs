//! How the leading engine has fared since it took over. Times are in seconds.

use num_bigint::BigUint;

/// The first generations say little: every tile is awake, and its memory is touched for the first time.
const FIRST_REVIEW: f64 = 64.0;
/// Reviews come each time that the generations have grown by this factor.
const REVIEW_GROWTH: f64 = 1.5;
/// A step costs the tiles as much as this many more generations, which matters when steps are tiny.
const STEP_OVERHEAD: f64 = 4.0;
/// No tree is much quicker than a step as brief as this, and reading the clock would slow it. So few are timed.
const BRIEF_STEP: f64 = 10e-6;
const UNTIMED_STEPS: u32 = 63;

/// What a step of so many generations counts as.
pub(super) fn work_of(generations: f64) -> f64 {
    generations + STEP_OVERHEAD
}

/// The steps of one engine.
pub(super) struct Timings {
    pub covered: f64,
    /// The time that has gone into a step which is not finished yet.
    pub unfinished: f64,
    next_review: f64,
    seconds_since_review: f64,
    work_since_review: f64,
    /// The length of the last timed step, if the tiles took it and it was brief.
    brief_generations: BigUint,
    /// How many more such steps need no timing.
    untimed_steps: u32,
}

impl Timings {
    pub fn new() -> Self {
        Self {
            covered: 0.0,
            unfinished: 0.0,
            next_review: FIRST_REVIEW,
            seconds_since_review: 0.0,
            work_since_review: 0.0,
            untimed_steps: 0,
            brief_generations: BigUint::ZERO,
        }
    }

    /// Gives all the time that the step has taken.
    pub fn finish_step(&mut self, generations: f64) -> f64 {
        let seconds = std::mem::take(&mut self.unfinished);
        self.covered += generations;
        self.seconds_since_review += seconds;
        self.work_since_review += work_of(generations);
        seconds
    }

    pub fn note_tiled_step(&mut self, generations: &BigUint, seconds: f64) {
        // A browser's clock is coarse, and may not have moved.
        let is_brief = 0.0 < seconds && seconds < BRIEF_STEP;
        self.brief_generations = if is_brief { generations.clone() } else { BigUint::ZERO };
        self.untimed_steps = UNTIMED_STEPS;
    }

    pub fn is_brief(&self, wanted: &BigUint) -> bool {
        *wanted <= self.brief_generations
    }

    /// For a brief step. One that is not timed counts for nothing.
    pub fn may_skip_timing(&mut self) -> bool {
        let may_skip = self.untimed_steps > 0;
        self.untimed_steps -= u32::from(may_skip);
        may_skip
    }

    /// If a review is due, gives the pace since the last one.
    pub fn take_review(&mut self) -> Option<f64> {
        if self.covered < self.next_review {
            return None;
        }
        self.next_review = self.covered * REVIEW_GROWTH;
        Some(std::mem::take(&mut self.seconds_since_review) / std::mem::take(&mut self.work_since_review))
    }
}

/// A population that falls below this share from one review to the next is that of a soup which is burning out.
const BURNING_OUT: f64 = 0.98;

/// Which way a pattern is heading: its population when the tiles took over, and at the last two reviews.
pub(super) struct Trend {
    first: f64,
    previous: f64,
    latest: f64,
    /// The generations from the first to the latest.
    generations: f64,
}

impl Trend {
    pub fn starting_at(population: u128) -> Self {
        let population = population.max(1) as f64;
        Self { first: population, previous: population, latest: population, generations: 0.0 }
    }

    pub fn record(&mut self, population: u128, generations: f64) {
        self.previous = self.latest;
        self.latest = population as f64;
        self.generations = generations;
    }

    /// What so many more generations are expected to take, counted in generations at the present pace.
    pub fn forecast(&self, wanted: f64) -> f64 {
        // A soup's early pace says little about the time that it will take, and it has nothing to learn from yet.
        if self.latest < BURNING_OUT * self.previous {
            return 0.0;
        }
        if self.latest <= self.first {
            return wanted * self.latest / self.first;
        }
        let growth_per_generation = (1.0 - self.first / self.latest) / self.generations;
        wanted * (1.0 + growth_per_generation * wanted / 2.0)
    }
}
