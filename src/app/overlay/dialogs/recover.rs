//! Offers the work that a crash left behind.

use bevy_egui::egui::Ui;

use super::{Answer, answer, buttons};
use crate::app::desk::Desk;
use crate::app::storage::recovery::Work;
use crate::text::counted;

pub(super) fn show(ui: &mut Ui, desk: &Desk) -> Option<Answer> {
    let orphan = desk.recovery.orphans.first()?;
    let minutes = orphan.slot.age().map_or(0, |age| age.as_secs() / 60);
    let when = match minutes {
        0 => "a moment".into(),
        1..120 => counted(minutes, "minute"),
        120..2880 => counted(minutes / 60, "hour"),
        _ => counted(minutes / 1440, "day"),
    };
    let work = orphan.title.as_ref().map_or("an untitled pattern".into(), |title| format!("“{title}”"));
    ui.heading("Recover your work?");
    ui.label(format!(
        "Lifelike ended {when} ago with unsaved work on {work}. If you cancel, it will be offered again next time."
    ));
    let recovers = buttons(ui, &["Recover", "Discard"])? == 0;
    answer(move |desk, _| {
        let slot = desk.recovery.orphans.remove(0).slot;
        if !recovers {
            slot.discard();
            return Ok(());
        }
        desk.recovery.orphans.clear();
        let file = slot.file.clone();
        desk.spawn(
            "Opening",
            move |_| Work::read(&file),
            move |desk, Work { start, present, path }| {
                desk.editor.recover(start, present, path)?;
                desk.recovery.adopt(slot);
                let extent = desk.editor.pattern().extent();
                desk.view.fit(extent);
                Ok(())
            },
        );
        Ok(())
    })
}
