//! The soup search window.

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::{self, Align2, DragValue, Popup, Ui};

use crate::analysis::census::{Census, Origin};
use crate::analysis::rows::{Filter, Row, RowKind};
use crate::analysis::soups::{SoupKey, SoupSymmetry, Soups};
use crate::app::command::{ChooseCommand, InterfaceCommand, SearchCommand, Sender};
use crate::app::file_dialog::FilePurpose;
use crate::app::overlay::thumbnails::Thumbnails;
use crate::app::overlay::widgets::{named, picker, plain_button, primary_button, row, scrolling, text_field, window};
use crate::app::panels::Panel;
use crate::app::soup_search::SoupSearch;
use crate::rule::Rule;
use crate::text::{counted, grouped};

/// What has been chosen in the window.
pub(super) struct SearchForm {
    count: u64,
    seed: u32,
    /// Catagolue's name for a series of soups. If it is empty, the seed counts.
    root: String,
    symmetry: SoupSymmetry,
    kind: Option<RowKind>,
    period: String,
    rarest_first: bool,
}

impl Default for SearchForm {
    fn default() -> Self {
        Self {
            count: 50_000,
            seed: 1,
            root: String::new(),
            symmetry: SoupSymmetry::ALL[0],
            kind: None,
            period: String::new(),
            rarest_first: false,
        }
    }
}

impl SearchForm {
    fn take_recipe(&mut self, soups: Soups, count: u64) {
        self.count = count;
        self.symmetry = soups.symmetry;
        self.root.clear();
        match soups.key {
            SoupKey::Seed(seed) => self.seed = seed.try_into().unwrap_or(self.seed),
            SoupKey::Root(root) => self.root = root,
        }
    }
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    search: Res<SoupSearch>,
    mut form: Local<SearchForm>,
    mut thumbnails: Thumbnails,
    mut sender: Sender,
) {
    let is_closed = window(ui, "Soup search", Align2::LEFT_TOP, 340.0, |ui, height| {
        let top = ui.cursor().top();
        // A resumed search has its own recipe.
        if let Some(census) = &search.result
            && let Origin::Soups(soups) = census.origin()
            && search.is_running()
        {
            form.take_recipe(soups, census.planned());
        }
        ui.add_enabled_ui(!search.is_running(), |ui| recipe(ui, &mut form));
        buttons(ui, &search, &form, &mut sender);
        let Some(census) = &search.result else {
            ui.weak("Runs random soups in the present rule until they settle, and counts the objects that they leave.");
            return;
        };
        let rate = search.soups_a_second.map(|rate| format!(", at {} a second", grouped(rate as u64)));
        ui.label(format!("{} in {}{}", counted(census.soups, "soup"), census.rule, rate.unwrap_or_default()));
        filters(ui, &mut form);
        results(ui, census, &form, height - (ui.cursor().top() - top), &mut thumbnails, &mut sender);
    });
    if is_closed {
        sender.send(InterfaceCommand::Close(Panel::Search));
    }
}

fn recipe(ui: &mut Ui, form: &mut SearchForm) {
    row(ui, "Soups", |ui| {
        ui.add_sized([96.0, 24.0], DragValue::new(&mut form.count).range(1..=1_000_000_000_000u64).speed(100));
        let list = picker(ui, "symmetry", form.symmetry.name()).show_ui(ui, |ui| {
            for symmetry in SoupSymmetry::ALL {
                ui.selectable_value(&mut form.symmetry, symmetry, symmetry.name());
            }
        });
        named(list.response, "Symmetry", None).on_hover_text("The symmetry of the soups, as apgsearch names it");
    });
    row(ui, "Seed", |ui| {
        ui.add_enabled_ui(form.root.is_empty(), |ui| ui.add_sized([96.0, 24.0], DragValue::new(&mut form.seed)));
        text_field(ui, "Root", &mut form.root, "or a Catagolue root");
    });
}

fn buttons(ui: &mut Ui, search: &SoupSearch, form: &SearchForm, sender: &mut Sender) {
    ui.horizontal(|ui| {
        if let Some(fraction) = search.fraction_done() {
            if ui.add(primary_button(ui, "Stop")).clicked() {
                sender.send(SearchCommand::Stop);
            }
            ui.add(egui::ProgressBar::new(fraction).desired_height(5.0));
            return;
        }
        if ui.add(primary_button(ui, "Search")).clicked() {
            let key =
                if form.root.is_empty() { SoupKey::Seed(form.seed.into()) } else { SoupKey::Root(form.root.clone()) };
            sender.send(SearchCommand::Start { soups: Soups { key, symmetry: form.symmetry }, count: form.count });
        }
        let can_resume = search.result.as_ref().is_none_or(|census| census.soups < census.planned());
        if ui.add_enabled(can_resume, plain_button("Resume")).on_hover_text("Go on with the last search").clicked() {
            sender.send(SearchCommand::Resume);
        }
        if ui.add(plain_button("Count a file…")).on_hover_text("Count what a file's patterns settle into").clicked() {
            sender.send(ChooseCommand::Ask(FilePurpose::SearchInput));
        }
        let save = ui.add_enabled(search.result.is_some(), plain_button("Save…"));
        if save.on_hover_text("Save the result as JSON").clicked() {
            sender.send(SearchCommand::Export);
        }
    });
}

fn filters(ui: &mut Ui, form: &mut SearchForm) {
    const ALL_KINDS: &str = "All kinds";
    ui.horizontal(|ui| {
        let list = picker(ui, "kind", form.kind.map_or(ALL_KINDS, RowKind::title)).width(140.0).show_ui(ui, |ui| {
            ui.selectable_value(&mut form.kind, None, ALL_KINDS);
            for kind in RowKind::ALL {
                ui.selectable_value(&mut form.kind, Some(kind), kind.title());
            }
        });
        named(list.response, "Kind of object", None);
        ui.allocate_ui(egui::vec2(70.0, 24.0), |ui| text_field(ui, "Period", &mut form.period, "Period"));
        form.period.retain(|character| character.is_ascii_digit());
        ui.checkbox(&mut form.rarest_first, "Rarest first");
    });
}

fn results(
    ui: &mut Ui,
    census: &Census,
    form: &SearchForm,
    height: f32,
    thumbnails: &mut Thumbnails,
    sender: &mut Sender,
) {
    let filter = Filter { kinds: Vec::from_iter(form.kind), periods: Vec::from_iter(form.period.parse().ok()) };
    let mut rows = census.rows(&filter);
    if form.rarest_first {
        rows.reverse();
    }
    let rule: Rule = census.rule.parse().unwrap_or_default();
    scrolling(height).show_rows(ui, 32.0, rows.len(), |ui, visible| {
        for row in &rows[visible] {
            ui.push_id((row.apgcode, &row.name), |ui| {
                let response = thumbnails.object_row(ui, rule, row.apgcode, row.name.as_deref(), &grouped(row.count));
                Popup::menu(&response).show(|ui| samples(ui, row, sender));
                response.on_hover_text(format!("{}\nClick for its soups", row.apgcode.unwrap_or_default()).trim());
            });
        }
    });
}

fn samples(ui: &mut Ui, row: &Row, sender: &mut Sender) {
    ui.set_min_width(150.0);
    for &index in row.samples {
        if ui.button(format!("Open soup {}", grouped(index))).clicked() {
            sender.send(SearchCommand::OpenSample(index));
        }
    }
    if row.samples.is_empty() {
        ui.weak("No sample was kept.");
    }
}
