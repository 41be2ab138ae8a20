//! The engines that run a rule, and the one interface that they share.
//!
//! An [`Engine`] is loaded with cells, takes steps towards a goal, and gives the cells back. It chooses the length of
//! each step itself, so the caller loops until the goal is reached. While it works it obeys a [`Control`]: a cancel
//! flag, a deadline and a memory cap. After any error it still holds the last generation that it finished.
//!
//! All engines give the same cells, and differ only in speed. `create` picks one from the rule and the options. Each
//! module opens by explaining its method, and they are easiest to read in this order: `reference`, `kernel`, `tiled`,
//! `hashlife`, `streamlife`, `gpu`, `auto`.

mod auto;
mod bytewise;
mod cycles;
#[cfg_attr(not(feature = "gpu"), path = "gpu/absent.rs")]
mod gpu;
mod hashlife;
mod kernel;
#[cfg(test)]
mod lookup_tests;
mod narrowed;
mod pool;
mod reference;
mod slab;
mod soup;
mod streamlife;
#[cfg(test)]
mod tests;
mod tiled;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use num_bigint::BigUint;
use web_time::Instant;

use crate::pattern::Cells;
use crate::rule::{Period, Rule};
use crate::support::error::{Error, ErrorKind, Remedy, Result};
use crate::support::geometry::Rect;
use auto::{Auto, FastEngines};
use cycles::CycleSkipping;
#[cfg(all(feature = "gpu", feature = "gui"))]
pub(crate) use gpu::Device as GpuDevice;
use kernel::Kernel;
pub(crate) use kernel::SimdLevel;
pub(crate) use soup::{Cluster, SoupBatch, SoupField, Stamp};
use tiled::Tiled;

/// Which algorithm runs a [`Universe`](crate::Universe). The choice never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineKind {
    /// Moves between the fast engines as the pattern changes.
    #[default]
    Auto,
    /// Bit-parallel tiles: fastest on chaos, and runs every rule and grid.
    Tiled,
    /// A memoised quadtree: fastest on regular patterns and distant generations.
    Hashlife,
    /// A plain set of cells: slow, and simple enough to trust.
    Reference,
    /// HashLife that keeps opposing glider streams apart: fastest on self-constructing patterns such as Gemini.
    Streamlife,
    /// Tiles on a graphics card, for large chaotic patterns. It needs the feature `gpu`, and an adapter.
    Gpu,
}

/// How a [`Universe`](crate::Universe) runs. None of this changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The algorithm.
    pub engine: EngineKind,
    /// The most threads to use; `None` is one for each core. No more than eight for each core are started.
    pub threads: Option<usize>,
    /// A hard cap on the engine's memory, in bytes; `None` is half of what the machine, or the cgroup, has.
    pub memory: Option<usize>,
    pub(crate) simd: SimdLevel,
}

impl Options {
    pub(crate) fn check_rule(&self, rule: &Rule) -> Result<()> {
        if rule.automaton().fills_empty_space() && !rule.topology.is_finite() {
            let name = rule.unbounded();
            return Err(Error::unsupported(format!(
                "{name} brings empty space to life, so it needs a finite grid, as in {name}:T200,200"
            )));
        }
        let (name, objection) = match (self.engine, backend_for(rule)) {
            (EngineKind::Hashlife, Some(backend)) => ("hashlife", (backend.hashlife_objection)(rule)),
            (EngineKind::Hashlife, None) => ("hashlife", Some("this family of rules")),
            (EngineKind::Streamlife, _) => ("streamlife", streamlife::objection_to(rule)),
            (EngineKind::Gpu, _) => ("gpu", gpu::objection_to(rule)),
            _ => return Ok(()),
        };
        match objection {
            Some(objection) => {
                Err(Error::unsupported(format!("the {name} engine cannot run {objection}; use auto or tiled")))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn thread_count(&self) -> usize {
        /// Idle threads look for work, and many more than there are cores leave no time for doing it.
        const MOST_THREADS_PER_CORE: usize = 8;
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.threads.unwrap_or(*CORES).clamp(1, MOST_THREADS_PER_CORE * *CORES)
    }

    pub(crate) fn memory_cap(&self) -> usize {
        static HALF_OF_ALL: LazyLock<usize> = LazyLock::new(|| {
            crate::support::memory::available()
                .map_or(2 << 30, |total| usize::try_from(total / 2).unwrap_or(usize::MAX / 2))
        });
        self.memory.unwrap_or_else(|| *HALF_OF_ALL)
    }
}

/// What an engine obeys while it works.
#[derive(Clone, Copy)]
pub(crate) struct Control<'a> {
    pub cancel: &'a AtomicBool,
    /// Passing the deadline is reported as a cancellation.
    pub deadline: Option<Instant>,
    pub memory: usize,
}

impl<'a> Control<'a> {
    pub fn new(cancel: &'a AtomicBool, options: &Options) -> Self {
        Self { cancel, deadline: None, memory: options.memory_cap() }
    }

    /// For work that would be lost if it were broken off. It can still be cancelled.
    pub fn without_deadline(&self) -> Self {
        Self { deadline: None, ..*self }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    pub fn poll(&self) -> Result<()> {
        let late = || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if self.is_cancelled() || late() { Err(Error::cancelled()) } else { Ok(()) }
    }

    fn check_memory(&self, bytes: u128) -> Result<()> {
        if bytes > self.memory as u128 { Err(self.out_of_memory()) } else { Ok(()) }
    }

    fn cap_in_words(&self) -> String {
        let kibibytes = self.memory as f64 / 1024.0;
        if kibibytes < 1024.0 { format!("{kibibytes:.0} KiB") } else { format!("{:.0} MiB", kibibytes / 1024.0) }
    }

    fn out_of_memory(&self) -> Error {
        let cause = format!("the pattern does not fit in the memory limit of {}", self.cap_in_words());
        Error::new(ErrorKind::Memory, cause).with_remedy(Remedy::RaiseMemoryCap)
    }
}

/// The system refused memory that the cap allowed.
struct OutOfMemory;

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::new(ErrorKind::Memory, "the pattern does not fit in the memory that the system will give")
    }
}

pub(crate) trait Engine: Send + Sync {
    /// Replaces the cells. `odd` is the parity of their generation. After an error, load again before any other use.
    fn load(&mut self, cells: &Cells, odd: bool, control: &Control) -> Result<()>;

    /// Advances by at least one and at most `wanted` generations, and says how many that was.
    /// After an error the engine still holds the generation that it held before.
    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint>;

    /// Takes steps until exactly so many generations are done.
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Result<()> {
        let mut to_go = generations.clone();
        while to_go > BigUint::ZERO {
            to_go -= self.step(&to_go.clone(), control)?;
        }
        Ok(())
    }

    fn cells(&self) -> Cells;

    /// An engine may know this sooner than it could give the cells.
    fn population(&self) -> u128 {
        self.cells().population()
    }

    /// An engine may know this sooner, too.
    fn bounds(&self) -> Option<Rect> {
        self.cells().bounds()
    }

    /// The memory that counts against the cap.
    fn bytes(&self) -> usize;

    fn name(&self) -> &'static str;
}

/// The fast engines of some families of rules.
struct Backend {
    runs: fn(&Rule) -> bool,
    /// What HashLife cannot run in one of those rules, if anything.
    hashlife_objection: fn(&Rule) -> Option<&'static str>,
    /// Makes the engine that the options name, which is never the reference.
    create: fn(Rule, &Options) -> Result<Box<dyn Engine>>,
}

/// The first that runs a rule is used. A rule that none runs is left to the reference engine.
const BACKENDS: &[Backend] = &[
    // Bit planes.
    Backend {
        runs: |rule| rule.turns()[0].life_like().is_some(),
        hashlife_objection: hashlife::objection_to,
        create: on_tiles_or_tree::<hashlife::BitBase>,
    },
    // Sums over a range, and Margolus blocks.
    Backend { runs: bytewise::runs, hashlife_objection: bytewise::hashlife_objection, create: bytewise::create },
    // Any other rule of the 3 × 3 square, looked up cell by cell.
    Backend {
        runs: |rule| rule.range() == 1 && rule.period() == Period::UNIFORM && !rule.automaton().fills_empty_space(),
        hashlife_objection: hashlife::objection_to,
        create: narrowed::Narrowed::where_possible,
    },
];

fn backend_for(rule: &Rule) -> Option<&'static Backend> {
    BACKENDS.iter().find(|backend| (backend.runs)(rule))
}

/// An empty engine for a rule, or the reason why the one asked for cannot run it.
pub(crate) fn create(rule: Rule, options: &Options) -> Result<Box<dyn Engine>> {
    options.check_rule(&rule)?;
    match backend_for(&rule) {
        Some(backend) if options.engine != EngineKind::Reference => (backend.create)(rule, options),
        _ => Ok(CycleSkipping::boxed(reference::Reference::new(rule))),
    }
}

fn on_tiles_or_tree<B: hashlife::BaseCase>(rule: Rule, options: &Options) -> Result<Box<dyn Engine>> {
    let kernel = Arc::new(Kernel::new(rule, options.simd));
    Ok(match options.engine {
        EngineKind::Hashlife => Box::new(hashlife::HashLife::<B>::new(kernel, options.thread_count())?),
        EngineKind::Streamlife => Box::new(streamlife::StreamLife::new(kernel, options.thread_count())?),
        EngineKind::Gpu => gpu::open_device().map(|()| gpu::create(kernel, options.thread_count()))?,
        EngineKind::Auto => Box::new(Auto::new(FastEngines::<B>::new(kernel, options.thread_count()))?),
        _ => CycleSkipping::boxed(Tiled::new(kernel, options.thread_count())?),
    })
}
