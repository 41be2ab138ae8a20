//! The mode that explains: each cell's count of neighbours, its fate, and a sentence on the one under the pointer.

use bevy_egui::egui::{FontId, StrokeKind};

use crate::analysis::fate::{CellChange, fates};
use crate::app::shell::prelude::*;
use crate::rule::LifeLike;
use crate::rule::table::square;

const MODE: &str = "explain";
/// The stage for a class to work the fates out.
const COUNTS_ONLY: &str = "counts_only";
/// In the window's logical pixels. Digits do not fit in smaller cells.
const LEAST_CELL: f64 = 13.0;
/// It zooms in from cells that are smaller than this.
const LEAST_COMFORTABLE_CELL: f64 = 20.0;
const COMFORTABLE_CELL: f64 = 28.0;

actions! { now;
    EXPLAIN View 31 "Explain the cells" ["E"] is now.shows(MODE), => ToggleExplaining;
    KEEP_BACK_FATES View 0 "Keep back the fates" [] is now.shows(COUNTS_ONLY), => PanelCommand::Toggle(COUNTS_ONLY);
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(toggle).add_tool_button(30, EXPLAIN, icons::LIGHTBULB);
    app.add_part(Zone::Marks, 40, |InMut(ui): InMut<Ui>, world: &mut World| {
        if world.resource::<Panels>().is_open(MODE) {
            show_part(world, ui, paint);
        }
    });
    app.add_part(Zone::Cards, 40, |InMut(ui): InMut<Ui>, world: &mut World| {
        if world.resource::<Panels>().is_open(MODE) {
            full_card(ui, |ui| show_part(world, ui, caption));
        }
    });
    app.add_systems(Update, keep_cells_plain.in_set(AppSet::React));
}

struct ToggleExplaining;

impl Command for ToggleExplaining {
    fn reach(&self) -> Reach {
        Reach::Panels
    }
}

fn toggle(
    _: In<ToggleExplaining>,
    addressed: Addressed<(&Document, &View)>,
    panels: Res<Panels>,
    canvas: Res<Canvas>,
    mut sender: Sender,
) -> Result<()> {
    let (document, view) = *addressed;
    let has_counts = document.pattern().rule.life_like().is_some();
    if !panels.is_open(MODE) && has_counts && canvas.cell_size(&view.viewport) < LEAST_COMFORTABLE_CELL {
        sender.send(ViewCommand::ZoomTo(COMFORTABLE_CELL));
    }
    sender.send(PanelCommand::Toggle(MODE));
    Ok(())
}

fn keep_cells_plain(panels: Res<Panels>, mut look: ResMut<Look>) {
    look.set_if_neq(Look { is_plain: panels.is_open(MODE), ..*look });
}

/// Births are rings and deaths are frames, so that the two differ by more than colour.
fn paint(
    InMut(ui): InMut<Ui>,
    grid: Res<Grid>,
    view: Shown<&View>,
    canvas: Res<Canvas>,
    pointer: Res<Pointer>,
    (look, panels): (Res<Look>, Res<Panels>),
) {
    let Some(rule) = grid.front.pattern.rule.life_like() else { return };
    if canvas.cell_size(&view.viewport) < LEAST_CELL {
        return;
    }
    let cells = CellPainter::new(ui, &view.viewport);
    let colours = look.colours;
    let pattern = Pattern { cells: grid.front.resting_cells(), ..grid.front.pattern.clone() };
    let palette = colours.palette(&pattern.rule);
    let side = cells.side();
    // Each size of a font is rasterised anew, so a smooth zoom goes through only a few.
    let font = FontId::proportional(((side * 0.28).round() * 2.0).min(40.0));
    let width = (side / 11.0).max(1.5);
    for (cell, fate) in fates(&pattern, cells.visible) {
        if fate.state == 0 && fate.neighbours == 0 {
            continue;
        }
        let square = cells.square(cell);
        let ink = match fate.change() {
            _ if panels.is_open(COUNTS_ONLY) && fate.state == 0 => ui.visuals().text_color(),
            _ if panels.is_open(COUNTS_ONLY) => ink_on(colour(palette.of_state(fate.state))),
            CellChange::Born => {
                cells.painter.circle_stroke(square.center(), 0.4 * side, Stroke::new(width, colour(colours.birth)));
                colour(colours.birth)
            }
            CellChange::Dies => {
                let frame = Stroke::new(1.5 * width, colour(colours.death));
                cells.painter.rect_stroke(square, 0.0, frame, StrokeKind::Inside);
                ink_on(colour(palette.of_state(fate.state)))
            }
            CellChange::Survives | CellChange::Fades => ink_on(colour(palette.of_state(fate.state))),
            CellChange::StaysDead => ui.visuals().weak_text_color(),
        };
        cells.painter.text(square.center(), Align2::CENTER_CENTER, fate.neighbours, font.clone(), ink);
    }
    if let Some(cell) = pointer.hovered {
        outline_neighbourhood(&cells, cell, &rule, ui.visuals().strong_text_color());
    }
}

fn outline_neighbourhood(cells: &CellPainter, (x, y): Position, rule: &LifeLike, ink: Color32) {
    for ((dx, dy), bit) in square() {
        if rule.neighbourhood.count(bit) == 1 {
            cells.cell((x + dx, y + dy), Color32::TRANSPARENT, Stroke::new(1.0, ink));
        }
    }
    cells.cell((x, y), Color32::TRANSPARENT, Stroke::new(3.0, ink));
}

/// The sentence, and the legend.
fn caption(
    InMut(ui): InMut<Ui>,
    grid: Res<Grid>,
    view: Shown<&View>,
    canvas: Res<Canvas>,
    pointer: Res<Pointer>,
    look: Res<Look>,
    mut controls: Controls,
) {
    let pattern = &grid.front.pattern;
    let colours = look.colours;
    let fate = pointer.hovered.and_then(|cell| fates(pattern, Rect::spanning(cell, cell)).next());
    let keeps_back = controls.panels.is_open(COUNTS_ONLY);
    let sentence = match fate {
        Some((_, fate)) if keeps_back => {
            format!("This cell has {}. What will become of it?", counted(fate.neighbours, "live neighbour"))
        }
        Some((_, fate)) => fate.sentence(&pattern.rule),
        None if keeps_back => "Which cells will be born, and which will die?".into(),
        None => "Point at a cell to see what will become of it.".into(),
    };
    spoken(ui.label(RichText::new(sentence).strong()));
    if pattern.rule.life_like().is_none() {
        ui.weak("Neighbours are counted on the board only under plain rules of birth and survival.");
        return;
    }
    if canvas.cell_size(&view.viewport) < LEAST_CELL {
        ui.weak("Zoom in to see each cell's count of live neighbours.");
        return;
    }
    ui.horizontal_wrapped(|ui| {
        controls.checkbox(ui, &KEEP_BACK_FATES, "Show only the counts, for a class to work the rest out");
        if keeps_back {
            return;
        }
        let swatch = |ui: &mut Ui| ui.allocate_exact_size(egui::Vec2::splat(12.0), egui::Sense::hover()).0;
        let ring = swatch(ui);
        ui.painter().circle_stroke(ring.center(), 5.0, Stroke::new(2.0, colour(colours.birth)));
        ui.weak("will be born  ");
        let frame = swatch(ui);
        ui.painter().rect_stroke(frame, 0.0, Stroke::new(2.0, colour(colours.death)), StrokeKind::Inside);
        ui.weak("will die  ");
        ui.weak("Digits count live neighbours.");
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    #[test]
    fn it_zooms_in_and_says_what_will_become_of_the_cell_under_the_pointer() {
        let mut app = Harness::with(BLINKER);
        app.press("4");
        app.wait_for_view();
        app.press("e");
        app.wait_for_view();
        assert!((app.viewport().scale - COMFORTABLE_CELL).abs() < 1e-6 && app.resource::<Look>().is_plain);
        let above = app.pixel_of((1, -1));
        app.point_at(above);
        assert!(app.shows("3 live neighbours, so it will be born"), "{:?}", app.labels());
        app.click("Keep back the fates");
        app.point_at(above);
        assert!(app.shows("3 live neighbours. What will") && !app.shows("will be born"));
    }
}
