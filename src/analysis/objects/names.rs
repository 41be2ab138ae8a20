//! What objects are called: their common names, which are embedded from `assets/`, and Catagolue's codes.

use std::collections::HashMap;
use std::sync::LazyLock;

use md5::{Digest, Md5};
use serde::Deserialize;

use super::orbit::Orbit;
use super::rhythm::regular_period;
use super::shape::Cell;
use super::tables::RuleTables;
use crate::format::apgcode::encode_body;
use crate::rule::Rule;

/// By apgcode.
pub(crate) fn object_names() -> &'static HashMap<String, String> {
    #[derive(Deserialize)]
    struct File {
        names: HashMap<String, String>,
    }
    static FILE: LazyLock<File> = LazyLock::new(|| {
        toml::from_str(include_str!("../../../assets/object-names.toml")).expect("the tests read the names")
    });
    &FILE.names
}

/// The common name of an object. The names are Life's; other rules keep those of the objects that stand still.
pub(crate) fn object_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let applies =
        rule.runs_like(&Rule::default()) || apgcode.starts_with("xs") || ["xp2_7", "xq4_153"].contains(&apgcode);
    if !applies {
        return None;
    }
    object_names().get(apgcode).map(String::as_str)
}

/// The shortest and then first code, over the phases and over the orientations that keep the rule.
///
/// If every one would be too long, the error is Catagolue's code for an oversized object, such as `ov_s8`.
pub(crate) fn apgcode(orbit: &Orbit, tables: &RuleTables) -> Result<String, String> {
    // Where two rules alternate, a still life takes two generations to come back.
    let is_still =
        orbit.phases.iter().all(|phase| *phase == orbit.phases[0]) && !(tables.strobes && tables.rule.has_b0());
    let kind = match (orbit.displacement, orbit.period()) {
        ((0, 0), _) if is_still => format!("s{}", orbit.phases[0].len()),
        ((0, 0), period) => format!("p{period}"),
        (_, period) => format!("q{period}"),
    };
    // A code is read as generation 0, so under a strobing rule it has to show an even generation.
    let phases = orbit.phases.iter().zip(orbit.generation..).filter(|&(_, generation)| tables.parity(generation) == 0);
    let bodies = phases.flat_map(|(phase, _)| {
        tables.turns.iter().filter_map(|turn| {
            let turned = |cell: &Cell| (turn.apply(cell.position()), cell.state);
            encode_body(&phase.iter().map(turned).collect::<Vec<_>>(), tables.states)
        })
    });
    let body = bodies.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    body.map(|body| format!("x{kind}_{body}")).ok_or_else(|| format!("ov_{kind}"))
}

/// The `yl` code of a population that grows regularly, from three periods of it or more.
pub(super) fn growth_code(populations: &[i128]) -> Option<String> {
    let period = regular_period(populations)?;
    let gains: Vec<_> = (0..2 * period).map(|time| populations[time + period] - populations[time]).collect();
    let gain_period = (1..=period).find(|&shift| gains[shift..][..period] == gains[..period])?;
    let moment = |power: u32| -> i128 {
        (0..period).map(|time| (populations[time + gain_period] - populations[time]).pow(power)).sum()
    };
    let digest = Md5::digest(format!("{}#{}", moment(2), moment(3)));
    let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    Some(format!("yl{period}_{gain_period}_{}_{digest}", moment(1)))
}
