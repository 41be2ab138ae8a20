use super::Folders;
use super::recovery::{Recovery, Work};
use super::settings::Preferences;
use crate::Options;
use crate::editor::{Editor, Notice};
use crate::testing::pattern;
use crate::view::theme::Theme;

fn folders() -> (tempfile::TempDir, Folders) {
    let home = tempfile::tempdir().unwrap();
    let folders = Folders { settings: home.path().to_owned(), recovery: home.path().join("recovery") };
    (home, folders)
}

fn settle(recovery: &mut Recovery, editor: &Editor) {
    while recovery.next_due(editor).is_some() {
        recovery.update(editor).unwrap();
        std::thread::yield_now();
    }
}

#[test]
fn settings_persist_and_version_1_still_opens() {
    let (home, folders) = folders();
    let stored = "version = 1\ninterface_scale = 1.5\nside_panel = false\ncalm = true\nhint_seen = true\nrecent = [\"/a.rle\"]\n\n\
        [look]\ntheme = \"colour-blind\"\nages = false\ntrails = true\ngrid_lines = true\n";
    std::fs::write(home.path().join("settings.toml"), stored).unwrap();
    let mut preferences = Preferences::load(Some(&folders), &mut Vec::new());
    assert_eq!(preferences.look().theme, Theme::ColourBlind);
    preferences.look_mut().ages = true;
    preferences.store().unwrap();
    assert_eq!(
        std::fs::read_to_string(home.path().join("settings.toml")).unwrap(),
        stored.replace("ages = false", "ages = true")
    );
}

#[test]
fn damaged_or_newer_settings_are_never_overwritten() {
    for (contents, kept_as) in [("version = 1\ncalm = [", "settings.damaged-1.toml"), ("version = 2", "settings.toml")]
    {
        let ((home, folders), mut notices) = (folders(), Vec::new());
        std::fs::write(home.path().join("settings.toml"), contents).unwrap();
        let mut preferences = Preferences::load(Some(&folders), &mut notices);
        preferences.settings.calm = true;
        preferences.store().unwrap();
        assert!(matches!(&notices[..], [Notice::Warning(text)] if text.contains(kept_as)));
        assert_eq!(std::fs::read_to_string(home.path().join(kept_as)).unwrap(), contents);
    }
}

#[test]
fn work_is_offered_after_a_crash_but_not_while_its_copy_runs() {
    let (_home, folders) = folders();
    let start = || Recovery::start(Some(&folders), &mut Vec::new());
    let mut copies = [(start(), 5), (start(), 6)].map(|(mut recovery, x)| {
        let mut editor = Editor::new(pattern("3o!"), None, Options::default()).unwrap();
        editor.paint([(x, 0)], 1);
        settle(&mut recovery, &editor);
        recovery
    });
    assert!(start().orphans.is_empty());
    copies[0].close();
    drop(copies);
    let offered: Vec<_> = start().orphans.iter().map(|orphan| Work::read(&orphan.slot.file).unwrap().present).collect();
    assert_eq!(offered, [pattern("3o3bo!")]);
}

#[test]
fn a_version_1_recovery_file_still_opens() {
    let (home, _) = folders();
    let stored = r#"{"version":1,"path":"/a.rle","start":"[M2]\n#R B36/S23\n***$\n4 0 0 0 1\n","present":"[M2]\n#R B36/S23\n#G 9\n#N Mine\n"}"#;
    std::fs::write(home.path().join("a.json"), stored).unwrap();
    let work = Work::read(&home.path().join("a.json")).unwrap();
    assert_eq!((work.start.population(), work.present.name(), work.path.unwrap()), (3, "Mine", "/a.rle".into()));
}

#[test]
fn work_is_offered_by_name_unless_it_is_from_a_newer_lifelike() {
    let offered = |stored: &str| {
        let (_home, folders) = folders();
        let file = folders.recovery.join("a.json");
        std::fs::create_dir(&folders.recovery).unwrap();
        std::fs::write(&file, stored).unwrap();
        let orphans = Recovery::start(Some(&folders), &mut Vec::new()).orphans;
        assert_eq!(std::fs::read_to_string(file).unwrap(), stored);
        orphans.into_iter().map(|orphan| orphan.title).collect::<Vec<_>>()
    };
    let named = r#"{"version":1,"path":null,"start":"[M2]","present":"[M2]\n#N Mine\n***$\n4 0 0 0 1\n"}"#;
    assert_eq!(offered(named), [Some("Mine".into())]);
    assert_eq!(offered(&named.replace("null", r#""/guns/a.rle""#)), [Some("a.rle".into())]);
    assert_eq!(offered(&named[..20]), [None]);
    assert_eq!(offered(r#"{"version":2}"#), []);
}
