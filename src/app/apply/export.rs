//! Writing pictures, the chart and results.

use bevy::prelude::{In, Query};

use super::Addressed;
use crate::app::command::{ChooseCommand, ExportCommand, Sender};
use crate::app::document::Document;
use crate::app::file_dialog::FilePurpose;
use crate::app::jobs::{JobKind, Jobs};
use crate::editor::Notice;
use crate::support::disk::write_atomically;
use crate::support::error::{Error, Result};
use crate::support::text::printable_path;
use crate::view::export::Export;

pub(super) fn apply(
    In((entity, command)): Addressed<ExportCommand>,
    mut documents: Query<(&Document, &mut Jobs)>,
    mut sender: Sender,
) -> Result<()> {
    let Ok((document, mut jobs)) = documents.get_mut(entity) else { return Ok(()) };
    let news = |path| Notice::Info(format!("Saved {}", printable_path(path)));
    match command {
        ExportCommand::Chart => {
            let mut contents = Vec::new();
            document.chart.write_csv(&mut contents)?;
            sender.send_to(entity, ChooseCommand::Ask(FilePurpose::Text { contents, extension: "csv" }));
        }
        ExportCommand::Picture { path, of, style } => {
            let export = Export::new(&path, *style)?;
            let options = document.options();
            let news = news(&path);
            jobs.start(JobKind::Export, move |progress| {
                export.write(&of, options, progress)?;
                Ok(news)
            });
        }
        ExportCommand::Text { path, contents } => {
            let news = news(&path);
            jobs.start(JobKind::Export, move |_| {
                write_atomically(&path, |file| file.write_all(&contents).map_err(Error::io))?;
                Ok(news)
            });
        }
    }
    Ok(())
}
