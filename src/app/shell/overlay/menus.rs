//! The menus. An open one follows the pointer to the next, and the arrow keys go through all of them.

use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{AtomExt, FocusDirection, Key, Modifiers, Popup};

use crate::app::shell::prelude::*;

/// With their places, in order.
fn rows_of(menu: Menu, now: &Now) -> Vec<(u8, Row)> {
    let actions = now.resource::<Actions>();
    let mut rows = Vec::new();
    for state in actions.all.iter().filter(|state| state.action.menu == menu && state.action.place != 0) {
        let mut row = actions.row(state);
        let subject = match row.command.get() {
            Some(Edit::Undo) => now.undo_label(),
            Some(Edit::Redo) => now.redo_label(),
            _ => None,
        };
        row.name.extend(subject.map(|subject| format!(" {}", subject.to_lowercase())));
        rows.push((state.action.place, row));
    }
    for &(home, more) in &actions.more_rows {
        if let Some((_, place)) = home.filter(|&(home, _)| home == menu) {
            rows.extend(more(now).into_iter().map(|row| (place, row)));
        }
    }
    rows.sort_by_key(|&(place, _)| place);
    rows
}

fn popup_id(menu: Menu) -> egui::Id {
    egui::Id::new(("menu", menu as u8))
}

/// The row that the arrow keys have reached.
type Highlight = Option<usize>;

pub fn show(InMut(ui): InMut<Ui>, world: &World, mut highlight: Local<Highlight>, mut commands: Commands) {
    let open = Menu::ALL.iter().position(|&menu| Popup::is_id_open(ui.ctx(), popup_id(menu)));
    if world.resource::<Panels>().wants_keyboard(Panels::MENUS) {
        Popup::open_id(ui.ctx(), popup_id(Menu::ALL[0]));
        *highlight = Some(0);
    } else if let Some(index) = open {
        for (key, places) in [(Key::ArrowRight, 1), (Key::ArrowLeft, Menu::ALL.len() - 1)] {
            if takes_key(ui, key) {
                Popup::open_id(ui.ctx(), popup_id(Menu::ALL[(index + places) % Menu::ALL.len()]));
                *highlight = Some(0);
            }
        }
    } else {
        *highlight = None;
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 8.0;
        for menu in Menu::ALL {
            let is_open = Popup::is_id_open(ui.ctx(), popup_id(menu));
            let title = ui.add(Button::new(format!("{menu:?}")).frame_when_inactive(is_open));
            let title = named(title, &format!("{menu:?} menu"), None);
            let has_moved = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
            if open.is_some() && !is_open && title.contains_pointer() && has_moved {
                Popup::open_id(ui.ctx(), popup_id(menu));
                *highlight = None;
            }
            Popup::menu(&title).id(popup_id(menu)).show(|ui| {
                group(ui, Role::Menu, &format!("{menu:?} commands"));
                let rows = Now::shown(world).map_or_else(Vec::new, |now| rows_of(menu, &now));
                let height = ui.ctx().content_rect().height() - 60.0;
                let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                if let Some(command) = list.show(ui, |ui| show_rows(ui, rows, &mut highlight)).inner {
                    commands.write_message(Request { document: None, command });
                    Popup::close_all(ui.ctx());
                }
            });
        }
    });
}

fn takes_key(ui: &Ui, key: Key) -> bool {
    let is_pressed = ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    if is_pressed {
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    is_pressed
}

/// Gives the command of the row that is chosen.
fn show_rows(ui: &mut Ui, rows: Vec<(u8, Row)>, highlight: &mut Highlight) -> Option<AnyCommand> {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding = vec2(6.0, 2.0);
    ui.spacing_mut().interact_size.y = 22.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.set_min_width(270.0);
    let earlier_highlight = *highlight;
    if takes_key(ui, Key::ArrowDown) {
        *highlight = Some(highlight.map_or(0, |row| (row + 1) % rows.len().max(1)));
    } else if takes_key(ui, Key::ArrowUp) {
        *highlight = Some((highlight.unwrap_or(0) + rows.len().max(1) - 1) % rows.len().max(1));
    }
    let is_entered = highlight.is_some() && (takes_key(ui, Key::Enter) || takes_key(ui, Key::Space));
    let mut chosen = None;
    let mut last_group = None;
    for (index, (place, row)) in rows.into_iter().enumerate() {
        if last_group.replace(place / 10).is_some_and(|group| group != place / 10) {
            ui.separator();
        }
        let is_highlighted = *highlight == Some(index);
        let button = Button::new((row.icon.atom_size(vec2(15.0, 14.0)), row.name.as_str())).shortcut_text(row.key);
        let response = named(ui.add_enabled(row.is_enabled, button.selected(is_highlighted)), &row.name, None);
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_role(Role::MenuItem));
        // A screen reader goes by the focus.
        if is_highlighted && row.is_enabled && !response.has_focus() {
            response.request_focus();
        }
        if is_highlighted && *highlight != earlier_highlight {
            response.scroll_to_me(None);
        }
        if response.clicked() || (is_highlighted && is_entered && row.is_enabled) {
            chosen = Some(row.command);
        }
        if !row.details.is_empty() {
            response.on_hover_text(row.details);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use crate::app::harness::*;

    #[test]
    fn an_open_menu_follows_the_pointer() {
        let mut app = Harness::with(GLIDER);
        app.click("File menu");
        app.point_at(app.rect_of("Run menu").center());
        app.react();
        assert!(app.shows("Go to generation…") && !app.shows("Save as…"));
    }
}
