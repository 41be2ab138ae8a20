//! Begins and ends the tour, and does a step for someone who would rather watch.

use bevy::prelude::{Entity, In, NextState, Query, Res, ResMut, State, With};

use super::Addressed;
use crate::app::command::{Edit, Sender, TourCommand};
use crate::app::document::Document;
use crate::app::storage::settings::Preferences;
use crate::app::tour::Tour;
use crate::editor::Origin;
use crate::editor::drawing::{Brush, Figure};
use crate::support::error::Result;

pub(super) fn apply(
    In((_, command)): Addressed<TourCommand>,
    documents: Query<Entity, With<Document>>,
    tour: Res<State<Tour>>,
    mut next: ResMut<NextState<Tour>>,
    mut preferences: ResMut<Preferences>,
    mut sender: Sender,
) -> Result<()> {
    match command {
        TourCommand::Welcome => next.set(Tour::Welcome),
        TourCommand::Begin => {
            preferences.settings.welcome_seen = true;
            preferences.settings.side_panel = false;
            next.set(Tour::DrawBlinker);
        }
        TourCommand::End => {
            preferences.settings.welcome_seen = true;
            next.set(Tour::Off);
            let origin = if matches!(tour.get(), Tour::ChangeRule | Tour::Done) { Origin::Soup } else { Origin::Work };
            for document in documents.iter() {
                sender.send_to(document, Edit::EndLesson(origin));
            }
        }
        TourCommand::ShowMe => match *tour.get() {
            step @ (Tour::DrawBlinker | Tour::DrawGlider) => {
                sender.send(Edit::Clear);
                for &cell in step.outline() {
                    sender.send(Edit::Draw(Figure::Line(cell, cell), Brush { state: 1, mirror: None }));
                }
            }
            Tour::RunBlinker | Tour::LaunchGlider => sender.send(Edit::Run),
            Tour::ChangeRule => sender.send(Edit::SetRule("B3/S234".parse()?)),
            Tour::Off | Tour::Welcome | Tour::Done => {}
        },
    }
    Ok(())
}
