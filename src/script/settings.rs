//! What Golly keeps for a layer besides its pattern and its view. Clones share it.

use std::path::PathBuf;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::algorithm::Algorithm;
use super::camera::Camera;
use crate::editor::Editor;
use crate::support::geometry::Rect;
use crate::view::theme::Rgb;

/// A step of any higher power is past the limit on generations too.
const HIGHEST_EXPONENT: i32 = 1000;

/// The generations in a step, as Golly counts them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Step {
    pub base: u32,
    /// Below 0, a step is one generation.
    pub exponent: i32,
}

impl Step {
    fn of(size: &BigUint, algorithm: Algorithm) -> Self {
        match size.to_u32() {
            Some(1) => Self { base: algorithm.default_base(), exponent: 0 },
            Some(base) if !base.is_power_of_two() => Self { base, exponent: 1 },
            _ => Self { base: 2, exponent: size.bits() as i32 - 1 },
        }
    }

    pub fn size(self) -> BigUint {
        BigUint::from(self.base).pow(self.exponent.clamp(0, HIGHEST_EXPONENT) as u32)
    }
}

/// How a layer was when the script last ran it from its start.
#[derive(Clone, Copy)]
pub(super) struct AtStart {
    pub pattern_id: u64,
    pub algorithm: Algorithm,
    pub step: Step,
    pub selection: Option<Rect>,
    pub camera: Camera,
}

/// The settings of a layer.
#[derive(Clone)]
pub(super) struct Settings {
    pub algorithm: Algorithm,
    pub step: Step,
    pub at_start: Option<AtStart>,
    /// In place of the document's title, and of its file.
    pub name: Option<String>,
    pub path: Option<PathBuf>,
    /// One for each state, in place of the theme's.
    pub colours: Option<Vec<Rgb>>,
}

impl Settings {
    /// As for a pattern that has just been made or opened.
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            step: Step::of(&1u8.into(), algorithm),
            at_start: None,
            name: None,
            path: None,
            colours: None,
        }
    }

    /// As if Golly had just been started on the document.
    pub fn of(editor: &Editor) -> Self {
        let algorithm = Algorithm::QuickLife.after_meeting(editor.pattern().rule, editor.path());
        Self { step: Step::of(&editor.pace.step_size(), algorithm), ..Self::new(algorithm) }
    }

    /// Another algorithm starts with its own step and colours.
    pub fn switch_to(&mut self, algorithm: Algorithm) {
        if algorithm != self.algorithm {
            *self = Self {
                at_start: self.at_start,
                name: self.name.take(),
                path: self.path.take(),
                ..Self::new(algorithm)
            };
        }
    }
}
