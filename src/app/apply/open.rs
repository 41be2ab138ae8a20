//! Opening files. Each is read by a job of its own, which no other command cancels.

use std::path::{Path, PathBuf};

use bevy::prelude::{Entity, In, Query, Res, Without};

use super::Addressed;
use crate::app::command::{Arrival, Command, OpenCommand, Placement, ScriptCommand, Sender, TabCommand, TakeUpRule};
use crate::app::document::{Closed, Document};
use crate::app::jobs::{JobKind, Jobs};
use crate::app::questions::Question;
use crate::app::storage::last_files::{LastFiles, is_doodle};
use crate::disk::Stamp;
use crate::editor::file_link::FileLink;
use crate::editor::{Opening, Origin};
use crate::error::Result;
use crate::format::{self, Loaded, Opened, ReadOptions};
use crate::progress::Progress;
use crate::script::{Script, is_script};

pub(super) fn apply(
    In((entity, command)): Addressed<OpenCommand>,
    documents: Query<(Entity, &Document), Without<Closed>>,
    mut jobs: Query<&mut Jobs>,
    last_files: Res<LastFiles>,
    mut sender: Sender,
) -> Result<()> {
    let Ok(mut jobs) = jobs.get_mut(entity) else { return Ok(()) };
    match command {
        OpenCommand::File { path, .. } if is_doodle(&path) => {
            jobs.start(JobKind::Open, move |progress| read_doodle(&path, progress));
        }
        OpenCommand::File { path, .. } if is_script(&path) => sender.send(ScriptCommand::Run(Script::File(path))),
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
        OpenCommand::LastFiles => {
            for path in last_files.0.iter().cloned() {
                sender.send(OpenCommand::File { path, entry: None });
            }
        }
    }
    Ok(())
}

fn read(path: PathBuf, entry: Option<String>, progress: &Progress) -> Result<Command> {
    // Taken first, so that a write during the reading counts as a change.
    let stamp = Stamp::of(&path);
    let options = ReadOptions { entry: entry.as_deref(), ..ReadOptions::default() };
    Ok(match format::open(&path, options, progress)? {
        Opened::Choice(entries) => Question::ZipEntry { path, entries }.into(),
        Opened::Rule(rule) => {
            format::remember_rule(rule, Some(&path));
            TakeUpRule(rule).into()
        }
        Opened::Pattern(loaded) => {
            let Loaded { pattern, warnings, left_behind } = *loaded;
            let file = FileLink { path, stamp, generation: Some(pattern.generation.clone()), left_behind };
            let opening = Opening { file: Some(file), ..Opening::untitled(pattern, Origin::Work) };
            let mut arrival = Arrival::new("Open", opening, Placement::Open);
            arrival.warnings = warnings;
            arrival.into()
        }
    })
}

/// It opens as it was left: untitled, and not worth a question.
fn read_doodle(path: &Path, progress: &Progress) -> Result<Box<Arrival>> {
    let pattern = format::open(path, ReadOptions::default(), progress)?.single()?.pattern;
    let opening = Opening { is_unsaved: true, ..Opening::untitled(pattern, Origin::Soup) };
    Ok(Arrival::new("Open", opening, Placement::Open))
}
