//! The windows that show what a pattern is, and what objects the universe holds.

use bevy_egui::egui::{self, Align2, Ui};

use super::widgets::{form, row, scrolling, window};
use crate::analysis::identify::{DEFAULT_GENERATIONS, Finding, identify};
use crate::analysis::inventory::Inventory;
use crate::app::desk::Desk;
use crate::text::{counted, grouped};

const SELECTION_BAR_HEIGHT: f32 = 44.0;

#[derive(Default)]
pub(super) struct Findings {
    identity: Option<(&'static str, Finding)>,
    /// With the kind of object that was last gone to, and which one of them.
    census: Option<(Inventory, Option<(usize, usize)>)>,
}

impl Findings {
    pub fn is_open(&self) -> bool {
        self.identity.is_some() || self.census.is_some()
    }

    /// Says whether any was open.
    pub fn close(&mut self) -> bool {
        self.identity.take().is_some() | self.census.take().is_some()
    }
}

impl Desk<'_> {
    pub fn identify(&mut self) {
        let (mut pattern, options) = (self.editor.selected_pattern(), self.editor.options());
        let is_part = pattern.population() < self.editor.pattern().population();
        if is_part {
            pattern.rule = pattern.rule.unbounded();
        }
        self.spawn(
            "Identifying",
            move |progress| identify(&pattern, DEFAULT_GENERATIONS, options, progress),
            move |desk, finding| {
                desk.overlay.findings.identity =
                    Some((if is_part { "The selection" } else { "The whole pattern" }, finding));
                Ok(())
            },
        );
    }

    /// Pauses, so that the objects stay where they were found.
    pub fn take_census(&mut self) {
        self.editor.pause();
        let pattern = self.editor.pattern().clone();
        self.spawn(
            "Counting objects",
            move |progress| Inventory::of(&pattern, progress),
            |desk, inventory| {
                desk.overlay.findings.census = Some((inventory, None));
                Ok(())
            },
        );
    }
}

pub(super) fn show(context: &egui::Context, canvas: egui::Rect, desk: &mut Desk) {
    // Both are often open while something is selected.
    let canvas = canvas.with_min_y(canvas.top() + SELECTION_BAR_HEIGHT);
    let mut open = true;
    if let Some((subject, finding)) = &desk.overlay.findings.identity {
        window("Identify", canvas, Align2::RIGHT_TOP, &mut open).show(context, |ui| identity(ui, subject, finding));
    }
    desk.overlay.findings.identity.take_if(|_| !open);
    if let Some((inventory, mut visited)) = desk.overlay.findings.census.take() {
        let mut open = true;
        window("Census", canvas, Align2::LEFT_TOP, &mut open)
            .show(context, |ui| census(ui, canvas, desk, &inventory, &mut visited));
        desk.overlay.findings.census = open.then_some((inventory, visited));
    }
}

fn identity(ui: &mut Ui, subject: &str, finding: &Finding) {
    ui.set_width(300.0);
    ui.weak(subject);
    ui.heading(finding.headline());
    form(ui, "finding", |ui| {
        for (label, value) in finding.details() {
            let text =
                if label == "apgcode" { egui::Label::new(&value).truncate() } else { egui::Label::new(&value).wrap() };
            if row(ui, label, |ui| ui.add(text.sense(egui::Sense::click())).on_hover_text("Click to copy").clicked()) {
                ui.ctx().copy_text(value);
            }
        }
    });
}

fn census(
    ui: &mut Ui,
    canvas: egui::Rect,
    desk: &mut Desk,
    inventory: &Inventory,
    visited: &mut Option<(usize, usize)>,
) {
    ui.set_width(250.0);
    let total: usize = inventory.kinds.iter().map(|kind| kind.places.len()).sum();
    ui.label(format!("{} at generation {}", counted(total, "object"), grouped(&inventory.generation)));
    if inventory.unsettled_cells > 0 {
        ui.weak(format!("Not counted: {} still active", counted(inventory.unsettled_cells, "cell")));
    }
    let theme = desk.preferences.look().theme;
    scrolling(canvas, 140.0).show(ui, |ui| {
        for (index, kind) in inventory.kinds.iter().enumerate() {
            let row =
                desk.overlay.thumbnails.object_row(ui, &kind.apgcode, kind.name, &grouped(kind.places.len()), theme);
            if row.on_hover_text(format!("{}\nClick to go to the next one", kind.apgcode)).clicked() {
                let next =
                    visited.filter(|&(last, _)| last == index).map_or(0, |(_, place)| (place + 1) % kind.places.len());
                *visited = Some((index, next));
                desk.editor.select(Some(kind.places[next]));
                desk.view.fit(Some(kind.places[next].grown(16)));
            }
        }
    });
}
