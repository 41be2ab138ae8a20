//! Windows and macOS: neither can lengthen a memory map, so a large block reserves addresses ahead of its need.
//! Addresses cost nothing until they are used.

use std::sync::LazyLock;

use super::{Block, OutOfMemory};
use addresses::Addresses;

/// A smaller block reserves only this much, and is copied once if it outgrows it.
const SMALL: usize = 256 << 10;

/// The start of a range of addresses.
pub(super) struct Reserved {
    addresses: Addresses,
    len: usize,
}

impl Reserved {
    fn reserve_for(bytes: usize) -> Option<Addresses> {
        static ALL_MEMORY: LazyLock<usize> =
            LazyLock::new(|| crate::support::memory::available().and_then(|bytes| bytes.try_into().ok()).unwrap_or(0));
        if bytes <= SMALL {
            return Addresses::reserve(SMALL);
        }
        // A process whose addresses are limited gets no more than it needs.
        Addresses::reserve(bytes.max(*ALL_MEMORY)).or_else(|| Addresses::reserve(bytes))
    }
}

impl Block for Reserved {
    const GROWS_BY_COPYING: bool = false;

    fn zeroed(bytes: usize) -> Result<Self, OutOfMemory> {
        let mut addresses = Self::reserve_for(bytes).ok_or(OutOfMemory)?;
        addresses.commit(bytes)?;
        Ok(Self { addresses, len: bytes })
    }

    fn grow(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        if bytes <= self.addresses.len() {
            self.addresses.commit(bytes)?;
            self.len = bytes;
            return Ok(());
        }
        let mut longer = Self::zeroed(bytes)?;
        longer.bytes_mut()[..self.len].copy_from_slice(self.bytes());
        *self = longer;
        Ok(())
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        // SAFETY: the first `len` bytes are committed, and are this block's alone.
        unsafe { std::slice::from_raw_parts(self.addresses.start(), self.len) }
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `bytes`, and `&mut self` makes the borrow exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.addresses.start(), self.len) }
    }
}

#[cfg(not(windows))]
mod addresses {
    use memmap2::{MmapOptions, MmapRaw};

    use super::OutOfMemory;

    /// A memory map, whose pages the system supplies as they are first touched.
    pub struct Addresses(MmapRaw);

    impl Addresses {
        pub fn reserve(bytes: usize) -> Option<Self> {
            Some(Self(MmapOptions::new().len(bytes).no_reserve_swap().map_anon().ok()?.into()))
        }

        pub fn commit(&mut self, _bytes: usize) -> Result<(), OutOfMemory> {
            Ok(())
        }

        #[inline(always)]
        pub fn start(&self) -> *mut u8 {
            self.0.as_mut_ptr()
        }

        pub fn len(&self) -> usize {
            self.0.len()
        }
    }
}

#[cfg(windows)]
mod addresses {
    use std::ptr::{NonNull, null};

    use windows_sys::Win32::System::Memory::{
        MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_NOACCESS, PAGE_READWRITE, VirtualAlloc, VirtualFree,
    };

    use super::OutOfMemory;

    /// A reserved range. A memory map would not do, since Windows charges for the whole of one at once.
    pub struct Addresses {
        start: NonNull<u8>,
        len: usize,
    }

    // SAFETY: the range has one owner, as a `Box` has, and belongs to no thread.
    unsafe impl Send for Addresses {}
    // SAFETY: as for `Send`.
    unsafe impl Sync for Addresses {}

    impl Addresses {
        pub fn reserve(bytes: usize) -> Option<Self> {
            // SAFETY: given no address, the system chooses a range that nothing uses.
            let start = unsafe { VirtualAlloc(null(), bytes, MEM_RESERVE, PAGE_NOACCESS) };
            Some(Self { start: NonNull::new(start.cast())?, len: bytes })
        }

        /// Makes the first `bytes` usable. Those that were so already keep their contents, and the rest are zeroes.
        pub fn commit(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
            assert!(bytes <= self.len);
            // SAFETY: the pages lie within this range.
            let start = unsafe { VirtualAlloc(self.start().cast(), bytes, MEM_COMMIT, PAGE_READWRITE) };
            if start.is_null() { Err(OutOfMemory) } else { Ok(()) }
        }

        #[inline(always)]
        pub fn start(&self) -> *mut u8 {
            self.start.as_ptr()
        }

        pub fn len(&self) -> usize {
            self.len
        }
    }

    impl Drop for Addresses {
        fn drop(&mut self) {
            // SAFETY: this is the address that `reserve` was given, and nothing borrows from the range any more.
            unsafe { VirtualFree(self.start().cast(), 0, MEM_RELEASE) };
        }
    }
}
