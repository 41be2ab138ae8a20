//! The app in a page: how it starts there, and what it exchanges with the page in each frame.

pub(super) mod page;

use std::time::Duration;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};
use bevy_egui::EguiGlobalSettings;
use wasm_bindgen::prelude::Closure;
use web_time::{Instant, SystemTime};

use super::apply::{PageAddress, dispatch};
use super::command::{Command, InterfaceCommand, LinkCommand, OpenCommand, Request, Sender, ToolCommand};
use super::document::{Closed, Document};
use super::grid::{Grid, show_edits};
use super::launch::{Launch, Reload};
use super::notices::Toasts;
use super::panels::{Panel, Panels};
use super::platform::{self, Family, System};
use super::schedule::AppSet;
use super::storage::Folders;
use super::storage::desk::DeskFile;
use super::storage::recovery::Backup;
use super::tools::Tool;
use super::window;
use crate::editor::{Notice, Origin};
use crate::link;
use crate::pattern::soup::fresh_seed;
use crate::rule::Rule;
use crate::start::{Soup, Start};
use crate::support::task;
use crate::support::text::grouped;

/// The browser draws a frame, and passes input on, only between two slices of work.
const SLICE: Duration = Duration::from_millis(25);

/// The whole of the program in a page. It returns at once, and the browser drives the app from then on.
pub fn main() {
    let address = page::address();
    let mut app = platform::build(System::browser_on(family()));
    app.add_plugins((super::plugin, window::plugin, plugin));
    app.insert_resource(PageAddress(address.clone()));
    launch(app.world_mut(), address);
    app.run();
}

/// It decides the keys.
fn family() -> Family {
    if page::is_mac() { Family::MacOs } else { Family::Linux }
}

fn plugin(app: &mut App) {
    // `input::keyboard` passes a paste on instead, and a field would get it twice.
    let mut egui = app.world_mut().resource_mut::<EguiGlobalSettings>();
    egui.input_system_settings.run_write_web_clipboard_messages_system = false;
    app.add_systems(Startup, connect);
    // A frame can be slow here, so what the overlay asked for in the last one does not wait for another to pass.
    let catching_up = (dispatch, show_edits).chain().run_if(has_requests);
    app.add_systems(RunFixedMainLoop, catching_up.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
    app.add_systems(Update, take_news.in_set(AppSet::Input));
    app.add_systems(Last, (keep_working, page::end.run_if(on_message::<AppExit>)));
    app.add_systems(Last, (guard_unsaved_work, note_desk).run_if(resource_exists::<Folders>));
    app.add_systems(Last, (describe.run_if(resource_changed::<Grid>), announce));
}

fn launch(world: &mut World, address: String) {
    let is_embedded = link::is_embedded(&address);
    let has_link = link::names_a_pattern(&address);
    // An embedded board is part of somebody's article: it neither shows the reader's work nor keeps any.
    let folders = if is_embedded { None } else { Some(Folders { settings: "settings".into(), data: "data".into() }) };
    let starts = if has_link { Vec::new() } else { Vec::from_iter(first_soup()) };
    let launch = Launch {
        starts,
        failures: Vec::new(),
        read_at: SystemTime::now(),
        speed: None,
        options: default(),
        is_bare: true,
    };
    let own_desk = page::own_desk();
    launch.install(world, folders, Some(Reload { desk: own_desk.clone(), has_crashed: page::has_crashed() }));

    let mut commands: Vec<Command> = Vec::new();
    // A desk that is back after a reload has had its link, and whatever has been made of it.
    if has_link && (own_desk.is_none() || own_desk != world.resource::<DeskFile>().name()) {
        commands.push(LinkCommand::Follow(address, Origin::Work).into());
    }
    if is_embedded {
        world.resource_mut::<Panels>().set(Panel::Embedded, true);
        commands.push(ToolCommand::Choose(Tool::Pan).into());
    }
    world.write_message_batch(commands.into_iter().map(|command| Request { document: None, command }));
}

fn first_soup() -> Option<Start> {
    let soup = Soup { size: Soup::DEFAULT_SIZE, density: Soup::DEFAULT_DENSITY, seed: fresh_seed() };
    let pattern = soup.pattern(Rule::default()).ok()?;
    Some(Start { pattern, soup: Some(soup), ..Start::default() })
}

fn connect(proxy: Res<EventLoopProxyWrapper>) {
    let proxy = (**proxy).clone();
    let wake = Closure::new(move || {
        // It fails only once the app has ended.
        let _ = proxy.send_event(WinitUserEvent::WakeUp);
    });
    let work = Closure::new(|| {
        task::work_until(Instant::now() + SLICE);
        task::has_work()
    });
    page::connect(&wake, &work);
    // The page holds on to them for as long as it lives.
    wake.forget();
    work.forget();
}

/// Those of the launch wait for `Update`, by when the window has a size.
fn has_requests(requests: Res<Messages<Request>>, frames: Res<FrameCount>) -> bool {
    frames.0 > 0 && !requests.is_empty()
}

fn take_news(mut sender: Sender) {
    let names = page::take_files();
    if !names.is_empty() {
        sender.send(OpenCommand::Files(names.into_iter().map(Into::into).collect()));
    }
    if page::take_end_of_full_screen() {
        sender.send(InterfaceCommand::Close(Panel::FullScreen));
    }
    if let Some(address) = page::take_link()
        && link::names_a_pattern(&address)
    {
        sender.send(LinkCommand::Follow(address, Origin::Work));
    }
    for warning in page::take_warnings() {
        sender.send(Notice::Warning(warning));
    }
}

fn keep_working() {
    if task::has_work() {
        page::keep_working();
    }
}

fn describe(grid: Res<Grid>) {
    let pattern = &grid.front.pattern;
    let generation = grouped(&pattern.generation);
    page::describe(&format!("Generation {generation}, population {}", grouped(pattern.population())));
}

fn announce(toasts: Res<Toasts>, mut announced: Local<String>) {
    let Some(newest) = toasts.0.last() else { return };
    let (Notice::Info(text) | Notice::Warning(text) | Notice::Error(text)) = &newest.announcement.notice;
    if *text != *announced {
        page::announce(text);
        announced.clone_from(text);
    }
}

/// A page cannot wait for a write when it is closed, so until the edits are kept the browser has to ask.
fn guard_unsaved_work(documents: Query<(&Document, &Backup), Without<Closed>>) {
    let unsaved: Vec<_> = documents.iter().filter(|(document, _)| document.has_unsaved_changes()).collect();
    let is_written = |(document, backup): &(&Document, &Backup)| {
        backup.written().is_some_and(|written| written.revision == document.revision())
    };
    page::note_work(!unsaved.is_empty(), unsaved.iter().all(is_written));
}

fn note_desk(desk: Res<DeskFile>) {
    if let Some(name) = desk.name() {
        page::note_desk(&name);
    }
}
