//! What some cells will become, and where their spaceships fly on the way.
//!
//! The cells are run, and looked at every eight generations. Each look picks out the spaceships. One that is where an
//! earlier one would have flown to is the same ship, and that gives the flights.
//!
//! The *arena* is the box around all other cells that have been seen. A spaceship that will never come near it again has
//! left. When all that has not left is as it was at an earlier look, the reaction is over, in one of three ways. More
//! ships have left in between, and it is a gun. Or the objects never meet, and it has settled. Or they go on meeting, as
//! a glider and its reflectors do in a closed loop.

use std::hash::BuildHasher;

use hashbrown::{HashMap, HashSet};

use super::lanes::centre;
use super::outcome::{FinalState, Outcome, OutcomeKind};
use super::space::{COMMON_PERIOD, Space};
use crate::analysis::evolver::Evolver;
use crate::analysis::objects::ash::{Object, any_collide};
use crate::analysis::objects::clusters::clusters;
use crate::analysis::objects::shape::{LiveCell, Shape, shape_of, sorted};
use crate::analysis::objects::track::Track;
use crate::analysis::{divisors, growth};
use crate::engine::{EngineKind, Options};
use crate::pattern::{Cells, Pattern};
use crate::support::error::Result;
use crate::support::geometry::{Position, Rect};
use crate::support::progress::Progress;

const INTERVAL: u64 = 8;
const MOST_GENERATIONS: u64 = 20_000;
/// It gives up sooner once it has looked at so many cells in all, or the population has gained so many.
const MOST_LOOKED_AT: usize = 1 << 21;
const MOST_GAINED: usize = 4000;
/// A look knows the spaceships up to these sizes. Others are found by a full proof, which is tried at ages that double.
const LARGEST_SHIP: usize = 64;
const LONGEST_SHIP_PERIOD: u64 = 16;
const FIRST_PROOF: u64 = 256;
/// A flight that never ends is at least so many cells long, to show its direction.
const SHORTEST_ESCAPE: i64 = 16;

/// The future of some cells.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Forecast {
    pub outcome: Outcome,
    /// The still lifes and oscillators that stay behind, where they will lie.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub ash: Cells,
    /// In the order in which they begin.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub flights: Vec<Flight>,
}

/// A straight stretch that a spaceship flies.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Flight {
    pub from: Position,
    pub to: Position,
    /// It flies on for ever past `to`.
    pub escapes: bool,
}

impl Pattern {
    /// What the pattern becomes within 20,000 generations, or fewer if it is large. Unlike
    /// [`identify`](Self::identify), it tells the objects that are made from those that are unharmed.
    ///
    /// Fails past 10,000 cells, on a bounded grid, and unless the rule is a two-state or Generations rule of 3 × 3 cells.
    pub fn forecast(&self) -> Result<Outcome> {
        Ok(forecast(self, &Progress::default())?.outcome)
    }
}

/// Fails at once with `ErrorKind::Limit` past 10,000 cells.
pub(crate) fn forecast(pattern: &Pattern, progress: &Progress) -> Result<Forecast> {
    let (mut space, start) = Space::around(pattern)?;
    let present = space.separate(&start, 0, COMMON_PERIOD, progress)?;
    let present: HashSet<_> = present.objects().map(|object| object.cells_at(0)).collect();
    let Watched { end, flights, .. } = watch(&start, &mut space, progress)?;
    let generation = match end.kind {
        OutcomeKind::Settles => evolver(progress).lifespan(&space.pattern(&start, 0)?, &end.ash, end.age)?,
        _ => end.age,
    };
    let standing = end.ash.objects().filter(|object| !object.is_spaceship());
    Ok(Forecast {
        outcome: end.outcome(&space, generation, |cells| present.contains(cells)),
        ash: space.cells(&sorted(standing.flat_map(|object| end.traced_back(&object))))?,
        flights,
    })
}

/// A step of a few generations is over before another thread has woken, or HashLife has learnt anything.
pub(super) fn evolver(progress: &Progress) -> Evolver<'_> {
    let options = Options { engine: EngineKind::Tiled, threads: Some(1), ..Options::default() };
    Evolver { options, progress, deadline: None }
}

/// What has been seen of a reaction.
pub(super) struct Watched {
    pub end: FinalState,
    /// In the pattern's own coordinates.
    pub flights: Vec<Flight>,
    pub arena: Option<Rect>,
}

pub(super) fn watch(start: &[LiveCell], space: &mut Space, progress: &Progress) -> Result<Watched> {
    let evolver = evolver(progress);
    let mut universe = evolver.start(&space.pattern(start, 0)?)?;
    let mut watcher = Watcher::default();
    let mut looked_at = 0;
    let mut age = 0;
    let end = loop {
        let shape = shape_of(&universe.pattern().cells);
        if let Some(end) = watcher.look(&shape, age, space, progress)? {
            break end;
        }
        looked_at += shape.len();
        if age >= MOST_GENERATIONS || looked_at > MOST_LOOKED_AT || shape.len() > start.len() + MOST_GAINED {
            break FinalState::without_objects(OutcomeKind::Unknown, age);
        }
        evolver.advance(&mut universe, INTERVAL)?;
        age += INTERVAL;
    };
    Ok(Watched { arena: watcher.arena, flights: watcher.flights(&end, space.origin), end })
}

/// A spaceship, as it was when it was first seen.
struct Sighting {
    ship: Object,
    first: u64,
    last: u64,
    escapes: bool,
}

/// What the looks so far have shown.
#[derive(Default)]
struct Watcher {
    arena: Option<Rect>,
    /// By a hash of the arena and of what had not left it: the age, and how many ships had left.
    earlier: HashMap<u64, (u64, usize)>,
    /// The two ages that were first found alike.
    first_lap: Option<(u64, u64)>,
    /// After a repetition that proved nothing, the next is not looked into before this age.
    next_try: u64,
    in_flight: Vec<Sighting>,
    landed: Vec<Sighting>,
}

impl Watcher {
    /// The end, if this is it.
    fn look(
        &mut self,
        shape: &[LiveCell],
        age: u64,
        space: &mut Space,
        progress: &Progress,
    ) -> Result<Option<FinalState>> {
        let mut ships = Vec::new();
        let mut core = Shape::with_capacity(shape.len());
        let mut is_calm = true;
        let query = space.query(age, LONGEST_SHIP_PERIOD);
        for cluster in clusters(shape).into_shapes() {
            let is_small = cluster.len() <= LARGEST_SHIP;
            match if is_small { space.separator.repeating(&cluster, query) } else { None } {
                Some(ship) if ship.is_spaceship() => ships.extend(ship.parts()),
                other => {
                    is_calm &= other.is_some();
                    core.extend(cluster);
                }
            }
        }
        self.follow(&ships, age);
        let reached = Rect::around(core.iter().map(|cell| cell.position())).map(|rect| rect.grown(INTERVAL as i64));
        self.arena = self.arena.into_iter().chain(reached).reduce(Rect::union);
        let (gone, staying): (Vec<_>, Vec<_>) = ships.into_iter().partition(|ship| has_left(ship, self.arena));
        core.extend(staying.iter().flat_map(|ship| ship.cells_at(0)));

        let mut moment = Moment { shape, age, space, progress };
        let hash = foldhash::quality::FixedState::default().hash_one((&core, self.arena));
        if let Some((then, gone_then)) = self.earlier.insert(hash, (age, gone.len()))
            && age >= self.next_try
            && !any_collide(gone.iter())
        {
            let lap = age - then;
            let (_, noticed) = *self.first_lap.get_or_insert((then, age));
            // A reflector that is busy with a glider does not look unharmed, so a calm moment is worth a lap's wait.
            if is_calm || age >= noticed + lap {
                let end = if gone.len() > gone_then {
                    moment.grows(lap)?
                } else if let Some(end) = moment.settles(lap)? {
                    Some(end)
                } else {
                    moment.repeats(&sorted(core), lap)?
                };
                self.next_try = age + age / 4;
                return Ok(end);
            }
        }
        let is_proof_due = age == 0 || age >= FIRST_PROOF && age.is_power_of_two();
        if is_proof_due { moment.settles(COMMON_PERIOD) } else { Ok(None) }
    }

    /// Matches the ships of some age with those that were in flight.
    fn follow(&mut self, ships: &[Object], age: u64) {
        let expected = |sighting: Sighting| (sighting.ship.cells_at((age - sighting.first) as i64), sighting);
        let mut earlier: HashMap<_, _> = self.in_flight.drain(..).map(expected).collect();
        for ship in ships {
            let new = || Sighting { ship: ship.clone(), first: age, last: age, escapes: false };
            let sighting = earlier.remove(&ship.cells_at(0)).unwrap_or_else(new);
            self.in_flight.push(Sighting { last: age, ..sighting });
        }
        // Chaos takes the shape of a glider now and then, for a moment.
        self.landed
            .extend(earlier.into_values().filter(|sighting| sighting.first == 0 || sighting.last > sighting.first));
    }

    fn flights(mut self, end: &FinalState, origin: Position) -> Vec<Flight> {
        let has_settled = end.kind == OutcomeKind::Settles;
        if has_settled {
            self.follow(&end.ash.objects().filter(Object::is_spaceship).collect::<Vec<_>>(), end.age);
        }
        for sighting in &mut self.in_flight {
            let track = sighting.ship.track();
            let parting = self.arena.and_then(|arena| track.parting(&Track::still(arena)));
            sighting.escapes = has_settled || parting.is_none_or(|time| time < (end.age - sighting.first) as f64);
        }
        // Later laps only go over the same ground.
        let latest = match (end.kind, self.first_lap) {
            (OutcomeKind::Repeats { period }, Some((since, _))) => since + period + INTERVAL,
            _ => end.age,
        };
        let sightings = self.landed.iter().chain(&self.in_flight).filter(|sighting| sighting.first <= latest);
        let mut flights: Vec<_> = sightings.map(|sighting| (sighting.first, sighting.flight(origin))).collect();
        flights.sort_by_key(|&(first, flight)| (first, flight.from));
        flights.into_iter().map(|(_, flight)| flight).collect()
    }
}

impl Sighting {
    fn flight(&self, origin: Position) -> Flight {
        let [x, y] = centre(&self.ship);
        let from = (origin.0 + x.round() as i64, origin.1 + y.round() as i64);
        // In whole steps along the lane, so that the line has just the ship's direction.
        let (dx, dy) = self.ship.cycle.orbit.displacement;
        let steps_in_period = num_integer::gcd(dx, dy);
        let time = self.last - self.first + INTERVAL / 2;
        let least = if self.escapes { SHORTEST_ESCAPE } else { 1 };
        let steps = (steps_in_period * time as i64 / self.ship.period() as i64).max(least);
        let to = (from.0 + steps * dx / steps_in_period, from.1 + steps * dy / steps_in_period);
        Flight { from, to, escapes: self.escapes }
    }
}

fn has_left(ship: &Object, arena: Option<Rect>) -> bool {
    arena.is_none_or(|arena| !ship.track().meets(&Track::still(arena)))
}

/// The cells of some age, and the ways of proving them to be the end. Each is given the lap after which they seem to repeat.
struct Moment<'a> {
    shape: &'a [LiveCell],
    age: u64,
    space: &'a mut Space,
    progress: &'a Progress,
}

impl Moment<'_> {
    fn settles(&mut self, lap: u64) -> Result<Option<FinalState>> {
        let query = self.space.query(self.age, lap.clamp(COMMON_PERIOD, 256));
        let ash = self.space.separator.settled(self.shape, query, &|_, _| self.progress.poll())?;
        Ok(ash.map(|ash| FinalState { kind: OutcomeKind::Settles, ash, age: self.age }))
    }

    fn grows(&mut self, lap: u64) -> Result<Option<FinalState>> {
        let pattern = self.space.pattern(self.shape, self.age)?;
        let evolver = evolver(self.progress);
        let proof = growth::prove(&pattern, [lap], LONGEST_SHIP_PERIOD, &mut self.space.separator, &evolver)?;
        proof.map(|_| self.end(OutcomeKind::Grows)).transpose()
    }

    /// `core` is the part that has not left. It may come back sooner than after the lap.
    fn repeats(&mut self, core: &[LiveCell], lap: u64) -> Result<Option<FinalState>> {
        let evolver = evolver(self.progress);
        let start = self.space.pattern(core, self.age)?;
        let mut universe = evolver.start(&start)?;
        let mut elapsed = 0;
        let least_delay = self.space.least_delay() as u64;
        for period in divisors(lap).filter(|period| period.is_multiple_of(least_delay)) {
            if evolver.next(&mut universe, period - elapsed)?.cells == start.cells {
                return self.end(OutcomeKind::Repeats { period }).map(Some);
            }
            elapsed = period;
        }
        Ok(None)
    }

    fn end(&mut self, kind: OutcomeKind) -> Result<FinalState> {
        let ash = self.space.separate(self.shape, self.age, LONGEST_SHIP_PERIOD, self.progress)?;
        Ok(FinalState { kind, ash, age: self.age })
    }
}
