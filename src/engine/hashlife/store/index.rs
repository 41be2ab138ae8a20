//! An open-addressed table from the hashes of items to their numbers, which threads add to without a lock.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::{Mutex, PoisonError};

use super::parallel::{Access, for_all_chunks};
use crate::engine::OutOfMemory;
use crate::engine::pool::Pool;
use crate::engine::slab::atomic::{AtomicSlab, AtomicU32};
use crate::engine::slab::prefetch;

const BUCKET_LEN: usize = 4;
/// The index is at most half full, so few buckets overflow into the next.
const ITEMS_PER_BUCKET: usize = BUCKET_LEN / 2;
pub(in crate::engine) const BYTES_PER_ITEM: usize = size_of::<[u32; BUCKET_LEN]>() / ITEMS_PER_BUCKET;

/// Fewer are dealt sooner than other threads wake.
const FEWEST_SHARED_BUCKETS: usize = 1 << 13;

/// Marks an entry that is not in the bucket where its search begins.
const DISPLACED: u32 = 1 << 31;

/// Entries, which fill from the first and then never change. Each is zero, or else an item's number in as many
/// bits as that needs, under a tag. The tag is the bits of the item's hash that follow those which chose the bucket.
type Bucket = [AtomicU32; BUCKET_LEN];

/// Finds the items of an arena by their hashes.
pub(in crate::engine) struct Index {
    buckets: AtomicSlab<Bucket>,
    /// The bits of an entry that hold the item's number.
    number_bits: u32,
}

impl Index {
    pub fn new(capacity: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { buckets: AtomicSlab::zeroed(capacity / ITEMS_PER_BUCKET)?, number_bits: number_bits(capacity) })
    }

    /// Leaves the entries where they were, which is no longer where searches look for them.
    pub fn grow(&mut self, capacity: usize) -> Result<(), OutOfMemory> {
        self.buckets.grow(capacity / ITEMS_PER_BUCKET)?;
        self.number_bits = number_bits(capacity);
        Ok(())
    }

    /// Doubles the capacity, and deals each bucket's entries into two by the first bit of their tags. That runs through
    /// memory in order, unlike adding them again. It gives the items that still have to be added.
    pub fn double(&mut self, helpers: &Pool) -> Result<Vec<u32>, OutOfMemory> {
        let mut undealt = self.buckets.len();
        let old_number_bits = self.number_bits;
        self.grow(2 * undealt * ITEMS_PER_BUCKET)?;
        let displaced = Mutex::new(Vec::new());
        // The later half of the buckets goes where none is left to deal, so threads can share it.
        while undealt > 0 {
            let first = if undealt > FEWEST_SHARED_BUCKETS { undealt.div_ceil(2) } else { 0 };
            let threads = if first > 0 { helpers.threads + 1 } else { 1 };
            for_all_chunks(first..undealt, ((undealt - first) / threads).max(1), helpers, |buckets, _| {
                let items = self.deal(buckets, old_number_bits);
                displaced.lock().unwrap_or_else(PoisonError::into_inner).extend(items);
            });
            undealt = first;
        }
        Ok(displaced.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Deals each of some buckets into the two at twice its place, and gives the displaced items.
    fn deal(&self, dealt: Range<usize>, number_bits: u32) -> Vec<u32> {
        let buckets = &*self.buckets;
        let mut displaced = Vec::new();
        for bucket in dealt.rev() {
            let entries = buckets[bucket].each_ref().map(|slot| slot.load(Relaxed));
            let halves = &buckets[2 * bucket..][..2];
            halves.iter().flatten().for_each(|slot| slot.store(0, Relaxed));
            let mut filled = [0; 2];
            for entry in entries {
                if entry & DISPLACED != 0 {
                    displaced.push(entry & number_bits);
                    continue;
                }
                // Empty slots come last, so to deal them too is harmless and spares a jump.
                let half = (entry >> 30) as usize;
                let tag = ((entry & !number_bits) << 1) & !DISPLACED;
                halves[half][filled[half]].store(tag | (entry & number_bits), Relaxed);
                filled[half] += 1;
            }
        }
        displaced
    }

    pub fn bytes_to_move(&self) -> usize {
        self.buckets.bytes_to_move()
    }

    pub fn bucket_count(&self) -> usize {
        self.buckets.len()
    }

    pub fn clear(&self, buckets: Range<usize>) {
        for entry in self.buckets[buckets].as_flattened() {
            entry.store(0, Relaxed);
        }
    }

    #[inline(always)]
    pub fn searcher(&self) -> Searcher<'_> {
        Searcher { buckets: &self.buckets, number_bits: self.number_bits }
    }
}

/// Where the search for an item begins, and what its entry looks like.
#[derive(Clone, Copy, Default)]
pub(in crate::engine) struct Probe {
    home: u32,
    tag: u32,
}

/// A copy of an index's place and shape, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Searcher<'a> {
    buckets: &'a [Bucket],
    number_bits: u32,
}

impl Searcher<'_> {
    #[inline(always)]
    pub fn probe(self, hash: u64) -> Probe {
        let place = (hash >> 32) * self.buckets.len() as u64;
        Probe { home: (place >> 32) as u32, tag: place as u32 >> 1 & !self.number_bits }
    }

    #[inline(always)]
    fn after(self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    #[inline(always)]
    pub fn prefetch(self, probe: Probe) {
        prefetch(self.buckets.as_ptr().wrapping_add(probe.home as usize));
    }

    /// The item that is most likely wanted, or else 0. It takes no jump, since the answers follow no pattern.
    #[inline(always)]
    pub fn guess(self, probe: Probe) -> u32 {
        let entries = &self.buckets[probe.home as usize];
        // Only an entry with this tag is left as small as a number.
        let untagged = |slot: usize| entries[slot].load(Acquire) ^ probe.tag;
        let lesser = |a: u32, b: u32| select_unpredictable(a < b, a, b);
        let least = lesser(lesser(untagged(0), untagged(1)), lesser(untagged(2), untagged(3)));
        select_unpredictable(least <= self.number_bits, least, 0)
    }

    /// The item that is wanted. If there is none, `write_new` writes one and gives its number, which goes in the
    /// index unless another thread adds the same item first.
    #[inline(always)]
    pub fn find_or_add(
        self,
        probe: Probe,
        access: Access,
        is_wanted: impl Fn(u32) -> bool,
        write_new: impl Fn() -> u32,
    ) -> u32 {
        let mut bucket = probe.home as usize;
        let mut tag = probe.tag;
        loop {
            for slot in &self.buckets[bucket] {
                let mut entry = slot.load(Acquire);
                if entry == 0 {
                    let item = write_new();
                    match access.replace(slot, 0, tag | item) {
                        Ok(()) => return item,
                        Err(rival) => entry = rival,
                    }
                }
                let item = entry ^ tag;
                if item <= self.number_bits && is_wanted(item) {
                    return item;
                }
            }
            bucket = self.after(bucket);
            tag |= DISPLACED;
        }
    }

    /// Adds an item that is known to be missing.
    #[inline(always)]
    pub fn add(self, probe: Probe, item: u32, access: Access) {
        let mut bucket = probe.home as usize;
        let mut tag = probe.tag;
        loop {
            let slots = &self.buckets[bucket];
            let filled = slots.iter().map(|slot| usize::from(slot.load(Relaxed) != 0)).sum::<usize>();
            match slots.get(filled) {
                Some(slot) if access.replace(slot, 0, tag | item).is_ok() => return,
                Some(_) => {}
                None => {
                    bucket = self.after(bucket);
                    tag |= DISPLACED;
                }
            }
        }
    }
}

fn number_bits(capacity: usize) -> u32 {
    u32::MAX >> (capacity as u32 - 1).leading_zeros()
}
