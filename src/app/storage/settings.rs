//! The settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use super::{Folders, settings_file};
use crate::editor::Notice;
use crate::script::is_script;
use crate::support::disk;
use crate::support::error::{Error, Result};
use crate::view::theme::{Colours, Rgb, Theme};

pub(super) const VERSION: u32 = 1;
const MOST_RECENT_FILES: usize = 10;
const INTERFACE_SCALES: (f32, f32) = (0.75, 2.5);

/// How cells are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::app) struct Look {
    pub theme: Theme,
    pub ages: bool,
    pub trails: bool,
    pub grid_lines: bool,
    pub icons: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { theme: Theme::default(), ages: true, trails: true, grid_lines: true, icons: true }
    }
}

/// One of a theme's colours that the user may choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::app) enum ColourRole {
    Background,
    Alive,
    Newborn,
    Old,
    Trail,
    Accent,
}

impl ColourRole {
    pub const ALL: [Self; 6] = [Self::Background, Self::Alive, Self::Newborn, Self::Old, Self::Trail, Self::Accent];

    fn key(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn within(self, colours: &mut Colours) -> &mut Rgb {
        match self {
            Self::Background => &mut colours.background,
            Self::Alive => &mut colours.alive,
            Self::Newborn => &mut colours.newborn,
            Self::Old => &mut colours.old,
            Self::Trail => &mut colours.trail,
            Self::Accent => &mut colours.accent,
        }
    }
}

/// For each action that the user has given other keys, those keys.
pub(in crate::app) type KeyChoices = BTreeMap<String, Vec<String>>;

/// What the settings file holds. A key that it lacks has its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::app) struct Settings {
    version: u32,
    pub interface_scale: f32,
    pub side_panel: bool,
    /// Limits flashing.
    pub calm: bool,
    pub scroll_pans: bool,
    #[serde(rename = "hint_seen")]
    pub welcome_seen: bool,
    pub recent: Vec<PathBuf>,
    pub recent_scripts: Vec<PathBuf>,
    /// Those of the tabs that were last open, from before there were desks. A start takes them over.
    pub last_files: Vec<PathBuf>,
    /// The user's own, for the library to browse.
    pub folders: Vec<PathBuf>,
    look: Look,
    /// In place of the theme's, by role.
    pub colours: BTreeMap<String, Rgb>,
    pub keys: KeyChoices,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            interface_scale: 1.0,
            side_panel: false,
            calm: false,
            scroll_pans: false,
            welcome_seen: false,
            recent: Vec::new(),
            recent_scripts: Vec::new(),
            last_files: Vec::new(),
            folders: Vec::new(),
            look: Look::default(),
            colours: BTreeMap::new(),
            keys: KeyChoices::new(),
        }
    }
}

/// A path as the settings can hold it. TOML holds only Unicode.
pub(super) fn storable(path: &Path) -> Option<PathBuf> {
    let absolute = disk::absolute(path).ok()?;
    absolute.to_str().is_some().then_some(absolute)
}

impl Settings {
    pub fn note_recent(&mut self, path: &Path) {
        if let Some(path) = storable(path) {
            let recent = if is_script(&path) { &mut self.recent_scripts } else { &mut self.recent };
            recent.retain(|known| *known != path);
            recent.insert(0, path);
            recent.truncate(MOST_RECENT_FILES);
        }
    }

    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let folder = storable(folder).ok_or_else(|| Error::invalid("the name is not Unicode").in_file(folder))?;
        self.folders.retain(|known| *known != folder);
        self.folders.push(folder);
        Ok(())
    }

    pub fn set_colour(&mut self, role: ColourRole, colour: Rgb) {
        self.colours.insert(role.key(), colour);
    }

    pub fn set_scale(&mut self, scale: f32) {
        self.interface_scale = scale.max(INTERFACE_SCALES.0).min(INTERFACE_SCALES.1);
    }
}

/// The settings, and the file that they are kept in.
#[derive(Resource, Default)]
pub(in crate::app) struct Preferences {
    pub settings: Settings,
    /// The paper preset's black on white, which is not stored and ends when the user picks a look.
    pub plain: bool,
    /// `None` if there is no file that may be written.
    path: Option<PathBuf>,
    /// As they were when this copy last read or wrote the file.
    stored: Settings,
}

impl Preferences {
    pub fn load(folders: Option<&Folders>, notices: &mut Vec<Notice>) -> Self {
        let Some(path) = folders.map(|folders| folders.settings.join("settings.toml")) else {
            let settings = Settings { welcome_seen: true, ..Settings::default() };
            return Self { settings, ..Self::default() };
        };
        match settings_file::read(&path, notices) {
            Ok(mut settings) => {
                // Brings what was edited by hand, or joined from two copies, within its limits.
                settings.set_scale(settings.interface_scale);
                let stored = settings.clone();
                settings.recent.truncate(MOST_RECENT_FILES);
                settings.recent_scripts.truncate(MOST_RECENT_FILES);
                Self { stored, settings, plain: false, path: Some(path) }
            }
            Err(error) => {
                let path = path.display();
                let warning = format!("The settings in {path} are left alone, and changes will not be kept: {error}");
                notices.push(Notice::Warning(warning));
                Self::default()
            }
        }
    }

    pub fn look(&self) -> Look {
        if self.plain {
            Look { theme: Theme::Paper, ages: false, trails: false, grid_lines: false, icons: false }
        } else {
            self.settings.look
        }
    }

    /// The theme's colours, with the user's own in their places.
    pub fn colours(&self) -> Colours {
        let mut colours = self.look().theme.colours();
        if self.plain {
            return colours;
        }
        for role in ColourRole::ALL {
            if let Some(&chosen) = self.settings.colours.get(&role.key()) {
                *role.within(&mut colours) = chosen;
            }
        }
        colours
    }

    /// Makes the paper preset's look the user's own, so that a change to it can be stored.
    pub fn keep_present_look(&mut self) {
        self.settings.look = self.look();
        self.plain = false;
    }

    pub fn look_mut(&mut self) -> &mut Look {
        self.keep_present_look();
        &mut self.settings.look
    }

    /// Writes what has changed into the file.
    pub fn store(&mut self) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.settings != self.stored) else { return Ok(()) };
        let before = std::mem::replace(&mut self.stored, self.settings.clone());
        settings_file::write_changes(path, &before, &self.settings)
    }
}
