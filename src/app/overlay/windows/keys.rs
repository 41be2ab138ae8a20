//! The list of keys, in which any of them can be changed.

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::{self, Align2, Button, RichText, Ui};
use egui_phosphor::regular as icons;

use crate::app::actions::{self, Action, Menu};
use crate::app::command::{InterfaceCommand, SettingCommand};
use crate::app::overlay::controls::Controls;
use crate::app::overlay::widgets::{named, scrolling, small_icon, text_field, window};
use crate::app::panels::Panel;
use crate::app::storage::settings::Preferences;

const MOUSE: [(&str, &str); 6] = [
    ("Use the tool", "Left button"),
    ("Erase while drawing", "Shift+drag"),
    ("Select a whole object", "Click it with the select tool"),
    ("Move or copy the selection", "Drag it, or Ctrl+drag it"),
    ("Pan", "Right button, or two fingers"),
    ("Zoom", "Wheel, or pinch"),
];
const DROPPING: (&str, &str) = ("Open a file", "Drop it on the window");

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    preferences: Res<Preferences>,
    mut query: Local<String>,
    mut controls: Controls,
) {
    let is_closed = window(ui, "Keys and mouse", Align2::CENTER_TOP, 440.0, |ui, height| {
        ui.horizontal(|ui| {
            let has_changes = !preferences.settings.keys.is_empty();
            let reset = ui.add_enabled(has_changes, Button::new("Usual keys"));
            if reset.on_hover_text("Undo all changes of key").clicked() {
                controls.send(SettingCommand::UsualKeys);
            }
            text_field(ui, "Search the keys", &mut query, "Search, and click a key to change it");
        });
        let wanted = query.trim().to_lowercase();
        scrolling(height - 30.0).show(ui, |ui| {
            ui.set_width(ui.available_width() - 6.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().interact_size.y = 21.0;
            ui.spacing_mut().button_padding.y = 1.0;
            if wanted.is_empty() {
                heading(ui, "Mouse");
                let system = controls.keymap.system;
                for (name, gesture) in MOUSE.into_iter().chain(system.takes_dropped_files.then_some(DROPPING)) {
                    egui::Sides::new().show(ui, |ui| ui.label(name), |ui| ui.weak(system.reword(gesture)));
                }
            }
            for menu in [Menu::Run, Menu::View, Menu::Edit, Menu::Select, Menu::File, Menu::Help] {
                let is_wanted = |action: &&Action| action.menu == menu && action.name.to_lowercase().contains(&wanted);
                for (index, action) in actions::ALL.iter().filter(is_wanted).enumerate() {
                    if index == 0 {
                        heading(ui, &format!("{menu:?}"));
                    }
                    key_row(ui, action, &mut controls);
                }
            }
        });
    });
    if is_closed {
        controls.send(InterfaceCommand::Close(Panel::Keys));
    }
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title).strong());
}

fn key_row(ui: &mut Ui, action: &Action, controls: &mut Controls) {
    let keymap = &controls.keymap;
    let keys: Vec<_> = keymap.keys_of(action).iter().take(2).map(|&key| keymap.name_of(key)).collect();
    let is_waiting = controls.status.panels.rebinding == Some(action.id);
    let text = if is_waiting {
        RichText::new("Press a key, or Esc")
    } else if keys.is_empty() {
        RichText::new("none").weak()
    } else {
        RichText::new(keys.join("  or  ")).strong()
    };
    let buttons = |ui: &mut Ui| {
        let button = ui.add(Button::selectable(is_waiting, text));
        if named(button, &format!("Key for {}", action.name), Some(is_waiting)).clicked() {
            controls.send(InterfaceCommand::Rebind((!is_waiting).then_some(action.id)));
        }
        if is_waiting && small_icon(ui, icons::TRASH, "Leave it without a key") {
            controls.send(SettingCommand::Bind(action.id, None));
        }
    };
    egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(action.name), buttons);
}
