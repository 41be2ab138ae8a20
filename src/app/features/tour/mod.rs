//! The welcome and the tour. A step that asks for something ends when that is done, and one that shows something waits
//! to be told to go on.

#[cfg(test)]
mod tests;
mod welcome;

use crate::app::shell::prelude::*;
use crate::editor::drawing::{Brush, Figure};
use crate::editor::pace::Speed;
use crate::pattern::Cells;
use crate::start::Start;
use crate::support::geometry::Symmetry;

const BLINKER: [Position; 3] = [(-1, 0), (0, 0), (1, 0)];
const GLIDER: [Position; 5] = [(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)];
/// Where the outlined glider flies.
const FLIGHT: Rect = Rect::spanning((-4, -4), (24, 24));

/// The id of that mode, and of its action.
const EXPLAIN: &str = "explain";

const WELCOME_SEEN: Setting<bool> = Setting::new("hint_seen", || false);

actions! { now;
    WELCOME Help 11 "The rules, and a tour" [] => TourCommand::Welcome;
    END_TOUR Help 0 "End the tour" [] => TourCommand::End;
}

pub fn plugin(app: &mut App) {
    app.init_state::<Tour>();
    app.add_systems(OnEnter(Tour::DrawBlinker), |sender: Sender| set_board(sender, Rect::centred(7, 7), 3.0));
    app.add_systems(OnEnter(Tour::DrawGlider), |sender: Sender| set_board(sender, Rect::centred(7, 7), 8.0));
    app.add_systems(OnEnter(Tour::WatchGlider), |mut sender: Sender| {
        sender.send(ViewCommand::Frame(Framing::fitting(Some(FLIGHT))))
    });
    app.add_systems(OnEnter(Tour::AskWhy), |mut sender: Sender| sender.send(Edit::Pause));
    app.add_systems(OnExit(Tour::SeeWhy), |mut sender: Sender| sender.send(PanelCommand::Close(EXPLAIN)));
    app.add_systems(OnEnter(Tour::ChangeRule), set_soup);
    let is_on_a_step = |tour: Res<State<Tour>>| !matches!(tour.get(), Tour::Off | Tour::Welcome);
    let systems = (end_welcome_on_edit.run_if(in_state(Tour::Welcome)), follow_progress.run_if(is_on_a_step));
    app.add_systems(Update, systems.in_set(AppSet::React));
    app.add_setting(WELCOME_SEEN).add_actions(ACTIONS).add_command(apply);
    app.add_part(Zone::Board, 30, welcome::show).add_part(Zone::Marks, 70, mark).add_part(Zone::Beside, 10, step_card);
    app.add_way_out(70, |now| (*now.resource::<State<Tour>>() != Tour::Off).then(|| TourCommand::End.into()));
    app.add_systems(Startup, greet.run_if(resource_exists::<Folders>).in_set(Starting::Greet));
    let is_moving_on = |next: Res<NextState<Tour>>| !matches!(*next, NextState::Unchanged);
    app.add_systems(
        Update,
        (|mut wake: ResMut<Wake>| wake.at_once()).run_if(is_moving_on).in_set(AppSet::Housekeeping),
    );
}

/// A newcomer is someone who has asked for nothing, and has nothing to come back to.
fn greet(
    launch: Res<Launch>,
    settings: Res<Settings>,
    dialogs: Res<Dialogs>,
    documents: Query<&Document>,
    mut sender: Sender,
) {
    let is_plain_soup = |start: &Start| start.soup.is_some() && start.preset.is_none();
    let is_plain = launch.failures.is_empty() && !launch.starts.is_empty() && launch.starts.iter().all(is_plain_soup);
    let has_no_work = dialogs.is_empty() && documents.iter().all(|document| document.is_untouched_scratch());
    if is_plain && has_no_work && !settings.get(WELCOME_SEEN) {
        sender.send(TourCommand::Welcome);
    }
}

/// Where the tour has got to.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tour {
    #[default]
    Off,
    Welcome,
    DrawBlinker,
    RunBlinker,
    WatchBlinker,
    AskWhy,
    SeeWhy,
    DrawGlider,
    LaunchGlider,
    WatchGlider,
    ChangeRule,
    Done,
}

impl Tour {
    /// The cells that the step asks to have drawn.
    fn outline(self) -> &'static [Position] {
        match self {
            Self::DrawBlinker => &BLINKER,
            Self::DrawGlider => &GLIDER,
            _ => &[],
        }
    }

    /// The step after one that only shows something.
    fn when_told(self) -> Option<Self> {
        match self {
            Self::WatchBlinker => Some(Self::AskWhy),
            Self::SeeWhy => Some(Self::DrawGlider),
            Self::WatchGlider => Some(Self::ChangeRule),
            _ => None,
        }
    }

    /// The step after this one, if the window shows that this one is done.
    fn after(self, pattern: &Pattern, panels: &Panels) -> Option<Self> {
        let has_run = pattern.generation.bits() > 0;
        let (is_done, next) = match self {
            // There is nothing left to run.
            Self::RunBlinker if pattern.cells.is_empty() => (true, Self::DrawBlinker),
            Self::LaunchGlider if pattern.cells.is_empty() => (true, Self::DrawGlider),
            Self::DrawBlinker => (has_shape(pattern, &BLINKER), Self::RunBlinker),
            Self::RunBlinker => (has_run, Self::WatchBlinker),
            Self::AskWhy => (panels.is_open(EXPLAIN), Self::SeeWhy),
            Self::DrawGlider => (has_shape(pattern, &GLIDER), Self::LaunchGlider),
            Self::LaunchGlider => (has_run, Self::WatchGlider),
            Self::ChangeRule => (pattern.rule != Rule::default(), Self::Done),
            _ => return None,
        };
        is_done.then_some(next)
    }

    /// Its stage, its title and its text, for fingers or for a mouse.
    fn words(self, has_fingers: bool) -> Option<(&'static str, &'static str, String)> {
        let click = if has_fingers { "Tap" } else { "Click" };
        let (stage, title, text): (_, _, &str) = match self {
            Self::Off | Self::Welcome => return None,
            Self::DrawBlinker => (
                "1 of 4",
                "Draw a blinker",
                &format!("{click} the three outlined cells, or drag across them. {click} a cell again to erase it."),
            ),
            Self::RunBlinker => {
                ("1 of 4", "Now press Run", "The two ends die of loneliness, and two cells are born beside the middle.")
            }
            Self::WatchBlinker => {
                ("1 of 4", "It blinks", "A cell is only ever alive or empty. Its colour tells its age:")
            }
            Self::AskWhy => ("2 of 4", "Ask why", &format!("{click} the light bulb, which explains the cells.")),
            Self::SeeWhy => (
                "2 of 4",
                "Count the neighbours",
                "Each digit counts the live cells among the eight around. A ring will be born, and a framed cell will die.",
            ),
            Self::DrawGlider => ("3 of 4", "Draw a glider", &format!("{click} the five outlined cells.")),
            Self::LaunchGlider => ("3 of 4", "Launch it with Run", "These five cells will not stay where they are."),
            Self::WatchGlider => {
                ("3 of 4", "It flies", "Every four generations it rebuilds itself, one cell further on.")
            }
            Self::ChangeRule => (
                "4 of 4",
                "Change the rule",
                &format!("{click} Survival 4 in Settings. Cells with four neighbours then live on too."),
            ),
            Self::Done if has_fingers => (
                "",
                "That is all there is to it",
                "Pinch to zoom, and move with two fingers. Patterns has guns, ships and more.",
            ),
            Self::Done => (
                "",
                "That is all there is to it",
                "Scroll to zoom, and drag with the right button to move. Patterns has guns, ships and more.",
            ),
        };
        Some((stage, title, text.into()))
    }
}

/// Whether the pattern is this shape and nothing else, anywhere and any way round.
fn has_shape(pattern: &Pattern, shape: &[Position]) -> bool {
    let from_corner = |mut cells: Vec<Position>| {
        cells.sort();
        cells.iter().map(|(x, y)| (x - cells[0].0, y - cells[0].1)).collect::<Vec<_>>()
    };
    if pattern.population() != shape.len() as u128 {
        return false;
    }
    let drawn = from_corner(pattern.cells().map(|(position, _)| position).collect());
    Symmetry::all().any(|symmetry| from_corner(shape.iter().map(|&cell| symmetry.apply(cell)).collect()) == drawn)
}

fn set_board(mut sender: Sender, area: Rect, steps_a_second: f64) {
    sender.send(Arrival::lesson("Tour", Pattern::default(), area));
    sender.send(Edit::SetSpeed(Speed::StepsPerSecond(steps_a_second)));
    sender.send(Edit::SetStepPower(0));
    sender.send(ToolCommand::Choose(Tool::Draw));
}

fn set_soup(mut sender: Sender) {
    let soup = Soup { seed: 1, ..*SoupRecipe::default() };
    match soup.pattern(Rule::default()) {
        Ok(pattern) => sender.send(Arrival::lesson("Tour", pattern, soup.area())),
        Err(error) => sender.send(error),
    }
    sender.send(Edit::SetSpeed(Speed::StepsPerSecond(15.0)));
    sender.send(Edit::RunFromOpening);
    sender.send(PanelCommand::Open(Panels::SETTINGS));
}

/// Someone who has begun to draw, or has opened something, has had their welcome.
fn end_welcome_on_edit(
    tour: Res<State<Tour>>,
    shown: Single<(Entity, &Document), With<Active>>,
    mut greeted: Local<Option<(Entity, u64)>>,
    mut sender: Sender,
) {
    let (entity, document) = *shown;
    let present = Some((entity, document.revision()));
    if tour.is_changed() {
        *greeted = present;
    } else if *greeted != present {
        sender.send(TourCommand::End);
    }
}

fn follow_progress(
    tour: Res<State<Tour>>,
    mut next: ResMut<NextState<Tour>>,
    document: Single<&Document, With<Active>>,
    panels: Res<Panels>,
    mut sender: Sender,
) {
    if document.origin() != Origin::Lesson {
        sender.send(TourCommand::End);
    } else if let Some(step) = tour.get().after(document.pattern(), &panels) {
        next.set(step);
    }
}

/// Steers the welcome and the tour.
enum TourCommand {
    Welcome,
    Begin,
    /// Does what the present step asks for, or goes on if it asks for nothing.
    GoOn,
    End,
}

impl Command for TourCommand {
    fn reach(&self) -> Reach {
        Reach::Documents
    }
}

fn apply(
    In(command): In<TourCommand>,
    documents: Query<Entity, With<Document>>,
    tour: Res<State<Tour>>,
    mut next: ResMut<NextState<Tour>>,
    mut settings: ResMut<Settings>,
    mut sender: Sender,
) -> Result<()> {
    match command {
        TourCommand::Welcome => next.set(Tour::Welcome),
        TourCommand::Begin => {
            settings.set(WELCOME_SEEN, true);
            sender.send(PanelCommand::Close(Panels::SIDE_PANEL));
            next.set(Tour::DrawBlinker);
        }
        TourCommand::End => {
            settings.set(WELCOME_SEEN, true);
            next.set(Tour::Off);
            let origin = if matches!(tour.get(), Tour::ChangeRule | Tour::Done) { Origin::Soup } else { Origin::Work };
            for document in documents.iter().filter(|_| !matches!(tour.get(), Tour::Off | Tour::Welcome)) {
                sender.send_to(document, Edit::EndLesson(origin));
            }
        }
        TourCommand::GoOn => match *tour.get() {
            step if let Some(later) = step.when_told() => next.set(later),
            Tour::AskWhy => sender.send(Perform(EXPLAIN)),
            step @ (Tour::DrawBlinker | Tour::DrawGlider) => {
                sender.send(Edit::Clear);
                for &cell in step.outline() {
                    sender.send(Edit::Draw(Figure::Line(cell, cell), Brush { state: 1, mirror: None }));
                }
            }
            Tour::RunBlinker | Tour::LaunchGlider => sender.send(Edit::Run),
            Tour::ChangeRule => sender.send(Edit::SetRule("B3/S234".parse()?)),
            _ => {}
        },
    }
    Ok(())
}

/// Outlines the cells, or the control, that the step asks for.
fn mark(InMut(ui): InMut<Ui>, tour: Res<State<Tour>>, view: Shown<&View>, look: Res<Look>, mut lesson: ResMut<Lesson>) {
    let control = match tour.get() {
        Tour::ChangeRule => Some("Survival 4"),
        Tour::AskWhy => Some("Explain the cells"),
        _ => None,
    };
    point_out(ui, control);
    let accent = look.colours.accent;
    for &cell in tour.outline() {
        CellPainter::new(ui, &view.viewport).cell(cell, translucent(accent, 0.1), Stroke::new(1.5, colour(accent)));
    }
    lesson.remarks.extend(Cells::from_positions(tour.outline().iter().copied()).map(|cells| (cells, "outlined")));
}

fn legend(ui: &mut Ui, Look { colours, .. }: Look) {
    ui.horizontal_wrapped(|ui| {
        for (ink, meaning) in [(colours.newborn, "newborn"), (colours.old, "settled"), (colours.trail, "just died")] {
            let (swatch, _) = ui.allocate_exact_size(egui::Vec2::splat(14.0), Sense::hover());
            ui.painter().rect_filled(swatch, 2.0, colour(ink));
            ui.label(meaning);
        }
    });
}

fn step_card(
    InMut(ui): InMut<Ui>,
    tour: Res<State<Tour>>,
    (recipe, look): (Res<SoupRecipe>, Res<Look>),
    mut lesson: ResMut<Lesson>,
    mut controls: Controls,
) {
    let Some((stage, title, text)) = tour.words(ui.input(|input| input.has_touch_screen())) else { return };
    lesson.card(ui, title, stage, |ui| {
        spoken(ui.label(text));
        if *tour.get() == Tour::WatchBlinker {
            legend(ui, *look);
        }
        card_buttons(ui, "lesson", &mut controls, |ui, controls| {
            if *tour.get() != Tour::Done {
                let go_on =
                    if tour.when_told().is_some() { primary_button(ui, "Next") } else { plain_button("Do it for me") };
                if ui.add(go_on).clicked() {
                    controls.send(TourCommand::GoOn);
                }
                let skip = ui.add(plain_button("Skip the tour").frame_when_inactive(false));
                if skip.on_hover_text("Help leads back to it    Esc").clicked() {
                    controls.send(TourCommand::End);
                }
                return;
            }
            if let Some(puzzle) = controls.action("next_puzzle")
                && ui.add(primary_button(ui, "Try the puzzles")).clicked()
            {
                controls.perform(&puzzle);
            }
            if ui.add(plain_button("Back to Life and its patterns")).clicked() {
                controls.send(TourCommand::End);
                controls.send(Edit::Pause);
                controls.send(NewSoup { recipe: **recipe, rule: Some(Rule::default()), runs: true });
                controls.send(PanelCommand::Open("patterns"));
            }
            if ui.add(plain_button("Stay here")).clicked() {
                controls.send(TourCommand::End);
            }
        });
    });
}
