//! Colours: the themes, and the palettes that they make for a rule.

mod palette;

use serde::{Deserialize, Serialize};

use crate::rule::Rule;
pub(crate) use crate::rule::appearance::Rgb;
pub(crate) use palette::{
    BACKGROUND, FIRST_AGE, FIRST_TRAIL, FLOATING, GRID_LINE, MEMORY, Palette, Shade, shade_of_density,
};
pub(super) use palette::{FIRST_DENSITY, contrast, distance, shade_of_colour};

/// A set of colours that goes by a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Theme {
    /// Turquoise on near black.
    #[default]
    Dark,
    /// Dark blue on cream.
    Light,
    /// Black on white.
    Paper,
    /// Orange on near black.
    Ember,
    /// Colours that stay apart with the common kinds of colour blindness.
    ColourBlind,
}

/// What a theme chooses. Users may choose their own.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Colours {
    pub background: Rgb,
    pub alive: Rgb,
    pub newborn: Rgb,
    pub old: Rgb,
    pub trail: Rgb,
    /// The first and the last dying state of a Generations rule.
    pub dying: [Rgb; 2],
    /// Selections, pastes and the interface.
    pub accent: Rgb,
    /// Marks the cells that are about to be born, and those about to die.
    pub birth: Rgb,
    pub death: Rgb,
}

const fn rgb(hex: u32) -> Rgb {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

pub(crate) fn mix(from: Rgb, to: Rgb, amount: f32) -> Rgb {
    [0, 1, 2].map(|channel| (f32::from(from[channel]) * (1.0 - amount) + f32::from(to[channel]) * amount).round() as u8)
}

impl Theme {
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub(crate) const ALL: [Self; 5] = [Self::Dark, Self::Light, Self::Paper, Self::Ember, Self::ColourBlind];

    pub(crate) fn colours(self) -> Colours {
        // The colour-blind theme is drawn from Masataka Okabe and Kei Ito's palette.
        #[rustfmt::skip]
        let [background, alive, newborn, old, trail, fresh, spent, accent, birth, death] = match self {
            Self::Dark => [0x0D1117, 0x7FE3D0, 0xE6FFF9, 0x38B2C4, 0x1D3355, 0x6F8CF0, 0x35275E, 0x5AA9FF, 0x4FD67A, 0xF2645A],
            Self::Light => [0xF6F4EE, 0x1F4E6B, 0x1794A8, 0x22304F, 0xC4D6E4, 0xE08A3C, 0xF0DCB8, 0x1C6FD1, 0x1C9A4C, 0xD8453B],
            Self::Paper => [0xFFFFFF, 0x000000, 0x000000, 0x000000, 0xDDDDDD, 0x777777, 0xDDDDDD, 0x1C6FD1, 0x1C9A4C, 0xD8453B],
            Self::Ember => [0x140C0A, 0xFFB347, 0xFFF3C4, 0xF0742B, 0x64201A, 0xD9402A, 0x42141A, 0xFF9E5E, 0x8FD65A, 0xB0306A],
            Self::ColourBlind => [0x101214, 0x56B4E9, 0xFFFFFF, 0x56B4E9, 0x3A4048, 0xE69F00, 0x4A3408, 0xF0E442, 0xF0E442, 0xD55E00],
        }
        .map(rgb);
        Colours { background, alive, newborn, old, trail, dying: [fresh, spent], accent, birth, death }
    }

    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Dark => "Dark",
            Self::Light => "Light",
            Self::Paper => "Paper",
            Self::Ember => "Ember",
            Self::ColourBlind => "Colour-blind safe",
        }
    }

    pub(crate) fn palette(self, rule: &Rule) -> Palette {
        self.colours().palette(rule)
    }
}

impl Colours {
    pub fn is_dark(self) -> bool {
        is_dark(self.background)
    }

    /// White or black, whichever stands out from the background.
    fn ink(self) -> Rgb {
        if self.is_dark() { [255; 3] } else { [0; 3] }
    }
}

/// From 0 to 1, as the eye sees it.
fn luminance(colour: Rgb) -> f32 {
    let [red, green, blue] = colour.map(|channel| (f32::from(channel) / 255.0).powf(2.2));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// Whether white stands out from a colour more than black does.
fn is_dark(colour: Rgb) -> bool {
    luminance(colour) < 0.18
}
