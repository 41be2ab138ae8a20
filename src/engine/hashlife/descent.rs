//! Gosper's recursion: a square's future from the futures of nine overlapping squares, and then of four.
//!
//! A batch of squares of one level goes through each stage together, so that their waits for memory overlap and their
//! base cases fill the kernel's lanes.

use std::ops::Range;
use std::sync::Arc;

use super::base::BaseCase;
use super::layers::Shortcuts;
use super::shared::Access;
use super::squares::{four_of, middle_quarters, nine_of, straddling};
use super::step::{Reach, Step};
use super::store::{Halt, Id, Store, Writer, is_node};
use super::trail::{Call, Goal, Sequel, Trail};
use crate::engine::kernel::Kernel;

/// A look for a shortcut that is broken off has taken about as long as finding so many futures.
const FUTURES_PER_LOOK: usize = 512;

/// What all threads have in common.
pub(super) struct Common<B: BaseCase> {
    pub kernel: Arc<Kernel>,
    pub store: Store<B::Part>,
    pub step: Step,
}

/// What came of trying to take the next stage.
#[derive(PartialEq)]
pub(super) enum Turn {
    /// This many futures were found, or as much work was done.
    Worked(usize),
    /// It has no work, or none until another thread has found a future that it has claimed.
    Idle,
}

/// What came of a batch's first stage.
pub(super) enum Start {
    /// This many futures were found, and the parts of the other nodes have been asked for.
    Made(usize),
    /// A look for a shortcut was broken off, and the batch has to be begun again.
    PutOff,
}

/// One thread's way down the tree.
pub(super) struct Descent<B: BaseCase> {
    pub base: B,
    pub writer: Writer,
    pub trail: Trail,
    /// Only for layered squares.
    pub shortcuts: Option<Box<dyn Shortcuts<B::Part>>>,
    /// The quarters of the batch that is being begun.
    pub quarters: Vec<[Id; 4]>,
    pub squares: Vec<[Id; 4]>,
    /// The node that each of the squares became.
    pub joined: Vec<Id>,
    pub futures: Vec<Id>,
}

impl<B: BaseCase> Descent<B> {
    pub fn new(kernel: Arc<Kernel>, access: Access) -> Self {
        Self {
            base: B::new(kernel),
            writer: Writer::new(access),
            trail: Trail::new(),
            shortcuts: None,
            quarters: Vec::new(),
            squares: Vec::new(),
            joined: Vec::new(),
            futures: Vec::new(),
        }
    }

    /// One for a thread that is to help this one.
    pub fn fork(&self, kernel: Arc<Kernel>) -> Self {
        let shortcuts = self.shortcuts.as_ref().map(|shortcuts| shortcuts.fork());
        Self { shortcuts, ..Self::new(kernel, Access::Shared) }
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
        let Call { goal, ref waiting, .. } = self.trail.calls[depth];
        let taken = waiting.start..waiting.end.min(waiting.start + largest_batch);
        let batch = match self.writer.access {
            Access::Shared => self.trail.claim(&common.store, taken.clone()),
            Access::Exclusive => taken.clone(),
        };
        let start = if batch.is_empty() { Ok(Start::Made(0)) } else { self.begin(common, batch.clone(), goal) };
        if let Ok(Start::Made(found)) = start {
            self.trail.calls[depth].waiting.start = taken.end;
            return Ok(found);
        }
        self.trail.nodes[batch].iter().for_each(|&node| common.store.release(node));
        start.and(Ok(FUTURES_PER_LOOK))
    }

    /// The first stage, which for the base case is the only one.
    #[inline(always)]
    fn begin(&mut self, common: &Common<B>, batch: Range<usize>, goal: Goal) -> Result<Start, Halt> {
        let store = &common.store;
        let nodes = self.trail.nodes[batch.clone()].iter();
        self.quarters.clear();
        match goal.reach {
            Reach::Full => self.quarters.extend(nodes.map(|&node| store.quarters(node))),
            Reach::Near => self.quarters.extend(nodes.map(|&key| store.quarters(store.quarters(key)[0]))),
        }
        if goal.is_layered {
            return self.begin_layered(common, batch, goal);
        }
        if goal.level > B::LEVEL {
            self.divide(common, batch, goal)?;
            return Ok(Start::Made(0));
        }
        store.reserve(&mut self.writer, 0, batch.len())?;
        self.quarters.as_flattened().iter().for_each(|&leaf| store.prefetch_leaf(leaf));
        let generations = common.step.base_generations::<B>(goal.reach);
        self.base.advance(store, &mut self.writer, &self.quarters, generations, &mut self.joined);
        Ok(Start::Made(self.record(store, batch)))
    }

    /// Asks for the futures of the parts of a batch, given its `quarters`.
    #[inline(always)]
    pub fn divide(&mut self, common: &Common<B>, batch: Range<usize>, goal: Goal) -> Result<(), Halt> {
        let store = &common.store;
        self.quarters.as_flattened().iter().for_each(|&quarter| store.prefetch_branch(quarter));
        let halves = common.step.halves(goal.level, goal.reach);
        let (reach, sequel) = if halves.runs_first {
            self.split(store)?;
            (Reach::Full, Sequel::Regroup(halves.second))
        } else {
            self.crop(store, goal.level)?;
            self.regroup(store)?;
            (halves.second, Sequel::Finish)
        };
        let goal = Goal { level: goal.level - 1, reach, ..goal };
        self.make_keys(common, goal)?;
        self.trail.push(store, &self.joined, goal, batch, sequel);
        Ok(())
    }

    /// Leaves the nine overlapping squares of each node in `joined`.
    #[inline(always)]
    fn split(&mut self, store: &Store<B::Part>) -> Result<(), Halt> {
        self.squares.clear();
        for &quarters in &self.quarters {
            self.squares.extend_from_slice(&straddling(store, quarters));
        }
        self.join_squares(store)?;
        self.futures.clear();
        for (&corners, &five) in self.quarters.iter().zip(self.joined.as_chunks().0) {
            self.futures.extend_from_slice(&nine_of(corners, five));
        }
        std::mem::swap(&mut self.futures, &mut self.joined);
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

        let Call { goal, ref batch, sequel, .. } = *call;
        let batch = batch.clone();
        if goal.is_layered {
            self.unpair_futures(store);
        }
        match sequel {
            Sequel::Regroup(reach) => {
                let goal = Goal { reach, ..goal };
                self.regroup(store)?;
                self.make_keys(common, goal)?;
                self.trail.pop();
                self.trail.push(store, &self.joined, goal, batch, Sequel::Finish);
                return Ok(0);
            }
            Sequel::Finish => {
                let squares = self.futures.as_chunks().0;
                store.reserve(&mut self.writer, squares.len(), 0)?;
                store.join_all(&mut self.writer, squares, &mut self.joined);
                if goal.is_layered {
                    self.pair_joined(store)?;
                }
            }
            Sequel::PairUp => self.pair_futures(store)?,
            Sequel::Return => {}
        }
        self.trail.pop();
        Ok(self.record(store, batch))
    }

    /// From each nine of `futures`, leaves four squares in `joined`.
    #[inline(always)]
    fn regroup(&mut self, store: &Store<B::Part>) -> Result<(), Halt> {
        self.squares.clear();
        for &nine in self.futures.as_chunks().0 {
            self.squares.extend_from_slice(&four_of(nine));
        }
        self.join_squares(store)
    }

    /// Replaces the squares in `joined` by the nodes that remember the wanted futures, if those are others.
    #[inline(always)]
    pub fn make_keys(&mut self, common: &Common<B>, goal: Goal) -> Result<(), Halt> {
        if goal.is_layered {
            self.pair_joined(&common.store)?;
        }
        if goal.reach == Reach::Near {
            self.squares.clear();
            self.squares.extend(self.joined.iter().map(|&node| common.step.key(node)));
            self.join_squares(&common.store)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn join_squares(&mut self, store: &Store<B::Part>) -> Result<(), Halt> {
        store.reserve(&mut self.writer, self.squares.len(), 0)?;
        store.join_all(&mut self.writer, &self.squares, &mut self.joined);
        Ok(())
    }

    /// Has a batch remember `joined` as its futures, and says how many they are.
    #[inline(always)]
    fn record(&self, store: &Store<B::Part>, batch: Range<usize>) -> usize {
        for (&node, &future) in self.trail.nodes[batch.clone()].iter().zip(&self.joined) {
            store.set_future(node, future);
        }
        batch.len()
    }
}
