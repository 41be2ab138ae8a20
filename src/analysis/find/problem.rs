//! What is asked for: cells over some generations, with a rule, a move, a symmetry and a goal.

use serde::{Deserialize, Serialize};

use crate::analysis::objects::clusters::{REACH, clusters};
use crate::analysis::objects::shape::{LiveCell, Shape, bounds, cells_of, index_at, shape_of, sorted};
use crate::analysis::objects::tables::RuleTables;
use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect, Symmetry};
use crate::support::text::{excerpt, grouped};

/// The cells of the box, times its generations.
const MOST_CELLS: u128 = 1 << 18;
pub(crate) const MOST_GENERATIONS: u32 = 256;
/// How far from the given cells others may be added to hold them still.
const ROOM: i64 = 3;

/// What is known of a cell in one generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CellState {
    /// It is dead.
    Dead,
    /// It is alive.
    Alive,
    /// It may be either.
    Unknown,
    /// It may be either, but is as in generation 0.
    Frozen,
}

/// Which answers are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// The first that is found.
    #[default]
    Any,
    /// The one with the fewest cells in generation 0.
    Fewest,
    /// The one with the most.
    Most,
    /// Every one, each once whatever its place, orientation and phase.
    All,
}

/// A symmetry about the middle of the box: its name, its description, and the turns and flips that make it.
pub(crate) type BoxSymmetry = (&'static str, &'static str, &'static [Symmetry]);

/// The names are those of Logic Life Search and rlifesrc.
pub(crate) const SYMMETRIES: [BoxSymmetry; 10] = [
    ("C1", "none", &[]),
    ("D2|", "left-right", &[Symmetry::FLIP_LEFT_RIGHT]),
    ("D2-", "top-bottom", &[Symmetry::FLIP_TOP_BOTTOM]),
    ("D2\\", "diagonal", &[Symmetry::FLIP_DIAGONAL]),
    ("D2/", "antidiagonal", &[Symmetry::FLIP_ANTIDIAGONAL]),
    ("C2", "half-turn", &[Symmetry::HALF_TURN]),
    ("C4", "quarter-turn", &[Symmetry::CLOCKWISE]),
    ("D4+", "both-axes", &[Symmetry::FLIP_LEFT_RIGHT, Symmetry::FLIP_TOP_BOTTOM]),
    ("D4X", "both-diagonals", &[Symmetry::FLIP_DIAGONAL, Symmetry::FLIP_ANTIDIAGONAL]),
    ("D8", "all", &[Symmetry::FLIP_LEFT_RIGHT, Symmetry::FLIP_DIAGONAL]),
];

/// A pattern to be found: a box of cells over some generations, outside of which all is dead.
///
/// It takes any two-state rule of 3 × 3 cells without B0. The box times its generations has at most 262,144 cells.
///
/// ```
/// use lifelike::analysis::{Goal, Problem};
/// use lifelike::{Options, Rule};
/// use std::time::Duration;
///
/// let problem = Problem::spaceship(Rule::default(), (4, 4), 4, (1, 1))?.with_goal(Goal::Fewest);
/// let answers = problem.solve(Duration::from_secs(60), Options::default())?;
/// assert_eq!(answers.results[0].name.as_deref(), Some("glider"));
/// # Ok::<(), lifelike::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub(crate) rule: Rule,
    pub(crate) area: Rect,
    /// From generation 0 to the last, each row by row.
    pub(crate) generations: Vec<Vec<CellState>>,
    /// How far generation 0 has moved by the last, if it comes back.
    pub(crate) moves: Option<Position>,
    /// A place in `SYMMETRIES`.
    pub(crate) symmetry: usize,
    pub(crate) goal: Goal,
    /// An answer's *cost* is the number of cells in which it differs from these, or from a full box for `Goal::Most`.
    pub(crate) nearest_to: Cells,
    /// An answer that is known already. Any other has to cost less.
    pub(crate) to_beat: Option<Cells>,
    /// Answers that are not wanted again.
    pub(crate) excluded: Vec<Cells>,
    /// A pattern that could be generation 1. It is tried first.
    pub(crate) hint: Option<Cells>,
}

fn known(is_alive: bool) -> CellState {
    if is_alive { CellState::Alive } else { CellState::Dead }
}

/// Refuses the rules that no search runs.
pub(crate) fn check_rule(asker: &str, rule: Rule) -> Result<()> {
    let need = match () {
        _ if !rule.is_two_state_life_like() => "a two-state rule on 3 × 3 cells",
        _ if rule.has_b0() => "a rule without B0",
        _ if rule.topology.is_bounded() => "the unbounded plane",
        _ => return Ok(()),
    };
    Err(Error::unsupported(format!("{asker} needs {need}, not {rule}")))
}

fn check_size(area: Rect, generations: u32) -> Result<()> {
    if !(1..=MOST_GENERATIONS).contains(&generations) {
        return Err(Error::limit(format!("a search spans from 1 to {MOST_GENERATIONS} generations")));
    }
    if area.area().saturating_mul(u128::from(generations) + 1) > MOST_CELLS {
        let (width, height, most) = (grouped(area.width()), grouped(area.height()), grouped(MOST_CELLS));
        let size = format!("{width} × {height} cells in generations 0 to {generations}");
        return Err(Error::limit(format!("{size} are past a search's limit of {most} cells")));
    }
    area.checked().map(drop)
}

fn bounds_of(pattern: &Pattern) -> Result<Rect> {
    pattern.bounds().ok_or_else(|| Error::invalid("there are no live cells to work from"))
}

impl Problem {
    /// All its cells are unknown.
    pub(crate) fn blank(rule: Rule, area: Rect, generations: u32, moves: Option<Position>) -> Result<Self> {
        check_rule("Find", rule)?;
        check_size(area, generations)?;
        if moves.is_some_and(|(dx, dy)| dx.unsigned_abs().max(dy.unsigned_abs()) > generations.into()) {
            return Err(Error::invalid("nothing moves by more than one cell a generation"));
        }
        Ok(Self {
            rule,
            area,
            generations: vec![vec![CellState::Unknown; area.area() as usize]; generations as usize + 1],
            moves,
            symmetry: 0,
            goal: Goal::Any,
            nearest_to: Cells::default(),
            to_beat: None,
            excluded: Vec::new(),
            hint: None,
        })
    }

    /// A pattern that never changes, in a box of this width and height whose corner is at the origin.
    pub fn still_life(rule: Rule, size: (u32, u32)) -> Result<Self> {
        Self::oscillator(rule, size, 1)
    }

    /// A pattern that comes back after exactly `period` generations, and no sooner.
    pub fn oscillator(rule: Rule, size: (u32, u32), period: u32) -> Result<Self> {
        Self::spaceship(rule, size, period, (0, 0))
    }

    /// One that has then moved so far right and down. The box holds its whole way.
    pub fn spaceship(rule: Rule, (width, height): (u32, u32), period: u32, moves: (i64, i64)) -> Result<Self> {
        let area = Rect { left: 0, top: 0, right: i64::from(width) - 1, bottom: i64::from(height) - 1 };
        Self::blank(rule, area.checked()?, period, Some(moves))
    }

    /// A pattern that becomes exactly this one after so many generations, and stays within `margin` cells of its box.
    pub fn parent(pattern: &Pattern, generations: u32, margin: u32) -> Result<Self> {
        let area = bounds_of(pattern)?.grown(margin.into());
        let mut problem = Self::blank(pattern.rule, area, generations, None)?;
        problem.set_generation(generations as usize, &pattern.cells);
        Ok(problem)
    }

    /// The still life that differs from a pattern in the fewest cells. Only the live cells within `part` may die, and
    /// only if `may_remove`. Objects that do not touch that part are left out, and are given room.
    pub fn stable(pattern: &Pattern, part: Rect, may_remove: bool) -> Result<Self> {
        check_rule("Find", pattern.rule)?;
        let chosen = bounds_of(&pattern.cropped(part.checked()?))?;
        check_size(chosen, 1)?;
        // An object that reaches beyond this is too large anyway.
        let near = pattern.cells.inside(chosen.grown(MOST_CELLS.isqrt() as i64 / 2));
        if near.population() > MOST_CELLS {
            return Err(Error::limit("too many cells lie around the part that is to be made stable"));
        }
        let mut objects = clusters(&shape_of(&near)).into_shapes();
        objects.retain(|object| object.iter().any(|cell| part.contains(cell.position())));
        let given = sorted(objects.concat());
        let mut problem = Self::blank(pattern.rule, bounds(&given).grown(ROOM), 1, Some((0, 0)))?;
        problem.nearest_to = cells_of(&given)?;
        for position in problem.area.positions() {
            let is_alive = index_at(&given, position).is_some();
            let is_free =
                if is_alive { may_remove && part.contains(position) } else { chosen.grown(ROOM).contains(position) };
            problem.set(position, 0, if is_free { CellState::Unknown } else { known(is_alive) });
        }
        let others = pattern.cells.without(&problem.nearest_to);
        Ok(problem.clear_of(&others).with_goal(Goal::Fewest))
    }

    /// The oscillator with the same rotor as this one and the fewest cells, if that is fewer than it has.
    pub fn smaller_stator(pattern: &Pattern) -> Result<Self> {
        check_rule("Find", pattern.rule)?;
        check_size(bounds_of(pattern)?, 1)?;
        let orbit = RuleTables::new(&pattern.rule)?.orbit(&shape_of(&pattern.cells), 0, MOST_GENERATIONS.into());
        let Some(orbit) = orbit.filter(|orbit| orbit.displacement == (0, 0) && orbit.period() > 1) else {
            return Err(Error::invalid(format!(
                "only an oscillator of a period up to {MOST_GENERATIONS} has a stator to shrink"
            )));
        };
        let envelope = orbit.envelope();
        let mut problem =
            Self::blank(pattern.rule, bounds(&envelope).grown(ROOM - 1), orbit.period() as u32, Some((0, 0)))?;
        problem.generations.iter_mut().for_each(|cells| cells.fill(CellState::Frozen));
        for position in envelope.iter().map(|cell| cell.position()) {
            let states: Vec<_> = orbit.phases.iter().map(|phase| index_at(phase, position).is_some()).collect();
            if states.contains(&false) {
                for (generation, is_alive) in states.into_iter().enumerate() {
                    problem.set(position, generation, known(is_alive));
                }
            }
        }
        Ok(Self { to_beat: Some(pattern.cells.clone()), ..problem.with_goal(Goal::Fewest) })
    }

    /// Says what is known of a cell. Fails if it is outside the box or its generations.
    pub fn set_cell(&mut self, x: i64, y: i64, generation: u32, state: CellState) -> Result<()> {
        if !self.area.contains((x, y)) || generation as usize > self.length() {
            return Err(Error::invalid(format!("the problem has no cell ({x}, {y}) in generation {generation}")));
        }
        self.set((x, y), generation as usize, state);
        Ok(())
    }

    /// The same problem with another goal.
    pub fn with_goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Asks for a symmetry about the middle of the box: `C1`, `C2`, `C4`, `D2|`, `D2-`, `D2\`, `D2/`, `D4+`, `D4X` or `D8`.
    pub fn with_symmetry(self, name: &str) -> Result<Self> {
        let is_named = |(short, long, _): &BoxSymmetry| [short, long].iter().any(|it| it.eq_ignore_ascii_case(name));
        let Some(symmetry) = SYMMETRIES.iter().position(is_named) else {
            let names = SYMMETRIES.map(|(short, long, _)| format!("{short} ({long})")).join(", ");
            return Err(Error::invalid(format!("`{}` is not a symmetry; there are {names}", excerpt(name))));
        };
        let problem = Self { symmetry, ..self };
        problem.check_symmetry().map(|()| problem)
    }

    pub(super) fn check_symmetry(&self) -> Result<()> {
        let (name, _, turns) = SYMMETRIES[self.symmetry];
        let moves = self.moves.unwrap_or_default();
        if self.area.width() != self.area.height() && turns.iter().any(|turn| turn.swap_axes) {
            Err(Error::invalid(format!("the symmetry {name} needs a square box")))
        } else if turns.iter().any(|turn| turn.apply(moves) != moves) {
            Err(Error::invalid(format!("nothing with the symmetry {name} can move by {moves:?}")))
        } else {
            Ok(())
        }
    }

    /// Keeps the unknown cells out of reach of other cells, which then take no part.
    pub(crate) fn clear_of(mut self, others: &Cells) -> Self {
        for (other, _) in others.inside(self.area.grown(REACH)).iter() {
            let reach = Rect::spanning(other, other).grown(REACH).intersection(self.area);
            for position in reach.into_iter().flat_map(Rect::positions) {
                for generation in 0..=self.length() {
                    if matches!(self.state(position, generation), CellState::Unknown | CellState::Frozen) {
                        let is_given = self.nearest_to.state_at(position) != 0;
                        self.set(position, generation, known(is_given));
                    }
                }
            }
        }
        self
    }

    /// The last generation.
    pub(crate) fn length(&self) -> usize {
        self.generations.len() - 1
    }

    /// The place of a cell of the box within a generation.
    pub(super) fn index(&self, (x, y): Position) -> usize {
        ((y - self.area.top) * self.area.width() as i64 + x - self.area.left) as usize
    }

    pub(crate) fn state(&self, position: Position, generation: usize) -> CellState {
        if self.area.contains(position) { self.generations[generation][self.index(position)] } else { CellState::Dead }
    }

    pub(crate) fn set(&mut self, position: Position, generation: usize, state: CellState) {
        let index = self.index(position);
        self.generations[generation][index] = state;
    }

    pub(crate) fn set_generation(&mut self, generation: usize, cells: &Cells) {
        self.generations[generation] = self.area.positions().map(|cell| known(cells.state_at(cell) != 0)).collect();
    }

    /// The live cells of a generation, if all its cells are known.
    pub(crate) fn known_generation(&self, generation: usize) -> Option<Shape> {
        let states = &self.generations[generation];
        let alive = self.area.positions().zip(states).filter(|(_, state)| **state == CellState::Alive);
        let is_known = states.iter().all(|state| matches!(state, CellState::Dead | CellState::Alive));
        is_known.then(|| alive.map(|(position, _)| LiveCell::alive(position)).collect())
    }

    /// Whether an answer is still one wherever it lies in the box.
    pub(super) fn is_placeless(&self) -> bool {
        let is_blank = self.generations.iter().flatten().all(|&state| state == CellState::Unknown);
        is_blank && self.moves.is_some() && self.symmetry == 0 && self.nearest_to.is_empty()
    }

    /// The image of a cell under a turn or flip about the middle of the box.
    pub(super) fn image(&self, turn: Symmetry, (x, y): Position) -> Position {
        let (width, height) = (self.area.right - self.area.left, self.area.bottom - self.area.top);
        let (dx, dy) = turn.apply((2 * (x - self.area.left) - width, 2 * (y - self.area.top) - height));
        (self.area.left + (dx + width) / 2, self.area.top + (dy + height) / 2)
    }

    pub(super) fn has_cost(&self) -> bool {
        matches!(self.goal, Goal::Fewest | Goal::Most)
    }

    /// The state of a cell of generation 0 that costs nothing.
    pub(super) fn prefers_alive(&self, position: Position) -> bool {
        self.goal == Goal::Most || self.nearest_to.state_at(position) != 0
    }

    pub(crate) fn cost(&self, answer: &Cells) -> u32 {
        match self.goal {
            Goal::Any | Goal::All => 0,
            Goal::Fewest => answer.differences(&self.nearest_to).population() as u32,
            Goal::Most => (self.area.area() - answer.population()) as u32,
        }
    }
}
