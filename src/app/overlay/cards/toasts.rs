//! Notices, and work in progress.

use std::time::Duration;

use bevy::prelude::{Entity, InMut, Query, ResMut};
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icons;

use super::full_card;
use crate::app::actions;
use crate::app::command::{CancelCommand, Edit, Sender};
use crate::app::document::Document;
use crate::app::jobs::Jobs;
use crate::app::notices::{Announcement, Offer, Toasts};
use crate::app::overlay::widgets::{named, small_icon, with_quotation_marks};
use crate::editor::Notice;
use crate::support::text::abbreviated;

const MOST_SHOWN: usize = 3;
/// Quicker work gets no progress bar, which would only flicker.
const NOTICEABLE: Duration = Duration::from_millis(250);

pub(super) fn notices(InMut(ui): InMut<Ui>, mut toasts: ResMut<Toasts>, mut sender: Sender) {
    let latest_error = toasts.0.iter().rposition(|toast| matches!(toast.announcement.notice, Notice::Error(_)));
    let mut dismissed = None;
    for (index, toast) in toasts.0.iter().enumerate() {
        // An error never waits behind a queue of warnings.
        let is_shown = index < MOST_SHOWN || Some(index) == latest_error;
        if !is_shown {
            continue;
        }
        let is_dismissed = full_card(ui, |ui| notice(ui, &toast.announcement, &mut sender));
        if is_dismissed {
            dismissed = Some(index);
        }
    }
    if let Some(index) = dismissed {
        toasts.0.remove(index);
    }
}

/// Says whether it was dismissed.
fn notice(ui: &mut Ui, announcement: &Announcement, sender: &mut Sender) -> bool {
    let (text, ink) = match &announcement.notice {
        Notice::Info(text) => (text, ui.visuals().text_color()),
        Notice::Warning(text) => (text, ui.visuals().warn_fg_color),
        Notice::Error(text) => (text, ui.visuals().error_fg_color),
    };
    let buttons = |ui: &mut Ui| {
        let is_dismissed = small_icon(ui, icons::X, "Dismiss");
        let Some(offer) = announcement.offer else { return is_dismissed };
        let (label, action) = match offer {
            Offer::Undo => ("Undo", actions::UNDO),
            Offer::ReopenTab => ("Reopen", actions::REOPEN_TAB),
            Offer::ReopenLastTabs => ("Reopen", actions::LAST_FILES),
        };
        let is_taken = ui.button(label).clicked();
        if is_taken {
            sender.send((action.command)());
        }
        is_dismissed || is_taken
    };
    let words = |ui: &mut Ui| ui.colored_label(ink, with_quotation_marks(text));
    let (_, is_dismissed) = egui::Sides::new().shrink_left().wrap().show(ui, words, buttons);
    is_dismissed
}

pub(super) fn progress(InMut(ui): InMut<Ui>, documents: Query<(Entity, &Document, &Jobs)>, mut sender: Sender) {
    for (entity, document, jobs) in &documents {
        for job in &jobs.0 {
            if job.started.elapsed() <= NOTICEABLE {
                continue;
            }
            let is_cancelled = progress_card(ui, job.kind.title(), job.fraction_done());
            if is_cancelled {
                sender.send_to(entity, CancelCommand::Job(job.number));
            }
        }
        if let Some((goal, fraction)) = document.slow_step() {
            let is_cancelled = progress_card(ui, &format!("Going to generation {}", abbreviated(goal, 15)), fraction);
            if is_cancelled {
                sender.send_to(entity, Edit::Pause);
            }
        }
    }
}

/// Says whether it was cancelled.
fn progress_card(ui: &mut Ui, title: &str, fraction: f32) -> bool {
    full_card(ui, |ui| {
        let cancel =
            |ui: &mut Ui| named(ui.button("Cancel"), &format!("Cancel {}", title.to_lowercase()), None).clicked();
        let (_, is_cancelled) = egui::Sides::new().show(ui, |ui| ui.label(format!("{title}…")), cancel);
        ui.add(egui::ProgressBar::new(fraction).desired_height(5.0));
        is_cancelled
    })
}
