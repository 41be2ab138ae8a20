//! The plain engine that the others are tested against.
//!
//! It keeps a map from the position of each cell to its state, leaving out those in state 0. For the next generation it
//! visits every cell within range of one in the map, and asks the rule's own `next_state` what becomes of it. It shares
//! no tables or circuits with the other engines, so a mistake in those cannot hide in both. Keep it simple, not fast.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use num_bigint::BigUint;

use super::cycles::Fingerprint;
use super::{Control, Engine};
use crate::pattern::node::{LEAF_LEVEL, LEAF_SIDE};
use crate::pattern::{Cells, Mosaic, set_bits};
use crate::rule::{Rule, Surroundings};
use crate::support::error::Result;
use crate::support::geometry::{Position, Rect, coordinate_limit_error};

/// The cells that are not in state 0.
pub(super) type States = HashMap<Position, u8>;

/// A generous figure for one cell in two generations' maps, and its neighbours among the candidates.
const BYTES_PER_CELL: usize = 600;

pub(super) fn next_generation(cells: &States, rule: &Rule, odd: bool, poll: impl Fn() -> Result<()>) -> Result<States> {
    let state_at = |position| cells.get(&position).copied().unwrap_or(0);
    let mut next = States::new();
    let mut decide = |position| -> Result<()> {
        if let Entry::Vacant(entry) = next.entry(position) {
            poll()?;
            let around = Surroundings { position, odd_generation: odd, topology: rule.topology, state_at: &state_at };
            entry.insert(rule.automaton().next_state(&around));
        }
        Ok(())
    };
    if rule.automaton().fills_empty_space() {
        rule.topology.extent().positions().try_for_each(&mut decide)?;
    }
    // Otherwise only a cell that has another in range can change, and being in range is mutual.
    let offsets = Rect::spanning((0, 0), (0, 0)).grown(rule.range().into());
    for &(x, y) in cells.keys() {
        offsets.positions().filter_map(|(dx, dy)| rule.topology.seen_at((x + dx, y + dy))).try_for_each(&mut decide)?;
    }
    next.retain(|_, state| *state != 0);
    Ok(next)
}

/// The engine.
pub(super) struct Reference {
    cells: States,
    rule: Rule,
    odd: bool,
}

impl Reference {
    pub fn new(rule: Rule) -> Self {
        Self { cells: States::new(), rule, odd: false }
    }
}

impl Engine for Reference {
    fn load(&mut self, cells: &Cells, odd: bool, control: &Control) -> Result<()> {
        control.check_memory(cells.population().saturating_mul(BYTES_PER_CELL as u128))?;
        self.cells = cells.iter().collect();
        self.odd = odd;
        Ok(())
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        control.poll()?;
        let control = control.without_deadline();
        if self.rule.automaton().fills_empty_space() {
            let grid = self.rule.topology;
            control.check_memory(u128::from(grid.width) * u128::from(grid.height) * BYTES_PER_CELL as u128)?;
        } else if self.cells.is_empty() {
            return Ok(wanted.clone());
        }
        control.check_memory(self.bytes() as u128)?;
        let next = next_generation(&self.cells, &self.rule, self.odd, || control.poll())?;
        if !next.keys().all(|&position| Rect::EVERYTHING.contains(position)) {
            return Err(coordinate_limit_error());
        }
        self.cells = next;
        self.odd = !self.odd;
        Ok(1u8.into())
    }

    fn cells(&self) -> Cells {
        let mut mosaic = Mosaic::default();
        for (&(x, y), &state) in &self.cells {
            let mut rows = [0; LEAF_SIDE];
            rows[y as usize % LEAF_SIDE] = 1 << (x as usize % LEAF_SIDE);
            set_bits(state.into()).for_each(|plane| mosaic.add(plane, (x >> LEAF_LEVEL, y >> LEAF_LEVEL), rows));
        }
        mosaic.finish()
    }

    fn bytes(&self) -> usize {
        self.cells.len() * BYTES_PER_CELL
    }

    fn name(&self) -> &'static str {
        "reference"
    }
}

impl Fingerprint for Reference {
    fn fingerprint(&self) -> u64 {
        self.cells.iter().map(|cell| FixedState::default().hash_one(cell)).fold(0, u64::wrapping_add)
    }
}
