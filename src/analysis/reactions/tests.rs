use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::forecast::{Forecast, forecast};
use super::lanes::{Spaceship, spaceships};
use super::outcome::{Outcome, OutcomeKind};
use super::placements::{Placed, PlacementSearch, Placements, Wanted};
use super::rewinding::rewind;
use crate::pattern::Cells;
use crate::support::error::Result;
use crate::support::progress::Progress;
use crate::testing::{check, pattern, positions};
use crate::{EngineKind, ErrorKind, Options, Pattern, Rect, Symmetry, Universe};

/// It flies south-east.
const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";
/// A spaceship and something that stands still, in each sort of rule that has objects.
const IN_OTHER_RULES: [(&str, &str, &str); 4] = [
    ("LifeHistory", GLIDER, "2C$2A$2B!"),
    ("B2o/S2m34H", "xq4_3oe", "xp2_16"),
    ("23/34/4", "xq6_4bmsz011_ak8z2_a", "2A$2A!"),
    ("B3/S23|B38/S23", GLIDER, BLOCK),
];

fn in_rule(text: &str, rule: &str) -> Pattern {
    let options = crate::format::ReadOptions { rule: Some(rule), ..Default::default() };
    crate::format::read(text.as_bytes(), options, &Progress::default()).unwrap().single().unwrap().pattern
}

fn at(text: &str, x: i64, y: i64) -> Pattern {
    Pattern::built_in(text).unwrap_or_else(|| pattern(text)).moved(x, y).unwrap()
}

fn all(parts: impl IntoIterator<Item = Pattern>) -> Pattern {
    parts.into_iter().reduce(|all, part| all.union(&part).unwrap()).unwrap()
}

fn by_reference(start: &Pattern, generations: u64) -> Pattern {
    let options = Options { engine: EngineKind::Reference, ..Options::default() };
    let mut universe = Universe::with_options(crate::analysis::without_marks(start), options).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern()
}

fn future(start: &Pattern) -> Forecast {
    forecast(start, &Progress::default()).unwrap()
}

fn rewound(start: &Pattern, generations: u64) -> Result<Pattern> {
    Ok(start.with_cells(rewind(start, generations, &Progress::default())?))
}

fn tried(scene: &Pattern, object: &Pattern, area: Rect) -> Result<Placements> {
    PlacementSearch::new(scene, &object.cells, area, Options::default(), &Progress::default())?
        .run(&Progress::default())
}

fn with(scene: &Pattern, row: &Placed) -> Pattern {
    scene.with_cells(scene.cells.overlaid(&row.cells))
}

/// The objects are those that the reference engine comes to, and `identify` finds the same generation.
#[track_caller]
fn assert_comes_true(start: &Pattern, outcome: &Outcome) {
    assert_eq!(outcome.kind, OutcomeKind::Settles);
    let inventory = by_reference(start, outcome.generation + 40).inventory().unwrap();
    let found: BTreeMap<_, _> = inventory.kinds.iter().map(|kind| (&kind.apgcode, kind.places.len() as u64)).collect();
    let foretold: BTreeMap<_, _> = outcome.objects.iter().map(|object| (&object.apgcode, object.count)).collect();
    assert_eq!((found, inventory.unsettled_cells), (foretold, 0), "{}", start.to_rle().unwrap());
    assert_eq!(start.identify(2000).unwrap().generation.unwrap_or(0), outcome.generation);
}

/// The reference engine is slow, so only some of the short reactions are checked.
fn assert_some_come_true<'a>(reactions: impl Iterator<Item = (Pattern, &'a Outcome)>, every: usize) {
    let short = reactions.filter(|(_, outcome)| outcome.kind == OutcomeKind::Settles && outcome.generation < 150);
    assert!(short.step_by(every).inspect(|(start, outcome)| assert_comes_true(start, outcome)).count() > 0);
}

/// The Snark of the library and its glider, and three more Snarks that bring the glider back.
fn snark_loop() -> (Pattern, Vec<Pattern>) {
    let both = at("snark", 0, 0);
    let (left, top) = both.bounds().unwrap().corner();
    let both = both.moved(-left, -top).unwrap();
    let glider = both.cropped(Rect::spanning((0, 19), (5, 22)));
    let next = |snark: &Pattern| snark.transformed(Symmetry::CLOCKWISE).unwrap().moved(53, 27).ok();
    (glider.clone(), std::iter::successors(Some(both.difference(&glider)), next).take(4).collect())
}

#[test]
fn two_gliders_have_their_known_collisions() {
    let glider = pattern(GLIDER);
    let collisions = glider.collisions(&glider).unwrap();
    let leaving = |name| collisions.iter().filter(|collision| collision.leaves_just(name)).count();
    assert_eq!(collisions.len(), 71);
    assert_eq!(["nothing", "block", "Blinker", "pond", "xq4_153", "eater-1"].map(leaving), [28, 6, 3, 2, 2, 1]);
    assert!(collisions.iter().all(|collision| spaceships(&collision.pattern).unwrap().len() == 2));
    assert_some_come_true(collisions.iter().map(|collision| (collision.pattern.clone(), &collision.outcome)), 3);
}

#[test]
fn collisions_do_not_depend_on_how_the_objects_are_given() {
    let outcomes = |a: &Pattern, b: &Pattern| {
        let mut left: Vec<_> = a.collisions(b).unwrap().iter().map(|it| format!("{:?}", it.outcome.objects)).collect();
        left.sort();
        left
    };
    assert_eq!(outcomes(&pattern(GLIDER), &pattern(BLOCK)).len(), 6);
    assert_eq!(outcomes(&pattern(BLOCK), &pattern("3o!")).len(), 0);
    for (a, b) in [(GLIDER, "3o!"), ("lwss", BLOCK)] {
        let [a, b] = [at(a, 0, 0), at(b, 1 << 50, 7)];
        let turned = by_reference(&a, 1).transformed(Symmetry::CLOCKWISE).unwrap();
        assert_eq!(outcomes(&a, &b), outcomes(&b, &turned));
    }
}

#[test]
fn other_rules_have_collisions_placements_and_forecasts() {
    for (rule, ship, target) in IN_OTHER_RULES {
        let [ship, target] = [ship, target].map(|text| in_rule(text, rule));
        let collisions = ship.collisions(&target).unwrap();
        assert_some_come_true(collisions.iter().map(|collision| (collision.pattern.clone(), &collision.outcome)), 3);
        let first = collisions.iter().find(|collision| collision.outcome.kind == OutcomeKind::Settles).unwrap();
        assert_eq!(future(&first.pattern).outcome, first.outcome, "{rule}");

        // A placement is a collision, so the two lists have the same outcomes.
        let rows = tried(&target, &ship, target.bounds().unwrap().grown(3)).unwrap().rows;
        assert_some_come_true(rows.iter().map(|row| (with(&target, row), &row.outcome)), 3);
        let is_placed = |outcome: &Outcome| rows.iter().any(|row| row.outcome.objects == outcome.objects);
        assert!(collisions.iter().all(|collision| is_placed(&collision.outcome)), "{rule}");
    }
}

#[test]
fn forecasts_come_true() {
    let objects = prop::sample::select(vec![BLOCK, "3o!", "loaf", "eater 1", "lwss"]);
    check(12, (objects, positions(Rect::spanning((8, 8), (13, 13)))), |(object, (x, y))| {
        let start = all([pattern(GLIDER), at(object, x, y)]).moved(1 << 40, -77).unwrap();
        let Forecast { outcome, ash, .. } = future(&start);
        if outcome.generation < 300 {
            assert_comes_true(&start, &outcome);
            let later = by_reference(&start, outcome.generation.next_multiple_of(6));
            assert!(ash.without(&later.cells).is_empty());
            let escaping = spaceships(&later).unwrap();
            assert!(escaping.iter().fold(later.cells, |rest, ship| rest.outside(ship.bounds)).without(&ash).is_empty());
        }
    });
}

#[test]
fn outcomes_in_words() {
    for (start, line) in [
        (all([pattern(GLIDER), at("pulsar", -40, 0)]), "Nothing meets"),
        (at("diehard", 0, 0), "Leaves nothing at generation 130"),
        (pattern("7o!"), "Leaves 4 beehives at generation 14"),
        (at("r-pentomino", 0, 0), "Leaves 8 blocks, 6 gliders, 4 blinkers and 7 other objects at generation 1,103"),
        (all([pattern("2o$o!"), at(BLOCK, 9, 0)]), "Leaves 1 block at generation 1, and 1 object unharmed"),
        (all([pattern("o!"), at(BLOCK, 9, 0)]), "Leaves 1 object unharmed, and nothing else, at generation 1"),
        (at("gosper-glider-gun", 0, 0), "Grows for ever"),
        (all([pattern(GLIDER), at(BLOCK, 9000, 9000)]), "Has not settled by generation 20,000"),
    ] {
        assert_eq!(future(&start).outcome.to_string(), line);
    }
}

#[test]
fn a_glider_is_followed_through_a_snark_and_round_a_loop() {
    let heading = |(x, y): (i64, i64), (to_x, to_y): (i64, i64)| ((to_x - x).signum(), (to_y - y).signum());
    let path = |forecast: &Forecast| -> Vec<_> {
        forecast.flights.iter().map(|flight| (heading(flight.from, flight.to), flight.escapes)).collect()
    };
    let (glider, snarks) = snark_loop();
    let once = all([rewound(&glider, 20).unwrap(), snarks[0].clone()]);
    let reflected = future(&once);
    assert_comes_true(&once, &reflected.outcome);
    assert!(reflected.outcome.to_string().starts_with("Leaves 1 glider at generation"));
    assert!(reflected.ash == snarks[0].cells);
    assert_eq!(path(&reflected), [((1, -1), false), ((1, 1), true)]);

    let closed = all([once, all(snarks.clone())]);
    let round = future(&closed);
    let OutcomeKind::Repeats { period } = round.outcome.kind else { panic!("{}", round.outcome) };
    assert_eq!(round.outcome.to_string(), "Repeats every 472 generations");
    assert!(by_reference(&closed, period).has_same_cells(&closed));
    assert!(round.ash == all(snarks).cells);
    assert_eq!(path(&round), [(1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)].map(|heading| (heading, false)));
}

#[test]
fn the_snark_that_closes_a_loop_is_found() {
    let (glider, snarks) = snark_loop();
    let scene = all([glider, all(snarks[..3].to_vec())]);
    let (x, y) = snarks[3].bounds().unwrap().centre();
    let rows = tried(&scene, &snarks[0], Rect::spanning((x, y), (x + 1, y))).unwrap().rows;
    assert_eq!(rows[0].outcome.kind, OutcomeKind::Repeats { period: 472 });
    assert!(rows[0].cells == snarks[3].cells && rows[0].gives(&Wanted::Unharmed));
    assert!(!rows.last().unwrap().gives(&Wanted::Unharmed));
}

#[test]
fn placements_are_found_by_what_is_wanted() {
    let [block, blinker] = [at(BLOCK, 100, 50), at("3o!", 112, 50)];
    let scene = all([block.clone(), blinker.clone()]);
    let Placements { tried: count, met, rows, .. } = tried(&scene, &pattern(GLIDER), scene.bounds().unwrap()).unwrap();
    assert!(rows.iter().map(|row| row.count).sum::<usize>() == met && met < count);
    assert_some_come_true(rows.iter().map(|row| (with(&scene, row), &row.outcome)), 4);
    let first = |wanted| rows.iter().find(|row| row.gives(&wanted)).unwrap();
    for (gone, kept) in [(&block, &blinker), (&blinker, &block)] {
        let row = first(Wanted::Removes(gone.bounds().unwrap()));
        assert!(by_reference(&with(&scene, row), 200).has_same_cells(kept) && row.ash == kept.cells);
    }
    let row = first(Wanted::Object("Beehive".into()));
    assert!(row.outcome.new_objects.iter().any(|object| object.apgcode == "xs6_696"));

    let glider = pattern(GLIDER);
    let rows = tried(&glider, &at("eater 1", 0, 0), Rect::spanning((10, 10), (13, 10))).unwrap().rows;
    let eating = rows.iter().find(|row| row.gives(&Wanted::Unharmed)).unwrap();
    assert!(by_reference(&with(&glider, eating), 100).cells == eating.cells);
}

#[test]
fn a_glider_cleans_up_after_a_collision_that_is_still_to_come() {
    let glider = pattern(GLIDER);
    let collision = glider.collisions(&glider).unwrap().into_iter().find(|it| it.leaves_just("block")).unwrap();
    let scene = rewound(&collision.pattern, 8).unwrap();
    let debris = future(&scene).ash.bounds().unwrap();
    let rows = tried(&scene, &glider, Rect::spanning(debris.corner(), debris.corner())).unwrap().rows;
    assert!(rows[0].gives(&Wanted::Nothing) && rows[0].gives(&Wanted::Removes(debris)));
    assert_eq!(spaceships(&with(&scene, &rows[0])).unwrap().len(), 3);
    assert_eq!(by_reference(&with(&scene, &rows[0]), 200).population(), 0);
}

#[test]
fn of_many_outcomes_the_simplest_are_given() {
    let scene = all([pattern(BLOCK), at("3o!", 9, 0)]);
    let progress = Progress::default();
    let rows = |most_rows| {
        // So many lanes take more than one batch.
        let area = Rect::centred(44, 44);
        let mut search =
            PlacementSearch::new(&scene, &pattern(GLIDER).cells, area, Options::default(), &progress).unwrap();
        search.most_rows = most_rows;
        search.run(&progress).unwrap().rows.into_iter().map(|row| (row.outcome, row.count)).collect::<Vec<_>>()
    };
    let every_row = rows(500);
    let mut seen = BTreeSet::new();
    let mut expected = Vec::new();
    for (index, row) in every_row.iter().enumerate() {
        let known = seen.len();
        seen.extend(row.0.new_objects.iter().map(|object| &object.apgcode));
        if index < 2 || seen.len() > known {
            expected.push(row.clone());
        }
    }
    assert!(expected.len() < every_row.len());
    assert_eq!(rows(2), expected);
}

#[test]
fn a_search_is_cancelled() {
    let [scene, glider] = [BLOCK, GLIDER].map(pattern);
    let area = scene.bounds().unwrap();
    let progress = Progress::default();
    let search = PlacementSearch::new(&scene, &glider.cells, area, Options::default(), &progress).unwrap();
    progress.request_cancel();
    assert_eq!(search.run(&progress).err().unwrap().kind(), ErrorKind::Cancelled);
    assert_eq!(forecast(&scene, &progress).err().unwrap().kind(), ErrorKind::Cancelled);
}

#[test]
fn what_cannot_be_handled_says_why() {
    let [block, glider] = [BLOCK, GLIDER].map(pattern);
    let small = Rect::centred(4, 4);
    let large = Pattern::new(Cells::filled(Rect::centred(101, 100)), block.rule);
    for (error, kind, cause) in [
        (large.forecast().err(), ErrorKind::Limit, "10,000 cells"),
        (all([block.clone(), at(BLOCK, 1 << 40, 0)]).forecast().err(), ErrorKind::Limit, "2^30"),
        (in_rule(GLIDER, "Life:T40,40").forecast().err(), ErrorKind::Unsupported, "B3/S23:T40,40"),
        (at("wireworld-clock", 0, 0).forecast().err(), ErrorKind::Unsupported, "WireWorld"),
        (glider.collisions(&pattern("4o!")).err(), ErrorKind::Invalid, "the second object: it is no still life"),
        (glider.collisions(&in_rule(BLOCK, "HighLife")).err(), ErrorKind::Invalid, "B36/S23"),
        (glider.collisions(&all([block.clone(), at(BLOCK, 1 << 20, 0)])).err(), ErrorKind::Limit, "100,000"),
        (tried(&glider, &block, Rect::centred(400, 400)).err(), ErrorKind::Limit, "100,000"),
        (tried(&block, &glider, Rect::centred(1 << 20, 4)).err(), ErrorKind::Limit, "100,000"),
        (tried(&block, &glider, Rect::EVERYTHING).err(), ErrorKind::Limit, "2^30"),
        (tried(&at("gosper-glider-gun", 0, 0), &block, small).err(), ErrorKind::Unsupported, "grows for ever"),
        (tried(&block, &Pattern::default(), small).err(), ErrorKind::Invalid, "no still life"),
        (rewound(&all([glider.clone(), at("4o!", 20, 0)]), 1).err(), ErrorKind::Invalid, "4 cells"),
        (rewound(&in_rule(GLIDER, IN_OTHER_RULES[3].0), 1).err(), ErrorKind::Invalid, "even"),
        (rewound(&glider, u64::MAX).err(), ErrorKind::Limit, "2^40"),
    ] {
        let error = error.unwrap_or_else(|| panic!("no error about {cause}"));
        assert!(error.kind() == kind && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn rewinding_is_undone_by_running() {
    let object = (prop::sample::select(vec![GLIDER, "lwss", BLOCK, "3o!", "pulsar"]), 0..8usize, 0..4u64, -6..6i64);
    check(40, (prop::collection::vec(object, 1..=3), 0..100u64), |(objects, generations)| {
        let parts = objects.iter().zip(0..).map(|(&(text, turn, phase, y), column)| {
            let turned = by_reference(&at(text, 0, 0), phase).transformed(Symmetry::all().nth(turn).unwrap()).unwrap();
            let (left, top) = turned.bounds().unwrap().corner();
            turned.moved(20 * column - left, y - top).unwrap()
        });
        let parts: Vec<_> = parts.collect();
        let now = all(parts.clone());
        let each_alone = |generations| all(parts.iter().map(|part| rewound(part, generations).unwrap()));
        match rewound(&now, generations) {
            Ok(earlier) => assert!(by_reference(&earlier, generations).has_same_cells(&now)),
            Err(error) => {
                let ago: u64 = error.to_string().split(' ').find_map(|word| word.parse().ok()).unwrap();
                let last_apart = rewound(&now, ago - 1).unwrap();
                assert!(ago <= generations && !by_reference(&each_alone(ago), 1).has_same_cells(&last_apart));
            }
        }
    });
    for (rule, ship, _) in IN_OTHER_RULES {
        let now = in_rule(ship, rule);
        assert!(by_reference(&rewound(&now, 22).unwrap(), 22).has_same_cells(&now), "{rule}");
    }
    assert!(rewound(&pattern(GLIDER), 1 << 40).unwrap().has_same_cells(&at(GLIDER, -(1 << 38), -(1 << 38))));
    let past_a_block = all([at(GLIDER, 1000, 1000), pattern(BLOCK)]);
    assert!(rewound(&past_a_block, 1 << 30).unwrap_err().to_string().ends_with("would have met 3,991 generations ago"));
}

#[test]
fn lanes_stay_the_same_and_give_distances() {
    let only = |pattern: &Pattern| -> Spaceship { spaceships(pattern).unwrap().pop().unwrap() };
    let glider = at(GLIDER, (1 << 60) + 12, 1 << 60);
    let first = only(&glider);
    assert_eq!(first.description(), "glider, south-east, lane 11");
    assert_eq!((first.bounds, first.displacement, first.period), (glider.bounds().unwrap(), (1, 1), 4));
    for ship in [glider.clone(), at("lwss", 0, 0)] {
        for generations in 1..6 {
            let later = only(&by_reference(&ship, generations));
            assert_eq!(later.description(), only(&ship).description());
            assert!(later.distance_to(&only(&ship)).unwrap().starts_with(&format!("0 lanes and {generations} gen")));
        }
    }
    let abreast = only(&by_reference(&glider.moved(2, -2).unwrap(), 42));
    assert_eq!(first.distance_to(&abreast).unwrap(), "4 lanes and 42 generations apart");
    let near = only(&pattern(GLIDER));
    let [x, y] = near.centre;
    assert!((x - y + 0.5).abs() < 1e-9 && near.bounds.contains((x as i64, y as i64)));
    let turned = |turn| only(&pattern(GLIDER).transformed(turn).unwrap());
    assert_eq!(near.distance_to(&turned(Symmetry::HALF_TURN)).unwrap(), "1 lane apart");
    assert_eq!(near.distance_to(&turned(Symmetry::CLOCKWISE)), None);
}
