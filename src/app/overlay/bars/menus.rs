//! The menus. An open one follows the pointer to the next, and the arrow keys go through all of them.

use std::path::PathBuf;

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::{self, AtomExt, Button, FocusDirection, Key, Modifiers, Popup, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::app::actions::{self, Action, Menu, UNLISTED};
use crate::app::overlay::controls::Controls;
use crate::app::overlay::widgets::named;
use crate::app::panels::{Destination, Panels};
use crate::app::scripts::open_or_run;
use crate::app::storage::settings::{Preferences, Settings};
use crate::support::text::{excerpt, printable_path};

const MOST_RECENT_FILES: usize = 5;

/// A row of a menu.
enum Item {
    Action(&'static Action),
    Recent(PathBuf),
}

impl Item {
    fn group(&self) -> u8 {
        match self {
            Self::Action(action) => action.group,
            Self::Recent(_) => UNLISTED,
        }
    }

    fn is_enabled(&self, controls: &Controls) -> bool {
        match self {
            Self::Action(action) => controls.is_enabled(action),
            Self::Recent(_) => true,
        }
    }
}

fn items_of(menu: Menu, settings: &Settings, controls: &Controls) -> Vec<Item> {
    let listed = actions::ALL.iter().filter(|action| action.menu == menu && action.group != UNLISTED);
    let mut items: Vec<_> = listed.map(Item::Action).collect();
    let latest =
        |paths: &[PathBuf]| paths.iter().take(MOST_RECENT_FILES).cloned().map(Item::Recent).collect::<Vec<_>>();
    if menu == Menu::Run {
        items.extend(latest(&settings.recent_scripts));
    }
    if menu == Menu::File {
        let quit = items.pop();
        items.extend(latest(&settings.recent));
        if controls.is_enabled(&actions::LAST_FILES) {
            items.push(Item::Action(&actions::LAST_FILES));
        }
        items.extend(quit);
    }
    items.retain(|item| !matches!(item, Item::Action(action) if !action.exists_on(&controls.keymap.system)));
    items
}

fn popup_id(menu: Menu) -> egui::Id {
    egui::Id::new(("menu", menu as u8))
}

/// The row that the arrow keys have reached.
type Highlight = Option<usize>;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    preferences: Res<Preferences>,
    mut controls: Controls,
    mut highlight: Local<Highlight>,
) {
    let open = Menu::ALL.iter().position(|&menu| Popup::is_id_open(ui.ctx(), popup_id(menu)));
    if panels.wanted == Some(Destination::Menus) {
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
                let items = items_of(menu, &preferences.settings, &controls);
                let height = ui.ctx().content_rect().height() - 60.0;
                let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                list.show(ui, |ui| rows(ui, &items, &mut highlight, &mut controls));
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

fn rows(ui: &mut Ui, items: &[Item], highlight: &mut Highlight, controls: &mut Controls) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding = vec2(6.0, 2.0);
    ui.spacing_mut().interact_size.y = 22.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.set_min_width(270.0);
    let earlier_highlight = *highlight;
    if takes_key(ui, Key::ArrowDown) {
        *highlight = Some(highlight.map_or(0, |row| (row + 1) % items.len()));
    } else if takes_key(ui, Key::ArrowUp) {
        *highlight = Some((highlight.unwrap_or(0) + items.len() - 1) % items.len());
    }
    let is_entered = highlight.is_some() && (takes_key(ui, Key::Enter) || takes_key(ui, Key::Space));
    for (index, item) in items.iter().enumerate() {
        if index > 0 && item.group() != items[index - 1].group() {
            ui.separator();
        }
        let is_highlighted = *highlight == Some(index);
        let response = row(ui, item, is_highlighted, controls);
        if is_highlighted && *highlight != earlier_highlight {
            response.scroll_to_me(None);
        }
        if response.clicked() || (is_highlighted && is_entered && item.is_enabled(controls)) {
            match item {
                Item::Action(action) => controls.perform(action),
                Item::Recent(path) => controls.send(open_or_run(path.clone())),
            }
            Popup::close_all(ui.ctx());
        }
    }
}

fn row(ui: &mut Ui, item: &Item, is_highlighted: bool, controls: &Controls) -> egui::Response {
    let (mark, name, key) = match item {
        Item::Action(action) => {
            let subject = match action.id {
                id if id == actions::UNDO.id => controls.status.undo_label,
                id if id == actions::REDO.id => controls.status.redo_label,
                _ => None,
            };
            let name = format!("{} {}", action.name, subject.unwrap_or_default().to_lowercase());
            let mark = if controls.is_on(action) { icons::CHECK } else { "" };
            (mark, name.trim_end().to_owned(), controls.keymap.first_key_of(action))
        }
        Item::Recent(path) => {
            let name = excerpt(&path.file_name().unwrap_or_default().to_string_lossy());
            (icons::CLOCK_COUNTER_CLOCKWISE, name, String::new())
        }
    };
    let button = Button::new((mark.atom_size(vec2(15.0, 14.0)), name.as_str())).shortcut_text(key);
    let response = named(ui.add_enabled(item.is_enabled(controls), button.selected(is_highlighted)), &name, None);
    match item {
        Item::Action(_) => response,
        Item::Recent(path) => response.on_hover_text(printable_path(path)),
    }
}
