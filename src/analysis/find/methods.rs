//! The ways of attacking a problem, and their shares of the time.
//!
//! | Method | Idea | Can prove |
//! |---|---|---|
//! | `Backtracking` | The backtracker on the whole problem | Yes |
//! | `Solving` | The SAT solver on the whole problem. It polishes an answer before it looks for a better one. | Yes |
//! | `Guessing` | Many objects are symmetric or small, and so have far fewer unknown cells. | No |
//! | `SteppingBack` | One generation back is easy, and three at once are not. | No |

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::backtrack::Backtracker;
use super::network::{Network, keeps};
use super::problem::{CellState, Goal, Problem, SYMMETRIES};
use super::sat::{Sat, Scope, Solution};
use super::search::Search;
use crate::analysis::objects::shape::{Shape, cells_of, index_at, shape_of};
use crate::support::error::Result;
use crate::support::geometry::Rect;

/// With up to so many variables in a line, backtracking is mostly quicker than the solver.
const NARROW: u32 = 32;

/// Where a method stands after its turn.
pub(super) enum Status {
    Unfinished,
    GivenUp,
    /// It has proved that there is nothing more to find.
    Exhausted,
}

pub(super) trait Method<'a>: Send {
    /// Offers the search any answers, and returns soon after `until`.
    fn work(&mut self, search: &'a Search<'a>, until: Instant) -> Result<Status>;
}

/// The methods and their shares. `None` if the problem contradicts itself.
pub(super) fn for_problem<'a>(search: &'a Search<'a>, threads: usize) -> Option<Vec<(f64, Box<dyn Method<'a> + 'a>)>> {
    let problem = search.problem;
    let network = Arc::new(Network::new(problem, &search.table, true)?);
    let is_narrow = network.width() <= NARROW;
    let steps_back =
        problem.moves.is_none() && problem.length() > 1 && problem.symmetry == 0 && problem.goal != Goal::All;
    // A frozen cell ties generations together that stepping back takes one at a time.
    let is_tied = problem.generations.iter().flatten().any(|&state| state == CellState::Frozen);
    let target = problem.known_generation(problem.length()).filter(|_| steps_back && !is_tied);
    // The likely winner gets the further threads.
    let (parts, solvers, steppers) = match (problem.moves, &target) {
        (Some(_), _) if is_narrow => (threads, 1, 0),
        (Some(_), _) => (1, threads, 0),
        (None, Some(_)) => (0, 1, threads),
        (None, None) => (0, threads, 0),
    };
    let mut methods: Vec<(f64, Box<dyn Method>)> = Vec::new();
    let parts_left = Arc::new(AtomicUsize::new(parts));
    for part in 0..parts {
        let backtracker = Backtracker::new(search, network.clone(), (part as u64, parts as u64));
        let share = if is_narrow { 4.0 } else { 0.5 };
        methods.push((share, Box::new(Backtracking { backtracker, parts_left: parts_left.clone() })));
    }
    for seed in 0..steppers as u64 {
        methods.push((4.0, Box::new(SteppingBack::new(search, target.clone()?, seed << 20))));
    }
    if problem.is_placeless() && problem.goal != Goal::All {
        methods.push((1.0, Box::new(Guessing::new(search))));
    }
    for seed in 0..solvers as u64 {
        // Having had one answer, the user wants one that is unlike it.
        let seed = seed + ((problem.excluded.len() as u64) << 10);
        methods.push((1.0, Box::new(Solving { network: network.clone(), seed, sat: None, polisher: None })));
    }
    Some(methods)
}

struct Backtracking {
    backtracker: Backtracker,
    parts_left: Arc<AtomicUsize>,
}

impl<'a> Method<'a> for Backtracking {
    fn work(&mut self, search: &'a Search<'a>, until: Instant) -> Result<Status> {
        Ok(match self.backtracker.run(search, until)? {
            false => Status::Unfinished,
            true if self.parts_left.fetch_sub(1, Ordering::SeqCst) > 1 => Status::GivenUp,
            true => Status::Exhausted,
        })
    }
}

/// Offers what the solver finds until the time is up, or until it has too much to count or to remember.
pub(super) fn solve_on(
    sat: &mut Sat,
    network: &Network,
    search: &Search,
    until: Instant,
    stops_at_better: bool,
) -> Result<Status> {
    // A new call forgets most of what was learnt, so a solver that is full gets one chance to make room.
    let was_full = sat.is_full();
    while sat.require_cost_below(search.bound()) {
        let is_better = match sat.solve(Some(until), u64::MAX) {
            Solution::Impossible => return Ok(Status::Exhausted),
            Solution::Undecided => false,
            Solution::Found(values) => {
                search.offer(network.start_of(|var| values[var as usize]))?;
                let is_better = network.cost(&values) >= search.bound();
                if !is_better {
                    sat.exclude(network, &values);
                }
                is_better
            }
        };
        if was_full && sat.is_full() {
            break;
        } else if (is_better && stops_at_better) || sat.is_full() || search.is_due(Some(until)) {
            return Ok(Status::Unfinished);
        }
    }
    Ok(Status::GivenUp)
}

struct Solving<'a> {
    network: Arc<Network>,
    seed: u64,
    /// Made in the first turn, which a quick search never comes to.
    sat: Option<Sat<'a>>,
    polisher: Option<Polisher>,
}

impl<'a> Method<'a> for Solving<'a> {
    fn work(&mut self, search: &'a Search<'a>, until: Instant) -> Result<Status> {
        let is_outdated = self.polisher.as_ref().is_none_or(|polisher| polisher.cost() > search.bound());
        if is_outdated && let generations @ [_, ..] = &search.best()[..] {
            self.polisher = Polisher::new(search, search.problem, generations, self.seed);
        }
        if let Some(polisher) = self.polisher.as_mut().filter(|polisher| !polisher.is_done()) {
            while !polisher.is_done() && !search.is_due(Some(until)) {
                if polisher.polish_a_window(search) {
                    search.offer(polisher.start())?;
                }
            }
            return Ok(Status::Unfinished);
        }
        self.sat = self.sat.take().or_else(|| Sat::new(search, &self.network, Scope::Whole, self.seed));
        self.sat.as_mut().map_or(Ok(Status::GivenUp), |sat| solve_on(sat, &self.network, search, until, true))
    }
}

/// Lowers the cost of an answer a window at a time, with the cells around the window held as they are.
struct Polisher {
    network: Network,
    values: Vec<bool>,
    area: Rect,
    /// What is left of the present pass over the box.
    windows: Vec<Rect>,
    passes: u64,
    /// The cost after each of the last three passes, the latest first.
    history: [u32; 3],
    seed: u64,
}

impl Polisher {
    /// The side of the windows in each pass. Small ones are quick, and large ones can change more.
    const SIDES: [i64; 4] = [8, 10, 11, 12];
    const CONFLICTS_PER_WINDOW: u64 = 200;

    fn new(search: &Search, problem: &Problem, generations: &[Shape], seed: u64) -> Option<Self> {
        let network = Network::new(problem, &search.table, false)?;
        let values = network.values_of(generations);
        Some(Self { network, values, area: problem.area, windows: Vec::new(), passes: 0, history: [u32::MAX; 3], seed })
    }

    fn cost(&self) -> u32 {
        self.network.cost(&self.values)
    }

    fn start(&self) -> Shape {
        self.network.start_of(|var| self.values[var as usize])
    }

    fn has_had(&self, passes: u64) -> bool {
        self.passes >= passes && self.windows.is_empty()
    }

    /// Whether the box is no larger than a window, or two passes have gained nothing.
    fn is_done(&self) -> bool {
        self.area.width().max(self.area.height()) <= Self::SIDES[1] as u64
            || self.history[0] == self.history[2] && self.passes > 3
    }

    /// Says whether that has gained anything.
    fn polish_a_window(&mut self, search: &Search) -> bool {
        if self.windows.is_empty() {
            let side = Self::SIDES[(self.passes as usize).min(Self::SIDES.len() - 1)];
            let stride = side / 2 + 1;
            // Each pass has its seams elsewhere.
            let offset = (2 * self.passes + self.seed) as i64 % stride;
            let starts =
                |from: i64, to: i64| (from - offset..(to - side + stride + 1).max(from + 1)).step_by(stride as usize);
            for x in starts(self.area.left, self.area.right) {
                self.windows.extend(
                    starts(self.area.top, self.area.bottom)
                        .map(|y| Rect::spanning((x, y), (x + side - 1, y + side - 1))),
                );
            }
            self.passes += 1;
        }
        let before = self.cost();
        let window = self.windows.pop().map_or(Scope::Whole, |window| Scope::Window(window, &self.values));
        if let Some(mut sat) = Sat::new(search, &self.network, window, self.seed + self.passes - 1) {
            while sat.require_cost_below(self.cost())
                && let Solution::Found(values) = sat.solve(None, Self::CONFLICTS_PER_WINDOW)
            {
                self.values = values;
            }
        }
        if self.windows.is_empty() {
            self.history = [self.cost(), self.history[0], self.history[1]];
        }
        self.cost() < before
    }
}

/// Tries the problem with each symmetry and in smaller boxes, each for a time that grows from round to round.
struct Guessing {
    /// A width, a height, a symmetry, and the time for its next try.
    guesses: VecDeque<(u32, u32, usize, Duration)>,
}

impl Guessing {
    const FIRST_TRY: Duration = Duration::from_millis(2);

    fn new(search: &Search) -> Self {
        let Search { problem, table, .. } = search;
        let (width, height) = (problem.area.width() as u32, problem.area.height() as u32);
        // A mirror can lie on a cell or between two, so both an even and an odd side are tried.
        let side = width.max(height);
        let sides = [side, side - 1, 7, 8, 11, 12, 17, 18];
        let sizes = sides
            .map(|side| (side.min(width), side.min(height)))
            .into_iter()
            .chain([(width - 1, height), (width, height - 1)]);
        let mut guesses = Vec::new();
        for (symmetry, (.., turns)) in
            SYMMETRIES.iter().enumerate().filter(|(_, it)| it.2.iter().all(|&turn| keeps(turn, table)))
        {
            for (width, height) in sizes.clone() {
                let least = width.min(height);
                let size = if turns.iter().any(|turn| turn.swap_axes) { (least, least) } else { (width, height) };
                guesses.push((size.0, size.1, symmetry, Self::FIRST_TRY));
            }
        }
        guesses.retain(|&(columns, rows, symmetry, _)| {
            columns.min(rows) > 0 && (columns, rows, symmetry) != (width, height, 0)
        });
        guesses.sort_by_key(|&(width, height, symmetry, _)| {
            ((width * height) >> SYMMETRIES[symmetry].2.len(), width, height, symmetry)
        });
        guesses.dedup();
        Self { guesses: guesses.into() }
    }
}

impl<'a> Method<'a> for Guessing {
    fn work(&mut self, search: &'a Search<'a>, _: Instant) -> Result<Status> {
        let Some((width, height, symmetry, time)) = self.guesses.pop_front() else { return Ok(Status::GivenUp) };
        let whole = search.problem;
        let area = Rect {
            right: whole.area.left + i64::from(width) - 1,
            bottom: whole.area.top + i64::from(height) - 1,
            ..whole.area
        };
        let guess = Problem {
            symmetry,
            goal: whole.goal,
            ..Problem::blank(whole.rule, area, whole.length() as u32, whole.moves)?
        };
        let network = guess.check_symmetry().ok().and_then(|()| Network::new(&guess, &search.table, true));
        let Some(mut network) = network else { return Ok(Status::Unfinished) };
        if whole.goal == Goal::Most {
            network.costs[0][0] += (whole.area.area() - area.area()) as u32;
        }
        let is_exhausted = if network.width() <= NARROW {
            Backtracker::new(search, network.into(), (0, 1)).run(search, Instant::now() + time)?
        } else if let Some(mut sat) = Sat::new(search, &network, Scope::Whole, time.as_millis() as u64) {
            !matches!(solve_on(&mut sat, &network, search, Instant::now() + time, false)?, Status::Unfinished)
        } else {
            true
        };
        if !is_exhausted {
            self.guesses.push_back((width, height, symmetry, 4 * time));
        }
        Ok(Status::Unfinished)
    }
}

/// Goes back one generation at a time. The solver's first parent is so crowded that it seldom has one itself, so each is
/// polished until it is sparse. Where a spot still has no parent, the cells there are chosen anew together with theirs.
struct SteppingBack {
    /// The target, its parent, its grandparent and so on.
    lineage: Vec<Shape>,
    /// At work on the earliest of them.
    polisher: Option<Polisher>,
    /// How often it has begun again. Each time it works harder.
    attempts: u64,
    seed: u64,
}

impl SteppingBack {
    const PASSES: u64 = 3;
    const CONFLICTS_PER_CELL: u64 = 40;

    fn new(search: &Search, target: Shape, seed: u64) -> Self {
        let problem = search.problem;
        let hinted = std::iter::successors(problem.hint.as_ref().map(shape_of), |shape| Some(search.step(shape)));
        let mut lineage: Vec<_> = hinted.take(problem.length()).collect();
        lineage.reverse();
        if lineage.first() != Some(&target) {
            lineage = vec![target];
        }
        Self { lineage, polisher: None, attempts: 0, seed: seed + ((problem.excluded.len() as u64) << 10) }
    }

    /// The problem of so many generations that end in one of the lineage.
    fn steps_before(&self, whole: &Problem, depth: usize, steps: usize) -> Result<Problem> {
        let last = whole.length() - depth;
        let mut part = Problem::blank(whole.rule, whole.area, steps as u32, None)?;
        part.generations[..steps].clone_from_slice(&whole.generations[last - steps..last]);
        part.set_generation(steps, &cells_of(&self.lineage[depth])?);
        Ok(part)
    }

    /// Adds a generation to the lineage, if it can, and begins to polish it.
    fn step_back(&mut self, search: &Search) -> Option<()> {
        let depth = self.lineage.len() - 1;
        let steps = self.lineage.len().min(2);
        let earliest = &self.lineage[depth];
        let network =
            Network::new(&self.steps_before(search.problem, depth + 1 - steps, steps).ok()?, &search.table, false)?;
        // A parent that keeps close leaves room for its own.
        let near = Rect::around(earliest.iter().map(|cell| cell.position()))?.grown(1);
        let is_last = self.lineage.len() == search.problem.length();
        let wishes = (0..).zip(&network.places).skip(2).filter_map(|(var, &(position, generation))| match generation {
            0 => (!is_last && !near.contains(position)).then_some((var, false)),
            _ => Some((var, index_at(earliest, position).is_some())),
        });
        let conflicts = Self::CONFLICTS_PER_CELL * (1 + self.attempts) * search.problem.area.area() as u64;
        let mut sat = Sat::new(search, &network, Scope::Step, self.seed + self.attempts)?;
        let Solution::Found(values) = sat.solve_wishing(wishes.collect(), conflicts) else { return None };
        let parent = network.start_of(|var| values[var as usize]);
        self.lineage[depth] = search.step(&parent);
        let goal = if is_last { search.problem.goal } else { Goal::Fewest };
        let step = self.steps_before(search.problem, depth, 1).ok()?.with_goal(goal);
        let generations = [parent.clone(), self.lineage[depth].clone()];
        self.polisher = Polisher::new(search, &step, &generations, self.seed + self.attempts);
        self.lineage.push(parent);
        Some(())
    }
}

impl<'a> Method<'a> for SteppingBack {
    fn work(&mut self, search: &'a Search<'a>, _: Instant) -> Result<Status> {
        let depth = self.lineage.len() - 1;
        let is_answer = depth == search.problem.length();
        if is_answer {
            search.offer(self.lineage[depth].clone())?;
        }
        let needs_work = |polisher: &&mut Polisher| {
            if is_answer {
                search.problem.has_cost() && !polisher.is_done()
            } else {
                !polisher.has_had(Self::PASSES + self.attempts.min(2))
            }
        };
        if let Some(polisher) = self.polisher.as_mut().filter(needs_work) {
            polisher.polish_a_window(search);
            self.lineage[depth] = polisher.start();
        } else if !search.best().is_empty() {
            return Ok(Status::GivenUp);
        } else if is_answer || self.step_back(search).is_none() {
            self.lineage.truncate(1);
            self.polisher = None;
            self.attempts += 1;
        }
        Ok(Status::Unfinished)
    }
}
