//! The buttons that appear over the board while something is selected or floating.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{self, Align2, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::app::actions;
use crate::app::command::{Edit, ToolCommand};
use crate::app::grid::Grid;
use crate::app::overlay::controls::Controls;
use crate::app::overlay::widgets::{card, icon_button, named};
use crate::app::tools::Pointer;
use crate::editor::selection::PasteMode;
use crate::support::text::abbreviated;

const MODES: [(PasteMode, &str); 3] = [
    (PasteMode::Or, "Add the live cells"),
    (PasteMode::Xor, "Add the live cells, and erase where both are alive"),
    (PasteMode::Copy, "Replace everything in the box"),
];

pub(super) fn show(InMut(ui): InMut<Ui>, grid: Res<Grid>, pointer: Res<Pointer>, mut controls: Controls) {
    let floating = grid.front.floating.as_ref();
    let Some(area) = floating.map(|floating| floating.area).or(grid.front.selection) else { return };
    let canvas = ui.available_rect_before_wrap();
    let bar = egui::Area::new(egui::Id::new(("selection", floating.is_some()))).pivot(Align2::CENTER_TOP);
    let bar =
        bar.fixed_pos(canvas.center_top() + vec2(0.0, 6.0)).constrain_to(canvas).interactable(pointer.drag.is_none());
    bar.fade_in(false).show(ui.ctx(), |ui| {
        card(ui).inner_margin(egui::Margin::symmetric(6, 2)).show(ui, |ui| {
            ui.set_max_width(canvas.width() - 24.0);
            ui.spacing_mut().item_spacing = vec2(1.0, 0.0);
            ui.horizontal_wrapped(|ui| {
                if floating.is_some() {
                    paste_modes(ui, &mut controls);
                }
                ui.spacing_mut().button_padding.x = 0.0;
                if floating.is_none() {
                    controls.icon(ui, &actions::COPY, icons::COPY);
                    controls.icon(ui, &actions::CUT, icons::SCISSORS);
                    controls.icon(ui, &actions::CLEAR_INSIDE, icons::TRASH);
                    controls.icon(ui, &actions::FILL, icons::DICE_FIVE);
                }
                ui.add_space(6.0);
                controls.icon(ui, &actions::ROTATE_LEFT, icons::ARROW_COUNTER_CLOCKWISE);
                controls.icon(ui, &actions::ROTATE_RIGHT, icons::ARROW_CLOCKWISE);
                controls.icon(ui, &actions::FLIP_X, icons::FLIP_HORIZONTAL);
                controls.icon(ui, &actions::FLIP_Y, icons::FLIP_VERTICAL);
                controls.icon(ui, &actions::ADVANCE, icons::CARET_RIGHT);
                ui.add_space(6.0);
                if floating.is_none() {
                    controls.icon(ui, &actions::SELECT_NONE, icons::X);
                } else {
                    let cancel = named(ui.add(icon_button(icons::X, false)), "Drop the paste", None);
                    if cancel.on_hover_text("Cancel    Esc").clicked() {
                        controls.send(Edit::DropFloating);
                    }
                }
            });
        });
    });
    // Apart from the bar, whose buttons would move as the numbers change.
    let size = format!("{} × {}", abbreviated(area.width(), 7), abbreviated(area.height(), 7));
    let corner = canvas.right_bottom() - vec2(8.0, 6.0);
    ui.painter().text(
        corner,
        Align2::RIGHT_BOTTOM,
        size,
        egui::FontId::proportional(13.0),
        ui.visuals().hyperlink_color,
    );
}

fn paste_modes(ui: &mut Ui, controls: &mut Controls) {
    ui.weak(" Click to land  ");
    for (mode, meaning) in MODES {
        let choice = ui.selectable_label(controls.status.tools.paste_mode == mode, format!("{mode:?}"));
        if choice.on_hover_text(controls.tip(&actions::PASTE_MODE, meaning)).clicked() {
            controls.send(ToolCommand::SetPasteMode(mode));
        }
    }
}
