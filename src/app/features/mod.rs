//! All that a user can do. Each feature is a file or a folder with a `plugin` function, and its tests lie beside it.
//!
//! One line here adds a feature: `build.rs` reads this list, and writes the `plugin` that calls each one's.
//! No feature imports another. It asks by a command from `shell/messages.rs`, or by an action's id.

mod appearance;
mod bookmarks;
mod cell_cursor;
mod census;
mod clipboard;
mod comments;
mod copies;
mod explain;
mod export;
mod files;
mod find;
mod foresight;
#[cfg(feature = "gpu")]
mod gpu;
mod identify;
mod library;
mod links;
mod navigation;
mod placements;
mod population;
mod presentation;
mod puzzles;
mod random_soup;
mod recovery;
mod rules;
mod running;
#[cfg(feature = "lua")]
mod scripts;
mod second_view;
mod selection;
mod soup_search;
mod spaceships;
mod starred;
mod tabs;
mod tools;
mod tour;

include!(concat!(env!("OUT_DIR"), "/features.rs"));
