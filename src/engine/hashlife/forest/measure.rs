//! The population and the bounds of a tree, read from the store with each shared node visited once.

use hashbrown::HashMap;

use super::Forest;
use crate::engine::hashlife::Root;
use crate::engine::hashlife::base::BaseCase;
use crate::engine::hashlife::store::{EMPTY, Id};
use crate::pattern::node::{LEAF_LEVEL, LEAF_SIDE, Rows};
use crate::support::geometry::Rect;

/// A side of a square.
#[derive(Clone, Copy)]
enum Side {
    West,
    North,
    East,
    South,
}

impl Side {
    /// The quarters along this side, and then the other two.
    fn halves(self, [nw, ne, sw, se]: [Id; 4]) -> [[Id; 2]; 2] {
        match self {
            Self::West => [[nw, sw], [ne, se]],
            Self::North => [[nw, ne], [sw, se]],
            Self::East => [[ne, se], [nw, sw]],
            Self::South => [[sw, se], [nw, ne]],
        }
    }

    fn margin_of(self, rows: &Rows) -> u32 {
        let columns = rows.iter().fold(0, |any, row| any | row);
        match self {
            Self::West => columns.trailing_zeros(),
            Self::North => rows.iter().take_while(|&&row| row == 0).count() as u32,
            Self::East => columns.leading_zeros(),
            Self::South => rows.iter().rev().take_while(|&&row| row == 0).count() as u32,
        }
    }
}

impl<B: BaseCase> Forest<B> {
    pub fn population(&self, root: Root) -> u128 {
        self.count(root.node, root.level, &mut HashMap::new())
    }

    fn count(&self, node: Id, level: u32, counted: &mut HashMap<Id, u128>) -> u128 {
        if node == EMPTY {
            return 0;
        }
        if let Some(&known) = counted.get(&node) {
            return known;
        }
        let population = if level == LEAF_LEVEL {
            self.occupied(node).iter().map(|row| row.count_ones()).sum::<u32>().into()
        } else {
            self.quarters(node).into_iter().map(|quarter| self.count(quarter, level - 1, counted)).sum()
        };
        counted.insert(node, population);
        population
    }

    /// For a root that has passed `check_coordinates`.
    pub fn bounds(&self, root: Root) -> Option<Rect> {
        if root.node == EMPTY {
            return None;
        }
        let frame = root.frame();
        let last = frame.side() - 1;
        Some(Rect {
            left: (frame.left + self.margin(root, Side::West)) as i64,
            top: (frame.top + self.margin(root, Side::North)) as i64,
            right: (frame.left + last - self.margin(root, Side::East)) as i64,
            bottom: (frame.top + last - self.margin(root, Side::South)) as i64,
        })
    }

    /// The empty columns or rows at one side of a root that has cells.
    fn margin(&self, root: Root, side: Side) -> i128 {
        let mut outermost = vec![root.node];
        let mut margin = 0;
        for level in (LEAF_LEVEL..root.level).rev() {
            let occupied_in = |half: usize| -> Vec<Id> {
                let quarters = outermost.iter().flat_map(|&node| side.halves(self.quarters(node))[half]);
                quarters.filter(|&quarter| quarter != EMPTY).collect()
            };
            let mut next = occupied_in(0);
            if next.is_empty() {
                next = occupied_in(1);
                margin += 1 << level;
            }
            next.sort_unstable();
            next.dedup();
            outermost = next;
        }
        let within_leaves = outermost.iter().map(|&leaf| side.margin_of(&self.occupied(leaf))).min();
        margin + i128::from(within_leaves.unwrap_or(0))
    }

    /// The cells of a node of 32 × 32 that are in any state but 0.
    fn occupied(&self, node: Id) -> Rows {
        let mut occupied = [0; LEAF_SIDE];
        for plane in 0..self.planes() {
            for (row, cells) in occupied.iter_mut().zip(B::export(&self.common.store, node, plane)) {
                *row |= cells;
            }
        }
        occupied
    }
}
