//! Small pieces that several parts of the overlay use.

use bevy_egui::egui::{self, Button, Response, Ui};
use clap::ValueEnum;

use crate::app::actions::Action;
use crate::app::desk::Desk;
use crate::view::theme::Theme;

/// All of an action's keys.
pub(super) fn keys_of(action: &Action) -> String {
    action.keys.iter().map(ToString::to_string).collect::<Vec<_>>().join("  or  ")
}

pub(super) fn first_key_of(action: &Action) -> String {
    action.keys.first().map(ToString::to_string).unwrap_or_default()
}

/// Adds a button that performs an action, and names the action and its key in a tooltip.
pub(super) fn perform_with(ui: &mut Ui, desk: &mut Desk, action: &Action, button: Button) {
    let tip = format!("{}    {}", action.name, first_key_of(action));
    let button = button.selected(action.is_on.is_some_and(|is_on| is_on(desk)));
    if ui
        .add_enabled((action.is_enabled)(desk), button)
        .on_hover_text(tip.trim())
        .on_disabled_hover_text(tip.trim())
        .clicked()
    {
        action.perform(desk);
    }
}

pub(super) fn action_button(ui: &mut Ui, desk: &mut Desk, action: &Action, text: &str) {
    perform_with(ui, desk, action, Button::new(text));
}

/// A checkbox for an action that switches something.
pub(super) fn action_checkbox(ui: &mut Ui, desk: &mut Desk, action: &Action, explanation: &str) {
    let mut on = action.is_on.is_some_and(|is_on| is_on(desk));
    let tip = format!("{explanation}    {}", first_key_of(action));
    if ui.checkbox(&mut on, action.name).on_hover_text(tip.trim()).clicked() {
        action.perform(desk);
    }
}

pub(super) fn theme_picker(ui: &mut Ui, theme: &mut Theme) {
    egui::ComboBox::from_id_salt("theme").width(150.0).selected_text(theme.title()).show_ui(ui, |ui| {
        Theme::value_variants().iter().for_each(|&option| drop(ui.selectable_value(theme, option, option.title())));
    });
}

pub(super) fn error_label(ui: &mut Ui, error: Option<&String>) {
    if let Some(error) = error {
        ui.colored_label(ui.visuals().error_fg_color, with_quotation_marks(error));
    }
}

/// Messages quote with backticks, which suit only a terminal.
pub(super) fn with_quotation_marks(message: &str) -> String {
    let (mut shown, mut rest) = (String::new(), message);
    while let Some((before, after)) = rest.split_once('`') {
        // What is quoted may itself be a backtick.
        let Some(end) = after.starts_with("``").then_some(1).or_else(|| after.find('`')) else { break };
        shown += &format!("{before}“{}”", &after[..end]);
        rest = &after[end + 1..];
    }
    shown + rest
}

/// Whether the user is in the middle of dragging or typing a value.
pub(super) fn is_being_edited(response: &Response) -> bool {
    response.dragged() || response.has_focus()
}

/// A movable window that starts at a corner of the canvas and stays between the bars.
pub(super) fn window<'a>(
    title: &str,
    canvas: egui::Rect,
    corner: egui::Align2,
    open: &'a mut bool,
) -> egui::Window<'a> {
    /// A wide window may cover the side panel of a narrow screen.
    const LEAST_WIDTH: f32 = 490.0;
    let room = canvas.shrink(12.0);
    egui::Window::new(title)
        .open(open)
        .collapsible(false)
        .resizable(false)
        .pivot(corner)
        .default_pos(corner.pos_in_rect(&room))
        .constrain_to(canvas.with_max_x(canvas.right().max(LEAST_WIDTH)))
}

/// A list that takes the height it needs, up to the room that the canvas leaves.
pub(super) fn scrolling(canvas: egui::Rect, taken: f32) -> egui::ScrollArea {
    let height = (canvas.height() - taken).max(90.0);
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true])
}

/// Labels and their controls, in two columns.
pub(super) fn form(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui)) {
    egui::Grid::new(id).num_columns(2).min_col_width(62.0).spacing([8.0, 6.0]).show(ui, rows);
}

pub(super) fn row<R>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    ui.weak(label);
    let result = ui.horizontal(controls).inner;
    ui.end_row();
    result
}

#[cfg(test)]
mod tests {
    #[test]
    fn backticks_become_quotation_marks() {
        for (message, shown) in [
            ("rule `B2z`: not `z`", "rule “B2z”: not “z”"),
            ("rule ``: it is empty", "rule “”: it is empty"),
            ("unexpected ``` in `é`", "unexpected “`” in “é”"),
            ("a`b.rle", "a`b.rle"),
        ] {
            assert_eq!(super::with_quotation_marks(message), shown);
        }
    }
}
