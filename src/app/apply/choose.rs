//! Asks for a file, and passes it on to whatever wanted it.

use std::path::{Path, PathBuf};

use bevy::prelude::{In, Query, Res, Single};
use bevy::window::RawHandleWrapper;

use super::Addressed;
use crate::app::command::{
    ChooseCommand, Command, Edit, ExportCommand, LeaveCommand, OpenCommand, SaveCommand, ScriptCommand, SearchCommand,
    Sender, SettingCommand,
};
use crate::app::document::Document;
use crate::app::file_dialog::{Choice, FileDialog, FilePurpose, ask_the_system};
use crate::app::jobs::{JobKind, Jobs};
use crate::app::questions::Question;
use crate::app::storage::Folders;
use crate::app::storage::settings::Preferences;
use crate::format::Target;
use crate::script::Script;
use crate::support::error::Result;
use crate::support::folders;

pub(super) fn apply(
    In((entity, command)): Addressed<ChooseCommand>,
    mut documents: Query<(&Document, &mut Jobs)>,
    dialog: Res<FileDialog>,
    window: Option<Single<&RawHandleWrapper>>,
    preferences: Res<Preferences>,
    own_folders: Option<Res<Folders>>,
    mut sender: Sender,
) -> Result<()> {
    let Ok((document, mut jobs)) = documents.get_mut(entity) else { return Ok(()) };
    match command {
        ChooseCommand::Ask(purpose) => {
            // What is saved is the generation that was on show when it was asked for.
            if let FilePurpose::Save = purpose {
                sender.send_to(entity, Edit::Pause);
            }
            let suggestion = match &purpose {
                FilePurpose::ForScript { suggestion, .. } => suggestion.clone(),
                FilePurpose::Script => folder_of_scripts(&preferences.settings.recent_scripts).join(""),
                _ => suggested_path(document, &purpose, &preferences.settings.recent, own_folders.as_deref()),
            };
            let kind = JobKind::ChooseFile { writes: purpose.writes() };
            if *dialog == FileDialog::PathField {
                sender.send_to(entity, Question::Path { purpose, suggestion });
            } else if jobs.running(kind).is_some() {
                sender.inform("The file dialog is already open.");
            } else {
                let window = window.map(|window| (*window).clone());
                jobs.start(kind, move |_| {
                    let choice = ask_the_system(&purpose, &suggestion, window.as_ref());
                    Ok(ChooseCommand::DialogClosed { purpose, suggestion, choice })
                });
            }
        }
        ChooseCommand::DialogClosed { purpose, suggestion, choice } => match choice {
            Choice::Cancelled => sender.send(LeaveCommand::Stay),
            Choice::NoDialog => sender.send_to(entity, Question::Path { purpose, suggestion }),
            Choice::Files(files) if matches!(purpose, FilePurpose::Open) => {
                sender.send_to(entity, OpenCommand::Files(files));
            }
            Choice::Files(files) => {
                for file in files {
                    sender.send_to(entity, confirm(&purpose, file));
                }
            }
        },
        ChooseCommand::Chosen(purpose, path) => sender.send_to(entity, use_of(purpose, path)?),
    }
    Ok(())
}

/// The system has asked about replacing the name that was typed, but not about the one that an extension makes of it.
/// Nor does it know which names will do.
fn confirm(purpose: &FilePurpose, typed: PathBuf) -> Command {
    let path = purpose.completed(typed.clone());
    if (path != typed && path.exists()) || (purpose.writes() && purpose.check(&path).is_err()) {
        Question::Path { purpose: purpose.clone(), suggestion: path }.into()
    } else {
        ChooseCommand::Chosen(purpose.clone(), path).into()
    }
}

fn use_of(purpose: FilePurpose, path: PathBuf) -> Result<Command> {
    Ok(match purpose {
        FilePurpose::Open => OpenCommand::File { path, entry: None }.into(),
        FilePurpose::PatternFolder => SettingCommand::AddFolder(path).into(),
        FilePurpose::SearchInput => SearchCommand::CountFile(path).into(),
        FilePurpose::Script => ScriptCommand::Run(Script::File(path)).into(),
        FilePurpose::ForScript { .. } => ScriptCommand::Answer(path.to_string_lossy().into()).into(),
        FilePurpose::Save => SaveCommand::To(Target::new(&path, None)?).into(),
        FilePurpose::Picture { of, style, .. } => ExportCommand::Picture { path, of, style }.into(),
        FilePurpose::Text { contents, .. } => ExportCommand::Text { path, contents }.into(),
    })
}

/// That of the last script, or else Golly's.
fn folder_of_scripts(recent: &[PathBuf]) -> PathBuf {
    let of_last = recent.first().and_then(|script| script.parent()).map(PathBuf::from);
    let known = of_last.or_else(|| folders::of_golly("Scripts/Lua").pop());
    known.unwrap_or_else(|| std::env::current_dir().unwrap_or_default())
}

fn suggested_path(document: &Document, purpose: &FilePurpose, recent: &[PathBuf], own: Option<&Folders>) -> PathBuf {
    // The program's own folders are hidden, and nobody would find a file there.
    let is_users = |path: &&Path| own.is_none_or(|own| !path.starts_with(&own.data));
    let known = document.path().into_iter().chain(recent.iter().map(PathBuf::as_path)).find(is_users);
    let folder = match known.and_then(Path::parent) {
        Some(folder) if folder.is_dir() => folder.to_owned(),
        _ => std::env::current_dir().unwrap_or_default(),
    };
    let Some(extension) = purpose.extension() else { return folder.join("") };
    let title = match document.path().and_then(Path::file_prefix) {
        Some(stem) => stem.to_string_lossy(),
        None => document.pattern().name().into(),
    };
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = if words.is_empty() { "pattern".into() } else { words.join("-") };
    folder.join(name).with_extension(extension)
}
