//! Scripts in the window. One runs at a time, on a thread of its own, and until it ends no other command edits.
//!
//! The script's orders come over a [`Link`] and are sent on as commands, which `apply/script.rs` carries out.

pub(super) mod console;
pub(super) mod events;
pub(super) mod link;
mod listen;
pub(super) mod thread;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use web_time::Instant;

use super::apply::Backlog;
use super::command::{Command, OpenCommand, Request, ScriptCommand, Sender};
use super::document::Active;
use super::jobs::{JobKind, Jobs};
use super::panels::{Panel, Panels};
use super::questions::Questions;
use super::schedule::AppSet;
use super::tools::{Pointer, Tool, Tools};
use super::view::{Canvas, View};
use crate::script::host::{Cursor, Message as ScriptMessage, Pen, Screen};
use crate::script::workspace::TabId;
use crate::script::{Camera, Ending, Script, is_script};
use crate::view::theme::Rgb;
use console::Console;
use link::{Link, Order};
use thread::ScriptThread;

/// A script that waits for its input, or for a program, sees no stop. After so long, the window goes on without it.
const LONGEST_STOP: Duration = Duration::from_secs(1);

/// For so long after its last exchange with the window, a script is looked at in every frame.
const LIVELY: Duration = Duration::from_millis(500);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Scripts>().init_resource::<Console>();
    let is_running = |scripts: Res<Scripts>| scripts.run.is_some();
    app.add_systems(Update, relay.run_if(is_running).before(AppSet::Input));
    app.add_systems(Update, listen::listen.after(AppSet::Input).before(AppSet::Apply));
    app.add_systems(Update, (notice_cancel, report_screen).run_if(is_running).in_set(AppSet::Housekeeping));
}

/// For a recent file. A script is listed as one to run, so there is no need to ask.
pub(super) fn open_or_run(path: PathBuf) -> Command {
    if is_script(&path) {
        ScriptCommand::Run(Script::File(path)).into()
    } else {
        OpenCommand::File { path, entry: None }.into()
    }
}

/// The script that is running, and what is kept of earlier ones.
#[derive(Resource, Default)]
pub(super) struct Scripts {
    pub run: Option<Run>,
    /// Keeps the console's globals between its lines.
    pub console_thread: Option<ScriptThread>,
    /// With the text that it had then.
    pub last: Option<Script>,
    /// Of the last script that changed anything, until it is undone.
    pub footprint: Option<Footprint>,
}

impl Scripts {
    /// Whether a script is likely to give orders at any moment. One that works in silence is only looked at now and then.
    pub fn needs_frames(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.last_exchange.elapsed() < LIVELY || run.stopped.is_some())
    }

    /// The link to a script that has asked for the keys and the clicks.
    pub fn listener(&self) -> Option<&Link> {
        let run = self.run.as_ref()?;
        run.is_listening.then_some(&*run.thread.link)
    }
}

/// A script from its start to its end.
pub(super) struct Run {
    pub thread: ScriptThread,
    pub is_from_console: bool,
    pub title: String,
    /// The last [`ScriptMessage::Status`] or [`ScriptMessage::Complaint`].
    pub status: Option<ScriptMessage>,
    pub started: Instant,
    pub stopped: Option<Instant>,
    /// When it last gave an order, or got an answer or an event.
    pub last_exchange: Instant,
    pub awaits_answer: bool,
    /// As of the start of the frame, so that a click goes either to the script or to the tool.
    pub is_listening: bool,
    pub tabs: HashMap<TabId, KnownTab>,
    pub footprint: Footprint,
    /// Whether a pattern with unsaved changes has been replaced.
    pub has_replaced_work: bool,
    /// Commands that wait for the script's end.
    pub followers: Vec<Request>,
}

impl Run {
    /// `None` is Cancel.
    pub fn answer(&mut self, answer: Option<String>) {
        self.awaits_answer = false;
        self.last_exchange = Instant::now();
        self.thread.link.reply(answer);
    }

    pub fn stop(&mut self) {
        self.stopped.get_or_insert_with(Instant::now);
        self.thread.link.stop();
    }
}

/// The document of one of the script's tabs, and what has been done to its view.
pub(super) struct KnownTab {
    pub entity: Entity,
    pub camera_moves: u64,
    pub colours: Option<Vec<Rgb>>,
}

/// What one script did to which tabs, so that one undo can take all of it back.
pub(super) struct Footprint {
    pub shown_before: Entity,
    /// The document on show at the end, which the script may not have changed, and its revision then.
    pub shown_after: Option<(Entity, u64)>,
    /// Each document with the revision that it was left at. Those of new tabs are among them.
    pub changed: HashMap<Entity, u64>,
    pub added: Vec<Entity>,
    pub closed: Vec<Entity>,
}

fn relay(mut scripts: ResMut<Scripts>, mut console: ResMut<Console>, mut panels: ResMut<Panels>, mut sender: Sender) {
    let Some(run) = &mut scripts.run else { return };
    // Looked at first, so that a thread which has just ended in good order is not taken for a broken one.
    let has_died = run.thread.has_ended();
    let mail = run.thread.link.collect();
    run.is_listening = run.thread.link.is_listening();
    if !mail.orders.is_empty() {
        run.last_exchange = Instant::now();
    }
    if let Some(title) = mail.title {
        run.title = title;
    }
    if mail.status.is_some() {
        run.status = mail.status;
    }
    if !mail.output.is_empty() {
        console.print(&mail.output);
        if !panels.is_open(Panel::Console) {
            panels.set(Panel::Console, true);
        }
    }
    let ends = mail.orders.iter().any(|order| matches!(order, Order::End(_)));
    for order in mail.orders {
        sender.send(ScriptCommand::Obey(order));
    }
    let is_stuck = run.stopped.is_some_and(|time| time.elapsed() > LONGEST_STOP);
    if !ends && (has_died || is_stuck) {
        let fate = if has_died { "ended on a fault" } else { "does not stop, and has been cut off from the window" };
        run.is_from_console = false;
        sender.send(ScriptCommand::Obey(Order::End(Ending::Failed(format!("{} {fate}.", run.title)))));
    }
}

/// A dialog that is cancelled sends no answer. It just goes.
fn notice_cancel(mut scripts: ResMut<Scripts>, questions: Res<Questions>, jobs: Query<&Jobs>, backlog: Res<Backlog>) {
    let Some(run) = &mut scripts.run else { return };
    let is_choosing = jobs.iter().flat_map(|jobs| &jobs.0).any(|job| matches!(job.kind, JobKind::ChooseFile { .. }));
    if run.awaits_answer && questions.is_empty() && !is_choosing && backlog.is_empty() {
        run.answer(None);
    }
}

fn report_screen(scripts: Res<Scripts>, shown: Single<(Entity, &View), With<Active>>, window: WindowState) {
    let Some(run) = &scripts.run else { return };
    let (entity, view) = *shown;
    let known = run.tabs.iter().find(|(_, known)| known.entity == entity);
    let view = known.map(|(&id, known)| (id, Camera { moves: known.camera_moves, ..window.camera_of(view) }));
    run.thread.link.report(Screen { view, ..window.screen() });
}

/// What a script can see of the window.
#[derive(SystemParam)]
pub(super) struct WindowState<'w> {
    canvas: Res<'w, Canvas>,
    tools: Res<'w, Tools>,
    pointer: Res<'w, Pointer>,
}

impl WindowState<'_> {
    pub fn camera_of(&self, view: &View) -> Camera {
        let centre = self.canvas.central_cell(&view.viewport);
        Camera { centre, cell_size: self.canvas.cell_size(&view.viewport), ..Camera::default() }
    }

    pub fn screen(&self) -> Screen {
        let size = self.canvas.size().map(|side| side / self.canvas.window_scale);
        let pen = Pen { cursor: cursor_of(self.tools.tool), state: self.tools.state };
        Screen { size, view: None, pointer: self.pointer.hovered, pen }
    }
}

pub(super) fn cursor_of(tool: Tool) -> Cursor {
    match tool {
        Tool::Select => Cursor::Select,
        Tool::Pan => Cursor::Move,
        _ => Cursor::Draw,
    }
}

/// Golly's tools for picking and zooming change no cell, so panning stands in for them.
pub(super) fn tool_for(cursor: Cursor) -> Tool {
    match cursor {
        Cursor::Draw => Tool::Draw,
        Cursor::Select => Tool::Select,
        Cursor::Move | Cursor::Pick | Cursor::ZoomIn | Cursor::ZoomOut => Tool::Pan,
    }
}
