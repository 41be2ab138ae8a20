//! Finds the pattern in a text, which may be a forum post or a mail, and tells its format by its content.

use super::fence::Fence;
use super::header::{Header, starts_pattern};
use super::source::{Line, Source, pair};
use crate::format::reader::Reader;
use crate::format::rle::header::{could_be_body, header_in};
use crate::format::rules::definitions;
use crate::format::{Loaded, apgcode, grid, life, macrocell, mcell, plaintext, rle};
use crate::pattern::Cells;
use crate::support::error::{Error, Result};

type Read = fn(Source, &mut Reader) -> Result<Cells>;

/// How sure it is that some lines are a pattern.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Header,
    /// Only the look of the lines says where the pattern starts.
    Looks,
    /// One row amid prose, such as `***`, which may well be punctuation.
    LoneRow,
}

/// A pattern within a text, and how to read it.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    read: Read,
    source: Source<'a>,
    evidence: Evidence,
    fence: Option<Fence<'a>>,
}

pub(crate) fn holds_pattern(text: &str) -> bool {
    find(Source::whole(text)).is_some_and(|found| found.evidence != Evidence::LoneRow)
}

pub(crate) fn read(whole: Source, found: Found, mut reader: Reader) -> Result<Loaded> {
    life::refuse_includes(whole)?;
    let before = whole.before(found.fence.map_or(found.source, |fence| fence.opening));
    if let Some(line) = before.into_iter().find(|line| !line.text.is_empty()) {
        reader.leave_behind("the text before the pattern");
        if found.evidence != Evidence::Header && found.fence.is_none() {
            reader.warn(&line, format_args!("the text before line {} was skipped", found.source.line_number));
        }
    }
    let cells = (found.read)(found.source, &mut reader)?;
    if let Some(Fence { inside, beyond, .. }) = found.fence {
        if !inside.before(found.source).is_blank() {
            reader.leave_behind("the text before the pattern");
        }
        let another = find(beyond).filter(|another| another.evidence != Evidence::LoneRow);
        if let Some(line) = another.and_then(|mut another| another.source.next()) {
            reader.warn(&line, "another pattern starts here; only the first was read");
            reader.append(beyond);
        } else if !beyond.is_blank() {
            reader.leave_behind("the text after the pattern");
        }
    }
    reader.finish(cells)
}

pub(crate) fn explain_absence(whole: Source) -> Error {
    if whole.is_blank() {
        return Error::invalid("there is no pattern: the text is empty");
    }
    life::refuse_includes(whole).err().unwrap_or_else(|| {
        Error::invalid(
            "found no pattern in any known format \
             (RLE, plaintext, Life 1.05, Life 1.06, macrocell, MCell, apgcode, a grid of 0 and 1)",
        )
    })
}

/// The first pattern that is not part of a rule's definition.
pub(crate) fn find(whole: Source) -> Option<Found> {
    let definitions = definitions::all_in(whole);
    let mut rest = whole;
    for definition in &definitions {
        if find_in(rest.before(definition.source)).is_some_and(|found| found.evidence != Evidence::LoneRow) {
            break;
        }
        rest = definition.beyond;
    }
    find_in(rest).filter(|found| definitions.is_empty() || found.evidence != Evidence::LoneRow)
}

/// The first pattern in a code fence, or else the first in the open.
fn find_in(whole: Source) -> Option<Found> {
    let mut rest = whole;
    let mut inline = None;
    while let Some(line) = rest.next() {
        if let Some(fence) = Fence::opened_by(&line) {
            let found = with_header(fence.inside).or_else(|| without_header(fence.inside));
            match found.map(|found| Found { fence: Some(fence), ..found }) {
                Some(found) if found.evidence == Evidence::Header || !fence.is_inline => return Some(found),
                Some(found) if !plaintext::is_row(fence.inside.text.trim()) => inline = inline.or(Some(found)),
                _ => {}
            }
            rest = fence.beyond;
        } else if starts_pattern(&line) {
            break;
        }
    }
    with_header(whole).or(inline).or_else(|| without_header(whole))
}

fn reader_for(header: Header) -> Read {
    match header {
        Header::Life => life::read,
        Header::Macrocell => macrocell::read,
        Header::MCell => mcell::read,
        Header::Rle => rle::read,
    }
}

/// Goes through the lines, giving each with the text from the comments that lead up to it.
fn with_leading_comments<'a>(
    source: Source<'a>,
    marks: &'static [char],
) -> impl Iterator<Item = (Line<'a>, Source<'a>)> {
    source.scan(None, move |start: &mut Option<Source>, line| {
        let onward = if line.text.is_empty() { line.onward } else { *start.get_or_insert(line.onward) };
        if !line.text.is_empty() && !line.text.starts_with(marks) {
            *start = None;
        }
        Some((line, onward))
    })
}

fn with_header(source: Source) -> Option<Found> {
    // Mail wraps long comments, so words may stand between an RLE's own `#` lines and its header.
    let mut first_rle_tag = None;
    with_leading_comments(source, &['#']).find_map(|(line, from_comments)| {
        let is_viewer_script = line.text.split_whitespace().next() == Some("[[");
        if first_rle_tag.is_none() && (rle::is_tagged(&line) || is_viewer_script) {
            first_rle_tag = Some(from_comments);
        }
        let header = Header::of(&line)?;
        let source = match first_rle_tag {
            Some(from_first_tag) if header_in(&line).is_some() => from_first_tag,
            _ => from_comments,
        };
        Some(Found { read: reader_for(header), source, evidence: Evidence::Header, fence: None })
    })
}

fn without_header(source: Source) -> Option<Found> {
    let found = |read: Read, source, evidence| Found { read, source, evidence, fence: None };
    let mut lines = with_leading_comments(source, &['#', '!']).filter(|(line, _)| !line.text.is_empty()).peekable();
    let only_comments = lines.peek().filter(|(line, _)| line.text.starts_with('!')).map(|&(_, source)| source);
    let mut has_sections = false;
    let mut is_first_content = true;
    // A stretch of similar lines is looked at once, since each look runs to its end.
    let mut in_rle_like_lines = false;
    let mut in_rows = false;
    let mut in_numbers = false;
    let mut lone_row = None;
    // Posts have tables of numbers for other reasons, so any other pattern comes first.
    let mut first_grid = None;
    for (line, start) in lines {
        has_sections |= life::starts_section(&line);
        if line.text.starts_with(['#', '!']) {
            continue;
        }
        let starts_rle_like_lines = !in_rle_like_lines && could_be_body(line.text);
        in_rle_like_lines = could_be_body(line.text);
        let is_row = plaintext::is_row(line.text);
        let starts_rows = is_row && !in_rows;
        in_rows = is_row || (in_rows && plaintext::resembles_row(line.text));
        let was_in_numbers = std::mem::replace(&mut in_numbers, !has_sections && grid::is_row(&line));
        if in_numbers && !was_in_numbers && grid::is_grid(line.onward, is_first_content) {
            first_grid = first_grid.or(Some(found(grid::read, start, Evidence::Looks)));
            is_first_content = false;
        }
        let follows_plaintext_comments = is_first_content && only_comments.is_some() && !line.text.contains('$');
        let read: Read = if follows_plaintext_comments || plaintext::cursor_moves(line.text).is_some() {
            plaintext::read
        } else if starts_rle_like_lines && rle::is_body(line.onward) {
            rle::read
        } else if (has_sections && is_row) || ((has_sections || is_first_content) && pair(line.text).is_some()) {
            life::read
        } else if starts_rows && plaintext::is_picture(line.onward, is_first_content) {
            plaintext::read
        } else if apgcode::is_code(line.text) {
            apgcode::read
        } else {
            if starts_rows && line.text.contains(['*', 'O', 'o']) && !line.text.contains(['x', 'X']) {
                lone_row = lone_row.or(Some(found(plaintext::read, start, Evidence::LoneRow)));
            }
            is_first_content = false;
            continue;
        };
        return Some(found(read, start, Evidence::Looks));
    }
    match only_comments {
        Some(source) if is_first_content => Some(found(plaintext::read, source, Evidence::Looks)),
        _ => first_grid.or(lone_row),
    }
}
