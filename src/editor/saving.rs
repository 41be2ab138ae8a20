//! What the document's file holds.

use std::path::PathBuf;

use super::Editor;
use crate::format::Target;
use crate::pattern::Pattern;

/// A pattern on its way to a file. By the time that it arrives, the editor may have gone on to anything.
pub(crate) struct Snapshot {
    pub pattern: Pattern,
    document: u64,
    revision: u64,
}

impl Editor {
    pub fn has_unsaved_changes(&self) -> bool {
        self.document.revision != self.document.saved_revision
    }

    /// The document's own file, if saving to it neither replaces one generation by another nor loses anything.
    pub fn safe_target(&self) -> Option<Target> {
        let is_same_generation = self.document.saved_generation.as_ref() == Some(&self.pattern().generation);
        Target::new(self.path()?, None).ok().filter(|file| is_same_generation && file.holds_all_of(self.pattern()))
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { pattern: self.pattern().clone(), document: self.document.id, revision: self.document.revision }
    }

    pub fn mark_saved(&mut self, saved: &Snapshot, path: PathBuf) {
        for document in self.history.documents_mut().chain([&mut self.document]) {
            if document.id == saved.document {
                (document.saved_revision, document.path) = (saved.revision, Some(path.clone()));
                document.saved_generation = Some(saved.pattern.generation.clone());
            } else if document.path.as_ref() == Some(&path) {
                // Another document came from the file that has just been replaced.
                (document.saved_revision, document.saved_generation) = (u64::MAX, None);
            }
        }
    }
}
