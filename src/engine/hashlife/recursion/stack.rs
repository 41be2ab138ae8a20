//! One thread's call stack, kept as data.
//!
//! So the recursion uses none of the thread's own stack, however deep it goes. It can also stop between any two stages
//! and lose nothing, and another thread can take over some of its calls' nodes.

use std::ops::Range;

use super::step::Reach;
use crate::engine::hashlife::store::{CLAIMED, EMPTY, Id, LeafPart, Store, UNKNOWN};

/// Repeats among a call's parts are found through a table of this size. One that is missed only costs time.
const PLACES: usize = 4096;

/// What happens once the results of a call's parts are known.
#[derive(Clone, Copy)]
pub(in crate::engine) enum Continuation {
    /// Each nine make four squares, whose results of this reach are wanted next.
    Regroup(Reach),
    /// Each four make the result of a node of the batch.
    Finish,
    /// Each is that of a layered square of the batch, whose layers were merged.
    PairUp,
    /// They were asked for from outside, or stolen.
    Return,
}

/// Which results of which squares are wanted.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Goal {
    pub level: u32,
    pub reach: Reach,
    /// Whether the nodes are pairs of layers.
    pub is_layered: bool,
}

impl Goal {
    /// A result is found from others of lower rank.
    pub fn rank(self) -> u32 {
        2 * self.level + u32::from(self.is_layered)
    }
}

/// One call of the recursion, for the results of some nodes. The ranges are places in `CallStack::nodes`.
pub(in crate::engine) struct Call {
    pub goal: Goal,
    pub parts: Range<usize>,
    /// The distinct parts that nobody has begun on.
    pub waiting: Range<usize>,
    /// The nodes that these are the parts of.
    pub batch: Range<usize>,
    pub continuation: Continuation,
    /// A part whose result another thread has claimed, or else `EMPTY`.
    awaited: Id,
}

/// Nodes whose results an idle thread finds for a busy one.
pub(in crate::engine) struct StolenWork {
    pub nodes: Vec<Id>,
    pub goal: Goal,
}

/// The calls, from the highest rank down.
pub(in crate::engine) struct CallStack {
    pub calls: Vec<Call>,
    /// Each call's parts, and then those of them whose results were unknown.
    pub nodes: Vec<Id>,
    /// By the low bits of a node, where it may be in the list that is being made.
    places: Box<[u16; PLACES]>,
}

impl CallStack {
    pub fn new() -> Self {
        Self { calls: Vec::new(), nodes: Vec::new(), places: Box::new([0; _]) }
    }

    pub fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }

    /// Drops the work, and the claims with it.
    pub fn abandon(&mut self, store: &Store<impl LeafPart>) {
        for call in self.calls.drain(..) {
            self.nodes[call.batch].iter().for_each(|&node| store.release(node));
        }
        self.nodes.clear();
    }

    /// Begins on some results, ahead of any other work.
    pub fn request(&mut self, store: &Store<impl LeafPart>, nodes: &[Id], goal: Goal) {
        self.push(store, nodes, goal, 0..0, Continuation::Return);
    }

    /// Whether the last call has to wait for another thread.
    #[inline(always)]
    pub fn is_held_up(&self, store: &Store<impl LeafPart>) -> bool {
        self.calls.last().is_some_and(|call| store.result(call.awaited) == CLAIMED)
    }

    /// For a last call whose results are not all known, since it left some to other threads.
    pub fn look_again(&mut self, store: &Store<impl LeafPart>) {
        let depth = self.calls.len() - 1;
        let parts = self.calls[depth].parts.clone();
        let claimed = self.nodes[parts.clone()].iter().rfind(|&&node| store.result(node) == CLAIMED);
        self.calls[depth].awaited = claimed.copied().unwrap_or(EMPTY);
        self.calls[depth].waiting = self.list_unknown(store, parts);
    }

    /// Claims those of some waiting nodes that no other thread has, and moves them to the front.
    #[inline(always)]
    pub fn claim(&mut self, store: &Store<impl LeafPart>, places: Range<usize>) -> Range<usize> {
        let mut end = places.start;
        for place in places.clone() {
            if store.claim(self.nodes[place]) {
                self.nodes.swap(place, end);
                end += 1;
            }
        }
        places.start..end
    }

    /// Adds a call for the results of a batch's parts.
    #[inline(always)]
    pub fn push(
        &mut self,
        store: &Store<impl LeafPart>,
        parts: &[Id],
        goal: Goal,
        batch: Range<usize>,
        continuation: Continuation,
    ) {
        let first = self.nodes.len();
        self.nodes.extend_from_slice(parts);
        let parts = first..self.nodes.len();
        let waiting = self.list_unknown(store, parts.clone());
        self.calls.push(Call { goal, parts, waiting, batch, continuation, awaited: EMPTY });
    }

    /// Drops the last call.
    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(call) = self.calls.pop() {
            self.nodes.truncate(call.parts.start);
        }
    }

    /// Lists after the last call's parts those whose results are unknown, and says where.
    #[inline(always)]
    fn list_unknown(&mut self, store: &Store<impl LeafPart>, parts: Range<usize>) -> Range<usize> {
        self.nodes.resize(parts.end + parts.len(), 0);
        let (nodes, unknown) = self.nodes.split_at_mut(parts.end);
        let result_of = store.results();
        // The loop has no jumps, since the answers follow no pattern.
        let mut listed = 0;
        for &node in &nodes[parts.start..] {
            unknown[listed] = node;
            listed += usize::from(result_of(node) == UNKNOWN);
        }
        let distinct = drop_repeats(&mut unknown[..listed], &mut self.places);
        self.nodes.truncate(parts.end + distinct);
        parts.end..parts.end + distinct
    }

    /// Gives up half of the waiting nodes of the highest call that has enough of them.
    pub fn give_away(&mut self, is_enough: impl Fn(&Call) -> bool) -> Option<StolenWork> {
        let call = self.calls.iter_mut().find(|call| is_enough(call))?;
        // Neighbours in the list are neighbours in space, so each half has few of the other's parts.
        let lent = call.waiting.start + call.waiting.len() / 2..call.waiting.end;
        call.waiting.end = lent.start;
        Some(StolenWork { nodes: self.nodes[lent].to_vec(), goal: call.goal })
    }
}

/// Moves the first copy of each node to the front, and says how many they are. What `places` holds is only a hint, and
/// is checked against the list, so it need never be cleared.
#[inline(always)]
fn drop_repeats(nodes: &mut [Id], places: &mut [u16; PLACES]) -> usize {
    let mut distinct = 0;
    for index in 0..nodes.len() {
        let node = nodes[index];
        let hint = &mut places[node as usize % PLACES];
        nodes[distinct] = node;
        let earlier = usize::from(*hint).min(distinct);
        let first_place = if nodes[earlier] == node { earlier } else { distinct };
        *hint = first_place as u16;
        distinct += usize::from(first_place == distinct);
    }
    distinct
}
