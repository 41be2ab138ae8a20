//! Splits the cells of a field into clusters, in which each is within two cells of another, a word at a time.

use super::{HALF_SIDE, SoupField, rows_of, strips_under};
use crate::pattern::set_bits;
use crate::support::geometry::Position;

const STAMP_WIDTH: usize = 16;
const STAMP_HEIGHT: usize = 8;
/// The column of a stamp that has its first cell.
const FIRST_COLUMN: usize = 7;
/// The cells of a stamp whose neighbours may be beyond it: two columns on either side, and the last two rows.
const RIM: u128 = 0xffff_ffff_c003_c003_c003_c003_c003_c003;

/// A small cluster as bits, row by row. It is the same wherever the cluster is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Stamp(u128);

impl Stamp {
    /// In reading order, given the first.
    pub fn cells(self, (x, y): Position) -> impl Iterator<Item = Position> {
        let bits = set_bits(self.0 as u64).chain(set_bits((self.0 >> 64) as u64).map(|bit| bit + 64));
        bits.map(move |bit| (x + (bit % STAMP_WIDTH) as i64 - FIRST_COLUMN as i64, y + (bit / STAMP_WIDTH) as i64))
    }
}

/// Cells that belong together.
pub(crate) enum Cluster {
    Small {
        first: Position,
        stamp: Stamp,
    },
    /// In no set order.
    Large(Vec<Position>),
}

/// The clusters of a field, in the order of their first cells.
pub(crate) struct Clusters {
    /// The cells that are left, row by row. Each row starts with an empty word, and empty rows surround them.
    words: Vec<u64>,
    words_in_row: usize,
    /// Where the first bit is in the field.
    corner: Position,
    /// No word before this has cells.
    next_word: usize,
}

impl SoupField {
    pub fn clusters(&self) -> Clusters {
        const ROWS_ABOVE: usize = 2;
        let Some(area) = self.used_area() else {
            return Clusters { words: Vec::new(), words_in_row: 1, corner: (0, 0), next_word: 0 };
        };
        let strips = strips_under(area);
        let words_in_row = strips.len() + 1;
        let corner = (64 * (strips.start as i64 - 1) - HALF_SIDE, area.top - ROWS_ABOVE as i64);
        let mut words = vec![0; (ROWS_ABOVE + area.height() as usize + STAMP_HEIGHT + 1) * words_in_row];
        for (column, strip) in strips.enumerate() {
            for (row, &cells) in self.strips[rows_of(strip, area)].iter().enumerate() {
                words[(ROWS_ABOVE + row) * words_in_row + 1 + column] = cells;
            }
        }
        Clusters { words, words_in_row, corner, next_word: 0 }
    }
}

impl Clusters {
    fn position_of(&self, bit: usize) -> Position {
        let bits_in_row = 64 * self.words_in_row;
        (self.corner.0 + (bit % bits_in_row) as i64, self.corner.1 + (bit / bits_in_row) as i64)
    }

    /// The 16 cells from a bit on.
    fn cells_from(&self, bit: usize) -> u16 {
        let pair = u128::from(self.words[bit / 64]) | u128::from(self.words[bit / 64 + 1]) << 64;
        (pair >> (bit % 64)) as u16
    }

    fn remove(&mut self, bit: usize, cells: u16) {
        let pair = u128::from(cells) << (bit % 64);
        self.words[bit / 64] ^= pair as u64;
        self.words[bit / 64 + 1] ^= (pair >> 64) as u64;
    }

    /// Takes the cluster of the first cell that is left, if it fits a stamp.
    fn take_small(&mut self, first: usize) -> Option<Stamp> {
        let bits_in_row = 64 * self.words_in_row;
        let start_of = |row: usize| first - FIRST_COLUMN + row * bits_in_row;
        let mut cells = 0;
        for row in 0..STAMP_HEIGHT {
            cells |= u128::from(self.cells_from(start_of(row))) << (row * STAMP_WIDTH);
        }
        let mut cluster = 1 << FIRST_COLUMN;
        while cluster != cells {
            let across = cluster | cluster << 1 | cluster << 2 | cluster >> 1 | cluster >> 2;
            let below = across << STAMP_WIDTH | across << (2 * STAMP_WIDTH);
            let above = across >> STAMP_WIDTH | across >> (2 * STAMP_WIDTH);
            let grown = (above | across | below) & cells;
            if grown & RIM != 0 {
                return None;
            }
            if grown == cluster {
                break;
            }
            cluster = grown;
        }
        for row in 0..STAMP_HEIGHT - 2 {
            self.remove(start_of(row), (cluster >> (row * STAMP_WIDTH)) as u16);
        }
        Some(Stamp(cluster))
    }

    fn take_large(&mut self, first: usize) -> Vec<Position> {
        let bits_in_row = 64 * self.words_in_row;
        let mut found = Vec::with_capacity(32);
        found.push(first);
        self.remove(first, 1);
        let mut searched = 0;
        while let Some(&bit) = found.get(searched) {
            for row in 0..5 {
                let start = bit + row * bits_in_row - 2 * bits_in_row - 2;
                let near = self.cells_from(start) & 0b11111;
                self.remove(start, near);
                found.extend(set_bits(near.into()).map(|offset| start + offset));
            }
            searched += 1;
        }
        found.into_iter().map(|bit| self.position_of(bit)).collect()
    }
}

impl Iterator for Clusters {
    type Item = Cluster;

    fn next(&mut self) -> Option<Cluster> {
        self.next_word += self.words[self.next_word..].iter().position(|&word| word != 0)?;
        let first = 64 * self.next_word + self.words[self.next_word].trailing_zeros() as usize;
        Some(match self.take_small(first) {
            Some(stamp) => Cluster::Small { first: self.position_of(first), stamp },
            None => Cluster::Large(self.take_large(first)),
        })
    }
}
