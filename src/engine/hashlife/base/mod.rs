//! What differs between kinds of leaves: how they are stored, and how the smallest branches are advanced.

pub(super) mod bits;
pub(super) mod bytes;

use std::sync::Arc;

use super::store::{Halt, Id, LeafPart, Store, Writer};
use crate::engine::kernel::Kernel;
use crate::pattern::node::Rows;

/// The bottom of the recursion: from a square of four leaves to the leaf in its middle. Each thread has its own.
pub(in crate::engine) trait BaseCase: Send + Sync + 'static {
    type Part: LeafPart;
    /// The level of a branch of four leaves.
    const LEVEL: u32;
    /// The generations in which the border of such a branch spoils all but a leaf in its middle.
    const GENERATIONS: usize = 1 << (Self::LEVEL - 2);

    fn new(kernel: Arc<Kernel>) -> Self;

    fn parts_per_leaf(planes: usize) -> usize;

    /// Lists the middle of each square after at most `GENERATIONS`. Room for those leaves has been reserved.
    fn advance(
        &mut self,
        store: &Store<Self::Part>,
        writer: &mut Writer,
        squares: &[[Id; 4]],
        generations: usize,
        middles: &mut Vec<Id>,
    );

    /// The node for one of a pattern's 32 × 32 leaves.
    fn import(store: &Store<Self::Part>, writer: &mut Writer, planes: &[Rows]) -> Result<Id, Halt>;

    /// One plane of a node of 32 × 32 cells.
    fn export(store: &Store<Self::Part>, node: Id, plane: usize) -> Rows;
}
