//! What every format's writer writes to.

use std::fmt::Display;
use std::io::{BufWriter, Write};

use super::MOST_BYTES;
use crate::pattern::Notes;
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use crate::support::text::printable;

/// A sink that keeps to the size limit and can be cancelled.
pub(super) struct Output<'a> {
    sink: BufWriter<&'a mut dyn Write>,
    written: usize,
    progress: &'a Progress,
}

impl<'a> Output<'a> {
    pub fn new(sink: &'a mut dyn Write, progress: &'a Progress) -> Self {
        Self { sink: BufWriter::with_capacity(1 << 16, sink), written: 0, progress }
    }

    pub fn finish(mut self) -> Result<()> {
        self.sink.flush().map_err(Error::io)
    }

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
