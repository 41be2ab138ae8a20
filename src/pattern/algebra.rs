//! Operations on whole trees. Each is memoised, so it costs in proportion to distinct nodes, not to cells.

use std::array;

use hashbrown::HashMap;

use super::node::{Frame, LEAF_LEVEL, LEAF_SIDE, Node, Rows};
use super::{set_bits, state_in};
use crate::support::geometry::{Rect, Symmetry};

/// How two bits combine.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    And,
    AndNot,
    Or,
    Xor,
}

/// Combines two trees that lie in the same frame, bit by bit.
pub(super) fn combine(a: &Node, b: &Node, level: u32, operator: Operator) -> Node {
    fn walk(a: &Node, b: &Node, level: u32, operator: Operator, memo: &mut HashMap<[usize; 2], Node>) -> Node {
        use Operator::*;
        let key = [a.address(), b.address()];
        let b_is_full = 1u128.checked_shl(2 * level) == Some(b.population());
        match operator {
            Or | Xor if a.is_empty() => return b.clone(),
            Or | Xor | AndNot if b.is_empty() => return a.clone(),
            _ if a.is_empty() || b.is_empty() => return Node::Empty,
            And if b_is_full || key[0] == key[1] => return a.clone(),
            AndNot if b_is_full || key[0] == key[1] => return Node::Empty,
            _ => {}
        }
        if let Some(known) = memo.get(&key) {
            return known.clone();
        }
        let node = if level == LEAF_LEVEL {
            let a = a.rows();
            let b = b.rows();
            Node::leaf(array::from_fn(|y| match operator {
                And => a[y] & b[y],
                AndNot => a[y] & !b[y],
                Or => a[y] | b[y],
                Xor => a[y] ^ b[y],
            }))
        } else {
            Node::branch(array::from_fn(|i| walk(&a.quarters()[i], &b.quarters()[i], level - 1, operator, memo)))
        };
        memo.insert(key, node.clone());
        node
    }
    walk(a, b, level, operator, &mut HashMap::new())
}

/// Four equal nodes that form a square.
type Quad<'a> = [&'a Node; 4];

/// The half-sized quad whose corner is at (`column`, `row`) among a quad's 4 × 4 quarters.
fn inner_quad(quad: Quad<'_>, column: usize, row: usize) -> Quad<'_> {
    array::from_fn(|index| {
        let x = column + index % 2;
        let y = row + index / 2;
        &quad[y / 2 * 2 + x / 2].quarters()[y % 2 * 2 + x % 2]
    })
}

/// The part of a tree that lies in another frame, of any size and alignment.
pub(super) fn reframe(root: &Node, from: Frame, to: Frame) -> Node {
    /// The square of the quad that starts at (x, y), counted modulo the side of its nodes.
    fn walk(quad: Quad, level: u32, x: i128, y: i128, memo: &mut HashMap<[usize; 4], Node>) -> Node {
        let key = quad.map(Node::address);
        if (x | y) & ((1 << level) - 1) == 0 || key == [0; 4] {
            return quad[0].clone();
        }
        if let Some(known) = memo.get(&key) {
            return known.clone();
        }
        let node = if level == LEAF_LEVEL {
            let x = x as usize % LEAF_SIDE;
            let y = y as usize % LEAF_SIDE;
            Node::leaf(array::from_fn(|row| {
                let west = (y + row) / LEAF_SIDE * 2;
                let row = (y + row) % LEAF_SIDE;
                let both = u64::from(quad[west].rows()[row]) | u64::from(quad[west + 1].rows()[row]) << 32;
                (both >> x) as u32
            }))
        } else {
            let column = (x >> (level - 1) & 1) as usize;
            let row = (y >> (level - 1) & 1) as usize;
            Node::branch(array::from_fn(|i| walk(inner_quad(quad, column + i % 2, row + i / 2), level - 1, x, y, memo)))
        };
        memo.insert(key, node.clone());
        node
    }

    let level = from.level.max(to.level);
    let mut root = root.clone();
    for _ in from.level..level {
        root = Node::branch([root, Node::Empty, Node::Empty, Node::Empty]);
    }
    let x = to.left - from.left;
    let y = to.top - from.top;
    // The new frame lies within four squares as large as the root, of which one may be the root.
    let is_root = |index: usize| ((x >> level) + (index % 2) as i128, (y >> level) + (index / 2) as i128) == (0, 0);
    let mut quad: Quad = array::from_fn(|index| if is_root(index) { &root } else { &Node::Empty });
    for bit in (to.level..level).rev() {
        quad = inner_quad(quad, (x >> bit & 1) as usize, (y >> bit & 1) as usize);
    }
    walk(quad, to.level, x, y, &mut HashMap::new())
}

/// The tree in which exactly the cells of a rectangle are set.
pub(super) fn filled(rect: Rect, frame: Frame) -> Node {
    fn walk(rect: Rect, frame: Frame, memo: &mut HashMap<(u32, [i128; 4]), Node>) -> Node {
        let within = |edge: i128, origin: i128| (edge - origin).clamp(0, frame.side());
        let left = within(rect.left.into(), frame.left);
        let right = within(i128::from(rect.right) + 1, frame.left);
        let top = within(rect.top.into(), frame.top);
        let bottom = within(i128::from(rect.bottom) + 1, frame.top);
        let key = (frame.level, [left, top, right, bottom]);
        if left == right || top == bottom {
            return Node::Empty;
        }
        if let Some(known) = memo.get(&key) {
            return known.clone();
        }
        let node = if frame.level == LEAF_LEVEL {
            let row = ((1u64 << right) - (1 << left)) as u32;
            Node::leaf(array::from_fn(|y| if (top..bottom).contains(&(y as i128)) { row } else { 0 }))
        } else {
            Node::branch(array::from_fn(|index| walk(rect, frame.quarter(index), memo)))
        };
        memo.insert(key, node.clone());
        node
    }
    walk(rect, frame, &mut HashMap::new())
}

/// Rotates or reflects a tree within its own square.
pub(super) fn transform(node: &Node, symmetry: Symmetry, memo: &mut HashMap<usize, Node>) -> Node {
    if let Some(known) = memo.get(&node.address()) {
        return known.clone();
    }
    let image = match node {
        Node::Empty => Node::Empty,
        Node::Leaf(_) => Node::leaf(transform_rows(node.rows(), symmetry)),
        Node::Branch(_) => Node::branch(array::from_fn(|index| {
            let x = (index & 1) ^ usize::from(symmetry.mirror_x);
            let y = (index >> 1) ^ usize::from(symmetry.mirror_y);
            let source = if symmetry.swap_axes { x * 2 + y } else { y * 2 + x };
            transform(&node.quarters()[source], symmetry, memo)
        })),
    };
    memo.insert(node.address(), image.clone());
    image
}

fn transform_rows(rows: &Rows, symmetry: Symmetry) -> Rows {
    let column = |x| (0..LEAF_SIDE).fold(0, |column, y| column | (rows[y] >> x & 1) << y);
    let mut rows: Rows = if symmetry.swap_axes { array::from_fn(column) } else { *rows };
    if symmetry.mirror_y {
        rows.reverse();
    }
    if symmetry.mirror_x { rows.map(u32::reverse_bits) } else { rows }
}

/// Replaces every non-zero state, given as one tree for each bit, by `table[state]`.
pub(super) fn map_states(
    planes: [&Node; 8],
    level: u32,
    table: &[u8; 256],
    memo: &mut HashMap<[usize; 8], [Node; 8]>,
) -> [Node; 8] {
    let key = planes.map(Node::address);
    if key == [0; 8] {
        return Default::default();
    }
    if let Some(known) = memo.get(&key) {
        return known.clone();
    }
    let mapped = if level == LEAF_LEVEL {
        let old = planes.map(Node::rows);
        let mut new = [[0; LEAF_SIDE]; 8];
        for y in 0..LEAF_SIDE {
            let occupied = old.iter().fold(0, |any, rows| any | rows[y]);
            for x in set_bits(occupied.into()) {
                let state = table[usize::from(state_in(&old, x, y))];
                for plane in set_bits(state.into()) {
                    new[plane][y] |= 1 << x;
                }
            }
        }
        new.map(Node::leaf)
    } else {
        let quarters: [_; 4] =
            array::from_fn(|index| map_states(planes.map(|node| &node.quarters()[index]), level - 1, table, memo));
        array::from_fn(|plane| Node::branch(array::from_fn(|index| quarters[index][plane].clone())))
    };
    memo.insert(key, mapped.clone());
    mapped
}
