//! Saves work in the background, and offers it again after a crash.
//!
//! Each document has a file of its own and holds a lock beside it. The system drops the lock however the
//! process ends, so a file whose lock can be taken was left behind.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::{Component, Resource};
use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::disk::{self, Lock, Stamp, write_atomically};
use crate::editor::Editor;
use crate::editor::file::title_of;
use crate::error::{Error, ErrorKind, Result};
use crate::format::{Format, to_text};
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::task::Task;

const VERSION: u32 = 1;
/// A page is closed without warning far more often than a program crashes.
const INTERVAL: Duration = Duration::from_millis(if cfg!(target_family = "wasm") { 300 } else { 2000 });
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(60);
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
        let bytes = disk::read(file).map_err(Error::io)?;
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

/// What a recovery file holds.
pub(in crate::app) struct Work {
    pub start: Pattern,
    pub present: Pattern,
    pub path: Option<PathBuf>,
}

impl Work {
    fn write(&self, file: &Path, progress: &Progress) -> Result<()> {
        let text = |pattern| to_text(pattern, Format::Macrocell, progress);
        let path = self.path.as_ref().and_then(|path| Some(disk::absolute(path).ok()?.to_str()?.to_owned()));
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
pub(in crate::app) struct RecoverySlot {
    pub file: PathBuf,
    _lock: Lock,
}

impl RecoverySlot {
    fn claim(file: PathBuf) -> std::io::Result<Self> {
        let lock = Lock::claim(&file.with_extension("lock"))?;
        Ok(Self { file, _lock: lock })
    }

    pub fn age(&self) -> Option<Duration> {
        Stamp::of(&self.file)?.age()
    }

    pub fn discard(self) {
        // A file that stays behind is only offered once more.
        let _ = disk::remove_file(&self.file);
        let _ = disk::remove_file(&self.file.with_extension("lock"));
    }
}

/// Work that an earlier copy left behind.
pub(in crate::app) struct Orphan {
    pub slot: RecoverySlot,
    pub title: Option<String>,
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "the desktop always asks first"))]
    pub is_damaged: bool,
}

impl Orphan {
    /// `None` for the file of a newer Lifelike. A damaged one is offered all the same, so that it can be discarded.
    fn in_slot(slot: RecoverySlot) -> Option<Self> {
        match Stored::read(&slot.file) {
            Ok(stored) => Some(Self { slot, title: stored.title(), is_damaged: false }),
            Err(error) if error.kind() == ErrorKind::Unsupported => None,
            Err(_) => Some(Self { slot, title: None, is_damaged: true }),
        }
    }
}

/// What earlier copies left behind, newest first.
#[derive(Resource, Default)]
pub(in crate::app) struct Orphans(pub Vec<Orphan>);

impl Orphans {
    pub fn in_folder(folder: &Path) -> std::io::Result<Self> {
        disk::create_dir_all(folder)?;
        let mut slots = Vec::new();
        for file in disk::entries_of(folder)? {
            if file.extension().is_some_and(|extension| extension == "json" || extension == "lock")
                && let Ok(slot) = RecoverySlot::claim(file.with_extension("json"))
            {
                slots.push(slot);
            }
        }
        let (mut filled, empty): (Vec<_>, Vec<_>) = slots.into_iter().partition(|slot| disk::is_file(&slot.file));
        empty.into_iter().for_each(RecoverySlot::discard);
        filled.sort_by_key(RecoverySlot::age);
        Ok(Self(filled.into_iter().filter_map(Orphan::in_slot).collect()))
    }
}

/// What a document's recovery file holds.
#[derive(Clone, Copy, Default, PartialEq)]
enum Written {
    #[default]
    Nothing,
    State {
        version: u64,
        revision: u64,
    },
    Unknown,
}

impl Written {
    /// What the file should hold. A soup that nobody has touched is not worth a question.
    fn wanted_for(editor: &Editor) -> Self {
        let has_run = editor.pattern().generation != editor.start().generation;
        if editor.has_unsaved_changes() || (has_run && editor.path().is_some()) {
            Self::State { version: editor.version(), revision: editor.revision() }
        } else {
            Self::Nothing
        }
    }
}

/// Keeps a document's recovery file up to date.
#[derive(Component, Default)]
pub(in crate::app) struct Backup {
    /// Claimed when there is first something to write.
    slot: Option<RecoverySlot>,
    written: Written,
    writing: Option<Task<Duration>>,
    not_before: Option<Instant>,
}

impl Backup {
    /// Takes over the file of recovered work, so that there is no moment at which the work is in no file.
    pub fn adopting(slot: RecoverySlot) -> Self {
        Self { slot: Some(slot), written: Written::Unknown, ..Self::default() }
    }

    /// Whether there are edits that are in no file yet.
    #[cfg(target_family = "wasm")]
    pub fn lacks_edits_of(&self, editor: &Editor) -> bool {
        let holds_them = matches!(self.written, Written::State { revision, .. } if revision == editor.revision());
        editor.has_unsaved_changes() && !holds_them
    }

    /// How soon `update` has something to do.
    pub fn next_due(&self, editor: &Editor) -> Option<Duration> {
        if self.writing.is_none() && Written::wanted_for(editor) == self.written {
            return None;
        }
        let wait = self.not_before.map_or(Duration::ZERO, |due| due.saturating_duration_since(Instant::now()));
        Some(wait.max(Duration::from_millis(100)))
    }

    pub fn update(&mut self, editor: &Editor, folder: &Path) -> Result<()> {
        let outcome = self.try_update(editor, folder);
        if outcome.is_err() {
            // After a failure, such as a full disk, the user is not told again every few seconds.
            self.written = Written::Unknown;
            self.not_before = Some(Instant::now() + PAUSE_AFTER_FAILURE);
        }
        outcome
    }

    fn try_update(&mut self, editor: &Editor, folder: &Path) -> Result<()> {
        if let Some(task) = &self.writing {
            let Some(outcome) = task.finished(Duration::ZERO) else { return Ok(()) };
            self.writing = None;
            let took = outcome?;
            self.not_before = Some(Instant::now() + INTERVAL.max(SAVING_SHARE * took));
        }
        let wanted = Written::wanted_for(editor);
        if wanted == self.written {
            return Ok(());
        }
        if wanted == Written::Nothing {
            self.discard();
        } else if self.not_before.is_none_or(|due| Instant::now() >= due) {
            self.start_writing(editor, folder)?;
            self.written = wanted;
        }
        Ok(())
    }

    fn start_writing(&mut self, editor: &Editor, folder: &Path) -> Result<()> {
        let slot = match self.slot.take() {
            Some(slot) => slot,
            None => {
                let name = format!("{:016x}.json", rand::random::<u64>());
                RecoverySlot::claim(folder.join(name)).map_err(Error::io)?
            }
        };
        let file = slot.file.clone();
        self.slot = Some(slot);
        let path = editor.path().map(Path::to_owned);
        // After a rewind, the work lies ahead.
        let latest = editor.edit_ahead().unwrap_or(editor.pattern());
        let present = Pattern { notes: editor.pattern().notes.clone(), ..latest.clone() };
        let work = Work { start: editor.start().clone(), present, path };
        self.writing = Some(Task::spawn(move |progress| {
            let began = Instant::now();
            work.write(&file, progress)?;
            Ok(began.elapsed())
        }));
        Ok(())
    }

    /// For when the work is saved, or the user has chosen to leave it behind.
    pub fn discard(&mut self) {
        if let Some(task) = self.writing.take() {
            task.progress.request_cancel();
            task.finished(Duration::from_secs(5));
        }
        if let Some(slot) = self.slot.take() {
            slot.discard();
        }
        self.written = Written::Nothing;
    }
}
