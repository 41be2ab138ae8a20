use super::commands::Inquiry;
use super::page::Draft;
use crate::app::harness::*;
use crate::app::shell::prelude::*;

const WORD: &str = "#CXRLE Pos=0,0\nx = 7, y = 5\nobob3o$obo2bo$3o2bo$obo2bo$obob3o!";

fn finish(app: &mut Harness) {
    app.wait_until(|app| {
        let is_asking = app.bevy.world_mut().query::<&Inquiry>().iter(app.bevy.world()).any(Inquiry::is_running);
        !is_asking && !app.resource::<Draft>().is_running()
    });
    app.settle();
}

fn set(app: &mut Harness, field: &str, value: &str) {
    app.click(field);
    app.enter(value);
}

#[test]
fn a_word_goes_back_three_generations_and_appears_again() {
    let mut app = Harness::with(WORD);
    for _ in 0..3 {
        app.press("q");
        finish(&mut app);
    }
    assert!(app.shows("3 generations earlier"));
    let first = app.front().clone();
    app.click("Another");
    finish(&mut app);
    assert!(!app.front().has_same_cells(&first));
    app.click("Watch it");
    app.wait_until(|app| app.generation() == 3);
    app.assert_cells(WORD);
}

#[test]
fn two_eaters_are_welded_where_they_are_selected_and_one_undo_takes_all_back() {
    let eaters = "#CXRLE Pos=0,0\nx = 8, y = 4\n2o4b2o$obo2bobo$2bo2bo$2b4o!";
    let mut app = Harness::with(eaters);
    app.send(Edit::Select(Some(Rect::spanning((2, 3), (5, 3)))));
    app.press("j");
    finish(&mut app);
    app.click("Another");
    finish(&mut app);
    assert_eq!(app.front().identify(1).unwrap().kind, crate::analysis::Kind::StillLife);
    let heads = eaters.parse::<Pattern>().unwrap().cropped(Rect::spanning((0, 0), (7, 2)));
    assert_eq!(heads.difference(app.front()).population(), 0);
    app.press("ctrl+z");
    app.assert_cells(eaters);
    assert!(!app.shows("Another"));
}

#[test]
fn a_stator_is_shrunk_and_each_ending_is_told() {
    let mut app = Harness::with("2o$2o$2b2o2b2o$2b2o2b2o!");
    app.choose("Select", "Shrink the stator");
    finish(&mut app);
    assert!(app.shows("beacon, 8 cells, down from 12"));
    app.click("Fewer cells");
    finish(&mut app);
    assert!(app.shows("Proved: none in this box has fewer") && app.front().population() == 8);
    app.send(Edit::SetRule("/2/3".parse().unwrap()));
    app.press("q");
    assert!(app.shows("not /2/3"));
}

#[test]
fn asking_for_fewer_cells_can_bring_an_earlier_answer_back() {
    let mut app = Harness::with("2o$o!");
    app.press("j");
    finish(&mut app);
    for (button, is_block) in [("Another", false), ("Fewer cells", true)] {
        app.click(button);
        finish(&mut app);
        assert_eq!(app.front().population() == 4, is_block);
    }
}

#[test]
fn the_page_finds_the_lightweight_spaceship_and_keeps_its_problem_in_a_template() {
    let mut app = Harness::with(EMPTY);
    app.press("shift+Q");
    [("Height", "5"), ("Generations", "4"), ("Moves right", "2")]
        .into_iter()
        .for_each(|(field, value)| set(&mut app, field, value));
    app.click("Dead");
    app.click_at(app.rect_of("Cells of the box").right_top() + vec2(-5.0, 5.0));
    app.click("Save…");
    app.enter_path("ship");
    assert!(app.home.read("ship.template").ends_with("!Moves: 2,0\n??????.\n???????\n???????\n???????\n???????\n"));

    let mut app = Harness::launch(&app.home.clone(), vec![start_of(EMPTY.parse().unwrap())]);
    app.send(Open::file(app.home.path("ship.template")));
    app.settle();
    app.click("Find");
    finish(&mut app);
    assert!(app.shows("There are no more in this box"));
    let ship = app.labels().into_iter().find(|label| label.starts_with("lightweight")).unwrap();
    app.click(&ship);
    app.click_cell((0, 0));
    assert_eq!(app.front().identify(4).unwrap().name, Some("lightweight spaceship"));

    [("Width", "30"), ("Height", "30"), ("Generations", "19")]
        .into_iter()
        .for_each(|(field, value)| set(&mut app, field, value));
    app.click("Find");
    app.press("Esc");
    assert!(app.shows("Stopped"));
}
