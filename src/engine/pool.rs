//! An engine's threads. They are started when they are first needed, and then kept: the system may take milliseconds to
//! give a new thread a core, but only microseconds to wake one.

use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::support::error::{Error, Result};

pub(super) struct Pool {
    pub threads: usize,
    started: OnceLock<Arc<ThreadPool>>,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self { threads, started: OnceLock::new() }
    }

    /// For a pool of at least one thread.
    pub fn start(&self) -> Result<Arc<ThreadPool>> {
        if let Some(pool) = self.started.get() {
            return Ok(pool.clone());
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(Error::io)?;
        Ok(self.started.get_or_init(|| Arc::new(pool)).clone())
    }
}

/// A value in cache lines of its own, so that writing it does not slow the threads that read its neighbours.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Padded<T>(pub T);
