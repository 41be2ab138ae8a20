//! Opening, saving, the clipboard and quitting, with a question wherever work could be lost.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::prelude::{AppExit, Resource};
use num_bigint::BigUint;

use super::desk::Desk;
use super::overlay::dialogs::Dialog;
use crate::editor::task::Task;
use crate::error::{Error, Result};
use crate::format::{self, Format, Loaded, Opened, ReadOptions, Target, write_atomically};
use crate::geometry::Rect;
use crate::pattern::{Pattern, soup};
use crate::rule::Rule;
use crate::start::{Soup, Start};
use crate::text::counted;
use crate::view::export::{Export, Style};

/// The system's dialog says "nothing" both when it is cancelled and when there is none. Nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// A pattern that is ready to take the present one's place.
pub(super) struct Arrival {
    pub label: &'static str,
    pub pattern: Pattern,
    pub path: Option<PathBuf>,
    /// What the view should take in, if not the pattern.
    pub area: Option<Rect>,
    pub run: bool,
}

impl Arrival {
    pub fn new(label: &'static str, pattern: Pattern) -> Self {
        Self { label, pattern, path: None, area: None, run: false }
    }
}

/// Something that does away with the present document.
pub(super) enum Departure {
    Replace(Box<Arrival>),
    Quit,
}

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

#[derive(Resource)]
pub(super) struct Documents {
    pub soup: Soup,
    /// The generation that the document's file holds.
    generation_on_disk: BigUint,
    choosing: Option<(Errand, Instant, Task<Option<PathBuf>>)>,
}

impl Documents {
    pub fn new(start: &Start) -> Self {
        let fresh = || Soup { size: Soup::DEFAULT_SIZE, density: Soup::DEFAULT_DENSITY, seed: soup::fresh_seed() };
        Self {
            soup: start.soup.unwrap_or_else(fresh),
            generation_on_disk: start.pattern.generation.clone(),
            choosing: None,
        }
    }

    pub fn is_choosing(&self) -> bool {
        self.choosing.is_some()
    }
}

impl Desk<'_> {
    /// Asks first, if there are unsaved changes.
    pub fn depart(&mut self, departure: Departure) -> Result<()> {
        if self.editor.has_unsaved_changes() {
            self.overlay.dialog = Some(Dialog::Unsaved(departure));
            return Ok(());
        }
        self.depart_anyway(departure)
    }

    pub fn depart_anyway(&mut self, departure: Departure) -> Result<()> {
        let Departure::Replace(arrival) = departure else {
            self.recovery.close();
            self.exit.write(AppExit::Success);
            return Ok(());
        };
        let Arrival { label, pattern, path, area, run } = *arrival;
        self.editor.open(label, pattern, path.clone())?;
        self.view.fit(area.or_else(|| self.editor.pattern().extent()));
        self.documents.generation_on_disk = self.editor.pattern().generation.clone();
        path.into_iter().for_each(|path| self.preferences.settings.note_recent(&path));
        if run {
            self.editor.run();
        }
        Ok(())
    }

    pub fn replace(&mut self, arrival: Arrival) -> Result<()> {
        self.depart(Departure::Replace(Box::new(arrival)))
    }

    /// A soup from the present recipe, cut down to the rule's grid.
    pub fn start_soup(&mut self, rule: Rule, run: bool) {
        let within = |side: u32, grid: u32| if grid == 0 { side } else { side.min(grid) };
        let (width, height) = self.documents.soup.size;
        let soup = Soup {
            size: (within(width, rule.topology.width), within(height, rule.topology.height)),
            ..self.documents.soup
        };
        self.spawn(
            "Opening",
            move |_| soup.pattern(rule),
            move |desk, pattern| {
                let area = pattern
                    .extent()
                    .map_or(soup.area(), |extent| extent.union(soup.area()))
                    .union(Rect::centred(64, 48));
                desk.replace(Arrival { area: Some(area), run, ..Arrival::new("New soup", pattern) })
            },
        );
    }

    pub fn open_file(&mut self, path: PathBuf, entry: Option<String>) {
        let source = path.clone();
        let read =
            move |progress: &_| format::open(&source, ReadOptions { entry: entry.as_deref(), rule: None }, progress);
        self.spawn("Opening", read, move |desk, opened| match opened {
            Opened::Pattern(loaded) => desk.open_loaded(*loaded, Some(path)),
            Opened::Choice(entries) => {
                desk.overlay.dialog = Some(Dialog::ZipEntry { path, entries });
                Ok(())
            }
        });
    }

    fn open_loaded(&mut self, Loaded { pattern, warnings }: Loaded, path: Option<PathBuf>) -> Result<()> {
        self.warn_of(warnings);
        self.replace(Arrival { path, ..Arrival::new("Open", pattern) })
    }

    fn with_clipboard(&mut self, ending: fn(&mut Desk, Loaded) -> Result<()>) -> Result<()> {
        let text = self.clipboard.get_text().ok_or_else(|| Error::invalid("The clipboard holds no text."))?;
        let read = move |progress: &_| {
            format::read(text.as_bytes(), ReadOptions::default(), progress).and_then(Opened::single)
        };
        self.spawn("Opening", move |progress| read(progress).map_err(|error| error.at("Clipboard")), ending);
        Ok(())
    }

    pub fn open_clipboard(&mut self) -> Result<()> {
        self.with_clipboard(|desk, loaded| desk.open_loaded(loaded, None))
    }

    pub fn paste_clipboard(&mut self) -> Result<()> {
        self.with_clipboard(|desk, loaded| {
            desk.warn_of(loaded.warnings);
            desk.paste(&loaded.pattern)
        })
    }

    /// The cells are cut only once they are safely on the clipboard.
    pub fn copy(&mut self, cut: bool) {
        let (pattern, before) = (self.editor.selected_pattern(), (self.editor.revision(), self.editor.selection()));
        let cells = counted(pattern.population(), "cell");
        self.spawn(
            "Copying",
            move |progress| format::to_text(&pattern, Format::Rle, progress),
            move |desk, text| {
                desk.clipboard.set_text(&text);
                desk.inform(format!("{} {cells} to the clipboard, as RLE.", if cut { "Cut" } else { "Copied" }));
                if cut && before == (desk.editor.revision(), desk.editor.selection()) {
                    desk.editor.clear_inside()
                } else {
                    Ok(())
                }
            },
        );
    }

    /// Goes straight to the document's file only if that neither replaces one generation by another nor loses anything.
    pub fn save(&mut self, then: Option<Departure>) -> Result<()> {
        let is_same_generation = self.editor.pattern().generation == self.documents.generation_on_disk;
        match self.editor.path().filter(|path| {
            is_same_generation && Target::new(path, None).is_ok_and(|file| file.holds_all_of(self.editor.pattern()))
        }) {
            Some(path) => self.run_errand(Errand::Save { then }, path.clone()),
            None => {
                self.choose_file(Errand::Save { then });
                Ok(())
            }
        }
    }

    pub fn suggested_path(&self, errand: &Errand) -> PathBuf {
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
        if self.documents.is_choosing() {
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
        self.documents.choosing = Some((errand, Instant::now(), task));
    }

    /// Acts on the system's dialog once it has closed. Where there is none, a path field stands in.
    pub fn collect_chosen_file(&mut self) -> Result<()> {
        let Some(outcome) = self.documents.choosing.as_ref().and_then(|(_, _, task)| task.finished(Duration::ZERO))
        else {
            return Ok(());
        };
        let Some((errand, opened, _)) = self.documents.choosing.take() else { return Ok(()) };
        let suggestion = match outcome.ok().flatten().map(|chosen| (errand.completed(chosen.clone()), chosen)) {
            Some((path, chosen)) if path == chosen || !path.exists() => return self.run_errand(errand, path),
            // The system asked about replacing another name than the completed one.
            Some((path, _)) => path,
            None if opened.elapsed() < QUICKEST_CANCEL => self.suggested_path(&errand),
            None => return Ok(()),
        };
        self.overlay.dialog = Some(Dialog::path(errand, &suggestion));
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
                self.spawn("Drawing", move |progress| export.write(&of, options, progress), exported);
            }
            Errand::Text { contents, .. } => {
                self.spawn(
                    "Exporting",
                    move |_| write_atomically(&path, |file| file.write_all(&contents).map_err(Error::io)),
                    exported,
                );
            }
        }
        Ok(())
    }

    fn save_to(&mut self, target: Target, then: Option<Departure>) {
        let (pattern, revision, path) = (self.editor.pattern().clone(), self.editor.revision(), target.path.clone());
        let generation = pattern.generation.clone();
        self.spawn(
            "Saving",
            move |progress| target.save(&pattern, progress),
            move |desk, losses| {
                desk.inform(format!("Saved {}", path.display()));
                desk.preferences.settings.note_recent(&path);
                // What a format could not hold is still unsaved.
                if losses.is_empty() {
                    desk.editor.mark_saved(revision, path);
                    desk.documents.generation_on_disk = generation;
                }
                desk.warn_of(losses);
                then.map_or(Ok(()), |departure| desk.depart(departure))
            },
        );
    }

    /// Asks first, if the new grid would cut cells off.
    pub fn change_rule(&mut self, rule: Rule) -> Result<()> {
        match self.editor.cells_outside(&rule) {
            0 => self.editor.set_rule(rule),
            _ => {
                self.editor.pause();
                self.overlay.dialog = Some(Dialog::Shrink(rule));
                Ok(())
            }
        }
    }
}
