//! Opening files. Each is read by a job of its own, which no other command cancels.

use crate::app::shell::prelude::*;
use crate::editor::file::FileLink;
use crate::format::{self, Opened, Target};
use crate::support::disk::FileStamp;
use crate::support::error::Remedy;

pub fn choose() -> ChooseFile {
    let mut choose = ChooseFile::to_open();
    let extensions = [&format::EXTENSIONS[..], &["rule", "gz", "zip"]].concat();
    choose.request.types = vec![("Patterns".into(), extensions), ("All files".into(), vec!["*"])];
    choose
}

pub fn open(
    In(Open(paths)): In<Open>,
    documents: Query<(Entity, &Document), Without<Closed>>,
    mut sender: Sender,
) -> Result<()> {
    let is_rule = |path: &Path| path.to_str().and_then(format::rule_path).is_some();
    let has_pattern = paths.iter().any(|path| !is_rule(path));
    for path in paths {
        // A zip may hold other patterns than the one that is open.
        let holds_it =
            |file: &FileLink| file.is_at(&path) && !file.has_changed_on_disk() && Target::new(&path, None).is_ok();
        if let Some((open, _)) = documents.iter().find(|(_, document)| document.file().is_some_and(holds_it)) {
            sender.send_to(open, TabCommand::Show);
        } else if format::is_script(&path) {
            // Where scripts run, their feature has taken it.
            sender.send(Error::unsupported("Scripts need the desktop app, built with Lua."));
        } else {
            sender.send(OpenEntry { path, entry: None, no_script: false, keeps_rule: has_pattern });
        }
    }
    Ok(())
}

/// Reads one file, or one entry of a zip.
#[derive(Clone)]
pub struct OpenEntry {
    path: PathBuf,
    entry: Option<String>,
    /// Leaves out the commands in the file that would change its cells.
    no_script: bool,
    /// A rule that comes with a pattern is for that, and not for the tab on show.
    keeps_rule: bool,
}

impl Command for OpenEntry {}

pub fn open_entry(In(file): In<OpenEntry>, mut sender: Sender) -> Result<()> {
    let stamp = FileStamp::of(&file.path);
    let source = work::Source::File { path: file.path.clone(), entry: file.entry.clone(), no_script: file.no_script };
    sender.send(Job::doing(JobKind::Open, work::Read::new(source), move |outcome| match outcome {
        Err(error) if error.remedy() == Some(Remedy::SkipScript) && !file.no_script => {
            let cause = with_quotation_marks(&error.to_string());
            let text = format!("{cause}\nWithout its script, the pattern may not run as its author meant.");
            let answer = ("Open the cells", OpenEntry { no_script: true, ..file }.into());
            Ok(Dialog::choice("Open only the cells?", text, vec![answer]).into())
        }
        outcome => outcome.map(|opened| take_up(file, stamp, opened)),
    }));
    Ok(())
}

fn take_up(file: OpenEntry, stamp: Option<FileStamp>, opened: Opened) -> AnyCommand {
    match opened {
        Opened::Choice(entries) => which_entry(file, entries).into(),
        Opened::Rule(rule) => {
            #[cfg(target_family = "wasm")]
            crate::support::disk::keep(&file.path);
            format::remember_rule(rule, Some(&file.path));
            if file.keeps_rule {
                Notice::Info(format!("Read the rule {rule}.")).into()
            } else {
                TakeUpRule(rule).into()
            }
        }
        Opened::Pattern(loaded) => Arrival::of_file(file.path, stamp, *loaded).into(),
    }
}

fn which_entry(zip: OpenEntry, entries: Vec<String>) -> Dialog {
    Dialog::new(move |ui, _| {
        ui.heading(format!("Which pattern of “{}”?", printable_name(&zip.path)));
        let mut chosen = None;
        let list = egui::ScrollArea::vertical().max_height(260.0).auto_shrink([false, true]);
        list.show_rows(ui, 24.0, entries.len(), |ui, rows| {
            for entry in &entries[rows] {
                let button =
                    egui::Button::new((printable(entry), egui::Atom::grow())).frame_when_inactive(false).truncate();
                if ui.add(button.min_size(egui::vec2(ui.available_width(), 24.0))).clicked() {
                    chosen = Some(OpenEntry { entry: Some(entry.clone()), ..zip.clone() }.into());
                }
            }
        });
        buttons(ui, &[]);
        chosen
    })
}
