//! The script that is running, and what it has to say.

use std::time::Duration;

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{self, Ui};

use super::full_card;
use crate::app::command::{CancelCommand, Sender};
use crate::app::overlay::widgets::named;
use crate::app::scripts::Scripts;
use crate::app::scripts::console::shortened;
use crate::script::host::Message;

/// A quicker script gets no card, which would only flicker.
const NOTICEABLE: Duration = Duration::from_millis(150);
const LONGEST_TITLE: usize = 50;
const LONGEST_STATUS: usize = 500;

pub(super) fn show(InMut(ui): InMut<Ui>, scripts: Res<Scripts>, mut sender: Sender) {
    let Some(run) = &scripts.run else { return };
    if run.awaits_answer || run.started.elapsed() < NOTICEABLE {
        return;
    }
    full_card(ui, |ui| {
        let title = |ui: &mut Ui| ui.weak(format!("Running {}", shortened(&run.title, LONGEST_TITLE)));
        let stop = |ui: &mut Ui| named(ui.button("Stop"), "Stop the script", None).on_hover_text("Esc").clicked();
        let (_, is_stopped) = egui::Sides::new().shrink_left().truncate().show(ui, title, stop);
        if is_stopped {
            sender.send(CancelCommand::Latest);
        }
        let (text, ink) = match &run.status {
            Some(Message::Complaint(text)) => (text, ui.visuals().warn_fg_color),
            Some(Message::Status(text)) if !text.trim().is_empty() => (text, ui.visuals().text_color()),
            _ => return,
        };
        ui.colored_label(ink, shortened(text, LONGEST_STATUS));
    });
}
