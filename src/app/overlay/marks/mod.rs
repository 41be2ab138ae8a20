//! What is painted over the cells. All of it reads the grid, and so agrees with the sprites.

mod boundary;
pub(super) mod explain;
mod labels;
mod painter;

use bevy::prelude::{InMut, Res, State, World};
use bevy_egui::egui::{Color32, CursorIcon, Shape, Stroke, Ui};

use super::part::{Shown, show_part};
use super::style::{colour, translucent};
use crate::app::findings::Findings;
use crate::app::grid::Grid;
use crate::app::panels::{Panel, Panels};
use crate::app::playback::ScriptPlayback;
use crate::app::storage::settings::Preferences;
use crate::app::tools::{Drag, Pointer, Tool, Tools};
use crate::app::tour::Tour;
use crate::app::view::View;
use crate::editor::drawing::{Figure, Mirror, Mirroring};
use crate::pattern::Cells;
use crate::support::geometry::Rect;
use crate::view::theme::GRID_LINE;
use painter::CellPainter;

/// A shape of more cells than this is previewed by its outline.
const MOST_SKETCHED_CELLS: u128 = 50_000;

pub(super) fn show(world: &mut World, ui: &mut Ui) {
    show_part(world, ui, grid_and_boundary);
    show_part(world, ui, findings);
    if world.resource::<Panels>().is_open(Panel::Explain) {
        show_part(world, ui, explain::paint);
    }
    show_part(world, ui, labels::paint);
    show_part(world, ui, selection_and_tour);
    if !world.resource::<Panels>().is_open(Panel::Presentation) {
        show_part(world, ui, tool);
    }
}

fn grid_and_boundary(
    InMut(ui): InMut<Ui>,
    grid: Res<Grid>,
    shown: Shown<(&View, &ScriptPlayback)>,
    preferences: Res<Preferences>,
) {
    let (view, playback) = *shown;
    let cells = CellPainter::new(ui, &view.viewport);
    let colours = preferences.colours();
    let topology = grid.front.pattern.rule.topology;
    let strength = view.viewport.grid_strength() as f32;
    // Triangles have their lines in the texture.
    if playback.shows_grid_lines(preferences.look()) && strength > 0.0 && !view.viewport.is_triangular() {
        let palette = colours.palette(&grid.front.pattern.rule);
        cells.grid_lines(topology.extent(), translucent(palette[GRID_LINE], strength));
    }
    if topology.is_bounded() {
        boundary::paint(&cells, topology, &colours);
    }
}

fn findings(InMut(ui): InMut<Ui>, shown: Shown<(&View, &Findings)>, preferences: Res<Preferences>) {
    let (view, findings) = *shown;
    let cells = CellPainter::new(ui, &view.viewport);
    let stroke = Stroke::new(1.5, colour(preferences.colours().birth));
    for &place in findings.matches.iter().flat_map(|matches| &matches.places) {
        cells.outline(place.grown(1), Color32::TRANSPARENT, stroke);
    }
}

fn selection_and_tour(
    InMut(ui): InMut<Ui>,
    grid: Res<Grid>,
    view: Shown<&View>,
    tour: Res<State<Tour>>,
    preferences: Res<Preferences>,
) {
    let cells = CellPainter::new(ui, &view.viewport);
    let accent = preferences.colours().accent;
    let stroke = Stroke::new(1.5, colour(accent));
    match (&grid.front.floating, grid.front.selection) {
        (Some(floating), _) => cells.outline(floating.area, Color32::TRANSPARENT, stroke),
        (None, Some(selection)) => cells.outline(selection, translucent(accent, 0.07), stroke),
        (None, None) => {}
    }
    for &cell in tour.outline() {
        cells.cell(cell, translucent(accent, 0.1), stroke);
    }
}

fn tool(
    InMut(ui): InMut<Ui>,
    grid: Res<Grid>,
    view: Shown<&View>,
    tools: Res<Tools>,
    pointer: Res<Pointer>,
    preferences: Res<Preferences>,
) {
    let cells = CellPainter::new(ui, &view.viewport);
    let accent = preferences.colours().accent;
    if let Some(mirror) = tools.mirror
        && tools.tool.paints()
    {
        axes(&cells, mirror, Stroke::new(1.0, colour(accent)));
    }
    if let Some((figure, brush)) = pointer.sketch() {
        let footprint = |figure: Figure| figure.cells().and_then(|shape| brush.footprint(&shape)).unwrap_or_default();
        let mut sketch: Cells = footprint(figure).inside(cells.visible);
        if sketch.population() > MOST_SKETCHED_CELLS {
            sketch = footprint(figure.outline()).inside(cells.visible);
        }
        cells.fill_cells(sketch.iter().map(|(cell, _)| (cell, translucent(accent, 0.6))));
    }

    let Some(cell) = pointer.hovered else { return };
    let is_floating = grid.front.floating.is_some();
    ui.ctx().set_cursor_icon(match tools.tool {
        _ if is_floating || matches!(pointer.drag, Some((_, Drag::Pan))) => CursorIcon::Grabbing,
        Tool::Pan => CursorIcon::Grab,
        Tool::Select if grid.front.selection.is_some_and(|selection| selection.contains(cell)) => CursorIcon::Move,
        _ => CursorIcon::Crosshair,
    });
    if tools.tool.paints() && view.viewport.scale >= 6.0 && !is_floating {
        cells.cell(cell, Color32::TRANSPARENT, Stroke::new(1.0, colour(accent)));
    }
}

/// The mirrors of symmetric drawing, and the point that it turns about.
fn axes(cells: &CellPainter, mirror: Mirror, stroke: Stroke) {
    let Rect { left, top, .. } = mirror.centre;
    let centre = cells.point((left, top), mirror.centre.width() as f64 / 2.0, mirror.centre.height() as f64 / 2.0);
    let reach = cells.painter.clip_rect().size().length();
    if centre.distance(cells.painter.clip_rect().center()) > reach {
        return;
    }
    let directions: &[[f32; 2]] = match mirror.mirroring {
        Mirroring::LeftRight => &[[0.0, 1.0]],
        Mirroring::TopBottom => &[[1.0, 0.0]],
        Mirroring::BothWays => &[[0.0, 1.0], [1.0, 0.0]],
        Mirroring::Diagonal => &[[1.0, 1.0]],
        Mirroring::EightFold => &[[0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [1.0, -1.0]],
        Mirroring::HalfTurn | Mirroring::QuarterTurns => &[],
    };
    for &direction in directions {
        let arm = bevy_egui::egui::Vec2::from(direction) * reach;
        cells.painter.extend(Shape::dashed_line(&[centre - arm, centre + arm], stroke, 6.0, 6.0));
    }
    cells.painter.circle_stroke(centre, 4.0, stroke);
}
