//! The settings file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use super::Folders;
use crate::disk::{self, write_atomically};
use crate::editor::Notice;
use crate::error::{Error, Result};
use crate::script::is_script;
use crate::view::theme::{Colours, Rgb, Theme};

const VERSION: u32 = 1;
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
    /// Those of the tabs that were last open.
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

    pub fn scale_by(&mut self, change: f32) {
        self.interface_scale = (self.interface_scale + change).max(INTERFACE_SCALES.0).min(INTERFACE_SCALES.1);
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
    stored: Settings,
}

fn read(path: &Path) -> Result<Settings> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let bytes = match disk::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Settings::default()),
        other => other.map_err(Error::io)?,
    };
    let damaged = |error: toml::de::Error| Error::invalid(error.message());
    if toml::from_slice::<Versioned>(&bytes).map_err(damaged)?.version > VERSION {
        return Err(Error::unsupported("they are from a newer Lifelike"));
    }
    toml::from_slice(&bytes).map_err(damaged)
}

fn set_aside(path: &Path) -> Option<PathBuf> {
    let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let aside = names.find(|name| !disk::is_file(name))?;
    disk::rename(path, &aside).ok()?;
    Some(aside)
}

impl Preferences {
    pub fn load(folders: Option<&Folders>, notices: &mut Vec<Notice>) -> Self {
        let Some(path) = folders.map(|folders| folders.settings.join("settings.toml")) else {
            let settings = Settings { welcome_seen: true, ..Settings::default() };
            return Self { settings, ..Self::default() };
        };
        let error = match read(&path) {
            Ok(mut settings) => {
                // Brings a scale that was edited by hand within its limits.
                settings.scale_by(0.0);
                return Self { stored: settings.clone(), settings, plain: false, path: Some(path) };
            }
            Err(error) => error,
        };
        let aside = if error.kind() == crate::ErrorKind::Invalid { set_aside(&path) } else { None };
        notices.push(Notice::Warning(match &aside {
            Some(aside) => {
                format!("The settings were damaged ({error}) and have been set aside as {}", aside.display())
            }
            None => format!("The settings in {} are left alone, and changes will not be kept: {error}", path.display()),
        }));
        let may_write = aside.is_some();
        Self { path: may_write.then_some(path), ..Self::default() }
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

    /// Writes the file if anything has changed.
    pub fn store(&mut self) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        if self.settings == self.stored {
            return Ok(());
        }
        self.stored = self.settings.clone();
        if let Some(folder) = path.parent() {
            disk::create_dir_all(folder).map_err(Error::io)?;
        }
        let text = toml::to_string(&self.settings).map_err(Error::io)?;
        write_atomically(path, |file| file.write_all(text.as_bytes()).map_err(Error::io))
    }
}
