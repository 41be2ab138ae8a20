//! The Patterns page: the built-in library as a grid of thumbnails, or a folder of files.

use std::path::PathBuf;

use bevy::prelude::{InMut, Local, Res, ResMut, World};
use bevy_egui::egui::{self, Rect, RichText, Sense, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icons;

use super::folders;
use super::shelf::{PatternQuery, Shelf};
use crate::app::command::{Arrival, ChooseCommand, Placement, Sender, SettingCommand, ToolCommand};
use crate::app::file_dialog::FilePurpose;
use crate::app::overlay::part::show_part;
use crate::app::overlay::thumbnails::Thumbnails;
use crate::app::overlay::widgets::{focus_field, named, picker, text_field};
use crate::app::panels::{Destination, Panels};
use crate::app::platform::System;
use crate::app::storage::settings::Preferences;
use crate::app::view::Framing;
use crate::editor::{Opening, Origin};
use crate::library::{self, Category, Entry};
use crate::support::text::{excerpt, printable_path};

const SEARCH: &str = "Search the patterns";
const LEAST_CARD_WIDTH: f32 = 90.0;
const CAPTION_HEIGHT: f32 = 30.0;

pub(super) fn show(world: &mut World, ui: &mut Ui) {
    show_part(world, ui, search_row);
    match world.resource::<PatternQuery>().shelf {
        Shelf::Folder(_) => show_part(world, ui, folders::show),
        _ => show_part(world, ui, shelves),
    }
}

fn search_row(
    InMut(ui): InMut<Ui>,
    mut query: ResMut<PatternQuery>,
    panels: Res<Panels>,
    preferences: Res<Preferences>,
    system: Res<System>,
    mut golly_folders: Local<Option<Vec<PathBuf>>>,
    mut sender: Sender,
) {
    let own_folders = &preferences.settings.folders;
    let golly_folders = golly_folders.get_or_insert_with(|| Vec::from_iter(library::files::of_golly()));
    let title = |shelf: &Shelf| match shelf {
        Shelf::Everything => "All built in".into(),
        Shelf::Category(category) => category.title().into(),
        Shelf::Folder(folder) if golly_folders.contains(folder) => "Golly's patterns".into(),
        Shelf::Folder(folder) => excerpt(&folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy()),
    };
    if panels.wanted == Some(Destination::PatternSearch) {
        focus_field(ui, SEARCH, &query.words);
    }
    ui.horizontal(|ui| {
        ui.set_width(ui.available_width() - 8.0);
        let size = vec2(ui.available_width() / 2.0, 24.0);
        let field = ui.allocate_ui(size, |ui| text_field(ui, SEARCH, &mut query.words, "Search")).inner;
        query.opens_first = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let list = picker(ui, "shelf", &title(&query.shelf)).height(420.0).show_ui(ui, |ui| {
            ui.selectable_value(&mut query.shelf, Shelf::Everything, title(&Shelf::Everything));
            for folder in golly_folders.iter().chain(own_folders) {
                let shelf = Shelf::Folder(folder.clone());
                let text = title(&shelf);
                ui.selectable_value(&mut query.shelf, shelf, text).on_hover_text(printable_path(folder));
            }
            if !system.is_browser && ui.selectable_label(false, "Add a folder…").clicked() {
                sender.send(ChooseCommand::Ask(FilePurpose::PatternFolder));
            }
            if let Shelf::Folder(folder) = query.shelf.clone()
                && own_folders.contains(&folder)
                && ui.selectable_label(false, "Forget this folder").clicked()
            {
                sender.send(SettingCommand::RemoveFolder(folder));
                query.shelf = Shelf::Everything;
            }
            ui.separator();
            for category in Category::ALL {
                ui.selectable_value(&mut query.shelf, Shelf::Category(category), category.title());
            }
        });
        named(list.response, "Shelf", None);
    });
    // A folder that has just been added is the one to show.
    let id = egui::Id::new("own folders");
    let known: usize = ui.data(|data| data.get_temp(id)).unwrap_or(own_folders.len());
    ui.data_mut(|data| data.insert_temp(id, own_folders.len()));
    if let Some(added) = own_folders.get(known) {
        query.shelf = Shelf::Folder(added.clone());
    }
}

fn shelves(InMut(ui): InMut<Ui>, query: Res<PatternQuery>, mut thumbnails: Thumbnails, mut sender: Sender) {
    let is_on_shelf = |entry: &&Entry| !matches!(query.shelf, Shelf::Category(category) if category != entry.category);
    let found: Vec<_> = library::search(&query.words).into_iter().filter(is_on_shelf).collect();
    let mut rows = Vec::new();
    if !query.words.trim().is_empty() {
        rows.push((if found.is_empty() { "Nothing matches" } else { "Best matches first" }, found.clone()));
    } else {
        if query.shelf == Shelf::Everything {
            rows.push(("Start here", library::start_here()));
        }
        for category in Category::ALL {
            let entries: Vec<_> = found.iter().copied().filter(|entry| entry.category == category).collect();
            if !entries.is_empty() {
                rows.push((category.title(), entries));
            }
        }
    }
    if let Some(best) = found.first()
        && query.opens_first
        && !query.words.trim().is_empty()
    {
        sender.send(arrival(best));
    }
    let width = ui.available_width() - 14.0;
    let columns = ((width + 6.0) / (LEAST_CARD_WIDTH + 6.0)).floor().max(1.0);
    let card_width = ((width + 6.0) / columns - 6.0).floor();
    let list = egui::ScrollArea::vertical().id_salt((&query.words, rows.len())).auto_shrink(false);
    list.show(ui, |ui| {
        for (title, entries) in rows {
            ui.add_space(2.0);
            ui.label(RichText::new(title).strong());
            for row in entries.chunks(columns as usize) {
                ui.horizontal(|ui| {
                    for entry in row.iter() {
                        card(ui, entry, card_width, &mut thumbnails, &mut sender);
                    }
                });
            }
        }
    });
}

/// A gun is framed with the room that its stream will take.
fn arrival(entry: &Entry) -> Box<Arrival> {
    let pattern = entry.pattern();
    let area = entry.portrait().bounds().into_iter().chain(pattern.extent()).reduce(crate::Rect::union);
    let mut arrival = Arrival::new("Open", Opening::untitled(pattern, Origin::Work), Placement::Open);
    arrival.framing = Some(Framing::fitting(area));
    arrival
}

fn card(ui: &mut Ui, entry: &Entry, width: f32, thumbnails: &mut Thumbnails, sender: &mut Sender) {
    let picture_height = (0.8 * width).round();
    let (rect, response) = ui.allocate_exact_size(vec2(width, picture_height + CAPTION_HEIGHT), Sense::click());
    let response = named(response, &format!("Open {}", entry.name), None);
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if !ui.is_rect_visible(rect) {
        return;
    }
    let frame = rect.with_max_y(rect.top() + picture_height);
    thumbnails.paint(ui, frame, &entry.id, || entry.portrait());
    let corner = Rect::from_min_size(frame.right_top() + vec2(-25.0, 3.0), egui::Vec2::splat(22.0));
    let stamp =
        named(ui.interact(corner, response.id.with("place"), Sense::click()), &format!("Place {}", entry.name), None);

    let visuals = ui.visuals();
    let is_pointed_at = response.contains_pointer() || response.has_focus() || stamp.has_focus();
    let outline = if is_pointed_at { egui::Stroke::new(1.5, visuals.hyperlink_color) } else { visuals.window_stroke };
    ui.painter().rect_stroke(frame, 3.0, outline, StrokeKind::Inside);
    // A finger cannot point without pressing.
    if is_pointed_at || ui.input(|input| input.has_touch_screen()) {
        let look = ui.style().interact(&stamp);
        ui.painter().rect_filled(corner, 4.0, look.bg_fill);
        ui.painter().text(
            corner.center(),
            egui::Align2::CENTER_CENTER,
            icons::STAMP,
            egui::FontId::proportional(15.0),
            look.text_color(),
        );
    }
    let font = egui::TextStyle::Small.resolve(ui.style());
    let mut caption = egui::text::LayoutJob::simple(entry.name.clone(), font, visuals.text_color(), width);
    caption.wrap.max_rows = 2;
    caption.halign = egui::Align::Center;
    ui.painter().galley(frame.center_bottom() + vec2(0.0, 2.0), ui.painter().layout_job(caption), visuals.text_color());

    if stamp.on_hover_text("Add it to the present pattern, wherever you click").clicked() {
        sender.send(ToolCommand::Paste(Box::new(entry.pattern())));
    } else if response.on_hover_ui(|ui| describe(ui, entry)).clicked() {
        sender.send(arrival(entry));
    }
}

fn describe(ui: &mut Ui, entry: &Entry) {
    ui.set_max_width(260.0);
    ui.strong(&entry.name);
    ui.weak(entry.behaviour.to_string());
    ui.label(&entry.description);
    let credit = entry.credit();
    if !credit.is_empty() {
        ui.weak(credit);
    }
}
