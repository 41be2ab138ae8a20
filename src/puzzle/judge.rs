//! Runs a drawing, and says why it does not solve a puzzle.

use super::{Goal, Puzzle};
use crate::analysis::fate::fates;
use crate::analysis::objects::names::apgcode;
use crate::analysis::objects::shape::{Shape, cells_of, index_at, offset_between, shape_of};
use crate::analysis::objects::tables::RuleTables;
use crate::pattern::{Cells, Pattern};
use crate::support::geometry::{Position, Rect};
use crate::support::text::counted;

/// By then a reaction has to be over.
pub(super) const HORIZON: u32 = 240;
/// All the common periods divide it.
const LAP: u32 = 60;
/// A pattern that outgrows this has got out of hand.
const MOST_CELLS: usize = 4096;

/// Why a drawing is no answer.
#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    pub reason: String,
    /// The cells that are at fault. If there are none, running the board shows the fault.
    pub cells: Box<Cells>,
}

fn mistake(reason: impl Into<String>) -> Mistake {
    Mistake { reason: reason.into(), cells: Box::default() }
}

impl Puzzle {
    fn tables(&self) -> RuleTables {
        RuleTables::new(&self.rule).expect("a puzzle's rule has been checked")
    }

    /// All generations from 0 on, for as long as they stay small.
    fn run(&self, start: &Cells) -> impl Iterator<Item = Shape> + use<> {
        let tables = self.tables();
        std::iter::successors(Some(shape_of(start)), move |shape| {
            Some(tables.step(shape, 0)).filter(|next| next.len() <= MOST_CELLS)
        })
    }

    pub(super) fn after(&self, start: &Cells, generations: u32) -> Option<Shape> {
        self.run(start).nth(generations as usize)
    }

    pub(super) fn period(&self, start: &Cells) -> Option<u32> {
        let first = shape_of(start);
        (1..=LAP).zip(self.run(start).skip(1)).find(|(_, shape)| *shape == first).map(|(period, _)| period)
    }

    /// How far what flies in the end moves in a lap, which is nowhere if nothing flies. `None` if it has not settled.
    fn flight(&self, start: &Cells) -> Option<Position> {
        let mut laps = self.run(start).skip(HORIZON as usize).step_by(LAP as usize);
        let (early, late) = (laps.next()?, laps.next()?);
        let only_in = |some: &Shape, others: &Shape| -> Shape {
            some.iter().copied().filter(|cell| index_at(others, cell.position()).is_none()).collect()
        };
        if early == late { Some((0, 0)) } else { offset_between(&only_in(&early, &late), &only_in(&late, &early)) }
    }

    /// The apgcode of all that is left, if that repeats.
    fn ending(&self, start: &Cells) -> Option<String> {
        let tables = self.tables();
        apgcode(&tables.orbit(&self.after(start, HORIZON)?, 0, LAP.into())?, &tables).ok()
    }

    /// Those that its answer might meet.
    pub(super) fn likely_goals(&self) -> Vec<Goal> {
        let solved = self.given.overlaid(&self.answer);
        let lifespan = (0..=HORIZON).zip(self.run(&solved)).find(|(_, shape)| shape.is_empty()).map(|(age, _)| age);
        let others = [lifespan.map(Goal::Vanish), self.ending(&solved).map(Goal::Make)].into_iter().flatten();
        let turn = self.flight(&self.given).filter(|&flight| flight != (0, 0)).map(|_| Goal::Turn);
        [Goal::Still, Goal::Oscillate].into_iter().chain(turn).chain(others).chain([Goal::Stop]).collect()
    }

    /// The sentence on the first of some cells of a pattern, with all of them marked.
    fn fault_at(&self, lead: &str, pattern: &Cells, cells: Cells) -> Result<(), Mistake> {
        let Some((y, x)) = cells.iter().map(|((x, y), _)| (y, x)).min() else { return Ok(()) };
        let pattern = Pattern::new(pattern.clone(), self.rule);
        let why: String =
            fates(&pattern, Rect::spanning((x, y), (x, y))).map(|(_, fate)| fate.sentence(&self.rule)).collect();
        let marked = if cells.population() > 1 { "the first marked cell" } else { "the marked cell" };
        Err(Mistake { reason: format!("{lead} Look at {marked}, at {x}, {y}. {why}"), cells: cells.into() })
    }

    /// `drawing` is the cells that have been added.
    pub fn judge(&self, drawing: &Cells) -> Result<(), Mistake> {
        let outside = drawing.without(&self.open);
        if !outside.is_empty() {
            return Err(Mistake {
                reason: "Only cells in the shaded area may be drawn.".into(),
                cells: outside.into(),
            });
        }
        if let Some(budget) = self.budget.filter(|&budget| drawing.population() > budget.into()) {
            let reason = format!("That is {}, and you have only {budget}.", counted(drawing.population(), "cell"));
            return Err(Mistake { reason, cells: drawing.clone().into() });
        }
        let board = self.given.overlaid(drawing);
        let unsettled = || mistake(format!("It has not settled after {HORIZON} generations."));
        let reason = match &self.goal {
            Goal::Predict => return self.fault_at("Not quite.", &self.given, drawing.differences(&self.answer)),
            Goal::Still | Goal::Oscillate if board.is_empty() => "There is nothing on the board.".into(),
            Goal::Still => {
                let next = cells_of(&self.after(&board, 1).ok_or_else(unsettled)?).unwrap_or_default();
                return self.fault_at("It still changes.", &board, next.differences(&board));
            }
            Goal::Oscillate => match self.period(&board) {
                Some(1) => "It holds still, but it has to change and then come back.".into(),
                Some(_) => return Ok(()),
                None => "It changes, but it does not come back.".into(),
            },
            Goal::Vanish(generations) => match self.after(&board, *generations).ok_or_else(unsettled)?.len() {
                0 => return Ok(()),
                left => {
                    format!("After {} it still has {}.", counted(generations, "generation"), counted(left, "cell"))
                }
            },
            Goal::Stop if self.flight(&board).ok_or_else(unsettled)? == (0, 0) => return Ok(()),
            Goal::Stop => "Something still flies away.".into(),
            Goal::Turn => {
                match self.flight(&board).ok_or_else(|| mistake("It ends in a mess, and not in one flight."))? {
                    (0, 0) => "Nothing flies on.".into(),
                    flight if Some(flight) == self.flight(&self.given) => "It flies on as before.".into(),
                    _ => return Ok(()),
                }
            }
            Goal::Make(wanted) => match self.ending(&board) {
                Some(made) if made == *wanted => return Ok(()),
                Some(made) if self.name_of(&made) != made => {
                    format!("That leaves one {} instead.", self.name_of(&made))
                }
                _ if self.after(&board, HORIZON).is_some_and(|end| end.is_empty()) => {
                    "That leaves nothing at all.".into()
                }
                _ => "That leaves something else, or more than one thing.".into(),
            },
        };
        Err(mistake(reason))
    }

    /// For how many generations a run shows what becomes of a drawing.
    pub fn showing(&self, drawing: &Cells) -> u32 {
        /// After the last change of population, time to see what is left.
        const REST: u32 = 12;
        const LONGEST: u32 = 80;
        match self.goal {
            Goal::Predict | Goal::Still => 0,
            Goal::Vanish(generations) => generations,
            _ => {
                let sizes: Vec<_> =
                    self.run(&self.given.overlaid(drawing)).take(LONGEST as usize).map(|it| it.len()).collect();
                REST + sizes.windows(3).rposition(|three| three[0] != three[2]).map_or(0, |last| last as u32)
            }
        }
    }
}
