use super::*;
use crate::app::harness::*;

fn solve(app: &mut Harness, index: usize) {
    assert!(app.shows(&built_in()[index].title));
    built_in()[index].answer.iter().for_each(|(cell, _)| app.click_cell(cell));
    app.click("Check");
    assert!(app.shows("Solved!"));
}

#[test]
fn puzzles_are_solved_in_turn_and_go_on_after_a_restart() {
    let mut app = Harness::bare(&Home::new());
    app.resize(390, 844);
    app.choose("Help", "Puzzles");
    app.click("1. Who is left?");
    for index in 0..3 {
        solve(&mut app, index);
        app.click("Next puzzle");
    }
    assert_eq!(app.titles().len(), 1);
    app.press("ctrl+z");
    let mut app = Harness::bare(&app.quit());
    app.click_cell((0, 0));
    let mut app = Harness::bare(&app.quit());
    assert!(app.shows("Puzzle 4 of 24") && app.front().population() == 5);
    app.click("Start again");
    app.press("ctrl+z");
    assert!(app.shows("Puzzle 4 of 24"));
    app.click("Leave");
    app.choose("Help", "Puzzles");
    assert!(app.shows("3 of 24 solved") && app.shows("3. Three in a row, solved"));
    assert!(!Harness::bare(&app.quit()).shows("Puzzle 4 of 24"));
}

#[test]
fn a_wrong_try_is_run_and_explained_and_hints_put_it_right() {
    let mut app = Harness::with(GLIDER);
    app.send(FollowLink("https://example.org/#puzzle=break-the-block".into(), Origin::Work));
    app.settle();
    [(1, 1), (4, 4), (0, 0)].into_iter().for_each(|cell| app.click_cell(cell));
    assert_eq!(app.front().population(), 5);
    app.click("Check");
    assert!(app.shows("After 8 generations it still has"));
    app.wait_until(|app| app.generation() == 8);
    for advice in ["Rub out", "Draw the marked"] {
        app.click("Hint");
        assert!(app.shows(advice) && app.generation() == 0);
        let Some((Reply::Hint(cell), _)) = app.shown::<Playing>().reply else { panic!("there is no hint") };
        app.click_cell(cell);
    }
    app.click("Check");
    assert!(app.shows("Solved!"));
}

#[test]
fn a_teachers_link_opens_as_a_puzzle() {
    let mut teacher = Harness::with("#CXRLE Pos=0,0\nx = 2, y = 2\n2o$2o!");
    teacher.send(Edit::Select(Some(Rect::spanning((1, 1), (2, 1)))));
    teacher.choose("File", "Share as a puzzle…");
    teacher.click("Title of the puzzle");
    teacher.queue_text("<b>Mine</b>");
    teacher.react();
    teacher.click("Copy link");

    let mut pupil = Harness::with(EMPTY);
    pupil.set_clipboard(&teacher.clipboard());
    pupil.press("ctrl+v");
    assert!(pupil.shows("<b>Mine</b>") && pupil.shows("Add 1 cell") && pupil.front().population() == 3);
    pupil.click_cell((2, 2));
    pupil.click("Check");
    assert!(pupil.shows("Solved!"));
}
