//! Tries one more object against a scene in every way that there is, and lists the different outcomes.
//!
//! The scene is first run alone, which gives the *expected* objects: its own if it is at rest, and its ash if it is about
//! to react. Each placement is then run with it, and reduced to its *effect*: the expected objects that are missing, and
//! the others that have come. That takes little time. Only the simplest effects are kept, each with one placement,
//! which is run again to find when it settles.
//!
//! A still life or an oscillator is tried at every position, in every phase. A spaceship starts upstream of all that lies
//! on its lane, so only its lane and its timing matter. Against still lifes all timings are alike, and against oscillators
//! they repeat with their period. While the scene reacts, or has a ship of its own passing through, each one differs.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::collisions::Collision;
use super::forecast::{Watched, evolver, watch};
use super::outcome::{BATCH, FinalState, Outcome, OutcomeKind, is_called, run_all};
use super::space::{COMMON_PERIOD, Space, lanes_over};
use crate::analysis::census::search::settle::Settler;
use crate::analysis::objects::ash::{Ash, Object};
use crate::analysis::objects::clusters::REACH;
use crate::analysis::objects::shape::{Shape, bounds, index_at, placed, shifted, sorted};
use crate::analysis::objects::track::Track;
use crate::engine::Options;
use crate::pattern::{Cells, Pattern};
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect};
use crate::support::progress::Progress;

const MOST_PLACEMENTS: usize = 100_000;
/// A spaceship's early timings against a scene that is still reacting are left out, to keep to about so many placements.
const PLENTY_OF_PLACEMENTS: usize = 30_000;
/// Past so many rows, only those that make an object which no simpler row makes are given.
const MOST_ROWS: usize = 500;
/// Oscillators further than this from the area do not add to the timings.
const SURROUNDINGS: i64 = 32;

/// The different outcomes of the placements of an object.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Placements {
    /// With those that meet nothing.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub tried: usize,
    /// Those that meet something. The rows count fewer if there were too many outcomes to give them all.
    pub met: usize,
    /// Whether a spaceship's early timings were left out, since there were too many. The later ones were all tried.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub lacks_early_timings: bool,
    /// Simplest first.
    pub rows: Vec<Placed>,
}

/// One placement, which stands for all that have its outcome.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Placed {
    /// The object's cells, ready to be added to the scene.
    pub cells: Cells,
    pub outcome: Outcome,
    /// What is left, with the spaceships drawn back to just outside the rest.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub ash: Cells,
    /// How many placements give this outcome.
    pub count: usize,
    /// Whether it settles, and leaves only expected objects.
    adds_nothing: bool,
    /// These two are as in its `Effect`.
    missing: Vec<usize>,
    is_harmless: bool,
    /// The box of each expected object, at the scene's own time and in its coordinates.
    #[serde(with = "crate::support::shared")]
    expected_places: Arc<[Rect]>,
}

/// What a placement is for. Where the scene is about to react, its objects are those that it would leave on its own.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "gui"), allow(dead_code))]
pub(crate) enum Wanted {
    Anything,
    Nothing,
    /// The scene's objects that reach into this box are gone, the rest is unharmed, and nothing else is left.
    Removes(Rect),
    /// Among what is new is an object with this name or apgcode, in any letter case.
    Object(String),
    /// All that stands still now is unharmed, and so is the object if it stands still: a reflection or an eating.
    Unharmed,
}

impl Placed {
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub fn gives(&self, wanted: &Wanted) -> bool {
        let Self { adds_nothing, ref missing, is_harmless, .. } = *self;
        match wanted {
            Wanted::Anything => true,
            Wanted::Nothing => adds_nothing && self.outcome.objects.is_empty(),
            Wanted::Removes(area) => {
                let places = &self.expected_places;
                let in_area = (0..places.len()).filter(|&index| places[index].intersection(*area).is_some());
                adds_nothing && !missing.is_empty() && in_area.eq(missing.iter().copied())
            }
            Wanted::Object(name) => self.outcome.new_objects.iter().any(|new| is_called(&new.apgcode, new.name, name)),
            Wanted::Unharmed => is_harmless,
        }
    }
}

impl Pattern {
    /// Tries a spaceship on every lane through `area`, or a still life or an oscillator at every position in it, in every
    /// orientation and phase. It gives one collision with this pattern for each different outcome, simplest first,
    /// and the number of placements that met anything. After 500 come only outcomes with a new sort of object.
    ///
    /// Fails as [`forecast`](Self::forecast) does, past 100,000 placements, and if this pattern alone does not settle.
    pub fn placements(&self, object: &Self, area: Rect, options: Options) -> Result<(Vec<Collision>, usize)> {
        let (object, progress) = (object.with_rule(self.rule)?.cells, &Progress::default());
        let Placements { rows, met, .. } =
            PlacementSearch::new(self, &object, area.checked()?, options, progress)?.run(progress)?;
        let collision = |Placed { cells, outcome, count, .. }| Collision {
            pattern: self.with_cells(self.cells.overlaid(&cells)),
            outcome,
            count,
        };
        Ok((rows.into_iter().map(collision).collect(), met))
    }
}

/// One of the object's orientations, as it is at some time of its own, and moved.
#[derive(Clone, Copy)]
struct Placement {
    orientation: usize,
    time: i64,
    offset: Position,
}

/// What tells one outcome from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Effect {
    kind: OutcomeKind,
    /// The indices of the expected objects that are not there, ascending.
    missing: Vec<usize>,
    /// The apgcodes of those that are neither expected nor placed, ascending.
    made: Vec<Arc<str>>,
    /// How many parts of the placed object are unharmed.
    own_left: usize,
    is_harmless: bool,
    /// Of what a harmless placement makes, so that a reflection to the left is not taken for one to the right.
    headings: Vec<Position>,
}

/// The placements with one effect.
struct Alike {
    first: usize,
    /// That of the first.
    end: FinalState,
    count: usize,
}

/// A scene, and what it comes to on its own.
struct Baseline {
    cells: Shape,
    present: Ash,
    /// The cells of each present object, and whether it stands still.
    present_objects: HashMap<Shape, bool>,
    /// The index of each expected object by its cells, traced back.
    expected: HashMap<Shape, usize>,
    expected_places: Arc<[Rect]>,
    watched: Watched,
    lifespan: u64,
}

impl Baseline {
    fn new(cells: Shape, space: &mut Space, progress: &Progress) -> Result<Self> {
        if cells.is_empty() {
            return Err(Error::invalid("there are no cells for the object to meet"));
        }
        let watched = watch(&cells, space, progress)?;
        let end = &watched.end;
        if end.kind != OutcomeKind::Settles {
            let fate = end.outcome(space, end.age, |_| false).to_string().to_lowercase();
            return Err(Error::unsupported(format!("placements are tried on cells that settle, and this {fate}")));
        }
        let lifespan = evolver(progress).lifespan(&space.pattern(&cells, 0)?, &end.ash, end.age)?;
        let expected: Vec<_> = end.ash.objects().map(|object| end.traced_back(&object)).collect();
        let present = space.separate(&cells, 0, COMMON_PERIOD, progress)?;
        Ok(Self {
            present_objects: present.objects().map(|object| (object.cells_at(0), !object.is_spaceship())).collect(),
            expected_places: expected.iter().map(|cells| placed(bounds(cells), space.origin)).collect(),
            expected: expected.into_iter().zip(0..).collect(),
            cells,
            present,
            watched,
            lifespan,
        })
    }

    /// An object that stands still, with its middle at each position from the middle of the area outwards.
    fn positions(
        &self,
        orientations: &[Object],
        area: Rect,
        space: &Space,
        progress: &Progress,
    ) -> Result<Vec<Placement>> {
        let period = orientations[0].period() as usize;
        check_count(area.area() * (orientations.len() * period / space.least_delay()) as u128)?;
        let middle = area.centre();
        let mut positions: Vec<_> = area.positions().collect();
        positions.sort_by_key(|(x, y)| (x - middle.0).pow(2) + (y - middle.1).pow(2));
        let mut placements = Vec::new();
        for (x, y) in positions {
            progress.poll()?;
            for (orientation, object) in orientations.iter().enumerate() {
                let own_middle = object.track().bounds.centre();
                let offset = (x - own_middle.0, y - own_middle.1);
                for time in (0..period as i64).step_by(space.least_delay()) {
                    let cells = object.moved(offset).cells_at(time);
                    if cells.iter().all(|cell| index_at(&self.cells, cell.position()).is_none()) {
                        placements.push(Placement { orientation, time, offset });
                    }
                }
            }
        }
        Ok(placements)
    }

    /// The time after which the scene only repeats within the area, and its period there.
    fn rhythm(&self, area: Rect) -> (f64, usize) {
        let end = &self.watched.end;
        let mut onset = self.lifespan as f64;
        let mut period = 1;
        for object in end.ash.objects() {
            if object.is_spaceship() {
                let parting = object.track().parting(&Track::still(area));
                onset = parting.map_or(onset, |time| onset.max(end.age as f64 + time));
            } else if object.bounds().intersection(area.grown(SURROUNDINGS)).is_some() {
                period = num_integer::lcm(period, object.period() as usize).min(MOST_PLACEMENTS + 1);
            }
        }
        (onset, period)
    }

    /// A spaceship on each lane, the latest timings first. Also says whether early ones were left out.
    fn approaches(
        &self,
        orientations: &[Object],
        area: Rect,
        space: &Space,
        progress: &Progress,
    ) -> Result<(Vec<Placement>, bool)> {
        let least_delay = space.least_delay();
        let (onset, period) = self.rhythm(area);
        let later_timings = period.div_ceil(least_delay);
        let groups = self.present.groups.iter().filter(|group| !group.cells.is_empty());
        let obstacles: Vec<_> = groups.map(|group| group.bounds).collect();
        let arena = self.watched.arena.filter(|_| self.lifespan > 0);

        // For each lane, the placement that arrives last and the number of timings.
        let mut lanes = Vec::new();
        for (orientation, ship) in orientations.iter().enumerate() {
            for offset in lanes_over(ship.track().bounds, ship.cycle.orbit.displacement, area.grown(REACH)) {
                progress.poll()?;
                let track = ship.moved(offset).track();
                let arrival = |rect: Rect| Some(*track.encounter(&Track::still(rect))?.start());
                let Some(at_area) = arrival(area) else { continue };
                let clear_of_all = obstacles.iter().copied().filter_map(arrival).fold(at_area, f64::min);
                let after_onset = arena.and_then(arrival).map_or(at_area, |time| time.min(at_area)) - onset;
                let delays = |time: f64| (time / least_delay as f64).floor() as i64 - 1;
                let last = delays(clear_of_all.min(after_onset)) + 1 - later_timings as i64;
                let timings = (delays(clear_of_all) + 1 - last) as usize;
                lanes.push((Placement { orientation, time: last * least_delay as i64, offset }, timings));
                check_count(lanes.len() as u128 * later_timings as u128)?;
            }
        }
        let most_timings = later_timings.max(PLENTY_OF_PLACEMENTS / lanes.len().max(1));
        let mut placements = Vec::new();
        for sooner in 0..most_timings {
            let open = lanes.iter().filter(|&&(_, timings)| sooner < timings);
            placements
                .extend(open.map(|&(last, _)| Placement { time: last.time + (sooner * least_delay) as i64, ..last }));
        }
        Ok((placements, lanes.iter().any(|&(_, timings)| timings > most_timings)))
    }

    /// `own` has the cells of the placed object's parts. `None` if it has met nothing.
    fn effect(&self, end: &FinalState, own: &[Shape], is_spaceship: bool) -> Option<Effect> {
        let mut is_missing = vec![true; self.expected.len()];
        let mut made = Vec::new();
        let mut headings = Vec::new();
        let mut own_left = 0;
        let mut still_standing = 0;
        for object in end.ash.objects() {
            let cells = end.traced_back(&object);
            still_standing += usize::from(self.present_objects.get(&cells) == Some(&true));
            if let Some(&index) = self.expected.get(&cells) {
                is_missing[index] = false;
            } else if own.contains(&cells) {
                own_left += 1;
            } else {
                made.push(object.apgcode().clone());
                headings.push(object.cycle.orbit.displacement);
            }
        }
        let missing: Vec<_> = (0..is_missing.len()).filter(|&index| is_missing[index]).collect();
        let has_met =
            end.kind != OutcomeKind::Settles || !missing.is_empty() || !made.is_empty() || own_left < own.len();
        let standing = self.present_objects.values().filter(|&&stands_still| stands_still).count();
        let is_harmless = still_standing == standing && if is_spaceship { standing > 0 } else { own_left == own.len() };
        headings.retain(|_| is_harmless);
        headings.sort_unstable();
        made.sort_unstable();
        has_met.then_some(Effect { kind: end.kind, missing, made, own_left, is_harmless, headings })
    }
}

fn check_count(placements: u128) -> Result<()> {
    if placements > MOST_PLACEMENTS as u128 {
        return Err(Error::limit("there are more placements than the limit of 100,000; choose a smaller area"));
    }
    Ok(())
}

/// The trying of all placements.
pub(crate) struct PlacementSearch {
    space: Space,
    settler: Settler,
    baseline: Baseline,
    orientations: Vec<Object>,
    /// Of two with the same effect, the earlier is shown.
    placements: Vec<Placement>,
    lacks_early_timings: bool,
    tried: usize,
    met: usize,
    pub(super) most_rows: usize,
    effects: HashMap<Effect, Alike>,
}

impl PlacementSearch {
    /// `object` is a spaceship, a still life or an oscillator, or several that keep their distance, wherever it lies.
    pub fn new(scene: &Pattern, object: &Cells, area: Rect, options: Options, progress: &Progress) -> Result<Self> {
        let (mut space, cells) = Space::around(scene)?;
        let area = space.rect(area)?;
        let object = space.object(&scene.with_cells(object.clone())).map_err(|reason| reason.at("the object"))?;
        let orientations = space.orientations(&object, progress)?;
        let baseline = Baseline::new(cells, &mut space, progress)?;
        let (placements, lacks_early_timings) = if object.is_spaceship() {
            baseline.approaches(&orientations, area, &space, progress)?
        } else {
            (baseline.positions(&orientations, area, &space, progress)?, false)
        };
        Ok(Self {
            settler: Settler::new(space.rule, Options { threads: Some(1), ..options })?,
            space,
            baseline,
            orientations,
            placements,
            lacks_early_timings,
            tried: 0,
            met: 0,
            most_rows: MOST_ROWS,
            effects: HashMap::new(),
        })
    }

    pub fn run(mut self, progress: &Progress) -> Result<Placements> {
        while self.tried < self.placements.len() {
            progress.report(0.9 * self.tried as f64, self.placements.len() as f64)?;
            self.try_batch(progress)?;
        }
        let chosen = self.take_simplest();
        let mut rows = Vec::new();
        for (effect, alike) in &chosen {
            progress.report(9.0 + rows.len() as f64 / chosen.len() as f64, 10.0)?;
            rows.push(self.row(effect, alike)?);
        }
        Ok(Placements { tried: self.tried, met: self.met, lacks_early_timings: self.lacks_early_timings, rows })
    }

    /// The cells of each part of a placed object.
    fn parts(&self, index: usize) -> Vec<Shape> {
        let Placement { orientation, time, offset } = self.placements[index];
        self.orientations[orientation].parts().map(|part| shifted(&part.cells_at(time), offset)).collect()
    }

    fn with_scene(&self, parts: &[Shape]) -> Shape {
        sorted(parts.iter().flatten().chain(&self.baseline.cells).copied())
    }

    fn try_batch(&mut self, progress: &Progress) -> Result<()> {
        let batch = self.tried..self.placements.len().min(self.tried + BATCH);
        let objects: Vec<_> = batch.clone().map(|index| self.parts(index)).collect();
        let starts: Vec<_> = objects.iter().map(|parts| self.with_scene(parts)).collect();
        let ends = run_all(&starts, &mut self.space, &mut self.settler, progress)?;
        self.tried = batch.end;
        for ((index, parts), end) in batch.zip(objects).zip(ends) {
            if let Some(effect) = self.baseline.effect(&end, &parts, self.orientations[0].is_spaceship()) {
                self.met += 1;
                self.effects.entry(effect).or_insert(Alike { first: index, end, count: 0 }).count += 1;
            }
        }
        // An effect that gets no row now will get none in the end either.
        if self.effects.len() > 4 * self.most_rows {
            self.effects = self.take_simplest().into_iter().collect();
        }
        Ok(())
    }

    /// The effects that get a row, in order. The simplest make the fewest objects, and then leave the fewest.
    fn take_simplest(&mut self) -> Vec<(Effect, Alike)> {
        let mut effects: Vec<_> = self.effects.drain().collect();
        effects.sort_by_key(|(effect, alike)| {
            (effect.kind, effect.made.len(), effect.own_left as isize - effect.missing.len() as isize, alike.first)
        });
        let mut seen = HashSet::new();
        let mut rank = 0;
        effects.retain(|(effect, _)| {
            let known = seen.len();
            seen.extend(effect.made.iter().cloned());
            rank += 1;
            rank <= self.most_rows || seen.len() > known
        });
        effects
    }

    fn row(&mut self, effect: &Effect, Alike { first, end, count }: &Alike) -> Result<Placed> {
        let parts = self.parts(*first);
        let start = self.with_scene(&parts);
        let generation = end.generation(&start, &self.space, &mut self.settler)?;
        let was_there = |cells: &Shape| parts.contains(cells) || self.baseline.present_objects.contains_key(cells);
        Ok(Placed {
            cells: self.space.cells(&parts.concat())?,
            outcome: end.outcome(&self.space, generation, was_there),
            ash: self.space.cells(&picture(end, generation))?,
            count: *count,
            adds_nothing: effect.kind == OutcomeKind::Settles && effect.made.is_empty() && effect.own_left == 0,
            missing: effect.missing.clone(),
            is_harmless: effect.is_harmless,
            expected_places: self.baseline.expected_places.clone(),
        })
    }
}

/// What is left, with each spaceship as it leaves the box around the rest, or else as it is at `generation`.
fn picture(end: &FinalState, generation: u64) -> Shape {
    let (ships, standing): (Vec<_>, Vec<_>) = end.ash.objects().partition(Object::is_spaceship);
    let mut cells: Shape = standing.iter().flat_map(|object| end.traced_back(object)).collect();
    for ship in ships {
        let rest = Rect::around(cells.iter().map(|cell| cell.position()));
        let parting = rest.and_then(|rest| ship.track().parting(&Track::still(rest)));
        cells.extend(ship.cells_at(parting.map_or(generation as i64 - end.age as i64, |time| time.ceil() as i64)));
    }
    cells
}
