//! Asks for a file with the system's dialog, and then does what the file was wanted for.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::desk::Desk;
use super::documents::Departure;
use super::overlay::dialogs::Dialog;
use crate::editor::task::Task;
use crate::error::{Error, Result};
use crate::format::{Target, write_atomically};
use crate::pattern::Pattern;
use crate::view::export::{Export, Style};

/// The system's dialog says "nothing" both when it is cancelled and when there is none. Nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// What a file is being chosen for.
pub(super) enum Errand {
    Open,
    Save {
        then: Option<Departure>,
    },
    Picture {
        style: Box<Style>,
        extension: &'static str,
        of: Box<Pattern>,
    },
    /// Text that is ready to be written.
    Text {
        contents: Vec<u8>,
        extension: &'static str,
    },
}

impl Errand {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::Save { .. } => "Save the pattern",
            _ => "Export",
        }
    }

    fn extension(&self) -> &'static str {
        match self {
            Self::Picture { extension, .. } | Self::Text { extension, .. } => extension,
            _ => "rle",
        }
    }

    /// A name without an extension gets the usual one.
    pub fn completed(&self, path: PathBuf) -> PathBuf {
        if path.extension().is_some() || matches!(self, Self::Open) {
            path
        } else {
            path.with_extension(self.extension())
        }
    }
}

/// The system's dialog, while it is open.
pub(super) struct Choosing {
    errand: Errand,
    opened: Instant,
    task: Task<Option<PathBuf>>,
}

impl Desk<'_> {
    fn suggested_path(&self, errand: &Errand) -> PathBuf {
        let known = self.editor.path().or(self.preferences.settings.recent.first());
        let folder = known.and_then(|path| path.parent()).filter(|folder| folder.is_dir()).map(Path::to_owned);
        let folder = folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        if matches!(errand, Errand::Open) {
            return folder.join("");
        }
        let title = self
            .editor
            .path()
            .and_then(|path| path.file_prefix())
            .map_or(self.editor.pattern().name().into(), |stem| stem.to_string_lossy());
        let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        folder
            .join(if words.is_empty() { "pattern".into() } else { words.join("-") })
            .with_extension(errand.extension())
    }

    pub fn choose_file(&mut self, errand: Errand) {
        if self.documents.choosing.is_some() {
            return;
        }
        let (suggestion, opening) = (self.suggested_path(&errand), matches!(errand, Errand::Open));
        let dialog = rfd::AsyncFileDialog::new().set_title(errand.title());
        let task = Task::spawn(move |_| {
            let chosen = if opening {
                bevy::tasks::block_on(dialog.set_directory(suggestion).pick_file())
            } else {
                let (folder, name) =
                    (suggestion.parent().unwrap_or(&suggestion), suggestion.file_name().unwrap_or_default());
                bevy::tasks::block_on(dialog.set_directory(folder).set_file_name(name.to_string_lossy()).save_file())
            };
            Ok(chosen.map(|file| file.path().to_owned()))
        });
        self.documents.choosing = Some(Choosing { errand, opened: Instant::now(), task });
    }

    /// Acts on the system's dialog once it has closed. Where there is none, a path field stands in.
    pub fn collect_chosen_file(&mut self) -> Result<()> {
        let Some(outcome) =
            self.documents.choosing.as_ref().and_then(|choosing| choosing.task.finished(Duration::ZERO))
        else {
            return Ok(());
        };
        let Some(Choosing { errand, opened, .. }) = self.documents.choosing.take() else { return Ok(()) };
        let suggestion = match outcome.ok().flatten().map(|chosen| (errand.completed(chosen.clone()), chosen)) {
            Some((path, chosen)) if path == chosen || !path.exists() => return self.run_errand(errand, path),
            // The system asked about replacing another name than the completed one.
            Some((path, _)) => path,
            None if opened.elapsed() < QUICKEST_CANCEL => self.suggested_path(&errand),
            None => return Ok(()),
        };
        self.ask(Dialog::path(errand, &suggestion));
        Ok(())
    }

    pub fn run_errand(&mut self, errand: Errand, path: PathBuf) -> Result<()> {
        let done = format!("Saved {}", path.display());
        let exported = move |desk: &mut Desk, ()| {
            desk.inform(done);
            Ok(())
        };
        match errand {
            Errand::Open => self.open_file(path, None),
            Errand::Save { then } => self.save_to(Target::new(&path, None)?, then),
            Errand::Picture { style, of, .. } => {
                let (export, options) = (Export::new(&path, *style)?, self.editor.options());
                self.spawn_alongside("Drawing", move |progress| export.write(&of, options, progress), exported);
            }
            Errand::Text { contents, .. } => {
                self.spawn_alongside(
                    "Exporting",
                    move |_| write_atomically(&path, |file| file.write_all(&contents).map_err(Error::io)),
                    exported,
                );
            }
        }
        Ok(())
    }
}
