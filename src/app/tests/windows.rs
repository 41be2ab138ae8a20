//! The side panel, the windows and the dialogs.

use super::bench::Bench;
use super::{BLINKER, GLIDER};
use crate::app::apply::SoupRecipe;
use crate::app::command::{CancelCommand, Edit, NewCommand, OpenCommand};
use crate::app::soup_search::{SoupSearch, kept_files};
use crate::app::view::Canvas;
use crate::start::Soup;

#[test]
fn a_typed_size_is_kept_when_a_click_hides_its_field() {
    for button in ["Patterns page", "Hide the panel", "Universe"] {
        let mut bench = Bench::with("x = 3, y = 1, rule = Life:T77,55\n3o!");
        bench.press(",");
        bench.click("Universe");
        bench.click("77");
        bench.queue_text("120");
        bench.settle();
        bench.click(button);
        assert_eq!(bench.front().rule().to_string(), "B3/S23:T120,55", "{button}");
    }
}

#[test]
fn an_error_does_not_outlive_its_pattern() {
    let mut bench = Bench::with(GLIDER);
    bench.press(",");
    bench.click("Rule text");
    bench.queue_keys("ctrl+a");
    bench.enter("B9/S");
    bench.press("x");
    assert!(bench.shows("rule “B9/S”") && bench.shows("Nothing is selected"));
    bench.press("ctrl+n");
    bench.frames(120);
    assert!(!bench.shows("B9/S") && !bench.shows("Nothing is selected"));
}

#[test]
fn a_cancelled_soup_leaves_the_recipe() {
    let mut bench = Bench::with(GLIDER);
    let recipe = **bench.app.world().resource::<SoupRecipe>();
    bench.send(NewCommand::Soup {
        recipe: Soup { size: (16_000, 16_000), density: 0.37, seed: 7 },
        rule: None,
        runs: true,
    });
    bench.send(CancelCommand::Latest);
    bench.settle();
    assert_eq!((**bench.app.world().resource::<SoupRecipe>(), bench.front().population()), (recipe, 5));
}

#[test]
fn identify_tries_the_ends_of_the_rule_range_and_goes_with_the_pattern_it_describes() {
    let mut bench = Bench::with(GLIDER);
    bench.press("F6 Space");
    assert!(bench.shows("xq4_153"));
    bench.click("Try the minimum rule");
    assert_eq!(bench.documents()[0].pattern().rule().to_string(), "B3/S23");
    assert_eq!(bench.front().rule().to_string(), "B3aijn/S2ae3jnr");
    assert!(!bench.shows("xq4_153"));

    let mut bench = Bench::with(BLINKER);
    bench.press("F6");
    assert!(bench.shows("Each cell's period"));
    bench.press("ctrl+n");
    assert!(!bench.shows("xp2_7"));

    let mut bench = Bench::with(BLINKER);
    bench.press("Space Space");
    bench.click_cell((9, 9));
    bench.press("F6");
    assert!(bench.shows("from generation 2"));
    bench.press("r");
    assert!(!bench.shows("from generation 2"));
}

fn search(bench: &mut Bench, button: &str) {
    bench.click(button);
    bench.wait_until(|bench| !bench.app.world().resource::<SoupSearch>().is_running());
    bench.react();
}

#[test]
fn searches_are_kept_with_their_recipes_and_can_be_extended() {
    let mut bench = Bench::with(GLIDER);
    bench.press("F8");
    let stop = bench.rect_of("Stop");
    bench.click("Search");
    bench.click_at(stop.center());
    search(&mut bench, "Stop");
    assert_eq!(bench.rect_of("Stop"), stop);
    for (shown, typed) in [("50000", "6"), ("1", "7")] {
        bench.click(shown);
        bench.enter(typed);
    }
    bench.click("Symmetry");
    bench.click("C2_1");
    search(&mut bench, "Search");

    let mut bench = Bench::bare(&bench.quit());
    assert!(bench.shows("6 soups in B3/S23, seed 7 in C2_1") && bench.labels().contains(&"7".into()));
    bench.click("6");
    bench.enter("9");
    search(&mut bench, "Resume");
    assert!(bench.shows("9 soups in B3/S23, seed 7 in C2_1"));
    bench.click("Rarest first");
    let rows = bench.labels();
    let place = |text| rows.iter().position(|row| row.starts_with(text)).unwrap_or(usize::MAX);
    assert!(place("lasts") == usize::MAX || place("block") < place("lasts"));
    bench.click("Kept searches");
    assert!(bench.shows("seed 1"));
}

#[test]
fn what_the_commands_of_analysis_bring_up_lies_beside_the_board() {
    let mut bench = Bench::with(GLIDER);
    for (key, control) in [("F6", "Try the minimum rule"), ("F7", "1 object at generation 0"), ("F8", "Search")] {
        bench.press(key);
        let board_ends = bench.app.world().resource::<Canvas>().corners[1][0];
        assert!(f64::from(bench.rect_of(control).left()) > board_ends, "{key}");
    }
    bench.press("Esc");
    assert!(!bench.shows("Settings page"));
}

#[test]
fn a_selection_that_was_identified_is_tried_alone() {
    let mut bench = Bench::with("3o18b2o$21b2o!");
    bench.send(crate::editor::Edit::SelectObjectAt((1, 0)));
    bench.press("F6");
    bench.click("Try the maximum rule");
    assert_eq!((bench.titles().len(), bench.front().population()), (2, 3));
}

#[test]
fn an_export_waits_for_its_size_and_for_a_name_that_will_do() {
    let mut bench = Bench::with(BLINKER);
    bench.press("ctrl+e");
    bench.click("168");
    bench.enter("300");
    assert!(bench.shows("Preview") && bench.shows("300"));
    bench.press("Enter");
    bench.enter_path("a.jpg");
    bench.queue_keys("ctrl+a");
    bench.enter_path("a.png");
    assert!(bench.home.path("a.png").exists());
}

#[test]
fn going_to_a_generation_before_the_start_says_where_that_is() {
    let mut bench = Bench::with(GLIDER);
    bench.press("Space ctrl+g");
    bench.enter("-5");
    assert!(bench.shows("The timeline starts at generation 0") && bench.generation() == 1);
}

#[test]
fn the_search_counts_soups_keeps_its_result_and_opens_a_sample() {
    let mut bench = Bench::with(GLIDER);
    bench.press("F8");
    bench.click("50000");
    bench.enter("20");
    search(&mut bench, "Search");
    assert!(bench.shows("20 soups in B3/S23"));
    assert_eq!(kept_files(&bench.home.path("data/searches")).len(), 1);
    let block = bench.labels().into_iter().find(|label| label.starts_with("block")).unwrap();
    bench.click(&block);
    bench.click("Open soup 0");
    assert_eq!(bench.front().bounds().map(|bounds| bounds.width()), Some(16));
}

#[test]
fn a_picture_is_exported_at_the_size_and_delay_chosen() {
    let mut bench = Bench::with(BLINKER);
    bench.press("ctrl+e");
    assert!(bench.shows("Preview"));
    bench.click("Animated GIF");
    for (shown, typed) in [("80 ms", "250"), ("168", "300")] {
        bench.click(shown);
        bench.queue_text(typed);
        bench.press("Tab");
    }
    bench.click("Export…");
    bench.enter_path("blinker");
    let mut gif =
        gif::DecodeOptions::new().read_info(std::fs::File::open(bench.home.path("blinker.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.read_next_frame().unwrap().unwrap().delay), (300, 25));
}

#[test]
fn the_library_places_a_pattern_and_browses_a_folder() {
    let mut bench = Bench::with(BLINKER);
    bench.click("Patterns");
    bench.click("Place Glider");
    bench.click_cell((8, 8));
    assert_eq!(bench.front().population(), 8);
    bench.home.write("mine/ships/g.rle", GLIDER);
    bench.click("Shelf");
    bench.click("Add a folder…");
    bench.enter_path("mine");
    bench.wait_until(|bench| bench.shows("Open g.rle"));
    bench.click("Open g.rle");
    assert_eq!(bench.titles(), ["Untitled", "g.rle"]);
}

#[test]
fn a_rule_file_that_is_opened_becomes_the_rule() {
    let mut bench = Bench::with(BLINKER);
    let table =
        "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,1,0,1,2\n@NAMES\n2 ember\n";
    let path = bench.home.write("Fade.rule", table);
    bench.send(OpenCommand::File { path, entry: None });
    bench.settle();
    bench.press("Space .");
    assert!(bench.front().state(1, 0) == 2 && bench.shows("State 2  ember"));
}

#[test]
fn a_range_rule_has_sliders_and_a_picture() {
    let mut bench = Bench::with("x = 7, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM\n7o!");
    bench.press(",");
    assert!(bench.shows("The neighbourhood"));
    bench.click("5");
    bench.enter("10");
    let settings = bench.front().rule().range_settings().unwrap();
    assert_eq!(settings.range, 10);
    assert!(settings.birth.contains(&140), "{settings:?}");
    for (shown, typed) in [("10", "1"), ("1", "5")] {
        bench.click(shown);
        bench.enter(typed);
    }
    assert_eq!(bench.front().rule().to_string(), "R5,C0,M1,S34..58,B34..45,NM");
}

#[test]
fn a_patterns_comments_set_its_view_and_its_run() {
    let script = "#C [[ ZOOM 6 X 40 Y 0 AUTOSTART GPS 60 STEP 3 STOP 12 LABEL 0 0 4 \"Hi\" THEME Blues ]]";
    let mut bench = Bench::with(&format!("{script}\n{BLINKER}"));
    bench.wait_until(|bench| !bench.document().is_active());
    assert_eq!((bench.generation(), bench.viewport().scale), (12, 6.0));
    assert_eq!(bench.app.world().resource::<Canvas>().clone().central_cell(&bench.viewport()).0.abs_diff(1), 40);
    bench.press("i");
    assert!(bench.shows("have no effect here: THEME"));
}

#[test]
fn a_patterns_comments_paste_cells_and_choose_its_first_generation() {
    let mut bench = Bench::with(&format!("#C [[ STARTFROM 6 PASTET 6 PASTE 2o$2o! 10 0 ]]\n{BLINKER}"));
    bench.wait_until(|bench| bench.generation() == 6);
    assert_eq!(bench.front().population(), 7);
    for (edit, generation, population) in [(Edit::StepBack, 5, 3), (Edit::Advance(2u8.into()), 7, 7)] {
        bench.send(edit);
        bench.wait_until(|bench| bench.generation() == generation);
        assert_eq!(bench.front().population(), population);
    }
}
