//! What a document remembers of its file.

use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use crate::support::disk::Stamp;

/// The file that a pattern was read from or last saved to.
#[derive(Clone, Debug)]
pub(crate) struct FileLink {
    pub path: PathBuf,
    pub stamp: Option<Stamp>,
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
        Stamp::of(&self.path).is_some_and(|stamp| Some(stamp) != self.stamp)
    }
}
