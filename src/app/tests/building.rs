//! The pointer and each tool.

use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::MouseButton;
use bevy_egui::egui::vec2;

use super::bench::Bench;
use super::{BLINKER, EMPTY, GLIDER};
use crate::app::clipboard::LastCopy;
use crate::app::view::Canvas;
use crate::support::geometry::{Position, Rect};
use crate::testing::pattern;

fn choose(bench: &mut Bench, shape_or_symmetry: &str) {
    bench.click("Shapes and symmetry");
    bench.click(shape_or_symmetry);
}

fn from_menu(bench: &mut Bench, menu: &str, item: &str) {
    bench.click(&format!("{menu} menu"));
    bench.click(item);
}

fn assert_cells(bench: &Bench, expected: &str) {
    assert_eq!(bench.front().cells, pattern(expected).cells);
}

fn central_cell(bench: &mut Bench) -> Position {
    let viewport = bench.viewport();
    bench.app.world().resource::<Canvas>().central_cell(&viewport)
}

fn clipboard(bench: &Bench) -> String {
    bench.app.world().resource::<LastCopy>().0.clone().unwrap()
}

#[test]
fn a_stroke_draws_and_is_undone_whole_and_the_eraser_erases() {
    let mut bench = Bench::with(EMPTY);
    bench.drag_cells((0, 0), (8, 0));
    bench.click("Erase");
    bench.drag_cells((2, 0), (4, 0));
    assert_cells(&bench, "2o3b4o!");
    bench.press("ctrl+z");
    assert_cells(&bench, "9o!");
}

#[test]
fn a_drag_that_starts_on_the_overlay_never_reaches_the_cells() {
    let mut bench = Bench::with(EMPTY);
    let on_board = bench.pixel_of((0, 0));
    bench.press("i");
    for label in ["Speed slider", "Pattern name"] {
        bench.drag(MouseButton::Left, bench.rect_of(label).center(), on_board);
    }
    assert_eq!(bench.front().population(), 0);
}

#[test]
fn the_right_button_and_two_fingers_pan_and_the_wheel_zooms_about_the_pointer() {
    let mut bench = Bench::with(GLIDER);
    let start = bench.pixel_of((4, 4));
    bench.drag(MouseButton::Right, start, start + vec2(100.0, -50.0));
    assert_eq!(bench.pixel_of((4, 4)), start + vec2(100.0, -50.0));
    bench.scroll(MouseScrollUnit::Pixel, -100.0, 50.0);
    assert_eq!(bench.pixel_of((4, 4)), start);
    let scale = bench.viewport().scale;
    bench.point_at(start);
    bench.scroll(MouseScrollUnit::Line, 0.0, 2.0);
    assert!(bench.viewport().scale > 1.5 * scale && bench.pixel_of((4, 4)).distance(start) < 0.5);
}

#[test]
fn each_shape_tool_draws_its_shape() {
    for (tool, expected) in [("Line", "o$b2o$3bo!"), ("Rectangle", "4o$o2bo$4o!"), ("Ellipse", "b2o$o2bo$b2o!")] {
        let mut bench = Bench::with(EMPTY);
        choose(&mut bench, tool);
        bench.drag_cells((0, 0), (3, 2));
        assert_cells(&bench, expected);
    }
}

#[test]
fn the_bucket_fills_what_is_enclosed() {
    let mut bench = Bench::with("4o$o2bo$4o!");
    choose(&mut bench, "Flood fill");
    bench.click_cell((8, 8));
    assert!(bench.shows("not enclosed"));
    bench.click_cell((1, 1));
    assert_cells(&bench, "4o$4o$4o!");
}

#[test]
fn drawing_is_mirrored_about_the_selection() {
    let mut bench = Bench::with(EMPTY);
    bench.click("Select cells");
    bench.drag_cells((0, 0), (5, 2));
    choose(&mut bench, "Mirror both ways");
    bench.click("Draw");
    bench.drag_cells((0, 0), (1, 0));
    assert_cells(&bench, "2o2b2o2$2o2b2o!");
}

#[test]
fn a_click_selects_a_whole_oscillator_and_a_drag_moves_it() {
    let pulsar = crate::library::find("pulsar").unwrap().pattern();
    let mut bench = Bench::with(&pulsar.to_rle().unwrap());
    let (cell, _) = pulsar.cells().next().unwrap();
    bench.press("F4");
    bench.click_cell(cell);
    assert_eq!(bench.document().selection(), pulsar.bounds());
    bench.drag_cells(cell, (cell.0 + 5, cell.1 + 1));
    assert_eq!(bench.front().cells, pulsar.cells.moved(5, 1).unwrap());
}

#[test]
fn the_select_menu_tiles_shrinks_and_inverts() {
    let mut bench = Bench::with("o!");
    bench.press("F4");
    bench.drag_cells((0, -1), (5, 1));
    from_menu(&mut bench, "Select", "Tile…");
    bench.enter("1");
    assert_cells(&bench, "obobo!");
    from_menu(&mut bench, "Select", "Shrink to fit");
    assert_eq!(bench.document().selection(), Some(Rect::spanning((0, 0), (4, 0))));
    from_menu(&mut bench, "Select", "Invert");
    assert_cells(&bench, "bobo!");
}

#[test]
fn copies_are_found_and_replaced_by_the_clipboard() {
    let mut bench = Bench::with("10bo$3o7bo10bo$10bo9bobo$21bo!");
    bench.press("F4");
    bench.click_cell((21, 1));
    bench.press("ctrl+c");
    bench.click_cell((1, 1));
    from_menu(&mut bench, "Edit", "Find copies of the selection");
    assert!(bench.shows("2 objects, in any orientation"));
    bench.click("Replace all");
    assert_cells(&bench, "bo8bo$obo6bobo9bo$bo8bo9bobo$21bo!");
}

#[test]
fn a_pattern_is_copied_as_plain_rle_and_as_an_apgcode() {
    let mut bench = Bench::with(&format!("#CXRLE Pos=5,5 Gen=8\n#N Mine\n{GLIDER}"));
    from_menu(&mut bench, "Edit", "Copy as plain RLE, for a post");
    assert_eq!(clipboard(&bench).trim_end(), format!("#N Mine\n{GLIDER}"));
    from_menu(&mut bench, "Edit", "Copy as an apgcode");
    assert_eq!(clipboard(&bench), "xq4_153");
}

#[test]
fn coordinates_and_bookmarks_move_the_view() {
    let mut bench = Bench::with(BLINKER);
    bench.queue_keys("ctrl+d");
    bench.enter("Home");
    let home = central_cell(&mut bench);
    bench.queue_keys("ctrl+shift+g");
    bench.enter("(1e6, -45)");
    assert_eq!(central_cell(&mut bench), (1_000_000, -45));
    bench.press("ctrl+b");
    bench.click("Home");
    assert_eq!(central_cell(&mut bench), home);
}

#[test]
fn undo_of_new_brings_the_view_back_too() {
    let mut bench = Bench::with("#CXRLE Pos=9000,0\nx = 3, y = 1\n3o!");
    bench.press("[ Left");
    bench.wait_for_view();
    let view = bench.viewport();
    bench.press("ctrl+n");
    assert_ne!(bench.viewport(), view);
    bench.press("ctrl+z");
    assert_eq!((bench.viewport(), bench.front().population()), (view, 3));
}

#[test]
fn a_state_is_picked_by_name_and_drawn() {
    let mut bench = Bench::with("x = 0, y = 0, rule = JvN29\n!");
    bench.click("Choose the state to draw");
    bench.click("Search the states");
    bench.enter("25");
    let label = bench.labels().into_iter().find(|label| label.starts_with("State 25")).unwrap();
    bench.click(&label);
    bench.click_cell((5, 5));
    assert_eq!(bench.front().state(5, 5), 25);
}
