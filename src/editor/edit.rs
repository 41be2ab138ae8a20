//! Everything that can be done to a document. The window, the terminal, scripts and the tests send the same commands.

use num_bigint::BigUint;

use super::drawing::{Brush, Figure};
use super::pace::{HIGHEST_STEP_POWER, Speed};
use super::pending::{FinishedEdit, PendingEdit};
use super::scripting::Draft;
use super::selection::PasteMode;
use super::{Editor, Origin, bookmarks};
use crate::engine::EngineKind;
use crate::pattern::{Cells, Notes, Pattern};
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::geometry::{Position, Rect, Symmetry};

/// A change to a document, with its arguments.
pub(crate) enum Edit {
    Run,
    /// Runs as a part of the opening that came just before, so that one undo takes back both.
    RunFromOpening,
    Pause,
    RunOrPause,
    /// So many generations on.
    Advance(BigUint),
    /// As many generations on as the pace's step has.
    Step,
    StepBack,
    GoTo(BigUint),
    /// Moves along the timeline, showing nothing on the way.
    Seek(BigUint),
    Reset,
    MakeStart,
    /// Gives the present cells another number, and makes them the start.
    SetGeneration(BigUint),
    /// Changes a reversible rule for the one that undoes it, so that a run goes backwards.
    ReverseTime,

    SetSpeed(Speed),
    Faster,
    Slower,
    SetStepPower(u32),
    /// Doubles the step so many times, or halves it.
    ScaleStep(i32),
    SetEngine(EngineKind),

    Undo,
    Redo,
    /// Until this is sent, commands of one kind, such as the pieces of a stroke, are undone together.
    EndGesture,

    Draw(Figure, Brush),
    FloodFill(Position, Brush),
    Clear,
    SetRule(Rule),
    ToggleHistory,
    /// Empties the cells that only say that they were once alive.
    ClearHistory,
    /// The tour is over, and its board becomes an ordinary document.
    EndLesson(Origin),
    SetNotes(Notes),
    AddBookmark(bookmarks::Bookmark),
    RemoveBookmark(usize),

    Select(Option<Rect>),
    SelectAll,
    SelectObjectAt(Position),
    ShrinkSelection,
    ClearInside,
    ClearOutside,
    Invert,
    /// Repeats the selected cells all over the selection, so many cells apart.
    Tile {
        gap: u32,
    },
    RandomFill {
        density: f64,
        seed: u64,
    },
    /// One generation of the floating or the selected cells, as if they were alone.
    AdvanceSelection,
    /// One generation of the cells outside the selection, as if they were alone.
    AdvanceOutside,
    /// The floating or the selected objects as they were so many generations ago.
    Rewind(u64),
    /// Puts a pattern in the place of every copy of the selected object.
    ReplaceCopies(Box<Pattern>),

    /// Floats a pattern with its middle at a cell.
    Paste(Box<Pattern>, Position),
    /// Floats the selected cells, to move them or to copy them.
    Lift {
        copy: bool,
    },
    /// Moves what is floating, if anything is.
    Carry(i128, i128),
    /// Moves what is floating, or else the selected cells.
    Nudge(i64, i64),
    Transform(Symmetry),
    Land(PasteMode),
    DropFloating,
    /// Like `DropFloating`, but cells that were lifted do not go back.
    RemoveFloating,
    /// Adds cells just where they are, and selects them.
    Place(Cells),
    /// Takes some cells out and puts others in, as one edit with this label. A selection grows to hold them.
    Swap {
        label: &'static str,
        old: Box<Cells>,
        new: Box<Cells>,
    },

    /// Other cells, another rule or another generation number, just as they are given.
    SetPattern(Box<Pattern>),
    /// A later generation of the present pattern, which a script has computed.
    Reach(Box<Pattern>),
    /// What a script has made of its working copy.
    TakeOver(Box<Draft>),

    /// The outcome of a [`PendingEdit`].
    Finish(FinishedEdit),
}

impl Editor {
    /// An edit that may be slow is given back, to be run on another thread and then sent as [`Edit::Finish`].
    pub fn apply(&mut self, command: Edit) -> Result<Option<PendingEdit>> {
        match command {
            Edit::Run => self.run(),
            Edit::RunFromOpening => self.run_from_opening(),
            Edit::Pause => self.pause(),
            Edit::RunOrPause if self.is_active() => self.pause(),
            Edit::RunOrPause => self.run(),
            Edit::Advance(generations) => self.step(generations),
            Edit::Step => self.step(self.pace.step_size()),
            Edit::StepBack => return Ok(self.step_back()),
            Edit::GoTo(generation) => self.go_to(generation)?,
            Edit::Seek(generation) => self.seek(generation),
            Edit::Reset => self.reset(),
            Edit::MakeStart => self.make_start(),
            Edit::SetGeneration(generation) => self.set_generation(generation)?,
            Edit::ReverseTime => self.reverse_time()?,

            Edit::SetSpeed(speed) => self.pace.speed = speed,
            Edit::Faster => self.pace.speed = self.pace.speed.faster(),
            Edit::Slower => self.pace.speed = self.pace.speed.slower(),
            Edit::SetStepPower(power) => self.pace.set_step_size(BigUint::from(1u8) << power.min(HIGHEST_STEP_POWER)),
            Edit::ScaleStep(doublings) => self.pace.scale_step(doublings),
            Edit::SetEngine(engine) => self.set_engine(engine)?,

            Edit::Undo => self.undo(),
            Edit::Redo => self.redo(),
            Edit::EndGesture => self.history.end_gesture(),

            Edit::Draw(figure, brush) => self.draw(figure, brush)?,
            Edit::FloodFill(cell, brush) => return Ok(Some(self.flood_fill(cell, brush))),
            Edit::Clear => self.clear(),
            Edit::SetRule(rule) => self.set_rule(rule)?,
            Edit::ToggleHistory => {
                let rule = self.pattern().rule;
                self.set_rule(rule.with_history(!rule.has_history())?)?;
            }
            Edit::ClearHistory => self.clear_history()?,
            Edit::EndLesson(origin) => self.end_lesson(origin),
            Edit::SetNotes(notes) => self.set_notes(notes),
            Edit::AddBookmark(bookmark) => self.add_bookmark(&bookmark),
            Edit::RemoveBookmark(index) => self.remove_bookmark(index),

            Edit::Select(area) => self.select(area),
            Edit::SelectAll => self.select(self.pattern().bounds()),
            Edit::SelectObjectAt(cell) => self.select_object_at(cell),
            Edit::ShrinkSelection => self.shrink_selection()?,
            Edit::ClearInside => self.clear_inside()?,
            Edit::ClearOutside => self.clear_outside()?,
            Edit::Invert => self.invert()?,
            Edit::Tile { gap } => return self.tile(gap).map(Some),
            Edit::RandomFill { density, seed } => return self.random_fill(density, seed).map(Some),
            Edit::AdvanceSelection => return self.advance_selection().map(Some),
            Edit::AdvanceOutside => return self.advance_outside().map(Some),
            Edit::Rewind(generations) => return self.rewind_selection(generations).map(Some),
            Edit::ReplaceCopies(replacement) => return self.replace_copies(&replacement).map(Some),

            Edit::Paste(pattern, cell) => self.paste(&pattern, cell)?,
            Edit::Lift { copy } => self.lift(copy)?,
            Edit::Carry(dx, dy) => self.carry(dx, dy)?,
            Edit::Nudge(dx, dy) => self.nudge((dx, dy))?,
            Edit::Transform(symmetry) => self.transform(symmetry)?,
            Edit::Land(mode) => self.land(mode)?,
            Edit::DropFloating => self.drop_floating(),
            Edit::RemoveFloating => self.remove_floating(),
            Edit::Place(cells) => self.place(cells)?,
            Edit::Swap { label, old, new } => self.swap(label, &old, &new),

            Edit::SetPattern(pattern) => self.set_pattern(*pattern)?,
            Edit::Reach(later) => self.reach(*later),
            Edit::TakeOver(draft) => self.take_over(*draft),

            Edit::Finish(edit) => self.finish(edit)?,
        }
        Ok(None)
    }
}
