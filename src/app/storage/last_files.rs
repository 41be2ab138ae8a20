//! The files that were open when Lifelike last ended, which the next start offers.
//!
//! Quitting never asks about a doodle on a soup, so those are put aside in files of their own and offered too.

use std::path::{Path, PathBuf};

use bevy::prelude::Resource;

use super::series;
use crate::error::Result;
use crate::format::Target;
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::text::{counted, printable_name};

const DOODLE_EXTENSION: &str = "doodle.mc";

/// As they were at the start, less any that have gone since.
#[derive(Resource, Default)]
pub(in crate::app) struct LastFiles(pub Vec<PathBuf>);

impl LastFiles {
    /// A few words that name them.
    pub fn summary(&self) -> String {
        let name = |path: &PathBuf| match is_doodle(path) {
            true => "your drawing".into(),
            false => printable_name(path),
        };
        match self.0.as_slice() {
            [only] => name(only),
            [first, second] => format!("{} and {}", name(first), name(second)),
            all => counted(all.len(), "tab"),
        }
    }
}

/// Whether a file is one of those that `put_aside` writes.
pub(in crate::app) fn is_doodle(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some((number, extension)) = name.split_once('.') else { return false };
    number.parse::<u64>().is_ok() && extension == DOODLE_EXTENSION
}

pub(super) fn put_aside(doodle: &Pattern, folder: &Path) -> Result<PathBuf> {
    let path = series::next_file(folder, DOODLE_EXTENSION)?;
    Target::new(&path, None)?.save(doodle, &Progress::default())?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_the_user_has_named_is_no_doodle() {
        assert!(is_doodle(Path::new("doodles/12.doodle.mc")));
        for name in ["doodle.mc", "my-doodle.mc", "gun.doodle.mc"] {
            assert!(!is_doodle(Path::new(name)), "{name}");
        }
    }
}
