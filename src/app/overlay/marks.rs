//! Lines over the cells: the grid, the boundary and its joins, the selection and the pointer's cell.

use bevy_egui::egui::{self, Color32, CursorIcon, Painter, Pos2, Shape, Stroke, Ui, pos2};

use super::style::colour;
use super::teaching;
use crate::app::desk::Desk;
use crate::app::pointer::Tool;
use crate::geometry::{Position, Rect};
use crate::rule::Topology;
use crate::rule::topology::{Edges, Surface};
use crate::view::theme::{Colours, GRID_LINE};
use crate::view::viewport::Viewport;

/// Paints in cell space.
pub(super) struct Canvas<'a> {
    pub painter: &'a Painter,
    pub viewport: &'a Viewport,
    pub pixels_per_point: f32,
    /// A little more than is in view. Anything larger is cut to this first, so that floats stay exact.
    pub visible: Rect,
}

impl Canvas<'_> {
    /// The top left corner of a cell, moved by so many cells on the screen.
    pub fn point(&self, cell: Position, across: f64, down: f64) -> Pos2 {
        let [x, y] = self.viewport.screen_from_cell(cell);
        pos2((x + across * self.viewport.scale).round() as f32, (y + down * self.viewport.scale).round() as f32)
            / self.pixels_per_point
    }

    pub fn square(&self, cell: Position) -> egui::Rect {
        egui::Rect::from_min_max(self.point(cell, 0.0, 0.0), self.point(cell, 1.0, 1.0))
    }

    /// Clockwise from the top left. With offset rows this is a parallelogram.
    fn corners(&self, rect: Rect) -> [Pos2; 4] {
        let Rect { left, top, right, bottom } = rect;
        [
            self.point((left, top), 0.0, 0.0),
            self.point((right, top), 1.0, 0.0),
            self.point((right, bottom), 1.0, 1.0),
            self.point((left, bottom), 0.0, 1.0),
        ]
    }

    fn outline(&self, rect: Rect, fill: Color32, stroke: Stroke) {
        if let Some(part) = rect.intersection(self.visible) {
            let corners = self.corners(part);
            if corners[0].distance(corners[2]) < 4.0 {
                self.painter.circle_stroke(corners[0], 3.0, stroke);
            } else {
                self.painter.add(Shape::convex_polygon(corners.into(), fill, stroke));
            }
        }
    }

    /// One pixel wide, on the first pixels of each cell, as in exported pictures.
    fn grid_lines(&self, within: Rect, ink: Color32) {
        let Some(area) = within.intersection(self.visible) else { return };
        let mut mesh = egui::Mesh::default();
        let pixel = 1.0 / self.pixels_per_point;
        let mut vertical = |x, top, bottom| {
            let far = self.point((x, bottom), 0.0, 1.0) + egui::vec2(pixel, 0.0);
            mesh.add_colored_rect(egui::Rect::from_min_max(self.point((x, top), 0.0, 0.0), far), ink);
        };
        if !self.viewport.is_hexagonal() {
            (area.left..=area.right).for_each(|x| vertical(x, area.top, area.bottom));
        } else if self.viewport.scale >= 12.0 {
            area.positions().for_each(|(x, y)| vertical(x, y, y));
        }
        for y in area.top..=area.bottom {
            let far = self.point((area.right, y), 1.0, 0.0) + egui::vec2(0.0, pixel);
            mesh.add_colored_rect(egui::Rect::from_min_max(self.point((area.left, y), 0.0, 0.0), far), ink);
        }
        self.painter.add(mesh);
    }

    /// Edges that are joined carry the same arrows, as in a topologist's diagram: glue them so that the arrows agree.
    fn boundary(&self, grid: Topology, colours: &Colours) {
        let Some(part) = grid.extent().intersection(self.visible) else { return };
        let [top_left, top_right, bottom_right, bottom_left] = self.corners(part);
        let twisted = |edges| {
            matches!(grid.surface, Surface::Cross)
                || matches!(grid.surface, Surface::Klein { twisted, .. } if twisted == edges)
        };
        let shift = |edges| match grid.surface {
            Surface::Torus { shift: Some((shifted, by)) } if shifted == edges => format!("{by:+}"),
            Surface::Klein { twisted, shifted: true } if twisted == edges => "+1".into(),
            _ => String::new(),
        };
        let pairs = if grid.surface == Surface::Sphere { [1, 2, 1, 2] } else { [1, 1, 2, 2] };
        let sides = [
            (top_left, top_right, false, String::new()),
            (bottom_left, bottom_right, twisted(Edges::TopAndBottom), shift(Edges::TopAndBottom)),
            (top_left, bottom_left, false, String::new()),
            (top_right, bottom_right, twisted(Edges::LeftAndRight), shift(Edges::LeftAndRight)),
        ];
        for ((from, to, reversed, label), arrows) in sides.into_iter().zip(pairs) {
            let ink = colour(if !grid.joins_edges() {
                [128; 3]
            } else if arrows == 1 {
                colours.accent
            } else {
                colours.death
            });
            let stroke = Stroke::new(2.0, ink);
            self.painter.line_segment([from, to], stroke);
            let along = (to - from).normalized() * if reversed { -10.0 } else { 10.0 };
            for arrow in (0..arrows).filter(|_| grid.joins_edges() && from.distance(to) > 40.0) {
                let tip = from.lerp(to, 0.5) + along * arrow as f32;
                self.painter.line(vec![tip - along + along.rot90(), tip, tip - along - along.rot90()], stroke);
            }
            self.painter.text(
                from.lerp(to, 0.5) + egui::vec2(14.0, 6.0),
                egui::Align2::LEFT_TOP,
                label,
                egui::FontId::proportional(13.0),
                ink,
            );
        }
    }
}

pub(super) fn paint(ui: &Ui, desk: &Desk) {
    let (viewport, look, rule) = (&desk.view.viewport, desk.preferences.look(), desk.editor.pattern().rule);
    let visible = viewport.visible_cells().grown(((32.0 / viewport.scale) as i64).min(1 << 60) + 2);
    let canvas = Canvas { painter: ui.painter(), viewport, pixels_per_point: ui.pixels_per_point(), visible };
    let colours = look.theme.colours();
    let accent = colour(colours.accent);
    if look.grid_lines && viewport.grid_strength() > 0.0 {
        canvas.grid_lines(
            rule.topology.extent(),
            colour(look.theme.palette(&rule)[GRID_LINE]).gamma_multiply(viewport.grid_strength() as f32),
        );
    }
    if rule.topology.is_bounded() {
        canvas.boundary(rule.topology, &colours);
    }
    if desk.tools.teaching {
        teaching::paint(&canvas, desk);
    }
    match (desk.editor.floating(), desk.editor.selection()) {
        (Some(floating), _) => canvas.outline(floating.area, Color32::TRANSPARENT, Stroke::new(1.5, accent)),
        (None, Some(selection)) => canvas.outline(selection, accent.gamma_multiply(0.12), Stroke::new(1.5, accent)),
        (None, None) => {}
    }
    let Some(cell) = desk.tools.hovered else { return };
    let is_on_selection = desk.editor.selection().is_some_and(|selection| selection.contains(cell));
    ui.ctx().set_cursor_icon(match desk.tools.tool {
        _ if desk.tools.is_panning() || desk.editor.floating().is_some() => CursorIcon::Grabbing,
        Tool::Pan => CursorIcon::Grab,
        Tool::Select if is_on_selection => CursorIcon::Move,
        _ => CursorIcon::Crosshair,
    });
    if matches!(desk.tools.tool, Tool::Draw | Tool::Erase) && viewport.scale >= 6.0 && desk.editor.floating().is_none()
    {
        canvas.outline(Rect::spanning(cell, cell), Color32::TRANSPARENT, Stroke::new(1.0, accent));
    }
}
