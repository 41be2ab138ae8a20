//! What the window keeps between starts: the settings, the desk, and each tab's work.

pub(super) mod desk;
pub(super) mod recovery;
pub(super) mod settings;
mod settings_file;
pub(super) mod slot;

use std::path::PathBuf;

use bevy::prelude::*;

use super::document::{Closed, Document};
use super::notices::Announcement;
use super::schedule::AppSet;
use crate::editor::Notice;
use crate::support::error::Error;
use crate::support::progress::Progress;
use desk::{DeskFile, Furniture, Orphans};
use recovery::Backup;
use settings::Preferences;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Preferences>().init_resource::<Orphans>().init_resource::<DeskFile>();
    let keeping = (back_up_tabs, back_up_desk, store_settings);
    app.add_systems(Update, keeping.chain().run_if(resource_exists::<Folders>).in_set(AppSet::Housekeeping));
}

/// Where things are kept. Without this resource, nothing is.
#[derive(Resource, Clone)]
pub(super) struct Folders {
    pub settings: PathBuf,
    pub data: PathBuf,
}

impl Folders {
    #[cfg(not(target_family = "wasm"))]
    pub fn of_user() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "Lifelike")?;
        Some(Self { settings: folders.config_dir().to_owned(), data: folders.data_local_dir().to_owned() })
    }

    pub fn searches(&self) -> PathBuf {
        self.data.join("searches")
    }

    pub fn desks(&self) -> PathBuf {
        self.data.join("desks")
    }

    pub fn recovery(&self) -> PathBuf {
        self.data.join("recovery")
    }
}

fn failure(what: &str, error: &Error) -> Announcement {
    Announcement::plain(Notice::Warning(format!("{what} could not be written: {error}")))
}

fn back_up_tabs(
    mut exits: MessageReader<AppExit>,
    folders: Res<Folders>,
    mut documents: Query<(&Document, &mut Backup, Has<Closed>)>,
    mut announcements: MessageWriter<Announcement>,
) {
    let exit = exits.read().last();
    for (document, mut backup, is_closed) in &mut documents {
        // A quit has asked about unsaved work. Ctrl+C has not.
        if is_closed || (exit.is_some_and(AppExit::is_success) && document.needs_saving()) {
            backup.discard();
        } else if let Err(error) = backup.follow(document, &folders.recovery(), exit.is_some()) {
            announcements.write(failure("The recovery file", &error));
        }
    }
}

fn back_up_desk(
    mut exits: MessageReader<AppExit>,
    folders: Res<Folders>,
    furniture: Furniture,
    mut file: ResMut<DeskFile>,
    mut announcements: MessageWriter<Announcement>,
) {
    let is_last = exits.read().count() > 0;
    let desk = furniture.desk(is_last);
    let contents = || {
        let desk = furniture.desk(is_last);
        move |_: &Progress| serde_json::to_vec(&desk).map_err(Error::io)
    };
    if let Err(error) = file.update(desk, &folders.desks(), is_last, contents) {
        announcements.write(failure("The list of tabs", &error));
    }
}

fn store_settings(mut preferences: ResMut<Preferences>, mut announcements: MessageWriter<Announcement>) {
    if preferences.is_changed()
        && let Err(error) = preferences.bypass_change_detection().store()
    {
        announcements.write(failure("The settings", &error));
    }
}
