//! Chooses between the tiles and a tree, which is HashLife or StreamLife, by measuring them.
//!
//! The tiles' speed is easy to predict: what they took for the last generations, they will take for the next. A tree's
//! is not. It gains only once it has learnt the pattern, and then it may be a million times faster, or several times
//! slower. So `auto` runs the tiles, and now and then gives the tree a trial within a time budget.
//!
//! The budget is a small share of the time spent so far and of the time that the tiles would still need. A trial starts
//! with half of what is left of it as its allowance. After each step of the tree, the time that it saved beside the
//! tiles is added to the allowance, or the time that it lost is taken off. The tree leads until nothing is left. A big
//! loss counts several times over, so chaos ends a trial early.
//!
//! For example, a soup that needs a second on the tiles can afford a trial of well under a tenth of one. A gun that is
//! to run for 10^12 generations would keep the tiles busy for years, so the tree is tried at once, wins, and stays.
//!
//! Only one engine holds the pattern at a time, and the generations of a trial count like any others. Beyond that:
//!
//! - A pattern that looks engineered starts on the tree, and so does a rule that has no circuit (`contenders`).
//! - The forecast of the tiles' time grows with the population, and is nothing while a soup is burning out (`timings`).
//! - An engine that runs out of memory gives way to the other, unless the tiles would take for ever (`budget`).
//! - Very brief steps stay on the tiles, and few of them are timed.
//!
//! The policy sees engines and time only through `Contenders`, so its tests use engines with set costs.

mod budget;
mod contenders;
#[cfg(test)]
mod tests;
mod timings;

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use web_time::Instant;

use super::{Control, Engine};
use crate::pattern::Cells;
use crate::support::error::{ErrorKind, Result};
use crate::support::geometry::Rect;
use budget::{Budget, Outlook, STARTUP_SECONDS, TreeTrial};
use contenders::Contenders;
pub(super) use contenders::FastEngines;
use timings::{Timings, Trend, work_of};

/// A tree that is this many times quicker than the tiles are believed to be is left in peace.
const CLEAR_LEAD: f64 = 10.0;
/// Two passes of the tiles, after which those that can sleep do.
const GENERATIONS_TO_TIME: u8 = 16;

/// Which kind of engine runs.
enum Leader {
    Tiles,
    Tree(TreeTrial),
}

/// The engine that moves between the others.
pub(super) struct Auto<C> {
    contenders: C,
    engine: Box<dyn Engine>,
    leader: Leader,
    /// The cells, until the engine has been loaded with them.
    unloaded: Option<Cells>,
    budget: Budget,
    timings: Timings,
    trend: Trend,
}

/// Past this a goal is as good as endless, and products of it stay finite.
fn real(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(1e100)
}

impl<C: Contenders> Auto<C> {
    pub fn new(contenders: C) -> Result<Self> {
        Ok(Self {
            engine: contenders.tiles()?,
            leader: Leader::Tiles,
            unloaded: None,
            budget: Budget::new(contenders.costs(), 0),
            timings: Timings::new(),
            trend: Trend::starting_at(0),
            contenders,
        })
    }

    fn tree_leads(&self) -> bool {
        matches!(self.leader, Leader::Tree(_))
    }

    /// Counts the time since `started` as spent, and gives it.
    fn spend_since(&mut self, started: Instant) -> f64 {
        let seconds = (self.contenders.now() - started).as_secs_f64();
        self.budget.spent += seconds;
        seconds
    }

    /// Drops the leader for an empty engine of the other kind, so that the two never hold memory at once.
    fn change_leader(&mut self, cells: Cells) -> Result<()> {
        if self.tree_leads() {
            self.engine = self.contenders.tiles()?;
            self.leader = Leader::Tiles;
        } else {
            self.engine = self.contenders.tree(&cells)?;
            self.leader = Leader::Tree(TreeTrial::default());
        }
        self.unload(cells);
        Ok(())
    }

    fn unload(&mut self, cells: Cells) {
        self.unloaded = Some(cells);
        self.timings = Timings::new();
    }

    /// Loads the engine if it is new. A load cannot be taken up again, so no deadline stops it.
    fn load_leader(&mut self, wanted: f64, control: &Control) -> Result<()> {
        let Some(cells) = &self.unloaded else { return Ok(()) };
        let started = self.contenders.now();
        self.engine.load(cells, false, &control.without_deadline())?;
        match &mut self.leader {
            Leader::Tiles => self.trend = Trend::starting_at(cells.population()),
            Leader::Tree(trial) => *trial = self.budget.begin_trial(self.trend.forecast(wanted)),
        }
        self.unloaded = None;
        self.spend_since(started);
        Ok(())
    }

    /// Hands over to the other engine after the leader has lost, or has run out of memory.
    fn give_way(&mut self) -> Result<()> {
        match &self.leader {
            Leader::Tiles => self.budget.tiled_pace = f64::INFINITY,
            Leader::Tree(trial) => self.budget.record_loss(trial.loss()),
        }
        self.change_leader(self.cells())
    }

    /// Gives the tree a trial if that can be afforded.
    fn review_tiles(&mut self, pace: f64, wanted: f64) -> Result<()> {
        self.budget.tiled_pace = pace;
        self.trend.record(self.engine.population(), self.timings.covered);
        let to_go = self.trend.forecast(wanted);
        if !self.budget.affords_trial(to_go) {
            return Ok(());
        }
        let cells = self.engine.cells();
        self.budget.set_leaves(cells.occupied().leaves());
        if self.budget.affords_trial(to_go) { self.change_leader(cells) } else { Ok(()) }
    }

    /// Brings what is believed of the tiles up to date, unless the tree is too far ahead for that to matter.
    fn review_tree(&mut self, pace: f64, wanted: &BigUint, control: &Control) {
        if CLEAR_LEAD * pace < self.budget.tiled_pace {
            return;
        }
        let started = self.contenders.now();
        let cells = self.engine.cells();
        self.budget.extrapolate_to(cells.occupied().leaves());
        if CLEAR_LEAD * pace < self.budget.tiled_pace || !self.budget.affords_trial(0.0) {
            return;
        }
        // If the tiles do not fit beside the tree, the belief has to do.
        if let Ok(tiled_pace) = self.time_tiles(&cells, wanted, control) {
            self.budget.tiled_pace = tiled_pace;
            self.leader = Leader::Tree(self.budget.begin_trial(real(wanted)));
        }
        let seconds = self.spend_since(started);
        self.budget.record_loss(seconds);
    }

    /// The tiles' pace on a copy of the cells. The tree keeps all that it has learnt.
    fn time_tiles(&self, cells: &Cells, wanted: &BigUint, control: &Control) -> Result<f64> {
        let memory = control.memory.saturating_sub(self.engine.bytes());
        let control = Control { memory, ..control.without_deadline() };
        let mut tiles = self.contenders.tiles()?;
        tiles.load(cells, false, &control)?;
        let generations = wanted.clone().min(GENERATIONS_TO_TIME.into());
        // The first two steps let tiles fall asleep, however short they are.
        tiles.step(&generations, &control)?;
        tiles.step(&generations, &control)?;
        let started = self.contenders.now();
        let done = tiles.step(&generations, &control)?;
        Ok((self.contenders.now() - started).as_secs_f64() / work_of(real(&done)))
    }

    fn review(&mut self, wanted: &BigUint, control: &Control) -> Result<()> {
        if self.unloaded.is_some() {
            return Ok(());
        }
        match self.timings.take_review() {
            Some(pace) if self.tree_leads() => self.review_tree(pace, wanted, control),
            Some(pace) => self.review_tiles(pace, real(wanted))?,
            None => {}
        }
        match &self.leader {
            Leader::Tree(trial) if trial.is_exhausted() => self.give_way(),
            _ => Ok(()),
        }
    }

    /// When to break off the tree's step. Its first may be of any length, and a later one is about as long as all
    /// before it.
    fn limit_for_step(&self, wanted: f64, now: Instant) -> Option<Instant> {
        let Leader::Tree(trial) = &self.leader else { return None };
        let patience = |generations: f64| trial.patience(self.budget.tiled_pace * work_of(generations));
        let seconds = if self.timings.covered == 0.0 {
            // It is mostly learning, and the tiles' pace may be only a guess.
            STARTUP_SECONDS + patience(wanted)
        } else {
            patience(wanted.min(self.timings.covered))
        };
        let seconds = (seconds - self.timings.unfinished).max(0.0);
        now.checked_add(Duration::try_from_secs_f64(seconds).ok()?)
    }

    /// One step of the leader. `None` if it is the tree, and has used up its allowance on the way.
    fn lead(&mut self, wanted: &BigUint, control: &Control) -> Result<Option<BigUint>> {
        self.load_leader(real(wanted), control)?;
        let started = self.contenders.now();
        let limit = self.limit_for_step(real(wanted), started);
        let deadline = [control.deadline, limit].into_iter().flatten().min();
        let outcome = self.engine.step(wanted, &Control { deadline, ..*control });
        self.timings.unfinished += self.spend_since(started);
        match outcome {
            Ok(done) => {
                let seconds = self.timings.finish_step(real(&done));
                match &mut self.leader {
                    Leader::Tiles => self.timings.note_tiled_step(&done, seconds),
                    Leader::Tree(trial) => {
                        trial.settle(seconds, self.budget.tiled_pace * work_of(real(&done)), self.budget.spent)
                    }
                }
                Ok(Some(done))
            }
            Err(error) => {
                let is_past_limit = limit.is_some_and(|limit| self.contenders.now() >= limit);
                let was_broken_off = error.kind() == ErrorKind::Cancelled && is_past_limit && !control.is_cancelled();
                if was_broken_off { Ok(None) } else { Err(error) }
            }
        }
    }
}

impl<C: Contenders> Engine for Auto<C> {
    /// An engine of the right kind is kept, with all that it has learnt. The rules of `auto` do not mind the parity.
    fn load(&mut self, cells: &Cells, _odd: bool, _control: &Control) -> Result<()> {
        self.budget = Budget::new(self.contenders.costs(), cells.occupied().leaves());
        self.trend = Trend::starting_at(cells.population());
        self.unload(cells.clone());
        if self.tree_leads() != self.contenders.favours_tree(cells) {
            self.change_leader(cells.clone())?;
        } else if self.tree_leads() && !self.contenders.is_right_tree(&*self.engine, cells) {
            self.engine = self.contenders.tree(cells)?;
        }
        Ok(())
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        if !self.timings.is_brief(wanted) {
            self.review(wanted, control)?;
        } else if self.timings.may_skip_timing() {
            match self.engine.step(wanted, control) {
                Err(error) if error.kind() == ErrorKind::Memory => {}
                outcome => return outcome,
            }
        }
        let mut one_is_out_of_memory = false;
        loop {
            match self.lead(wanted, control) {
                Ok(Some(done)) => return Ok(done),
                Ok(None) => {}
                // The other may fit: a tree suits what repeats, and the tiles what does not.
                Err(error) if error.kind() == ErrorKind::Memory && !one_is_out_of_memory => {
                    if self.tree_leads() && self.budget.record_lack_of_memory(real(wanted)) == Outlook::Hopeless {
                        return Err(error);
                    }
                    one_is_out_of_memory = true;
                }
                Err(error) => return Err(error),
            }
            self.give_way()?;
        }
    }

    fn cells(&self) -> Cells {
        self.unloaded.clone().unwrap_or_else(|| self.engine.cells())
    }

    fn population(&self) -> u128 {
        self.unloaded.as_ref().map_or_else(|| self.engine.population(), Cells::population)
    }

    fn bounds(&self) -> Option<Rect> {
        self.unloaded.as_ref().map_or_else(|| self.engine.bounds(), Cells::bounds)
    }

    fn bytes(&self) -> usize {
        self.engine.bytes()
    }

    fn name(&self) -> &'static str {
        self.engine.name()
    }
}
