//! The egui overlay. Each bar, panel, card and window is a small system that reads the world and sends commands.
//! It keeps only what is open or half typed.

mod bars;
mod cards;
mod controls;
mod dialogs;
mod marks;
mod part;
mod rule_words;
mod side;
mod style;
mod thumbnails;
mod widgets;
mod windows;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use bevy_egui::{EguiContext, EguiPostUpdateSet, EguiPrimaryContextPass};

use super::command::Request;
use super::document::Active;
use super::panels::{Panel, Panels};
use super::storage::settings::Preferences;
use super::view::Canvas;
use part::show_part;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<thumbnails::Textures>().init_resource::<side::objection::Objection>();
    app.init_resource::<side::shelf::PatternQuery>();
    app.add_systems(EguiPrimaryContextPass, (style::follow_settings, scale_interface, lay_out).chain());
    app.add_systems(PostUpdate, style::correct_blending.in_set(EguiPostUpdateSet::PostProcessOutput));
}

fn scale_interface(mut context: Single<&mut EguiContext>, preferences: Res<Preferences>, canvas: Res<Canvas>) {
    context.get_mut().set_zoom_factor(preferences.settings.interface_scale.min(canvas.largest_interface_scale()));
}

fn lay_out(world: &mut World) -> Result {
    let context = world.query::<&mut EguiContext>().single_mut(world)?.get_mut().clone();
    let whole_window = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let ui = &mut Ui::new(context.clone(), "window".into(), whole_window);

    // First, so that the panels cover them.
    marks::show(world, ui);
    let is_presenting = world.resource::<Panels>().is_open(Panel::Presentation);
    let is_embedded = world.resource::<Panels>().is_open(Panel::Embedded);
    if is_embedded {
        bars::show_play_bar(world, ui);
    } else if !is_presenting {
        bars::show_top_and_bottom(world, ui);
        side::show(world, ui);
        bars::show_tools(world, ui);
    }
    // From here on, what is left of `ui` is the canvas.
    show_part(world, ui, measure_canvas);
    cards::show(world, ui, is_presenting);
    if !is_presenting && !is_embedded {
        windows::show(world, ui);
    }
    dialogs::show(world, ui);
    // Whatever has not been reached by now is not on the screen.
    world.resource_mut::<Panels>().wanted = None;
    address_requests(world)
}

/// A control means the document that it was laid out for, even if the click that leaves it shows another tab.
fn address_requests(world: &mut World) -> Result {
    let shown = world.query_filtered::<Entity, With<Active>>().single(world)?;
    let sent: Vec<_> = world.resource_mut::<Messages<Request>>().drain().collect();
    for Request { document, command } in sent {
        world.write_message(Request { document: document.or(Some(shown)), command });
    }
    Ok(())
}

fn measure_canvas(InMut(ui): InMut<Ui>, mut canvas: ResMut<Canvas>) {
    let rect = ui.available_rect_before_wrap() * ui.pixels_per_point();
    let corners = [rect.min, rect.max].map(|corner| [corner.x.into(), corner.y.into()]);
    if canvas.corners != corners {
        canvas.corners = corners;
        ui.ctx().request_repaint();
    }
    // A click on the board takes the keyboard back from any control.
    let is_on_board = |point| ui.ctx().layer_id_at(point).is_none_or(|layer| layer.order == egui::Order::Background);
    let press = ui.input(|input| if input.pointer.any_pressed() { input.pointer.latest_pos() } else { None });
    if press.is_some_and(|point| ui.available_rect_before_wrap().contains(point) && is_on_board(point))
        && !ui.ctx().text_edit_focused()
    {
        ui.memory_mut(|memory| memory.stop_text_input());
    }
}
