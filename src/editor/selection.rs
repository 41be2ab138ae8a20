//! The selection, and cells that float above the universe until they land.

use serde::{Deserialize, Serialize};

use super::{Editor, Notice};
use crate::analysis::objects::object_at::object_at;
use crate::format::viewer::{labels_within, with_labels_moved};
use crate::pattern::{Cells, Notes, Pattern};
use crate::rule::{Lattice, Rule};
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect, Symmetry};

/// How floating cells combine with those that they land on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PasteMode {
    #[default]
    Or,
    Xor,
    /// Dead cells land too.
    Copy,
}

impl PasteMode {
    pub fn next(self) -> Self {
        match self {
            Self::Or => Self::Xor,
            Self::Xor => Self::Copy,
            Self::Copy => Self::Or,
        }
    }
}

/// Cells with the box that holds them.
#[derive(Clone)]
pub(crate) struct Floating {
    pub cells: Cells,
    pub area: Rect,
    /// The cells leave their place only on landing, so cancelling has nothing to put back.
    source: Option<Source>,
}

/// Where floating cells were lifted from.
#[derive(Clone)]
struct Source {
    area: Rect,
    /// The cells that stay behind there.
    under: Cells,
    /// The labels that go along, by their numbers.
    labels: Vec<usize>,
    /// How the cells have been turned since, in order, and how far they have moved after that.
    turns: Vec<Symmetry>,
    shift: (i128, i128),
}

impl Floating {
    /// `None` if there are no cells.
    pub(super) fn pasted(cells: Cells) -> Option<Self> {
        Some(Self { area: cells.bounds()?, cells, source: None })
    }

    pub(super) fn is_pasted(&self) -> bool {
        self.source.is_none()
    }

    /// The universe's cells as they are once these have left.
    pub(super) fn lifted_from(&self, cells: &Cells) -> Cells {
        match &self.source {
            Some(source) => cells.outside(source.area).overlaid(&source.under),
            None => cells.clone(),
        }
    }

    fn landed_on(&self, cells: &Cells, mode: PasteMode) -> Cells {
        let below = self.lifted_from(cells);
        match mode {
            PasteMode::Or => below.overlaid(&self.cells),
            PasteMode::Xor => below.toggled(&self.cells),
            PasteMode::Copy => below.outside(self.area).overlaid(&self.cells),
        }
    }

    /// Other cells in the same box, which grows if it has to.
    pub(super) fn with_cells(&self, cells: Cells) -> Self {
        let area = cells.bounds().map_or(self.area, |bounds| bounds.union(self.area));
        Self { cells, area, source: self.source.clone() }
    }

    fn moved(&self, dx: i128, dy: i128) -> Result<Self> {
        let source = self.source.clone().map(|was| Source { shift: (was.shift.0 + dx, was.shift.1 + dy), ..was });
        Ok(Self { cells: self.cells.moved(dx, dy)?, area: self.area.moved(dx, dy)?, source })
    }

    /// Turns or flips about the middle of the box, such that four turns end where they began.
    fn transformed(&self, symmetry: Symmetry, rule: &Rule) -> Result<Self> {
        let far_corner = (self.area.right, self.area.bottom);
        let area = Rect::spanning(symmetry.apply(self.area.corner()), symmetry.apply(far_corner));
        let inset = |before: u64, after: u64| i128::from(before / 2) - i128::from(after / 2);
        let left = i128::from(self.area.left) + inset(self.area.width(), area.width());
        let top = i128::from(self.area.top) + inset(self.area.height(), area.height());
        let mut turned = Self { cells: self.cells.transformed(symmetry), area, source: self.source.clone() };
        if let Some(source) = &mut turned.source {
            source.turns.push(symmetry);
            source.shift = symmetry.apply(source.shift);
        }
        let mut dx = left - i128::from(area.left);
        let mut dy = top - i128::from(area.top);
        // A mirror has to pass between Margolus blocks, and to turn a triangle that points down into one that points up.
        let toward_pair = |edge: i128| if edge & 1 == 0 { 1 } else { -1 };
        if rule.lattice() == Lattice::Triangular {
            dx += toward_pair(left) * ((dx + dy + i128::from(symmetry.mirror_y)) & 1);
        } else if rule.period().cells == 2 {
            dx += toward_pair(left) * ((dx + i128::from(symmetry.mirror_x)) & 1);
            dy += toward_pair(top) * ((dy + i128::from(symmetry.mirror_y)) & 1);
        }
        turned.moved(dx, dy)
    }
}

/// The cells that were last put down, and those that they were put on. For as long as their box holds just that,
/// or holds it again after a reset or an undo, moving them away leaves the others as they were.
#[derive(Clone)]
pub(super) struct Placing {
    area: Rect,
    above: Cells,
    under: Cells,
    labels: Vec<usize>,
}

impl Editor {
    pub fn selection(&self) -> Option<Rect> {
        self.contents.selection
    }

    pub fn floating(&self) -> Option<&Floating> {
        self.floating.as_ref()
    }

    pub(super) fn select(&mut self, area: Option<Rect>) {
        self.contents.selection = area.and_then(|area| area.intersection(self.pattern().rule.topology.extent()));
    }

    pub(super) fn select_object_at(&mut self, cell: Position) {
        self.select(object_at(self.pattern(), cell));
    }

    pub fn selected_area(&self) -> Result<Rect> {
        self.selection().ok_or_else(|| Error::invalid("Nothing is selected."))
    }

    /// The selected cells, or the whole pattern if nothing is selected.
    pub fn selected_pattern(&self) -> Pattern {
        match self.selection() {
            Some(area) if self.pattern().bounds().is_some_and(|all| !area.encloses(all)) => {
                Pattern { cells: self.pattern().cells.inside(area), notes: Notes::default(), ..self.pattern().clone() }
            }
            _ => self.pattern().clone(),
        }
    }

    pub(super) fn shrink_selection(&mut self) -> Result<()> {
        let cells = self.pattern().cells.inside(self.selected_area()?);
        let bounds = cells.bounds().ok_or_else(|| Error::invalid("The selection has no live cells."))?;
        self.select(Some(bounds));
        Ok(())
    }

    pub(super) fn clear_inside(&mut self) -> Result<()> {
        self.edit_cells("Clear inside", self.pattern().cells.outside(self.selected_area()?));
        Ok(())
    }

    pub(super) fn clear_outside(&mut self) -> Result<()> {
        self.edit_cells("Clear outside", self.pattern().cells.inside(self.selected_area()?));
        // Picking something out of a soup is more than a doodle.
        self.promote_soup_to_work();
        Ok(())
    }

    /// Empty cells of the selection come to life, and all others are emptied.
    pub(super) fn invert(&mut self) -> Result<()> {
        let everything = Cells::filled(self.selected_area()?);
        self.edit_cells("Invert", self.pattern().cells.toggled(&everything));
        Ok(())
    }

    /// An empty universe takes on the pattern's rule.
    pub(super) fn paste(&mut self, pattern: &Pattern, (x, y): Position) -> Result<()> {
        let rule = self.pattern().rule;
        if pattern.rule.unbounded() != rule.unbounded() && self.pattern().cells.is_empty() {
            self.set_rule(pattern.rule)?;
            self.notices.push(Notice::Info(format!("The rule is now {}, as in the paste.", pattern.rule)));
        } else if !pattern.rule.runs_like(&rule) {
            let warning = format!("The paste was made for {}, but the rule here is {rule}.", pattern.rule);
            self.notices.push(Notice::Warning(warning));
        }
        if pattern.awaits_pastes() {
            let warning = "These cells come without their timed LifeViewer commands. Open them as a pattern for those.";
            self.notices.push(Notice::Warning(warning.into()));
        }
        let floating = Floating::pasted(pattern.cells_for(&self.pattern().rule));
        let floating = floating.ok_or_else(|| Error::invalid("There are no live cells to paste."))?;
        let mut dx = i128::from(x) - i128::from(floating.area.centre().0);
        let mut dy = i128::from(y) - i128::from(floating.area.centre().1);
        // Triangles have to keep their direction, and cells their place in a Margolus block.
        if self.pattern().rule.period().cells == 2 {
            let there = pattern.rule.corner_before((0, 0), pattern.is_odd());
            let here = self.pattern().rule.corner_before((0, 0), self.pattern().is_odd());
            dx -= (dx + i128::from(there.0 - here.0)) & 1;
            dy -= (dy + i128::from(there.1 - here.1)) & 1;
        }
        self.slack = (0, 0);
        self.float(floating.moved(dx, dy)?);
        Ok(())
    }

    fn float(&mut self, floating: Floating) {
        self.floating = Some(floating);
        self.version += 1;
    }

    /// The selected cells as they would float, without any that they were put down on.
    pub(super) fn lifted_selection(&self) -> Result<Floating> {
        let area = self.selected_area()?;
        let mut cells = self.pattern().cells.inside(area);
        let mut under = Cells::default();
        // The labels of a pattern often lie beside its cells.
        let is_everything = self.pattern().bounds().is_some_and(|all| area.encloses(all));
        let mut labels = labels_within(&self.pattern().notes, (!is_everything).then_some(area));
        if let Some(placing) = self.selected_placing() {
            cells = placing.above.clone();
            under = placing.under.clone();
            labels.clone_from(&placing.labels);
        }
        Ok(Floating { cells, area, source: Some(Source { area, under, labels, turns: Vec::new(), shift: (0, 0) }) })
    }

    pub(super) fn lift(&mut self, copy: bool) -> Result<()> {
        let mut floating = self.lifted_selection()?;
        if copy {
            floating.source = None;
        }
        self.pause();
        self.float(floating);
        self.jumped();
        Ok(())
    }

    pub(super) fn drop_floating(&mut self) {
        if self.floating.is_some() {
            self.floating = None;
            self.version += 1;
        }
    }

    pub(super) fn remove_floating(&mut self) {
        if let Some(lifted) = self.floating.as_ref().filter(|floating| !floating.is_pasted()) {
            self.edit_cells("Clear inside", lifted.lifted_from(&self.pattern().cells));
        }
        self.drop_floating();
    }

    pub(super) fn swap(&mut self, label: &'static str, old: &Cells, new: &Cells) {
        self.drop_floating();
        self.edit_cells(label, self.pattern().cells.without(old).overlaid(new));
        self.select(self.selection().map(|area| new.bounds().map_or(area, |bounds| area.union(bounds))));
    }

    pub(super) fn place(&mut self, cells: Cells) -> Result<()> {
        self.drop_floating();
        Floating::pasted(cells).map_or(Ok(()), |floating| self.put_down("Place", floating, PasteMode::Or))
    }

    /// Whether cells are floating, or the selection is of cells that have just been put down.
    pub fn is_placing(&self) -> bool {
        self.floating.is_some() || self.selected_placing().is_some()
    }

    fn selected_placing(&self) -> Option<&Placing> {
        let is_intact = |placing: &&Placing| {
            self.selection() == Some(placing.area)
                && placing.under.overlaid(&placing.above) == self.pattern().cells.inside(placing.area)
        };
        self.contents.placing.as_ref().filter(is_intact)
    }

    /// The pattern as it would be if what is floating landed now.
    pub fn as_landed(&self, mode: PasteMode) -> Pattern {
        let cells = &self.pattern().cells;
        let cells = self.floating.as_ref().map_or_else(|| cells.clone(), |floating| floating.landed_on(cells, mode));
        Pattern { cells, ..self.pattern().clone() }
    }

    pub(super) fn land(&mut self, mode: PasteMode) -> Result<()> {
        let Some(floating) = self.floating.clone() else { return Ok(()) };
        match &floating.source {
            Some(source) if source.area == floating.area && self.is_as_it_lies(&floating, source) => {}
            Some(_) => self.put_down("Move", floating, mode)?,
            None => self.put_down("Paste", floating, mode)?,
        }
        self.drop_floating();
        Ok(())
    }

    fn is_as_it_lies(&self, floating: &Floating, source: &Source) -> bool {
        source.under.overlaid(&floating.cells) == self.pattern().cells.inside(source.area)
    }

    fn put_down(&mut self, label: &'static str, floating: Floating, mode: PasteMode) -> Result<()> {
        Pattern::new(floating.cells.clone(), self.pattern().rule).checked()?;
        let below = floating.lifted_from(&self.pattern().cells);
        self.edit_cells(label, floating.landed_on(&self.pattern().cells, mode));
        let Floating { cells: above, area, source } = floating;
        let mut labels = Vec::new();
        if let Some(source) = source {
            let notes = &mut self.contents.pattern.notes;
            *notes = with_labels_moved(notes, &source.labels, &source.turns, source.shift);
            labels = source.labels;
        }
        self.select(Some(area));
        self.contents.placing = match (mode, self.selection()) {
            (PasteMode::Or, Some(area)) => Some(Placing { area, above, under: below.inside(area), labels }),
            _ => None,
        };
        Ok(())
    }

    /// Changes what is floating, or else the selected cells where they lie.
    pub(super) fn reshape(
        &mut self,
        label: &'static str,
        change: impl FnOnce(&Floating) -> Result<Floating>,
    ) -> Result<()> {
        if let Some(floating) = &self.floating {
            self.float(change(floating)?);
            return Ok(());
        }
        let changed = change(&self.lifted_selection()?)?;
        self.put_down(label, changed, PasteMode::Or)
    }

    pub(super) fn carry(&mut self, dx: i128, dy: i128) -> Result<()> {
        let Some(floating) = &self.floating else { return Ok(()) };
        let stride = i128::from(self.pattern().rule.period().cells);
        let wanted = (self.slack.0 + dx, self.slack.1 + dy);
        let slack = (wanted.0 % stride, wanted.1 % stride);
        self.float(floating.moved(wanted.0 - slack.0, wanted.1 - slack.1)?);
        self.slack = slack;
        Ok(())
    }

    pub(super) fn nudge(&mut self, offset: Position) -> Result<()> {
        let (dx, dy) = self.pattern().rule.snapped(offset);
        self.reshape("Nudge", |cells| cells.moved(dx.into(), dy.into()))
    }

    pub(super) fn transform(&mut self, symmetry: Symmetry) -> Result<()> {
        let rule = self.pattern().rule;
        self.reshape(if symmetry.swap_axes { "Rotate" } else { "Flip" }, |cells| cells.transformed(symmetry, &rule))
    }
}
