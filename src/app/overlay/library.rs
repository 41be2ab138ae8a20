//! The library tab.

use bevy_egui::egui::{self, RichText, Ui};

use crate::app::desk::Desk;
use crate::app::documents::Arrival;
use crate::library::{self, Category, Entry};

#[derive(Default)]
pub(super) struct Browser {
    query: String,
    category: Option<Category>,
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let Browser { query, category } = &mut desk.overlay.library;
    ui.horizontal(|ui| {
        ui.add(egui::TextEdit::singleline(query).hint_text("Search").desired_width(112.0));
        egui::ComboBox::from_id_salt("category")
            .width(132.0)
            .height(400.0)
            .selected_text(category.map_or("All kinds", Category::title))
            .show_ui(ui, |ui| {
                ui.selectable_value(category, None, "All kinds");
                Category::ALL
                    .into_iter()
                    .for_each(|option| drop(ui.selectable_value(category, Some(option), option.title())));
            });
    });
    let is_wanted = |entry: &&Entry| category.is_none_or(|wanted| wanted == entry.category) && entry.matches(query);
    let found: Vec<_> = library::entries().iter().filter(is_wanted).collect();
    if found.is_empty() {
        ui.weak("Nothing in the library matches.");
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.available_width() - 8.0);
        for category in Category::ALL {
            for (index, entry) in found.iter().filter(|entry| entry.category == category).enumerate() {
                if index == 0 {
                    ui.heading(category.title());
                }
                card(ui, desk, entry);
            }
        }
    });
}

fn card(ui: &mut Ui, desk: &mut Desk, entry: &Entry) {
    let (mut open, mut paste) = (false, false);
    ui.horizontal_top(|ui| {
        let theme = desk.preferences.look().theme;
        open = desk
            .overlay
            .thumbnails
            .show(ui, &entry.id, 76.0, theme, || entry.pattern())
            .on_hover_text("Open")
            .clicked();
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.label(RichText::new(&entry.name).strong());
            ui.label(RichText::new(entry.behaviour.to_string()).weak().small());
            ui.horizontal(|ui| {
                open |= ui.button("Open").on_hover_text("Replace the universe with this pattern").clicked();
                paste = ui.button("Paste").on_hover_text("Add this pattern wherever you click").clicked();
            });
        });
    });
    let credit = Some(entry.credit()).filter(|credit| !credit.is_empty()).map(|credit| format!(" ({credit})"));
    ui.label(RichText::new(format!("{}{}", entry.description, credit.unwrap_or_default())).small());
    ui.separator();
    if open {
        desk.attempt(|desk| desk.replace(Arrival::new("Open", entry.pattern())));
    } else if paste {
        desk.attempt(|desk| desk.paste(&entry.pattern()));
    }
}
