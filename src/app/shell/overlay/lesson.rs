//! The card of a lesson, such as the tour or a puzzle. It takes room from the board, so it never hides the cells that it
//! speaks of.

use bevy_egui::egui::FocusDirection;
use bevy_egui::egui::accesskit::Role;

use crate::app::shell::prelude::*;
use crate::pattern::Cells;

const WIDTH: f32 = 290.0;
const HEIGHT: f32 = 200.0;

/// What the lesson on show has asked for. It is emptied before each layout.
#[derive(Resource, Default)]
pub struct Lesson {
    pub has_card: bool,
    /// Whether Tab goes to a card's buttons, and does not take a step.
    pub takes_tab: bool,
    /// The cells that it marks, each with a word for the keyboard's cursor to say.
    pub remarks: Vec<(Cells, &'static str)>,
}

impl Lesson {
    /// For `Zone::Beside`. It stands beside a wide board and below a tall one.
    pub fn card(&mut self, ui: &mut Ui, title: &str, stage: &str, contents: impl FnOnce(&mut Ui)) {
        if std::mem::replace(&mut self.has_card, true) {
            return;
        }
        self.takes_tab = true;
        let room = ui.available_size();
        let panel = match ui.ctx().content_rect().aspect_ratio() > 1.0 {
            true => egui::Panel::left("lesson").exact_size(WIDTH.min(room.x / 2.0)),
            false => egui::Panel::bottom("low lesson").exact_size(HEIGHT.min(room.y * 0.6)),
        };
        let frame = egui::Frame::side_top_panel(ui.style())
            .fill(ui.visuals().window_fill)
            .inner_margin(egui::Margin::symmetric(12, 8));
        panel.frame(frame).resizable(false).show(ui, |ui| {
            group(ui, Role::Region, "Lesson");
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let heading = |ui: &mut Ui| heading(spoken(ui.label(RichText::new(title).heading().strong())));
                egui::Sides::new().shrink_left().wrap().show(ui, heading, |ui| ui.weak(stage));
                contents(ui);
            });
        });
    }
}

fn heading(label: Response) {
    label.ctx.accesskit_node_builder(label.id, |node| node.set_role(Role::Heading));
}

/// The buttons of a card. They get the keyboard before the bars do, and keep it when the text above them changes.
pub fn card_buttons(ui: &mut Ui, card: &str, controls: &mut Controls, buttons: impl FnOnce(&mut Ui, &mut Controls)) {
    if controls.panels.wants_keyboard(Panels::CONTROLS) {
        ui.memory_mut(|memory| {
            memory.stop_text_input();
            memory.move_focus(FocusDirection::Next);
        });
    }
    let row = egui::UiBuilder::new().id(egui::Id::new(("buttons", card)));
    ui.scope_builder(row, |ui| ui.horizontal_wrapped(|ui| buttons(ui, controls)));
}
