//! Which script has made which file, so that it can rewrite its own results in a later run and nobody else's.
//!
//! The ledger is a hidden file in the folder for data, with a line of JSON for each entry. Lines are only added, so
//! scripts can run side by side. An entry that is lost costs no more than a question, so no failure here is reported.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::support::disk;
use crate::support::error::Error;

const FILE_NAME: &str = ".made";
/// With more outdated lines than this, it is written anew.
const MOST_OUTDATED: usize = 1000;

/// A file, and how its maker left it.
#[derive(PartialEq, Serialize, Deserialize)]
struct Entry {
    path: PathBuf,
    maker: String,
    created: Option<SystemTime>,
    /// The length and the time of the last change. `None` until the script has ended.
    last_seen: Option<(u64, Option<SystemTime>)>,
}

impl Entry {
    fn of(path: &Path, maker: &str, has_ended: bool) -> Option<Self> {
        let metadata = path.symlink_metadata().ok().filter(|metadata| metadata.is_file())?;
        let last_seen = has_ended.then(|| (metadata.len(), metadata.modified().ok()));
        Some(Self { path: path.into(), maker: maker.into(), created: metadata.created().ok(), last_seen })
    }

    /// A file that the user has changed since is the user's.
    fn still_holds(&self) -> bool {
        Self::of(&self.path, &self.maker, self.last_seen.is_some()).as_ref() == Some(self)
    }

    fn line(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }
}

/// The ledger, as one script uses it. Paths have all links followed.
pub(super) struct Ledger {
    pub file: PathBuf,
    /// The script.
    pub maker: String,
    /// Read when they are first needed.
    earlier: Option<HashMap<PathBuf, Entry>>,
    /// The file that it is about to write, and those that it has made in this run.
    claimed: Option<PathBuf>,
    entered: HashSet<PathBuf>,
}

impl Ledger {
    pub fn new(data: &Path) -> Self {
        let file = data.join(FILE_NAME);
        Self { file, maker: String::new(), earlier: None, claimed: None, entered: HashSet::new() }
    }

    /// Whether the script has made the file, and nobody has changed it since.
    pub fn is_own(&mut self, path: &Path) -> bool {
        let maker = self.maker.clone();
        self.entered.contains(path) || self.entry(path).is_some_and(|entry| entry.maker == maker && entry.still_holds())
    }

    pub fn is_another_scripts(&mut self, path: &Path) -> bool {
        let maker = self.maker.clone();
        !self.entered.contains(path) && path.exists() && self.entry(path).is_some_and(|entry| entry.maker != maker)
    }

    /// Before a write to a file that is new, or the script's own.
    pub fn claim(&mut self, path: &Path) {
        self.claimed = Some(path.into());
    }

    /// After a write.
    pub fn enter(&mut self, path: &Path) {
        if self.claimed.take().is_some_and(|claimed| claimed == path) && self.entered.insert(path.into()) {
            self.add(Entry::of(path, &self.maker, false).into_iter());
        }
    }

    fn entry(&mut self, path: &Path) -> Option<&Entry> {
        self.earlier.get_or_insert_with(|| read(&self.file)).get(path)
    }

    fn add(&self, entries: impl Iterator<Item = Entry>) {
        let lines: String = entries.map(|entry| entry.line()).collect();
        if let Some(folder) = self.file.parent().filter(|_| !lines.is_empty()) {
            let _ = std::fs::create_dir_all(folder)
                .and_then(|()| File::options().create(true).append(true).open(&self.file))
                .and_then(|mut file| file.write_all(lines.as_bytes()));
        }
    }

    /// Notes how the files have been left. They must have been closed.
    pub fn close(&mut self) {
        let entered = std::mem::take(&mut self.entered);
        self.add(entered.iter().filter_map(|path| Entry::of(path, &self.maker, true)));
    }
}

fn read(file: &Path) -> HashMap<PathBuf, Entry> {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let entries = text.lines().filter_map(|line| serde_json::from_str::<Entry>(line).ok());
    let mut entries: HashMap<_, _> = entries.map(|entry| (entry.path.clone(), entry)).collect();
    entries.retain(|path, _| path.exists());
    if text.lines().count() > entries.len() + MOST_OUTDATED {
        let lines: String = entries.values().map(Entry::line).collect();
        let _ = disk::write_atomically(file, |file| file.write_all(lines.as_bytes()).map_err(Error::io));
    }
    entries
}
