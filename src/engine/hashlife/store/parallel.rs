//! Shares the upkeep of the store among threads, a chunk of a range at a time.

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::engine::Control;
use crate::engine::pool::Pool;
use crate::engine::slab::atomic::AtomicU32;
use crate::support::error::{Error, Result};

/// Whether other threads are at work on the store. A thread on its own need not pay for locked instructions.
/// If one said so falsely, it could overwrite another's entry in the index, and a node would be stored twice.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Access {
    Exclusive,
    Shared,
}

impl Access {
    /// Replaces a word that has just been seen to be `seen`. Fails with its value if another thread has changed it.
    #[inline(always)]
    pub fn replace(self, word: &AtomicU32, seen: u32, new: u32) -> Result<(), u32> {
        match self {
            Self::Exclusive => {
                word.store(new, Release);
                Ok(())
            }
            Self::Shared => word.compare_exchange(seen, new, AcqRel, Acquire).map(drop),
        }
    }
}

/// Works through a range in chunks, to the end.
pub(in crate::engine) fn for_all_chunks(
    range: Range<usize>,
    chunk: usize,
    helpers: &Pool,
    work: impl Fn(Range<usize>, Access) + Sync,
) {
    let next = AtomicUsize::new(range.start);
    let take_chunks = |access| {
        loop {
            let start = next.fetch_add(chunk, Relaxed);
            if start >= range.end {
                break;
            }
            work(start..range.end.min(start + chunk), access);
        }
    };
    let threads = (helpers.threads + 1).min(range.len() / chunk);
    if threads > 1
        && let Ok(pool) = helpers.start()
    {
        pool.in_place_scope(|scope| {
            for _ in 1..threads {
                scope.spawn(|_| take_chunks(Access::Shared));
            }
            take_chunks(Access::Shared);
        });
    } else {
        take_chunks(Access::Exclusive);
    }
}

/// The same for `0..len`, but it can be cancelled. It pays no heed to a deadline, since it would have to start again
/// and might never end.
pub(in crate::engine) fn for_each_chunk(
    len: usize,
    chunk: usize,
    helpers: &Pool,
    control: &Control,
    work: impl Fn(Range<usize>, Access) + Sync,
) -> Result<()> {
    let has_skipped = AtomicBool::new(false);
    for_all_chunks(0..len, chunk, helpers, |range, access| {
        if control.is_cancelled() {
            has_skipped.store(true, Relaxed);
        } else {
            work(range, access);
        }
    });
    if has_skipped.into_inner() { Err(Error::cancelled()) } else { Ok(()) }
}
