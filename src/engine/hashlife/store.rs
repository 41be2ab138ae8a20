//! The nodes, each stored once.

use bytemuck::{Pod, Zeroable};
use hashbrown::HashMap;
use num_bigint::BigUint;

use super::arena::Arena;
use crate::engine::OutOfMemory;
use crate::pattern::node::Rows;

/// A node. Leaves have the top bit set, so no two levels ever have the same four quarters.
pub(super) type Id = u32;

/// The empty square of every level.
pub(super) const EMPTY: Id = 0;
pub(super) const LEAF_BIT: Id = 1 << 31;
pub(super) const UNKNOWN: Id = Id::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Branch {
    pub quarters: [Id; 4],
    /// The middle of the square after as many generations as a quarter of its side.
    pub future: Id,
}

/// The parts of the store that can fill up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Branches,
    Leaves,
    NearFutures,
}

/// Why the recursion unwound.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    Full(Part),
    Stopped,
}

pub(super) struct Store {
    pub branches: Arena<Branch>,
    /// A leaf is one `Rows` for each plane.
    pub leaves: Arena<Rows>,
    pub planes: usize,
    /// The futures of the nodes that are too large for the present step to be their natural one.
    pub near_futures: HashMap<Id, Id>,
    step: BigUint,
    /// Past this much in use, garbage is collected between steps even though the cap is far away.
    pub comfortable_bytes: usize,
}

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
const PI: u64 = 0x243F_6A88_85A3_08D3;

#[inline(always)]
fn hash_of(quarters: [Id; 4]) -> u32 {
    let [upper, lower]: [u64; 2] = bytemuck::cast(quarters);
    (fold(upper ^ GOLDEN, lower ^ PI).wrapping_mul(GOLDEN) >> 32) as u32
}

impl Store {
    pub fn new(planes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            branches: Arena::new(4096, 1)?,
            leaves: Arena::new(512, planes)?,
            planes,
            near_futures: HashMap::new(),
            step: BigUint::ZERO,
            comfortable_bytes: 1 << 30,
        })
    }

    pub fn bytes(&self) -> usize {
        self.branches.bytes() + self.leaves.bytes() + self.near_futures.allocation_size()
    }

    pub fn set_step(&mut self, generations: &BigUint) {
        if self.step != *generations {
            self.step.clone_from(generations);
            self.near_futures = HashMap::new();
        }
    }

    #[inline(always)]
    pub fn branch(&self, node: Id) -> &Branch {
        &self.branches.items[node as usize]
    }

    #[inline(always)]
    pub fn leaf(&self, node: Id) -> &[Rows] {
        &self.leaves.items[(node & !LEAF_BIT) as usize * self.planes..][..self.planes]
    }

    #[inline(always)]
    pub fn join(&mut self, quarters: [Id; 4]) -> Result<Id, Halt> {
        self.join_hashed(quarters, hash_of(quarters))
    }

    /// Several joins at once, so that their cache misses overlap.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, squares: [[Id; 4]; N]) -> Result<[Id; N], Halt> {
        let hashes = squares.map(hash_of);
        hashes.iter().for_each(|&hash| self.branches.prefetch_slot(hash));
        let mut nodes = [EMPTY; N];
        for index in 0..N {
            nodes[index] = self.join_hashed(squares[index], hashes[index])?;
        }
        Ok(nodes)
    }

    #[inline(always)]
    fn join_hashed(&mut self, quarters: [Id; 4], hash: u32) -> Result<Id, Halt> {
        if quarters == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        self.branches.find(hash, |branches, node| branches[node].quarters == quarters).or_else(|vacancy| {
            let node = self.branches.claim(vacancy).ok_or(Halt::Full(Part::Branches))?;
            self.branches.items[node as usize] = Branch { quarters, future: UNKNOWN };
            Ok(node)
        })
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, planes: &[Rows]) -> Result<Id, Halt> {
        let (mut hash, mut any) = (0, 0);
        for rows in planes {
            let words: [[u64; 2]; 8] = bytemuck::cast(*rows);
            let keys = (1..).map(|index: u64| GOLDEN.wrapping_mul(index));
            let mixed = words.iter().zip(keys).map(|([a, b], key)| fold(a ^ key, b ^ key.rotate_left(29) ^ PI));
            hash = mixed.fold(hash, u64::wrapping_add).wrapping_mul(GOLDEN);
            any |= rows.iter().fold(0, |any, row| any | row);
        }
        if any == 0 {
            return Ok(EMPTY);
        }
        let count = planes.len();
        let found = self.leaves.find((hash >> 32) as u32, |leaves, leaf| leaves[leaf * count..][..count] == *planes);
        let leaf = found.or_else(|vacancy| {
            let leaf = self.leaves.claim(vacancy).ok_or(Halt::Full(Part::Leaves))?;
            self.leaves.items[leaf as usize * count..][..count].copy_from_slice(planes);
            Ok(leaf)
        })?;
        Ok(leaf | LEAF_BIT)
    }
}
