//! The nodes, each stored once.

use std::mem::offset_of;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::{Pod, Zeroable};

use super::arena::{Arena, Hashed, Reserve};
use super::index::Probe;
use super::shared::{Access, prefetch_all};
use crate::engine::OutOfMemory;
use crate::engine::slab::prefetch;

/// A node. Leaves have the top bit set, so no two levels ever have the same four quarters.
pub(in crate::engine) type Id = u32;

/// The empty square of every level.
pub(in crate::engine) const EMPTY: Id = 0;
pub(super) const LEAF_BIT: Id = 1 << 31;
/// No node has a number from here on. Such words mark the branches that are not squares.
pub(super) const NOT_A_NODE: u32 = 0b11 << 30;
/// A future that has not been worked out.
pub(super) const UNKNOWN: u32 = u32::MAX;
/// A future that one of several threads is working out.
pub(super) const CLAIMED: u32 = UNKNOWN - 1;

#[inline(always)]
pub(super) fn is_node(word: u32) -> bool {
    word < NOT_A_NODE
}

/// A square that is made of four smaller ones, or else a key under which something is remembered.
///
/// | Kind | Quarters that are nodes | Told apart by |
/// |---|---|---|
/// | A square | All | |
/// | A pair of layers (`layers`) | The first two | |
/// | The key of a near future (`step`) | The first | The last is `NOT_A_NODE` itself |
/// | A key of the shortcuts' own (`nodes`) | The first | The last is not |
#[repr(C)]
pub(super) struct Branch {
    /// North-west, north-east, south-west, south-east.
    quarters: [Id; 4],
    /// The middle of the square after as many generations as a quarter of its side, or what a key stands for.
    /// Or `UNKNOWN`, or `CLAIMED`.
    future: AtomicU32,
}

#[inline(always)]
fn prefetch_branch(branch: *const Branch) {
    // A branch may lie across two cache lines.
    prefetch(branch);
    prefetch(branch.wrapping_byte_add(offset_of!(Branch, future)));
}

// SAFETY: integers, atomic or not, may be zero.
unsafe impl Zeroable for Branch {}

impl Hashed for Branch {
    #[inline(always)]
    fn hash(parts: &[Self]) -> u64 {
        hash_of(parts[0].quarters)
    }
}

/// What a leaf is made of, one or more times.
pub(in crate::engine) trait LeafPart: Hashed + Pod + Eq {
    fn is_blank(&self) -> bool;
}

/// The parts of a forest that can fill up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::engine) enum Part {
    Branches,
    Leaves,
}

/// Why work stopped before its end. It goes on from there when it is asked for again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::engine) enum Halt {
    Full(Part),
    /// What `Shortcuts` keep beside the forest has outgrown its share of the cap.
    ShortcutsFull,
    Stopped,
}

/// One of several squares that are being looked up together.
#[derive(Clone, Copy, Default)]
struct Search {
    probe: Probe,
    position: usize,
}

/// What one thread needs to add nodes to a store.
pub(in crate::engine) struct Writer {
    pub(super) access: Access,
    pub(super) branches: Reserve,
    pub(super) leaves: Reserve,
    searches: Vec<Search>,
    /// Of the leaves that are being added together.
    probes: Vec<Probe>,
}

impl Writer {
    pub(super) fn new(access: Access) -> Self {
        Self {
            access,
            branches: Reserve::default(),
            leaves: Reserve::default(),
            searches: Vec::new(),
            probes: Vec::new(),
        }
    }

    /// Takes the unused numbers of a thread that has stopped.
    pub(super) fn take_reserves(&mut self, other: &mut Self) {
        self.branches.absorb(std::mem::take(&mut other.branches));
        self.leaves.absorb(std::mem::take(&mut other.leaves));
    }
}

/// The nodes. Any number of threads can read them and add to them, each with a `Writer` of its own.
pub(in crate::engine) struct Store<P> {
    pub(super) branches: Arena<Branch>,
    pub(super) leaves: Arena<P>,
    /// How many make a leaf.
    pub parts: usize,
}

pub(super) const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
pub(super) const PI: u64 = 0x243F_6A88_85A3_08D3;

/// Both halves of a product.
#[inline(always)]
pub(super) fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
pub(super) fn hash_of(quarters: [Id; 4]) -> u64 {
    let [upper, lower]: [u64; 2] = bytemuck::cast(quarters);
    fold(upper ^ GOLDEN, lower ^ PI).wrapping_mul(GOLDEN)
}

/// Compares without a jump.
#[inline(always)]
fn differ(some: [Id; 4], others: [Id; 4]) -> bool {
    bytemuck::cast::<_, u128>(some) != bytemuck::cast::<_, u128>(others)
}

impl<P: LeafPart> Store<P> {
    pub fn new(parts: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { branches: Arena::new(4096, 1)?, leaves: Arena::new(512, parts)?, parts })
    }

    pub fn bytes(&self) -> usize {
        self.branches.bytes() + self.leaves.bytes()
    }

    #[inline(always)]
    fn branch(&self, node: Id) -> &Branch {
        self.branches.items.get(node as usize)
    }

    #[inline(always)]
    pub fn quarters(&self, node: Id) -> [Id; 4] {
        self.branch(node).quarters
    }

    #[inline(always)]
    pub fn future(&self, node: Id) -> Id {
        self.branch(node).future.load(Acquire)
    }

    /// `future`, for a loop.
    #[inline(always)]
    pub fn futures(&self) -> impl Fn(Id) -> Id {
        let branches = self.branches.items.view();
        move |node| branches.get(node as usize).future.load(Acquire)
    }

    #[inline(always)]
    pub fn set_future(&self, node: Id, future: Id) {
        self.branch(node).future.store(future, Release);
    }

    /// Says whether the future was unknown, and is now this thread's to work out.
    #[inline(always)]
    pub fn claim(&self, node: Id) -> bool {
        let future = &self.branch(node).future;
        future.load(Relaxed) == UNKNOWN && future.compare_exchange(UNKNOWN, CLAIMED, Relaxed, Relaxed).is_ok()
    }

    /// Takes back a claim, if there is one.
    pub fn release(&self, node: Id) {
        let _ = self.branch(node).future.compare_exchange(CLAIMED, UNKNOWN, Relaxed, Relaxed);
    }

    #[inline(always)]
    pub fn leaf(&self, node: Id) -> &[P] {
        self.leaves.item(node & !LEAF_BIT)
    }

    #[inline(always)]
    pub fn prefetch_branch(&self, node: Id) {
        prefetch_branch(self.branches.items.view().address(node as usize));
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, node: Id) {
        self.leaf(node).iter().for_each(prefetch_all);
    }

    /// Sees to it that a writer can add so many nodes.
    #[inline(always)]
    pub fn reserve(&self, writer: &mut Writer, branches: usize, leaves: usize) -> Result<(), Halt> {
        if !self.branches.reserve(&mut writer.branches, branches) {
            return Err(Halt::Full(Part::Branches));
        }
        if !self.leaves.reserve(&mut writer.leaves, leaves) {
            return Err(Halt::Full(Part::Leaves));
        }
        Ok(())
    }

    /// The branch that has these quarters.
    #[inline(always)]
    pub fn join(&self, writer: &mut Writer, quarters: [Id; 4]) -> Result<Id, Halt> {
        if quarters == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        self.reserve(writer, 1, 0)?;
        let probe = self.branches.index.searcher().probe(hash_of(quarters));
        Ok(self.intern_branch(&mut writer.branches, writer.access, quarters, probe))
    }

    /// Many joins, for which room has been reserved. Each loop asks for the memory that the next will read, so that
    /// the waits overlap. None jumps on what it finds, which follows no pattern.
    pub fn join_all(&self, writer: &mut Writer, squares: &[[Id; 4]], nodes: &mut Vec<Id>) {
        if writer.searches.len() < squares.len() {
            writer.searches.resize(squares.len(), Search::default());
        }
        nodes.clear();
        nodes.resize(squares.len(), EMPTY);
        let nodes = &mut nodes[..squares.len()];
        let searches = &mut writer.searches[..squares.len()];
        let index = self.branches.index.searcher();
        let branches = self.branches.items.view();

        // Nearly a third of all squares are empty.
        let mut occupied = 0;
        for (position, &quarters) in squares.iter().enumerate() {
            let probe = index.probe(hash_of(quarters));
            index.prefetch(probe);
            searches[occupied] = Search { probe, position };
            occupied += usize::from(differ(quarters, [EMPTY; 4]));
        }
        for search in &searches[..occupied] {
            let guess = index.guess(search.probe);
            prefetch_branch(branches.address(guess as usize));
            nodes[search.position] = guess;
        }
        let mut wrong = 0;
        for place in 0..occupied {
            let search = searches[place];
            let guessed = branches.get(nodes[search.position] as usize);
            searches[wrong] = search;
            wrong += usize::from(differ(guessed.quarters, squares[search.position]));
        }
        for &Search { probe, position } in &searches[..wrong] {
            nodes[position] = self.intern_branch(&mut writer.branches, writer.access, squares[position], probe);
        }
    }

    #[inline(always)]
    fn intern_branch(&self, reserve: &mut Reserve, access: Access, quarters: [Id; 4], probe: Probe) -> Id {
        let is_wanted = |node| self.quarters(node) == quarters;
        let branch = || std::iter::once(Branch { quarters, future: UNKNOWN.into() });
        self.branches.intern(probe, reserve, access, is_wanted, branch)
    }

    #[inline(always)]
    pub fn add_leaf(&self, writer: &mut Writer, parts: &[P]) -> Result<Id, Halt> {
        self.reserve(writer, 0, 1)?;
        let probe = self.leaves.index.searcher().probe(P::hash(parts));
        Ok(self.intern_leaf(writer, parts, probe))
    }

    /// Like `join_all`, given the parts of one leaf after another.
    #[inline(always)]
    pub fn add_leaves(&self, writer: &mut Writer, parts: &[P], leaves: &mut Vec<Id>) {
        let index = self.leaves.index.searcher();
        writer.probes.clear();
        for parts in parts.chunks(self.parts) {
            let probe = index.probe(P::hash(parts));
            index.prefetch(probe);
            writer.probes.push(probe);
        }
        for &probe in &writer.probes {
            self.prefetch_leaf(index.guess(probe));
        }
        leaves.clear();
        for (position, parts) in parts.chunks(self.parts).enumerate() {
            let probe = writer.probes[position];
            leaves.push(self.intern_leaf(writer, parts, probe));
        }
    }

    #[inline(always)]
    fn intern_leaf(&self, writer: &mut Writer, parts: &[P], probe: Probe) -> Id {
        if parts.iter().all(P::is_blank) {
            return EMPTY;
        }
        let is_wanted = |leaf| self.leaves.item(leaf) == parts;
        self.leaves.intern(probe, &mut writer.leaves, writer.access, is_wanted, || parts.iter().copied()) | LEAF_BIT
    }
}
