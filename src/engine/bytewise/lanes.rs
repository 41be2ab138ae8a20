//! Sums in vector lanes of 8, 16 or 32 bits. All arithmetic wraps, and every slice is whole vectors long.

use fearless_simd::{Bytes, MaskNarrow, Simd, SimdBase, SimdInt, SimdIntElement, mask8x32, u8x32, u16x16, u32x8};

/// Rows are worked on in multiples of this many cells.
pub(super) const CHUNK: usize = 32;

/// The type of one cell's sum.
pub(super) trait LaneSum: SimdIntElement + bytemuck::Pod {
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = u8x32<S>>;

    fn wrapped(number: i64) -> Self;

    fn plus(self, other: Self) -> Self;

    /// Which numbers of a chunk are in a span.
    fn within<S: Simd>(numbers: &[Self], span: SumRange<S, Self>) -> mask8x32<S>;
}

macro_rules! lane {
    ($number:ty, $vector:ident, |$numbers:ident, $span:ident| $within:expr) => {
        impl LaneSum for $number {
            type Vector<S: Simd> = $vector<S>;

            #[inline(always)]
            fn wrapped(number: i64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn within<S: Simd>($numbers: &[Self], $span: SumRange<S, Self>) -> mask8x32<S> {
                $within
            }
        }
    };
}
lane!(u8, u8x32, |numbers, span| span.holds(numbers, 0));
lane!(u16, u16x16, |numbers, span| span.holds(numbers, 0).narrow(span.holds(numbers, 1)));
lane!(u32, u32x8, |numbers, span| {
    let low = span.holds(numbers, 0).narrow(span.holds(numbers, 1));
    low.narrow(span.holds(numbers, 2).narrow(span.holds(numbers, 3)))
});

/// The number `first` and the `more` after it, in every lane.
#[derive(Clone, Copy)]
pub(super) struct SumRange<S: Simd, T: LaneSum> {
    simd: S,
    first: T::Vector<S>,
    more: T::Vector<S>,
}

impl<S: Simd, T: LaneSum> SumRange<S, T> {
    #[inline(always)]
    pub fn new(simd: S, (first, last): (i64, i64)) -> Self {
        Self {
            simd,
            first: T::Vector::splat(simd, T::wrapped(first)),
            more: T::Vector::splat(simd, T::wrapped(last - first)),
        }
    }

    /// Tests one of the vectors in a chunk.
    #[inline(always)]
    fn holds(self, numbers: &[T], vector: usize) -> <T::Vector<S> as SimdBase<S>>::Mask {
        let lanes = T::Vector::<S>::LEN;
        (T::Vector::from_slice(self.simd, &numbers[vector * lanes..][..lanes]) - self.first).simd_le(self.more)
    }
}

/// Adds to each number, in order, the one that is `gap` before it. The gap is 1 or 2.
///
/// Shifts and additions sum each half of a vector, and then the halves' totals are passed on.
#[inline(always)]
pub(super) fn sum_along<S: Simd, T: LaneSum>(simd: S, numbers: &mut [T], gap: usize) {
    let gap = gap * size_of::<T>();
    let zero = u8x32::splat(simd, 0);
    let last_of_half = u8x32::from_fn(simd, |byte| (16 - gap + (byte & (gap - 1))) as u8);
    let mut carry = T::Vector::from_bytes(zero);
    for chunk in numbers.chunks_exact_mut(T::Vector::<S>::LEN) {
        let mut sums = T::Vector::from_slice(simd, chunk);
        if gap == 1 {
            sums += T::Vector::from_bytes(zero.slide_within_blocks::<15>(sums.to_bytes()));
        }
        if gap <= 2 {
            sums += T::Vector::from_bytes(zero.slide_within_blocks::<14>(sums.to_bytes()));
        }
        if gap <= 4 {
            sums += T::Vector::from_bytes(zero.slide_within_blocks::<12>(sums.to_bytes()));
        }
        sums += T::Vector::from_bytes(zero.slide_within_blocks::<8>(sums.to_bytes()));
        let totals = sums.to_bytes().swizzle_dyn_within_blocks(last_of_half);
        (sums + T::Vector::from_bytes(zero.slide::<16>(totals)) + carry).store_slice(chunk);
        carry += T::Vector::from_bytes(totals) + T::Vector::from_bytes(totals.slide::<16>(totals));
    }
}

/// Adds to each number from `start` on, in order, the one that is `gap` before it. The gap is at least a vector.
#[inline(always)]
pub(super) fn sum_down<S: Simd, T: LaneSum>(simd: S, numbers: &mut [T], start: usize, gap: usize) {
    let lanes = T::Vector::<S>::LEN;
    // The first few have nothing above them, but share a vector with some that have.
    let first = start.max(gap.next_multiple_of(lanes));
    for index in start.max(gap)..first.min(numbers.len()) {
        numbers[index] = numbers[index].plus(numbers[index - gap]);
    }
    let stretch = gap / lanes * lanes;
    for index in (first..numbers.len()).step_by(stretch) {
        let (before, after) = numbers.split_at_mut(index);
        for (own, above) in after.chunks_exact_mut(lanes).zip(before[index - gap..].chunks_exact(lanes)) {
            (T::Vector::from_slice(simd, own) + T::Vector::from_slice(simd, above)).store_slice(own);
        }
    }
}

/// Adds `weights[0] × (a − b) + weights[1] × (c − d)` to the sums, or with `replaces` puts it in their place.
#[inline(always)]
pub(super) fn add_differences<S: Simd, T: LaneSum>(
    simd: S,
    sums: &mut [T],
    terms: [&[T]; 4],
    weights: [i32; 2],
    replaces: bool,
) {
    let lanes = T::Vector::<S>::LEN;
    let [a, b, c, d] = terms.map(|numbers| numbers.chunks_exact(lanes));
    let factors = weights.map(|weight| T::Vector::splat(simd, T::wrapped(weight.into())));
    let kept = T::Vector::splat(simd, T::wrapped(if replaces { 0 } else { -1 }));
    for (sum, ((a, b), (c, d))) in sums.chunks_exact_mut(lanes).zip(a.zip(b).zip(c.zip(d))) {
        let mut first = T::Vector::from_slice(simd, a) - T::Vector::from_slice(simd, b);
        let mut second = T::Vector::from_slice(simd, c) - T::Vector::from_slice(simd, d);
        if weights != [1, 1] {
            first *= factors[0];
            second *= factors[1];
        }
        ((T::Vector::from_slice(simd, sum) & kept) + first + second).store_slice(sum);
    }
}

/// Replaces every other number of each row by that of `others`, like the squares of one colour on a checkerboard.
#[inline(always)]
pub(super) fn take_checkerboard<S: Simd, T: LaneSum>(
    simd: S,
    numbers: &mut [T],
    others: &[T],
    stride: usize,
    takes_first: bool,
) {
    let lanes = T::Vector::<S>::LEN;
    let odd_lanes = T::Vector::from_fn(simd, |lane| T::wrapped(-(lane as i64 & 1)));
    let mut taken = if takes_first { !odd_lanes } else { odd_lanes };
    for (row, others) in numbers.chunks_mut(stride).zip(others.chunks(stride)) {
        for (own, other) in row.chunks_exact_mut(lanes).zip(others.chunks_exact(lanes)) {
            (T::Vector::from_slice(simd, own) & !taken | T::Vector::from_slice(simd, other) & taken).store_slice(own);
        }
        taken = !taken;
    }
}
