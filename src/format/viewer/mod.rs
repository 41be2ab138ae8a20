//! The commands that forum patterns carry for Chris Rowett's LifeViewer, between `[[` and `]]` in their comments.

mod clip;
mod commands;
mod opening;
mod parse;
mod paste_parser;
#[cfg(test)]
mod paste_tests;
mod paste_writer;
mod pastes;
mod rebase;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::pattern::Pattern;
use crate::support::geometry::{Position, clamped_coordinate};
pub(super) use opening::open;
pub(crate) use pastes::Pastes;
pub(super) use rebase::rebased;
pub(crate) use rebase::{labels_within, with_labels_moved};

/// These change the cells, so a program that skips them runs another pattern.
const CHANGING_CELLS: [&str; 16] = [
    "PASTE",
    "PASTET",
    "PASTEDELTA",
    "PASTEMODE",
    "RLE",
    "RECIPE",
    "RANDOMIZE",
    "RANDOMIZE2",
    "RANDWIDTH",
    "RANDHEIGHT",
    "RANDFILL",
    "RANDSEED",
    "XOFFSET",
    "YOFFSET",
    "KILLGLIDERS",
    "REVERSESTART",
];

/// In pixels. Smaller text is a smudge, and is not drawn.
const SMALLEST_TEXT: f64 = 4.0;
/// A label grows with the zoom up to so many times its nominal size.
const MOST_GROWTH: f64 = 3.0;

/// A point of the plane: a cell, and how far from its middle, at most half a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub cell: Position,
    pub offset: [f64; 2],
}

impl Spot {
    pub fn plus(self, cells: [f64; 2]) -> Self {
        let offset = [0, 1].map(|axis| self.offset[axis] + cells[axis]);
        let moved = |from: i64, by: f64| clamped_coordinate(i128::from(from).saturating_add(by.round() as i128));
        let cell = (moved(self.cell.0, offset[0]), moved(self.cell.1, offset[1]));
        Self { cell, offset: offset.map(|offset| offset - offset.round()) }
    }
}

/// The generations in which a label shows, counted from the script's start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub from: f64,
    pub to: f64,
    /// How many generations it takes to appear, and to go.
    pub fade: f64,
}

/// Text on the board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    /// It may have several lines.
    pub text: String,
    /// The middle of its first line, when it first shows.
    pub spot: Spot,
    /// The pixels a cell at which it is `size` pixels high.
    pub zoom: f64,
    pub size: f64,
    pub alpha: f64,
    /// `None` leaves it to the theme.
    pub colour: Option<[u8; 3]>,
    /// In cells a generation.
    pub track: [f64; 2],
    pub span: Option<Interval>,
}

/// How a label looks at one generation and zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ShownLabel {
    pub spot: Spot,
    /// The height of a line, in pixels.
    pub size: f64,
    pub alpha: f64,
}

impl Label {
    /// `elapsed` is from [`ViewerScript::elapsed`], and `scale` is in pixels a cell. `None` if the label does not show.
    pub fn shown(&self, elapsed: f64, scale: f64) -> Option<ShownLabel> {
        let size = self.size * (scale / self.zoom).min(MOST_GROWTH);
        let mut alpha = self.alpha;
        let mut age = elapsed;
        if let Some(Interval { from, to, fade }) = self.span {
            let from_nearer_end = (elapsed - from).min(to - elapsed) + 1.0;
            alpha *= (from_nearer_end / fade.max(1.0)).clamp(0.0, 1.0);
            age -= from;
        }
        let spot = self.spot.plus(self.track.map(|speed| speed * age));
        (size >= SMALLEST_TEXT && alpha > 0.0).then_some(ShownLabel { spot, size, alpha })
    }
}

/// The view that a pattern opens in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OpeningView {
    /// In pixels a cell.
    pub zoom: Option<f64>,
    /// What is in the middle at the script's start. It is set whenever `zoom` is.
    pub centre: Option<Spot>,
    pub grid: Option<bool>,
    /// Whether the view goes on fitting the pattern as it runs.
    pub autofit: bool,
    /// How far the camera moves in a generation, in cells.
    pub track: Option<[f64; 2]>,
}

/// How a pattern runs. Generations count from the script's start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Playback {
    pub autostart: bool,
    pub steps_per_second: Option<f64>,
    /// Generations a step.
    pub step: Option<u64>,
    pub start_from: Option<u64>,
    pub stop_after: Option<u64>,
    pub loop_after: Option<u64>,
}

/// All that a pattern's comments ask of a viewer.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ViewerScript {
    /// The generation that the pattern had in its file.
    pub start: BigUint,
    pub labels: Vec<Label>,
    pub view: OpeningView,
    pub playback: Playback,
    /// The names of the commands that have no effect here, each once.
    pub skipped: Vec<String>,
}

impl ViewerScript {
    /// The generations from the script's start to this one.
    pub fn elapsed(&self, generation: &BigUint) -> f64 {
        generations_between(&self.start, generation)
    }

    /// How far `STARTFROM` takes a pattern that is at this generation.
    pub fn head_start(&self, generation: &BigUint) -> BigUint {
        let opening = self.playback.start_from.map(|generations| &self.start + generations);
        opening.filter(|opening| opening > generation).map_or(BigUint::ZERO, |opening| opening - generation)
    }
}

fn generations_between(start: &BigUint, end: &BigUint) -> f64 {
    let length = |difference: BigUint| difference.to_f64().unwrap_or(f64::MAX).min(1e30);
    if end >= start { length(end - start) } else { -length(start - end) }
}

pub(super) fn has_commands(comments: &[String]) -> bool {
    comments.iter().any(|comment| comment.contains("[["))
}

/// A quick look, which may say yes of a script that changes no cells.
fn speaks_of_cells(comments: &[String]) -> bool {
    let signs = ["PASTE", "RANDOMIZE", "OFFSET", "KILLGLIDERS", "REVERSESTART"];
    has_commands(comments) && comments.iter().any(|comment| signs.iter().any(|sign| comment.contains(sign)))
}

impl Pattern {
    /// Reads the LifeViewer commands in the comments. It takes time, so keep the result while the notes stay the same.
    pub(crate) fn viewer_script(&self) -> ViewerScript {
        if !has_commands(&self.notes.comments) {
            return ViewerScript::default();
        }
        parse::script(&self.notes.comments.join("\n"), &self.notes.anchor.clone().unwrap_or_default())
    }
}
