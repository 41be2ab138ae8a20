//! Cells as characters: letters close up, then half blocks, then braille dots.

use crossterm::style::{Color, Stylize};

use crate::geometry::{Position, Rect, clamped_coordinate};
use crate::pattern::Pattern;
use crate::view::raster::Raster;
use crate::view::theme::{Palette, Shade};

/// 0 is letters and 1 is half blocks. From 2 on it is braille, with a dot twice as wide at each step.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Zoom(u32);

impl Zoom {
    pub const LETTERS: Self = Self(0);
    const FURTHEST: u32 = 58;

    pub fn further(self) -> Self {
        Self((self.0 + 1).min(Self::FURTHEST))
    }

    pub fn closer(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// The closest zoom at which an area fits so many columns and rows of characters.
    pub fn fitting(area: Rect, (columns, rows): (usize, usize)) -> Self {
        let fits = |zoom: &Self| {
            let (across, down) = zoom.cells_per_character();
            i128::from(area.width()) <= across * columns as i128 && i128::from(area.height()) <= down * rows as i128
        };
        (0..Self::FURTHEST).map(Self).find(fits).unwrap_or(Self(Self::FURTHEST))
    }

    fn samples_per_character(self) -> (usize, usize) {
        [(1, 1), (1, 2), (2, 4)][self.0.min(2) as usize]
    }

    fn sample_level(self) -> u32 {
        self.0.saturating_sub(2)
    }

    pub fn cells_per_character(self) -> (i128, i128) {
        let (across, down) = self.samples_per_character();
        ((across as i128) << self.sample_level(), (down as i128) << self.sample_level())
    }
}

/// The lines of a view. With a palette, the states of a rule that has several are coloured.
pub(super) fn draw(
    pattern: &Pattern,
    centre: Position,
    (columns, rows): (usize, usize),
    zoom: Zoom,
    palette: Option<&Palette>,
) -> Vec<String> {
    let (cells_across, cells_down) = zoom.cells_per_character();
    let span = |middle: i64, cells: i128| {
        let first = i128::from(middle) - cells / 2;
        (clamped_coordinate(first), clamped_coordinate(first + cells.max(1) - 1))
    };
    let ((left, right), (top, bottom)) =
        (span(centre.0, cells_across * columns as i128), span(centre.1, cells_down * rows as i128));
    let raster = Raster::of_area(&pattern.cells, &pattern.rule, Rect { left, top, right, bottom }, zoom.sample_level());
    let (across, down) = zoom.samples_per_character();
    let palette = palette.filter(|_| pattern.rule.states() > 2 && zoom.sample_level() == 0);
    let grid = pattern.rule.topology.extent();
    let character = |column: usize, row: usize| {
        let shade = |dx: usize, dy: usize| {
            let (x, y) = (column * across + dx, row * down + dy);
            if x < raster.columns && y < raster.rows { raster.row(y)[x] } else { 0 }
        };
        let (glyph, ink, paper) = match zoom.0 {
            0 if !grid.contains((left + column as i64, top + row as i64)) => (' ', 0, 0),
            0 => (letter(shade(0, 0)), shade(0, 0), 0),
            1 => match (shade(0, 0), shade(0, 1)) {
                (0, 0) => (' ', 0, 0),
                (0, lower) => ('▄', lower, 0),
                (upper, lower) if lower == 0 || (palette.is_some() && lower != upper) => ('▀', upper, lower),
                (upper, _) => ('█', upper, 0),
            },
            _ => braille(shade),
        };
        let Some(palette) = palette.filter(|_| ink != 0) else { return glyph.to_string() };
        let colour = |shade: Shade| Color::from(<(u8, u8, u8)>::from(palette[shade]));
        if paper == 0 { glyph.with(colour(ink)) } else { glyph.with(colour(ink)).on(colour(paper)) }.to_string()
    };
    (0..rows)
        .map(|row| (0..columns).map(|column| character(column, row)).collect::<String>().trim_end().to_owned())
        .collect()
}

/// States above 1 show as their digit, then as a small letter, then as `+`.
fn letter(shade: Shade) -> char {
    match shade {
        0 => '.',
        1 => 'O',
        _ => char::from_digit(shade.into(), 36).unwrap_or('+'),
    }
}

/// The glyph takes the colour of its lowest state.
fn braille(shade: impl Fn(usize, usize) -> Shade) -> (char, Shade, Shade) {
    const DOTS: [(usize, usize); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let shades = DOTS.map(|(x, y)| shade(x, y));
    let dots = shades.iter().rev().fold(0, |dots, &shade| dots << 1 | u32::from(shade != 0));
    let ink = shades.into_iter().filter(|&shade| shade != 0).min();
    ink.map_or((' ', 0, 0), |ink| (char::from_u32(0x2800 + dots).unwrap_or('?'), ink, 0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::pattern;

    #[test]
    fn a_glider_at_each_zoom() {
        let drawn = |zoom, size| draw(&pattern("bo$2bo$3o!"), (2, 2), size, Zoom(zoom), None);
        assert_eq!(drawn(0, (4, 4)), [".O..", "..O.", "OOO.", "...."]);
        assert_eq!(drawn(1, (4, 2)), [" ▀▄", "▀▀▀"]);
        assert_eq!(drawn(2, (2, 1)), ["⠬⠆"]);
        assert_eq!(draw(&pattern("x = 3, y = 1, rule = /2/4\nABC!"), (1, 0), (3, 1), Zoom(0), None), ["O23"]);
    }
}
