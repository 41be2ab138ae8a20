//! Which entries of a zip there are to open.

use super::{Member, Zip};
use crate::format::decode;
use crate::format::rules::search::{RuleSearch, is_rule_file};
use crate::format::text::detect;
use crate::format::{Opened, ReadOptions, read_text};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::progress::Progress;
use crate::support::text::{excerpt, printable};

const MOST_UNREADABLE: usize = 10;

/// Golly's zips carry scripts, colours and help pages that quote patterns without being any.
const COMPANIONS: [&str; 7] = [".py", ".lua", ".pl", ".colors", ".icons", ".html", ".htm"];

/// What a zip has to open.
pub(crate) struct ZipContents<'a> {
    pub zip: Zip<'a>,
    /// Names and bytes.
    pub entries: Vec<(String, Vec<u8>)>,
    /// Why some entries could not be looked into.
    pub unreadable: Vec<Error>,
}

impl<'a> ZipContents<'a> {
    /// The entry that is wanted, or else each that holds a pattern, or else each rule file. There is at least one.
    pub fn of(bytes: &'a [u8], wanted: Option<&str>, progress: &Progress) -> Result<Self> {
        let mut contents = Self { zip: Zip::open(bytes)?, entries: Vec::new(), unreadable: Vec::new() };
        match wanted {
            Some(name) => contents.add_named(name, progress)?,
            None => contents.add_patterns_or_rules(progress)?,
        }
        if contents.entries.is_empty() {
            let first_fault = contents.unreadable.into_iter().next();
            return Err(first_fault.unwrap_or_else(|| Error::invalid("the zip holds no pattern")));
        }
        Ok(contents)
    }

    pub fn into_names(self) -> Vec<String> {
        self.entries.into_iter().map(|(name, _)| name).collect()
    }

    fn add_named(&mut self, name: &str, progress: &Progress) -> Result<()> {
        let Some(member) = self.zip.members().into_iter().find(|member| member.name == name) else {
            return Err(Error::invalid(format!("the zip has no entry `{}`", excerpt(name))));
        };
        if let Some(bytes) = self.unpack(&member, progress)? {
            self.entries.push((member.name, bytes));
        }
        Ok(())
    }

    fn add_patterns_or_rules(&mut self, progress: &Progress) -> Result<()> {
        let mut rule_files = Vec::new();
        for member in self.zip.members() {
            let is_companion = COMPANIONS.iter().any(|end| member.name.to_lowercase().ends_with(end));
            // macOS adds a file of attributes for each real one.
            if is_companion || member.file_name().starts_with("._") {
                continue;
            }
            if is_rule_file(member.name.as_ref()) {
                rule_files.push(member);
            } else if let Some(bytes) = self.unpack(&member, progress)?
                && decode(&bytes).is_ok_and(|text| detect::holds_pattern(&text))
            {
                self.entries.push((member.name, bytes));
            }
        }
        if self.entries.is_empty() && self.unreadable.is_empty() {
            for member in rule_files {
                if let Some(bytes) = self.unpack(&member, progress)? {
                    self.entries.push((member.name, bytes));
                }
            }
        }
        Ok(())
    }

    /// A damaged entry is noted and gives `None`, so that the others can still be read.
    fn unpack(&mut self, member: &Member, progress: &Progress) -> Result<Option<Vec<u8>>> {
        let error = match self.zip.unpack(member, progress) {
            Ok(bytes) => return Ok(Some(bytes)),
            Err(error) => error.at(printable(&member.name)),
        };
        if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled) {
            return Err(error);
        }
        if self.unreadable.len() < MOST_UNREADABLE {
            self.unreadable.push(error);
        }
        Ok(None)
    }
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
    for (name, entry) in entries {
        let opened = decode(&entry).and_then(|text| read_text(&text, Some(name.as_ref()), search, options, progress));
        opened.and_then(&mut take).map_err(|error| error.at(printable(&name)))?;
    }
    Ok(())
}
