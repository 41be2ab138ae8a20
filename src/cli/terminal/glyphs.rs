//! Cells as characters: letters close up, then half blocks, then braille dots.

use crossterm::style::{Color, Stylize};

use crate::pattern::Pattern;
use crate::rule::Lattice;
use crate::rule::range::points_up;
use crate::support::geometry::{Position, Rect, clamped_coordinate};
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

/// The lines of a view. With a palette, states are coloured if there are several or the rule has its own colours.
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
    let (left, right) = span(centre.0, cells_across * columns as i128);
    let (top, bottom) = span(centre.1, cells_down * rows as i128);
    let raster = Raster::of_area(&pattern.cells, Rect { left, top, right, bottom }, zoom.sample_level());
    let (across, down) = zoom.samples_per_character();
    let is_coloured = (pattern.rule.states() > 2 || pattern.rule.colours().is_some()) && zoom.sample_level() == 0;
    let palette = if is_coloured { palette } else { None };
    let triangles = (pattern.rule.lattice() == Lattice::Triangular).then(|| pattern.rule.lattice_origin());
    let grid = pattern.rule.topology.extent();
    let character = |column: usize, row: usize| {
        let shade = |dx: usize, dy: usize| {
            let x = column * across + dx;
            let y = row * down + dy;
            if x < raster.columns && y < raster.rows { raster.row(y)[x] } else { 0 }
        };
        let cell = (left + column as i64, top + row as i64);
        let (glyph, ink, paper) = match zoom.0 {
            0 if !grid.contains(cell) => (' ', 0, 0),
            0 => match (triangles, shade(0, 0)) {
                (Some(origin), state) if state == 1 || (state > 1 && palette.is_some()) => {
                    (if points_up(cell, origin) { '▲' } else { '▼' }, state, 0)
                }
                (_, state) => (letter(state), state, 0),
            },
            1 => match (shade(0, 0), shade(0, 1)) {
                (0, 0) => (' ', 0, 0),
                (0, lower) => ('▄', lower, 0),
                (upper, lower) if lower == 0 || (palette.is_some() && lower != upper) => ('▀', upper, lower),
                (upper, _) => ('█', upper, 0),
            },
            _ => braille(shade),
        };
        palette.map_or_else(|| glyph.to_string(), |palette| coloured(glyph, ink, paper, palette))
    };
    (0..rows)
        .map(|row| (0..columns).map(|column| character(column, row)).collect::<String>().trim_end().to_owned())
        .collect()
}

/// The terminal's own background shows through, unless the rule asks for another.
fn coloured(glyph: char, ink: Shade, paper: Shade, palette: &Palette) -> String {
    let colour = |shade: Shade| Color::from(<(u8, u8, u8)>::from(palette[shade]));
    if paper != 0 || palette.has_own_background {
        glyph.with(colour(ink)).on(colour(paper)).to_string()
    } else if ink != 0 {
        glyph.with(colour(ink)).to_string()
    } else {
        glyph.to_string()
    }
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

    #[test]
    fn triangles_and_own_colours() {
        assert_eq!(draw(&pattern("x = 3, y = 1, rule = /2/4L\nAAC!"), (1, 0), (3, 1), Zoom(0), None), ["▼▲3"]);
        let wire = pattern("x = 1, y = 1, rule = WireWorld\nC!");
        let palette = crate::view::theme::Theme::Dark.palette(&wire.rule);
        let colour = Color::from(<(u8, u8, u8)>::from(wire.rule.colours().unwrap()[3]));
        assert_eq!(draw(&wire, (0, 0), (1, 1), Zoom(0), Some(&palette)), ['3'.with(colour).to_string()]);
    }
}
