//! Conway's Game of Life and its relatives: read a [`Pattern`], advance it in a [`Universe`], write it again.
//!
//! ```
//! use lifelike::{Pattern, Universe};
//!
//! let glider: Pattern = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!".parse()?;
//! let mut universe = Universe::new(glider)?;
//! universe.advance(4_000_000_000u64)?;
//! assert_eq!(universe.pattern().bounds().map(|bounds| bounds.left), Some(1_000_000_000));
//! # Ok::<(), lifelike::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | get a pattern | [`Pattern::open`], [`from_bytes`](Pattern::from_bytes), [`built_in`](Pattern::built_in), [`random`](Pattern::random), [`from_states`](Pattern::from_states) |
//! | edit it | [`set_state`](Pattern::set_state), [`moved`](Pattern::moved), [`transformed`](Pattern::transformed), [`cropped`](Pattern::cropped), [`union`](Pattern::union) |
//! | choose its rule | [`Rule`], [`Rule::open`], [`Pattern::with_rule`] |
//! | learn what it is, find one to order, or search soups | [`analysis`] |
//! | draw it | [`Pattern::render`] |
//!
//! Depend on the crate with `default-features = false` to leave out the window, the scripts and the GPU engine, and so
//! Bevy, Lua and wgpu. The feature `gpu` brings the last back.

#![warn(missing_docs)]

pub mod analysis;
#[cfg(feature = "gui")]
mod app;
// Public only for `main.rs`.
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;
// The window, the terminal and scripts each send only some of its commands.
#[cfg_attr(not(all(feature = "gui", feature = "lua")), allow(dead_code, unused_imports))]
mod editor;
mod engine;
mod format;
// Public only for `fuzz/`.
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod library;
mod link;
mod pattern;
#[cfg(feature = "gui")]
mod puzzle;
pub mod reference;
mod rule;
#[cfg(feature = "lua")]
mod script;
mod start;
mod support;
#[cfg(test)]
mod testing;
mod universe;
mod view;
#[cfg(feature = "gui")]
mod work;

// Public only for `main.rs`.
#[cfg(all(target_family = "wasm", feature = "gui"))]
#[doc(hidden)]
pub use app::browser::main as run_in_page;
pub use engine::{EngineKind, Options};
/// The type of generation numbers.
pub use num_bigint::BigUint;
pub use pattern::Pattern;
pub use rule::Rule;
pub use support::error::{Error, ErrorKind};
pub use support::geometry::{Rect, Symmetry};
pub use universe::Universe;
pub use view::theme::Theme;
// Public only for `bin/worker.rs`.
#[cfg(all(target_family = "wasm", feature = "gui"))]
#[doc(hidden)]
pub use work::remote::serve as serve_in_worker;
