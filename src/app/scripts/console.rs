//! What the script console shows.

use std::collections::VecDeque;

use bevy::prelude::Resource;

use crate::support::text::printable;

const MOST_LINES: usize = 5000;
const LONGEST_LINE: usize = 4000;

/// Where a line of the console comes from.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::app) enum Voice {
    /// What was typed, or the name of a script that was run.
    User,
    Script,
    Error,
}

/// The latest lines.
#[derive(Resource, Default)]
pub(in crate::app) struct Console {
    pub lines: VecDeque<(Voice, String)>,
    /// Whether the last line is output that has had no line break yet.
    is_mid_line: bool,
    /// Whether the last script ended on something that a trusted one may do.
    pub offers_trust: bool,
}

impl Console {
    pub fn say(&mut self, voice: Voice, text: &str) {
        self.is_mid_line = false;
        for line in text.lines() {
            if self.lines.len() == MOST_LINES {
                self.lines.pop_front();
            }
            self.lines.push_back((voice, shortened(line, LONGEST_LINE)));
        }
    }

    pub(super) fn print(&mut self, output: &str) {
        let unfinished = if self.is_mid_line { self.lines.pop_back() } else { None };
        let start = unfinished.map(|(_, text)| text).unwrap_or_default();
        self.say(Voice::Script, &(start + output));
        self.is_mid_line = !output.ends_with('\n');
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

/// A script's words, fit to be laid out: with no control characters but line breaks, and at most so many others.
pub(in crate::app) fn shortened(text: &str, most: usize) -> String {
    let end = text.char_indices().nth(most).map_or(text.len(), |(index, _)| index);
    let lines: Vec<_> = text[..end].lines().map(printable).collect();
    lines.join("\n") + if end < text.len() { "…" } else { "" }
}
