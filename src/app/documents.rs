//! Opening, saving and quitting, with a question wherever work could be lost.

use std::path::{Path, PathBuf};

use bevy::prelude::{AppExit, Resource};

use super::desk::Desk;
use super::errands::{Choosing, Errand};
use super::overlay::dialogs::Dialog;
use crate::error::Result;
use crate::format::{self, Loaded, Opened, ReadOptions, Target};
use crate::geometry::Rect;
use crate::pattern::{Pattern, soup};
use crate::rule::Rule;
use crate::start::{Soup, Start};
use crate::text::{excerpt, printable};

/// What a document is called: the name of its file, or else that of its pattern.
pub(super) fn title_of(path: Option<&Path>, pattern: &Pattern) -> Option<String> {
    let file_name = path.and_then(Path::file_name).map(|name| printable(&name.to_string_lossy()));
    file_name.or_else(|| Some(excerpt(pattern.name())).filter(|name| !name.is_empty()))
}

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

#[derive(Resource)]
pub(super) struct Documents {
    pub soup: Soup,
    pub choosing: Option<Choosing>,
}

impl Documents {
    pub fn new(start: &Start) -> Self {
        let fresh = || Soup { size: Soup::DEFAULT_SIZE, density: Soup::DEFAULT_DENSITY, seed: soup::fresh_seed() };
        Self { soup: start.soup.unwrap_or_else(fresh), choosing: None }
    }
}

impl Desk<'_> {
    /// Asks first, if there are unsaved changes.
    pub fn depart(&mut self, departure: Departure) -> Result<()> {
        if self.editor.has_unsaved_changes() {
            self.ask(Dialog::Unsaved(departure));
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
                desk.ask(Dialog::ZipEntry { path, entries });
                Ok(())
            }
        });
    }

    pub fn open_loaded(&mut self, Loaded { pattern, warnings }: Loaded, path: Option<PathBuf>) -> Result<()> {
        self.warn_of(warnings);
        self.replace(Arrival { path, ..Arrival::new("Open", pattern) })
    }

    pub fn save(&mut self, then: Option<Departure>) {
        match self.editor.safe_target() {
            Some(target) => self.save_to(target, then),
            None => self.choose_file(Errand::Save { then }),
        }
    }

    pub fn save_to(&mut self, target: Target, then: Option<Departure>) {
        let snapshot = self.editor.snapshot();
        let (pattern, path) = (snapshot.pattern.clone(), target.path.clone());
        self.spawn(
            "Saving",
            move |progress| target.save(&pattern, progress),
            move |desk, losses| {
                desk.inform(format!("Saved {}", path.display()));
                desk.preferences.settings.note_recent(&path);
                // What a format could not hold is still unsaved.
                if losses.is_empty() {
                    desk.editor.mark_saved(&snapshot, path);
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
                self.ask(Dialog::Shrink(rule));
                Ok(())
            }
        }
    }
}
