//! What the window starts with: the settings, a tab for each pattern, and whatever there is to offer.

use std::path::PathBuf;

use bevy::prelude::*;
use web_time::SystemTime;

use super::apply::dispatch;
use super::command::{Arrival, Command, Edit, OpenCommand, Placement, Request, TabCommand, TourCommand};
use super::document::{EngineOptions, Tabs};
use super::notices::{Announcement, Offer};
use super::questions::Question;
use super::storage::Folders;
use super::storage::last_files::LastFiles;
use super::storage::recovery::Orphans;
use super::storage::settings::Preferences;
use super::view::Framing;
use crate::disk::{self, Stamp};
use crate::editor::file_link::FileLink;
use crate::editor::pace::Speed;
use crate::editor::{Notice, Opening, Origin};
use crate::engine::Options;
use crate::error::Error;
use crate::pattern::Pattern;
use crate::start::{Preset, Start};

/// The paper preset's cells, in logical pixels.
const PAPER_CELL: f64 = 10.0;

/// What the command line has asked for.
pub(crate) struct Launch {
    /// Each has a rule that the engine runs.
    pub starts: Vec<Start>,
    /// The patterns that could not be read.
    pub failures: Vec<(PathBuf, Error)>,
    /// When the reading of their files began.
    pub read_at: SystemTime,
    pub speed: Option<Speed>,
    pub options: Options,
}

impl Launch {
    pub(super) fn install(self, world: &mut World, folders: Option<Folders>) {
        let is_plain_soup = |start: &Start| start.soup.is_some() && start.preset.is_none();
        let is_bare = self.failures.is_empty() && !self.starts.is_empty() && self.starts.iter().all(is_plain_soup);
        let mut notices = Vec::new();
        let mut preferences = Preferences::load(folders.as_ref(), &mut notices);
        preferences.plain = self.starts.iter().any(|start| start.preset == Some(Preset::Paper));
        let mut orphans = Orphans::default();
        if let Some(folders) = &folders {
            match Orphans::in_folder(&folders.recovery()) {
                Ok(found) => orphans = found,
                Err(error) => notices.push(Notice::Warning(format!("Work cannot be saved for recovery: {error}"))),
            }
        }
        let last_files =
            LastFiles(preferences.settings.last_files.iter().filter(|path| disk::is_file(path)).cloned().collect());

        let mut offers: Vec<Command> = notices.into_iter().map(Command::from).collect();
        for (path, error) in self.failures {
            offers.push(if error.needs_an_entry() {
                OpenCommand::File { path, entry: None }.into()
            } else {
                error.into()
            });
        }
        if !orphans.0.is_empty() {
            // In a page they are what the user was working on, and come back unasked.
            if cfg!(not(target_family = "wasm")) {
                offers.push(Question::Recover.into());
            }
        } else if is_bare && !preferences.settings.welcome_seen {
            offers.push(TourCommand::Welcome.into());
        }
        if is_bare && !last_files.0.is_empty() {
            let text = format!("Last time you had {} open.", last_files.summary());
            world.write_message(Announcement::offering(text, Offer::OpenLastFiles));
        }
        world.insert_resource(EngineOptions(self.options));
        world.insert_resource(preferences);
        world.insert_resource(orphans);
        world.insert_resource(last_files);
        if let Some(folders) = folders {
            world.insert_resource(folders);
        }
        let arrivals = self.starts.into_iter().map(|start| arrival_of(start, self.speed, self.read_at));
        open_tabs(world, arrivals.collect());
        world.write_message_batch(offers.into_iter().map(|command| Request { document: None, command }));
    }
}

/// Done at once, so that every system finds a document on show from the first frame on.
fn open_tabs(world: &mut World, mut arrivals: Vec<Arrival>) {
    if arrivals.is_empty() {
        arrivals.push(*Arrival::new("New", Opening::untitled(Pattern::default(), Origin::Work), Placement::NewTab));
    }
    let first_runs = arrivals.first().is_some_and(|arrival| arrival.soup.is_some() || arrival.runs);
    for arrival in arrivals {
        world.write_message(Request { document: None, command: Box::new(arrival).into() });
    }
    dispatch(world);
    let first = world.resource::<Tabs>().open.first().copied();
    world.write_message(Request { document: first, command: TabCommand::Show.into() });
    if first_runs {
        world.write_message(Request { document: first, command: Edit::RunFromOpening.into() });
    }
    dispatch(world);
}

fn arrival_of(start: Start, speed: Option<Speed>, read_at: SystemTime) -> Arrival {
    let mut pace = start.pace();
    pace.speed = speed.unwrap_or(pace.speed);
    let mut framing = start.camera.map_or(Framing::fitting(start.area()), Framing::from);
    if start.preset == Some(Preset::Paper) {
        framing.cell_size = Some(PAPER_CELL);
    }
    let Start { pattern, warnings, path, soup, left_behind, runs, .. } = start;
    let generation = Some(pattern.generation.clone());
    let file = path.map(|path| FileLink { stamp: Stamp::as_of(&path, read_at), path, generation, left_behind });
    let origin = if soup.is_some() && !pattern.cells.is_empty() { Origin::Soup } else { Origin::Work };
    let opening = Opening { file, ..Opening::untitled(pattern, origin) };
    let mut arrival = Arrival::new("Open", opening, Placement::NewTab);
    arrival.framing = Some(framing);
    arrival.pace = Some(pace);
    arrival.warnings = warnings;
    arrival.soup = soup;
    arrival.runs = runs;
    *arrival
}
