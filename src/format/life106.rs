//! Life 1.06: the coordinates of one live cell on each line.

use super::reader::Reader;
use super::save::Output;
use super::source::Source;
use crate::error::Result;
use crate::pattern::{Cells, Pattern};

pub(super) fn read(source: Source, reader: &mut Reader) -> Result<Cells> {
    let (mut alive, mut has_header) = (Vec::new(), false);
    for line in source.filter(|line| !line.text.is_empty()) {
        reader.reach(&line)?;
        match line.after_tag("#R") {
            Some(rule) => reader.set_rule(&line, rule)?,
            None if line.after_tag("#Life").is_some() => has_header = true,
            None if line.text == "#N" => {}
            None if line.text.starts_with('#') => reader.note(&line),
            None => alive.push(line.pair(line.text)?),
        }
        if !has_header && alive.len() == 1 {
            reader.warn(&line, "there is no `#Life 1.06` line; each line was read as the x and y of a cell");
        }
    }
    Cells::from_positions(alive)
}

pub(super) fn write(pattern: &Pattern, out: &mut Output) -> Result<()> {
    out.line("#Life 1.06")?;
    pattern.cells.for_each_run(|run| {
        let (left, y) = run.start;
        (left..left + run.length as i64).try_for_each(|x| out.line(format_args!("{x} {y}")))
    })
}
