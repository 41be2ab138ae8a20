//! Backtracking, after Dean Hickerson's and David Bell's lifesrc.
//!
//! It chooses a state for the next unknown cell, sets all that the rule then forces, and on a contradiction takes the
//! last choice back. What is forced is read from a table, by a number that says what is known of a transition's ten cells.
//!
//! Unlike lifesrc, it remembers dead ends. Once a line is filled, the rest of the box depends only on the *frontier*,
//! which is mostly the last two lines. If the same frontier comes again by another way, its fate is known.

use std::sync::Arc;

use hashbrown::HashMap;
use web_time::Instant;

use super::network::{ALIVE, DEAD, Network, Var};
use super::search::Search;
use crate::pattern::set_bits;
use crate::rule::Table;
use crate::support::error::Result;

/// The state of a variable, as a digit in base 3.
const UNKNOWN: u8 = 0;
const IS_DEAD: u8 = 1;
const IS_ALIVE: u8 = 2;
const KNOWLEDGE: usize = 3usize.pow(10);
/// In `Implications`.
const CONTRADICTION: u32 = u32::MAX;

/// A dead end's key has the frontier, a bit for each list of differences, and the line's number.
const LONGEST_FRONTIER: usize = 128 - 8 - 19;
/// An entry of the table of dead ends, with room for it to double.
const BYTES_PER_DEAD_END: usize = 128;
const MOST_DEAD_ENDS: usize = 1 << 22;
const STEPS_PER_LOOK_AT_CLOCK: usize = 1024;

/// For all that may be known of a transition, a bit for each of its unknown cells that must be dead, and ten bits above
/// that for each that must be alive.
pub(super) struct Implications(Box<[u32]>);

impl Implications {
    pub fn new(table: &Table) -> Self {
        // First the states that each cell can have. A known digit is greater than an unknown one, so go downward.
        let mut possible = vec![0; KNOWLEDGE];
        let digits = |knowledge: usize| (0..10).map(move |place| (place, (knowledge / 3usize.pow(place) % 3) as u8));
        for knowledge in (0..KNOWLEDGE).rev() {
            possible[knowledge] = match digits(knowledge).find(|&(_, digit)| digit == UNKNOWN) {
                Some((place, _)) => {
                    possible[knowledge + 3usize.pow(place)] | possible[knowledge + 2 * 3usize.pow(place)]
                }
                None => {
                    let alive: u32 =
                        digits(knowledge).map(|(place, digit)| u32::from(digit == IS_ALIVE) << place).sum();
                    if table.holds(alive as usize % 512) == (alive >= 512) { !alive & 1023 | alive << 10 } else { 0 }
                }
            };
        }
        let forced = |(knowledge, possible): (usize, u32)| {
            let unknown: u32 = digits(knowledge).map(|(place, digit)| u32::from(digit == UNKNOWN) << place).sum();
            if possible == 0 { CONTRADICTION } else { unknown & !(possible >> 10) | (unknown & !possible) << 10 }
        };
        Self(possible.into_iter().enumerate().map(forced).collect())
    }
}

/// What is looked at when a line has been filled.
#[derive(Default)]
struct Checkpoint {
    /// The pairs of `Network::differences` that this line completes, with the bit of their list.
    pairs: Vec<(Var, Var, u8)>,
    /// The lists that have no later pairs.
    due: u8,
    /// The variables so far that share a constraint with a later one.
    frontier: Vec<Var>,
}

/// A line that is filled at present.
#[derive(Clone, Copy, Default)]
struct FilledLine {
    /// Of all the lines so far: their cost, and the lists of differences that they satisfy.
    cost: u32,
    satisfied: u8,
    /// `None` if its fate is not to be remembered.
    key: Option<u128>,
    /// The least cost of the answers that have been found beyond it.
    cheapest: u32,
}

enum Step {
    /// A variable whose other state has yet to be tried, and the length of the trail before it.
    Choice(Var, usize),
    Line,
}

pub(super) struct Backtracker {
    network: Arc<Network>,
    /// For each variable, the transitions that it is in, and the place value of its digit there.
    uses: Vec<Vec<(u32, u16)>>,
    checkpoints: Vec<Checkpoint>,
    /// Of so many backtrackers that share the first two lines' arrangements, which one this is.
    part: (u64, u64),
    states: Vec<u8>,
    knowledge: Vec<u16>,
    cost: u32,
    /// The variables that have been set, in order.
    trail: Vec<Var>,
    steps: Vec<Step>,
    filled: Vec<FilledLine>,
    /// All variables before this are set.
    next: Var,
    is_stuck: bool,
    /// For a frontier, the least that the rest of an answer can cost.
    dead_ends: HashMap<u128, u32>,
}

fn checkpoints(network: &Network) -> Vec<Checkpoint> {
    let line_of = |var: Var| network.line_ends.partition_point(|&end| end <= var);
    let mut checkpoints: Vec<Checkpoint> = network.line_ends.iter().map(|_| Checkpoint::default()).collect();
    let mut last_partners = vec![DEAD; network.len()];
    let mut link = |vars: &[Var]| {
        let last = vars.iter().copied().fold(DEAD, Var::max);
        vars.iter().for_each(|&var| last_partners[var as usize] = last.max(last_partners[var as usize]));
        line_of(last)
    };
    network.transitions.iter().for_each(|transition| _ = link(transition));
    for (list, pairs) in network.differences.iter().enumerate() {
        let mut last_line = 0;
        for &(a, b) in pairs {
            let line = link(&[a, b]);
            checkpoints[line].pairs.push((a, b, 1 << list));
            last_line = last_line.max(line);
        }
        checkpoints[last_line].due |= 1 << list;
    }
    for (var, &partner) in (0..).zip(&last_partners).skip(2) {
        checkpoints[line_of(var)..line_of(partner)].iter_mut().for_each(|checkpoint| checkpoint.frontier.push(var));
    }
    checkpoints
}

impl Backtracker {
    pub fn new(search: &Search, network: Arc<Network>, part: (u64, u64)) -> Self {
        let mut uses = vec![Vec::new(); network.len()];
        for (index, transition) in (0..).zip(&network.transitions) {
            for (place, &var) in (0..).zip(transition) {
                uses[var as usize].push((index, 3u16.pow(place)));
            }
        }
        let mut this = Self {
            uses,
            checkpoints: checkpoints(&network),
            part,
            states: vec![UNKNOWN; network.len()],
            knowledge: vec![0; network.transitions.len()],
            cost: 0,
            trail: Vec::new(),
            steps: Vec::new(),
            filled: Vec::new(),
            next: 2,
            is_stuck: false,
            dead_ends: HashMap::new(),
            network,
        };
        this.set(DEAD, IS_DEAD);
        this.set(ALIVE, IS_ALIVE);
        this.is_stuck = !this.follow_up(0, search.implications());
        this
    }

    fn is_alive(&self, var: Var) -> bool {
        self.states[var as usize] == IS_ALIVE
    }

    fn cost_of(&self, var: Var) -> u32 {
        self.network.costs[var as usize][usize::from(self.is_alive(var))]
    }

    #[inline]
    fn set(&mut self, var: Var, state: u8) {
        self.states[var as usize] = state;
        self.cost += self.cost_of(var);
        self.trail.push(var);
        for &(transition, weight) in &self.uses[var as usize] {
            self.knowledge[transition as usize] += weight * u16::from(state);
        }
    }

    fn unset_from(&mut self, length: usize) {
        while self.trail.len() > length
            && let Some(var) = self.trail.pop()
        {
            self.cost -= self.cost_of(var);
            let state = std::mem::replace(&mut self.states[var as usize], UNKNOWN);
            for &(transition, weight) in &self.uses[var as usize] {
                self.knowledge[transition as usize] -= weight * u16::from(state);
            }
        }
    }

    /// Sets all that follows from the trail's variables from `done` on. False on a contradiction.
    fn follow_up(&mut self, mut done: usize, implications: &Implications) -> bool {
        while let Some(&var) = self.trail.get(done) {
            for index in 0..self.uses[var as usize].len() {
                let transition = self.uses[var as usize][index].0 as usize;
                let forced = implications.0[usize::from(self.knowledge[transition])];
                if forced == CONTRADICTION {
                    return false;
                }
                for bit in set_bits(forced.into()) {
                    // It may be in this transition twice. If its two states clash, the table will tell.
                    let other = self.network.transitions[transition][bit % 10];
                    if self.states[other as usize] == UNKNOWN {
                        self.set(other, if bit < 10 { IS_DEAD } else { IS_ALIVE });
                    }
                }
            }
            done += 1;
        }
        true
    }

    fn choose(&mut self, var: Var, is_first_try: bool, bound: u32, implications: &Implications) {
        let [if_dead, if_alive] = self.network.costs[var as usize];
        let length = self.trail.len();
        self.set(var, if (if_alive < if_dead) == is_first_try { IS_ALIVE } else { IS_DEAD });
        self.next = var + 1;
        self.is_stuck = !self.follow_up(length, implications) || self.cost >= bound;
    }

    /// Whether the first two lines are in order, and are this part's to go on from.
    fn admits_front(&self, end: Var) -> bool {
        let first_difference =
            |pairs: &Vec<(Var, Var)>| pairs.iter().copied().find(|&(a, b)| self.is_alive(a) != self.is_alive(b));
        let hash = (2..end).fold(0u64, |hash, var| {
            (hash ^ u64::from(self.is_alive(var))).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
        });
        self.network.orders.iter().filter_map(first_difference).all(|(a, _)| self.is_alive(a))
            && hash % self.part.1 == self.part.0
    }

    /// The line that has just been filled, unless it leads nowhere.
    fn check_line(&self, bound: u32) -> Option<FilledLine> {
        let index = self.filled.len();
        let (checkpoint, ends) = (&self.checkpoints[index], &self.network.line_ends);
        let FilledLine { mut cost, mut satisfied, .. } = self.filled.last().copied().unwrap_or_default();
        for &(a, b, list) in &checkpoint.pairs {
            satisfied |= if self.is_alive(a) != self.is_alive(b) { list } else { 0 };
        }
        let front = ends.len().min(2) - 1;
        if checkpoint.due & !satisfied != 0 || (index == front && !self.admits_front(ends[front])) {
            return None;
        }
        cost += (index.checked_sub(1).map_or(0, |before| ends[before])..ends[index])
            .map(|var| self.cost_of(var))
            .sum::<u32>();
        let key = (index > front && checkpoint.frontier.len() <= LONGEST_FRONTIER).then(|| {
            let cells = checkpoint.frontier.iter().fold(0, |key, &var| key << 1 | u128::from(self.is_alive(var)));
            (cells << 8 | u128::from(satisfied)) << 19 | index as u128
        });
        let to_come = key.and_then(|key| self.dead_ends.get(&key)).copied().unwrap_or(0);
        (cost.saturating_add(to_come) < bound).then_some(FilledLine { cost, satisfied, key, cheapest: u32::MAX })
    }

    /// All that lies beyond the last filled line has been tried.
    fn leave_line(&mut self, bound: u32, search: &Search) {
        let Some(line) = self.filled.pop() else { return };
        if let Some(before) = self.filled.last_mut() {
            before.cheapest = before.cheapest.min(line.cheapest);
        }
        let least = bound.min(line.cheapest);
        if let Some(key) = line.key.filter(|_| least > line.cost) {
            if self.dead_ends.len() >= MOST_DEAD_ENDS.min(search.memory_each / BYTES_PER_DEAD_END) {
                self.dead_ends.clear();
            }
            self.dead_ends.insert(key, if least == u32::MAX { least } else { least - line.cost });
        }
    }

    /// Offers the answers that it finds until the time is up. Says whether it has tried everything.
    pub fn run(&mut self, search: &Search, until: Instant) -> Result<bool> {
        let implications = search.implications();
        while !search.is_due(Some(until)) {
            for _ in 0..STEPS_PER_LOOK_AT_CLOCK {
                let bound = search.bound();
                if self.is_stuck {
                    match self.steps.pop() {
                        None => return Ok(true),
                        Some(Step::Line) => self.leave_line(bound, search),
                        Some(Step::Choice(var, length)) => {
                            self.unset_from(length);
                            self.choose(var, false, bound, implications);
                        }
                    }
                } else if let Some(&end) = self.network.line_ends.get(self.filled.len()) {
                    if let Some(var) = (self.next..end).find(|&var| self.states[var as usize] == UNKNOWN) {
                        self.steps.push(Step::Choice(var, self.trail.len()));
                        self.choose(var, true, bound, implications);
                    } else if let Some(line) = self.check_line(bound) {
                        self.filled.push(line);
                        self.steps.push(Step::Line);
                    } else {
                        self.is_stuck = true;
                    }
                } else {
                    search.offer(self.network.start_of(|var| self.is_alive(var)))?;
                    self.filled.last_mut().into_iter().for_each(|line| line.cheapest = self.cost);
                    self.is_stuck = true;
                }
            }
        }
        Ok(false)
    }
}
