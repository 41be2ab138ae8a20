use bevy::prelude::MouseButton;

use super::bench::{Bench, Home};
use super::{BLINKER, GLIDER};
use crate::app::command::{OpenCommand, TabCommand};

fn two_files() -> Bench {
    let home = Home::new();
    let paths = [home.write("a.rle", GLIDER), home.write("b.rle", BLINKER)];
    Bench::on_files(&home, &[&paths[0], &paths[1]])
}

#[test]
fn each_tab_has_its_own_pattern_view_undo_and_timeline() {
    let mut bench = two_files();
    assert_eq!(bench.titles(), ["a.rle", "b.rle"]);
    bench.press("Space Space ]");
    bench.wait_for_view();
    let view = bench.viewport();
    bench.click("Tab b.rle");
    assert_eq!((bench.generation(), bench.front().population()), (0, 3));
    assert_ne!(bench.viewport(), view);
    bench.click_cell((5, 5));
    bench.press("ctrl+Tab");
    assert_eq!((bench.generation(), bench.viewport()), (2, view));
    bench.press("ctrl+z ctrl+z ctrl+shift+Tab");
    assert_eq!(bench.front().population(), 4);
}

#[test]
fn a_hidden_tab_pauses_and_gives_up_its_engine() {
    let mut bench = two_files();
    bench.click("Run");
    bench.wait_until(|bench| bench.generation() > 1);
    assert!(bench.documents()[0].holds_an_engine());
    bench.click("Tab b.rle");
    assert!(!bench.documents()[0].is_active() && !bench.documents()[0].holds_an_engine());
}

#[test]
fn opening_takes_the_place_only_of_untouched_scratch() {
    let mut bench = Bench::with(GLIDER);
    for name in ["a.rle", "b.rle", "a.rle"] {
        if !bench.home.path(name).exists() {
            bench.home.write(name, BLINKER);
        }
        bench.press("ctrl+o");
        bench.enter_path(name);
        assert_eq!(bench.document().title(), name);
    }
    assert_eq!(bench.titles(), ["a.rle", "b.rle"]);
    bench.press("ctrl+t");
    bench.click_cell((0, 0));
    bench.press("ctrl+n n");
    assert_eq!(bench.titles(), ["a.rle", "b.rle", "Untitled", "Untitled"]);
    assert_eq!(bench.documents()[2].pattern().population(), 1);
}

#[test]
fn tabs_are_duplicated_reordered_closed_and_reopened() {
    let mut bench = two_files();
    bench.press("Space ctrl+shift+d");
    assert_eq!((bench.titles(), bench.generation()), (vec!["a.rle".into(), "Untitled".into(), "b.rle".into()], 1));
    bench.press("ctrl+shift+PageUp");
    bench.drag(MouseButton::Left, bench.rect_of("Tab a.rle").center(), bench.rect_of("Tab b.rle").center());
    assert_eq!(bench.titles(), ["Untitled", "b.rle", "a.rle"]);
    bench.click_cell((7, 7));
    bench.click("Close a.rle");
    bench.click("Don't save");
    bench.press("ctrl+w");
    bench.press("ctrl+w");
    assert_eq!((bench.titles().len(), bench.front().population()), (1, 0));
    bench.press("ctrl+shift+t ctrl+shift+t ctrl+shift+t");
    assert_eq!((bench.document().title(), bench.front().population()), ("a.rle".into(), 6));
    assert!(bench.document().needs_saving() && bench.document().can_undo());
}

#[test]
fn cells_are_copied_in_one_tab_and_pasted_in_another() {
    let mut bench = two_files();
    bench.press("ctrl+c ctrl+Tab ctrl+v");
    bench.click_cell((8, 8));
    assert_eq!(bench.front().population(), 8);
}

#[test]
fn tabs_of_one_title_have_numbers_that_stay_with_them() {
    let mut bench = Bench::with(GLIDER);
    bench.press("ctrl+t ctrl+t");
    bench.click("Close Untitled 2");
    assert!(bench.shows("Tab Untitled 1") && bench.shows("Tab Untitled 3") && !bench.shows("Tab Untitled 2"));
}

#[test]
fn tabs_that_have_no_room_are_in_a_list() {
    let mut bench = two_files();
    bench.resize(390, 844);
    bench.press("ctrl+t ctrl+t ctrl+t ctrl+t ctrl+t ctrl+t");
    bench.click("All tabs");
    bench.click("a.rle");
    assert_eq!(bench.document().title(), "a.rle");
}

#[test]
fn a_rule_that_comes_with_a_pattern_leaves_the_tab_on_show_alone() {
    let mut bench = two_files();
    let rule = "@RULE Together\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n";
    let files = [("Together.rule", rule), ("c.rle", "x = 1, y = 1, rule = Together\no!")];
    bench.send(OpenCommand::Files(files.map(|(name, text)| bench.home.write(name, text)).into()));
    bench.settle();
    let rules = bench.documents().into_iter().map(|document| document.pattern().rule().to_string());
    assert_eq!(Vec::from_iter(rules), ["B3/S23", "B3/S23", "Together"]);
}

#[test]
fn an_answer_for_a_hidden_tab_holds_nothing_up() {
    let mut bench = two_files();
    bench.press("Space Space ctrl+g");
    bench.send(TabCommand::ShowNeighbour(1));
    bench.enter("1");
    bench.click("Tab a.rle");
    assert_eq!((bench.document().title(), bench.generation()), ("a.rle".into(), 1));
}

#[test]
fn what_was_typed_stays_with_its_tab() {
    let mut bench = two_files();
    bench.press(",");
    bench.click("Rule text");
    bench.queue_keys("ctrl+a");
    bench.queue_text("HighLife");
    bench.settle();
    bench.click("Tab b.rle");
    let rules = bench.documents().into_iter().map(|document| document.pattern().rule().to_string());
    assert_eq!(Vec::from_iter(rules), ["B36/S23", "B3/S23"]);
}
