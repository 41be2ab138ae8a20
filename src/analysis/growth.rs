//! Recognises guns and puffers: an engine that repeats, in place or on the move, while its output piles up.

use super::ash::Sorter;
use super::identify::Subject;
use super::orbit::{Shape, bounds, offset_between};
use crate::error::Result;
use crate::geometry::Position;
use crate::pattern::Cells;

/// Whatever repeats by itself within this period is output. The rest is the engine.
const LONGEST_OUTPUT_PERIOD: u64 = 16;
const CONFIRMING_PERIODS: usize = 3;

/// The shortest period over which the population always gains the same, seen at least three times, and that gain.
pub(super) fn rhythm(populations: &[u128]) -> Option<(u64, u128)> {
    (1..=populations.len() / 3).find_map(|period| {
        let gain = populations[period].checked_sub(populations[0])?;
        let is_steady = populations.iter().zip(&populations[period..]).all(|(earlier, later)| earlier + gain == *later);
        is_steady.then_some((period as u64, gain))
    })
}

/// The engine's period and displacement, confirmed on its cells and their surroundings.
pub(super) fn repeating_engine(subject: &Subject, generation: u64, rhythm: u64) -> Result<Option<(u64, Position)>> {
    let mut sorter = Sorter::new(&subject.start.rule);
    let mut engine_in = |cells: &Cells, generation: u64| -> Result<Shape> {
        Ok(sorter.sort(cells, subject.inquiry(generation, LONGEST_OUTPUT_PERIOD), subject.progress)?.unsettled())
    };
    // In some phases an engine is nothing but parts that are about to collide.
    let mut universe = subject.at(generation)?;
    let (mut start, mut cells) = (generation, universe.pattern().cells);
    let mut engine = engine_in(&cells, start)?;
    while engine.is_empty() {
        if start == generation + rhythm {
            return Ok(None);
        }
        (start, cells) = (start + 1, subject.next(&mut universe, 1)?);
        engine = engine_in(&cells, start)?;
    }
    // The population may repeat more often than the engine, which can come back mirrored, or less often.
    let candidates = (1..=4 * rhythm).filter(|period| (4 * rhythm).is_multiple_of(*period));
    let base = universe.pattern();
    for period in candidates.filter(|period| !subject.start.rule.strobes() || period % 2 == 0) {
        universe.replace(base.clone())?;
        let mut later = subject.next(&mut universe, period)?;
        let Some((dx, dy)) = offset_between(&engine, &engine_in(&later, start + period)?) else { continue };
        let mut region = bounds(&engine).grown(4);
        if let Some(whole_gun) = subject.start.bounds().filter(|_| (dx, dy) == (0, 0)) {
            region = region.union(whole_gun);
        }
        let (expected, mut laps) = (cells.inside(region), 1);
        while later.moved(-laps * i128::from(dx), -laps * i128::from(dy))?.inside(region) == expected {
            if laps == CONFIRMING_PERIODS as i128 {
                return Ok(Some((period, (dx, dy))));
            }
            (later, laps) = (subject.next(&mut universe, period)?, laps + 1);
        }
    }
    Ok(None)
}
