//! Advances a window one cell at a time, with a byte for each, for the rules that have no circuit.
//!
//! After the first generation only the cells beside a change are looked up, which in a machine or around an ant are
//! few.

use std::ops::Range;

use super::lookup::{Answers, bits_to_bytes, bytes_to_bits};
use super::{WINDOW_HEIGHT, WINDOW_WIDTH, Window};
use crate::pattern::set_bits;

/// Rows are counted from an empty one above the window.
const ROWS: usize = WINDOW_HEIGHT + 2;

/// A bit for each cell.
type Flags = [u64; ROWS];

/// A window as bytes.
pub(super) struct ByteWindow {
    /// With room to read four bytes from any cell.
    cells: [u8; ROWS * WINDOW_WIDTH + 4],
    next: [[u8; WINDOW_WIDTH]; ROWS],
}

impl ByteWindow {
    pub fn new() -> Box<Self> {
        Box::new(Self { cells: [0; _], next: [[0; _]; _] })
    }

    /// Advances some rows of a window's planes. All beyond them is taken to be dead.
    pub fn advance(&mut self, answers: &impl Answers, planes: &mut [Window], rows: Range<usize>, generations: usize) {
        let rows = rows.start + 1..rows.end + 1;
        // Empty space stays empty, so to begin with every cell that is there counts as a change.
        let mut changed = self.unpack(planes, rows.clone());
        let mut ever_changed: Flags = [0; ROWS];
        for generation in 1..=generations {
            // The columns that the border has spoilt are left alone.
            let columns = u64::MAX << generation & u64::MAX >> generation;
            if !self.step(answers, &mut changed, rows.clone(), columns) {
                break;
            }
            rows.clone().for_each(|y| ever_changed[y] |= changed[y]);
        }
        self.pack(planes, rows, &ever_changed);
    }

    fn row(&mut self, y: usize) -> &mut [[u8; 8]] {
        self.cells[y * WINDOW_WIDTH..][..WINDOW_WIDTH].as_chunks_mut().0
    }

    /// Gives the cells that are not in state 0.
    fn unpack(&mut self, planes: &[Window], rows: Range<usize>) -> Flags {
        let mut occupied = [0; ROWS];
        self.row(rows.start - 1).fill([0; 8]);
        self.row(rows.end).fill([0; 8]);
        for y in rows {
            let mut words = [0; WINDOW_WIDTH / 8];
            for (bit, plane) in planes.iter().enumerate().filter(|(_, plane)| plane.0[y - 1] != 0) {
                occupied[y] |= plane.0[y - 1];
                for (word, bits) in words.iter_mut().zip(plane.0[y - 1].to_le_bytes()) {
                    *word |= bits_to_bytes(bits) << bit;
                }
            }
            self.row(y).copy_from_slice(&words.map(u64::to_le_bytes));
        }
        occupied
    }

    fn pack(&mut self, planes: &mut [Window], rows: Range<usize>, changed: &Flags) {
        for y in rows.filter(|&y| changed[y] != 0) {
            let row = self.row(y);
            let words: [u64; 8] = std::array::from_fn(|index| u64::from_le_bytes(row[index]));
            for (bit, plane) in planes.iter_mut().enumerate() {
                plane.0[y - 1] = u64::from_le_bytes(words.map(|word| bytes_to_bits(word >> bit)));
            }
        }
    }

    /// One generation of the cells beside those that the last one changed. Says whether any changes now.
    fn step(&mut self, answers: &impl Answers, changed: &mut Flags, rows: Range<usize>, columns: u64) -> bool {
        let corners = if answers.sees_corners() { u64::MAX } else { 0 };
        let mut due: Flags = [0; ROWS];
        for y in rows.clone() {
            let vertical = changed[y - 1] | changed[y + 1];
            let sideways = changed[y] | vertical & corners;
            due[y] = (vertical | sideways | sideways << 1 | sideways >> 1) & columns;
            if due[y] != 0 {
                self.look_up_row(answers, y, due[y]);
            }
        }
        let mut any = 0;
        for y in rows {
            changed[y] = if due[y] == 0 { 0 } else { self.take_next_row(y) };
            any |= changed[y];
        }
        any != 0
    }

    /// Writes a row of `next`, in which only the cells that are `due` can differ from the present ones.
    #[inline(always)]
    fn look_up_row(&mut self, answers: &impl Answers, y: usize, due: u64) {
        let around = &self.cells[(y - 1) * WINDOW_WIDTH..][..3 * WINDOW_WIDTH + 4];
        let next = &mut self.next[y];
        next.copy_from_slice(&around[WINDOW_WIDTH..][..WINDOW_WIDTH]);
        for west in set_bits(due >> 1) {
            let row = |index: usize| {
                let bytes = &around[index * WINDOW_WIDTH + west..][..4];
                u32::from_le_bytes(bytes.try_into().expect("four bytes were taken"))
            };
            next[(west + 1) % WINDOW_WIDTH] = answers.next_state([row(0), row(1), row(2)]);
        }
    }

    /// Gives the cells that this changes.
    #[inline(always)]
    fn take_next_row(&mut self, y: usize) -> u64 {
        const LOW_SEVEN: u64 = 0x7F7F_7F7F_7F7F_7F7F;
        let next = self.next[y];
        let mut changed = [0; WINDOW_WIDTH / 8];
        for ((bits, old), &new) in changed.iter_mut().zip(self.row(y)).zip(next.as_chunks().0) {
            let differences = u64::from_le_bytes(*old) ^ u64::from_le_bytes(new);
            // The sum carries into the top bit of each byte that is not zero.
            *bits = bytes_to_bits((differences | ((differences & LOW_SEVEN) + LOW_SEVEN)) >> 7);
            *old = new;
        }
        u64::from_le_bytes(changed)
    }
}
