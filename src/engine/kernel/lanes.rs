//! How the rows of a window lie in vectors of any width.
//!
//! With `COUNT` vectors to a window, lane `j` of vector `i` holds row `j * COUNT + i`.

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::{Simd, SimdInt};

use super::{WINDOW_SIDE, Window};

/// A vector of rows.
pub(super) trait Lanes<S: Simd>: SimdInt<S, Element = u64> {
    const COUNT: usize = WINDOW_SIDE / Self::LEN;

    #[inline(always)]
    fn load(simd: S, rows: &[u64], index: usize) -> Self {
        Self::from_slice(simd, &rows[index * Self::LEN..][..Self::LEN])
    }

    #[inline(always)]
    fn store(self, rows: &mut [u64], index: usize) {
        self.store_slice(&mut rows[index * Self::LEN..][..Self::LEN]);
    }

    /// Given the last vector of a window, the rows above its first.
    #[inline(always)]
    fn above_first(self) -> Self {
        self.rotate_elements_right::<1>()
    }

    /// Given the first vector of a window, the rows below its last.
    #[inline(always)]
    fn below_last(self) -> Self {
        self.rotate_elements_left::<1>()
    }

    /// Each cell's neighbour to the west.
    #[inline(always)]
    fn west(self) -> Self {
        self << 1
    }

    #[inline(always)]
    fn east(self) -> Self {
        self >> 1
    }
}

impl<S: Simd, V: SimdInt<S, Element = u64>> Lanes<S> for V {}

/// Anything that gates can work on: vectors of cells, or the truth tables that rules are compiled from.
pub(super) trait Bits: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>> Bits for T {}

/// The low and the high bit of a sum of three bits.
#[inline(always)]
pub(super) fn add<T: Bits>(a: T, b: T, c: T) -> (T, T) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

/// From reading order into lanes. Each round is a perfect shuffle.
#[inline(always)]
pub(super) fn deal_rows<S: Simd, V: Lanes<S>>(simd: S, window: &Window) -> Window {
    let mut rows = *window;
    for _ in 0..V::LEN.ilog2() {
        let from = rows;
        for index in 0..V::COUNT / 2 {
            let (low, high) = V::load(simd, &from.0, index).interleave(V::load(simd, &from.0, V::COUNT / 2 + index));
            low.store(&mut rows.0, 2 * index);
            high.store(&mut rows.0, 2 * index + 1);
        }
    }
    rows
}

/// From lanes back into reading order.
#[inline(always)]
pub(super) fn collect_rows<S: Simd, V: Lanes<S>>(simd: S, window: &Window) -> Window {
    let mut rows = *window;
    for _ in 0..V::LEN.ilog2() {
        let from = rows;
        for index in 0..V::COUNT / 2 {
            let (even, odd) = V::load(simd, &from.0, 2 * index).deinterleave(V::load(simd, &from.0, 2 * index + 1));
            even.store(&mut rows.0, index);
            odd.store(&mut rows.0, V::COUNT / 2 + index);
        }
    }
    rows
}
