use super::*;
use crate::testing::pattern;

fn named(id: &str) -> Puzzle {
    Puzzle::from_code(id).unwrap()
}

#[test]
fn each_is_solved_by_its_answer_and_not_by_doing_nothing() {
    assert_eq!(built_in().len(), 24);
    for puzzle in built_in() {
        assert_eq!(puzzle.judge(&puzzle.answer).map_err(|mistake| mistake.reason), Ok(()), "{}", puzzle.id);
        assert!(puzzle.judge(&Cells::default()).is_err(), "{}", puzzle.id);
    }
}

#[test]
fn hints_lead_from_a_wrong_start_to_an_answer() {
    for puzzle in built_in() {
        let mut drawing = Cells::from_positions(puzzle.open.iter().take(2).map(|(cell, _)| cell)).unwrap();
        for _ in 0..16 {
            if let Some(cell) = puzzle.hint(&drawing, &Progress::default()).unwrap() {
                drawing.set_state(cell, 1 - drawing.state_at(cell));
            }
        }
        assert!(puzzle.judge(&drawing).is_ok(), "{}", puzzle.id);
    }
}

#[test]
fn any_answer_counts_and_a_hint_keeps_to_the_one_that_was_begun() {
    let beacon = named("beacon");
    let blinker = named("blinker");
    for cell in [(0, 1), (3, 1)] {
        assert!(blinker.judge(&Cells::from_positions([cell]).unwrap()).is_ok());
    }
    // A blinker beside the block changes and comes back too.
    let begun = Cells::from_positions([(3, 4), (4, 4)]).unwrap();
    let wider = Puzzle { open: Cells::filled(Rect::spanning((2, 2), (5, 5))), ..beacon };
    assert_eq!(wider.hint(&begun, &Progress::default()).unwrap(), Some((5, 4)));
}

#[test]
fn a_wrong_answer_is_told_why() {
    for (id, cells, reason) in [
        ("diagonal", &[(1, 1), (2, 2)][..], "at 1, 1. This live cell has 1 live neighbour, so it dies"),
        ("corner", &[], "at 2, 2. This dead cell has 3 live neighbours, so it will be born"),
        ("corner", &[(0, 0), (2, 2)], "you have only 1"),
        ("corner", &[(9, 9)], "Only cells in the shaded area"),
        ("roadblock", &[], "still flies"),
        ("bend", &[], "flies on as before"),
        ("make-a-block", &[], "one glider instead"),
    ] {
        let mistake = named(id).judge(&Cells::from_positions(cells.iter().copied()).unwrap()).unwrap_err();
        assert!(mistake.reason.contains(reason), "{}", mistake.reason);
    }
}

#[test]
fn a_teachers_puzzle_comes_back_from_its_code_with_its_words_as_text() {
    let boat = pattern("#CXRLE Pos=-40,7\nx = 3, y = 3, rule = B36/S23\n2o$obo$bo!");
    let all = Puzzle::all_from(&boat, Some(Rect::spanning((-39, 9), (-37, 9)))).unwrap();
    let goals: Vec<_> = all.iter().map(|puzzle| puzzle.goal.clone()).collect();
    assert_eq!(goals, [Goal::Still, Goal::Make("xs5_253".into()), Goal::Predict]);
    for puzzle in all {
        let puzzle = Puzzle { title: "<b>\"\"\" & ='#".into(), text: "[goal]".into(), ..puzzle };
        assert_eq!(Puzzle::from_code(&puzzle.to_code().unwrap()).unwrap(), puzzle);
    }
}

#[test]
fn turning_is_no_goal_where_nothing_flew() {
    let glider = pattern("bo$2bo$3o!");
    let goals: Vec<_> = Puzzle::all_from(&glider, glider.bounds()).unwrap().into_iter().map(|it| it.goal).collect();
    assert_eq!(goals, [Goal::Make("xq4_153".into()), Goal::Predict]);
}

#[test]
fn a_broken_code_gets_its_cause() {
    let head = "title = ''\ntext = ''\ngoal = 'still'\n";
    for (text, cause) in [
        (format!("{head}picture = 'OO?'"), "does not solve it"),
        (format!("{head}picture = 'x'"), "has a `x`"),
        (format!("{head}picture = '{}'", "?".repeat(65)), "at most 64"),
        (format!("{head}picture = '+'\nrule = 'B0/S8'"), "without B0"),
        (format!("{head}picture = '+'\nversion = 2"), "newer Lifelike"),
        (head.into(), "picture"),
    ] {
        let error = Puzzle::from_code(&link::packed(&text).unwrap()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Puzzle::from_code("eJwr").unwrap_err().to_string().contains("cut short"));
}
