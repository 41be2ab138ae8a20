//! The settings of a picture, the view that follows from them, and a pattern as pixels for other programs to show.

use num_bigint::BigUint;

use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::{Error, Result};
use crate::support::geometry::Rect;
use crate::view::paint::paint;
use crate::view::raster::Effects;
use crate::view::texture::opaque;
use crate::view::theme::{Colours, Shade, Theme};
use crate::view::viewport::Viewport;

/// Without a size, the picture takes the shape of the pattern and stays within this.
pub(super) const DEFAULT_ROOM: [f64; 2] = [800.0, 600.0];
const LARGEST_DEFAULT_CELL: f64 = 24.0;
const LONGEST_SIDE: u32 = 16384;

pub(super) fn check_size(width: u32, height: u32) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Error::invalid("a picture is at least one pixel wide and high"));
    }
    if width.max(height) > LONGEST_SIDE {
        return Err(Error::limit(format!("the picture is past the limit of {LONGEST_SIDE} pixels along a side")));
    }
    Ok(())
}

/// The cells that a picture of these takes in.
pub(super) fn with_margin(area: Rect) -> Rect {
    area.grown(2 + (area.width().max(area.height()) / 40) as i64)
}

/// What to draw and how. Whatever is `None` is chosen to suit the pattern.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Style {
    pub area: Option<Rect>,
    pub size: Option<(u32, u32)>,
    /// Pixels for a cell.
    pub scale: Option<f64>,
    pub frames: Option<u32>,
    /// Generations between frames.
    pub every: BigUint,
    pub seconds_per_frame: f64,
    pub colours: Colours,
    pub grid_lines: bool,
    /// Colouring by age, and fading trails.
    pub effects: bool,
    /// Whether the LifeViewer labels in the pattern's comments are drawn.
    pub labels: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            area: None,
            size: None,
            scale: None,
            frames: None,
            every: 1u8.into(),
            seconds_per_frame: 0.08,
            colours: Theme::default().colours(),
            grid_lines: true,
            effects: false,
            labels: true,
        }
    }
}

impl Style {
    pub(super) fn viewport(&self, area: Rect, rule: &Rule) -> Viewport {
        let room = self.size.map_or(DEFAULT_ROOM, |(width, height)| [width.into(), height.into()]);
        let mut viewport = Viewport::new(room, 1.0, rule);
        // Whole pixels for a cell, or a power of two of cells for a pixel, so that all cells come out alike.
        let scale = viewport.scale_to_fit(area, room);
        viewport.scale = self.scale.unwrap_or(if scale >= 1.0 { scale.floor() } else { scale.log2().floor().exp2() });
        if self.size.is_none() {
            viewport.scale = viewport.scale.min(LARGEST_DEFAULT_CELL);
            viewport.size = viewport.footprint(area).1.map(|cells| (cells * viewport.scale).ceil());
        }
        viewport.place(area, viewport.size.map(|side| side / 2.0));
        viewport
    }

    /// The size of the first frame, and the size and pixels of a copy that is at most `longest_side` long.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub fn preview(&self, pattern: &Pattern, longest_side: usize) -> ([usize; 2], [usize; 2], Vec<Shade>) {
        let area = self.area.unwrap_or_else(|| with_margin(pattern.bounds().unwrap_or(Rect::centred(1, 1))));
        let full = self.viewport(area, &pattern.rule);
        let reduction = (longest_side as f64 / full.size[0].max(full.size[1])).min(1.0);
        let mut small = full;
        small.scale *= reduction;
        small.size = full.size.map(|side| (side * reduction).round().max(1.0));
        let palette = self.colours.palette(&pattern.rule);
        let pixels = paint(&pattern.cells, &palette, &small, Effects::default(), self.grid_lines);
        (full.size.map(|side| side as usize), small.size.map(|side| side as usize), pixels)
    }
}

impl Pattern {
    /// Draws `width` × `height` pixels, row by row, as four bytes each: red, green and blue in sRGB, and 255.
    ///
    /// The area is in the middle, and as large as fits with all cells alike: a whole number of pixels for a cell, up to
    /// 160, or a power of two of cells for a pixel. A rule with colours or icons of its own is drawn in those. The time
    /// follows the pixels and not the population. Fails if a side is 0 or past 16,384.
    ///
    /// ```
    /// use lifelike::{Pattern, Rect, Theme};
    ///
    /// let pattern: Pattern = "bo!".parse()?;
    /// let pixels = pattern.render(Rect { left: 0, top: 0, right: 1, bottom: 0 }, 2, 1, Theme::Paper)?;
    /// assert_eq!(pixels, [255, 255, 255, 255, 0, 0, 0, 255]);
    /// # Ok::<(), lifelike::Error>(())
    /// ```
    pub fn render(&self, area: Rect, width: u32, height: u32, theme: Theme) -> Result<Vec<u8>> {
        check_size(width, height)?;
        let style = Style { size: Some((width, height)), ..Style::default() };
        let viewport = style.viewport(area.checked()?, &self.rule);
        let palette = theme.palette(&self.rule);
        let shades = paint(&self.cells, &palette, &viewport, Effects::default(), false);
        let pixels: Vec<_> = shades.into_iter().map(|shade| opaque(palette[shade])).collect();
        Ok(pixels.into_flattened())
    }
}
