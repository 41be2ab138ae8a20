//! The pages that list the objects in the universe, and the copies of one.

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::Ui;

use crate::app::actions;
use crate::app::command::{AnalysisCommand, ViewCommand};
use crate::app::findings::Findings;
use crate::app::grid::Grid;
use crate::app::overlay::controls::Controls;
use crate::app::overlay::part::Shown;
use crate::app::overlay::thumbnails::Thumbnails;
use crate::app::view::Framing;
use crate::support::text::{counted, grouped};

/// The kind of object that was last gone to, and which one of them.
type Visited = Option<(usize, usize)>;

pub(super) fn objects(
    InMut(ui): InMut<Ui>,
    findings: Shown<&Findings>,
    grid: Res<Grid>,
    mut thumbnails: Thumbnails,
    mut visited: Local<Visited>,
    mut controls: Controls,
) {
    let Some((inventory, _)) = &findings.census else {
        ui.weak("Lists the objects in the universe.");
        controls.button(ui, &actions::CENSUS, "Count them");
        return;
    };
    let total: usize = inventory.kinds.iter().map(|kind| kind.places.len()).sum();
    ui.label(format!("{} at generation {}", counted(total, "object"), grouped(&inventory.generation)));
    if inventory.unsettled_cells > 0 {
        ui.weak(format!("Not counted: {} still active", counted(inventory.unsettled_cells, "cell")));
    }
    for (index, kind) in inventory.kinds.iter().enumerate() {
        let count = grouped(kind.places.len());
        let row = thumbnails.object_row(ui, grid.front.pattern.rule, Some(&kind.apgcode), kind.name, &count);
        if row.on_hover_text(format!("{}\nClick to go to the next one", kind.apgcode)).clicked() {
            let next = match *visited {
                Some((last_kind, place)) if last_kind == index => (place + 1) % kind.places.len(),
                _ => 0,
            };
            *visited = Some((index, next));
            controls.send(AnalysisCommand::Visit(kind.places[next]));
        }
    }
}

pub(super) fn copies(InMut(ui): InMut<Ui>, findings: Shown<&Findings>, mut next: Local<usize>, mut controls: Controls) {
    let Some(matches) = &findings.matches else {
        ui.weak("Finds the copies of the selected object.");
        controls.button(ui, &actions::FIND, "Find them");
        return;
    };
    ui.label(format!("{}, in any orientation and phase.", counted(matches.places.len(), "object")));
    if matches.places.is_empty() {
        ui.weak("A copy counts only if no other cell is within two cells of it.");
        return;
    }
    ui.horizontal(|ui| {
        // The selection stays, since it is what a replacement is lined up with.
        if ui.button("Go to the next").clicked() {
            let place = matches.places[*next % matches.places.len()];
            controls.send(ViewCommand::Frame(Framing::fitting(Some(place.grown(16)))));
            *next += 1;
        }
        controls.button(ui, &actions::REPLACE, "Replace all");
    });
    ui.weak("The pattern on the clipboard takes their places, turned the same way.");
}
