//! Which keys each action has: those of the table as this system allows them, unless the user has chosen others.

use bevy::prelude::*;

use super::actions::{self, Action};
use super::platform::System;
use super::shortcut::Shortcut;
use super::storage::settings::{KeyChoices, Preferences};

/// The keys of the actions on one system.
#[derive(Resource)]
pub(super) struct Keymap {
    pub system: System,
    /// In the order of the table.
    keys: Vec<Vec<Shortcut>>,
}

impl FromWorld for Keymap {
    fn from_world(world: &mut World) -> Self {
        Self::new(*world.get_resource_or_init(), &KeyChoices::new())
    }
}

impl Keymap {
    /// A key that the user has given to one action is taken from any other.
    pub fn new(system: System, choices: &KeyChoices) -> Self {
        let chosen_for = |action: &Action| -> Option<Vec<Shortcut>> {
            let texts = choices.get(&action.id.to_lowercase())?;
            Some(texts.iter().filter_map(|text| Shortcut::parse(text)).collect())
        };
        let taken: Vec<_> = actions::ALL.iter().filter_map(chosen_for).flatten().collect();
        let usual_for =
            |action: &Action| system.keys_for(action.keys).into_iter().filter(|key| !taken.contains(key)).collect();
        let keys = actions::ALL.iter().map(|action| chosen_for(action).unwrap_or_else(|| usual_for(action))).collect();
        Self { system, keys }
    }

    pub fn action_for(&self, shortcut: Shortcut) -> Option<&'static Action> {
        let index = self.keys.iter().position(|keys| keys.contains(&shortcut))?;
        actions::ALL.get(index)
    }

    pub fn keys_of(&self, action: &Action) -> &[Shortcut] {
        actions::ALL.iter().position(|known| known.id == action.id).map_or(&[], |index| &self.keys[index])
    }

    pub fn name_of(&self, shortcut: Shortcut) -> String {
        shortcut.name_on(self.system.keyboard())
    }

    /// The key to name in a menu or a tooltip, or an empty text.
    pub fn first_key_of(&self, action: &Action) -> String {
        self.keys_of(action).first().map(|&key| self.name_of(key)).unwrap_or_default()
    }
}

pub(super) fn follow_settings(preferences: Res<Preferences>, system: Res<System>, mut keymap: ResMut<Keymap>) {
    *keymap = Keymap::new(*system, &preferences.settings.keys);
}
