//! Population over time.

use std::io::Write;

use num_bigint::BigUint;

use crate::pattern::Pattern;
use crate::support::error::{Error, Result};

const MOST_SAMPLES: usize = 8192;

pub(crate) const CSV_HEADER: &str = "generation,population";

/// The generations that were on show. When there are too many, every other one is dropped.
#[derive(Clone)]
pub(crate) struct Chart {
    pub samples: Vec<(BigUint, u128)>,
}

impl Chart {
    pub(super) fn starting_at(pattern: &Pattern) -> Self {
        Self { samples: vec![(pattern.generation.clone(), pattern.population())] }
    }

    pub(super) fn record(&mut self, pattern: &Pattern) {
        self.samples.truncate(self.samples.partition_point(|(generation, _)| *generation < pattern.generation));
        if self.samples.len() == MOST_SAMPLES {
            self.samples = self.samples.drain(..).step_by(2).collect();
        }
        self.samples.push((pattern.generation.clone(), pattern.population()));
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let rows: String =
            self.samples.iter().map(|(generation, population)| format!("{generation},{population}\n")).collect();
        write!(out, "{CSV_HEADER}\n{rows}").map_err(Error::io)
    }
}
