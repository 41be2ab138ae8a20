//! What travels with a pattern's cells.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::rule::Rule;
use crate::support::geometry::{Position, Rect};

/// The words that travel with a pattern. An empty string stands for none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub name: String,
    pub author: String,
    pub comments: Vec<String>,
    /// What followed the pattern in its file and was not read, such as a second pattern. It is written again.
    pub appendix: Arc<str>,
    pub recording: Option<Arc<Recording>>,
    /// The rule that the file itself defined. Its definition is written again even after the rule has been changed.
    pub embedded_rule: Option<Rule>,
    /// What the LifeViewer commands in the comments count from. `None` means the origin and generation 0.
    pub anchor: Option<Anchor>,
}

/// Where a rule's definition came from makes no difference between two patterns.
impl PartialEq for Notes {
    fn eq(&self, other: &Self) -> bool {
        let Self { name, author, comments, appendix, recording, anchor, embedded_rule: _ } = self;
        *name == other.name
            && *author == other.author
            && *comments == other.comments
            && *appendix == other.appendix
            && *recording == other.recording
            && *anchor == other.anchor
    }
}

/// The box and the generation of a pattern in its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Anchor {
    pub corner: Position,
    pub size: [u64; 2],
    pub generation: BigUint,
}

impl Anchor {
    pub fn new(bounds: Option<Rect>, generation: BigUint) -> Self {
        let size = bounds.map_or([0; 2], |bounds| [bounds.width(), bounds.height()]);
        Self { corner: bounds.map_or((0, 0), Rect::corner), size, generation }
    }
}

/// A timeline that Golly recorded in a macrocell file. It is not played, only written again.
#[derive(Debug, PartialEq)]
pub(crate) struct Recording {
    /// The rule that its frames are in.
    pub rule: String,
    /// Its `#FRAME` lines and the nodes that they refer to.
    pub lines: String,
}
