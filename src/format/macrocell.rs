//! Golly's macrocell format: a quadtree with sharing, one node on each line.

use std::array;

use hashbrown::HashMap;

use super::reader::Reader;
use super::rules::definitions::{self, APPENDIX};
use super::save::{FormatWriter, GOLLY_NEEDS_RULE_FILE, Output};
use super::text::detect::starts_pattern;
use super::text::{Line, Source};
use super::{FormatSpec, viewer};
use crate::pattern::node::{Frame, LEAF_LEVEL, LEAF_SIDE, Node, Rows};
use crate::pattern::{Anchor, Cells, NodeMaker, Pattern, Recording, set_bits, state_in};
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use crate::support::quantity::parse_count;

pub(super) const FORMAT: FormatSpec = FormatSpec {
    extensions: &["mc"],
    is_header: |line| line.text.starts_with("[M2]"),
    writer: Some(FormatWriter { names: &["macrocell", "mc"], write, loses: &[], least_bytes: None, warning_of_golly }),
    ..FormatSpec::new("macrocell", read)
};

const OWN_HEADER: &str = "[M2] (lifelike";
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

fn read(source: Source, reader: &mut Reader) -> Result<Cells> {
    reader.default_to_life();
    // Other programs put remarks behind `#R`, which a rule's name such as `1.5` would pass for.
    let is_own_file = source.text.starts_with(OWN_HEADER);
    let mut tree = TreeReader::default();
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
            && (is_own_file && !reader.has_named_a_rule()
                || reader.is_rule_line(&line, rule, reader.has_named_a_rule()))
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
        reader.notes.recording = Some(Recording { rule: rule.into(), lines: lines.into() });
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
    reader.notes.recording = Some(Recording { rule: reader.rule.to_string(), lines: lines.into() });
}

/// Room for empty space around any pattern within the coordinate limit, which takes 64 levels.
const DEEPEST_LEVEL: u32 = 120;
const MOST_NODES: usize = 1 << 25;

/// The nodes of a file so far. They are numbered from 1, and the last is the root.
#[derive(Default)]
struct TreeReader {
    nodes: Vec<NodeLine>,
    /// For each node, whether a later one holds it.
    is_used: Vec<bool>,
    highest_state: u32,
}

impl TreeReader {
    fn add(&mut self, line: &Line, reader: &Reader) -> Result<()> {
        let is_leaf = line.text.starts_with(['.', '*', '$']);
        let node = if is_leaf { parse_bits(line)? } else { parse_square(line)? };
        if let NodeLine::Square { level, quarters } = node {
            for quarter in quarters.into_iter().filter(|&quarter| quarter != 0) {
                if level == 1 {
                    reader.check_state(line, quarter)?;
                    self.highest_state = self.highest_state.max(quarter);
                } else {
                    self.use_as_quarter(quarter, level, line)?;
                }
            }
        }
        if self.nodes.len() == MOST_NODES {
            return Err(line.locate(Error::limit("the tree is past the limit of 2^25 nodes")));
        }
        self.nodes.push(node);
        self.is_used.push(false);
        Ok(())
    }

    fn use_as_quarter(&mut self, number: u32, level: u32, line: &Line) -> Result<()> {
        let index = number as usize - 1;
        let Some(quarter) = self.nodes.get(index) else {
            return Err(line.error(format!("node {number} is used before it is defined")));
        };
        let found = quarter.level();
        if found + 1 != level {
            return Err(line.error(format!("a node of level {level} cannot hold node {number}, of level {found}")));
        }
        self.is_used[index] = true;
        Ok(())
    }

    /// Whether any node but the last is part of no other.
    fn has_stray_nodes(&self) -> bool {
        self.is_used.split_last().is_some_and(|(_root, others)| others.contains(&false))
    }

    fn cells(&self, progress: &Progress) -> Result<Cells> {
        let Some(root) = self.nodes.last() else { return Ok(Cells::default()) };
        let mut maker = NodeMaker::default();
        let mut planes = Vec::new();
        for plane in 0..=self.highest_state.max(1).ilog2() {
            planes.push(self.build_plane(plane, &mut maker, progress)?);
        }
        let frame = Frame { level: root.level().max(LEAF_LEVEL), ..root_frame(root.level()) };
        Cells::checked(frame, planes)
    }

    /// The tree for one bit of the state.
    fn build_plane(&self, plane: u32, maker: &mut NodeMaker, progress: &Progress) -> Result<Node> {
        let mut built = vec![Node::Empty];
        for (&node, number) in self.nodes.iter().zip(1..) {
            progress.poll()?;
            let is_root = number as usize == self.nodes.len();
            built.push(match node {
                NodeLine::Square { level, quarters } if level > LEAF_LEVEL => {
                    maker.branch(quarters.map(|quarter| built[quarter as usize].clone()))?
                }
                _ if node.level() == LEAF_LEVEL || is_root => {
                    let mut rows = [0; LEAF_SIDE];
                    self.paint(number, plane, (0, 0), &mut rows);
                    maker.leaf(rows)?
                }
                // It is painted as a part of the leaves that hold it.
                _ => Node::Empty,
            });
        }
        Ok(built.pop().unwrap_or_default())
    }

    /// Draws a node that is no larger than a leaf.
    fn paint(&self, number: u32, plane: u32, (left, top): (usize, usize), rows: &mut Rows) {
        let Some(index) = number.checked_sub(1) else { return };
        match self.nodes[index as usize] {
            NodeLine::Bits(_) if plane > 0 => {}
            NodeLine::Bits(bits) => {
                for (row, byte) in rows[top..].iter_mut().zip(bits) {
                    *row |= u32::from(byte) << left;
                }
            }
            NodeLine::Square { level, quarters } => {
                let half = 1 << (level - 1);
                for (index, quarter) in quarters.into_iter().enumerate() {
                    let x = left + index % 2 * half;
                    let y = top + index / 2 * half;
                    if level == 1 {
                        rows[y] |= (quarter >> plane & 1) << x;
                    } else {
                        self.paint(quarter, plane, (x, y), rows);
                    }
                }
            }
        }
    }
}

fn parse_bits(line: &Line) -> Result<NodeLine> {
    let mut rows = [0u8; 8];
    let mut x = 0;
    let mut y = 0;
    for character in line.text.chars() {
        match character {
            '$' => {
                x = 0;
                y += 1;
            }
            '.' => x += 1,
            '*' if x < 8 && y < 8 => {
                rows[y] |= 1 << x;
                x += 1;
            }
            '*' => return Err(line.error("a leaf has more than 8 × 8 cells")),
            _ => return Err(line.unexpected(character, "a leaf")),
        }
    }
    Ok(NodeLine::Bits(rows))
}

fn parse_square(line: &Line) -> Result<NodeLine> {
    let mut words = line.text.split_whitespace().map(str::parse::<u32>);
    let [Some(Ok(level @ 1..)), Some(Ok(nw)), Some(Ok(ne)), Some(Ok(sw)), Some(Ok(se)), None] =
        array::from_fn(|_| words.next())
    else {
        return Err(line.error("a node is a level and four numbers; the file is damaged or cut short"));
    };
    if level > DEEPEST_LEVEL {
        return Err(line.locate(Error::limit(format!("the tree is past the limit of {DEEPEST_LEVEL} levels"))));
    }
    Ok(NodeLine::Square { level, quarters: [nw, ne, sw, se] })
}

/// Writes each distinct node once, and numbers them as it goes.
struct TreeWriter<'a, 'b> {
    out: &'a mut Output<'b>,
    /// Two-state rules are written down to 8 × 8 leaves, and others down to 2 × 2 states.
    two_state: bool,
    /// The nodes of a timeline, which come first.
    earlier_nodes: u32,
    numbers: HashMap<NodeLine, u32>,
    /// The numbers of our own nodes, by the addresses of their planes.
    trees: HashMap<[usize; 8], u32>,
}

impl TreeWriter<'_, '_> {
    fn node(&mut self, node: NodeLine) -> Result<u32> {
        if matches!(node, NodeLine::Bits([0, 0, 0, 0, 0, 0, 0, 0]) | NodeLine::Square { quarters: [0, 0, 0, 0], .. }) {
            return Ok(0);
        }
        if let Some(&number) = self.numbers.get(&node) {
            return Ok(number);
        }
        match node {
            NodeLine::Square { level, quarters: [nw, ne, sw, se] } => {
                self.out.line(format_args!("{level} {nw} {ne} {sw} {se}"))?
            }
            NodeLine::Bits(rows) => {
                let mut text = Vec::with_capacity(73);
                let empty_rows_at_end = rows.iter().rev().take_while(|&&row| row == 0).count();
                for &row in &rows[..8 - empty_rows_at_end] {
                    let start = text.len();
                    text.resize(start + 8 - row.leading_zeros() as usize, b'.');
                    for x in set_bits(row.into()) {
                        text[start + x] = b'*';
                    }
                    text.push(b'$');
                }
                text.push(b'\n');
                self.out.bytes(&text)?;
            }
        }
        let number = self.earlier_nodes + self.numbers.len() as u32 + 1;
        self.numbers.insert(node, number);
        Ok(number)
    }

    fn square(&mut self, level: u32, mut quarter: impl FnMut(&mut Self, usize) -> Result<u32>) -> Result<u32> {
        let quarters = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.node(NodeLine::Square { level, quarters })
    }

    fn part_of_leaf(&mut self, planes: &[&Rows], level: u32, x: usize, y: usize) -> Result<u32> {
        match level {
            0 => Ok(state_in(planes, x, y).into()),
            3 if self.two_state => self.node(NodeLine::Bits(array::from_fn(|row| (planes[0][y + row] >> x) as u8))),
            _ => self.square(level, |writer, index| {
                let half = 1 << (level - 1);
                writer.part_of_leaf(planes, level - 1, x + index % 2 * half, y + index / 2 * half)
            }),
        }
    }

    fn tree(&mut self, planes: [&Node; 8], level: u32) -> Result<u32> {
        let key = planes.map(Node::address);
        if let Some(&number) = self.trees.get(&key) {
            return Ok(number);
        }
        let number = if level == LEAF_LEVEL {
            self.part_of_leaf(&planes.map(Node::rows), level, 0, 0)?
        } else {
            self.square(level, |writer, index| writer.tree(planes.map(|node| &node.quarters()[index]), level - 1))?
        };
        self.trees.insert(key, number);
        Ok(number)
    }
}

/// Gives the number of nodes that it has defined.
fn write_recording(pattern: &Pattern, out: &mut Output) -> Result<u32> {
    let Some(recording) = &pattern.notes.recording else { return Ok(0) };
    if recording.rule != pattern.rule.to_string() {
        let mark = format!("{OTHER_RECORDING} ");
        out.quoted(&mark, &recording.rule)?;
        out.quoted(&mark, &recording.lines)?;
        return Ok(0);
    }
    out.quoted("", &recording.lines)?;
    Ok(Source::whole(&recording.lines).filter(is_node).count() as u32)
}

fn write(pattern: &Pattern, out: &mut Output) -> Result<()> {
    out.line(format_args!("{OWN_HEADER} {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule))?;
    if pattern.generation.bits() > 0 {
        out.line(format_args!("#G {}", pattern.generation))?;
    }
    out.notes(&pattern.notes, ["#N ", "#O ", "#C "])?;
    if viewer::has_commands(&pattern.notes.comments) {
        let Anchor { corner: (left, top), size: [width, height], generation } =
            pattern.notes.anchor.clone().unwrap_or_default();
        out.line(format_args!("{ANCHOR} {left} {top} {width} {height} {generation}"))?;
    }
    out.quoted(&format!("{APPENDIX} "), &definitions::after_cells(pattern))?;
    let earlier_nodes = write_recording(pattern, out)?;
    let Some(bounds) = pattern.bounds() else {
        // The last node is the pattern, so it must not be a frame.
        return if earlier_nodes > 0 { out.line("4 0 0 0 0") } else { Ok(()) };
    };
    let reach = [bounds.left, bounds.right + 1, bounds.top - 1, bounds.bottom].map(i64::unsigned_abs).into_iter().max();
    let level = (reach.unwrap_or(1).next_power_of_two().ilog2() + 1).max(LEAF_LEVEL);
    let numbers = HashMap::new();
    let trees = HashMap::from([([0; 8], 0)]);
    let mut writer = TreeWriter { out, two_state: pattern.rule.states() == 2, earlier_nodes, numbers, trees };
    writer.tree(pattern.cells.reframed(root_frame(level)).planes(), level).map(drop)
}

fn warning_of_golly(pattern: &Pattern) -> Option<&'static str> {
    if pattern.rule.life_like().is_some_and(|rule| rule.strobes()) {
        return Some("Golly refuses macrocell with a rule whose background alternates; it reads this pattern as .rle");
    }
    pattern.rule.definition().and(Some(GOLLY_NEEDS_RULE_FILE))
}
