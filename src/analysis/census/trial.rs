//! Watches one soup until it is proved to have settled or to grow for ever, or passes a limit.
//!
//! Nearly all soups fall asleep in a field. The population of the others is sampled for a rhythm, which says when a
//! proof is worth trying. Those that outgrow the field go on in an ordinary universe.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::running::RunningSoup;
use crate::analysis::identify::runner::Runner;
use crate::analysis::objects::ash::Ash;
use crate::analysis::objects::growth;
use crate::analysis::objects::rhythm::{Listener, Rhythm};
use crate::analysis::objects::separator::{Inquiry, Separator};
use crate::analysis::objects::shape::{Cell, Shape, cells_of, shape_of};
use crate::analysis::{divisors, without_report};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::universe::Universe;

/// A soup that passes either of these is unresolved after one last look.
pub(super) const MOST_GENERATIONS: u64 = 1 << 16;
pub(crate) const MOST_CELLS: u128 = 1 << 15;
/// A multiple of the commonest periods, and of the engines' passes.
const SAMPLE_INTERVAL: u64 = 24;
/// Before this age, running an oscillator on costs less than sampling every soup in a field.
const FIRST_SAMPLE_IN_FIELD: u64 = 64 * SAMPLE_INTERVAL;
/// So long is a soup sampled at a stretch. Between stretches it leaps to a multiple of its age, which suits HashLife.
const CLOSE_LOOK: u64 = 352 * SAMPLE_INTERVAL;

/// What became of a soup.
pub(crate) enum Outcome {
    /// The objects that it was at this age.
    Settled {
        ash: Ash,
        age: u64,
    },
    /// The codes of its guns and puffers, and of the objects that are not their output.
    Grows(Vec<Arc<str>>),
    Unresolved,
}

/// The search for a rhythm in one soup, and when a proof may next be tried.
pub(super) struct Watch {
    was_asleep: bool,
    listener: Listener,
    failures: u64,
    next_try: u64,
}

impl Watch {
    pub fn new() -> Self {
        Self { was_asleep: false, listener: Listener::new(), failures: 0, next_try: 0 }
    }

    fn sample(&mut self, population: u128, age: u64) -> Option<Rhythm> {
        let rhythm = self.listener.hear(population as i64)?;
        (age >= self.next_try && rhythm.gain >= 0).then_some(rhythm)
    }
}

/// The settling of one soup. It is only looked at in generations of one parity.
pub(super) struct Trial<'a> {
    pub rule: Rule,
    pub odd: bool,
    pub separator: &'a mut Separator,
    pub runner: Runner<'a>,
    pub watch: &'a mut Watch,
}

impl Trial<'_> {
    fn pattern(&self, shape: &[Cell]) -> Result<Pattern> {
        Ok(Pattern { generation: u8::from(self.odd).into(), ..Pattern::new(cells_of(shape)?, self.rule) })
    }

    /// Is to be called after every pass.
    pub fn look_in_field(&mut self, running: &RunningSoup) -> Result<Option<Outcome>> {
        let age = running.age;
        let was_asleep = std::mem::replace(&mut self.watch.was_asleep, running.is_asleep());
        if running.is_asleep()
            && !was_asleep
            && let Some(ash) = running.settled(self.separator, 64)?
        {
            return Ok(Some(Outcome::Settled { ash, age }));
        }
        if age < FIRST_SAMPLE_IN_FIELD || !age.is_multiple_of(SAMPLE_INTERVAL) {
            return Ok(None);
        }
        let population = running.steadied_population() as u128;
        if population > MOST_CELLS {
            return Ok(Some(Outcome::Unresolved));
        }
        match self.watch.sample(population, age) {
            Some(rhythm) => self.try_proof(running.shape(), age, rhythm),
            None => Ok(None),
        }
    }

    /// Goes on from the cells that the soup has at some age.
    pub fn run_in_universe(&mut self, universe: &mut Universe, shape: &[Cell], mut age: u64) -> Result<Outcome> {
        universe.replace(self.pattern(shape)?)?;
        loop {
            let look_until = age + CLOSE_LOOK;
            let mut last_population = 0;
            let mut leap_factor = 2;
            while age < look_until {
                let step = SAMPLE_INTERVAL - age % SAMPLE_INTERVAL;
                self.runner.advance(universe, step)?;
                age += step;
                let population = universe.population();
                if population > MOST_CELLS {
                    return Ok(Outcome::Unresolved);
                }
                if let Some(rhythm) = self.watch.sample(population, age)
                    && let Some(outcome) = self.try_proof(shape_of(&universe.pattern().cells), age, rhythm)?
                {
                    return Ok(outcome);
                }
                // Such crashes come from replicators, which never find a rhythm.
                if age > FIRST_SAMPLE_IN_FIELD && last_population > population + population / 8 + 128 {
                    leap_factor = 5;
                    break;
                }
                last_population = population;
            }
            if age >= MOST_GENERATIONS {
                return Ok(Outcome::Unresolved);
            }
            let target = (leap_factor * age).min(MOST_GENERATIONS).next_multiple_of(SAMPLE_INTERVAL);
            if !leap(universe, target - age)? {
                return Ok(Outcome::Unresolved);
            }
            age = target;
            self.watch.listener = Listener::new();
        }
    }

    fn try_proof(&mut self, shape: Shape, age: u64, rhythm: Rhythm) -> Result<Option<Outcome>> {
        let period = rhythm.lag * SAMPLE_INTERVAL;
        let failures = self.watch.failures;
        self.watch.failures += 1;
        if rhythm.gain == 0 {
            self.watch.next_try = age + (failures + 1).pow(2) * SAMPLE_INTERVAL;
            self.settled(&shape, age, period.max(32 + failures * failures).min(2048))
        } else {
            self.watch.next_try = age + age / 4;
            self.growing(&shape, age, period, rhythm.gain, if failures < 3 { 16 } else { 64 })
        }
    }

    fn settled(&mut self, shape: &[Cell], age: u64, longest_period: u64) -> Result<Option<Outcome>> {
        let inquiry = Inquiry { generation: self.odd.into(), longest_period };
        Ok(self.separator.settled(shape, inquiry, &without_report)?.map(|ash| Outcome::Settled { ash, age }))
    }

    /// The population gains `gain` in `period`.
    fn growing(&mut self, shape: &[Cell], age: u64, period: u64, gain: i64, longest: u64) -> Result<Option<Outcome>> {
        let start = self.pattern(shape)?;
        // A source may repeat more often than the samples show, or less often, since it can come back mirrored.
        let mut laps = Vec::new();
        let mut universe = self.runner.start(&start)?;
        let mut elapsed = 0;
        for lap in divisors(period) {
            self.runner.advance(&mut universe, lap - elapsed)?;
            elapsed = lap;
            // Spaceships of other periods may be a few cells off.
            let repeats = (period / lap) as i64;
            let lap_gain = universe.population() as i64 - shape.len() as i64;
            if gain % repeats == 0 && (lap_gain - gain / repeats).abs() <= 4 {
                laps.extend([lap, 2 * lap]);
            }
        }
        laps.extend([period, 2 * period, 4 * period]);
        laps.sort_unstable();
        laps.dedup();
        let Some(growth) = growth::prove(&start, laps, longest, self.separator, &self.runner)? else { return Ok(None) };
        let mut codes: Vec<_> = growth.other_objects(age + growth.lap).map(|object| object.apgcode().clone()).collect();
        for source in &growth.sources {
            let Some(code) = growth.code_of(source, &self.runner)? else { return Ok(None) };
            codes.push(code.into());
        }
        Ok(Some(Outcome::Grows(codes)))
    }
}

/// Runs many generations at once, unless the soup explodes on the way. Where an engine stops to look depends on
/// timing, so that is judged by a population from which there is no coming back.
fn leap(universe: &mut Universe, generations: u64) -> Result<bool> {
    let has_exploded = AtomicBool::new(false);
    let look = |universe: &Universe| has_exploded.store(universe.population() > 16 * MOST_CELLS, Ordering::Relaxed);
    let outcome = universe.advance_reporting(&generations.into(), &has_exploded, look);
    if has_exploded.into_inner() { Ok(false) } else { outcome.map(|()| true) }
}
