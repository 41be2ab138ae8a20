//! Gathers live cells that come in any order.

use super::builder::{is_too_many, too_many_blocks};
use super::{Builder, Cells};
use crate::support::error::Result;
use crate::support::geometry::Position;

const LEAST_WORDS_TO_MERGE: usize = 1 << 16;

/// 32 cells of a row, from an x that is a multiple of 32.
struct Word {
    y: i64,
    x: i64,
    bits: u32,
}

/// Live cells, which may repeat. Its memory follows the number of words that they fill.
#[derive(Default)]
pub(crate) struct Scatter {
    words: Vec<Word>,
    /// How many were left by the last merging.
    merged: usize,
}

impl Scatter {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn add(&mut self, (x, y): Position) -> Result<()> {
        let word = Word { y, x: x & !31, bits: 1 << (x & 31) };
        match self.words.last_mut() {
            Some(last) if (last.y, last.x) == (word.y, word.x) => last.bits |= word.bits,
            _ => self.words.push(word),
        }
        if self.words.len() >= LEAST_WORDS_TO_MERGE.max(2 * self.merged) {
            self.merge();
            if is_too_many(self.merged.div_ceil(2)) {
                return Err(too_many_blocks());
            }
        }
        Ok(())
    }

    fn merge(&mut self) {
        self.words.sort_unstable_by_key(|word| (word.y, word.x));
        self.words.dedup_by(|later, kept| {
            let is_same_place = (later.y, later.x) == (kept.y, kept.x);
            if is_same_place {
                kept.bits |= later.bits;
            }
            is_same_place
        });
        self.merged = self.words.len();
    }

    pub fn finish(mut self) -> Result<Cells> {
        self.merge();
        let mut builder = Builder::default();
        for word in self.words {
            builder.add_word((word.x, word.y), word.bits)?;
        }
        builder.finish()
    }
}
