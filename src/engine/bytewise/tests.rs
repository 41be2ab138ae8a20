use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_bigint::BigUint;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use web_time::Instant;

use crate::engine::{Control, SimdLevel};
use crate::pattern::{Cells, soup};
use crate::rule::Surroundings;
use crate::rule::range::tests::random_range_rule;
use crate::support::geometry::{COORDINATE_LIMIT, Position};
use crate::testing::{Random, for_each_seed, pattern, random_cells};
use crate::{EngineKind, ErrorKind, Options, Pattern, Rect, Rule, Universe};

fn on(engine: EngineKind) -> Options {
    Options { engine, threads: Some(1), ..Options::default() }
}

fn after(start: &Pattern, generations: u32, options: Options) -> Pattern {
    let mut universe = Universe::with_options(start.clone(), options).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern()
}

fn soup_in(rule: &str, side: u32, density: f64) -> Pattern {
    Pattern::new(soup::uniform(Rect::centred(side, side), density, 1).unwrap(), rule.parse().unwrap())
}

/// The rule on the unbounded plane, or on a grid, with a soup in the middle, at an edge or where tiles meet.
fn random_start(random: &mut Random, rule: &str, sides: &[u32]) -> Pattern {
    let width = sides.choose(random).unwrap();
    let height = sides.choose(random).unwrap();
    let grids = [String::new(), format!(":T{width},{height}"), format!(":P{width},{height}")];
    let rule: Rule = format!("{rule}{}", grids.choose(random).unwrap()).parse().unwrap();
    let grid = rule.topology.extent().intersection(Rect::centred(300, 300)).unwrap();
    let spot: Position = *[(0, 0), (64, -64), grid.corner(), (grid.right, 1)].choose(random).unwrap();
    let cells = random_cells(random, Rect::spanning(spot, spot).grown(4), rule.states());
    // The tiles are laid around the cells, so a second patch brings their edges to the first.
    let cells = cells.overlaid(&random_cells(random, Rect::centred(2, 2), 2).moved(-121, -121).unwrap());
    Pattern { generation: random.random_range(0..2u8).into(), ..Pattern::new(cells.inside(grid), rule) }
}

fn check_against_reference(random: &mut Random, start: &Pattern, generations: u32) {
    let simd = *SimdLevel::ALL.choose(random).unwrap();
    let mut universe = Universe::with_options(start.clone(), Options { simd, ..on(EngineKind::Auto) }).unwrap();
    let mut expected = start.clone();
    for _ in 0..generations {
        expected = after(&expected, 1, on(EngineKind::Reference));
        universe.advance(1u8).unwrap();
        assert_eq!((universe.population(), universe.bounds()), (expected.population(), expected.bounds()));
        assert_eq!(universe.pattern(), expected, "{universe:?}");
    }
}

fn random_margolus_rule(random: &mut Random, flashes: bool) -> String {
    let mut table: Vec<u8> = (0..16).collect();
    table[1..15].shuffle(random);
    if flashes {
        table.swap(0, 15);
    }
    format!("M{}", table.iter().map(u8::to_string).collect::<Vec<_>>().join(","))
}

/// A rule in which the parity of a cell's place or of the generation matters.
fn random_phased_rule(random: &mut Random) -> String {
    let fixed = [
        "B4/S345L",
        "B01/S2LE",
        "12/23/4LV",
        "B2/S1LI|B13/S2LI",
        "B3/S23|B36/S125",
        "B3/S23|B2/S1History",
        "1/2/4H|23/2o/4H",
        "R2,C0,S3-6,B4-5|R2,C0,S5-9,B3",
        "R2,C0,S4-8,B5-7,NL",
        "M0,1,1,3,9,15,0,7,8,2,10,11,0,13,4,6",
    ];
    match random.random_range(0..6) {
        0 => random_margolus_rule(random, false),
        1 => random_margolus_rule(random, true),
        2 => format!("{}|{}", random_margolus_rule(random, false), random_margolus_rule(random, false)),
        _ => (*fixed.choose(random).unwrap()).into(),
    }
}

#[test]
fn range_rules_agree_with_the_reference() {
    for_each_seed(160, |random| {
        let range = *[1, 1, 2, 2, 3].choose(random).unwrap();
        let rule = random_range_rule(random, range).to_string();
        let start = random_start(random, &rule, &[1, 7, 13, 20, 257]);
        check_against_reference(random, &start, 4);
    });
}

#[test]
fn phased_rules_agree_with_the_reference() {
    for_each_seed(80, |random| {
        let rule = random_phased_rule(random);
        let start = random_start(random, &rule, &[0, 2, 10, 12, 258]);
        check_against_reference(random, &start, 6);
    });
}

/// The reference engine is too slow here, so cells are picked and asked of the rule's definition one by one.
#[test]
fn long_ranges_agree_with_the_definition() {
    let shapes = "M N C 2 + X * # B D H A 3 L G".split(' ').map(|code| (code, 20));
    for_each_seed(1, |random| {
        for (code, range) in shapes.clone().chain([("M", 140), ("N", 190)]) {
            let most =
                format!("R{range},C0,S,B,N{code}").parse::<Rule>().unwrap().range_settings().unwrap().most_neighbours();
            let least = most / 5;
            let half = most / 2;
            let start = soup_in(&format!("R{range},C0,S{least}-{half},B{least}-{half},N{code}"), 3 * range, 0.5);
            let next = after(&start, 1, on(EngineKind::Auto));
            assert!(next.population() > 0);
            let listed: hashbrown::HashSet<Position> = start.cells().map(|(position, _)| position).collect();
            let state_at = |position| u8::from(listed.contains(&position));
            for _ in 0..if range > 20 { 20 } else { 150 } {
                let limit = 2 * i64::from(range);
                let position = (random.random_range(-limit..limit), random.random_range(-limit..limit));
                let around = Surroundings {
                    position,
                    odd_generation: false,
                    topology: start.rule.topology,
                    state_at: &state_at,
                };
                assert_eq!(next.cells.state_at(position), start.rule.automaton().next_state(&around), "{}", start.rule);
            }
        }
    });
}

#[test]
fn what_sleeps_wakes_when_it_should() {
    for grid in ["", ":T300,140", ":P270,270"] {
        let start = soup_in(&format!("R1,C0,S2-3,B3{grid}"), 100, 0.35);
        let life = start.with_rule(format!("Life{grid}").parse().unwrap()).unwrap();
        assert_eq!(after(&start, 901, on(EngineKind::Auto)).cells, after(&life, 901, on(EngineKind::Tiled)).cells);
    }
    let blinker = pattern("x = 3, y = 1, rule = R1,C0,S2-3,B3\n3o!");
    let mut universe = Universe::new(blinker.clone()).unwrap();
    universe.advance(BigUint::from(3u8).pow(90)).unwrap();
    assert_eq!(universe.pattern().cells, after(&blinker, 1, on(EngineKind::Reference)).cells);
}

#[test]
fn neither_threads_nor_deadlines_change_a_run() {
    let start = soup_in("Bosco:T700,500", 500, 0.4);
    let expected = after(&start, 30, on(EngineKind::Auto));
    assert_eq!(after(&start, 30, Options { threads: Some(3), ..Options::default() }), expected);

    let control = Control { cancel: &false.into(), deadline: None, memory: usize::MAX };
    let mut engine = super::create(start.rule, &on(EngineKind::Auto)).unwrap();
    engine.load(&start.cells, false, &control).unwrap();
    let mut done = BigUint::ZERO;
    let mut allowed = Duration::from_micros(20);
    while done < 30u8.into() {
        let hurried = Control { deadline: Some(Instant::now() + allowed), ..control };
        done += engine.step(&(30u8 - &done), &hurried).unwrap_or_default();
        allowed += allowed / 2;
    }
    assert_eq!(engine.cells(), expected.cells);
}

#[test]
fn an_error_leaves_the_last_finished_generation() {
    let explosive = soup_in("R4,C0,S,B2-3", 4, 0.5);
    let near_limit =
        Pattern { cells: explosive.cells.moved((COORDINATE_LIMIT - 40).into(), 0).unwrap(), ..explosive.clone() };
    for (start, kind) in [(&near_limit, ErrorKind::Limit), (&explosive, ErrorKind::Memory)] {
        let mut universe =
            Universe::with_options(start.clone(), Options { memory: Some(1 << 19), ..Options::default() }).unwrap();
        assert_eq!(universe.advance(100_000u32).unwrap_err().kind(), kind);
        let reached = u32::try_from(universe.generation()).unwrap();
        assert!(reached > 0);
        assert_eq!(universe.pattern(), after(start, reached, on(EngineKind::Auto)));
    }
}

#[test]
fn a_glider_leaves_no_tiles_behind() {
    let control = Control { cancel: &false.into(), deadline: None, memory: 1 << 18 };
    let mut engine = super::create("R1,C0,S2-3,B3".parse().unwrap(), &on(EngineKind::Auto)).unwrap();
    engine.load(&pattern("bo$2bo$3o!").cells, false, &control).unwrap();
    let mut remaining = BigUint::from(20_000u32);
    while remaining > BigUint::ZERO {
        remaining -= engine.step(&remaining.clone(), &control).unwrap();
    }
    assert_eq!(engine.cells().bounds().map(Rect::corner), Some((5000, 5000)));
}

#[test]
fn hashlife_says_what_it_cannot_run() {
    for (rule, objection) in [("Bosco", "Larger than Life"), ("BBM", "Margolus"), ("Life|Seeds", "alternate")] {
        let refusal = Universe::with_options(soup_in(rule, 4, 0.5), on(EngineKind::Hashlife)).unwrap_err();
        assert!(refusal.to_string().contains(objection), "{refusal}");
    }
}

#[test]
fn reversible_rules_run_backwards_past_the_start() {
    for_each_seed(30, |random| {
        let flashes = random.random();
        let rule = random_margolus_rule(random, flashes);
        let start = random_start(random, &rule, &[10, 12]);
        let earlier =
            |pattern: &Pattern, by: u32| pattern.earlier(&by.into(), Options::default(), &AtomicBool::new(false));
        if start.rule.topology.is_bounded() && !start.rule.topology.joins_edges() {
            assert_eq!(earlier(&start, 1).unwrap_err().kind(), ErrorKind::Unsupported);
            return;
        }
        let generations = random.random_range(1..12);
        assert_eq!(earlier(&after(&start, generations, Options::default()), generations).unwrap(), start);
        assert_eq!(after(&earlier(&start, generations).unwrap(), generations, Options::default()).cells, start.cells);
    });
    assert!(!"M0,1,1,3,4,5,6,7,8,9,10,11,12,13,14,15".parse::<Rule>().unwrap().is_reversible());
}

#[test]
fn a_snapped_move_keeps_the_future() {
    for_each_seed(30, |random| {
        let rule: Rule = random_phased_rule(random).parse().unwrap();
        let cells = random_cells(random, Rect::centred(8, 8), rule.states());
        let (dx, dy) = rule.snapped((random.random_range(-3..4), random.random_range(-3..4)));
        let moved = |cells: &Cells| cells.moved(dx.into(), dy.into()).unwrap();
        let future = |cells: Cells| after(&Pattern::new(cells, rule), 5, Options::default()).cells;
        assert_eq!(future(moved(&cells)), moved(&future(cells)), "{rule}");
    });
}
