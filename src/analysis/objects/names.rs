//! What objects are called: their common names, which are embedded from `assets/`, and Catagolue's codes.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer};

use super::shape::{LiveCell, Orbit};
use super::tables::RuleTables;
use crate::format::apgcode::encode_body;
use crate::rule::Rule;

/// By apgcode.
pub(crate) fn object_names() -> &'static HashMap<String, String> {
    #[derive(Deserialize)]
    struct NamesFile {
        names: HashMap<String, String>,
    }
    static FILE: LazyLock<NamesFile> = LazyLock::new(|| {
        toml::from_str(include_str!("../../../assets/object-names.toml")).expect("the tests read the names")
    });
    &FILE.names
}

/// One of `object_names`. Under this name serde does not try to borrow it from a message.
pub(crate) type CommonName = &'static str;

/// For `#[serde(deserialize_with)]`.
pub(crate) fn known_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<CommonName>, D::Error> {
    let name = Option::<String>::deserialize(deserializer)?;
    Ok(name.and_then(|name| object_names().values().find(|known| **known == name)).map(String::as_str))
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
        tables.symmetries.iter().filter_map(|turn| {
            let turned = |cell: &LiveCell| (turn.apply(cell.position()), cell.state);
            encode_body(&phase.iter().map(turned).collect::<Vec<_>>(), tables.states)
        })
    });
    let body = bodies.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    body.map(|body| format!("x{kind}_{body}")).ok_or_else(|| format!("ov_{kind}"))
}
