//! Growable arrays in memory of their own, for the engines' arenas.
//!
//! Unlike a `Vec`, a slab is page-aligned, gets huge pages where the system has them, grows without
//! copying on Linux, and gives its memory straight back when dropped, which a hard memory cap needs.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::OutOfMemory;

/// Smaller slabs gain nothing from huge pages, and would pay to zero one.
#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

pub(super) struct Slab<T> {
    map: MmapMut,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Slab<T> {
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        let map = MmapMut::map_anon(Self::mapped_bytes(len)).map_err(|_| OutOfMemory)?;
        let slab = Self { map, len, items: PhantomData };
        slab.ask_for_huge_pages();
        Ok(slab)
    }

    /// Lengthens the slab with zeroes.
    pub fn grow(&mut self, len: usize) -> Result<(), OutOfMemory> {
        assert!(len >= self.len);
        #[cfg(target_os = "linux")]
        {
            let anywhere = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: the mapping is anonymous, so it cannot pass the end of a file.
            unsafe { self.map.remap(Self::mapped_bytes(len), anywhere) }.map_err(|_| OutOfMemory)?;
            self.len = len;
            self.ask_for_huge_pages();
        }
        #[cfg(not(target_os = "linux"))]
        {
            let mut longer = Self::zeroed(len)?;
            longer[..self.len].copy_from_slice(self);
            *self = longer;
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.map.len()
    }

    fn mapped_bytes(len: usize) -> usize {
        let bytes = (len * size_of::<T>()).max(1);
        // The kernel aligns a mapping to huge pages only if it is a whole number of them.
        #[cfg(target_os = "linux")]
        if bytes >= HUGE_PAGE {
            return bytes.next_multiple_of(HUGE_PAGE);
        }
        bytes
    }

    fn ask_for_huge_pages(&self) {
        #[cfg(target_os = "linux")]
        if self.bytes() >= HUGE_PAGE {
            // Only a hint: without it the slab is slower, not wrong.
            let _ = self.map.advise(memmap2::Advice::HugePage);
        }
    }
}

impl<T: Pod> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is page-aligned and holds at least `len` items, and any bytes are a valid `Pod`.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the borrow exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len) }
    }
}

/// Asks for an item to be brought into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes nothing that a program can observe.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
