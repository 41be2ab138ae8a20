//! The menus and the tools.

use bevy_egui::egui::{self, AtomExt, Button, RichText, Ui};

use super::style::colour;
use super::widgets::{first_key_of, perform_with};
use crate::app::actions::{self, Action, KEYS_ONLY, Menu};
use crate::app::desk::Desk;
use crate::app::pointer::Tool;
use crate::rule::Family;
use crate::text::printable;
use crate::view::theme::shade_of_state;

const HISTORY_STATES: [&str; 6] =
    ["alive", "was alive", "marked, alive", "marked, dead", "alive from the start", "wall"];

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    egui::Panel::top("top")
        .frame(egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(8, 5)))
        .show(ui, |ui| {
            let is_wide = ui.available_width() > if desk.editor.pattern().rule.states() > 2 { 850.0 } else { 760.0 };
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for menu in Menu::ALL {
                    let button = Button::new(format!("{menu:?}")).frame_when_inactive(false);
                    egui::containers::menu::MenuButton::from_button(button).ui(ui, |ui| {
                        let height = ui.ctx().content_rect().height() - 60.0;
                        egui::ScrollArea::vertical()
                            .max_height(height)
                            .min_scrolled_height(height)
                            .show(ui, |ui| menu_items(ui, desk, menu));
                    });
                }
                ui.add(egui::Separator::default().spacing(14.0));
                let tools = [
                    (actions::DRAW_TOOL, "Draw"),
                    (actions::ERASE_TOOL, "Erase"),
                    (actions::SELECT_TOOL, "Select"),
                    (actions::PAN_TOOL, "Pan"),
                ];
                tools.iter().for_each(|(action, text)| flat_button(ui, desk, action, text));
                state_picker(ui, desk);
                ui.add(egui::Separator::default().spacing(14.0));
                let views = [
                    (actions::FIT, "Fit"),
                    (actions::FOLLOW, "Follow"),
                    (actions::TEACH, "Explain"),
                    (actions::IDENTIFY, "Identify"),
                ];
                views
                    .iter()
                    .take(if is_wide { 4 } else { 1 })
                    .for_each(|(action, text)| flat_button(ui, desk, action, text));
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    flat_button(ui, desk, &actions::SIDE_PANEL, "Panel")
                });
            });
        });
}

fn flat_button(ui: &mut Ui, desk: &mut Desk, action: &Action, text: &str) {
    let is_on = action.is_on.is_some_and(|is_on| is_on(desk));
    perform_with(ui, desk, action, Button::new(text).frame_when_inactive(is_on));
}

fn menu_items(ui: &mut Ui, desk: &mut Desk, menu: Menu) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.set_min_width(260.0);
    let items: Vec<_> = actions::ALL.iter().filter(|action| action.menu == menu && action.group != KEYS_ONLY).collect();
    for (index, group) in items.chunk_by(|a, b| a.group == b.group).enumerate() {
        if index > 0 {
            ui.separator();
        }
        for action in group {
            let subject = [(actions::UNDO, desk.editor.undo_label()), (actions::REDO, desk.editor.redo_label())];
            let subject = subject.into_iter().find(|(known, _)| known.name == action.name).and_then(|(_, label)| label);
            let mark = if action.is_on.is_some_and(|is_on| is_on(desk)) { "✔" } else { "" };
            let mark = mark.atom_size(egui::vec2(13.0, 14.0));
            let text = format!("{} {}", action.name, subject.unwrap_or_default().to_lowercase());
            if ui
                .add_enabled((action.is_enabled)(desk), Button::new((mark, text)).shortcut_text(first_key_of(action)))
                .clicked()
            {
                action.perform(desk);
            }
        }
        if (menu, index) == (Menu::File, 0) {
            recent_files(ui, desk);
        }
    }
}

fn recent_files(ui: &mut Ui, desk: &mut Desk) {
    let recent = desk.preferences.settings.recent.clone();
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button(("".atom_size(egui::vec2(13.0, 14.0)), "Open recent"), |ui| {
            for path in recent {
                let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
                if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                    desk.open_file(path, None);
                }
            }
        });
    });
}

fn state_picker(ui: &mut Ui, desk: &mut Desk) {
    let rule = desk.editor.pattern().rule;
    if rule.states() == 2 {
        return;
    }
    let (palette, last) = (desk.preferences.look().theme.palette(&rule), (rule.states() - 1) as u8);
    let swatch = |state| RichText::new("⏹").color(colour(palette[shade_of_state(state, &rule)]));
    let chosen = desk.tools.state.min(last);
    let picker = ui.menu_button((swatch(chosen), format!("State {chosen}")), |ui| {
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for state in 1..=last {
                let meaning = if rule.family == Family::History {
                    HISTORY_STATES[usize::from(state) - 1]
                } else if state == 1 {
                    "alive"
                } else {
                    "dying"
                };
                if ui.selectable_label(state == chosen, (swatch(state), format!("{state}  {meaning}"))).clicked() {
                    (desk.tools.state, desk.tools.tool) = (state, Tool::Draw);
                }
            }
        });
    });
    picker.response.on_hover_text("The state to draw");
}
