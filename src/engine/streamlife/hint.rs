//! A quick look at a pattern, to tell whether it is one for StreamLife.

use super::lanes::{Axis, WINDOW_LEVEL, Way, find_bands};
use super::objection_to;
use crate::engine::kernel::{Kernel, Workspace};
use crate::pattern::Cells;
use crate::pattern::node::Node;

const SAMPLES: u128 = 128;
/// With fewer cells, HashLife soon knows every way in which the streams line up.
const LEAST_POPULATION: u128 = 2000;

/// Whether most of the cells are in flight along one axis, as the tape of a self-constructing pattern is. It need not
/// fly both ways yet, since it will once it has been reflected.
pub(in crate::engine) fn suits(kernel: &Kernel, cells: &Cells) -> bool {
    let population = cells.population();
    if objection_to(&kernel.rule).is_some() || population < LEAST_POPULATION {
        return false;
    }
    let mut workspace = Workspace::new();
    let mut bands = Vec::new();
    let mut flying = [0; Axis::ALL.len()];
    for sample in 0..SAMPLES {
        let window = window_holding(cells.occupied(), cells.frame().level, population / SAMPLES * sample);
        find_bands(kernel, &mut workspace, window.quarters().each_ref().map(Node::rows), &mut bands);
        if let Some(band) = bands.iter().find(|band| band.flies(Way::Forward) != band.flies(Way::Backward)) {
            flying[band.axis as usize] += 1;
        }
    }
    flying.iter().any(|&count| count > SAMPLES / 2)
}

/// The square of four leaves that holds a cell, given the number of cells that come before it in the tree.
fn window_holding(mut node: &Node, level: u32, mut cell: u128) -> &Node {
    for _ in WINDOW_LEVEL..level {
        for quarter in node.quarters() {
            node = quarter;
            if cell < quarter.population() {
                break;
            }
            cell -= quarter.population();
        }
    }
    node
}
