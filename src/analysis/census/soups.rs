//! The numbered soups of a search: our own from a seed, or Catagolue's from a root, in any of apgsearch's symmetries.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::analysis::objects::shape::{LiveCell, Shape, cells_of, sorted};
use crate::pattern::{Notes, Pattern, set_bits};
use crate::rule::Rule;
use crate::support::error::{Error, Result};
use crate::support::geometry::Position;
use crate::support::text::{excerpt, printable};

/// 256 random cells. Bit x of row y is the cell (x, y).
type RandomSquare = [u16; 16];

/// Which of the square's cells go into a copy of it. It is reflected in the diagonal from its top right corner.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Cut {
    Whole,
    Reflected,
    /// The triangle at the top left, and its reflection.
    UpperTriangle,
    LowerTriangle,
}

/// How a copy meets its mirror image.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Joint {
    /// They share a row or a column.
    Odd,
    Even,
}

/// Where the copies of the square go. The first is at the bottom left.
#[derive(Clone, Copy, Debug, PartialEq)]
enum SoupLayout {
    One(Cut),
    /// The square's cells in so many rows.
    Strip(usize),
    /// Mirrored upward.
    Mirrored(Joint),
    /// Given a half turn, to the right and upward.
    Turned(Cut, [Joint; 2]),
    /// Turned like that, with another cut mirrored into the other two quarters.
    Quartered([Cut; 2], [Joint; 2]),
}

/// One of apgsearch's ways to lay out a soup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SoupSymmetry {
    name: &'static str,
    layout: SoupLayout,
}

impl SoupSymmetry {
    pub const ALL: [Self; 20] = {
        use Cut::{LowerTriangle, Reflected, UpperTriangle, Whole};
        use Joint::{Even, Odd};
        use SoupLayout::{Mirrored, One, Quartered, Strip, Turned};
        const fn named(name: &'static str, layout: SoupLayout) -> SoupSymmetry {
            SoupSymmetry { name, layout }
        }
        [
            named("C1", One(Whole)),
            named("C2_1", Turned(Whole, [Odd, Odd])),
            named("C2_2", Turned(Reflected, [Even, Odd])),
            named("C2_4", Turned(Whole, [Even, Even])),
            named("C4_1", Quartered([Whole, Reflected], [Odd, Odd])),
            named("C4_4", Quartered([Whole, Reflected], [Even, Even])),
            named("D2_+1", Mirrored(Odd)),
            named("D2_+2", Mirrored(Even)),
            named("D2_x", One(UpperTriangle)),
            named("D4_+1", Quartered([Whole, Whole], [Odd, Odd])),
            named("D4_+2", Quartered([Whole, Whole], [Even, Odd])),
            named("D4_+4", Quartered([Whole, Whole], [Even, Even])),
            named("D4_x1", Quartered([UpperTriangle, LowerTriangle], [Odd, Odd])),
            named("D4_x4", Quartered([UpperTriangle, LowerTriangle], [Even, Even])),
            named("D8_1", Quartered([UpperTriangle, UpperTriangle], [Odd, Odd])),
            named("D8_4", Quartered([UpperTriangle, UpperTriangle], [Even, Even])),
            named("8x32", Strip(8)),
            named("4x64", Strip(4)),
            named("2x128", Strip(2)),
            named("1x256", Strip(1)),
        ]
    };

    pub fn name(self) -> &'static str {
        self.name
    }
}

/// `C1`, which has none.
impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl std::str::FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|symmetry| symmetry.name.eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::invalid(format!("`{}` is not one of the symmetries: {names}", excerpt(text)))
        })
    }
}

impl Serialize for SoupSymmetry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for SoupSymmetry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl Cut {
    fn cells(self, square: &RandomSquare) -> Vec<Position> {
        let is_reflected = |x: usize, y: usize| match self {
            Self::Whole => false,
            Self::Reflected => true,
            Self::UpperTriangle => x + y > 15,
            Self::LowerTriangle => x + y <= 15,
        };
        let bit =
            |x: usize, y: usize| if is_reflected(x, y) { square[15 - x] >> (15 - y) & 1 } else { square[y] >> x & 1 };
        let mut cells = Vec::with_capacity(256);
        for (y, &whole_row) in square.iter().enumerate() {
            let row = if self == Self::Whole { whole_row } else { (0..16).map(|x| bit(x, y) << x).sum() };
            for x in set_bits(row.into()) {
                cells.push((x as i64, y as i64));
            }
        }
        cells
    }
}

impl SoupLayout {
    /// The live cells, about the origin. Those on an odd joint may come twice.
    fn cells(self, square: &RandomSquare) -> Vec<Position> {
        let upward = |y: i64, joint| if joint == Joint::Odd { -y } else { -1 - y };
        let rightward = |x: i64, joint| if joint == Joint::Odd { 14 - x } else { 15 - x };
        let mut cells = Vec::with_capacity(160);
        match self {
            Self::One(cut) => cells.extend(cut.cells(square).into_iter().map(|(x, y)| (x - 8, y - 8))),
            Self::Strip(height) => {
                let width = 256 / height as i64;
                let height = height as i64;
                // The square's rows are read from their high bits on, and so are those of the strip.
                let indices = Cut::Whole.cells(square).into_iter().map(|(x, y)| 16 * y + 15 - x);
                cells.extend(indices.map(|index| (width / 2 - 1 - index % width, index / width - height / 2)));
            }
            Self::Mirrored(joint) => {
                for (x, y) in Cut::Whole.cells(square) {
                    cells.push((x - 8, y));
                    cells.push((x - 8, upward(y, joint)));
                }
            }
            Self::Turned(cut, [across, down]) | Self::Quartered([cut, _], [across, down]) => {
                for (x, y) in cut.cells(square) {
                    cells.push((x - 16, y));
                    cells.push((rightward(x, across), upward(y, down)));
                }
            }
        }
        if let Self::Quartered([_, cut], [across, down]) = self {
            for (x, y) in cut.cells(square) {
                cells.push((x - 16, upward(y, down)));
                cells.push((rightward(x, across), y));
            }
        }
        cells
    }
}

/// What a search's random cells are made from.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum SoupKey {
    Seed(u64),
    /// Soup i is Catagolue's for this text followed by i in decimal.
    Root(String),
}

/// An endless series of soups of 256 random cells, which is the same on every machine and in every release.
#[derive(Clone, Debug, PartialEq)]
pub struct Soups {
    pub(crate) key: SoupKey,
    pub(crate) symmetry: SoupSymmetry,
}

impl Soups {
    /// Soups of 16 × 16 cells that depend only on the seed and their number.
    pub fn from_seed(seed: u64) -> Self {
        Self { key: SoupKey::Seed(seed), symmetry: SoupSymmetry::default() }
    }

    /// Catagolue's soups: number i is the one for this text followed by i in decimal.
    pub fn from_root(root: impl Into<String>) -> Self {
        Self { key: SoupKey::Root(root.into()), symmetry: SoupSymmetry::default() }
    }

    /// The same random cells in one of apgsearch's symmetries, such as `C2_4`, `D8_1` or `8x32`. The error lists them.
    pub fn with_symmetry(self, name: &str) -> Result<Self> {
        Ok(Self { symmetry: name.parse()?, ..self })
    }

    /// The soup that has this number. Fails if it does not fit the rule's grid.
    pub fn pattern(&self, rule: Rule, index: u64) -> Result<Pattern> {
        let notes = Notes { name: format!("Soup {index} of {self}"), ..Notes::default() };
        Pattern { notes, ..Pattern::new(cells_of(&self.shape(index))?, rule) }.checked()
    }

    pub(crate) fn shape(&self, index: u64) -> Shape {
        let layout = match (&self.key, self.symmetry.layout) {
            // Catagolue makes this exception for one version of apgsearch, whose roots start so.
            (SoupKey::Root(root), SoupLayout::Turned(Cut::Reflected, joints)) if root.starts_with("l_") => {
                SoupLayout::Turned(Cut::Whole, joints)
            }
            (_, layout) => layout,
        };
        let mut shape = sorted(layout.cells(&self.square(index)).into_iter().map(LiveCell::alive));
        shape.dedup();
        shape
    }

    fn square(&self, index: u64) -> RandomSquare {
        match &self.key {
            SoupKey::Seed(seed) => {
                let stream = Xoshiro256PlusPlus::seed_from_u64(*seed).next_u64();
                let mut random = Xoshiro256PlusPlus::seed_from_u64(stream.wrapping_add(index));
                std::array::from_fn(|_| (random.next_u64() >> 48) as u16)
            }
            SoupKey::Root(root) => {
                let digest = Sha256::digest(format!("{root}{index}"));
                std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]))
            }
        }
    }
}

/// `seed 5`, or `root k_test in D4_+1`.
impl std::fmt::Display for Soups {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.key {
            SoupKey::Seed(seed) => write!(out, "seed {seed}")?,
            SoupKey::Root(root) => write!(out, "root {}", printable(root))?,
        }
        if self.symmetry != SoupSymmetry::default() {
            write!(out, " in {}", self.symmetry.name)?;
        }
        Ok(())
    }
}
