//! Loading, saving and other slow work, done off the main thread. A job ends in a command to its own document.

use std::sync::atomic::{AtomicU64, Ordering};

use web_time::Instant;

use super::prelude::*;
use crate::support::task::Task;

/// Most jobs are small, and by waiting this long they seem to take no time at all.
const FIRST_WAIT: Duration = Duration::from_millis(10);

/// Quicker work gets no progress bar, which would only flicker.
const NOTICEABLE: Duration = Duration::from_millis(250);

pub fn plugin(app: &mut App) {
    app.register_required_components::<Document, Jobs>();
    app.add_command(add).add_command(cancel).add_part(Zone::Cards, 20, show_progress);
    app.add_way_out(10, |now| {
        let job = now.get::<Jobs>().0.iter().rfind(|job| job.kind.ends_on_escape())?;
        Some(CancelJob(job.number).into())
    });
}

/// How a job is treated, with the words on its progress bar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JobKind {
    /// A new one with the same words makes an earlier one pointless.
    Latest(&'static str),
    /// Closing and quitting wait for it, and Esc leaves it alone.
    Write(&'static str),
    /// It goes on even if its tab is closed.
    Open,
    Edit,
    /// The system's dialog is open.
    ChooseFile {
        writes: bool,
    },
}

impl JobKind {
    fn title(self) -> &'static str {
        match self {
            Self::Latest(title) | Self::Write(title) => title,
            Self::Open => "Opening",
            Self::Edit => "Editing",
            Self::ChooseFile { .. } => "Choosing a file",
        }
    }

    fn ends_on_escape(self) -> bool {
        !matches!(self, Self::Write(_) | Self::ChooseFile { .. })
    }
}

/// Work in the background. Send it as a command, and the document looks after it. Dropping it cancels it.
pub struct Job {
    pub kind: JobKind,
    /// Commands that have been put off until the job has succeeded.
    pub followers: Vec<Request>,
    /// No two jobs have the same.
    number: u64,
    started: Instant,
    task: Task<AnyCommand>,
}

impl Job {
    /// Starts some brief work, whose result is a command. A page stands still for it.
    pub fn new<C: Into<AnyCommand>>(kind: JobKind, work: impl FnOnce(&Progress) -> Result<C> + Send + 'static) -> Self {
        Self::of(kind, Task::spawn(|progress| work(progress).map(Into::into)))
    }

    /// Starts slow work, which a page gives to a web worker. `then` makes a command of its result.
    pub fn doing<W: Work, C: Into<AnyCommand>>(
        kind: JobKind,
        work: W,
        then: impl FnOnce(Result<W::Output>) -> Result<C> + Send + 'static,
    ) -> Self {
        Self::of(kind, work.start(|outcome| then(outcome).map(Into::into)))
    }

    fn of(kind: JobKind, task: Task<AnyCommand>) -> Self {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let number = STARTED.fetch_add(1, Ordering::Relaxed);
        Self { kind, followers: Vec::new(), number, started: Instant::now(), task }
    }
}

impl Command for Job {
    fn can_overtake_a_step(&self) -> bool {
        true
    }
}

/// A document's jobs, oldest first.
#[derive(Component, Default)]
pub struct Jobs(pub Vec<Job>);

impl Jobs {
    pub fn running(&mut self, kind: JobKind) -> Option<&mut Job> {
        self.0.iter_mut().find(|job| job.kind == kind)
    }

    /// Whether a file depends on a job's ending.
    pub fn is_writing(&self) -> bool {
        self.0.iter().any(|job| matches!(job.kind, JobKind::Write(_) | JobKind::ChooseFile { writes: true }))
    }
}

fn add(In(job): In<Job>, mut jobs: Addressed<&mut Jobs>) -> Result<()> {
    if let JobKind::Latest(_) = job.kind {
        jobs.0.retain(|earlier| earlier.kind != job.kind);
    }
    jobs.0.push(job);
    Ok(())
}

/// Sends on what the jobs that have ended have made.
pub fn finish_jobs(mut documents: Query<(Entity, &mut Jobs)>, mut sender: Sender) {
    for (document, mut jobs) in &mut documents {
        for job in std::mem::take(&mut jobs.0) {
            let wait = FIRST_WAIT.saturating_sub(job.started.elapsed());
            match job.task.finished(wait) {
                None => jobs.0.push(job),
                Some(Ok(command)) => {
                    sender.send_to(document, command);
                    sender.forward(job.followers);
                }
                Some(Err(error)) => sender.send_to(document, error),
            }
        }
    }
}

/// Stops the job with this number.
struct CancelJob(u64);

impl Command for CancelJob {
    fn can_overtake_a_step(&self) -> bool {
        true
    }
}

fn cancel(In(CancelJob(number)): In<CancelJob>, mut jobs: Addressed<&mut Jobs>, mut sender: Sender) -> Result<()> {
    for job in jobs.0.extract_if(.., |job| job.number == number) {
        match job.kind {
            JobKind::Write(title) => sender.inform(format!("{title} was cancelled.")),
            JobKind::ChooseFile { .. } => {
                sender
                    .send(Notice::Warning("Close the file dialog. Whatever is chosen in it now has no effect.".into()));
            }
            _ => {}
        }
        sender.send(Leave::Stay);
    }
    Ok(())
}

fn show_progress(InMut(ui): InMut<Ui>, documents: Query<(Entity, &Jobs)>, mut sender: Sender) {
    for (entity, jobs) in &documents {
        for job in jobs.0.iter().filter(|job| job.started.elapsed() > NOTICEABLE) {
            if progress_card(ui, job.kind.title(), job.task.progress.fraction()) {
                sender.send_to(entity, CancelJob(job.number));
            }
        }
    }
}
