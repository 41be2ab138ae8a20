//! Rule files: those that come with a pattern, and the search for one by its name.

pub(crate) mod definitions;
pub(crate) mod search;
