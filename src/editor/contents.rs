//! What a document holds at one moment, and what it is opened with.

use serde::{Deserialize, Serialize};

use super::file::FileLink;
use super::selection::Placing;
use super::timeline::{Run, Timeline};
use crate::pattern::{Cells, Pattern};
use crate::support::geometry::Rect;

/// Where a pattern came from, which says whether changes to it are worth a question.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    Work,
    /// From another tab or the clipboard. There may be no getting it again, so it is not scratch.
    Copy,
    /// A random soup, for as long as any of it is left.
    Soup,
    /// The board of the tour, or of a puzzle.
    Lesson,
}

/// A pattern on its way into a document.
#[derive(Clone)]
pub(crate) struct Opening {
    pub pattern: Pattern,
    pub origin: Origin,
    pub file: Option<FileLink>,
    /// The run that `pattern` is a generation of, if it is not a new start.
    pub run: Option<Run>,
    /// A paste that has yet to land.
    pub floating: Option<Cells>,
    pub is_unsaved: bool,
}

impl Opening {
    pub fn untitled(pattern: Pattern, origin: Origin) -> Self {
        Self { pattern, origin, file: None, run: None, floating: None, is_unsaved: false }
    }
}

/// All that undo brings back.
#[derive(Clone)]
pub(super) struct Contents {
    /// The revision at which the pattern was opened, which all of its states in the history share.
    pub id: u64,
    pub pattern: Pattern,
    pub timeline: Timeline,
    pub selection: Option<Rect>,
    pub placing: Option<Placing>,
    /// The pattern before changes of rule took states from it, for as long as nothing else has happened to it.
    pub unconverted: Option<Pattern>,
    pub origin: Origin,
    pub file: Option<FileLink>,
    /// Every edit gives a new number. Running does not, since the start can always be run again.
    pub revision: u64,
    /// `None` if no revision is safe in a file.
    pub saved_revision: Option<u64>,
}

impl Contents {
    pub fn new(opening: Opening, revision: u64) -> Self {
        let Opening { pattern, origin, file, run, is_unsaved, .. } = opening;
        let timeline = run.map_or_else(|| Timeline::new(&pattern), |run| Timeline::resuming(run, &pattern));
        Self {
            id: revision,
            pattern,
            timeline,
            selection: None,
            placing: None,
            unconverted: None,
            origin,
            file,
            revision,
            saved_revision: (!is_unsaved).then_some(revision),
        }
    }
}
