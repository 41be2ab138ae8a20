//! Writes each distinct node once, below what the pattern carries.

use std::array;

use hashbrown::HashMap;

use super::{ANCHOR, APPENDIX, NodeLine, OTHER_RECORDING, is_node, root_frame};
use crate::format::output::Output;
use crate::format::rules::definitions;
use crate::format::text::source::Source;
use crate::format::viewer;
use crate::pattern::node::{LEAF_LEVEL, Node, Rows};
use crate::pattern::{Anchor, Pattern, set_bits, state_in};
use crate::support::error::Result;

/// Numbers the nodes as it writes them.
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

pub(in crate::format) fn write(pattern: &Pattern, out: &mut Output) -> Result<()> {
    out.line(format_args!("[M2] (lifelike {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule))?;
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
