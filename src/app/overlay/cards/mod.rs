//! What floats over the board and goes away by itself.

mod lost_pattern;
mod script;
mod selection_bar;
mod toasts;
mod tour;
mod welcome;

use bevy::prelude::{InMut, Res, State, World};
use bevy_egui::egui::{self, Align2, FontId, Ui, vec2};

use super::marks::explain;
use super::part::show_part;
use super::widgets::card;
use crate::app::command::{InterfaceCommand, Sender};
use crate::app::grid::Grid;
use crate::app::panels::{Panel, Panels};
use crate::app::tour::Tour;
use crate::support::text::abbreviated;

pub(super) fn show(world: &mut World, ui: &mut Ui, is_presenting: bool) {
    let step = *world.resource::<State<Tour>>().get();
    if is_presenting {
        show_part(world, ui, counter);
    } else {
        show_part(world, ui, selection_bar::show);
        show_part(world, ui, lost_pattern::show);
        if step == Tour::Welcome {
            show_part(world, ui, welcome::show);
        }
    }
    let canvas = ui.available_rect_before_wrap();
    let is_touring = !is_presenting && !matches!(step, Tour::Off | Tour::Welcome);
    // The tour opens the side panel, which must not move its buttons.
    let anchor = if is_touring { Align2::LEFT_BOTTOM } else { Align2::CENTER_BOTTOM };
    let stack = egui::Area::new("cards".into()).pivot(anchor).fixed_pos(anchor.pos_in_rect(&canvas.shrink(8.0)));
    stack.order(egui::Order::Foreground).fade_in(false).movable(false).show(ui.ctx(), |ui| {
        ui.set_max_width((canvas.width() - 16.0).clamp(150.0, 480.0));
        show_part(world, ui, toasts::notices);
        show_part(world, ui, toasts::progress);
        show_part(world, ui, script::show);
        if world.resource::<Panels>().is_open(Panel::Explain) {
            full_card(ui, |ui| show_part(world, ui, explain::caption));
        }
        if is_touring {
            full_card(ui, |ui| show_part(world, ui, tour::show));
        }
    });
}

fn full_card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let laid_out = card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    laid_out.inner
}

/// The generation, large enough for the back of a room.
fn counter(InMut(ui): InMut<Ui>, grid: Res<Grid>, mut sender: Sender) {
    let canvas = ui.available_rect_before_wrap();
    let size = (canvas.size().min_elem() / 80.0).round() * 8.0;
    let area = egui::Area::new("counter".into()).fixed_pos(canvas.left_top() + vec2(16.0, 16.0));
    area.fade_in(false).show(ui.ctx(), |ui| {
        card(ui).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.label(egui::RichText::new("Generation").size(size / 3.5).weak());
            let generation = abbreviated(&grid.front.pattern.generation, 12);
            ui.label(egui::RichText::new(generation).font(FontId::monospace(size)).strong());
            ui.add_space(4.0);
            let way_out = egui::Button::new(egui::RichText::new("End the presentation").small().weak());
            if ui.add(way_out.frame_when_inactive(false)).on_hover_text("Esc").clicked() {
                sender.send(InterfaceCommand::Close(Panel::Presentation));
            }
        });
    });
}
