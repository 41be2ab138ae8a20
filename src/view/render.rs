//! A pattern as pixels, for other programs to show.

use super::paint::paint;
use super::raster::Effects;
use super::style::{Style, check_size};
use super::texture::opaque;
use super::theme::Theme;
use crate::pattern::Pattern;
use crate::support::error::Result;
use crate::support::geometry::Rect;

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
