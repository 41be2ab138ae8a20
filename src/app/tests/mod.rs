//! The whole app without a display: real schedules, sprites and overlay, driven by keys and a pointer.

mod bench;
mod building;
mod first_minute;
mod gpu;
mod keys;
mod links;
mod restart;
mod saving;
mod scripts;
mod shape;
mod stored;
mod systems;
mod tabs;
mod touch;
mod windows;

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";
const BLINKER: &str = "x = 3, y = 1, rule = B3/S23\n3o!";
const EMPTY: &str = "x = 0, y = 0, rule = B3/S23\n!";
