//! One attempt at one step: what it works with, and why it may stop.

use super::tables::Tables;
use super::traffic::Part;
use crate::engine::Control;
use crate::engine::hashlife::{BitBase, Forest, Halt};

const SQUARES_PER_POLL: usize = 256;

/// Why the recursion unwound.
pub(super) enum Stop {
    Forest(Halt),
    TablesFull,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Forest(halt)
    }
}

/// All that an attempt finishes stays in the forest and the tables, where the next one finds it.
pub(super) struct Step<'a> {
    pub forest: &'a mut Forest<BitBase>,
    pub tables: &'a mut Tables,
    pub control: &'a Control<'a>,
    /// The parts of the squares that are being surveyed, level after level.
    pub parts: Vec<Part>,
    most_table_bytes: usize,
    since_poll: usize,
}

impl<'a> Step<'a> {
    pub fn new(
        forest: &'a mut Forest<BitBase>,
        tables: &'a mut Tables,
        most_table_bytes: usize,
        control: &'a Control<'a>,
    ) -> Self {
        Self { forest, tables, control, parts: Vec::new(), most_table_bytes, since_poll: 0 }
    }

    /// Goes with each addition to the tables, and with nothing else, so that even the shortest attempt gets on.
    pub fn poll(&mut self) -> Result<(), Stop> {
        if self.tables.bytes() > self.most_table_bytes {
            return Err(Stop::TablesFull);
        }
        self.since_poll += 1;
        if self.since_poll == SQUARES_PER_POLL {
            self.since_poll = 0;
            self.control.poll().map_err(|_| Halt::Stopped)?;
        }
        Ok(())
    }
}
