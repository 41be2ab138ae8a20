//! Work in the background, such as loading or identifying, with progress and cancelling.
//!
//! It runs on threads. A page has none, so there it runs in slices between the frames.

cfg_select! {
    target_family = "wasm" => {
        mod slices;
        pub(crate) use slices::{WorkQueue, has_work, receive, work_until};
    }
    _ => {
        mod threads;
        pub(crate) use threads::{WorkQueue, receive};
    }
}

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use web_time::Instant;

use crate::support::error::{Error, Result};
use crate::support::progress::Progress;

/// When work should pause if it can, to be called again later. A thread of its own has no such limit.
pub(crate) type Deadline = Option<Instant>;

type Work<S> = Box<dyn FnMut(&mut S, Deadline) -> Poll<()> + Send>;

/// Gives the outcome, if there is one within so long.
type Outcome<T> = Box<dyn FnMut(&Progress, Duration) -> Option<Result<T>> + Send>;

/// Dropping a task cancels it.
pub(crate) struct Task<T> {
    /// The lock makes the task `Sync`, as a Bevy component has to be.
    outcome: Mutex<Outcome<T>>,
    pub progress: Arc<Progress>,
}

impl<T: Send + 'static> Task<T> {
    /// A page stands still while this runs. For anything slow, see `work`.
    pub fn spawn(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        let task = Self::asking(move |_, patience| match receive(&receiver, patience) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::io("the work ended without a result"))),
        });
        let (mut work, progress) = (Some(work), task.progress.clone());
        WorkQueue::<()>::new().add(move |(), _| {
            // Nobody listens if the task has been dropped.
            let _ = work.take().map(|work| sender.send(work(&progress)));
            Poll::Ready(())
        });
        task
    }

    /// For work that goes on elsewhere. `outcome` is asked how it stands.
    pub fn asking(outcome: impl FnMut(&Progress, Duration) -> Option<Result<T>> + Send + 'static) -> Self {
        Self { outcome: Mutex::new(Box::new(outcome)), progress: Arc::default() }
    }

    /// The outcome, if the work ends within `patience`. Ask no more after that.
    pub fn finished(&self, patience: Duration) -> Option<Result<T>> {
        (self.outcome.lock().ok()?)(&self.progress, patience)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.request_cancel();
    }
}
