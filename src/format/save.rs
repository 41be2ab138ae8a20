//! Writing: the choice of format, what each cannot hold, and the limits.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::output::Output;
use super::{MOST_BYTES, life, macrocell, plaintext, rle};
use crate::pattern::{Notes, Pattern, is_too_many};
use crate::rule::Rule;
use crate::support::disk::write_atomically;
use crate::support::error::{Error, Remedy, Result};
use crate::support::progress::Progress;

const GOLLYS_LONGEST_ROW: u64 = 20_000;
const GOLLY_NEEDS_RULE_FILE: &str =
    "Golly will need the rule's own file for this one; it reads a definition only from a plain .rle";

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Rle,
    Macrocell,
    Plaintext,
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
        let blocks = usize::try_from(pattern.cells.occupied().leaves()).unwrap_or(usize::MAX);
        if is_too_many(blocks) || least_bytes > MOST_BYTES as u128 {
            return Err(Error::limit(format!("the pattern is past the size limit of {}; save as .mc", self.title())));
        }
        Ok(())
    }

    /// Fails if the pattern would run differently once it had been saved and opened again.
    pub fn check_keeps_run(self, pattern: &Pattern) -> Result<()> {
        let lost = match self {
            Self::Plaintext | Self::Life106 if pattern.rule != Rule::default() => format!("the rule {}", pattern.rule),
            Self::Life106 if pattern.awaits_pastes() => "the LifeViewer commands that change its cells".into(),
            _ => return Ok(()),
        };
        let error = Error::unsupported(format!("{} cannot hold {lost}; save as .rle or .mc", self.title()));
        Err(error.with_remedy(Remedy::AcceptLoss))
    }

    /// Noun phrases for what the pattern has and the format cannot hold.
    pub fn losses(self, pattern: &Pattern) -> Vec<String> {
        let Notes { name, author, comments, appendix, recording, embedded_rule, .. } = &pattern.notes;
        let is_bare = matches!(self, Self::Plaintext | Self::Life106);
        let is_placed = pattern.bounds().is_some_and(|bounds| bounds.corner() != (0, 0));
        let has_words = !(name.is_empty() && author.is_empty() && comments.is_empty());
        let lost = [
            (is_bare && pattern.rule != Rule::default(), format!("the rule {}", pattern.rule)),
            (is_bare && pattern.generation.bits() > 0, "the generation".into()),
            (self == Self::Plaintext && is_placed, "the position".into()),
            (self == Self::Life106 && has_words, "the name, author and comments".into()),
            (
                is_bare && (!appendix.is_empty() || embedded_rule.is_some()),
                "what followed the pattern in its file".into(),
            ),
            (self != Self::Macrocell && recording.is_some(), "the recorded timeline".into()),
        ];
        lost.into_iter().filter_map(|(applies, what)| applies.then_some(what)).collect()
    }

    fn warning_of_losses(self, pattern: &Pattern) -> Option<String> {
        let lost = self.losses(pattern);
        let others = if pattern.notes.recording.is_some() { ".mc" } else { ".rle and .mc" };
        (!lost.is_empty()).then(|| format!("{} cannot hold {}; {others} can", self.title(), lost.join(", nor ")))
    }

    /// Golly misreads or refuses some files that are well formed.
    fn warning_of_golly(self, pattern: &Pattern) -> Option<&'static str> {
        let bounds = pattern.bounds()?;
        let is_far =
            [bounds.left, bounds.top, bounds.right, bounds.bottom].iter().any(|&at| i32::try_from(at).is_err());
        let is_long = i32::try_from(bounds.width().max(bounds.height())).is_err();
        match self {
            Self::Rle if is_far || is_long => {
                Some("Golly misreads RLE with a position or a run past 2^31; it reads this pattern as .mc")
            }
            Self::Life106 if is_far => Some("Golly misreads a position past 2^31; it reads this pattern as .mc"),
            Self::Plaintext if bounds.width() > GOLLYS_LONGEST_ROW => {
                Some("Golly misreads plaintext that is wider than 20,000 cells; it reads this pattern as .rle")
            }
            Self::Macrocell if pattern.rule.life_like().is_some_and(|rule| rule.strobes()) => {
                Some("Golly refuses macrocell with a rule whose background alternates; it reads this pattern as .rle")
            }
            Self::Macrocell if pattern.rule.definition().is_some() => Some(GOLLY_NEEDS_RULE_FILE),
            _ => None,
        }
    }
}

/// Gives a warning if the format cannot hold all of the pattern, or if Golly would misread it.
pub(crate) fn write(
    pattern: &Pattern,
    format: Format,
    sink: &mut dyn Write,
    progress: &Progress,
) -> Result<Vec<String>> {
    format.check(pattern)?;
    let mut out = Output::new(sink, progress);
    match format {
        Format::Rle => rle::write(pattern, &mut out),
        Format::Macrocell => macrocell::write(pattern, &mut out),
        Format::Plaintext => plaintext::write(pattern, &mut out),
        Format::Life106 => life::write(pattern, &mut out),
    }?;
    out.finish()?;
    let of_golly = format.warning_of_golly(pattern).map(String::from);
    Ok(format.warning_of_losses(pattern).into_iter().chain(of_golly).collect())
}

pub(crate) fn to_text(pattern: &Pattern, format: Format, progress: &Progress) -> Result<String> {
    let mut bytes = Vec::new();
    write(pattern, format, &mut bytes, progress)?;
    Ok(String::from_utf8(bytes).expect("the writers write text"))
}

/// A file to save to.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub path: PathBuf,
    pub format: Format,
    /// Whether the user has agreed to a file that runs differently.
    pub accepts_loss: bool,
    pub gzip: bool,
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
        Ok(Self { path: path.to_owned(), format, accepts_loss: false, gzip })
    }

    pub fn holds_all_of(&self, pattern: &Pattern) -> bool {
        self.format.check(pattern).is_ok() && self.format.losses(pattern).is_empty()
    }

    /// Fails if the save would lose the rule, and the user has not agreed to that.
    pub fn check(&self, pattern: &Pattern) -> Result<()> {
        if self.accepts_loss {
            Ok(())
        } else {
            self.format.check_keeps_run(pattern).map_err(|it| it.in_file(&self.path))
        }
    }

    pub fn save(&self, pattern: &Pattern, progress: &Progress) -> Result<Vec<String>> {
        self.check(pattern)?;
        write_atomically(&self.path, |file| {
            if !self.gzip {
                return write(pattern, self.format, file, progress);
            }
            let mut packer = flate2::write::GzEncoder::new(file, flate2::Compression::default());
            let mut warnings = write(pattern, self.format, &mut packer, progress)?;
            if self.format == Format::Rle && pattern.rule.definition().is_some() {
                warnings.push(GOLLY_NEEDS_RULE_FILE.into());
            }
            packer.finish().map_err(Error::io)?;
            Ok(warnings)
        })
    }
}
