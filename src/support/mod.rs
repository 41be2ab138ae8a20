//! What every layer uses: errors, positions, text, progress, background work, memory and files.

pub(crate) mod disk;
pub(crate) mod error;
pub(crate) mod folders;
pub(crate) mod geometry;
pub(crate) mod memory;
pub(crate) mod progress;
pub(crate) mod quantity;
pub(crate) mod task;
pub(crate) mod text;
