//! What threads need to work on one store.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use crate::engine::slab::atomic::AtomicU32;

/// Whether other threads are at work on the store. A thread on its own need not pay for locked instructions.
/// If one said so falsely, it could overwrite another's entry in the index, and a node would be stored twice.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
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

/// A value in cache lines of its own, so that writing it does not slow the threads that read its neighbours.
#[derive(Default)]
#[repr(align(128))]
pub(in crate::engine) struct Padded<T>(pub T);
