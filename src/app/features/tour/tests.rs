use super::Tour;
use crate::app::harness::*;

#[test]
fn the_tour_has_a_newcomer_draw_a_blinker_launch_a_glider_and_change_the_rule() {
    let mut app = Harness::bare(&Home::new());
    assert!(app.shows("An empty cell with 3 neighbours comes to life."));
    app.click("Take the one-minute tour");
    assert!(app.shows("Draw a blinker") && app.front().population() == 0);
    app.drag_cells((-1, 0), (1, 0));
    app.wait_for("Now press Run");
    app.click("Run");
    app.wait_until(|app| app.generation() > 3);
    assert!(app.shows("newborn"));
    app.click("Next");
    app.click("Explain the cells");
    assert!(app.shows("Count the neighbours"));
    app.click("Next");
    assert!(!app.shows("will be born"));
    for &cell in Tour::DrawGlider.outline() {
        assert!(!app.shows("Launch it"));
        app.click_cell(cell);
    }
    app.click("Run");
    app.wait_for("It flies");
    app.click("Next");
    app.click("Survival 4");
    assert!(app.shows("That is all there is to it") && app.shows("survives with 2 to 4"));
    app.click("Back to Life and its patterns");
    assert!(app.shows("Start here") && app.shows("Born with 3 neighbours, survives with 2 or 3"));
    assert_eq!(app.titles().len(), 1);
    app.press("ctrl+q");
    assert!(app.has_quit);
}

#[test]
fn the_welcome_comes_once_and_help_leads_back_to_a_tour_that_spares_the_users_work() {
    let home = Home::new();
    Harness::bare(&home).click("Just play");
    let mut app = Harness::bare(&home);
    assert!(!app.shows("The Game of Life"));
    app.click("Clear");
    app.click_cell((0, 0));
    app.click("Help menu");
    app.click("The rules, and a tour");
    app.click("Take the one-minute tour");
    app.press("Tab");
    for step in [
        "a blinker",
        "press Run",
        "It blinks",
        "Ask why",
        "Count the",
        "a glider",
        "Launch it",
        "It flies",
        "Change the",
    ] {
        app.wait_for(step);
        app.press("Enter");
    }
    assert!(app.shows("That is all there is to it"));
    assert_eq!(app.documents()[0].pattern().population(), 1);
}

#[test]
fn what_is_built_after_skipping_the_tour_is_work() {
    let mut app = Harness::bare(&Home::new());
    app.click("Take the one-minute tour");
    app.click("Skip the tour");
    app.click_cell((0, 0));
    app.press("ctrl+q");
    assert!(app.shows("Save your changes?"));
}

#[test]
fn the_tour_asks_for_the_blinker_again_if_it_is_erased() {
    let mut app = Harness::bare(&Home::new());
    app.click("Take the one-minute tour");
    app.drag_cells((-1, 0), (1, 0));
    app.wait_for("Now press Run");
    app.click("Clear");
    assert!(app.shows("Draw a blinker"));
}

#[test]
fn the_card_leaves_the_outlined_cells_free_on_a_phone_either_way_up() {
    for (width, height) in [(390, 844), (844, 390)] {
        let mut app = Harness::bare(&Home::new());
        app.resize(width, height);
        app.click("Take the one-minute tour");
        for &cell in Tour::DrawBlinker.outline() {
            app.click_cell(cell);
        }
        assert!(app.shows("Now press Run") && app.viewport().scale >= 24.0, "{width} × {height}");
    }
}
