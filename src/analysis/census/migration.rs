//! Brings a census that was stored in version 1 of the format up to date.

use serde_json::{Map, Value, json};

use super::tally::Tally;
use crate::analysis::objects::separator::{Inquiry, Separator};
use crate::analysis::objects::shape::{Cell, sorted};
use crate::format::apgcode;
use crate::rule::{Lattice, Rule};
use crate::support::error::Result;

/// Version 1 had only the plain soups of a seed.
pub(super) fn add_keys_of_version_2(census: &mut Map<String, Value>) {
    let soups = census.get("soups").cloned().unwrap_or_default();
    for (key, value) in [
        ("symmetry", json!("C1")),
        ("long_lived", json!([])),
        ("version_1_soups", soups),
        ("filtered", json!(false)),
        ("patterns", json!({})),
    ] {
        census.insert(key.into(), value);
    }
}

/// Version 1 knew four of a hexagonal rule's twelve orientations, so it counted one object under up to three codes.
pub(super) fn recoded(mut tally: Tally, rule: &Rule) -> Result<Tally> {
    if rule.lattice() != Lattice::Hexagonal {
        return Ok(tally);
    }
    let mut separator = Separator::new(rule)?;
    for (code, found) in std::mem::take(&mut tally.objects) {
        let cells = sorted(apgcode::decode(&code)?.into_iter().map(Cell::alive));
        let object = separator.repeating(&cells, Inquiry { generation: 0, longest_period: 2048 });
        let code = object.map_or(code, |object| object.apgcode().to_string());
        tally.objects.entry(code).or_default().add(found.count, &found.samples);
    }
    Ok(tally)
}
