//! Finds patterns to order: still lifes, oscillators, spaceships and parents.
//!
//! A [`Problem`] is a box of cells over some generations, each alive, dead or unknown. It becomes a `network` of
//! variables and constraints, on which several methods take turns until one of them has the answer.
//!
//! | Module | Method | Is best at |
//! |---|---|---|
//! | [`backtrack`] | Sets cell after cell, and remembers dead ends | Anything that repeats in a narrow box |
//! | [`sat`] | Gives the `clauses` of the rule to a SAT solver | Parents, and wide boxes |
//!
//! Both can prove that there is no answer. [`methods`] also uses them on parts of a problem, to find an answer sooner or
//! a better one. [`search`] shares the time out, and checks every answer on the reference engine.

mod backtrack;
mod clauses;
mod methods;
mod network;
pub(crate) mod problem;
mod sat;
pub(crate) mod search;
pub(crate) mod template;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::pattern::Pattern;
use crate::support::error::Result;
use crate::support::text::counted;
pub use problem::{CellState, Goal, Problem};

/// How a search has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There is an answer.
    Found,
    /// It is proved that the box holds no answer.
    None,
    /// The time ran out first.
    #[default]
    Unknown,
}

/// A pattern that solves a [`Problem`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// Its generation 0, where it lies in the box.
    pub pattern: Pattern,
    /// Catagolue's code for it, if it repeats.
    pub apgcode: Option<String>,
    /// Its common name.
    pub name: Option<String>,
}

/// What [`Problem::solve`] has found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answers {
    /// How the search has ended.
    pub outcome: Verdict,
    /// Whether the question is fully answered: no answer is better, or with [`Goal::All`], there are no more.
    pub complete: bool,
    /// There is at most one, unless the goal is [`Goal::All`].
    pub results: Vec<Answer>,
}

impl Answer {
    /// Its name if it has one, and its population.
    pub(crate) fn caption(&self) -> String {
        let cells = counted(self.pattern.population(), "cell");
        self.name.as_ref().or(self.apgcode.as_ref()).map_or(cells.clone(), |name| format!("{name}, {cells}"))
    }
}

impl Answers {
    /// As `lifelike find` prints them.
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    pub(crate) fn to_json(&self) -> Result<serde_json::Value> {
        let mut results = Vec::new();
        for Answer { pattern, apgcode, name } in &self.results {
            let (rle, population) = (pattern.to_rle()?, pattern.population());
            results.push(serde_json::json!({"rle": rle, "population": population, "apgcode": apgcode, "name": name}));
        }
        Ok(serde_json::json!({"outcome": self.outcome, "complete": self.complete, "results": results}))
    }

    /// All the answers in one pattern, in rows, with room between them. A single one stays where it is.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn side_by_side(&self) -> Result<Pattern> {
        let all = || self.results.iter().map(|answer| &answer.pattern);
        let span =
            all().filter_map(Pattern::bounds).reduce(crate::Rect::union).unwrap_or(crate::Rect::centred(1, 1)).grown(4);
        let columns = self.results.len().isqrt().max(1) as i64;
        let cells = all().zip(0..).flat_map(|(pattern, index)| {
            let (dx, dy) = (index % columns * span.width() as i64, index / columns * span.height() as i64);
            pattern.cells().map(move |((x, y), _)| (x + dx, y + dy))
        });
        Pattern::from_cells(all().next().map(Pattern::rule).unwrap_or_default(), cells)
    }

    /// How the search has ended, in a sentence or two.
    pub(crate) fn summary(&self, goal: Goal) -> String {
        let all = counted(self.results.len(), "answer");
        match (self.outcome, goal, self.complete) {
            (Verdict::None, ..) => "Proved impossible in this box.".into(),
            (Verdict::Unknown, ..) => "Out of time: no answer was found, and none is ruled out.".into(),
            (_, Goal::Any, _) => "Found.".into(),
            (_, Goal::All, true) => format!("Found {all}. There are no more in this box."),
            (_, Goal::All, false) => format!("Found {all}. There may be more."),
            (.., true) => "Found. None in this box is better.".into(),
            (.., false) => "Found. There may be a better one.".into(),
        }
    }
}
