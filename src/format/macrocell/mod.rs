//! Golly's macrocell format: a quadtree with sharing, one node on each line.

mod tree;
mod write;

use std::sync::Arc;

use super::reader::Reader;
use super::rules::definitions::APPENDIX;
use super::text::header::starts_pattern;
use super::text::source::{Line, Source};
use crate::pattern::node::Frame;
use crate::pattern::{Anchor, Cells, Recording};
use crate::support::error::Result;
use crate::support::quantity::parse_count;
use tree::TreeReader;
pub(super) use write::write;

/// Marks the lines of a timeline that was recorded in another rule than the file's. The first is that rule.
const OTHER_RECORDING: &str = "#~";
/// Marks the corner, the size and the generation that the LifeViewer commands in the comments count from.
const ANCHOR: &str = "#@";

/// A line of the file that defines a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NodeLine {
    /// 8 × 8 cells, a byte for each row.
    Bits([u8; 8]),
    /// At level 1 the quarters are states. Above it they are the numbers of earlier lines, or 0.
    Square { level: u32, quarters: [u32; 4] },
}

impl NodeLine {
    fn level(self) -> u32 {
        if let Self::Square { level, .. } = self { level } else { 3 }
    }
}

/// The root is centred on the top left corner of the cell (0, 1).
fn root_frame(level: u32) -> Frame {
    Frame { left: -(1 << (level - 1)), top: 1 - (1 << (level - 1)), level }
}

fn is_frame(line: &Line) -> bool {
    line.text.starts_with("#FRAME")
}

fn is_node(line: &Line) -> bool {
    !line.text.is_empty() && !line.text.starts_with(['#', '['])
}

fn anchor_in(line: &Line) -> Option<Anchor> {
    let mut words = line.text.strip_prefix(ANCHOR)?.split_whitespace();
    let corner = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    let size = [words.next()?.parse().ok()?, words.next()?.parse().ok()?];
    Some(Anchor { corner, size, generation: parse_count(words.next()?).ok()? })
}

pub(super) fn read(source: Source, reader: &mut Reader) -> Result<Cells> {
    reader.default_to_life();
    let mut tree = TreeReader::new();
    let mut last_node = None;
    let mut last_frame = None;
    let mut has_quotes = false;
    for line in source.filter(|line| !line.text.is_empty()) {
        reader.reach(&line)?;
        let has_nodes = last_node.is_some();
        if line.text.starts_with("[M2]") && !has_nodes {
            continue;
        }
        if let Some(rule) = line.after_tag("#R")
            && reader.is_rule_line(&line, rule, reader.has_named_a_rule())
        {
            if has_nodes {
                return Err(line.error("the rule has to come before the nodes"));
            }
            reader.set_rule(&line, rule)?;
        } else if let Some(generation) = line.after_tag("#G") {
            reader.set_generation(&line, generation)?;
        } else if is_frame(&line) {
            if last_frame.is_none() {
                reader.warn(&line, "the recorded timeline is kept but not played; only the last tree was read");
            }
            last_frame = Some(line);
        } else if line.text.starts_with(APPENDIX) || line.text.starts_with(OTHER_RECORDING) {
            has_quotes = true;
        } else if let Some(anchor) = anchor_in(&line) {
            reader.notes.anchor = Some(anchor);
            reader.has_own_cells = true;
        } else if line.text.starts_with("@RULE") {
            reader.append(line.onward);
            break;
        } else if has_nodes && starts_pattern(&line) {
            reader.warn(&line, "another pattern starts here; only the first was read");
            reader.append(line.onward);
            break;
        } else if line.text.starts_with('#') {
            reader.note(&line);
        } else {
            tree.add(&line, reader)?;
            last_node = Some(line);
        }
    }
    if has_quotes {
        read_quotes(source, reader);
    }
    if let Some(last_frame) = last_frame {
        keep_recording(source, &last_frame, reader);
    } else if let Some(last_node) = last_node
        && tree.has_stray_nodes()
    {
        reader.warn(&last_node, "some nodes are not part of the last one; the file may be cut short");
        reader.leave_behind("nodes that are not part of the pattern");
    }
    tree.cells(reader.progress)
}

/// Takes back what the writer hid in comments.
fn read_quotes(source: Source, reader: &mut Reader) {
    reader.append(Source::whole(&source.unquoted(APPENDIX)));
    if let Some((rule, lines)) = source.unquoted(OTHER_RECORDING).split_once('\n') {
        reader.notes.recording = Some(Arc::new(Recording { rule: rule.into(), lines: lines.into() }));
    }
}

fn keep_recording(source: Source, last_frame: &Line, reader: &mut Reader) {
    let mut lines = String::new();
    for line in source.take_while(|line| line.number <= last_frame.number) {
        if is_frame(&line) || is_node(&line) {
            lines.push_str(&line.text.replace(char::is_whitespace, " "));
            lines.push('\n');
        }
    }
    reader.notes.recording = Some(Arc::new(Recording { rule: reader.rule.to_string(), lines }));
}
