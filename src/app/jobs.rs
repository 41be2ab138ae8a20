//! Loading, saving and other slow work, done off the main thread. A job ends in a command to its own document.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bevy::prelude::{Component, Entity, Query};
use web_time::Instant;

use super::command::{Command, Request, Sender};
use crate::support::error::Result;
use crate::support::progress::Progress;
use crate::support::task::Task;

/// Most jobs are small, and by waiting this long they seem to take no time at all.
const FIRST_WAIT: Duration = Duration::from_millis(10);

/// What a job is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum JobKind {
    Open,
    Soup,
    Paste,
    Copy,
    Edit,
    Identify,
    Census,
    FindCopies,
    Save,
    Export,
    /// The system's dialog is open.
    ChooseFile {
        writes: bool,
    },
}

impl JobKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Opening",
            Self::Soup => "Making a soup",
            Self::Paste => "Reading the clipboard",
            Self::Copy => "Copying",
            Self::Edit => "Editing",
            Self::Identify => "Identifying",
            Self::Census => "Counting objects",
            Self::FindCopies => "Finding copies",
            Self::Save => "Saving",
            Self::Export => "Exporting",
            Self::ChooseFile { .. } => "Choosing a file",
        }
    }

    /// Whether a file depends on the job's ending, so that closing and quitting wait for it.
    pub fn writes(self) -> bool {
        matches!(self, Self::Save | Self::Export | Self::ChooseFile { writes: true })
    }

    pub fn ends_on_escape(self) -> bool {
        !matches!(self, Self::Save | Self::Export | Self::ChooseFile { .. })
    }

    /// Whether a new job of this kind makes an earlier one pointless.
    fn supersedes(self) -> bool {
        matches!(self, Self::Soup | Self::Paste | Self::Copy | Self::Identify | Self::Census | Self::FindCopies)
    }
}

/// Work in the background. Dropping it cancels it.
pub(super) struct Job {
    pub kind: JobKind,
    /// No two jobs have the same.
    pub number: u64,
    pub started: Instant,
    /// Commands that have been put off until the job has succeeded.
    pub followers: Vec<Request>,
    task: Task<Command>,
}

impl Job {
    pub fn fraction_done(&self) -> f32 {
        self.task.progress.fraction()
    }
}

/// A document's jobs, oldest first.
#[derive(Component, Default)]
pub(super) struct Jobs(pub Vec<Job>);

impl Jobs {
    pub fn start<C: Into<Command>>(
        &mut self,
        kind: JobKind,
        work: impl FnOnce(&Progress) -> Result<C> + Send + 'static,
    ) {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        if kind.supersedes() {
            self.0.retain(|job| job.kind != kind);
        }
        let number = STARTED.fetch_add(1, Ordering::Relaxed);
        let task = Task::spawn(|progress| work(progress).map(Into::into));
        self.0.push(Job { kind, number, started: Instant::now(), followers: Vec::new(), task });
    }

    pub fn running(&mut self, kind: JobKind) -> Option<&mut Job> {
        self.0.iter_mut().find(|job| job.kind == kind)
    }

    pub fn is_writing(&self) -> bool {
        self.0.iter().any(|job| job.kind.writes())
    }
}

/// Sends on what the jobs that have ended have made.
pub(super) fn finish_jobs(mut documents: Query<(Entity, &mut Jobs)>, mut sender: Sender) {
    for (document, mut jobs) in &mut documents {
        for job in std::mem::take(&mut jobs.0) {
            let wait = FIRST_WAIT.saturating_sub(job.started.elapsed());
            match job.task.finished(wait) {
                None => jobs.0.push(job),
                Some(Ok(command)) => {
                    sender.send_to(document, command);
                    for request in job.followers {
                        sender.forward(request);
                    }
                }
                Some(Err(error)) => sender.send_to(document, error),
            }
        }
    }
}
