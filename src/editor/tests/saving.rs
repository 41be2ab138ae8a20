use std::path::Path;

use super::*;
use crate::editor::file::{Hazard, PendingSave, Saved};
use crate::format::Target;

fn write(snapshot: PendingSave, path: &Path) -> Saved {
    let target = Target::new(path, None).unwrap();
    let warnings = target.save(&snapshot.pattern, &Progress::default()).unwrap();
    snapshot.saved_to(&target, warnings)
}

fn save(editor: &mut Editor, path: &Path) {
    editor.mark_saved(&write(editor.pending_save(), path));
}

#[test]
fn unsaved_changes_follow_edits_saves_and_undo() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = editor_on(GLIDER);
    editor.after([advance(4), Edit::SetRule("HighLife".parse().unwrap())]);
    assert!(!editor.needs_saving());
    editor.after([dot((9, 9))]);
    let plaintext = Target::new(&folder.path().join("a.cells"), None).unwrap();
    assert!(plaintext.save(editor.pattern(), &Progress::default()).is_err() && !plaintext.path.exists());
    editor.after([Edit::SetRule(Rule::default())]);
    save(&mut editor, &folder.path().join("loses-the-generation.cells"));
    assert!(editor.needs_saving());
    save(&mut editor, &folder.path().join("a.rle"));
    assert!(!editor.needs_saving());
    editor.after([Edit::Undo]);
    assert!(editor.needs_saving());
    editor.after([Edit::Redo]);
    assert!(!editor.needs_saving());
}

#[test]
fn a_drawing_is_a_doodle_only_while_there_is_soup_under_it() {
    let mut editor = Editor::new(Opening::untitled(pattern(GLIDER), Origin::Soup), Options::default()).unwrap();
    editor.after([dot((9, 9))]);
    assert!(editor.is_doodle() && !editor.needs_saving());
    editor.after([Edit::Clear]);
    assert!(editor.is_untouched_scratch());
    editor.after([dot((9, 9))]);
    assert!(editor.needs_saving());
}

#[test]
fn save_never_replaces_one_generation_by_another_unasked() {
    let target = |editor: &Editor| editor.own_target().map(|target| target.path);
    let mut editor = Editor::new(opening_from(GLIDER, "a.rle"), Options::default()).unwrap();
    assert_eq!(target(&editor), Some("a.rle".into()));
    editor.after([advance(4)]);
    assert_eq!(target(&editor), None);
    editor.replace("Open", opening_from("#CXRLE Gen=4\nx = 3, y = 1\n3o!", "b.rle")).unwrap();
    assert_eq!(target(&editor), Some("b.rle".into()));
    editor.after([Edit::Undo]);
    assert_eq!(target(&editor), None);
}

#[test]
fn a_slow_save_belongs_to_the_pattern_that_it_began_with() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let mut editor = editor_on(GLIDER);
    editor.after([dot((9, 9))]);
    let snapshot = editor.pending_save();
    editor.replace("Open", opening_from("3o!", "b.rle")).unwrap();
    editor.mark_saved(&write(snapshot, &path));
    assert_eq!((editor.path(), editor.needs_saving()), (Some(Path::new("b.rle")), false));
    editor.after([Edit::Undo]);
    assert_eq!((editor.path(), editor.needs_saving()), (Some(&*path), false));
}

#[test]
fn a_file_that_something_else_has_written_is_a_hazard() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let mut editor = editor_on(GLIDER);
    save(&mut editor, &path);
    assert_eq!(editor.hazard_of_saving_to(&path), None);
    save(&mut editor_on("3o!"), &path);
    assert_eq!(editor.hazard_of_saving_to(&folder.path().join("./a.rle")), Some(Hazard::ChangedOnDisk));
    std::fs::remove_file(&path).unwrap();
    assert_eq!(editor.hazard_of_saving_to(&path), None);
}
