//! Every way out of the app, and every save, with nothing lost.

use super::bench::{Bench, Home};
use super::{BLINKER, GLIDER};
use crate::app::command::{ChooseCommand, LeaveCommand, OpenCommand};
use crate::app::file_dialog::{Choice, FilePurpose};

fn edited_glider() -> Bench {
    let mut bench = Bench::with(GLIDER);
    bench.click_cell((6, 6));
    bench
}

fn opened(contents: &str, name: &str) -> Bench {
    let mut bench = Bench::with(BLINKER);
    let path = bench.home.write(name, contents);
    bench.send(OpenCommand::File { path, entry: None });
    bench.settle();
    bench
}

#[test]
fn quitting_asks_about_each_tab_and_any_cancel_calls_it_off() {
    let mut bench = edited_glider();
    bench.press("ctrl+t");
    bench.click_cell((0, 0));
    bench.press("ctrl+q");
    bench.click("Don't save");
    bench.click("Save");
    bench.press("Esc");
    assert!(!bench.has_quit && !bench.shows("Save your changes?"));

    bench.press("ctrl+q");
    bench.press("Enter");
    bench.enter_path("first");
    assert!(!bench.has_quit);
    bench.click("Don't save");
    assert!(bench.has_quit);
    assert_eq!(bench.home.pattern_in("first.rle").population(), 6);
}

#[test]
fn a_save_that_fails_calls_the_quit_off() {
    let home = Home::new();
    let mut bench = Bench::on_files(&home, &[&home.write("gone/a.rle", GLIDER)]);
    bench.click_cell((6, 6));
    std::fs::remove_dir_all(home.path("gone")).unwrap();
    bench.press("ctrl+q");
    bench.click("Save");
    assert!(!bench.has_quit && bench.shows("a.rle: ") && !bench.shows("Save your changes?"));
}

#[test]
fn saving_over_a_file_that_has_changed_asks_and_can_keep_both() {
    let mut bench = opened(GLIDER, "a.rle");
    bench.click_cell((6, 6));
    bench.press("ctrl+s");
    assert_eq!(bench.home.pattern_in("a.rle").population(), 6);
    bench.home.write("a.rle", BLINKER);
    bench.press("ctrl+s");
    assert!(bench.shows("The file has changed"));
    bench.press("Esc");
    assert_eq!(bench.home.read("a.rle"), BLINKER);
    bench.press("ctrl+s");
    bench.press("Enter");
    assert_eq!((bench.home.pattern_in("a.rle").population(), bench.home.read("a.old.rle")), (6, BLINKER.into()));
}

#[test]
fn a_tab_whose_file_another_tab_has_replaced_counts_as_unsaved() {
    let mut bench = opened(GLIDER, "a.rle");
    bench.press("ctrl+t ctrl+shift+s");
    bench.enter_path("a.rle");
    bench.click("Replace");
    assert_eq!(bench.documents().iter().map(|document| document.needs_saving()).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn what_the_reader_skipped_is_kept_or_asked_about() {
    let mut bench = opened(&format!("{GLIDER}\n\n{BLINKER}\n"), "two.rle");
    bench.click_cell((6, 6));
    bench.press("ctrl+s");
    assert!(bench.home.read("two.rle").contains(BLINKER) && !bench.document().needs_saving());

    let post = format!("Look!\n{GLIDER}");
    let mut bench = opened(&post, "post.rle");
    bench.press("ctrl+s");
    assert!(bench.shows("would lose the text before the pattern"));
    bench.click("Keep a copy and save");
    assert_eq!(bench.home.read("post.old.rle"), post);
}

#[test]
fn an_edit_that_lies_ahead_is_not_taken_for_saved_and_is_recovered() {
    let mut bench = opened(GLIDER, "a.rle");
    bench.press("Space Space");
    bench.click_cell((6, 6));
    bench.press("r ctrl+s");
    assert!(bench.shows("The edit at generation 2 is not in the file") && bench.document().needs_saving());
    let mut bench = Bench::bare(&bench.crash());
    bench.press("Enter");
    bench.press("Space Space");
    assert_eq!(bench.front().state(6, 6), 1);
}

#[test]
fn the_systems_dialog_calls_a_quit_off_if_it_is_cancelled_but_not_if_there_is_none() {
    for (choice, is_still_asking) in [(Choice::Cancelled, false), (Choice::NoDialog, true)] {
        let mut bench = edited_glider();
        bench.send(LeaveCommand::Quit);
        bench.send(ChooseCommand::DialogClosed {
            purpose: FilePurpose::Save,
            suggestion: bench.home.path("a.rle"),
            choice,
        });
        bench.settle();
        assert_eq!(bench.shows("Save the pattern"), is_still_asking);
        bench.press("Enter");
        assert_eq!([bench.has_quit, bench.home.path("a.rle").exists()], [is_still_asking; 2]);
    }
}

/// A named pipe holds a job up for exactly as long as a test wants.
#[cfg(unix)]
mod while_a_job_is_slow {
    use super::*;
    use crate::view::export::Style;

    fn pipe(bench: &Bench, name: &str) -> std::path::PathBuf {
        let path = bench.home.path(name);
        assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
        path
    }

    fn begin_writing(bench: &mut Bench, purpose: FilePurpose, name: &str) {
        let path = pipe(bench, name);
        bench.send(ChooseCommand::Chosen(purpose, path));
        bench.react();
        assert!(bench.is_working());
    }

    #[test]
    fn quitting_waits_for_a_save_as() {
        // With no unsaved changes, there is no question to hold the quit up.
        let mut bench = Bench::with(GLIDER);
        begin_writing(&mut bench, FilePurpose::Save, "slow.rle");
        bench.press_and_go_on("ctrl+q");
        assert!(!bench.has_quit);
        assert_eq!(bench.home.pattern_in("slow.rle").population(), 5);
        bench.settle();
        assert!(bench.has_quit);
    }

    #[test]
    fn quitting_and_closing_wait_for_an_export() {
        for chord in ["ctrl+q", "ctrl+w"] {
            let mut bench = Bench::with(GLIDER);
            let style = Box::new(Style { frames: Some(9), ..Style::default() });
            let of = Box::new(GLIDER.parse().unwrap());
            begin_writing(&mut bench, FilePurpose::Picture { of, style, extension: "gif" }, "slow.gif");
            bench.press_and_go_on(&format!("{chord} Esc"));
            assert!(!bench.has_quit && bench.front().population() == 5);
            let file = std::fs::File::open(bench.home.path("slow.gif")).unwrap();
            let mut bytes = Vec::new();
            std::io::Read::read_to_end(&mut &file, &mut bytes).unwrap();
            assert_eq!(gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter().count(), 9);
            bench.settle();
            assert!(bench.has_quit || bench.front().population() == 0);
        }
    }

    #[test]
    fn a_save_during_a_save_as_comes_after_it() {
        let mut bench = edited_glider();
        begin_writing(&mut bench, FilePurpose::Save, "slow.rle");
        bench.press_and_go_on("ctrl+a Del ctrl+s");
        assert_eq!(bench.home.pattern_in("slow.rle").population(), 6);
        bench.wait_until(|bench| bench.document().path().is_some());
        assert_eq!(bench.home.pattern_in("slow.rle").population(), 0);
        bench.settle();
        assert!(!bench.document().needs_saving());
    }

    #[test]
    fn a_paste_and_a_new_soup_leave_an_open_alone() {
        let mut bench = Bench::with(GLIDER);
        bench.press("ctrl+c");
        let path = pipe(&bench, "slow.rle");
        bench.send(OpenCommand::File { path: path.clone(), entry: None });
        bench.press_and_go_on("ctrl+v");
        bench.wait_until(|bench| bench.document().floating().is_some());
        bench.press_and_go_on("alt+Right Enter n");
        bench.wait_until(|bench| bench.titles().len() == 2);
        std::fs::write(path, BLINKER).unwrap();
        bench.settle();
        assert_eq!((bench.titles().len(), bench.document().title()), (3, "slow.rle".into()));
    }
}

#[test]
fn a_file_whose_script_cannot_be_carried_out_opens_as_bare_cells_if_the_user_wants_them() {
    let mut bench = opened(&format!("#C [[ KILLGLIDERS ]]\n{GLIDER}"), "a.rle");
    assert!(bench.shows("KILLGLIDERS"));
    bench.click("Open the cells");
    bench.press("Space r ctrl+s");
    assert!(bench.shows("would lose the LifeViewer commands") && bench.front().population() == 5);
}
