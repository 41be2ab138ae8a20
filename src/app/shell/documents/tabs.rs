//! Tabs: giving a pattern one, and showing, ordering, duplicating, closing and reopening them.

use crate::app::shell::prelude::*;
use crate::editor::Editor;
use crate::editor::file::FileLink;
use crate::editor::pace::Pace;
use crate::format::Loaded;
use crate::pattern::Cells;
use crate::support::disk::FileStamp;

const MOST_CLOSED_TABS: usize = 10;

pub fn plugin(app: &mut App) {
    app.add_command(arrive).add_command(new_empty).add_command(apply);
}

/// Which tab a pattern goes to.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    NewTab,
    /// The present tab if that is untouched scratch, and otherwise a new one.
    Open,
    /// Like `Open`, but also takes the place of a doodle.
    StartOver,
}

/// A pattern that is ready for a tab. Sent as a command, it gets one.
pub struct Arrival {
    /// For undo.
    pub label: &'static str,
    pub opening: Opening,
    pub placement: Placement,
    /// What the view should take in, if not the pattern.
    pub framing: Option<Framing>,
    pub pace: Option<Pace>,
    pub runs: bool,
    /// Whether the view is to follow the pattern.
    pub follows: bool,
    pub warnings: Vec<String>,
    /// The recipe that it was made from.
    pub soup: Option<Soup>,
}

impl Arrival {
    pub fn new(label: &'static str, opening: Opening, placement: Placement) -> Self {
        Self {
            label,
            opening,
            placement,
            framing: None,
            pace: None,
            runs: false,
            follows: false,
            warnings: Vec::new(),
            soup: None,
        }
    }

    /// A pattern that has no file.
    pub fn open(pattern: Pattern, origin: Origin) -> Self {
        Self::new("Open", Opening::untitled(pattern, origin), Placement::Open)
    }

    /// The board of a lesson, which shows this area.
    pub fn lesson(label: &'static str, pattern: Pattern, area: Rect) -> Self {
        let arrival = Self::new(label, Opening::untitled(pattern, Origin::Lesson), Placement::StartOver);
        Self { framing: Some(Framing::fitting(Some(area))), ..arrival }
    }

    /// Take `stamp` before the file is read, so that a write during the reading counts as a change.
    pub fn of_file(path: PathBuf, stamp: Option<FileStamp>, loaded: Loaded) -> Self {
        let Loaded { pattern, warnings, left_behind } = loaded;
        // Settings 1 put a doodle aside as `doodles/N.doodle.mc`. It opens as it was left: untitled.
        let number = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".doodle.mc"));
        let opening = if number.is_some_and(|number| number.parse::<u64>().is_ok()) {
            Opening { is_unsaved: true, ..Opening::untitled(pattern, Origin::Soup) }
        } else {
            let file = FileLink { path, stamp, generation: Some(pattern.generation.clone()), left_behind };
            Opening { file: Some(file), ..Opening::untitled(pattern, Origin::Work) }
        };
        Self { warnings, ..Self::new("Open", opening, Placement::Open) }
    }
}

impl Command for Arrival {}

/// Triggered when a pattern has arrived in a document.
#[derive(EntityEvent)]
pub struct Arrived {
    pub entity: Entity,
    /// Whether it came with a view of its own, as from a link.
    pub has_own_view: bool,
}

fn gives_way(document: &Document, placement: Placement) -> bool {
    match placement {
        Placement::NewTab => false,
        Placement::Open => document.is_untouched_scratch(),
        Placement::StartOver => document.is_untouched_scratch() || document.is_doodle(),
    }
}

type Home = (Entity, &'static mut Document, &'static mut View, &'static Jobs, Has<Closed>);

/// Nothing that is worth saving is ever replaced, so there is never a question to ask.
fn arrive(
    In(arrival): In<Arrival>,
    addressed: Option<Addressed<Home>>,
    options: Res<EngineOptions>,
    mut settings: ResMut<Settings>,
    mut row: TabRow,
    mut sender: Sender,
) -> Result<()> {
    let Arrival { label, opening, placement, framing, pace, runs, follows, warnings, soup } = arrival;
    let path = opening.file.as_ref().map(|file| file.path.clone());
    let has_own_view = framing.is_some_and(|framing| framing.cell_size.is_some());
    let framing = framing.unwrap_or_else(|| Framing::fitting(opening.pattern.extent()));
    let home = match addressed.map(Single::into_inner) {
        // A pattern that is being saved has to be there when the name for it comes.
        Some((entity, mut document, mut view, jobs, false))
            if !jobs.is_writing() && gives_way(&document, placement) =>
        {
            // A lesson that is back after a restart counts as a soup.
            let is_small = document.pattern().population() <= 2 * opening.pattern.population() + 8;
            let is_next_lesson = opening.origin == Origin::Lesson && (document.origin() == Origin::Lesson || is_small);
            let was_doodle = document.is_doodle() && !is_next_lesson;
            document.replace(label, opening)?;
            view.turn_to_pattern(document.pattern_id());
            view.frame(framing);
            view.set_following(follows);
            if was_doodle {
                sender.send(Announcement::offering("Your drawing has been replaced.", Offer::UNDO));
            }
            entity
        }
        present => {
            let options = present.as_ref().map_or(**options, |(_, document, ..)| document.options());
            let mut editor = Editor::new(opening, options)?;
            if let Some((_, document, ..)) = present {
                editor.pace.speed = document.pace.speed;
            }
            editor.pace = pace.unwrap_or(editor.pace);
            let mut view = View::new(framing, editor.pattern_id());
            view.set_following(follows);
            row.add(editor, view)
        }
    };
    row.commands.trigger(Arrived { entity: home, has_own_view });
    if let Some(soup) = soup {
        row.commands.insert_resource(SoupRecipe(soup));
    }
    sender.send_to(home, TabCommand::Show);
    sender.send_to(home, ToolCommand::Mirror(None));
    if runs {
        sender.send_to(home, Edit::RunFromOpening);
    }
    if let Some(path) = path {
        note_recent(&mut settings, RECENT_FILES, &path);
    }
    sender.warn_of(warnings);
    Ok(())
}

/// Starts an empty universe, in the present rule.
pub struct NewEmpty(pub Placement);

impl Command for NewEmpty {
    fn reach(&self) -> Reach {
        Reach::Documents
    }
}

fn new_empty(In(NewEmpty(placement)): In<NewEmpty>, document: Addressed<&Document>, mut sender: Sender) -> Result<()> {
    let opening = Opening::untitled(Pattern::new(Cells::default(), document.pattern().rule), Origin::Work);
    sender.send(Arrival::new("New", opening, placement));
    sender.send(ToolCommand::Choose(Tool::Draw));
    Ok(())
}

/// Acts on the tab of the document that it is sent to.
#[derive(Clone, Copy)]
pub enum TabCommand {
    Show,
    /// Shows the tab so many places to the right, going round.
    ShowNeighbour(isize),
    MoveTo(usize),
    MoveBy(isize),
    Duplicate,
    /// Closes without a question. [`Leave::CloseTab`] asks.
    Remove,
    Reopen,
}

impl Command for TabCommand {
    fn reach(&self) -> Reach {
        Reach::Documents
    }
}

/// The row of tabs.
#[derive(SystemParam)]
pub struct TabRow<'w, 's> {
    commands: Commands<'w, 's>,
    tabs: ResMut<'w, Tabs>,
}

impl TabRow<'_, '_> {
    /// Makes a document with a tab at the end of the row.
    pub fn add(&mut self, editor: Editor, view: View) -> Entity {
        let entity = self.commands.spawn((Document(editor), view)).id();
        self.tabs.open.push(entity);
        self.renumber(entity, 1);
        entity
    }

    /// Gives a tab the first number from this one on that no other open tab has.
    pub fn renumber(&mut self, entity: Entity, least: u32) {
        self.tabs.numbers.remove(&entity);
        let is_free = |number: &u32| !self.tabs.numbers.values().any(|taken| taken == number);
        let number = (least..=u32::MAX).find(is_free).unwrap_or_default();
        self.tabs.numbers.insert(entity, number);
    }

    fn move_to(&mut self, entity: Entity, position: usize) {
        self.tabs.open.retain(|&open| open != entity);
        let position = position.min(self.tabs.open.len());
        self.tabs.open.insert(position, entity);
    }

    fn remove(&mut self, entity: Entity) {
        self.tabs.open.retain(|&open| open != entity);
        self.tabs.numbers.remove(&entity);
        self.tabs.closed.push(entity);
        self.commands.entity(entity).insert(Closed);
        if self.tabs.closed.len() > MOST_CLOSED_TABS {
            let oldest = self.tabs.closed.remove(0);
            self.commands.entity(oldest).despawn();
        }
    }

    fn reopen(&mut self) -> Option<Entity> {
        let entity = self.tabs.closed.pop()?;
        self.commands.entity(entity).remove::<Closed>();
        self.tabs.open.push(entity);
        self.renumber(entity, 1);
        Some(entity)
    }
}

fn apply(
    In(command): In<TabCommand>,
    addressed: Addressed<(Entity, &View, &mut Jobs, Has<Active>)>,
    mut documents: Query<(Entity, &mut Document, Has<Active>)>,
    mut row: TabRow,
    mut pointer: ResMut<Pointer>,
    mut sender: Sender,
) -> Result<()> {
    let (entity, view, mut jobs, is_shown) = addressed.into_inner();
    let (Some(position), Ok((_, document, _))) = (row.tabs.position(entity), documents.get(entity)) else {
        return Ok(());
    };
    match command {
        TabCommand::Show if is_shown => {}
        TabCommand::Show => {
            // A hidden tab pauses, and gives its engine's memory to the next.
            for (earlier, mut document, _) in documents.iter_mut().filter(|(.., is_shown)| *is_shown) {
                document.release_engine();
                row.commands.entity(earlier).remove::<Active>();
            }
            row.commands.entity(entity).insert(Active);
            pointer.let_go();
            // Its centre was a place in the other tab.
            sender.send(ToolCommand::Mirror(None));
        }
        TabCommand::ShowNeighbour(places) => {
            let index = (position as isize + places).rem_euclid(row.tabs.open.len() as isize);
            sender.send_to(row.tabs.open[index as usize], TabCommand::Show);
        }
        TabCommand::MoveTo(position) => row.move_to(entity, position),
        TabCommand::MoveBy(places) => row.move_to(entity, position.saturating_add_signed(places)),
        TabCommand::Duplicate => {
            let copy = row.add(document.duplicate(), view.duplicate());
            row.move_to(copy, position + 1);
            sender.send_to(copy, TabCommand::Show);
        }
        TabCommand::Remove => {
            // A file that is being opened gets a tab of its own.
            jobs.0.retain(|job| job.kind == JobKind::Open);
            if document.has_unsaved_changes() {
                let news = format!("Closed “{}” without saving.", document.title());
                sender.send(Announcement::offering(news, Offer::REOPEN_TAB));
            }
            row.remove(entity);
            match row.tabs.open.get(position).or(row.tabs.open.last()) {
                Some(&neighbour) if is_shown => sender.send_to(neighbour, TabCommand::Show),
                Some(_) => {}
                None => sender.send(NewEmpty(Placement::NewTab)),
            }
        }
        TabCommand::Reopen => match row.reopen() {
            Some(reopened) => sender.send_to(reopened, TabCommand::Show),
            None => sender.inform("No tab has been closed."),
        },
    }
    Ok(())
}
