//! Builds trees from rows of runs. The work follows the number of runs, however long or far apart they are.

use super::node::{Frame, LEAF_LEVEL, LEAF_SIDE, Node, Rows};
use super::{Cells, NodeMaker, set_bits};
use crate::support::error::{Error, Result};
use crate::support::geometry::{COORDINATE_LIMIT, Position, Rect, coordinate_limit_error};
use crate::support::memory::reading_allowance;
use crate::support::text::grouped;

/// The most 32 × 32 blocks with cells in them that a format without sharing lists, where memory is scarce.
const LEAST_LIMIT: usize = 1 << 23;

/// Memory is looked at only for a pattern that is large enough to depend on it.
#[inline]
pub(crate) fn is_too_many(blocks: usize) -> bool {
    blocks > LEAST_LIMIT && blocks > LEAST_LIMIT * reading_allowance()
}

pub(super) fn too_many_blocks() -> Error {
    let most = grouped(LEAST_LIMIT * reading_allowance());
    Error::limit(format!("the pattern is past the limit of {most} separate blocks of cells, which memory sets"))
}

/// Copies of one node side by side. Coordinates count in nodes.
struct Span {
    row: i64,
    start: i64,
    end: i64,
    node: Node,
}

/// Something that happens in one row of one column of leaves.
struct Mark {
    column: i64,
    row: u8,
    /// From this column on, the row starts or stops being full.
    toggles: bool,
    bits: u32,
}

/// One bit of the state, as far as it has been built.
#[derive(Default)]
struct Plane {
    /// Of the present band.
    marks: Vec<Mark>,
    /// Of the finished bands.
    spans: Vec<Span>,
}

/// Takes runs from the top row down. Within a row they may come in any order, but must not overlap.
#[derive(Default)]
pub(crate) struct Builder {
    /// The row of leaves that is being filled.
    band: i64,
    planes: [Plane; 8],
    nodes: NodeMaker,
}

impl Builder {
    pub fn add_run(&mut self, (x, y): Position, length: u64, state: u8) -> Result<()> {
        let end = x.saturating_add_unsigned(length);
        let row = self.row_for((x, y), end - 1)?;
        for plane in set_bits(state.into()) {
            self.planes[plane].mark(row, x, end);
            self.planes[plane].check_marks()?;
        }
        Ok(())
    }

    /// Adds up to 32 cells in state 1, from an x that is a multiple of 32.
    #[inline]
    pub fn add_word(&mut self, (x, y): Position, bits: u32) -> Result<()> {
        if let Some(last) = bits.checked_ilog2() {
            let row = self.row_for((x, y), x + i64::from(last))?;
            self.planes[0].marks.push(Mark { column: x >> LEAF_LEVEL, row, toggles: false, bits });
            self.planes[0].check_marks()?;
        }
        Ok(())
    }

    /// The row within the band, once the band is the right one.
    #[inline]
    fn row_for(&mut self, (x, y): Position, last_x: i64) -> Result<u8> {
        if !Rect::EVERYTHING.contains((x, y)) || last_x > COORDINATE_LIMIT {
            return Err(coordinate_limit_error());
        }
        if y >> LEAF_LEVEL != self.band {
            self.finish_band()?;
            self.band = y >> LEAF_LEVEL;
        }
        Ok((y as usize % LEAF_SIDE) as u8)
    }

    fn finish_band(&mut self) -> Result<()> {
        for plane in &mut self.planes {
            plane.finish_band(self.band, &mut self.nodes)?;
        }
        // The planes of a many-state pattern lie over the same blocks.
        let spans = self.planes.iter().map(|plane| plane.spans.len());
        if spans.clone().any(is_too_many) || is_too_many(spans.sum::<usize>().div_ceil(2)) {
            return Err(too_many_blocks());
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Cells> {
        self.finish_band()?;
        assemble(self.planes.into_iter().map(|plane| plane.spans).collect(), &mut self.nodes)
    }
}

impl Cells {
    /// Where a position is given twice, the last state counts.
    pub fn from_states(states: impl IntoIterator<Item = (Position, u8)>) -> Result<Self> {
        let mut states: Vec<_> = states.into_iter().collect();
        states.reverse();
        states.sort_by_key(|&((x, y), _)| (y, x));
        states.dedup_by_key(|&mut (position, _)| position);
        let mut builder = Builder::default();
        for (position, state) in states {
            builder.add_run(position, 1, state)?;
        }
        builder.finish()
    }

    pub fn from_positions(positions: impl IntoIterator<Item = Position>) -> Result<Self> {
        Self::from_states(positions.into_iter().map(|position| (position, 1)))
    }
}

impl Plane {
    #[inline]
    fn mark(&mut self, row: u8, start: i64, end: i64) {
        let first = start >> LEAF_LEVEL;
        let last = (end - 1) >> LEAF_LEVEL;
        let from_start = u32::MAX << (start & 31);
        let to_end = u32::MAX >> (31 - ((end - 1) & 31));
        let bits = if first == last { from_start & to_end } else { from_start };
        match self.marks.last_mut() {
            Some(mark) if (mark.column, mark.row) == (first, row) => mark.bits |= bits,
            _ => self.marks.push(Mark { column: first, row, toggles: false, bits }),
        }
        let toggles = last > first + 1;
        if toggles {
            self.marks.push(Mark { column: first + 1, row, toggles, bits: 0 });
        }
        if last > first {
            self.marks.push(Mark { column: last, row, toggles, bits: to_end });
        }
    }

    #[inline]
    fn check_marks(&self) -> Result<()> {
        if is_too_many(self.marks.len()) { Err(too_many_blocks()) } else { Ok(()) }
    }

    fn finish_band(&mut self, band: i64, nodes: &mut NodeMaker) -> Result<()> {
        self.marks.sort_by_key(|mark| mark.column);
        let mut full_rows: Rows = [0; LEAF_SIDE];
        let mut previous_column = None;
        let mut push = |start, end, rows: Rows| -> Result<()> {
            if start < end && rows != [0; LEAF_SIDE] {
                self.spans.push(Span { row: band, start, end, node: nodes.leaf(rows)? });
            }
            Ok(())
        };
        for marks in self.marks.chunk_by(|a, b| a.column == b.column) {
            let column = marks[0].column;
            if let Some(previous) = previous_column {
                push(previous + 1, column, full_rows)?;
            }
            for mark in marks.iter().filter(|mark| mark.toggles) {
                full_rows[usize::from(mark.row)] ^= u32::MAX;
            }
            let mut rows = full_rows;
            for mark in marks {
                rows[usize::from(mark.row)] |= mark.bits;
            }
            push(column, column + 1, rows)?;
            previous_column = Some(column);
        }
        self.marks.clear();
        Ok(())
    }
}

/// Takes whole leaves, in any order, from a source that is known to be within the limits.
#[derive(Default)]
pub(crate) struct Mosaic([Vec<Span>; 8]);

impl Mosaic {
    /// `column` and `row` count in leaves. Leaves given for the same place are merged.
    pub fn add(&mut self, plane: usize, (column, row): Position, rows: Rows) {
        let node = Node::leaf(rows);
        if !node.is_empty() {
            self.0[plane].push(Span { row, start: column, end: column + 1, node });
        }
    }

    pub fn finish(mut self) -> Cells {
        for spans in &mut self.0 {
            spans.sort_unstable_by_key(|span| (span.row, span.start));
            spans.dedup_by(|later, kept| {
                let same_place = (later.row, later.start) == (kept.row, kept.start);
                if same_place {
                    kept.node = Node::leaf(std::array::from_fn(|y| kept.node.rows()[y] | later.node.rows()[y]));
                }
                same_place
            });
        }
        assemble(self.0.into(), &mut NodeMaker::unlimited()).expect("no limit was set")
    }
}

/// Joins each plane's spans of leaves, sorted by row and then by column, into one tree.
fn assemble(mut planes: Vec<Vec<Span>>, nodes: &mut NodeMaker) -> Result<Cells> {
    let spans = || planes.iter().flatten();
    let Some(left) = spans().map(|span| span.start).min() else { return Ok(Cells::default()) };
    let top = spans().map(|span| span.row).min().unwrap_or(0);
    let extent = spans().map(|span| (span.end - left).max(span.row + 1 - top)).max().unwrap_or(1);
    // Nodes start at multiples of their size, so that they stay in place from one generation to the next.
    let half = (extent as u64).next_power_of_two().ilog2();
    let left = left >> half << half;
    let top = top >> half << half;
    let levels = half + 1;
    for spans in &mut planes {
        for span in spans.iter_mut() {
            span.row -= top;
            span.start -= left;
            span.end -= left;
        }
        for _ in 0..levels {
            *spans = parents(spans, nodes)?;
        }
    }
    let frame =
        Frame { left: i128::from(left) << LEAF_LEVEL, top: i128::from(top) << LEAF_LEVEL, level: LEAF_LEVEL + levels };
    let roots = planes.into_iter().map(|mut spans| spans.pop().map_or(Node::Empty, |span| span.node));
    Ok(Cells::new(frame, roots.collect()))
}

/// The spans of the next level up, each of which stands for 2 × 2 of these nodes.
fn parents(spans: &[Span], nodes: &mut NodeMaker) -> Result<Vec<Span>> {
    let mut parents = Vec::new();
    for pair in spans.chunk_by(|a, b| a.row / 2 == b.row / 2) {
        let (mut upper, mut lower) = pair.split_at(pair.partition_point(|span| span.row % 2 == 0));
        let mut column = 0;
        loop {
            let (nw, upper_change) = seek(&mut upper, 2 * column);
            let (sw, lower_change) = seek(&mut lower, 2 * column);
            if upper.is_empty() && lower.is_empty() {
                break;
            }
            let (ne, _) = seek(&mut upper, 2 * column + 1);
            let (se, _) = seek(&mut lower, 2 * column + 1);
            let end = (upper_change.min(lower_change) / 2).max(column + 1);
            let node = nodes.branch([nw, ne, sw, se])?;
            if !node.is_empty() {
                parents.push(Span { row: pair[0].row / 2, start: column, end, node });
            }
            column = end;
        }
    }
    Ok(parents)
}

/// Moves along a row of spans to a column. Gives the node there, and the column at which that may change.
fn seek(row: &mut &[Span], column: i64) -> (Node, i64) {
    while row.first().is_some_and(|span| span.end <= column) {
        *row = &row[1..];
    }
    match row.first() {
        None => (Node::Empty, i64::MAX),
        Some(span) if span.start > column => (Node::Empty, span.start),
        Some(span) => (span.node.clone(), span.end),
    }
}
