//! Tiles whose window crosses the edge of a bounded grid, or the coordinate limit.

use std::ops::Range;

use super::arena::{area_of, place_of};
use super::pass::Pass;
use super::{HALO, INTERIOR, TILE_HEIGHT};
use crate::engine::kernel::{Stride, WINDOW_HEIGHT, WINDOW_WIDTH, Window, Workspace};
use crate::geometry::{Position, Rect};
use crate::rule::Topology;

/// The part of a window that lies in a rectangle.
struct Mask {
    columns: u64,
    rows: Range<usize>,
}

impl Mask {
    fn new(window: Rect, rect: Rect) -> Self {
        let Some(part) = window.intersection(rect) else { return Self { columns: 0, rows: 0..0 } };
        let top = (part.top - window.top) as usize;
        let columns = u64::MAX >> (WINDOW_WIDTH as u64 - part.width()) << (part.left - window.left);
        Self { columns, rows: top..top + part.height() as usize }
    }

    fn row(&self, y: usize) -> u64 {
        if self.rows.contains(&y) { self.columns } else { 0 }
    }

    fn apply(&self, window: &mut Window) {
        window.0[..self.rows.start].fill(0);
        window.0[self.rows.clone()].iter_mut().for_each(|row| *row &= self.columns);
        window.0[self.rows.end..].fill(0);
    }
}

/// A position just outside the grid, and the cell of a partner tile that is seen there. Both are `(bit, row)`.
struct Ghost {
    in_window: (u8, u8),
    in_partner: (u8, u8),
}

pub(super) struct Edge {
    grid: Mask,
    within_limit: Option<Mask>,
    /// The tiles that this one sees across joined edges. They see it too.
    pub partners: Vec<Position>,
    /// For each partner.
    ghosts: Vec<Vec<Ghost>>,
}

/// The grid, with its infinite sides carried past the limit so that cells which cross it can be noticed.
fn open_extent(topology: Topology) -> Rect {
    let (extent, beyond) = (topology.extent(), Rect::EVERYTHING.grown(1 << 10));
    let Rect { left, right, .. } = if topology.width == 0 { beyond } else { extent };
    let Rect { top, bottom, .. } = if topology.height == 0 { beyond } else { extent };
    Rect { left, top, right, bottom }
}

impl Edge {
    pub fn grid_reaches(place: Position, topology: Topology) -> bool {
        area_of(place).intersection(open_extent(topology)).is_some()
    }

    pub fn of(place: Position, topology: Topology) -> Option<Box<Self>> {
        let window = area_of(place).grown(HALO as i64);
        if topology.extent().encloses(window) {
            return None;
        }
        let grid = open_extent(topology);
        let within_limit = (!Rect::EVERYTHING.encloses(window)).then(|| Mask::new(window, Rect::EVERYTHING));
        let mut edge = Self { grid: Mask::new(window, grid), within_limit, partners: Vec::new(), ghosts: Vec::new() };
        let ring = area_of(place).intersection(grid)?.grown(1);
        for outside in ring.positions().filter(|&position| topology.joins_edges() && !grid.contains(position)) {
            let Some(seen) = topology.seen_at(outside) else { continue };
            let partner = place_of(seen);
            let index = edge.partners.iter().position(|&known| known == partner).unwrap_or_else(|| {
                edge.partners.push(partner);
                edge.ghosts.push(Vec::new());
                edge.partners.len() - 1
            });
            let (left, top) = area_of(partner).corner();
            edge.ghosts[index].push(Ghost {
                in_window: ((outside.0 - window.left) as u8, (outside.1 - window.top) as u8),
                in_partner: ((seen.0 - left) as u8 + HALO as u8, (seen.1 - top) as u8),
            });
        }
        Some(Box::new(edge))
    }

    /// Advances the workspace's window within the grid. Says whether a cell has crossed the coordinate limit.
    pub fn advance(&self, pass: &Pass, workspace: &mut Workspace) -> bool {
        let planes = pass.tiles.planes;
        for (&partner, ghosts) in self.partners.iter().zip(&self.ghosts) {
            let partner = pass.tiles.at(partner);
            for (plane, window) in workspace.window[..planes].iter_mut().enumerate() {
                let rows = pass.tiles.rows(partner, plane);
                for Ghost { in_window: (x, y), in_partner: (bit, row) } in ghosts {
                    window.0[usize::from(*y)] |= (rows[usize::from(*row)] >> bit & 1) << x;
                }
            }
        }
        let rows = self.grid.rows.start.saturating_sub(1)..(self.grid.rows.end + 1).min(WINDOW_HEIGHT);
        for odd in pass.stride.parities() {
            pass.kernel.advance(workspace, rows.clone(), Stride { generations: 1, odd });
            workspace.window[..planes].iter_mut().for_each(|window| self.grid.apply(window));
        }
        self.within_limit.as_ref().is_some_and(|within| {
            let strays =
                |window: &Window| (HALO..HALO + TILE_HEIGHT).any(|y| window.0[y] & INTERIOR & !within.row(y) != 0);
            workspace.window[..planes].iter().any(strays)
        })
    }
}
