//! Undo and redo: whole documents, which cost only the nodes that they do not share.

use std::collections::VecDeque;

use super::Document;

const BUDGET_BYTES: usize = 256 << 20;
const MOST_ENTRIES: usize = 1000;

struct Entry {
    label: &'static str,
    document: Document,
    /// What this entry holds beyond the one before it.
    bytes: usize,
}

#[derive(Default)]
pub(super) struct History {
    undoable: VecDeque<Entry>,
    redoable: Vec<(&'static str, Document)>,
    gesture: Option<&'static str>,
}

fn bytes_beyond(document: &Document, earlier: Option<&Document>) -> usize {
    let base = earlier.map(|earlier| earlier.pattern.cells.clone()).unwrap_or_default();
    document.pattern.cells.bytes_beyond(&base)
        + document.timeline.bytes_beyond(earlier.map(|earlier| &earlier.timeline))
}

impl History {
    /// Keeps the document as it is before a command.
    pub fn record(&mut self, label: &'static str, document: &Document) {
        self.redoable.clear();
        self.push(label, document.clone());
    }

    /// Like `record`, but only for the first of a series of commands with one label.
    pub fn record_gesture(&mut self, label: &'static str, document: &Document) {
        if self.gesture != Some(label) {
            self.record(label, document);
            self.gesture = Some(label);
        }
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    fn push(&mut self, label: &'static str, mut document: Document) {
        self.gesture = None;
        document.timeline.keep_only_edits();
        let bytes = bytes_beyond(&document, self.undoable.back().map(|entry| &entry.document));
        self.undoable.push_back(Entry { label, document, bytes });
        // The latest command can be undone whatever its size.
        while self.undoable.len() > MOST_ENTRIES || (self.undoable.len() > 1 && self.bytes() > BUDGET_BYTES) {
            self.undoable.pop_front();
            self.undoable[0].bytes = bytes_beyond(&self.undoable[0].document, None);
        }
    }

    pub fn bytes(&self) -> usize {
        self.undoable.iter().map(|entry| entry.bytes).sum()
    }

    pub fn undo(&mut self, document: &mut Document) {
        self.gesture = None;
        if let Some(entry) = self.undoable.pop_back() {
            document.timeline.keep_only_edits();
            self.redoable.push((entry.label, std::mem::replace(document, entry.document)));
        }
    }

    pub fn redo(&mut self, document: &mut Document) {
        if let Some((label, later)) = self.redoable.pop() {
            self.push(label, std::mem::replace(document, later));
        }
    }

    pub fn undo_label(&self) -> Option<&'static str> {
        self.undoable.back().map(|entry| entry.label)
    }

    pub fn redo_label(&self) -> Option<&'static str> {
        self.redoable.last().map(|&(label, _)| label)
    }

    pub fn documents_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        let undoable = self.undoable.iter_mut().map(|entry| &mut entry.document);
        undoable.chain(self.redoable.iter_mut().map(|(_, document)| document))
    }
}
