//! Steps of any number of generations, in one pass down the tree.
//!
//! A node's full result lies 2^(level - 2) generations ahead, and is reached in two equal halves. Its *partial result*
//! lies `step mod 2^(level - 2)` ahead. For that, each level takes one bit of the step: the first half is run if the
//! bit is set and left out if not, and the second half is the partial result of the level below.
//!
//! For a step of 80 = 64 + 16, a node of level 9 runs its first half, which is 64 generations. Level 8 leaves out its
//! 32, and level 7 supplies the last 16.
//!
//! A partial result is remembered as the result of a *key*: a branch whose first quarter is the node, and whose others
//! name the step. So it is shared between threads, and collected, like any other.

use num_bigint::BigUint;

use crate::engine::hashlife::base::BaseCase;
use crate::engine::hashlife::store::{EMPTY, Id, NOT_A_NODE};

/// Which result is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Reach {
    Full,
    /// The nodes that stand for the squares are then keys.
    Partial,
}

/// The way to the result of a square above the base case.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Halves {
    pub runs_first: bool,
    pub second: Reach,
}

/// How far ahead partial results lie.
#[derive(Default)]
pub(in crate::engine) struct Step {
    generations: BigUint,
    /// Tells the keys of this step from those of every earlier one.
    serial: u64,
}

impl Step {
    pub fn generations(&self) -> &BigUint {
        &self.generations
    }

    pub fn change_to(&mut self, generations: &BigUint) {
        self.generations.clone_from(generations);
        self.serial += 1;
    }

    /// The quarters of the branch whose result is this node's partial result.
    pub fn key(&self, node: Id) -> [Id; 4] {
        if node == EMPTY {
            return [EMPTY; 4];
        }
        let low_bits = self.serial as u32;
        let high_bits = (self.serial >> 30) as u32;
        [node, NOT_A_NODE | low_bits, NOT_A_NODE | high_bits, NOT_A_NODE]
    }

    #[inline(always)]
    pub fn halves(&self, level: u32, reach: Reach) -> Halves {
        if reach == Reach::Full {
            return Halves { runs_first: true, second: Reach::Full };
        }
        let bit = u64::from(level - 3);
        if self.generations.trailing_zeros() == Some(bit) {
            // The lowest set bit is left to the second half, which has four squares to advance and not nine.
            return Halves { runs_first: false, second: Reach::Full };
        }
        Halves { runs_first: self.generations.bit(bit), second: Reach::Partial }
    }

    /// The generations that the base case has to run.
    #[inline(always)]
    pub fn base_generations<B: BaseCase>(&self, reach: Reach) -> usize {
        if reach == Reach::Full {
            return B::GENERATIONS;
        }
        let lowest_digit = self.generations.iter_u32_digits().next().unwrap_or(0);
        lowest_digit as usize % B::GENERATIONS
    }
}
