//! The rail of tools and toggles beside the board.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{self, Button, Popup, RichText, Ui};
use egui_phosphor::regular as icons;

use crate::app::actions::{self, Action};
use crate::app::command::ToolCommand;
use crate::app::grid::Grid;
use crate::app::overlay::controls::Controls;
use crate::app::overlay::thumbnails::Thumbnails;
use crate::app::overlay::widgets::{CONTROL_HEIGHT, icon_button, named};
use crate::editor::drawing::Mirroring;

const SHAPES: [(Action, &str); 4] = [
    (actions::LINE_TOOL, icons::LINE_SEGMENT),
    (actions::RECTANGLE_TOOL, icons::RECTANGLE),
    (actions::ELLIPSE_TOOL, icons::CIRCLE),
    (actions::FILL_TOOL, icons::PAINT_BUCKET),
];

pub(super) fn show(InMut(ui): InMut<Ui>, grid: Res<Grid>, mut thumbnails: Thumbnails, mut controls: Controls) {
    let rail = egui::ScrollArea::vertical().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    rail.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
        controls.icon(ui, &actions::DRAW_TOOL, icons::PENCIL_SIMPLE);
        controls.icon(ui, &actions::ERASE_TOOL, icons::ERASER);
        shapes(ui, &mut controls);
        controls.icon(ui, &actions::SELECT_TOOL, icons::SELECTION);
        controls.icon(ui, &actions::PAN_TOOL, icons::HAND);
        ui.separator();
        controls.icon(ui, &actions::FIT, icons::ARROWS_OUT);
        controls.icon(ui, &actions::FOLLOW, icons::CROSSHAIR);
        controls.icon(ui, &actions::EXPLAIN, icons::LIGHTBULB);
        controls.icon(ui, &actions::IDENTIFY, icons::FINGERPRINT);
        // Last, so that nothing moves when a change of rule brings it or takes it away.
        let rule = grid.front.pattern.rule;
        if rule.states() > 2 {
            ui.separator();
            let state = controls.status.tools.state.min(rule.last_state());
            let button = Button::new("").min_size(egui::Vec2::splat(CONTROL_HEIGHT));
            let response = controls.add(ui, &actions::STATES, button, actions::STATES.name);
            thumbnails.paint_state(ui, response.rect.shrink(5.0), &rule, state);
        }
    });
}

fn shapes(ui: &mut Ui, controls: &mut Controls) {
    const LABEL: &str = "Shapes and symmetry";
    let chosen = SHAPES.iter().find(|(action, _)| controls.is_on(action));
    let button = icon_button(chosen.map_or(icons::SHAPES, |(_, icon)| icon), chosen.is_some());
    let response = named(ui.add(button), LABEL, None).on_hover_text(LABEL);
    // The corner says that there is more behind the button, and its colour that a symmetry is on.
    let mirroring = controls.status.tools.mirror.map(|mirror| mirror.mirroring);
    let ink = if mirroring.is_some() { ui.visuals().hyperlink_color } else { ui.visuals().weak_text_color() };
    let tip = response.rect.right_bottom() - egui::Vec2::splat(2.0);
    let corner = vec![tip, tip - egui::vec2(5.0, 0.0), tip - egui::vec2(0.0, 5.0)];
    ui.painter().add(egui::Shape::convex_polygon(corner, ink, egui::Stroke::NONE));

    Popup::menu(&response).align(egui::RectAlign::RIGHT_START).gap(8.0).show(|ui| {
        ui.set_width(210.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding = egui::vec2(6.0, 2.0);
        for (action, icon) in &SHAPES {
            let button = Button::new((RichText::new(*icon).size(16.0), action.name));
            controls.add(ui, action, button.shortcut_text(controls.keymap.first_key_of(action)), action.name);
        }
        controls.checkbox(ui, &actions::FILLED_SHAPES, "Rectangles and ellipses are solid");
        ui.separator();
        for option in [None].into_iter().chain(Mirroring::ALL.map(Some)) {
            let title = option.map_or("No symmetry", Mirroring::title);
            let choice = ui.add(Button::new(title).selected(option == mirroring));
            if choice.on_hover_text("About the middle of the selection, or else of the view").clicked() {
                controls.send(ToolCommand::Mirror(option));
            }
        }
    });
}
