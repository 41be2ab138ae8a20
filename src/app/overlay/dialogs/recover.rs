//! Offers the work that a crash left behind.

use bevy_egui::egui::Ui;

use super::{Answer, answer, buttons};
use crate::app::desk::Desk;
use crate::app::storage::recovery::Work;
use crate::text::counted;

pub(super) fn show(ui: &mut Ui, desk: &Desk) -> Option<Answer> {
    let minutes = desk.recovery.orphans.first()?.age().map_or(0, |age| age.as_secs() / 60);
    let when = match minutes {
        0 => "a moment".into(),
        1..120 => counted(minutes, "minute"),
        120..2880 => counted(minutes / 60, "hour"),
        _ => counted(minutes / 1440, "day"),
    };
    ui.heading("Recover your work?");
    ui.label(format!(
        "Lifelike ended {when} ago with work that was not saved. If you cancel, it will be offered again next time."
    ));
    let recovers = buttons(ui, &["Recover", "Discard"])? == 0;
    answer(move |desk, _| {
        let slot = desk.recovery.orphans.remove(0);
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
