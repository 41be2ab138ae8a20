//! Where output goes: checking a path beforehand, replacing a file atomically, and copying an old one aside.

use std::fs::File;
use std::io::{ErrorKind, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use super::hidden::HiddenFile;
use crate::support::error::{Error, Result};

/// In UTF-16 units.
const LONGEST_WINDOWS_NAME: usize = 255;
const MOST_LINKS: usize = 40;

/// What a path leads to, behind any links.
enum Destination {
    /// A stream that the caller opened, such as `/dev/stdout`. Whatever it holds already must stay.
    Descriptor(u32),
    /// A pipe or a device cannot be replaced, only written to.
    Device,
    File(PathBuf),
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Destination {
    fn of(path: &Path) -> Result<Self> {
        if path.is_dir() || path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
            return Err(Error::io("it is a folder"));
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let folder = match folder_of(&path).canonicalize() {
                Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::io("its folder does not exist")),
                folder => folder.map_err(Error::io),
            }?;
            let name = path.file_name().unwrap_or_default();
            let lists_descriptors =
                folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"));
            if lists_descriptors && let Ok(number) = name.to_string_lossy().parse() {
                return Ok(Self::Descriptor(number));
            }
            match path.read_link() {
                Ok(next) => path = folder.join(next),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Device),
                Err(_) => return Ok(Self::File(folder.join(name))),
            }
        }
        Err(Error::io("its links go round in a loop"))
    }
}

/// A new file that takes the place of the old one when it is whole.
struct Replacement {
    temporary: HiddenFile,
    path: PathBuf,
}

impl Replacement {
    fn begin(path: PathBuf) -> Result<Self> {
        // Asked about a longer name, Windows may say only that there is no such file.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if cfg!(windows) && name.encode_utf16().count() > LONGEST_WINDOWS_NAME {
            return Err(Error::io("the name is too long"));
        }
        let old = match path.metadata() {
            Ok(old) if old.permissions().readonly() => return Err(Error::io("the file is read-only")),
            Ok(old) => File::options().append(true).open(&path).map(|_| Some(old)).map_err(Error::io)?,
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(Error::io(error)),
        };
        let mut options = File::options();
        // The new file is never open to more readers than the old one is.
        #[cfg(unix)]
        if old.is_some() {
            options.mode(0o600);
        }
        let temporary = HiddenFile::temporary(folder_of(&path), &mut options).map_err(unwritable_folder)?;
        #[cfg(unix)]
        if let Some(old) = &old {
            // Only root can give a file away, and some file systems have neither owners nor modes.
            let _ = fchown(&temporary.file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&temporary.file, None, Some(old.gid())));
        }
        if let Some(old) = old {
            let _ = temporary.file.set_permissions(old.permissions());
        }
        Ok(Self { temporary, path })
    }

    fn commit(self) -> Result<()> {
        // The slow part comes first, while the write can still be abandoned.
        self.temporary.file.sync_all().map_err(Error::io)?;
        self.temporary.rename(&self.path).map_err(Error::io)?;
        // This makes the new name outlast a power cut, on the systems where a folder can be opened.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn unwritable_folder(cause: std::io::Error) -> Error {
    Error::io(cause).at("its folder cannot be written to")
}

/// Keeps other searches from a file for as long as the result is held. Errors name the file.
pub(crate) fn reserve(path: &Path) -> Result<Option<HiddenFile>> {
    let attempt = || match Destination::of(path)? {
        Destination::File(file) => match HiddenFile::lock_for(&file).map_err(unwritable_folder)? {
            None => Err(Error::io("another search is writing to it")),
            lock => Ok(lock),
        },
        Destination::Descriptor(_) | Destination::Device => Ok(None),
    };
    attempt().map_err(|error| error.in_file(path))
}

/// Finds out before the work whether its result can be written, by beginning to write it. Errors name the file.
pub(crate) fn check_destination(path: &Path) -> Result<()> {
    let attempt = || match Destination::of(path)? {
        Destination::File(path) => Replacement::begin(path).map(drop),
        // Opening a pipe would wait for its reader, and closing it would end the reader's input.
        Destination::Descriptor(_) | Destination::Device => path.metadata().map(drop).map_err(Error::io),
    };
    attempt().map_err(|error| error.in_file(path))
}

/// Replaces a file only once the whole of the new one is on disk. Errors name the file.
pub(crate) fn write_atomically<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let attempt = || match Destination::of(path)? {
        Destination::Descriptor(1) => write(&mut std::io::stdout()),
        Destination::Descriptor(2) => write(&mut std::io::stderr()),
        Destination::Descriptor(_) | Destination::Device => {
            write(&mut File::options().append(true).open(path).map_err(Error::io)?)
        }
        Destination::File(path) => {
            let mut replacement = Replacement::begin(path)?;
            let value = write(&mut replacement.temporary.file)?;
            replacement.commit()?;
            Ok(value)
        }
    };
    attempt().map_err(|error| error.in_file(path))
}

/// Whether writing to `output` would replace the file that `other` leads to, which need not exist yet.
pub(crate) fn replaces(output: &Path, other: &Path) -> bool {
    let Ok(Destination::File(output)) = Destination::of(output) else { return false };
    match (output.canonicalize(), other.canonicalize()) {
        (Ok(output), Ok(other)) => output == other,
        _ => matches!(Destination::of(other), Ok(Destination::File(other)) if other == output),
    }
}

/// Copies a file to a fresh name beside it: `a.rle` to `a.old.rle`, or else to `a.old-2.rle`, and so on.
pub(crate) fn keep_copy(path: &Path) -> Result<PathBuf> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unpacked = name.strip_suffix(".gz").unwrap_or(&name);
    let (stem, extensions) = name.split_at(unpacked.rfind('.').unwrap_or(unpacked.len()));
    let stem = &stem[..stem.floor_char_boundary(200)];
    let attempt = || {
        let mut old = File::open(path)?;
        let mut number = 1;
        loop {
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let copy = path.with_file_name(format!("{stem}.old{suffix}{extensions}"));
            match File::create_new(&copy) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(error),
                Ok(mut file) => {
                    let mut fill = || {
                        file.set_permissions(old.metadata()?.permissions())?;
                        std::io::copy(&mut old, &mut file)?;
                        file.sync_all()
                    };
                    return match fill() {
                        Ok(()) => Ok(copy),
                        Err(error) => std::fs::remove_file(&copy).and(Err(error)),
                    };
                }
            }
        }
    };
    attempt().map_err(|error| Error::io(error).at("the old file could not be copied aside").in_file(path))
}
