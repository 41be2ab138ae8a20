//! Buttons for actions, and the small pieces that panels are made of.

use bevy_egui::egui::accesskit::{Live, Role};
use bevy_egui::egui::{Key, WidgetInfo, WidgetType};

use crate::app::shell::prelude::*;

pub const CONTROL_HEIGHT: f32 = 28.0;
/// The labels of every form are this wide, so that the fields of all sections line up.
const LABEL_WIDTH: f32 = 70.0;
/// In a narrower window than this, the bars take more rows and the side panel goes to the foot.
const NARROW: f32 = 620.0;

/// The arrow keys, each with its step in cells.
pub const ARROWS: [(Key, Position); 4] =
    [(Key::ArrowLeft, (-1, 0)), (Key::ArrowRight, (1, 0)), (Key::ArrowUp, (0, -1)), (Key::ArrowDown, (0, 1))];

/// What a part needs to show an action and to perform it.
#[derive(SystemParam)]
pub struct Controls<'w> {
    pub actions: Res<'w, Actions>,
    pub panels: Res<'w, Panels>,
    pub sender: Sender<'w>,
}

impl Controls<'_> {
    pub fn send(&mut self, command: impl Into<AnyCommand>) {
        self.sender.send(command);
    }

    pub fn perform(&mut self, action: &Action) {
        self.send(action.command());
    }

    pub fn is_on(&self, action: &Action) -> bool {
        self.actions.find(action.id).is_some_and(|state| state.is_on == Some(true))
    }

    pub fn is_enabled(&self, action: &Action) -> bool {
        self.actions.find(action.id).is_some_and(|state| state.is_enabled)
    }

    /// Another feature's action, by its id, if that feature is there.
    pub fn action(&self, id: &str) -> Option<Action> {
        self.actions.find(id).map(|state| state.action)
    }

    /// A text, with the action's key after it.
    pub fn tip(&self, action: &Action, text: &str) -> String {
        format!("{text}    {}", self.actions.first_key_of(action)).trim_end().to_owned()
    }

    /// Adds a button that performs an action, and names the action and its key in a tooltip.
    pub fn add(&mut self, ui: &mut Ui, action: &Action, button: Button, label: &str) -> Response {
        let tip = self.tip(action, action.name);
        let is_on = self.is_on(action);
        let response = ui.add_enabled(self.is_enabled(action), button.selected(is_on));
        let response = named(response, label, action.is_on.map(|_| is_on));
        let response = response.on_hover_text(&tip).on_disabled_hover_text(&tip);
        if response.clicked() {
            self.perform(action);
        }
        response
    }

    pub fn button(&mut self, ui: &mut Ui, action: &Action, text: &str) -> Response {
        self.add(ui, action, Button::new(text), text)
    }

    pub fn icon(&mut self, ui: &mut Ui, action: &Action, icon: &str) -> Response {
        self.add(ui, action, icon_button(icon, self.is_on(action)), action.name)
    }

    pub fn icon_and_text(&mut self, ui: &mut Ui, action: &Action, icon: &str, text: &str) -> Response {
        let button = Button::new((RichText::new(icon).size(16.0), text)).min_size(vec2(0.0, CONTROL_HEIGHT));
        self.add(ui, action, button, text)
    }

    /// For an action that switches something.
    pub fn checkbox(&mut self, ui: &mut Ui, action: &Action, explanation: &str) {
        let mut is_on = self.is_on(action);
        if ui.checkbox(&mut is_on, action.name).on_hover_text(self.tip(action, explanation)).clicked() {
            self.perform(action);
        }
    }
}

pub fn is_narrow(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < NARROW
}

/// A square button that is flat until it is pointed at or switched on.
pub fn icon_button(icon: &str, is_on: bool) -> Button<'static> {
    let atoms = (egui::Atom::grow(), RichText::new(icon).size(17.0), egui::Atom::grow());
    Button::new(atoms)
        .gap(0.0)
        .small()
        .frame_when_inactive(is_on)
        .selected(is_on)
        .min_size(egui::Vec2::splat(CONTROL_HEIGHT))
}

/// A flat icon with a tooltip. Says whether it was clicked.
pub fn small_icon(ui: &mut Ui, icon: &str, label: &str) -> bool {
    let button = Button::new(RichText::new(icon).size(14.0)).small().frame(false).min_size(vec2(16.0, 18.0));
    named(ui.add(button), label, None).on_hover_text(label).clicked()
}

/// Gives a control the name that a screen reader says, and that tests find it by.
pub fn named(response: Response, label: &str, is_on: Option<bool>) -> Response {
    let is_enabled = response.enabled();
    response.widget_info(|| match is_on {
        Some(is_on) => WidgetInfo::selected(WidgetType::Button, is_enabled, is_on, label),
        None => WidgetInfo::labeled(WidgetType::Button, is_enabled, label),
    });
    // egui calls any button a toggle that has been told whether it is selected.
    if is_on.is_none() {
        response.ctx.accesskit_node_builder(response.id, |node| node.clear_toggled());
    }
    if response.ctx.data(|data| data.get_temp(egui::Id::NULL)).is_some_and(|Spotlight(name)| name == Some(label)) {
        let painter = response.ctx.layer_painter(response.layer_id).with_clip_rect(response.interact_rect.expand(3.0));
        let ink = response.ctx.global_style().visuals.warn_fg_color;
        painter.rect_stroke(response.rect, 5.0, (2.0, ink), egui::StrokeKind::Outside);
    }
    response
}

/// Has a screen reader say a label when it comes or changes.
pub fn spoken(label: Response) -> Response {
    label.ctx.accesskit_node_builder(label.id, |node| node.set_live(Live::Polite));
    label
}

/// Tells a screen reader that all in a `Ui` belongs together.
pub fn group(ui: &Ui, role: Role, name: &str) {
    ui.ctx().accesskit_node_builder(ui.unique_id(), |node| {
        node.set_role(role);
        node.set_label(name);
    });
}

#[derive(Clone, Copy)]
struct Spotlight(Option<&'static str>);

/// Has a frame drawn around the control with this name, from now on.
pub fn point_out(ui: &Ui, name: Option<&'static str>) {
    ui.data_mut(|data| data.insert_temp(egui::Id::NULL, Spotlight(name)));
}

/// The button that Enter stands for, or that a card leads to.
pub fn primary_button(ui: &Ui, text: &str) -> Button<'static> {
    let fill = ui.visuals().hyperlink_color;
    Button::new(RichText::new(text).color(ink_on(fill))).fill(fill).min_size(vec2(64.0, CONTROL_HEIGHT))
}

pub fn plain_button(text: &str) -> Button<'static> {
    Button::new(text.to_owned()).min_size(vec2(0.0, CONTROL_HEIGHT))
}

/// A drop-down list that fills its row.
pub fn picker(ui: &Ui, id: &str, chosen: &str) -> egui::ComboBox {
    egui::ComboBox::from_id_salt(id).width(ui.available_width()).height(360.0).truncate().selected_text(chosen)
}

pub fn error_label(ui: &mut Ui, error: Option<&str>) {
    if let Some(error) = error {
        ui.colored_label(ui.visuals().error_fg_color, with_quotation_marks(error));
    }
}

/// Messages quote with backticks, which suit only a terminal.
pub fn with_quotation_marks(message: &str) -> String {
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
pub fn is_being_edited(response: &Response) -> bool {
    response.dragged() || (response.has_focus() && response.ctx.text_edit_focused())
}

/// A list that takes the height it needs, up to so much.
pub fn scrolling(height: f32) -> egui::ScrollArea {
    let height = height.max(70.0);
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true])
}

/// A card that floats over the board.
pub fn card(ui: &Ui) -> egui::Frame {
    egui::Frame::window(ui.style()).inner_margin(egui::Margin::symmetric(14, 10))
}

/// A card of `Zone::Cards`.
pub fn full_card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let laid_out = card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    laid_out.inner
}

/// A card with a progress bar. Says whether it was cancelled.
pub fn progress_card(ui: &mut Ui, title: &str, fraction: f32) -> bool {
    full_card(ui, |ui| {
        let cancel =
            |ui: &mut Ui| named(ui.button("Cancel"), &format!("Cancel {}", title.to_lowercase()), None).clicked();
        let (_, is_cancelled) = egui::Sides::new().show(ui, |ui| ui.label(format!("{title}…")), cancel);
        ui.add(egui::ProgressBar::new(fraction).desired_height(5.0));
        is_cancelled
    })
}

/// Lays something out in a box of a fixed size, so that nothing moves when it changes.
pub fn fixed<R>(ui: &mut Ui, size: egui::Vec2, layout: Layout, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(layout)))
}

/// A label and its controls.
pub fn row<R>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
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
pub fn text_field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Response {
    let field = egui::TextEdit::singleline(text).id(field_id(label)).hint_text(hint).margin(vec2(6.0, 4.0));
    let response = ui.add(field.desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}

pub fn field_id(label: &str) -> egui::Id {
    egui::Id::new(("field", label))
}

/// Gives a field the keyboard, with its text selected to be typed over. Call this before the field is laid out.
pub fn focus_field(ui: &Ui, label: &str, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::text_edit::TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), field_id(label));
    keep_focus_on_field(ui, label);
}

pub fn keep_focus_on_field(ui: &Ui, label: &str) {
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
