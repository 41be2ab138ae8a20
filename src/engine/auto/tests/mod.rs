//! The policy, on made-up workloads.

mod fakes;

use super::contenders::looks_engineered;
use super::timings::work_of;
use crate::pattern::{Cells, soup};
use crate::support::error::ErrorKind;
use crate::support::geometry::Rect;
use crate::testing::pattern;
use fakes::{Asking, Outcome, Workload, run};

const CHAOS: Workload = Workload {
    tiles: |generation| 1e-4 * generation,
    tree: |generation| 1e-3 * generation,
    learning: |_| 0.0,
    side: |_| 64.0,
    population: |_| 64.0 * 64.0 * 1024.0,
    favours_tree: false,
    tiles_fit_until: f64::INFINITY,
    tree_fits_until: f64::INFINITY,
};

/// The tree is three times slower than the tiles for 256 generations, and then all but free.
const MACHINE: Workload =
    Workload { tree: |generation| 1e-9 * generation, learning: |covered| 3e-4 * covered.min(256.0), ..CHAOS };

fn on_tiles_alone(workload: Workload, goal: u64) -> f64 {
    (workload.tiles)(goal as f64) * work_of(32.0) / 32.0
}

/// Checks who leads in the end and how long it took, with and without deadlines. Gives the outcome without.
#[track_caller]
fn check(workload: Workload, goal: u64, leader: &str, most_seconds: f64) -> Outcome {
    let [whole, sliced] = [Asking::AtOnce, Asking::InSlices].map(|asking| run(workload, goal, asking).unwrap());
    assert!(whole.leader == leader && whole.seconds <= most_seconds, "{whole:?}, and not {most_seconds} s");
    assert_eq!((sliced.leader, sliced.tree_loads), (leader, whole.tree_loads), "deadlines changed the choice");
    assert!(sliced.seconds <= 1.01 * whole.seconds, "{sliced:?} against {whole:?}");
    whole
}

#[test]
fn a_soup_that_burns_out_is_never_tried_on_the_tree() {
    let soup = Workload { population: |generation| 1e6 / (1.0 + generation).powf(0.25), ..CHAOS };
    assert_eq!(check(soup, 8192, "tiles", 1.01 * on_tiles_alone(soup, 8192)).tree_loads, 0);
}

#[test]
fn a_thin_soup_that_recovers_a_little_is_not_taken_to_grow() {
    let soup = Workload { population: |generation| 4e5 + 100.0 * generation.min(1000.0), ..CHAOS };
    assert_eq!(check(soup, 4096, "tiles", 1.01 * on_tiles_alone(soup, 4096)).tree_loads, 0);
}

#[test]
fn endless_chaos_loses_little_to_trials() {
    for goal in [1 << 10, 1 << 14, 1 << 20] {
        check(CHAOS, goal, "tiles", 1.05 * on_tiles_alone(CHAOS, goal));
    }
}

#[test]
fn a_machine_goes_to_the_tree_at_once() {
    assert_eq!(check(MACHINE, 1 << 24, "tree", 0.13).tree_loads, 1);
}

#[test]
fn a_tree_that_learns_slowly_is_given_the_time_that_a_far_goal_is_worth() {
    let slow = Workload { learning: |covered| 3e-4 * covered.min(10_000.0), ..MACHINE };
    check(slow, 1 << 30, "tree", 3.0 * 3.0);
}

#[test]
fn a_large_spaceship_stays_on_the_tree_while_it_learns_and_never_loads_the_tiles() {
    let spaceship = Workload {
        tiles: |generation| 7e-4 * generation,
        tree: |_| 0.0,
        learning: |covered| 0.75 * (covered / 2048.0).sqrt(),
        side: |_| 128.0,
        favours_tree: true,
        ..CHAOS
    };
    assert_eq!(check(spaceship, 2048, "tree", 0.77).tile_loads, 0);
}

#[test]
fn a_wrong_guess_is_soon_put_right() {
    let workload = Workload { favours_tree: true, ..CHAOS };
    check(workload, 1 << 14, "tiles", 1.2 * on_tiles_alone(workload, 1 << 14));
}

#[test]
fn tiles_that_are_quicker_than_believed_are_found_out() {
    let mostly_still = Workload {
        tiles: |generation| 1e-6 * generation,
        tree: |generation| 5e-5 * generation,
        favours_tree: true,
        ..CHAOS
    };
    check(mostly_still, 1 << 20, "tiles", 0.1 * (mostly_still.tree)(f64::from(1 << 20)));
}

#[test]
fn a_growing_pattern_is_judged_by_what_the_tiles_would_take_now() {
    let puffer = Workload {
        tiles: |generation| 1e-6 * generation + 5e-10 * generation * generation,
        tree: |generation| 6e-6 * generation,
        population: |generation| 1024.0 * (16.0 + generation / 8.0),
        side: |generation| (16.0 + generation / 8.0).sqrt(),
        ..CHAOS
    };
    assert_eq!(check(puffer, 1 << 16, "tree", 1.1 * (puffer.tree)(f64::from(1 << 16))).tree_loads, 1);
}

#[test]
fn the_leader_changes_when_the_pattern_does() {
    let settles = Workload { tree: |generation| 1e-3 * generation.min(1e4), ..CHAOS };
    check(settles, 1 << 24, "tree", 6.0);
    let explodes = Workload { tree: |generation| 1e-2 * (generation - 1e5).max(0.0), ..CHAOS };
    check(explodes, 1 << 18, "tiles", 2.0 * on_tiles_alone(explodes, 1 << 18));
}

#[test]
fn a_loop_of_tiny_steps_chooses_as_well() {
    let goal = 100_000;
    let on_tiles = (CHAOS.tiles)(goal as f64) * work_of(1.0);
    let chaos = run(Workload { tree: |generation| 5e-3 * generation, ..CHAOS }, goal, Asking::OneByOne).unwrap();
    assert!(chaos.leader == "tiles" && chaos.seconds < 1.03 * on_tiles, "{chaos:?}");
    let machine = run(MACHINE, goal, Asking::OneByOne).unwrap();
    assert!(machine.leader == "tree" && machine.seconds < 0.05 * on_tiles, "{machine:?}");
}

#[test]
fn an_engine_that_is_out_of_memory_gives_way_and_two_are_an_error() {
    check(Workload { tiles_fit_until: 100.0, ..CHAOS }, 1000, "tree", 1.0);
    check(Workload { tree_fits_until: 1000.0, ..MACHINE }, 1 << 16, "tiles", 1.05 * on_tiles_alone(MACHINE, 1 << 16));
    let too_large = Workload { tiles_fit_until: 100.0, tree_fits_until: 500.0, ..CHAOS };
    assert_eq!(run(too_large, 1000, Asking::AtOnce).unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn a_goal_that_only_a_tree_could_reach_is_an_error_if_the_tree_does_not_fit() {
    let cramped = Workload { tree_fits_until: 1000.0, ..MACHINE };
    assert_eq!(run(cramped, 1 << 50, Asking::AtOnce).unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn a_first_step_that_takes_far_longer_than_the_tiles_is_broken_off() {
    let misjudged = Workload { learning: |covered| 10.0 * covered.min(32.0), favours_tree: true, ..CHAOS };
    check(misjudged, 1 << 14, "tiles", 15.0);
}

#[test]
fn steps_of_microseconds_stay_on_the_tiles() {
    let tiny = Workload { tiles: |generation| 1e-7 * generation, learning: |_| 0.0, side: |_| 1.0, ..MACHINE };
    assert_eq!(run(tiny, 200_000, Asking::OneByOne).unwrap().tree_loads, 0);
}

#[test]
fn glider_streams_and_agars_look_engineered_and_soups_do_not() {
    let glider = pattern("bo$2bo$3o!").cells;
    let gliders = (0..3000).flat_map(|index| glider.iter().map(move |((x, y), _)| (x + 37 * index, y + index * index)));
    assert!(looks_engineered(&Cells::from_positions(gliders).unwrap()));
    let area = Rect::centred(1500, 1500);
    assert!(looks_engineered(&Cells::filled(area)));
    assert!(!looks_engineered(&soup::uniform(area, 0.03, 1).unwrap()));
    assert!(!looks_engineered(&glider));
}
