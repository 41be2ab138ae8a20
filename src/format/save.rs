//! Writing: the choice of format, what each cannot hold, and the limits.

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Format, MOST_BYTES};
use crate::pattern::{Notes, Pattern, is_too_many};
use crate::rule::Rule;
use crate::support::disk::write_atomically;
use crate::support::error::{Error, Remedy, Result};
use crate::support::geometry::Rect;
use crate::support::progress::Progress;
use crate::support::text::printable;

pub(super) const GOLLY_NEEDS_RULE_FILE: &str =
    "Golly will need the rule's own file for this one; it reads a definition only from a plain .rle";

/// How a format is written.
pub(crate) struct FormatWriter {
    /// What the command line calls the format. The first is the one that it shows.
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    pub names: &'static [&'static str],
    pub write: fn(&Pattern, &mut Output) -> Result<()>,
    /// What the format cannot hold.
    pub loses: &'static [PatternPart],
    /// A lower bound on the file's length, to refuse a vast pattern at once. `None` if repeats are written only once.
    pub least_bytes: Option<fn(&Pattern) -> u128>,
    /// Golly misreads or refuses some files that are well formed.
    pub warning_of_golly: fn(&Pattern) -> Option<&'static str>,
}

/// Something that a pattern may have besides its live cells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PatternPart {
    /// More than two of them. A pattern that has these is refused.
    States,
    /// Any but Life on the unbounded plane.
    Rule,
    Generation,
    Position,
    /// With the name, the author and any LifeViewer commands.
    Comments,
    Appendix,
    Timeline,
}

impl PatternPart {
    /// A noun phrase, if the pattern has this part.
    fn of(self, pattern: &Pattern) -> Option<String> {
        let Notes { name, author, comments, appendix, recording, embedded_rule, .. } = &pattern.notes;
        let (is_there, phrase) = match self {
            Self::States => return None,
            Self::Rule => (pattern.rule != Rule::default(), &*format!("the rule {}", pattern.rule)),
            Self::Generation => (pattern.generation.bits() > 0, "the generation"),
            Self::Position => (pattern.bounds().is_some_and(|bounds| bounds.corner() != (0, 0)), "the position"),
            Self::Comments => {
                (!(name.is_empty() && author.is_empty() && comments.is_empty()), "the name, author and comments")
            }
            Self::Appendix => {
                (!appendix.is_empty() || embedded_rule.is_some(), "what followed the pattern in its file")
            }
            Self::Timeline => (recording.is_some(), "the recorded timeline"),
        };
        is_there.then(|| phrase.into())
    }
}

pub(super) fn is_past_32_bits(bounds: Rect) -> bool {
    [bounds.left, bounds.top, bounds.right, bounds.bottom].iter().any(|&at| i32::try_from(at).is_err())
}

impl Format {
    /// The formats that can be written.
    pub fn writable() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|format| format.spec().writer.is_some())
    }

    pub fn writer(self) -> &'static FormatWriter {
        self.spec().writer.as_ref().expect("only formats that have a writer are offered")
    }

    fn check(self, pattern: &Pattern) -> Result<()> {
        let (title, writer) = (self.spec().title, self.writer());
        if writer.loses.contains(&PatternPart::States) && pattern.cells.depth() > 1 {
            return Err(Error::unsupported(format!("{title} holds only two states; save as .rle or .mc")));
        }
        let Some(least_bytes) = writer.least_bytes else { return Ok(()) };
        let blocks = usize::try_from(pattern.cells.occupied().leaves()).unwrap_or(usize::MAX);
        if is_too_many(blocks) || least_bytes(pattern) > MOST_BYTES as u128 {
            return Err(Error::limit(format!("the pattern is past the size limit of {title}; save as .mc")));
        }
        Ok(())
    }

    /// Fails if the pattern would run differently once it had been saved and opened again.
    pub fn check_keeps_run(self, pattern: &Pattern) -> Result<()> {
        let loses = |part| self.writer().loses.contains(&part);
        let lost = match PatternPart::Rule.of(pattern) {
            Some(rule) if loses(PatternPart::Rule) => rule,
            _ if loses(PatternPart::Comments) && pattern.awaits_pastes() => {
                "the LifeViewer commands that change its cells".into()
            }
            _ => return Ok(()),
        };
        let error = Error::unsupported(format!("{} cannot hold {lost}; save as .rle or .mc", self.spec().title));
        Err(error.with_remedy(Remedy::AcceptLoss))
    }

    /// Noun phrases for what the pattern has and the format cannot hold.
    pub fn losses(self, pattern: &Pattern) -> Vec<String> {
        self.writer().loses.iter().filter_map(|part| part.of(pattern)).collect()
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
    let mut out = Output { sink: BufWriter::with_capacity(1 << 16, sink), written: 0, progress };
    (format.writer().write)(pattern, &mut out)?;
    out.sink.flush().map_err(Error::io)?;
    let lost = format.losses(pattern).join(", nor ");
    let others = if pattern.notes.recording.is_some() { ".mc" } else { ".rle and .mc" };
    let of_losses = (!lost.is_empty()).then(|| format!("{} cannot hold {lost}; {others} can", format.spec().title));
    let of_golly = pattern.bounds().and((format.writer().warning_of_golly)(pattern));
    Ok(of_losses.into_iter().chain(of_golly.map(String::from)).collect())
}

pub(crate) fn to_text(pattern: &Pattern, format: Format, progress: &Progress) -> Result<String> {
    let mut bytes = Vec::new();
    write(pattern, format, &mut bytes, progress)?;
    Ok(String::from_utf8(bytes).expect("the writers write text"))
}

/// What every format writes to. It keeps to the size limit and can be cancelled.
pub(crate) struct Output<'a> {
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

    /// Text of many lines, each behind `mark`.
    pub fn quoted(&mut self, mark: &str, text: &str) -> Result<()> {
        text.lines().try_for_each(|line| self.line(format!("{mark}{}", printable(line)).trim_end()))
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

/// A file to save to.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Target {
    pub path: PathBuf,
    pub format: Format,
    /// Whether the user has agreed to a file that runs differently.
    pub accepts_loss: bool,
    pub gzip: bool,
}

impl Target {
    /// The endings that choose a format, as a phrase.
    pub fn endings() -> String {
        let mut known: Vec<_> = Format::writable().map(|format| format.spec().extensions[0]).collect();
        let last = known.pop().unwrap_or_default();
        format!(".{} or .{last}, with or without .gz", known.join(", ."))
    }

    /// Without a format, the extension decides. A final `.gz` always asks for gzip.
    pub fn new(path: &Path, format: Option<Format>) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (name, gzip) = name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let by_extension = Format::writable().find(|format| format.spec().extensions.contains(&extension));
        let unknown = || Error::invalid(format!("the name gives no format; end it in {}", Self::endings()));
        let format = format.or(by_extension).ok_or_else(|| unknown().in_file(path))?;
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
