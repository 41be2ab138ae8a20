//! Growable arrays in memory of their own, for the engines' arenas.
//!
//! Unlike a `Vec`, a slab reports a lack of memory as an error, and where the system allows it grows without copying
//! and gives its memory straight back when dropped, which a hard memory cap needs. Each system has its own [`Block`].

pub(super) mod atomic;
#[cfg(any(test, target_family = "wasm"))]
mod heap;
#[cfg(target_os = "linux")]
mod remapped;
#[cfg(any(test, not(any(target_os = "linux", target_family = "wasm"))))]
mod reserved;
#[cfg(test)]
mod tests;

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::OutOfMemory;

#[cfg(target_family = "wasm")]
type SystemBlock = heap::Heap;
#[cfg(target_os = "linux")]
type SystemBlock = remapped::Remapped;
#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
type SystemBlock = reserved::Reserved;

/// A cache line, and the widest vector.
const ALIGNMENT: usize = 64;

/// Bytes that start as zeroes, at a multiple of `ALIGNMENT`. There may be more than were asked for, and never none.
trait Block: Sized {
    /// Whether growing holds the old bytes and a copy of them at once.
    const GROWS_BY_COPYING: bool;

    fn zeroed(bytes: usize) -> Result<Self, OutOfMemory>;

    /// After an error the block is as it was.
    fn grow(&mut self, bytes: usize) -> Result<(), OutOfMemory>;

    fn bytes(&self) -> &[u8];

    fn bytes_mut(&mut self) -> &mut [u8];
}

/// An array of plain items that can only grow.
pub(super) struct Slab<T> {
    block: SystemBlock,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Slab<T> {
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        Ok(Self { block: SystemBlock::zeroed(Self::bytes_for(len)?)?, len, items: PhantomData })
    }

    /// Lengthens the slab with zeroes. The cap must have room for `bytes_to_move` beside the new length.
    pub fn grow(&mut self, len: usize) -> Result<(), OutOfMemory> {
        assert!(len >= self.len);
        let bytes = Self::bytes_for(len)?;
        if bytes > self.bytes() {
            self.block.grow(bytes)?;
        }
        self.len = len;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.block.bytes().len()
    }

    /// What `grow` holds for a moment on top of the longer slab. That is nothing, except in a browser.
    pub fn bytes_to_move(&self) -> usize {
        if SystemBlock::GROWS_BY_COPYING { self.bytes() } else { 0 }
    }

    fn bytes_for(len: usize) -> Result<usize, OutOfMemory> {
        match len.checked_mul(size_of::<T>()) {
            Some(bytes) if bytes <= isize::MAX as usize => Ok(bytes.max(1)),
            _ => Err(OutOfMemory),
        }
    }
}

impl<T: Pod> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the block is aligned for `T` and holds at least `len` items, and any bytes are a valid `Pod`.
        unsafe { std::slice::from_raw_parts(self.block.bytes().as_ptr().cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the borrow exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.block.bytes_mut().as_mut_ptr().cast(), self.len) }
    }
}

/// Asks for an item to be brought into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address changes nothing that a program can observe.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(item.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
