//! Remembers which nodes are in flight, and on which lanes.

use std::num::NonZeroU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::lanes::{Axis, Band, find_bands, join_bands};
use crate::engine::hashlife::Id;
use crate::engine::kernel::{Kernel, Workspace};
use crate::engine::pool::Padded;
use crate::pattern::node::Rows;

/// A square with more bands than this is a wave and not some streams. It is advanced through its parts.
const MOST_BANDS: usize = u64::BITS as usize;
/// The counts of an `Arc`, the allocator's own, and an entry in a map that is doubling.
const LIST_OVERHEAD: usize = 120;
const SQUARES_PER_SIZE_CHECK: usize = 64;

/// The lanes that a node's spaceships fly on, as the number of a list of bands. Few lists differ, so a thread stores
/// each once.
#[derive(Clone, Copy)]
pub(super) struct LaneSet(NonZeroU32);

/// A smaller square within the one that is being examined, and its corner.
#[derive(Clone, Copy)]
pub(super) struct PlacedLanes {
    pub lanes: LaneSet,
    pub x: i64,
    pub y: i64,
}

/// The lanes of the branches that have been looked at, which all threads share. It names nodes, so it is dropped
/// whenever the forest collects its garbage.
#[derive(Default)]
pub(super) struct LaneCache {
    /// By the number of the branch. Zero if it is unknown.
    lanes: LazyArray<AtomicU32>,
    lists: LazyArray<OnceLock<Arc<[Band]>>>,
    most_bytes: AtomicUsize,
    is_full: AtomicBool,
    counts: Padded<Counts>,
}

#[derive(Default)]
struct Counts {
    lists: AtomicU32,
    list_bytes: AtomicUsize,
    /// The different small squares that have had spaceships flying both ways.
    close_passes: AtomicUsize,
}

impl LaneCache {
    pub fn bytes(&self) -> usize {
        self.lanes.bytes() + self.lists.bytes() + self.counts.0.list_bytes.load(Relaxed)
    }

    pub fn limit_to(&self, bytes: usize) {
        self.most_bytes.store(bytes, Relaxed);
        self.is_full.store(false, Relaxed);
        self.check_size();
    }

    fn check_size(&self) {
        if self.bytes() > self.most_bytes.load(Relaxed) {
            self.is_full.store(true, Relaxed);
        }
    }

    pub fn is_full(&self) -> bool {
        self.is_full.load(Relaxed)
    }

    pub fn close_passes(&self) -> usize {
        self.counts.0.close_passes.load(Relaxed)
    }

    pub fn add_close_passes(&self, count: usize) {
        self.counts.0.close_passes.fetch_add(count, Relaxed);
    }

    #[inline(always)]
    pub fn known(&self, node: Id) -> Option<LaneSet> {
        NonZeroU32::new(self.lanes.get(node).load(Acquire)).map(LaneSet)
    }

    /// In order of axis and lane. A node that is not in flight has none.
    #[inline(always)]
    pub fn bands(&self, lanes: LaneSet) -> &[Band] {
        self.lists.get(lanes.0.get()).get().expect("a list is stored before its number is")
    }

    /// There are none if the node is not in flight along this axis.
    pub fn bands_along(&self, lanes: LaneSet, axis: Axis) -> &[Band] {
        let bands = self.bands(lanes);
        let start = bands.iter().take_while(|band| band.axis < axis).count();
        let count = bands[start..].iter().take_while(|band| band.axis == axis).count();
        &bands[start..start + count]
    }

    fn add_list(&self, list: Arc<[Band]>) -> LaneSet {
        let number = NonZeroU32::MIN.saturating_add(self.counts.0.lists.fetch_add(1, Relaxed));
        self.counts.0.list_bytes.fetch_add(size_of_val(&*list) + LIST_OVERHEAD, Relaxed);
        self.lists.get(number.get()).get_or_init(|| list);
        LaneSet(number)
    }
}

/// What one thread needs to add to a cache, which is always the same one.
pub(super) struct CacheWriter {
    kernel: Arc<Kernel>,
    workspace: Box<Workspace>,
    numbers: HashMap<Arc<[Band]>, LaneSet>,
    /// The list that is being made.
    found: Vec<Band>,
    recorded: usize,
}

impl CacheWriter {
    pub fn new(kernel: Arc<Kernel>) -> Self {
        Self { kernel, workspace: Workspace::new(), numbers: HashMap::new(), found: Vec::new(), recorded: 0 }
    }

    pub fn record_window(&mut self, cache: &LaneCache, node: Id, leaves: [&Rows; 4]) -> LaneSet {
        find_bands(&self.kernel, &mut self.workspace, leaves, &mut self.found);
        self.record_found(cache, node)
    }

    /// A square is in flight along the axes that suit all its parts.
    pub fn record_sum(&mut self, cache: &LaneCache, node: Id, parts: &[PlacedLanes]) -> LaneSet {
        self.found.clear();
        for axis in Axis::ALL {
            let start = self.found.len();
            for part in parts {
                let bands = cache.bands_along(part.lanes, axis);
                if bands.is_empty() {
                    self.found.truncate(start);
                    break;
                }
                self.found.extend(bands.iter().map(|band| band.placed_at(part.x, part.y)));
            }
        }
        join_bands(&mut self.found);
        if self.found.len() > MOST_BANDS {
            self.found.clear();
        }
        self.record_found(cache, node)
    }

    pub fn record_not_in_flight(&mut self, cache: &LaneCache, node: Id) -> LaneSet {
        self.found.clear();
        self.record_found(cache, node)
    }

    fn record_found(&mut self, cache: &LaneCache, node: Id) -> LaneSet {
        let lanes = self.numbers.get(self.found.as_slice()).copied().unwrap_or_else(|| {
            let list: Arc<[Band]> = self.found.as_slice().into();
            let lanes = cache.add_list(list.clone());
            self.numbers.insert(list, lanes);
            lanes
        });
        cache.lanes.get(node).store(lanes.0.get(), Release);
        self.recorded += 1;
        if self.recorded.is_multiple_of(SQUARES_PER_SIZE_CHECK) {
            cache.check_size();
        }
        lanes
    }
}

/// The length of the first segment. Each later one is as long as all before it.
const FIRST_SEGMENT_BITS: u32 = 8;
const SEGMENTS: usize = (u32::BITS - FIRST_SEGMENT_BITS + 1) as usize;

/// An endless array that any thread can use without a lock. Its items never move.
///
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
