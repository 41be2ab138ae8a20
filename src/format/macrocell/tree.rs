//! Reads the lines that define nodes, and builds the cells from them.

use std::array;

use super::{NodeLine, root_frame};
use crate::format::reader::Reader;
use crate::format::text::source::Line;
use crate::pattern::node::{Frame, LEAF_LEVEL, LEAF_SIDE, Node, Rows};
use crate::pattern::{Cells, NodeMaker};
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;

/// Room for empty space around any pattern within the coordinate limit, which takes 64 levels.
const DEEPEST_LEVEL: u32 = 120;
const MOST_NODES: usize = 1 << 25;

/// The nodes of a file so far. They are numbered from 1, and the last is the root.
pub(super) struct TreeReader {
    nodes: Vec<NodeLine>,
    /// For each node, whether a later one holds it.
    is_used: Vec<bool>,
    highest_state: u32,
}

impl TreeReader {
    pub fn new() -> Self {
        Self { nodes: Vec::new(), is_used: Vec::new(), highest_state: 1 }
    }

    pub fn add(&mut self, line: &Line, reader: &Reader) -> Result<()> {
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
    pub fn has_stray_nodes(&self) -> bool {
        self.is_used.split_last().is_some_and(|(_root, others)| others.contains(&false))
    }

    pub fn cells(&self, progress: &Progress) -> Result<Cells> {
        let Some(root) = self.nodes.last() else { return Ok(Cells::default()) };
        let mut maker = NodeMaker::default();
        let mut planes = Vec::new();
        for plane in 0..=self.highest_state.ilog2() {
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
