//! Lua scripts, with Golly's interface.
//!
//! A script runs against a [`Workspace`]: working copies of the editor's documents, which it changes by the same
//! [`Edit`](crate::editor::Edit)s as everything else. So no call has to cross to another thread. All else that it needs,
//! it asks of a [`Host`], which is the window or the command line. Only `lua` needs the feature of that name.

#![cfg_attr(not(feature = "lua"), allow(dead_code, unused_imports, reason = "without Lua nothing runs a script"))]

mod camera;
mod cell_buffer;
mod document;
pub(crate) mod host;
#[cfg(feature = "lua")]
mod lua;
#[cfg(all(test, feature = "lua"))]
mod tests;
pub(crate) mod workspace;

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
pub(crate) use camera::Camera;
pub(crate) use host::Host;
#[cfg(feature = "lua")]
pub(crate) use lua::Interpreter;
pub(crate) use workspace::Workspace;

/// Within the program's own folder for data.
pub(crate) const DATA_FOLDER: &str = "script-data";
const LONGEST_SCRIPT: u64 = 256 << 20;

/// Where a script's text is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Script {
    File(PathBuf),
    Clipboard(String),
    /// Typed into the console. `g` is there already, and the value of an expression is printed.
    Line(String),
}

impl Script {
    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => crate::text::printable_name(path),
            Self::Clipboard(_) => "clipboard".into(),
            Self::Line(_) => "console".into(),
        }
    }
}

/// How much a script may do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trust {
    /// No processes or bytecode, limited memory, and files only where the user has pointed.
    Confined,
    Trusted,
}

/// How a script ended. Whichever it is, the workspace holds what the script had done by then.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    Finished,
    /// It called `g.exit` with this message.
    Exited(String),
    /// By the user.
    Stopped,
    /// The message starts with the file and the line.
    Failed(String),
}

/// Where the command line's scripts keep their files, which is where the window's do.
#[cfg(feature = "lua")]
pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "Lifelike")?.data_local_dir().join(DATA_FOLDER))
}

pub(crate) fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

/// The text of a script's file, without the byte order mark and the `#!` that Lua's own loader passes over.
fn read_source(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        if std::fs::metadata(path).map_err(Error::io)?.len() > LONGEST_SCRIPT {
            return Err(Error::limit(format!("the script is past the limit of {} MiB", LONGEST_SCRIPT >> 20)));
        }
        std::fs::read(path).map_err(Error::io)
    };
    let bytes = read().map_err(|error| error.in_file(path))?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let comment_mark: &[u8] = if text.starts_with(b"#") { b"--" } else { b"" };
    Ok([comment_mark, text].concat())
}
