//! The side panel: the library, the settings in their folds, and what the commands of analysis bring up.

mod appearance;
mod arrangements;
mod census;
mod engine;
mod folders;
mod identity;
mod library;
mod neighbourhood;
pub(super) mod objection;
mod population;
mod ranges;
mod rule;
mod search;
pub(super) mod shelf;
mod soup;
mod universe;

use bevy::prelude::{InMut, Res, World};
use bevy_egui::egui::{self, Align, Layout, RichText, Ui, collapsing_header::CollapsingState};
use egui_phosphor::regular as icons;

use super::controls::Controls;
use super::part::show_part;
use super::widgets::{icon_button, is_narrow, named};
use crate::app::actions;
use crate::app::command::InterfaceCommand;
use crate::app::panels::{Destination, Page, Panels, Section};
use crate::app::storage::settings::Preferences;

const WIDTH: f32 = 316.0;
/// The share of a narrow window's board that the panel takes.
const FOOT_SHARE: f32 = 0.5;

/// Each section with its title, and the words that the palette also finds it by.
pub(super) const SECTIONS: [(Section, &str, &str); 8] = [
    (Section::Rule, "Rule", "birth survival name range"),
    (Section::Neighbourhood, "Neighbourhood and states", "hexagonal von neumann generations arrangements history"),
    (Section::Universe, "Universe", "shape size grid bounded torus klein sphere walls"),
    (Section::Soup, "Random soup", "size density seed"),
    (Section::Engine, "Step and engine", "hashlife streamlife tiled algorithm timing rate"),
    (Section::Appearance, "Appearance", "theme interface size trackpad scrolling"),
    (Section::Colours, "Colours", "colors background cells accent"),
    (Section::Population, "Population", "chart graph csv"),
];

pub(super) fn show(world: &mut World, ui: &mut Ui) {
    if !world.resource::<Preferences>().settings.side_panel {
        return;
    }
    let frame =
        egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin { left: 12, right: 4, top: 6, bottom: 4 });
    let panel = match is_narrow(ui) {
        true => egui::Panel::bottom("foot").exact_size(ui.available_height() * FOOT_SHARE),
        false => egui::Panel::right("side").exact_size(WIDTH),
    };
    panel.frame(frame).resizable(false).show(ui, |ui| {
        show_part(world, ui, header);
        let page = world.resource::<Panels>().page;
        let contents: fn(&mut World, &mut Ui) = match page {
            Page::Patterns => return library::show(world, ui),
            Page::Settings => sections,
            Page::Identity => |world, ui| show_part(world, ui, identity::show),
            Page::Census => |world, ui| show_part(world, ui, census::objects),
            Page::Copies => |world, ui| show_part(world, ui, census::copies),
            Page::Search => |world, ui| show_part(world, ui, search::show),
            Page::Arrangements => |world, ui| show_part(world, ui, arrangements::show),
        };
        egui::ScrollArea::vertical().id_salt(page.title()).auto_shrink(false).show(ui, |ui| {
            // The scroll bar has room of its own, so that nothing moves when it comes.
            let widest = if is_narrow(ui) { 360.0 } else { WIDTH - 30.0 };
            ui.set_width(ui.clip_rect().width().min(ui.available_width()).min(widest));
            contents(world, ui);
        });
    });
}

fn header(InMut(ui): InMut<Ui>, panels: Res<Panels>, mut controls: Controls) {
    ui.horizontal(|ui| {
        for page in [Page::Patterns, Page::Settings].into_iter().chain(panels.visitor) {
            let title = page.title();
            let is_shown = panels.page == page;
            let tab = named(ui.selectable_label(is_shown, title), &format!("{title} page"), Some(is_shown));
            if tab.clicked() {
                controls.send(InterfaceCommand::ShowPage(page));
            }
            if is_shown && panels.wanted == Some(Destination::Controls) {
                tab.request_focus();
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let tip = controls.tip(&actions::SIDE_PANEL, "Hide the panel");
            if named(ui.add(icon_button(icons::X, false)), "Hide the panel", None).on_hover_text(tip).clicked() {
                controls.perform(&actions::SIDE_PANEL);
            }
        });
    });
}

fn sections(world: &mut World, ui: &mut Ui) {
    let wanted = match world.resource::<Panels>().wanted {
        Some(Destination::RuleText) => Some(Destination::Section(Section::Rule)),
        other => other,
    };
    for (section, title, _) in SECTIONS {
        let mut fold =
            CollapsingState::load_with_default_open(ui.ctx(), egui::Id::new(section), section == Section::Rule);
        let caret = if fold.is_open() { icons::CARET_DOWN } else { icons::CARET_RIGHT };
        let button = egui::Button::new(RichText::new(title).strong()).right_text(caret).frame(false);
        let heading =
            named(ui.add(button.min_size(egui::vec2(ui.available_width(), 26.0))), title, Some(fold.is_open()));
        if heading.has_focus() {
            ui.painter().rect_stroke(
                heading.rect,
                4.0,
                ui.visuals().widgets.active.bg_stroke,
                egui::StrokeKind::Inside,
            );
        }
        if heading.clicked() {
            fold.toggle(ui);
        } else if wanted == Some(Destination::Section(section)) {
            fold.set_open(true);
            heading.scroll_to_me(Some(Align::TOP));
        }
        // A field hands in what was typed only if it is laid out in the frame of the click that leaves it.
        if fold.is_open() || heading.clicked() {
            ui.push_id(section, |ui| contents(world, ui, section));
            ui.add_space(2.0);
        }
        fold.store(ui.ctx());
        ui.separator();
    }
}

fn contents(world: &mut World, ui: &mut Ui, section: Section) {
    match section {
        Section::Rule => {
            show_part(world, ui, rule::name_and_text);
            show_part(world, ui, rule::counts);
            show_part(world, ui, ranges::show);
            show_part(world, ui, rule::description);
        }
        Section::Neighbourhood => show_part(world, ui, neighbourhood::show),
        Section::Universe => show_part(world, ui, universe::show),
        Section::Soup => show_part(world, ui, soup::show),
        Section::Engine => show_part(world, ui, engine::show),
        Section::Appearance => show_part(world, ui, appearance::show),
        Section::Colours => show_part(world, ui, appearance::colours),
        Section::Population => show_part(world, ui, population::show),
    }
}
