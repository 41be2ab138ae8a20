//! Puzzles: the list, the one in hand with its card, and a teacher's own.

mod sharing;
#[cfg(test)]
mod tests;

use crate::app::shell::prelude::*;
use crate::editor::drawing::Brush;
use crate::editor::pace::Speed;
use crate::link;
use crate::pattern::Cells;
use crate::puzzle::{Goal, Mistake, Puzzle, built_in};

const PAGE: &str = "puzzles";
/// The label of the edit that sets a board up.
const ARRIVAL: &str = "Puzzle";
/// By their ids.
const SOLVED: Setting<Vec<String>> = Setting::new("puzzles_solved", Vec::new);
/// The code of the one to go on with at the next start.
const IN_HAND: Setting<String> = Setting::new("puzzle_in_hand", String::new);
/// A showing takes about so many seconds, at a pace within these.
const SHOWING_SECONDS: f64 = 4.0;
const PACES: (f64, f64) = (3.0, 15.0);

actions! { now;
    PUZZLES     Help 11 "Puzzles" [] is now.shows(PAGE), => PanelCommand::Toggle(PAGE);
    NEXT_PUZZLE Help 0 "The next puzzle" [] => PuzzleCommand::Next;
}

pub fn plugin(app: &mut App) {
    app.add_setting(SOLVED).add_setting(IN_HAND).add_actions(ACTIONS).add_command(apply).add_guard(guard);
    app.add_page(PAGE, "Puzzles", list).add_part(Zone::Beside, 20, show_card).add_part(Zone::Marks, 70, mark);
    app.init_resource::<Coming>().add_observer(attach).add_plugins(sharing::plugin);
    app.add_systems(Startup, resume.in_set(Starting::Greet)).add_systems(Update, follow.in_set(AppSet::React));
}

/// The puzzle whose board is on its way to a tab, and whether it takes the place of a doodle.
#[derive(Resource, Default)]
struct Coming(Option<(Puzzle, bool)>);

/// The puzzle of a document.
#[derive(Component)]
struct Playing {
    puzzle: Puzzle,
    pattern_id: u64,
    /// Only then does undo lead out of the puzzle.
    has_replaced_doodle: bool,
    /// What was last said about a drawing, and that drawing.
    reply: Option<(Reply, Cells)>,
}

enum Reply {
    Solved,
    Wrong(Mistake),
    Hint(Position),
}

impl Playing {
    fn new(puzzle: Puzzle, document: &Document, has_replaced_doodle: bool) -> Self {
        Self { puzzle, pattern_id: document.pattern_id(), has_replaced_doodle, reply: None }
    }

    /// The cells that have been added, whatever generation is on show.
    fn drawing(&self, document: &Document) -> Cells {
        document.start().cells.without(&self.puzzle.start())
    }

    fn reply(&self, document: &Document) -> Option<&Reply> {
        self.reply.as_ref().filter(|(_, drawing)| *drawing == self.drawing(document)).map(|(reply, _)| reply)
    }

    fn number(&self) -> Option<usize> {
        built_in().iter().position(|puzzle| puzzle.id == self.puzzle.id)
    }
}

enum PuzzleCommand {
    Begin(Box<Puzzle>),
    /// The one after the present one, or else the first that is unsolved.
    Next,
    Check,
    AskForHint,
    Hint(Option<Position>, Cells),
    StartAgain,
    End,
}

impl Command for PuzzleCommand {
    fn reach(&self) -> Reach {
        Reach::Documents
    }
}

fn begin(puzzle: &Puzzle) -> PuzzleCommand {
    PuzzleCommand::Begin(Box::new(puzzle.clone()))
}

/// Goes on with the puzzle in hand, on its own board if that is back. It never takes the place of anything else.
fn resume(
    (launch, reload): (Res<Launch>, Option<Res<Reload>>),
    settings: Res<Settings>,
    shown: Single<(Entity, &Document), With<Active>>,
    mut commands: Commands,
    mut sender: Sender,
) {
    // Somebody who has asked for a file or followed a link has come for that.
    let is_plain = (launch.is_bare && !launch.starts.is_empty()) || reload.is_some_and(|reload| reload.is_back);
    let Some(puzzle) = Puzzle::from_code(&settings.get(IN_HAND)).ok().filter(|_| is_plain) else { return };
    let (entity, document) = *shown;
    let start = document.start();
    if document.is_doodle() && start.rule == puzzle.rule && start.cells.without(&puzzle.open) == puzzle.start() {
        commands.entity(entity).insert(Playing::new(puzzle, document, false));
    } else if document.is_untouched_scratch() {
        sender.send(begin(&puzzle));
    }
}

/// Takes the links that lead to puzzles, and keeps the pencil to the cells that may be drawn.
fn guard(world: &mut World, Request { document, command }: Request) -> Option<AnyCommand> {
    if let Some(code) = command.get().and_then(|FollowLink(address, _)| link::puzzle_in(address)) {
        return Some(Puzzle::from_code(code).map_or_else(AnyCommand::from, |puzzle| begin(&puzzle).into()));
    }
    let now = document.and_then(|document| Now::of(world, document));
    let Some((now, playing)) = now.as_ref().and_then(|now| Some((now, now.find::<Playing>()?))) else {
        return Some(command);
    };
    let (figure, brush) = match command.get() {
        Some(Edit::Undo) if now.undo_label() == Some(ARRIVAL) && !playing.has_replaced_doodle => return None,
        Some(Edit::Draw(figure, brush)) => (figure, brush),
        _ => return Some(command),
    };
    // The first touch after a run goes back to the drawing.
    if now.pattern().generation != now.start().generation {
        return Some(Edit::Reset.into());
    }
    let stroke = figure.cells().unwrap_or_default();
    let allowed = stroke.without(&stroke.without(&playing.puzzle.open));
    if allowed == stroke {
        return Some(Edit::Draw(*figure, Brush { mirror: None, ..*brush }).into());
    }
    let new = if brush.state == 0 { Cells::default() } else { allowed.clone() };
    (!allowed.is_empty()).then(|| Edit::Swap { label: "Draw", old: allowed.into(), new: new.into() }.into())
}

fn attach(arrived: On<Arrived>, documents: Query<&Document>, mut coming: ResMut<Coming>, mut commands: Commands) {
    if let (Some((puzzle, has_replaced_doodle)), Ok(document)) = (coming.0.take(), documents.get(arrived.entity)) {
        commands.entity(arrived.entity).insert(Playing::new(puzzle, document, has_replaced_doodle));
    }
}

/// A puzzle ends when another pattern takes its place, or its tab is closed.
fn follow(
    boards: Query<(Entity, &Document, &Playing, Has<Closed>)>,
    mut settings: ResMut<Settings>,
    mut commands: Commands,
) {
    for (entity, document, playing, is_closed) in &boards {
        if is_closed || document.pattern_id() != playing.pattern_id {
            commands.entity(entity).remove::<Playing>();
            settings.set(IN_HAND, String::new());
        }
    }
}

fn apply(
    In(command): In<PuzzleCommand>,
    addressed: Addressed<(Entity, &mut Document, Option<&mut Playing>)>,
    mut coming: ResMut<Coming>,
    mut settings: ResMut<Settings>,
    mut commands: Commands,
    mut sender: Sender,
) -> Result<()> {
    let (entity, mut document, playing) = addressed.into_inner();
    match (command, playing) {
        (PuzzleCommand::Begin(puzzle), playing) => {
            settings.set(IN_HAND, puzzle.to_code()?);
            sender.send(Perform("end_tour"));
            sender.send(PanelCommand::Close(PAGE));
            sender.send(PanelCommand::Close(Panels::SIDE_PANEL));
            sender.send(Arrival::lesson(ARRIVAL, Pattern::new(puzzle.start(), puzzle.rule), puzzle.area().grown(1)));
            sender.send(ToolCommand::Choose(Tool::Draw));
            let is_lesson = playing.is_some() || document.origin() == Origin::Lesson;
            coming.0 = Some((*puzzle, document.is_doodle() && !is_lesson));
        }
        (PuzzleCommand::Next, playing) => {
            let solved = settings.get(SOLVED);
            let after_this = playing.and_then(|playing| built_in().get(playing.number()? + 1));
            match after_this.or_else(|| built_in().iter().find(|puzzle| !solved.contains(&puzzle.id))) {
                Some(puzzle) => sender.send(begin(puzzle)),
                None => sender.send(PanelCommand::Open(PAGE)),
            }
        }
        (PuzzleCommand::Check, Some(mut playing)) => {
            let (drawing, puzzle) = (playing.drawing(&document), &playing.puzzle);
            if document.start().rule != puzzle.rule || !puzzle.start().without(&document.start().cells).is_empty() {
                return Err(Error::invalid("The given cells and the rule have to stay. Press Start again."));
            }
            let reply = puzzle.judge(&drawing).map_or_else(Reply::Wrong, |()| Reply::Solved);
            let mut solved = settings.get(SOLVED);
            if matches!(reply, Reply::Solved) && !puzzle.id.is_empty() && !solved.contains(&puzzle.id) {
                solved.push(puzzle.id.clone());
                settings.set(SOLVED, solved);
            }
            sender.send(Edit::Reset);
            let has_marks = matches!(&reply, Reply::Wrong(mistake) if !mistake.cells.is_empty());
            if !has_marks && let generations @ 1.. = puzzle.showing(&drawing) {
                document.pace.stop_at = Some(&document.start().generation + generations);
                let pace = (f64::from(generations) / SHOWING_SECONDS).clamp(PACES.0, PACES.1);
                sender.send(Edit::SetSpeed(Speed::StepsPerSecond(pace)));
                sender.send(Edit::SetStepPower(0));
                sender.send(Edit::Run);
            }
            playing.reply = Some((reply, drawing));
        }
        (PuzzleCommand::AskForHint, Some(playing)) => {
            let drawing = playing.drawing(&document);
            sender.send(Edit::Reset);
            let hint = work::Hint(playing.puzzle.clone(), drawing.clone());
            sender.send(Job::doing(JobKind::Latest("Finding a hint"), hint, |cell| {
                Ok(PuzzleCommand::Hint(cell?, drawing))
            }));
        }
        (PuzzleCommand::Hint(Some(cell), drawing), Some(mut playing)) => {
            playing.reply = Some((Reply::Hint(cell), drawing))
        }
        (PuzzleCommand::Hint(None, _), _) => sender.send(PuzzleCommand::Check),
        (PuzzleCommand::StartAgain, Some(playing)) => sender.send(begin(&playing.puzzle)),
        (PuzzleCommand::End, _) => {
            settings.set(IN_HAND, String::new());
            commands.entity(entity).remove::<Playing>();
            sender.send(Edit::EndLesson(Origin::Work));
        }
        _ => {}
    }
    Ok(())
}

fn mark(InMut(ui): InMut<Ui>, shown: Shown<(&Document, &View, &Playing)>, look: Res<Look>, mut lesson: ResMut<Lesson>) {
    let (document, view, playing) = *shown;
    let (puzzle, colours) = (&playing.puzzle, look.colours);
    let cells = CellPainter::new(ui, &view.viewport);
    if document.pattern().generation != document.start().generation {
        return;
    }
    let empty = puzzle.open.without(&document.pattern().cells);
    let edge = Stroke::new(1.0, translucent(colours.accent, 0.3));
    empty.iter().for_each(|(cell, _)| cells.cell(cell, translucent(colours.accent, 0.14), edge));
    if puzzle.goal == Goal::Predict {
        for square in puzzle.given.iter().map(|(cell, _)| cells.square(cell)) {
            cells.painter.circle(
                square.center(),
                0.2 * cells.side(),
                ui.visuals().strong_text_color(),
                (1.5, colour(colours.background)),
            );
        }
        lesson.remarks.push((puzzle.given.clone(), "dotted"));
    } else {
        lesson.remarks.push((puzzle.given.clone(), "given"));
    }
    lesson.remarks.push((puzzle.open.clone(), "shaded"));
    let (marked, ink) = match playing.reply(document) {
        Some(Reply::Wrong(mistake)) => (Cells::clone(&mistake.cells), ui.visuals().error_fg_color),
        Some(&Reply::Hint(cell)) => (Cells::filled(Rect::spanning(cell, cell)), ui.visuals().warn_fg_color),
        _ => return,
    };
    marked
        .inside(cells.visible)
        .iter()
        .take(1000)
        .for_each(|(cell, _)| cells.cell(cell, Color32::TRANSPARENT, Stroke::new(3.0, ink)));
    lesson.remarks.push((marked, "marked"));
}

fn show_card(
    InMut(ui): InMut<Ui>,
    shown: Shown<(&Document, &Playing)>,
    mut lesson: ResMut<Lesson>,
    mut controls: Controls,
) {
    let (document, playing) = *shown;
    let (puzzle, reply) = (&playing.puzzle, playing.reply(document));
    let stage = playing.number().map_or(String::new(), |index| format!("Puzzle {} of {}", index + 1, built_in().len()));
    lesson.card(ui, &puzzle.title, &stage, |ui| {
        spoken(ui.label(puzzle.task()));
        card_buttons(ui, "lesson", &mut controls, |ui, controls| {
            let is_embedded = controls.panels.is_open(Panels::EMBEDDED);
            let goes_on = matches!(reply, Some(Reply::Solved)) && !is_embedded;
            let (text, command) =
                if goes_on { ("Next puzzle", PuzzleCommand::Next) } else { ("Check", PuzzleCommand::Check) };
            if ui.add(primary_button(ui, text)).clicked() {
                controls.send(command);
            }
            let others = [
                ("Hint", PuzzleCommand::AskForHint),
                ("Start again", PuzzleCommand::StartAgain),
                ("Leave", PuzzleCommand::End),
            ];
            for (text, command) in others.into_iter().take(if is_embedded { 2 } else { 3 }) {
                if ui.add(plain_button(text)).clicked() {
                    controls.send(command);
                }
            }
        });
        match reply {
            None => ui.weak(&puzzle.text),
            Some(Reply::Solved) => spoken(ui.strong("Solved!")),
            Some(Reply::Wrong(mistake)) => spoken(ui.colored_label(ui.visuals().error_fg_color, &mistake.reason)),
            Some(&Reply::Hint(cell @ (x, y))) => {
                let verb = if playing.drawing(document).state_at(cell) == 0 { "Draw" } else { "Rub out" };
                spoken(ui.colored_label(ui.visuals().warn_fg_color, format!("{verb} the marked cell, at {x}, {y}.")))
            }
        };
    });
}

fn list(InMut(ui): InMut<Ui>, settings: Res<Settings>, mut sender: Sender) {
    let solved = settings.get(SOLVED);
    let count = built_in().iter().filter(|puzzle| solved.contains(&puzzle.id)).count();
    ui.weak(format!("{count} of {} solved.", built_in().len()));
    for (number, puzzle) in (1..).zip(built_in()) {
        let (title, is_solved) = (format!("{number}. {}", puzzle.title), solved.contains(&puzzle.id));
        let button =
            Button::new(&title).right_text(if is_solved { icons::CHECK } else { "" }).frame_when_inactive(false);
        let row = ui.add(button.min_size(vec2(ui.available_width(), CONTROL_HEIGHT)));
        if named(row, &format!("{title}{}", if is_solved { ", solved" } else { "" }), None).clicked() {
            sender.send(begin(puzzle));
        }
    }
}
