//! The isotropic rule editor: every arrangement of neighbours as a small picture to toggle.

use bevy_egui::egui::{self, Align2, Rect, Sense, Ui, vec2};

use super::rule_section::{toggled, try_rule};
use super::widgets::{error_label, scrolling, window};
use crate::app::desk::Desk;
use crate::rule::hensel::{Class, classes_with, picture_of};
use crate::rule::table::square;
use crate::rule::{CENTRE, Rule, Table};

const DOT: f32 = 7.0;

pub(super) fn show(context: &egui::Context, canvas: Rect, desk: &mut Desk) {
    let (mut open, before) = (desk.overlay.rule_editor, desk.editor.pattern().rule);
    let mut table = before.table;
    window("Arrangements", canvas, Align2::LEFT_TOP, &mut open).show(context, |ui| {
        ui.set_width(440.0);
        if !before.is_isotropic() {
            ui.label("These pictures are for rules on all eight neighbours that treat every direction alike.");
            return;
        }
        let id = ui.id().with("centre");
        let mut centre = ui.data(|data| data.get_temp(id)).unwrap_or(0);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut centre, 0, "Birth");
            ui.selectable_value(&mut centre, CENTRE, "Survival");
            ui.add(egui::Label::new(egui::RichText::new(before.to_string()).weak()).truncate());
        });
        ui.data_mut(|data| data.insert_temp(id, centre));
        ui.weak("A picture stands for its rotations and reflections too. Click to switch it.");
        error_label(ui, desk.overlay.rule_error.as_ref());
        scrolling(canvas, 150.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            for count in 0..=8 {
                ui.horizontal(|ui| {
                    ui.add_sized([14.0, 40.0], egui::Label::new(count.to_string()));
                    classes_with(count).for_each(|class| picture(ui, class, centre, &mut table));
                });
            }
        });
    });
    desk.overlay.rule_editor = open;
    if table != before.table {
        try_rule(desk, Ok(Rule { table, ..before }));
    }
}

fn picture(ui: &mut Ui, class: Class, centre: usize, table: &mut Table) {
    let (rect, response) = ui.allocate_exact_size(vec2(29.0, 41.0), Sense::click());
    let is_on = table.holds(class.picture | centre);
    let (visuals, painter) = (ui.style().interact_selectable(&response, is_on), ui.painter());
    painter.rect_filled(rect, 4.0, visuals.bg_fill);
    for ((x, y), bit) in square() {
        let dot = Rect::from_center_size(
            rect.center_top() + vec2(x as f32, y as f32 + 2.1) * DOT,
            egui::Vec2::splat(DOT - 1.0),
        );
        let is_alive = (class.picture | centre) & bit != 0;
        painter.rect_filled(dot, 1.0, if is_alive { visuals.text_color() } else { ui.visuals().extreme_bg_color });
    }
    let letter = class.letter.map(String::from).unwrap_or_default();
    painter.text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        &letter,
        egui::TextStyle::Small.resolve(ui.style()),
        visuals.text_color(),
    );
    if response.on_hover_text(format!("{}{}{letter}", if centre == 0 { 'B' } else { 'S' }, class.count)).clicked() {
        *table =
            toggled(*table, Table::from_fn(|cells| cells & CENTRE == centre && picture_of(cells) == class.picture));
    }
}
