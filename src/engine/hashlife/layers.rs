//! Squares that are kept as two layers, for an engine that knows some of their futures without computing them.
//!
//! A *pair* is a branch whose first two quarters are the layers of a square, and whose future is the pair of that
//! square's. So pairs are claimed, lent and collected like any node. They go through the same stages too, as a list of
//! the main layers and then the backward ones, until they are small enough to be merged.

use std::ops::Range;

use super::base::BaseCase;
use super::descent::{Common, Descent, Start};
use super::nodes::Nodes;
use super::step::Reach;
use super::store::{EMPTY, Halt, Id, LeafPart, NOT_A_NODE, Store, is_node};
use super::trail::{Goal, Sequel};

/// The cells of a square are those of both nodes, which share none. Which node a cell is in affects only the speed.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) struct Layers {
    /// What flies forward, and all that is not known to fly.
    pub main: Id,
    pub backward: Id,
}

impl Layers {
    pub const EMPTY: Self = Self::unsorted(EMPTY);

    pub const fn unsorted(node: Id) -> Self {
        Self { main: node, backward: EMPTY }
    }

    pub(super) fn of_pair([main, backward, ..]: [Id; 4]) -> Self {
        Self { main, backward }
    }

    /// The quarters of the pair.
    pub(super) fn pair(self) -> [Id; 4] {
        if self == Self::EMPTY { [EMPTY; 4] } else { [self.main, self.backward, NOT_A_NODE, NOT_A_NODE] }
    }
}

/// A layered square whose future is wanted.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Query {
    pub square: Layers,
    pub level: u32,
    pub reach: Reach,
    /// Whether, failing a shortcut, all its cells have to be put on the main layer.
    pub merges: bool,
}

/// What came of looking for a shortcut.
pub(in crate::engine) enum Route {
    Future(Layers),
    /// There is none. These are the same cells.
    LongWay(Layers),
    /// The look was broken off, so that the thread can be stopped. The next gets further.
    Undecided,
}

/// One thread's means of finding futures without computing them.
pub(in crate::engine) trait Shortcuts<P: LeafPart>: Send + Sync {
    /// One for another thread.
    fn fork(&self) -> Box<dyn Shortcuts<P>>;

    /// Whether such squares are merged, and not divided.
    fn merges(&self, level: u32, reach: Reach) -> bool;

    fn route(&mut self, nodes: Nodes<P>, query: Query) -> Result<Route, Halt>;
}

impl<B: BaseCase> Descent<B> {
    /// `begin`, given the `quarters` of a batch of pairs.
    pub fn begin_layered(&mut self, common: &Common<B>, batch: Range<usize>, goal: Goal) -> Result<Start, Halt> {
        let store = &common.store;
        let Goal { level, reach, .. } = goal;
        let shortcuts = self.shortcuts.as_mut().expect("only an engine with shortcuts asks for layers");
        let merges = shortcuts.merges(level, reach);
        // Those that go the long way are moved to the front, which disturbs none that is yet to come.
        let mut long_way = Vec::with_capacity(batch.len());
        for (place, &pair) in batch.clone().zip(&self.quarters) {
            let key = self.trail.nodes[place];
            if is_node(store.future(key)) {
                continue;
            }
            let query = Query { square: Layers::of_pair(pair), level, reach, merges };
            match shortcuts.route(Nodes::new(store, &mut self.writer), query)? {
                Route::Future(future) => Nodes::new(store, &mut self.writer).remember(key, future)?,
                Route::LongWay(square) => {
                    self.trail.nodes.swap(place, batch.start + long_way.len());
                    long_way.push(square);
                }
                Route::Undecided => return Ok(Start::PutOff),
            }
        }

        let rest = batch.start..batch.start + long_way.len();
        let found = batch.len() - rest.len();
        if rest.is_empty() {
            return Ok(Start::Made(found));
        }
        let mains = long_way.iter().map(|square| square.main);
        if merges {
            let goal = Goal { is_layered: false, ..goal };
            self.joined.clear();
            self.joined.extend(mains);
            self.make_keys(common, goal)?;
            self.trail.push(store, &self.joined, goal, rest, Sequel::PairUp);
        } else {
            let layers = mains.chain(long_way.iter().map(|square| square.backward));
            self.quarters.clear();
            self.quarters.extend(layers.map(|node| store.quarters(node)));
            self.divide(common, rest, goal)?;
        }
        Ok(Start::Made(found))
    }

    /// Replaces the pairs in `futures` by their main layers, and then their backward ones.
    pub fn unpair_futures(&mut self, store: &Store<B::Part>) {
        for place in 0..self.futures.len() {
            let Layers { main, backward } = Layers::of_pair(store.quarters(self.futures[place]));
            self.futures[place] = main;
            self.futures.push(backward);
        }
    }

    /// The reverse, in `joined`.
    pub fn pair_joined(&mut self, store: &Store<B::Part>) -> Result<(), Halt> {
        let (mains, backwards) = self.joined.split_at(self.joined.len() / 2);
        self.squares.clear();
        self.squares.extend(mains.iter().zip(backwards).map(|(&main, &backward)| Layers { main, backward }.pair()));
        self.join_squares(store)
    }

    /// Leaves in `joined` the pairs that have `futures` as their only layers.
    pub fn pair_futures(&mut self, store: &Store<B::Part>) -> Result<(), Halt> {
        self.squares.clear();
        self.squares.extend(self.futures.iter().map(|&future| Layers::unsorted(future).pair()));
        self.join_squares(store)
    }
}
