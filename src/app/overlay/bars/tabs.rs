//! The row of tabs.

use bevy::prelude::{Entity, Has, InMut, Local, Query, Res};
use bevy_egui::egui::{self, Align2, Rect, Response, Sense, TextStyle, TextWrapMode, Ui, WidgetText, vec2};
use egui_phosphor::regular as icons;

use crate::app::actions;
use crate::app::command::{LeaveCommand, TabCommand};
use crate::app::document::{Active, Document, Tabs};
use crate::app::overlay::controls::Controls;
use crate::app::overlay::widgets::{CONTROL_HEIGHT, icon_button, named, scrolling};
use crate::support::text::printable_path;

const WIDTHS: (f32, f32) = (88.0, 150.0);
const GAP: f32 = 2.0;
const BUTTON_WIDTH: f32 = 35.0;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    tabs: Res<Tabs>,
    documents: Query<(Entity, &Document, Has<Active>)>,
    mut controls: Controls,
    mut scrolled_to: Local<Option<(Entity, f32)>>,
) {
    ui.spacing_mut().item_spacing.x = GAP;
    let room = (ui.available_width() - BUTTON_WIDTH - GAP).max(0.0);
    let overflows = tabs.open.len() as f32 * (WIDTHS.0 + GAP) > room;
    let room = if overflows { (room - BUTTON_WIDTH - GAP).max(0.0) } else { room };
    let width = (room / tabs.open.len() as f32 - GAP).clamp(WIDTHS.0, WIDTHS.1);
    let row = egui::ScrollArea::horizontal()
        .max_width(room)
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    let titles: Vec<_> = documents.iter_many(&tabs.open).map(|(_, document, _)| document.title()).collect();
    let number_at = |position: usize| {
        let has_namesake = titles.iter().filter(|&title| *title == titles[position]).count() > 1;
        if has_namesake { format!(" {}", tabs.number_of(tabs.open[position])) } else { String::new() }
    };
    ui.style_mut().always_scroll_the_only_direction = true;
    row.show(ui, |ui| {
        let first_edge = ui.cursor().left();
        for (position, (entity, document, is_shown)) in documents.iter_many(&tabs.open).enumerate() {
            let response = tab(ui, entity, document, &number_at(position), is_shown, width, &mut controls);
            if is_shown && *scrolled_to != Some((entity, room)) {
                *scrolled_to = Some((entity, room));
                response.scroll_to_me(None);
            }
            if response.dragged()
                && let Some(pointer) = response.interact_pointer_pos()
            {
                let goal = (((pointer.x - first_edge) / (width + GAP)) as usize).min(tabs.open.len() - 1);
                if goal != position {
                    controls.sender.send_to(entity, TabCommand::MoveTo(goal));
                }
            }
        }
    });
    if overflows {
        let button = named(ui.add(icon_button(icons::CARET_DOWN, false)), "All tabs", None).on_hover_text("All tabs");
        egui::Popup::menu(&button).show(|ui| {
            ui.set_min_width(WIDTHS.1);
            scrolling(ui.ctx().content_rect().height() - 120.0).show(ui, |ui| {
                for (position, (entity, document, is_shown)) in documents.iter_many(&tabs.open).enumerate() {
                    let mark = if document.needs_saving() { " *" } else { "" };
                    if ui
                        .selectable_label(is_shown, format!("{}{}{mark}", titles[position], number_at(position)))
                        .clicked()
                    {
                        controls.sender.send_to(entity, TabCommand::Show);
                    }
                }
            });
        });
    }
    controls.icon(ui, &actions::NEW_TAB, icons::PLUS);
}

fn tab(
    ui: &mut Ui,
    entity: Entity,
    document: &Document,
    number: &str,
    is_shown: bool,
    width: f32,
    controls: &mut Controls,
) -> Response {
    let name = document.title();
    let title = format!("{name}{number}");
    let (_, rect) = ui.allocate_space(vec2(width, CONTROL_HEIGHT));
    let id = egui::Id::new(("tab", entity));
    // A finger that swipes the row means to scroll it.
    let sense = if ui.input(|input| input.has_touch_screen()) { Sense::click() } else { Sense::click_and_drag() };
    let response = named(ui.interact(rect, id, sense), &format!("Tab {title}"), Some(is_shown));
    let cross = Rect::from_center_size(rect.right_center() - vec2(13.0, 0.0), egui::Vec2::splat(18.0));
    let closer = named(ui.interact(cross, id.with("close"), Sense::click()), &format!("Close {title}"), None);
    paint(ui, &response, &closer, [&name, number], is_shown, document.needs_saving());

    let closer = closer.on_hover_text(controls.tip(&actions::CLOSE_TAB, actions::CLOSE_TAB.name));
    if closer.clicked() || response.middle_clicked() {
        controls.sender.send_to(entity, LeaveCommand::CloseTab);
    } else if response.clicked() || response.drag_started() {
        controls.sender.send_to(entity, TabCommand::Show);
    }
    response.context_menu(|ui| {
        for action in [actions::DUPLICATE_TAB, actions::TAB_LEFT, actions::TAB_RIGHT, actions::CLOSE_TAB] {
            let button = egui::Button::new(action.name).shortcut_text(controls.keymap.first_key_of(&action));
            if ui.add_enabled(controls.is_enabled(&action), button).clicked() {
                controls.sender.send_to(entity, (action.command)());
            }
        }
    });
    response.on_hover_text(document.path().map_or(title, printable_path))
}

fn paint(ui: &Ui, tab: &Response, closer: &Response, [name, number]: [&str; 2], is_shown: bool, is_unsaved: bool) {
    let visuals = ui.visuals();
    let painter = ui.painter();
    let is_pointed_at = tab.contains_pointer() || tab.has_focus() || closer.has_focus();
    if is_shown || is_pointed_at {
        let state = if is_pointed_at { visuals.widgets.hovered } else { visuals.widgets.inactive };
        painter.rect_filled(tab.rect, state.corner_radius, state.weak_bg_fill);
    }
    let ink = if is_shown { visuals.strong_text_color() } else { visuals.weak_text_color() };
    // The number is what tells the tab from its namesakes, so it is the name that gives way.
    let has_mark = is_unsaved || is_shown || is_pointed_at;
    let room = tab.rect.width() - if has_mark { 30.0 } else { 12.0 };
    let laid_out = |text: &str, room| {
        WidgetText::from(text).into_galley(ui, Some(TextWrapMode::Truncate), room, TextStyle::Button)
    };
    let number = laid_out(number, room);
    let name = laid_out(name, room - number.size().x);
    let corner = tab.rect.left_center() + vec2(8.0, -name.size().y / 2.0);
    painter.galley(corner + vec2(name.size().x, 0.0), number, ink);
    painter.galley(corner, name, ink);
    if is_unsaved && !is_pointed_at {
        painter.circle_filled(closer.rect.center(), 3.5, visuals.hyperlink_color);
    } else if is_shown || is_pointed_at {
        let ink = if closer.hovered() { visuals.strong_text_color() } else { visuals.weak_text_color() };
        painter.text(closer.rect.center(), Align2::CENTER_CENTER, icons::X, egui::FontId::proportional(12.0), ink);
    }
}
