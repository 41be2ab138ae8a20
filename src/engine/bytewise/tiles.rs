//! One generation as square tiles of one byte a cell, and the way from a rectangle to the tiles that hold it.

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;
use hashbrown::HashMap;

use super::buffer::{AlignedBytes, LINE};
use crate::engine::Control;
use crate::pattern::node::{LEAF_LEVEL, LEAF_SIDE};
use crate::pattern::{Cells, Mosaic, set_bits, state_in};
use crate::rule::Topology;
use crate::support::error::Result;
use crate::support::geometry::{Position, Rect};

/// A tile's column and row.
pub(super) type Place = Position;

/// A square of states, row by row.
pub(super) struct ByteTile {
    pub states: AlignedBytes,
    /// The box of the cells that are not in state 0.
    pub occupied: Option<Rect>,
}

impl ByteTile {
    pub fn new(layout: Layout) -> Result<Self> {
        let mut states = AlignedBytes::default();
        states.grow(layout.bytes_per_tile())?;
        Ok(Self { states, occupied: None })
    }
}

/// The least rectangle that holds both, where `None` holds nothing.
pub(super) fn union(a: Option<Rect>, b: Option<Rect>) -> Option<Rect> {
    a.into_iter().chain(b).reduce(Rect::union)
}

/// The part of a rectangle that one tile holds.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub place: Place,
    /// Where it lies in the grid.
    pub area: Rect,
    /// How far from there it is seen, across the joined edges of a torus.
    shift: Position,
}

impl Piece {
    /// Where a part of the piece is seen.
    pub fn seen(&self, part: Rect) -> Rect {
        let (dx, dy) = self.shift;
        Rect { left: part.left + dx, top: part.top + dy, right: part.right + dx, bottom: part.bottom + dy }
    }
}

/// How a plane or a torus is cut into tiles.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// A tile is 2^level cells wide.
    level: u32,
    /// The corner of the tile at place (0, 0). It is also that of a leaf.
    origin: Position,
    /// An infinite side reaches well past the coordinate limit, so that cells which cross that are noticed.
    pub grid: Rect,
    wraps: bool,
}

impl Layout {
    /// Tiles are large beside the reach of a cell, since the border that they need is summed again for each.
    pub fn new(reach: i64, topology: Topology) -> Self {
        const BEYOND_LIMIT: i64 = 1 << 20;
        let mut grid = topology.extent();
        if topology.width == 0 {
            grid.left -= BEYOND_LIMIT;
            grid.right += BEYOND_LIMIT;
        }
        if topology.height == 0 {
            grid.top -= BEYOND_LIMIT;
            grid.bottom += BEYOND_LIMIT;
        }
        let level = (8 * reach as u64).next_power_of_two().clamp(128, 1024).ilog2();
        Self { level, origin: (0, 0), grid, wraps: topology.joins_edges() }
    }

    /// Moves the cuts so that few go through an area: it comes to lie in the middle of as few tiles as can hold it.
    pub fn centred_on(self, area: Rect) -> Self {
        let side = self.side() as u64;
        let start = |near: i64, length: u64| {
            let slack = (side - length % side) % side;
            (near - (slack / 2) as i64).rem_euclid(side as i64) & -(LEAF_SIDE as i64)
        };
        Self { origin: (start(area.left, area.width()), start(area.top, area.height())), ..self }
    }

    pub fn side(self) -> usize {
        1 << self.level
    }

    /// From one row of a tile to the next. Long rows are padded, or they would all compete for a few places in the
    /// cache.
    #[inline(always)]
    pub fn stride(self) -> usize {
        if self.side() > 256 { self.side() + LINE } else { self.side() }
    }

    pub fn bytes_per_tile(self) -> usize {
        self.stride() * self.side()
    }

    pub fn area_of(self, (column, row): Place) -> Rect {
        let left = self.origin.0 + (column << self.level);
        let top = self.origin.1 + (row << self.level);
        let last = self.side() as i64 - 1;
        Rect { left, top, right: left + last, bottom: top + last }
    }

    /// Where a cell is among the states of its tile.
    #[inline(always)]
    pub fn index_of(self, (x, y): Position) -> usize {
        let mask = self.side() - 1;
        ((y - self.origin.1) as usize & mask) * self.stride() + ((x - self.origin.0) as usize & mask)
    }

    /// Cuts a rectangle at the edges of the tiles and of the grid. What lies beyond a wall is left out.
    pub fn pieces(self, rect: Rect) -> impl Iterator<Item = Piece> {
        let Rect { left, top, right, bottom } = self.grid;
        self.cut((rect.top, rect.bottom), (top, bottom), self.origin.1).flat_map(move |(top, bottom, dy)| {
            self.cut((rect.left, rect.right), (left, right), self.origin.0).map(move |(left, right, dx)| Piece {
                place: ((left - self.origin.0) >> self.level, (top - self.origin.1) >> self.level),
                area: Rect { left, top, right, bottom },
                shift: (dx, dy),
            })
        })
    }

    /// The same along one axis: the first and last coordinate in the grid of each piece, and its shift.
    fn cut(
        self,
        (from, to): (i64, i64),
        (near, far): (i64, i64),
        origin: i64,
    ) -> impl Iterator<Item = (i64, i64, i64)> {
        let mut next = if self.wraps { from } else { from.max(near) };
        let to = if self.wraps { to } else { to.min(far) };
        std::iter::from_fn(move || {
            if next > to {
                return None;
            }
            let is_inside = (near..=far).contains(&next);
            let first = if is_inside { next } else { near + (next - near).rem_euclid(far - near + 1) };
            let shift = next - first;
            let end_of_tile = origin + ((first - origin) | (self.side() as i64 - 1));
            let last = end_of_tile.min(far).min(to - shift);
            next = last + shift + 1;
            Some((first, last, shift))
        })
    }
}

/// The tiles of one generation that have cells.
pub(super) struct ByteTiles {
    pub layout: Layout,
    pub by_place: HashMap<Place, ByteTile>,
}

impl ByteTiles {
    pub fn new(layout: Layout) -> Self {
        Self { layout, by_place: HashMap::new() }
    }

    /// The parts of a rectangle that have cells, each with its tile.
    pub fn occupied_in(&self, rect: Rect) -> impl Iterator<Item = (Piece, &ByteTile)> {
        self.layout.pieces(rect).filter_map(|piece| {
            let tile = self.by_place.get(&piece.place)?;
            Some((Piece { area: piece.area.intersection(tile.occupied?)?, ..piece }, tile))
        })
    }

    /// The states in the box of a tile's cells, row by row.
    fn occupied_rows<'a>(&self, tile: &'a ByteTile) -> impl Iterator<Item = &'a [u8]> {
        let layout = self.layout;
        tile.occupied.into_iter().flat_map(move |area| {
            (area.top..=area.bottom)
                .map(move |y| &tile.states[layout.index_of((area.left, y))..][..area.width() as usize])
        })
    }

    pub fn population(&self) -> u64 {
        let rows = self.by_place.values().flat_map(|tile| self.occupied_rows(tile));
        rows.map(|row| row.iter().filter(|&&state| state != 0).count() as u64).sum()
    }

    /// A sum over the tiles, so that their order does not matter.
    pub fn fingerprint(&self) -> u64 {
        let mut sum = 0u64;
        for tile in self.by_place.values() {
            let mut hasher = FixedState::default().build_hasher();
            let (left, top) = tile.occupied.map_or((0, 0), Rect::corner);
            hasher.write_i64(left);
            hasher.write_i64(top);
            self.occupied_rows(tile).for_each(|row| hasher.write(row));
            sum = sum.wrapping_add(hasher.finish());
        }
        sum
    }

    pub fn write(&mut self, cells: &Cells, control: &Control) -> Result<()> {
        let layout = self.layout;
        // A pattern that is far too large is refused at once.
        let leaves_per_tile = (layout.side() / LEAF_SIDE + 1).pow(2) as u64;
        control
            .check_memory(u128::from(cells.occupied().leaves() / leaves_per_tile) * layout.bytes_per_tile() as u128)?;
        for block in cells.blocks() {
            control.poll()?;
            let planes = cells.planes_of(&block);
            let (left, top) = block.corner;
            let columns = block.occupied.iter().fold(0, |any, row| any | row);
            let rows = block.occupied.iter().rev().fold(0u32, |rows, &row| rows << 1 | u32::from(row != 0));
            let area = Rect::spanning(
                (left + i64::from(columns.trailing_zeros()), top + i64::from(rows.trailing_zeros())),
                (left + i64::from(columns.ilog2()), top + i64::from(rows.ilog2())),
            );
            for piece in layout.pieces(area) {
                if !self.by_place.contains_key(&piece.place) {
                    control.check_memory(((self.by_place.len() + 1) * layout.bytes_per_tile()) as u128)?;
                    self.by_place.insert(piece.place, ByteTile::new(layout)?);
                }
                let tile = self.by_place.get_mut(&piece.place).expect("it was added above");
                tile.occupied = union(tile.occupied, Some(piece.area));
                let in_piece = ((1u64 << piece.area.width()) - 1) << (piece.area.left - left);
                for y in piece.area.top..=piece.area.bottom {
                    let row = (y - top) as usize;
                    for x in set_bits(u64::from(block.occupied[row]) & in_piece) {
                        tile.states[layout.index_of((left + x as i64, y))] = state_in(&planes[..cells.depth()], x, row);
                    }
                }
            }
        }
        Ok(())
    }

    /// `planes` is how many bits hold a state.
    pub fn read(&self, planes: usize) -> Cells {
        let mut mosaic = Mosaic::default();
        for tile in self.by_place.values() {
            let Some(Rect { left, top, right, bottom }) = tile.occupied else { continue };
            let leaf_of = |x: i64, y: i64| (x >> LEAF_LEVEL, y >> LEAF_LEVEL);
            for (column, row) in Rect::spanning(leaf_of(left, top), leaf_of(right, bottom)).positions() {
                let leaf = &tile.states[self.layout.index_of((column << LEAF_LEVEL, row << LEAF_LEVEL))..];
                for plane in 0..planes {
                    let rows = std::array::from_fn(|y| packed(&leaf[y * self.layout.stride()..][..LEAF_SIDE], plane));
                    mosaic.add(plane, (column, row), rows);
                }
            }
        }
        mosaic.finish()
    }
}

/// One bit of each of 32 states.
fn packed(states: &[u8], plane: usize) -> u32 {
    // The product brings the lowest bit of each of eight bytes into its top byte.
    const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;
    const GATHER: u64 = 0x0102_0408_1020_4080;
    states.as_chunks().0.iter().rev().fold(0, |row, &eight| {
        row << 8 | ((u64::from_le_bytes(eight) >> plane & LOWEST_BITS).wrapping_mul(GATHER) >> 56) as u32
    })
}
