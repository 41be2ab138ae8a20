//! Pictures and animations: PNG, APNG and GIF.

use std::io::Write;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::raster::{Effects, Past, Raster};
use super::theme::{BACKGROUND, GRID_LINE, MEMORY, Palette, Shade, Theme};
use super::viewport::Viewport;
use crate::analysis::greatest_common_divisor;
use crate::analysis::identify::{Kind, identify};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::format::{check_destination, write_atomically};
use crate::geometry::Rect;
use crate::pattern::{Cells, Pattern};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::text::grouped;
use crate::universe::Universe;

const LONGEST_SIDE: u32 = 16384;
const MOST_FRAMES: u32 = 10_000;
/// For a pattern that is not found to repeat within `LONGEST_LOOP` generations.
const DEFAULT_FRAMES: u32 = 100;
const LONGEST_LOOP: u64 = 1024;
/// Without a size, the picture takes the shape of the pattern and stays within this.
const DEFAULT_ROOM: [f64; 2] = [800.0, 600.0];
const LARGEST_DEFAULT_CELL: f64 = 24.0;

/// Paints a view, one shade for each pixel.
pub(crate) fn paint(cells: &Cells, rule: &Rule, viewport: &Viewport, effects: Effects, grid_lines: bool) -> Vec<Shade> {
    let raster = Raster::of_view(cells, rule, viewport, effects);
    let [width, height] = viewport.size.map(|side| side as usize);
    let side = raster.sample_pixels(viewport);
    let grid_lines = grid_lines && viewport.grid_strength() > 0.0;
    // The sample at a pixel, and whether the pixel is its first.
    let locate = |pixel: usize, origin: f64| {
        let distance = pixel as f64 + 0.5 - origin;
        ((distance / side).floor() as isize as usize, distance.rem_euclid(side) < 1.0)
    };
    let mut pixels = vec![BACKGROUND; width * height];
    for (y, line) in pixels.chunks_mut(width).enumerate() {
        let (row, on_top_edge) = locate(y, viewport.screen_from_cell(raster.origin)[1]);
        if row >= raster.rows {
            continue;
        }
        let left = viewport.screen_from_cell(raster.cell_of(0, row))[0];
        for (x, pixel) in line.iter_mut().enumerate() {
            let (column, on_left_edge) = locate(x, left);
            let shade = raster.row(row).get(column).copied().unwrap_or(BACKGROUND);
            *pixel = if grid_lines && (on_top_edge || on_left_edge) { GRID_LINE } else { shade };
        }
    }
    pixels
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Container {
    Png,
    Apng,
    Gif,
}

/// What to draw and how. Whatever is `None` is chosen to suit the pattern.
#[derive(Clone)]
pub(crate) struct Style {
    pub area: Option<Rect>,
    pub size: Option<(u32, u32)>,
    /// Pixels for a cell.
    pub scale: Option<f64>,
    pub frames: Option<u32>,
    /// Generations between frames.
    pub every: BigUint,
    pub seconds_per_frame: f64,
    pub theme: Theme,
    pub grid_lines: bool,
    /// Colouring by age, and fading trails.
    pub effects: bool,
}

impl Default for Style {
    fn default() -> Self {
        let (every, theme) = (1u8.into(), Theme::default());
        Self {
            area: None,
            size: None,
            scale: None,
            frames: None,
            every,
            seconds_per_frame: 0.08,
            theme,
            grid_lines: true,
            effects: false,
        }
    }
}

pub(crate) struct Export {
    path: PathBuf,
    container: Container,
    style: Style,
}

/// How an animation goes.
struct Plan {
    frames: u32,
    /// How far the camera moves in a frame, in cells.
    drift: [f64; 2],
    loops: bool,
}

impl Export {
    pub fn new(path: &Path, style: Style) -> Result<Self> {
        let container = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("png") => Container::Png,
            Some("apng") => Container::Apng,
            Some("gif") => Container::Gif,
            _ => return Err(Error::invalid("a picture's name ends in .png, .apng or .gif").in_file(path)),
        };
        if style.size.is_some_and(|(width, height)| width.max(height) > LONGEST_SIDE) {
            return Err(Error::limit(format!("the picture is past the limit of {LONGEST_SIDE} pixels along a side")));
        }
        if style.frames.is_some_and(|frames| frames > MOST_FRAMES) {
            return Err(Error::limit(format!("the animation is past the limit of {MOST_FRAMES} frames")));
        }
        check_destination(path)?;
        Ok(Self { path: path.to_owned(), container, style })
    }

    /// An oscillator or a ship gets whole periods, and the camera flies with a ship, so that the loop has no seam.
    fn plan(&self, pattern: &Pattern, options: Options, progress: &Progress) -> Result<Plan> {
        let frames = self.style.frames.or((self.container == Container::Png).then_some(1));
        let mut plan = Plan { frames: frames.unwrap_or(DEFAULT_FRAMES), drift: [0.0; 2], loops: false };
        let Some(every) = self.style.every.to_u64().filter(|_| plan.frames > 1 && pattern.population() < 1 << 16)
        else {
            return Ok(plan);
        };
        let found = identify(pattern, LONGEST_LOOP, options, progress)?;
        if let (Kind::StillLife | Kind::Oscillator | Kind::Spaceship, Some(period)) = (found.kind, found.period) {
            plan.frames = frames.unwrap_or((period / greatest_common_divisor(period, every)) as u32);
            plan.drift =
                [found.dx, found.dy].map(|distance| distance.unwrap_or(0) as f64 * every as f64 / period as f64);
            plan.loops = frames.is_none();
        }
        Ok(plan)
    }

    fn viewport(&self, area: Rect, rule: &Rule) -> Viewport {
        let room = self.style.size.map_or(DEFAULT_ROOM, |(width, height)| [width.into(), height.into()]);
        let mut viewport = Viewport::new(room, 1.0, rule);
        // Whole pixels for a cell, or a power of two of cells for a pixel, so that all cells come out alike.
        let scale = viewport.scale_to_fit(area, room);
        viewport.scale =
            self.style.scale.unwrap_or(if scale >= 1.0 { scale.floor() } else { scale.log2().floor().exp2() });
        if self.style.size.is_none() {
            viewport.scale = viewport.scale.min(LARGEST_DEFAULT_CELL);
            viewport.size = viewport.footprint(area).1.map(|cells| (cells * viewport.scale).ceil());
        }
        viewport.place(area, viewport.size.map(|side| side / 2.0));
        viewport
    }

    pub fn write(&self, pattern: &Pattern, options: Options, progress: &Progress) -> Result<()> {
        let Some(first_bounds) = pattern.bounds() else {
            let generation = grouped(&pattern.generation);
            return Err(Error::invalid(format!(
                "there is nothing to draw: all cells are dead at generation {generation}"
            )));
        };
        let plan = self.plan(pattern, options, progress)?;
        let mut universe = Universe::with_options(pattern.clone(), options)?;
        let film = |universe: &mut Universe, frames: u32, visit: &mut dyn FnMut(u32, Cells) -> Result<()>| {
            universe.replace(pattern.clone())?;
            (0..frames).try_for_each(|frame| {
                progress.report(frame.into(), frames.into())?;
                universe.advance_or_cancel(&self.style.every * u8::from(frame > 0), &progress.cancel)?;
                visit(frame, universe.pattern().cells)
            })
        };
        let area = match self.style.area {
            Some(area) => area,
            None => {
                let mut area = first_bounds;
                film(&mut universe, plan.frames, &mut |frame, cells| {
                    let [dx, dy] = plan.drift.map(|cells| -(cells * f64::from(frame)).round() as i128);
                    area = cells.bounds().map_or(Ok(area), |bounds| bounds.moved(dx, dy))?.union(area);
                    Ok(())
                })?;
                area.grown(2 + (area.width().max(area.height()) / 40) as i64)
            }
        };
        let start = self.viewport(area, &pattern.rule);
        // A loop's first frame needs the trails of its last ones, so some laps go by unseen.
        let unseen = if plan.loops && self.style.effects { (MEMORY as u32).next_multiple_of(plan.frames) } else { 0 };
        let slant = if start.is_hexagonal() { plan.drift[1] / 2.0 } else { 0.0 };
        write_atomically(&self.path, |file| {
            let mut encoder =
                Encoder::new(file, self, start.size, plan.frames, &self.style.theme.palette(&pattern.rule))?;
            let mut past = Past::default();
            film(&mut universe, unseen + plan.frames, &mut |frame, cells| {
                let mut viewport = start;
                viewport
                    .pan([plan.drift[0] - slant, plan.drift[1]].map(|cells| -cells * f64::from(frame) * start.scale));
                if frame >= unseen {
                    let effects = Effects { past: Some(&past), ages: self.style.effects, trails: self.style.effects };
                    encoder.add(&paint(&cells, &pattern.rule, &viewport, effects, self.style.grid_lines))?;
                }
                past.push(cells);
                Ok(())
            })?;
            encoder.finish()
        })
    }
}

enum Encoder<'a> {
    Png(png::Writer<&'a mut dyn Write>),
    Gif { encoder: gif::Encoder<&'a mut dyn Write>, blank: gif::Frame<'static> },
}

impl<'a> Encoder<'a> {
    fn new(file: &'a mut dyn Write, export: &Export, size: [f64; 2], frames: u32, palette: &Palette) -> Result<Self> {
        let ([width, height], colours) = (size.map(|side| side as u16), palette.0.as_flattened());
        // Browsers slow a GIF down if it asks for less than two hundredths.
        let hundredths = ((export.style.seconds_per_frame * 100.0).round() as u16).max(2);
        if export.container == Container::Gif {
            let mut encoder = gif::Encoder::new(file, width, height, colours).map_err(Error::io)?;
            encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::io)?;
            return Ok(Self::Gif {
                encoder,
                blank: gif::Frame { width, height, delay: hundredths, ..gif::Frame::default() },
            });
        }
        let mut encoder = png::Encoder::new(file, width.into(), height.into());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(colours.to_vec());
        if frames > 1 {
            encoder
                .set_animated(frames, 0)
                .and_then(|()| encoder.set_frame_delay(hundredths, 100))
                .map_err(Error::io)?;
        }
        Ok(Self::Png(encoder.write_header().map_err(Error::io)?))
    }

    fn add(&mut self, pixels: &[Shade]) -> Result<()> {
        match self {
            Self::Png(writer) => writer.write_image_data(pixels).map_err(Error::io),
            Self::Gif { encoder, blank } => {
                encoder.write_frame(&gif::Frame { buffer: pixels.into(), ..blank.clone() }).map_err(Error::io)
            }
        }
    }

    fn finish(self) -> Result<()> {
        match self {
            Self::Png(writer) => writer.finish().map_err(Error::io),
            Self::Gif { encoder, .. } => encoder.into_inner().map(drop).map_err(Error::io),
        }
    }
}
