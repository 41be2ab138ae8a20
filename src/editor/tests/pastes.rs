use super::*;

/// No cells at first, a block from generation 3 to 9, and another from 12 on.
const BLOCKS: &str = "x = 0, y = 0\n!\n[[ PASTEMODE XOR PASTET 3 7 PASTE 2o$2o! PASTET 12 PASTE 2o$2o! 9 9 ]]";

#[test]
fn timed_pastes_survive_travel_in_time() {
    let mut editor = editor_on(BLOCKS);
    assert_eq!(editor.after([advance(3)]), (3, 4));
    assert_eq!(editor.after([Edit::StepBack]), (2, 0));
    assert_eq!(editor.after([advance(1), advance(1), Edit::StepBack]), (3, 4));
    assert_eq!(editor.after([Edit::GoTo(11u8.into())]), (11, 0));
    assert_eq!(editor.after([Edit::GoTo(1000u16.into())]), (1000, 4));
    assert_eq!(editor.after([Edit::Reset]), (0, 0));
    assert_eq!(editor.after([advance(3), block_at((20, 0)), Edit::Reset, advance(12)]), (12, 8));
    assert_eq!(editor.notices, []);
    assert_eq!(editor.after([Edit::Clear, block_at((20, 0)), advance(12)]), (12, 4));
}

#[test]
fn a_run_ends_only_when_the_last_paste_has_died() {
    let mut editor = editor_on("x = 1, y = 1\no!\n[[ PASTET 5 70000 PASTE o$bo$2bo! ]]");
    assert_eq!(editor.after([Edit::SetSpeed(pace::Speed::FlatOut), Edit::Run]), (70_007, 0));
}

#[test]
fn a_script_that_is_refused_runs_once_its_comments_are_put_right() {
    let mut editor = editor_on("x = 0, y = 0\n!\n[[ KILLGLIDERS PASTE 3o! ]]");
    assert_eq!(editor.after([advance(1)]), (0, 0));
    assert!(matches!(&editor.notices[..], [Notice::Error(error)] if error.contains("KILLGLIDERS")));
    let notes = Notes { comments: vec!["[[ PASTEMODE XOR PASTE 3o! ]]".into()], ..editor.pattern().notes.clone() };
    assert_eq!(editor.after([Edit::SetNotes(notes), advance(1), advance(1)]), (2, 3));
    assert_eq!(editor.after([Edit::Reset, advance(2)]), (2, 3));
}
