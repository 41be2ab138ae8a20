//! One generation of B3/S23. Each row's sum of three cells is computed once and serves the rows above and below.

use fearless_simd::Simd;

use super::Window;
use super::lanes::{Lanes, add};

/// A vector of rows, with the two bits of each cell's sum with its sideways neighbours.
#[derive(Clone, Copy)]
struct Row<V> {
    cells: V,
    ones: V,
    twos: V,
}

#[inline(always)]
pub(super) fn step<S: Simd, V: Lanes<S>>(simd: S, window: &mut Window) {
    let first = summed(simd, V::load(simd, &window.0, 0));
    let last = summed(simd, V::load(simd, &window.0, V::COUNT - 1));
    let mut above = Row { ones: last.ones.above_first(), twos: last.twos.above_first(), ..last };
    let mut row = first;
    for index in 0..V::COUNT - 2 {
        let below = summed(simd, V::load(simd, &window.0, index + 1));
        next(simd, above, row, below).store(&mut window.0, index);
        (above, row) = (row, below);
    }
    let beyond = Row { ones: first.ones.below_last(), twos: first.twos.below_last(), ..first };
    next(simd, above, row, last).store(&mut window.0, V::COUNT - 2);
    next(simd, row, last, beyond).store(&mut window.0, V::COUNT - 1);
}

/// Only AVX-512 has vectors of eight rows, and only it has a gate for any function of three inputs.
const TERNARY_LANES: usize = 8;

#[inline(always)]
fn summed<S: Simd, V: Lanes<S>>(simd: S, cells: V) -> Row<V> {
    let (west, east) = (cells.west(), cells.east());
    let (ones, twos) = if V::LEN == TERNARY_LANES {
        (gate::<S, V, 0x96>(simd, west, cells, east), gate::<S, V, 0xE8>(simd, west, cells, east))
    } else {
        add(west, east, cells)
    };
    Row { cells, ones, twos }
}

#[inline(always)]
fn next<S: Simd, V: Lanes<S>>(simd: S, above: Row<V>, row: Row<V>, below: Row<V>) -> V {
    let (cells, west, east) = (row.cells, row.cells.west(), row.cells.east());
    if V::LEN == TERNARY_LANES {
        // This circuit was found by Julia Dijkstra and Jonathan Brouwer's search (binary-banter).
        let s = gate::<S, V, 0x96>(simd, above.ones, west, east);
        let k = gate::<S, V, 0xE8>(simd, above.ones, west, east);
        let p = gate::<S, V, 0x3E>(simd, below.ones, s, cells);
        let q = gate::<S, V, 0x5B>(simd, p, cells, k);
        let u = gate::<S, V, 0x91>(simd, q, below.twos, above.twos);
        return gate::<S, V, 0x58>(simd, u, p, q);
    }
    let (ones, carry) = add(above.ones, below.ones, west ^ east);
    let beside = west & east;
    // The count is 2 or 3 when exactly one of its four twos is set.
    let odd_twos = above.twos ^ below.twos ^ beside ^ carry;
    let one_pair_only = (above.twos | below.twos) ^ (beside | carry);
    odd_twos & one_pair_only & (ones | cells)
}

/// Bit `4a + 2b + c` of `TABLE`, for every cell.
#[inline(always)]
fn gate<S: Simd, V: Lanes<S>, const TABLE: i32>(simd: S, a: V, b: V, c: V) -> V {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi64};

        use fearless_simd::{SimdBase, SimdFrom, u64x8};

        fearless_simd::kernel!(
            #[inline(always)]
            fn ternary<const TABLE: i32>(token: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
                _mm512_ternarylogic_epi64::<TABLE>(a, b, c)
            }
        );
        let raw = |vector: V| u64x8::from_slice(avx512, vector.as_slice()).into();
        let result = u64x8::simd_from(avx512, ternary::<TABLE>(avx512, raw(a), raw(b), raw(c)));
        return V::from_slice(simd, result.as_slice());
    }
    // Lets the tests run the same circuit on CPUs without the instruction.
    let mut result = V::splat(simd, 0);
    for index in (0..8).filter(|index| TABLE >> index & 1 == 1) {
        let literal = |input: V, bit: i32| if index & bit != 0 { input } else { !input };
        result |= literal(a, 4) & literal(b, 2) & literal(c, 1);
    }
    result
}
