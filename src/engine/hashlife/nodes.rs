//! The store as `Shortcuts` see it, on whichever thread they run.

use fearless_simd::Level;

use super::layers::Layers;
use super::store::{Halt, Id, LeafPart, NOT_A_NODE, Store, Writer, is_node};

/// The bits of a quarter that are free to hold something other than a node.
const SPARE_BITS: u32 = NOT_A_NODE.trailing_zeros();

/// One thread's access to the nodes.
pub(in crate::engine) struct Nodes<'a, P: LeafPart> {
    store: &'a Store<P>,
    writer: &'a mut Writer,
}

impl<'a, P: LeafPart> Nodes<'a, P> {
    pub(super) fn new(store: &'a Store<P>, writer: &'a mut Writer) -> Self {
        Self { store, writer }
    }

    #[inline(always)]
    pub fn quarters(&self, node: Id) -> [Id; 4] {
        self.store.quarters(node)
    }

    /// The first part of a leaf.
    #[inline(always)]
    pub fn leaf(&self, node: Id) -> P {
        self.store.leaf(Level::baseline(), node, 0)
    }

    #[inline(always)]
    pub fn join(&mut self, quarters: [Id; 4]) -> Result<Id, Halt> {
        self.store.join(self.writer, quarters)
    }

    pub fn add_leaf(&mut self, parts: &[P]) -> Result<Id, Halt> {
        self.store.add_leaf(self.writer, parts)
    }

    /// A branch that can remember some layers for a node and a detail of up to 89 bits.
    pub fn key(&mut self, node: Id, detail: u128) -> Result<Id, Halt> {
        // The top bit tells it from the key of a near future.
        let detail = detail | 1 << (3 * SPARE_BITS - 1);
        // The marker covers the top bits of each word, which the next word holds.
        let word = |index: u32| NOT_A_NODE | (detail >> (index * SPARE_BITS)) as u32;
        self.join([node, word(0), word(1), word(2)])
    }

    pub fn remember(&mut self, key: Id, layers: Layers) -> Result<(), Halt> {
        let pair = self.join(layers.pair())?;
        self.store.set_future(key, pair);
        Ok(())
    }

    pub fn recall(&self, key: Id) -> Option<Layers> {
        let pair = self.store.future(key);
        is_node(pair).then(|| Layers::of_pair(self.quarters(pair)))
    }
}
