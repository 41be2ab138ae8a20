//! A glider, drawn by a function of our own: `cargo run --example drawing`.

use std::collections::HashSet;

use lifelike::reference::{Cell, moore, run};

fn draw(generation: u64, alive: &HashSet<Cell>) {
    println!("generation {generation}");
    for y in 0..5 {
        println!("{}", (0..5).map(|x| if alive.contains(&(x, y)) { "██" } else { "· " }).collect::<String>());
    }
}

fn main() {
    run(HashSet::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]), 4, moore, draw);
}
