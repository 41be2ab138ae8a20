//! The present generation as linked tiles, and what can be told about it without copying it out.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use hashbrown::HashMap;

use super::edge::Edge;
use super::layout::{HALO, SELF, TILE_HEIGHT, TileRows, area_of};
use crate::engine::slab::Slab;
use crate::support::geometry::{Position, Rect};

/// The tile that stays empty and stands in for every missing neighbour.
pub(super) const VOID: u32 = 0;

/// All about a tile but its cells.
#[derive(Default)]
pub(super) struct Tile {
    /// The tile in each direction.
    pub links: [u32; 9],
    /// Counted in tiles.
    pub place: Position,
    pub edge: Option<Box<Edge>>,
}

/// All that a pass reads.
pub(super) struct Tiles {
    pub records: Vec<Tile>,
    pub by_place: HashMap<Position, u32>,
    /// Plane `p` of tile `t` is at `t * planes + p`.
    pub front: Slab<TileRows>,
    pub planes: usize,
}

impl Tiles {
    #[inline(always)]
    pub fn rows(&self, tile: u32, plane: usize) -> &TileRows {
        &self.front[tile as usize * self.planes + plane]
    }

    pub fn at(&self, place: Position) -> u32 {
        self.by_place.get(&place).copied().unwrap_or(VOID)
    }

    /// The place and the planes of each tile that is in use.
    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (Position, &[TileRows])> {
        let all = self.records.iter().zip(self.front.chunks_exact(self.planes));
        all.filter(|(record, _)| record.links[SELF] != VOID).map(|(record, planes)| (record.place, planes))
    }

    #[inline(always)]
    pub fn population(&self) -> u64 {
        let mut population = 0;
        for (_, planes) in self.iter() {
            population += match planes {
                [rows] => count(rows),
                _ => count(&occupied(planes)),
            };
        }
        population
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.iter().filter_map(|(place, planes)| bounds_of(place, &occupied(planes))).reduce(Rect::union)
    }

    /// A sum over the tiles that have cells, so that their order does not matter.
    pub fn fingerprint(&self) -> u64 {
        let mut sum = 0u64;
        for (place, planes) in self.iter() {
            if planes.iter().any(|rows| *rows != [0; TILE_HEIGHT]) {
                sum = sum.wrapping_add(FixedState::default().hash_one((place, planes.as_flattened())));
            }
        }
        sum
    }
}

#[inline(always)]
fn count(rows: &TileRows) -> u64 {
    let mut cells = 0;
    // Most rows of a small pattern's tiles are empty, and a script may ask after every generation.
    for rows in rows.as_chunks::<16>().0 {
        if rows.iter().fold(0, |any, row| any | row) != 0 {
            for row in rows {
                cells += u64::from(row.count_ones());
            }
        }
    }
    cells
}

/// The cells of a tile that are not in state 0.
#[inline(always)]
fn occupied(planes: &[TileRows]) -> TileRows {
    let mut occupied = planes[0];
    for plane in &planes[1..] {
        for (any, row) in occupied.iter_mut().zip(plane) {
            *any |= row;
        }
    }
    occupied
}

fn bounds_of(place: Position, rows: &TileRows) -> Option<Rect> {
    let first_row = rows.iter().position(|&row| row != 0)?;
    let last_row = rows.iter().rposition(|&row| row != 0)?;
    let columns = rows.iter().fold(0, |any, row| any | row) >> HALO;
    let (left, top) = area_of(place).corner();
    Some(Rect {
        left: left + i64::from(columns.trailing_zeros()),
        top: top + first_row as i64,
        right: left + i64::from(columns.ilog2()),
        bottom: top + last_row as i64,
    })
}
