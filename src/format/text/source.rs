//! A stretch of the text, line by line, without the indentation and quote marks that pasting adds.

use crate::support::error::{Error, Result};
use crate::support::geometry::{checked_coordinate, coordinate_limit_error};
use crate::support::text::excerpt;

/// A part of a file's text. It is also the iterator over its lines.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub text: &'a str,
    /// The number, in the whole file, of the line that `text` starts in.
    pub line_number: usize,
}

/// One line, trimmed, and its place in the file.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub number: usize,
    /// How many characters were taken off its start.
    pub indent: usize,
    /// The text from this line on.
    pub onward: Source<'a>,
}

impl<'a> Source<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, line_number: 1 }
    }

    /// The part of the text that comes before `later`, which is from further on in the same file.
    pub fn before(self, later: Self) -> Self {
        let length = later.text.as_ptr().addr() - self.text.as_ptr().addr();
        Self { text: &self.text[..length.min(self.text.len())], ..self }
    }

    /// The text from the start of `part` on, which is a part of it.
    pub fn starting_at(self, part: &str) -> Self {
        self.from(part.as_ptr().addr() - self.text.as_ptr().addr())
    }

    pub fn is_blank(mut self) -> bool {
        self.all(|line| line.text.is_empty())
    }

    /// The text that `Output::quoted` wrote behind a mark.
    pub fn unquoted(self, mark: &str) -> String {
        let mut text = String::new();
        for quoted in self.filter_map(|line| line.text.strip_prefix(mark)) {
            text.push_str(quoted.strip_prefix(' ').unwrap_or(quoted));
            text.push('\n');
        }
        text
    }

    /// The text from a byte offset on.
    pub fn from(self, offset: usize) -> Self {
        Self { text: &self.text[offset..], line_number: self.line_number + self.text[..offset].matches('\n').count() }
    }
}

impl<'a> Iterator for Source<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.text.is_empty() {
            return None;
        }
        let onward = *self;
        let (raw, rest) = self.text.split_once('\n').unwrap_or((self.text, ""));
        self.text = rest;
        self.line_number += 1;
        let text = raw.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let indent = raw[..raw.len() - text.len()].chars().count();
        Some(Line { text: text.trim_end(), number: onward.line_number, indent, onward })
    }
}

impl<'a> Line<'a> {
    /// For text that is no line of a file. Its errors name none.
    pub fn unnumbered(text: &'a str) -> Self {
        Self { text, number: 0, indent: 0, onward: Source::whole(text) }
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        self.locate(Error::invalid(cause))
    }

    pub fn locate(&self, error: Error) -> Error {
        if self.number == 0 { error } else { error.at_line(self.number as u64) }
    }

    pub fn unexpected(&self, character: char, place: &str) -> Error {
        self.error(format!("unexpected `{}` in {place}", character.escape_debug()))
    }

    /// What follows a tag such as `#P`, in any letter case, if the line starts with it as a whole word.
    pub fn after_tag(&self, tag: &str) -> Option<&'a str> {
        let rest = strip_prefix_ignoring_case(self.text, tag)?;
        (!rest.starts_with(char::is_alphabetic)).then(|| rest.trim_start())
    }

    /// Two integers, such as a position.
    pub fn pair(&self, text: &str) -> Result<(i64, i64)> {
        let expected = || self.error(format!("expected two whole numbers, not `{}`", excerpt(text)));
        let (x, y) = pair(text).ok_or_else(expected)?;
        let coordinate = |text: &str| {
            // The text is known to be digits, so only its size can be at fault.
            let number = text.replace('−', "-").parse().map_err(|_| coordinate_limit_error());
            number.and_then(|number: i64| checked_coordinate(number.into())).map_err(|error| self.locate(error))
        };
        Ok((coordinate(x)?, coordinate(y)?))
    }
}

pub(crate) fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The two numbers of a text that is two integers and nothing else.
pub(crate) fn pair(text: &str) -> Option<(&str, &str)> {
    let is_integer = |word: &str| {
        let digits = word.strip_prefix(['-', '+', '−']).unwrap_or(word);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    let x = words.next()?;
    let y = words.next()?;
    (words.next().is_none() && is_integer(x) && is_integer(y)).then_some((x, y))
}
