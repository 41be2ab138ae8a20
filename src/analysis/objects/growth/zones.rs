//! Divides a pattern between its sources and the space outside them.

use crate::analysis::objects::ash::{Ash, Object};
use crate::analysis::objects::clusters::{REACH, clusters};
use crate::analysis::objects::shape::{Cell, Shape, bounds, sorted};
use crate::analysis::objects::track::Track;
use crate::support::geometry::Rect;

/// More clusters of active cells than this are taken for one source, without trying.
const MOST_SPLIT_CLUSTERS: usize = 1000;

/// A box around some activity that holds the whole of any object that takes part in it, or that stays beside it.
pub(super) fn zone_around(activity: Track, objects: &[Object]) -> Track {
    let tracks = || objects.iter().map(Object::track);
    let sizes =
        tracks().filter(|track| track.meets(&activity)).map(|track| track.bounds.width().max(track.bounds.height()));
    let mut zone = Track { bounds: activity.bounds.grown(sizes.max().unwrap_or(0) as i64 + REACH), ..activity };
    loop {
        let companions = tracks().filter(|track| track.velocity == zone.velocity && track.meets(&zone));
        let bounds = companions.map(|track| track.bounds).fold(zone.bounds, Rect::union);
        if bounds == zone.bounds {
            return zone;
        }
        zone.bounds = bounds;
    }
}

/// The unsettled cells in a zone and the objects that will ever be near it, which are taken from those `outside`.
pub(super) fn take_source(zone: Track, ash: &Ash, outside: &mut Vec<Object>) -> Shape {
    let unsettled = ash.unsettled().into_iter().filter(|cell| zone.bounds.contains(cell.position()));
    let objects = outside.extract_if(.., |object| object.track().meets(&zone));
    sorted(unsettled.chain(objects.flat_map(|object| object.cells_at(0))))
}

pub(super) fn gap_between(a: Rect, b: Rect) -> i64 {
    (a.left - b.right).max(b.left - a.right).max(a.top - b.bottom).max(b.top - a.bottom)
}

/// Divides cells into parts whose boxes are more than `gap` apart.
pub(super) fn split(shape: &[Cell], gap: i64) -> Vec<Shape> {
    let clusters = clusters(shape).into_shapes();
    if clusters.len() > MOST_SPLIT_CLUSTERS {
        return vec![shape.to_vec()];
    }
    let mut parts: Vec<(Rect, Shape)> = Vec::new();
    for mut cells in clusters {
        let mut area = bounds(&cells);
        while let Some(index) = parts.iter().position(|(other, _)| gap_between(area, *other) <= gap) {
            let (other_area, other_cells) = parts.swap_remove(index);
            area = area.union(other_area);
            cells.extend(other_cells);
        }
        parts.push((area, cells));
    }
    parts.into_iter().map(|(_, cells)| sorted(cells)).collect()
}
