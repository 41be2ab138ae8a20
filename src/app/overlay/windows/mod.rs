//! The windows that float over the board until they are closed.

mod bookmarks;
mod console;
mod info;
mod keys;
mod states;

use bevy::prelude::World;
use bevy_egui::egui::Ui;

use super::part::show_part;
use crate::app::panels::{Panel, Panels};

pub(super) fn show(world: &mut World, ui: &mut Ui) {
    for panel in Panel::WINDOWS {
        if !world.resource::<Panels>().is_open(panel) {
            continue;
        }
        match panel {
            Panel::Keys => show_part(world, ui, keys::show),
            Panel::Info => show_part(world, ui, info::show),
            Panel::States => show_part(world, ui, states::show),
            Panel::Bookmarks => show_part(world, ui, bookmarks::show),
            Panel::Console => show_part(world, ui, console::show),
            _ => {}
        }
    }
}
