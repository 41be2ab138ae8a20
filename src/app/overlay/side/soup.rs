//! The recipe of the random soup.

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::{self, DragValue, Slider, Ui};

use crate::app::actions;
use crate::app::apply::SoupRecipe;
use crate::app::command::NewCommand;
use crate::app::document::Document;
use crate::app::overlay::controls::Controls;
use crate::app::overlay::part::Shown;
use crate::app::overlay::widgets::{is_being_edited, row, text_field};
use crate::start::Soup;

const LONGEST_SOUP_SIDE: u32 = 32768;
/// A soup up to this many cells is remade while its sliders move; a larger one when they are let go.
const MOST_LIVE_SOUP_CELLS: u64 = 1 << 18;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    recipe: Res<SoupRecipe>,
    document: Shown<&Document>,
    mut controls: Controls,
    mut draft: Local<Option<Soup>>,
) {
    let before = draft.take().unwrap_or(**recipe);
    let mut soup = before;
    let mut is_editing = false;
    row(ui, "Size", |ui| {
        let side = |length| DragValue::new(length).range(1..=LONGEST_SOUP_SIDE).update_while_editing(false);
        let width = ui.add(side(&mut soup.size.0));
        is_editing |= is_being_edited(&width);
        ui.weak("×");
        let height = ui.add(side(&mut soup.size.1));
        is_editing |= is_being_edited(&height);
    });
    row(ui, "Density", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 56.0;
        let slider = Slider::new(&mut soup.density, 0.0..=1.0).fixed_decimals(2).clamping(egui::SliderClamping::Edits);
        let density = ui.add(slider.update_while_editing(false));
        is_editing |= is_being_edited(&density);
    });
    // A drag value is a float, which cannot hold every seed.
    let mut seed = soup.seed.to_string();
    let seed_field = row(ui, "Seed", |ui| text_field(ui, "Soup seed", &mut seed, ""));
    is_editing |= is_being_edited(&seed_field);
    soup.seed = if seed.is_empty() { 0 } else { seed.parse().unwrap_or(soup.seed) };
    let starts_again = row(ui, "", |ui| {
        controls.button(ui, &actions::NEW_SOUP, "New soup");
        ui.button("Again").on_hover_text("Start over with the same seed").clicked()
    });

    let is_small = u64::from(soup.size.0) * u64::from(soup.size.1) <= MOST_LIVE_SOUP_CELLS;
    let is_live = is_small && document.is_untouched_scratch();
    let is_due = if is_editing { is_live && soup != before } else { soup != **recipe };
    if is_due || starts_again {
        controls.send(NewCommand::Soup { recipe: soup, rule: None, runs: starts_again || document.is_running() });
    }
    *draft = is_editing.then_some(soup);
}
