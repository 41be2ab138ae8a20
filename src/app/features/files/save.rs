//! Saving, with a question wherever something in the file would be destroyed.

use std::sync::LazyLock;

use crate::app::shell::prelude::*;
use crate::editor::file::{Hazard, Saved};
use crate::format::{Format, Target};
use crate::support::disk::check_destination;

const SAVING: JobKind = JobKind::Write("Saving");

/// Writes a document to its file.
pub enum SaveCommand {
    Save,
    /// Asks for a name.
    Ask,
    /// Asks first, if that would destroy something in the document's own file.
    To(Target),
    Overwrite {
        target: Target,
        keeps_copy: bool,
    },
    Finished {
        saved: Box<Saved>,
        copy: Option<PathBuf>,
    },
}

impl Command for SaveCommand {}

pub fn save(_: In<Save>, mut sender: Sender) -> Result<()> {
    sender.send(SaveCommand::Save);
    Ok(())
}

pub fn apply(
    In(command): In<SaveCommand>,
    addressed: Addressed<(Entity, &mut Jobs)>,
    mut documents: Query<(Entity, &mut Document)>,
    mut settings: ResMut<Settings>,
    mut sender: Sender,
) -> Result<()> {
    let (entity, mut jobs) = addressed.into_inner();
    let Ok((_, mut document)) = documents.get_mut(entity) else { return Ok(()) };
    // One save at a time, so that the second knows the file that the first has made.
    if !matches!(command, SaveCommand::Ask | SaveCommand::Finished { .. })
        && let Some(earlier) = jobs.running(SAVING)
    {
        earlier.followers.push(Request { document: Some(entity), command: command.into() });
        return Ok(());
    }
    match command {
        SaveCommand::Save => match document.own_target() {
            Some(target) => sender.send(SaveCommand::To(target)),
            None => {
                sender.send(SaveCommand::Ask);
                document.reason_for_a_new_name().into_iter().for_each(|reason| sender.inform(reason));
            }
        },
        SaveCommand::Ask => {
            // What is saved is the generation that was on show when it was asked for.
            sender.send(Edit::Pause);
            sender.send(choose());
        }
        SaveCommand::To(target) => match document.hazard_of_saving_to(&target.path) {
            Some(hazard) => sender.send(confirm(target, &hazard)),
            None => sender.send(SaveCommand::Overwrite { target, keeps_copy: false }),
        },
        SaveCommand::Overwrite { target, keeps_copy } => {
            let pending = document.pending_save();
            let work = work::Save { pattern: pending.pattern.clone(), target: target.clone(), keeps_copy };
            sender.send(Job::doing(SAVING, work, move |outcome| {
                let (warnings, copy) = outcome?;
                Ok(SaveCommand::Finished { saved: Box::new(pending.saved_to(&target, warnings)), copy })
            }));
        }
        SaveCommand::Finished { saved, copy } => {
            document.mark_saved(&saved);
            for (other, mut document) in &mut documents {
                if other != entity {
                    document.mark_replaced(&saved.file);
                }
            }
            let aside = copy.map(|copy| format!(", and kept the old file as {}", printable_path(&copy)));
            sender.inform(format!("Saved {}{}", printable_path(&saved.file.path), aside.unwrap_or_default()));
            note_recent(&mut settings, RECENT_FILES, &saved.file.path);
            sender.warn_of(saved.warnings);
        }
    }
    Ok(())
}

/// A format's name and extensions, as the system's dialog lists them.
fn file_type(format: Format) -> (String, Vec<&'static str>) {
    let (initial, rest) = format.spec().title.split_at(1);
    let with_gzip = |extension: &&'static str| [*extension, &*format!("{extension}.gz").leak()];
    (initial.to_uppercase() + rest, format.spec().extensions.iter().flat_map(with_gzip).collect())
}

fn choose() -> ChooseFile {
    static TYPES: LazyLock<Vec<(String, Vec<&str>)>> = LazyLock::new(|| Format::writable().map(file_type).collect());
    static HINT: LazyLock<String> = LazyLock::new(|| format!("End it in {}", Target::endings()));
    let save_to =
        |path: PathBuf| Target::new(&path, None).map_or_else(AnyCommand::from, |target| SaveCommand::To(target).into());
    let mut choose = ChooseFile::new("Save the pattern", FileUse::Write, save_to);
    choose.request.types = TYPES.clone();
    choose.extension = Some("rle");
    choose.hint = HINT.as_str();
    choose.check = Box::new(|path| Target::new(path, None).and_then(|_| check_destination(path)));
    choose
}

fn confirm(target: Target, hazard: &Hazard) -> Dialog {
    let name = printable_name(&target.path);
    let (title, text) = match hazard {
        Hazard::ChangedOnDisk => {
            ("The file has changed", format!("Something else has written to “{name}” since it was opened here."))
        }
        Hazard::LeftBehind(things) => (
            "The file holds more than this pattern",
            format!("Saving over “{name}” would lose {}.", things.join(", and ")),
        ),
    };
    let overwrite = |keeps_copy| SaveCommand::Overwrite { target: target.clone(), keeps_copy }.into();
    let answers = vec![
        ("Keep a copy and save", overwrite(true)),
        ("Save as…", SaveCommand::Ask.into()),
        ("Overwrite", overwrite(false)),
    ];
    Dialog::choice(title, text, answers)
}
