//! A document's file: what it holds, and whether saving over it would destroy anything.

use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use super::{Editor, Origin};
use crate::format::Target;
use crate::pattern::Pattern;
use crate::support::disk::{self, FileStamp};
use crate::support::text::{excerpt, grouped, printable};

/// The file that a pattern was read from or last saved to.
#[derive(Clone, Debug)]
pub(crate) struct FileLink {
    pub path: PathBuf,
    pub stamp: Option<FileStamp>,
    /// The generation that the file holds, if that is known.
    pub generation: Option<BigUint>,
    /// What the file holds that saving over it would not write again.
    pub left_behind: Vec<String>,
}

impl FileLink {
    /// Whether a path leads to this file, by whatever links.
    pub fn is_at(&self, path: &Path) -> bool {
        let resolved = |path: &Path| std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        resolved(&self.path) == resolved(path)
    }

    pub fn has_changed_on_disk(&self) -> bool {
        FileStamp::of(&self.path).is_some_and(|stamp| Some(stamp) != self.stamp)
    }
}

/// What saving over the document's own file would destroy.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hazard {
    ChangedOnDisk,
    LeftBehind(Vec<String>),
}

/// A pattern on its way to a file. By the time that it arrives, the editor may have gone on to anything.
pub(crate) struct PendingSave {
    pub pattern: Pattern,
    pattern_id: u64,
    /// `None` if the document has edits that this generation lacks.
    revision: Option<u64>,
    warnings: Vec<String>,
}

/// A pattern that has reached its file.
pub(crate) struct Saved {
    pub file: FileLink,
    pub warnings: Vec<String>,
    /// Whether the format held all of the pattern.
    is_whole: bool,
    pattern_id: u64,
    revision: Option<u64>,
}

impl PendingSave {
    /// Once the pattern has been written.
    pub fn saved_to(self, target: &Target, format_warnings: Vec<String>) -> Saved {
        let warnings = [self.warnings, format_warnings].concat();
        let is_whole = target.holds_all_of(&self.pattern);
        let file = FileLink {
            path: target.path.clone(),
            stamp: FileStamp::of(&target.path),
            generation: Some(self.pattern.generation),
            left_behind: Vec::new(),
        };
        Saved { file, warnings, is_whole, pattern_id: self.pattern_id, revision: self.revision }
    }
}

/// What a document is called: the name of its file, or else that of its pattern.
pub(crate) fn title_of(path: Option<&Path>, pattern: &Pattern) -> Option<String> {
    if let Some(name) = path.and_then(Path::file_name) {
        return Some(printable(&name.to_string_lossy()));
    }
    (!pattern.name().is_empty()).then(|| excerpt(pattern.name()))
}

impl Editor {
    pub fn file(&self) -> Option<&FileLink> {
        self.contents.file.as_ref()
    }

    pub fn path(&self) -> Option<&Path> {
        self.file().map(|file| file.path.as_path())
    }

    pub fn title(&self) -> String {
        title_of(self.path(), self.pattern()).unwrap_or_else(|| "Untitled".into())
    }

    pub fn has_unsaved_changes(&self) -> bool {
        Some(self.contents.revision) != self.contents.saved_revision
    }

    /// Whether there is no file and nothing has been drawn.
    pub fn is_untouched_scratch(&self) -> bool {
        let is_untouched = !self.has_unsaved_changes() && self.floating.is_none();
        is_untouched && self.path().is_none() && self.origin() != Origin::Copy
    }

    /// Whether the unsaved changes are only scribbles on a soup or on the tour's board.
    pub fn is_doodle(&self) -> bool {
        self.path().is_none() && self.has_unsaved_changes() && matches!(self.origin(), Origin::Soup | Origin::Lesson)
    }

    /// Whether closing the document calls for a question.
    pub fn needs_saving(&self) -> bool {
        self.has_unsaved_changes() && !self.is_doodle()
    }

    /// The document's own file, if saving to it neither replaces one generation by another nor loses any of the pattern.
    pub fn own_target(&self) -> Option<Target> {
        let file = self.file()?;
        let target = Target::new(&file.path, None).ok()?;
        let is_same_generation = file.generation.as_ref() == Some(&self.pattern().generation);
        (is_same_generation && target.holds_all_of(self.pattern())).then_some(target)
    }

    /// Why Save asks for a name though the document has a file.
    pub fn reason_for_a_new_name(&self) -> Option<String> {
        let now = &self.pattern().generation;
        Some(match &self.file()?.generation {
            None => "This work was recovered, and its file may have changed since.".into(),
            Some(saved) if saved != now => {
                format!("The file holds generation {}, and this is generation {}.", grouped(saved), grouped(now))
            }
            Some(_) => "The file's format cannot hold all of this pattern. RLE and macrocell can.".into(),
        })
    }

    pub fn hazard_of_saving_to(&self, path: &Path) -> Option<Hazard> {
        let file = self.file()?;
        if !file.is_at(path) || !disk::is_taken(path) {
            None
        } else if file.has_changed_on_disk() {
            Some(Hazard::ChangedOnDisk)
        } else if !file.left_behind.is_empty() {
            Some(Hazard::LeftBehind(file.left_behind.clone()))
        } else {
            None
        }
    }

    pub fn pending_save(&self) -> PendingSave {
        let mut revision = Some(self.contents.revision);
        let mut warnings = Vec::new();
        if let Some(edit) = self.edit_ahead() {
            let generation = grouped(&edit.generation);
            let what = if self.timeline_edits().next().is_some() { "edit" } else { "work" };
            warnings.push(format!("The {what} at generation {generation} is not in the file. Go there to save it."));
            revision = None;
        }
        if self.floating.is_some() {
            warnings.push("The cells that are still floating are not in the file. Land them to save them.".into());
        }
        PendingSave { pattern: self.pattern().clone(), pattern_id: self.contents.id, revision, warnings }
    }

    /// What a format could not hold is still unsaved.
    pub fn mark_saved(&mut self, saved: &Saved) {
        self.mark_replaced(&saved.file);
        for contents in self.history.contents_mut().chain([&mut self.contents]) {
            if saved.is_whole && contents.id == saved.pattern_id {
                contents.file = Some(saved.file.clone());
                contents.saved_revision = saved.revision;
            }
        }
    }

    /// Something else has been saved to a file, so whatever came from there is no longer safe in it.
    pub fn mark_replaced(&mut self, replacement: &FileLink) {
        // Asking the file system once for each state in the history would be slow.
        let mut last_answer: Option<(PathBuf, bool)> = None;
        for contents in self.history.contents_mut().chain([&mut self.contents]) {
            let Some(file) = &mut contents.file else { continue };
            let is_replaced = match &last_answer {
                Some((path, answer)) if *path == file.path => *answer,
                _ => replacement.is_at(&file.path),
            };
            last_answer = Some((file.path.clone(), is_replaced));
            if is_replaced {
                contents.saved_revision = None;
            }
        }
    }
}
