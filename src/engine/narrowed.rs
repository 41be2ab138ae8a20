//! Runs a pattern under a Life-like rule when it uses no state that the Life-like rule lacks.
//!
//! Most LifeSuper patterns are LifeHistory patterns, and the circuits for those are many times quicker than look-ups.

use num_bigint::BigUint;

use super::hashlife::ByteBase;
use super::{Control, Engine, Options, create, on_tiles_or_tree};
use crate::pattern::Cells;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::geometry::Rect;

/// An engine for whichever of two rules the loaded cells need.
pub(super) struct Narrowed {
    full: Rule,
    narrow: Rule,
    options: Options,
    engine: Box<dyn Engine>,
    is_narrow: bool,
}

impl Narrowed {
    /// For a rule that is looked up cell by cell.
    pub fn where_possible(full: Rule, options: &Options) -> Result<Box<dyn Engine>> {
        let Some(narrow) = full.automaton().life_like_part() else {
            return on_tiles_or_tree::<ByteBase>(full, options);
        };
        let narrow = narrow.on_grid(full.topology)?;
        Ok(Box::new(Self { full, narrow, options: *options, engine: create(narrow, options)?, is_narrow: true }))
    }
}

impl Engine for Narrowed {
    fn load(&mut self, cells: &Cells, odd: bool, control: &Control) -> Result<()> {
        let states = self.narrow.states();
        let narrow_cells = cells.with_states(|state| if u16::from(state) < states { state } else { 0 });
        let is_narrow = narrow_cells.population() == cells.population();
        if is_narrow != self.is_narrow {
            self.engine = if is_narrow {
                create(self.narrow, &self.options)?
            } else {
                on_tiles_or_tree::<ByteBase>(self.full, &self.options)?
            };
            self.is_narrow = is_narrow;
        }
        self.engine.load(cells, odd, control)
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        self.engine.step(wanted, control)
    }

    fn cells(&self) -> Cells {
        self.engine.cells()
    }

    fn population(&self) -> u128 {
        self.engine.population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.engine.bounds()
    }

    fn bytes(&self) -> usize {
        self.engine.bytes()
    }

    fn name(&self) -> &'static str {
        self.engine.name()
    }
}
