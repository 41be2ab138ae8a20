//! Vectors of rows, of any width.

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::{Simd, SimdInt, SimdMask};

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

    /// A bit for each row that has cells, given which vector of a window this is.
    #[inline(always)]
    fn occupied_rows(self, index: usize) -> u128 {
        u128::from((!self.simd_eq(0)).to_bitmask()) << (index * Self::LEN)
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

/// A square of `V::LEN` vectors. The rest of the array is spare.
#[inline(always)]
pub(in crate::engine) fn square_of<S: Simd, V: Lanes<S>>(simd: S, vector: impl Fn(usize) -> V) -> [V; MOST_LANES] {
    let mut square = [V::splat(simd, 0); MOST_LANES];
    for (index, place) in square[..V::LEN].iter_mut().enumerate() {
        *place = vector(index);
    }
    square
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(in crate::engine) fn transposed<S: Simd, V: Lanes<S>>(simd: S, mut square: [V; MOST_LANES]) -> [V; MOST_LANES] {
    // Left to itself the compiler picks shuffles that take twice as long.
    #[cfg(target_arch = "x86_64")]
    if V::LEN == 4
        && let Some(avx2) = simd.level().as_avx2()
    {
        use std::arch::x86_64::{__m256i, _mm256_permute2x128_si256, _mm256_unpackhi_epi64, _mm256_unpacklo_epi64};

        use fearless_simd::{SimdBase, SimdFrom, u64x4};

        fearless_simd::kernel!(
            #[inline(always)]
            fn shuffled(token: Avx2, a: __m256i, b: __m256i, c: __m256i, d: __m256i) -> [__m256i; 4] {
                let even_ab = _mm256_unpacklo_epi64(a, b);
                let odd_ab = _mm256_unpackhi_epi64(a, b);
                let even_cd = _mm256_unpacklo_epi64(c, d);
                let odd_cd = _mm256_unpackhi_epi64(c, d);
                [
                    _mm256_permute2x128_si256::<0x20>(even_ab, even_cd),
                    _mm256_permute2x128_si256::<0x20>(odd_ab, odd_cd),
                    _mm256_permute2x128_si256::<0x31>(even_ab, even_cd),
                    _mm256_permute2x128_si256::<0x31>(odd_ab, odd_cd),
                ]
            }
        );
        let raw = |index: usize| u64x4::from_slice(avx2, square[index].as_slice()).into();
        let columns = shuffled(avx2, raw(0), raw(1), raw(2), raw(3));
        for index in 0..4 {
            square[index] = V::from_slice(simd, u64x4::simd_from(avx2, columns[index]).as_slice());
        }
        return square;
    }

    for _ in 0..V::LEN.ilog2() {
        let from = square;
        for index in 0..V::LEN / 2 {
            (square[2 * index], square[2 * index + 1]) = from[index].interleave(from[V::LEN / 2 + index]);
        }
    }
    square
}

/// Three cells side by side, with sums that the rows above and below share. What goes unused is never computed.
#[derive(Clone, Copy)]
pub(super) struct Trio<T> {
    pub cells: [T; 3],
    /// The low and the high bit of the sum of all three.
    pub sum: (T, T),
    /// The same for the outer two.
    pub sides: (T, T),
}

impl<T: Bits> Trio<T> {
    #[inline(always)]
    pub fn new([west, cell, east]: [T; 3]) -> Self {
        Self { cells: [west, cell, east], sum: add(west, east, cell), sides: (west ^ east, west & east) }
    }
}
