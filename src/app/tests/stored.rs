//! Settings and recovery files, those of earlier releases among them.

use super::bench::{Bench, Home};
use super::{BLINKER, GLIDER};
use crate::app::command::{Edit, OpenCommand, SettingCommand};
use crate::app::storage::settings::Preferences;
use crate::view::theme::Theme;

const RELEASED_SETTINGS: &str = include_str!("../../../tests/fixtures/0.1.0/settings.toml");
const RELEASED_RECOVERY: &str = include_str!("../../../tests/fixtures/0.1.0/recovery.json");

fn recovery_files(home: &Home) -> usize {
    let files = std::fs::read_dir(home.path("data/recovery")).unwrap().flatten();
    files
        .filter(|file| {
            file.path().extension().is_some_and(|extension| extension == "json")
                && !file.file_name().to_string_lossy().starts_with('.')
        })
        .count()
}

#[test]
fn the_first_releases_settings_open_whole_and_lose_nothing_when_rewritten() {
    let changed = "version = 1\ninterface_scale = 1.5\nside_panel = false\ncalm = true\nhint_seen = true\n\
        recent = [\"/a.rle\"]\n\n[look]\ntheme = \"colour-blind\"\nages = false\ntrails = false\ngrid_lines = false\n";
    for (stored, theme) in [(RELEASED_SETTINGS, Theme::Dark), (changed, Theme::ColourBlind)] {
        let home = Home::new();
        home.write("config/settings.toml", stored);
        let mut bench = Bench::bare(&home);
        assert_eq!(bench.app.world().resource::<Preferences>().look().theme, theme);
        assert!(!bench.shows("The Game of Life"));
        bench.press("l");
        let rewritten = home.read("config/settings.toml");
        for line in stored.replace("grid_lines = false", "grid_lines = true").lines() {
            assert!(rewritten.lines().any(|kept| kept == line), "{line} is not in {rewritten}");
        }
    }
}

#[test]
fn damaged_or_newer_settings_are_never_overwritten() {
    for (contents, kept_as) in [("version = 1\ncalm = [", "settings.damaged-1.toml"), ("version = 2", "settings.toml")]
    {
        let home = Home::new();
        home.write("config/settings.toml", contents);
        let mut bench = Bench::bare(&home);
        bench.press("l");
        assert!(bench.shows(kept_as));
        assert_eq!(home.read(&format!("config/{kept_as}")), contents);
    }
}

#[test]
fn enter_recovers_the_first_releases_file_whole() {
    let home = Home::new();
    home.write("data/recovery/a.json", RELEASED_RECOVERY);
    let mut bench = Bench::bare(&{ home });
    assert!(bench.shows("Gosper glider gun"));
    bench.press("Enter");
    let stored: serde_json::Value = serde_json::from_str(RELEASED_RECOVERY).unwrap();
    let [start, present] =
        ["start", "present"].map(|key| stored[key].as_str().unwrap().parse::<crate::Pattern>().unwrap());
    assert_eq!((bench.generation(), bench.document().pattern()), (3, &present));
    // The file does not say what happened in between.
    assert!(!bench.document().can_step_back() && bench.document().timeline_edits().next().is_none());
    bench.press("r");
    assert_eq!(*bench.document().pattern(), start);
    assert!(bench.document().needs_saving());

    let mut bench = Bench::bare(&bench.crash());
    bench.press("Enter");
    bench.queue_keys("ctrl+g");
    bench.enter("2");
    assert!(bench.shows("The timeline starts at generation 3"));
    bench.press("Esc");
    bench.send(Edit::Seek(3u8.into()));
    bench.settle();
    assert_eq!(*bench.document().pattern(), present);
}

#[test]
fn each_tabs_work_is_offered_after_a_crash_but_not_while_it_runs() {
    let home = Home::new();
    let paths = [home.write("a.rle", GLIDER), home.write("b.rle", BLINKER)];
    let mut bench = Bench::on_files(&home, &[&paths[0], &paths[1]]);
    bench.click_cell((6, 6));
    bench.press("ctrl+Tab");
    bench.click_cell((6, 6));
    assert!(!Bench::bare(&home).shows("Recover your work?"));
    bench.crash();

    Bench::bare(&home).press("Esc");
    let mut bench = Bench::bare(&home);
    assert!(bench.shows("“a.rle”") && bench.shows("“b.rle”"));
    bench.click("Recover");
    let found: Vec<_> =
        bench.documents().iter().map(|document| (document.title(), document.pattern().population())).collect();
    assert_eq!(found, [("a.rle".into(), 6), ("b.rle".into(), 4)]);
    bench.press("ctrl+q");
    bench.click("Don't save");
    bench.click("Don't save");
    assert!(bench.has_quit && recovery_files(&home) == 0);
    drop(bench);
    let bench = Bench::bare(&home);
    assert_eq!(Vec::from_iter(bench.documents().iter().map(|document| document.pattern().population())), [5, 3]);
}

#[test]
fn a_newer_recovery_file_is_left_alone_and_a_damaged_one_can_be_discarded() {
    let home = Home::new();
    home.write("data/recovery/newer.json", r#"{"version":3}"#);
    home.write("data/recovery/damaged.json", &RELEASED_RECOVERY[..20]);
    Bench::bare(&home).click("Discard");
    assert!(!home.path("data/recovery/damaged.json").exists());
    assert_eq!(home.read("data/recovery/newer.json"), r#"{"version":3}"#);
}

#[test]
fn settings_are_read_as_they_were_meant_and_one_that_makes_no_sense_costs_no_other() {
    let spellings = [
        "calm = true\ninterface_scale = \"1.5\"\n[look]\ntheme = \"Ember\"",
        "\u{feff}version = \"1\"\r\nCalm = True\r\ninterface-scale = 150%\r\ntheme = Ember\r\n",
        "interface_scale = 1,5\n[look]\ntheme = “ember”\n[keys]\nnext = \"J\"\ncalm = true",
        "calm = \"yes\"\ninterface_scale = 1.5\nrecent = 7\n[look]\ntheme = \"ember\"\nages = \"perhaps\"",
    ];
    for (index, text) in spellings.into_iter().enumerate() {
        let home = Home::new();
        home.write("config/settings.toml", text);
        for start in 0..2 {
            let mut bench = Bench::bare(&home);
            let preferences = bench.app.world().resource::<Preferences>();
            let read = (preferences.settings.calm, preferences.settings.interface_scale, preferences.look().theme);
            assert_eq!(read, (true, 1.5, Theme::Ember), "{text}");
            assert_eq!(bench.shows("“ages, recent” in the settings"), index == 3 && start == 0, "{text}");
            bench.press("l");
        }
    }
}

#[test]
fn two_copies_keep_each_others_settings_and_recent_files() {
    let home = Home::new();
    let [mut first, mut second] = [(); 2].map(|()| Bench::bare(&home));
    first.press("l");
    first.send(OpenCommand::File { path: home.write("a.rle", GLIDER), entry: None });
    first.settle();
    second.send(SettingCommand::Theme(Theme::Ember));
    second.send(OpenCommand::File { path: home.write("b.rle", GLIDER), entry: None });
    second.settle();
    first.send(OpenCommand::File { path: home.write("c.rle", GLIDER), entry: None });
    first.settle();
    let third = Bench::bare(&home);
    let preferences = third.app.world().resource::<Preferences>();
    assert_eq!((preferences.look().grid_lines, preferences.look().theme), (false, Theme::Ember));
    assert_eq!(preferences.settings.recent, ["c.rle", "b.rle", "a.rle"].map(|name| home.path(name)));
}

#[test]
fn the_last_files_and_the_doodle_of_settings_1_come_back_once_and_exports_go_to_a_visible_folder() {
    let home = Home::new();
    let doodle = GLIDER.parse::<crate::Pattern>().unwrap();
    let paths = [home.write("a.rle", BLINKER), home.write("data/doodles/1.doodle.mc", GLIDER)];
    let recent = [&paths[1], &paths[0]];
    home.write(
        "config/settings.toml",
        format!("version = 1\nhint_seen = true\nlast_files = {paths:?}\nrecent = {recent:?}"),
    );
    let mut bench = Bench::bare(&home);
    assert!(bench.document().is_doodle() && *bench.front() == doodle);
    bench.press("ctrl+e Enter");
    bench.press("Enter");
    assert!(home.path("pattern.png").exists());
    bench.quit();
    assert_eq!(Bench::bare(&home).titles(), ["a.rle", "Untitled"]);
}
