//! Puzzles: a start, where one may draw, a budget of cells and a goal. The built-in ones are in `assets/puzzles.toml`.
//!
//! A puzzle is judged by running it, so any answer that meets the goal counts. It also knows one answer, which proves
//! that there is one and gives hints something to aim at.

mod judge;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::analysis::find::problem::check_rule;
use crate::analysis::find::search::{Patience, solve};
use crate::analysis::find::{self, CellState, Problem};
use crate::analysis::objects::names::object_name;
use crate::analysis::objects::shape::cells_of;
use crate::engine::Options;
use crate::link;
use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect};
use crate::support::progress::Progress;
use crate::support::text::{counted, excerpt, printable};
pub(crate) use judge::Mistake;

const VERSION: u32 = 1;
const LONGEST_SIDE: u64 = 64;
/// In bytes. It holds the largest picture and the longest words.
const LONGEST_WRITTEN: usize = 16 << 10;
pub(crate) const LONGEST_TITLE: usize = 60;
pub(crate) const LONGEST_TEXT: usize = 400;
/// For a goal that lies far ahead, a hint aims at what the known answer is after so many generations.
const AIM: u32 = 2;
const HINT_TIME: Duration = Duration::from_secs(2);

/// What the board has to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Goal {
    /// The drawing is the next generation of the given cells, which take no other part.
    Predict,
    Still,
    Oscillate,
    /// Within so many generations.
    Vanish(u32),
    /// Nothing flies in the end.
    Stop,
    /// What flies in the end goes another way than it would have.
    Turn,
    /// It ends as just the object with this apgcode.
    Make(String),
}

/// A puzzle as a file or a link has it.
#[derive(Serialize, Deserialize)]
struct Written {
    #[serde(default)]
    version: u32,
    #[serde(default)]
    id: String,
    title: String,
    text: String,
    /// Life, if there is none.
    rule: Option<String>,
    /// The most cells that may be drawn. A prediction has no limit.
    budget: Option<u32>,
    picture: String,
    goal: Goal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Puzzle {
    /// Only the built-in ones have one.
    pub id: String,
    pub title: String,
    /// A sentence or two on the idea.
    pub text: String,
    pub goal: Goal,
    pub rule: Rule,
    pub budget: Option<u32>,
    pub given: Cells,
    /// Where one may draw.
    pub open: Cells,
    /// One drawing that solves it.
    pub answer: Cells,
}

/// In the order in which they teach.
pub(crate) fn built_in() -> &'static [Puzzle] {
    #[derive(Deserialize)]
    struct File {
        puzzle: Vec<Written>,
    }
    static ALL: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
        let file: File = toml::from_str(include_str!("../../assets/puzzles.toml")).expect("the tests read them");
        file.puzzle.into_iter().map(|written| written.read().expect("the tests read them")).collect()
    });
    &ALL
}

impl Written {
    fn read(self) -> Result<Puzzle> {
        let Self { version, id, title, text, rule, budget, picture, goal } = self;
        if version > VERSION {
            return Err(Error::unsupported("it is from a newer Lifelike"));
        }
        let rows = || picture.lines().map(str::trim);
        if rows().count().max(rows().map(str::len).max().unwrap_or(0)) as u64 > LONGEST_SIDE {
            return Err(too_large());
        }
        let signs = || rows().zip(0..).flat_map(|(row, y)| row.chars().zip(0..).map(move |(sign, x)| ((x, y), sign)));
        if let Some((_, sign)) = signs().find(|(_, sign)| !"O.?+".contains(*sign)) {
            return Err(Error::invalid(format!("its picture has a `{}`", sign.escape_debug())));
        }
        let cells =
            |wanted: &str| Cells::from_positions(signs().filter(|(_, sign)| wanted.contains(*sign)).map(|(at, _)| at));
        let rule = rule.map_or(Ok(Rule::default()), |rule| rule.parse())?;
        let mut puzzle =
            Puzzle { id, title, text, goal, rule, budget, given: cells("O")?, open: cells("?+")?, answer: cells("+")? };
        puzzle.complete()?;
        Ok(puzzle)
    }
}

fn too_large() -> Error {
    Error::limit(format!("a puzzle is at most {LONGEST_SIDE} cells wide and high"))
}

impl Puzzle {
    /// The puzzles whose answer a pattern is, one for each goal that it meets. The live cells of `part` are to be drawn.
    pub fn all_from(pattern: &Pattern, part: Option<Rect>) -> Result<Vec<Self>> {
        check_rule("a puzzle", pattern.rule)?;
        let bounds = pattern.bounds().ok_or_else(|| Error::invalid("Draw the puzzle with its answer first."))?;
        let whole = part.map_or(bounds, |part| part.union(bounds)).grown(1);
        if whole.width().max(whole.height()) > LONGEST_SIDE {
            return Err(too_large());
        }
        let at_corner = |cells: Cells| cells.moved(-i128::from(whole.left), -i128::from(whole.top));
        let mut prediction = Self {
            id: String::new(),
            title: String::new(),
            text: String::new(),
            goal: Goal::Predict,
            rule: pattern.rule,
            budget: None,
            given: at_corner(pattern.cells.clone())?,
            open: at_corner(Cells::filled(bounds.grown(1)))?,
            answer: Cells::default(),
        };
        let mut all = Vec::new();
        if let Some(part) = part {
            let answer = at_corner(pattern.cells.inside(part))?;
            let (given, open) = (prediction.given.without(&answer), at_corner(Cells::filled(part))?);
            let puzzle = Self { budget: Some(answer.population() as u32), given, open, answer, ..prediction.clone() };
            all.extend(puzzle.likely_goals().into_iter().map(|goal| Self { goal, ..puzzle.clone() }));
        }
        prediction.complete()?;
        all.push(prediction);
        all.retain(Self::is_sound);
        Ok(all)
    }

    /// Works out what follows from the rest, and keeps a stranger's words short and plain.
    fn complete(&mut self) -> Result<()> {
        check_rule("a puzzle", self.rule)?;
        let plain = |text: &str, most| printable(&text.replace('\n', " ").chars().take(most).collect::<String>());
        (self.title, self.text) = (plain(&self.title, LONGEST_TITLE), plain(&self.text, LONGEST_TEXT));
        if let Goal::Vanish(generations) = &mut self.goal {
            *generations = judge::HORIZON.min(*generations);
        }
        if self.goal == Goal::Predict {
            self.open = self.open.overlaid(&self.given);
            self.answer = cells_of(&self.after(&self.given, 1).unwrap_or_default())?;
        }
        Ok(())
    }

    /// Whether its own answer solves it, and doing nothing does not.
    fn is_sound(&self) -> bool {
        self.judge(&self.answer).is_ok() && self.judge(&Cells::default()).is_err()
    }

    /// The value of a link's item `puzzle`: an id, or the whole puzzle packed.
    pub fn to_code(&self) -> Result<String> {
        if !self.id.is_empty() {
            return Ok(self.id.clone());
        }
        let Self { title, text, goal, rule, budget, .. } = self.clone();
        let area = Rect { left: 0, top: 0, ..self.area() };
        let layers = [(&self.given, 'O'), (&self.answer, '+'), (&self.open, '?')];
        let sign = |cell| layers.iter().find(|(cells, _)| cells.state_at(cell) != 0).map_or('.', |&(_, sign)| sign);
        let row = |y| (0..=area.right).map(|x| sign((x, y))).chain(['\n']).collect::<String>();
        let picture = (0..=area.bottom).map(row).collect();
        let written = Written {
            version: VERSION,
            id: String::new(),
            title,
            text,
            rule: Some(rule.to_string()),
            budget,
            picture,
            goal,
        };
        link::packed(&toml::to_string(&written).map_err(Error::io)?)
    }

    pub fn from_code(code: &str) -> Result<Self> {
        if let Some(known) = built_in().iter().find(|puzzle| puzzle.id == code) {
            return Ok(known.clone());
        }
        let attempt = || {
            let text = link::unpacked(code).ok().filter(|text| text.len() <= LONGEST_WRITTEN);
            let text = text.ok_or_else(|| Error::invalid("it is unknown or damaged; was the link cut short?"))?;
            let written = toml::from_slice(&text).map_err(|error| Error::invalid(excerpt(error.message())))?;
            let puzzle = Written { id: String::new(), ..written }.read()?;
            if puzzle.is_sound() {
                Ok(puzzle)
            } else {
                Err(Error::invalid("its own answer does not solve it, or it needs none"))
            }
        };
        attempt().map_err(|error| error.at("The link's puzzle"))
    }

    /// The box around all that matters at the start.
    pub fn area(&self) -> Rect {
        self.given.overlaid(&self.open).bounds().unwrap_or(Rect::centred(1, 1))
    }

    /// The cells that are on the board before anything is drawn.
    pub fn start(&self) -> Cells {
        if self.goal == Goal::Predict { Cells::default() } else { self.given.clone() }
    }

    /// What to do, in a sentence.
    pub fn task(&self) -> String {
        let aim = match &self.goal {
            Goal::Predict => {
                return "The dots are alive now. Draw all the cells that are alive one generation later.".into();
            }
            Goal::Still => "nothing changes".into(),
            Goal::Oscillate => "it changes and comes back".into(),
            Goal::Vanish(generations) => format!("nothing is left after {}", counted(generations, "generation")),
            Goal::Stop => "nothing flies away".into(),
            Goal::Turn => "what flies goes another way".into(),
            Goal::Make(code) => format!("just one {} is left", self.name_of(code)),
        };
        let cells = self.budget.map_or("cells".into(), |budget| {
            format!("{}{}", if budget > 1 { "up to " } else { "" }, counted(budget, "cell"))
        });
        format!("Add {cells} in the shaded area, so that {aim}.")
    }

    fn name_of(&self, apgcode: &str) -> String {
        object_name(apgcode, &self.rule).map_or_else(|| excerpt(apgcode), |name| name.trim_end_matches(" 1").into())
    }

    /// The search for the smallest answer that has the cells which are `kept`.
    fn problem(&self, kept: &Cells) -> Result<Problem> {
        let (length, moves) = match self.goal {
            Goal::Still => (1, Some((0, 0))),
            Goal::Oscillate => (self.period(&self.given.overlaid(&self.answer)).unwrap_or(2), Some((0, 0))),
            _ => (AIM, None),
        };
        let mut problem = Problem::blank(self.rule, self.area().grown(AIM.into()), length, moves)?;
        let fixed = self.given.overlaid(kept);
        problem.set_generation(0, &fixed);
        self.open.without(&fixed).iter().for_each(|(cell, _)| problem.set(cell, 0, CellState::Unknown));
        if moves.is_none() {
            let aim = self.after(&self.given.overlaid(&self.answer), AIM).unwrap_or_default();
            problem.set_generation(AIM as usize, &cells_of(&aim)?);
        }
        Ok(problem.with_goal(find::Goal::Fewest))
    }

    /// A cell to draw or to rub out, on the way to an answer that keeps the drawing if any does. `None` if it is solved.
    pub fn hint(&self, drawing: &Cells, progress: &Progress) -> Result<Option<Position>> {
        if self.judge(drawing).is_ok() {
            return Ok(None);
        }
        let mut answer = self.answer.clone();
        if self.goal != Goal::Predict && drawing.without(&self.open).is_empty() {
            let found = solve(&self.problem(drawing)?, Patience::of(HINT_TIME), Options::default(), progress, &|_| {})?;
            let found = found.results.first().map(|found| found.pattern.cells.without(&self.given));
            answer = found.filter(|found| self.judge(found).is_ok()).unwrap_or(answer);
        }
        let first = |cells: Cells| cells.iter().map(|((x, y), _)| (y, x)).min().map(|(y, x)| (x, y));
        Ok(first(drawing.without(&answer)).or_else(|| first(answer.without(drawing))))
    }
}
