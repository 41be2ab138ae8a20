//! "Try every placement": runs an object against the pattern in all the ways that there are, and lists the outcomes.

use crate::analysis::reactions::placements::{Placed, Placements, Wanted};
use crate::app::shell::prelude::*;
use crate::library;
use crate::pattern::Cells;

const PAGE: &str = "placements";
/// From the library. Any other object is tried by pasting it.
const OBJECTS: [&str; 8] = ["glider", "lwss", "mwss", "hwss", "block", "beehive", "blinker", "eater-1"];
const PASTE: &str = "the paste";
/// How far around the pointer, a paste or the selection is tried.
const MARGIN: i64 = 10;
/// Only the cells within so many of that area take part, so that a large construction can be worked on bit by bit.
const SURROUNDINGS: i64 = 250;

actions! { now;
    TRY Edit 33 "Try every placement" ["W"] => PlacementCommand::Start;
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(apply).add_page(PAGE, "Placements", show).add_part(Zone::Marks, 35, mark);
}

/// What has been tried in a document, and what came of it.
#[derive(Component, Clone)]
struct Trial {
    scene: Pattern,
    area: Rect,
    /// What was selected, and so may be wanted gone.
    target: Option<Rect>,
    object_name: &'static str,
    object: Cells,
}

/// The outcomes of a document's `Trial`.
#[derive(Component)]
struct Gallery {
    placements: Placements,
    /// The row that was last placed.
    chosen: Option<usize>,
}

enum PlacementCommand {
    /// Tries what is floating, or else the last object, near the selection or the pointer.
    Start,
    /// Tries another of `OBJECTS` in the same place.
    Choose(&'static str),
    Run(Box<Trial>),
    Found(Placements),
    Place(usize),
}

impl Command for PlacementCommand {
    fn reach(&self) -> Reach {
        Reach::Documents
    }
}

fn built_in(name: &str, rule: &Rule) -> Cells {
    library::find(name).expect("the tests try each").pattern().cells_for(rule)
}

fn apply(
    In(command): In<PlacementCommand>,
    addressed: Addressed<(Entity, &Document, &View, Option<&Trial>)>,
    gallery: Option<Addressed<&mut Gallery>>,
    pointer: Res<Pointer>,
    canvas: Res<Canvas>,
    mut commands: Commands,
    mut sender: Sender,
) -> Result<()> {
    let (entity, document, view, trial) = *addressed;
    let scene = Pattern { cells: document.snapshot().resting_cells(), ..document.pattern().clone() };
    match command {
        PlacementCommand::Start => {
            let pointed = pointer.hovered.unwrap_or(canvas.central_cell(&view.viewport));
            let place = document.floating().map(|floating| floating.area).or(document.selection());
            let last = trial.map(|last| last.object_name).filter(|&name| name != PASTE).unwrap_or(OBJECTS[0]);
            let (object_name, object) = match document.floating() {
                Some(floating) => (PASTE, floating.cells.clone()),
                None => (last, built_in(last, &scene.rule)),
            };
            let area = place.unwrap_or(Rect::spanning(pointed, pointed)).grown(MARGIN);
            sender.send(Edit::Pause);
            let trial = Trial { scene, area, target: document.selection(), object_name, object };
            sender.send(PlacementCommand::Run(Box::new(trial)));
        }
        PlacementCommand::Choose(object_name) => {
            let Some(trial) = trial else { return Ok(()) };
            let mut trial = Trial { object_name, object: built_in(object_name, &scene.rule), ..trial.clone() };
            if gallery.is_some_and(|gallery| trial.holds_chosen(&gallery, document)) {
                sender.send(Edit::Undo);
            } else {
                trial.scene = scene;
            }
            sender.send(PlacementCommand::Run(Box::new(trial)));
        }
        PlacementCommand::Run(trial) => {
            let Trial { scene, area, object, .. } = (*trial).clone();
            let options = document.options();
            commands.entity(entity).insert(*trial).remove::<Gallery>();
            sender.send(PanelCommand::Open(PAGE));
            let work = work::TryPlacements { scene: scene.cropped(area.grown(SURROUNDINGS)), object, area, options };
            sender.send(Job::doing(JobKind::Latest("Trying placements"), work, |found| {
                found.map(PlacementCommand::Found)
            }));
        }
        PlacementCommand::Found(placements) => {
            // What was floating is now put down from the gallery. After a failure it would still be in hand.
            if trial.is_some_and(|trial| trial.object_name == PASTE && trial.scene.cells == scene.cells) {
                sender.send(Edit::RemoveFloating);
            }
            commands.entity(entity).insert(Gallery { placements, chosen: None });
        }
        PlacementCommand::Place(index) => {
            let (Some(trial), Some(mut gallery)) = (trial, gallery) else { return Ok(()) };
            if trial.holds_chosen(&gallery, document) {
                sender.send(Edit::Undo);
            } else if !trial.is_current(document) {
                return Err(Error::invalid("The pattern has changed. Try every placement again."));
            }
            sender.send(Edit::Place(gallery.placements.rows[index].cells.clone()));
            gallery.chosen = Some(index);
        }
    }
    Ok(())
}

impl Trial {
    fn is_current(&self, document: &Document) -> bool {
        let now = document.pattern();
        now.cells == self.scene.cells && now.rule == self.scene.rule && now.is_odd() == self.scene.is_odd()
    }

    /// Whether the last edit placed a row of the gallery, which another row may then take the place of.
    fn holds_chosen(&self, gallery: &Gallery, document: &Document) -> bool {
        let Some(chosen) = gallery.chosen.map(|index| &gallery.placements.rows[index]) else { return false };
        document.undo_label() == Some("Place")
            && document.floating().is_none()
            && document.pattern().cells == self.scene.cells.overlaid(&chosen.cells)
    }
}

/// Which outcomes are listed.
#[derive(Clone, Copy, Default, PartialEq)]
enum OutcomeFilter {
    #[default]
    Anything,
    Nothing,
    SelectionGone,
    Unharmed,
    Named,
}

const FILTERS: [(OutcomeFilter, &str); 5] = [
    (OutcomeFilter::Anything, "Anything"),
    (OutcomeFilter::Nothing, "Nothing left"),
    (OutcomeFilter::SelectionGone, "The selection gone, the rest unharmed"),
    (OutcomeFilter::Unharmed, "All that stands still unharmed"),
    (OutcomeFilter::Named, "A named object"),
];

fn wanted(ui: &mut Ui, (filter, name): &mut (OutcomeFilter, String), target: Option<Rect>) -> Wanted {
    if *filter == OutcomeFilter::SelectionGone && target.is_none() {
        *filter = OutcomeFilter::Anything;
    }
    row(ui, "Wanted", |ui| {
        let chosen = FILTERS.iter().find(|(other, _)| other == filter).map_or("", |(_, title)| title);
        let list = picker(ui, "wanted", chosen).show_ui(ui, |ui| {
            for (choice, title) in FILTERS {
                let is_possible = choice != OutcomeFilter::SelectionGone || target.is_some();
                ui.add_enabled_ui(is_possible, |ui| ui.selectable_value(filter, choice, title));
            }
        });
        named(list.response, "Wanted outcome", None);
    });
    if *filter == OutcomeFilter::Named {
        row(ui, "", |ui| text_field(ui, "Wanted object", name, "A name or an apgcode"));
    }
    match (*filter, target) {
        (OutcomeFilter::Nothing, _) => Wanted::Nothing,
        (OutcomeFilter::SelectionGone, Some(target)) => Wanted::Removes(target),
        (OutcomeFilter::Unharmed, _) => Wanted::Unharmed,
        (OutcomeFilter::Named, _) if !name.trim().is_empty() => Wanted::Object(name.trim().into()),
        _ => Wanted::Anything,
    }
}

fn show(
    InMut(ui): InMut<Ui>,
    shown: Shown<(&Document, Option<&Trial>, Option<&Gallery>)>,
    mut choice: Local<(OutcomeFilter, String)>,
    mut thumbnails: Thumbnails,
    mut controls: Controls,
) {
    let (document, trial, gallery) = *shown;
    let Some(trial) = trial else {
        ui.weak("Runs a glider, or a floating paste, against the selection in every way, and lists the outcomes.");
        controls.button(ui, &TRY, TRY.name);
        return;
    };
    row(ui, "Object", |ui| {
        let list = picker(ui, "object", trial.object_name).show_ui(ui, |ui| {
            for name in OBJECTS {
                if ui.selectable_label(name == trial.object_name, name).clicked() {
                    controls.send(PlacementCommand::Choose(name));
                }
            }
        });
        named(list.response, "Object to try", None).on_hover_text("To try any other, paste it first");
    });
    let wanted = wanted(ui, &mut choice, trial.target);
    let gallery = gallery.filter(|gallery| trial.is_current(document) || trial.holds_chosen(gallery, document));
    let Some(gallery) = gallery else {
        controls.button(ui, &TRY, TRY.name);
        return;
    };
    let Placements { tried, met, lacks_early_timings, rows } = &gallery.placements;
    let listed: Vec<_> = (0..rows.len()).filter(|&index| rows[index].gives(&wanted)).collect();
    ui.weak(format!(
        "{} of {}, from {}.",
        grouped(listed.len()),
        counted(rows.len(), "outcome"),
        counted(*tried, "placement")
    ));
    if !trial.scene.cells.outside(trial.area.grown(SURROUNDINGS)).is_empty() {
        ui.weak(format!("Cells more than {SURROUNDINGS} away were left out."));
    }
    if rows.iter().map(|row| row.count).sum::<usize>() < *met {
        ui.weak("The messiest outcomes are not listed.");
    }
    if *lacks_early_timings {
        ui.weak("The earliest timings were too many to try.");
    }
    let chosen = gallery.chosen.filter(|_| !trial.is_current(document));
    for index in listed {
        if outcome_row(ui, &rows[index], chosen == Some(index), trial.scene.rule, &mut thumbnails) {
            controls.send(PlacementCommand::Place(index));
        }
    }
}

/// A picture of what is left, and its line. Says whether it was clicked.
fn outcome_row(ui: &mut Ui, placed: &Placed, is_chosen: bool, rule: Rule, thumbnails: &mut Thumbnails) -> bool {
    let Some(row) = thumbnails.gallery_row(ui, &placed.ash, rule, is_chosen, || placed.outcome.to_string()) else {
        return false;
    };
    let count = counted(placed.count, "placement");
    row.on_hover_text(format!("{}.\n{count} can give this. Click to place one.", placed.outcome)).clicked()
}

/// The area that was tried, while its page is open.
fn mark(InMut(ui): InMut<Ui>, shown: Shown<(&View, &Trial)>, panels: Res<Panels>) {
    let (view, trial) = *shown;
    if panels.is_open(PAGE) {
        let stroke = Stroke::new(1.0, ui.visuals().weak_text_color());
        CellPainter::new(ui, &view.viewport).outline(trial.area, Color32::TRANSPARENT, stroke);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    fn choose_wanted(app: &mut Harness, filter: &str) {
        app.click("Wanted outcome");
        app.click(filter);
    }

    fn click_row(app: &mut Harness, index: usize) {
        let rows: Vec<_> = app.labels().into_iter().filter(|label| label.starts_with("Leaves")).collect();
        app.click(&rows[index]);
    }

    fn ash_of(app: &Harness) -> Pattern {
        let mut universe = crate::Universe::new(app.front().clone()).unwrap();
        universe.advance(4000u32).unwrap();
        universe.pattern()
    }

    #[test]
    fn a_glider_that_removes_one_object_and_spares_the_other_is_found_placed_and_undone() {
        let scene = "#CXRLE Pos=0,0\nx = 12, y = 3\nb2o7b2o$o2bo6b2o$b2o!";
        let mut app = Harness::with(scene);
        app.send(Edit::SelectObjectAt((1, 0)));
        app.press("w");
        choose_wanted(&mut app, "The selection gone, the rest unharmed");
        click_row(&mut app, 0);
        assert_eq!(app.front().population(), 15);
        assert_eq!(ash_of(&app).bounds(), Some(Rect::spanning((10, 0), (11, 1))));
        app.press("ctrl+z");
        assert_eq!(app.front().population(), 10);
    }

    #[test]
    fn another_row_takes_the_place_of_the_last_and_an_edit_ends_the_gallery() {
        let mut app = Harness::with("2o$2o!");
        app.press("shift+e ctrl+a w");
        click_row(&mut app, 0);
        assert_eq!(ash_of(&app).population(), 0);
        choose_wanted(&mut app, "A named object");
        app.click("Wanted object");
        app.enter("Beehive");
        click_row(&mut app, 0);
        assert_eq!((app.front().population(), ash_of(&app).population()), (9, 24));
        app.click("Object to try");
        app.click("lwss");
        assert!(app.shows("outcomes") && app.front().population() == 4);
        app.press("ctrl+a Del");
        assert!(!app.shows("outcomes"));
    }

    #[test]
    fn a_case_that_cannot_be_tried_says_why() {
        OBJECTS.iter().for_each(|name| assert!(!built_in(name, &Rule::default()).is_empty()));
        let mut app = Harness::with("x = 2, y = 2, rule = R2,C0,S3-5,B4\n2o$2o!");
        app.send(Edit::Paste(Box::new(app.front().clone()), (9, 9)));
        app.press("w");
        assert!(app.shows("objects are told apart only") && app.document().floating().is_some());
    }
}
