//! Questions that have to be answered before anything else happens. The overlay shows the first as a dialog.

use std::collections::VecDeque;
use std::path::PathBuf;

use bevy::prelude::*;

use super::file_dialog::FilePurpose;
use crate::editor::file::Hazard;
use crate::format::Target;
use crate::rule::Rule;
use crate::script::Script;
use crate::script::host::Prompt;
use crate::support::error::Error;

/// Something to ask the user.
#[derive(Clone)]
pub(super) enum Question {
    /// Before a tab with unsaved changes goes.
    Unsaved,
    /// Before a save that would destroy something in the file.
    Overwrite(Target, Hazard),
    /// Before a change of grid that would cut cells off.
    Shrink(Rule),
    /// Stands in for the system's file dialog.
    Path {
        purpose: FilePurpose,
        suggestion: PathBuf,
    },
    ZipEntry {
        path: PathBuf,
        entries: Vec<String>,
    },
    /// The file's script cannot be carried out.
    BareCells {
        path: PathBuf,
        entry: Option<String>,
        error: Error,
    },
    /// Offers the work that a crash left behind.
    Recover,
    Generation,
    Coordinates,
    BookmarkName,
    TileGap,
    Picture,
    Palette,
    /// Before a script runs that the user has only opened.
    RunScript(Script),
    Script(Prompt),
}

impl Question {
    pub fn is_from_script(&self) -> bool {
        matches!(self, Self::Script(_) | Self::Path { purpose: FilePurpose::ForScript { .. }, .. })
    }
}

/// A question, and the document that its answer goes to.
#[derive(Clone)]
pub(super) struct Asked {
    pub question: Question,
    pub document: Entity,
    /// No two questions have the same.
    pub number: u64,
}

/// The questions that are waiting, so that a later one never does away with an earlier.
#[derive(Resource, Default)]
pub(super) struct Questions {
    waiting: VecDeque<Asked>,
    asked: u64,
}

impl Questions {
    pub fn ask(&mut self, document: Entity, question: Question) {
        self.asked += 1;
        self.waiting.push_back(Asked { question, document, number: self.asked });
    }

    pub fn first(&self) -> Option<&Asked> {
        self.waiting.front()
    }

    pub fn close_first(&mut self) {
        self.waiting.pop_front();
    }

    /// Takes away those whose answer nobody is waiting for.
    pub fn withdraw(&mut self, is_outdated: impl Fn(&Question) -> bool) {
        self.waiting.retain(|asked| !is_outdated(&asked.question));
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }
}
