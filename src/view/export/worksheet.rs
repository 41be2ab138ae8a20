//! A grid to print and fill in with a pencil, as SVG.

use std::fmt::Write;

use crate::pattern::Pattern;
use crate::rule::Lattice;
use crate::support::error::{Error, Result};
use crate::support::geometry::Rect;

/// In millimetres. It fits within the margins of both A4 and US Letter.
const PAGE: (u64, u64) = (180, 240);
const MARGIN: u64 = 1;
/// The sides of a cell that fill the page evenly, in millimetres.
const CELLS: [u64; 5] = [10, 6, 5, 4, 3];
/// The empty cells around a start, for it to grow into.
const ROOM: u64 = 2;

/// The cells are as large as lets the pattern fit. An empty one gives a blank sheet.
pub(crate) fn worksheet(start: &Pattern) -> Result<String> {
    if start.rule.lattice() != Lattice::Square {
        return Err(Error::unsupported("a worksheet has square cells"));
    }
    let bounds = start.bounds().unwrap_or(Rect::centred(1, 1));
    let fits = |side: &u64| bounds.width() <= PAGE.0 / side - 2 * ROOM && bounds.height() <= PAGE.1 / side - 2 * ROOM;
    let Some(side) = CELLS.into_iter().find(fits) else {
        let [width, height] = [PAGE.0, PAGE.1].map(|length| length / CELLS[CELLS.len() - 1] - 2 * ROOM);
        return Err(Error::limit(format!("a worksheet holds a pattern of up to {width} × {height} cells")));
    };
    let (width, height) = (PAGE.0 + 2 * MARGIN, PAGE.1 + 2 * MARGIN);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="-{MARGIN} -{MARGIN} {width} {height}">"#
    );
    let (left, top) = ((PAGE.0 / side - bounds.width()) / 2, (PAGE.1 / side - bounds.height()) / 2);
    for ((x, y), _) in start.cells().filter(|&(_, state)| start.rule.is_alive(state)) {
        let (x, y) = ((left + x.abs_diff(bounds.left)) * side, (top + y.abs_diff(bounds.top)) * side);
        let _ = write!(svg, "\n<rect x=\"{x}\" y=\"{y}\" width=\"{side}\" height=\"{side}\" fill=\"gray\"/>");
    }
    svg += "\n<path stroke=\"black\" stroke-width=\"0.3\" stroke-linecap=\"square\" d=\"";
    svg.extend((0..=PAGE.0).step_by(side as usize).map(|x| format!("M{x} 0v{}", PAGE.1)));
    svg.extend((0..=PAGE.1).step_by(side as usize).map(|y| format!("M0 {y}h{}", PAGE.0)));
    Ok(svg + "\"/>\n</svg>\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::pattern;

    #[test]
    fn a_start_lies_in_the_middle_and_the_cells_shrink_to_hold_it() {
        let blank = worksheet(&Pattern::default()).unwrap();
        assert_eq!((blank.matches("<rect").count(), blank.matches('M').count()), (0, 19 + 25));
        assert!(worksheet(&pattern("2o$2o!")).unwrap().contains(r#"<rect x="80" y="110" width="10""#));
        assert_eq!(worksheet(&pattern("56o!")).unwrap().matches(r#"width="3""#).count(), 56);
        assert!(worksheet(&pattern("57o!")).unwrap_err().to_string().contains("56 × 76"));
    }
}
