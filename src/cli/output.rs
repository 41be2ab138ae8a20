//! The pattern that a command writes, saved so that neither the result nor the old file's contents are lost.

use std::path::Path;

use super::{console, interrupt, names};
use crate::format::{self, Format, Target};
use crate::pattern::Pattern;
use crate::start::Start;
use crate::support::disk;
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use crate::support::text::printable_path;

#[derive(Clone, Copy, clap::Args)]
pub(super) struct FormatArguments {
    /// The format of the output, whatever its extension
    #[arg(long, value_name = "NAME", value_parser = names::format(), ignore_case = true, requires = "output")]
    format: Option<Format>,
    /// Write .cells or .lif even though the rule is then lost
    #[arg(long, requires = "output")]
    lossy: bool,
}

impl FormatArguments {
    /// The format for standard output, unless it would lose the rule unasked.
    pub fn for_printing(self, pattern: &Pattern) -> Result<Format> {
        let format = self.format.unwrap_or(Format::Rle);
        if self.lossy { Ok(format) } else { format.check_keeps_run(pattern).map(|()| format) }
    }
}

/// The file of `-o`.
pub(super) struct PatternFile {
    target: Target,
    /// What the old file holds that the new one will not.
    left_behind: Vec<String>,
}

impl PatternFile {
    /// Fails if the file could not be written.
    pub fn new(path: &Path, arguments: FormatArguments) -> Result<Self> {
        disk::check_destination(path)?;
        let mut target = Target::new(path, arguments.format)?;
        target.accepts_loss = arguments.lossy;
        Ok(Self { target, left_behind: Vec::new() })
    }

    /// Fails if the file would lose the rule unasked.
    pub fn check(&self, pattern: &Pattern) -> Result<()> {
        self.target.check(pattern)
    }

    pub fn path(&self) -> &Path {
        &self.target.path
    }

    /// Takes note of what would be destroyed, if this is the file that the pattern was read from.
    pub fn protect(&mut self, source: &Path, start: &Start) {
        if disk::replaces(self.path(), source) {
            self.left_behind = [start.left_behind.clone(), self.target.format.losses(&start.pattern)].concat();
        }
    }

    /// A pattern that `took_work` goes to the system's temporary folder if it cannot go where it should.
    pub fn save(&self, pattern: &Pattern, took_work: bool) -> Result<()> {
        interrupt::while_saving(|| match self.replace(pattern) {
            Err(error) if took_work && !error.is_closed_pipe() => Err(rescue(pattern, error)),
            outcome => outcome,
        })
    }

    fn replace(&self, pattern: &Pattern) -> Result<()> {
        self.check(pattern)?;
        if !self.left_behind.is_empty() {
            let copy = disk::keep_copy(self.path())?;
            console::warn(format_args!(
                "{} held {}, which the new file will not; the old file was copied to {}",
                printable_path(self.path()),
                self.left_behind.join(" and "),
                printable_path(&copy)
            ));
        }
        self.target.save(pattern, &Progress::default())?.iter().for_each(console::warn);
        Ok(())
    }
}

fn rescue(pattern: &Pattern, error: Error) -> Error {
    let path = std::env::temp_dir().join(format!("lifelike-result-{:08x}.mc", rand::random::<u32>()));
    match pattern.save(&path) {
        Ok(_) => Error::new(error.kind(), format!("{error}; the result was saved to {}", printable_path(&path))),
        Err(_) => error,
    }
}

/// Writes to standard output, until Ctrl+C.
pub(super) fn print_pattern(pattern: &Pattern, arguments: FormatArguments) -> Result<()> {
    let format = arguments.for_printing(pattern)?;
    let mut progress = Progress::default();
    progress.cancel = interrupt::flag()?;
    format::write(pattern, format, &mut std::io::stdout(), &progress)?.iter().for_each(console::warn);
    Ok(())
}
