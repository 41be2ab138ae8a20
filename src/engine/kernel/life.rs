//! One generation of B3/S23. Each row's sum of three cells is computed once and serves the rows above and below.

use fearless_simd::Simd;

use super::lanes::{Lanes, Trio, add};

/// Advances all vectors but the first and the last.
#[inline(always)]
pub(super) fn step<S: Simd, V: Lanes<S>>(simd: S, rows: &mut [u64]) {
    let (mut above, mut row) = (summed(simd, V::load(simd, rows, 0)), summed(simd, V::load(simd, rows, 1)));
    // Two at a time, which saves moving the sums from register to register.
    let mut rest = &mut rows[V::LEN..];
    while rest.len() >= 3 * V::LEN {
        let (below, further) = (summed(simd, V::load(simd, rest, 1)), summed(simd, V::load(simd, rest, 2)));
        next(simd, above, row, below).store(rest, 0);
        next(simd, row, below, further).store(rest, 1);
        (above, row, rest) = (below, further, &mut rest[2 * V::LEN..]);
    }
    if rest.len() == 2 * V::LEN {
        next(simd, above, row, summed(simd, V::load(simd, rest, 1))).store(rest, 0);
    }
}

/// Only AVX-512 has vectors of eight rows, and only it has a gate for any function of three inputs.
const TERNARY_LANES: usize = 8;

#[inline(always)]
fn summed<S: Simd, V: Lanes<S>>(simd: S, cells: V) -> Trio<V> {
    let (west, east) = (cells.west(), cells.east());
    let mut trio = Trio::new([west, cells, east]);
    if V::LEN == TERNARY_LANES {
        trio.sum = (gate::<S, V, 0x96>(simd, west, cells, east), gate::<S, V, 0xE8>(simd, west, cells, east));
    }
    trio
}

#[inline(always)]
fn next<S: Simd, V: Lanes<S>>(simd: S, above: Trio<V>, row: Trio<V>, below: Trio<V>) -> V {
    let [west, cells, east] = row.cells;
    let ((ones_above, twos_above), (ones_below, twos_below)) = (above.sum, below.sum);
    if V::LEN == TERNARY_LANES {
        // This circuit was found by Julia Dijkstra and Jonathan Brouwer's search (binary-banter).
        let s = gate::<S, V, 0x96>(simd, ones_above, west, east);
        let k = gate::<S, V, 0xE8>(simd, ones_above, west, east);
        let p = gate::<S, V, 0x3E>(simd, ones_below, s, cells);
        let q = gate::<S, V, 0x5B>(simd, p, cells, k);
        let u = gate::<S, V, 0x91>(simd, q, twos_below, twos_above);
        return gate::<S, V, 0x58>(simd, u, p, q);
    }
    let ((ones, carry), beside) = (add(ones_above, row.sides.0, ones_below), row.sides.1);
    // The count is 2 or 3 when exactly one of its four twos is set.
    let odd_twos = twos_above ^ twos_below ^ beside ^ carry;
    let one_pair_only = (twos_above | twos_below) ^ (beside | carry);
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
