//! A problem as variables and constraints, which is what both solvers take.
//!
//! Cells that have to be equal share a variable: a cell and its mirror image, or one in the last generation and the one
//! in generation 0 that it has moved from. Variables are numbered line by line across the narrow side of the box, with all
//! generations of a cell together.

use hashbrown::HashSet;

use super::problem::{CellState, Problem, SYMMETRIES};
use crate::analysis::objects::clusters::Sets;
use crate::analysis::objects::shape::{LiveCell, Shape, index_at};
use crate::rule::table::{square, transformed};
use crate::rule::{ALL_NINE, CENTRE, Neighbourhood, Table};
use crate::support::geometry::{Position, Symmetry};

pub(super) type Var = u32;

/// The first two variables are constants.
pub(super) const DEAD: Var = 0;
pub(super) const ALIVE: Var = 1;

/// Nine cells, in the order of an arrangement's bits from the lowest, and then what the middle one becomes.
pub(super) type Transition = [Var; 10];

/// Whether a rule only counts the eight neighbours.
pub(super) fn is_totalistic(table: &Table) -> bool {
    table.depends_only_on(|cells| (cells & CENTRE) + Neighbourhood::Moore.count(cells) as usize)
}

pub(super) fn keeps(turn: Symmetry, table: &Table) -> bool {
    (0..=ALL_NINE).all(|cells| table.holds(transformed(cells, turn)) == table.holds(cells))
}

#[derive(Default)]
pub(super) struct Network {
    /// The first cell that each variable stands for, and its generation.
    pub places: Vec<(Position, usize)>,
    /// The variable after each line's last.
    pub line_ends: Vec<Var>,
    pub transitions: Vec<Transition>,
    /// In each list, the two of at least one pair differ.
    pub differences: Vec<Vec<(Var, Var)>>,
    /// In each list, the first pair that differs has its first alive. These speak of the first two lines only.
    pub orders: Vec<Vec<(Var, Var)>>,
    /// For each variable, what it costs when it is dead and when it is alive.
    pub costs: Vec<[u32; 2]>,
    /// The cells of generation 0, in reading order.
    pub start: Vec<(Position, Var)>,
}

/// The variable of every cell.
struct Variables<'a> {
    problem: &'a Problem,
    by_cell: Vec<Var>,
    /// The cells of the box, line by line.
    lines: Vec<Vec<Position>>,
    is_by_columns: bool,
}

/// A cell's number among those of all generations, after the constants.
fn cell_number(problem: &Problem, position: Position, generation: usize) -> usize {
    if !problem.area.contains(position) {
        return DEAD as usize;
    }
    2 + generation * problem.generations[0].len() + problem.index(position)
}

impl Variables<'_> {
    fn at(&self, position: Position, generation: usize) -> Var {
        self.by_cell[cell_number(self.problem, position, generation)]
    }
}

impl Network {
    /// `None` if the known cells contradict the symmetry or the period outright.
    ///
    /// With `breaks_symmetry`, it rules out most copies of an answer in another place, orientation or phase.
    pub fn new(problem: &Problem, table: &Table, breaks_symmetry: bool) -> Option<Self> {
        let mut network = Self::default();
        let variables = network.number_variables(problem)?;
        network.add_transitions(&variables, table);
        network.start = problem.area.positions().map(|position| (position, variables.at(position, 0))).collect();
        network.costs = vec![[0; 2]; network.places.len()];
        for &(position, var) in network.start.iter().filter(|_| problem.has_cost()) {
            network.costs[var as usize][usize::from(!problem.prefers_alive(position))] += 1;
        }
        if let Some(moves) = problem.moves {
            network.require_exact_period(&variables, moves);
            if breaks_symmetry && problem.is_placeless() {
                network.break_symmetry(&variables, table, moves);
            }
        }
        Some(network)
    }

    fn number_variables<'a>(&mut self, problem: &'a Problem) -> Option<Variables<'a>> {
        let (area, last) = (problem.area, problem.length());
        let number = |position, generation| cell_number(problem, position, generation);
        // Cells that are equal. The constants come first, so each of them names its set.
        let count = 2 + (last + 1) * problem.generations[0].len();
        let mut ties = Sets::new(count);
        for position @ (x, y) in area.positions() {
            for generation in 0..=last {
                let cell = number(position, generation);
                match problem.state(position, generation) {
                    CellState::Dead => ties.join(cell, DEAD as usize),
                    CellState::Alive => ties.join(cell, ALIVE as usize),
                    CellState::Frozen => ties.join(cell, number(position, 0)),
                    CellState::Unknown => {}
                }
                for &turn in SYMMETRIES[problem.symmetry].2 {
                    ties.join(cell, number(problem.image(turn, position), generation));
                }
            }
            if let Some((dx, dy)) = problem.moves {
                ties.join(number(position, 0), number((x + dx, y + dy), last));
                ties.join(number(position, last), number((x - dx, y - dy), 0));
            }
        }
        if ties.find(ALIVE as usize) == DEAD as usize {
            return None;
        }
        let (dx, dy) = problem.moves.unwrap_or_default();
        // A mirror along the lines leaves half of each to be chosen.
        let halving = |turn| if SYMMETRIES[problem.symmetry].2.contains(&turn) { 1 } else { 2 };
        let is_by_columns = (area.height() as i64 - dy.abs()) * halving(Symmetry::FLIP_TOP_BOTTOM)
            < (area.width() as i64 - dx.abs()) * halving(Symmetry::FLIP_LEFT_RIGHT);
        let (columns, rows) = (area.left..=area.right, area.top..=area.bottom);
        let lines: Vec<Vec<_>> = if is_by_columns {
            columns.map(|x| rows.clone().map(|y| (x, y)).collect()).collect()
        } else {
            rows.map(|y| columns.clone().map(|x| (x, y)).collect()).collect()
        };
        let mut by_root = vec![None; count];
        by_root[..2].copy_from_slice(&[Some(DEAD), Some(ALIVE)]);
        self.places = vec![(area.corner(), 0); 2];
        for line in &lines {
            for place in line.iter().flat_map(|&position| (0..=last).map(move |generation| (position, generation))) {
                by_root[ties.find(number(place.0, place.1))].get_or_insert_with(|| {
                    self.places.push(place);
                    self.places.len() as Var - 1
                });
            }
            self.line_ends.push(self.places.len() as Var);
        }
        self.line_ends.dedup();
        let by_cell = (0..count).map(|cell| by_root[ties.find(cell)]).collect::<Option<_>>()?;
        Some(Variables { problem, by_cell, lines, is_by_columns })
    }

    fn add_transitions(&mut self, variables: &Variables, table: &Table) {
        let is_totalistic = is_totalistic(table);
        let mut seen = HashSet::new();
        for generation in 0..variables.problem.length() {
            for (x, y) in variables.problem.area.grown(1).positions() {
                let mut transition = [variables.at((x, y), generation + 1); 10];
                for ((dx, dy), bit) in square() {
                    transition[bit.ilog2() as usize] = variables.at((x + dx, y + dy), generation);
                }
                // Under a symmetry the same cells come again in another order.
                let mut key = transition;
                if is_totalistic {
                    key.swap(CENTRE.ilog2() as usize, 8);
                    key[..8].sort_unstable();
                }
                if seen.insert(key) {
                    self.transitions.push(transition);
                }
            }
        }
    }

    /// The pattern is not empty, and does not come back sooner. A shorter period would divide the period over a prime.
    fn require_exact_period(&mut self, variables: &Variables, (dx, dy): Position) {
        let period = variables.problem.length() as i64;
        self.differences.push(self.start.iter().map(|&(_, var)| (var, DEAD)).collect());
        let primes = (2..=period).filter(|prime| (2..*prime).all(|factor| prime % factor != 0));
        for prime in primes.filter(|prime| [period, dx, dy].iter().all(|number| number % prime == 0)) {
            let later = |(x, y): Position| variables.at((x + dx / prime, y + dy / prime), (period / prime) as usize);
            let earlier = variables.problem.area.grown(dx.abs().max(dy.abs()) / prime).positions();
            self.differences.push(earlier.map(|position| (variables.at(position, 0), later(position))).collect());
        }
        self.differences.iter_mut().for_each(|pairs| pairs.retain(|(a, b)| a != b));
    }

    /// Any answer can be pushed against the first line, and then mirrored along it or shown in another phase. Of these
    /// copies only the one is allowed whose first two lines come first in the order of a dictionary.
    fn break_symmetry(&mut self, variables: &Variables, table: &Table, moves: Position) {
        let Variables { problem, lines, .. } = variables;
        let period = problem.length();
        let touches = |edge: Vec<Position>| {
            edge.iter().flat_map(|&cell| (0..=period).map(move |time| (variables.at(cell, time), DEAD))).collect()
        };
        self.differences.push(touches(lines[0].clone()));
        let mirror = if variables.is_by_columns { Symmetry::FLIP_TOP_BOTTOM } else { Symmetry::FLIP_LEFT_RIGHT };
        let mut turns = vec![Symmetry::default()];
        if mirror.apply(moves) == moves && keeps(mirror, table) {
            turns.push(mirror);
        } else {
            self.differences.push(touches(lines.iter().map(|line| line[0]).collect()));
        }
        // Another phase has another population, and that of a spaceship needs another box.
        let phases = if moves == (0, 0) && !problem.has_cost() { period } else { 1 };
        let front = self.line_ends[self.line_ends.len().min(2) - 1];
        for (turn, shift) in turns.into_iter().flat_map(|turn| (0..phases).map(move |shift| (turn, shift))).skip(1) {
            let pair = |var: Var| {
                let (position, time) = self.places[var as usize];
                (
                    var,
                    variables.at(problem.image(turn, position), if shift > 0 { (time + shift) % period } else { time }),
                )
            };
            self.orders.push((2..front).map(pair).filter(|(a, b)| a != b).collect());
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// The variables of the longest line. Backtracking takes time exponential in this.
    pub fn width(&self) -> Var {
        let starts = [2].iter().chain(&self.line_ends);
        self.line_ends.iter().zip(starts).map(|(end, start)| end - start).max().unwrap_or(0)
    }

    pub fn cost(&self, values: &[bool]) -> u32 {
        self.costs.iter().zip(values).map(|(costs, &value)| costs[usize::from(value)]).sum()
    }

    /// Generation 0 of an answer.
    pub fn start_of(&self, is_alive: impl Fn(Var) -> bool) -> Shape {
        self.start.iter().filter(|&&(_, var)| is_alive(var)).map(|&(position, _)| LiveCell::alive(position)).collect()
    }

    /// The value of each variable, given the generations of an answer.
    pub fn values_of(&self, generations: &[Shape]) -> Vec<bool> {
        let cells = self.places[2..].iter().map(|&(position, time)| index_at(&generations[time], position).is_some());
        [false, true].into_iter().chain(cells).collect()
    }
}
