//! The mode that explains: each cell's count of neighbours, its fate, and a sentence on the one under the pointer.

use bevy_egui::egui::{self, Align2, FontId, Stroke, StrokeKind, Ui};

use super::marks::Canvas;
use super::style::colour;
use crate::analysis::fate::{Change, Fate, fates};
use crate::app::desk::Desk;
use crate::geometry::Rect;

/// In the window's logical pixels. Digits do not fit in smaller cells.
const LEAST_CELL: f64 = 13.0;
const COMFORTABLE_CELL: f64 = 28.0;

impl Desk<'_> {
    pub fn toggle_teaching(&mut self) {
        self.tools.teaching ^= true;
        if self.tools.teaching && self.view.cell_size() < 1.5 * LEAST_CELL {
            let factor = COMFORTABLE_CELL / self.view.cell_size();
            self.view.zoom(factor, None);
        }
    }
}

/// Births are rings and deaths are frames, so that the two differ by more than colour.
pub(super) fn paint(canvas: &Canvas, desk: &Desk) {
    if desk.view.cell_size() < LEAST_CELL {
        return;
    }
    let colours = desk.preferences.look().theme.colours();
    let side = canvas.viewport.scale as f32 / canvas.pixels_per_point;
    // Each size of a font is rasterised anew, so a smooth zoom goes through only a few.
    let (font, width) = (FontId::proportional(((side * 0.28).round() * 2.0).min(40.0)), (side / 11.0).max(1.5));
    let faint = canvas.painter.ctx().global_style().visuals.weak_text_color();
    for (cell, fate) in
        fates(&desk.editor.shown(), canvas.visible).filter(|(_, fate)| fate.state != 0 || fate.neighbours > 0)
    {
        let square = canvas.square(cell);
        let ink = match fate.change() {
            Change::Born => {
                canvas.painter.circle_stroke(square.center(), 0.4 * side, Stroke::new(width, colour(colours.birth)));
                colour(colours.birth)
            }
            Change::Dies => {
                canvas.painter.rect_stroke(
                    square,
                    0.0,
                    Stroke::new(1.5 * width, colour(colours.death)),
                    StrokeKind::Inside,
                );
                colour(colours.background)
            }
            Change::Survives => colour(colours.background),
            Change::StaysDead | Change::Fades => faint,
        };
        canvas.painter.text(square.center(), Align2::CENTER_CENTER, fate.neighbours, font.clone(), ink);
    }
}

/// The legend, and the sentence.
pub(super) fn explain(ui: &mut Ui, desk: &Desk) {
    let (pattern, colours) = (desk.editor.pattern(), desk.preferences.look().theme.colours());
    let hovered: Option<Fate> =
        desk.tools.hovered.and_then(|cell| fates(pattern, Rect::spanning(cell, cell)).next()).map(|(_, fate)| fate);
    ui.label(
        egui::RichText::new(
            hovered
                .map_or("Point at a cell to see what will become of it.".into(), |fate| fate.sentence(&pattern.rule)),
        )
        .strong(),
    );
    if desk.view.cell_size() < LEAST_CELL {
        ui.weak("Zoom in to see each cell's count of live neighbours.");
        return;
    }
    ui.horizontal_wrapped(|ui| {
        let swatch = |ui: &mut Ui| ui.allocate_exact_size(egui::Vec2::splat(12.0), egui::Sense::hover()).0;
        let ring = swatch(ui);
        ui.painter().circle_stroke(ring.center(), 5.0, Stroke::new(2.0, colour(colours.birth)));
        ui.weak("will be born  ");
        let frame = swatch(ui);
        ui.painter().rect_stroke(frame, 0.0, Stroke::new(2.0, colour(colours.death)), StrokeKind::Inside);
        ui.weak("will die    Digits count live neighbours.");
    });
}
