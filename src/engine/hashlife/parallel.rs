//! Loops whose turns are shared among threads.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::shared::Access;
use crate::engine::Control;
use crate::engine::pool::Pool;
use crate::support::error::{Error, Result};

/// Works through a range in chunks, to the end.
pub(super) fn for_all_chunks(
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

/// The same for `0..len`, but it can be cancelled. It pays no heed to a deadline, since it would have to start again and
/// might never end.
pub(super) fn for_each_chunk(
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
