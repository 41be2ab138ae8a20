//! Every system's block that can run here is tested here.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Level;

use super::atomic::{AtomicSlab, AtomicU32, load_four, store_four};
use super::heap::Heap;
use super::reserved::Reserved;
use super::{ALIGNMENT, Block, Slab, SystemBlock};

fn mark(index: usize) -> u8 {
    (index % 251) as u8 + 1
}

fn keeps_its_bytes_and_adds_zeroes<B: Block>() {
    let mut block = B::zeroed(1).ok().unwrap();
    let mut written = 0;
    // What else is allocated meanwhile makes a block move, and to differently aligned addresses.
    let mut obstacles = Vec::new();
    for bytes in (1..40).map(|step| step * 100).chain([300_000, 2 << 20, 3 << 20]) {
        obstacles.push(vec![1u8; bytes + 16]);
        assert!(block.grow(bytes).is_ok());
        assert_eq!(block.bytes().as_ptr().addr() % ALIGNMENT, 0);
        let (old, new) = block.bytes_mut()[..bytes].split_at_mut(written);
        assert!(old.iter().enumerate().all(|(index, &byte)| byte == mark(index)), "{bytes}");
        assert!(new.iter().all(|&byte| byte == 0), "{bytes}");
        for (index, byte) in new.iter_mut().enumerate() {
            *byte = mark(written + index);
        }
        written = bytes;
    }
    assert!(block.grow(isize::MAX as usize / 2).is_err());
    assert_eq!(block.bytes()[written - 1], mark(written - 1));
}

#[test]
fn a_block_keeps_its_bytes_when_it_grows_and_when_it_cannot() {
    keeps_its_bytes_and_adds_zeroes::<SystemBlock>();
    keeps_its_bytes_and_adds_zeroes::<Reserved>();
    keeps_its_bytes_and_adds_zeroes::<Heap>();
}

#[test]
fn a_large_reserved_block_grows_where_it_lies() {
    let mut block = Reserved::zeroed(1 << 20).ok().unwrap();
    let start = block.bytes().as_ptr();
    assert!(block.grow(256 << 20).is_ok());
    assert_eq!(block.bytes().as_ptr(), start);
}

#[test]
fn a_length_past_the_address_space_is_an_error() {
    assert!(Slab::<u64>::zeroed(usize::MAX / 4).is_err());
    assert!(Slab::<u64>::zeroed(1).ok().unwrap().grow(usize::MAX / 8 + 2).is_err());
}

#[test]
fn four_atomic_words_move_together_and_outlast_growth() {
    for level in [Level::baseline(), Level::new()] {
        let mut slab = AtomicSlab::<[AtomicU32; 7]>::zeroed(2).ok().unwrap();
        store_four::<2, _>(level, &slab[1], [1, 2, 3, u32::MAX]);
        assert!(slab.grow(1 << 20).is_ok() && slab.grow(usize::MAX / 64).is_err());
        assert_eq!(slab.len(), 1 << 20);
        assert_eq!(slab[1].each_ref().map(|word| word.load(Relaxed)), [0, 0, 1, 2, 3, u32::MAX, 0]);
        assert_eq!(load_four::<3, _>(level, &slab[1]), [2, 3, u32::MAX, 0]);
    }
}
