//! Drawing: lines, rectangles and ellipses, with their mirror images.

use super::Editor;
use crate::pattern::{Builder, Cells};
use crate::rule::Rule;
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect, Symmetry};

/// No figure is longer than this, which is more than a screen holds at any zoom that allows drawing.
const LONGEST_FIGURE: u64 = 1 << 16;

/// A shape to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Figure {
    Line(Position, Position),
    Rectangle { area: Rect, filled: bool },
    Ellipse { area: Rect, filled: bool },
}

impl Figure {
    fn area(self) -> Rect {
        match self {
            Self::Line(from, to) => Rect::spanning(from, to),
            Self::Rectangle { area, .. } | Self::Ellipse { area, .. } => area,
        }
    }

    pub fn outline(self) -> Self {
        match self {
            Self::Line(..) => self,
            Self::Rectangle { area, .. } => Self::Rectangle { area, filled: false },
            Self::Ellipse { area, .. } => Self::Ellipse { area, filled: false },
        }
    }

    /// Its cells, in state 1.
    pub fn cells(self) -> Result<Cells> {
        let area = self.area();
        if area.width().max(area.height()) > LONGEST_FIGURE {
            return Err(Error::limit("The figure is past the limit of 65,536 cells along a side."));
        }
        match self {
            Self::Line(from, to) => Cells::from_positions(line(from, to)),
            Self::Rectangle { filled, .. } if filled || area.width().min(area.height()) <= 2 => Ok(Cells::filled(area)),
            Self::Rectangle { .. } => Ok(Cells::filled(area).outside(area.grown(-1))),
            Self::Ellipse { filled, .. } => ellipse(area, filled),
        }
    }
}

/// The cells from one to another, each touching the last.
fn line((x, y): Position, (to_x, to_y): Position) -> impl Iterator<Item = Position> {
    let dx = to_x - x;
    let dy = to_y - y;
    let steps = dx.abs().max(dy.abs()).max(1);
    let along = move |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
    (0..=steps).map(move |step| (x + along(dx, step), y + along(dy, step)))
}

/// The cells whose centres lie within the ellipse, or only those of them that have an edge in the open.
fn ellipse(area: Rect, filled: bool) -> Result<Cells> {
    let width = area.width() as i64;
    let height = area.height() as i64;
    // How many cells of a row lie outside the ellipse, at each end.
    let inset = |row: i64| {
        if !(0..height).contains(&row) {
            return width;
        }
        if (2 * row + 1 - height).abs() <= 1 {
            return 0;
        }
        let up = (2 * row + 1 - height) as f64 / height as f64;
        let outside = (1.0 - (1.0 - up * up).sqrt()) * width as f64 / 2.0;
        (outside.round() as i64).min((width - 1) / 2)
    };
    let mut builder = Builder::default();
    for row in 0..height {
        let start = inset(row);
        let interior = inset(row - 1).max(inset(row + 1)).max(start + 1);
        let y = area.top + row;
        if filled || 2 * interior >= width {
            builder.add_run((area.left + start, y), (width - 2 * start) as u64, 1)?;
        } else {
            builder.add_run((area.left + start, y), (interior - start) as u64, 1)?;
            builder.add_run((area.left + width - interior, y), (interior - start) as u64, 1)?;
        }
    }
    builder.finish()
}

/// The images that symmetric drawing adds to a figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mirroring {
    LeftRight,
    TopBottom,
    BothWays,
    Diagonal,
    HalfTurn,
    QuarterTurns,
    EightFold,
}

impl Mirroring {
    pub const ALL: [Self; 7] = [
        Self::LeftRight,
        Self::TopBottom,
        Self::BothWays,
        Self::Diagonal,
        Self::HalfTurn,
        Self::QuarterTurns,
        Self::EightFold,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::LeftRight => "Mirror left and right",
            Self::TopBottom => "Mirror top and bottom",
            Self::BothWays => "Mirror both ways",
            Self::Diagonal => "Mirror in the diagonal",
            Self::HalfTurn => "Half turn",
            Self::QuarterTurns => "Quarter turns",
            Self::EightFold => "Eightfold",
        }
    }

    pub fn includes(self, symmetry: Symmetry) -> bool {
        let Symmetry { swap_axes, mirror_x, mirror_y } = symmetry;
        match self {
            Self::LeftRight => !swap_axes && !mirror_y,
            Self::TopBottom => !swap_axes && !mirror_x,
            Self::BothWays => !swap_axes,
            Self::Diagonal => !mirror_x && !mirror_y,
            Self::HalfTurn => !swap_axes && mirror_x == mirror_y,
            Self::QuarterTurns => swap_axes == (mirror_x != mirror_y),
            Self::EightFold => true,
        }
    }
}

/// Symmetric drawing about a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mirror {
    pub mirroring: Mirroring,
    /// The one, two or four cells around the point.
    pub centre: Rect,
}

impl Mirror {
    /// About the middle of an area.
    pub fn about(area: Rect, mirroring: Mirroring) -> Self {
        let (right, bottom) = area.centre();
        let is_between_columns = area.width().is_multiple_of(2);
        let mut is_between_rows = area.height().is_multiple_of(2);
        // Only a cell's middle or its corner stays in place when the axes are swapped.
        if Symmetry::all().any(|symmetry| symmetry.swap_axes && mirroring.includes(symmetry)) {
            is_between_rows = is_between_columns;
        }
        let left = right - i64::from(is_between_columns);
        let top = bottom - i64::from(is_between_rows);
        Self { mirroring, centre: Rect { left, top, right, bottom } }
    }

    fn with_images(self, cells: &Cells) -> Result<Cells> {
        let Rect { left, top, right, bottom } = self.centre;
        let twice_centre = (i128::from(left) + i128::from(right), i128::from(top) + i128::from(bottom));
        let mut all = Cells::default();
        for symmetry in Symmetry::all().filter(|&symmetry| self.mirroring.includes(symmetry)) {
            let turned = symmetry.apply(twice_centre);
            let dx = (twice_centre.0 - turned.0) / 2;
            let dy = (twice_centre.1 - turned.1) / 2;
            all = all.overlaid(&cells.transformed(symmetry).moved(dx, dy)?);
        }
        Ok(all)
    }
}

/// What a figure is drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Brush {
    pub state: u8,
    pub mirror: Option<Mirror>,
}

impl Brush {
    /// The same brush, with a state that the rule has.
    pub(super) fn limited_to(self, rule: &Rule) -> Self {
        let last_state = rule.last_state();
        Self { state: self.state.min(last_state), ..self }
    }

    /// The cells that a figure covers, with their images.
    pub fn footprint(self, figure: &Cells) -> Result<Cells> {
        match self.mirror {
            Some(mirror) => mirror.with_images(figure),
            None => Ok(figure.clone()),
        }
    }

    /// The cells with a figure painted on them, as far as it lies within the grid.
    pub(super) fn painted(self, cells: &Cells, figure: &Cells, grid: Rect) -> Result<Cells> {
        let footprint = self.footprint(figure)?.inside(grid);
        Ok(match self.state {
            0 => cells.without(&footprint),
            1 => cells.overlaid(&footprint),
            state => cells.overlaid(&footprint.with_states(|_| state)),
        })
    }
}

impl Editor {
    pub(super) fn draw(&mut self, figure: Figure, brush: Brush) -> Result<()> {
        let pattern = self.pattern();
        let brush = brush.limited_to(&pattern.rule);
        let cells = brush.painted(&pattern.cells, &figure.cells()?, pattern.rule.topology.extent())?;
        if cells != pattern.cells {
            self.history.record_gesture("Draw", &self.contents);
            self.commit_cells(cells);
        }
        Ok(())
    }
}
