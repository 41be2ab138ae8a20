//! Engines with set costs, and a clock that only they move.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::engine::auto::Candidate::{Gpu, HashLife, StreamLife, Tiles};
use crate::engine::auto::*;

/// The seconds that an engine would need in all to reach a generation.
type Curve = fn(f64) -> f64;

/// A made-up pattern, as the engines see it.
#[derive(Clone, Copy)]
pub(super) struct Workload {
    pub tiles: Curve,
    /// For a tree that has learnt the pattern.
    pub tree: Curve,
    /// If it differs from HashLife's.
    pub streamlife: Option<Curve>,
    pub gpu: Option<Curve>,
    pub gpu_errs: bool,
    /// What a new tree needs on top of that for its first generations.
    pub learning: Curve,
    /// The side of the pattern at a generation, in leaves.
    pub side: fn(f64) -> f64,
    pub population: fn(f64) -> f64,
    pub first_choice: Candidate,
    /// For each candidate, the generation from which it is out of memory.
    pub fits_until: [f64; 4],
    /// The generation from which the pattern is mostly glider streams.
    pub streams_from: f64,
    /// The generation at which any engine finds a cycle.
    pub cycle_from: f64,
}

/// What the engines and the test share.
#[derive(Clone, Debug, Default)]
pub(super) struct World {
    pub seconds: f64,
    generation: f64,
    pub leader: Option<Candidate>,
    loads: [usize; 4],
    trees_alive: usize,
}

impl World {
    pub fn loads(&self, candidate: Candidate) -> usize {
        self.loads[candidate as usize]
    }
}

/// Makes the engines, and tells the time.
#[derive(Clone)]
struct Fakes {
    workload: Workload,
    epoch: Instant,
    world: Arc<Mutex<World>>,
}

impl Fakes {
    fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    fn cells_at(&self, generation: f64) -> Cells {
        let side = 32 * (self.workload.side)(generation) as i64;
        Cells::filled(Rect::spanning((0, 0), (side - 1, side - 1)))
    }
}

impl Candidates for Fakes {
    fn now(&self) -> Instant {
        self.epoch + Duration::from_secs_f64(self.world().seconds)
    }

    fn runs(&self, candidate: Candidate) -> bool {
        candidate != Gpu || self.workload.gpu.is_some()
    }

    fn create(&self, kind: Candidate, _: &Cells) -> Result<Box<dyn Engine>> {
        self.world().trees_alive += usize::from(kind.is_tree());
        Ok(Box::new(Fake { fakes: self.clone(), kind, generation: 0.0, covered: 0.0, invested: 0.0 }))
    }

    fn first_choice(&self, _: &Cells) -> Candidate {
        self.workload.first_choice
    }

    fn has_streams(&self, _: &Cells) -> bool {
        self.world().generation >= self.workload.streams_from
    }

    fn leaf_pace(&self) -> f64 {
        50e-9
    }
}

/// Steps as the real engines do: a steady one a little at a time, and a tree twice as far each time.
struct Fake {
    fakes: Fakes,
    kind: Candidate,
    generation: f64,
    covered: f64,
    /// The time that a tree has put into a step that was stopped.
    invested: f64,
}

impl Drop for Fake {
    fn drop(&mut self) {
        self.fakes.world().trees_alive -= usize::from(self.kind.is_tree());
    }
}

impl Engine for Fake {
    fn load(&mut self, cells: &Cells, _: bool, control: &Control) -> Result<()> {
        assert!(control.deadline.is_none());
        let mut world = self.fakes.world();
        world.seconds += 1e-6 * cells.occupied().leaves() as f64;
        world.loads[self.kind as usize] += 1;
        self.generation = world.generation;
        Ok(())
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        let workload = self.fakes.workload;
        if self.generation >= workload.fits_until[self.kind as usize] {
            return Err(control.out_of_memory());
        }
        if self.generation >= workload.cycle_from {
            return Ok(wanted.clone());
        }
        let generations = real(wanted).min(if self.kind.is_tree() { self.covered.max(32.0) } else { 32.0 });
        let rise = |curve: Curve, from: f64| curve(from + generations) - curve(from);
        let curve = match self.kind {
            Tiles => workload.tiles,
            Gpu => workload.gpu.unwrap(),
            HashLife => workload.tree,
            StreamLife => workload.streamlife.unwrap_or(workload.tree),
        };
        let mut seconds = rise(curve, self.generation);
        if self.kind.is_tree() {
            seconds += rise(workload.learning, self.covered) - self.invested;
            let allowed = control.deadline.map(|deadline| deadline.saturating_duration_since(self.fakes.now()));
            if let Some(allowed) = allowed.map(|allowed| allowed.as_secs_f64() + 1e-6)
                && allowed < seconds
            {
                self.invested += allowed;
                self.fakes.world().seconds += allowed;
                return Err(crate::Error::cancelled());
            }
        }
        self.fakes.world().seconds += seconds;
        self.invested = 0.0;
        self.generation += generations;
        self.covered += generations;
        Ok((generations as u64).into())
    }

    fn cells(&self) -> Cells {
        let mut cells = self.fakes.cells_at(self.generation);
        if self.kind == Gpu && self.fakes.workload.gpu_errs {
            cells.set_state((5, 5), 0);
        }
        cells
    }

    fn population(&self) -> u128 {
        (self.fakes.workload.population)(self.generation) as u128
    }

    fn bytes(&self) -> usize {
        0
    }

    fn name(&self) -> &'static str {
        "fake"
    }
}

/// How the caller asks for the generations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Asking {
    AtOnce,
    /// With a deadline 30 ms after each call, as a page does.
    InSlices,
    OneByOne,
}

/// Runs `auto` to a goal.
pub(super) fn run(workload: Workload, goal: u64, asking: Asking) -> Result<World> {
    let fakes = Fakes { workload, epoch: Instant::now(), world: Arc::default() };
    let unhurried = Control { cancel: &AtomicBool::new(false), deadline: None, memory: usize::MAX };
    let mut auto = Auto::new(fakes.clone())?;
    auto.load(&fakes.cells_at(0.0), false, &unhurried)?;
    let mut generation = 0;
    while generation < goal {
        let wanted = if asking == Asking::OneByOne { 1 } else { goal - generation };
        let deadline = (asking == Asking::InSlices).then(|| fakes.now() + Duration::from_millis(30));
        match auto.step(&wanted.into(), &Control { deadline, ..unhurried }) {
            Ok(done) => generation += done.to_u64().unwrap(),
            Err(error) if deadline.is_some() && error.kind() == ErrorKind::Cancelled => {}
            Err(error) => return Err(error),
        }
        let mut world = fakes.world();
        world.generation = generation as f64;
        world.leader = Some(auto.leader);
        let is_as_expected = world.seconds < 1e3 && world.trees_alive == usize::from(auto.leader.is_tree());
        drop(world);
        assert!(is_as_expected, "the run is endless, or a tree that lost is still there");
    }
    Ok(fakes.world().clone())
}
