//! The buttons that appear over the universe while something is selected or floating.

use bevy_egui::egui::{self, Align2, vec2};

use super::widgets::action_button;
use crate::app::actions;
use crate::app::desk::Desk;
use crate::editor::selection::PasteMode;
use crate::text::abbreviated;

const MODES: [(PasteMode, &str); 3] = [
    (PasteMode::Or, "Add the live cells"),
    (PasteMode::Xor, "Add the live cells, and erase where both are alive"),
    (PasteMode::Copy, "Replace everything in the box"),
];

pub(super) fn show(context: &egui::Context, canvas: egui::Rect, desk: &mut Desk) {
    let is_floating = desk.editor.floating().is_some();
    let Some(area) = desk.editor.floating().map(|floating| floating.area).or(desk.editor.selection()) else { return };
    let bar = egui::Area::new(egui::Id::new(("selection", is_floating)))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(canvas.center_top() + vec2(0.0, 8.0));
    bar.constrain_to(canvas).fade_in(false).show(context, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(canvas.width() - 30.0);
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.horizontal_wrapped(|ui| {
                if is_floating {
                    ui.weak("Click to land ");
                    for (mode, meaning) in MODES {
                        ui.selectable_value(&mut desk.tools.paste_mode, mode, format!("{mode:?}"))
                            .on_hover_text(format!("{meaning}    Shift+M"));
                    }
                } else {
                    ui.weak(format!("{} × {} ", abbreviated(area.width(), 7), abbreviated(area.height(), 7)));
                    let edits = [
                        (actions::COPY, "Copy"),
                        (actions::CUT, "Cut"),
                        (actions::CLEAR_INSIDE, "Clear"),
                        (actions::FILL, "Fill"),
                    ];
                    edits.iter().for_each(|(action, text)| action_button(ui, desk, action, text));
                }
                ui.add_space(6.0);
                let shapes = [
                    (actions::ROTATE_LEFT, "⟲"),
                    (actions::ROTATE_RIGHT, "⟳"),
                    (actions::FLIP_X, "↔"),
                    (actions::FLIP_Y, "↕"),
                    (actions::ADVANCE, "+1"),
                ];
                shapes.iter().for_each(|(action, text)| action_button(ui, desk, action, text));
                ui.add_space(6.0);
                action_button(ui, desk, if is_floating { &actions::CANCEL } else { &actions::SELECT_NONE }, "🗙");
            });
        });
    });
}
