//! Backs out of a job, or of whatever was begun last.

use bevy::prelude::{In, Query, Res, ResMut, State};

use super::Addressed;
use crate::app::command::{
    AnalysisCommand, CancelCommand, Command, Edit, InterfaceCommand, LeaveCommand, Sender, TourCommand,
};
use crate::app::document::Document;
use crate::app::findings::Findings;
use crate::app::jobs::{JobKind, Jobs};
use crate::app::panels::{Panel, Panels};
use crate::app::storage::settings::Preferences;
use crate::app::tools::Pointer;
use crate::app::tour::Tour;
use crate::editor::Notice;
use crate::support::error::Result;

pub(super) fn apply(
    In((entity, command)): Addressed<CancelCommand>,
    mut documents: Query<(&Document, &mut Jobs, &Findings)>,
    panels: Res<Panels>,
    preferences: Res<Preferences>,
    tour: Res<State<Tour>>,
    mut pointer: ResMut<Pointer>,
    mut sender: Sender,
) -> Result<()> {
    let Ok((document, mut jobs, findings)) = documents.get_mut(entity) else { return Ok(()) };
    let job = match command {
        CancelCommand::Job(number) => jobs.0.iter().position(|job| job.number == number),
        CancelCommand::Latest => jobs.0.iter().rposition(|job| job.kind.ends_on_escape()),
    };
    if let Some(index) = job {
        let kind = jobs.0.remove(index).kind;
        match kind {
            JobKind::Save | JobKind::Export => sender.inform(format!("{} was cancelled.", kind.title())),
            JobKind::ChooseFile { .. } => {
                let warning = "Close the file dialog. Whatever is chosen in it now has no effect.";
                sender.send(Notice::Warning(warning.into()));
            }
            _ => {}
        }
        sender.send(LeaveCommand::Stay);
    } else if let CancelCommand::Latest = command {
        if pointer.sketch().is_some() || document.floating().is_some() {
            pointer.let_go();
            sender.send_to(entity, Edit::DropFloating);
        } else if let Some(way_out) = way_out(document, findings, &panels, preferences.settings.side_panel, *tour.get())
        {
            sender.send_to(entity, way_out);
        }
    }
    Ok(())
}

fn way_out(
    document: &Document,
    findings: &Findings,
    panels: &Panels,
    has_side_panel: bool,
    tour: Tour,
) -> Option<Command> {
    let close = |panel| Some(InterfaceCommand::Close(panel).into());
    if document.slow_step().is_some() {
        Some(Edit::Pause.into())
    } else if panels.is_open(Panel::Presentation) {
        close(Panel::Presentation)
    } else if let Some(window) = panels.top_window() {
        close(window)
    } else if findings.matches.is_some() {
        Some(AnalysisCommand::CloseMatches.into())
    } else if has_side_panel && panels.page.is_visitor() {
        Some(InterfaceCommand::ClosePage(panels.page).into())
    } else if tour != Tour::Off {
        Some(TourCommand::End.into())
    } else if document.is_active() {
        Some(Edit::Pause.into())
    } else if document.selection().is_some() {
        Some(Edit::Select(None).into())
    } else {
        close(Panel::FullScreen)
    }
}
