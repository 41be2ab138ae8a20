//! What a pattern is, what objects it is made of, what happens when they meet, and what random soups leave behind.
//!
//! [`Pattern::identify`] gives a [`Finding`], [`Pattern::inventory`] an [`Inventory`], and [`Soups::census`] a [`Census`].
//! [`Pattern::forecast`] gives an [`Outcome`], and [`Pattern::collisions`] and [`Pattern::placements`] each [`Collision`].
//! [`Problem::solve`] finds patterns to order, and gives its [`Answers`].
//!
//! ```
//! use lifelike::analysis::{Kind, Soups};
//! use lifelike::{Options, Pattern, Rule};
//!
//! let glider = Pattern::built_in("glider").unwrap();
//! let finding = glider.identify(1000)?;
//! assert_eq!((finding.kind, finding.period), (Kind::Spaceship, Some(4)));
//! assert_eq!(glider.inventory()?.kinds[0].apgcode, "xq4_153");
//!
//! let census = Soups::from_seed(1).census(Rule::default(), 100, Options::default())?;
//! assert!(census.objects.iter().any(|object| object.name.as_deref() == Some("beehive")));
//! # Ok::<(), lifelike::Error>(())
//! ```

// Each uses only those after it: find, reactions, census, identify, growth, evolver and rhythm, objects.
pub(crate) mod census;
mod evolver;
#[cfg_attr(not(feature = "gui"), allow(dead_code))]
pub(crate) mod fate;
pub(crate) mod find;
mod growth;
pub(crate) mod identify;
pub(crate) mod objects;
pub(crate) mod reactions;
mod rhythm;
#[cfg(test)]
pub(crate) mod tests;

use num_integer::gcd;

use crate::pattern::Pattern;
use crate::rule::{Rule, StateScheme, WALL};
use crate::support::error::{Error, Result};
use crate::support::geometry::Position;
pub use census::soups::Soups;
pub use census::tally::LongLived;
pub use census::{Census, CensusEntry};
pub use find::{Answer, Answers, CellState, Goal, Problem, Verdict};
pub use identify::finding::{Finding, Kind, Limit, ObjectCount};
pub use objects::inventory::{Inventory, InventoryEntry};
pub use reactions::collisions::Collision;
pub use reactions::outcome::{Outcome, OutcomeKind};

/// The marks of History and Super have no bearing on what a pattern is, unless there are walls among them.
fn without_marks(pattern: &Pattern) -> Pattern {
    if pattern.rule.scheme() != StateScheme::Parity || pattern.cells_in_states(|state| state == WALL) > 0 {
        return pattern.clone();
    }
    pattern.rule.with_history(false).and_then(|rule| pattern.with_rule(rule)).unwrap_or_else(|_| pattern.clone())
}

/// The rule that a search runs when it is asked for this one, or the reason why there is none.
fn searchable(rule: Rule) -> Result<Rule> {
    let rule = without_marks(&Pattern::new(Default::default(), rule)).rule;
    objects::tables::RuleTables::new(&rule).map_err(|reason| reason.at("there can be no census"))?;
    if rule.topology.is_bounded() {
        return Err(Error::unsupported(format!("a soup search takes the unbounded plane, not {rule}")));
    }
    Ok(rule)
}

/// For separating that is too short to be cancelled.
fn without_report(_done: f64, _total: f64) -> Result<()> {
    Ok(())
}

/// In ascending order.
fn divisors(number: u64) -> impl Iterator<Item = u64> {
    (1..=number).filter(move |&divisor| number.is_multiple_of(divisor))
}

/// A speed as the community writes it: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6 oblique`.
pub(crate) fn speed((dx, dy): Position, period: u64) -> String {
    let major = dx.unsigned_abs().max(dy.unsigned_abs());
    let minor = dx.unsigned_abs().min(dy.unsigned_abs());
    let divisor = gcd(gcd(major, minor), period);
    let [major, minor, period] = [major, minor, period].map(|number| number / divisor);
    let per = if period == 1 { String::new() } else { format!("/{period}") };
    let direction = if minor == 0 { "orthogonal" } else { "diagonal" };
    match major {
        _ if minor != 0 && minor != major => format!("({major},{minor})c{per} oblique"),
        1 => format!("c{per} {direction}"),
        _ => format!("{major}c{per} {direction}"),
    }
}
