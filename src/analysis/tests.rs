use super::ash::{Inquiry, Sorter};
use super::census::{Census, Shard};
use super::identify::{DEFAULT_GENERATIONS, Finding, Kind, identify};
use super::orbit::{Physics, sort};
use super::search::{Search, soup};
use crate::library::{self, Behaviour};
use crate::progress::Progress;
use crate::testing::pattern;
use crate::{Options, Pattern, Rule, Universe};

fn identified(pattern: &Pattern) -> Finding {
    identify(pattern, DEFAULT_GENERATIONS, Options::default(), &Progress::default()).unwrap()
}

fn after(start: &Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::new(start.clone()).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern()
}

fn entry(id: &str) -> Pattern {
    library::find(id).unwrap().pattern()
}

fn search(rule: &str, soups: u64, shard: &str, threads: usize) -> Census {
    let search = Search::new(rule.parse().unwrap(), 1, soups, shard.parse::<Shard>().unwrap()).unwrap();
    search.run(&Options { threads: Some(threads), ..Options::default() }, &Progress::default()).unwrap();
    search.census()
}

#[test]
fn every_library_entry_does_what_it_claims() {
    assert!(library::entries().len() >= 60);
    for entry in library::entries() {
        let start = entry.pattern();
        let expected = match entry.behaviour {
            Behaviour::StillLife => (Kind::StillLife, Some(1), None),
            Behaviour::Oscillator { period } => (Kind::Oscillator, Some(period), None),
            Behaviour::Spaceship { period, dx, dy } => (Kind::Spaceship, Some(period), Some((dx, dy))),
            Behaviour::Gun { period } => (Kind::Gun, Some(period), None),
            Behaviour::Puffer { period, dx, dy } => (Kind::Puffer, Some(period), Some((dx, dy))),
            Behaviour::Dies { generation } => (Kind::Dies, Some(generation), None),
            Behaviour::Stabilises { generation } => (Kind::Stabilises, Some(generation), None),
            Behaviour::Quadratic => {
                let [half, full] = [1 << 14, 1 << 15].map(|generations| after(&start, generations).population() as f64);
                assert!((3.6..4.2).contains(&(full / half)), "{} grew {} times", entry.id, full / half);
                continue;
            }
            Behaviour::Replicator { period } => {
                let later = after(&start, period).cells;
                let (own, both) = (start.bounds().unwrap(), later.bounds().unwrap());
                let copies =
                    crate::Rect::spanning(both.corner(), (both.right, both.bottom)).positions().filter(|&(x, y)| {
                        start
                            .cells
                            .moved((x - own.left).into(), (y - own.top).into())
                            .unwrap()
                            .without(&later)
                            .is_empty()
                    });
                assert_eq!((copies.count(), later.population()), (2, 2 * start.population()), "{}", entry.id);
                continue;
            }
        };
        let found = identified(&start);
        let moves = found.dx.zip(found.dy).filter(|_| found.generation.is_none());
        assert_eq!((found.kind, found.generation.or(found.period), moves), expected, "{}", entry.id);
    }
}

#[test]
fn named_codes_are_canonical() {
    for (code, name) in library::object_names() {
        let found = identified(&pattern(code));
        assert_eq!((found.apgcode.as_ref(), found.name), (Some(code), Some(name.as_str())));
    }
    for (id, code) in [("block", "xs4_33"), ("pentadecathlon", "xp15_4r4z4r4"), ("lightweight-spaceship", "xq4_6frc")] {
        assert_eq!(identified(&entry(id)).apgcode.unwrap(), code);
    }
}

#[test]
fn a_glider_in_full() {
    let found = identified(&pattern("bo$2bo$3o!"));
    let facts = [
        ("Name", "glider"),
        ("Speed", "c/4 diagonal"),
        ("Moves", "(1, 1) each period"),
        ("Population", "5"),
        ("Heat", "4.0"),
        ("apgcode", "xq4_153"),
    ];
    assert_eq!(found.details(), facts.map(|(label, value)| (label, value.to_owned())));
    assert_eq!([super::speed((2, 0), 4), super::speed((-1, 2), 6)], ["c/2 orthogonal", "(2,1)c/6 oblique"]);
}

#[test]
fn the_r_pentomino_leaves_its_known_ash() {
    let found = identified(&entry("r-pentomino"));
    let left: Vec<_> = found.objects.unwrap().iter().map(|object| (object.name.unwrap(), object.count)).collect();
    assert_eq!(
        left,
        [("block", 8), ("glider", 6), ("blinker", 4), ("beehive", 4), ("boat", 1), ("ship", 1), ("loaf", 1)]
    );
}

#[test]
fn equal_populations_are_not_taken_for_repetition() {
    // The glider keeps five cells for the 1,200 generations until it hits the block.
    let doomed = pattern("bo$2bo$3o298$301b2o$301b2o!");
    let found = identified(&doomed);
    assert!(found.generation.unwrap() > 1150, "{found:?}");
    let impatient = identify(&doomed, 300, Options::default(), &Progress::default()).unwrap();
    assert_eq!((impatient.kind, impatient.bound), (Kind::Unknown, Some(300)));
}

#[test]
fn other_rules_and_grids() {
    let glider = |rule: &str| identified(&pattern("bo$2bo$3o!").with_rule(rule.parse().unwrap()).unwrap());
    assert_eq!((glider("Life:T8,8").kind, glider("Life:T8,8").period), (Kind::Oscillator, Some(32)));
    for rule in ["LifeHistory", "tlife", "B0123478/S01234678"] {
        assert_eq!(glider(rule).apgcode.unwrap(), "xq4_153");
    }
}

#[test]
fn lists_of_cells_step_like_the_engines() {
    for id in ["pulsar", "copperhead", "queen-bee-shuttle"] {
        let mut shape: Vec<_> = entry(id).cells().map(|(position, _)| position).collect();
        sort(&mut shape);
        let orbit = Physics::new(&Rule::default()).orbit(&shape, 0, 64).unwrap();
        assert_eq!(Pattern::from_cells(Rule::default(), orbit.at(47)).unwrap().cells, after(&entry(id), 47).cells);
    }
}

#[test]
fn objects_count_apart_unless_they_need_each_other() {
    let cases = [
        (pattern("2ob2o$2ob2o!"), vec!["xs4_33"; 2]),
        (pattern("2b3o2$o5bo$o5bo$o5bo2$2b3o!"), vec!["xp2_7"; 4]),
        (entry("beacon"), vec!["xp2_318c"]),
        (entry("aircraft-carrier"), vec!["xs6_39c"]),
        (entry("pulsar"), vec!["xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"]),
        (entry("pentadecathlon"), vec!["xp15_4r4z4r4"]),
        (entry("lightweight-spaceship"), vec!["xq4_6frc"]),
    ];
    let mut sorter = Sorter::new(&Rule::default());
    for (start, expected) in cases {
        for generation in 0..15 {
            let ash = sorter.settled(&after(&start, generation).cells, Inquiry { generation, longest_period: 32 });
            let ash = ash.unwrap_or_else(|| panic!("{expected:?} at generation {generation}"));
            assert_eq!(ash.objects().map(|(code, _)| &**code).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn a_search_finds_the_known_shares() {
    let census = search("Life", 1000, "1/1", 2);
    let known = [("block", 30.8), ("blinker", 28.6), ("beehive", 16.2), ("glider", 8.8), ("loaf", 4.9), ("boat", 4.4)];
    for (name, share) in known {
        let object = census.objects.iter().find(|object| object.name.as_deref() == Some(name)).unwrap();
        assert!((100.0 * object.count as f64 / census.total_objects() as f64 - share).abs() < 1.5, "{object:?}");
    }
    let rarest = census.objects.last().unwrap();
    let again = identified(&soup(Rule::default(), 1, rarest.samples[0]).unwrap());
    assert!(again.objects.unwrap().iter().any(|object| object.apgcode == rarest.apgcode));
}

#[test]
fn shards_merge_into_the_whole_and_only_once() {
    let reloaded = |census: Census| Census::from_json(&serde_json::to_vec(&census).unwrap()).unwrap();
    let [first, second, third] = ["1/3", "2/3", "3/3"].map(|shard| reloaded(search("Life", 50, shard, 1)));
    let whole = search("Life", 50, "1/1", 3);
    assert_eq!(third.merged(&first).unwrap().merged(&second).unwrap(), whole);
    for other in [
        first.clone(),
        whole,
        search("Life", 50, "2/4", 1),
        search("Life", 51, "2/3", 1),
        search("B38/S23", 50, "2/3", 1),
    ] {
        assert!(first.merged(&other).is_err());
    }
}

#[test]
fn a_census_opens_as_windows_saves_it() {
    let census = search("Life", 2, "1/1", 1);
    let text = format!("\u{feff}{}\r\n", serde_json::to_string(&census).unwrap());
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        assert_eq!(Census::from_json(&bytes).as_ref(), Ok(&census));
    }
}

#[test]
fn an_explosive_rule_ends_unresolved() {
    let census = search("Seeds", 3, "1/1", 1);
    assert_eq!((census.soups, census.unresolved, census.unresolved_samples), (3, 3, vec![0, 1, 2]));
}

#[test]
fn a_version_1_census_still_opens() {
    let stored = r#"{"version":1,"rule":"B3/S23","seed":1,"soups":1,"unresolved":0,"unresolved_samples":[],
        "partial":{"planned":2,"parts":[{"shard":2,"of":2,"soups":1}]},
        "objects":[{"apgcode":"xs4_33","name":"block","count":6,"samples":[1]}]}"#;
    let merged = Census::from_json(stored.as_bytes()).unwrap().merged(&search("Life", 2, "1/2", 1)).unwrap();
    assert_eq!((merged.soups, merged.planned()), (2, 2));
    assert_eq!(
        soup(Rule::default(), 1, 0).unwrap().to_rle().unwrap().lines().nth(3).unwrap()[..22],
        *"bob6obo2bo$3b2ob2ob2ob"
    );
}
