//! The tiled engine: it computes every cell that may change, as fast as it can, and skips the rest.
//!
//! The plane is cut into tiles of 48 × 96 cells, and only those near live cells exist. Each has two buffers: the front
//! one holds the present, and the back one is written next.
//!
//! # A pass
//!
//! A change spreads by at most one cell a generation. So a tile with a border of eight cells from its neighbours holds
//! all that decides its next eight generations. That makes 64 × 112 cells, which is the kernel's window.
//!
//! A *pass* visits each tile that is awake. It gathers the window, runs up to eight generations there, and writes the
//! middle to the tile's back buffer. Then the buffers change places. Visits read only front buffers and write only
//! their own back buffer, so any number of threads can share a pass.
//!
//! # Sleep
//!
//! Most of an old pattern is blocks and blinkers, and should cost nothing. What a visit overwrites is the tile of two
//! passes ago, so it can see whether that is any different. If it is the same, and so is the border around it, then the
//! next pass would compute just what the last one did. That result is still in the other buffer. So the tile *sleeps*
//! until a change comes near, while its two buffers go on alternating. This covers still lifes and every period that
//! divides the generations of two passes.
//!
//! The same holds row by row. A visit computes only the rows near a change, and changes far apart in one tile get a
//! visit each.
//!
//! # Where things are
//!
//! `layout`, `tiles` and `arena` hold the tiles. A `pass` sorts its `visit`s into groups that fill the kernel's lanes,
//! and the `visitor` carries them out. `edge` deals with bounded grids.

mod arena;
mod convert;
mod edge;
mod layout;
mod outline;
mod pass;
mod plan;
mod surroundings;
mod tiles;
mod visit;
mod visitor;

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cycles::Fingerprint;
use super::kernel::{Kernel, Stride, dispatch};
use super::pool::Pool;
use super::{Control, Engine};
use crate::pattern::Cells;
use crate::support::error::Result;
use crate::support::geometry::Rect;
use arena::TileStore;
use layout::HALO;
use pass::{Buffers, Pass, Portions};
use visit::Visit;

/// With more tiles awake than this, they leave the cache between one pass and the next.
const MOST_CACHED_VISITS: usize = 750;

/// The engine.
pub(super) struct Tiled {
    kernel: Arc<Kernel>,
    arena: TileStore,
    buffers: Buffers,
    /// Those of the last pass, in the order of their tiles.
    visits: Vec<Visit>,
    odd: bool,
    /// The generations in the last pass.
    stride: u32,
    /// The passes to go until both buffers have been written at this stride. No tile may sleep before then.
    restless_passes: u8,
    /// Since the cells were loaded.
    steps: usize,
    pool: Pool,
}

impl Tiled {
    pub(super) fn new(kernel: Arc<Kernel>, threads: usize) -> Result<Self> {
        Ok(Self {
            arena: TileStore::new(kernel.planes, kernel.rule.topology)?,
            kernel,
            buffers: Buffers::new(),
            visits: Vec::new(),
            odd: false,
            stride: 0,
            restless_passes: 2,
            steps: 0,
            pool: Pool::new(threads),
        })
    }

    fn run_passes(&mut self, wanted: u64, control: &Control, shared: bool) -> Result<u64> {
        // Across a joined edge only one ring of cells is known.
        let longest = if self.kernel.rule.topology.joins_edges() { 1 } else { HALO as u64 };
        // Handing a step to the pool and back takes two wake-ups, so shared ones grow longer. The first stay
        // short, since `auto` chooses its engine between steps.
        self.steps = self.steps.saturating_add(1);
        let most_visits =
            Portions::of(&self.kernel).per_step * if shared { self.steps.min(4 * self.pool.threads) } else { 1 };
        let mut done = 0;
        let mut visits = 0;
        while done < wanted && visits < most_visits {
            let stride = longest.min(wanted - done);
            match self.pass(stride as u32, control, shared) {
                Ok(()) => done += stride,
                Err(error) => {
                    self.restless_passes = 2;
                    // Whatever stopped this pass will stop the first of the next step, too.
                    return if done == 0 { Err(error) } else { Ok(done) };
                }
            }
            visits += self.visits.len();
            if self.visits.is_empty() {
                break;
            }
        }
        Ok(done)
    }

    fn pass(&mut self, stride: u32, control: &Control, shared: bool) -> Result<()> {
        if stride != self.stride {
            self.stride = stride;
            self.restless_passes = 2;
        }
        if self.restless_passes > 0 {
            self.arena.wake_all(control)?;
            self.restless_passes -= 1;
        }
        self.arena.take_awake(&mut self.visits);

        let (tiles, back) = self.arena.split();
        let pass = Pass {
            kernel: &self.kernel,
            tiles,
            stride: Stride { generations: stride as usize, odd: self.odd },
            outgrows_cache: self.visits.len() > MOST_CACHED_VISITS,
            control,
        };
        let least_shared = Portions::of(&self.kernel).least_shared;
        if shared && self.visits.len() >= least_shared {
            let share = (self.visits.len() / (8 * self.pool.threads)).clamp(least_shared / 2, 512);
            pass.visit_in_parallel(&mut self.visits, back, 0, share)?;
        } else {
            pass.visit_all(&mut self.visits, back, 0, &mut self.buffers)?;
        }
        self.arena.settle(&self.visits, control)?;
        self.odd ^= stride % 2 == 1;
        Ok(())
    }

    /// Whether every tile sleeps, so that the universe repeats every two passes for ever.
    fn is_asleep(&self) -> bool {
        self.restless_passes == 0 && self.arena.is_asleep()
    }
}

impl Engine for Tiled {
    fn load(&mut self, cells: &Cells, odd: bool, control: &Control) -> Result<()> {
        self.odd = odd;
        self.restless_passes = 2;
        self.steps = 0;
        self.visits.clear();
        self.arena.clear()?;
        self.arena.write(cells, control)
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        control.poll()?;
        // A pass cannot be taken up again, so one that outlasts every deadline would never be finished.
        let control = &control.without_deadline();
        if self.is_asleep() && *wanted >= BigUint::from(2 * self.stride) {
            return Ok(wanted - wanted % (2 * self.stride));
        }
        if self.arena.is_mostly_vacant() {
            self.arena = self.arena.compacted(control)?;
            self.restless_passes = 2;
        }
        let wanted = wanted.to_u64().unwrap_or(u64::MAX);
        let expected_visits = if self.restless_passes > 0 { self.arena.len() } else { self.visits.len() };
        let done = if self.pool.threads > 1 && expected_visits >= Portions::of(&self.kernel).least_shared {
            self.pool.start()?.install(|| self.run_passes(wanted, control, true))
        } else {
            self.run_passes(wanted, control, false)
        };
        done.map(BigUint::from)
    }

    fn cells(&self) -> Cells {
        self.arena.read()
    }

    fn population(&self) -> u128 {
        dispatch!(self.kernel.level, _simd => self.arena.tiles.population()).into()
    }

    fn bounds(&self) -> Option<Rect> {
        self.arena.tiles.bounds()
    }

    fn bytes(&self) -> usize {
        self.arena.bytes()
    }

    fn name(&self) -> &'static str {
        "tiled"
    }
}

impl Fingerprint for Tiled {
    fn fingerprint(&self) -> u64 {
        self.arena.tiles.fingerprint()
    }
}
