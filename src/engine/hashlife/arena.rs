//! Numbered items with an open-addressed index from their hashes to their numbers.

use bytemuck::Pod;

use crate::engine::slab::{Slab, prefetch};
use crate::engine::{Control, OutOfMemory};
use crate::error::Result;

/// A set of item numbers.
#[derive(Default)]
pub(super) struct Marks {
    words: Vec<u64>,
    pub count: usize,
}

impl Marks {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { words: vec![0; capacity.div_ceil(64)], count: 0 }
    }

    #[inline(always)]
    pub fn contains(&self, item: u32) -> bool {
        self.words.get(item as usize / 64).is_some_and(|word| word >> (item % 64) & 1 == 1)
    }

    /// Says whether the item is new.
    pub fn insert(&mut self, item: u32) -> bool {
        let is_new = !self.contains(item);
        self.words[item as usize / 64] |= 1 << (item % 64);
        self.count += usize::from(is_new);
        is_new
    }
}

/// Item 0 is all zeroes and is never indexed.
pub(super) struct Arena<T> {
    pub items: Slab<T>,
    /// How many `T`s make an item.
    width: usize,
    /// A hash in the upper half and an item's number in the lower, or zero. Entries lie in the order of
    /// their hashes, so copying them to a new index runs through both from start to end.
    index: Slab<u64>,
    /// The items that the last collection kept. New ones go in the gaps, from `cursor` on.
    kept: Marks,
    cursor: u32,
    capacity: usize,
    room: usize,
}

/// How far a search of the index has come. It stays good while items are added.
#[derive(Clone, Copy)]
pub(super) struct Search {
    slot: u32,
    hash: u32,
}

/// The index is never more than two thirds full.
fn slots_for(capacity: usize) -> usize {
    capacity + capacity / 2
}

#[inline(always)]
fn home(hash: u32, slots: usize) -> usize {
    ((u64::from(hash) * slots as u64) >> 32) as usize
}

impl<T: Pod> Arena<T> {
    pub fn new(capacity: usize, width: usize) -> Result<Self, OutOfMemory> {
        let (items, index) = (Slab::zeroed(capacity * width)?, Slab::zeroed(slots_for(capacity))?);
        Ok(Self { items, width, index, kept: Marks::default(), cursor: 1, capacity, room: capacity - 1 })
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn room(&self) -> usize {
        self.room
    }

    pub fn used_bytes(&self) -> usize {
        (self.capacity - self.room) * self.bytes_per_item()
    }

    /// An item, its marks, and its share of the index and of the second index that a rebuild needs.
    pub fn bytes_per_item(&self) -> usize {
        self.width * size_of::<T>() + 1 + slots_for(2 * size_of::<u64>())
    }

    pub fn bytes(&self) -> usize {
        self.capacity * self.bytes_per_item()
    }

    /// Begins a search, and asks for the memory that it starts in.
    #[inline(always)]
    pub fn search(&self, hash: u32) -> Search {
        let slot = home(hash, self.index.len());
        prefetch(&self.index[slot]);
        Search { slot: slot as u32, hash }
    }

    /// Moves a search on to an item with its hash or to a vacancy, and gives that item or else 0.
    #[inline(always)]
    pub fn candidate(&self, search: &mut Search) -> u32 {
        loop {
            let entry = self.index[search.slot as usize];
            // One jump and not two, since neither answer follows a pattern.
            if entry.min((entry >> 32) ^ u64::from(search.hash)) == 0 {
                return entry as u32;
            }
            self.pass_over(search);
        }
    }

    #[inline(always)]
    fn pass_over(&self, search: &mut Search) {
        search.slot = if search.slot as usize + 1 == self.index.len() { 0 } else { search.slot + 1 };
    }

    /// Ends a search at the item that is wanted, or else at a vacancy.
    #[inline(always)]
    pub fn find(&self, mut search: Search, is_wanted: impl Fn(&[T], usize) -> bool) -> Result<u32, Search> {
        loop {
            match self.candidate(&mut search) {
                0 => return Err(search),
                item if is_wanted(&self.items, item as usize) => return Ok(item),
                _ => self.pass_over(&mut search),
            }
        }
    }

    /// The number for a new item, which the caller then writes. `None` if the arena is full.
    #[inline(always)]
    pub fn claim(&mut self, vacancy: Search) -> Option<u32> {
        self.room = self.room.checked_sub(1)?;
        while self.kept.contains(self.cursor) {
            self.cursor += 1;
        }
        let item = self.cursor;
        self.cursor += 1;
        self.index[vacancy.slot as usize] = u64::from(vacancy.hash) << 32 | u64::from(item);
        Some(item)
    }

    pub fn grow(&mut self, capacity: usize, control: &Control) -> Result<()> {
        let index = self.reindexed(capacity, |_| true, control)?;
        self.items.grow(capacity * self.width)?;
        (self.index, self.room, self.capacity) = (index, self.room + capacity - self.capacity, capacity);
        Ok(())
    }

    /// A new index of the items that are wanted. The arena is unchanged, so this can be cancelled.
    pub fn reindexed(&self, capacity: usize, wanted: impl Fn(u32) -> bool, control: &Control) -> Result<Slab<u64>> {
        let mut slab = Slab::<u64>::zeroed(slots_for(capacity))?;
        let index = &mut *slab;
        for entries in self.index.chunks(1 << 16) {
            control.poll()?;
            for &entry in entries.iter().filter(|&&entry| entry != 0 && wanted(entry as u32)) {
                let mut slot = home((entry >> 32) as u32, index.len());
                while index[slot] != 0 {
                    slot = if slot + 1 == index.len() { 0 } else { slot + 1 };
                }
                index[slot] = entry;
            }
        }
        Ok(slab)
    }

    /// Frees every item but the marked ones, given their index.
    pub fn keep_only(&mut self, kept: Marks, index: Slab<u64>) {
        (self.room, self.cursor) = (self.capacity - 1 - kept.count, 1);
        (self.kept, self.index) = (kept, index);
    }
}
