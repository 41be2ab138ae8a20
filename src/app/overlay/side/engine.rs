//! The size of a step, and the engine that computes it.

use bevy::prelude::InMut;
use bevy_egui::egui::Ui;
use num_bigint::BigUint;

use crate::app::command::{Edit, Sender};
use crate::app::document::Document;
use crate::app::overlay::part::Shown;
use crate::app::overlay::widgets::{picker, row};
use crate::editor::pace::HIGHEST_STEP_POWER;
use crate::engine::EngineKind;
use crate::support::text::{abbreviated, counted};

const ENGINES: [(EngineKind, &str); 5] = [
    (EngineKind::Auto, "Whichever is faster"),
    (EngineKind::Tiled, "Tiles, for chaos"),
    (EngineKind::Hashlife, "HashLife, for regular patterns"),
    (EngineKind::Streamlife, "StreamLife, for glider streams"),
    (EngineKind::Reference, "Reference, plain and slow"),
];

pub(super) fn show(InMut(ui): InMut<Ui>, document: Shown<&Document>, mut sender: Sender) {
    let spelled =
        |power: u32| if power <= 13 { counted(1u32 << power, "generation") } else { format!("2^{power} generations") };
    let step = document.pace.step_size();
    row(ui, "Step", |ui| {
        let list = picker(ui, "step", &document.pace.spelled_step()).show_ui(ui, |ui| {
            for power in 0..=HIGHEST_STEP_POWER {
                if ui.selectable_label(step == BigUint::from(1u8) << power, spelled(power)).clicked() {
                    sender.send(Edit::SetStepPower(power));
                }
            }
        });
        list.response.on_hover_text("Speed is so many of these steps a second");
    });
    let chosen = document.options().engine;
    let title = ENGINES.iter().find(|(kind, _)| *kind == chosen).map_or("", |(_, title)| title);
    row(ui, "Engine", |ui| {
        picker(ui, "engine", title).show_ui(ui, |ui| {
            for (kind, title) in ENGINES {
                if ui.selectable_label(kind == chosen, title).clicked() {
                    sender.send(Edit::SetEngine(kind));
                }
            }
        });
    });
    let rate = match document.rate() {
        None => "paused".into(),
        Some(rate @ ..10.0) => format!("{rate:.1} gen/s"),
        Some(rate) => format!("{} gen/s", abbreviated(format!("{rate:.0}"), 9)),
    };
    row(ui, "Now", |ui| ui.label(format!("{}, {rate}", document.engine_name())));
}
