//! Asks for a file: in the system's dialog where there is one, and otherwise in a field of the overlay.

use bevy::window::RawHandleWrapper;

use super::prelude::*;
use crate::app::platform::file_dialog::{FileAnswer, FileRequest};
use crate::support::disk;

/// The patterns that were last opened or saved, the latest first.
pub const RECENT_FILES: Setting<Vec<PathBuf>> = Setting::new("recent", Vec::new);
const MOST_RECENT_FILES: usize = 10;

pub fn plugin(app: &mut App) {
    app.init_resource::<FileDialog>().add_setting(RECENT_FILES).add_command(choose);
}

/// The system's dialog, if there is a window for it to belong to.
#[derive(Resource, Default)]
pub struct FileDialog(pub Option<fn(&FileRequest, Option<&RawHandleWrapper>) -> FileAnswer>);

type PathCheck = Box<dyn Fn(&Path) -> Result<()> + Send + Sync>;

/// Asks the user for a file, and makes a command of it. Cancelling calls off any quit.
pub struct ChooseFile {
    /// With an empty suggestion, it starts beside the document's file or else the last one.
    pub request: FileRequest,
    /// A name that is typed without an extension gets this one.
    pub extension: Option<&'static str>,
    /// Stands under the field.
    pub hint: &'static str,
    /// See [`Dialog::topic`].
    pub topic: &'static str,
    /// Says whether a file can be written, as far as can be told before the work.
    pub check: PathCheck,
    then: Box<dyn FnOnce(Vec<PathBuf>) -> AnyCommand + Send + Sync>,
}

impl Command for ChooseFile {}

impl ChooseFile {
    pub fn new<C: Into<AnyCommand>>(
        title: &str,
        usage: FileUse,
        then: impl FnOnce(PathBuf) -> C + Send + Sync + 'static,
    ) -> Self {
        let request = FileRequest { title: title.into(), usage, types: Vec::new(), suggestion: PathBuf::new() };
        let then = Box::new(|mut files: Vec<PathBuf>| then(files.pop().unwrap_or_default()).into());
        Self { request, extension: None, hint: "", topic: "", check: Box::new(disk::check_destination), then }
    }

    /// Any number of files, which are then opened.
    pub fn to_open() -> Self {
        Self { then: Box::new(|files| Open(files).into()), ..Self::new("Open a pattern", FileUse::Open, Open::file) }
    }

    /// A file with this extension, which some work then writes in the background.
    pub fn to_export<W: Work + Sync>(
        extension: &'static str,
        work: impl FnOnce(PathBuf) -> W + Send + Sync + 'static,
    ) -> Self {
        let mut choose = Self::new("Export", FileUse::Write, |path| {
            let news = Notice::Info(format!("Saved {}", printable_path(&path)));
            Job::doing(JobKind::Write("Exporting"), work(path), |outcome| outcome.map(|_| news))
        });
        choose.request.types = vec![(extension.to_uppercase(), vec![extension])];
        Self { extension: Some(extension), ..choose }
    }

    pub fn to_export_bytes(extension: &'static str, contents: Vec<u8>) -> Self {
        Self::to_export(extension, |path| work::WriteBytes(path, contents))
    }

    fn writes(&self) -> bool {
        self.request.usage == FileUse::Write
    }

    fn objection_to(&self, path: &Path) -> Option<String> {
        match self.request.usage {
            FileUse::Write => (self.check)(path).err().map(|error| error.to_string()),
            FileUse::Folder => (!path.is_dir()).then(|| "There is no such folder.".into()),
            FileUse::Open | FileUse::Read => (!path.is_file()).then(|| "There is no such file.".into()),
        }
    }

    fn completed(&self, path: PathBuf) -> PathBuf {
        match self.extension {
            Some(extension) if path.extension().is_none() => path.with_extension(extension),
            _ => path,
        }
    }

    /// The system has asked about replacing the name that was typed, but not about the one that an extension makes of
    /// it. Nor does it know which names will do. Such a name comes to the field, to be put right.
    fn after(mut self, answer: FileAnswer) -> AnyCommand {
        match answer {
            FileAnswer::Cancelled => Leave::Stay.into(),
            FileAnswer::NoDialog => self.into_dialog().into(),
            FileAnswer::Files(mut files) if self.writes() => {
                let typed = files.pop().unwrap_or_default();
                let path = self.completed(typed.clone());
                if (path != typed && path.exists()) || self.objection_to(&path).is_some() {
                    self.request.suggestion = path;
                    return self.into_dialog().into();
                }
                (self.then)(vec![path])
            }
            FileAnswer::Files(files) => (self.then)(files),
        }
    }

    fn into_dialog(self) -> Dialog {
        let mut text = self.request.suggestion.display().to_string();
        let mut objection = self.extension.and_then(|_| self.objection_to(&self.request.suggestion));
        // Whether the user has been told that the file exists.
        let mut may_replace = false;
        let topic = self.topic;
        let mut unanswered = Some(self);
        let dialog = Dialog::new(move |ui, _| {
            let choose = unanswered.as_ref()?;
            ui.heading(&choose.request.title);
            if main_field(ui, &mut text, if cfg!(target_family = "wasm") { "A name" } else { "A path" }).changed() {
                (objection, may_replace) = (None, false);
            }
            if !choose.hint.is_empty() {
                ui.weak(choose.hint);
            }
            let verb = match (choose.writes(), may_replace) {
                (false, _) => "Open",
                (true, false) => "Save",
                (true, true) => "Replace",
            };
            let pressed = buttons(ui, &[verb]);
            error_label(ui, objection.as_deref());
            pressed?;
            let path = choose.completed(expanded(&text));
            objection = choose.objection_to(&path);
            if objection.is_none() && choose.writes() && disk::is_taken(&path) && disk::is_file(&path) && !may_replace {
                (objection, may_replace) = (Some("This file exists. Replace it?".into()), true);
            }
            unanswered.take_if(|_| objection.is_none()).map(|choose| (choose.then)(vec![path]))
        });
        Dialog { topic, ..dialog }
    }
}

fn choose(
    In(mut choose): In<ChooseFile>,
    addressed: Addressed<(&Document, &Jobs)>,
    dialog: Res<FileDialog>,
    window: Option<Single<&RawHandleWrapper>>,
    settings: Res<Settings>,
    own_folders: Option<Res<Folders>>,
    mut sender: Sender,
) -> Result<()> {
    let (document, jobs) = *addressed;
    if choose.request.suggestion.as_os_str().is_empty() {
        let recent = settings.get(RECENT_FILES);
        choose.request.suggestion = suggested_path(document, choose.extension, &recent, own_folders.as_deref());
    }
    let kind = JobKind::ChooseFile { writes: choose.writes() };
    match dialog.0 {
        None => sender.send(choose.into_dialog()),
        Some(_) if jobs.0.iter().any(|job| job.kind == kind) => sender.inform("The file dialog is already open."),
        Some(ask) => {
            let window = window.map(|window| (*window).clone());
            sender.send(Job::new(kind, move |_| {
                let answer = ask(&choose.request, window.as_ref());
                Ok(choose.after(answer))
            }));
        }
    }
    Ok(())
}

fn suggested_path(document: &Document, extension: Option<&str>, recent: &[PathBuf], own: Option<&Folders>) -> PathBuf {
    // The program's own folders are hidden, and nobody would find a file there.
    let is_users = |path: &&Path| own.is_none_or(|own| !path.starts_with(&own.data));
    let known = document.path().into_iter().chain(recent.iter().map(PathBuf::as_path)).find(is_users);
    let folder = match known.and_then(Path::parent) {
        Some(folder) if folder.is_dir() => folder.to_owned(),
        _ => std::env::current_dir().unwrap_or_default(),
    };
    let Some(extension) = extension else { return folder.join("") };
    let title = match document.path().and_then(Path::file_prefix) {
        Some(stem) => stem.to_string_lossy(),
        None => document.pattern().name().into(),
    };
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = if words.is_empty() { "pattern".into() } else { words.join("-") };
    folder.join(name).with_extension(extension)
}

/// As a shell would take it: without quotes, and with `~` for the home folder.
fn expanded(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

/// A path as the settings can hold it. TOML holds only Unicode.
pub fn storable(path: &Path) -> Option<PathBuf> {
    let absolute = disk::absolute(path).ok()?;
    absolute.to_str().is_some().then_some(absolute)
}

/// Puts a file at the top of a list of recent ones. In a page, that is what keeps it from one visit to the next.
pub fn note_recent(settings: &mut Settings, list: Setting<Vec<PathBuf>>, path: &Path) {
    #[cfg(target_family = "wasm")]
    disk::keep(path);
    let Some(path) = storable(path) else { return };
    let others = settings.get(list).into_iter().filter(|known| *known != path);
    let recent = [path.clone()].into_iter().chain(others).take(MOST_RECENT_FILES).collect();
    settings.set(list, recent);
}
