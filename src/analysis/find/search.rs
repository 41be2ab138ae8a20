//! Runs the methods in turns, on any number of threads, and keeps what they find.
//!
//! Nobody can tell beforehand which method will win, and the winner may be a thousand times quicker than the next. So each
//! has a share of the time, and the one that is furthest behind its share goes next.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use hashbrown::HashSet;
use web_time::Instant;

use super::backtrack::Implications;
use super::clauses::RuleClauses;
use super::methods::{self, Method, Status};
use super::problem::{CellState, Goal, Problem};
use super::{Answer, Answers, Verdict};
use crate::analysis::objects::names::{apgcode, object_name};
use crate::analysis::objects::shape::{Orbit, Shape, at_origin, cells_of, index_at, offset_between, shape_of};
use crate::analysis::objects::tables::RuleTables;
use crate::engine::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::rule::Table;
use crate::support::error::{Error, ErrorKind, Remedy, Result};
use crate::support::progress::Progress;
use crate::universe::Universe;

pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(60);
const FIRST_TURN: Duration = Duration::from_millis(4);
pub(crate) const MOST_ANSWERS: usize = 100_000;
/// An answer, its key, and its text when it is printed.
const BYTES_PER_ANSWER: usize = 2048;
const BYTES_PER_ANSWER_CELL: usize = 32;
/// Of a problem's cells in one generation: what a network takes, with the backtracker's lists.
const BYTES_PER_CELL: usize = 400;
/// The tables of the rule.
const FIXED_BYTES: usize = 1 << 20;

/// When a search stops before its end.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Patience {
    pub time: Duration,
    /// How long a better answer is looked for once there is one.
    pub polishing: Duration,
    pub most_answers: usize,
}

impl Patience {
    pub const fn of(time: Duration) -> Self {
        Self { time, polishing: time, most_answers: MOST_ANSWERS }
    }
}

impl Problem {
    /// Searches for at most so long. Of the options, the threads and the memory count.
    ///
    /// Every answer has been run on the reference engine. Where there are several, which one comes first may vary.
    pub fn solve(&self, time: Duration, options: Options) -> Result<Answers> {
        solve(self, Patience::of(time), options, &Progress::default(), &|_| {})
    }
}

/// What the methods have found.
#[derive(Default)]
struct Findings {
    answers: Answers,
    /// The keys of the answers that are not wanted, or not again.
    seen: HashSet<Shape>,
    /// All generations of the latest answer.
    best: Vec<Shape>,
    bytes: usize,
}

/// What the methods share.
pub(super) struct Search<'a> {
    pub problem: &'a Problem,
    pub table: Table,
    /// The bytes that one method may take.
    pub memory_each: usize,
    tables: RuleTables,
    clauses: OnceLock<RuleClauses>,
    implications: OnceLock<Implications>,
    patience: Patience,
    progress: &'a Progress,
    report: &'a (dyn Fn(&Answer) + Sync),
    began: Instant,
    first_found: OnceLock<Instant>,
    has_ended: AtomicBool,
    /// A new answer has to cost less.
    bound: AtomicU32,
    findings: Mutex<Findings>,
}

/// A method, with its share of the time and the time that it has had.
struct Contender<'a> {
    method: Box<dyn Method<'a> + 'a>,
    share: f64,
    spent: Duration,
}

/// Cancelling ends it as if the time had run out. `report` is given each answer that is new or better.
pub(crate) fn solve(
    problem: &Problem,
    patience: Patience,
    options: Options,
    progress: &Progress,
    report: &(dyn Fn(&Answer) + Sync),
) -> Result<Answers> {
    problem.check_symmetry()?;
    let out_of_memory = || {
        Error::new(ErrorKind::Memory, "the search does not fit in the memory limit").with_remedy(Remedy::RaiseMemoryCap)
    };
    let network_bytes = problem.generations.len() * problem.area.grown(1).area() as usize * BYTES_PER_CELL;
    let spare = options.memory_cap().checked_sub(FIXED_BYTES + 3 * network_bytes).ok_or_else(out_of_memory)?;
    // A solver takes some twenty times what its network does, and each thread has one. The rest is for the other methods.
    let threads = options.thread_count().min(spare / (40 * network_bytes)).max(1);
    let search = Search::new(problem, patience, spare / (2 * threads + 2), progress, report)?;
    match methods::for_problem(&search, threads) {
        Some(methods) => search.run(methods, threads)?,
        None => search.end(true),
    }
    let mut answers = search.take_answers();
    answers.results.sort_by_key(|answer| answer.pattern.population());
    answers.outcome = match (answers.results.is_empty(), answers.complete) {
        (false, _) => Verdict::Found,
        (true, true) => Verdict::None,
        (true, false) if search.is_due(None) || problem.to_beat.is_some() => Verdict::Unknown,
        (true, false) => return Err(out_of_memory()),
    };
    Ok(answers)
}

impl<'a> Search<'a> {
    pub fn new(
        problem: &'a Problem,
        patience: Patience,
        memory_each: usize,
        progress: &'a Progress,
        report: &'a (dyn Fn(&Answer) + Sync),
    ) -> Result<Self> {
        let tables = RuleTables::new(&problem.rule)?;
        let search = Self {
            problem,
            table: *tables.table(0),
            memory_each,
            tables,
            clauses: OnceLock::new(),
            implications: OnceLock::new(),
            patience,
            progress,
            report,
            began: Instant::now(),
            first_found: OnceLock::new(),
            has_ended: false.into(),
            bound: if problem.has_cost() { u32::MAX } else { 1 }.into(),
            findings: Mutex::default(),
        };
        let excluded = problem.excluded.iter().map(|cells| search.key(&search.generations(shape_of(cells))));
        search.findings().seen = excluded.collect();
        if let Some(known) = &problem.to_beat {
            search.bound.store(problem.cost(known), Relaxed);
            search.findings().best = search.generations(shape_of(known));
        }
        Ok(search)
    }

    pub fn take_answers(&self) -> Answers {
        std::mem::take(&mut self.findings().answers)
    }

    fn run(&'a self, methods: Vec<(f64, Box<dyn Method<'a> + 'a>)>, threads: usize) -> Result<()> {
        let contenders = methods.into_iter().map(|(share, method)| Contender { method, share, spent: Duration::ZERO });
        let waiting = Mutex::new(contenders.collect());
        let work = || self.take_turns(&waiting).inspect_err(|_| self.end(false));
        std::thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            let outcomes = [work()].into_iter();
            outcomes
                .chain(others.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
                .collect()
        })
    }

    fn take_turns(&'a self, waiting: &Mutex<Vec<Contender<'a>>>) -> Result<()> {
        let waiting = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let mut last = None;
        while !self.is_due(None) {
            let mut list = waiting();
            list.extend(last.take());
            list.sort_by_key(|contender: &Contender| contender.spent.div_f64(contender.share));
            if list.is_empty() {
                break;
            }
            let mut next = list.remove(0);
            drop(list);
            // A solver loses some of what it has learnt at each break, so the turns grow.
            let started = Instant::now();
            let status = next.method.work(self, started + FIRST_TURN.max(next.spent / 3))?;
            next.spent += started.elapsed();
            match status {
                Status::Unfinished => last = Some(next),
                Status::GivenUp => {}
                Status::Exhausted => self.end(true),
            }
        }
        Ok(())
    }

    /// The first ending is the one that counts.
    fn end(&self, is_complete: bool) {
        let mut findings = self.findings();
        findings.answers.complete |= !self.has_ended.swap(true, Relaxed) && is_complete;
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn clauses(&self) -> &RuleClauses {
        self.clauses.get_or_init(|| RuleClauses::new(&self.table))
    }

    pub fn implications(&self) -> &Implications {
        self.implications.get_or_init(|| Implications::new(&self.table))
    }

    pub fn bound(&self) -> u32 {
        self.bound.load(Relaxed)
    }

    /// All generations of the best answer so far.
    pub fn best(&self) -> Vec<Shape> {
        self.findings().best.clone()
    }

    /// Whether a method should stop, given the end of its turn.
    pub fn is_due(&self, until: Option<Instant>) -> bool {
        let now = Instant::now();
        let polished = self.first_found.get().filter(|_| self.problem.has_cost()).map(|&found| now - found);
        let share = (now - self.began).div_duration_f64(self.patience.time.max(Duration::from_nanos(1)));
        self.progress.report(share, 1.0).is_err()
            || share >= 1.0
            || self.has_ended.load(Relaxed)
            || polished.is_some_and(|time| time >= self.patience.polishing)
            || until.is_some_and(|until| now >= until)
    }

    pub fn step(&self, shape: &Shape) -> Shape {
        self.tables.step(shape, 0)
    }

    fn generations(&self, start: Shape) -> Vec<Shape> {
        std::iter::successors(Some(start), |shape| Some(self.step(shape))).take(self.problem.length() + 1).collect()
    }

    /// The same for all copies of an answer. Where answers are measured against given cells, their place matters.
    fn key(&self, generations: &[Shape]) -> Shape {
        if !self.problem.nearest_to.is_empty() {
            return generations[0].clone();
        }
        let phases = &generations[..if self.problem.moves.is_some() { self.problem.length() } else { 1 }];
        let images = phases.iter().flat_map(|phase| self.tables.symmetries.iter().map(|turn| turn.image(phase)));
        images.map(|image| at_origin(&image).collect()).min().unwrap_or_default()
    }

    /// Takes generation 0 of an answer, if it is new and good enough.
    pub fn offer(&self, start: Shape) -> Result<()> {
        let Self { problem, patience, .. } = self;
        let pattern = Pattern::new(cells_of(&start)?, problem.rule);
        let cost = problem.cost(&pattern.cells);
        let generations = self.generations(start);
        let key = self.key(&generations);
        let mut findings = self.findings();
        if cost >= self.bound() || self.has_ended.load(Relaxed) || findings.seen.contains(&key) {
            return Ok(());
        }
        verify(problem, &pattern)?;
        let phases = generations[..problem.length()].to_vec();
        let orbit = problem.moves.map(|displacement| Orbit { phases, displacement, generation: 0 });
        let apgcode = orbit.and_then(|orbit| apgcode(&orbit, &self.tables).ok());
        let name = apgcode.as_ref().and_then(|code| object_name(code, &problem.rule)).map(String::from);
        let answer = Answer { pattern, apgcode, name };
        (self.report)(&answer);
        self.first_found.get_or_init(Instant::now);
        if problem.has_cost() {
            self.bound.store(cost, Relaxed);
            findings.answers.results.clear();
            findings.best = generations;
        } else {
            findings.bytes += BYTES_PER_ANSWER + BYTES_PER_ANSWER_CELL * key.len();
            findings.seen.insert(key);
        }
        findings.answers.results.push(answer);
        let is_full = findings.answers.results.len() >= patience.most_answers || findings.bytes > self.memory_each;
        if problem.goal == Goal::Any || (problem.goal == Goal::All && is_full) {
            findings.answers.complete = problem.goal == Goal::Any;
            self.has_ended.store(true, Relaxed);
        }
        Ok(())
    }
}

/// Runs an answer on the reference engine, and holds it against the problem as that was given.
fn verify(problem: &Problem, answer: &Pattern) -> Result<()> {
    let mut universe =
        Universe::with_options(answer.clone(), Options { engine: EngineKind::Reference, ..Options::default() })?;
    let start = shape_of(&answer.cells);
    for generation in 0..=problem.length() {
        let shape = shape_of(&universe.pattern().cells);
        let is_as_told = problem.area.positions().all(|position| {
            let is_alive = index_at(&shape, position).is_some();
            match problem.state(position, generation) {
                CellState::Dead => !is_alive,
                CellState::Alive => is_alive,
                CellState::Frozen => is_alive == index_at(&start, position).is_some(),
                CellState::Unknown => true,
            }
        });
        let is_inside = shape.iter().all(|cell| problem.area.contains(cell.position()));
        let is_back_on_time = problem.moves.is_none_or(|moves| {
            generation == 0 || offset_between(&start, &shape) == Some(moves).filter(|_| generation == problem.length())
        });
        if !(is_as_told && is_inside && is_back_on_time) {
            return Err(Error::invalid(
                "an answer did not pass its check on the reference engine, which is a fault in Lifelike",
            ));
        }
        universe.advance(1u8)?;
    }
    Ok(())
}
