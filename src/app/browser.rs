//! The app in a page: how it starts there, and what it exchanges with the page in each frame.

use bevy::diagnostic::FrameCount;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};
use bevy_egui::EguiGlobalSettings;
use wasm_bindgen::prelude::Closure;
use web_time::{Instant, SystemTime};

use super::game::grid::show_edits;
use super::platform::{self, Family, page};
use super::shell::prelude::*;
use super::shell::window;
use crate::link;
use crate::start::Start;
use crate::support::task;

/// The browser draws a frame, and passes input on, only between two slices of work.
const SLICE: Duration = Duration::from_millis(25);

/// The whole of the program in a page. It returns at once, and the browser drives the app from then on.
pub fn main() {
    let address = page::address();
    let mut app = platform::build(System::browser_on(family()));
    app.add_plugins((super::plugin, window::plugin, plugin));
    let starts = if link::names_a_pattern(&address) { Vec::new() } else { Vec::from_iter(first_soup()) };
    let (failures, read_at) = (Vec::new(), SystemTime::now());
    app.insert_resource(Launch { starts, failures, read_at, speed: None, options: default(), is_bare: true });
    app.insert_resource(Reload { desk: page::own_desk(), has_crashed: page::has_crashed(), is_back: false });
    // An embedded board is part of somebody's article: it neither shows the reader's work nor keeps any.
    if !link::is_embedded(&address) {
        app.insert_resource(Folders { settings: "settings".into(), data: "data".into() });
    }
    app.run();
}

/// It decides the keys.
fn family() -> Family {
    if page::is_mac() { Family::MacOs } else { Family::Linux }
}

fn plugin(app: &mut App) {
    // `shell::input::keyboard` passes a paste on instead, and a field would get it twice.
    let mut egui = app.world_mut().resource_mut::<EguiGlobalSettings>();
    egui.input_system_settings.run_write_web_clipboard_messages_system = false;
    app.add_systems(Startup, (connect, follow_address.in_set(Starting::Greet)));
    // A frame can be slow here, so what the overlay asked for in the last one does not wait for another to pass.
    let catching_up = (dispatch, show_edits).chain().run_if(has_requests);
    app.add_systems(RunFixedMainLoop, catching_up.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
    app.add_systems(Update, take_news.in_set(AppSet::Input));
    app.add_systems(Last, (keep_working, page::end.run_if(on_message::<AppExit>)));
    app.add_systems(Last, describe.run_if(resource_changed::<Grid>));
}

fn follow_address(reload: Res<Reload>, mut sender: Sender) {
    let address = page::address();
    if link::is_embedded(&address) {
        sender.send(PanelCommand::Open(Panels::EMBEDDED));
        sender.send(ToolCommand::Choose(Tool::Pan));
    }
    // A desk that is back after a reload has had its link, and whatever has been made of it.
    if link::names_a_pattern(&address) && !reload.is_back {
        sender.send(FollowLink(address, Origin::Work));
    }
}

fn first_soup() -> Option<Start> {
    let soup = *SoupRecipe::default();
    let pattern = soup.pattern(Rule::default()).ok()?;
    Some(Start { pattern, soup: Some(soup), ..Start::default() })
}

fn connect(proxy: Res<EventLoopProxyWrapper>) {
    let proxy = (**proxy).clone();
    let wake = Closure::new(move || {
        work::remote::call_listeners();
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

fn take_news(canvas: Res<Canvas>, mut wishes: ResMut<Wishes>, mut sender: Sender) {
    wishes.set_if_neq(Wishes::of_user());
    if let Some(&[factor, x, y]) = page::take_pinch().as_deref() {
        let pixel = [x, y].map(|length| length * canvas.window_scale);
        sender.send(ViewCommand::Pinch { from: pixel, to: pixel, factor });
    }
    let names = page::take_files();
    if !names.is_empty() {
        sender.send(Open(names.into_iter().map(Into::into).collect()));
    }
    if page::take_end_of_full_screen() {
        sender.send(PanelCommand::Close(Panels::FULL_SCREEN));
    }
    if let Some(address) = page::take_link()
        && link::names_a_pattern(&address)
    {
        sender.send(FollowLink(address, Origin::Work));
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
