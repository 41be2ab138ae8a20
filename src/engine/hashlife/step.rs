//! The recursion: a square's future from the futures of nine overlapping squares, and then of four.

use std::array;

use num_bigint::BigUint;

use super::store::{EMPTY, Halt, Id, Part, Store, UNKNOWN};
use super::{BASE_LEVEL, Root};
use crate::engine::Control;
use crate::engine::kernel::{Kernel, Stride, WINDOW_SIDE, Workspace, dispatch};
use crate::pattern::node::{LEAF_SIDE, Rows};

/// The generations in which the border of a window spoils all but a leaf in its middle.
const BASE_GENERATIONS: u32 = LEAF_SIDE as u32 / 2;
const NODES_PER_POLL: u32 = 256;

/// One attempt at one step.
pub(super) struct Evolution<'a> {
    store: &'a mut Store,
    kernel: &'a Kernel,
    workspace: &'a mut Workspace,
    generations: &'a BigUint,
    /// The position of the lowest set bit of `generations`.
    lowest_bit: u32,
    control: &'a Control<'a>,
    until_poll: u32,
    /// The nodes whose futures were being combined when the recursion unwound.
    unfinished: Vec<Id>,
}

/// The four squares of 2 × 2 among 3 × 3.
#[inline(always)]
fn four_of(nine: [Id; 9]) -> [[Id; 4]; 4] {
    [0, 1, 3, 4].map(|corner| [nine[corner], nine[corner + 1], nine[corner + 3], nine[corner + 4]])
}

impl<'a> Evolution<'a> {
    pub fn new(
        store: &'a mut Store,
        kernel: &'a Kernel,
        workspace: &'a mut Workspace,
        generations: &'a BigUint,
        control: &'a Control<'a>,
    ) -> Self {
        let lowest_bit = generations.trailing_zeros().unwrap_or(0) as u32;
        Self {
            store,
            kernel,
            workspace,
            generations,
            lowest_bit,
            control,
            until_poll: NODES_PER_POLL,
            unfinished: Vec::new(),
        }
    }

    pub fn into_unfinished(self) -> Vec<Id> {
        self.unfinished
    }

    pub fn advance(&mut self, root: Root) -> Result<Root, Halt> {
        // With this much space around it, nothing can leave the middle of the root during the step.
        let roomy_level = (root.level + 2).max(self.generations.bits() as u32 + 3);
        let mut node = root.node;
        for _ in root.level..roomy_level {
            let [nw, ne, sw, se] = self.store.branch(node).quarters;
            let quarters = self.store.join_all([[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]])?;
            node = self.store.join(quarters)?;
        }
        self.unfinished.push(node);
        let (mut node, mut level) = (self.near_future(node, roomy_level)?, roomy_level - 1);
        while level > BASE_LEVEL {
            let quarters = self.store.branch(node).quarters;
            let parts = quarters.map(|quarter| self.store.branch(quarter).quarters);
            if (0..16).any(|index| index / 4 + index % 4 != 3 && parts[index / 4][index % 4] != EMPTY) {
                break;
            }
            node = self.middle(quarters, level)?;
            level -= 1;
        }
        Ok(Root { node, level, ..root })
    }

    #[inline(always)]
    fn poll(&mut self) -> Result<(), Halt> {
        self.until_poll -= 1;
        if self.until_poll == 0 {
            self.until_poll = NODES_PER_POLL;
            self.control.poll().map_err(|_| Halt::Stopped)?;
        }
        Ok(())
    }

    /// The quarters of the nine half-sized squares in a square, in reading order.
    #[inline(always)]
    fn nine_squares(&self, [nw, ne, sw, se]: [Id; 4]) -> [[Id; 4]; 9] {
        let quarters = |node| self.store.branch(node).quarters;
        let (nw, ne, sw, se) = (quarters(nw), quarters(ne), quarters(sw), quarters(se));
        let north = [nw[1], ne[0], nw[3], ne[2]];
        let west = [nw[2], nw[3], sw[0], sw[1]];
        let middle = [nw[3], ne[2], sw[1], se[0]];
        let east = [ne[2], ne[3], se[0], se[1]];
        let south = [sw[1], se[0], sw[3], se[2]];
        [nw, north, ne, west, middle, east, sw, south, se]
    }

    #[inline(always)]
    fn nine_nodes(&mut self, quarters: [Id; 4]) -> Result<[Id; 9], Halt> {
        let squares = self.nine_squares(quarters);
        let [north, west, middle, east, south] = self.store.join_all([1, 3, 4, 5, 7].map(|index| squares[index]))?;
        let [nw, ne, sw, se] = quarters;
        Ok([nw, north, ne, west, middle, east, sw, south, se])
    }

    /// The middle of each node after 2^(level - 2) generations.
    #[inline(always)]
    fn futures<const N: usize>(&mut self, nodes: [Id; N], level: u32) -> Result<[Id; N], Halt> {
        let mut futures = [EMPTY; N];
        for index in 0..N {
            futures[index] = match self.store.branch(nodes[index]).future {
                UNKNOWN => self.find_future(nodes[index], level).inspect_err(|_| self.unfinished.extend(nodes))?,
                known => known,
            };
        }
        Ok(futures)
    }

    fn find_future(&mut self, node: Id, level: u32) -> Result<Id, Halt> {
        self.poll()?;
        let quarters = self.store.branch(node).quarters;
        let future = if level == BASE_LEVEL {
            self.run_kernel(quarters, BASE_GENERATIONS)?
        } else {
            let nine = self.nine_nodes(quarters)?;
            let halfway = self.futures(nine, level - 1)?;
            let mut four = [EMPTY; 4];
            let mut second_half = || {
                four = self.store.join_all(four_of(halfway))?;
                let quarters = self.futures(four, level - 1)?;
                self.store.join(quarters)
            };
            second_half().inspect_err(|_| self.unfinished.extend(nine.iter().chain(&four)))?
        };
        self.store.branches.items[node as usize].future = future;
        Ok(future)
    }

    /// The middle of a node after `generations mod 2^(level - 2)`. Each level takes one bit of the count,
    /// so any count is a single descent.
    fn near_future(&mut self, node: Id, level: u32) -> Result<Id, Halt> {
        if node == EMPTY {
            return Ok(EMPTY);
        }
        if let Some(&known) = self.store.near_futures.get(&node) {
            return Ok(known);
        }
        self.poll()?;
        let quarters = self.store.branch(node).quarters;
        let future = if level == BASE_LEVEL {
            let low_digit = self.generations.iter_u32_digits().next().unwrap_or(0);
            self.run_kernel(quarters, low_digit % BASE_GENERATIONS)?
        } else {
            let (mut nine, mut four) = ([EMPTY; 9], [EMPTY; 4]);
            let future = self.split_near_future(quarters, level, &mut nine, &mut four);
            future.inspect_err(|_| self.unfinished.extend(nine.iter().chain(&four)))?
        };
        if self.store.near_futures.len() == self.store.near_futures.capacity() {
            return Err(Halt::Full(Part::NearFutures));
        }
        self.store.near_futures.insert(node, future);
        Ok(future)
    }

    fn split_near_future(
        &mut self,
        quarters: [Id; 4],
        level: u32,
        nine: &mut [Id; 9],
        four: &mut [Id; 4],
    ) -> Result<Id, Halt> {
        let bit = level - 3;
        let mut halfway = [EMPTY; 9];
        // The lowest set bit is left for the second half, which has four squares to advance and not nine.
        if self.generations.bit(bit.into()) && bit > self.lowest_bit {
            *nine = self.nine_nodes(quarters)?;
            halfway = self.futures(*nine, level - 1)?;
        } else {
            for (middle, square) in halfway.iter_mut().zip(self.nine_squares(quarters)) {
                *middle = self.middle(square, level - 1)?;
            }
        }
        *four = self.store.join_all(four_of(halfway))?;
        let mut quarters = [EMPTY; 4];
        if bit == self.lowest_bit {
            quarters = self.futures(*four, level - 1)?;
        } else {
            for index in 0..4 {
                quarters[index] = self.near_future(four[index], level - 1)?;
            }
        }
        self.store.join(quarters)
    }

    /// The middle of a square as it is now.
    fn middle(&mut self, quarters: [Id; 4], level: u32) -> Result<Id, Halt> {
        if level == BASE_LEVEL {
            return self.run_kernel(quarters, 0);
        }
        self.store.join(array::from_fn(|index| self.store.branch(quarters[index]).quarters[3 - index]))
    }

    fn run_kernel(&mut self, leaves: [Id; 4], generations: u32) -> Result<Id, Halt> {
        if leaves == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        dispatch!(self.kernel.level, _simd => self.run_kernel_inline( leaves, generations))
    }

    /// Plain loops, which the compiler vectorises for the caller's level.
    #[inline(always)]
    fn run_kernel_inline(&mut self, leaves: [Id; 4], generations: u32) -> Result<Id, Halt> {
        let planes = self.store.planes;
        for (plane, window) in self.workspace.windows[0][..planes].iter_mut().enumerate() {
            for half in 0..2 {
                let (west, east) =
                    (self.store.leaf(leaves[2 * half])[plane], self.store.leaf(leaves[2 * half + 1])[plane]);
                for y in 0..LEAF_SIDE {
                    window.0[half * LEAF_SIDE + y] = u64::from(west[y]) | u64::from(east[y]) << LEAF_SIDE;
                }
            }
        }
        if generations > 0 {
            self.kernel.advance(
                self.workspace,
                0,
                0..WINDOW_SIDE,
                Stride { generations: generations as usize, odd: false },
            );
        }
        let mut middle: [Rows; 8] = [[0; LEAF_SIDE]; 8];
        for (rows, window) in middle.iter_mut().zip(&self.workspace.windows[0][..planes]) {
            for (row, wide) in rows.iter_mut().zip(&window.0[LEAF_SIDE / 2..]) {
                *row = (wide >> (LEAF_SIDE / 2)) as u32;
            }
        }
        self.store.add_leaf(&middle[..planes])
    }
}
