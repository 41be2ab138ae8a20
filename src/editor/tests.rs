use std::time::Duration;

use super::pace::Speed;
use super::selection::{CLOCKWISE, Chore, FLIP_LEFT_RIGHT, PasteMode};
use super::*;
use crate::Universe;
use crate::pattern::soup;
use crate::progress::Progress;
use crate::testing::pattern;

const GLIDER: &str = "bo$2bo$3o!";
const PATIENT: Duration = Duration::from_secs(60);

fn editor_on(id: &str) -> Editor {
    let start = crate::library::find(id).map_or_else(|| pattern(id), |entry| entry.pattern());
    Editor::new(start, None, Options::default()).unwrap()
}

impl Editor {
    /// Gives a command, waits for its steps, and says where that leaves the pattern.
    fn after(&mut self, command: impl FnOnce(&mut Self)) -> (u64, u128) {
        command(self);
        while self.is_active() {
            self.start_due(1.0 / 60.0);
            self.collect(PATIENT);
        }
        (self.pattern().generation.clone().try_into().unwrap(), self.pattern().population())
    }

    fn do_chore(&mut self, make: impl FnOnce(&mut Self) -> Result<Chore>) {
        let outcome = make(self).unwrap()(&Progress::default()).unwrap();
        self.finish_chore(outcome).unwrap();
    }
}

fn evolved(start: &Pattern, generations: u64) -> Cells {
    let mut universe = Universe::new(start.clone()).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern().cells
}

#[test]
fn a_run_stops_at_the_very_generation_of_death_and_can_be_rewound() {
    for speed in [Speed::StepsPerSecond(60.0), Speed::StepsPerSecond(3840.0), Speed::FlatOut, Speed::Accelerating] {
        let mut editor = editor_on("diehard");
        editor.pace.speed = speed;
        assert_eq!(editor.after(Editor::run), (130, 0));
        assert_eq!(editor.notices, [Notice::Info("All cells are dead at generation 130.".into())]);
        assert_eq!([editor.after(Editor::step_back), editor.after(Editor::step_back)], [(129, 2), (128, 3)]);
    }
}

#[test]
fn an_edit_on_the_timeline_starts_a_new_future_and_keeps_the_past() {
    let mut editor = editor_on("diehard");
    let start = editor.pattern().clone();
    editor.after(Editor::run);
    editor.after(|editor| editor.seek(50u8.into()));
    editor.paint([(100, 0), (101, 0), (100, 1), (101, 1)], 1);
    assert_eq!(editor.after(|editor| editor.go_to(200u8.into())), (200, 4));
    editor.after(|editor| editor.seek(49u8.into()));
    assert_eq!(editor.pattern().cells, evolved(&start, 49));
    assert_eq!(editor.after(|editor| editor.seek(150u8.into())), (150, 4));
    editor.reset();
    assert_eq!(*editor.pattern(), start);
    assert_eq!(editor.after(Editor::run), (130, 0));
}

#[test]
fn rewinding_works_after_a_million_generations() {
    let mut editor = editor_on("acorn");
    let start = editor.pattern().clone();
    editor.after(|editor| editor.go_to(1_000_000u32.into()));
    assert_eq!(editor.after(Editor::step_back).0, 999_999);
    assert_eq!(editor.pattern().cells, evolved(&start, 999_999));
}

#[test]
fn cancelling_leaves_the_generation_on_show() {
    let start = Pattern::new(soup::uniform(Rect::centred(500, 500), 0.3, 1).unwrap(), "Seeds".parse().unwrap());
    let mut editor = Editor::new(start.clone(), None, Options::default()).unwrap();
    editor.step(1_000_000u32.into());
    editor.pause();
    assert_eq!(*editor.pattern(), start);
    editor.after(|editor| editor.step(2u8.into()));
    assert_eq!(editor.pattern().cells, evolved(&start, 2));
}

#[test]
fn everything_can_be_undone_and_redone() {
    let mut editor = editor_on("r-pentomino");
    let commands: [&dyn Fn(&mut Editor); 9] = [
        &|editor| (0..3).for_each(|x| editor.paint([(x, 9)], 1)),
        &|editor| editor.go_to(20u8.into()),
        &|editor| editor.paste(&pattern(GLIDER), (-9, -9)).and_then(|()| editor.land(PasteMode::Or)).unwrap(),
        &|editor| editor.set_rule("HighLife".parse().unwrap()).unwrap(),
        &|editor| editor.set_rule("HighLife:T8,8".parse().unwrap()).unwrap(),
        &|editor| editor.set_notes(Notes { name: "Mine".into(), ..Notes::default() }),
        &Editor::reset,
        &Editor::clear,
        &|editor| editor.open("Open", pattern("3o!"), Some("a.rle".into())).unwrap(),
    ];
    let mut states = vec![editor.pattern().clone()];
    for command in commands {
        editor.after(command);
        editor.end_gesture();
        assert_ne!(states.last(), Some(editor.pattern()));
        states.push(editor.pattern().clone());
    }
    for expected in states.iter().rev().skip(1) {
        editor.undo();
        assert_eq!(editor.pattern(), expected);
    }
    assert!(editor.undo_label().is_none() && !editor.has_unsaved_changes() && editor.path().is_none());
    for expected in &states[1..] {
        editor.redo();
        assert_eq!(editor.pattern(), expected);
    }
}

#[test]
fn the_chart_holds_nothing_of_a_pattern_that_was_undone() {
    let replacements: [fn(&mut Editor); 2] =
        [Editor::clear, |editor| editor.open("Open", pattern("3o!"), None).unwrap()];
    for replace in replacements {
        let mut editor = editor_on(GLIDER);
        editor.after(|editor| editor.step(4u8.into()));
        replace(&mut editor);
        editor.undo();
        assert_eq!(editor.chart.samples, [(0u8.into(), 5), (4u8.into(), 5)]);
    }
}

#[test]
fn undo_and_the_timeline_keep_to_their_budgets() {
    // Each of these takes about 10 MB and shares nothing with the last.
    let lines = |offset: i64| {
        let mut builder = crate::pattern::Builder::default();
        (0..40_000).for_each(|row| builder.add_run((offset, row * 32), 1, 1).unwrap());
        Pattern { generation: (offset as u64).into(), ..Pattern::new(builder.finish().unwrap(), Rule::default()) }
    };
    let (mut editor, mut timeline) = (editor_on(GLIDER), Timeline::new(&lines(0)));
    for offset in 1..30 {
        let pattern = lines(offset);
        timeline.pass(&pattern, 1.0);
        editor.open("Open", pattern, None).unwrap();
    }
    assert!((128 << 20..=256 << 20).contains(&editor.history.bytes()));
    assert!((48 << 20..=96 << 20).contains(&timeline.bytes_beyond(None)));
    assert_eq!(timeline.at_or_before(&29u8.into()).generation, 29u8.into());
    assert_eq!(timeline.at_or_before(&0u8.into()).generation, 0u8.into());
}

#[test]
fn unsaved_changes_follow_edits_saves_and_undo() {
    let mut editor = editor_on(GLIDER);
    editor.after(|editor| editor.step(4u8.into()));
    editor.set_rule("HighLife".parse().unwrap()).unwrap();
    assert!(!editor.has_unsaved_changes());
    editor.paint([(9, 9)], 1);
    assert!(editor.has_unsaved_changes());
    editor.mark_saved(&editor.snapshot(), "a.rle".into());
    assert!(!editor.has_unsaved_changes());
    editor.undo();
    assert!(editor.has_unsaved_changes());
    editor.redo();
    assert!(!editor.has_unsaved_changes());
}

#[test]
fn save_never_replaces_one_generation_by_another_unasked() {
    let target = |editor: &Editor| editor.safe_target().map(|target| target.path);
    let mut editor = Editor::new(pattern(GLIDER), Some("a.rle".into()), Options::default()).unwrap();
    assert_eq!(target(&editor), Some("a.rle".into()));
    editor.after(|editor| editor.step(4u8.into()));
    assert_eq!(target(&editor), None);

    editor.open("Open", pattern("#CXRLE Gen=4\nx = 3, y = 1\n3o!"), Some("b.rle".into())).unwrap();
    assert_eq!(target(&editor), Some("b.rle".into()));
    editor.undo();
    assert_eq!(target(&editor), None);
    editor.mark_saved(&editor.snapshot(), "a.rle".into());
    assert_eq!(target(&editor), Some("a.rle".into()));

    editor.recover(pattern(GLIDER), pattern("3o!"), Some("c.rle".into())).unwrap();
    assert_eq!(target(&editor), None);
}

#[test]
fn a_slow_save_belongs_to_the_document_that_it_began_in() {
    let mut editor = editor_on(GLIDER);
    editor.paint([(9, 9)], 1);
    let snapshot = editor.snapshot();
    editor.open("Open", pattern("3o!"), Some("b.rle".into())).unwrap();
    editor.mark_saved(&snapshot, "a.rle".into());
    assert_eq!((editor.path(), editor.has_unsaved_changes()), (Some(&"b.rle".into()), false));
    editor.undo();
    assert_eq!((editor.path(), editor.has_unsaved_changes()), (Some(&"a.rle".into()), false));
}

#[test]
fn a_paste_is_shaped_before_it_lands() {
    let mut editor = editor_on("2o$2o!");
    editor.paste(&pattern(GLIDER), (11, 11)).unwrap();
    (0..4).for_each(|_| editor.transform(CLOCKWISE).unwrap());
    editor.nudge(1, 0).unwrap();
    (0..4).for_each(|_| editor.do_chore(Editor::advance_selection));
    assert_eq!(editor.pattern().population(), 4);
    editor.land(PasteMode::Or).unwrap();
    assert_eq!(editor.selected_pattern().cells, pattern(GLIDER).cells.moved(12, 11).unwrap());

    for (mode, expected) in [(PasteMode::Or, "3o$2o!"), (PasteMode::Xor, "b2o$2o!"), (PasteMode::Copy, "obo$2o!")] {
        let mut editor = editor_on("2o$2o!");
        editor.paste(&pattern("obo!"), (1, 0)).unwrap();
        editor.land(mode).unwrap();
        assert_eq!(editor.pattern().cells, pattern(expected).cells);
    }
}

#[test]
fn a_selection_nudged_across_other_cells_leaves_them_alone() {
    let mut editor = editor_on("2o2b2o$2o2b2o!");
    editor.select(Some(Rect::spanning((0, 0), (1, 1))));
    (0..8).for_each(|_| editor.nudge(1, 0).unwrap());
    assert_eq!(editor.pattern().cells, pattern("4b2o2b2o$4b2o2b2o!").cells);
}

#[test]
fn a_paste_that_does_not_fit_keeps_floating() {
    let mut editor = editor_on("x = 1, y = 1, rule = Life:P9,9\no!");
    editor.paste(&pattern(GLIDER), (4, 0)).unwrap();
    assert!(editor.land(PasteMode::Or).is_err() && editor.floating().is_some());
}

#[test]
fn a_click_selects_a_whole_gun_without_its_gliders_and_it_can_be_moved() {
    let mut editor = editor_on("gosper-glider-gun");
    let gun = editor.pattern().clone();
    editor.after(|editor| editor.go_to(120u8.into()));
    editor.select(crate::analysis::object_at::object_at(editor.pattern(), (0, 4)));
    assert_eq!(editor.selected_pattern().cells, gun.cells);
    editor.lift(false).unwrap();
    assert_eq!(editor.shown().population(), 20);
    editor.nudge(0, -20).unwrap();
    editor.land(PasteMode::Or).unwrap();
    assert_eq!(
        (editor.selected_pattern().cells, editor.pattern().population()),
        (gun.cells.moved(0, -20).unwrap(), 56)
    );
}

#[test]
fn selections_work_on_more_cells_than_could_be_listed() {
    let mut editor = editor_on("2000000000000o$2000000000000o!");
    editor.select(Some(Rect::spanning((3, 0), (1_000_000_000_002, 1))));
    editor.transform(CLOCKWISE).unwrap();
    editor.transform(FLIP_LEFT_RIGHT).unwrap();
    editor.clear_outside().unwrap();
    assert_eq!(editor.pattern().population(), 2_000_000_000_000);
    editor.do_chore(Editor::advance_selection);
    assert_eq!(editor.pattern().population(), 2_000_000_000_000);
    editor.clear_inside().unwrap();
    editor.select(Some(Rect::centred(10, 10)));
    editor.do_chore(|editor| editor.fill_selection(1.0, 1));
    assert_eq!(editor.pattern().population(), 100);
}

#[test]
fn the_pace_gives_the_generations_due() {
    let due_in_ten_seconds = |mut pace: Pace| {
        let strides: Vec<_> = (0..600).filter_map(|_| pace.due_after(0.016_666_667)).collect();
        (strides.len(), strides.iter().sum::<num_bigint::BigUint>().try_into().unwrap())
    };
    assert_eq!(due_in_ten_seconds(Pace::at(Speed::StepsPerSecond(0.2))), (2, 2u32));
    assert_eq!(due_in_ten_seconds(Pace::at(Speed::StepsPerSecond(480.0))), (600, 4800));
    let mut calm = Pace::at(Speed::StepsPerSecond(60.0));
    (calm.calm, calm.step_power) = (true, 3);
    assert_eq!(due_in_ten_seconds(calm), (30, 4800));
}
