//! Identify, the census of a universe, and finding the copies of an object.

use bevy::prelude::{In, Query};

use super::Addressed;
use crate::analysis::identify::{DEFAULT_GENERATIONS, identify};
use crate::analysis::objects::copies::Copies;
use crate::analysis::objects::inventory::Inventory;
use crate::app::command::{AnalysisCommand, Edit, InterfaceCommand, Sender, ViewCommand};
use crate::app::document::Document;
use crate::app::findings::{Findings, Identity, Matches};
use crate::app::jobs::{JobKind, Jobs};
use crate::app::panels::Page;
use crate::app::view::Framing;
use crate::support::error::Result;

pub(super) fn apply(
    In((entity, command)): Addressed<AnalysisCommand>,
    mut documents: Query<(&Document, &mut Jobs, &mut Findings)>,
    mut sender: Sender,
) -> Result<()> {
    let Ok((document, mut jobs, mut findings)) = documents.get_mut(entity) else { return Ok(()) };
    let version = document.version();
    match command {
        AnalysisCommand::Identify => start_identifying(document, &mut jobs),
        AnalysisCommand::Identified(identity) => {
            findings.identity = Some(identity);
            sender.send(InterfaceCommand::ShowPage(Page::Identity));
        }
        // Both of these pause, so that the objects stay where they were found.
        AnalysisCommand::TakeCensus => {
            sender.send_to(entity, Edit::Pause);
            let pattern = document.pattern().clone();
            jobs.start(JobKind::Census, move |progress| {
                Ok(AnalysisCommand::Counted(Inventory::of(&pattern, progress)?, version))
            });
        }
        AnalysisCommand::FindCopies => {
            let pattern = document.pattern().clone();
            let object = pattern.cells.inside(document.selected_area()?);
            sender.send_to(entity, Edit::Pause);
            jobs.start(JobKind::FindCopies, move |progress| {
                let places = Copies::find(&pattern, &object, progress)?.places();
                Ok(AnalysisCommand::Found(Matches { places, version }))
            });
        }
        AnalysisCommand::Counted(inventory, version) => {
            findings.census = Some((inventory, version));
            sender.send(InterfaceCommand::ShowPage(Page::Census));
        }
        AnalysisCommand::Found(matches) => {
            findings.matches = Some(matches);
            sender.send(InterfaceCommand::ShowPage(Page::Copies));
        }
        AnalysisCommand::CloseMatches => {
            findings.matches = None;
            sender.send(InterfaceCommand::ClosePage(Page::Copies));
        }
        AnalysisCommand::Visit(place) => {
            sender.send_to(entity, Edit::Select(Some(place)));
            sender.send_to(entity, ViewCommand::Frame(Framing::fitting(Some(place.grown(16)))));
        }
    }
    Ok(())
}

fn start_identifying(document: &Document, jobs: &mut Jobs) {
    let mut pattern = document.selected_pattern();
    let mut part = None;
    if pattern.population() < document.pattern().population() {
        pattern.rule = pattern.rule.unbounded();
        part = document.selection();
    }
    let options = document.options();
    let revision = document.revision();
    jobs.start(JobKind::Identify, move |progress| {
        let finding = identify(&pattern, DEFAULT_GENERATIONS, options, progress)?;
        Ok(AnalysisCommand::Identified(Box::new(Identity { finding, part, generation: pattern.generation, revision })))
    });
}
