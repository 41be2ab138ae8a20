//! Code fences, as forums, web pages and Markdown have them.

use super::source::{Line, Source};

const MARKS: [(&str, &str); 7] = [
    ("[code", "[/code]"),
    ("[CODE", "[/CODE]"),
    ("<code", "</code>"),
    ("<pre", "</pre>"),
    ("```", "```"),
    ("~~~", "~~~"),
    ("`", "`"),
];

/// A fence, and the text around it.
#[derive(Clone, Copy)]
pub(crate) struct Fence<'a> {
    /// The text from the opening mark on.
    pub opening: Source<'a>,
    pub inside: Source<'a>,
    pub beyond: Source<'a>,
    /// Single backticks, which prose also puts around any word.
    pub is_inline: bool,
}

impl<'a> Fence<'a> {
    pub fn opened_by(line: &Line<'a>) -> Option<Self> {
        if line.text.starts_with(['#', '!']) {
            return None;
        }
        let raw = line.onward.text.lines().next()?;
        let (at, open, close) = MARKS.iter().find_map(|&(open, close)| Some((raw.find(open)?, open, close)))?;
        let after_mark = &raw[at + open.len()..];
        // The name of a language, as in ```rle.
        let is_language = after_mark.trim_end().chars().all(|c| c.is_ascii_alphanumeric() || "`~".contains(c));
        let is_inline = open == "`";
        let decoration = match open.as_bytes()[0] {
            b'[' => after_mark.find(']')? + 1,
            b'<' => after_mark.find('>')? + 1,
            _ if is_language && !is_inline => after_mark.len(),
            _ => 0,
        };
        let inside = line.onward.from(at + open.len() + decoration);
        let end = inside.text.find(close);
        let beyond = inside.from(end.map_or(inside.text.len(), |end| end + close.len()));
        let inside = Source { text: &inside.text[..end.unwrap_or(inside.text.len())], ..inside };
        Some(Self { opening: line.onward.from(at), inside, beyond, is_inline })
    }
}
