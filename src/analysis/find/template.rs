//! A problem as text. It is plaintext with `?` for an unknown cell, and a block of rows for each generation.
//!
//! ```text
//! !Lifelike template 1
//! !Rule: B3/S23
//! !Period: 2
//! ?O?
//! ???
//!
//! ?.?
//! ???
//! ```

use std::fmt::Write;

use super::problem::{CellState, Problem, SYMMETRIES};
use crate::format::{Line, Source, find_rule};
use crate::rule::Rule;
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect};
use crate::support::text::{counted, excerpt};

const HEADER: &str = "!Lifelike template";
const VERSION: &str = "1";
/// The first sign of each is the one that is written.
const SIGNS: [(CellState, &str); 4] =
    [(CellState::Dead, "."), (CellState::Alive, "Oo*"), (CellState::Unknown, "?"), (CellState::Frozen, "=")];

/// What a template says besides its cells, or what is said in its place.
#[derive(Default)]
pub(crate) struct Heading {
    pub rule: Option<Rule>,
    /// For a template that names no rule.
    pub usual_rule: Rule,
    /// The generations that the problem spans, and whether the pattern then comes back.
    pub length: Option<(u32, bool)>,
    pub moves: Option<Position>,
    pub symmetry: Option<String>,
}

impl Heading {
    /// Takes up a comment, unless what it says has been said already.
    fn read(&mut self, line: &Line) -> Result<()> {
        if let Some(version) = line.after_tag(HEADER).filter(|version| *version != VERSION) {
            return Err(line.error(format!("this template has version {}; use a newer Lifelike", excerpt(version))));
        }
        let Some((key, value)) = line.text[1..].split_once(':') else { return Ok(()) };
        let value = value.trim();
        let count =
            || value.parse().map_err(|_| line.error(format!("`{}` is not a number of generations", excerpt(value))));
        match key.trim().to_lowercase().as_str() {
            "rule" if self.rule.is_none() => {
                self.rule = Some(find_rule(value, None, &[]).map_err(|it| line.locate(it))?)
            }
            "period" if self.length.is_none() => self.length = Some((count()?, true)),
            "generations" if self.length.is_none() => self.length = Some((count()?, false)),
            "moves" if self.moves.is_none() => self.moves = Some(line.pair(value)?),
            "symmetry" if self.symmetry.is_none() => self.symmetry = Some(value.into()),
            _ => {}
        }
        Ok(())
    }
}

fn row_of(line: &Line) -> Result<Vec<CellState>> {
    let state_of = |sign: char| SIGNS.iter().find(|(_, signs)| signs.contains(sign)).map(|(state, _)| *state);
    // Word processors make one sign of three dots.
    let signs = line.text.replace('…', "...");
    signs
        .chars()
        .map(|sign| state_of(sign).ok_or_else(|| line.unexpected(sign, "a template, which has O, . and ?")))
        .collect()
}

impl Problem {
    /// Reads plaintext in which `O` is alive, `.` dead and `?` unknown. Empty lines part the generations, and comments
    /// such as `!Period: 4` and `!Moves: 2,0` say the rest. Without them it asks for a still life in Life.
    pub fn from_template(text: &str) -> Result<Self> {
        Self::read_template(text.as_bytes(), Heading::default())
    }

    pub(crate) fn read_template(bytes: &[u8], mut heading: Heading) -> Result<Self> {
        let text = crate::format::decode(bytes)?;
        let mut blocks = vec![Vec::new()];
        for line in Source::whole(&text) {
            match blocks.last_mut() {
                _ if line.is_comment() => heading.read(&line)?,
                Some(block) if !line.text.is_empty() => block.push(line),
                Some(block) if block.is_empty() => {}
                _ => blocks.push(Vec::new()),
            }
        }
        blocks.retain(|block| !block.is_empty());
        let Some(first) = blocks.first() else { return Err(Error::invalid("the template has no cells")) };
        let (length, repeats) = heading.length.unwrap_or((1, true));
        // A still life has one generation, so a second block that somebody has typed is an empty row in disguise.
        let most_blocks = if repeats && length == 1 && !text.contains(HEADER) { 1 } else { length as usize + 1 };
        let advice = "an empty line starts the next generation, so write a dead row as dots";
        if let Some(block) = blocks.iter().find(|block| block.len() != first.len()) {
            let (rows, wanted) = (counted(block.len(), "row"), first.len());
            return Err(block[0].error(format!("this generation has {rows} and the first has {wanted}; {advice}")));
        }
        if let Some(block) = blocks.get(most_blocks) {
            return Err(block[0].error(format!("the problem has no generation {most_blocks}; {advice}")));
        }
        let width = blocks.iter().flatten().map(|line| line.text.replace('…', "...").chars().count()).max();
        let area = Rect::spanning((0, 0), (width.unwrap_or(1) as i64 - 1, first.len() as i64 - 1));
        let moves = repeats.then(|| heading.moves.unwrap_or_default());
        let mut problem = Self::blank(heading.rule.unwrap_or(heading.usual_rule), area, length, moves)?;
        for (cells, block) in problem.generations.iter_mut().zip(&blocks) {
            for (row, line) in cells.chunks_mut(area.width() as usize).zip(block) {
                let given = row_of(line)?;
                row.fill(CellState::Dead);
                row[..given.len()].copy_from_slice(&given);
            }
        }
        problem.with_symmetry(heading.symmetry.as_deref().unwrap_or(SYMMETRIES[0].0))
    }

    /// The text that [`from_template`](Self::from_template) reads. It has neither the goal nor the place of the box.
    pub fn to_template(&self) -> String {
        let mut text =
            format!("{HEADER} {VERSION}\n!Rule: {}\n!Symmetry: {}\n", self.rule, SYMMETRIES[self.symmetry].0);
        let _ = match self.moves {
            Some((dx, dy)) => write!(text, "!Period: {}\n!Moves: {dx},{dy}\n", self.length()),
            None => writeln!(text, "!Generations: {}", self.length()),
        };
        let sign_of = |state: &CellState| SIGNS.iter().find(|(other, _)| other == state).map(|(_, signs)| &signs[..1]);
        let is_told = |cells: &Vec<CellState>| cells.iter().any(|&state| state != CellState::Unknown);
        let told = self.generations.iter().rposition(is_told).unwrap_or(0);
        for (generation, cells) in self.generations[..=told].iter().enumerate() {
            text += if generation > 0 { "\n" } else { "" };
            for row in cells.chunks(self.area.width() as usize) {
                text.extend(row.iter().filter_map(sign_of).chain(["\n"]));
            }
        }
        text
    }
}
