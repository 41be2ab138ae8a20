//! The folders that a script knows by name.

use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::support::error::{Error, Result};
use crate::support::folders;

/// Within the folder for data. It has a folder for each confined script.
pub(super) const RULES: &str = "rules";

/// Where a script's files are. Those that it writes to are made when they are first asked for.
pub(super) struct ScriptFolders {
    /// Relative paths count from here.
    pub current: PathBuf,
    /// Where `require` looks after that.
    pub libraries: Vec<PathBuf>,
    /// Where the script puts the rules that it makes.
    pub rules: PathBuf,
    pub data: PathBuf,
    /// Removed at the end.
    pub temporary: PathBuf,
    has_made_temporary: bool,
    /// The folder of an installed Golly that holds the scripts and the patterns that come with it.
    pub golly: Option<PathBuf>,
}

impl ScriptFolders {
    /// With no folder for data, the temporary one stands in.
    pub fn new(data: Option<PathBuf>) -> Self {
        let temporary = std::env::temp_dir().join(format!("lifelike-script-{:016x}", rand::random::<u64>()));
        let data = data.unwrap_or_else(|| temporary.clone());
        let listed = std::env::var_os("LIFELIKE_SCRIPTS").unwrap_or_default();
        let listed = std::env::split_paths(&listed).filter_map(|folder| std::path::absolute(folder).ok());
        let gplus = folders::of_golly("Scripts/Lua/gplus");
        Self {
            current: data.clone(),
            libraries: listed.chain(folders::of_golly("Scripts/Lua")).collect(),
            rules: data.join(RULES),
            data,
            temporary,
            has_made_temporary: false,
            golly: gplus.first().and_then(|gplus| gplus.ancestors().nth(3)).map(Path::to_owned),
        }
    }

    /// A confined script must not change what a rule's name means to the user, or to another script.
    pub fn rules_of(&self, script: &Path) -> PathBuf {
        let stem = script.file_stem().unwrap_or_default().to_string_lossy();
        let stem: String = stem.chars().filter(|&c| c.is_alphanumeric() || c == '-').take(40).collect();
        let digest = Sha256::digest(script.as_os_str().as_encoded_bytes());
        let digits: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        self.data.join(RULES).join(format!("{stem}-{digits}"))
    }

    /// What `g.getdir("app")` gives.
    pub fn app(&self) -> &Path {
        self.golly.as_ref().unwrap_or(&self.data)
    }

    /// Where a file of that folder goes if a script writes it.
    pub fn stand_in_for(&self, path: &Path) -> Option<PathBuf> {
        let within = path.strip_prefix(self.app()).ok()?;
        let is_plain = within.components().all(|name| matches!(name, Component::Normal(_)));
        let stand_in =
            within.strip_prefix("Rules").map_or_else(|_| self.data.join(within), |rule| self.rules.join(rule));
        (is_plain && stand_in != path).then_some(stand_in)
    }

    /// Gives one of these folders back, once it exists.
    pub fn made(&mut self, folder: PathBuf) -> Result<PathBuf> {
        if folder.starts_with(&self.temporary) && !self.has_made_temporary {
            std::fs::create_dir(&self.temporary).map_err(|error| Error::io(error).in_file(&self.temporary))?;
            self.has_made_temporary = true;
        }
        std::fs::create_dir_all(&folder).map_err(|error| Error::io(error).in_file(&folder))?;
        Ok(folder)
    }
}

impl Drop for ScriptFolders {
    fn drop(&mut self) {
        if self.has_made_temporary {
            // What stays behind is in the system's folder for such things.
            let _ = std::fs::remove_dir_all(&self.temporary);
        }
    }
}
