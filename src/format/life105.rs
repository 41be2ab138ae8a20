//! Life 1.05: pictures in `.` and `*`, each placed by a `#P` line.

use super::plaintext::read_row;
use super::reader::Reader;
use super::source::Source;
use crate::error::{Error, Result};
use crate::pattern::Cells;

pub(super) fn read(source: Source, reader: &mut Reader) -> Result<Cells> {
    let mut alive = Vec::new();
    let (mut left, mut y) = (0, 0);
    for line in source.filter(|line| !line.text.is_empty() && line.after_tag("#Life").is_none()) {
        reader.reach(&line)?;
        match (line.after_tag("#P"), line.after_tag("#R")) {
            (Some(""), _) if !alive.is_empty() => {
                reader.warn(&line, "`#P` has no position; its rows go on below the last")
            }
            (Some(""), _) => {}
            (Some(corner), _) => (left, y) = line.pair(corner)?,
            (_, Some(rule)) => reader.set_rule(&line, rule)?,
            // A bare `#N` asks for the normal rule, which is the default.
            _ if line.text == "#N" => {}
            _ if line.text.starts_with('#') => reader.note(&line),
            _ => {
                read_row(&line, |x, length| {
                    // Blocks may overlap, so they are merged cell by cell, which rules out long runs.
                    if length > 1 {
                        return Err(Error::invalid("Life 1.05 rows take no counts"));
                    }
                    alive.push((x.saturating_add(left), y));
                    Ok(())
                })?;
                y += 1;
            }
        }
    }
    Cells::from_positions(alive)
}
