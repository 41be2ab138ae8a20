//! The side panel: its two tabs, and the sections of the first.

use bevy_egui::egui::{self, RichText, Ui};

use super::{Tab, appearance_section, library, population_section, rule_section, soup_section, universe_section};
use crate::app::desk::Desk;

const WIDTH: f32 = 290.0;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk, tab: Tab) {
    let frame =
        egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin { left: 10, right: 4, top: 8, bottom: 4 });
    egui::Panel::right("side").frame(frame).resizable(false).exact_size(WIDTH).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut desk.overlay.tab, Tab::Settings, "Settings");
            ui.selectable_value(&mut desk.overlay.tab, Tab::Library, "Library")
                .on_hover_text("Classic patterns to play with    Ctrl+L");
        });
        ui.separator();
        if tab == Tab::Library {
            return library::show(ui, desk);
        }
        let sections = [
            ("Rule", true, rule_section::show as fn(&mut Ui, &mut Desk)),
            ("Universe", false, universe_section::show),
            ("Soup", false, soup_section::show),
            ("Appearance", false, appearance_section::show),
            ("Population", true, population_section::show),
        ];
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(WIDTH - 28.0);
            for (title, open, contents) in sections {
                egui::CollapsingHeader::new(RichText::new(title).strong()).default_open(open).show_unindented(
                    ui,
                    |ui| {
                        contents(ui, desk);
                        ui.add_space(4.0);
                    },
                );
            }
        });
    });
}
