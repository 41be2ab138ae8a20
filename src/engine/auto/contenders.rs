//! The engines that `auto` chooses from, and what their cells tell about them before any has run.

use std::marker::PhantomData;
use std::sync::Arc;

use web_time::Instant;

use super::budget::Costs;
use crate::engine::Engine;
use crate::engine::cycles::CycleSkipping;
use crate::engine::hashlife::{BaseCase, HashLife};
use crate::engine::kernel::Kernel;
use crate::engine::streamlife::{self, StreamLife};
use crate::engine::tiled::Tiled;
use crate::pattern::Cells;
use crate::support::error::Result;

/// A smaller pattern is so quickly tried on both engines that guessing gains nothing.
const FEWEST_LEAVES_TO_GUESS: u64 = 2048;
/// A soup's ash has twice as many cells in a leaf. With fewer, the pattern is mostly signals and circuitry.
const SPARSE_CELLS_PER_LEAF: u128 = 16;
/// A third of what a leaf takes when it shares nothing.
const REPETITIVE_BYTES_PER_LEAF: u64 = 64;

/// All that `auto` knows of the world. Tests give it engines and a clock of their own.
pub(in crate::engine) trait Contenders: Send + Sync {
    fn now(&self) -> Instant;

    fn costs(&self) -> Costs;

    fn tiles(&self) -> Result<Box<dyn Engine>>;

    /// The kind of memoised tree that suits the cells.
    fn tree(&self, cells: &Cells) -> Result<Box<dyn Engine>>;

    /// Whether a tree that has run other cells is of that kind.
    fn is_right_tree(&self, _tree: &dyn Engine, _cells: &Cells) -> bool {
        true
    }

    /// Whether the tree is so likely to win that the tiles are not worth loading.
    fn favours_tree(&self, cells: &Cells) -> bool;
}

/// The real engines for a rule, on the system's clock.
pub(in crate::engine) struct FastEngines<B> {
    kernel: Arc<Kernel>,
    threads: usize,
    base: PhantomData<fn() -> B>,
}

impl<B> FastEngines<B> {
    pub fn new(kernel: Arc<Kernel>, threads: usize) -> Self {
        Self { kernel, threads, base: PhantomData }
    }
}

impl<B: BaseCase> Contenders for FastEngines<B> {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn costs(&self) -> Costs {
        Costs::of(&self.kernel)
    }

    fn tiles(&self) -> Result<Box<dyn Engine>> {
        Ok(CycleSkipping::boxed(Tiled::new(self.kernel.clone(), self.threads)?))
    }

    fn tree(&self, cells: &Cells) -> Result<Box<dyn Engine>> {
        if streamlife::suits(&self.kernel, cells) {
            return Ok(Box::new(StreamLife::new(self.kernel.clone(), self.threads)?));
        }
        Ok(Box::new(HashLife::<B>::new(self.kernel.clone(), self.threads)?))
    }

    fn is_right_tree(&self, tree: &dyn Engine, cells: &Cells) -> bool {
        (tree.name() == StreamLife::NAME) == streamlife::suits(&self.kernel, cells)
    }

    fn favours_tree(&self, cells: &Cells) -> bool {
        !self.kernel.is_bitwise() || looks_engineered(cells) || streamlife::suits(&self.kernel, cells)
    }
}

/// Whether a large pattern is sparse or repeats itself. Chaos does neither.
pub(super) fn looks_engineered(cells: &Cells) -> bool {
    let leaves = cells.occupied().leaves();
    if leaves < FEWEST_LEAVES_TO_GUESS {
        return false;
    }
    let is_sparse = cells.population() / SPARSE_CELLS_PER_LEAF < u128::from(leaves);
    is_sparse || cells.bytes_beyond(&Cells::default()) as u64 / REPETITIVE_BYTES_PER_LEAF < leaves
}
