//! Tiles of one byte a cell, for the rules that a 3 × 3 circuit cannot run: Larger than Life, triangular and Margolus
//! rules. For those rules `tiled` and `auto` both mean this engine.
//!
//! A `visit` to a tile copies its cells and their border into a `window`, takes a *verdict* on each cell, which says
//! whether it is born or survives, and writes the new states. For a Margolus rule the verdict is a look-up of the
//! cell's block (`blocks`).
//!
//! For the others it takes a count of neighbours (`counter`), of which a large range has thousands. Running sums make
//! that cheap. If each place in a row holds the sum of all cells up to it, then any stretch of the row is the
//! difference of two places. Summing down the columns as well makes any rectangle a matter of its four corners.
//! `stencil` does the same for other shapes, so all but circles and listed ones cost the same for each cell at any
//! range.
//!
//! A generation is written over the one of two generations before. Where those two were equal all around a cell, its
//! next state is already in place. So only the surroundings of what differed are computed, and still lifes and period 2
//! cost nothing. That holds for rules that alternate, too.

mod blocks;
mod buffer;
mod counter;
mod lanes;
mod stencil;
#[cfg(test)]
mod tests;
mod tiles;
mod visit;
mod window;

use std::sync::Mutex;

use fearless_simd::Level;
use hashbrown::HashMap;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::cycles::{CycleSkipping, Fingerprint};
use super::pool::Pool;
use super::{Control, Engine, Options};
use crate::pattern::Cells;
use crate::rule::Rule;
use crate::rule::margolus::MargolusRule;
use crate::rule::range::RangeRule;
use crate::support::error::Result;
use crate::support::geometry::{Rect, coordinate_limit_error};
use tiles::{ByteTile, ByteTiles, Layout, Place, union};
use visit::{Generation, Judge, TileUpdate};
use window::TileWindow;

/// A few milliseconds of work for one thread.
const CELLS_PER_STEP: u64 = 8 << 20;
/// What a visit costs beyond its cells, and a generation beyond its visits.
const OVERHEAD_IN_CELLS: u64 = 2048;
/// With fewer cells in a generation, waking other threads costs more than it saves.
const LEAST_SHARED_CELLS: u64 = 200_000;
/// Empty tiles that are kept for a pattern that moves.
const MOST_SPARE_TILES: usize = 16;

/// The engine, which goes by the name `tiled` too.
struct Bytewise {
    rule: Rule,
    judge: Judge,
    /// How far a cell sees.
    reach: i64,
    level: Level,
    front: ByteTiles,
    /// The generation before the front one.
    back: ByteTiles,
    spare: Vec<ByteTile>,
    odd: bool,
    /// Boxes around the cells that differ from those of two generations ago.
    changed: Vec<Rect>,
    /// The generations to go until `changed` is known. Until then, all cells count as changed.
    restless: u8,
    /// How many cells the last generation computed.
    cost: u64,
    /// One for each thread that has been needed.
    windows: Vec<TileWindow>,
    pool: Pool,
}

pub(super) fn runs(rule: &Rule) -> bool {
    hashlife_objection(rule).is_some()
}

pub(super) fn hashlife_objection(rule: &Rule) -> Option<&'static str> {
    let [first, _] = rule.turns();
    let range = first.family::<RangeRule>().map(|_| "Larger than Life or triangular rules");
    range.or(first.family::<MargolusRule>().map(|_| "Margolus rules"))
}

pub(super) fn create(rule: Rule, options: &Options) -> Result<Box<dyn Engine>> {
    Ok(CycleSkipping::boxed(Bytewise::new(rule, options)))
}

impl Bytewise {
    fn new(rule: Rule, options: &Options) -> Self {
        let reach = rule.range().into();
        let layout = Layout::new(reach, rule.topology);
        Self {
            rule,
            judge: Judge::new(&rule),
            reach,
            level: options.simd.detected(),
            front: ByteTiles::new(layout),
            back: ByteTiles::new(layout),
            spare: Vec::new(),
            odd: false,
            changed: Vec::new(),
            restless: 2,
            cost: 0,
            windows: vec![TileWindow::default()],
            pool: Pool::new(options.thread_count()),
        }
    }

    fn run(&mut self, wanted: u64, shared: bool, control: &Control) -> Result<u64> {
        let most_cells = CELLS_PER_STEP * if shared { 2 * self.pool.threads as u64 } else { 1 };
        let mut done = 0;
        let mut cells = 0;
        while done < wanted && cells < most_cells {
            if let Err(error) = self.advance(shared, control) {
                self.forget_past();
                // Whatever stopped this generation will stop the first of the next step, too.
                return if done == 0 { Err(error) } else { Ok(done) };
            }
            done += 1;
            cells += self.cost;
        }
        Ok(done)
    }

    fn forget_past(&mut self) {
        self.back.by_place.clear();
        self.restless = 2;
    }

    fn advance(&mut self, shared: bool, control: &Control) -> Result<()> {
        let mut visits = self.plan(control)?;
        self.cost = visits.iter().map(|visit| visit.work.area() as u64 + OVERHEAD_IN_CELLS).sum();
        self.cost += OVERHEAD_IN_CELLS;
        let generation = Generation {
            judge: &self.judge,
            last_state: self.rule.last_state(),
            level: self.level,
            front: &self.front,
            odd: self.odd,
            control,
        };
        if shared {
            let queue = Mutex::new(visits.iter_mut());
            let next = || queue.lock().expect("taking from the queue does not panic").next();
            self.windows.par_iter_mut().try_for_each(|window| {
                std::iter::from_fn(next).try_for_each(|visit| generation.visit(visit, window))
            })?;
        } else {
            visits.iter_mut().try_for_each(|visit| generation.visit(visit, &mut self.windows[0]))?;
        }

        self.changed.clear();
        for TileUpdate { place, tile, changed, .. } in visits {
            self.changed.extend(changed);
            match tile.occupied {
                Some(cells) if !Rect::EVERYTHING.encloses(cells) => return Err(coordinate_limit_error()),
                Some(_) => drop(self.back.by_place.insert(place, tile)),
                None if self.spare.len() < MOST_SPARE_TILES => self.spare.push(tile),
                None => {}
            }
        }
        std::mem::swap(&mut self.front, &mut self.back);
        self.odd = !self.odd;
        self.restless = self.restless.saturating_sub(1);
        Ok(())
    }

    /// Takes the tiles that may change out of the back buffer.
    fn plan(&mut self, control: &Control) -> Result<Vec<TileUpdate>> {
        let layout = self.front.layout;
        if self.restless > 0 {
            let tiles = self.front.by_place.values().chain(self.back.by_place.values());
            self.changed = tiles.filter_map(|tile| tile.occupied).collect();
        }
        let mut stirred: HashMap<Place, Rect> = HashMap::with_capacity(self.changed.len());
        for piece in self.changed.iter().flat_map(|cells| layout.pieces(cells.grown(self.reach))) {
            stirred.entry(piece.place).and_modify(|area| *area = area.union(piece.area)).or_insert(piece.area);
        }
        let mut stirred: Vec<_> = stirred.into_iter().collect();
        // Neighbours then follow each other while they are in the cache.
        stirred.sort_unstable_by_key(|&((column, row), _)| (row, column));

        let mut visits = Vec::with_capacity(stirred.len());
        for (place, area) in stirred {
            let Some(needed) = self.needed_in(place, area) else { continue };
            let tile = match self.back.by_place.remove(&place).or_else(|| self.spare.pop()) {
                Some(tile) => tile,
                None => {
                    control.poll()?;
                    self.make_room((visits.len() + 1) * layout.bytes_per_tile(), control)?;
                    ByteTile::new(layout)?
                }
            };
            visits.push(TileUpdate::new(place, tile, needed, layout));
        }
        Ok(visits)
    }

    /// The part of an area where there can be cells next, or where old ones have to be cleared away.
    fn needed_in(&self, place: Place, area: Rect) -> Option<Rect> {
        let nearby = self.front.occupied_in(area.grown(self.reach)).map(|(piece, _)| piece.seen(piece.area));
        let fertile = nearby.reduce(Rect::union).and_then(|cells| cells.grown(self.judge.growth()).intersection(area));
        let old = self.back.by_place.get(&place).and_then(|tile| tile.occupied?.intersection(area));
        union(fertile, old)
    }

    /// Gives up threads' windows before it gives up, so that the number of threads never decides what fits.
    fn make_room(&mut self, bytes: usize, control: &Control) -> Result<()> {
        while self.windows.len() > 1 && self.bytes() + bytes > control.memory {
            self.windows.pop();
        }
        control.check_memory((self.bytes() + bytes) as u128)
    }
}

impl Engine for Bytewise {
    fn load(&mut self, cells: &Cells, odd: bool, control: &Control) -> Result<()> {
        self.odd = odd;
        self.cost = 0;
        self.forget_past();
        let topology = self.rule.topology;
        let is_finite = topology.width.min(topology.height) > 0;
        let area = if is_finite { topology.extent() } else { cells.bounds().unwrap_or(Rect::centred(1, 1)) };
        self.front = ByteTiles::new(self.front.layout.centred_on(area));
        self.back = ByteTiles::new(self.front.layout);
        self.front.write(cells, control)
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        control.poll()?;
        // A generation cannot be taken up again, so one that outlasts every deadline would never be finished.
        let control = &control.without_deadline();
        if self.restless == 0 && self.changed.is_empty() && wanted.bits() > 1 {
            return Ok(wanted >> 1 << 1);
        }
        let wanted = wanted.to_u64().unwrap_or(u64::MAX);
        if self.pool.threads == 1 || self.cost < LEAST_SHARED_CELLS {
            return self.run(wanted, false, control).map(BigUint::from);
        }
        self.windows.resize_with(self.pool.threads, TileWindow::default);
        self.make_room(0, control)?;
        self.pool.start()?.install(|| self.run(wanted, true, control)).map(BigUint::from)
    }

    fn cells(&self) -> Cells {
        self.front.read(self.rule.planes())
    }

    fn population(&self) -> u128 {
        self.front.population().into()
    }

    fn bounds(&self) -> Option<Rect> {
        self.front.by_place.values().filter_map(|tile| tile.occupied).reduce(Rect::union)
    }

    fn bytes(&self) -> usize {
        let layout = self.front.layout;
        let tiles = self.front.by_place.len() + self.back.by_place.len() + self.spare.len();
        tiles * layout.bytes_per_tile() + self.windows.len() * self.judge.window_bytes(layout)
    }

    fn name(&self) -> &'static str {
        "tiled"
    }
}

impl Fingerprint for Bytewise {
    fn fingerprint(&self) -> u64 {
        self.front.fingerprint()
    }
}
