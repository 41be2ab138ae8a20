//! Memory that threads read and write at the same time, as HashLife's store is.
//!
//! Every word of it is atomic, so no use of it can be a data race. A thread that reads an item while another writes it
//! gets a mixture of old and new words, which is a wrong answer and nothing worse. Getting the right answer is up to
//! the caller: write the item, announce it with a `Release` store, and read it only after an `Acquire` load of that.
//!
//! Compilers move atomic words one at a time, and a HashLife leaf has 32 of them. So [`load_four`] and [`store_four`]
//! name the instruction that moves four at once.

use std::ops::Deref;
#[cfg(not(loom))]
pub(in crate::engine) use std::sync::atomic::AtomicU32;

use fearless_simd::Level;
#[cfg(loom)]
pub(in crate::engine) use loom::sync::atomic::AtomicU32;

use super::OutOfMemory;

/// What an [`AtomicSlab`] holds.
///
/// # Safety
///
/// The type is made of nothing but `AtomicU32`s.
pub(in crate::engine) unsafe trait Words: Send + Sync {
    #[cfg(loom)]
    fn zeroes() -> Self;
}

// SAFETY: it is an array of them.
unsafe impl<const N: usize> Words for [AtomicU32; N] {
    #[cfg(loom)]
    fn zeroes() -> Self {
        std::array::from_fn(|_| AtomicU32::new(0))
    }
}

/// A slab of atomic words. Its first item starts a cache line.
#[cfg(not(loom))]
pub(in crate::engine) struct AtomicSlab<T> {
    /// Used only through `&mut self`, since a reference to its bytes would claim that they do not change.
    bytes: super::Slab<u8>,
    items: *const [T],
}

// SAFETY: the slab owns its items as a `Vec` would, and `Words` are `Send` and `Sync`.
#[cfg(not(loom))]
unsafe impl<T: Words> Send for AtomicSlab<T> {}
// SAFETY: as for `Send`.
#[cfg(not(loom))]
unsafe impl<T: Words> Sync for AtomicSlab<T> {}

#[cfg(not(loom))]
impl<T: Words> AtomicSlab<T> {
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        let mut bytes = super::Slab::zeroed(len.checked_mul(size_of::<T>()).ok_or(OutOfMemory)?)?;
        Ok(Self { items: Self::items_in(&mut bytes), bytes })
    }

    /// Lengthens the slab with zeroes, unless it is long enough.
    pub fn grow(&mut self, len: usize) -> Result<(), OutOfMemory> {
        if len > self.len() {
            let outcome = self.bytes.grow(len.checked_mul(size_of::<T>()).ok_or(OutOfMemory)?);
            self.items = Self::items_in(&mut self.bytes);
            outcome?;
        }
        Ok(())
    }

    fn items_in(bytes: &mut [u8]) -> *const [T] {
        let len = bytes.len() / size_of::<T>();
        std::ptr::slice_from_raw_parts(bytes.as_mut_ptr().cast_const().cast(), len)
    }

    /// What `grow` holds for a moment on top of the longer slab.
    pub fn bytes_to_move(&self) -> usize {
        if <super::SystemBlock as super::Block>::GROWS_BY_COPYING { size_of_val(&**self) } else { 0 }
    }
}

#[cfg(not(loom))]
impl<T: Words> Deref for AtomicSlab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `items` lies within `bytes`, and came from the last borrow of them, which was mutable. So it may be
        // read and written until the next `grow`. A slab is aligned to 64 bytes, and any bytes are valid `Words`.
        unsafe { &*self.items }
    }
}

/// The model checker's atomics cannot be made from zeroed memory.
#[cfg(loom)]
pub(in crate::engine) struct AtomicSlab<T>(Vec<T>);

#[cfg(loom)]
impl<T: Words> AtomicSlab<T> {
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        Ok(Self((0..len).map(|_| T::zeroes()).collect()))
    }

    pub fn grow(&mut self, len: usize) -> Result<(), OutOfMemory> {
        self.0.resize_with(len.max(self.len()), T::zeroes);
        Ok(())
    }

    pub fn bytes_to_move(&self) -> usize {
        0
    }
}

#[cfg(loom)]
impl<T> Deref for AtomicSlab<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// Relaxed loads of the four words from `FIRST` on.
///
/// `level` is what the calling code is compiled for, which is `Level::baseline()` outside `dispatch!`. Any level is
/// safe, but Intel's CPUs stall on an SSE instruction among AVX ones.
#[inline(always)]
pub(in crate::engine) fn load_four<const FIRST: usize, const N: usize>(
    #[allow(unused_variables, reason = "only x86 has a choice")] level: Level,
    words: &[AtomicU32; N],
) -> [u32; 4] {
    const { assert!(FIRST + 4 <= N) };
    cfg_select! {
        all(not(loom), target_arch = "x86_64") => {
            let four: std::arch::x86_64::__m128i;
            macro_rules! load {
                ($instruction:literal) => {
                    std::arch::asm!(
                        concat!($instruction, " {}, [{} + {}]"), lateout(xmm_reg) four, in(reg) words, const 4 * FIRST,
                        options(pure, readonly, nostack, preserves_flags),
                    )
                };
            }
            // SAFETY: the words are in bounds, and `level` proves that the CPU has AVX before that is used. The
            // instruction does what four relaxed loads do. It is no plain read, which the compiler could repeat.
            unsafe { if level.as_avx2().is_some() { load!("vmovups") } else { load!("movups") } };
            bytemuck::cast(four)
        }
        all(not(loom), target_arch = "aarch64", target_feature = "neon") => {
            let four: std::arch::aarch64::uint32x4_t;
            // SAFETY: the words are in bounds, and the instruction loads each of them atomically.
            unsafe {
                std::arch::asm!(
                    "ld1 {{{:v}.4s}}, [{}]", lateout(vreg) four, in(reg) words[FIRST..].as_ptr(),
                    options(pure, readonly, nostack, preserves_flags),
                );
                std::mem::transmute::<std::arch::aarch64::uint32x4_t, [u32; 4]>(four)
            }
        }
        all(not(loom), target_family = "wasm", not(target_feature = "atomics")) => {
            // SAFETY: the words are in bounds, and there is no other thread to race with.
            unsafe { words[FIRST..].as_ptr().cast::<[u32; 4]>().read() }
        }
        _ => {
            std::array::from_fn(|index| words[FIRST + index].load(std::sync::atomic::Ordering::Relaxed))
        }
    }
}

/// Relaxed stores to the four words from `FIRST` on. `level` is as for [`load_four`].
#[inline(always)]
pub(in crate::engine) fn store_four<const FIRST: usize, const N: usize>(
    #[allow(unused_variables, reason = "only x86 has a choice")] level: Level,
    words: &[AtomicU32; N],
    four: [u32; 4],
) {
    const { assert!(FIRST + 4 <= N) };
    cfg_select! {
        all(not(loom), target_arch = "x86_64") => {
            let four: std::arch::x86_64::__m128i = bytemuck::cast(four);
            macro_rules! store {
                ($instruction:literal) => {
                    std::arch::asm!(
                        concat!($instruction, " [{} + {}], {}"), in(reg) words, const 4 * FIRST, in(xmm_reg) four,
                        options(nostack, preserves_flags),
                    )
                };
            }
            // SAFETY: as in `load_four`, and atomics may be written through a shared reference.
            unsafe { if level.as_avx2().is_some() { store!("vmovups") } else { store!("movups") } }
        }
        all(not(loom), target_arch = "aarch64", target_feature = "neon") => {
            // SAFETY: as in `load_four`, and atomics may be written through a shared reference.
            unsafe {
                let four = std::mem::transmute::<[u32; 4], std::arch::aarch64::uint32x4_t>(four);
                std::arch::asm!(
                    "st1 {{{:v}.4s}}, [{}]", in(vreg) four, in(reg) words[FIRST..].as_ptr(),
                    options(nostack, preserves_flags),
                );
            }
        }
        all(not(loom), target_family = "wasm", not(target_feature = "atomics")) => {
            // SAFETY: as in `load_four`, and atomics may be written through a shared reference.
            unsafe { words[FIRST..].as_ptr().cast::<[u32; 4]>().cast_mut().write(four) }
        }
        _ => {
            for (word, value) in words[FIRST..].iter().zip(four) {
                word.store(value, std::sync::atomic::Ordering::Relaxed);
            }
        }
    }
}
