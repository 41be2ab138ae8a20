//! How much a confined script's files may grow.
//!
//! Each write is added to an estimate. Only when that passes the limit are the files measured, so a search may rewrite
//! its checkpoint as often as it likes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Unless the memory cap is less.
pub(super) const MOST_BYTES: u64 = 1 << 30;
/// What even an empty file takes.
pub(super) const BLOCK: u64 = 4096;

/// The files that a script has touched, and the room that it has left.
pub(super) struct Quota {
    pub limit: u64,
    /// At least as much as they have grown by.
    estimate: u64,
    sizes_before: HashMap<PathBuf, u64>,
}

pub(super) fn size_of(path: &Path) -> u64 {
    path.symlink_metadata().map_or(0, |metadata| metadata.len().max(BLOCK))
}

impl Quota {
    pub fn new(limit: u64) -> Self {
        Self { limit, estimate: 0, sizes_before: HashMap::new() }
    }

    /// Before a file is written or removed.
    pub fn watch(&mut self, path: &Path) {
        self.sizes_before.entry(path.into()).or_insert_with(|| size_of(path));
    }

    /// Counts bytes that have been written without asking.
    pub fn add(&mut self, bytes: u64) {
        self.estimate = self.estimate.saturating_add(bytes);
    }

    /// Says whether so many more bytes fit, and if so counts them.
    pub fn spend(&mut self, bytes: u64) -> bool {
        let fits = |quota: &Self| quota.estimate.saturating_add(bytes) <= quota.limit;
        if !fits(self) {
            self.sizes_before.retain(|path, before| *before > 0 || path.exists());
            let now = self.sizes_before.keys().map(|path| size_of(path)).fold(0, u64::saturating_add);
            self.estimate = now.saturating_sub(self.sizes_before.values().sum());
        }
        let fits = fits(self);
        self.add(if fits { bytes } else { 0 });
        fits
    }
}
