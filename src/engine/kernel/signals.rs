//! Facts about each cell's neighbours, such as the bits of their count, that compiled rules are written in.

use fearless_simd::Simd;

use super::lanes::{Bits, Lanes, Trio, add};
use super::{Column, WINDOW_SIDE};
use crate::rule::Table;

/// Signals that are computed together. Those about shape are the same under rotation and reflection, so
/// that a few of them pick out one of Hensel's letters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Feature {
    /// The count of all eight neighbours, modulo 8, and what Life makes of it: many rules are close to Life.
    Count,
    /// The count of north, east, south and west.
    EdgeCount,
    HexagonalCount,
    OppositeEdges,
    OppositeCorners,
    /// A corner with the two edges beside it.
    FullCorner,
    /// An edge with the two corners beside it.
    FullSide,
    EmptySide,
    /// An edge with a corner beside it.
    Domino,
    EmptyDomino,
}

impl Feature {
    /// Every program starts with one of these.
    pub const COUNTS: [Self; 3] = [Self::Count, Self::EdgeCount, Self::HexagonalCount];

    /// What may follow `Count`.
    pub const SHAPES: [Self; 8] = [
        Self::EdgeCount,
        Self::OppositeEdges,
        Self::OppositeCorners,
        Self::FullCorner,
        Self::FullSide,
        Self::EmptySide,
        Self::Domino,
        Self::EmptyDomino,
    ];

    /// Roughly how many literals of a program take as long as this feature does.
    pub fn cost(self) -> usize {
        match self {
            Self::Count | Self::HexagonalCount => 14,
            Self::EdgeCount => 8,
            Self::OppositeEdges | Self::OppositeCorners => 6,
            _ => 10,
        }
    }

    /// The slots that the feature's signals are stored in.
    fn slots(self) -> std::ops::Range<usize> {
        let (first, count) = match self {
            Self::Count => (3, 4),
            Self::EdgeCount => (7, 3),
            Self::HexagonalCount => (10, 3),
            single => (10 + single as usize, 1),
        };
        first..first + count
    }

    /// The feature's signals, with any spare places filled by repeats.
    #[inline(always)]
    fn of<T: Bits>(self, [above, row, below]: [Trio<T>; 3]) -> [T; 4] {
        let ([nw, n, ne], [w, c, e], [sw, s, se]) = (above.cells, row.cells, below.cells);
        let single = match self {
            Self::Count => {
                let (ones, carry) = add(above.sum.0, row.sides.0, below.sum.0);
                let (twos, fours) = add(above.sum.1, row.sides.1, below.sum.1);
                let (twos, fours) = (twos ^ carry, fours ^ twos & carry);
                return [ones, twos, fours, (twos ^ twos & fours) & (ones | c)];
            }
            Self::EdgeCount => {
                let (ones, twos) = add(n, s, w);
                return [ones ^ e, twos ^ ones & e, twos & ones & e, n];
            }
            Self::HexagonalCount => {
                let ((upper_ones, upper_twos), (lower_ones, lower_twos)) = (add(nw, n, w), add(e, s, se));
                let (twos, fours) = add(upper_twos, lower_twos, upper_ones & lower_ones);
                return [upper_ones ^ lower_ones, twos, fours, n];
            }
            Self::OppositeEdges => n & s | w & e,
            Self::OppositeCorners => nw & se | ne & sw,
            Self::FullCorner => n & (nw & w | ne & e) | s & (sw & w | se & e),
            Self::FullSide => nw & (n & ne | w & sw) | se & (s & sw | e & ne),
            Self::EmptySide => (nw | (n | ne) & (w | sw)) & (se | (s | sw) & (e | ne)),
            Self::Domino => nw & (n | w) | ne & (n | e) | sw & (s | w) | se & (s | e),
            Self::EmptyDomino => (nw | n & w) & (ne | n & e) & (sw | s & w) & (se | s & e),
        };
        [single; 4]
    }

    pub fn signals(self) -> impl Iterator<Item = (Signal, Table)> {
        let tables = self.of([0, 3, 6].map(|first| Trio::new([first, first + 1, first + 2].map(cell_table))));
        self.slots().map(|slot| Signal { slot: slot as u8, row: 1 }).zip(tables)
    }
}

fn cell_table(index: usize) -> Table {
    Table::from_fn(|cells| cells & (256 >> index) != 0)
}

/// Where a signal is stored. The first three slots hold the cells to the west, the cells themselves and
/// the cells to the east; `row` 0, 1 and 2 read them from above, level and below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Signal {
    slot: u8,
    row: u8,
}

impl Signal {
    pub fn is_sideways(self) -> bool {
        self.slot == 0 || self.slot == 2
    }

    /// The nine cells themselves, which any rule can be written in.
    pub fn cells() -> impl Iterator<Item = (Self, Table)> {
        (0..9).map(|index| (Self { slot: index % 3, row: index / 3 }, cell_table(index.into())))
    }
}

const SLOTS: usize = 20;

pub(super) struct Signals([Column; SLOTS]);

impl Signals {
    pub fn new() -> Self {
        Self([Column([0; _]); SLOTS])
    }

    /// The rows of a signal, from its vector number `first` on.
    #[inline(always)]
    pub fn rows<S: Simd, V: Lanes<S>>(&self, signal: Signal, first: usize, vectors: usize) -> &[u64] {
        &self.0[usize::from(signal.slot)].0[(usize::from(signal.row) + first) * V::LEN..][..vectors * V::LEN]
    }

    /// `sides` says whether anything but the first feature needs the cells to the west and the east.
    #[inline(always)]
    pub fn compute<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        cells: &[u64],
        count: usize,
        features: &[Feature],
        sides: bool,
    ) {
        let mut features = features;
        // Each arm names its feature, so that each gets a loop of its own with nothing else in it.
        match features.split_off_first() {
            Some(Feature::Count) if !sides => self.sweep::<S, V>(simd, cells, count, Feature::Count, false),
            Some(Feature::Count) => self.sweep::<S, V>(simd, cells, count, Feature::Count, true),
            Some(Feature::HexagonalCount) => self.sweep::<S, V>(simd, cells, count, Feature::HexagonalCount, true),
            _ => self.sweep::<S, V>(simd, cells, count, Feature::EdgeCount, true),
        }
        for feature in features {
            match feature {
                Feature::Count | Feature::HexagonalCount => unreachable!("only the first feature is such a count"),
                Feature::EdgeCount => self.fill::<S, V>(simd, count, Feature::EdgeCount),
                Feature::OppositeEdges => self.fill::<S, V>(simd, count, Feature::OppositeEdges),
                Feature::OppositeCorners => self.fill::<S, V>(simd, count, Feature::OppositeCorners),
                Feature::FullCorner => self.fill::<S, V>(simd, count, Feature::FullCorner),
                Feature::FullSide => self.fill::<S, V>(simd, count, Feature::FullSide),
                Feature::EmptySide => self.fill::<S, V>(simd, count, Feature::EmptySide),
                Feature::Domino => self.fill::<S, V>(simd, count, Feature::Domino),
                Feature::EmptyDomino => self.fill::<S, V>(simd, count, Feature::EmptyDomino),
            }
        }
    }

    /// Stores the cells, their sideways neighbours if `sides` asks for them, and one feature.
    #[inline(always)]
    fn sweep<S: Simd, V: Lanes<S>>(&mut self, simd: S, cells: &[u64], count: usize, feature: Feature, sides: bool) {
        assert!(count <= WINDOW_SIDE - 2 && cells.len() >= (count + 2) * V::LEN);
        let (mut above, mut row) =
            (self.spread(V::load(simd, cells, 0), 0, sides), self.spread(V::load(simd, cells, 1), 1, sides));
        for index in 0..count {
            let below = self.spread(V::load(simd, cells, index + 2), index + 2, sides);
            self.store::<S, V>(feature, [above, row, below], index + 1);
            (above, row) = (row, below);
        }
    }

    #[inline(always)]
    fn spread<S: Simd, V: Lanes<S>>(&mut self, cells: V, index: usize, sides: bool) -> Trio<V> {
        cells.store(&mut self.0[1].0, index);
        if sides {
            cells.west().store(&mut self.0[0].0, index);
            cells.east().store(&mut self.0[2].0, index);
        }
        Trio::new([cells.west(), cells, cells.east()])
    }

    #[inline(always)]
    fn triple<S: Simd, V: Lanes<S>>(&self, simd: S, index: usize) -> Trio<V> {
        Trio::new([
            V::load(simd, &self.0[0].0, index),
            V::load(simd, &self.0[1].0, index),
            V::load(simd, &self.0[2].0, index),
        ])
    }

    #[inline(always)]
    fn fill<S: Simd, V: Lanes<S>>(&mut self, simd: S, count: usize, feature: Feature) {
        assert!(count <= WINDOW_SIDE - 2);
        let (mut above, mut row) = (self.triple::<S, V>(simd, 0), self.triple::<S, V>(simd, 1));
        for index in 0..count {
            let below = self.triple::<S, V>(simd, index + 2);
            self.store::<S, V>(feature, [above, row, below], index + 1);
            (above, row) = (row, below);
        }
    }

    #[inline(always)]
    fn store<S: Simd, V: Lanes<S>>(&mut self, feature: Feature, rows: [Trio<V>; 3], index: usize) {
        let values = feature.of(rows);
        for (value, slot) in feature.slots().enumerate() {
            values[value].store(&mut self.0[slot].0, index);
        }
    }
}
