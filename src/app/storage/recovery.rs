//! Saves work in the background, and offers it again after a crash.
//!
//! Each running copy has a file of its own and holds a lock beside it. The system drops the lock however the
//! process ends, so a file whose lock can be taken was left behind.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use super::Folders;
use crate::app::documents::title_of;
use crate::editor::task::Task;
use crate::editor::{Editor, Notice};
use crate::error::{Error, ErrorKind, Result};
use crate::format::{Format, to_text, write_atomically};
use crate::pattern::Pattern;
use crate::progress::Progress;

const VERSION: u32 = 1;
const INTERVAL: Duration = Duration::from_secs(2);
/// A large pattern is saved less often, so that saving takes at most one part in this many of the time.
const SAVING_SHARE: u32 = 20;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// The file that the work came from.
    path: Option<String>,
    /// Both are macrocell text. Running makes the present again from the start, but not the other way round.
    start: String,
    present: String,
}

impl Stored {
    fn read(file: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let bytes = std::fs::read(file).map_err(Error::io)?;
        if serde_json::from_slice::<Versioned>(&bytes).map_err(Error::io)?.version > VERSION {
            return Err(Error::unsupported("it is from a newer Lifelike"));
        }
        serde_json::from_slice(&bytes).map_err(Error::io)
    }

    /// Reads only the lines above the cells, which may be very many.
    fn title(&self) -> Option<String> {
        let heading: String =
            self.present.split_inclusive('\n').take_while(|line| line.starts_with(['[', '#'])).collect();
        title_of(self.path.as_deref().map(Path::new), &heading.parse().unwrap_or_default())
    }
}

pub(in crate::app) struct Work {
    pub start: Pattern,
    pub present: Pattern,
    pub path: Option<PathBuf>,
}

impl Work {
    fn write(&self, file: &Path, progress: &Progress) -> Result<()> {
        let text = |pattern| to_text(pattern, Format::Macrocell, progress);
        let path = self.path.as_ref().and_then(|path| Some(std::path::absolute(path).ok()?.to_str()?.to_owned()));
        let stored = Stored { version: VERSION, path, start: text(&self.start)?, present: text(&self.present)? };
        let json = serde_json::to_vec(&stored).map_err(Error::io)?;
        write_atomically(file, |file| file.write_all(&json).map_err(Error::io))
    }

    pub fn read(file: &Path) -> Result<Self> {
        let attempt = || {
            let stored = Stored::read(file)?;
            Ok(Self {
                start: stored.start.parse()?,
                present: stored.present.parse()?,
                path: stored.path.map(PathBuf::from),
            })
        };
        attempt().map_err(|error: Error| error.in_file(file))
    }
}

/// A recovery file, and the lock that says that a running copy is looking after it.
pub(in crate::app) struct Slot {
    pub file: PathBuf,
    _lock: File,
}

impl Slot {
    fn claim(file: PathBuf) -> std::io::Result<Self> {
        let lock = File::options().create(true).append(true).read(true).open(file.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { file, _lock: lock })
    }

    pub fn age(&self) -> Option<Duration> {
        SystemTime::now().duration_since(std::fs::metadata(&self.file).ok()?.modified().ok()?).ok()
    }

    pub fn discard(self) {
        // A file that stays behind is only offered once more.
        let _ = [std::fs::remove_file(&self.file), std::fs::remove_file(self.file.with_extension("lock"))];
    }
}

/// Work that an earlier copy left behind.
pub(in crate::app) struct Orphan {
    pub slot: Slot,
    pub title: Option<String>,
}

impl Orphan {
    /// `None` for the file of a newer Lifelike. A damaged one is offered all the same, so that it can be discarded.
    fn in_slot(slot: Slot) -> Option<Self> {
        let title = match Stored::read(&slot.file) {
            Ok(stored) => stored.title(),
            Err(error) if error.kind() == ErrorKind::Unsupported => return None,
            Err(_) => None,
        };
        Some(Self { slot, title })
    }
}

#[derive(Resource, Default)]
pub(in crate::app) struct Recovery {
    own: Option<Slot>,
    /// What earlier copies left behind, newest first.
    pub orphans: Vec<Orphan>,
    /// The editor's version and revision that the file holds, or `None` if there is no file.
    written: Option<(u64, u64)>,
    writing: Option<Task<Duration>>,
    not_before: Option<Instant>,
}

/// What the recovery file should hold, if anything. A soup that nobody has touched is not worth a question.
fn wanted(editor: &Editor) -> Option<(u64, u64)> {
    let has_run = editor.pattern().generation != editor.start().generation;
    let is_worth_keeping = editor.has_unsaved_changes() || (has_run && editor.path().is_some());
    is_worth_keeping.then(|| (editor.version(), editor.revision()))
}

impl Recovery {
    pub fn start(folders: Option<&Folders>, notices: &mut Vec<Notice>) -> Self {
        let started = folders.map_or(Ok(Self::default()), |folders| Self::start_in(&folders.recovery));
        started.unwrap_or_else(|error| {
            notices.push(Notice::Warning(format!("Work cannot be saved for recovery: {error}")));
            Self::default()
        })
    }

    fn start_in(folder: &Path) -> std::io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        let files = std::fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        let ours =
            files.filter(|file| file.extension().is_some_and(|extension| extension == "json" || extension == "lock"));
        let abandoned: Vec<_> = ours.filter_map(|file| Slot::claim(file.with_extension("json")).ok()).collect();
        let (mut filled, empty): (Vec<_>, Vec<_>) = abandoned.into_iter().partition(|slot| slot.file.exists());
        empty.into_iter().for_each(Slot::discard);
        filled.sort_by_key(Slot::age);
        let orphans = filled.into_iter().filter_map(Orphan::in_slot).collect();
        let own = Slot::claim(folder.join(format!("{:016x}.json", rand::random::<u64>())))?;
        Ok(Self { own: Some(own), orphans, ..Self::default() })
    }

    /// Takes over the file of recovered work, so that there is no moment at which the work is in no file.
    pub fn adopt(&mut self, slot: Slot) {
        self.close();
        (self.own, self.written) = (Some(slot), Some((u64::MAX, u64::MAX)));
    }

    /// How soon `update` has something to do.
    pub fn next_due(&self, editor: &Editor) -> Option<Duration> {
        let is_due = self.own.is_some() && (self.writing.is_some() || wanted(editor) != self.written);
        is_due.then(|| {
            self.not_before
                .map_or(Duration::ZERO, |due| due.saturating_duration_since(Instant::now()))
                .max(Duration::from_millis(100))
        })
    }

    pub fn update(&mut self, editor: &Editor) -> Result<()> {
        if let Some(task) = &self.writing {
            let Some(outcome) = task.finished(Duration::ZERO) else { return Ok(()) };
            // After a failure, such as a full disk, the user is not told again every few seconds.
            let wait = outcome.as_ref().map_or(30 * INTERVAL, |took| INTERVAL.max(SAVING_SHARE * *took));
            (self.writing, self.not_before) = (None, Some(Instant::now() + wait));
            outcome.inspect_err(|_| self.written = Some((u64::MAX, u64::MAX)))?;
        }
        let Some(own) = self.own.as_ref().filter(|_| wanted(editor) != self.written) else { return Ok(()) };
        if wanted(editor).is_none() {
            self.written = None;
            return if own.file.exists() { std::fs::remove_file(&own.file).map_err(Error::io) } else { Ok(()) };
        }
        if self.not_before.is_none_or(|due| Instant::now() >= due) {
            let work =
                Work { start: editor.start().clone(), present: editor.pattern().clone(), path: editor.path().cloned() };
            let (file, began) = (own.file.clone(), Instant::now());
            self.writing = Some(Task::spawn(move |progress| work.write(&file, progress).map(|()| began.elapsed())));
            self.written = wanted(editor);
        }
        Ok(())
    }

    /// For when the user has chosen to leave the work behind.
    pub fn close(&mut self) {
        if let Some(task) = self.writing.take() {
            task.progress.request_cancel();
            task.finished(Duration::from_secs(5));
        }
        self.own.take().into_iter().for_each(Slot::discard);
    }
}
