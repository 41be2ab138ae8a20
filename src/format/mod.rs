//! Pattern files: one module for each format, and the steps that all of them share.
//!
//! Reading goes from bytes through `archive` and `text::decode` to text. There `text::detect` finds the pattern and
//! tells its format, whose `read` fills in a [`Reader`]. `rules` finds the rule that the file names, and `viewer`
//! carries out any LifeViewer commands in its comments. Writing goes through `save`.

pub(crate) mod apgcode;
mod archive;
mod grid;
mod life;
mod macrocell;
mod mcell;
mod message;
mod plaintext;
mod public;
mod reader;
mod rle;
mod rules;
mod save;
#[cfg(test)]
mod tests;
mod text;
pub(crate) mod viewer;

use std::path::Path;
use std::sync::LazyLock;

use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;
use crate::rule::file::RuleFile;
use crate::support::disk::{self, FileStamp};
use crate::support::error::{Error, Remedy, Result};
use crate::support::progress::Progress;
use crate::support::text::{printable, printable_path};
use archive::ZipContents;
pub(crate) use archive::read_limited;
use reader::Reader;
pub(crate) use rules::{RULE_EXTENSIONS, RuleSource, find_rule, remember_rule, rule_folders, rule_path};
#[cfg(feature = "gui")]
pub(crate) use rules::{RuleFolder, remembered_rules};
use rules::{RuleSearch, definitions};
use save::FormatWriter;
pub(crate) use save::{Target, to_text};
use text::detect::{self, Evidence, FormatProbe};
pub(crate) use text::{Line, Source, decode};
#[cfg(not(target_family = "wasm"))]
pub(crate) use {
    rules::{split_grid, use_rule_folders},
    save::write,
};

/// Makes the enum [`Format`] from a table of its variants and their specs.
macro_rules! formats {
    ($($variant:ident => $spec:path,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub(crate) enum Format { $($variant),* }

        impl Format {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn spec(self) -> &'static FormatSpec {
                match self { $(Self::$variant => &$spec),* }
            }
        }
    };
}

// Where two formats recognise the same line, the earlier row wins.
formats! {
    Rle => rle::FORMAT,
    Macrocell => macrocell::FORMAT,
    Plaintext => plaintext::FORMAT,
    Life105 => life::PICTURES,
    Life106 => life::COORDINATES,
    MCell => mcell::FORMAT,
    Apgcode => apgcode::FORMAT,
    Grid => grid::FORMAT,
}

/// All that the program knows of one format.
pub(crate) struct FormatSpec {
    pub title: &'static str,
    /// Without the dot. They choose the format of a file that is saved, the files that a list shows, and those that a
    /// script may use without asking. A file that is read is told by its content alone.
    pub extensions: &'static [&'static str],
    /// Whether a line announces a pattern in this format.
    is_header: fn(&Line) -> bool,
    /// Whether a pattern with no header starts at a line.
    looks: fn(&mut FormatProbe) -> Option<Evidence>,
    /// It is given the text from the comments above the line that was recognised.
    read: fn(Source, &mut Reader) -> Result<Cells>,
    writer: Option<FormatWriter>,
}

impl FormatSpec {
    /// A spec to build on: it has no extensions and no writer, and recognises nothing.
    const fn new(title: &'static str, read: fn(Source, &mut Reader) -> Result<Cells>) -> Self {
        Self { title, extensions: &[], is_header: |_| false, looks: |_| None, read, writer: None }
    }
}

/// The extensions of all the formats.
pub(crate) static EXTENSIONS: LazyLock<Vec<&str>> =
    LazyLock::new(|| Format::ALL.iter().flat_map(|format| format.spec().extensions).copied().collect());

/// The most bytes that a file may hold once unpacked. Nothing larger is written, either.
const MOST_BYTES: usize = 512 << 20;

/// For a rule that has no name in its text, and no file to take one from.
const UNNAMED_RULE: &str = "Unnamed";

/// A pattern, and what was doubtful about its file.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Loaded {
    pub pattern: Pattern,
    pub warnings: Vec<String>,
    /// Noun phrases for what the file holds that saving this pattern over it would not write again.
    pub left_behind: Vec<String>,
}

/// What a file or a pasted text turned out to hold.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) enum Opened {
    Pattern(Box<Loaded>),
    /// A zip with several patterns. Read it again with one of these as the entry.
    Choice(Vec<String>),
    /// A rule's definition, with no pattern.
    Rule(Rule),
}

impl Opened {
    /// For callers that cannot ask which entry is meant.
    pub fn single(self) -> Result<Loaded> {
        match self {
            Self::Pattern(loaded) => Ok(*loaded),
            Self::Rule(rule) => {
                let error = Error::invalid(format!("this defines the rule {rule} and holds no pattern"));
                Err(error.with_remedy(Remedy::GiveRule))
            }
            Self::Choice(names) => {
                let list: String = names.iter().map(|name| format!("\n  {}", printable(name))).collect();
                let error = Error::invalid(format!("the zip holds several patterns:{list}"));
                Err(error.with_remedy(Remedy::ChooseEntry))
            }
        }
    }
}

/// What the user has said about a file.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReadOptions<'a> {
    /// The file to take from a zip.
    pub entry: Option<&'a str>,
    /// Replaces the file's rule. It is read as by [`find_rule`], and the file itself may define it.
    pub rule: Option<&'a str>,
    /// The rule of a text that names none. Life 1.05, MCell and macrocell are in Life then, by their definitions.
    pub default_rule: Rule,
    /// Where else the rule that the file names may be defined.
    pub rule_sources: &'a [RuleSource],
    /// Takes the cells as they are written, and drops the commands that would change them.
    pub no_script: bool,
}

pub(crate) fn read(bytes: &[u8], options: ReadOptions, progress: &Progress) -> Result<Opened> {
    read_from(None, bytes, options, progress)
}

/// `file` is where the bytes came from, which is also a place to look for their rule.
fn read_from(file: Option<&Path>, bytes: &[u8], options: ReadOptions, progress: &Progress) -> Result<Opened> {
    let bytes = archive::gunzip(bytes.into(), progress)?;
    let search = RuleSearch { file, sources: options.rule_sources, ..RuleSearch::default() };
    if !archive::is_zip(&bytes) {
        return match options.entry {
            None => read_text(&bytes, file, search, options, progress),
            Some(_) => {
                Err(Error::invalid("this is not a zip, so it has no entries").with_remedy(Remedy::ChooseNoEntry))
            }
        };
    }
    let contents = ZipContents::of(&bytes, options.entry, progress)?;
    let [(name, entry)] = contents.entries.as_slice() else {
        return Ok(Opened::Choice(contents.into_names()));
    };
    let search = RuleSearch { zip: Some(&contents.zip), ..search };
    let mut opened =
        read_text(entry, Some(name.as_ref()), search, options, progress).map_err(|error| error.at(printable(name)))?;
    if let Opened::Pattern(loaded) = &mut opened {
        loaded.warnings.extend(contents.unreadable.iter().map(|error| format!("{error}; it was skipped")));
        loaded.left_behind.push("the rest of the zip".into());
    }
    Ok(opened)
}

/// Reads every pattern of a zip in turn. An entry that cannot be read is an error, since none is to be missed.
pub(crate) fn read_each_in_zip(
    bytes: &[u8],
    options: ReadOptions,
    progress: &Progress,
    mut take: impl FnMut(Opened) -> Result<()>,
) -> Result<()> {
    let ZipContents { zip, entries, unreadable } = ZipContents::of(bytes, None, progress)?;
    if let Some(fault) = unreadable.into_iter().next() {
        return Err(fault);
    }
    let search = RuleSearch { zip: Some(&zip), sources: options.rule_sources, ..RuleSearch::default() };
    entries.iter().try_for_each(|(name, entry)| {
        let opened = read_text(entry, Some(name.as_ref()), search, options, progress);
        opened.and_then(&mut take).map_err(|error| error.at(printable(name)))
    })
}

/// `name` is only for a rule whose text does not give one.
fn read_text(
    bytes: &[u8],
    name: Option<&Path>,
    search: RuleSearch,
    options: ReadOptions,
    progress: &Progress,
) -> Result<Opened> {
    let text = &*decode(bytes)?;
    let whole = Source::whole(text);
    let search = RuleSearch { text: Some(text), ..search };
    let stem = name.and_then(Path::file_stem).map_or(UNNAMED_RULE.into(), |stem| stem.to_string_lossy());
    if definitions::is_bare_table_or_tree(whole) {
        return search.rule_of(RuleFile::parse(text, &stem)?).map(Opened::Rule);
    }
    if let Some(found) = detect::find(whole) {
        let replacement = options.rule.map(|rule| search.typed(rule)).transpose()?;
        let mut reader = Reader::new(replacement, options.default_rule, search, progress);
        reader.no_script = options.no_script;
        return Ok(Opened::Pattern(Box::new(detect::read(whole, found, reader)?)));
    }
    match definitions::all_in(whole).first() {
        Some(_) if name.is_some_and(rules::is_rule_file) && text.starts_with("@RULE") => {
            search.rule_of(RuleFile::parse(text, &stem)?).map(Opened::Rule)
        }
        Some(definition) => search.rule_of(definition.file(&stem)?).map(Opened::Rule),
        None => Err(detect::explain_absence(whole)),
    }
}

/// Reads an RLE body in a rule that is known already.
pub(crate) fn read_cells(body: &str, rule: Rule) -> Result<Pattern> {
    let progress = Progress::default();
    let mut reader = Reader::in_rule(rule, &progress);
    let cells = rle::read(Source::whole(body), &mut reader)?;
    Ok(reader.finish(cells)?.pattern)
}

/// Errors and warnings name the file.
pub(crate) fn open(path: &Path, options: ReadOptions, progress: &Progress) -> Result<Opened> {
    let name = printable_path(path);
    let attempt = || {
        let file = disk::open(path).map_err(Error::io)?;
        archive::check_size(FileStamp::of(path).map_or(0, |stamp| stamp.length))?;
        read_from(Some(path), &read_limited(file, progress)?, options, progress)
    };
    let mut opened = attempt().map_err(|error| error.in_file(path))?;
    if let Opened::Pattern(loaded) = &mut opened {
        for warning in &mut loaded.warnings {
            *warning = format!("{name}: {warning}");
        }
    }
    Ok(opened)
}

impl Pattern {
    /// RLE as forums like it: with the comments and any rule's definition, but no position or generation unless the
    /// cells would run differently without them.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub(crate) fn to_plain_rle(&self, progress: &Progress) -> Result<String> {
        let mut plain = self.clone();
        plain.notes.appendix = "".into();
        plain.notes.embedded_rule = None;
        let text = to_text(&plain, Format::Rle, progress)?;
        let needs_extension = self.rule.topology.is_bounded() || (self.rule.strobes() && self.is_odd());
        Ok(match text.split_once('\n') {
            Some((_extension, rest)) if !needs_extension => rest.into(),
            _ => text,
        })
    }
}

/// Told by its name alone, so that a build without Lua can say why it does not open it.
#[cfg_attr(not(feature = "gui"), allow(dead_code))]
pub(crate) fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}
