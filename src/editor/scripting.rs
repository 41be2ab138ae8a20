//! What scripts need of a document: a copy to work on, on their own thread, and a way to hand it back.

use super::Editor;
use super::chart::Chart;
use super::contents::Contents;
use super::history::History;
use crate::pattern::Pattern;
use crate::support::error::Result;

/// What undo calls all that one script has done.
pub(crate) const SCRIPT_LABEL: &str = "Script";

/// A working copy at one moment, on its way back to the document that it was made from.
pub(crate) struct Draft {
    contents: Contents,
    chart: Chart,
}

impl Editor {
    /// The same document, paused, with its file and timeline. It keeps nothing for undo.
    pub fn working_copy(&self) -> Self {
        let contents = Contents { placing: None, ..self.contents.clone() };
        Self {
            history: History::off(),
            last_revision: self.last_revision,
            pace: self.pace.clone(),
            chart: self.chart.clone(),
            ..Self::holding(contents, self.options, self.engine_name())
        }
    }

    pub fn draft(&self) -> Draft {
        Draft { contents: self.contents.clone(), chart: self.chart.clone() }
    }

    /// The drafts of one script are one gesture, and so are undone together.
    pub(super) fn take_over(&mut self, draft: Draft) {
        let Draft { mut contents, chart } = draft;
        self.pause();
        self.history.record_gesture(SCRIPT_LABEL, &self.contents);
        if contents.id == self.contents.id {
            // The document may have been saved since the copy was made.
            contents.file = self.contents.file.take();
            contents.saved_revision = self.contents.saved_revision;
        } else {
            self.pace.stop_at = None;
            self.pace.loop_at = None;
            // Work that is now only in the undo history is still worth a question on closing.
            if self.needs_saving() {
                contents.saved_revision = None;
            }
        }
        self.last_revision = self.last_revision.max(contents.revision);
        self.contents = contents;
        self.chart = chart;
        self.floating = None;
        self.jumped();
    }

    /// Changes the cells, the rule or the generation, and converts nothing.
    pub(super) fn set_pattern(&mut self, pattern: Pattern) -> Result<()> {
        self.options.check_rule(&pattern.rule)?;
        self.history.record_gesture(SCRIPT_LABEL, &self.contents);
        self.commit(pattern);
        self.select(self.selection());
        Ok(())
    }

    /// Goes on to a later generation that was computed elsewhere, and so without replaying any edits on the way.
    pub(super) fn reach(&mut self, later: Pattern) {
        self.history.record_gesture(SCRIPT_LABEL, &self.contents);
        if self.edit_ahead().is_some() {
            self.commit(self.pattern().clone());
        }
        self.contents.timeline.pass(&later, 0.0);
        self.chart.record(&later);
        self.show(later);
    }
}
