//! Rules: what a cell becomes, given its neighbours, and the grid that it lives on.

pub(crate) mod hensel;
mod map;
pub(crate) mod named;
mod parse;
mod spelling;
pub(crate) mod table;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod topology;

use crate::error::{Error, Result};
pub(crate) use table::{ALL_NINE, Arrangement, CENTRE, Neighbourhood, Table};
pub(crate) use topology::Topology;

/// The state of a History rule that never changes and kills its live neighbours.
pub(crate) const WALL: u8 = 6;

/// What the states of a cell mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    TwoState,
    /// A cell that fails to survive counts up through the states, 3 to 256 of them, and then dies.
    Generations(u16),
    /// Odd states are alive; even ones record where cells have been.
    History,
}

/// A cellular automaton and its grid, read from and printed as the community's rule strings.
///
/// ```
/// let rule: lifelike::Rule = "highlife:t64".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T64,64");
/// # Ok::<(), lifelike::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub(crate) table: Table,
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) family: Family,
    pub(crate) topology: Topology,
}

/// Conway's Life, B3/S23, on the unbounded plane.
impl Default for Rule {
    fn default() -> Self {
        Self {
            table: Table::life(),
            neighbourhood: Neighbourhood::Moore,
            family: Family::TwoState,
            topology: Topology::default(),
        }
    }
}

impl Rule {
    /// How many states a cell can be in, the dead state included.
    pub fn states(&self) -> u16 {
        match self.family {
            Family::TwoState => 2,
            Family::Generations(states) => states,
            Family::History => 7,
        }
    }

    /// How many bits hold a state.
    pub(crate) fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }

    pub(crate) fn checked(self) -> Result<Self> {
        match self.family {
            Family::Generations(_) if self.has_b0() => Err(Error::unsupported("a Generations rule cannot have B0")),
            Family::History if self.has_b0() => Err(Error::unsupported("a History rule cannot have B0")),
            _ => Ok(self),
        }
    }

    pub(crate) fn with_history(self, history: bool) -> Result<Self> {
        if matches!(self.family, Family::Generations(_)) {
            return Err(Error::invalid("History goes with a two-state rule"));
        }
        Self { family: if history { Family::History } else { Family::TwoState }, ..self }.checked()
    }

    pub(crate) fn unbounded(self) -> Self {
        Self { topology: Topology::default(), ..self }
    }

    pub(crate) fn has_b0(&self) -> bool {
        self.table.holds(0)
    }

    /// Whether the background is alive in odd generations only.
    pub(crate) fn strobes(&self) -> bool {
        self.has_b0() && !self.table.holds(ALL_NINE)
    }

    /// The table for the stored cells, which under B0 are those that differ from the background.
    pub(crate) fn stored_table(&self, odd_generation: bool) -> Table {
        let table = self.table;
        match (self.has_b0(), self.strobes(), odd_generation) {
            (false, ..) => table,
            (true, false, _) => Table::from_fn(|cells| !table.holds(cells ^ ALL_NINE)),
            (true, true, false) => !table,
            (true, true, true) => Table::from_fn(|cells| table.holds(cells ^ ALL_NINE)),
        }
    }

    /// Whether a cell in this state counts as a live neighbour.
    pub(crate) fn is_alive(&self, state: u8) -> bool {
        if self.family == Family::History { state % 2 == 1 } else { state == 1 }
    }

    /// The state that follows `state`, given the table's verdict on the cell.
    pub(crate) fn next_state(&self, state: u8, lives: bool, beside_wall: bool) -> u8 {
        match self.family {
            Family::TwoState => lives.into(),
            Family::Generations(states) => match state {
                0 => lives.into(),
                1 if lives => 1,
                _ => ((u16::from(state) + 1) % states) as u8,
            },
            Family::History => match (state, lives && !(beside_wall && self.is_alive(state))) {
                (WALL, _) => WALL,
                (0..=2, true) => 1,
                (0, false) => 0,
                (1 | 2, false) => 2,
                (5, true) => 5,
                (_, true) => 3,
                (_, false) => 4,
            },
        }
    }

    /// Whether only the number of live neighbours matters.
    pub(crate) fn is_totalistic(&self) -> bool {
        self.table.depends_only_on(|cells| cells & CENTRE | self.neighbourhood.count(cells) as usize)
    }

    /// Whether Hensel's letters can spell the rule.
    pub(crate) fn is_isotropic(&self) -> bool {
        self.neighbourhood == Neighbourhood::Moore
            && self.table.depends_only_on(|cells| cells & CENTRE | hensel::picture_of(cells))
    }
}
