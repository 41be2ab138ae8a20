//! The line between a long job and whoever waits for it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::support::error::{Error, Result};

/// How far a job has come, and whether it has been cancelled.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub cancel: Arc<AtomicBool>,
    fraction: AtomicU32,
    /// What the job has to show before its end, each as JSON.
    news: Mutex<Vec<String>>,
    /// Told of each change, where whoever waits cannot look for itself.
    watcher: Option<fn(&Self)>,
}

impl Progress {
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    pub fn cancelled_by(cancel: Arc<AtomicBool>) -> Self {
        Self { cancel, ..Self::default() }
    }

    #[cfg(target_family = "wasm")]
    pub fn watched_by(watcher: fn(&Self)) -> Self {
        Self { watcher: Some(watcher), ..Self::default() }
    }

    pub fn request_cancel(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    pub fn poll(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Records how much is done, and says whether to go on.
    pub fn report(&self, done: f64, total: f64) -> Result<()> {
        self.fraction.store(((done / total.max(1.0)) as f32).to_bits(), Ordering::Relaxed);
        self.watcher.inspect(|watcher| watcher(self));
        self.poll()
    }

    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub fn post(&self, news: String) {
        self.news.lock().unwrap_or_else(PoisonError::into_inner).push(news);
        self.watcher.inspect(|watcher| watcher(self));
    }

    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub fn take_news(&self) -> Vec<String> {
        std::mem::take(&mut self.news.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Ordering::Relaxed))
    }
}
