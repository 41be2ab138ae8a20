//! The welcome, the tour and the first screen.

use bevy::prelude::MouseButton;
use bevy_egui::egui::{self, vec2};

use super::bench::{Bench, Home};
use super::{BLINKER, GLIDER};
use crate::app::command::SettingCommand;
use crate::app::tour::Tour;

fn wait_for(bench: &mut Bench, text: &str) {
    bench.wait_until(|bench| bench.shows(text));
    bench.react();
}

#[test]
fn the_tour_has_a_newcomer_draw_a_blinker_launch_a_glider_and_change_the_rule() {
    let mut bench = Bench::bare(&Home::new());
    assert!(bench.shows("An empty cell with 3 neighbours comes to life."));
    bench.click("Take the one-minute tour");
    assert!(bench.shows("Draw a blinker") && bench.front().population() == 0);
    bench.drag_cells((-1, 0), (1, 0));
    wait_for(&mut bench, "Now press Run");
    bench.click("Run");
    wait_for(&mut bench, "Draw a glider");
    for &cell in Tour::DrawGlider.outline() {
        assert!(!bench.shows("Launch it"));
        bench.click_cell(cell);
    }
    bench.click("Run");
    wait_for(&mut bench, "Change the rule");
    bench.click("Survival 4");
    assert!(bench.shows("That is all there is to it") && bench.shows("survives with 2 to 4"));
    bench.click("Back to Life and its patterns");
    assert!(bench.shows("Start here") && bench.shows("Born with 3 neighbours, survives with 2 or 3"));
    assert_eq!(bench.titles().len(), 1);
    bench.press("ctrl+q");
    assert!(bench.has_quit);
}

#[test]
fn the_welcome_comes_once_and_help_leads_back_to_a_tour_that_spares_the_users_work() {
    let home = Home::new();
    Bench::bare(&home).click("Just play");
    let mut bench = Bench::bare(&home);
    assert!(!bench.shows("The Game of Life"));
    bench.click("Clear");
    bench.click_cell((0, 0));
    bench.click("Help menu");
    bench.click("The rules, and a tour");
    bench.click("Take the one-minute tour");
    for step in ["Draw a blinker", "Now press Run", "Draw a glider", "Launch it", "Change the rule"] {
        wait_for(&mut bench, step);
        bench.click("Do it for me");
    }
    assert!(bench.shows("That is all there is to it"));
    assert_eq!(bench.documents()[0].pattern().population(), 1);
}

#[test]
fn a_doodle_on_a_soup_raises_no_question_and_offers_undo() {
    let mut bench = Bench::bare(&Home::new());
    bench.press("Esc Enter");
    bench.drag_cells((-12, -12), (-9, -12));
    let doodle = bench.front().clone();
    bench.click("Random");
    assert_eq!(bench.titles().len(), 1);
    bench.click("Undo");
    assert_eq!(*bench.front(), doodle);
    bench.press("ctrl+w");
    bench.click("Reopen");
    assert_eq!(*bench.front(), doodle);
    bench.press("ctrl+q");
    assert!(bench.has_quit);
}

#[test]
fn the_main_controls_are_on_the_screen_at_every_size_and_apart() {
    for (width, height, enlargement) in
        [(1280, 720, 0.0), (1280, 720, 1.5), (800, 500, 0.0), (800, 500, 0.5), (400, 800, 0.0)]
    {
        let mut bench = Bench::with(GLIDER);
        bench.send(SettingCommand::ScaleInterface(enlargement));
        bench.resize(width, height);
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, vec2(width as f32, height as f32));
        let labels = [
            "Run",
            "Clear",
            "Random",
            "Patterns",
            "Speed slider",
            "Timeline",
            "Settings",
            "Help menu",
            "Draw",
            "Follow the pattern",
            "Explain the cells",
            "Identify",
            "Born with 3 neighbours, survives with 2 or 3",
        ];
        for (index, label) in labels.into_iter().enumerate() {
            let rect = bench.rect_of(label).shrink(0.5);
            assert!(screen.contains_rect(rect), "{label} at {width} × {height} + {enlargement}");
            for other in &labels[..index] {
                assert!(
                    !rect.intersects(bench.rect_of(other)),
                    "{label} and {other} at {width} × {height} + {enlargement}"
                );
            }
        }
    }
}

#[test]
fn no_control_moves_because_it_was_used() {
    let mut bench = Bench::with(GLIDER);
    bench.press(",");
    let mut controls =
        vec!["Birth 5", "Birth 5", "Neighbourhood and states", "Record history", "Survival 0", "Birth 3"];
    controls.extend([
        "Rule",
        "Rule",
        "One generation on",
        "Explain the cells",
        "Follow the pattern",
        "Random",
        "Patterns",
    ]);
    for (index, label) in controls.into_iter().enumerate() {
        let before = bench.rect_of(label);
        bench.click(label);
        assert_eq!(bench.rect_of(label), before, "{label}");
        if index == 1 {
            assert_eq!(bench.front().rule().to_string(), "B3/S23");
        }
    }
}

#[test]
fn the_timeline_takes_a_quick_click_and_snaps_to_an_edit() {
    let mut bench = Bench::with(GLIDER);
    bench.queue_keys("ctrl+g");
    bench.enter("1000");
    let rail = bench.rect_of("Timeline").shrink2(vec2(6.0, 0.0));
    bench.flick_at(rail.center());
    assert!(bench.generation() == 500 && bench.shows("1,000"));
    bench.click_cell((9, 9));
    bench.queue_keys("ctrl+g");
    bench.enter("2000");
    bench.click_at(rail.lerp_inside(vec2(0.25, 0.5)) + vec2(3.0, 0.0));
    assert_eq!((bench.generation(), bench.front().population()), (500, 6));
}

#[test]
fn an_arrow_leads_back_to_a_pattern_that_has_left_the_view() {
    let mut bench = Bench::with(BLINKER);
    assert!(!bench.shows("Back to the pattern"));
    bench.drag(MouseButton::Right, egui::pos2(100.0, 300.0), egui::pos2(1200.0, 300.0));
    assert!(bench.rect_of("Back to the pattern").center().x > 1200.0);
    bench.click("Back to the pattern");
    assert!(!bench.shows("Back to the pattern") && bench.front().population() == 3);
}

#[test]
fn a_presentation_shows_only_the_counter() {
    let mut bench = Bench::with(GLIDER);
    bench.press("F12 Space");
    assert!(bench.shows("Generation") && !bench.shows("File menu") && !bench.shows("Random"));
    bench.press("Esc");
    assert!(bench.shows("File menu"));
    bench.press("F12");
    bench.click("End the presentation");
    assert!(bench.shows("File menu"));
}

#[test]
fn an_open_menu_follows_the_pointer() {
    let mut bench = Bench::with(GLIDER);
    bench.click("File menu");
    bench.point_at(bench.rect_of("Run menu").center());
    bench.react();
    assert!(bench.shows("Go to generation…") && !bench.shows("Save as…"));
}

#[test]
fn what_is_built_after_skipping_the_tour_is_work() {
    let mut bench = Bench::bare(&Home::new());
    bench.click("Take the one-minute tour");
    bench.click("Skip the tour");
    bench.click_cell((0, 0));
    bench.press("ctrl+q");
    assert!(bench.shows("Save your changes?"));
}

#[test]
fn a_press_counts_however_long_it_is_held() {
    let mut bench = Bench::with(GLIDER);
    for seconds in [0.15, 1.0, 5.0] {
        bench.hold_at(bench.rect_of("One generation on").center(), seconds);
    }
    assert_eq!(bench.generation(), 3);
}

#[test]
fn the_tour_asks_for_the_blinker_again_if_it_is_erased() {
    let mut bench = Bench::bare(&Home::new());
    bench.click("Take the one-minute tour");
    bench.drag_cells((-1, 0), (1, 0));
    wait_for(&mut bench, "Now press Run");
    bench.click("Clear");
    assert!(bench.shows("Draw a blinker"));
}

#[test]
fn a_drag_from_a_drawn_cell_draws_on_and_a_click_erases() {
    let mut bench = Bench::with("x = 3, y = 1, rule = WireWorld\n3A!");
    bench.drag_cells((2, 0), (6, 0));
    assert_eq!(bench.front().population(), 7);
    bench.click_cell((6, 0));
    assert_eq!(bench.front().population(), 6);
}

#[test]
fn the_interface_reads_the_size_that_it_has_and_shrinks_at_the_first_press() {
    let mut bench = Bench::with(GLIDER);
    bench.press(",");
    bench.click("Rule");
    bench.click("Appearance");
    for _ in 0..8 {
        bench.send(SettingCommand::ScaleInterface(0.25));
    }
    bench.settle();
    assert!(bench.shows("160%") && bench.shows("no room for a larger"));
    bench.press("ctrl+-");
    assert!(bench.shows("125%"));
}
