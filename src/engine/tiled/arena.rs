//! Where the tiles live: their buffers, the links between them, and which of them are awake.

use hashbrown::HashMap;

use super::edge::Edge;
use super::layout::{SELF, TILE_HEIGHT, TileRows, beside};
use super::outline::{Outline, Stripes};
use super::tiles::{Tile, Tiles, VOID};
use super::visit::Visit;
use crate::engine::slab::Slab;
use crate::engine::{Control, OutOfMemory};
use crate::pattern::set_bits;
use crate::rule::Topology;
use crate::support::error::Result;
use crate::support::geometry::{Position, coordinate_limit_error};

const FIRST_CAPACITY: usize = 64;
const TILES_PER_FLAG: usize = 8;
/// The record of a tile, its entry in the map while that grows, and its place in the lists of a pass.
const BOOKKEEPING_BYTES: usize = 240;

/// The tiles, with the buffer that the next pass writes.
pub(super) struct TileStore {
    pub tiles: Tiles,
    back: Slab<TileRows>,
    topology: Topology,
    vacant: Vec<u32>,
    /// One byte for each `TILES_PER_FLAG` tiles, set if any may be awake. Setting a byte waits for nothing, unlike a
    /// bit.
    flags: Vec<[u8; 8]>,
    /// For each tile, the parts of its window that have changed. It is awake if there are any.
    stirred: Vec<Stripes>,
}

impl TileStore {
    pub fn new(planes: usize, topology: Topology) -> Result<Self, OutOfMemory> {
        let buffer = || Slab::zeroed(FIRST_CAPACITY * planes);
        let tiles = Tiles { records: vec![Tile::default()], by_place: HashMap::new(), front: buffer()?, planes };
        Ok(Self {
            tiles,
            back: buffer()?,
            topology,
            vacant: Vec::new(),
            flags: vec![[0; 8]],
            stirred: vec![Stripes::NONE],
        })
    }

    pub fn clear(&mut self) -> Result<(), OutOfMemory> {
        let used = self.tiles.records.len() * self.tiles.planes;
        if self.capacity() > 16 * FIRST_CAPACITY {
            *self = Self::new(self.tiles.planes, self.topology)?;
            return Ok(());
        }
        // A soup search clears thousands of times a second, which is too often to ask the system for memory.
        self.tiles.front[..used].fill([0; TILE_HEIGHT]);
        self.back[..used].fill([0; TILE_HEIGHT]);
        self.tiles.records.truncate(1);
        self.tiles.by_place.clear();
        self.vacant.clear();
        self.flags.fill([0; 8]);
        self.stirred.truncate(1);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.tiles.by_place.len()
    }

    fn capacity(&self) -> usize {
        self.back.len() / self.tiles.planes
    }

    pub fn bytes_per_tile(&self) -> usize {
        2 * self.tiles.planes * size_of::<TileRows>() + BOOKKEEPING_BYTES
    }

    pub fn bytes(&self) -> usize {
        self.capacity() * self.bytes_per_tile()
    }

    pub fn split(&mut self) -> (&Tiles, &mut [TileRows]) {
        (&self.tiles, &mut self.back)
    }

    pub fn is_asleep(&self) -> bool {
        self.flags.iter().all(|&flags| flags == [0; 8])
    }

    pub fn is_mostly_vacant(&self) -> bool {
        self.vacant.len() > 16 * FIRST_CAPACITY + 7 * self.len()
    }

    /// The same cells in as little memory as they need.
    pub fn compacted(&self, control: &Control) -> Result<Self> {
        let mut arena = Self::new(self.tiles.planes, self.topology)?;
        arena.write(&self.read(), control)?;
        Ok(arena)
    }

    /// The tile at a place, made if need be. There is none outside the grid.
    pub fn find_or_add(&mut self, place: Position, control: &Control) -> Result<u32> {
        let known = self.tiles.at(place);
        if known != VOID || !Edge::grid_reaches(place, self.topology) {
            return Ok(known);
        }
        let tile = match self.vacant.pop() {
            Some(tile) => tile,
            None => self.extend(control)?,
        };
        self.tiles.by_place.insert(place, tile);
        let links: [u32; 9] = std::array::from_fn(|direction| self.tiles.at(beside(place, direction)));
        self.tiles.records[tile as usize] = Tile { links, place, edge: Edge::of(place, self.topology) };
        self.link_neighbours(links, tile);
        Ok(tile)
    }

    fn link_neighbours(&mut self, links: [u32; 9], to: u32) {
        for (direction, neighbour) in links.into_iter().enumerate().filter(|&(_, neighbour)| neighbour != VOID) {
            self.tiles.records[neighbour as usize].links[8 - direction] = to;
        }
    }

    fn extend(&mut self, control: &Control) -> Result<u32> {
        let tile = self.tiles.records.len();
        if tile == self.capacity() {
            let room = control.memory.saturating_sub(self.back.bytes_to_move());
            let capacity = (2 * tile).min(room / self.bytes_per_tile()).min(u32::MAX as usize);
            if capacity <= tile {
                return Err(control.out_of_memory());
            }
            let len = capacity * self.tiles.planes;
            self.tiles.front.grow(len.max(self.tiles.front.len()))?;
            self.back.grow(len)?;
        }
        self.tiles.records.push(Tile::default());
        self.stirred.push(Stripes::NONE);
        self.flags.resize(self.flags.len().max(tile / TILES_PER_FLAG / 8 + 1), [0; 8]);
        Ok(tile as u32)
    }

    fn is_in_use(&self, tile: u32) -> bool {
        self.tiles.records[tile as usize].links[SELF] == tile
    }

    /// Frees a tile whose two buffers are empty.
    fn remove(&mut self, tile: u32) {
        let Tile { links, place, .. } = std::mem::take(&mut self.tiles.records[tile as usize]);
        self.link_neighbours(links, VOID);
        self.tiles.by_place.remove(&place);
        self.vacant.push(tile);
    }

    #[inline(always)]
    fn wake(&mut self, tile: u32, stripes: Stripes) {
        self.stirred[tile as usize].0 |= stripes.0;
        self.flags.as_flattened_mut()[tile as usize / TILES_PER_FLAG] = 1;
    }

    /// Wakes the tiles whose windows hold any of a tile's changed cells.
    #[inline(always)]
    fn wake_around(&mut self, tile: u32, changed: Outline, control: &Control) -> Result<()> {
        if changed.0[1] == Stripes::NONE {
            return Ok(());
        }
        let mut seen = [Stripes::NONE; 9];
        let mut directions = 0;
        for (column, stripes) in changed.0.into_iter().enumerate() {
            for (row, stripes) in stripes.in_windows().into_iter().enumerate() {
                seen[3 * row + column] = stripes;
                directions |= u64::from(stripes != Stripes::NONE) << (3 * row + column);
            }
        }
        for direction in set_bits(directions) {
            let record = &self.tiles.records[tile as usize];
            let neighbour = match record.links[direction] {
                VOID => self.find_or_add(beside(record.place, direction), control)?,
                neighbour => neighbour,
            };
            self.wake(neighbour, seen[direction]);
        }
        if let Some(edge) = &self.tiles.records[tile as usize].edge {
            for place in edge.partners.clone() {
                let partner = self.find_or_add(place, control)?;
                self.wake(partner, Stripes::ALL);
            }
        }
        Ok(())
    }

    /// Wakes every tile, and adds those that live cells could spread to.
    pub fn wake_all(&mut self, control: &Control) -> Result<()> {
        for tile in 1..self.tiles.records.len() as u32 {
            if tile % 4096 == 0 {
                control.poll()?;
            }
            if self.is_in_use(tile) {
                let mut cells = Outline::default();
                for plane in 0..self.tiles.planes {
                    cells.include(self.tiles.rows(tile, plane));
                }
                self.wake(tile, Stripes::ALL);
                self.wake_around(tile, cells, control)?;
            }
        }
        Ok(())
    }

    /// Lists a visit for each stirred part of each tile, in order, and lets all sleep.
    pub fn take_awake(&mut self, visits: &mut Vec<Visit>) {
        visits.clear();
        self.stirred[VOID as usize] = Stripes::NONE;
        for (index, flags) in self.flags.iter_mut().enumerate() {
            for bit in set_bits(u64::from_le_bytes(std::mem::take(flags))) {
                let first = (8 * index + bit / 8) * TILES_PER_FLAG;
                let stirred = self.stirred[first..].iter().take(TILES_PER_FLAG);
                let awake =
                    stirred.enumerate().fold(0, |awake, (bit, stripes)| awake | u64::from(stripes.0 != 0) << bit);
                for tile in set_bits(awake).map(|bit| first + bit) {
                    while self.stirred[tile] != Stripes::NONE {
                        visits.push(Visit::new(tile as u32, self.stirred[tile].take_first_run()));
                    }
                }
            }
        }
    }

    /// Ends a pass: wakes the tiles for the next, frees those left empty, and swaps the buffers.
    pub fn settle(&mut self, visits: &[Visit], control: &Control) -> Result<()> {
        for (index, visit) in visits.iter().enumerate() {
            if visit.past_limit {
                return Err(coordinate_limit_error());
            }
            if index % 16384 == 16383 {
                control.poll()?;
            }
            self.wake_around(visit.tile, visit.changed, control)?;
        }
        for &Visit { tile, seems_empty, .. } in visits {
            let planes = tile as usize * self.tiles.planes..(tile as usize + 1) * self.tiles.planes;
            let is_empty = |buffer: &[TileRows]| buffer[planes.clone()].iter().all(|rows| *rows == [0; TILE_HEIGHT]);
            let may_go = seems_empty & (self.stirred[tile as usize] == Stripes::NONE);
            if may_go && self.is_in_use(tile) && is_empty(&self.back) && is_empty(&self.tiles.front) {
                self.remove(tile);
            }
        }
        std::mem::swap(&mut self.tiles.front, &mut self.back);
        Ok(())
    }
}
