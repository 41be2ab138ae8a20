//! What the window starts with: the settings, and the last desk or a tab for each pattern.

use std::path::PathBuf;

use bevy::prelude::*;
use web_time::SystemTime;

use super::apply::{Recovered, dispatch};
use super::command::{Arrival, Command, Edit, OpenCommand, Placement, Request, TabCommand, TourCommand};
use super::document::{EngineOptions, Tabs};
use super::notices::{Announcement, Offer};
use super::questions::Question;
use super::storage::Folders;
use super::storage::desk::{Orphan, Orphans};
use super::storage::settings::Preferences;
use super::view::Framing;
use crate::editor::file_link::FileLink;
use crate::editor::pace::Speed;
use crate::editor::{Notice, Opening, Origin};
use crate::engine::Options;
use crate::pattern::Pattern;
use crate::start::{Preset, Start};
use crate::support::disk::Stamp;
use crate::support::error::{Error, Remedy};
use crate::support::progress::Progress;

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
    /// Whether nothing at all was asked for, so that `starts` only fills a first screen.
    pub is_bare: bool,
}

/// How the last start ended, as far as a page can tell. The desktop goes by the desk itself.
#[derive(Default)]
pub(super) struct Reload {
    /// The name of the desk that this tab of the browser had.
    pub desk: Option<String>,
    pub has_crashed: bool,
}

impl Launch {
    pub(super) fn install(self, world: &mut World, folders: Option<Folders>, reload: Option<Reload>) {
        let mut notices = Vec::new();
        let mut preferences = Preferences::load(folders.as_ref(), &mut notices);
        preferences.plain = self.starts.iter().any(|start| start.preset == Some(Preset::Paper));
        let mut orphans = Orphans::default();
        if let Some(folders) = &folders {
            let own_desk = reload.as_ref().and_then(|reload| reload.desk.as_deref());
            match Orphans::find(folders, own_desk, std::mem::take(&mut preferences.settings.last_files)) {
                Ok(found) => orphans = found,
                Err(error) => notices.push(Notice::Warning(format!("Work cannot be saved for recovery: {error}"))),
            }
        }
        let resumes = self.resumes(&mut orphans);
        // Work comes back unasked, unless it may be what stopped the program or the user may have meant to drop it.
        let any = |test: fn(&Orphan) -> bool| orphans.tabs.iter().any(test);
        let has_real_tabs = any(|tab| !tab.is_scratch());
        let asks = match reload {
            Some(reload) => any(Orphan::is_damaged) || (reload.has_crashed && any(|_| true)),
            None => any(Orphan::needs_saving) || (resumes && orphans.ended_abruptly() && has_real_tabs),
        };

        let mut commands: Vec<Command> = notices.into_iter().map(Command::from).collect();
        let is_plain_soup = |start: &Start| start.soup.is_some() && start.preset.is_none();
        let welcomes = self.failures.is_empty() && !self.starts.is_empty() && self.starts.iter().all(is_plain_soup);
        for (path, error) in self.failures {
            commands.push(if error.needs_an_entry() || error.remedy() == Some(Remedy::SkipScript) {
                OpenCommand::File { path, entry: None }.into()
            } else {
                error.into()
            });
        }
        if asks {
            commands.push(Question::Recover.into());
        } else if welcomes && !preferences.settings.welcome_seen && !(resumes && has_real_tabs) {
            commands.push(TourCommand::Welcome.into());
        }
        if !asks && !resumes && has_real_tabs {
            let text = format!("Last time you had {} open.", orphans.summary());
            world.write_message(Announcement::offering(text, Offer::ReopenLastTabs));
        }
        world.insert_resource(EngineOptions(self.options));
        world.insert_resource(preferences);
        if let Some(folders) = folders {
            world.insert_resource(folders);
        }
        if resumes && !asks {
            let recovered = Recovered::read(std::mem::take(&mut orphans), self.options, true, &Progress::default());
            carry_out(world, None, recovered);
        }
        world.insert_resource(orphans);
        if world.resource::<Tabs>().open.is_empty() {
            open_tabs(
                world,
                self.starts.into_iter().map(|start| arrival_of(start, self.speed, self.read_at)).collect(),
            );
        } else if let Some(speed) = self.speed {
            carry_out(world, None, Edit::SetSpeed(speed));
        }
        world.write_message_batch(commands.into_iter().map(|command| Request { document: None, command }));
    }

    /// Whether this start goes on from the last: nothing was asked for, or only what is on the desk already. Then the
    /// first of that is to be on show.
    fn resumes(&self, orphans: &mut Orphans) -> bool {
        if self.is_bare {
            return true;
        }
        let tab_of = |start: &Start| orphans.tabs.iter().position(|tab| tab.is_of(start));
        let Some(tabs) = self.starts.iter().map(tab_of).collect::<Option<Vec<_>>>() else { return false };
        let is_shown = |&index: &usize| orphans.tabs[index].state.as_ref().is_some_and(|state| state.is_shown);
        let Some(&shown) = tabs.iter().find(|index| is_shown(index)).or(tabs.first()) else { return false };
        // After a crash, the user is coming back to all of it.
        if orphans.ended_abruptly() {
            return true;
        }
        for (index, tab) in orphans.tabs.iter_mut().enumerate() {
            if let Some(state) = &mut tab.state {
                state.is_shown = index == shown;
            }
        }
        true
    }
}

/// At once, so that every system finds a document on show from the first frame on.
fn carry_out(world: &mut World, document: Option<Entity>, command: impl Into<Command>) {
    world.write_message(Request { document, command: command.into() });
    dispatch(world);
}

fn open_tabs(world: &mut World, mut arrivals: Vec<Arrival>) {
    if arrivals.is_empty() {
        arrivals.push(*Arrival::new("New", Opening::untitled(Pattern::default(), Origin::Work), Placement::NewTab));
    }
    let first_runs = arrivals.first().is_some_and(|arrival| arrival.soup.is_some() || arrival.runs);
    for arrival in arrivals {
        carry_out(world, None, Box::new(arrival));
    }
    let first = world.resource::<Tabs>().open.first().copied();
    carry_out(world, first, TabCommand::Show);
    if first_runs {
        carry_out(world, first, Edit::RunFromOpening);
    }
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
