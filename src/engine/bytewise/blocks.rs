//! The verdicts of a Margolus rule: each cell looks its block up in a table that fits in one vector.

use fearless_simd::{Select, Simd, SimdBase, u8x32};

use super::lanes::CHUNK;
use super::window::{BORN, SURVIVES, TileWindow};
use crate::rule::margolus::BlockTable;
use crate::support::geometry::Rect;

/// Writes the verdicts on `work`, whose border of one cell the window holds.
#[inline(always)]
pub(super) fn judge<S: Simd>(simd: S, table: &BlockTable, window: &mut TileWindow, work: Rect, odd: bool) {
    window.clear_empty_rows();
    let table = u8x32::from_fn(simd, |lane| table[lane % table.len()]);
    let starts_block = |coordinate: i64| (coordinate & 1 == 1) == odd;
    let bit_in_row = u8x32::from_fn(simd, |lane| if starts_block(work.left + lane as i64) { 1 } else { 2 });
    let is_left = bit_in_row.simd_eq(1);
    let dead = u8x32::splat(simd, 0);
    let alive = u8x32::splat(simd, BORN | SURVIVES);
    for (row, y) in (work.top..=work.bottom).enumerate() {
        let (top, bit) = if starts_block(y) { (y, bit_in_row) } else { (y - 1, bit_in_row << 2) };
        let start = window.index_of((work.left - 1, top));
        let verdicts = &mut window.verdicts[row * window.stride..][..work.width() as usize];
        for (index, verdicts) in (start..).step_by(CHUNK).zip(verdicts.chunks_exact_mut(CHUNK)) {
            let upper = &window.states[index..][..CHUNK + 2];
            let lower = &window.states[index + window.stride..][..CHUNK + 2];
            let west = column_pairs(simd, upper, lower, 0);
            let own = column_pairs(simd, upper, lower, 1);
            let east = column_pairs(simd, upper, lower, 2);
            let block = is_left.select(own + east + east, west + own + own);
            (table.swizzle_dyn_within_blocks(block) & bit).simd_eq(0).select(dead, alive).store_slice(verdicts);
        }
    }
}

/// The value that each cell and the one below it would have as the left half of a block.
#[inline(always)]
fn column_pairs<S: Simd>(simd: S, upper: &[u8], lower: &[u8], start: usize) -> u8x32<S> {
    u8x32::from_slice(simd, &upper[start..][..CHUNK]) + (u8x32::from_slice(simd, &lower[start..][..CHUNK]) << 2)
}
