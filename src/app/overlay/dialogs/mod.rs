//! Shows the first of the questions that are waiting. Esc always means "leave things as they are".

mod confirm;
mod layout;
mod palette;
mod path;
mod picture;
mod prompts;
mod script;

use bevy::prelude::World;
use bevy_egui::egui::{self, Ui};

use super::part::show_part;
use crate::app::command::{LeaveCommand, Request};
use crate::app::questions::{Question, Questions};

pub(super) fn show(world: &mut World, ui: &mut Ui) {
    let Some(asked) = world.resource::<Questions>().first() else { return };
    let number = asked.number;
    let part: fn(&mut World, &mut Ui) = match asked.question {
        Question::Unsaved | Question::Overwrite(..) | Question::Shrink(_) | Question::BareCells { .. } => {
            |world, ui| show_part(world, ui, confirm::show)
        }
        Question::Recover => |world, ui| show_part(world, ui, confirm::recover),
        Question::ZipEntry { .. } => |world, ui| show_part(world, ui, path::zip_entry),
        Question::Path { .. } => |world, ui| show_part(world, ui, path::show),
        Question::Picture => |world, ui| show_part(world, ui, picture::show),
        Question::RunScript(_) => |world, ui| show_part(world, ui, script::offer),
        Question::Script(_) => |world, ui| show_part(world, ui, script::show),
        Question::Palette => |world, ui| show_part(world, ui, palette::show),
        Question::Generation | Question::Coordinates | Question::BookmarkName | Question::TileGap => {
            |world, ui| show_part(world, ui, prompts::show)
        }
    };
    // The Enter that raised a question must not also answer it.
    let id = egui::Id::new(("question", number));
    if ui.data_mut(|data| data.get_temp::<()>(id).is_none()) {
        ui.data_mut(|data| data.insert_temp(id, ()));
        ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
    }
    layout::note_who_has_enter(ui);
    let screen = ui.ctx().content_rect();
    // Held by its top, so that its controls stay still when its height changes.
    let top = ((screen.height() - 440.0) / 2.0).max(8.0);
    let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, top]);
    let frame = egui::Frame::window(ui.style()).inner_margin(16);
    let modal = egui::Modal::new(id).area(area.fade_in(false)).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width((screen.width() - 50.0).min(420.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        part(world, ui);
    });
    let is_unanswered = world.resource::<Questions>().first().is_some_and(|asked| asked.number == number);
    if is_unanswered && modal.should_close() {
        world.resource_mut::<Questions>().close_first();
        world.write_message(Request { document: None, command: LeaveCommand::Stay.into() });
    }
}
