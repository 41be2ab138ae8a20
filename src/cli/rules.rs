//! `lifelike rules`.

use super::console;
use crate::format::rule_folders;
use crate::rule::named::NAMED_RULES;
use crate::support::error::{Error, Result};
use crate::support::text::{excerpt, printable, printable_path};

/// A longer notation would push the summaries off the screen.
const WIDEST_NOTATION: usize = 20;

/// The rules of one source, a line each.
struct RuleList {
    title: String,
    lines: Vec<String>,
}

fn built_in() -> RuleList {
    let width = NAMED_RULES.iter().map(|rule| rule.name.len()).max().unwrap_or(0);
    let lines = NAMED_RULES
        .iter()
        .map(|rule| format!("{:width$}  {:WIDEST_NOTATION$}  {}", rule.name, rule.notation, rule.summary));
    RuleList { title: "Built in".into(), lines: lines.collect() }
}

pub(super) fn run(query: &str) -> Result<()> {
    let mut groups = vec![built_in()];
    for folder in rule_folders() {
        let lines = folder.names.iter().map(|name| printable(name)).collect();
        groups.push(RuleList { title: format!("Files in {}", printable_path(&folder.path)), lines });
    }
    let words = query.to_lowercase();
    if !words.trim().is_empty() {
        for group in &mut groups {
            group.lines.retain(|line| words.split_whitespace().all(|word| line.to_lowercase().contains(word)));
        }
        groups.retain(|group| !group.lines.is_empty());
    }
    if groups.is_empty() {
        return Err(Error::invalid(format!("no rule that is known by name matches `{}`", excerpt(query))));
    }
    for RuleList { title, lines } in groups {
        // An empty folder is shown too, since it is where rule files can be put.
        console::print(format_args!("{title}{}", if lines.is_empty() { ": none" } else { "" }))?;
        lines.iter().try_for_each(|line| console::print(format_args!("  {line}")))?;
    }
    Ok(())
}
