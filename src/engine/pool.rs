//! The threads of an engine that works in passes. They are started when they are first needed.

use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

pub(super) struct Pool {
    pub threads: usize,
    started: Option<Arc<ThreadPool>>,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self { threads, started: None }
    }

    pub fn start(&mut self) -> Result<Arc<ThreadPool>> {
        let pool = match self.started.take() {
            Some(pool) => pool,
            None => Arc::new(ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(Error::io)?),
        };
        Ok(self.started.insert(pool).clone())
    }
}
