//! Copies trees into and out of the store, each shared node once.

use std::array;

use hashbrown::HashMap;

use super::store::{EMPTY, Halt, Id, LEAF_BIT, Store};
use super::{BASE_LEVEL, Root};
use crate::engine::Control;
use crate::error::{ErrorKind, Result};
use crate::pattern::Cells;
use crate::pattern::node::{Frame, LEAF_LEVEL, Node};

struct Importer<'a, const PLANES: usize> {
    store: &'a mut Store,
    control: &'a Control<'a>,
    imported: HashMap<[usize; PLANES], Id>,
}

impl<const PLANES: usize> Importer<'_, PLANES> {
    fn import(&mut self, planes: [&Node; PLANES], level: u32) -> Result<Id> {
        let key = planes.map(Node::address);
        if key == [0; PLANES] {
            return Ok(EMPTY);
        }
        if let Some(&known) = self.imported.get(&key) {
            return Ok(known);
        }
        let mut quarters = [EMPTY; 4];
        for index in (0..4).filter(|_| level > LEAF_LEVEL) {
            quarters[index] = self.import(planes.map(|node| &node.quarters()[index]), level - 1)?;
        }
        if self.imported.len() % 1024 == 1023 {
            self.control.poll()?;
        }
        let node = loop {
            let added = if level == LEAF_LEVEL {
                self.store.add_leaf(&planes.map(|leaf| *leaf.rows())[..self.store.planes])
            } else {
                self.store.join(quarters)
            };
            match added {
                Ok(node) => break node,
                Err(Halt::Full(part)) if self.store.grow(part, self.control)? => {}
                Err(_) => return Err(self.control.out_of_memory()),
            }
        };
        self.imported.insert(key, node);
        Ok(node)
    }
}

impl Store {
    pub fn import(&mut self, cells: &Cells, control: &Control) -> Result<Root> {
        let frame = Frame { level: cells.frame().level.max(BASE_LEVEL), ..cells.frame() };
        let cells = cells.reframed(frame);
        let attempt = |store: &mut Self| match store.planes {
            1 => Importer { store, control, imported: HashMap::new() }.import([cells.planes()[0]], frame.level),
            _ => Importer { store, control, imported: HashMap::new() }.import(cells.planes(), frame.level),
        };
        let node = match attempt(self) {
            Err(error) if error.kind() == ErrorKind::Memory => {
                self.collect(EMPTY, &[], false, control)?;
                attempt(self)
            }
            other => other,
        }?;
        let half = frame.side() / 2;
        Ok(Root { node, level: frame.level, centre: (frame.left + half, frame.top + half) })
    }

    /// One tree for each plane.
    pub fn export(&self, root: Root) -> Vec<Node> {
        (0..self.planes).map(|plane| self.export_plane(root.node, plane, &mut HashMap::new())).collect()
    }

    fn export_plane(&self, node: Id, plane: usize, exported: &mut HashMap<Id, Node>) -> Node {
        if node == EMPTY {
            return Node::Empty;
        }
        if let Some(known) = exported.get(&node) {
            return known.clone();
        }
        let tree = if node & LEAF_BIT != 0 {
            Node::leaf(self.leaf(node)[plane])
        } else {
            Node::branch(array::from_fn(|index| self.export_plane(self.branch(node).quarters[index], plane, exported)))
        };
        exported.insert(node, tree.clone());
        tree
    }
}
