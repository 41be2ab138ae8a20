//! Objects: how cells are told apart into them, what they are called, and whether they will last.

pub(crate) mod ash;
pub(crate) mod clusters;
pub(crate) mod copies;
pub(crate) mod growth;
pub(crate) mod inventory;
pub(crate) mod names;
pub(crate) mod object_at;
pub(crate) mod orbit;
pub(crate) mod rhythm;
pub(crate) mod separator;
pub(crate) mod shape;
pub(crate) mod tables;
pub(crate) mod track;
mod unfold;
