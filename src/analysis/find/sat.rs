//! A network as clauses, in the SAT solver BatSat. It is written in Rust, so the page has the same one.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};
use hashbrown::HashMap;
use web_time::Instant;

use super::network::{ALIVE, DEAD, Network, Transition, Var};
use super::search::Search;
use crate::support::geometry::Rect;

/// A clause's header and its two watches, in lists that have room to grow.
const BYTES_PER_CLAUSE: usize = 64;
const BYTES_PER_LITERAL: usize = 8;
/// Counting takes about as many clauses as the cells times the bound. With more than this nothing would be proved.
const MOST_COUNTING_CLAUSES: usize = 1 << 17;

/// When the solver has to stop.
struct Watch<'a> {
    search: &'a Search<'a>,
    until: Option<Instant>,
    conflicts_left: u64,
    /// Those of its clauses.
    bytes: usize,
    is_due: bool,
}

impl Callbacks for Watch<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.bytes += bytes_of(clause);
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.is_due =
            self.conflicts_left == 0 || self.bytes > self.search.memory_each || self.search.is_due(self.until);
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.bytes = self.bytes.saturating_sub(bytes_of(clause));
    }

    fn stop(&self) -> bool {
        self.is_due
    }
}

fn bytes_of(clause: &[Lit]) -> usize {
    BYTES_PER_CLAUSE + BYTES_PER_LITERAL * clause.len()
}

/// A number in unary: the literal at place k says that it is more than k.
type Count = Vec<Lit>;

pub(super) enum Solution {
    /// The value of each variable.
    Found(Vec<bool>),
    Impossible,
    Undecided,
}

/// What a solver is for.
#[derive(Clone, Copy)]
pub(super) enum Scope<'v> {
    /// A whole problem, for which it may have to prove that there is no answer.
    Whole,
    /// A part that most likely has an answer.
    Step,
    /// The cells within a window. The others keep these values.
    Window(Rect, &'v [bool]),
}

pub(super) struct Sat<'a> {
    solver: batsat::Solver<Watch<'a>>,
    /// For each variable, the literal that says it is alive.
    alive: Vec<Lit>,
    sums: HashMap<Vec<Lit>, Count>,
    /// Each costs 1 if it is true.
    costly: Vec<Lit>,
    /// What the cells cost that are not the solver's to choose.
    fixed_cost: u32,
    /// The number of the costly that are true, up to the first bound.
    total: Option<Count>,
    bound: u32,
}

impl<'a> Sat<'a> {
    /// `None` if it does not fit in memory, or time is up.
    pub fn new(search: &'a Search<'a>, network: &Network, scope: Scope, seed: u64) -> Option<Self> {
        let window = if let Scope::Window(area, values) = scope { Some((area, values)) } else { None };
        let options = SolverOpts {
            // With a short memory it stays at the spot that is in trouble, which finds answers sooner and proofs later.
            var_decay: if let Scope::Whole = scope { 0.95 } else { 0.75 },
            rnd_init_act: seed > 0,
            random_seed: (seed % (1 << 30) + 1) as f64 * 1.5,
            // Each call cuts the learnt clauses back to this many, or to this share of the given ones.
            min_learnts_lim: 2000,
            learntsize_factor: 0.1,
            ..SolverOpts::default()
        };
        let watch = Watch { search, until: None, conflicts_left: 0, bytes: 0, is_due: false };
        let mut solver = batsat::Solver::new(options, watch);
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        let mut sat = Self {
            solver,
            alive: vec![!truth, truth],
            sums: HashMap::new(),
            costly: Vec::new(),
            fixed_cost: network.costs[DEAD as usize][0] + network.costs[ALIVE as usize][1],
            total: None,
            bound: u32::MAX,
        };
        for (var, &[if_dead, if_alive]) in network.costs.iter().enumerate().skip(2) {
            if let Some((_, values)) = window.filter(|(window, _)| !window.contains(network.places[var].0)) {
                sat.alive.push(truth ^ !values[var]);
                sat.fixed_cost += if values[var] { if_alive } else { if_dead };
                continue;
            }
            // The solver tries `false` first, which is made the cheaper state. In a window it always does.
            let first_try = if window.is_some() && if_dead != if_alive { lbool::FALSE } else { lbool::UNDEF };
            let costly = Lit::new(sat.solver.new_var(first_try, true), true);
            sat.alive.push(costly ^ (if_dead > if_alive));
            sat.costly.extend(std::iter::repeat_n(costly, if_dead.abs_diff(if_alive) as usize));
            sat.fixed_cost += if_dead.min(if_alive);
        }
        for (index, transition) in network.transitions.iter().enumerate() {
            sat.add_transition(transition);
            if index % 256 == 0 && (sat.is_full() || search.is_due(None)) {
                return None;
            }
        }
        sat.sums = HashMap::new();
        network.differences.iter().for_each(|pairs| sat.add_difference(pairs));
        network.orders.iter().for_each(|pairs| sat.add_order(pairs));
        Some(sat)
    }

    pub fn is_full(&self) -> bool {
        self.solver.cb().bytes > self.solver.cb().search.memory_each
    }

    fn truth(&self) -> Lit {
        self.alive[ALIVE as usize]
    }

    fn new_literal(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        let mut clause: Vec<_> = clause.into_iter().collect();
        if !clause.contains(&self.truth()) {
            self.solver.cb_mut().bytes += bytes_of(&clause);
            self.solver.add_clause_reuse(&mut clause);
        }
    }

    /// The literal that says that a count is at least so great.
    fn at_least(&self, count: &[Lit], least: usize) -> Lit {
        least.checked_sub(1).map_or(self.truth(), |place| count.get(place).copied().unwrap_or(!self.truth()))
    }

    /// The sum of a few cells.
    fn sum(&mut self, mut cells: Vec<Lit>) -> Count {
        let truth = self.truth();
        let alive = cells.iter().filter(|&&cell| cell == truth).count();
        cells.retain(|cell| cell.var() != truth.var());
        cells.sort_unstable();
        if cells.len() > 1 && !self.sums.contains_key(&cells) {
            let sum: Count = cells.iter().map(|_| self.new_literal()).collect();
            for subset in 1..1usize << cells.len() {
                let chosen =
                    || cells.iter().enumerate().filter(|(bit, _)| subset >> bit & 1 == 1).map(|(_, &cell)| cell);
                let size = subset.count_ones() as usize;
                self.add(chosen().map(|cell| !cell).chain([sum[size - 1]]));
                self.add(chosen().chain([!sum[cells.len() - size]]));
            }
            self.sums.insert(cells.clone(), sum);
        }
        std::iter::repeat_n(truth, alive).chain(self.sums.get(&cells).unwrap_or(&cells).iter().copied()).collect()
    }

    fn add_transition(&mut self, transition: &Transition) {
        let search = self.solver.cb().search;
        let cells = transition.map(|var| self.alive[var as usize]);
        let truth = self.truth();
        if cells.iter().all(|cell| cell.var() == truth.var()) {
            let arrangement = (0..9).filter(|&bit| cells[bit] == truth).map(|bit| 1 << bit).sum();
            if search.table.holds(arrangement) != (cells[9] == truth) {
                self.add([]);
            }
            return;
        }
        let rule = search.clauses();
        let inputs: Vec<_> =
            rule.inputs.iter().map(|places| self.sum(places.iter().map(|&at| cells[at]).collect())).collect();
        for clause in &rule.clauses {
            let literal = |&(input, least, holds): &(usize, usize, bool)| {
                inputs[input].get(least - 1).copied().unwrap_or(!truth) ^ !holds
            };
            if !clause.iter().any(|threshold| literal(threshold) == truth) {
                self.add(clause.iter().map(literal));
            }
        }
    }

    fn add_difference(&mut self, pairs: &[(Var, Var)]) {
        let mut any = Vec::new();
        for &(a, b) in pairs {
            let (a, b) = (self.alive[a as usize], self.alive[b as usize]);
            if b.var() == self.truth().var() {
                any.push(a ^ (b == self.truth()));
                continue;
            }
            let differs = self.new_literal();
            self.add([!differs, a, b]);
            self.add([!differs, !a, !b]);
            any.push(differs);
        }
        self.add(any);
    }

    fn add_order(&mut self, pairs: &[(Var, Var)]) {
        let mut is_equal_so_far = self.truth();
        for &(a, b) in pairs {
            let (a, b, is_still_equal) = (self.alive[a as usize], self.alive[b as usize], self.new_literal());
            self.add([!is_equal_so_far, a, !b]);
            self.add([!is_equal_so_far, a, is_still_equal]);
            self.add([!is_equal_so_far, !b, is_still_equal]);
            is_equal_so_far = is_still_equal;
        }
    }

    /// Bailleux and Boufkhad's totalizer, up to `most`. It may count too many, which is enough for an upper bound.
    fn count(&mut self, literals: &[Lit], most: usize) -> Count {
        if literals.len() < 2 {
            return literals.to_vec();
        }
        let (some, others) = literals.split_at(literals.len() / 2);
        let (some, others) = (self.count(some, most), self.count(others, most));
        let sum: Count = (0..most.min(some.len() + others.len())).map(|_| self.new_literal()).collect();
        for first in 0..=some.len() {
            for second in 0..=others.len().min(sum.len() - first) {
                self.add([
                    !self.at_least(&some, first),
                    !self.at_least(&others, second),
                    self.at_least(&sum, first + second),
                ]);
            }
        }
        sum
    }

    /// Allows only answers that cost less. Says whether it could, which it cannot if there is too much to count.
    pub fn require_cost_below(&mut self, bound: u32) -> bool {
        let limit = bound.saturating_sub(self.fixed_cost) as usize;
        if bound >= self.bound || limit > self.costly.len() {
            return true;
        }
        let total = match self.total.take() {
            Some(total) => total,
            None => {
                let (clauses, watch) = (limit * self.costly.len(), self.solver.cb());
                if clauses > MOST_COUNTING_CLAUSES
                    || watch.bytes + 2 * clauses * BYTES_PER_CLAUSE > watch.search.memory_each
                {
                    return false;
                }
                self.count(&self.costly.clone(), limit.max(1))
            }
        };
        self.add([!self.at_least(&total, limit)]);
        (self.total, self.bound) = (Some(total), bound);
        true
    }

    /// Rules one answer out.
    pub fn exclude(&mut self, network: &Network, values: &[bool]) {
        let changes = network.start.iter().map(|&(_, var)| self.alive[var as usize] ^ values[var as usize]);
        self.add(changes.collect::<Vec<_>>());
    }

    pub fn solve(&mut self, until: Option<Instant>, conflicts: u64) -> Solution {
        let watch = self.solver.cb_mut();
        (watch.until, watch.conflicts_left, watch.is_due) = (until, conflicts, false);
        self.solve_assuming(&[])
    }

    /// Gives some variables the wished values, except for those that turn out to be in the way.
    pub fn solve_wishing(&mut self, wishes: Vec<(Var, bool)>, conflicts: u64) -> Solution {
        let mut wishes: Vec<_> = wishes.into_iter().map(|(var, value)| self.alive[var as usize] ^ !value).collect();
        self.solver.cb_mut().conflicts_left = conflicts;
        loop {
            match self.solve_assuming(&wishes) {
                Solution::Impossible if !self.solver.unsat_core().is_empty() => {
                    wishes.retain(|wish| !self.solver.unsat_core_contains_var(wish.var()));
                }
                solution => return solution,
            }
        }
    }

    fn solve_assuming(&mut self, assumptions: &[Lit]) -> Solution {
        match self.solver.solve_limited(assumptions) {
            outcome if outcome == lbool::TRUE => {
                Solution::Found(self.alive.iter().map(|&cell| self.solver.value_lit(cell) == lbool::TRUE).collect())
            }
            outcome if outcome == lbool::FALSE => Solution::Impossible,
            _ => Solution::Undecided,
        }
    }
}
