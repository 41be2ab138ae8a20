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
use super::command::{Command, LinkCommand, OpenCommand, RecoveryCommand, Request, Sender, ToolCommand};
use super::document::{Closed, Document};
use super::grid::{Grid, show_edits};
use super::launch::Launch;
use super::notices::Toasts;
use super::panels::{Panel, Panels};
use super::platform::{self, Family, System};
use super::questions::Question;
use super::schedule::AppSet;
use super::storage::Folders;
use super::storage::recovery::{Backup, Orphans};
use super::tools::Tool;
use super::window;
use crate::editor::Notice;
use crate::pattern::soup::fresh_seed;
use crate::rule::Rule;
use crate::start::{Soup, Start};
use crate::text::grouped;
use crate::{link, task};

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
    app.add_systems(Last, (keep_working, guard_unsaved_work, page::end.run_if(on_message::<AppExit>)));
    app.add_systems(Last, (describe.run_if(resource_changed::<Grid>), announce));
}

fn launch(world: &mut World, address: String) {
    let is_embedded = link::is_embedded(&address);
    let has_link = link::names_a_pattern(&address);
    // An embedded board is part of somebody's article: it neither shows the reader's work nor keeps any.
    let folders = if is_embedded { None } else { Some(Folders { settings: "settings".into(), data: "data".into() }) };
    let starts = if has_link { Vec::new() } else { Vec::from_iter(first_soup()) };
    let launch = Launch { starts, failures: Vec::new(), read_at: SystemTime::now(), speed: None, options: default() };
    launch.install(world, folders);

    // The last to arrive is on show: after a reload that is the user's work, and otherwise the link.
    let mut commands = vec![recovery(world.resource::<Orphans>())];
    if has_link {
        let place = if page::was_reloaded() { 0 } else { commands.len() };
        commands.insert(place, LinkCommand::Follow(address).into());
    }
    if is_embedded {
        world.resource_mut::<Panels>().set(Panel::Embedded, true);
        commands.push(ToolCommand::Choose(Tool::Pan).into());
    }
    world.write_message_batch(commands.into_iter().map(|command| Request { document: None, command }));
}

/// Work comes back unasked, unless that may be what stopped the page or cannot succeed. Then it can be discarded.
fn recovery(orphans: &Orphans) -> Command {
    let is_suspect = page::has_crashed() || orphans.0.iter().any(|orphan| orphan.is_damaged);
    if is_suspect && !orphans.0.is_empty() { Question::Recover.into() } else { RecoveryCommand::Recover.into() }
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
    for name in page::take_files() {
        sender.send(OpenCommand::File { path: name.into(), entry: None });
    }
    if let Some(address) = page::take_link()
        && link::names_a_pattern(&address)
    {
        sender.send(LinkCommand::Follow(address));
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
fn guard_unsaved_work(documents: Query<(&Document, &Backup), Without<Closed>>, folders: Option<Res<Folders>>) {
    let is_behind = documents.iter().any(|(document, backup)| backup.lacks_edits_of(document));
    page::set_at_risk(folders.is_some() && is_behind);
}
