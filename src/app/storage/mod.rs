//! What the window keeps between starts: settings, and work that was never saved.

pub(super) mod recovery;
pub(super) mod settings;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use bevy::prelude::*;

use super::{AppSet, Session};
use crate::editor::Notice;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, keep_up_to_date.in_set(AppSet::Housekeeping));
}

pub(super) struct Folders {
    settings: PathBuf,
    recovery: PathBuf,
}

impl Folders {
    pub fn of_user() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "Lifelike")?;
        Some(Self { settings: folders.config_dir().to_owned(), recovery: folders.data_local_dir().join("recovery") })
    }
}

fn keep_up_to_date(
    mut session: ResMut<Session>,
    mut preferences: ResMut<settings::Preferences>,
    mut recovery: ResMut<recovery::Recovery>,
) {
    for (what, outcome) in [("The settings", preferences.store()), ("The recovery file", recovery.update(&session))] {
        session
            .notices
            .extend(outcome.err().map(|error| Notice::Warning(format!("{what} could not be written: {error}"))));
    }
}
