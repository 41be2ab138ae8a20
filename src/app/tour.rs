//! The welcome and the tour. Each step ends when the board shows that it has been done.

use bevy::prelude::*;

use super::command::{Arrival, Edit, InterfaceCommand, Placement, Sender, ToolCommand, TourCommand};
use super::document::{Active, Document};
use super::panels::Page;
use super::schedule::AppSet;
use super::tools::Tool;
use super::view::Framing;
use crate::editor::pace::Speed;
use crate::editor::{Opening, Origin};
use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;
use crate::start::Soup;
use crate::support::geometry::{Position, Rect, Symmetry};

const BLINKER: [Position; 3] = [(-1, 0), (0, 0), (1, 0)];
const GLIDER: [Position; 5] = [(-5, -5), (-4, -4), (-6, -3), (-5, -3), (-4, -3)];
/// Long enough to see a blinker blink, and a glider fly.
const BLINKS: u32 = 8;
const FLIGHT: u32 = 32;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Tour>();
    app.add_systems(OnEnter(Tour::DrawBlinker), |sender: Sender| set_board(sender, 3.0));
    app.add_systems(OnEnter(Tour::DrawGlider), |sender: Sender| set_board(sender, 8.0));
    app.add_systems(OnEnter(Tour::ChangeRule), set_soup);
    let is_on_a_step = |tour: Res<State<Tour>>| !matches!(tour.get(), Tour::Off | Tour::Welcome);
    let systems = (end_welcome_on_edit.run_if(in_state(Tour::Welcome)), follow_progress.run_if(is_on_a_step));
    app.add_systems(Update, systems.in_set(AppSet::React));
}

/// Where the tour has got to.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Tour {
    #[default]
    Off,
    Welcome,
    DrawBlinker,
    RunBlinker,
    DrawGlider,
    LaunchGlider,
    ChangeRule,
    Done,
}

impl Tour {
    /// The cells that the step asks to have drawn.
    pub fn outline(self) -> &'static [Position] {
        match self {
            Self::DrawBlinker => &BLINKER,
            Self::DrawGlider => &GLIDER,
            _ => &[],
        }
    }

    /// The step after this one, if the pattern shows that this one is done.
    fn after(self, pattern: &Pattern) -> Option<Self> {
        let (is_done, next) = match self {
            Self::Off | Self::Welcome | Self::Done => return None,
            // There is nothing left to run.
            Self::RunBlinker if pattern.cells.is_empty() => (true, Self::DrawBlinker),
            Self::LaunchGlider if pattern.cells.is_empty() => (true, Self::DrawGlider),
            Self::DrawBlinker => (has_shape(pattern, &BLINKER), Self::RunBlinker),
            Self::RunBlinker => (pattern.generation >= BLINKS.into(), Self::DrawGlider),
            Self::DrawGlider => (has_shape(pattern, &GLIDER), Self::LaunchGlider),
            Self::LaunchGlider => (pattern.generation >= FLIGHT.into(), Self::ChangeRule),
            Self::ChangeRule => (pattern.rule != Rule::default(), Self::Done),
        };
        is_done.then_some(next)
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

fn lesson(pattern: Pattern, area: Rect) -> Box<Arrival> {
    let mut arrival = Arrival::new("Tour", Opening::untitled(pattern, Origin::Lesson), Placement::StartOver);
    arrival.framing = Some(Framing::fitting(Some(area)));
    arrival
}

fn set_board(mut sender: Sender, steps_a_second: f64) {
    sender.send(lesson(Pattern::new(Cells::default(), Rule::default()), Rect::centred(15, 15)));
    sender.send(Edit::SetSpeed(Speed::StepsPerSecond(steps_a_second)));
    sender.send(Edit::SetStepPower(0));
    sender.send(ToolCommand::Choose(Tool::Draw));
}

fn set_soup(mut sender: Sender) {
    let soup = Soup { size: Soup::DEFAULT_SIZE, density: Soup::DEFAULT_DENSITY, seed: 1 };
    match soup.pattern(Rule::default()) {
        Ok(pattern) => sender.send(lesson(pattern, soup.area())),
        Err(error) => sender.send(error),
    }
    sender.send(Edit::SetSpeed(Speed::StepsPerSecond(15.0)));
    sender.send(Edit::RunFromOpening);
    sender.send(InterfaceCommand::ShowPage(Page::Settings));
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
    mut sender: Sender,
) {
    if document.origin() != Origin::Lesson {
        sender.send(TourCommand::End);
    } else if let Some(step) = tour.get().after(document.pattern()) {
        next.set(step);
    }
}
