//! The Patterns page: the built-in library as a grid of thumbnails, or a folder of files.

mod folders;

use bevy_egui::egui::StrokeKind;

use crate::app::shell::prelude::*;
use crate::library::{self, Behaviour, Category, LibraryEntry};

const PAGE: &str = "patterns";
/// The user's own, to browse.
const FOLDERS: Setting<Vec<PathBuf>> = Setting::new("folders", Vec::new);
const PRESENTED: &str = "presented_patterns";
const SEARCH: &str = "Search the patterns";
const LEAST_CARD_WIDTH: f32 = 90.0;
const CAPTION_HEIGHT: f32 = 30.0;

actions! { now;
    LIBRARY  File 15 "Search the patterns" ["Ctrl+L"] => PanelCommand::Focus(PAGE);
    PATTERNS View 41 "Patterns"            ["P"] is now.shows(PAGE), => PanelCommand::Toggle(PAGE);
    PRESENTED_PATTERNS View 0 "Patterns in a presentation" [] is now.shows(PRESENTED), => PanelCommand::Toggle(PRESENTED);
}

pub fn plugin(app: &mut App) {
    app.init_resource::<PatternQuery>().add_setting(FOLDERS).add_actions(ACTIONS).add_command(change_folders);
    app.init_resource::<Described>().add_command(open).add_part(Zone::Cards, 60, description);
    app.add_part(Zone::Presentation, 30, present);
    app.add_main_page(PAGE, "Patterns", show).add_part(
        Zone::Starters,
        30,
        |InMut(ui): InMut<Ui>, mut controls: Controls| {
            controls.icon_and_text(ui, &PATTERNS, icons::SQUARES_FOUR, "Patterns");
        },
    );
}

/// Where patterns are being looked for.
#[derive(Clone, Default, PartialEq)]
enum Shelf {
    #[default]
    Everything,
    Category(Category),
    Folder(PathBuf),
}

/// What the page is showing.
#[derive(Resource, Default)]
struct PatternQuery {
    words: String,
    shelf: Shelf,
    /// Whether Enter has been pressed in the search, which opens the best match.
    opens_first: bool,
}

enum FolderCommand {
    Add(PathBuf),
    Forget(PathBuf),
}

impl Command for FolderCommand {}

fn change_folders(
    In(command): In<FolderCommand>,
    mut settings: ResMut<Settings>,
    mut query: ResMut<PatternQuery>,
) -> Result<()> {
    let (FolderCommand::Add(path) | FolderCommand::Forget(path)) = &command;
    let folder = storable(path).ok_or_else(|| Error::invalid("the name is not Unicode").in_file(path))?;
    let mut folders = settings.get(FOLDERS);
    folders.retain(|known| *known != folder && known != path);
    query.shelf = Shelf::Everything;
    if let FolderCommand::Add(_) = command {
        folders.push(folder.clone());
        query.shelf = Shelf::Folder(folder);
    }
    settings.set(FOLDERS, folders);
    Ok(())
}

fn show(InMut(ui): InMut<Ui>, world: &mut World) {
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
    settings: Res<Settings>,
    system: Res<System>,
    mut golly_folders: Local<Option<Vec<PathBuf>>>,
    mut sender: Sender,
) {
    let own_folders = &settings.get(FOLDERS);
    let golly_folders = golly_folders.get_or_insert_with(|| Vec::from_iter(library::files::of_golly()));
    let title = |shelf: &Shelf| match shelf {
        Shelf::Everything => "All built in".into(),
        Shelf::Category(category) => category.title().into(),
        Shelf::Folder(folder) if golly_folders.contains(folder) => "Golly's patterns".into(),
        Shelf::Folder(folder) => excerpt(&folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy()),
    };
    if panels.wants_keyboard(PAGE) {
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
                sender.send(ChooseFile::new("Add a folder of patterns", FileUse::Folder, FolderCommand::Add));
            }
            if let Shelf::Folder(folder) = query.shelf.clone()
                && own_folders.contains(&folder)
                && ui.selectable_label(false, "Forget this folder").clicked()
            {
                sender.send(FolderCommand::Forget(folder));
            }
            ui.separator();
            for category in Category::ALL {
                ui.selectable_value(&mut query.shelf, Shelf::Category(category), category.title());
            }
        });
        named(list.response, "Shelf", None);
    });
}

fn shelves(InMut(ui): InMut<Ui>, query: Res<PatternQuery>, mut thumbnails: Thumbnails, mut sender: Sender) {
    let is_on_shelf =
        |entry: &&LibraryEntry| !matches!(query.shelf, Shelf::Category(category) if category != entry.category);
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
        sender.send(OpenEntry(best));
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
                        tile(ui, entry, card_width, &mut thumbnails, &mut sender);
                    }
                });
            }
        }
    });
}

struct OpenEntry(&'static LibraryEntry);

impl Command for OpenEntry {}

/// The entry that was last opened, until its description is dismissed.
#[derive(Resource, Default)]
struct Described(Option<&'static LibraryEntry>);

/// A gun is framed with the room that its stream will take, and a spaceship is followed.
fn open(In(OpenEntry(entry)): In<OpenEntry>, mut described: ResMut<Described>, mut sender: Sender) -> Result<()> {
    let pattern = entry.pattern();
    let area = entry.portrait().bounds().into_iter().chain(pattern.extent()).reduce(Rect::union);
    let framing = Some(Framing::fitting(area.map(|area| area.grown(2))));
    let follows = matches!(entry.behaviour, Behaviour::Spaceship { .. });
    sender.send(Arrival { framing, follows, ..Arrival::open(pattern, Origin::Work) });
    sender.send(PanelCommand::Close(PRESENTED));
    described.0 = Some(entry);
    Ok(())
}

/// It goes with the first edit.
fn description(InMut(ui): InMut<Ui>, document: Shown<&Document>, mut described: ResMut<Described>) {
    let is_on_show = |entry: &&LibraryEntry| document.pattern().name() == entry.name && document.is_untouched_scratch();
    let Some(entry) = described.0.filter(is_on_show) else { return };
    full_card(ui, |ui| {
        let title = |ui: &mut Ui| ui.strong(&entry.name);
        if egui::Sides::new().show(ui, title, |ui| small_icon(ui, icons::X, "Hide the description")).1 {
            described.0 = None;
        }
        spoken(ui.label(&entry.description));
    });
}

fn present(InMut(ui): InMut<Ui>, world: &mut World) {
    if !world.resource::<Panels>().is_open(PRESENTED) {
        return;
    }
    let canvas = ui.available_rect_before_wrap().shrink(24.0);
    let size = vec2((canvas.width() / 2.0).max(240.0), canvas.height() * 0.7);
    let area = egui::Area::new(PRESENTED.into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(canvas.center_bottom());
    area.order(egui::Order::Foreground).fade_in(false).show(ui.ctx(), |ui| {
        card(ui).show(ui, |ui| fixed(ui, size, Layout::top_down(Align::Min), |ui| show(InMut(ui), world)));
    });
}

fn tile(ui: &mut Ui, entry: &'static LibraryEntry, width: f32, thumbnails: &mut Thumbnails, sender: &mut Sender) {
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
    let corner = egui::Rect::from_min_size(frame.right_top() + vec2(-25.0, 3.0), egui::Vec2::splat(22.0));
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
        sender.send(OpenEntry(entry));
    }
}

fn describe(ui: &mut Ui, entry: &LibraryEntry) {
    ui.set_max_width(260.0);
    ui.strong(&entry.name);
    ui.weak(entry.behaviour.to_string());
    ui.label(&entry.description);
    let credit = entry.credit();
    if !credit.is_empty() {
        ui.weak(credit);
    }
}

#[cfg(test)]
mod tests {
    use crate::app::harness::*;

    #[test]
    fn a_spaceship_comes_with_its_description_and_is_followed() {
        let mut app = Harness::with(BLINKER);
        app.click("Patterns");
        app.click("Open Glider");
        let description = &crate::library::find("glider").unwrap().description;
        app.send(super::Edit::GoTo(4000u32.into()));
        app.wait_until(|app| app.generation() == 4000);
        app.wait_for_view();
        assert!(app.shows(description), "{:?}", app.labels());
        assert!(app.central_cell().0.abs() > 990, "{:?}", app.central_cell());
        app.click("Hide the description");
        assert!(!app.shows(description));
    }

    #[test]
    fn the_library_places_a_pattern_and_browses_a_folder() {
        let mut app = Harness::with(BLINKER);
        app.click("Patterns");
        app.click("Place Glider");
        app.click_cell((8, 8));
        assert_eq!(app.front().population(), 8);
        app.home.write("mine/ships/g.rle", GLIDER);
        app.click("Shelf");
        app.click("Add a folder…");
        app.enter_path("mine");
        app.wait_until(|app| app.shows("Open g.rle"));
        app.click("Open g.rle");
        assert_eq!(app.titles(), ["Untitled", "g.rle"]);
    }
}
