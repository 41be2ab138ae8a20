//! The one table of actions. The menus, the buttons, the keys, the palette and the help all read it.
//!
//! Its keys are those of Linux and Windows. `platform/system.rs` says which stand in for them elsewhere.

use bevy_egui::egui::Key;

use super::command::{
    AnalysisCommand, CancelCommand, ChooseCommand, ClipboardCommand, Command, CopyForm, Edit, ExportCommand,
    InterfaceCommand, LeaveCommand, LinkCommand, NewCommand, PasteUse, Placement, RecoveryCommand, SaveCommand,
    ScriptCommand, SettingCommand, Switch, TabCommand, ToolCommand, TourCommand, ViewCommand,
};
use super::file_dialog::FilePurpose;
use super::panels::{Destination, Page, Panel, Section};
use super::platform::System;
use super::questions::Question;
use super::shortcut::Shortcut::{self, Press, Typed};
use super::shortcut::{ALT, CTRL, CTRL_SHIFT, NONE, SHIFT};
use super::status::Status;
use super::tools::Tool;
use crate::script::Trust;
use crate::support::geometry::Symmetry;

/// A menu of the top bar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Menu {
    File,
    Edit,
    Select,
    Run,
    View,
    Help,
}

impl Menu {
    pub const ALL: [Self; 6] = [Self::File, Self::Edit, Self::Select, Self::Run, Self::View, Self::Help];
}

/// A command with a name, a place in the menus and keys.
pub(super) struct Action {
    /// In lower case it names the action in the settings file, so it stays as it is.
    pub id: &'static str,
    pub name: &'static str,
    pub menu: Menu,
    /// Actions of one group stand together in their menu. Those of `UNLISTED` are left out of it.
    pub group: u8,
    pub keys: &'static [Shortcut],
    /// Whether holding its key down does it again.
    pub repeats: bool,
    pub command: fn() -> Command,
    pub is_enabled: fn(&Status) -> bool,
    /// For an action that switches something.
    pub is_on: Option<fn(&Status) -> bool>,
}

impl Action {
    /// A page runs no scripts, and is closed like any other.
    pub fn exists_on(&self, system: &System) -> bool {
        let desktop_only = [QUIT.id, RUN_SCRIPT.id, RUN_CLIPBOARD.id, RUN_AGAIN.id, CONSOLE.id];
        !system.is_browser || !desktop_only.contains(&self.id)
    }
}

pub(super) const UNLISTED: u8 = 0;

/// Each row becomes a constant, for buttons to name, and an entry of `ALL`.
macro_rules! actions {
    ($status:ident; $(
        $id:ident $menu:ident $group:literal $name:literal [$($key:expr),*] $(($repeats:ident))?
        $(if $enabled:expr,)? $(is $on:expr,)? => $command:expr;
    )*) => {
        $(pub(super) const $id: Action = Action {
            id: stringify!($id),
            name: $name,
            menu: Menu::$menu,
            group: $group,
            keys: &[$($key),*],
            repeats: actions!(@or $($repeats,)? false),
            command: || Command::from($command),
            is_enabled: actions!(@or $(|$status| $enabled,)? |_| true),
            is_on: actions!(@or $(Some(|$status| $on),)? None),
        };)*
        pub(super) const ALL: &[Action] = &[$($id),*];
    };
    (@or $first:expr $(, $rest:expr)?) => { $first };
}

const REPEATS: bool = true;

/// A share of the canvas.
const PAN: f64 = 0.15;

actions! { now;
    NEW            File 1 "New"                        [Press(CTRL, Key::N)] => NewCommand::Empty(Placement::StartOver);
    NEW_SOUP       File 1 "New random soup"            [Press(NONE, Key::N)] => NewCommand::FreshSoup;
    OPEN           File 1 "Open…"                      [Press(CTRL, Key::O)] => ChooseCommand::Ask(FilePurpose::Open);
    OPEN_CLIPBOARD File 1 "Open the clipboard"         [Press(CTRL_SHIFT, Key::O)] => ClipboardCommand::Read(PasteUse::Open);
    LIBRARY        File 1 "Search the patterns"        [Press(CTRL, Key::L)] => InterfaceCommand::GoTo(Destination::PatternSearch);
    LAST_FILES     File 0 "Reopen the last tabs"       [] if now.has_last_tabs, => RecoveryCommand::Recover;
    SAVE           File 2 "Save"                       [Press(CTRL, Key::S)] => SaveCommand::Save;
    SAVE_AS        File 2 "Save as…"                   [Press(CTRL_SHIFT, Key::S)] => ChooseCommand::Ask(FilePurpose::Save);
    EXPORT         File 2 "Export a picture or animation…" [Press(CTRL, Key::E)] => Question::Picture;
    COPY_LINK      File 2 "Copy link"                  [Press(CTRL_SHIFT, Key::L)] => LinkCommand::Copy;
    EXPORT_CHART   File 2 "Export population as CSV…"  [] => ExportCommand::Chart;
    INFO           File 2 "Pattern info"               [Press(NONE, Key::I), Press(CTRL, Key::I)] is now.panels.is_open(Panel::Info), => InterfaceCommand::Toggle(Panel::Info);
    NEW_TAB        File 3 "New tab"                    [Press(CTRL, Key::T)] => NewCommand::Empty(Placement::NewTab);
    DUPLICATE_TAB  File 3 "Duplicate the tab"          [Press(CTRL_SHIFT, Key::D)] => TabCommand::Duplicate;
    CLOSE_TAB      File 3 "Close the tab"              [Press(CTRL, Key::W)] => LeaveCommand::CloseTab;
    REOPEN_TAB     File 3 "Reopen the closed tab"      [Press(CTRL_SHIFT, Key::T)] if now.has_closed_tabs, => TabCommand::Reopen;
    NEXT_TAB       File 0 "Next tab"                   [Press(CTRL, Key::Tab), Press(CTRL, Key::PageDown)] if now.has_other_tabs, => TabCommand::ShowNeighbour(1);
    PREVIOUS_TAB   File 0 "Previous tab"               [Press(CTRL_SHIFT, Key::Tab), Press(CTRL, Key::PageUp)] if now.has_other_tabs, => TabCommand::ShowNeighbour(-1);
    TAB_RIGHT      File 0 "Move the tab right"         [Press(CTRL_SHIFT, Key::PageDown)] if now.has_other_tabs, => TabCommand::MoveBy(1);
    TAB_LEFT       File 0 "Move the tab left"          [Press(CTRL_SHIFT, Key::PageUp)] if now.has_other_tabs, => TabCommand::MoveBy(-1);
    QUIT           File 4 "Quit"                       [Press(CTRL, Key::Q)] => LeaveCommand::Quit;

    UNDO           Edit 1 "Undo"                       [Press(CTRL, Key::Z), Press(NONE, Key::Z)] (REPEATS) if now.can_undo, => Edit::Undo;
    REDO           Edit 1 "Redo"                       [Press(CTRL_SHIFT, Key::Z), Press(CTRL, Key::Y), Press(SHIFT, Key::Z)] (REPEATS) if now.redo_label.is_some(), => Edit::Redo;
    CUT            Edit 2 "Cut"                        [Press(CTRL, Key::X)] if now.has_selection, => ClipboardCommand::Cut;
    COPY           Edit 2 "Copy"                       [Press(CTRL, Key::C)] => ClipboardCommand::Copy(CopyForm::Rle);
    COPY_PLAIN     Edit 2 "Copy as plain RLE, for a post" [Press(CTRL_SHIFT, Key::C)] => ClipboardCommand::Copy(CopyForm::PlainRle);
    COPY_APGCODE   Edit 2 "Copy as an apgcode"         [Press(ALT, Key::C)] => ClipboardCommand::Copy(CopyForm::Apgcode);
    PASTE          Edit 2 "Paste"                      [Press(CTRL, Key::V), Press(NONE, Key::V)] => ClipboardCommand::Read(PasteUse::Paste);
    PASTE_MODE     Edit 0 "Next paste mode"            [Press(SHIFT, Key::M)] => ToolCommand::NextPasteMode;
    FIND           Edit 3 "Find copies of the selection" [Press(CTRL, Key::H)] if now.has_selection, => AnalysisCommand::FindCopies;
    REPLACE        Edit 3 "Replace its copies with the clipboard" [Press(CTRL_SHIFT, Key::H)] if now.has_selection, => ClipboardCommand::Read(PasteUse::ReplaceCopies);
    CLEAR          Edit 4 "Clear all"                  [Press(CTRL, Key::Delete)] => Edit::Clear;
    DRAW_TOOL      Edit 0 "Draw"                       [Press(NONE, Key::F2)] is now.tools.tool == Tool::Draw, => ToolCommand::Choose(Tool::Draw);
    ERASE_TOOL     Edit 0 "Erase"                      [Press(NONE, Key::F3)] is now.tools.tool == Tool::Erase, => ToolCommand::Choose(Tool::Erase);
    SELECT_TOOL    Edit 0 "Select cells"               [Press(NONE, Key::F4)] is now.tools.tool == Tool::Select, => ToolCommand::Choose(Tool::Select);
    PAN_TOOL       Edit 0 "Pan"                        [Press(NONE, Key::F5)] is now.tools.tool == Tool::Pan, => ToolCommand::Choose(Tool::Pan);
    LINE_TOOL      Edit 0 "Line"                       [Press(SHIFT, Key::F2)] is now.tools.tool == Tool::Line, => ToolCommand::Choose(Tool::Line);
    RECTANGLE_TOOL Edit 0 "Rectangle"                  [Press(SHIFT, Key::F3)] is now.tools.tool == Tool::Rectangle, => ToolCommand::Choose(Tool::Rectangle);
    ELLIPSE_TOOL   Edit 0 "Ellipse"                    [Press(SHIFT, Key::F4)] is now.tools.tool == Tool::Ellipse, => ToolCommand::Choose(Tool::Ellipse);
    FILL_TOOL      Edit 0 "Flood fill"                 [Press(SHIFT, Key::F5)] is now.tools.tool == Tool::Fill, => ToolCommand::Choose(Tool::Fill);
    FILLED_SHAPES  Edit 0 "Filled shapes"              [] is now.tools.fills_shapes, => ToolCommand::ToggleFilledShapes;
    NEXT_TOOL      Edit 0 "Next tool"                  [Press(NONE, Key::C)] => ToolCommand::Next;
    STATES         Edit 0 "Choose the state to draw"   [Typed('.')] is now.panels.is_open(Panel::States), => InterfaceCommand::Toggle(Panel::States);

    SELECT_ALL     Select 1 "Select all"               [Press(CTRL, Key::A), Press(NONE, Key::A)] => ToolCommand::SelectAll;
    SELECT_NONE    Select 1 "Select none"              [Press(CTRL, Key::K), Press(NONE, Key::K)] if now.has_selection, => Edit::Select(None);
    SHRINK         Select 1 "Shrink to fit"            [Press(SHIFT, Key::S)] if now.has_selection, => Edit::ShrinkSelection;
    SHRINK_AND_FIT Select 0 "Shrink to fit, and zoom to it" [Press(NONE, Key::S)] if now.has_selection, => ViewCommand::ShrinkAndFitSelection;
    CLEAR_INSIDE   Select 2 "Clear inside"             [Press(NONE, Key::Delete)] if now.has_selection, => Edit::ClearInside;
    CLEAR_OUTSIDE  Select 2 "Clear outside"            [Press(SHIFT, Key::Delete)] if now.has_selection, => Edit::ClearOutside;
    FILL           Select 2 "Random fill"              [Press(CTRL, Key::Num5)] if now.has_selection, => NewCommand::RandomFill;
    INVERT         Select 2 "Invert"                   [Press(SHIFT, Key::I)] if now.has_selection, => Edit::Invert;
    TILE           Select 2 "Tile…"                    [] if now.has_selection, => Question::TileGap;
    ROTATE_LEFT    Select 3 "Rotate anticlockwise"     [Typed('<')] if now.can_shape(), => Edit::Transform(Symmetry::ANTICLOCKWISE);
    ROTATE_RIGHT   Select 3 "Rotate clockwise"         [Typed('>')] if now.can_shape(), => Edit::Transform(Symmetry::CLOCKWISE);
    FLIP_X         Select 3 "Flip left to right"       [Press(NONE, Key::X)] if now.can_shape(), => Edit::Transform(Symmetry::FLIP_LEFT_RIGHT);
    FLIP_Y         Select 3 "Flip top to bottom"       [Press(NONE, Key::Y)] if now.can_shape(), => Edit::Transform(Symmetry::FLIP_TOP_BOTTOM);
    ADVANCE        Select 4 "Advance the selection or paste" [Press(CTRL, Key::Space)] (REPEATS) if now.can_shape(), => Edit::AdvanceSelection;
    ADVANCE_OUTSIDE Select 4 "Advance outside"         [Press(SHIFT, Key::Space)] (REPEATS) if now.has_selection, => Edit::AdvanceOutside;
    NUDGE_LEFT     Select 0 "Nudge left"               [Press(ALT, Key::ArrowLeft)] (REPEATS) if now.can_shape(), => Edit::Nudge(-1, 0);
    NUDGE_RIGHT    Select 0 "Nudge right"              [Press(ALT, Key::ArrowRight)] (REPEATS) if now.can_shape(), => Edit::Nudge(1, 0);
    NUDGE_UP       Select 0 "Nudge up"                 [Press(ALT, Key::ArrowUp)] (REPEATS) if now.can_shape(), => Edit::Nudge(0, -1);
    NUDGE_DOWN     Select 0 "Nudge down"               [Press(ALT, Key::ArrowDown)] (REPEATS) if now.can_shape(), => Edit::Nudge(0, 1);

    RUN            Run 1 "Run or pause"                [Press(NONE, Key::Enter)] => ToolCommand::LandOrRun;
    NEXT           Run 1 "One generation on"           [Press(NONE, Key::Space)] (REPEATS) => Edit::Advance(1u8.into());
    STEP           Run 1 "One step on"                 [Press(NONE, Key::Tab)] (REPEATS) => Edit::Step;
    BACK           Run 1 "One generation back"         [Press(NONE, Key::B), Press(NONE, Key::Backspace)] (REPEATS) if now.can_step_back, => Edit::StepBack;
    RESET          Run 1 "Reset"                       [Press(NONE, Key::R), Press(CTRL, Key::R)] => Edit::Reset;
    GO_TO          Run 1 "Go to generation…"           [Press(CTRL, Key::G)] => Question::Generation;
    MAKE_START     Run 1 "Make this generation the start" [Press(CTRL_SHIFT, Key::R)] if now.can_step_back, => Edit::MakeStart;
    REVERSE        Run 1 "Reverse time"                [] if now.is_reversible, => Edit::ReverseTime;
    CANCEL         Run 0 "Cancel"                      [Press(NONE, Key::Escape)] => CancelCommand::Latest;
    FASTER         Run 2 "Faster"                      [Typed('+'), Typed('=')] (REPEATS) => Edit::Faster;
    SLOWER         Run 2 "Slower"                      [Typed('-'), Typed('_')] (REPEATS) => Edit::Slower;
    LONGER_STEP    Run 2 "Double the step"             [Typed('*')] (REPEATS) => Edit::ScaleStep(1);
    SHORTER_STEP   Run 2 "Halve the step"              [Typed('/')] (REPEATS) => Edit::ScaleStep(-1);
    TIMING         Run 0 "Engine, step and timing"     [Press(SHIFT, Key::T)] => InterfaceCommand::GoTo(Destination::Section(Section::Engine));
    RULE           Run 3 "Type a rule"                 [Press(ALT, Key::R)] => InterfaceCommand::GoTo(Destination::RuleText);
    RULE_EDITOR    Run 0 "Edit the rule's arrangements" [] is now.shows(Page::Arrangements), => InterfaceCommand::TogglePage(Page::Arrangements);
    HISTORY        Run 3 "Record history"              [Press(ALT, Key::H)] is now.records_history, => Edit::ToggleHistory;
    IDENTIFY       Run 4 "Identify"                    [Press(NONE, Key::F6)] => AnalysisCommand::Identify;
    CENSUS         Run 4 "Census of this universe"     [Press(NONE, Key::F7)] => AnalysisCommand::TakeCensus;
    SEARCH         Run 4 "Soup search"                 [Press(NONE, Key::F8)] is now.shows(Page::Search), => InterfaceCommand::TogglePage(Page::Search);
    RUN_SCRIPT     Run 5 "Run a script…"               [] => ScriptCommand::Choose;
    RUN_CLIPBOARD  Run 5 "Run the clipboard as a script" [] => ScriptCommand::RunClipboard;
    RUN_AGAIN      Run 0 "Run the last script again"   [Press(SHIFT, Key::R)] => ScriptCommand::RunAgain(Trust::Confined);
    CONSOLE        Run 5 "Script console"              [Typed('`')] => ScriptCommand::OpenConsole;

    ZOOM_IN        View 1 "Zoom in"                    [Typed(']'), Press(CTRL, Key::CloseBracket)] (REPEATS) => ViewCommand::Zoom(2.0, None);
    ZOOM_OUT       View 1 "Zoom out"                   [Typed('['), Press(CTRL, Key::OpenBracket)] (REPEATS) => ViewCommand::Zoom(0.5, None);
    FIT            View 1 "Fit the pattern"            [Press(NONE, Key::F), Press(CTRL, Key::F)] => ViewCommand::FitPattern;
    FIT_SELECTION  View 1 "Fit the selection"          [Press(SHIFT, Key::F), Press(CTRL_SHIFT, Key::F)] if now.has_selection, => ViewCommand::FitSelection;
    FOLLOW         View 1 "Follow the pattern"         [Press(NONE, Key::T)] is now.is_following, => ViewCommand::ToggleFollowing;
    MIDDLE         View 0 "Go to the origin"           [Press(NONE, Key::M), Press(CTRL, Key::M)] => ViewCommand::CentreOn((0, 0));
    SCALE_1        View 0 "Zoom to 1:1"                [Typed('1')] => ViewCommand::ZoomTo(1.0);
    SCALE_2        View 0 "Zoom to 2:1"                [Typed('2')] => ViewCommand::ZoomTo(2.0);
    SCALE_4        View 0 "Zoom to 4:1"                [Typed('4')] => ViewCommand::ZoomTo(4.0);
    SCALE_8        View 0 "Zoom to 8:1"                [Typed('8')] => ViewCommand::ZoomTo(8.0);
    SCALE_16       View 0 "Zoom to 16:1"               [Typed('6')] => ViewCommand::ZoomTo(16.0);
    SCALE_32       View 0 "Zoom to 32:1"               [Typed('3')] => ViewCommand::ZoomTo(32.0);
    MOVE_ORIGIN    View 0 "Count coordinates from the pointer" [Typed('0')] => ViewCommand::MoveOrigin;
    RESTORE_ORIGIN View 0 "Count coordinates from the origin" [Typed('9')] => ViewCommand::RestoreOrigin;
    PAN_LEFT       View 0 "Pan left"                   [Press(NONE, Key::ArrowLeft)] (REPEATS) => ViewCommand::Glide([PAN, 0.0]);
    PAN_RIGHT      View 0 "Pan right"                  [Press(NONE, Key::ArrowRight)] (REPEATS) => ViewCommand::Glide([-PAN, 0.0]);
    PAN_UP         View 0 "Pan up"                     [Press(NONE, Key::ArrowUp)] (REPEATS) => ViewCommand::Glide([0.0, PAN]);
    PAN_DOWN       View 0 "Pan down"                   [Press(NONE, Key::ArrowDown)] (REPEATS) => ViewCommand::Glide([0.0, -PAN]);
    GO_TO_CELL     View 2 "Go to a coordinate…"        [Press(CTRL_SHIFT, Key::G)] => Question::Coordinates;
    ADD_BOOKMARK   View 2 "Bookmark this place…"       [Press(CTRL, Key::D)] => Question::BookmarkName;
    BOOKMARKS      View 2 "Bookmarks"                  [Press(CTRL, Key::B)] is now.panels.is_open(Panel::Bookmarks), => InterfaceCommand::Toggle(Panel::Bookmarks);
    EXPLAIN        View 3 "Explain the cells"          [Press(NONE, Key::E)] is now.panels.is_open(Panel::Explain), => InterfaceCommand::Toggle(Panel::Explain);
    PRESENT        View 3 "Presentation"               [Press(NONE, Key::F12)] is now.panels.is_open(Panel::Presentation), => InterfaceCommand::Toggle(Panel::Presentation);
    FULL_SCREEN    View 3 "Full screen"                [Press(NONE, Key::F11)] is now.panels.is_open(Panel::FullScreen), => InterfaceCommand::Toggle(Panel::FullScreen);
    PATTERNS       View 4 "Patterns"                   [Press(NONE, Key::P)] is now.shows(Page::Patterns), => InterfaceCommand::TogglePage(Page::Patterns);
    SETTINGS       View 4 "Settings"                   [Typed(','), Press(CTRL, Key::Comma)] is now.shows(Page::Settings), => InterfaceCommand::TogglePage(Page::Settings);
    SIDE_PANEL     View 0 "Side panel"                 [Press(NONE, Key::F9)] is now.is_on(Switch::SidePanel), => SettingCommand::Toggle(Switch::SidePanel);
    TOOL_BAR       View 0 "Tool bar"                   [Typed('\'')] is now.panels.is_open(Panel::ToolBar), => InterfaceCommand::Toggle(Panel::ToolBar);
    TAB_BAR        View 0 "Tab bar"                    [Typed('\\')] is now.panels.is_open(Panel::TabBar), => InterfaceCommand::Toggle(Panel::TabBar);
    STATUS_BAR     View 0 "Status bar"                 [Typed(';')] is now.panels.is_open(Panel::StatusBar), => InterfaceCommand::Toggle(Panel::StatusBar);
    GRID_LINES     View 4 "Grid lines"                 [Press(NONE, Key::L)] is now.is_on(Switch::GridLines), => SettingCommand::Toggle(Switch::GridLines);
    AGES           View 0 "Colour by age"              [] is now.is_on(Switch::Ages), => SettingCommand::Toggle(Switch::Ages);
    TRAILS         View 0 "Fading trails"              [] is now.is_on(Switch::Trails), => SettingCommand::Toggle(Switch::Trails);
    ICONS          View 0 "A rule's icons"             [] is now.is_on(Switch::Icons), => SettingCommand::Toggle(Switch::Icons);
    CALM           View 0 "Limit flashing"             [] is now.is_on(Switch::Calm), => SettingCommand::Toggle(Switch::Calm);
    SCROLL_PANS    View 0 "The wheel pans"             [] is now.is_on(Switch::ScrollPans), => SettingCommand::Toggle(Switch::ScrollPans);
    LARGER         View 5 "Larger interface"           [Press(CTRL, Key::Equals), Press(CTRL, Key::Plus), Press(CTRL_SHIFT, Key::Plus)] => SettingCommand::ScaleInterface(0.25);
    SMALLER        View 5 "Smaller interface"          [Press(CTRL, Key::Minus)] => SettingCommand::ScaleInterface(-0.25);
    USUAL_SIZE     View 0 "Usual size of interface"    [Press(CTRL, Key::Num0)] => SettingCommand::UsualInterfaceSize;

    WELCOME        Help 1 "The rules, and a tour"      [] => TourCommand::Welcome;
    HELP           Help 1 "Keys and mouse"             [Press(NONE, Key::H), Press(NONE, Key::F1), Typed('?')] is now.panels.is_open(Panel::Keys), => InterfaceCommand::Toggle(Panel::Keys);
    PALETTE        Help 1 "Find a command or setting"  [Press(CTRL, Key::P)] => Question::Palette;
    MENUS          Help 0 "Take the keyboard to the menus" [Press(NONE, Key::F10)] => InterfaceCommand::GoTo(Destination::Menus);
    CONTROLS       Help 0 "Take the keyboard to the controls" [Press(SHIFT, Key::Tab)] => InterfaceCommand::GoTo(Destination::Controls);
}
