//! The overlapping squares of Gosper's recursion. Lists of them are in reading order.

use super::store::{Id, LeafPart, Store};

/// The quarters of the five half-sized squares that straddle a square's quarters.
#[inline(always)]
pub(super) fn straddling(store: &Store<impl LeafPart>, quarters: [Id; 4]) -> [[Id; 4]; 5] {
    let nw = store.quarters(quarters[0]);
    let ne = store.quarters(quarters[1]);
    let sw = store.quarters(quarters[2]);
    let se = store.quarters(quarters[3]);
    let north = [nw[1], ne[0], nw[3], ne[2]];
    let west = [nw[2], nw[3], sw[0], sw[1]];
    let middle = [nw[3], ne[2], sw[1], se[0]];
    let east = [ne[2], ne[3], se[0], se[1]];
    let south = [sw[1], se[0], sw[3], se[2]];
    [north, west, middle, east, south]
}

/// The four corners and the five between them.
#[inline(always)]
pub(super) fn nine_of<T>([nw, ne, sw, se]: [T; 4], [north, west, middle, east, south]: [T; 5]) -> [T; 9] {
    [nw, north, ne, west, middle, east, sw, south, se]
}

/// The four squares of 2 × 2 among 3 × 3.
#[inline(always)]
pub(super) fn four_of<T: Copy>([nw, n, ne, w, middle, e, sw, s, se]: [T; 9]) -> [[T; 4]; 4] {
    [[nw, n, w, middle], [n, ne, middle, e], [w, middle, sw, s], [middle, e, s, se]]
}

/// The quarters of the middle of a square whose own quarters are branches.
#[inline(always)]
pub(super) fn middle_quarters(store: &Store<impl LeafPart>, [nw, ne, sw, se]: [Id; 4]) -> [Id; 4] {
    [store.quarters(nw)[3], store.quarters(ne)[2], store.quarters(sw)[1], store.quarters(se)[0]]
}
