//! Asks the system for the name of a file.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod page;

use std::path::{Path, PathBuf};

use bevy::prelude::Resource;

use crate::format::Target;
use crate::pattern::Pattern;
use crate::script::host::PathUse;
use crate::support::disk::check_destination;
use crate::support::error::{Error, Result};
use crate::view::export::{Export, Style};
#[cfg(not(target_family = "wasm"))]
pub(super) use desktop::{ask_the_system, watch_log};
#[cfg(target_family = "wasm")]
pub(super) use page::ask_the_system;

/// What a file is being chosen for.
#[derive(Clone)]
pub(super) enum FilePurpose {
    Open,
    /// A folder for the library to browse.
    PatternFolder,
    /// A file of patterns whose outcomes are to be counted.
    SearchInput,
    /// A script to run.
    Script,
    /// A running script has asked.
    ForScript {
        title: String,
        suggestion: PathBuf,
        wanted: PathUse,
    },
    Save,
    Picture {
        of: Box<Pattern>,
        style: Box<Style>,
        extension: &'static str,
    },
    /// Text that is ready to be written.
    Text {
        contents: Vec<u8>,
        extension: &'static str,
    },
}

impl FilePurpose {
    pub fn title(&self) -> &str {
        match self {
            Self::Open => "Open a pattern",
            Self::PatternFolder => "Add a folder of patterns",
            Self::SearchInput => "Count what a file's patterns leave",
            Self::Script => "Run a script",
            Self::ForScript { title, .. } => title,
            Self::Save => "Save the pattern",
            Self::Picture { .. } | Self::Text { .. } => "Export",
        }
    }

    /// The usual extension of the file, if it is to be written.
    pub fn extension(&self) -> Option<&'static str> {
        match self {
            Self::Open | Self::PatternFolder | Self::SearchInput | Self::Script | Self::ForScript { .. } => None,
            Self::Save => Some("rle"),
            Self::Picture { extension, .. } | Self::Text { extension, .. } => Some(extension),
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::PatternFolder | Self::ForScript { wanted: PathUse::Folder, .. })
    }

    pub fn writes(&self) -> bool {
        self.extension().is_some() || matches!(self, Self::ForScript { wanted: PathUse::Save, .. })
    }

    /// Whether a path will do, as far as can be told before the work.
    pub fn check(&self, path: &Path) -> Result<()> {
        match self {
            _ if self.is_folder() && !path.is_dir() => Err(Error::invalid("There is no such folder.")),
            _ if !self.is_folder() && !self.writes() && !path.is_file() => {
                Err(Error::invalid("There is no such file."))
            }
            Self::Save => Target::new(path, None).and_then(|_| check_destination(path)),
            Self::Picture { style, .. } => Export::new(path, (**style).clone()).map(drop),
            _ if self.writes() => check_destination(path),
            _ => Ok(()),
        }
    }

    /// A name without an extension gets the usual one.
    pub fn completed(&self, path: PathBuf) -> PathBuf {
        match self.extension() {
            Some(extension) if path.extension().is_none() => path.with_extension(extension),
            _ => path,
        }
    }
}

/// How files are asked for.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub(super) enum FileDialog {
    System,
    /// A field in the overlay to type a path in.
    #[default]
    PathField,
}

/// How the system's dialog ended.
pub(super) enum Choice {
    Files(Vec<PathBuf>),
    Cancelled,
    NoDialog,
}
