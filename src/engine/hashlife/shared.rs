//! Memory that several threads use at once.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use bytemuck::Zeroable;

use crate::engine::OutOfMemory;
use crate::engine::slab::{Slab, prefetch};

/// A slab whose items may hold atomics, and may be written while other threads read other items.
pub(super) struct SharedSlab<T> {
    bytes: Slab<u8>,
    /// Every access goes through this, so that no reference ever covers more than the items that it is for.
    start: *mut T,
    len: usize,
}

// SAFETY: the slab owns its items as a `Vec` would. The one way to change them through `&self` is the unsafe `write`.
unsafe impl<T: Send> Send for SharedSlab<T> {}
// SAFETY: as above.
unsafe impl<T: Send + Sync> Sync for SharedSlab<T> {}

impl<T: Zeroable> SharedSlab<T> {
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= 64 && !std::mem::needs_drop::<T>()) };
        let mut bytes = Slab::<u8>::zeroed(len.checked_mul(size_of::<T>()).ok_or(OutOfMemory)?)?;
        Ok(Self { start: bytes.as_mut_ptr().cast(), bytes, len })
    }

    /// Lengthens the slab with zeroes, unless it is long enough.
    pub fn grow(&mut self, len: usize) -> Result<(), OutOfMemory> {
        if len > self.len {
            self.bytes.grow(len.checked_mul(size_of::<T>()).ok_or(OutOfMemory)?)?;
            self.start = self.bytes.as_mut_ptr().cast();
            self.len = len;
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes_to_move(&self) -> usize {
        self.bytes.bytes_to_move()
    }

    #[inline(always)]
    pub fn view(&self) -> SlabView<'_, T> {
        SlabView { start: self.start, len: self.len, slab: PhantomData }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &T {
        self.view().get(index)
    }

    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> &[T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: as in `SlabView::get`.
        unsafe { std::slice::from_raw_parts(self.start.add(range.start), range.len()) }
    }

    /// # Safety
    ///
    /// No other thread may be using the item, and no reference to it may be alive.
    #[inline(always)]
    pub unsafe fn write(&self, index: usize, item: T) {
        assert!(index < self.len);
        // SAFETY: the item is in the slab, and the caller has it to itself.
        unsafe { self.start.add(index).write(item) }
    }
}

/// A copy of a slab's place and length, which a loop can keep in registers although it reads atomics.
pub(super) struct SlabView<'a, T> {
    start: *const T,
    len: usize,
    slab: PhantomData<&'a SharedSlab<T>>,
}

impl<'a, T> SlabView<'a, T> {
    /// For prefetching, which needs no check.
    #[inline(always)]
    pub fn address(&self, index: usize) -> *const T {
        self.start.wrapping_add(index)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &'a T {
        assert!(index < self.len);
        // SAFETY: the item is in the slab, which is aligned to 64 bytes, and it is either zeroes or was written whole.
        unsafe { &*self.start.add(index) }
    }
}

/// Asks for every cache line of an item that is aligned to its size.
#[inline(always)]
pub(super) fn prefetch_all<T: bytemuck::Pod>(item: &T) {
    bytemuck::bytes_of(item).iter().step_by(64).for_each(|byte| prefetch(byte));
}

/// Whether other threads are at work on the store. A thread on its own need not pay for locked instructions.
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
                word.store(new, Relaxed);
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
