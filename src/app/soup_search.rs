//! The window's soup search. It writes its result as it goes, so neither quitting nor a crash loses it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::task::Poll;
use std::time::Duration;

use bevy::prelude::{MessageWriter, ResMut, Resource};
use web_time::Instant;

use super::notices::Announcement;
use crate::analysis::census::Census;
use crate::analysis::search::Search;
use crate::editor::Notice;
use crate::engine::Options;
use crate::error::{ErrorKind, Result};
use crate::progress::Progress;
use crate::task::Task;

/// Copying the counts out holds the search up, so it is not done in every frame.
const REFRESH: Duration = Duration::from_millis(250);

/// A search on its own threads.
struct Running {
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
    ) {
        // One core is left to the window.
        let options = Options { threads: Some(options.thread_count() - 1), ..options };
        let search = Arc::new(OnceLock::new());
        let shared = search.clone();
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
        self.running = Some(Running { search, task, first_look: None, last_look: Instant::now() });
        self.result = None;
        self.soups_a_second = None;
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
