//! Writing: the choice of format, what each cannot hold, the limits, and atomic replacement of files.

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::{MOST_BYTES, life106, macrocell, plaintext, rle};
use crate::error::{Error, Result};
use crate::pattern::{Notes, Pattern};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::text::printable;

/// The most 32 × 32 blocks with cells in them that a format without sharing is asked to list.
const MOST_FLAT_BLOCKS: u64 = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    Rle,
    #[value(alias = "mc")]
    Macrocell,
    #[value(alias = "cells")]
    Plaintext,
    #[value(alias = "lif", alias = "life", alias = "life-1.06", alias = "life1.06")]
    Life106,
}

impl Format {
    fn title(self) -> &'static str {
        match self {
            Self::Rle => "RLE",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
        }
    }

    fn check(self, pattern: &Pattern) -> Result<()> {
        let least_bytes = match self {
            Self::Macrocell => return Ok(()),
            Self::Rle => 0,
            Self::Plaintext => pattern.bounds().map_or(0, |bounds| bounds.area()),
            Self::Life106 => pattern.population().saturating_mul(4),
        };
        if self != Self::Rle && pattern.cells.depth() > 1 {
            return Err(Error::unsupported(format!("{} holds only two states; save as .rle or .mc", self.title())));
        }
        if pattern.cells.occupied().leaves() > MOST_FLAT_BLOCKS || least_bytes > MOST_BYTES as u128 {
            return Err(Error::limit(format!("the pattern is past the size limit of {}; save as .mc", self.title())));
        }
        Ok(())
    }

    /// A warning for what the format cannot hold, if the pattern has any of it.
    fn losses(self, pattern: &Pattern) -> Option<String> {
        let is_placed = pattern.bounds().is_some_and(|bounds| bounds.corner() != (0, 0));
        let lost = [
            (pattern.rule != Rule::default(), format!("the rule {}", pattern.rule)),
            (pattern.generation.bits() > 0, "the generation".into()),
            (self == Self::Plaintext && is_placed, "the position".into()),
            (self == Self::Life106 && pattern.notes != Notes::default(), "the name, author and comments".into()),
        ];
        let lost: Vec<_> = lost.into_iter().filter_map(|(applies, what)| applies.then_some(what)).collect();
        let is_lossy = matches!(self, Self::Plaintext | Self::Life106) && !lost.is_empty();
        is_lossy.then(|| format!("{} cannot hold {}; .rle and .mc can", self.title(), lost.join(", nor ")))
    }
}

/// A sink that keeps to the size limit and can be cancelled.
pub(super) struct Output<'a> {
    sink: BufWriter<&'a mut dyn Write>,
    written: usize,
    progress: &'a Progress,
}

impl Output<'_> {
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.written += bytes.len();
        if self.written > MOST_BYTES {
            return Err(Error::limit(format!("the file would be past the limit of {} MiB", MOST_BYTES >> 20)));
        }
        self.progress.poll()?;
        self.sink.write_all(bytes).map_err(Error::io)
    }

    pub fn line(&mut self, text: impl Display) -> Result<()> {
        self.bytes(format!("{text}\n").as_bytes())
    }

    /// Every line gets a mark, so that no text of the user's can pass for cells.
    pub fn notes(&mut self, notes: &Notes, [name, author, comment]: [&str; 3]) -> Result<()> {
        const LINE_BREAKS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];
        for (mark, text) in [(name, &notes.name), (author, &notes.author)] {
            if !text.is_empty() {
                self.line(format_args!("{mark}{}", printable(&text.replace(LINE_BREAKS, " "))))?;
            }
        }
        let mut lines = notes.comments.iter().flat_map(|text| text.split(LINE_BREAKS));
        lines.try_for_each(|text| self.line(format!("{comment}{}", printable(text)).trim_end()))
    }
}

/// Gives a warning if the format cannot hold all of the pattern.
pub(crate) fn write(
    pattern: &Pattern,
    format: Format,
    sink: &mut dyn Write,
    progress: &Progress,
) -> Result<Vec<String>> {
    format.check(pattern)?;
    let mut out = Output { sink: BufWriter::with_capacity(1 << 16, sink), written: 0, progress };
    match format {
        Format::Rle => rle::write(pattern, &mut out),
        Format::Macrocell => macrocell::write(pattern, &mut out),
        Format::Plaintext => plaintext::write(pattern, &mut out),
        Format::Life106 => life106::write(pattern, &mut out),
    }?;
    out.sink.flush().map_err(Error::io)?;
    Ok(format.losses(pattern).into_iter().collect())
}

pub(crate) fn to_text(pattern: &Pattern, format: Format, progress: &Progress) -> Result<String> {
    let mut bytes = Vec::new();
    write(pattern, format, &mut bytes, progress)?;
    Ok(String::from_utf8(bytes).expect("the writers write text"))
}

/// Refuses a path that plainly cannot be written to, so that this is found before the work and not after it.
pub(crate) fn check_destination(path: &Path) -> Result<()> {
    let cause = match path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        Some(folder) if !folder.is_dir() => "its folder does not exist",
        _ if path.is_dir() => "it is a folder",
        _ => return Ok(()),
    };
    Err(Error::io(cause).in_file(path))
}

/// Replaces a file only once the whole of the new one is on disk. Errors name the file.
pub(crate) fn write_atomically<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let attempt = || {
        match std::fs::metadata(path) {
            // A pipe or a device cannot be replaced, only written to.
            Ok(existing) if !existing.is_file() => return write(&mut std::fs::File::create(path).map_err(Error::io)?),
            Ok(existing) if existing.permissions().readonly() => return Err(Error::io("the file is read-only")),
            _ => {}
        }
        let behind_links = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut file = AtomicWriteFile::open(behind_links).map_err(Error::io)?;
        let value = write(&mut file)?;
        file.commit().map_err(Error::io)?;
        Ok(value)
    };
    attempt().map_err(|error| error.in_file(path))
}

/// A file to save to.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub path: PathBuf,
    pub format: Format,
    gzip: bool,
}

impl Target {
    /// Without a format, the extension decides. A final `.gz` always asks for gzip.
    pub fn new(path: &Path, format: Option<Format>) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (name, gzip) = name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        let by_extension = match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("rle") => Some(Format::Rle),
            Some("mc") => Some(Format::Macrocell),
            Some("cells") => Some(Format::Plaintext),
            Some("lif" | "life") => Some(Format::Life106),
            _ => None,
        };
        let format = format.or(by_extension).ok_or_else(|| {
            Error::invalid("the name gives no format; end it in .rle, .mc, .cells or .lif, with or without .gz")
                .in_file(path)
        })?;
        Ok(Self { path: path.to_owned(), format, gzip })
    }

    pub fn holds_all_of(&self, pattern: &Pattern) -> bool {
        self.format.check(pattern).is_ok() && self.format.losses(pattern).is_none()
    }

    pub fn save(&self, pattern: &Pattern, progress: &Progress) -> Result<Vec<String>> {
        write_atomically(&self.path, |file| {
            if !self.gzip {
                return write(pattern, self.format, file, progress);
            }
            let mut packer = flate2::write::GzEncoder::new(file, flate2::Compression::default());
            let warnings = write(pattern, self.format, &mut packer, progress)?;
            packer.finish().map_err(Error::io)?;
            Ok(warnings)
        })
    }
}
