//! Loading, saving and other slow work, done off the main thread and finished on it.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::AppSet;
use super::desk::Desk;
use crate::editor::task::Task;
use crate::error::Result;
use crate::progress::Progress;

/// Most jobs are small, and by waiting this long they seem to take no time at all.
const FIRST_WAIT: Duration = Duration::from_millis(10);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Jobs>().add_systems(Update, finish_jobs.in_set(AppSet::Jobs));
}

type Ending = Box<dyn FnOnce(&mut Desk) -> Result<()> + Send>;

pub(super) struct Job {
    pub label: &'static str,
    pub started: Instant,
    pub task: Task<Ending>,
}

/// Removing a job cancels it.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Jobs(Vec<Job>);

impl Desk<'_> {
    /// Does `work` in the background and then `ending` here. It supersedes a job with the same label.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        ending: impl FnOnce(&mut Desk, T) -> Result<()> + Send + 'static,
    ) {
        self.jobs.retain(|job| job.label != label);
        self.spawn_alongside(label, work, ending);
    }

    /// Like `spawn`, for work that leaves earlier jobs of its kind worth finishing.
    pub fn spawn_alongside<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        ending: impl FnOnce(&mut Desk, T) -> Result<()> + Send + 'static,
    ) {
        let task =
            Task::spawn(|progress| work(progress).map(|value| -> Ending { Box::new(|desk| ending(desk, value)) }));
        self.finish_or_keep(Job { label, started: Instant::now(), task }, FIRST_WAIT);
    }

    fn finish_or_keep(&mut self, job: Job, patience: Duration) {
        match job.task.finished(patience) {
            Some(outcome) => self.attempt(|desk| outcome?(desk)),
            None => self.jobs.push(job),
        }
    }
}

fn finish_jobs(mut desk: Desk) {
    std::mem::take(&mut desk.jobs.0).into_iter().for_each(|job| desk.finish_or_keep(job, Duration::ZERO));
}
