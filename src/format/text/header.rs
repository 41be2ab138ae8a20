//! The lines that announce a pattern, and so end whatever came before it.

use super::source::{Line, strip_prefix_ignoring_case};
use crate::format::rle::header::header_in;

/// The format that a line is the header of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Header {
    Life,
    Macrocell,
    MCell,
    Rle,
}

impl Header {
    pub fn of(line: &Line) -> Option<Self> {
        let life_version = strip_prefix_ignoring_case(line.text, "#Life").map(str::trim_start);
        if life_version.is_some_and(|version| version.starts_with("1.0")) {
            Some(Self::Life)
        } else if line.text.starts_with("[M2]") {
            Some(Self::Macrocell)
        } else if line.after_tag("#MCell").is_some() || line.after_tag("#MCLife").is_some() {
            // MCell was called MCLife at first.
            Some(Self::MCell)
        } else if header_in(line).is_some() {
            Some(Self::Rle)
        } else {
            None
        }
    }
}

pub(crate) fn starts_pattern(line: &Line) -> bool {
    Header::of(line).is_some()
}
