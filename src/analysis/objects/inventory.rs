//! The objects that a universe holds right now, and where they are.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use num_bigint::BigUint;

use super::ash::Object;
use super::names::{CommonName, known_name, object_name};
use super::separator::{PeriodQuery, Separator};
use super::shape::{LiveCell, Shape, index_at, shape_of};
use crate::analysis::without_marks;
use crate::pattern::Pattern;
use crate::rule::Topology;
use crate::rule::topology::Surface;
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect};
use crate::support::progress::Progress;

const MOST_CELLS: u128 = 1 << 22;
const LONGEST_PERIOD: u64 = 64;

/// The objects of one generation, each of which would repeat within 64 generations if it were alone.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Inventory {
    /// The pattern's generation.
    pub generation: BigUint,
    /// The sorts of object, most common first.
    pub kinds: Vec<InventoryEntry>,
    /// How many cells belong to no object.
    pub unsettled_cells: usize,
}

/// One sort of object in an [`Inventory`].
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct InventoryEntry {
    /// Catagolue's code for the object.
    pub apgcode: String,
    /// Its common name, if it has one.
    #[serde(deserialize_with = "known_name")]
    pub name: Option<CommonName>,
    /// The box around each copy.
    pub places: Vec<Rect>,
}

impl Pattern {
    /// The census of the objects that the pattern holds now, whatever becomes of them.
    ///
    /// Fails past 2^22 cells, and unless the rule is a two-state or Generations rule of 3 × 3 cells.
    pub fn inventory(&self) -> Result<Inventory> {
        Inventory::of(self, &Progress::default())
    }
}

impl Inventory {
    pub(crate) fn of(pattern: &Pattern, progress: &Progress) -> Result<Self> {
        let pattern = without_marks(pattern);
        let mut separator = Separator::new(&pattern.rule).map_err(|reason| reason.at("There can be no census"))?;
        if pattern.population() > MOST_CELLS {
            return Err(Error::limit("The pattern is past the census's limit of 2^22 cells."));
        }
        let topology = pattern.rule.topology;
        let query = PeriodQuery { generation: pattern.is_odd().into(), longest_period: LONGEST_PERIOD };
        let cells = unfolded(shape_of(&pattern.cells), topology);
        let ash = separator.separate(&cells, query, &|done, total| progress.report(done, total))?;

        let mut places = BTreeMap::<String, Vec<Rect>>::new();
        let mut counted_cells = HashSet::new();
        let mut unsettled_cells = pattern.population() as usize;
        for object in ash.objects() {
            if topology.is_bounded() && !is_new_in_grid(&object, topology, &mut counted_cells) {
                continue;
            }
            unsettled_cells = unsettled_cells.saturating_sub(object.cells_at(0).len());
            let place = object.bounds().intersection(topology.extent());
            places.entry(object.apgcode().to_string()).or_default().extend(place);
        }
        let mut kinds = Vec::new();
        for (apgcode, places) in places {
            kinds.push(InventoryEntry { name: object_name(&apgcode, &pattern.rule), apgcode, places });
        }
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.places.len()));
        Ok(Self { generation: pattern.generation, kinds, unsettled_cells })
    }
}

/// Whether an object is one of a bounded grid's own. One across a seam is seen on both sides, and counts the first time.
fn is_new_in_grid(object: &Object, topology: Topology, counted_cells: &mut HashSet<Option<Position>>) -> bool {
    let grid = topology.extent();
    if !topology.joins_edges() {
        return object.is_spaceship() || grid.encloses(object.track().bounds);
    }
    let cells = object.cells_at(0);
    cells.iter().any(|cell| grid.contains(cell.position()))
        && cells.iter().all(|cell| counted_cells.insert(home_of(topology, cell.position())))
}

/// How far beyond a seam cells are shown, if the grid is so large.
const MARGIN: i64 = 128;
/// Space beyond a seam is looked at in squares of this side, and only beside one that has cells.
const SQUARE: i64 = 16;

/// The cell of the grid that is seen at a position, up to one length of the grid away.
fn home_of(topology: Topology, (x, y): Position) -> Option<Position> {
    let grid = topology.extent();
    let is_beside = !(grid.left..=grid.right).contains(&x);
    let is_above_or_below = !(grid.top..=grid.bottom).contains(&y);
    let reflected = |at: i64| if at < grid.left { 2 * grid.left - 1 - at } else { 2 * grid.right + 1 - at };
    match topology.surface {
        // Too few cells meet at these corners to lay them flat.
        Surface::Cross | Surface::Sphere if is_beside && is_above_or_below => None,
        Surface::Sphere if is_beside => Some((y, reflected(x))),
        Surface::Sphere if is_above_or_below => Some((reflected(y), x)),
        _ => topology.seen_at((x, y)),
    }
}

/// The cells of a grid, and copies of those that continue them beyond its seams, so that an object there is seen whole.
fn unfolded(cells: Shape, topology: Topology) -> Shape {
    if !topology.joins_edges() {
        return cells;
    }
    let grid = topology.extent();
    let shown = grid.grown(grid.width().min(grid.height()).min(MARGIN as u64) as i64);
    let square_of = |cell: &LiveCell| (cell.x.div_euclid(SQUARE), cell.y.div_euclid(SQUARE));
    let is_near_edge =
        |cell: &&LiveCell| !grid.encloses(Rect::spanning(cell.position(), cell.position()).grown(SQUARE));
    let mut occupied: Vec<_> = cells.iter().filter(is_near_edge).map(square_of).collect();
    let mut visited = HashSet::new();
    let mut copies = Vec::new();
    while let Some(square) = occupied.pop() {
        for (column, row) in Rect::spanning(square, square).grown(1).positions() {
            if !visited.insert((column, row)) {
                continue;
            }
            let corner = (column * SQUARE, row * SQUARE);
            let earlier_copies = copies.len();
            for (x, y) in Rect::spanning(corner, (corner.0 + SQUARE - 1, corner.1 + SQUARE - 1)).positions() {
                if shown.contains((x, y))
                    && !grid.contains((x, y))
                    && let Some(index) = home_of(topology, (x, y)).and_then(|home| index_at(&cells, home))
                {
                    copies.push(LiveCell { y, x, state: cells[index].state });
                }
            }
            if copies.len() > earlier_copies {
                occupied.push((column, row));
            }
        }
    }
    copies.extend(cells);
    copies.sort_unstable();
    copies
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Cells;

    #[test]
    fn objects_are_listed_with_their_places_and_the_rest_is_counted() {
        let pattern = crate::testing::pattern("2o8b2o8b3o$2o8b2o30$b2o$2o$bo!");
        let inventory = pattern.inventory().unwrap();
        let listed: Vec<_> = inventory.kinds.iter().map(|kind| (kind.name.unwrap(), kind.places.len())).collect();
        assert_eq!((listed, inventory.unsettled_cells), (vec![("block", 2), ("blinker", 1)], 5));
        assert_eq!(inventory.kinds[0].places[1], Rect::spanning((10, 0), (11, 1)));
    }

    #[test]
    fn the_parts_of_objects_in_a_long_row_are_brought_together() {
        // In some phases a pulsar is several clusters.
        let pulsar = crate::library::find("pulsar").unwrap().pattern();
        let copies = (0..40).map(|index| pulsar.cells.moved(index % 20 * 20, index / 20 * 20).unwrap());
        let all = Pattern::new(copies.reduce(|all, copy| all.overlaid(&copy)).unwrap(), pulsar.rule);
        let mut universe = crate::Universe::new(all).unwrap();
        for _ in 0..3 {
            let inventory = universe.pattern().inventory().unwrap();
            let listed: Vec<_> = inventory.kinds.iter().map(|kind| (kind.name, kind.places.len())).collect();
            assert_eq!((listed, inventory.unsettled_cells), (vec![(Some("pulsar"), 40)], 0));
            universe.advance(1u8).unwrap();
        }
    }

    #[test]
    fn an_object_across_a_seam_counts_once() {
        let count = |cells: Cells, rule: &str| {
            let inventory = Pattern::new(cells, rule.parse().unwrap()).inventory().unwrap();
            let listed: Vec<_> = inventory.kinds.iter().map(|kind| (kind.name, kind.places.len())).collect();
            (listed, inventory.unsettled_cells)
        };
        // A glider flies over every kind of seam, and is one glider all the way.
        for grid in ["T24,20", "T24+7,20", "T0,20", "K24*,20", "K24,20*+1", "C24,40", "S40"] {
            let rule = format!("Life:{grid}");
            let start = crate::testing::pattern("5$bo$2bo$3o!").cells.moved(-9, 0).unwrap();
            let mut universe = crate::Universe::new(Pattern::new(start, rule.parse().unwrap())).unwrap();
            for generation in 0..100 {
                assert_eq!(
                    count(universe.pattern().cells, &rule),
                    (vec![(Some("glider"), 1)], 0),
                    "{grid} {generation}"
                );
                universe.advance(1u8).unwrap();
            }
        }
        let corners = Cells::from_positions([(-5, -5), (4, -5), (-5, 4), (4, 4)]).unwrap();
        assert_eq!(count(corners, "Life:T10,10"), (vec![(Some("block"), 1)], 0));
        let against_wall = Cells::from_positions([(-1, -5), (0, -5), (1, -5)]).unwrap();
        assert_eq!(count(against_wall, "Life:P10,10"), (vec![], 3));
    }
}
