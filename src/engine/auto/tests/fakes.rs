//! Engines with set costs, and a clock that only they move.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::engine::auto::budget::Costs;
use crate::engine::auto::*;

/// The seconds that an engine would need in all to reach a generation.
type Curve = fn(f64) -> f64;

/// A made-up pattern, as the engines see it.
#[derive(Clone, Copy)]
pub(super) struct Workload {
    pub tiles: Curve,
    /// For a tree that has learnt the pattern.
    pub tree: Curve,
    /// What a new tree needs on top of that for its first generations.
    pub learning: Curve,
    /// The side of the pattern at a generation, in leaves.
    pub side: fn(f64) -> f64,
    pub population: fn(f64) -> f64,
    pub favours_tree: bool,
    /// The generations from which the tiles and the tree are out of memory.
    pub tiles_fit_until: f64,
    pub tree_fits_until: f64,
}

/// What the engines and the test share.
#[derive(Default)]
struct World {
    seconds: f64,
    generation: f64,
    tile_loads: usize,
    tree_loads: usize,
    trees_alive: usize,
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

    fn engine(&self, is_tree: bool) -> Result<Box<dyn Engine>> {
        self.world().trees_alive += usize::from(is_tree);
        Ok(Box::new(Fake { fakes: self.clone(), is_tree, generation: 0.0, covered: 0.0, invested: 0.0 }))
    }

    fn cells_at(&self, generation: f64) -> Cells {
        let side = 32 * (self.workload.side)(generation) as i64;
        Cells::filled(Rect::spanning((0, 0), (side - 1, side - 1)))
    }
}

impl Contenders for Fakes {
    fn now(&self) -> Instant {
        self.epoch + Duration::from_secs_f64(self.world().seconds)
    }

    fn costs(&self) -> Costs {
        Costs::WITH_CIRCUITS
    }

    fn tiles(&self) -> Result<Box<dyn Engine>> {
        self.engine(false)
    }

    fn tree(&self, _: &Cells) -> Result<Box<dyn Engine>> {
        self.engine(true)
    }

    fn favours_tree(&self, _: &Cells) -> bool {
        self.workload.favours_tree
    }
}

/// Steps as the real engines do: the tiles a little at a time, and the tree twice as far each time.
struct Fake {
    fakes: Fakes,
    is_tree: bool,
    generation: f64,
    covered: f64,
    /// The time that the tree has put into a step that was stopped.
    invested: f64,
}

impl Drop for Fake {
    fn drop(&mut self) {
        self.fakes.world().trees_alive -= usize::from(self.is_tree);
    }
}

impl Engine for Fake {
    fn load(&mut self, cells: &Cells, _: bool, control: &Control) -> Result<()> {
        assert!(control.deadline.is_none());
        let mut world = self.fakes.world();
        world.seconds += 1e-6 * cells.occupied().leaves() as f64;
        world.tree_loads += usize::from(self.is_tree);
        world.tile_loads += usize::from(!self.is_tree);
        self.generation = world.generation;
        Ok(())
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        let workload = self.fakes.workload;
        if self.generation >= if self.is_tree { workload.tree_fits_until } else { workload.tiles_fit_until } {
            return Err(control.out_of_memory());
        }
        let generations = real(wanted).min(if self.is_tree { self.covered.max(32.0) } else { 32.0 });
        let rise = |curve: Curve, from: f64| curve(from + generations) - curve(from);
        let mut seconds = rise(workload.tiles, self.generation) * work_of(generations) / generations;
        if self.is_tree {
            seconds = rise(workload.tree, self.generation) + rise(workload.learning, self.covered) - self.invested;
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
        self.fakes.cells_at(self.generation)
    }

    fn population(&self) -> u128 {
        (self.fakes.workload.population)(self.generation) as u128
    }

    fn bytes(&self) -> usize {
        0
    }

    fn name(&self) -> &'static str {
        if self.is_tree { "tree" } else { "tiles" }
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

/// How a run went.
#[derive(Debug)]
pub(super) struct Outcome {
    pub seconds: f64,
    pub leader: &'static str,
    pub tile_loads: usize,
    pub tree_loads: usize,
}

/// Runs `auto` to a goal.
pub(super) fn run(workload: Workload, goal: u64, asking: Asking) -> Result<Outcome> {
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
        let is_as_expected = world.seconds < 1e3 && world.trees_alive == usize::from(auto.name() == "tree");
        drop(world);
        assert!(is_as_expected, "the run is endless, or a tree that lost is still there");
    }
    let world = fakes.world();
    Ok(Outcome {
        seconds: world.seconds,
        leader: auto.name(),
        tile_loads: world.tile_loads,
        tree_loads: world.tree_loads,
    })
}
