//! Copies trees into and out of the store, each shared node once.

use hashbrown::HashMap;

use crate::engine::Control;
use crate::engine::hashlife::base::BaseCase;
use crate::engine::hashlife::store::{EMPTY, Halt, Id};
use crate::engine::hashlife::{Forest, LOWEST_ROOT_LEVEL, Root};
use crate::pattern::Cells;
use crate::pattern::node::{Frame, LEAF_LEVEL, Node};
use crate::support::error::{ErrorKind, Result};
use crate::support::geometry::{COORDINATE_LIMIT, coordinate_limit_error};

const NODES_PER_POLL: usize = 1024;

/// One attempt to copy a pattern in.
struct Importer<'a, B: BaseCase, const PLANES: usize> {
    forest: &'a mut Forest<B>,
    control: &'a Control<'a>,
    /// The nodes that may come again.
    imported: HashMap<[usize; PLANES], Id>,
    count: usize,
}

impl<'a, B: BaseCase, const PLANES: usize> Importer<'a, B, PLANES> {
    fn new(forest: &'a mut Forest<B>, control: &'a Control<'a>) -> Self {
        Self { forest, control, imported: HashMap::new(), count: 0 }
    }

    fn import(&mut self, planes: [&Node; PLANES], level: u32) -> Result<Id> {
        let key = planes.map(Node::address);
        if key == [0; PLANES] {
            return Ok(EMPTY);
        }
        // Among several planes, even a node that is held once may come again, beside others.
        let may_recur = PLANES > 1 || planes[0].is_shared();
        if may_recur && let Some(&known) = self.imported.get(&key) {
            return Ok(known);
        }
        self.count += 1;
        if self.count.is_multiple_of(NODES_PER_POLL) {
            self.control.poll()?;
        }
        let node = if level == LEAF_LEVEL {
            let rows = planes.map(|leaf| *leaf.rows());
            let rows = &rows[..self.forest.planes()];
            self.with_room(|forest| B::import(&forest.common.store, &mut forest.workers.leader.writer, rows))?
        } else {
            let mut quarters = [EMPTY; 4];
            for (index, quarter) in quarters.iter_mut().enumerate() {
                *quarter = self.import(planes.map(|node| &node.quarters()[index]), level - 1)?;
            }
            self.with_room(|forest| forest.join(quarters))?
        };
        if may_recur {
            self.imported.insert(key, node);
        }
        Ok(node)
    }

    /// Adds a node, growing the store if need be.
    fn with_room(&mut self, add: impl Fn(&mut Forest<B>) -> Result<Id, Halt>) -> Result<Id> {
        loop {
            match add(self.forest) {
                Ok(node) => return Ok(node),
                Err(Halt::Full(full)) if self.forest.grow(full, self.control)? => {}
                Err(_) => return Err(self.control.out_of_memory()),
            }
        }
    }
}

impl<B: BaseCase> Forest<B> {
    pub fn planes(&self) -> usize {
        self.common.kernel.planes
    }

    /// Drops the unfinished work, and if there is no room otherwise, every node.
    pub fn import(&mut self, cells: &Cells, control: &Control) -> Result<Root> {
        self.end_step();
        let frame = Frame { level: cells.frame().level.max(LOWEST_ROOT_LEVEL), ..cells.frame() };
        let cells = cells.reframed(frame);
        let node = match self.import_tree(&cells, control) {
            Err(error) if error.kind() == ErrorKind::Memory => {
                self.collect(&[], false, control)?;
                self.import_tree(&cells, control)?
            }
            other => other?,
        };
        let half = frame.side() / 2;
        Ok(Root { node, level: frame.level, centre: (frame.left + half, frame.top + half) })
    }

    fn import_tree(&mut self, cells: &Cells, control: &Control) -> Result<Id> {
        let level = cells.frame().level;
        match self.planes() {
            1 => Importer::new(self, control).import([cells.planes()[0]], level),
            _ => Importer::new(self, control).import(cells.planes(), level),
        }
    }

    /// Fails if any cell lies past the coordinate limit.
    pub fn check_coordinates(&self, root: Root) -> Result<()> {
        if root.level > 66 {
            return Err(coordinate_limit_error());
        }
        let reach = root.centre.0.abs().max(root.centre.1.abs()) + root.frame().side() / 2;
        if reach > COORDINATE_LIMIT.into() {
            Cells::checked(root.frame(), self.export(root))?;
        }
        Ok(())
    }

    /// One tree for each plane.
    pub fn export(&self, root: Root) -> Vec<Node> {
        (0..self.planes()).map(|plane| self.export_plane(root.node, root.level, plane, &mut HashMap::new())).collect()
    }

    fn export_plane(&self, node: Id, level: u32, plane: usize, exported: &mut HashMap<Id, Node>) -> Node {
        if node == EMPTY {
            return Node::Empty;
        }
        if let Some(known) = exported.get(&node) {
            return known.clone();
        }
        let tree = if level == LEAF_LEVEL {
            Node::leaf(B::export(&self.common.store, node, plane))
        } else {
            Node::branch(self.quarters(node).map(|quarter| self.export_plane(quarter, level - 1, plane, exported)))
        };
        exported.insert(node, tree.clone());
        tree
    }
}
