//! The soup search. It writes its result as it goes, so neither quitting nor a crash loses it.

mod page;
#[cfg(target_family = "wasm")]
mod workers;

use std::sync::{Arc, OnceLock};

use web_time::{Instant, SystemTime};

use crate::analysis::census::input::Input;
use crate::analysis::census::search::Search;
use crate::analysis::census::soups::Soups;
use crate::analysis::census::{self, Census, Shard};
use crate::app::shell::prelude::*;
use crate::engine::Options;
use crate::support::disk;
use crate::support::error::ErrorKind;
use crate::support::task::Task;
#[cfg(target_family = "wasm")]
use workers::run;

const PAGE: &str = "search";
/// Copying the counts out holds the search up, so it is not done in every frame.
const REFRESH: Duration = Duration::from_millis(250);

actions! { now;
    SEARCH Run 43 "Soup search" ["F8"] is now.shows(PAGE), => PanelCommand::Toggle(PAGE);
}

pub fn plugin(app: &mut App) {
    app.init_resource::<SoupSearch>().add_actions(ACTIONS).add_command(apply).add_page(PAGE, "Soup search", page::show);
    app.add_systems(Update, watch.in_set(AppSet::React));
}

fn folder_of_searches(folders: &Folders) -> PathBuf {
    folders.data.join("searches")
}

fn number_of(file: &Path) -> Option<u128> {
    file.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok()
}

/// The files of the searches that have been kept, the latest first.
fn kept_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = disk::entries_of(folder).unwrap_or_default();
    files.retain(|file| number_of(file).is_some());
    files.sort_by_key(|file| std::cmp::Reverse(number_of(file)));
    files
}

/// Its number is the time, so that two windows do not come to the same.
fn new_file(folder: &Path) -> Result<PathBuf> {
    disk::create_dir_all(folder).map_err(Error::io)?;
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis();
    let next = kept_files(folder).first().and_then(|file| number_of(file)).map_or(0, |last| last.saturating_add(1));
    Ok(folder.join(format!("{}.json", now.max(next))))
}

/// Sets a search up, puts it where it can be looked at, and runs it.
#[cfg(not(target_family = "wasm"))]
fn run(
    search: Arc<OnceLock<Search>>,
    options: Options,
    plan: impl FnOnce(&Progress) -> Result<Search> + Send + 'static,
) -> Task<()> {
    // One core is left to the window.
    let options = Options { threads: Some(options.thread_count() - 1), ..options };
    Task::spawn(move |progress| {
        let planned = plan(progress)?;
        search.get_or_init(|| planned).run(&options, progress)
    })
}

/// A search in the background.
struct RunningSearch {
    /// Keeps other windows and commands from the file.
    _reservation: Box<dyn Send + Sync>,
    /// Empty while the search is being set up.
    search: Arc<OnceLock<Search>>,
    task: Task<()>,
    /// When it was first looked at, and how many soups it had by then.
    first_look: Option<(Instant, u64)>,
    last_look: Instant,
}

/// The search that is running, and the latest result.
#[derive(Resource, Default)]
struct SoupSearch {
    running: Option<RunningSearch>,
    result: Option<Census>,
    soups_a_second: Option<f64>,
    /// Where the result is kept.
    file: Option<PathBuf>,
}

impl SoupSearch {
    fn is_running(&self) -> bool {
        self.running.is_some()
    }

    fn fraction_done(&self) -> Option<f32> {
        self.running.as_ref().map(|running| running.task.progress.fraction())
    }

    fn start(
        &mut self,
        options: Options,
        file: Option<PathBuf>,
        plan: impl FnOnce(&Progress) -> Result<Search> + Send + 'static,
    ) -> Result<()> {
        let reservation = file.as_deref().map(disk::reserve).transpose()?;
        let search = Arc::new(OnceLock::new());
        if self.file != file {
            self.result = None;
        }
        self.file.clone_from(&file);
        let task = run(search.clone(), options, move |progress| {
            plan(progress).map(|planned| file.iter().fold(planned, |planned, file| planned.saving_to(file)))
        });
        self.running = Some(RunningSearch {
            _reservation: Box::new(reservation),
            search,
            task,
            first_look: None,
            last_look: Instant::now(),
        });
        self.soups_a_second = None;
        Ok(())
    }

    fn show(&mut self, file: PathBuf) -> Result<()> {
        *self = Self { result: Some(Census::open(&file)?), file: Some(file), ..Self::default() };
        Ok(())
    }

    fn stop(&self) {
        if let Some(running) = &self.running {
            running.task.progress.request_cancel();
        }
    }

    fn update(&mut self) -> Result<()> {
        let Some(running) = &mut self.running else { return Ok(()) };
        let outcome = running.task.finished(Duration::ZERO);
        if let Some(search) = running.search.get()
            && (outcome.is_some() || running.last_look.elapsed() >= REFRESH)
        {
            let census = search.census();
            let (since, soups_then) = *running.first_look.get_or_insert((Instant::now(), census.soups));
            if census.soups > soups_then {
                self.soups_a_second = Some((census.soups - soups_then) as f64 / since.elapsed().as_secs_f64());
            }
            running.last_look = Instant::now();
            self.result = Some(census);
        }
        if outcome.is_some() {
            self.running = None;
        }
        outcome.unwrap_or(Ok(()))
    }
}

fn watch(mut search: ResMut<SoupSearch>, mut wake: ResMut<Wake>, mut sender: Sender) {
    if let Err(error) = search.update()
        && error.kind() != ErrorKind::Cancelled
    {
        sender.send(Notice::Error(error.to_string()));
    }
    // In a page the workers wake the app, and frames between would only take their time.
    if search.is_running() && cfg!(not(target_family = "wasm")) {
        wake.within(Wake::POLLING);
    }
}

/// Runs the soup search.
enum SearchCommand {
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

impl Command for SearchCommand {}

fn apply(
    In(command): In<SearchCommand>,
    document: Addressed<&Document>,
    folders: Option<Res<Folders>>,
    mut search: ResMut<SoupSearch>,
    mut sender: Sender,
) -> Result<()> {
    let options = document.options();
    let rule = document.pattern().rule.unbounded();
    let folder = folders.map(|folders| folder_of_searches(&folders));
    let fresh_file = || folder.as_deref().map(new_file).transpose();
    let no_result = || Error::invalid("There is no earlier search.");
    match command {
        SearchCommand::Start { .. }
        | SearchCommand::CountFile(_)
        | SearchCommand::Show(_)
        | SearchCommand::Resume(_)
        | SearchCommand::Forget
            if search.is_running() =>
        {
            return Err(Error::invalid("A search is running. Stop it first."));
        }
        SearchCommand::Start { soups, count } => {
            search.start(options, fresh_file()?, move |_| Search::of_soups(rule, soups, count, Shard::WHOLE))?;
        }
        SearchCommand::CountFile(path) => {
            search.start(options, fresh_file()?, move |progress| {
                Search::of_input(Input::open(&path, None, progress)?, None)
            })?;
        }
        SearchCommand::Show(file) => search.show(file)?,
        SearchCommand::Resume(count) => {
            let file = search.file.clone();
            // Another window may have gone on with it.
            if let Some(file) = file.clone() {
                search.show(file)?;
            }
            let earlier = search.result.clone().ok_or_else(no_result)?;
            search.start(options, file, move |progress| match earlier.origin() {
                census::CensusSource::Soups(soups) => {
                    Search::of_soups(earlier.rule.parse()?, soups, count, Shard::WHOLE)?.after(&earlier, progress)
                }
                census::CensusSource::Input(_) => Search::resuming(&earlier, progress),
            })?;
        }
        SearchCommand::Forget => {
            if let Some(file) = &search.file {
                let _reservation = disk::reserve(file)?;
                disk::remove_file(file).map_err(Error::io)?;
            }
            *search = SoupSearch::default();
        }
        SearchCommand::Stop => search.stop(),
        SearchCommand::Export => {
            let contents = serde_json::to_vec(search.result.as_ref().ok_or_else(no_result)?).map_err(Error::io)?;
            sender.send(ChooseFile::to_export_bytes("json", contents));
        }
        SearchCommand::OpenSample(index) => {
            let census = search.result.clone().ok_or_else(no_result)?;
            sender.send(Job::new(JobKind::Open, move |_| {
                let pattern = census.sample(index)?;
                let framing = Framing::fitting(pattern.bounds().map(|bounds| bounds.grown(40)));
                Ok(Arrival { framing: Some(framing), ..Arrival::open(pattern, Origin::Soup) })
            }));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    fn search(app: &mut Harness, button: &str) {
        app.click(button);
        app.wait_until(|app| !app.resource::<SoupSearch>().is_running());
        app.react();
    }

    #[test]
    fn searches_are_kept_with_their_recipes_and_can_be_extended() {
        let mut app = Harness::with(GLIDER);
        app.press("F8");
        let stop = app.rect_of("Stop");
        app.click("Search");
        app.click_at(stop.center());
        search(&mut app, "Stop");
        assert_eq!(app.rect_of("Stop"), stop);
        for (shown, typed) in [("50000", "6"), ("1", "7")] {
            app.click(shown);
            app.enter(typed);
        }
        app.click("Symmetry");
        app.click("C2_1");
        search(&mut app, "Search");

        let mut app = Harness::bare(&app.quit());
        assert!(app.shows("6 soups in B3/S23, seed 7 in C2_1") && app.labels().contains(&"7".into()));
        app.click("6");
        app.enter("9");
        search(&mut app, "Resume");
        assert!(app.shows("9 soups in B3/S23, seed 7 in C2_1"));
        app.click("Rarest first");
        let rows = app.labels();
        let place = |text| rows.iter().position(|row| row.starts_with(text)).unwrap_or(usize::MAX);
        assert!(place("lasts") == usize::MAX || place("block") < place("lasts"));
        app.click("Kept searches");
        assert!(app.shows("seed 1"));
    }

    #[test]
    fn the_search_counts_soups_keeps_its_result_and_opens_a_sample() {
        let mut app = Harness::with(GLIDER);
        app.press("F8");
        app.click("50000");
        app.enter("20");
        search(&mut app, "Search");
        assert!(app.shows("20 soups in B3/S23"));
        assert_eq!(kept_files(&app.home.path("data/searches")).len(), 1);
        let block = app.labels().into_iter().find(|label| label.starts_with("block")).unwrap();
        app.click(&block);
        app.click("Open soup 0");
        assert_eq!(app.front().bounds().map(|bounds| bounds.width()), Some(16));
    }
}
