//! Tiles whose window crosses the edge of a bounded grid, or the coordinate limit.

use std::ops::Range;

use super::layout::{HALO, INTERIOR, TILE_HEIGHT, TileRows, area_of, place_of};
use crate::engine::kernel::{Kernel, Stride, WINDOW_HEIGHT, WINDOW_WIDTH, Window, Workspace};
use crate::rule::Topology;
use crate::support::geometry::{Position, Rect};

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

/// What a tile needs to know of the edges that its window crosses.
pub(super) struct Edge {
    grid: Mask,
    /// Only where the window crosses the coordinate limit.
    within_limit: Option<Mask>,
    /// The tiles that this one sees across joined edges. They see it too.
    pub partners: Vec<Position>,
    /// For each partner.
    ghosts: Vec<Vec<Ghost>>,
}

/// The grid, with its infinite sides carried past the limit so that cells which cross it can be noticed.
fn open_extent(topology: Topology) -> Rect {
    let extent = topology.extent();
    let beyond = Rect::EVERYTHING.grown(1 << 10);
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
        if topology.joins_edges() {
            for outside in ring.positions().filter(|&position| !grid.contains(position)) {
                if let Some(seen) = topology.seen_at(outside) {
                    edge.note_ghost((outside.0 - window.left, outside.1 - window.top), seen);
                }
            }
        }
        Some(Box::new(edge))
    }

    fn note_ghost(&mut self, (x, y): Position, seen: Position) {
        let partner = place_of(seen);
        let index = self.partners.iter().position(|&known| known == partner).unwrap_or(self.partners.len());
        if index == self.partners.len() {
            self.partners.push(partner);
            self.ghosts.push(Vec::new());
        }
        let (left, top) = area_of(partner).corner();
        self.ghosts[index].push(Ghost {
            in_window: (x as u8, y as u8),
            in_partner: ((seen.0 - left) as u8 + HALO as u8, (seen.1 - top) as u8),
        });
    }

    /// Adds the cells that are seen across joined edges, given `rows_at(place, plane)`.
    pub fn add_ghosts<'a>(&self, planes: &mut [Window], rows_at: impl Fn(Position, usize) -> &'a TileRows) {
        for (&partner, ghosts) in self.partners.iter().zip(&self.ghosts) {
            for (plane, window) in planes.iter_mut().enumerate() {
                let rows = rows_at(partner, plane);
                for Ghost { in_window: (x, y), in_partner: (bit, row) } in ghosts {
                    window.0[usize::from(*y)] |= (rows[usize::from(*row)] >> bit & 1) << x;
                }
            }
        }
    }

    /// Advances the workspace's window within the grid.
    pub fn advance(&self, kernel: &Kernel, workspace: &mut Workspace, stride: Stride) {
        let rows = self.grid.rows.start.saturating_sub(1)..(self.grid.rows.end + 1).min(WINDOW_HEIGHT);
        for odd in stride.parities() {
            kernel.advance(workspace, rows.clone(), Stride { generations: 1, odd });
            for window in &mut workspace.window[..kernel.planes] {
                self.grid.apply(window);
            }
        }
    }

    /// Whether a cell of the tile lies beyond the coordinate limit.
    pub fn is_past_limit(&self, planes: &[Window]) -> bool {
        let Some(within) = &self.within_limit else { return false };
        let strays = |window: &Window| (HALO..HALO + TILE_HEIGHT).any(|y| window.0[y] & INTERIOR & !within.row(y) != 0);
        planes.iter().any(strays)
    }
}
