//! The terminal view: live on a terminal, and frame after frame into a pipe.

mod glyphs;
mod live;
mod screen;

use std::io::{IsTerminal, Write};
use std::time::Duration;

use num_bigint::BigUint;

use crate::editor::pace::{Pace, Speed};
use crate::engine::Options;
use crate::pattern::Pattern;
use crate::start::Start;
use crate::support::error::{Error, Result};
use crate::support::geometry::Rect;
use crate::universe::Universe;
use glyphs::Zoom;

const ALL_DEAD: &str = "All cells are dead.";
/// A pipe has no size, so its frames follow the pattern up to this one.
const LARGEST_PIPED_FRAME: (u32, u32) = (1000, 1000);

pub(crate) fn show(start: &Start, pace: Pace, options: Options) -> Result<()> {
    if std::io::stdout().is_terminal() { live::show(start, pace, options) } else { print_frames(start, &pace, options) }
}

fn heading(pattern: &Pattern, stop_at: Option<&BigUint>) -> String {
    let out_of = stop_at.map(|last| format!("/{last}")).unwrap_or_default();
    format!("Generation: {}{out_of}, population: {}", pattern.generation, pattern.population())
}

fn print_frames(start: &Start, pace: &Pace, options: Options) -> Result<()> {
    let mut universe = Universe::with_options(start.pattern.clone(), options)?;
    let mut area = start.area().unwrap_or(Rect::centred(1, 1));
    loop {
        let pattern = universe.pattern();
        area = pattern.extent().map_or(area, |extent| area.union(extent));
        let (x, y) = area.centre();
        let middle =
            Rect::centred(LARGEST_PIPED_FRAME.0, LARGEST_PIPED_FRAME.1).moved(x.into(), y.into()).unwrap_or(area);
        let shown = area.intersection(middle).unwrap_or(middle);
        let size = (shown.width() as usize, shown.height() as usize);
        let mut lines = vec![heading(&pattern, pace.stop_at.as_ref()), String::new()];
        lines.extend(glyphs::draw(&pattern, shown.centre(), size, Zoom::LETTERS, None));
        if pattern.is_dead() {
            lines.push(ALL_DEAD.into());
        }
        writeln!(std::io::stdout(), "{}", lines.join("\n")).map_err(Error::io)?;
        if pattern.is_dead() || pace.stop_at.as_ref() == Some(&pattern.generation) {
            return Ok(());
        }
        if let Speed::StepsPerSecond(rate) = pace.speed {
            std::thread::sleep(Duration::from_secs_f64(1.0 / rate));
        }
        universe.advance(1u8)?;
    }
}
