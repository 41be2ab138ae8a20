//! The families with more than two states, as gates on the bits of the state.

use fearless_simd::Simd;

use super::Window;
use super::lanes::Lanes;
use crate::rule::{Family, Neighbourhood};

/// Marks the cells that count as live neighbours.
#[inline(always)]
pub(super) fn find_alive<S: Simd, V: Lanes<S>>(
    simd: S,
    family: Family,
    planes: &[Window],
    count: usize,
    alive: &mut Window,
) {
    *alive = planes[0];
    if family == Family::History {
        return;
    }
    for plane in &planes[1..] {
        for index in 0..count {
            (V::load(simd, &alive.0, index) & !V::load(simd, &plane.0, index)).store(&mut alive.0, index);
        }
    }
}

/// Generations: a birth, and every cell that is neither dead nor surviving, counts up by one.
#[inline(always)]
pub(super) fn age<S: Simd, V: Lanes<S>>(simd: S, planes: &mut [Window], count: usize, lives: &Window, states: u16) {
    for index in 0..count {
        let (lowest, lives) = (V::load(simd, &planes[0].0, index), V::load(simd, &lives.0, index));
        let mut dying = V::splat(simd, 0);
        let mut at_last_state = V::splat(simd, u64::MAX);
        for (bit, plane) in planes.iter().enumerate() {
            let bits = V::load(simd, &plane.0, index);
            if bit > 0 {
                dying |= bits;
            }
            // No state is higher than the last, so its set bits identify it.
            if (states - 1) >> bit & 1 == 1 {
                at_last_state &= bits;
            }
        }
        let mut carry = dying | (lowest ^ lives);
        for plane in planes.iter_mut() {
            let bits = V::load(simd, &plane.0, index);
            ((bits ^ carry) & !at_last_state).store(&mut plane.0, index);
            carry &= bits;
        }
    }
}

/// History: `Rule::next_state` on three bits.
#[inline(always)]
pub(super) fn record<S: Simd, V: Lanes<S>>(
    simd: S,
    planes: &mut [Window],
    count: usize,
    lives: &Window,
    neighbourhood: Neighbourhood,
) {
    let [ones, twos, fours] = planes else { unreachable!("History has three planes") };
    let mut walls = Window::EMPTY;
    for index in 0..count {
        (V::load(simd, &twos.0, index) & V::load(simd, &fours.0, index)).store(&mut walls.0, index);
    }
    for index in 0..count {
        let wall = V::load(simd, &walls.0, index);
        let above = V::load(simd, &walls.0, index.checked_sub(1).unwrap_or(count - 1));
        let below = V::load(simd, &walls.0, if index + 1 == count { 0 } else { index + 1 });
        let above = if index == 0 { above.above_first() } else { above };
        let below = if index == count - 1 { below.below_last() } else { below };
        let mut beside_wall = above | below | wall.west() | wall.east();
        if neighbourhood != Neighbourhood::VonNeumann {
            beside_wall |= above.west() | below.east();
        }
        if neighbourhood == Neighbourhood::Moore {
            beside_wall |= above.east() | below.west();
        }
        let (one, two, four) =
            (V::load(simd, &ones.0, index), V::load(simd, &twos.0, index), V::load(simd, &fours.0, index));
        let alive = V::load(simd, &lives.0, index) & !(wall | one & beside_wall);
        let (marked, from_start) = (four | one & two, one & four);
        alive.store(&mut ones.0, index);
        (wall | alive & marked & !from_start | !alive & !marked & (one | two)).store(&mut twos.0, index);
        (alive & from_start | !alive & marked).store(&mut fours.0, index);
    }
}
