//! Birth and survival on triangles, in LifeViewer's notation: `B4/S345L`.

use std::fmt;

use super::shape::{EDGES, OUTER, RADIATION};
use super::{Conditions, Neighbours, Notation, RangeRule, Shape, Spans};
use crate::rule::Rule;
use crate::rule::conditions::{is_notation, parse_states, split_parts};
use crate::rule::parse::strip_suffix;
use crate::support::error::{Error, Result};

const SUFFIXES: [(&str, u8); 7] = [
    ("L", EDGES | RADIATION | OUTER),
    ("LE", EDGES),
    ("LV", RADIATION | OUTER),
    ("LI", EDGES | RADIATION),
    ("LO", OUTER),
    ("LB", EDGES | OUTER),
    ("LR", RADIATION),
];

/// The counts from 0 to 12.
const DIGITS: &str = "0123456789xyz";

pub(in crate::rule) fn parse(text: &str) -> Option<Result<Rule>> {
    let text = text.to_ascii_lowercase();
    let (counts, set) = SUFFIXES.iter().find_map(|&(suffix, set)| Some((strip_suffix(&text, suffix)?, set)))?;
    // The data of a MAP can hold a slash, and end in any letter.
    (is_notation(counts) && !counts.starts_with("map")).then(|| parse_counts(counts, Shape::Touching(set)))
}

fn parse_counts(text: &str, shape: Shape) -> Result<Rule> {
    let [birth, survival, states] = split_parts(text)?;
    let conditions = Conditions { birth: counts(birth.unwrap_or(""))?, survival: counts(survival.unwrap_or(""))? };
    let states = states.map_or(Ok(2), parse_states)?;
    RangeRule::checked(Neighbours::new(shape, 1)?, states, Notation::Triangular, conditions)
}

fn counts(text: &str) -> Result<Spans> {
    let count = |digit: char| match DIGITS.find(digit) {
        Some(count) => Ok((count as i64, count as i64)),
        None => Err(Error::invalid(format!("`{}` stands where a digit or x, y or z should", digit.escape_debug()))),
    };
    Ok(Spans::new(text.chars().map(count).collect::<Result<Vec<_>>>()?))
}

pub(super) fn spell(rule: &RangeRule, out: &mut fmt::Formatter) -> fmt::Result {
    let digits = |spans: &Spans| -> String {
        spans.runs().iter().map(|&(first, last)| &DIGITS[first as usize..=last as usize]).collect()
    };
    let birth = digits(&rule.written.birth);
    let survival = digits(&rule.written.survival);
    let found = SUFFIXES.iter().find(|&&(_, set)| rule.neighbours.shape == Shape::Touching(set));
    let (suffix, _) = found.expect("this notation has only these shapes");
    match rule.states {
        2 => write!(out, "B{birth}/S{survival}{suffix}"),
        states => write!(out, "{survival}/{birth}/{states}{suffix}"),
    }
}
