//! The window's soup search. It writes its result as it goes, so neither quitting nor a crash loses it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::task::Poll;
use std::time::Duration;

use bevy::prelude::{MessageWriter, ResMut, Resource};
use web_time::{Instant, SystemTime};

use super::notices::Announcement;
use crate::analysis::census::Census;
use crate::analysis::census::search::Search;
use crate::editor::Notice;
use crate::engine::Options;
use crate::support::disk;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::progress::Progress;
use crate::support::task::Task;

/// Copying the counts out holds the search up, so it is not done in every frame.
const REFRESH: Duration = Duration::from_millis(250);

fn number_of(file: &Path) -> Option<u128> {
    file.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok()
}

/// The files of the searches that have been kept, the latest first.
pub(super) fn kept_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = disk::entries_of(folder).unwrap_or_default();
    files.retain(|file| number_of(file).is_some());
    files.sort_by_key(|file| std::cmp::Reverse(number_of(file)));
    files
}

/// Its number is the time, so that two windows do not come to the same.
pub(super) fn new_file(folder: &Path) -> Result<PathBuf> {
    disk::create_dir_all(folder).map_err(Error::io)?;
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis();
    let next = kept_files(folder).first().and_then(|file| number_of(file)).map_or(0, |last| last.saturating_add(1));
    Ok(folder.join(format!("{}.json", now.max(next))))
}

/// A search on its own threads.
struct Running {
    /// Keeps other windows and commands from the file.
    _reservation: Box<dyn Send + Sync>,
    /// Empty while the search is being set up.
    search: Arc<OnceLock<Search>>,
    task: Task<()>,
    /// When it was first looked at, and how many soups it had by then.
    first_look: Option<(Instant, u64)>,
    last_look: Instant,
}

/// The search that is running, and the latest result.
#[derive(Resource, Default)]
pub(super) struct SoupSearch {
    running: Option<Running>,
    pub result: Option<Census>,
    pub soups_a_second: Option<f64>,
    /// Where the result is kept.
    pub file: Option<PathBuf>,
}

impl SoupSearch {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn fraction_done(&self) -> Option<f32> {
        self.running.as_ref().map(|running| running.task.progress.fraction())
    }

    pub fn start(
        &mut self,
        options: Options,
        file: Option<PathBuf>,
        plan: impl FnOnce(&Progress) -> Result<Search> + Send + 'static,
    ) -> Result<()> {
        let reservation = file.as_deref().map(disk::reserve).transpose()?;
        // One core is left to the window.
        let options = Options { threads: Some(options.thread_count() - 1), ..options };
        let search = Arc::new(OnceLock::new());
        let shared = search.clone();
        if self.file != file {
            self.result = None;
        }
        self.file.clone_from(&file);
        let mut plan = Some(plan);
        let mut rounds = None;
        let task = Task::spawn_pausing(move |progress, deadline| {
            if let Some(plan) = plan.take() {
                let mut planned = plan(progress)?;
                if let Some(file) = &file {
                    planned = planned.saving_to(file);
                }
                let search = shared.get_or_init(|| planned);
                rounds = Some(search.begin(&options)?);
            }
            match (shared.get(), &mut rounds) {
                (Some(search), Some(rounds)) => search.go_on(rounds, deadline, progress),
                _ => Ok(Poll::Ready(())),
            }
        });
        self.running = Some(Running {
            _reservation: Box::new(reservation),
            search,
            task,
            first_look: None,
            last_look: Instant::now(),
        });
        self.soups_a_second = None;
        Ok(())
    }

    pub fn show(&mut self, file: PathBuf) -> Result<()> {
        *self = Self { result: Some(Census::open(&file)?), file: Some(file), ..Self::default() };
        Ok(())
    }

    pub fn stop(&self) {
        if let Some(running) = &self.running {
            running.task.progress.request_cancel();
        }
    }

    fn update(&mut self) -> Result<()> {
        let Some(running) = &mut self.running else { return Ok(()) };
        let outcome = running.task.finished(Duration::ZERO);
        if let Some(search) = running.search.get()
            && (outcome.is_some() || running.last_look.elapsed() >= REFRESH)
        {
            let census = search.census();
            let (since, soups_then) = *running.first_look.get_or_insert((Instant::now(), census.soups));
            if census.soups > soups_then {
                self.soups_a_second = Some((census.soups - soups_then) as f64 / since.elapsed().as_secs_f64());
            }
            running.last_look = Instant::now();
            self.result = Some(census);
        }
        if outcome.is_some() {
            self.running = None;
        }
        outcome.unwrap_or(Ok(()))
    }
}

pub(super) fn watch(mut search: ResMut<SoupSearch>, mut announcements: MessageWriter<Announcement>) {
    if let Err(error) = search.update()
        && error.kind() != ErrorKind::Cancelled
    {
        announcements.write(Announcement::plain(Notice::Error(error.to_string())));
    }
}
