//! Objects: how cells are told apart into them, and what they are called. Start with [`separator`].

pub(super) mod ash;
pub(super) mod clusters;
pub(crate) mod copies;
pub(crate) mod inventory;
pub(crate) mod names;
pub(crate) mod object_at;
pub(super) mod separator;
pub(crate) mod shape;
pub(crate) mod tables;
pub(super) mod track;
