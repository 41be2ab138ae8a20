//! Carries commands out, strictly in the order in which they were sent. Each group has a small system of its own.

mod analysis;
mod arrive;
mod cancel;
mod choose;
mod clipboard;
mod edit;
mod export;
mod interface;
mod leave;
mod link;
mod new;
mod open;
mod recover;
mod save;
mod script;
mod script_tabs;
mod search;
mod settings;
mod tabs;
mod tools;
mod tour;
mod view;

use std::collections::VecDeque;

use bevy::ecs::system::IntoSystem;
use bevy::prelude::{App, Entity, In, IntoScheduleConfigs, Messages, Resource, Update, With, World, resource_exists};

use super::clipboard::is_readable;
use super::command::{ClipboardCommand, Command, Edit, LeaveCommand, Request};
use super::document::{Active, Document};
use super::file_dialog::FileDialog;
use super::jobs::finish_jobs;
use super::notices::Announcement;
use super::panels::Panels;
use super::questions::Questions;
use super::schedule::AppSet;
use super::soup_search::SoupSearch;
use super::tools::{Pointer, Tools};
use super::{findings, soup_search};
use crate::editor::Notice;
use crate::support::error::Result;
pub(super) use link::PageAddress;
pub(super) use new::SoupRecipe;
pub(super) use recover::Recovered;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Request>().init_resource::<Backlog>().init_resource::<Questions>().init_resource::<Panels>();
    app.init_resource::<Tools>().init_resource::<Pointer>().init_resource::<PageAddress>();
    app.init_resource::<FileDialog>().init_resource::<SoupRecipe>().init_resource::<SoupSearch>();
    app.add_systems(Update, dispatch.in_set(AppSet::Apply));
    let leaving = (leave::close_tabs, leave::quit.run_if(resource_exists::<leave::Quitting>));
    app.add_systems(Update, leaving.chain().run_if(leave::nothing_is_pending).in_set(AppSet::React));
    app.add_systems(Update, (findings::drop_outdated, soup_search::watch).in_set(AppSet::React));
}

/// Commands that are waiting for a step to end, or for the clipboard.
#[derive(Resource, Default)]
pub(super) struct Backlog(VecDeque<Request>);

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// What each system here is given: the document, and a command of the system's group.
type Addressed<C> = In<(Entity, C)>;

pub(super) fn dispatch(world: &mut World) {
    let mut queue = std::mem::take(&mut world.resource_mut::<Backlog>().0);
    queue.extend(take_sent(world));
    while let Some(request) = next_request(world, &mut queue) {
        let shown = world.query_filtered::<Entity, With<Active>>().single(world).ok();
        let document = request.document.or(shown).unwrap_or(Entity::PLACEHOLDER);
        if must_wait(world, document, &request.command) {
            queue.push_front(request);
            break;
        }
        if let Err(error) = apply(world, document, request.command) {
            world.write_message(Announcement::plain(Notice::Error(error.to_string())));
            // Whatever went wrong may have been the save that a quit was waiting for.
            world.write_message(Request { document: None, command: LeaveCommand::Stay.into() });
        }
        for consequence in take_sent(world).into_iter().rev() {
            queue.push_front(consequence);
        }
    }
    world.resource_mut::<Backlog>().0 = queue;
}

fn take_sent(world: &mut World) -> Vec<Request> {
    world.resource_mut::<Messages<Request>>().drain().collect()
}

/// What a job has made goes first, so that no command finds the job gone and its result not yet there.
fn next_request(world: &mut World, queue: &mut VecDeque<Request>) -> Option<Request> {
    world.run_system_cached(finish_jobs).expect("its parameters always exist");
    for result in take_sent(world).into_iter().rev() {
        queue.push_front(result);
    }
    queue.pop_front()
}

fn must_wait(world: &World, document: Entity, command: &Command) -> bool {
    if matches!(command, Command::Clipboard(ClipboardCommand::Read(_))) && !is_readable() {
        return true;
    }
    // Someone who steps and then draws or saves means the generation after the step, which only a tick can bring.
    let can_overtake = match command {
        Command::Edit(edit) => edit.can_overtake_a_step(),
        Command::View(_) | Command::Cancel(_) | Command::Tell(_) => true,
        _ => false,
    };
    // A hidden tab gets no ticks.
    let is_shown = world.get::<Active>(document).is_some();
    !can_overtake && is_shown && world.get::<Document>(document).is_some_and(|document| document.is_finishing_a_step())
}

fn apply(world: &mut World, document: Entity, command: Command) -> Result<()> {
    let Some(command) = script::admit(world, document, command) else { return Ok(()) };
    match command {
        Command::Edit(Edit::Undo) if script_tabs::is_next_to_undo(world, document) => {
            run(world, script_tabs::undo, document, ())
        }
        Command::Edit(command) => run(world, edit::apply, document, command),
        Command::Rule(command) => run(world, edit::change_rule, document, command),
        Command::RuleFile(command) => run(world, edit::take_up_rule, document, command),
        Command::Tool(command) => run(world, tools::apply, document, command),
        Command::View(command) => run(world, view::apply, document, command),
        Command::Tab(command) => run(world, tabs::apply, document, command),
        Command::Arrive(arrival) => run(world, arrive::apply, document, arrival),
        Command::New(command) => run(world, new::apply, document, command),
        Command::Open(command) => run(world, open::apply, document, command),
        Command::Recovery(command) => run(world, recover::apply, document, command),
        Command::Recovered(tabs) => run(world, recover::set_out, document, tabs),
        Command::Save(command) => run(world, save::apply, document, command),
        Command::Export(command) => run(world, export::apply, document, command),
        Command::Choose(command) => run(world, choose::apply, document, command),
        Command::Leave(command) => run(world, leave::apply, document, command),
        Command::Clipboard(command) => run(world, clipboard::apply, document, command),
        Command::Link(command) => run(world, link::apply, document, command),
        Command::Analysis(command) => run(world, analysis::apply, document, command),
        Command::Search(command) => run(world, search::apply, document, command),
        Command::Script(command) => script::apply(world, document, command),
        Command::Setting(command) => run(world, settings::apply, document, command),
        Command::Interface(command) => run(world, interface::apply, document, command),
        Command::Tour(command) => run(world, tour::apply, document, command),
        Command::Cancel(command) => run(world, cancel::apply, document, command),
        Command::Ask(question) => run(world, interface::ask, document, question),
        Command::Tell(notice) => {
            world.write_message(Announcement::plain(notice));
            Ok(())
        }
        Command::Fail(error) => Err(error),
    }
}

fn run<C: 'static, M>(
    world: &mut World,
    system: impl IntoSystem<Addressed<C>, Result<()>, M> + 'static,
    document: Entity,
    command: C,
) -> Result<()> {
    world.run_system_cached_with(system, (document, command)).expect("its parameters always exist")
}
