//! Life in which a cell's neighbours are a knight's move away: `cargo run --example knight`.

use std::collections::HashSet;

use lifelike::reference::{Cell, run};

fn knight((x, y): Cell) -> [Cell; 8] {
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)].map(|(dx, dy)| (x + dx, y + dy))
}

fn main() {
    let start: HashSet<Cell> = (0..4).flat_map(|y| (0..4).map(move |x| (x, y))).collect();
    run(start, 12, knight, |generation, alive| println!("generation {generation}: {} cells", alive.len()));
}
