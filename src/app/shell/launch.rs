//! What the window starts with: a tab for each pattern that was asked for, unless a feature has brought tabs back.

use web_time::SystemTime;

use super::prelude::*;
use crate::editor::file::FileLink;
use crate::editor::pace::Speed;
use crate::engine::Options;
use crate::start::{Preset, Start};
use crate::support::disk::FileStamp;
use crate::support::error::Remedy;

/// The paper preset's cells, in logical pixels.
const PAPER_CELL: f64 = 10.0;

pub fn plugin(app: &mut App) {
    use Starting::*;
    app.configure_sets(Startup, (Settings, Resume, Open, Greet).chain());
    let take_options = |launch: Res<Launch>, mut options: ResMut<EngineOptions>| options.0 = launch.options;
    app.add_systems(Startup, (take_options.in_set(Settings), open_tabs.in_set(Open)));
    app.add_systems(PostStartup, |mut commands: Commands| commands.remove_resource::<Launch>());
}

/// The stages of `Startup`, which may read [`Launch`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Starting {
    Settings,
    /// The settings have been read, and there is no tab yet.
    Resume,
    Open,
    /// There is a document on show.
    Greet,
}

/// What the command line has asked for.
#[derive(Resource)]
pub struct Launch {
    /// Each has a rule that the engine runs.
    pub starts: Vec<Start>,
    /// The patterns that could not be read.
    pub failures: Vec<(PathBuf, Error)>,
    /// When the reading of their files began.
    pub read_at: SystemTime,
    pub speed: Option<Speed>,
    pub options: Options,
    /// Whether nothing at all was asked for, so that `starts` only fills a first screen.
    pub is_bare: bool,
}

/// How the last start ended, as far as a page can tell. The desktop goes by the desk itself.
#[derive(Resource)]
pub struct Reload {
    /// The name of the desk that this tab of the browser had.
    pub desk: Option<String>,
    pub has_crashed: bool,
    /// Whether that desk has been brought back.
    pub is_back: bool,
}

/// At once, so that every system finds a document on show from the first frame on.
fn open_tabs(world: &mut World) {
    let carry_out = |world: &mut World, document: Option<Entity>, command: AnyCommand| {
        world.write_message(Request { document, command });
        dispatch(world);
    };
    dispatch(world);
    let launch = world.resource::<Launch>();
    let (speed, failures) = (launch.speed, launch.failures.clone());
    let mut arrivals: Vec<_> = launch.starts.iter().map(|start| arrival_of(start, launch)).collect();
    if world.resource::<Tabs>().open.is_empty() {
        if arrivals.is_empty() {
            arrivals.push(Arrival::open(Pattern::default(), Origin::Work));
        }
        let first_runs = (arrivals[0].soup.is_some() && !world.resource::<Wishes>().less_motion) || arrivals[0].runs;
        arrivals.into_iter().for_each(|arrival| carry_out(world, None, arrival.into()));
        let first = world.resource::<Tabs>().open.first().copied();
        carry_out(world, first, TabCommand::Show.into());
        if first_runs {
            carry_out(world, first, Edit::RunFromOpening.into());
        }
    } else if let Some(speed) = speed {
        carry_out(world, None, Edit::SetSpeed(speed).into());
    }
    for (path, error) in failures {
        // The window can ask what the command line could not.
        if error.needs_an_entry() || error.remedy() == Some(Remedy::SkipScript) {
            send(world, Open::file(path));
        } else {
            send(world, error);
        }
    }
}

fn arrival_of(start: &Start, launch: &Launch) -> Arrival {
    let mut pace = start.pace();
    pace.speed = launch.speed.unwrap_or(pace.speed);
    let mut framing =
        start.camera.map_or(Framing::fitting(start.area()), |camera| Framing::on_cell(camera.centre, camera.cell_size));
    if start.preset == Some(Preset::Paper) {
        framing.cell_size = Some(PAPER_CELL);
    }
    let file = start.path.clone().map(|path| FileLink {
        stamp: FileStamp::as_of(&path, launch.read_at),
        path,
        generation: Some(start.pattern.generation.clone()),
        left_behind: start.left_behind.clone(),
    });
    let origin = if start.soup.is_some() && !start.pattern.cells.is_empty() { Origin::Soup } else { Origin::Work };
    Arrival {
        framing: Some(framing),
        pace: Some(pace),
        warnings: start.warnings.clone(),
        soup: start.soup,
        runs: start.runs,
        ..Arrival::new("Open", Opening { file, ..Opening::untitled(start.pattern.clone(), origin) }, Placement::NewTab)
    }
}
