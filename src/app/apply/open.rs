//! Opening files. Each is read by a job of its own, which no other command cancels.

use std::path::{Path, PathBuf};

use bevy::prelude::{Entity, In, Query, Without};

use super::Addressed;
use crate::app::command::{Arrival, Command, OpenCommand, Placement, ScriptCommand, Sender, TabCommand, TakeUpRule};
use crate::app::document::{Closed, Document};
use crate::app::jobs::{JobKind, Jobs};
use crate::app::questions::Question;
use crate::editor::file_link::FileLink;
use crate::editor::{Notice, Opening, Origin};
use crate::format::{self, Loaded, Opened, ReadOptions};
use crate::script::is_script;
use crate::support::disk::Stamp;
use crate::support::error::{Error, Remedy, Result};
use crate::support::progress::Progress;

pub(super) fn apply(
    In((entity, command)): Addressed<OpenCommand>,
    documents: Query<(Entity, &Document), Without<Closed>>,
    mut jobs: Query<&mut Jobs>,
    mut sender: Sender,
) -> Result<()> {
    let Ok(mut jobs) = jobs.get_mut(entity) else { return Ok(()) };
    match command {
        OpenCommand::File { path, .. } if is_script(&path) => sender.send(ScriptCommand::Offer(path)),
        OpenCommand::File { path, entry } => {
            // A zip may hold other patterns than the one that is open.
            let holds_it = |file: &FileLink| {
                file.is_at(&path) && !file.has_changed_on_disk() && format::Target::new(&path, None).is_ok()
            };
            match documents.iter().find(|(_, document)| document.file().is_some_and(holds_it)) {
                Some((open, _)) => sender.send_to(open, TabCommand::Show),
                None => jobs.start(JobKind::Open, move |progress| read(path, entry, progress)),
            }
        }
        OpenCommand::BareCells { path, entry } => {
            jobs.start(JobKind::Open, move |progress| read_as(path, entry, true, progress));
        }
        OpenCommand::Files(paths) => {
            let is_rule = |path: &Path| path.to_str().and_then(format::rule_path).is_some();
            let has_pattern = paths.iter().any(|path| !is_rule(path));
            for path in paths {
                // A rule that comes with a pattern is for that, and not for the tab on show.
                if has_pattern && is_rule(&path) {
                    jobs.start(JobKind::Open, move |progress| match read(path, None, progress)? {
                        Command::RuleFile(TakeUpRule(rule)) => {
                            Ok(Notice::Info(format!("Read the rule {rule}.")).into())
                        }
                        other => Ok(other),
                    });
                } else {
                    sender.send_to(entity, OpenCommand::File { path, entry: None });
                }
            }
        }
    }
    Ok(())
}

/// Offers the bare cells of a file whose script cannot be carried out.
fn read(path: PathBuf, entry: Option<String>, progress: &Progress) -> Result<Command> {
    let runnable = read_as(path.clone(), entry.clone(), false, progress).and_then(|command| match &command {
        Command::Arrive(arrival) => arrival.opening.pattern.pastes().map(|_| command),
        _ => Ok(command),
    });
    match runnable {
        Err(error) if error.remedy() == Some(Remedy::SkipScript) => {
            Ok(Question::BareCells { path, entry, error }.into())
        }
        other => other,
    }
}

fn read_as(path: PathBuf, entry: Option<String>, no_script: bool, progress: &Progress) -> Result<Command> {
    // Taken first, so that a write during the reading counts as a change.
    let stamp = Stamp::of(&path);
    let options = ReadOptions { entry: entry.as_deref(), no_script, ..ReadOptions::default() };
    Ok(match format::open(&path, options, progress)? {
        Opened::Choice(entries) => Question::ZipEntry { path, entries }.into(),
        Opened::Rule(rule) => {
            #[cfg(target_family = "wasm")]
            crate::support::disk::keep(&path);
            format::remember_rule(rule, Some(&path));
            TakeUpRule(rule).into()
        }
        Opened::Pattern(loaded) => {
            let Loaded { pattern, warnings, left_behind } = *loaded;
            let opening = if is_doodle(&path) {
                Opening { is_unsaved: true, ..Opening::untitled(pattern, Origin::Soup) }
            } else {
                let file = FileLink { path, stamp, generation: Some(pattern.generation.clone()), left_behind };
                Opening { file: Some(file), ..Opening::untitled(pattern, Origin::Work) }
            };
            let mut arrival = Arrival::new("Open", opening, Placement::Open);
            arrival.warnings = warnings;
            arrival.into()
        }
    })
}

/// For a tab that comes back as its file.
pub(super) fn read_anew(path: &Path, progress: &Progress) -> Result<Opening> {
    match read_as(path.into(), None, false, progress)? {
        Command::Arrive(arrival) => Ok(arrival.opening),
        _ => Err(Error::invalid("it does not hold one pattern").in_file(path)),
    }
}

/// Before there were desks, quitting put a doodle aside as `doodles/N.doodle.mc`. It opens as it was left: untitled.
fn is_doodle(path: &Path) -> bool {
    let number = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".doodle.mc"));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
}
