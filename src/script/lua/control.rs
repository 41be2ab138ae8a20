//! Running, the step, the generation and the rule.

use std::fmt::Display;

use mlua::Either;
use num_bigint::{BigInt, BigUint};

use super::access::Use;
use super::binding::{Binder, Text, or_empty};
use super::session::Session;
use crate::editor::Edit;
use crate::error::{Error, Result};
use crate::format::{RuleSource, find_rule, rule_path, split_grid};
use crate::pattern::Pattern;
use crate::quantity::check_generation;
use crate::rule::{Rule, StateScheme};
use crate::script::workspace::AtStart;
use crate::text::{excerpt, grouped};

/// Golly's. Scripts choose among them for speed or for a family of rules, and Lifelike sees to both by itself.
const ALGORITHMS: [&str; 7] =
    ["QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "Super", "RuleLoader"];

const MOST_DIGITS: usize = 1000;

pub(super) fn bind(g: &Binder) -> mlua::Result<()> {
    g.add_change("run", |session, generations: i64| run(session, generations.max(0).unsigned_abs().into()))?;
    g.add_change("step", |session, ()| {
        let generations = session.workspace.tab().step.size();
        run(session, generations)
    })?;
    g.add_change("reset", |session, ()| reset(session))?;
    g.add("getstep", |session, ()| Ok(session.workspace.tab().step.exponent))?;
    g.add("setstep", |session, exponent| {
        session.workspace.tab().step.exponent = exponent;
        Ok(())
    })?;
    g.add("getbase", |session, ()| Ok(session.workspace.tab().step.base))?;
    g.add("setbase", |session, base: i64| {
        session.workspace.tab().step.base = base.clamp(2, 2_000_000_000) as u32;
        Ok(())
    })?;

    g.add("getgen", |session, separator| Ok(spelled(session.document().generation(), separator)))?;
    g.add_change("setgen", |session, Text(text)| set_generation(session, &text))?;
    // Making a string takes a good part of the time that a small pattern's generation does.
    let short_numbers = (0..1000).map(|number| g.lua.create_string(number.to_string()));
    let short_numbers = short_numbers.collect::<mlua::Result<Vec<_>>>()?;
    g.add("getpop", move |session, separator| {
        let population = session.document().population()?;
        Ok(match usize::try_from(population).ok().and_then(|population| short_numbers.get(population)) {
            Some(text) => Either::Left(text.clone()),
            None => Either::Right(spelled(population, separator)),
        })
    })?;
    g.add("empty", |session, ()| Ok(session.document().population()? == 0))?;

    g.add("getrule", |session, ()| {
        let rule = session.document().rule();
        session.note_rule(rule);
        Ok(rule.to_string())
    })?;
    g.add_change("setrule", |session, Text(text)| {
        let rule = named_rule(session, text.trim())?;
        change_rule(session, rule)
    })?;
    g.add("numstates", |session, ()| Ok(session.document().states()))?;
    g.add("getwidth", |session, ()| Ok(session.document().rule().topology.width))?;
    g.add("getheight", |session, ()| Ok(session.document().rule().topology.height))?;

    g.add("numalgos", |_, ()| Ok(ALGORITHMS.len()))?;
    g.add("getalgo", |session, index: Option<usize>| match index {
        Some(index) => ALGORITHMS.get(index).copied().ok_or_else(|| Error::invalid("there is no such algorithm")),
        None => Ok(session.workspace.tab().algorithm.unwrap_or(algorithm_for(&session.document().rule()))),
    })?;
    g.add("setalgo", |session, Text(name)| {
        let name = if name == "RuleTable" || name == "RuleTree" { "RuleLoader" } else { &name };
        let known = ALGORITHMS.into_iter().find(|known| known.eq_ignore_ascii_case(name));
        let unknown = || Error::invalid(format!("`{}` is none of {}", excerpt(name), ALGORITHMS.join(", ")));
        session.workspace.tab().algorithm = Some(known.ok_or_else(unknown)?);
        Ok(())
    })
}

/// A number with a script's own mark between its thousands, if it gives one.
pub(super) fn spelled(number: impl Display, separator: Option<Text>) -> String {
    let digits = number.to_string();
    match (or_empty(separator).chars().next(), digits.strip_prefix('-')) {
        (None | Some('\0'), _) => digits,
        (Some(mark), Some(digits)) => format!("-{}", grouped(digits).replace(',', &mark.to_string())),
        (Some(mark), None) => grouped(digits).replace(',', &mark.to_string()),
    }
}

/// A whole number with any marks among its digits.
pub(super) fn whole_number(text: &str) -> Result<BigInt> {
    // Lua's own arithmetic often leaves a float.
    let text = text.trim().strip_suffix(".0").unwrap_or(text.trim());
    // A point may separate thousands.
    let is_fraction = text.split('.').skip(1).any(|group| group.len() != 3);
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    if digits.len() > MOST_DIGITS {
        return Err(Error::limit("the number is too long"));
    }
    match digits.parse::<BigInt>() {
        Ok(size) if !is_fraction && !text.contains(char::is_alphabetic) => {
            Ok(if text.starts_with('-') { -size } else { size })
        }
        _ => Err(Error::invalid(format!("`{}` is not a whole number", excerpt(text)))),
    }
}

fn run(session: &mut Session, generations: BigUint) -> Result<()> {
    let (tab, document) = session.workspace.at(None)?;
    let editor = document.outline();
    if *document.generation() == editor.start().generation {
        tab.at_start = Some(AtStart { pattern_id: editor.pattern_id(), step: tab.step, selection: editor.selection() });
    }
    session.workspace.run(generations, &session.progress)?;
    if session.options.fits_by_itself {
        let area = session.pattern()?.bounds();
        session.fit(area);
    }
    Ok(())
}

/// Unlike the window's Reset, this brings back the rule, the step and the selection of the start as well.
fn reset(session: &mut Session) -> Result<()> {
    let (tab, document) = session.workspace.at(None)?;
    let start = document.editor()?.start().clone();
    if *document.generation() == start.generation {
        return Ok(());
    }
    document.apply(Edit::Reset, &session.progress)?;
    if document.rule() != start.rule {
        let notes = document.pattern()?.notes.clone();
        document.set_pattern(Pattern { notes, ..start })?;
    }
    if let Some(AtStart { pattern_id, step, selection }) = tab.at_start
        && pattern_id == document.outline().pattern_id()
    {
        tab.step = step;
        document.select(selection)?;
    }
    Ok(())
}

/// A sign makes the number count from the present generation.
fn set_generation(session: &mut Session, text: &str) -> Result<()> {
    let pattern = session.pattern()?.clone();
    let mut generation = whole_number(text)?;
    if text.trim_start().starts_with(['+', '-']) {
        generation += BigInt::from(pattern.generation.clone());
    }
    let generation = generation.to_biguint().unwrap_or_default();
    check_generation(&generation)?;
    if generation == pattern.generation {
        return Ok(());
    }
    let is_at_start = pattern.generation == session.document().outline().start().generation;
    session.document().set_pattern(Pattern { generation, ..pattern })?;
    if is_at_start { session.apply(Edit::MakeStart) } else { Ok(()) }
}

/// States keep their numbers, as in Golly, whose scripts convert patterns by going through rules of their own making.
pub(super) fn change_rule(session: &mut Session, rule: Rule) -> Result<()> {
    let pattern = session.pattern()?.clone();
    if rule == pattern.rule {
        return Ok(());
    }
    let last_state = rule.last_state();
    let cells = pattern.cells.inside(rule.topology.extent()).with_states(|state| state.min(last_state));
    let tab = session.workspace.tab();
    tab.colours = None;
    if algorithm_for(&rule) != algorithm_for(&pattern.rule) {
        tab.algorithm = None;
    }
    session.document().set_pattern(Pattern { cells, rule, ..pattern })
}

fn named_rule(session: &mut Session, text: &str) -> Result<Rule> {
    if text.is_empty() {
        return Ok(Rule::default());
    }
    if let Some(name) = rule_path(text) {
        let path = session.access.path(name, Use::Read)?;
        let grid = split_grid(text).1.map(|grid| format!(":{grid}")).unwrap_or_default();
        let rule = find_rule(&format!("{}{grid}", path.display()), None, &[])?;
        RuleSource::opened(rule, Some(&path)).add_to(&mut session.opened_rules);
        return Ok(rule);
    }
    let mut sources = session.rule_sources();
    let outline = session.document().outline();
    sources.extend(outline.path().and_then(|path| path.parent()).map(|folder| RuleSource::Folder(folder.into())));
    sources.extend(RuleSource::of(outline.pattern()));
    sources.extend(session.seen_rules.iter().cloned());
    find_rule(text, None, &sources)
}

/// The first of Golly's algorithms that would run the rule.
fn algorithm_for(rule: &Rule) -> &'static str {
    let name = rule.to_string();
    match rule.scheme() {
        _ if rule.definition().is_some() || rule.has_history() => "RuleLoader",
        _ if rule.is_two_state_life_like() => "QuickLife",
        _ if name.starts_with('R') && name.contains(",C") => "Larger than Life",
        _ if ["JvN29", "Nobili32", "Hutton32"].iter().any(|known| name.starts_with(known)) => "JvN",
        StateScheme::Decay => "Generations",
        StateScheme::Parity => "Super",
        _ => "RuleLoader",
    }
}
