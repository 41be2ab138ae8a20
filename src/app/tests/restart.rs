//! A restart gives back the desk as it was.

use super::bench::{Bench, Home, start_of};
use super::{BLINKER, GLIDER};
use crate::app::clipboard::LastCopy;
use crate::app::command::{Edit, OpenCommand};

fn put_on_clipboard(bench: &mut Bench, text: &str) {
    bench.app.insert_resource(LastCopy(Some(text.into())));
}

fn open(bench: &mut Bench, name: &str, text: &str) {
    bench.send(OpenCommand::File { path: bench.home.write(name, text), entry: None });
    bench.settle();
}

fn recovered(bench: Bench) -> Bench {
    let mut bench = Bench::bare(&bench.crash());
    bench.click("Recover");
    bench
}

#[test]
fn the_edits_and_the_changes_of_rule_of_a_run_stay_where_they_were() {
    let mut bench = Bench::with(GLIDER);
    put_on_clipboard(&mut bench, "2o$2o!");
    bench.press("Space Space ctrl+v");
    bench.click_cell((-8, 6));
    bench.press("Space Space");
    bench.send(Edit::SetRule("HighLife".parse().unwrap()));
    bench.queue_keys("ctrl+g");
    bench.enter("10");
    let mut bench = recovered(bench);
    let mut back = |presses| {
        bench.press(presses);
        (bench.generation(), bench.front().population(), bench.front().rule().to_string())
    };
    assert_eq!(back("b"), (9, 9, "B36/S23".into()));
    assert_eq!(back("b b b b b b"), (3, 9, "B3/S23".into()));
    assert_eq!(back("b b"), (1, 5, "B3/S23".into()));
}

#[test]
fn a_run_without_edits_has_none_after_a_crash_and_is_not_unsaved() {
    let home = Home::new();
    let mut bench = Bench::on_files(&home, &[&home.write("a.rle", GLIDER)]);
    drop(home);
    bench.press("Space Space Space");
    let mut bench = recovered(bench);
    assert_eq!((bench.titles(), bench.generation()), (vec!["a.rle".into()], 3));
    assert!(bench.document().timeline_edits().next().is_none() && !bench.document().has_unsaved_changes());
    bench.press("r ctrl+s");
    assert!(bench.shows("Saved") && !bench.shows("not in the file"));
}

#[test]
fn all_tabs_come_back_in_order_with_their_views_speeds_and_pastes() {
    let mut bench = Bench::bare(&Home::new());
    bench.press("Esc Enter");
    bench.drag_cells((-12, -12), (-10, -12));
    put_on_clipboard(&mut bench, &format!("#C [[ ZOOM 6 GPS 2 AUTOSTART ]]\n{BLINKER}"));
    bench.press("ctrl+shift+o");
    bench.press("Enter Space + ]");
    bench.wait_for_view();
    open(&mut bench, "a.rle", GLIDER);
    bench.press("ctrl+a * ctrl+v ctrl+shift+PageUp [ Left F4");
    bench.wait_for_view();

    let desk = |bench: &mut Bench| {
        let mut tabs = Vec::new();
        for _ in bench.titles() {
            let viewport = (bench.viewport().centre, bench.viewport().scale as f32);
            let document = bench.document();
            let paste = document.floating().map(|floating| floating.area);
            let pace = (document.pace.speed, document.pace.step_size(), document.is_running());
            tabs.push((document.title(), document.pattern().clone(), viewport, pace, paste, document.selection()));
            bench.press("ctrl+Tab");
        }
        (bench.titles(), tabs)
    };
    let before = desk(&mut bench);
    assert_eq!(before.0, ["Untitled", "a.rle", "Untitled"]);
    let mut bench = Bench::bare(&bench.quit());
    assert_eq!(desk(&mut bench), before);
    assert_eq!(desk(&mut recovered(bench)), before);
}

#[test]
fn a_start_on_what_was_open_goes_on_with_it_and_any_other_offers_it() {
    let mut bench = Bench::with(GLIDER);
    bench.press("Space ctrl+t");
    open(&mut bench, "a.rle", BLINKER);
    bench.press("Space Space");
    let home = bench.quit();
    let bench = Bench::on_files(&home, &[&home.path("a.rle")]);
    assert_eq!((bench.titles().len(), bench.generation()), (2, 2));
    bench.quit();
    let bench = Bench::launch(&home, vec![start_of(GLIDER.parse().unwrap())]);
    assert_eq!((bench.titles().len(), bench.generation()), (2, 1));
    bench.quit();
    let mut bench = Bench::on_files(&home, &[&home.write("b.rle", GLIDER)]);
    assert_eq!(bench.titles(), ["b.rle"]);
    bench.click("Reopen");
    assert_eq!(bench.titles(), ["b.rle", "Untitled", "a.rle"]);
}

#[test]
fn a_file_that_has_changed_since_is_read_anew_and_one_that_has_gone_is_kept() {
    let mut bench = Bench::with(GLIDER);
    open(&mut bench, "gone.rle", GLIDER);
    open(&mut bench, "changed.rle", GLIDER);
    let home = bench.quit();
    std::fs::remove_file(home.path("gone.rle")).unwrap();
    home.write("changed.rle", BLINKER);
    let bench = Bench::bare(&home);
    let tabs = bench.documents().into_iter().map(|document| (document.pattern().population(), document.needs_saving()));
    assert_eq!(Vec::from_iter(tabs), [(5, true), (3, false)]);
}

#[test]
fn a_pasted_post_outlasts_starts_that_ignore_it() {
    let mut bench = Bench::with(GLIDER);
    put_on_clipboard(&mut bench, BLINKER);
    bench.press("ctrl+shift+o");
    let home = bench.quit();
    for name in ["a.rle", "b.rle"] {
        Bench::on_files(&home, &[&home.write(name, GLIDER)]).quit();
    }
    assert_eq!(Bench::bare(&home).titles(), ["b.rle", "Untitled"]);
}

#[test]
fn a_timed_paste_is_made_once_whichever_side_of_it_the_restart_falls() {
    let mut bench = Bench::with(GLIDER);
    open(&mut bench, "a.rle", &format!("#C [[ PASTE 2o$2o! 20 0 PASTET 2 PASTE 2o$2o! 30 0 ]]\n{BLINKER}"));
    bench.press("Space Space Space");
    let mut bench = Bench::bare(&bench.quit());
    let populations = ["l", "b b", "r", "Space Space"].map(|keys| {
        bench.press(keys);
        bench.front().population()
    });
    assert_eq!(populations, [11, 7, 7, 11]);
}

#[test]
fn changes_that_were_not_saved_cost_the_desk_nothing_else() {
    let home = Home::new();
    let path = home.write("a.rle", GLIDER);
    let mut bench = Bench::on_files(&{ home }, &[&path]);
    bench.click_cell((6, 6));
    open(&mut bench, "b.rle", BLINKER);
    bench.press("ctrl+q");
    bench.click("Don't save");
    let home = bench.home.clone();
    drop(bench);
    let bench = Bench::on_files(&home, &[&path]);
    assert_eq!((bench.titles(), bench.front().population()), (vec!["a.rle".into(), "b.rle".into()], 5));
}

#[test]
fn a_recovery_on_the_same_pattern_keeps_the_tab_on_show_and_its_number() {
    let mut bench = Bench::with(GLIDER);
    bench.press("ctrl+t ctrl+t");
    bench.click_cell((0, 0));
    let mut bench = Bench::launch(&bench.crash(), vec![start_of(GLIDER.parse().unwrap())]);
    bench.click("Recover");
    assert!(bench.front().population() == 1 && bench.shows("Tab Untitled 1") && !bench.shows("Tab Untitled 4"));
}
