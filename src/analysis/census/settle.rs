//! Settles a series of soups on one thread, many at a time.

use super::running::RunningSoup;
use super::trial::{MOST_GENERATIONS, Outcome, Trial, Watch};
use crate::analysis::identify::runner::Runner;
use crate::analysis::objects::ash::Ash;
use crate::analysis::objects::separator::Separator;
use crate::analysis::objects::shape::{Cell, Shape, cells_of, shape_of};
use crate::engine::{Options, SoupBatch};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::progress::Progress;
use crate::universe::Universe;

/// Guesses at how long a soup's settling took to notice. The first is enough for all but a few.
const DELAYS: [u64; 3] = [384, 96, 16];

/// A soup to settle, and what its owner knows it by.
pub(super) struct Specimen<T> {
    pub label: T,
    pub shape: Shape,
    /// The parity of its generation.
    pub odd: bool,
}

/// What one thread needs to settle soup after soup.
pub(super) struct Settler {
    judge: Judge,
    /// For the rules that fields can run.
    fields: Option<(SoupBatch, Vec<RunningSoup>)>,
}

/// What the trials of all soups share.
struct Judge {
    rule: Rule,
    options: Options,
    separator: Separator,
    universe: Universe,
    never_cancelled: Progress,
}

impl Judge {
    fn look_in_field(&mut self, running: &RunningSoup, watch: &mut Watch) -> Result<Option<Outcome>> {
        let runner = Runner { options: self.options, progress: &self.never_cancelled, deadline: None };
        Trial { rule: self.rule, odd: false, separator: &mut self.separator, runner, watch }.look_in_field(running)
    }

    fn run_in_universe(&mut self, shape: &[Cell], odd: bool, age: u64, watch: &mut Watch) -> Result<Outcome> {
        let runner = Runner { options: self.options, progress: &self.never_cancelled, deadline: None };
        let mut trial = Trial { rule: self.rule, odd, separator: &mut self.separator, runner, watch };
        trial.run_in_universe(&mut self.universe, shape, age)
    }
}

impl Settler {
    pub fn new(rule: Rule, options: Options) -> Result<Self> {
        let universe = Universe::with_options(Pattern::new(Default::default(), rule), options)?;
        let judge =
            Judge { rule, options, separator: Separator::new(&rule)?, universe, never_cancelled: Progress::default() };
        let fields = SoupBatch::new(rule, &options).map(|batch| {
            let running_soups = (0..SoupBatch::FIELDS).map(|_| RunningSoup::new(batch.empty_field())).collect();
            (batch, running_soups)
        });
        Ok(Self { judge, fields })
    }

    /// Takes every soup, and hands each back with its outcome, in no set order.
    pub fn settle_all<T>(
        &mut self,
        soups: impl Iterator<Item = Specimen<T>>,
        mut done: impl FnMut(T, Outcome),
    ) -> Result<()> {
        let judge = &mut self.judge;
        let mut soups = soups.fuse();
        let Some((batch, running_soups)) = &mut self.fields else {
            for Specimen { label, shape, odd } in soups {
                done(label, judge.run_in_universe(&shape, odd, 0, &mut Watch::new())?);
            }
            return Ok(());
        };
        let mut occupants: Vec<Option<(T, Watch)>> = running_soups.iter().map(|_| None).collect();
        loop {
            for (running, occupant) in running_soups.iter_mut().zip(&mut occupants) {
                // Until the field has a soup that is ready for a pass, or there are no more.
                while occupant.is_none() || running.age >= MOST_GENERATIONS || !running.prepare(&mut judge.separator) {
                    if let Some((label, mut watch)) = occupant.take() {
                        done(label, judge.run_in_universe(&running.shape(), false, running.age, &mut watch)?);
                    }
                    let Some(Specimen { label, shape, odd }) = soups.next() else { break };
                    if (odd && judge.rule.strobes()) || !running.start(&shape) {
                        done(label, judge.run_in_universe(&shape, odd, 0, &mut Watch::new())?);
                    } else {
                        *occupant = Some((label, Watch::new()));
                    }
                }
            }
            if occupants.iter().all(Option::is_none) {
                return Ok(());
            }
            let occupied = running_soups.iter_mut().zip(&occupants).filter(|(_, occupant)| occupant.is_some());
            RunningSoup::advance_all(occupied.map(|(running, _)| running), batch);
            for (running, occupant) in running_soups.iter().zip(&mut occupants) {
                if let Some((_, watch)) = occupant
                    && let Some(outcome) = judge.look_in_field(running, watch)?
                    && let Some((label, _)) = occupant.take()
                {
                    done(label, outcome);
                }
            }
        }
    }

    /// When a soup stabilises, given that it was found to be `ash` at the age of `age`.
    pub fn lifespan(&mut self, soup: &Pattern, ash: &Ash, age: u64) -> Result<u64> {
        let Judge { options, separator, never_cancelled, .. } = &mut self.judge;
        let runner = Runner { options: *options, progress: never_cancelled, deadline: None };
        // That is seldom long before it was noticed, and a field gets there sooner than a universe.
        if let Some((batch, running_soups)) = &mut self.fields
            && let running = &mut running_soups[0]
            && !soup.is_odd()
            && running.start(&shape_of(&soup.cells))
        {
            let mut last_unsettled = None;
            for delay in DELAYS {
                while running.age + delay < age && running.advance(separator, batch) {}
                let shape = running.shape();
                if shape == ash.at(running.age as i64 - age as i64) {
                    break;
                }
                last_unsettled = Some((running.age, shape));
            }
            if let Some((late_age, shape)) = last_unsettled {
                let late = Pattern { cells: cells_of(&shape)?, ..soup.clone() };
                return Ok(late_age + runner.lifespan(&late, ash, age - late_age)?);
            }
        }
        runner.lifespan(soup, ash, age)
    }
}
