use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use web_time::Instant;

use super::backtrack::Backtracker;
use super::network::Network;
use super::problem::SYMMETRIES;
use super::sat::{Sat, Scope};
use super::search::{Patience, Search, solve};
use super::*;
use crate::analysis::objects::shape::{LiveCell, Shape, at_origin, index_at, offset_between, shape_of};
use crate::analysis::objects::tables::RuleTables;
use crate::support::progress::Progress;
use crate::testing::{check, pattern};
use crate::{ErrorKind, Options, Rect, Rule, Universe};

const LONG: Duration = Duration::from_secs(600);
const WORD: &str = "o3bob5obo$o3bobo5bo$5ob4o2bo$o3bobo5bo$o3bob5ob5o!";
const RULES: [&str; 7] = ["B3/S23", "B36/S125", "B2/S", "B2-a/S12", "B2ce3ai/S1c23", "B2/S34H", "B2/S013V"];

fn on(threads: usize) -> Options {
    Options { threads: Some(threads), ..Options::default() }
}

fn solved(problem: Problem, goal: Goal) -> Answers {
    let answers = problem.with_goal(goal).solve(LONG, on(2)).unwrap();
    assert!(answers.complete);
    answers
}

fn populations(answers: &Answers) -> Vec<u128> {
    answers.results.iter().map(|answer| answer.pattern.population()).collect()
}

fn after(start: &Pattern, generations: u32) -> Pattern {
    let mut universe = Universe::new(start.clone()).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern()
}

/// Blank, partly known, or the parents of something that has one. At most 12 cells of generation 0 are unknown.
fn small_problems() -> impl Strategy<Value = Problem> {
    let states = select(vec![CellState::Dead, CellState::Alive, CellState::Frozen]);
    let told = prop_oneof![Just(Vec::new()), vec((0..4i64, 0..4i64, 0..5u32, states), 0..3)];
    let moves = select(vec![(0, 0), (0, 0), (0, 0), (1, 0), (0, -1), (1, 1), (0, 2)]);
    let symmetry = prop_oneof![3 => Just(0), 1 => 0..SYMMETRIES.len()];
    let size = select(vec![(3, 4), (4, 3), (3, 3), (2, 6), (6, 2), (1, 5)]);
    let child = prop::option::weighted(0.25, vec((0..3i64, 0..3i64), 0..6));
    (select(&RULES[..]), size, 1..5u32, moves, symmetry, told, child).prop_filter_map(
        "it is refused",
        |(rule, size, period, moves, symmetry, told, child)| {
            let rule: Rule = rule.parse().unwrap();
            let mut problem = Problem::spaceship(rule, size, period, moves).ok()?;
            told.into_iter().for_each(|(x, y, time, state)| _ = problem.set_cell(x, y, time, state));
            if let Some(cells) = child {
                problem.moves = None;
                problem
                    .set_generation(period as usize, &after(&Pattern::from_cells(rule, cells).unwrap(), period).cells);
            }
            problem.with_symmetry(SYMMETRIES[symmetry].0).ok()
        },
    )
}

/// The generations of every answer, by trying every start.
fn by_brute_force(problem: &Problem) -> Vec<Vec<Shape>> {
    let tables = RuleTables::new(&problem.rule).unwrap();
    let cells: Vec<_> = problem.area.positions().collect();
    let run = |bits: usize| {
        let start: Shape =
            (0..cells.len()).filter(|bit| bits >> bit & 1 == 1).map(|bit| LiveCell::alive(cells[bit])).collect();
        let mut all = vec![start];
        for time in 0..=problem.length() {
            let is_alive = |time: usize, cell| index_at(&all[time], cell).is_some();
            let fits = |&cell| match problem.state(cell, time) {
                CellState::Unknown => true,
                CellState::Frozen => is_alive(time, cell) == is_alive(0, cell),
                state => is_alive(time, cell) == (state == CellState::Alive),
            };
            let keeps = |turn| all[time].iter().all(|cell| is_alive(time, problem.image(turn, cell.position())));
            let is_back = |moves| {
                time == 0 || offset_between(&all[0], &all[time]) == Some(moves).filter(|_| time == problem.length())
            };
            let is_inside = all[time].iter().all(|cell| problem.area.contains(cell.position()));
            let is_symmetric = SYMMETRIES[problem.symmetry].2.iter().copied().all(keeps);
            (is_inside && cells.iter().all(fits) && is_symmetric && problem.moves.is_none_or(is_back)).then_some(())?;
            all.push(tables.step(&all[time], 0));
        }
        all.truncate(if problem.moves.is_some() { problem.length() } else { 1 });
        Some(all)
    };
    (0..1 << cells.len()).filter_map(run).collect()
}

/// What one solver finds alone.
fn alone(problem: &Problem, backtracks: bool) -> Answers {
    let progress = Progress::default();
    let search = Search::new(problem, Patience::of(LONG), 1 << 30, &progress, &|_| {}).unwrap();
    let until = Instant::now() + LONG;
    match Network::new(problem, &search.table, true).map(std::sync::Arc::new) {
        None => {}
        Some(network) if backtracks => {
            (0..3).for_each(|part| {
                assert!(Backtracker::new(&search, network.clone(), (part, 3)).run(&search, until).unwrap())
            });
        }
        Some(network) => {
            _ = methods::solve_on(
                &mut Sat::new(&search, &network, Scope::Whole, 0).unwrap(),
                &network,
                &search,
                until,
                false,
            )
            .unwrap()
        }
    }
    search.take_answers()
}

#[test]
fn each_solver_finds_what_brute_force_does() {
    check(60, small_problems(), |problem| {
        let expected = by_brute_force(&problem);
        let turns = RuleTables::new(&problem.rule).unwrap().symmetries;
        let images = |phases: &Vec<Shape>| {
            phases
                .iter()
                .flat_map(|phase| turns.iter().map(|turn| at_origin(&turn.image(phase)).collect::<Shape>()))
                .min()
        };
        let distinct = expected.iter().map(images).collect::<BTreeSet<_>>().len();
        let sizes = || expected.iter().map(|phases| phases[0].len() as u128);
        for backtracks in [true, false] {
            let found = |goal| populations(&alone(&problem.clone().with_goal(goal), backtracks));
            assert_eq!(found(Goal::All).len(), distinct);
            assert_eq!(found(Goal::Fewest), Vec::from_iter(sizes().min()));
            assert_eq!(found(Goal::Most), Vec::from_iter(sizes().max()));
        }
        assert_eq!(populations(&solved(problem.clone(), Goal::Most)), Vec::from_iter(sizes().max()));
        assert_eq!(solved(problem, Goal::Any).outcome, if distinct > 0 { Verdict::Found } else { Verdict::None });
    });
}

/// These boxes are long enough for dead ends to be remembered.
#[test]
fn the_two_solvers_agree_in_larger_boxes() {
    for (rule, size, period, moves) in
        [(0, (4, 8), 1, (0, 0)), (0, (7, 4), 2, (0, 0)), (2, (4, 6), 1, (1, 0)), (5, (6, 3), 4, (0, 0))]
    {
        for goal in [Goal::All, Goal::Fewest, Goal::Most] {
            let problem =
                Problem::spaceship(RULES[rule].parse().unwrap(), size, period, moves).unwrap().with_goal(goal);
            let [some, others] = [true, false].map(|backtracks| alone(&problem, backtracks));
            assert_eq!(some.results.len(), others.results.len());
            assert!(goal == Goal::All || populations(&some) == populations(&others));
        }
    }
}

/// The figures are LifeWiki's, and for the density Noam Elkies's.
#[test]
fn known_answers_are_found() {
    let life = Rule::default();
    assert_eq!(populations(&solved(Problem::still_life(life, (7, 7)).unwrap(), Goal::Most)), [28]);
    assert_eq!(populations(&solved(Problem::spaceship(life, (16, 6), 3, (0, 1)).unwrap(), Goal::Fewest)), [25]);
    let ship = solved(Problem::spaceship(life, (7, 5), 4, (2, 0)).unwrap(), Goal::Fewest);
    assert_eq!(ship.results[0].caption(), "lightweight spaceship, 9 cells");
    assert_eq!(solved(Problem::oscillator(life, (5, 5), 3).unwrap(), Goal::Any).outcome, Verdict::None);
    assert_eq!(solved(Problem::oscillator(life, (30, 30), 3).unwrap(), Goal::Any).outcome, Verdict::Found);
}

#[test]
fn an_ancestor_becomes_the_pattern_and_another_is_another() {
    let word = pattern(WORD);
    let problem = Problem::parent(&word, 2, 3).unwrap();
    let first = solved(problem.clone(), Goal::Any).results.remove(0).pattern;
    let second =
        solved(Problem { excluded: vec![first.cells.clone()], ..problem }, Goal::Any).results.remove(0).pattern;
    assert!(after(&first, 2).has_same_cells(&word) && after(&second, 2).has_same_cells(&word));
    assert!(!first.has_same_cells(&second));
}

#[test]
fn a_fragment_is_completed_and_its_neighbours_are_left_alone() {
    // An eater without the end of its tail, and a blinker.
    let scene = pattern("#CXRLE Pos=0,0\nx = 9, y = 4\n2o$obo5bo$2bo5bo$2bo5bo!");
    let part = crate::Rect::spanning((0, 0), (3, 3));
    let eater = solved(Problem::stable(&scene, part, false).unwrap(), Goal::Fewest).results.remove(0);
    assert_eq!(eater.caption(), "eater 1, 7 cells");
    assert!(scene.cropped(part).difference(&eater.pattern).bounds().is_none());
    let crowded = pattern("3o$3o!");
    let stable =
        |may_remove| solved(Problem::stable(&crowded, crate::Rect::centred(9, 9), may_remove).unwrap(), Goal::Fewest);
    assert_eq!((populations(&stable(false)), populations(&stable(true))), (vec![], vec![4]));
}

#[test]
fn a_stator_shrinks_until_that_is_impossible() {
    let beacon_with_a_block = pattern("2o$2o$2b2o2b2o$2b2o2b2o!");
    let beacon = solved(Problem::smaller_stator(&beacon_with_a_block).unwrap(), Goal::Fewest).results.remove(0);
    assert_eq!(beacon.caption(), "beacon, 8 cells");
    assert_eq!(solved(Problem::smaller_stator(&beacon.pattern).unwrap(), Goal::Fewest).outcome, Verdict::None);
    assert!(Problem::smaller_stator(&pattern("2o$2o!")).unwrap_err().to_string().contains("only an oscillator"));
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let hard = Problem::spaceship(Rule::default(), (40, 40), 7, (2, 1)).unwrap();
    let late = hard.solve(Duration::from_millis(30), on(1)).unwrap();
    let cancelled = Progress::cancelled_by(AtomicBool::new(true).into());
    for answers in [late, solve(&hard, Patience::of(LONG), on(2), &cancelled, &|_| {}).unwrap()] {
        assert_eq!((answers.outcome, answers.complete), (Verdict::Unknown, false));
    }
    let many = Problem::still_life(Rule::default(), (9, 9)).unwrap().with_goal(Goal::All);
    let some =
        solve(&many, Patience { most_answers: 5, ..Patience::of(LONG) }, on(2), &Progress::default(), &|_| {}).unwrap();
    assert_eq!((some.results.len(), some.complete), (5, false));
    let cramped = hard.solve(LONG, Options { memory: Some(1 << 20), ..on(1) });
    assert_eq!(cramped.unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn what_cannot_be_searched_is_refused_by_name() {
    for rule in ["B0123/S8", "/2/3", "LifeHistory", "B3/S23:T20,20", "R2,C0,S3-5,B4"] {
        let rule: Rule = rule.parse().unwrap();
        assert!(Problem::still_life(rule, (4, 4)).unwrap_err().to_string().ends_with(&format!("not {rule}")));
    }
    let life = Rule::default();
    assert_eq!(Problem::still_life(life, (u32::MAX, u32::MAX)).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(Problem::oscillator(life, (4, 4), 0).unwrap_err().kind(), ErrorKind::Limit);
    assert!(Problem::still_life(life, (0, 4)).is_err() && Problem::spaceship(life, (4, 4), 2, (i64::MIN, 0)).is_err());
    assert!(Problem::still_life(life, (5, 4)).unwrap().with_symmetry("C4").is_err());
}

#[test]
fn a_template_comes_back_from_its_text() {
    check(100, small_problems(), |problem| {
        let text = problem.to_template();
        assert_eq!(Problem::from_template(&text).unwrap(), problem);
        assert_eq!(Problem::from_template(&format!("\u{feff}\n{}\n\n", text.replace('\n', " \r\n"))).unwrap(), problem);
    });
}

#[test]
fn a_doubtful_template_is_refused_with_its_cause() {
    for (text, cause) in [
        ("OO\n\nOO", "line 3: the problem has no generation 1"),
        ("!Period: 2\nOO\n??\n\nOO", "line 5: this generation has 1 row and the first has 2"),
        ("O?x", "line 1: unexpected `x`"),
        ("!Period: two\n?", "line 1: `two` is not a number"),
        ("!Lifelike template 2\n?", "use a newer Lifelike"),
        ("!Name: nothing", "has no cells"),
    ] {
        let error = Problem::from_template(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let block = solved(Problem::from_template("O?\n?*…").unwrap(), Goal::Any);
    assert_eq!(shape_of(&block.results[0].pattern.cells).len(), 4);
}

#[test]
fn a_frozen_cell_holds_on_the_way_back_to_an_ancestor() {
    let open = |rows| "??????????\n".repeat(rows);
    let target = format!("{}...O..OO..\n...O...O..\n...OO.OO..\n{}", ".\n".repeat(3), ".\n".repeat(4));
    let text =
        format!("!Generations: 3\n{}\n{}\n{}{}\n{target}", open(10), open(10), "==========\n".repeat(2), open(8));
    let start = solved(Problem::from_template(&text).unwrap(), Goal::Any).results.remove(0).pattern;
    let top = Rect::spanning((0, 0), (9, 1));
    let mut universe = Universe::new(start.clone()).unwrap();
    universe.advance(2u32).unwrap();
    assert!(universe.pattern().cropped(top).has_same_cells(&start.cropped(top)));
}
