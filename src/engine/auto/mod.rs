//! Chooses the fastest engine by measuring them.
//!
//! The tiles and the GPU are *steady*: what they took for the last generations, they will take for the next. So a short
//! *race* on copies of the pattern finds the faster of them, which sets the pace to beat. A *tree*, which is HashLife or
//! StreamLife, gains only once it has learnt the pattern, and may then be a million times faster or several times
//! slower. So it gets a *trial*: it takes over the run with an allowance of time, which grows by what it saves and
//! shrinks by what it loses, and it leads until nothing is left. If glider streams appear while HashLife leads,
//! StreamLife races it. Races and lost trials are paid from one `budget`, a small share of the time that the whole run is
//! expected to take. An engine that runs out of memory gives way to the next.
//!
//! For example, a soup that needs a second on the tiles can afford neither. A gun that is to run for 10^12 generations
//! would keep the tiles busy for years, so a tree is tried at once, wins, and stays.
//!
//! The policy sees engines and time only through `Candidates`, so its tests use engines with set costs.

mod budget;
mod candidates;
#[cfg(test)]
mod tests;

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};
use web_time::Instant;

use super::{Control, Engine};
use crate::pattern::Cells;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::geometry::Rect;
use budget::{Budget, Trial};
pub(super) use candidates::FastEngines;
use candidates::{Candidate, Candidates};

/// The generations before an engine is first reviewed. In these every tile is awake, and touches new memory.
const FIRST_REVIEW: f64 = 64.0;
/// A soup is burning out if its population falls below this share from one review to the next.
const BURNING_OUT: f64 = 0.98;
/// The GPU has to be this many times quicker than the tiles to win a race, and StreamLife than HashLife.
const WINNING_MARGIN: f64 = 2.0;
/// A tree that is this many times quicker than the pace to beat is raced no more.
const CLEAR_LEAD: f64 = 10.0;
/// No engine is much quicker than a step of so many seconds, and reading the clock would slow it.
const BRIEF_STEP: f64 = 10e-6;
/// The generations of each of a race's three laps. The first two let tiles fall asleep, and the last is timed.
const LAP: u8 = 16;

/// The engine that moves between the others.
pub(super) struct Auto<C> {
    candidates: C,
    leader: Candidate,
    engine: Box<dyn Engine>,
    /// The cells, until the engine has been loaded with them.
    unloaded: Option<Cells>,
    odd: bool,
    /// The engine whose pace the budget has, and which takes over from a tree that loses.
    steady: Candidate,
    /// Those that have run out of memory since the last trial began.
    too_large: Vec<Candidate>,
    /// False for good once the GPU has given other cells than the tiles.
    trusts_gpu: bool,
    budget: Budget,
    trial: Trial,
    record: Record,
}

/// How the leader has fared since it took over.
#[derive(Default)]
struct Record {
    generations: f64,
    /// The generations, and the seconds spent, at the last review.
    reviewed: (f64, f64),
    /// The seconds that have gone into a step which is not finished yet.
    unfinished: f64,
    first_population: f64,
    reviewed_population: f64,
    /// The length of the last timed step if it was brief, and how many such steps there have been since.
    brief: (BigUint, u8),
}

/// Past this a goal is as good as endless, and products of it stay finite.
fn real(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(1e100)
}

impl<C: Candidates> Auto<C> {
    pub fn new(candidates: C) -> Result<Self> {
        Ok(Self {
            leader: Candidate::Tiles,
            engine: candidates.create(Candidate::Tiles, &Cells::default())?,
            unloaded: None,
            odd: false,
            steady: Candidate::Tiles,
            too_large: Vec::new(),
            trusts_gpu: true,
            budget: Budget::default(),
            trial: Trial::default(),
            record: Record::default(),
            candidates,
        })
    }

    fn seconds_since(&self, started: Instant) -> f64 {
        (self.candidates.now() - started).as_secs_f64()
    }

    /// The old leader is dropped before the new one is loaded, so each has the whole memory cap. One that stays keeps
    /// all that it has learnt.
    fn hand_over(&mut self, next: Candidate, cells: Cells) -> Result<()> {
        if next != self.leader {
            self.engine = self.candidates.create(next, &cells)?;
            self.leader = next;
        }
        if !next.is_tree() {
            self.steady = next;
        }
        self.record = Record::default();
        self.unloaded = Some(cells);
        Ok(())
    }

    fn tree_for(&self, cells: &Cells) -> Candidate {
        let suits_streamlife = !self.too_large.contains(&Candidate::StreamLife) && self.candidates.has_streams(cells);
        if suits_streamlife { Candidate::StreamLife } else { Candidate::HashLife }
    }

    /// Looks for a better engine each time that the leader's generations have grown by half.
    fn review(&mut self, wanted: &BigUint, control: &Control) -> Result<()> {
        let Record { generations, reviewed: (generations_then, spent_then), .. } = self.record;
        if generations >= FIRST_REVIEW.max(1.5 * generations_then) {
            let (seconds, covered) = (self.budget.spent - spent_then, generations - generations_then);
            if self.leader.is_tree() {
                self.review_tree(seconds, covered, wanted, control)?;
            } else {
                self.budget.pace = seconds / covered;
                self.review_steady(wanted, control)?;
            }
            if self.unloaded.is_none() {
                self.record.reviewed = (generations, self.budget.spent);
            }
        }
        if self.leader.is_tree() && self.unloaded.is_none() && self.trial.is_lost() { self.end_trial() } else { Ok(()) }
    }

    /// A tree comes first, unless the pattern is a soup that has nothing to learn from yet. The GPU is for chaos.
    fn review_steady(&mut self, wanted: &BigUint, control: &Control) -> Result<()> {
        let population = self.engine.population() as f64;
        let before = std::mem::replace(&mut self.record.reviewed_population, population);
        let suits_tree = self.candidates.runs(Candidate::HashLife) && population >= BURNING_OUT * before;
        self.budget.growth = (1.0 - self.record.first_population / population).max(0.0) / self.record.generations;
        let to_go = real(wanted);
        if (!suits_tree || self.budget.has_lost_trial()) && self.is_gpu_worth_racing(to_go) {
            let cells = self.engine.cells();
            self.race(&cells, true, wanted, control);
            if self.steady != self.leader {
                return self.hand_over(self.steady, cells);
            }
        }
        if suits_tree && self.budget.affords_trial(to_go) {
            let cells = self.engine.cells();
            self.budget.leaves = cells.occupied().leaves() as f64;
            if self.budget.affords_trial(to_go) {
                self.too_large.clear();
                return self.hand_over(self.tree_for(&cells), cells);
            }
        }
        Ok(())
    }

    /// The tree has `covered` some generations in `seconds`. The pattern may have grown glider streams meanwhile, and the
    /// pace to beat is only an estimate.
    fn review_tree(&mut self, seconds: f64, covered: f64, wanted: &BigUint, control: &Control) -> Result<()> {
        let is_close = |budget: &Budget| CLEAR_LEAD * seconds / covered >= budget.pace;
        let may_change_tree = self.leader == Candidate::HashLife && self.candidates.runs(Candidate::StreamLife);
        let looks_for_streams = may_change_tree && self.budget.affords_look(seconds, seconds / covered * real(wanted));
        if !(is_close(&self.budget) || looks_for_streams) {
            return Ok(());
        }
        let started = self.candidates.now();
        let cells = self.engine.cells();
        self.budget.scale_pace_to(cells.occupied().leaves());
        // Many streams are regular, and HashLife is better at those.
        let streamlife_wins = looks_for_streams
            && self.tree_for(&cells) == Candidate::StreamLife
            && self.run_streamlife(&cells, covered, seconds / WINNING_MARGIN, control).is_ok();
        self.budget.waste(self.seconds_since(started));
        if streamlife_wins {
            return self.hand_over(Candidate::StreamLife, cells);
        }
        if is_close(&self.budget) && self.budget.affords_race() {
            self.race(&cells, self.steady == Candidate::Gpu || self.is_gpu_worth_racing(0.0), wanted, control);
            self.trial = self.budget.begin_trial(real(wanted));
        }
        Ok(())
    }

    fn is_gpu_worth_racing(&self, to_go: f64) -> bool {
        let has_much_to_do = self.leader == Candidate::Gpu || self.budget.pace > BRIEF_STEP;
        // This comes last, since it looks for an adapter.
        self.trusts_gpu && has_much_to_do && self.budget.affords_gpu(to_go) && self.candidates.runs(Candidate::Gpu)
    }

    /// Finds the steady engine and its pace. The GPU also has to give the tiles' cells.
    fn race(&mut self, cells: &Cells, with_gpu: bool, wanted: &BigUint, control: &Control) {
        let started = self.candidates.now();
        // If the tiles do not fit beside the leader, what is known already has to do.
        if let Ok((tiles, pace)) = self.run_laps(Candidate::Tiles, cells, wanted, control) {
            let mut gpu_pace = if self.leader == Candidate::Gpu { self.budget.pace } else { f64::INFINITY };
            let expected = (with_gpu && self.leader != Candidate::Gpu).then(|| tiles.cells());
            drop(tiles);
            if let Some(expected) = expected
                && let Ok((gpu, pace)) = self.run_laps(Candidate::Gpu, cells, wanted, control)
            {
                self.trusts_gpu &= gpu.cells() == expected;
                gpu_pace = pace;
            }
            let gpu_wins = self.trusts_gpu && WINNING_MARGIN * gpu_pace < pace;
            (self.steady, self.budget.pace) =
                if gpu_wins { (Candidate::Gpu, gpu_pace) } else { (Candidate::Tiles, pace) };
        }
        self.budget.note_race(self.seconds_since(started));
    }

    /// An engine with a copy of the cells, and its share of the cap beside the leader.
    fn challenger<'a>(
        &self,
        candidate: Candidate,
        cells: &Cells,
        control: &Control<'a>,
    ) -> Result<(Box<dyn Engine>, Control<'a>)> {
        let memory = control.memory.saturating_sub(self.engine.bytes());
        let control = Control { memory, ..control.without_deadline() };
        let mut engine = self.candidates.create(candidate, cells)?;
        engine.load(cells, self.odd, &control)?;
        Ok((engine, control))
    }

    /// Fails unless a new StreamLife runs so many generations within the time.
    fn run_streamlife(&self, cells: &Cells, generations: f64, seconds: f64, control: &Control) -> Result<()> {
        let limit = self.candidates.now() + Duration::from_secs_f64(seconds);
        let deadline = Some(control.deadline.map_or(limit, |deadline| deadline.min(limit)));
        let (mut engine, control) = self.challenger(Candidate::StreamLife, cells, control)?;
        engine.advance(&BigUint::from_f64(generations).unwrap_or_default(), &Control { deadline, ..control })
    }

    /// Gives a steady engine that has run a copy of the cells, and its pace.
    fn run_laps(
        &self,
        candidate: Candidate,
        cells: &Cells,
        wanted: &BigUint,
        control: &Control,
    ) -> Result<(Box<dyn Engine>, f64)> {
        let (mut engine, control) = self.challenger(candidate, cells, control)?;
        let lap = wanted.clone().min(LAP.into());
        engine.advance(&lap, &control)?;
        engine.advance(&lap, &control)?;
        let started = self.candidates.now();
        engine.advance(&lap, &control)?;
        Ok((engine, self.seconds_since(started) / real(&lap)))
    }

    fn end_trial(&mut self) -> Result<()> {
        self.budget.note_loss(&self.trial);
        self.hand_over(self.steady, self.cells())
    }

    /// A tree suits what repeats, and the tiles what does not. The error stands only once all have had their turn.
    fn give_way(&mut self, error: Error, wanted: f64) -> Result<()> {
        let cells = self.cells();
        self.too_large.push(self.leader);
        match self.leader {
            Candidate::Gpu => return self.hand_over(Candidate::Tiles, cells),
            Candidate::Tiles => self.budget.pace = f64::INFINITY,
            Candidate::HashLife | Candidate::StreamLife => self.budget.note_loss(&self.trial),
        }
        let mut order =
            [self.tree_for(&cells), Candidate::HashLife, Candidate::Tiles, Candidate::StreamLife].into_iter();
        let next = order.find(|&next| {
            let is_left = self.candidates.runs(next) && !self.too_large.contains(&next);
            is_left && (next.is_tree() || self.budget.may_fall_back(wanted, cells.bounds()))
        });
        let Some(next) = next else {
            self.too_large.clear();
            return Err(error);
        };
        self.hand_over(next, cells)
    }

    /// A load cannot be taken up again, so no deadline stops it.
    fn load_leader(&mut self, wanted: f64, control: &Control) -> Result<()> {
        let Some(cells) = &self.unloaded else { return Ok(()) };
        let started = self.candidates.now();
        self.trial = self.budget.begin_trial(wanted);
        self.engine.load(cells, self.odd, &control.without_deadline())?;
        self.budget.waste(self.seconds_since(started));
        self.record.first_population = cells.population() as f64;
        self.record.reviewed_population = self.record.first_population;
        self.record.reviewed = (0.0, self.budget.spent);
        self.unloaded = None;
        Ok(())
    }

    /// One step of the leader. `None` if it is a tree, and has used up its allowance on the way.
    fn timed_step(&mut self, wanted: &BigUint, control: &Control) -> Result<Option<BigUint>> {
        self.load_leader(real(wanted), control)?;
        let started = self.candidates.now();
        let patience = self.trial.patience(self.budget.pace, self.record.generations, real(wanted));
        let patience = Duration::try_from_secs_f64((patience - self.record.unfinished).max(0.0)).ok();
        let limit = patience.filter(|_| self.leader.is_tree()).and_then(|patience| started.checked_add(patience));
        let deadline = [control.deadline, limit].into_iter().flatten().min();
        let outcome = self.engine.step(wanted, &Control { deadline, ..*control });
        let ended = self.candidates.now();
        self.budget.spent += (ended - started).as_secs_f64();
        self.record.unfinished += (ended - started).as_secs_f64();
        let is_broken_off = limit.is_some_and(|limit| ended >= limit) && !control.is_cancelled();
        let done = match outcome {
            Err(error) if error.kind() == ErrorKind::Cancelled && is_broken_off => return Ok(None),
            outcome => outcome?,
        };
        let seconds = std::mem::take(&mut self.record.unfinished);
        self.record.generations += real(&done);
        self.trial.settle(seconds, self.budget.pace * real(&done), self.budget.spent);
        // A browser's clock is coarse, and may not have moved.
        let is_brief = !self.leader.is_tree() && 0.0 < seconds && seconds < BRIEF_STEP;
        self.record.brief.0 = if is_brief { done.clone() } else { BigUint::ZERO };
        Ok(Some(done))
    }
}

impl<C: Candidates> Engine for Auto<C> {
    fn load(&mut self, cells: &Cells, odd: bool, _control: &Control) -> Result<()> {
        self.odd = odd;
        self.steady = Candidate::Tiles;
        self.too_large.clear();
        self.budget = Budget::new(cells.occupied().leaves(), self.candidates.leaf_pace());
        self.hand_over(self.candidates.first_choice(cells), cells.clone())
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        let (brief_generations, brief_steps) = &mut self.record.brief;
        let mut is_timed = true;
        if wanted <= brief_generations {
            // One in 256 is enough to notice that the pattern has grown.
            *brief_steps = brief_steps.wrapping_add(1);
            is_timed = *brief_steps == 0;
        } else {
            self.review(wanted, control)?;
        }
        loop {
            let outcome =
                if is_timed { self.timed_step(wanted, control) } else { self.engine.step(wanted, control).map(Some) };
            match outcome {
                Ok(Some(done)) => {
                    self.odd ^= done.bit(0);
                    return Ok(done);
                }
                Ok(None) => self.end_trial()?,
                Err(error) if error.kind() == ErrorKind::Memory => self.give_way(error, real(wanted))?,
                Err(error) => return Err(error),
            }
            is_timed = true;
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
