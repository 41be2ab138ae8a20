//! Named places in a pattern. They are kept among its comments, so they are saved and undone with it.

use super::{Editor, Notice};
use crate::pattern::Notes;
use crate::support::geometry::{COORDINATE_LIMIT, Position};
use crate::support::text::{excerpt, printable};

const MARK: &str = "Bookmark: ";

/// A place to look at.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bookmark {
    pub name: String,
    pub cell: Position,
    /// Pixels for a cell.
    pub zoom: f64,
}

impl Bookmark {
    fn from_comment(comment: &str) -> Option<Self> {
        let mut fields = comment.strip_prefix(MARK)?.splitn(4, ", ");
        let x: i64 = fields.next()?.parse().ok()?;
        let y: i64 = fields.next()?.parse().ok()?;
        let zoom: f64 = fields.next()?.strip_prefix("zoom ")?.parse().ok()?;
        let name = printable(fields.next()?);
        let is_within_limit = x.unsigned_abs().max(y.unsigned_abs()) <= COORDINATE_LIMIT.unsigned_abs();
        (is_within_limit && zoom.is_normal() && zoom > 0.0).then_some(Self { name, cell: (x, y), zoom })
    }

    fn to_comment(&self) -> String {
        let Self { name, cell: (x, y), zoom } = self;
        format!("{MARK}{x}, {y}, zoom {}, {}", *zoom as f32, printable(name))
    }
}

impl Editor {
    pub fn bookmarks(&self) -> impl Iterator<Item = Bookmark> {
        self.pattern().comments().filter_map(Bookmark::from_comment)
    }

    pub(super) fn add_bookmark(&mut self, bookmark: &Bookmark) {
        let mut notes = self.pattern().notes.clone();
        notes.comments.push(bookmark.to_comment());
        self.notices.push(Notice::Info(format!("Bookmarked “{}”. The View menu lists it.", excerpt(&bookmark.name))));
        self.set_bookmarks(notes);
    }

    pub(super) fn remove_bookmark(&mut self, index: usize) {
        let mut notes = self.pattern().notes.clone();
        let mut lines =
            (0..notes.comments.len()).filter(|&line| Bookmark::from_comment(&notes.comments[line]).is_some());
        if let Some(line) = lines.nth(index) {
            notes.comments.remove(line);
            self.set_bookmarks(notes);
        }
    }

    fn set_bookmarks(&mut self, notes: Notes) {
        self.history.end_gesture();
        self.set_notes(notes);
        self.history.end_gesture();
    }
}
