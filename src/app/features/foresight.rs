//! Shows the future of cells that are being placed: the ash as a ghost, the paths of spaceships, and a line of words.
//!
//! The future is worked out in the background after each change. It is no job, because nobody has asked for it: it has
//! no progress bar, and says nothing where it cannot be had.

use bevy_egui::egui::Shape;

use crate::analysis::reactions::forecast::{Flight, Forecast};
use crate::app::shell::prelude::*;
use crate::editor::selection::PasteMode;
use crate::pattern::Cells;
use crate::support::task::Task;

const FORESIGHT: Switch =
    Switch::new("foresight", true, "Foresight", "While cells are being placed, show what will become of them")
        .in_menu(30, &["Shift+E"]);

/// More cells than this are neither looked into nor marked one by one.
const MOST_CELLS: u128 = 20_000;

pub fn plugin(app: &mut App) {
    app.add_switch(FORESIGHT).init_resource::<Foresight>();
    app.add_systems(Update, look_ahead.in_set(AppSet::Housekeeping));
    app.add_part(Zone::Marks, 55, paint_future).add_part(Zone::Marks, 56, paint_overlap).add_part(
        Zone::Board,
        11,
        caption,
    );
}

/// The future of the cells that are being placed in the tab on show.
#[derive(Resource, Default)]
struct Foresight {
    /// The tab, its version, its selection and the paste mode that the future is wanted for.
    basis: Option<(Entity, u64, Option<Rect>, PasteMode)>,
    task: Option<Task<Forecast>>,
    /// It stays until the next is ready, so that nothing flickers.
    forecast: Option<Forecast>,
    overlap: Option<Overlap>,
}

/// How a floating paste lies on the cells in its box.
struct Overlap {
    /// Alive in both.
    matching: Cells,
    /// Alive only below.
    others: Cells,
    pasted: u128,
}

impl Overlap {
    fn of(document: &Document) -> Option<Self> {
        let floating = document.floating()?;
        let below = document.snapshot().resting_cells().inside(floating.area);
        let others = below.without(&floating.cells);
        let overlap = Self { matching: below.without(&others), others, pasted: floating.cells.population() };
        (!below.is_empty()).then_some(overlap)
    }
}

fn look_ahead(
    shown: Shown<(Entity, &Document)>,
    tools: Res<Tools>,
    settings: Res<Settings>,
    mut foresight: ResMut<Foresight>,
    mut wake: ResMut<Wake>,
) {
    let (entity, document) = *shown;
    let is_wanted = settings.is_on(FORESIGHT) && !document.is_active();
    let basis = is_wanted.then_some((entity, document.version(), document.selection(), tools.paste_mode));
    if basis != foresight.basis {
        let floating = document.floating().map_or(0, |floating| floating.cells.population());
        // A large pattern is not even put together, which would hold up the frame.
        let is_small = document.pattern().population().max(floating) <= MOST_CELLS;
        let landed = (is_wanted && is_small && document.is_placing()).then(|| document.as_landed(tools.paste_mode));
        let is_same_tab = foresight.basis.is_some_and(|(tab, ..)| tab == entity);
        *foresight = Foresight {
            basis,
            forecast: foresight.forecast.take().filter(|_| landed.is_some() && is_same_tab),
            task: landed.map(|landed| work::Foresee(landed).start(|forecast| forecast)),
            overlap: (is_wanted && floating <= MOST_CELLS).then(|| Overlap::of(document)).flatten(),
        };
    }
    if let Some(task) = &foresight.task {
        wake.at_once();
        // Most are ready within the frame.
        if let Some(result) = task.finished(Duration::from_millis(4)) {
            foresight.forecast = result.ok();
            foresight.task = None;
        }
    }
}

fn fill(cells: &CellPainter, marked: &Cells, ink: Color32) {
    let visible = marked.inside(cells.visible);
    if visible.population() <= MOST_CELLS {
        cells.fill_cells(visible.iter().map(|(cell, _)| (cell, ink)));
    }
}

fn paint_future(InMut(ui): InMut<Ui>, foresight: Res<Foresight>, grid: Res<Grid>, view: Shown<&View>, look: Res<Look>) {
    let Some(forecast) = &foresight.forecast else { return };
    let cells = CellPainter::new(ui, &view.viewport);
    let mut new_cells = forecast.ash.without(&grid.front.resting_cells());
    if let Some(floating) = &grid.front.floating {
        new_cells = new_cells.without(&floating.cells);
    }
    fill(&cells, &new_cells, translucent(look.colours.birth, 0.5));
    for flight in &forecast.flights {
        paint_flight(&cells, flight, Stroke::new(1.5, translucent(look.colours.birth, 0.8)));
    }
}

/// A dashed line with an arrowhead. That of a spaceship which escapes goes on to the edge of the window.
fn paint_flight(cells: &CellPainter, flight: &Flight, stroke: Stroke) {
    let [from, to] = [flight.from, flight.to].map(|cell| cells.point(cell, 0.5, 0.5));
    let direction = (to - from).normalized();
    let length = if flight.escapes { f32::INFINITY } else { from.distance(to) };
    if let Some(ends) = cells.visible_part(from, direction, 0.0..=length) {
        cells.painter.extend(Shape::dashed_line(&ends, stroke, 6.0, 4.0));
    }
    let (back, aside) = (to - direction * 8.0, direction.rot90() * 4.0);
    cells.painter.line(vec![back + aside, to, back - aside], stroke);
}

fn paint_overlap(InMut(ui): InMut<Ui>, foresight: Res<Foresight>, view: Shown<&View>, look: Res<Look>) {
    let Some(overlap) = &foresight.overlap else { return };
    let cells = CellPainter::new(ui, &view.viewport);
    fill(&cells, &overlap.matching, ui.visuals().strong_text_color());
    fill(&cells, &overlap.others, colour(look.colours.death));
}

fn caption(InMut(ui): InMut<Ui>, foresight: Res<Foresight>) {
    let future = foresight.forecast.as_ref().map(|forecast| forecast.outcome.to_string());
    let overlap = foresight.overlap.as_ref().map(|Overlap { matching, others, pasted }| {
        let (matching, others) = (grouped(matching.population()), counted(others.population(), "other cell"));
        format!("{matching} of its {} match. Under its box: {others}.", counted(*pasted, "cell"))
    });
    if future.is_some() || overlap.is_some() {
        // Under the selection's bar. The pointer goes through it, since it may be carrying the paste.
        let canvas = ui.available_rect_before_wrap();
        let area = egui::Area::new("foresight".into()).pivot(Align2::CENTER_TOP).interactable(false).fade_in(false);
        area.fixed_pos(canvas.center_top() + vec2(0.0, 44.0)).constrain_to(canvas).show(ui.ctx(), |ui| {
            ui.set_max_width(canvas.width() - 40.0);
            card(ui).inner_margin(egui::Margin::symmetric(10, 4)).show(ui, |ui| {
                future.map(|line| ui.label(RichText::new(line).strong()));
                overlap.map(|line| ui.weak(line));
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;
    use crate::testing::pattern;

    fn line(app: &mut Harness) -> Option<String> {
        app.wait_until(|app| app.resource::<Foresight>().task.is_none());
        app.frames(2);
        let line = app.resource::<Foresight>().forecast.as_ref()?.outcome.to_string();
        assert!(app.shows(&line));
        Some(line)
    }

    fn glider_above_a_block() -> Harness {
        let mut app = Harness::with("#CXRLE Pos=0,0\nx = 2, y = 2\n2o$2o!");
        assert_eq!(line(&mut app), None);
        app.send(Edit::Paste(Box::new(pattern(GLIDER)), (-10, -10)));
        app.settle();
        app
    }

    #[test]
    fn the_future_follows_each_nudge_and_is_what_a_run_gives() {
        let mut app = glider_above_a_block();
        let mut lines = Vec::new();
        for _ in 0..4 {
            lines.push(line(&mut app).unwrap());
            let mut universe = crate::Universe::new(app.document().as_landed(PasteMode::Or)).unwrap();
            universe.advance(2000u32).unwrap();
            let ash = &app.resource::<Foresight>().forecast.as_ref().unwrap().ash;
            assert_eq!(ash.population(), universe.pattern().cells.inside(Rect::centred(300, 300)).population());
            app.press("alt+Left");
        }
        assert!(lines.iter().any(|line| line.starts_with("Leaves nothing")), "{lines:?}");
        assert!(lines.iter().any(|line| line.contains("2 ponds")), "{lines:?}");
    }

    #[test]
    fn it_stays_for_a_selection_that_is_nudged_and_goes_with_a_step() {
        let mut app = glider_above_a_block();
        let floating = line(&mut app);
        app.send(ToolCommand::Land);
        app.settle();
        assert_eq!(line(&mut app), floating);
        app.press("alt+Left");
        assert!(line(&mut app).is_some_and(|nudged| Some(nudged) != floating));
        app.press("Space");
        assert_eq!(line(&mut app), None);
    }

    #[test]
    fn a_paste_shows_where_it_matches_and_a_large_pattern_has_no_future_and_no_error() {
        let mut app = Harness::with(
            &Pattern::random(Rule::default(), Rect::centred(512, 512), 0.5, 1).unwrap().to_rle().unwrap(),
        );
        let part = app.front().cropped(Rect::spanning((0, 0), (8, 8)));
        app.send(Edit::Paste(Box::new(part.clone()), part.bounds().unwrap().centre()));
        app.settle();
        assert_eq!(line(&mut app), None);
        assert!(app.shows(&format!("{0} of its {0} cells match. Under its box: 0 other cells.", part.population())));
        assert!(!app.shows("limit"));
    }
}
