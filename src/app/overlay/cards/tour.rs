//! The card that says what the tour's present step is.

use bevy::prelude::{InMut, Res, State};
use bevy_egui::egui::{self, RichText, Ui};

use crate::app::actions;
use crate::app::apply::SoupRecipe;
use crate::app::command::{Edit, InterfaceCommand, NewCommand, TourCommand};
use crate::app::overlay::controls::Controls;
use crate::app::overlay::widgets::{plain_button, primary_button};
use crate::app::panels::Page;
use crate::app::tour::Tour;
use crate::rule::Rule;

pub(super) fn show(InMut(ui): InMut<Ui>, tour: Res<State<Tour>>, recipe: Res<SoupRecipe>, mut controls: Controls) {
    let (stage, title, text) = match tour.get() {
        Tour::Off | Tour::Welcome => return,
        Tour::DrawBlinker => {
            ("1 of 3", "Draw a blinker", "Click the three outlined cells, or drag across them. A second click erases.")
        }
        Tour::RunBlinker => {
            ("1 of 3", "Now press Run", "The two ends die of loneliness, and two cells are born beside the middle.")
        }
        Tour::DrawGlider => ("2 of 3", "Draw a glider", "Click the five outlined cells."),
        Tour::LaunchGlider => {
            ("2 of 3", "Launch it with Run", "Every four generations it rebuilds itself, one cell further on.")
        }
        Tour::ChangeRule => {
            ("3 of 3", "Change the rule", "In Settings, click Survival 4. Cells with four neighbours then live on too.")
        }
        Tour::Done => (
            "",
            "That is all there is to it",
            "Scroll to zoom, and drag with the right button to move. Patterns has guns, ships and more.",
        ),
    };
    egui::Sides::new().show(ui, |ui| ui.label(RichText::new(title).heading().strong()), |ui| ui.weak(stage));
    ui.label(text);
    ui.horizontal(|ui| {
        if *tour.get() != Tour::Done {
            if ui.add(plain_button("Do it for me")).clicked() {
                controls.send(TourCommand::ShowMe);
            }
            let skip = ui.add(plain_button("Skip the tour").frame_when_inactive(false));
            if skip.on_hover_text(controls.tip(&actions::CANCEL, "Help leads back to it")).clicked() {
                controls.send(TourCommand::End);
            }
            return;
        }
        if ui.add(primary_button(ui, "Back to Life and its patterns")).clicked() {
            controls.send(TourCommand::End);
            controls.send(Edit::Pause);
            controls.send(NewCommand::Soup { recipe: **recipe, rule: Some(Rule::default()), runs: true });
            controls.send(InterfaceCommand::ShowPage(Page::Patterns));
        }
        if ui.add(plain_button("Stay here")).clicked() {
            controls.send(TourCommand::End);
        }
    });
}
