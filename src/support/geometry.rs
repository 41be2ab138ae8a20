//! Cell positions, rectangles and the eight symmetries of the square.
//!
//! In cell space x grows to the right and y grows downward.

use crate::support::error::{Error, Result};

/// No cell lies further than this from the origin, along either axis.
pub(crate) const COORDINATE_LIMIT: i64 = 1 << 62;

/// A cell's `(x, y)`.
pub(crate) type Position = (i64, i64);

pub(crate) fn coordinate_limit_error() -> Error {
    Error::limit("cells would lie past the coordinate limit of ±2^62")
}

/// Narrows a coordinate that was computed in wider arithmetic.
pub(crate) fn checked_coordinate(value: i128) -> Result<i64> {
    if value.abs() <= COORDINATE_LIMIT.into() { Ok(value as i64) } else { Err(coordinate_limit_error()) }
}

pub(crate) fn clamped_coordinate(value: i128) -> i64 {
    value.clamp((-COORDINATE_LIMIT).into(), COORDINATE_LIMIT.into()) as i64
}

/// A rectangle of at least one cell. All four edges belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Rect {
    /// The x of the leftmost column.
    pub left: i64,
    /// The y of the top row.
    pub top: i64,
    /// The x of the rightmost column.
    pub right: i64,
    /// The y of the bottom row.
    pub bottom: i64,
}

impl Rect {
    pub(crate) const EVERYTHING: Self =
        Self::spanning((-COORDINATE_LIMIT, -COORDINATE_LIMIT), (COORDINATE_LIMIT, COORDINATE_LIMIT));

    /// The number of columns.
    pub fn width(self) -> u64 {
        self.right.abs_diff(self.left).saturating_add(1)
    }

    /// The number of rows.
    pub fn height(self) -> u64 {
        self.bottom.abs_diff(self.top).saturating_add(1)
    }

    /// The smallest rectangle that holds both cells.
    pub(crate) const fn spanning(a: Position, b: Position) -> Self {
        let (left, right) = if a.0 < b.0 { (a.0, b.0) } else { (b.0, a.0) };
        let (top, bottom) = if a.1 < b.1 { (a.1, b.1) } else { (b.1, a.1) };
        Self { left, top, right, bottom }
    }

    /// Refuses a caller's rectangle if its edges are in the wrong order or past the coordinate limit.
    pub(crate) fn checked(self) -> Result<Self> {
        if self.left > self.right || self.top > self.bottom {
            return Err(Error::invalid("the rectangle's right or bottom edge comes before its left or top edge"));
        }
        if Self::EVERYTHING.encloses(self) { Ok(self) } else { Err(coordinate_limit_error()) }
    }

    /// A rectangle about the origin, placed as Golly places a bounded grid.
    pub(crate) fn centred(width: u32, height: u32) -> Self {
        let left = -i64::from(width / 2);
        let top = -i64::from(height / 2);
        Self { left, top, right: left + i64::from(width) - 1, bottom: top + i64::from(height) - 1 }
    }

    pub(crate) fn around(cells: impl IntoIterator<Item = Position>) -> Option<Self> {
        cells.into_iter().map(|cell| Self::spanning(cell, cell)).reduce(Self::union)
    }

    pub(crate) fn area(self) -> u128 {
        u128::from(self.width()) * u128::from(self.height())
    }

    pub(crate) fn corner(self) -> Position {
        (self.left, self.top)
    }

    pub(crate) fn centre(self) -> Position {
        (self.left + (self.width() / 2) as i64, self.top + (self.height() / 2) as i64)
    }

    pub(crate) fn contains(self, (x, y): Position) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let left = self.left.max(other.left);
        let top = self.top.max(other.top);
        let right = self.right.min(other.right);
        let bottom = self.bottom.min(other.bottom);
        (left <= right && top <= bottom).then_some(Self { left, top, right, bottom })
    }

    pub(crate) fn grown(self, margin: i64) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            right: self.right + margin,
            bottom: self.bottom + margin,
        }
    }

    /// The rectangle moved by an offset, or an error if that passes the coordinate limit.
    pub(crate) fn moved(self, dx: i128, dy: i128) -> Result<Self> {
        let moved = |edge: i64, by: i128| checked_coordinate(i128::from(edge) + by);
        Ok(Self {
            left: moved(self.left, dx)?,
            top: moved(self.top, dy)?,
            right: moved(self.right, dx)?,
            bottom: moved(self.bottom, dy)?,
        })
    }

    /// Every cell, row by row.
    pub(crate) fn positions(self) -> impl Iterator<Item = Position> {
        (self.top..=self.bottom).flat_map(move |y| (self.left..=self.right).map(move |x| (x, y)))
    }
}

/// A rectangle as JSON gives it.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Bounds {
    pub x: i64,
    pub y: i64,
    pub width: u64,
    pub height: u64,
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        Self { x: rect.left, y: rect.top, width: rect.width(), height: rect.height() }
    }
}

/// One of the eight rotations and reflections of the square, about the cell (0, 0). The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// The axes are swapped first, then mirrored.
    pub(crate) swap_axes: bool,
    pub(crate) mirror_x: bool,
    pub(crate) mirror_y: bool,
}

impl Symmetry {
    /// A quarter turn, from (x, y) to (−y, x).
    pub const CLOCKWISE: Self = Self { swap_axes: true, mirror_x: true, mirror_y: false };
    /// A quarter turn, from (x, y) to (y, −x).
    pub const ANTICLOCKWISE: Self = Self { swap_axes: true, mirror_x: false, mirror_y: true };
    /// From (x, y) to (−x, −y).
    pub const HALF_TURN: Self = Self { swap_axes: false, mirror_x: true, mirror_y: true };
    /// From (x, y) to (−x, y).
    pub const FLIP_LEFT_RIGHT: Self = Self { swap_axes: false, mirror_x: true, mirror_y: false };
    /// From (x, y) to (x, −y).
    pub const FLIP_TOP_BOTTOM: Self = Self { swap_axes: false, mirror_x: false, mirror_y: true };
    /// From (x, y) to (y, x).
    pub const FLIP_DIAGONAL: Self = Self { swap_axes: true, mirror_x: false, mirror_y: false };
    /// From (x, y) to (−y, −x).
    pub const FLIP_ANTIDIAGONAL: Self = Self { swap_axes: true, mirror_x: true, mirror_y: true };

    /// All eight, with the default first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { swap_axes: bits & 4 != 0, mirror_x: bits & 1 != 0, mirror_y: bits & 2 != 0 })
    }

    pub(crate) fn apply<T: Copy + std::ops::Neg<Output = T>>(self, (x, y): (T, T)) -> (T, T) {
        let (x, y) = if self.swap_axes { (y, x) } else { (x, y) };
        (if self.mirror_x { -x } else { x }, if self.mirror_y { -y } else { y })
    }
}
