//! How the rows of a window lie in vectors of any width.
//!
//! When a band of rows takes `count` vectors, lane `j` of vector `i` holds the band's row `j * count + i`.

use std::ops::{BitAnd, BitOr, BitXor, Range};

use fearless_simd::{Simd, SimdInt};

use super::{WINDOW_SIDE, Window};

pub(in crate::engine) const MOST_LANES: usize = 8;

/// A vector of rows.
pub(in crate::engine) trait Lanes<S: Simd>: SimdInt<S, Element = u64> {
    #[inline(always)]
    fn load(simd: S, rows: &[u64], index: usize) -> Self {
        Self::from_slice(simd, &rows[index * Self::LEN..][..Self::LEN])
    }

    #[inline(always)]
    fn store(self, rows: &mut [u64], index: usize) {
        self.store_slice(&mut rows[index * Self::LEN..][..Self::LEN]);
    }

    /// Given the last vector of a band, the rows above its first.
    #[inline(always)]
    fn above_first(self) -> Self {
        self.shift_elements_right::<1>(0)
    }

    /// Given the first vector of a band, the rows below its last.
    #[inline(always)]
    fn below_last(self) -> Self {
        self.shift_elements_left::<1>(0)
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

/// Transposes the square of rows in the first `V::LEN` vectors.
#[inline(always)]
fn transpose<S: Simd, V: Lanes<S>>(simd: S, square: &mut [V; MOST_LANES]) {
    // Left to itself the compiler picks shuffles that take twice as long.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2().filter(|_| V::LEN == 4) {
        use std::arch::x86_64::{__m256i, _mm256_permute2x128_si256, _mm256_unpackhi_epi64, _mm256_unpacklo_epi64};

        use fearless_simd::{SimdBase, SimdFrom, u64x4};

        fearless_simd::kernel!(
            #[inline(always)]
            fn transposed(token: Avx2, a: __m256i, b: __m256i, c: __m256i, d: __m256i) -> [__m256i; 4] {
                let (even_ab, odd_ab) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
                let (even_cd, odd_cd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
                [
                    _mm256_permute2x128_si256::<0x20>(even_ab, even_cd),
                    _mm256_permute2x128_si256::<0x20>(odd_ab, odd_cd),
                    _mm256_permute2x128_si256::<0x31>(even_ab, even_cd),
                    _mm256_permute2x128_si256::<0x31>(odd_ab, odd_cd),
                ]
            }
        );
        let raw = |index: usize| u64x4::from_slice(avx2, square[index].as_slice()).into();
        let columns = transposed(avx2, raw(0), raw(1), raw(2), raw(3));
        for index in 0..4 {
            square[index] = V::from_slice(simd, u64x4::simd_from(avx2, columns[index]).as_slice());
        }
        return;
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = simd;
    for _ in 0..V::LEN.ilog2() {
        let from = *square;
        for index in 0..V::LEN / 2 {
            (square[2 * index], square[2 * index + 1]) = from[index].interleave(from[V::LEN / 2 + index]);
        }
    }
}

/// Rows that are advanced together: `count` vectors of them, from row `first` of the window on.
#[derive(Clone, Copy)]
pub(super) struct Band {
    first: usize,
    pub count: usize,
}

impl Band {
    #[inline(always)]
    pub fn holding<S: Simd, V: Lanes<S>>(rows: Range<usize>) -> Self {
        let count = rows.len().div_ceil(V::LEN).clamp(2, WINDOW_SIDE / V::LEN);
        Self { first: rows.start.min(WINDOW_SIDE - count * V::LEN), count }
    }

    /// From reading order into lanes.
    #[inline(always)]
    pub fn deal<S: Simd, V: Lanes<S>>(self, simd: S, window: &Window, dealt: &mut Window) {
        for block in 0..self.count.div_ceil(V::LEN) {
            let mut square = [V::splat(simd, 0); MOST_LANES];
            for (lane, rows) in square[..V::LEN].iter_mut().enumerate() {
                *rows = V::load(simd, &window.0[self.first + lane * self.count..], block);
            }
            transpose(simd, &mut square);
            for (index, rows) in square[..V::LEN].iter().enumerate() {
                rows.store(&mut dealt.0, block * V::LEN + index);
            }
        }
    }

    /// From lanes back into reading order. The last block of a lane may spill into the next lane's rows, so it
    /// is written first, and what the last lane spills over is put back.
    #[inline(always)]
    pub fn collect<S: Simd, V: Lanes<S>>(self, simd: S, dealt: &Window, window: &mut Window) {
        let beyond = V::load(simd, &window.0[self.first..], self.count);
        for block in (0..self.count.div_ceil(V::LEN)).rev() {
            let mut square = [beyond; MOST_LANES];
            for (index, rows) in square[..V::LEN].iter_mut().enumerate() {
                *rows = V::load(simd, &dealt.0, block * V::LEN + index);
            }
            transpose(simd, &mut square);
            for (lane, rows) in square[..V::LEN].iter().enumerate() {
                rows.store(&mut window.0[self.first + lane * self.count..], block);
            }
        }
        beyond.store(&mut window.0[self.first..], self.count);
    }
}
