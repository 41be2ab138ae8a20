//! Shows what lies across the seams of a grid whose edges are joined, so that an object on a seam is seen whole.

use hashbrown::HashSet;

use super::shape::{Cell, Shape, index_at};
use crate::rule::Topology;
use crate::rule::topology::Surface;
use crate::support::geometry::{Position, Rect};

/// How far beyond a seam cells are shown, if the grid is so large.
const MARGIN: i64 = 128;
/// Space beyond a seam is looked at in squares of this side, and only beside one that has cells.
const SQUARE: i64 = 16;

/// The cell of the grid that is seen at a position, up to one length of the grid away.
pub(super) fn home_of(topology: Topology, (x, y): Position) -> Option<Position> {
    let grid = topology.extent();
    let is_beside = !(grid.left..=grid.right).contains(&x);
    let is_above_or_below = !(grid.top..=grid.bottom).contains(&y);
    let reflected = |at: i64| if at < grid.left { 2 * grid.left - 1 - at } else { 2 * grid.right + 1 - at };
    match topology.surface {
        // Too few cells meet at these corners to lay them flat.
        Surface::Cross | Surface::Sphere if is_beside && is_above_or_below => None,
        Surface::Sphere if is_beside => Some((y, reflected(x))),
        Surface::Sphere if is_above_or_below => Some((reflected(y), x)),
        _ => topology.seen_at((x, y)),
    }
}

/// The cells of a grid, and copies of those that continue them beyond its seams.
pub(super) fn unfolded(cells: Shape, topology: Topology) -> Shape {
    if !topology.joins_edges() {
        return cells;
    }
    let grid = topology.extent();
    let shown = grid.grown(grid.width().min(grid.height()).min(MARGIN as u64) as i64);
    let square_of = |cell: &Cell| (cell.x.div_euclid(SQUARE), cell.y.div_euclid(SQUARE));
    let is_near_edge = |cell: &&Cell| !grid.encloses(Rect::spanning(cell.position(), cell.position()).grown(SQUARE));
    let mut occupied: Vec<_> = cells.iter().filter(is_near_edge).map(square_of).collect();
    let mut visited = HashSet::new();
    let mut copies = Vec::new();
    while let Some(square) = occupied.pop() {
        for (column, row) in Rect::spanning(square, square).grown(1).positions() {
            if !visited.insert((column, row)) {
                continue;
            }
            let corner = (column * SQUARE, row * SQUARE);
            let earlier_copies = copies.len();
            for (x, y) in Rect::spanning(corner, (corner.0 + SQUARE - 1, corner.1 + SQUARE - 1)).positions() {
                if shown.contains((x, y))
                    && !grid.contains((x, y))
                    && let Some(index) = home_of(topology, (x, y)).and_then(|home| index_at(&cells, home))
                {
                    copies.push(Cell { y, x, state: cells[index].state });
                }
            }
            if copies.len() > earlier_copies {
                occupied.push((column, row));
            }
        }
    }
    copies.extend(cells);
    copies.sort_unstable();
    copies
}
