//! The shape and size of the universe.

use std::mem::discriminant;

use bevy_egui::egui::{self, DragValue, Ui};

use super::widgets::{error_label, form, is_being_edited, row};
use crate::app::desk::Desk;
use crate::geometry::Rect;
use crate::rule::topology::{Edges, LONGEST_SIDE, Surface};
use crate::rule::{Rule, Topology};

const TUBE: &str = "Tube";

const SURFACES: [(Surface, &str, &str); 6] = [
    (Surface::Plane, "Walled", "Everything outside is dead."),
    (Surface::Torus { shift: None }, "Torus", "Opposite edges are joined."),
    (Surface::Torus { shift: None }, TUBE, "One pair of edges is joined, and the other way has no end."),
    (
        Surface::Klein { twisted: Edges::TopAndBottom, shifted: false },
        "Klein bottle",
        "Opposite edges are joined, one pair with a twist.",
    ),
    (Surface::Cross, "Cross-surface", "Opposite edges are joined, both pairs with a twist."),
    (Surface::Sphere, "Sphere", "The top is joined to the left, and the bottom to the right."),
];

/// The smallest grid about the origin that holds an area, with a margin.
fn size_around(area: Option<Rect>) -> (u32, u32) {
    let side = |near: i64, far: i64| {
        (near.unsigned_abs().max(far.unsigned_abs() + 1).saturating_mul(2)).clamp(32, LONGEST_SIDE.into()) as u32
    };
    area.map_or((80, 60), |area| (side(area.left, area.right), side(area.top, area.bottom)))
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let rule = desk.editor.pattern().rule;
    let mut grid = desk.overlay.grid_draft.take().unwrap_or(rule.topology);
    let is_tube = grid.joins_edges() && grid.width.min(grid.height) == 0;
    let current = SURFACES.iter().find(|(surface, name, _)| {
        grid.is_bounded() && discriminant(surface) == discriminant(&grid.surface) && (*name == TUBE) == is_tube
    });
    let mut is_editing = false;
    form(ui, "universe", |ui| {
        row(ui, "Shape", |ui| {
            egui::ComboBox::from_id_salt("shape")
                .width(186.0)
                .selected_text(current.map_or("Unbounded", |row| row.1))
                .show_ui(ui, |ui| {
                    if ui.selectable_label(current.is_none(), "Unbounded").clicked() {
                        grid = Topology::default();
                    }
                    for (surface, name, explanation) in SURFACES {
                        if ui
                            .selectable_label(current.is_some_and(|row| row.1 == name), name)
                            .on_hover_text(explanation)
                            .clicked()
                        {
                            let (width, height) = if grid.width.min(grid.height) > 0 {
                                (grid.width, grid.height)
                            } else {
                                size_around(desk.editor.pattern().bounds())
                            };
                            grid = Topology {
                                surface,
                                width: if surface == Surface::Sphere { width.max(height) } else { width },
                                height: if name == TUBE { 0 } else { height },
                            };
                        }
                    }
                });
        });
        if current.is_some() {
            is_editing = details(ui, &mut grid);
        }
    });
    ui.weak(current.map_or("The plane goes on without end.", |row| row.2));
    error_label(ui, desk.overlay.grid_error.as_ref());
    let checked = Topology::new(grid.surface, grid.width, grid.height);
    if is_editing {
        desk.overlay.grid_draft = Some(grid);
    } else if checked != Ok(rule.topology) {
        let outcome = checked.and_then(|topology| desk.change_rule(Rule { topology, ..rule }));
        desk.overlay.grid_error = outcome.err().map(|error| error.to_string());
    }
}

/// Says whether a number is being dragged or typed.
fn details(ui: &mut Ui, grid: &mut Topology) -> bool {
    let mut is_editing = false;
    let mut side = |ui: &mut Ui, length: &mut u32| {
        let value = DragValue::new(length).range(0..=LONGEST_SIDE).update_while_editing(false);
        is_editing |= is_being_edited(&ui.add(value).on_hover_text("On a walled grid or a torus, 0 is infinite"));
    };
    row(ui, "Size", |ui| {
        side(ui, &mut grid.width);
        if grid.surface != Surface::Sphere {
            ui.weak("×");
            side(ui, &mut grid.height);
        }
    });
    let edge_picker = |ui: &mut Ui, edges: &mut Edges| {
        ui.selectable_value(edges, Edges::TopAndBottom, "Top").on_hover_text("The top and bottom edges");
        ui.selectable_value(edges, Edges::LeftAndRight, "Sides").on_hover_text("The left and right edges");
    };
    match &mut grid.surface {
        Surface::Torus { shift } if grid.width.min(grid.height) > 0 => row(ui, "Shift", |ui| {
            let (mut edges, mut by) = shift.unwrap_or((Edges::TopAndBottom, 0));
            is_editing |= is_being_edited(
                &ui.add(DragValue::new(&mut by).range(i32::MIN..=i32::MAX).speed(0.2))
                    .on_hover_text("How many cells along an edge something comes back in"),
            );
            if by != 0 {
                edge_picker(ui, &mut edges);
            }
            *shift = (by != 0).then_some((edges, by));
        }),
        Surface::Klein { twisted, shifted } => row(ui, "Twist", |ui| {
            edge_picker(ui, twisted);
            ui.checkbox(shifted, "Shift").on_hover_text("By one cell, along a side of even length");
        }),
        _ => {}
    }
    is_editing
}
