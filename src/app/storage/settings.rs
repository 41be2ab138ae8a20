//! The settings file.

use std::path::{Path, PathBuf};

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use super::Folders;
use crate::editor::Notice;
use crate::error::{Error, Result};
use crate::format::write_atomically;
use crate::view::theme::Theme;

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
}

impl Default for Look {
    fn default() -> Self {
        Self { theme: Theme::default(), ages: true, trails: true, grid_lines: true }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::app) struct Settings {
    version: u32,
    pub interface_scale: f32,
    pub side_panel: bool,
    /// Limits flashing.
    pub calm: bool,
    pub hint_seen: bool,
    pub recent: Vec<PathBuf>,
    look: Look,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            interface_scale: 1.0,
            side_panel: true,
            calm: false,
            hint_seen: false,
            recent: Vec::new(),
            look: Look::default(),
        }
    }
}

impl Settings {
    pub fn note_recent(&mut self, path: &Path) {
        // TOML holds only Unicode.
        if let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) {
            self.recent.retain(|known| *known != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT_FILES);
        }
    }

    pub fn scale_by(&mut self, change: f32) {
        self.interface_scale = (self.interface_scale + change).max(INTERFACE_SCALES.0).min(INTERFACE_SCALES.1);
    }
}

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
    let bytes = match std::fs::read(path) {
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
    let aside =
        (1..).map(|number| path.with_extension(format!("damaged-{number}.toml"))).find(|name| !name.exists())?;
    std::fs::rename(path, &aside).ok().map(|()| aside)
}

impl Preferences {
    pub fn load(folders: Option<&Folders>, notices: &mut Vec<Notice>) -> Self {
        let Some(path) = folders.map(|folders| folders.settings.join("settings.toml")) else {
            let settings = Settings { hint_seen: true, ..Settings::default() };
            return Self { settings, ..Self::default() };
        };
        let error = match read(&path) {
            Ok(mut settings) => {
                settings.scale_by(0.0);
                return Self { stored: settings.clone(), settings, plain: false, path: Some(path) };
            }
            Err(error) => error,
        };
        let aside = (error.kind() == crate::ErrorKind::Invalid).then(|| set_aside(&path)).flatten();
        notices.push(Notice::Warning(match &aside {
            Some(aside) => {
                format!("The settings were damaged ({error}) and have been set aside as {}", aside.display())
            }
            None => format!("The settings in {} are left alone, and changes will not be kept: {error}", path.display()),
        }));
        Self { path: aside.map(|_| path), ..Self::default() }
    }

    pub fn look(&self) -> Look {
        if self.plain {
            Look { theme: Theme::Paper, ages: false, trails: false, grid_lines: false }
        } else {
            self.settings.look
        }
    }

    pub fn look_mut(&mut self) -> &mut Look {
        (self.settings.look, self.plain) = (self.look(), false);
        &mut self.settings.look
    }

    /// Writes the file if anything has changed.
    pub fn store(&mut self) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.settings != self.stored) else { return Ok(()) };
        self.stored = self.settings.clone();
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Error::io)?;
        let text = toml::to_string(&self.settings).map_err(Error::io)?;
        write_atomically(path, |file| file.write_all(text.as_bytes()).map_err(Error::io))
    }
}
