use super::*;
use crate::editor::pace::Speed;

const SPEEDS: [Speed; 4] =
    [Speed::StepsPerSecond(60.0), Speed::StepsPerSecond(3840.0), Speed::FlatOut, Speed::Accelerating];

#[test]
fn a_run_stops_at_the_very_generation_of_death_and_can_be_rewound() {
    for speed in SPEEDS {
        let mut editor = editor_on("diehard");
        assert_eq!(editor.after([Edit::SetSpeed(speed), Edit::Run]), (130, 0));
        assert_eq!(editor.notices, [Notice::Info("All cells are dead at generation 130.".into())]);
        assert_eq!(editor.after([Edit::StepBack]), (129, 2));
        assert_eq!(editor.after([Edit::StepBack]), (128, 3));
    }
}

#[test]
fn an_edit_on_the_timeline_starts_a_new_future_and_keeps_the_past() {
    let mut editor = editor_on("diehard");
    let start = editor.pattern().clone();
    editor.after([Edit::Run, Edit::Seek(50u8.into()), block_at((100, 0))]);
    assert_eq!(editor.after([Edit::GoTo(200u8.into())]), (200, 4));
    editor.after([Edit::Seek(49u8.into())]);
    assert_eq!(editor.cells(), evolved(&start, 49));
    assert_eq!(editor.after([Edit::Seek(150u8.into())]), (150, 4));
    editor.after([Edit::Reset]);
    assert_eq!(*editor.pattern(), start);
    assert_eq!(editor.after([dot((-50, 0)), Edit::Run]), (130, 0));
}

#[test]
fn going_forward_replays_the_edits_of_the_timeline() {
    let edited = || {
        let mut editor = editor_on(GLIDER);
        editor.after([advance(7), block_at((-20, 0))]);
        editor
    };
    assert_eq!(edited().after([Edit::StepBack]), (6, 5));
    assert_eq!(edited().after([Edit::StepBack, advance(1)]), (7, 9));
    assert_eq!(edited().after([Edit::Reset, advance(16)]), (16, 9));
    assert_eq!(edited().after([Edit::Reset, Edit::GoTo(1000u32.into())]), (1000, 9));
    for speed in SPEEDS {
        let mut editor = edited();
        editor.pace.stop_at = Some(40u8.into());
        assert_eq!(editor.after([Edit::Reset, Edit::SetSpeed(speed), Edit::Run]), (40, 9));
    }
}

#[test]
fn steps_that_come_before_a_tick_all_count() {
    let mut editor = editor_on(GLIDER);
    for command in [advance(1), advance(1), advance(1), Edit::StepBack, advance(1)] {
        editor.apply(command).unwrap();
    }
    assert_eq!(editor.after([advance(1)]), (4, 5));
}

#[test]
fn rewinding_works_after_a_million_generations() {
    let mut editor = editor_on("acorn");
    let start = editor.pattern().clone();
    assert_eq!(editor.after([Edit::GoTo(1_000_000u32.into()), Edit::StepBack]).0, 999_999);
    assert_eq!(editor.cells(), evolved(&start, 999_999));
}

#[test]
fn cancelling_leaves_the_generation_on_show() {
    let mut editor = editor_on("r-pentomino");
    let start = editor.pattern().clone();
    editor.apply(advance(100)).unwrap();
    editor.start_due(0.0);
    editor.apply(Edit::Pause).unwrap();
    // A step that the pause had left in flight would arrive here.
    editor.tick(1.0, PATIENT);
    assert_eq!(*editor.pattern(), start);
    editor.after([advance(2)]);
    assert_eq!(editor.cells(), evolved(&start, 2));
}

#[test]
fn reset_goes_to_the_generation_that_was_made_the_start() {
    let mut editor = editor_on(GLIDER);
    assert_eq!(editor.after([advance(8), Edit::MakeStart, advance(8), Edit::Reset]), (8, 5));
    assert!(!editor.can_step_back());
}

#[test]
fn a_reversible_rule_steps_back_past_the_start_and_runs_backwards() {
    let mut editor = editor_on("x = 6, y = 4, rule = Critters\nb2o2bo$2obo$bo2b2o$4obo!");
    let start = editor.cells();
    editor.after([Edit::StepBack, Edit::StepBack, Edit::StepBack]);
    assert_ne!(editor.cells(), start);
    editor.after([advance(3)]);
    assert_eq!(editor.cells(), start);
    editor.after([advance(25), Edit::ReverseTime, advance(25)]);
    assert_eq!(editor.cells(), start);
}

#[test]
fn a_loop_goes_back_to_the_start_and_keeps_running() {
    let mut editor = editor_on(GLIDER);
    editor.pace = Pace::at(Speed::StepsPerSecond(60.0));
    editor.pace.loop_at = Some(2u8.into());
    editor.apply(Edit::Run).unwrap();
    let mut next = || {
        editor.tick(1.0 / 60.0, PATIENT);
        u8::try_from(&editor.pattern().generation).unwrap()
    };
    assert_eq!([next(), next(), next(), next(), next(), next()], [1, 2, 0, 1, 2, 0]);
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
    calm.calm = true;
    calm.set_step_size(8u8);
    assert_eq!(due_in_ten_seconds(calm), (30, 4800));
}

#[test]
fn a_change_of_rule_stays_at_its_generation_and_passing_it_is_announced() {
    for change in [|| Edit::SetRule("HighLife".parse().unwrap()), || Edit::ToggleHistory] {
        let mut editor = editor_on(GLIDER);
        let start = editor.pattern().clone();
        editor.after([advance(4), change()]);
        let rule = editor.pattern().rule;
        editor.after([Edit::Reset]);
        assert_eq!(*editor.pattern(), start);
        editor.after([advance(5), Edit::Seek(3u8.into())]);
        let told = [(0, start.rule), (5, rule), (3, start.rule)];
        let told =
            told.map(|(generation, rule)| Notice::Info(format!("At generation {generation} the rule is {rule}.")));
        assert_eq!(editor.notices, told);
    }
}

#[test]
fn going_back_to_a_rule_brings_back_the_states_that_another_lacked() {
    let rule = |name: &str| Edit::SetRule(name.parse().unwrap());
    for text in [
        "x = 5, y = 1, rule = WireWorld\nBA3C!",
        "x = 5, y = 1, rule = WireWorld:P9,9\nBA3C!",
        "x = 3, y = 1, rule = 345/2/4\nABC!",
    ] {
        let mut editor = editor_on(text);
        let start = editor.pattern().clone();
        editor.after([rule("Life"), rule("HighLife"), Edit::SetRule(start.rule)]);
        assert_eq!(*editor.pattern(), start);
        editor.after([rule("Life"), dot((0, 3)), Edit::SetRule(start.rule)]);
        assert_eq!(editor.pattern().state(0, 3), 1);
    }
}

#[test]
fn accelerating_leaves_the_step_as_it_was_and_begins_slowly_each_time() {
    let mut editor = editor_on(GLIDER);
    let (generation, _) = {
        editor.pace.stop_at = Some(1_000_000_000u32.into());
        editor.after([Edit::SetSpeed(Speed::Accelerating), Edit::Run])
    };
    assert_eq!((generation, editor.pace.step_size()), (1_000_000_000, 1u8.into()));
    editor.after([Edit::Reset]);
    editor.apply(Edit::Run).unwrap();
    editor.tick(1.0 / 60.0, PATIENT);
    assert_eq!(editor.pattern().generation, 1u8.into());
}

#[test]
fn a_reopened_document_has_the_same_past_and_future() {
    let mut editor = editor_on(GLIDER);
    let high_life = Edit::SetRule("HighLife".parse().unwrap());
    editor.after([advance(2), block_at((-20, 0)), advance(4), high_life, advance(9), Edit::Seek(4u8.into())]);
    let mut reopened = Editor::new(editor.reopening(), Options::default()).unwrap();
    assert_eq!(reopened.timeline_span(), editor.timeline_span());
    assert!(reopened.timeline_edits().eq(editor.timeline_edits()));
    for generation in [3u8, 1, 15, 0, 6] {
        editor.after([Edit::Seek(generation.into())]);
        reopened.after([Edit::Seek(generation.into())]);
        assert_eq!(reopened.pattern(), editor.pattern());
    }
}
