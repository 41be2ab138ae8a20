//! Pictures and animations: PNG, APNG and GIF.

pub(super) mod encoder;
mod labels;
mod style;
#[cfg(feature = "gui")]
pub(crate) mod worksheet;

use std::path::{Path, PathBuf};

use num_traits::ToPrimitive;

use super::paint::paint;
use super::raster::{Effects, Past};
use super::theme::MEMORY;
use crate::analysis::identify::{Kind, identify};
use crate::engine::Options;
use crate::format::viewer::{Spot, ViewerScript};
use crate::pattern::{Cells, Pattern};
use crate::support::disk::{check_destination, write_atomically};
use crate::support::error::{Error, Result};
use crate::support::geometry::Rect;
use crate::support::progress::Progress;
use crate::support::text::grouped;
use crate::universe::Universe;
use encoder::{Container, Encoder};
use labels::LabelPainter;
use style::{DEFAULT_ROOM, check_size, with_margin};

pub(crate) use style::Style;

const MOST_FRAMES: u32 = 10_000;
/// For a pattern that is not found to repeat within `LONGEST_LOOP` generations.
const DEFAULT_FRAMES: u32 = 100;
const LONGEST_LOOP: u64 = 1024;
/// A pattern of so many cells is not tried for a loop.
const LOOPED_CELLS_LIMIT: u128 = 1 << 16;

/// A picture that is ready to be drawn and saved.
pub(crate) struct Export {
    path: PathBuf,
    container: Container,
    style: Style,
    scripted: Scripted,
}

/// What a pattern's script asks of the camera and of the length, where the style leaves those open.
#[derive(Default)]
struct Scripted {
    centre: Option<Spot>,
    /// In cells a generation.
    track: Option<[f64; 2]>,
    frames: Option<u32>,
}

/// How an animation goes.
struct Animation {
    frames: u32,
    /// How far the camera moves in a frame, in cells.
    drift: [f64; 2],
    loops: bool,
}

impl Export {
    pub fn new(path: &Path, style: Style) -> Result<Self> {
        let container = Container::of(path)?;
        if let Some((width, height)) = style.size {
            check_size(width, height)?;
        }
        if style.frames.is_some_and(|frames| frames > MOST_FRAMES) {
            return Err(Error::limit(format!("the animation is past the limit of {MOST_FRAMES} frames")));
        }
        check_destination(path)?;
        Ok(Self { path: path.to_owned(), container, style, scripted: Scripted::default() })
    }

    /// Takes the view and the end of the animation from a script, for a first frame so many generations into it.
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    pub fn follow(&mut self, script: &ViewerScript, elapsed: f64) {
        let ViewerScript { view, playback, .. } = script;
        let every = self.style.every.to_f64().unwrap_or(f64::MAX);
        let to_stop = playback.stop_after.map(|stop| ((stop as f64 - elapsed) / every).floor() + 1.0);
        let to_loop = playback.loop_after.map(|length| (length as f64 / every).ceil());
        let frames = [to_stop, to_loop].into_iter().flatten().filter(|&frames| frames >= 1.0);
        self.scripted.frames = frames.map(|frames| (frames as u32).min(MOST_FRAMES)).min();
        if self.style.area.is_some() {
            return;
        }
        self.scripted.track = view.track;
        if let Some(centre) = view.centre
            && !view.autofit
        {
            self.scripted.centre = Some(centre.plus(view.track.unwrap_or_default().map(|speed| speed * elapsed)));
            self.style.scale = self.style.scale.or(view.zoom);
            self.style.size.get_or_insert((DEFAULT_ROOM[0] as u32, DEFAULT_ROOM[1] as u32));
        }
    }

    /// An oscillator or a ship gets whole periods, and the camera flies with a ship, so that the loop has no seam.
    fn plan(&self, pattern: &Pattern, options: Options, progress: &Progress) -> Result<Animation> {
        let default_frames = if self.container == Container::Png { Some(1) } else { self.scripted.frames };
        let frames = self.style.frames.or(default_frames);
        let mut plan = Animation { frames: frames.unwrap_or(DEFAULT_FRAMES), drift: [0.0; 2], loops: false };
        if let Some(track) = self.scripted.track {
            plan.drift = track.map(|speed| speed * self.style.every.to_f64().unwrap_or(0.0));
        }
        if plan.frames <= 1 || pattern.population() >= LOOPED_CELLS_LIMIT || pattern.awaits_pastes() {
            return Ok(plan);
        }
        let Some(every) = self.style.every.to_u64() else { return Ok(plan) };
        let found = identify(pattern, LONGEST_LOOP, options, progress)?;
        if let (Kind::StillLife | Kind::Oscillator | Kind::Spaceship, Some(period)) = (found.kind, found.period) {
            plan.frames = frames.unwrap_or((period / num_integer::gcd(period, every)) as u32);
            if self.scripted.track.is_none() && self.scripted.centre.is_none() {
                plan.drift =
                    [found.dx, found.dy].map(|distance| distance.unwrap_or(0) as f64 * every as f64 / period as f64);
            }
            plan.loops = frames.is_none();
        }
        Ok(plan)
    }

    /// Starts again from a pattern, and hands on the number and the cells of each frame.
    fn for_each_frame(
        &self,
        universe: &mut Universe,
        start: &Pattern,
        frames: u32,
        progress: &Progress,
        mut visit: impl FnMut(u32, Cells) -> Result<()>,
    ) -> Result<()> {
        universe.replace(start.clone())?;
        for frame in 0..frames {
            progress.report(frame.into(), frames.into())?;
            if frame > 0 {
                universe.advance_or_cancel(self.style.every.clone(), &progress.cancel)?;
            }
            visit(frame, universe.pattern().cells)?;
        }
        Ok(())
    }

    pub fn write(&self, pattern: &Pattern, options: Options, progress: &Progress) -> Result<()> {
        let nothing_to_draw = || {
            let generation = grouped(&pattern.generation);
            Error::invalid(format!("there is nothing to draw: all cells are dead at generation {generation}"))
        };
        if pattern.is_dead() {
            return Err(nothing_to_draw());
        }
        let plan = self.plan(pattern, options, progress)?;
        let palette = self.style.colours.palette(&pattern.rule);
        let script = if self.style.labels { pattern.viewer_script() } else { ViewerScript::default() };
        let labels = LabelPainter::new(&script, &palette);
        let mut universe = Universe::with_options(pattern.clone(), options)?;
        let area = match self.style.area {
            Some(area) => area,
            None => {
                let mut area = None::<Rect>;
                self.for_each_frame(&mut universe, pattern, plan.frames, progress, |frame, cells| {
                    let [dx, dy] = plan.drift.map(|cells| -(cells * f64::from(frame)).round() as i128);
                    if let Some(bounds) = cells.bounds() {
                        let seen = bounds.moved(dx, dy)?;
                        area = Some(area.map_or(seen, |area| area.union(seen)));
                    }
                    Ok(())
                })?;
                with_margin(labels.widened(area.ok_or_else(nothing_to_draw)?, &pattern.generation))
            }
        };
        let mut start = self.style.viewport(area, &pattern.rule);
        if let Some(centre) = self.scripted.centre {
            start.centre_on(centre);
        }
        // A loop's first frame needs the trails of its last ones, so some laps go by unseen.
        let unseen = if plan.loops && self.style.effects { (MEMORY as u32).next_multiple_of(plan.frames) } else { 0 };
        let slant = if start.is_hexagonal() { plan.drift[1] / 2.0 } else { 0.0 };
        let pan_in =
            |frames: u32| [plan.drift[0] - slant, plan.drift[1]].map(|cells| -cells * f64::from(frames) * start.scale);
        write_atomically(&self.path, |file| {
            let seconds = self.style.seconds_per_frame;
            let inks = labels.inks();
            let mut encoder = Encoder::new(file, self.container, plan.frames, seconds, &palette, &start, &inks)?;
            let mut past = Past::default();
            self.for_each_frame(&mut universe, pattern, unseen + plan.frames, progress, |frame, cells| {
                let mut viewport = start;
                viewport.pan(pan_in(frame));
                if frame >= unseen {
                    let effects = Effects { past: Some(&past), ages: self.style.effects, trails: self.style.effects };
                    let shades = paint(&cells, &palette, &viewport, effects, self.style.grid_lines);
                    let generation = &pattern.generation + &self.style.every * (frame - unseen);
                    // Labels count from the first frame, and not from the laps before it.
                    let mut first_lap = viewport;
                    first_lap.pan(pan_in(unseen).map(|pixels| -pixels));
                    encoder.add(&shades, |put| labels.draw(&generation, &first_lap, put, progress))?;
                }
                past.push(cells);
                Ok(())
            })?;
            encoder.finish()
        })
    }
}
