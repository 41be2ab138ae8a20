//! One look for the shortcut of one square: what it works with, and why it may stop.

use super::survey::{PlacedTraffic, Survey, Surveyor};
use crate::engine::hashlife::{Halt, Nodes};
use crate::pattern::node::Rows;

/// After so many new squares a look is broken off, since nothing else can stop it.
const SQUARES_PER_LOOK: usize = 512;

/// Why a look unwound.
pub(super) enum Stop {
    Forest(Halt),
    TooLong,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Forest(halt)
    }
}

/// All that a look finishes stays in the forest and the survey, where the next one finds it.
pub(super) struct Scout<'a> {
    pub nodes: Nodes<'a, Rows>,
    pub survey: &'a Survey,
    pub surveyor: &'a mut Surveyor,
    /// The parts of the squares that are being surveyed, level after level.
    pub parts: &'a mut Vec<PlacedTraffic>,
    pub new_squares: usize,
}

impl Scout<'_> {
    /// For each square that is begun on. They nest far less deep than the limit, so every look finishes some.
    pub fn count_square(&mut self) -> Result<(), Stop> {
        self.new_squares += 1;
        if self.new_squares > SQUARES_PER_LOOK { Err(Stop::TooLong) } else { Ok(()) }
    }
}
