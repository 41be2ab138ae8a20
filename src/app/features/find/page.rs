//! The Find page: a box to paint, a period, a move and a symmetry, and a gallery of the answers.

use bevy_egui::egui::{DragValue, EventFilter, FontId, Key, Modifiers, StrokeKind};

use super::Search;
use crate::analysis::find::problem::{MOST_GENERATIONS, SYMMETRIES};
use crate::analysis::find::search::{DEFAULT_TIME, Patience};
use crate::analysis::find::template::Heading;
use crate::analysis::find::{CellState, Goal, Problem};
use crate::app::shell::prelude::*;
use crate::format::read_limited;
use crate::support::disk;

const PAGE: &str = "find";
const EXTENSION: &str = "template";
/// The cells of a larger box would be too small to paint.
const LONGEST_SIDE: u32 = 48;
const MOST_ANSWERS: usize = 500;
const GOALS: [(Goal, &str); 4] =
    [(Goal::Any, "Any"), (Goal::Fewest, "Fewest"), (Goal::Most, "Most"), (Goal::All, "All")];
const PAINTS: [(CellState, &str); 3] =
    [(CellState::Alive, "Alive"), (CellState::Dead, "Dead"), (CellState::Unknown, "Unknown")];

actions! { now;
    FIND_PAGE Run 44 "Find a pattern to order" ["Shift+Q"] is now.shows(PAGE), => PanelCommand::Toggle(PAGE);
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Draft>().add_actions(ACTIONS).add_command(apply).add_page(PAGE, "Find", show);
    app.add_systems(Update, watch.in_set(AppSet::React)).add_guard(take_templates);
    app.add_way_out(10, |now| now.resource::<Draft>().is_running().then(|| PageCommand::Stop.into()));
}

/// The problem as the page has it. What was painted stays when the box shrinks and grows again.
#[derive(Resource)]
pub(super) struct Draft {
    size: (u32, u32),
    length: u32,
    repeats: bool,
    moves: Position,
    symmetry: usize,
    goal: Goal,
    seconds: u64,
    /// By position and generation. Any other cell is unknown.
    painted: hashbrown::HashMap<(Position, u32), CellState>,
    generation: u32,
    paint: CellState,
    /// That of the keyboard.
    cursor: Position,
    search: Option<Search>,
    error: Option<String>,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            size: (7, 7),
            length: 2,
            repeats: true,
            moves: (0, 0),
            symmetry: 0,
            goal: Goal::All,
            seconds: DEFAULT_TIME.as_secs(),
            painted: default(),
            generation: 0,
            paint: CellState::Alive,
            cursor: (0, 0),
            search: None,
            error: None,
        }
    }
}

impl Draft {
    pub(super) fn is_running(&self) -> bool {
        self.search.as_ref().is_some_and(Search::is_running)
    }

    fn area(&self) -> Rect {
        Rect::spanning((0, 0), (i64::from(self.size.0) - 1, i64::from(self.size.1) - 1))
    }

    fn state(&self, cell: Position) -> CellState {
        self.painted.get(&(cell, self.generation)).copied().unwrap_or(CellState::Unknown)
    }

    fn problem(&self, rule: Rule) -> Result<Problem> {
        let mut problem = Problem::blank(rule, self.area(), self.length, self.repeats.then_some(self.moves))?;
        for (&((x, y), generation), &state) in &self.painted {
            // It may lie outside the box as that is now.
            let _ = problem.set_cell(x, y, generation, state);
        }
        problem.with_goal(self.goal).with_symmetry(SYMMETRIES[self.symmetry].0)
    }

    fn set_size(&mut self, area: Rect) -> Result<()> {
        if area.width().max(area.height()) > LONGEST_SIDE.into() {
            return Err(Error::limit(format!("The page takes a box of up to {LONGEST_SIDE} × {LONGEST_SIDE} cells.")));
        }
        self.size = (area.width() as u32, area.height() as u32);
        Ok(())
    }

    fn take(&mut self, problem: &Problem) -> Result<()> {
        self.set_size(problem.area)?;
        (self.length, self.generation, self.symmetry) = (problem.length() as u32, 0, problem.symmetry);
        (self.repeats, self.moves) = (problem.moves.is_some(), problem.moves.unwrap_or_default());
        let places =
            (0..=self.length).flat_map(|generation| problem.area.positions().map(move |cell| (cell, generation)));
        self.painted =
            places.map(|(cell, generation)| ((cell, generation), problem.state(cell, generation as usize))).collect();
        Ok(())
    }
}

enum PageCommand {
    Start,
    Stop,
    /// Paints the selected live cells into the generation on show.
    TakeSelection,
    Save,
    Open(PathBuf),
}

impl Command for PageCommand {}

/// Templates come by File > Open and by dropping too.
fn take_templates(world: &mut World, request: Request) -> Option<AnyCommand> {
    let Some(Open(paths)) = request.command.get() else { return Some(request.command) };
    let is_template = |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(EXTENSION));
    let (templates, others): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_template);
    templates.into_iter().for_each(|path| send(world, PageCommand::Open(path)));
    Some(Open(others).into())
}

fn apply(
    In(command): In<PageCommand>,
    document: Addressed<&Document>,
    mut draft: ResMut<Draft>,
    mut sender: Sender,
) -> Result<()> {
    let rule = document.pattern().rule.unbounded();
    match command {
        PageCommand::Start => {
            let patience = Patience { most_answers: MOST_ANSWERS, ..Patience::of(Duration::from_secs(draft.seconds)) };
            let search = draft.problem(rule).map(|problem| Search::start(problem, patience, document.options()));
            draft.error = search.as_ref().err().map(Error::to_string);
            draft.search = search.ok();
        }
        PageCommand::Stop => draft.search.iter_mut().for_each(Search::stop),
        PageCommand::TakeSelection => {
            let (area, generation) = (document.selected_area()?, draft.generation);
            draft.set_size(area)?;
            draft.painted.retain(|&(_, other), _| other != generation);
            for ((x, y), _) in document.pattern().cells.inside(area).iter() {
                draft.painted.insert(((x - area.left, y - area.top), generation), CellState::Alive);
            }
        }
        PageCommand::Save => {
            sender.send(ChooseFile::to_export_bytes(EXTENSION, draft.problem(rule)?.to_template().into()))
        }
        PageCommand::Open(path) => {
            let bytes = disk::open(&path).map_err(Error::io).and_then(|file| read_limited(file, &default()));
            let problem = bytes.and_then(|bytes| Problem::read_template(&bytes, Heading::default()));
            let problem = problem.map_err(|error| error.in_file(&path))?;
            draft.take(&problem)?;
            if problem.rule != rule {
                sender.send(Arrival::open(Pattern::new(default(), problem.rule), Origin::Work));
            }
            sender.send(PanelCommand::Open(PAGE));
        }
    }
    Ok(())
}

fn watch(mut draft: ResMut<Draft>, mut wake: ResMut<Wake>) {
    if let Some(Err(error)) = draft.search.as_mut().map(|search| search.update(&mut wake)) {
        (draft.search, draft.error) = (None, Some(error.to_string()));
    }
}

fn number<N: egui::emath::Numeric>(ui: &mut Ui, name: &str, value: &mut N, range: std::ops::RangeInclusive<N>) {
    let field = ui.add_sized([46.0, 24.0], DragValue::new(value).range(range).speed(0.1).update_while_editing(false));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(name));
}

fn show(
    InMut(ui): InMut<Ui>,
    mut draft: ResMut<Draft>,
    look: Res<Look>,
    mut thumbnails: Thumbnails,
    mut sender: Sender,
) {
    let draft = &mut *draft;
    ui.spacing_mut().item_spacing.y = 4.0;
    form(ui, draft);
    ui.horizontal(|ui| {
        let (text, command) =
            if draft.is_running() { ("Stop", PageCommand::Stop) } else { ("Find", PageCommand::Start) };
        if ui.add(primary_button(ui, text)).clicked() {
            sender.send(command);
        }
        if ui.add(plain_button("Save…")).on_hover_text("Save the problem as a template").clicked() {
            sender.send(PageCommand::Save);
        }
        if ui.add(plain_button("Open…")).on_hover_text("Open a template").clicked() {
            sender.send(ChooseFile::new("Open a template", FileUse::Open, PageCommand::Open));
        }
    });
    egui::CollapsingHeader::new("Known cells").default_open(true).show_unindented(ui, |ui| {
        paint_tools(ui, draft, &mut sender);
        easel(ui, draft, &look);
    });
    error_label(ui, draft.error.as_deref());
    let Some(search) = &draft.search else { return };
    search.show_status(ui, &search.status());
    for answer in &search.answers.results {
        let row = thumbnails.gallery_row(ui, &answer.pattern.cells, search.problem.rule, false, || answer.caption());
        if row.is_some_and(|row| row.on_hover_text("Click to paste it").clicked()) {
            sender.send(ToolCommand::Paste(Box::new(answer.pattern.clone())));
        }
    }
}

fn form(ui: &mut Ui, draft: &mut Draft) {
    row(ui, "Box", |ui| {
        number(ui, "Width", &mut draft.size.0, 1..=LONGEST_SIDE);
        ui.weak("×");
        number(ui, "Height", &mut draft.size.1, 1..=LONGEST_SIDE);
        ui.weak("for all phases");
    });
    row(ui, if draft.repeats { "Period" } else { "Length" }, |ui| {
        number(ui, "Generations", &mut draft.length, 1..=MOST_GENERATIONS);
        ui.checkbox(&mut draft.repeats, "It comes back")
            .on_hover_text("Without this, paint the last generation to find a parent");
    });
    ui.add_enabled_ui(draft.repeats, |ui| {
        row(ui, "Moves", |ui| {
            let most = i64::from(MOST_GENERATIONS);
            number(ui, "Moves right", &mut draft.moves.0, -most..=most);
            ui.weak("right");
            number(ui, "Moves down", &mut draft.moves.1, -most..=most);
            ui.weak("down");
        });
    });
    row(ui, "Symmetry", |ui| {
        let title = |index: usize| format!("{}, {}", SYMMETRIES[index].0, SYMMETRIES[index].1);
        let list = picker(ui, "symmetry", &title(draft.symmetry)).show_ui(ui, |ui| {
            (0..SYMMETRIES.len()).for_each(|index| _ = ui.selectable_value(&mut draft.symmetry, index, title(index)));
        });
        named(list.response, "Symmetry of the answer", None);
    });
    row(ui, "Wanted", |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        GOALS.into_iter().for_each(|(goal, title)| _ = ui.selectable_value(&mut draft.goal, goal, title));
    });
    row(ui, "At most", |ui| {
        number(ui, "Seconds", &mut draft.seconds, 1..=1_000_000);
        ui.weak("seconds");
    });
}

fn paint_tools(ui: &mut Ui, draft: &mut Draft, sender: &mut Sender) {
    row(ui, "Paint", |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        PAINTS.into_iter().for_each(|(state, title)| _ = ui.selectable_value(&mut draft.paint, state, title));
    });
    row(ui, "Generation", |ui| {
        number(ui, "Generation to paint", &mut draft.generation, 0..=draft.length);
        if ui.button("Fill").on_hover_text("Paint all of this generation").clicked() {
            draft.painted.extend(draft.area().positions().map(|cell| ((cell, draft.generation), draft.paint)));
        }
        if ui.button("Selection").on_hover_text("Take the box and the live cells from the selection").clicked() {
            sender.send(PageCommand::TakeSelection);
        }
    });
}

/// One generation of the box, to paint by the pointer or by the arrows and Space.
fn easel(ui: &mut Ui, draft: &mut Draft, look: &Look) {
    let area = draft.area();
    let cells = vec2(draft.size.0 as f32, draft.size.1 as f32);
    let side = (ui.available_width() / cells.max_elem()).floor().min(20.0);
    let (rect, response) = ui.allocate_exact_size(cells * side, Sense::click_and_drag());
    let pointed = response.interact_pointer_pos().map(|point| ((point - rect.min) / side).floor());
    let mut target = pointed.map(|cell| (cell.x as i64, cell.y as i64));
    if response.has_focus() {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        for (key, (dx, dy)) in ARROWS {
            if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
                draft.cursor = (draft.cursor.0 + dx, draft.cursor.1 + dy);
            }
        }
        draft.cursor = (draft.cursor.0.clamp(0, area.right), draft.cursor.1.clamp(0, area.bottom));
        target = target.or(ui.input(|input| input.key_pressed(Key::Space)).then_some(draft.cursor));
    }
    if let Some(cell) = target.filter(|&cell| area.contains(cell)) {
        draft.painted.insert((cell, draft.generation), draft.paint);
    }
    for cell @ (x, y) in area.positions() {
        let square =
            egui::Rect::from_min_size(rect.min + vec2(x as f32, y as f32) * side, egui::Vec2::splat(side - 1.0));
        let (fill, sign) = match draft.state(cell) {
            CellState::Alive => (colour(look.colours.alive), ""),
            CellState::Dead => (colour(look.colours.background), ""),
            CellState::Unknown => (ui.visuals().widgets.inactive.bg_fill, "?"),
            CellState::Frozen => (ui.visuals().widgets.inactive.bg_fill, "="),
        };
        ui.painter().rect_filled(square, 0.0, fill);
        if side >= 12.0 {
            ui.painter().text(
                square.center(),
                Align2::CENTER_CENTER,
                sign,
                FontId::proportional(11.0),
                ui.visuals().weak_text_color(),
            );
        }
        if response.has_focus() && cell == draft.cursor {
            ui.painter().rect_stroke(square, 0.0, (2.0, colour(look.colours.accent)), StrokeKind::Inside);
        }
    }
    if response.has_focus() {
        spoken(ui.weak(format!("{}, {}: {:?}", draft.cursor.0, draft.cursor.1, draft.state(draft.cursor))));
    }
    named(response, "Cells of the box", None);
}
