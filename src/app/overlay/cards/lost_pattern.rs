//! An arrow at the edge of the board, towards a pattern that has left the view.

use bevy::prelude::{DetectChanges, InMut, Local, Res};
use bevy_egui::egui::{self, Align2, Sense, Stroke, Ui, Vec2, vec2};

use crate::app::command::{Sender, ViewCommand};
use crate::app::grid::Grid;
use crate::app::overlay::part::Shown;
use crate::app::overlay::style::ink_on;
use crate::app::overlay::widgets::named;
use crate::app::view::{Canvas, View};
use crate::support::geometry::Rect;

const RADIUS: f32 = 17.0;
const LABEL: &str = "Back to the pattern";

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    grid: Res<Grid>,
    view: Shown<&View>,
    canvas: Res<Canvas>,
    mut bounds: Local<Option<Rect>>,
    mut sender: Sender,
) {
    if grid.is_changed() {
        *bounds = grid.front.pattern.bounds();
    }
    let Some(bounds) = *bounds else { return };
    if bounds.intersection(canvas.cells(&view.viewport)).is_some() {
        return;
    }
    let [x, y] = view.viewport.screen_from_cell(bounds.centre());
    let [middle_x, middle_y] = canvas.centre();
    let direction = Vec2::angled((y - middle_y).atan2(x - middle_x) as f32);
    let room = ui.available_rect_before_wrap().shrink(RADIUS + 10.0);
    let distance = (room.size() / 2.0 / direction.abs().max(Vec2::splat(1e-6))).min_elem();
    let arrow =
        egui::Area::new("lost".into()).pivot(Align2::CENTER_CENTER).fixed_pos(room.center() + direction * distance);
    arrow.fade_in(false).show(ui.ctx(), |ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(2.0 * RADIUS, 2.0 * RADIUS), Sense::click());
        let fill = ui.visuals().hyperlink_color;
        let stroke = Stroke::new(2.0, ink_on(fill));
        let tip = rect.center() + direction * 8.0;
        let barb = direction.rot90() * 6.0;
        ui.painter().circle_filled(rect.center(), RADIUS, fill);
        ui.painter().line_segment([rect.center() - direction * 8.0, tip], stroke);
        ui.painter().line(vec![tip - direction * 7.0 + barb, tip, tip - direction * 7.0 - barb], stroke);
        if named(response, LABEL, None).on_hover_text(LABEL).clicked() {
            sender.send(ViewCommand::FindPattern);
        }
    });
}
