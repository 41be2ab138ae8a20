//! The theme, the size of the interface, the effects and the colours.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{self, Align, Layout, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::app::actions;
use crate::app::command::{Sender, SettingCommand};
use crate::app::overlay::controls::Controls;
use crate::app::overlay::widgets::{fixed, named, row, theme_picker};
use crate::app::storage::settings::{ColourRole, Preferences};

pub(super) fn show(InMut(ui): InMut<Ui>, preferences: Res<Preferences>, mut controls: Controls) {
    let mut theme = preferences.look().theme;
    named(row(ui, "Theme", |ui| theme_picker(ui, &mut theme)), "Theme list", None);
    if theme != preferences.look().theme {
        controls.send(SettingCommand::Theme(theme));
    }
    row(ui, "Interface", |ui| {
        controls.icon(ui, &actions::SMALLER, icons::MINUS);
        let percent = format!("{:.0}%", 100.0 * ui.ctx().zoom_factor());
        fixed(ui, vec2(40.0, 24.0), Layout::top_down(Align::Center).with_main_justify(true), |ui| ui.label(percent));
        controls.icon(ui, &actions::LARGER, icons::PLUS);
    });
    for (action, explanation) in [
        (actions::AGES, "Newborn cells stand out from settled ones"),
        (actions::TRAILS, "Cells that have just died fade away"),
        (actions::GRID_LINES, "They fade in as you zoom in"),
        (actions::ICONS, "Close in, a rule that has icons shows them"),
        (actions::CALM, "The picture changes at most three times a second"),
        (actions::SCROLL_PANS, "For a trackpad that the system takes for a wheel. With Ctrl held, it zooms"),
    ] {
        let explanation = controls.keymap.system.reword(explanation);
        row(ui, "", |ui| controls.checkbox(ui, &action, &explanation));
    }
    row(ui, "", |ui| controls.button(ui, &actions::HELP, "Change the keys…"));
}

pub(super) fn colours(InMut(ui): InMut<Ui>, preferences: Res<Preferences>, mut sender: Sender) {
    let mut colours = preferences.colours();
    for role in ColourRole::ALL {
        let (title, meaning) = match role {
            ColourRole::Background => ("Board", "empty cells"),
            ColourRole::Alive => ("Alive", "live cells"),
            ColourRole::Newborn => ("Newborn", "when colouring by age"),
            ColourRole::Old => ("Settled", "when colouring by age"),
            ColourRole::Trail => ("Trail", "cells that have just died"),
            ColourRole::Accent => ("Accent", "selection and controls"),
        };
        row(ui, title, |ui| {
            let chosen = role.within(&mut colours);
            if named(ui.color_edit_button_srgb(chosen), &format!("{title} colour"), None).changed() {
                sender.send(SettingCommand::Colour(role, *chosen));
            }
            ui.weak(meaning);
        });
    }
    row(ui, "", |ui| {
        if ui.add_enabled(!preferences.settings.colours.is_empty(), egui::Button::new("Use the theme's")).clicked() {
            sender.send(SettingCommand::ThemeColours);
        }
    });
}
