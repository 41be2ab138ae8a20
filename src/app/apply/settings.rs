//! Changes to what is kept between starts.

use bevy::prelude::{In, Res, ResMut};

use super::Addressed;
use crate::app::actions;
use crate::app::command::{InterfaceCommand, Sender, SettingCommand, Switch};
use crate::app::keymap::Keymap;
use crate::app::shortcut::Shortcut;
use crate::app::storage::settings::{KeyChoices, Preferences};
use crate::app::view::Canvas;
use crate::support::error::Result;

pub(super) fn apply(
    In((_, command)): Addressed<SettingCommand>,
    mut preferences: ResMut<Preferences>,
    keymap: Res<Keymap>,
    canvas: Res<Canvas>,
    mut sender: Sender,
) -> Result<()> {
    match command {
        SettingCommand::Toggle(switch) => {
            let setting = setting_of(switch, &mut preferences);
            *setting = !*setting;
        }
        SettingCommand::Theme(theme) => {
            preferences.look_mut().theme = theme;
            preferences.settings.colours.clear();
        }
        SettingCommand::Colour(role, colour) => {
            preferences.keep_present_look();
            preferences.settings.set_colour(role, colour);
        }
        SettingCommand::ThemeColours => preferences.settings.colours.clear(),
        SettingCommand::ScaleInterface(change) => {
            let largest = canvas.largest_interface_scale();
            let shown = preferences.settings.interface_scale.min(largest);
            if change > 0.0 && shown == largest {
                sender.inform("The window has no room for a larger interface.");
            } else {
                preferences.settings.set_scale(((shown + change) * 4.0).round() / 4.0);
            }
        }
        SettingCommand::UsualInterfaceSize => preferences.settings.interface_scale = 1.0,
        SettingCommand::Bind(id, shortcut) => {
            if let Some(shortcut) = shortcut
                && let Some(loser) = keymap.action_for(shortcut)
                && loser.id != id
            {
                sender.inform(format!("{} no longer does “{}”.", keymap.name_of(shortcut), loser.name));
            }
            bind(&mut preferences.settings.keys, id, shortcut);
            sender.send(InterfaceCommand::Rebind(None));
        }
        SettingCommand::UsualKeys => preferences.settings.keys.clear(),
        SettingCommand::NoteRecent(path) => {
            #[cfg(target_family = "wasm")]
            crate::support::disk::keep(&path);
            preferences.settings.note_recent(&path);
        }
        SettingCommand::AddFolder(folder) => preferences.settings.add_folder(&folder)?,
        SettingCommand::RemoveFolder(folder) => preferences.settings.folders.retain(|known| *known != folder),
    }
    Ok(())
}

fn setting_of(switch: Switch, preferences: &mut Preferences) -> &mut bool {
    match switch {
        Switch::Ages => &mut preferences.look_mut().ages,
        Switch::Trails => &mut preferences.look_mut().trails,
        Switch::GridLines => &mut preferences.look_mut().grid_lines,
        Switch::Icons => &mut preferences.look_mut().icons,
        Switch::Calm => &mut preferences.settings.calm,
        Switch::ScrollPans => &mut preferences.settings.scroll_pans,
        Switch::SidePanel => &mut preferences.settings.side_panel,
    }
}

fn bind(choices: &mut KeyChoices, id: &str, shortcut: Option<Shortcut>) {
    let keys: Vec<_> = shortcut.iter().map(ToString::to_string).collect();
    for others in choices.values_mut() {
        others.retain(|key| !keys.contains(key));
    }
    if actions::ALL.iter().any(|action| action.id == id) {
        choices.insert(id.to_lowercase(), keys);
    }
}
