//! What the window can be told to do. Keys, the pointer and the overlay send these, and `apply` carries them out.

use std::path::PathBuf;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Entity, Message, MessageWriter};

use super::apply::Recovered;
use super::file_dialog::{Choice, FilePurpose};
use super::findings::{Identity, Matches};
use super::panels::{Destination, Page, Panel};
use super::questions::Question;
use super::scripts::link::Order;
use super::shortcut::Shortcut;
use super::storage::settings::ColourRole;
use super::tools::Tool;
use super::view::Framing;
use crate::analysis::census::soups::Soups;
use crate::analysis::objects::inventory::Inventory;
pub(super) use crate::editor::Edit;
use crate::editor::drawing::Mirroring;
use crate::editor::file::Saved;
use crate::editor::pace::Pace;
use crate::editor::selection::PasteMode;
use crate::editor::{Notice, Opening, Origin};
use crate::format::Target;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::script::{Script, Trust};
use crate::start::Soup;
use crate::support::error::Error;
use crate::support::geometry::{Position, Rect};
use crate::view::export::Style;
use crate::view::theme::{Rgb, Theme};

/// Declares `Command`, with a variant for each group and a conversion from it.
macro_rules! command_groups {
    ($($variant:ident($group:ty),)*) => {
        /// A command, by the group that it belongs to. Each group has a system in `apply`.
        pub(super) enum Command {
            $($variant($group),)*
        }

        $(impl From<$group> for Command {
            fn from(command: $group) -> Self {
                Self::$variant(command)
            }
        })*
    };
}

command_groups! {
    Edit(Edit),
    Rule(ChangeRule),
    RuleFile(TakeUpRule),
    Tool(ToolCommand),
    View(ViewCommand),
    Tab(TabCommand),
    Arrive(Box<Arrival>),
    New(NewCommand),
    Open(OpenCommand),
    Recovery(RecoveryCommand),
    Recovered(Box<Recovered>),
    Save(SaveCommand),
    Export(ExportCommand),
    Choose(ChooseCommand),
    Leave(LeaveCommand),
    Clipboard(ClipboardCommand),
    Link(LinkCommand),
    Analysis(AnalysisCommand),
    Search(SearchCommand),
    Script(ScriptCommand),
    Setting(SettingCommand),
    Interface(InterfaceCommand),
    Tour(TourCommand),
    Cancel(CancelCommand),
    Ask(Question),
    Tell(Notice),
    Fail(Error),
}

/// A command on its way.
#[derive(Message)]
pub(super) struct Request {
    /// `None` is whichever document is on show when the command's turn comes.
    pub document: Option<Entity>,
    pub command: Command,
}

/// Sends commands. Those that a command sends are carried out before the next one.
#[derive(SystemParam)]
pub(super) struct Sender<'w>(MessageWriter<'w, Request>);

impl Sender<'_> {
    /// To the document on show.
    pub fn send(&mut self, command: impl Into<Command>) {
        self.forward(Request { document: None, command: command.into() });
    }

    pub fn send_to(&mut self, document: Entity, command: impl Into<Command>) {
        self.forward(Request { document: Some(document), command: command.into() });
    }

    pub fn forward(&mut self, request: Request) {
        self.0.write(request);
    }

    pub fn inform(&mut self, text: impl Into<String>) {
        self.send(Notice::Info(text.into()));
    }

    pub fn warn_of(&mut self, warnings: Vec<String>) {
        for warning in warnings {
            self.send(Notice::Warning(warning));
        }
    }
}

/// Like [`Edit::SetRule`], but asks first if the new grid would cut cells off.
pub(super) struct ChangeRule(pub Rule);

/// Changes to the rule of a file that was opened or pasted, on the present grid.
pub(super) struct TakeUpRule(pub Rule);

/// The tool in hand, and the edits that depend on it.
pub(super) enum ToolCommand {
    Choose(Tool),
    Next,
    DrawState(u8),
    ToggleFilledShapes,
    Mirror(Option<Mirroring>),
    SetPasteMode(PasteMode),
    NextPasteMode,
    /// Floats a pattern under the pointer, or in the middle of the view until the pointer comes.
    Paste(Box<Pattern>),
    Land,
    /// Lands what is floating, or else runs or pauses.
    LandOrRun,
    SelectAll,
}

/// Moves a document's view.
pub(super) enum ViewCommand {
    /// By physical pixels.
    Pan([f64; 2]),
    /// Smoothly, by a share of the canvas.
    Glide([f64; 2]),
    /// By a factor, about a pixel or else the middle.
    Zoom(f64, Option<[f64; 2]>),
    /// At once, so that the cells that were at one pixel stay under the fingers.
    Pinch {
        from: [f64; 2],
        to: [f64; 2],
        factor: f64,
    },
    /// To so many logical pixels for a cell.
    ZoomTo(f64),
    Frame(Framing),
    FitPattern,
    FitSelection,
    ShrinkAndFitSelection,
    /// Puts a cell in the middle, at the present zoom.
    CentreOn(Position),
    /// Puts the pattern in the middle, and backs away only if it would not fit.
    FindPattern,
    ToggleFollowing,
    /// Counts coordinates from the cell under the pointer.
    MoveOrigin,
    RestoreOrigin,
}

/// Acts on the tab of the document that it is sent to.
pub(super) enum TabCommand {
    Show,
    /// Shows the tab so many places to the right, going round.
    ShowNeighbour(isize),
    MoveTo(usize),
    MoveBy(isize),
    Duplicate,
    /// Runs a copy under another rule: of an area, or else of everything.
    TryRule(Rule, Option<Rect>),
    /// Closes without a question. [`LeaveCommand::CloseTab`] asks.
    Remove,
    Reopen,
}

/// Which tab a pattern goes to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placement {
    NewTab,
    /// The present tab if that is untouched scratch, and otherwise a new one.
    Open,
    /// Like `Open`, but also takes the place of a doodle.
    StartOver,
}

/// A pattern that is ready for a tab.
pub(super) struct Arrival {
    /// For undo.
    pub label: &'static str,
    pub opening: Opening,
    pub placement: Placement,
    /// What the view should take in, if not the pattern.
    pub framing: Option<Framing>,
    pub pace: Option<Pace>,
    pub runs: bool,
    pub warnings: Vec<String>,
    /// The recipe that it was made from.
    pub soup: Option<Soup>,
}

impl Arrival {
    pub fn new(label: &'static str, opening: Opening, placement: Placement) -> Box<Self> {
        Box::new(Self {
            label,
            opening,
            placement,
            framing: None,
            pace: None,
            runs: false,
            warnings: Vec::new(),
            soup: None,
        })
    }
}

/// Starts a new pattern.
pub(super) enum NewCommand {
    Empty(Placement),
    /// From the present recipe, with a new seed.
    FreshSoup,
    /// In the present rule, unless one is given.
    Soup {
        recipe: Soup,
        rule: Option<Rule>,
        runs: bool,
    },
    /// Fills the selection at the recipe's density.
    RandomFill,
}

/// Reads patterns from files.
pub(super) enum OpenCommand {
    File {
        path: PathBuf,
        entry: Option<String>,
    },
    /// Without the commands in the file that would change its cells.
    BareCells {
        path: PathBuf,
        entry: Option<String>,
    },
    /// Files that were picked or dropped together.
    Files(Vec<PathBuf>),
}

/// Answers the offer of the tabs that an earlier start left behind.
pub(super) enum RecoveryCommand {
    Recover,
    Discard,
}

/// Writes a document to its file.
pub(super) enum SaveCommand {
    Save,
    /// Asks first, if that would destroy something in the document's own file.
    To(Target),
    Overwrite {
        target: Target,
        keeps_copy: bool,
    },
    Finished {
        saved: Box<Saved>,
        copy: Option<PathBuf>,
    },
}

/// Writes something other than the pattern.
pub(super) enum ExportCommand {
    Chart,
    Picture { path: PathBuf, of: Box<Pattern>, style: Box<Style> },
    Text { path: PathBuf, contents: Vec<u8> },
}

/// Asks for a file, and passes it on.
pub(super) enum ChooseCommand {
    Ask(FilePurpose),
    DialogClosed { purpose: FilePurpose, suggestion: PathBuf, choice: Choice },
    Chosen(FilePurpose, PathBuf),
}

/// Closing and quitting, which wait for whatever is being written and ask about whatever is not.
pub(super) enum LeaveCommand {
    CloseTab,
    Quit,
    /// The document's present changes may be lost.
    Discard,
    /// Calls off all closing and quitting.
    Stay,
}

/// The forms in which cells are copied.
#[derive(Clone, Copy)]
pub(super) enum CopyForm {
    Rle,
    /// Without position or generation.
    PlainRle,
    Apgcode,
}

/// What a pattern on the clipboard is wanted for.
#[derive(Clone, Copy)]
pub(super) enum PasteUse {
    Paste,
    Open,
    ReplaceCopies,
}

/// Patterns to and from the clipboard.
pub(super) enum ClipboardCommand {
    Copy(CopyForm),
    Cut,
    /// `cut` is the version and the selection to clear, once the text is safely on the clipboard.
    Write {
        text: String,
        news: String,
        cut: Option<(u64, Rect)>,
    },
    Read(PasteUse),
    Deliver {
        pattern: Box<Pattern>,
        warnings: Vec<String>,
        purpose: PasteUse,
    },
}

/// Links to a pattern and a view of it.
pub(super) enum LinkCommand {
    Copy,
    Follow(String, Origin),
}

/// Asks about a pattern.
pub(super) enum AnalysisCommand {
    Identify,
    Identified(Box<Identity>),
    TakeCensus,
    /// With the version of the pattern that was counted.
    Counted(Inventory, u64),
    FindCopies,
    Found(Matches),
    CloseMatches,
    /// Selects an object and frames it.
    Visit(Rect),
}

/// Runs the soup search.
pub(super) enum SearchCommand {
    Start {
        soups: Soups,
        count: u64,
    },
    CountFile(PathBuf),
    /// Puts a kept search on show.
    Show(PathBuf),
    /// Goes on with the search on show, until it has so many soups.
    Resume(u64),
    /// Deletes the search on show.
    Forget,
    Stop,
    Export,
    OpenSample(u64),
}

/// Runs a script, or comes from one.
pub(super) enum ScriptCommand {
    /// Asks for a file to run.
    Choose,
    /// Shows a file that was opened or dropped, and asks whether to run it.
    Offer(PathBuf),
    Run(Script),
    RunClipboard,
    RunAgain(Trust),
    OpenConsole,
    ClearConsole,
    /// To the script's question.
    Answer(String),
    Obey(Order),
    /// The script's own, which unlike the user's goes ahead while it runs.
    Tab(TabCommand),
    /// Does away with a tab that the script has added.
    ForgetTab,
}

/// A setting that is on or off.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Switch {
    Ages,
    Trails,
    GridLines,
    Icons,
    Calm,
    ScrollPans,
    SidePanel,
}

/// Changes what is kept between starts.
pub(super) enum SettingCommand {
    Toggle(Switch),
    Theme(Theme),
    Colour(ColourRole, Rgb),
    ThemeColours,
    ScaleInterface(f32),
    UsualInterfaceSize,
    /// Gives an action, by its id, one key or none.
    Bind(&'static str, Option<Shortcut>),
    UsualKeys,
    NoteRecent(PathBuf),
    AddFolder(PathBuf),
    RemoveFolder(PathBuf),
}

/// Shows and hides parts of the interface.
pub(super) enum InterfaceCommand {
    Toggle(Panel),
    Close(Panel),
    /// Shows a page of the side panel, or hides the panel if that page is showing.
    TogglePage(Page),
    ShowPage(Page),
    /// Hides the side panel, if it shows this page.
    ClosePage(Page),
    GoTo(Destination),
    /// The next key is for the action with this id.
    Rebind(Option<&'static str>),
}

/// Steers the welcome and the tour.
pub(super) enum TourCommand {
    Welcome,
    Begin,
    /// Does what the present step asks for.
    ShowMe,
    End,
}

/// Backs out of something.
pub(super) enum CancelCommand {
    /// Whatever was begun last.
    Latest,
    /// The job with this number.
    Job(u64),
}
