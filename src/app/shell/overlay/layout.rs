//! Where things go: menus and tabs above the board, tools beside it, time below it, and cards over it.

use std::collections::BTreeMap;

use bevy::ecs::system::SystemId;
use bevy_egui::EguiContext;
use bevy_egui::egui::Margin;

use super::{dialogs, menus, panels, status_line};
use crate::app::shell::prelude::*;
use crate::app::shell::register::UiSystem;

/// With this much width, the timeline shares a row with the buttons.
const WIDE: f32 = 1000.0;
/// What the buttons and the speed take when they stand in one row.
const ROW_WIDTH: f32 = 730.0;

actions! { now;
    TOOL_BAR   View 0 "Tool bar"   ["'"] is now.shows(Panels::TOOL_BAR), => PanelCommand::Toggle(Panels::TOOL_BAR);
    TAB_BAR    View 0 "Tab bar"    ["\\"] is now.shows(Panels::TAB_BAR), => PanelCommand::Toggle(Panels::TAB_BAR);
    STATUS_BAR View 0 "Status bar" [";"] is now.shows(Panels::STATUS_BAR), => PanelCommand::Toggle(Panels::STATUS_BAR);
    MENUS      Help 0 "Take the keyboard to the menus"    ["F10"] => PanelCommand::Focus(Panels::MENUS);
    CONTROLS   Help 0 "Take the keyboard to the controls" ["Shift+Tab"] => PanelCommand::Focus(Panels::CONTROLS);
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Parts>().init_resource::<Lesson>().add_actions(ACTIONS);
}

/// A part of the window that features lay things out in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Zone {
    /// Painted on the cells, with a [`CellPainter`].
    Marks,
    /// Whatever floats over the board in an area of its own. A presentation hides it.
    Board,
    /// Takes the place of `Board` in a presentation.
    Presentation,
    /// A stack of [`full_card`]s at the foot of the board.
    Cards,
    /// Panels that take room from the board.
    Beside,
    /// Beside the menus.
    Tabs,
    /// The rail beside the board.
    Tools,
    /// These four are the bar below the board, from left to right.
    Transport,
    Starters,
    Speed,
    Timeline,
    /// After the figures.
    StatusLine,
}

/// A registered [`UiSystem`].
pub type Part = SystemId<InMut<'static, Ui>>;

/// By zone and place.
#[derive(Resource, Default)]
pub struct Parts(pub BTreeMap<(Zone, u8), Vec<Part>>);

/// Runs a system in the middle of laying out a `Ui`. It keeps its `Local`s from frame to frame.
pub fn show_part<M>(world: &mut World, ui: &mut Ui, part: impl UiSystem<M>) {
    let part = world.register_system_cached(part);
    run_part(world, ui, part);
}

/// A part that asks for a component which the document on show lacks is left out.
pub fn run_part(world: &mut World, ui: &mut Ui, part: Part) {
    match world.run_system_with(part, ui) {
        Ok(()) | Err(bevy::ecs::system::RegisteredSystemError::Skipped(_)) => {}
        Err(error) => panic!("{error}"),
    }
}

pub fn show_zone(world: &mut World, ui: &mut Ui, zone: Zone) {
    let parts: Vec<_> =
        world.resource::<Parts>().0.range((zone, 0)..=(zone, u8::MAX)).flat_map(|(_, parts)| parts.clone()).collect();
    parts.into_iter().for_each(|part| run_part(world, ui, part));
}

pub fn lay_out(world: &mut World) -> bevy::prelude::Result {
    let context = world.query::<&mut EguiContext>().single_mut(world)?.get_mut().clone();
    let whole_window = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let ui = &mut Ui::new(context.clone(), "window".into(), whole_window);
    let shown = world.resource_scope(|world, mut actions: Mut<Actions>| {
        let now = Now::shown(world).expect("there is always a document on show");
        actions.refresh(&now);
        now.entity
    });

    world.insert_resource(Lesson::default());
    // First, so that the panels cover them.
    show_zone(world, ui, Zone::Marks);
    let is_presenting = world.resource::<Panels>().is_open(Panels::PRESENTATION);
    let is_embedded = world.resource::<Panels>().is_open(Panels::EMBEDDED);
    if is_embedded {
        show_play_bar(world, ui);
    } else if !is_presenting {
        show_top_and_bottom(world, ui);
        panels::show_side_panel(world, ui);
        show_tools(world, ui);
    }
    if !is_presenting {
        show_zone(world, ui, Zone::Beside);
    }
    // From here on, what is left of `ui` is the canvas.
    show_part(world, ui, measure_canvas);
    show_zone(world, ui, if is_presenting { Zone::Presentation } else { Zone::Board });
    show_cards(world, ui);
    if !is_presenting && !is_embedded {
        panels::show_windows(world, ui);
    }
    dialogs::show(world, ui);
    world.resource_mut::<Panels>().arrive();

    // A control means the document that it was laid out for, even if the click that leaves it shows another tab.
    let sent: Vec<_> = world.resource_mut::<Messages<Request>>().drain().collect();
    world.write_message_batch(sent.into_iter().map(|sent| Request { document: sent.document.or(Some(shown)), ..sent }));
    Ok(())
}

fn measure_canvas(InMut(ui): InMut<Ui>, panels: Res<Panels>, lesson: Res<Lesson>, mut canvas: ResMut<Canvas>) {
    let rect = ui.available_rect_before_wrap() * ui.pixels_per_point();
    let corners = [rect.min, rect.max].map(|corner| [corner.x.into(), corner.y.into()]);
    // For the back of a room, for a finger, and for a pointer.
    let largest_fitted_cell = if panels.is_open(Panels::PRESENTATION) {
        160.0
    } else if lesson.has_card {
        48.0
    } else {
        Canvas::default().largest_fitted_cell
    };
    if canvas.set_if_neq(Canvas { corners, largest_fitted_cell, ..*canvas }) {
        ui.ctx().request_repaint();
    }
    // A click on the board takes the keyboard back from any control.
    let is_on_board = |point| ui.ctx().layer_id_at(point).is_none_or(|layer| layer.order == egui::Order::Background);
    let press = ui.input(|input| if input.pointer.any_pressed() { input.pointer.latest_pos() } else { None });
    if press.is_some_and(|point| ui.available_rect_before_wrap().contains(point) && is_on_board(point))
        && !ui.ctx().text_edit_focused()
    {
        ui.memory_mut(|memory| memory.stop_text_input());
    }
}

fn show_cards(world: &mut World, ui: &mut Ui) {
    let canvas = ui.available_rect_before_wrap();
    let anchor = Align2::CENTER_BOTTOM;
    let stack = egui::Area::new("cards".into()).pivot(anchor).fixed_pos(anchor.pos_in_rect(&canvas.shrink(8.0)));
    stack.order(egui::Order::Foreground).fade_in(false).movable(false).show(ui.ctx(), |ui| {
        ui.set_max_width((canvas.width() - 16.0).clamp(150.0, 480.0));
        show_zone(world, ui, Zone::Cards);
    });
}

fn frame(ui: &Ui, across: i8, down: i8) -> egui::Frame {
    egui::Frame::side_top_panel(ui.style()).inner_margin(Margin::symmetric(across, down))
}

fn show_top_and_bottom(world: &mut World, ui: &mut Ui) {
    egui::Panel::top("top").frame(frame(ui, 6, 4)).show(ui, |ui| top_bar(world, ui));
    egui::Panel::bottom("bottom").frame(frame(ui, 10, 7)).show(ui, |ui| bottom_bar(world, ui));
}

/// All that an embedded board has.
fn show_play_bar(world: &mut World, ui: &mut Ui) {
    /// With less width than this, the speed makes way for the figures.
    const ROOM_FOR_SPEED: f32 = 640.0;
    egui::Panel::bottom("play").frame(frame(ui, 10, 7)).show(ui, |ui| {
        let has_speed = ui.available_width() >= ROOM_FOR_SPEED;
        ui.horizontal(|ui| {
            show_zone(world, ui, Zone::Transport);
            ui.add_space(8.0);
            if has_speed {
                show_zone(world, ui, Zone::Speed);
            }
            show_part(world, ui, status_line::generation);
        });
    });
}

fn show_tools(world: &mut World, ui: &mut Ui) {
    if world.resource::<Panels>().is_open(Panels::TOOL_BAR) {
        let panel = egui::Panel::left("tools").frame(frame(ui, 6, 6)).resizable(false);
        panel.exact_size(CONTROL_HEIGHT + 13.0).show(ui, |ui| {
            let rail = egui::ScrollArea::vertical()
                .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
            rail.show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.spacing_mut().button_padding = egui::Vec2::ZERO;
                show_zone(world, ui, Zone::Tools);
            });
        });
    }
}

fn top_bar(world: &mut World, ui: &mut Ui) {
    let has_tabs = world.resource::<Panels>().is_open(Panels::TAB_BAR);
    ui.horizontal(|ui| {
        ui.set_min_height(CONTROL_HEIGHT);
        show_part(world, ui, menus::show);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_part(world, ui, panels::settings_button);
            if has_tabs && !is_narrow(ui) {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add_space(10.0);
                    show_zone(world, ui, Zone::Tabs);
                });
            }
        });
    });
    if has_tabs && is_narrow(ui) && world.resource::<Tabs>().open.len() > 1 {
        ui.horizontal(|ui| show_zone(world, ui, Zone::Tabs));
    }
}

fn bottom_bar(world: &mut World, ui: &mut Ui) {
    let is_wide = ui.available_width() >= WIDE;
    let has_one_row = ui.available_width() >= ROW_WIDTH;
    ui.horizontal(|ui| {
        show_zone(world, ui, Zone::Transport);
        ui.add_space(8.0);
        if has_one_row {
            show_zone(world, ui, Zone::Starters);
            ui.add_space(8.0);
        }
        show_zone(world, ui, Zone::Speed);
        if is_wide {
            show_zone(world, ui, Zone::Timeline);
        }
    });
    let shares_second_row = !is_wide && !is_narrow(ui);
    if !has_one_row || shares_second_row {
        ui.horizontal(|ui| {
            if !has_one_row {
                show_zone(world, ui, Zone::Starters);
            }
            if shares_second_row {
                show_zone(world, ui, Zone::Timeline);
            }
        });
    }
    if is_narrow(ui) {
        ui.horizontal(|ui| show_zone(world, ui, Zone::Timeline));
    }
    if world.resource::<Panels>().is_open(Panels::STATUS_BAR) {
        status_line::show(world, ui);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    #[test]
    fn the_main_controls_are_on_the_screen_at_every_size_and_apart() {
        for (width, height, enlargement) in
            [(1280, 720, 0), (1280, 720, 6), (800, 500, 0), (800, 500, 2), (400, 800, 0)]
        {
            let mut app = Harness::with(GLIDER);
            (0..enlargement).for_each(|_| app.send(Perform("larger")));
            app.settle();
            app.resize(width, height);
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
                let rect = app.rect_of(label).shrink(0.5);
                assert!(screen.contains_rect(rect), "{label} at {width} × {height} + {enlargement}");
                for other in &labels[..index] {
                    assert!(
                        !rect.intersects(app.rect_of(other)),
                        "{label} and {other} at {width} × {height} + {enlargement}"
                    );
                }
            }
        }
    }

    #[test]
    fn no_control_moves_because_it_was_used() {
        let mut app = Harness::with(GLIDER);
        app.press(",");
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
            let before = app.rect_of(label);
            app.click(label);
            assert_eq!(app.rect_of(label), before, "{label}");
            if index == 1 {
                assert_eq!(app.front().rule().to_string(), "B3/S23");
            }
        }
    }

    #[test]
    fn a_press_counts_however_long_it_is_held() {
        let mut app = Harness::with(GLIDER);
        for seconds in [0.15, 1.0, 5.0] {
            app.hold_at(app.rect_of("One generation on").center(), seconds);
        }
        assert_eq!(app.generation(), 3);
    }

    #[test]
    fn an_embedded_board_has_a_play_bar_and_nothing_else() {
        let mut app = Harness::with("3o!");
        app.send(PanelCommand::Open(Panels::EMBEDDED));
        app.resize(390, 300);
        app.click("One generation on");
        assert_eq!(app.figure("Generation"), "1");
        assert!(app.shows("Run") && !app.shows("File menu") && !app.shows("Draw"));
    }

    #[test]
    fn a_typed_size_is_kept_when_a_click_hides_its_field() {
        for button in ["Patterns page", "Hide the panel", "Universe"] {
            let mut app = Harness::with("x = 3, y = 1, rule = Life:T77,55\n3o!");
            app.press(",");
            app.click("Universe");
            app.click("77");
            app.queue_text("120");
            app.settle();
            app.click(button);
            assert_eq!(app.front().rule().to_string(), "B3/S23:T120,55", "{button}");
        }
    }

    #[test]
    fn what_the_commands_of_analysis_bring_up_lies_beside_the_board() {
        let mut app = Harness::with(GLIDER);
        for (key, control) in [("F6", "Try the minimum rule"), ("F7", "1 object at generation 0"), ("F8", "Search")] {
            app.press(key);
            let board_ends = app.resource::<Canvas>().corners[1][0];
            assert!(f64::from(app.rect_of(control).left()) > board_ends, "{key}");
        }
        app.press("Esc");
        assert!(!app.shows("Settings page"));
    }
}
