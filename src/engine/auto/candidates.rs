//! The engines that `auto` chooses from, and what the cells tell about them before any has run.

use std::marker::PhantomData;
use std::sync::Arc;

use web_time::Instant;

use crate::engine::cycles::CycleSkipping;
use crate::engine::hashlife::{self, BaseCase, HashLife, LargeBitBase};
use crate::engine::kernel::Kernel;
use crate::engine::streamlife::{self, StreamLife};
use crate::engine::tiled::Tiled;
use crate::engine::{Engine, gpu};
use crate::pattern::Cells;
use crate::support::error::Result;

/// A smaller pattern is so quickly tried on both engines that guessing gains nothing.
const FEWEST_LEAVES_TO_GUESS: u64 = 2048;
/// A soup's ash has twice as many cells in a leaf. With fewer, the pattern is mostly signals and circuitry.
const SPARSE_CELLS_PER_LEAF: u128 = 16;
/// A third of what a leaf takes when it shares nothing.
const REPETITIVE_BYTES_PER_LEAF: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::engine) enum Candidate {
    Tiles,
    Gpu,
    HashLife,
    StreamLife,
}

impl Candidate {
    pub fn is_tree(self) -> bool {
        matches!(self, Self::HashLife | Self::StreamLife)
    }
}

/// All that `auto` knows of the world. Tests give it engines and a clock of their own.
pub(in crate::engine) trait Candidates: Send + Sync {
    fn now(&self) -> Instant;

    /// Whether the engine can run the rule, on this machine.
    fn runs(&self, candidate: Candidate) -> bool;

    /// An empty engine that suits the cells.
    fn create(&self, candidate: Candidate, cells: &Cells) -> Result<Box<dyn Engine>>;

    /// The tiles, unless a tree is so likely to win that they are not worth loading.
    fn first_choice(&self, cells: &Cells) -> Candidate;

    /// Whether the cells are mostly glider streams that StreamLife can run.
    fn has_streams(&self, cells: &Cells) -> bool;

    /// About how many seconds a generation of a leaf takes on tiles that are all awake.
    fn leaf_pace(&self) -> f64;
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

impl<B: BaseCase> Candidates for FastEngines<B> {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn runs(&self, candidate: Candidate) -> bool {
        match candidate {
            Candidate::Tiles => true,
            Candidate::Gpu => gpu::is_worth_trying(&self.kernel.rule),
            Candidate::HashLife => hashlife::objection_to(&self.kernel.rule).is_none(),
            Candidate::StreamLife => streamlife::objection_to(&self.kernel.rule).is_none(),
        }
    }

    fn create(&self, candidate: Candidate, cells: &Cells) -> Result<Box<dyn Engine>> {
        let kernel = self.kernel.clone();
        Ok(match candidate {
            Candidate::Tiles => CycleSkipping::boxed(Tiled::new(kernel, self.threads)?),
            Candidate::Gpu => gpu::create(kernel, self.threads),
            Candidate::HashLife if self.kernel.is_bitwise() && !is_sparse_or_repetitive(cells) => {
                Box::new(HashLife::<LargeBitBase>::new(kernel, self.threads)?)
            }
            Candidate::HashLife => Box::new(HashLife::<B>::new(kernel, self.threads)?),
            Candidate::StreamLife => Box::new(StreamLife::new(kernel, self.threads)?),
        })
    }

    fn first_choice(&self, cells: &Cells) -> Candidate {
        if self.has_streams(cells) {
            Candidate::StreamLife
        } else if self.runs(Candidate::HashLife) && (!self.kernel.is_bitwise() || looks_engineered(cells)) {
            Candidate::HashLife
        } else {
            Candidate::Tiles
        }
    }

    fn has_streams(&self, cells: &Cells) -> bool {
        streamlife::suits(&self.kernel, cells)
    }

    fn leaf_pace(&self) -> f64 {
        if self.kernel.is_bitwise() { 50e-9 } else { 3e-6 }
    }
}

/// Whether a pattern is too large to be tried on both engines, and is likely to suit a tree.
pub(super) fn looks_engineered(cells: &Cells) -> bool {
    cells.occupied().leaves() >= FEWEST_LEAVES_TO_GUESS && is_sparse_or_repetitive(cells)
}

/// Large circuitry is one or the other. Chaos and debris are neither.
fn is_sparse_or_repetitive(cells: &Cells) -> bool {
    let leaves = cells.occupied().leaves();
    let is_sparse = cells.population() / SPARSE_CELLS_PER_LEAF < u128::from(leaves);
    is_sparse || cells.bytes_beyond(&Cells::default()) as u64 / REPETITIVE_BYTES_PER_LEAF < leaves
}
