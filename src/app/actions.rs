//! The one table of actions. The menus, the buttons, the keys, the palette and the help all read it.

use bevy_egui::egui::{Key, Modifiers};

use super::desk::Desk;
use super::documents::{Arrival, Departure};
use super::errands::Errand;
use super::keyboard::Shortcut::{self, Press, Typed};
use super::overlay::Tab;
use super::overlay::dialogs::Dialog;
use super::pointer::Tool;
use crate::editor::pace::{HIGHEST_STEP_POWER, Speed};
use crate::editor::selection::{ANTICLOCKWISE, CLOCKWISE, Chore, FLIP_LEFT_RIGHT, FLIP_TOP_BOTTOM};
use crate::error::Result;
use crate::pattern::{Cells, Pattern, soup};
use crate::rule::Family;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Menu {
    File,
    Edit,
    Run,
    View,
    Help,
}

impl Menu {
    pub const ALL: [Self; 5] = [Self::File, Self::Edit, Self::Run, Self::View, Self::Help];
}

pub(super) struct Action {
    pub name: &'static str,
    pub menu: Menu,
    /// Actions of one group stand together in their menu. Those of `KEYS_ONLY` are left out of it.
    pub group: u8,
    pub keys: &'static [Shortcut],
    pub run: fn(&mut Desk) -> Result<()>,
    pub is_enabled: fn(&Desk) -> bool,
    /// For an action that switches something.
    pub is_on: Option<fn(&Desk) -> bool>,
}

pub(super) const KEYS_ONLY: u8 = 0;

impl Action {
    pub fn perform(&self, desk: &mut Desk) {
        if (self.is_enabled)(desk) {
            desk.overlay.toasts.drop_news();
            desk.attempt(|desk| (self.run)(desk));
        }
    }
}

/// Lets a row's command give either nothing or a result.
trait Done {
    fn done(self) -> Result<()>;
}

impl Done for () {
    fn done(self) -> Result<()> {
        Ok(())
    }
}

impl Done for Result<()> {
    fn done(self) -> Result<()> {
        self
    }
}

/// Each row becomes a constant, for buttons to name, and an entry of `ALL`.
macro_rules! actions {
    ($desk:ident; $($id:ident $menu:ident $group:literal $name:literal [$($key:expr),*] $(if $enabled:expr,)? $(is $on:expr,)? => $run:expr;)*) => {
        $(pub(super) const $id: Action = Action {
            name: $name,
            menu: Menu::$menu,
            group: $group,
            keys: &[$($key),*],
            run: |$desk| Done::done($run),
            is_enabled: actions!(@or $(|$desk| $enabled,)? |_| true),
            is_on: actions!(@or $(Some(|$desk| $on),)? None),
        };)*
        pub(super) const ALL: &[Action] = &[$($id),*];
    };
    (@or $first:expr $(, $rest:expr)?) => { $first };
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

/// A share of the canvas.
const PAN: f64 = 0.15;

actions! { desk;
    NEW              File 1 "New"                       [Press(CTRL, Key::N)] => new_universe(desk);
    NEW_SOUP         File 1 "New soup"                  [Press(NONE, Key::N)] => new_soup(desk);
    OPEN             File 1 "Open…"                     [Press(CTRL, Key::O)] => desk.choose_file(Errand::Open);
    OPEN_CLIPBOARD   File 1 "Open the clipboard"        [Press(CTRL_SHIFT, Key::O)] => desk.open_clipboard();
    LIBRARY          File 1 "Pattern library"           [Press(CTRL, Key::L)] => desk.show_tab(Tab::Library);
    SAVE             File 2 "Save"                      [Press(CTRL, Key::S)] => desk.save(None);
    SAVE_AS          File 2 "Save as…"                  [Press(CTRL_SHIFT, Key::S)] => desk.choose_file(Errand::Save { then: None });
    EXPORT           File 2 "Export a picture or animation…" [Press(CTRL, Key::E)] => desk.ask(Dialog::picture(desk));
    EXPORT_CHART     File 2 "Export population as CSV…" [] => export_chart(desk);
    INFO             File 3 "Pattern info"              [Press(NONE, Key::I)] is desk.overlay.info, => desk.overlay.info ^= true;
    QUIT             File 4 "Quit"                      [Press(CTRL, Key::Q)] => desk.depart(Departure::Quit);

    UNDO             Edit 1 "Undo"                      [Press(CTRL, Key::Z)] if desk.editor.can_undo(), => desk.editor.undo();
    REDO             Edit 1 "Redo"                      [Press(CTRL_SHIFT, Key::Z), Press(CTRL, Key::Y)] if desk.editor.redo_label().is_some(), => desk.editor.redo();
    CUT              Edit 2 "Cut"                       [Press(CTRL, Key::X)] if has_selection(desk), => cut(desk);
    COPY             Edit 2 "Copy"                      [Press(CTRL, Key::C)] => desk.copy(false);
    PASTE            Edit 2 "Paste"                     [Press(CTRL, Key::V)] => desk.paste_clipboard();
    PASTE_MODE       Edit 2 "Next paste mode"           [Press(SHIFT, Key::M)] => desk.next_paste_mode();
    SELECT_ALL       Edit 3 "Select all"                [Press(CTRL, Key::A)] => select_all(desk);
    SELECT_NONE      Edit 3 "Select none"               [Press(CTRL, Key::K)] if has_selection(desk), => desk.editor.select(None);
    CLEAR_INSIDE     Edit 4 "Clear inside"              [Press(NONE, Key::Delete)] if has_selection(desk), => desk.editor.clear_inside();
    CLEAR_OUTSIDE    Edit 4 "Clear outside"             [Press(SHIFT, Key::Delete)] if has_selection(desk), => desk.editor.clear_outside();
    CLEAR            Edit 4 "Clear all"                 [Press(CTRL, Key::Delete)] => desk.editor.clear();
    FILL             Edit 4 "Random fill"               [Press(CTRL, Key::Num5)] if has_selection(desk), => fill(desk);
    ROTATE_LEFT      Edit 5 "Rotate anticlockwise"      [Typed('<')] if can_shape(desk), => desk.editor.transform(ANTICLOCKWISE);
    ROTATE_RIGHT     Edit 5 "Rotate clockwise"          [Typed('>')] if can_shape(desk), => desk.editor.transform(CLOCKWISE);
    FLIP_X           Edit 5 "Flip left to right"        [Press(NONE, Key::X)] if can_shape(desk), => desk.editor.transform(FLIP_LEFT_RIGHT);
    FLIP_Y           Edit 5 "Flip top to bottom"        [Press(NONE, Key::Y)] if can_shape(desk), => desk.editor.transform(FLIP_TOP_BOTTOM);
    ADVANCE          Edit 5 "Advance the selection or paste" [Press(CTRL, Key::Space)] if can_shape(desk), => advance(desk);
    NUDGE_LEFT       Edit 0 "Nudge left"                [Press(ALT, Key::ArrowLeft)] if can_shape(desk), => desk.editor.nudge(-1, 0);
    NUDGE_RIGHT      Edit 0 "Nudge right"               [Press(ALT, Key::ArrowRight)] if can_shape(desk), => desk.editor.nudge(1, 0);
    NUDGE_UP         Edit 0 "Nudge up"                  [Press(ALT, Key::ArrowUp)] if can_shape(desk), => desk.editor.nudge(0, -1);
    NUDGE_DOWN       Edit 0 "Nudge down"                [Press(ALT, Key::ArrowDown)] if can_shape(desk), => desk.editor.nudge(0, 1);
    DRAW_TOOL        Edit 0 "Draw tool"                 [Press(NONE, Key::F2)] is desk.tools.tool == Tool::Draw, => desk.tools.tool = Tool::Draw;
    ERASE_TOOL       Edit 0 "Erase tool"                [Press(NONE, Key::F3)] is desk.tools.tool == Tool::Erase, => desk.tools.tool = Tool::Erase;
    SELECT_TOOL      Edit 0 "Select tool"               [Press(NONE, Key::F4)] is desk.tools.tool == Tool::Select, => desk.tools.tool = Tool::Select;
    PAN_TOOL         Edit 0 "Pan tool"                  [Press(NONE, Key::F5)] is desk.tools.tool == Tool::Pan, => desk.tools.tool = Tool::Pan;

    RUN              Run  1 "Run or pause"              [Press(NONE, Key::Enter)] => run_or_land(desk);
    NEXT             Run  1 "One generation"            [Press(NONE, Key::Space)] => desk.editor.step(1u8.into());
    STEP             Run  1 "One step"                  [Press(NONE, Key::Tab)] => step(desk);
    BACK             Run  1 "One generation back"       [Press(NONE, Key::B), Press(NONE, Key::Backspace)] if can_go_back(desk), => desk.editor.step_back();
    RESET            Run  1 "Reset"                     [Press(NONE, Key::R), Press(CTRL, Key::R)] => desk.editor.reset();
    GO_TO            Run  1 "Go to generation…"         [Press(CTRL, Key::G)] => desk.ask(Dialog::GoTo(String::new()));
    CANCEL           Run  0 "Cancel"                    [Press(NONE, Key::Escape)] => cancel(desk);
    FASTER           Run  2 "Faster"                    [Typed('+'), Typed('=')] => desk.change_speed(Speed::faster);
    SLOWER           Run  2 "Slower"                    [Typed('-')] => desk.change_speed(Speed::slower);
    LONGER_STEP      Run  2 "Double the step"           [Typed('*')] => desk.change_step(1);
    SHORTER_STEP     Run  2 "Halve the step"            [Typed('/')] => desk.change_step(-1);
    RULE_EDITOR      Run  3 "Edit the rule's arrangements" [] is desk.overlay.rule_editor, => desk.overlay.rule_editor ^= true;
    HISTORY          Run  3 "Record history"            [Press(ALT, Key::H)] is desk.editor.pattern().rule.family == Family::History, => desk.editor.toggle_history();
    IDENTIFY         Run  4 "Identify"                  [Press(NONE, Key::F6)] => desk.identify();
    CENSUS           Run  4 "Census of this universe"   [Press(NONE, Key::F7)] => desk.take_census();
    SEARCH           Run  4 "Soup search"               [Press(NONE, Key::F8)] is desk.overlay.search.open, => desk.overlay.search.open ^= true;

    ZOOM_IN          View 1 "Zoom in"                   [Typed(']')] => desk.view.zoom(2.0, None);
    ZOOM_OUT         View 1 "Zoom out"                  [Typed('[')] => desk.view.zoom(0.5, None);
    FIT              View 1 "Fit the pattern"           [Press(NONE, Key::F)] => desk.view.fit(desk.editor.pattern().extent());
    FIT_SELECTION    View 1 "Fit the selection"         [Press(SHIFT, Key::F)] if has_selection(desk), => desk.view.fit(desk.editor.selection());
    FOLLOW           View 1 "Follow the pattern"        [Press(NONE, Key::T)] is desk.view.is_following(), => desk.view.toggle_following();
    PAN_LEFT         View 0 "Pan left"                  [Press(NONE, Key::ArrowLeft)] => desk.view.glide([PAN, 0.0]);
    PAN_RIGHT        View 0 "Pan right"                 [Press(NONE, Key::ArrowRight)] => desk.view.glide([-PAN, 0.0]);
    PAN_UP           View 0 "Pan up"                    [Press(NONE, Key::ArrowUp)] => desk.view.glide([0.0, PAN]);
    PAN_DOWN         View 0 "Pan down"                  [Press(NONE, Key::ArrowDown)] => desk.view.glide([0.0, -PAN]);
    GRID_LINES       View 2 "Grid lines"                [Press(NONE, Key::L)] is desk.preferences.look().grid_lines, => desk.preferences.look_mut().grid_lines ^= true;
    TEACH            View 2 "Explain the cells"         [Press(NONE, Key::E)] is desk.tools.teaching, => desk.toggle_teaching();
    CALM             View 2 "Limit flashing"            [] is desk.preferences.settings.calm, => desk.preferences.settings.calm ^= true;
    SIDE_PANEL       View 3 "Side panel"                [Press(NONE, Key::F9)] is desk.preferences.settings.side_panel, => desk.preferences.settings.side_panel ^= true;
    FULL_SCREEN      View 3 "Full screen"               [Press(NONE, Key::F11)] is desk.overlay.full_screen, => desk.overlay.full_screen ^= true;
    LARGER           View 3 "Larger interface"          [Press(CTRL, Key::Equals), Press(CTRL, Key::Plus), Press(CTRL_SHIFT, Key::Plus)] => desk.preferences.settings.scale_by(0.25);
    SMALLER          View 3 "Smaller interface"         [Press(CTRL, Key::Minus)] => desk.preferences.settings.scale_by(-0.25);
    USUAL_SIZE       View 3 "Usual size of interface"   [Press(CTRL, Key::Num0)] => desk.preferences.settings.interface_scale = 1.0;

    PALETTE          Help 1 "Command palette"           [Press(CTRL, Key::P)] => desk.ask(Dialog::Palette { query: String::new(), chosen: 0 });
    HELP             Help 1 "Keys and mouse"            [Press(NONE, Key::H), Press(NONE, Key::F1)] is desk.overlay.help, => desk.overlay.help ^= true;
}

fn has_selection(desk: &Desk) -> bool {
    desk.editor.selection().is_some()
}

fn can_shape(desk: &Desk) -> bool {
    has_selection(desk) || desk.editor.floating().is_some()
}

fn can_go_back(desk: &Desk) -> bool {
    desk.editor.generation_sought() > desk.editor.timeline_span().0
}

fn new_universe(desk: &mut Desk) -> Result<()> {
    desk.tools.tool = Tool::Draw;
    desk.replace(Arrival::new("New", Pattern::new(Cells::default(), desk.editor.pattern().rule)))
}

fn new_soup(desk: &mut Desk) {
    desk.documents.soup.seed = soup::fresh_seed();
    desk.start_soup(desk.editor.pattern().rule, true);
}

fn export_chart(desk: &mut Desk) -> Result<()> {
    let mut contents = Vec::new();
    desk.editor.chart.write_csv(&mut contents)?;
    desk.choose_file(Errand::Text { contents, extension: "csv" });
    Ok(())
}

fn cut(desk: &mut Desk) {
    desk.editor.pause();
    desk.copy(true);
}

fn select_all(desk: &mut Desk) {
    let everything = desk.editor.pattern().bounds();
    desk.editor.select(everything);
    desk.tools.tool = Tool::Select;
}

fn do_chore(desk: &mut Desk, chore: Chore) {
    desk.spawn("Editing", chore, |desk, outcome| desk.editor.finish_chore(outcome));
}

fn fill(desk: &mut Desk) -> Result<()> {
    let density = desk.documents.soup.density;
    desk.editor.fill_selection(density, soup::fresh_seed()).map(|chore| do_chore(desk, chore))
}

fn advance(desk: &mut Desk) -> Result<()> {
    desk.editor.advance_selection().map(|chore| do_chore(desk, chore))
}

fn step(desk: &mut Desk) {
    let generations = desk.editor.pace.step_size();
    desk.editor.step(generations);
}

fn run_or_land(desk: &mut Desk) -> Result<()> {
    if desk.editor.floating().is_some() {
        return desk.land();
    }
    desk.editor.toggle_running();
    Ok(())
}

/// Backs out of the most recent thing.
fn cancel(desk: &mut Desk) {
    if desk.jobs.pop().is_some() || desk.editor.drop_floating() {
        desk.tools.let_go();
        return;
    }
    if desk.editor.slow_step().is_none() && desk.overlay.close_windows() {
        return;
    }
    if desk.editor.is_active() {
        desk.editor.pause();
    } else if has_selection(desk) {
        desk.editor.select(None);
    } else {
        desk.overlay.full_screen = false;
    }
}

impl Desk<'_> {
    pub fn change_speed(&mut self, change: impl FnOnce(Speed) -> Speed) {
        self.editor.pace.speed = change(self.editor.pace.speed);
    }

    fn change_step(&mut self, doublings: i32) {
        self.editor.pace.step_power =
            self.editor.pace.step_power.saturating_add_signed(doublings).min(HIGHEST_STEP_POWER);
    }
}
