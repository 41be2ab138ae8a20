//! Shows and hides parts of the interface, and raises questions.

use bevy::prelude::{In, Query, Res, ResMut};

use super::Addressed;
use crate::app::command::{InterfaceCommand, Sender, ViewCommand};
use crate::app::document::Document;
use crate::app::panels::{Destination, Page, Panel, Panels};
use crate::app::questions::{Question, Questions};
use crate::app::storage::settings::Preferences;
use crate::app::tools::Pointer;
use crate::app::view::{Canvas, View};
use crate::support::error::Result;

/// In the window's logical pixels. Explain zooms in from cells that are smaller than this.
const LEAST_EXPLAINED_CELL: f64 = 20.0;
const COMFORTABLE_CELL: f64 = 28.0;

pub(super) fn apply(
    In((entity, command)): Addressed<InterfaceCommand>,
    mut panels: ResMut<Panels>,
    mut preferences: ResMut<Preferences>,
    documents: Query<(&Document, &View)>,
    canvas: Res<Canvas>,
    mut sender: Sender,
) -> Result<()> {
    match command {
        InterfaceCommand::Toggle(panel) => {
            let opens = !panels.is_open(panel);
            panels.set(panel, opens);
            let is_far = documents.get(entity).is_ok_and(|(document, view)| {
                let has_counts = document.pattern().rule.life_like().is_some();
                has_counts && canvas.cell_size(&view.viewport) < LEAST_EXPLAINED_CELL
            });
            match panel {
                Panel::Explain if opens && is_far => sender.send_to(entity, ViewCommand::ZoomTo(COMFORTABLE_CELL)),
                Panel::Keys => panels.rebinding = None,
                _ => {}
            }
        }
        InterfaceCommand::Close(panel) => {
            panels.set(panel, false);
            panels.rebinding = None;
        }
        InterfaceCommand::TogglePage(page) if preferences.settings.side_panel && panels.page == page => {
            preferences.settings.side_panel = false;
        }
        InterfaceCommand::TogglePage(page) | InterfaceCommand::ShowPage(page) => {
            panels.page = page;
            if page.is_visitor() {
                panels.visitor = Some(page);
            }
            panels.set(Panel::Presentation, false);
            preferences.settings.side_panel = true;
        }
        InterfaceCommand::ClosePage(page) => {
            panels.visitor.take_if(|visitor| *visitor == page);
            if panels.page == page {
                panels.page = Page::Settings;
                preferences.settings.side_panel = false;
            }
        }
        InterfaceCommand::GoTo(spot) => {
            panels.wanted = Some(spot);
            panels.set(Panel::Presentation, false);
            match spot {
                Destination::PatternSearch => sender.send(InterfaceCommand::ShowPage(Page::Patterns)),
                Destination::Section(_) | Destination::RuleText => {
                    sender.send(InterfaceCommand::ShowPage(Page::Settings))
                }
                Destination::Console => panels.set(Panel::Console, true),
                Destination::Menus | Destination::Controls => {}
            }
        }
        InterfaceCommand::Rebind(action) => panels.rebinding = action,
    }
    Ok(())
}

pub(super) fn ask(
    In((entity, question)): Addressed<Question>,
    mut questions: ResMut<Questions>,
    mut pointer: ResMut<Pointer>,
) -> Result<()> {
    pointer.drag = None;
    questions.ask(entity, question);
    Ok(())
}
