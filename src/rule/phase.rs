//! What depends on where and when a cell is: the way that triangles point, the cut into blocks, and whose turn it is.
//!
//! In memory, coordinates and the generation decide all three. An RLE file follows LifeViewer instead: its top left
//! corner is a triangle that points down or the corner of a block, and its rule starts afresh whatever `Gen` says.

use super::margolus::MargolusRule;
use super::range::RangeRule;
use super::{Lattice, Rule};
use crate::support::geometry::Position;

impl Rule {
    /// A cell that points down, if the cells are triangles.
    pub(crate) fn lattice_origin(&self) -> Position {
        let [first, _] = self.turns();
        first.family::<RangeRule>().map_or((0, 0), |rule| rule.lattice_origin(self.topology))
    }

    /// A move, at most one cell from this one along each axis, after which cells run as they would have.
    pub(crate) fn snapped(&self, (dx, dy): Position) -> Position {
        // Away from zero, so that a nudge by one cell still moves.
        let further = |distance: i64, is_short: bool| distance.saturating_add(distance.signum() * i64::from(is_short));
        match self.lattice() {
            Lattice::Triangular if dx.unsigned_abs() > dy.unsigned_abs() => (further(dx, (dx ^ dy) & 1 == 1), dy),
            Lattice::Triangular => (dx, further(dy, (dx ^ dy) & 1 == 1)),
            _ if self.period().cells == 2 => (further(dx, dx & 1 == 1), further(dy, dy & 1 == 1)),
            _ => (dx, dy),
        }
    }

    /// The rule as an RLE file of this generation spells it. The same turns the file's rule back.
    pub(crate) fn as_of(&self, odd_generation: bool) -> Self {
        if !odd_generation {
            return *self;
        }
        let [even, odd] = self.turns();
        let swapped = match self.family::<MargolusRule>() {
            Some(rule) => rule.out_of_phase().on_grid(self.topology),
            None => Self::taking_turns([odd, even]),
        };
        swapped.expect("the family, and so its grids, are the same")
    }

    /// The nearest place for the corner of an RLE file, at or up and left of a cell.
    pub(crate) fn corner_before(&self, (x, y): Position, odd_generation: bool) -> Position {
        let (across, down) = match self.lattice() {
            Lattice::Triangular => self.lattice_origin(),
            _ if self.period().cells == 2 => (odd_generation.into(), odd_generation.into()),
            _ => return (x, y),
        };
        (x - ((x ^ across) & 1), y - ((y ^ down) & 1))
    }

    /// Whether the cells of an RLE file move so that its corner is at such a place. Golly's own rules stay put.
    pub(crate) fn aligns_corner(&self) -> bool {
        let [first, _] = self.turns();
        first.family::<MargolusRule>().is_some() || first.family().is_some_and(RangeRule::is_in_triangular_notation)
    }

    /// The rule that runs this one backwards, when started at the other parity. Walls lose cells, and so have none.
    pub(crate) fn reversed(&self) -> Option<Self> {
        if self.topology.is_bounded() && !self.topology.joins_edges() {
            return None;
        }
        let [even, odd] = self.turns();
        let turns = [even.family::<MargolusRule>()?.undoing(false)?, odd.family::<MargolusRule>()?.undoing(true)?];
        Self::taking_turns(turns).and_then(|rule| rule.on_grid(self.topology)).ok()
    }

    pub(crate) fn is_reversible(&self) -> bool {
        self.reversed().is_some()
    }
}
