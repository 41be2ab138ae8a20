//! `lifelike patterns`.

use super::console;
use crate::error::{Error, Result};
use crate::library::{self, Category};
use crate::text::excerpt;

/// With this few matches there is room to describe each.
const MOST_DESCRIBED: usize = 8;

pub(super) fn run(query: &str) -> Result<()> {
    let found: Vec<_> = library::entries().iter().filter(|entry| entry.matches(query)).collect();
    if found.is_empty() {
        return Err(Error::invalid(format!("no pattern in the library matches `{}`", excerpt(query))));
    }
    let width = found.iter().map(|entry| entry.id.len()).max().unwrap_or(0);
    for category in Category::ALL.into_iter().filter(|&category| found.iter().any(|entry| entry.category == category)) {
        console::print(category.title())?;
        for entry in found.iter().filter(|entry| entry.category == category) {
            let rule = Some(entry.rule.clone()).filter(|_| category == Category::OtherRule);
            let facts =
                rule.into_iter().chain([entry.behaviour.to_string(), entry.credit()]).filter(|fact| !fact.is_empty());
            console::print(format_args!("  {:width$}  {}", entry.id, facts.collect::<Vec<_>>().join("; ")))?;
            if found.len() <= MOST_DESCRIBED {
                console::print(format_args!("      {}", entry.description))?;
            }
        }
    }
    Ok(())
}
