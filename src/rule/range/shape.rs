//! The shapes that a neighbourhood of any range can have.

use crate::support::geometry::Position;

/// The outline of a neighbourhood, whatever its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Square,
    Diamond,
    Circle,
    Euclidean,
    Cross,
    Saltire,
    Star,
    Hash,
    Checkerboard,
    AlignedCheckerboard,
    Hexagon,
    Asterisk,
    Tripod,
    Triangular,
    Gaussian,
    /// Eight cells: four on the diagonals and four on the axes. A distance that is not given is the range.
    Far {
        corners: Option<u32>,
        edges: Option<u32>,
    },
    /// Some of the twelve triangles that touch a triangle, as a set of `EDGES`, `RADIATION` and `OUTER`.
    Touching(u8),
    /// The rule string says which cells count.
    Custom,
    /// The rule string gives every cell a weight.
    Weighted,
}

/// The triangles across a triangle's edges.
pub(super) const EDGES: u8 = 1;
/// Those straight across its corners.
pub(super) const RADIATION: u8 = 2;
/// The other six at its corners.
pub(super) const OUTER: u8 = 4;

impl Shape {
    /// The shapes that a range alone defines.
    pub const PLAIN: [Self; 16] = [
        Self::Square,
        Self::Diamond,
        Self::Circle,
        Self::Euclidean,
        Self::Cross,
        Self::Saltire,
        Self::Star,
        Self::Hash,
        Self::Checkerboard,
        Self::AlignedCheckerboard,
        Self::Hexagon,
        Self::Asterisk,
        Self::Tripod,
        Self::Triangular,
        Self::Gaussian,
        Self::Far { corners: None, edges: None },
    ];

    /// The character that follows `N` in a rule string, and the shape's name.
    fn names(self) -> (char, &'static str) {
        match self {
            Self::Square => ('M', "Square (Moore)"),
            Self::Diamond => ('N', "Diamond (von Neumann)"),
            Self::Circle => ('C', "Circle"),
            Self::Euclidean => ('2', "Euclidean circle"),
            Self::Cross => ('+', "Cross"),
            Self::Saltire => ('X', "Saltire"),
            Self::Star => ('*', "Star"),
            Self::Hash => ('#', "Hash"),
            Self::Checkerboard => ('B', "Checkerboard"),
            Self::AlignedCheckerboard => ('D', "Aligned checkerboard"),
            Self::Hexagon => ('H', "Hexagon"),
            Self::Asterisk => ('A', "Asterisk"),
            Self::Tripod => ('3', "Tripod"),
            Self::Triangular | Self::Touching(_) => ('L', "Triangular"),
            Self::Gaussian => ('G', "Gaussian"),
            Self::Far { .. } => ('F', "Far corners and edges"),
            Self::Custom => ('@', "Custom"),
            Self::Weighted => ('W', "Weighted"),
        }
    }

    pub(super) fn code(self) -> char {
        self.names().0
    }

    pub fn title(self) -> &'static str {
        self.names().1
    }

    pub fn longest_range(self) -> u32 {
        match self {
            Self::Touching(_) => 1,
            Self::Gaussian => 50,
            Self::Triangular => 250,
            _ => 500,
        }
    }

    /// Whether an offset within the range's square lies in the shape. The centre does wherever that leaves no hole.
    pub(super) fn covers(self, (x, y): Position, range: i64) -> bool {
        match self {
            Self::Square | Self::Gaussian | Self::Custom | Self::Weighted => true,
            Self::Diamond => x.abs() + y.abs() <= range,
            Self::Circle => x * x + y * y <= range * range + range,
            Self::Euclidean => x * x + y * y <= range * range,
            Self::Cross => x == 0 || y == 0,
            Self::Saltire => x.abs() == y.abs(),
            Self::Star => x == 0 || y == 0 || x.abs() == y.abs(),
            Self::Hash => x.abs() == 1 || y.abs() == 1,
            Self::Checkerboard => (x + y) % 2 != 0,
            Self::AlignedCheckerboard => (x + y) % 2 == 0,
            Self::Hexagon => (x - y).abs() <= range,
            Self::Asterisk => x == 0 || y == 0 || x == y,
            Self::Tripod => (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x >= 0),
            Self::Triangular if y < 0 => x.abs() <= 2 * range + 1 + y,
            Self::Triangular => x.abs() <= 2 * range - y,
            Self::Far { corners, edges } => {
                let corner = corners.map_or(range, i64::from);
                let edge = edges.map_or(range, i64::from);
                [(corner, corner), (edge, 0), (0, edge)].contains(&(x.abs(), y.abs()))
            }
            Self::Touching(set) => match (x.abs(), y) {
                (0, -1) | (1, 0) => set & EDGES != 0,
                (2, -1) | (0, 1) => set & RADIATION != 0,
                (1, -1) | (2, 0) | (1, 1) => set & OUTER != 0,
                _ => false,
            },
        }
    }
}
