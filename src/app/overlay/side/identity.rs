//! The page that says what a pattern is.

use bevy::prelude::{Entity, InMut, Local};
use bevy_egui::egui::{self, Color32, Rect, Sense, Ui, Vec2, ecolor::Hsva, vec2};

use crate::analysis::identify::Finding;
use crate::analysis::identify::periodic::PeriodMap;
use crate::app::actions;
use crate::app::command::{ClipboardCommand, Sender, TabCommand};
use crate::app::findings::Findings;
use crate::app::overlay::controls::Controls;
use crate::app::overlay::part::Shown;
use crate::app::overlay::widgets::{named, row};
use crate::support::text::{abbreviated, grouped};

const MAP_ROOM: Vec2 = vec2(200.0, 150.0);

/// The map of periods as a texture, with the revision and the part of the pattern that it is for.
type KeptMap = Option<((Entity, u64, Option<crate::Rect>), egui::TextureHandle)>;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    shown: Shown<(Entity, &Findings)>,
    mut kept_map: Local<KeptMap>,
    mut controls: Controls,
) {
    let (entity, findings) = *shown;
    let Some(identity) = &findings.identity else {
        *kept_map = None;
        ui.weak("Says what the selection is, or the whole pattern.");
        controls.button(ui, &actions::IDENTIFY, "Identify it");
        return;
    };
    let finding = &identity.finding;
    let subject = if identity.part.is_some() { "The selection" } else { "The whole pattern" };
    ui.weak(format!("{subject}, from generation {}", abbreviated(&identity.generation, 12)));
    ui.heading(finding.headline());
    details(ui, finding, &mut controls.sender);
    if let (Some(min), Some(max)) = (finding.min_rule, finding.max_rule) {
        row(ui, "Try it in", |ui| {
            for (title, end, rule) in [("Min. rule", "minimum", min), ("Max. rule", "maximum", max)] {
                let button = named(ui.button(title), &format!("Try the {end} rule"), None);
                if button.on_hover_text(format!("Run a copy in {rule}, in a new tab")).clicked() {
                    controls.send(TabCommand::TryRule(rule, identity.part));
                }
            }
        });
    }
    if let Some(map) = &finding.period_map {
        let subject = (entity, identity.revision, identity.part);
        kept_map.take_if(|(mapped, _)| *mapped != subject);
        let load = || ui.ctx().load_texture("periods", map_image(map), egui::TextureOptions::NEAREST);
        let (_, texture) = kept_map.get_or_insert_with(|| (subject, load()));
        row(ui, "Periods", |ui| ui.vertical(|ui| period_map(ui, map, texture)));
    }
}

fn details(ui: &mut Ui, finding: &Finding, sender: &mut Sender) {
    let table = egui::Grid::new("details").num_columns(2).min_col_width(68.0).min_row_height(17.0).spacing([8.0, 2.0]);
    table.show(ui, |ui| {
        for (label, value) in finding.details() {
            ui.weak(label);
            let text = egui::Label::new(&value).sense(Sense::CLICK);
            let text = if value.contains(' ') { text.wrap() } else { text.truncate() };
            if ui.add(text).on_hover_text("Click to copy").clicked() {
                sender.send(ClipboardCommand::Write { text: value, news: "Copied.".into(), cut: None });
            }
            ui.end_row();
        }
    });
}

/// Cells that never change are grey, and the others go round the hues.
fn period_colour(map: &PeriodMap, period: u64) -> Color32 {
    let changing = map.cells_by_period.keys().filter(|&&known| known > 1);
    match changing.clone().position(|&known| known == period) {
        Some(index) => Hsva::new(0.58 + index as f32 / changing.count() as f32, 0.8, 0.85, 1.0).into(),
        None => Color32::GRAY,
    }
}

/// A pixel for each cell, or for each square of cells in a large oscillator.
fn map_image(map: &PeriodMap) -> egui::ColorImage {
    let bounds = map.cells_by_period.values().filter_map(|cells| cells.bounds()).reduce(crate::Rect::union);
    let bounds = bounds.unwrap_or(crate::Rect::centred(1, 1));
    let shrink = bounds.width().max(bounds.height()).div_ceil(512);
    let size = [bounds.width(), bounds.height()].map(|side| side.div_ceil(shrink) as usize);
    let mut image = egui::ColorImage::filled(size, Color32::TRANSPARENT);
    for (&period, cells) in &map.cells_by_period {
        let ink = period_colour(map, period);
        for ((x, y), _) in cells.iter() {
            image[((x.abs_diff(bounds.left) / shrink) as usize, (y.abs_diff(bounds.top) / shrink) as usize)] = ink;
        }
    }
    image
}

fn period_map(ui: &mut Ui, map: &PeriodMap, texture: &egui::TextureHandle) {
    let scale = (MAP_ROOM / texture.size_vec2()).min_elem().min(12.0);
    let size = texture.size_vec2() * if scale >= 1.0 { scale.floor() } else { scale };
    ui.add(egui::Image::new((texture.id(), size)).alt_text("Each cell's period"));
    ui.horizontal_wrapped(|ui| {
        for (&period, cells) in &map.cells_by_period {
            let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 16.0), Sense::hover());
            ui.painter().rect_filled(
                Rect::from_center_size(swatch.center(), Vec2::splat(10.0)),
                2.0,
                period_colour(map, period),
            );
            ui.label(grouped(period)).on_hover_text(format!("{} cells", grouped(cells.population())));
        }
    });
}
