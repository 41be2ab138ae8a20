//! What analysis has found out about a document, for as long as it is true.

use bevy::prelude::*;

use super::document::Document;
use crate::analysis::identify::Finding;
use crate::analysis::objects::inventory::Inventory;
use crate::support::geometry::Rect;

/// What a pattern or a selection is.
pub(super) struct Identity {
    pub finding: Finding,
    /// The selection, if only that was looked at.
    pub part: Option<Rect>,
    pub generation: num_bigint::BigUint,
    /// The document's revision. Running leaves the answer true, and an edit does not.
    pub revision: u64,
}

impl Identity {
    fn describes(&self, document: &Document) -> bool {
        let now = &document.pattern().generation;
        let has_passed_an_edit = document.timeline_edits().any(|edit| (edit <= now) != (*edit <= self.generation));
        let is_same_part = self.part.is_none() || self.part == document.selection();
        self.revision == document.revision() && is_same_part && !has_passed_an_edit
    }
}

/// Where the copies of an object lie.
pub(super) struct Matches {
    pub places: Vec<Rect>,
    /// The version of the pattern that was searched.
    pub version: u64,
}

/// A document's findings.
#[derive(Component, Default)]
pub(super) struct Findings {
    pub identity: Option<Box<Identity>>,
    /// With the version of the pattern that was counted.
    pub census: Option<(Inventory, u64)>,
    pub matches: Option<Matches>,
}

pub(super) fn drop_outdated(mut documents: Query<(&Document, &mut Findings)>) {
    for (document, mut findings) in &mut documents {
        if findings.identity.as_ref().is_some_and(|identity| !identity.describes(document)) {
            findings.identity = None;
        }
        if findings.census.as_ref().is_some_and(|(_, version)| *version != document.version()) {
            findings.census = None;
        }
        if findings.matches.as_ref().is_some_and(|matches| matches.version != document.version()) {
            findings.matches = None;
        }
    }
}
