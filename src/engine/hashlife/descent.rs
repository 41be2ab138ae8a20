//! Gosper's recursion: a square's future from the futures of nine overlapping squares, and then of four.
//!
//! A batch of squares of one level goes through each stage together, so that their waits for memory overlap and their
//! base cases fill the kernel's lanes.

use std::ops::Range;
use std::sync::Arc;

use super::base::BaseCase;
use super::shared::Access;
use super::squares::{four_of, middle_quarters, nine_of, straddling};
use super::step::{Reach, Step};
use super::store::{Halt, Id, Store, Writer, is_node};
use super::trail::{Call, Sequel, Trail};
use crate::engine::kernel::Kernel;

/// What all threads have in common.
pub(super) struct Common<B: BaseCase> {
    pub kernel: Arc<Kernel>,
    pub store: Store<B::Part>,
    pub step: Step,
}

/// What came of trying to take the next stage.
#[derive(PartialEq)]
pub(super) enum Turn {
    /// This many futures were found.
    Worked(usize),
    /// It has no work, or none until another thread has found a future that it has claimed.
    Idle,
}

/// One thread's way down the tree.
pub(super) struct Descent<B> {
    pub base: B,
    pub writer: Writer,
    pub trail: Trail,
    /// The quarters of the batch that is being begun.
    quarters: Vec<[Id; 4]>,
    squares: Vec<[Id; 4]>,
    /// The node that each of the squares became.
    joined: Vec<Id>,
    futures: Vec<Id>,
}

impl<B: BaseCase> Descent<B> {
    pub fn new(kernel: Arc<Kernel>, access: Access) -> Self {
        Self {
            base: B::new(kernel),
            writer: Writer::new(access),
            trail: Trail::new(),
            quarters: Vec::new(),
            squares: Vec::new(),
            joined: Vec::new(),
            futures: Vec::new(),
        }
    }

    /// Takes one batch through one stage. After a halt the trail is as it was.
    pub fn take_turn(&mut self, common: &Common<B>, largest_batch: usize) -> Result<Turn, Halt> {
        let Some(call) = self.trail.calls.last() else { return Ok(Turn::Idle) };
        if !call.waiting.is_empty() {
            self.begin_next(common, largest_batch).map(Turn::Worked)
        } else if self.trail.is_held_up(&common.store) {
            Ok(Turn::Idle)
        } else {
            self.conclude(common).map(Turn::Worked)
        }
    }

    /// Begins on some of the last call's waiting nodes.
    #[inline(always)]
    fn begin_next(&mut self, common: &Common<B>, largest_batch: usize) -> Result<usize, Halt> {
        let depth = self.trail.calls.len() - 1;
        let Call { level, reach, ref waiting, .. } = self.trail.calls[depth];
        let taken = waiting.start..waiting.end.min(waiting.start + largest_batch);
        let batch = match self.writer.access {
            Access::Shared => self.trail.claim(&common.store, taken.clone()),
            Access::Exclusive => taken.clone(),
        };
        let outcome = if batch.is_empty() { Ok(0) } else { self.begin(common, batch.clone(), level, reach) };
        match outcome {
            Ok(_) => self.trail.calls[depth].waiting.start = taken.end,
            Err(_) => self.trail.nodes[batch].iter().for_each(|&node| common.store.release(node)),
        }
        outcome
    }

    /// The first stage, which for the base case is the only one.
    #[inline(always)]
    fn begin(&mut self, common: &Common<B>, batch: Range<usize>, level: u32, reach: Reach) -> Result<usize, Halt> {
        let store = &common.store;
        let nodes = self.trail.nodes[batch.clone()].iter();
        self.quarters.clear();
        match reach {
            Reach::Full => self.quarters.extend(nodes.map(|&node| store.quarters(node))),
            Reach::Near => self.quarters.extend(nodes.map(|&key| store.quarters(store.quarters(key)[0]))),
        }
        if level == B::LEVEL {
            store.reserve(&mut self.writer, 0, batch.len())?;
            self.quarters.as_flattened().iter().for_each(|&leaf| store.prefetch_leaf(leaf));
            let generations = common.step.base_generations::<B>(reach);
            self.base.advance(store, &mut self.writer, &self.quarters, generations, &mut self.joined);
            return Ok(self.record(store, batch));
        }

        self.quarters.as_flattened().iter().for_each(|&quarter| store.prefetch_branch(quarter));
        let halves = common.step.halves(level, reach);
        if halves.runs_first {
            self.split(store, batch, level, halves.second)?;
        } else {
            self.crop(store, level)?;
            self.regroup(common, halves.second)?;
            self.push_joined(store, batch, level - 1, halves.second);
        }
        Ok(0)
    }

    /// Asks for the futures of the nine overlapping squares of each node.
    #[inline(always)]
    fn split(&mut self, store: &Store<B::Part>, batch: Range<usize>, level: u32, second: Reach) -> Result<(), Halt> {
        self.squares.clear();
        for &quarters in &self.quarters {
            self.squares.extend_from_slice(&straddling(store, quarters));
        }
        self.join_squares(store)?;
        let first = self.trail.nodes.len();
        for (&corners, &five) in self.quarters.iter().zip(self.joined.as_chunks().0) {
            self.trail.nodes.extend_from_slice(&nine_of(corners, five));
        }
        self.trail.push(store, first, level - 1, Reach::Full, batch, Sequel::Regroup(second));
        Ok(())
    }

    /// Leaves the middles of those nine squares in `futures`, as they are now.
    fn crop(&mut self, store: &Store<B::Part>, level: u32) -> Result<(), Halt> {
        self.squares.clear();
        for &quarters in &self.quarters {
            let corners = quarters.map(|quarter| store.quarters(quarter));
            self.squares.extend(nine_of(corners, straddling(store, quarters)));
        }
        if level - 1 == B::LEVEL {
            store.reserve(&mut self.writer, 0, self.squares.len())?;
            self.base.advance(store, &mut self.writer, &self.squares, 0, &mut self.joined);
        } else {
            self.squares.as_flattened().iter().for_each(|&quarter| store.prefetch_branch(quarter));
            for square in &mut self.squares {
                *square = middle_quarters(store, *square);
            }
            self.join_squares(store)?;
        }
        std::mem::swap(&mut self.futures, &mut self.joined);
        Ok(())
    }

    /// Goes on from the last call, whose parts have all been worked on.
    #[inline(always)]
    fn conclude(&mut self, common: &Common<B>) -> Result<usize, Halt> {
        let store = &common.store;
        let depth = self.trail.calls.len() - 1;
        let call = &self.trail.calls[depth];
        self.futures.clear();
        self.futures.extend(self.trail.nodes[call.parts.clone()].iter().copied().map(store.futures()));
        if !self.futures.iter().fold(true, |are_known, &future| are_known & is_node(future)) {
            self.trail.look_again(store);
            return Ok(0);
        }

        let batch = call.batch.clone();
        let level = call.level;
        match call.sequel {
            Sequel::Regroup(reach) => {
                self.regroup(common, reach)?;
                self.trail.pop();
                self.push_joined(store, batch, level, reach);
                Ok(0)
            }
            Sequel::Finish => {
                store.reserve(&mut self.writer, batch.len(), 0)?;
                store.join_all(&mut self.writer, self.futures.as_chunks().0, &mut self.joined);
                self.trail.pop();
                Ok(self.record(store, batch))
            }
            Sequel::Return => {
                self.trail.pop();
                Ok(0)
            }
        }
    }

    /// From each nine of `futures`, leaves four squares in `joined`, or their keys.
    #[inline(always)]
    fn regroup(&mut self, common: &Common<B>, reach: Reach) -> Result<(), Halt> {
        self.squares.clear();
        for &nine in self.futures.as_chunks().0 {
            self.squares.extend_from_slice(&four_of(nine));
        }
        self.join_squares(&common.store)?;
        if reach == Reach::Near {
            self.squares.clear();
            self.squares.extend(self.joined.iter().map(|&node| common.step.key(node)));
            self.join_squares(&common.store)?;
        }
        Ok(())
    }

    /// Asks for the futures that make up the batch's own.
    #[inline(always)]
    fn push_joined(&mut self, store: &Store<B::Part>, batch: Range<usize>, level: u32, reach: Reach) {
        let first = self.trail.nodes.len();
        self.trail.nodes.extend_from_slice(&self.joined);
        self.trail.push(store, first, level, reach, batch, Sequel::Finish);
    }

    #[inline(always)]
    fn join_squares(&mut self, store: &Store<B::Part>) -> Result<(), Halt> {
        store.reserve(&mut self.writer, self.squares.len(), 0)?;
        store.join_all(&mut self.writer, &self.squares, &mut self.joined);
        Ok(())
    }

    /// Has a batch remember `joined` as its futures, and says how many they are.
    #[inline(always)]
    fn record(&self, store: &Store<B::Part>, batch: Range<usize>) -> usize {
        for (&node, &future) in self.trail.nodes[batch].iter().zip(&self.joined) {
            store.set_future(node, future);
        }
        self.joined.len()
    }
}
