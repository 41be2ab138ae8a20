//! Life at its plainest, for teaching and experiment: a set of live cells and a neighbourhood function.
//!
//! ```
//! use lifelike::reference::{moore, step};
//! use std::collections::HashSet;
//!
//! let blinker = HashSet::from([(0, 1), (1, 1), (2, 1)]);
//! assert_eq!(step(&blinker, moore), HashSet::from([(1, 0), (1, 1), (1, 2)]));
//! ```

use std::collections::{HashMap, HashSet};

/// A cell's `(x, y)` on the unbounded plane.
pub type Cell = (i64, i64);

/// The eight cells around a cell.
pub fn moore((x, y): Cell) -> [Cell; 8] {
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)].map(|(dx, dy)| (x + dx, y + dy))
}

/// The next generation under Conway's rule. `neighbours` lists the cells that a live cell counts towards.
pub fn step<I>(alive: &HashSet<Cell>, neighbours: impl Fn(Cell) -> I) -> HashSet<Cell>
where
    I: IntoIterator<Item = Cell>,
{
    let mut counts: HashMap<Cell, usize> = HashMap::new();
    for neighbour in alive.iter().copied().flat_map(neighbours) {
        *counts.entry(neighbour).or_default() += 1;
    }
    let lives = |(cell, count): &(Cell, usize)| *count == 3 || (*count == 2 && alive.contains(cell));
    counts.into_iter().filter(lives).map(|(cell, _)| cell).collect()
}

/// Hands `draw` each generation from 0 to `generations`, and returns the last.
pub fn run<I>(
    mut alive: HashSet<Cell>,
    generations: u64,
    neighbours: impl Fn(Cell) -> I,
    mut draw: impl FnMut(u64, &HashSet<Cell>),
) -> HashSet<Cell>
where
    I: IntoIterator<Item = Cell>,
{
    draw(0, &alive);
    for generation in 1..=generations {
        alive = step(&alive, &neighbours);
        draw(generation, &alive);
    }
    alive
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_or_two_cells_die_out() {
        assert!(step(&HashSet::from([(0, 1)]), moore).is_empty());
        assert!(step(&HashSet::from([(0, 1), (0, 2)]), moore).is_empty());
    }

    #[test]
    fn three_cells_become_a_block() {
        let next = step(&HashSet::from([(0, 1), (0, 2), (1, 1)]), moore);
        assert_eq!(next, HashSet::from([(0, 1), (0, 2), (1, 1), (1, 2)]));
    }

    #[test]
    fn the_caller_chooses_neighbours_and_drawing() {
        let to_the_right = |(x, y): Cell| [(x + 1, y), (x + 2, y), (x + 3, y)];
        let mut drawn = Vec::new();
        let start = HashSet::from([(0, 0), (1, 0), (2, 0)]);
        let end = run(start, 1, to_the_right, |generation, alive| drawn.push((generation, alive.len())));
        assert_eq!((end, drawn), (HashSet::from([(2, 0), (3, 0)]), vec![(0, 3), (1, 2)]));
    }
}
