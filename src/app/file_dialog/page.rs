//! A page's stand-in for the file dialogs.

use std::path::Path;

use bevy::window::RawHandleWrapper;

use super::{Choice, FilePurpose};
use crate::app::browser::page;

/// Files that are picked arrive later, as dropped ones do. A download needs only a name, which the overlay asks for.
pub(in crate::app) fn ask_the_system(purpose: &FilePurpose, _: &Path, _: Option<&RawHandleWrapper>) -> Choice {
    if purpose.writes() {
        return Choice::NoDialog;
    }
    if let FilePurpose::Open = purpose {
        page::pick_files();
    }
    Choice::Cancelled
}
