//! Small pieces that several parts of the overlay use.

use bevy_egui::egui::{self, Align, Align2, Button, Layout, Response, RichText, Ui, WidgetInfo, WidgetType, vec2};

use crate::view::theme::Theme;

pub(super) const CONTROL_HEIGHT: f32 = 28.0;
/// The labels of every form are this wide, so that the fields of all sections line up.
const LABEL_WIDTH: f32 = 70.0;
/// In a narrower window than this, the bars take more rows and the side panel goes to the foot.
const NARROW: f32 = 620.0;

pub(super) fn is_narrow(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < NARROW
}

/// A square button that is flat until it is pointed at or switched on.
pub(super) fn icon_button(icon: &str, is_on: bool) -> Button<'static> {
    let atoms = (egui::Atom::grow(), RichText::new(icon).size(17.0), egui::Atom::grow());
    Button::new(atoms)
        .gap(0.0)
        .small()
        .frame_when_inactive(is_on)
        .selected(is_on)
        .min_size(egui::Vec2::splat(CONTROL_HEIGHT))
}

/// A flat icon with a tooltip. Says whether it was clicked.
pub(super) fn small_icon(ui: &mut Ui, icon: &str, label: &str) -> bool {
    let button = Button::new(RichText::new(icon).size(14.0)).small().frame(false).min_size(vec2(16.0, 18.0));
    named(ui.add(button), label, None).on_hover_text(label).clicked()
}

/// Gives a control the name that a screen reader says, and that tests find it by.
pub(super) fn named(response: Response, label: &str, is_on: Option<bool>) -> Response {
    let is_enabled = response.enabled();
    response.widget_info(|| match is_on {
        Some(is_on) => WidgetInfo::selected(WidgetType::Button, is_enabled, is_on, label),
        None => WidgetInfo::labeled(WidgetType::Button, is_enabled, label),
    });
    response
}

/// The button that Enter stands for, or that a card leads to.
pub(super) fn primary_button(ui: &Ui, text: &str) -> Button<'static> {
    let fill = ui.visuals().hyperlink_color;
    Button::new(RichText::new(text).color(super::style::ink_on(fill))).fill(fill).min_size(vec2(64.0, CONTROL_HEIGHT))
}

pub(super) fn plain_button(text: &str) -> Button<'static> {
    Button::new(text.to_owned()).min_size(vec2(0.0, CONTROL_HEIGHT))
}

/// A drop-down list that fills its row.
pub(super) fn picker(ui: &Ui, id: &str, chosen: &str) -> egui::ComboBox {
    egui::ComboBox::from_id_salt(id).width(ui.available_width()).height(360.0).truncate().selected_text(chosen)
}

pub(super) fn theme_picker(ui: &mut Ui, theme: &mut Theme) -> Response {
    let list = picker(ui, "theme", theme.title()).show_ui(ui, |ui| {
        for option in Theme::ALL {
            ui.selectable_value(theme, option, option.title());
        }
    });
    list.response
}

pub(super) fn error_label(ui: &mut Ui, error: Option<&str>) {
    if let Some(error) = error {
        ui.colored_label(ui.visuals().error_fg_color, with_quotation_marks(error));
    }
}

/// Messages quote with backticks, which suit only a terminal.
pub(super) fn with_quotation_marks(message: &str) -> String {
    let mut shown = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once('`') {
        // What is quoted may itself be a backtick.
        let end = if after.starts_with("``") { Some(1) } else { after.find('`') };
        let Some(end) = end else { break };
        shown += &format!("{before}“{}”", &after[..end]);
        rest = &after[end + 1..];
    }
    shown + rest
}

/// Whether the user is in the middle of dragging or typing a value.
pub(super) fn is_being_edited(response: &Response) -> bool {
    response.dragged() || (response.has_focus() && response.ctx.text_edit_focused())
}

/// A movable window that starts at a corner of the canvas, which is what is left of `ui`. Says whether it was closed.
pub(super) fn window(ui: &Ui, title: &str, corner: Align2, width: f32, contents: impl FnOnce(&mut Ui, f32)) -> bool {
    /// The room that the selection's bar takes.
    const TOP_MARGIN: f32 = 44.0;
    let screen = ui.ctx().content_rect();
    let canvas = ui.available_rect_before_wrap();
    // A window that the canvas has no room for covers the panels too.
    let is_cramped = canvas.width() < width + 50.0 || canvas.height() < 300.0;
    let bounds = if is_cramped { screen.with_min_y(canvas.top()) } else { canvas };
    let top_margin = if corner == Align2::CENTER_TOP { 8.0 } else { TOP_MARGIN };
    let room = bounds.shrink(8.0).with_min_y(bounds.top() + top_margin);
    let mut is_open = true;
    let window = egui::Window::new(RichText::new(title).text_style(egui::TextStyle::Body).strong());
    let window = window.id(egui::Id::new(title)).open(&mut is_open).collapsible(false).resizable(false).fade_in(false);
    window.pivot(corner).default_pos(corner.pos_in_rect(&room)).constrain_to(bounds).show(ui.ctx(), |ui| {
        ui.set_width(width.min(bounds.width() - 42.0));
        contents(ui, room.height() - 64.0);
    });
    !is_open
}

/// A list that takes the height it needs, up to so much.
pub(super) fn scrolling(height: f32) -> egui::ScrollArea {
    let height = height.max(70.0);
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true])
}

/// A card that floats over the board.
pub(super) fn card(ui: &Ui) -> egui::Frame {
    egui::Frame::window(ui.style()).inner_margin(egui::Margin::symmetric(14, 10))
}

/// Lays something out in a box of a fixed size, so that nothing moves when it changes.
pub(super) fn fixed<R>(ui: &mut Ui, size: egui::Vec2, layout: Layout, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(layout)))
}

/// A label and its controls.
pub(super) fn row<R>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let laid_out = ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        fixed(ui, size, Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(label).weak()).truncate())
        });
        controls(ui)
    });
    laid_out.inner
}

/// A line of text to type in, which fills its row and goes by the name of `label`.
pub(super) fn text_field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Response {
    let field = egui::TextEdit::singleline(text).id(field_id(label)).hint_text(hint).margin(vec2(6.0, 4.0));
    let response = ui.add(field.desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}

pub(super) fn field_id(label: &str) -> egui::Id {
    egui::Id::new(("field", label))
}

/// Gives a field the keyboard, with its text selected to be typed over. Call this before the field is laid out.
pub(super) fn focus_field(ui: &Ui, label: &str, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::text_edit::TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), field_id(label));
    keep_focus_on_field(ui, label);
}

pub(super) fn keep_focus_on_field(ui: &Ui, label: &str) {
    ui.memory_mut(|memory| memory.request_focus(field_id(label)));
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
