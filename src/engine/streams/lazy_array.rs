//! An endless array that any thread can use without a lock. Its items never move.

use std::sync::OnceLock;

/// The length of the first segment. Each later one is as long as all before it.
const FIRST_SEGMENT_BITS: u32 = 8;
const SEGMENTS: usize = (u32::BITS - FIRST_SEGMENT_BITS + 1) as usize;

/// Each segment is filled with defaults when it is first used.
#[derive(Default)]
pub(super) struct LazyArray<T>([OnceLock<Box<[T]>>; SEGMENTS]);

impl<T: Default> LazyArray<T> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> &T {
        let segment = u32::BITS - (index >> FIRST_SEGMENT_BITS).leading_zeros();
        let len = 1 << (FIRST_SEGMENT_BITS + segment.saturating_sub(1));
        let items = self.0[segment as usize].get_or_init(|| std::iter::repeat_with(T::default).take(len).collect());
        &items[index as usize % len]
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().filter_map(OnceLock::get).map(|items| size_of_val(&**items)).sum()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn each_index_has_an_item_of_its_own() {
        let array = LazyArray::<Cell<u32>>::default();
        (0..5000).for_each(|index| array.get(index).set(index));
        assert!((0..5000).all(|index| array.get(index).get() == index));
        assert_eq!(array.bytes(), 8192 * size_of::<u32>());
    }
}
