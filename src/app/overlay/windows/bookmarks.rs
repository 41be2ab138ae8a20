//! The list of a pattern's bookmarks.

use bevy::prelude::InMut;
use bevy_egui::egui::{Align2, Button, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::app::actions;
use crate::app::command::{Edit, InterfaceCommand, ViewCommand};
use crate::app::document::Document;
use crate::app::overlay::controls::Controls;
use crate::app::overlay::part::Shown;
use crate::app::overlay::widgets::{named, scrolling, small_icon, window};
use crate::app::panels::Panel;
use crate::app::view::Framing;
use crate::support::geometry::Rect;

pub(super) fn show(InMut(ui): InMut<Ui>, document: Shown<&Document>, mut controls: Controls) {
    let is_closed = window(ui, "Bookmarks", Align2::RIGHT_TOP, 250.0, |ui, height| {
        ui.horizontal(|ui| {
            controls.button(ui, &actions::ADD_BOOKMARK, "Add this place…");
            controls.button(ui, &actions::GO_TO_CELL, "Go to x, y…");
        });
        if document.bookmarks().next().is_none() {
            ui.weak("Bookmarks are saved with the pattern, among its comments.");
        }
        scrolling(height - 40.0).show(ui, |ui| {
            for (index, bookmark) in document.bookmarks().enumerate() {
                ui.horizontal(|ui| {
                    let size = vec2(ui.available_width() - 34.0, 24.0);
                    let button = Button::new(&bookmark.name).right_text("").frame_when_inactive(false).truncate();
                    let (x, y) = bookmark.cell;
                    let response = named(ui.add_sized(size, button), &bookmark.name, None);
                    if response.on_hover_text(format!("{x}, {y}")).clicked() {
                        let area = Rect::spanning(bookmark.cell, bookmark.cell);
                        controls.send(ViewCommand::Frame(Framing { area, cell_size: Some(bookmark.zoom) }));
                    }
                    if small_icon(ui, icons::X, &format!("Remove {}", bookmark.name)) {
                        controls.send(Edit::RemoveBookmark(index));
                    }
                });
            }
        });
    });
    if is_closed {
        controls.send(InterfaceCommand::Close(Panel::Bookmarks));
    }
}
