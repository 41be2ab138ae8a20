//! What the formats share: the way from bytes to text, finding a pattern in a post, and run-length code.

pub(crate) mod decode;
pub(crate) mod detect;
pub(crate) mod fence;
pub(crate) mod header;
pub(crate) mod runs;
pub(crate) mod source;
