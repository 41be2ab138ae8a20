//! The egui overlay. Each bar, panel and card is a small system that reads the world and sends commands. It keeps only
//! what is open or half typed.

pub mod dialogs;
pub mod keys_window;
pub mod layout;
pub mod lesson;
mod menus;
pub mod painter;
mod palette;
pub mod panels;
mod status_line;
pub mod style;
pub mod thumbnails;
pub mod toasts;
pub mod widgets;

use bevy::prelude::*;
use bevy_egui::{EguiPostUpdateSet, EguiPrimaryContextPass};

pub fn plugin(app: &mut App) {
    app.add_plugins((layout::plugin, panels::plugin, dialogs::plugin, toasts::plugin));
    app.add_plugins((palette::plugin, keys_window::plugin)).init_resource::<thumbnails::Textures>();
    app.add_systems(EguiPrimaryContextPass, (style::follow_look, layout::lay_out).chain());
    app.add_systems(PostUpdate, style::correct_blending.in_set(EguiPostUpdateSet::PostProcessOutput));
}
