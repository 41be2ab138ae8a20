//! Makes the nodes of a pattern that is being read, frugally and within a limit.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::node::{BRANCH_BYTES, LEAF_BYTES, Node, Rows};
use crate::support::error::{Error, Result};
use crate::support::memory::reading_allowance;

/// With the text and the lists that are in use beside the nodes, reading stays under 3 GiB. More memory allows more.
const MOST_BYTES: usize = 1 << 30;
/// A small pattern has nothing to gain from sharing.
const BYTES_BEFORE_SHARING: usize = 1 << 20;
const RECENT_NODES: usize = 1 << 15;

/// Shares a node with an equal one that it made lately, since large patterns are mostly repetition.
pub(crate) struct NodeMaker {
    recent: Vec<Node>,
    bytes: usize,
    /// `None` for cells that are in memory already, which are neither limited nor searched for repeats.
    most_bytes: Option<usize>,
}

impl Default for NodeMaker {
    fn default() -> Self {
        Self { recent: Vec::new(), bytes: 0, most_bytes: Some(MOST_BYTES) }
    }
}

impl NodeMaker {
    pub fn unlimited() -> Self {
        Self { most_bytes: None, ..Self::default() }
    }

    pub fn leaf(&mut self, rows: Rows) -> Result<Node> {
        let slot = self.slot_for(&rows);
        match slot.map(|slot| &self.recent[slot]) {
            Some(node @ Node::Leaf(_)) if *node.rows() == rows => Ok(node.clone()),
            _ => self.keep(Node::leaf(rows), LEAF_BYTES, slot),
        }
    }

    pub fn branch(&mut self, quarters: [Node; 4]) -> Result<Node> {
        let addresses = quarters.each_ref().map(Node::address);
        let slot = self.slot_for(&addresses);
        match slot.map(|slot| &self.recent[slot]) {
            Some(node @ Node::Branch(_)) if node.quarters().each_ref().map(Node::address) == addresses => {
                Ok(node.clone())
            }
            _ => self.keep(Node::branch(quarters), BRANCH_BYTES, slot),
        }
    }

    fn slot_for(&self, contents: &impl Hash) -> Option<usize> {
        (!self.recent.is_empty()).then(|| FixedState::default().hash_one(contents) as usize % RECENT_NODES)
    }

    fn keep(&mut self, node: Node, bytes: usize, slot: Option<usize>) -> Result<Node> {
        let Some(most_bytes) = self.most_bytes else { return Ok(node) };
        if node.is_empty() {
            return Ok(node);
        }
        self.bytes += bytes;
        if self.bytes > most_bytes && self.bytes > most_bytes * reading_allowance() {
            let most = reading_allowance();
            return Err(Error::limit(format!("the pattern is past the limit of {most} GiB of cells in memory")));
        }
        match slot {
            Some(slot) => self.recent[slot] = node.clone(),
            None if self.bytes > BYTES_BEFORE_SHARING => self.recent.resize(RECENT_NODES, Node::Empty),
            None => {}
        }
        Ok(node)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn repeats_cost_nothing_and_the_limit_holds() {
        let limited = || NodeMaker { most_bytes: Some(2 * BYTES_BEFORE_SHARING), ..NodeMaker::default() };
        let make = |mut maker: NodeMaker, kinds: u32| {
            (0..100_000).try_for_each(|index| {
                let leaf = maker.leaf([1 + index % kinds; 32])?;
                assert_eq!(leaf.rows()[31], 1 + index % kinds);
                maker.branch([leaf, Node::Empty, Node::Empty, Node::Empty]).map(drop)
            })
        };
        assert_eq!(make(limited(), 5), Ok(()));
        assert_eq!(make(limited(), u32::MAX).unwrap_err().kind(), ErrorKind::Limit);
    }
}
