//! The one conversion of cells from one rule to another.

use super::{Cells, Pattern};
use crate::rule::{Rule, StateScheme};
use crate::support::error::{Error, Result};

impl Pattern {
    /// The same cells under another rule. Fails if a cell's state or position does not exist there.
    ///
    /// Between rules whose states mean different things, such as History and two states, only live cells go over.
    pub fn with_rule(&self, rule: Rule) -> Result<Self> {
        // Marks and colours can be left behind; a dying cell or a state of a rule table is part of what runs.
        let every_state_counts = matches!(self.rule.scheme(), StateScheme::Decay | StateScheme::Free);
        let states = rule.states();
        if every_state_counts && self.cells_in_states(|state| u16::from(state) >= states) > 0 {
            return Err(Error::invalid(format!(
                "the pattern has states past {}, which is the last in {rule}",
                states - 1
            )));
        }
        Self { cells: self.cells_for(&rule), rule, ..self.clone() }.checked()
    }

    /// The cells in the states of another rule, whatever its grid. Those with no counterpart there are left out.
    pub(crate) fn cells_for(&self, rule: &Rule) -> Cells {
        self.cells.with_states(|state| converted(state, &self.rule, rule))
    }
}

fn converted(state: u8, from: &Rule, to: &Rule) -> u8 {
    let keeps_numbers = match (from.scheme(), to.scheme()) {
        // A table with room for the marks may be an extension of them; in a smaller one they would be noise.
        (StateScheme::Parity, StateScheme::Free) => to.states() >= from.states(),
        (StateScheme::Parity, scheme) => scheme == StateScheme::Parity,
        // A table may well be another rule written out, and nothing says what else its numbers could mean.
        (StateScheme::Free, _) | (_, StateScheme::Free) => true,
        (from, to) => from == to,
    };
    match state {
        _ if keeps_numbers && u16::from(state) < to.states() => state,
        // Super's second marked pair and its trails, as History's.
        7 | 8 if keeps_numbers && from.scheme() == StateScheme::Parity => state - 4,
        10 | 12 if keeps_numbers && from.scheme() == StateScheme::Parity => 2,
        _ => from.is_alive(state).into(),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::pattern;

    /// The states of a row of cells in states 1, 2, 3 and so on, under another rule.
    fn row(from: &str, to: &str) -> Vec<u8> {
        let states = from.parse::<crate::Rule>().unwrap().states() as u8;
        let cells: String = (1..states.min(13)).map(|state| char::from(b'A' + state - 1)).collect();
        let cells = pattern(&format!("x = 0, y = 0, rule = {from}\n{cells}!")).cells_for(&to.parse().unwrap());
        (0..states.min(13) - 1).map(|x| cells.state_at((x.into(), 0))).collect()
    }

    #[test]
    fn states_keep_their_meaning() {
        assert_eq!(row("345/2/4", "LifeHistory"), [1, 0, 0]);
        assert_eq!(row("345/2/4", "/2/3"), [1, 2, 0]);
        assert_eq!(row("LifeHistory", "345/2/4"), [1, 0, 1, 0, 1, 0]);
        assert_eq!(row("LifeHistory", "B36/S23History"), [1, 2, 3, 4, 5, 6]);
        assert_eq!(row("LifeSuper", "LifeHistory"), [1, 2, 3, 4, 5, 6, 3, 4, 1, 2, 1, 2]);
        assert_eq!(row("LifeSuper", "Life"), [1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0]);
        assert_eq!(row("LifeHistory", "LifeInvestigator"), [1, 0, 1, 0, 1, 0]);
        assert_eq!(row("LifeInvestigator", "LifeSuper")[..3], [1, 0, 0]);
        assert_eq!(row("QuadLife", "Immigration"), [1, 2, 1, 1]);
        assert_eq!(row("QuadLife", "LifeHistory"), [1, 1, 1, 1]);
        assert_eq!(row("WireWorld", "JvN29"), [1, 2, 3]);
        assert_eq!(row("WireWorld", "Life"), [1, 1, 1]);
        assert_eq!(row("LifeHistory", "WireWorld"), [1, 0, 1, 0, 1, 0]);
        assert_eq!(row("LifeHistory", "none"), [1, 2, 3, 4, 5, 6]);
    }

    #[test]
    fn dying_cells_do_not_come_to_life() {
        let start = pattern("x = 3, y = 1, rule = 345/2/4\nABC!");
        assert_eq!(start.with_rule("LifeHistory".parse().unwrap()).unwrap().population(), 1);
    }
}
