use std::sync::atomic::AtomicBool;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use web_time::Instant;

use super::shortcut::MANY_CLOSE_PASSES;
use super::*;
use crate::engine::tests::{after, on};
use crate::engine::{EngineKind, Options, SimdLevel};
use crate::pattern::Pattern;
use crate::rule::tests::random_rule;
use crate::support::error::ErrorKind;
use crate::support::geometry::{Rect, Symmetry};
use crate::testing::{Random, for_each_seed, pattern, random_cells, random_rect};

static NEVER: AtomicBool = AtomicBool::new(false);

fn control(memory: usize) -> Control<'static> {
    Control::new(&NEVER, &Options { memory: Some(memory), ..Options::default() })
}

fn roomy() -> Control<'static> {
    control(1 << 30)
}

fn kernel(rule: Rule) -> Arc<Kernel> {
    Arc::new(Kernel::new(rule, SimdLevel::default()))
}

fn loaded(random: &mut Random, start: &Pattern) -> StreamLife {
    let threads = *[1, 2, 5].choose(random).unwrap();
    on_threads(start, threads)
}

fn on_threads(start: &Pattern, threads: usize) -> StreamLife {
    let mut engine = StreamLife::new(kernel(start.rule), threads).unwrap();
    engine.forest.share_eagerly();
    engine.load(&start.cells, false, &roomy()).unwrap();
    engine
}

/// With long steps and the low base from the start, so that small patterns take every shortcut.
fn eager(random: &mut Random, start: &Pattern) -> StreamLife {
    let mut engine = loaded(random, start);
    engine.stride = u64::MAX.into();
    engine.cache.add_close_passes(MANY_CLOSE_PASSES);
    engine
}

fn run(engine: &mut StreamLife, generations: u64, control: &Control) {
    let mut left = BigUint::from(generations);
    while left > BigUint::ZERO {
        left -= engine.step(&left, control).unwrap();
        assert!(engine.bytes() <= control.memory);
    }
}

#[track_caller]
fn assert_holds(engine: &StreamLife, expected: &Pattern) {
    assert!(engine.cells().differences(&expected.cells).is_empty(), "at generation {}", expected.generation);
    assert_eq!(engine.population(), expected.population());
    assert_eq!(engine.bounds(), expected.bounds());
}

/// The four phases of a spaceship, and a step of one cell the way it flies.
struct Ship {
    phases: Vec<Cells>,
    heading: (i128, i128),
}

impl Ship {
    fn new(rle: &str, heading: (i128, i128)) -> Self {
        let start = pattern(rle);
        Self { phases: (0..4u8).map(|phase| after(&start, phase, on(EngineKind::Reference)).cells).collect(), heading }
    }

    fn glider() -> Self {
        Self::new("x = 3, y = 3\nbo$2bo$3o!", (1, 1))
    }

    fn lightweight() -> Self {
        Self::new("x = 5, y = 4\no2bo$4bo$o3bo$b4o!", (1, 0))
    }

    /// Ships that head for the origin, from so far away and further.
    fn stream(&self, random: &mut Random, mut distance: i128, count: usize) -> Cells {
        let mut cells = Vec::new();
        for _ in 0..count {
            let ship = self.phases.choose(random).unwrap();
            cells.extend(ship.moved(-distance * self.heading.0, -distance * self.heading.1).unwrap().iter());
            distance += random.random_range(10..60);
        }
        Cells::from_states(cells).unwrap()
    }

    /// Two streams that meet near the origin, one of them so many cells to the side.
    fn opposed(&self, random: &mut Random, distance: i128, count: usize, offset: i128) -> Cells {
        let oncoming = self.stream(random, distance, count).transformed(Symmetry::HALF_TURN);
        self.stream(random, distance, count).overlaid(&oncoming.moved(0, offset).unwrap())
    }
}

/// Turned at random, and at a random place among the squares of the tree.
fn placed(random: &mut Random, cells: &Cells, rule: Rule) -> Pattern {
    let turned = cells.transformed(Symmetry::all().choose(random).unwrap());
    let moved = turned.moved(random.random_range(-600..600), random.random_range(-600..600)).unwrap();
    Pattern::new(Cells::from_states(moved.iter()).unwrap(), rule)
}

fn long_streams(random: &mut Random, count: usize) -> Pattern {
    let streams = Ship::glider().opposed(random, 10, count, 24);
    placed(random, &streams, Rule::default())
}

#[test]
fn streams_that_pass_graze_and_collide_agree_with_the_reference() {
    let ships = [Ship::glider(), Ship::glider(), Ship::lightweight()];
    for_each_seed(24, |random| {
        let rule = ["Life", "Life", "HighLife", "B38/S238"].choose(random).unwrap().parse().unwrap();
        let offset = random.random_range(-20..=20);
        let streams = ships.choose(random).unwrap().opposed(random, 30, 3, offset);
        let mut expected = placed(random, &streams, rule);
        let mut engine = eager(random, &expected);
        for generations in [random.random_range(0..4), 256, random.random_range(257..400)] {
            run(&mut engine, generations, &roomy());
            expected = after(&expected, generations, on(EngineKind::Reference));
            assert_holds(&engine, &expected);
        }
    });
}

#[test]
fn two_ships_meet_or_miss_at_every_offset() {
    for ship in [Ship::glider(), Ship::lightweight()] {
        for_each_seed(6, |random| {
            for offset in -12..=12 {
                let distance = random.random_range(12..20);
                let pair = ship.opposed(random, distance, 1, offset);
                let start = placed(random, &pair, Rule::default());
                let mut engine = eager(random, &start);
                run(&mut engine, 256, &roomy());
                assert_holds(&engine, &after(&start, 256u32, on(EngineKind::Tiled)));
            }
        });
    }
}

#[test]
fn long_streams_among_obstacles_and_crossings_agree_with_the_tiles() {
    let ships = [Ship::glider(), Ship::glider(), Ship::lightweight()];
    for_each_seed(24, |random| {
        let mut cells = Cells::default();
        for _ in 0..random.random_range(1..=2) {
            let offset = random.random_range(-60..=60);
            let streams = ships.choose(random).unwrap().opposed(random, 300, 40, offset);
            cells = cells.overlaid(&placed(random, &streams, Rule::default()).cells);
        }
        // A block, or a soup, beside a ship or in its way.
        let ((x, y), _) = cells.iter().choose(random).unwrap();
        let spot = (x + random.random_range(-9..9), y + random.random_range(-9..9));
        let obstacle = match random.random_range(0..3) {
            0 => Cells::filled(Rect::spanning(spot, (spot.0 + 1, spot.1 + 1))),
            1 => random_cells(random, Rect::spanning(spot, spot).grown(3), 2),
            _ => Cells::default(),
        };
        let mut expected = Pattern::new(cells.overlaid(&obstacle), Rule::default());
        let mut engines = [eager(random, &expected), loaded(random, &expected)];
        for _ in 0..3 {
            let generations = *[1, 37, 1000, 1024, 2048, 2501].choose(random).unwrap();
            expected = after(&expected, generations, on(EngineKind::Tiled));
            for engine in &mut engines {
                run(engine, generations, &roomy());
                assert_holds(engine, &expected);
            }
        }
    });
}

#[test]
fn a_stray_cell_is_seen_wherever_it_lies_among_the_squares() {
    let glider = Ship::glider();
    for_each_seed(100, |random| {
        // On or beside a seam of some level, where no quarter can see it alone.
        let mut beside_seam =
            || (random.random_range(-2..=2) << random.random_range(5..9)) + random.random_range(-3..3);
        let corner = (beside_seam(), beside_seam());
        let block = Cells::filled(Rect::spanning(corner, (corner.0 + 1, corner.1 + 1)));
        let start = Pattern::new(glider.stream(random, 700, 1).overlaid(&block), Rule::default());
        let mut engine = eager(random, &start);
        run(&mut engine, 1024, &roomy());
        assert_holds(&engine, &after(&start, 1024u32, on(EngineKind::Tiled)));
    });
}

#[test]
fn any_rule_is_run_exactly_or_refused() {
    let mut refused = 0;
    for_each_seed(40, |random| {
        let rule = random_rule(random);
        let area = random_rect(random, 8);
        let start = Pattern::new(random_cells(random, area, rule.states()), rule);
        if let Err(error) = on(EngineKind::Streamlife).check_rule(&rule) {
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            refused += 1;
            return;
        }
        assert_eq!(after(&start, 9u8, on(EngineKind::Streamlife)), after(&start, 9u8, on(EngineKind::Reference)));
        let mut engine = eager(random, &start);
        run(&mut engine, 256, &roomy());
        assert_holds(&engine, &after(&start, 256u32, on(EngineKind::Tiled)));
    });
    assert!((1..40).contains(&refused));
}

#[test]
fn streams_pass_each_other_without_being_multiplied() {
    for_each_seed(2, |random| {
        let start = long_streams(random, 2000);
        let mut engine = loaded(random, &start);
        run(&mut engine, 1 << 50, &roomy());
        assert_eq!(engine.population(), start.population());
        // Each stream has flown 2^48 cells, and they have changed sides.
        assert!(engine.bounds().unwrap().width().abs_diff(1 << 49) < 1 << 10);
        // There are four million ways in which two of the gliders line up.
        assert!(engine.bytes() < 32 << 20, "{} bytes", engine.bytes());
    });
}

#[test]
fn a_small_cap_changes_nothing_and_a_hopeless_one_is_an_error() {
    for_each_seed(2, |random| {
        let mut expected = long_streams(random, 200);
        expected.cells = expected.cells.overlaid(&random_cells(random, Rect::centred(40, 40), 2));
        let mut engine = loaded(random, &expected);
        let mut unlimited = loaded(random, &expected);
        let cap = 4 << 20;
        run(&mut engine, 20_001, &control(cap));
        run(&mut unlimited, 20_001, &roomy());
        expected = after(&expected, 20_001u32, on(EngineKind::Tiled));
        assert_holds(&engine, &expected);
        assert!(unlimited.bytes() > cap, "the cap was never felt");

        let mut engine = loaded(random, &expected);
        let error = loop {
            match engine.step(&(1u64 << 50).into(), &control(1 << 10)) {
                Ok(generations) => expected = after(&expected, generations, on(EngineKind::Tiled)),
                Err(error) => break error,
            }
        };
        assert_eq!(error.kind(), ErrorKind::Memory);
        assert_holds(&engine, &expected);
        run(&mut engine, 300, &roomy());
        assert_holds(&engine, &after(&expected, 300u32, on(EngineKind::Tiled)));
    });
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for_each_seed(2, |random| {
        let mut start = long_streams(random, 30);
        start.cells = start.cells.overlaid(&random_cells(random, Rect::centred(250, 250), 2));
        let expected = after(&start, 1300u32, on(EngineKind::Tiled));
        for threads in [1, 2, 5, 40] {
            let mut engine = on_threads(&start, threads);
            run(&mut engine, 1300, &roomy());
            assert_holds(&engine, &expected);
        }
    });
}

#[test]
fn garbage_is_collected_under_the_unfinished_layers_of_any_number_of_threads() {
    for_each_seed(2, |random| {
        let mut start = long_streams(random, 200);
        start.cells = start.cells.overlaid(&random_cells(random, Rect::centred(150, 150), 2));
        let expected = after(&start, 2301u32, on(EngineKind::Tiled));
        for threads in [1, 2, 5] {
            let mut engine = on_threads(&start, threads);
            let late = Control { deadline: Some(Instant::now()), ..roomy() };
            let mut stops = 0;
            engine.roots = loop {
                if let Ok(roots) = engine.advanced(&2301u32.into(), &late) {
                    break roots.unwrap();
                }
                stops += 1;
                if stops % 8 == 0 && stops < 60 {
                    engine.has_collected = false;
                    engine.make_room(&2301u32.into(), &roomy()).unwrap();
                }
            };
            assert!(stops >= 8);
            assert_holds(&engine, &expected);
        }
    });
}

/// Ships on lanes of their own give nearly every square a different list of bands.
#[test]
fn a_cache_that_outgrows_its_share_is_dropped() {
    for_each_seed(2, |random| {
        let glider = Ship::glider();
        let mut fleet = Cells::default();
        for _ in 0..50 {
            fleet = fleet.overlaid(&glider.stream(random, 0, 20));
            fleet = fleet.moved(random.random_range(20..40), 0).unwrap();
        }
        let start = Pattern::new(fleet, Rule::default());
        let mut engine = eager(random, &start);
        engine.cache.limit_to(1 << 12);
        let full = loop {
            match engine.attempt(&1024u32.into(), &roomy()) {
                Err(Halt::Full(full)) => {
                    assert!(engine.forest.grow(full, &roomy()).unwrap())
                }
                outcome => break outcome.err(),
            }
        };
        assert_eq!(full, Some(Halt::ShortcutsFull));
        engine.make_room(&1024u32.into(), &roomy()).unwrap();
        assert_eq!(engine.cache.bytes(), 0);
        run(&mut engine, 1024, &roomy());
        assert_holds(&engine, &after(&start, 1024u32, on(EngineKind::Tiled)));
    });
}

#[test]
fn close_passes_that_the_forest_remembers_still_count_after_a_load() {
    for_each_seed(1, |random| {
        let start = long_streams(random, 200);
        let mut engine = on_threads(&start, 1);
        run(&mut engine, 8192, &roomy());
        let close_passes = engine.cache.close_passes();
        assert!(close_passes > 0);
        engine.load(&start.cells, false, &roomy()).unwrap();
        run(&mut engine, 8192, &roomy());
        assert!(engine.cache.close_passes() >= close_passes);
    });
}

#[test]
fn a_step_that_is_stopped_keeps_its_generation_and_gets_on() {
    for_each_seed(2, |random| {
        let start = long_streams(random, 200);
        let mut engine = eager(random, &start);
        let generations = BigUint::from(4096u32);
        let cancelled = Control { cancel: &AtomicBool::new(true), ..roomy() };
        assert_eq!(engine.step(&generations, &cancelled).unwrap_err().kind(), ErrorKind::Cancelled);

        // Past the poll that begins a step, every later poll stops it.
        let late = Control { deadline: Some(Instant::now()), ..roomy() };
        let mut stops = 0;
        while let Err(error) = engine.advanced(&generations, &late) {
            assert_eq!(error.kind(), ErrorKind::Cancelled);
            stops += 1;
            assert!(stops < 10_000, "the attempts get nowhere");
        }
        assert!(stops > 0);
        assert_holds(&engine, &start);
        run(&mut engine, 4096, &roomy());
        assert_holds(&engine, &after(&start, 4096u32, on(EngineKind::Tiled)));
    });
}

#[test]
fn a_ship_cannot_fly_past_the_coordinate_limit() {
    let start = Pattern::new(Ship::glider().phases[0].clone(), Rule::default());
    let mut engine = on_threads(&start, 1);
    engine.stride = BigUint::from(1u8) << 100;
    assert_eq!(engine.step(&engine.stride.clone(), &roomy()).unwrap_err().kind(), ErrorKind::Limit);
    assert_holds(&engine, &start);
}

#[test]
fn auto_starts_on_it_for_streams_whatever_it_ran_before() {
    for_each_seed(6, |random| {
        let start = long_streams(random, 300);
        let mut auto = crate::engine::create(start.rule, &on(EngineKind::Auto)).unwrap();
        if random.random_bool(0.5) {
            auto.load(&Cells::filled(Rect::centred(4096, 4096)), false, &roomy()).unwrap();
            assert_eq!(auto.name(), "hashlife");
        }
        auto.load(&start.cells, false, &roomy()).unwrap();
        let generations = auto.step(&256u32.into(), &roomy()).unwrap();
        assert_eq!(auto.name(), "streamlife");
        assert!(auto.cells().differences(&after(&start, generations, on(EngineKind::Tiled)).cells).is_empty());
    });
}

#[test]
fn streams_suit_it_and_soups_do_not() {
    for_each_seed(8, |random| {
        let life = kernel(Rule::default());
        let streams = long_streams(random, 300).cells;
        assert!(suits(&life, &streams));
        assert!(!suits(&kernel("B2/S".parse().unwrap()), &streams));
        assert!(!suits(&kernel("LifeHistory".parse().unwrap()), &streams));
        assert!(!suits(&life, &streams.overlaid(&random_cells(random, Rect::centred(400, 400), 2))));
    });
}
