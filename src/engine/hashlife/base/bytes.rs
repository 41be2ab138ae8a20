//! The bottom of the recursion for rules that are looked up cell by cell. Leaves are only 4 × 4, a byte to a cell,
//! since remembering a small square costs less than computing it again.

use std::array;
use std::sync::Arc;

use fearless_simd::Level;

use super::BaseCase;
use crate::engine::hashlife::store::arena::ItemPart;
use crate::engine::hashlife::store::{EMPTY, Halt, Id, LeafPart, Store, Writer, hash_of};
use crate::engine::kernel::{Answers, Kernel, bits_to_bytes, bytes_to_bits, with_answers};
use crate::engine::slab::atomic::{AtomicU32, load_four, store_four};
use crate::pattern::node::{LEAF_LEVEL, LEAF_SIDE, Rows};

/// Four rows, each with its westmost cell in the lowest byte.
type Leaf = [u32; 4];

impl ItemPart for Leaf {
    type Slot = [AtomicU32; 4];

    #[inline(always)]
    fn load(level: Level, slot: &Self::Slot) -> Self {
        load_four::<0, _>(level, slot)
    }

    #[inline(always)]
    fn store(&self, level: Level, slot: &Self::Slot) {
        store_four::<0, _>(level, slot, *self);
    }

    #[inline(always)]
    fn hash(mut parts: impl Iterator<Item = Self>) -> u64 {
        parts.next().map_or(0, hash_of)
    }
}

impl LeafPart for Leaf {
    #[inline(always)]
    fn is_blank(&self) -> bool {
        *self == [0; 4]
    }
}

/// Leaves of 4 × 4 cells, a byte to each.
pub(in crate::engine) struct ByteBase {
    kernel: Arc<Kernel>,
    middles: Vec<Leaf>,
}

/// The rows of an 8 × 8 square.
#[inline(always)]
fn rows_of(store: &Store<Leaf>, leaves: [Id; 4]) -> [u64; 8] {
    let [nw, ne, sw, se] = leaves.map(|leaf| store.leaf(Level::baseline(), leaf, 0));
    let joined = |west: u32, east: u32| u64::from(west) | u64::from(east) << 32;
    array::from_fn(|y| if y < 4 { joined(nw[y], ne[y]) } else { joined(sw[y - 4], se[y - 4]) })
}

/// The next generation of all but the border of a square, whose side is then `SIDE`.
#[inline(always)]
fn step<const SIDE: usize>(answers: &impl Answers, rows: &[u64]) -> [u64; SIDE] {
    let mut next = [0; SIDE];
    for (y, row) in next.iter_mut().enumerate() {
        // Empty space stays empty.
        if rows[y] | rows[y + 1] | rows[y + 2] == 0 {
            continue;
        }
        for x in 0..SIDE {
            let three = |y: usize| (rows[y] >> (8 * x)) as u32;
            *row |= u64::from(answers.next_state([three(y), three(y + 1), three(y + 2)])) << (8 * x);
        }
    }
    next
}

fn middle_of(answers: &impl Answers, rows: [u64; 8], generations: usize) -> Leaf {
    if generations == 0 {
        return array::from_fn(|y| (rows[y + 2] >> 16) as u32);
    }
    let six_by_six =
        if generations == 2 { step(answers, &rows) } else { array::from_fn::<_, 6, _>(|y| rows[y + 1] >> 8) };
    step(answers, &six_by_six).map(|row| row as u32)
}

/// The corners of a square's quarters.
fn quarters_of((x, y): (usize, usize), side: usize) -> [(usize, usize); 4] {
    [(x, y), (x + side / 2, y), (x, y + side / 2), (x + side / 2, y + side / 2)]
}

fn import_square(
    store: &Store<Leaf>,
    writer: &mut Writer,
    planes: &[Rows],
    (x, y): (usize, usize),
    side: usize,
) -> Result<Id, Halt> {
    let columns = u32::MAX >> (LEAF_SIDE - side) << x;
    if planes.iter().all(|rows| rows[y..y + side].iter().all(|row| row & columns == 0)) {
        return Ok(EMPTY);
    }
    if side == 4 {
        let row =
            |y: usize| planes.iter().rev().fold(0, |row, rows| row << 1 | bits_to_bytes((rows[y] >> x) as u8) as u32);
        return store.add_leaf(writer, &[array::from_fn(|index| row(y + index))]);
    }
    let mut quarters = [EMPTY; 4];
    for (quarter, corner) in quarters.iter_mut().zip(quarters_of((x, y), side)) {
        *quarter = import_square(store, writer, planes, corner, side / 2)?;
    }
    store.join(writer, quarters)
}

fn export_square(store: &Store<Leaf>, node: Id, plane: usize, (x, y): (usize, usize), side: usize, rows: &mut Rows) {
    if node == EMPTY {
        return;
    }
    let quarters = store.quarters(node);
    if side == 8 {
        for (row, cells) in rows[y..].iter_mut().zip(rows_of(store, quarters)) {
            *row |= u32::from(bytes_to_bits(cells >> plane)) << x;
        }
        return;
    }
    for (quarter, corner) in quarters.into_iter().zip(quarters_of((x, y), side)) {
        export_square(store, quarter, plane, corner, side / 2, rows);
    }
}

impl BaseCase for ByteBase {
    type Part = Leaf;
    const LEVEL: u32 = 3;

    fn new(kernel: Arc<Kernel>) -> Self {
        Self { kernel, middles: Vec::new() }
    }

    fn parts_per_leaf(_planes: usize) -> usize {
        1
    }

    fn advance(
        &mut self,
        store: &Store<Leaf>,
        writer: &mut Writer,
        squares: &[[Id; 4]],
        generations: usize,
        middles: &mut Vec<Id>,
    ) {
        self.middles.clear();
        let squares = squares.iter().map(|&leaves| rows_of(store, leaves));
        with_answers!(self.kernel.lookup(), answers => {
            self.middles.extend(squares.map(|rows| middle_of(answers, rows, generations)));
        });
        store.add_leaves(Level::baseline(), writer, &self.middles, middles);
    }

    fn import(store: &Store<Leaf>, writer: &mut Writer, planes: &[Rows]) -> Result<Id, Halt> {
        import_square(store, writer, planes, (0, 0), 1 << LEAF_LEVEL)
    }

    fn export(store: &Store<Leaf>, node: Id, plane: usize) -> Rows {
        let mut rows = [0; LEAF_SIDE];
        export_square(store, node, plane, (0, 0), LEAF_SIDE, &mut rows);
        rows
    }
}
