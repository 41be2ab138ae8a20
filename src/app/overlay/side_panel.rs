//! The side panel: its two tabs, and the smaller sections of the first.

use bevy_egui::egui::{self, DragValue, RichText, Slider, Ui};
use clap::ValueEnum;
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, Points, VLine};
use num_traits::ToPrimitive;

use super::style::colour;
use super::widgets::{action_button, action_checkbox, form, row};
use super::{Tab, library, rule_section, universe_section};
use crate::app::actions;
use crate::app::desk::Desk;
use crate::text::abbreviated;
use crate::view::theme::Theme;

const WIDTH: f32 = 290.0;
const LONGEST_SOUP_SIDE: u32 = 32768;
/// A soup up to this many cells is remade while its sliders move; a larger one when they are let go.
const MOST_LIVE_SOUP_CELLS: u64 = 1 << 18;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    if !desk.preferences.settings.side_panel {
        return;
    }
    let frame =
        egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin { left: 10, right: 4, top: 8, bottom: 4 });
    egui::Panel::right("side").frame(frame).resizable(false).exact_size(WIDTH).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut desk.overlay.tab, Tab::Settings, "Settings");
            ui.selectable_value(&mut desk.overlay.tab, Tab::Library, "Library")
                .on_hover_text("Classic patterns to play with    Ctrl+L");
        });
        ui.separator();
        if desk.overlay.tab == Tab::Library {
            return library::show(ui, desk);
        }
        let sections = [
            ("Rule", true, rule_section::show as fn(&mut Ui, &mut Desk)),
            ("Universe", false, universe_section::show),
            ("Soup", false, soup),
            ("Appearance", false, appearance),
            ("Population", true, population),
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

fn soup(ui: &mut Ui, desk: &mut Desk) {
    let soup = &mut desk.documents.soup;
    let mut responses = Vec::new();
    form(ui, "soup", |ui| {
        row(ui, "Size", |ui| {
            responses.push(
                ui.add(DragValue::new(&mut soup.size.0).range(1..=LONGEST_SOUP_SIDE).update_while_editing(false)),
            );
            ui.weak("×");
            responses.push(
                ui.add(DragValue::new(&mut soup.size.1).range(1..=LONGEST_SOUP_SIDE).update_while_editing(false)),
            );
        });
        let density = Slider::new(&mut soup.density, 0.0..=1.0)
            .fixed_decimals(2)
            .clamping(egui::SliderClamping::Edits)
            .update_while_editing(false);
        row(ui, "Density", |ui| responses.push(ui.add(density)));
        // A drag value is a float, which cannot hold every seed.
        let mut seed = soup.seed.to_string();
        row(ui, "Seed", |ui| responses.push(ui.add(egui::TextEdit::singleline(&mut seed).desired_width(150.0))));
        soup.seed = if seed.is_empty() { 0 } else { seed.parse().unwrap_or(soup.seed) };
    });
    let is_live =
        u64::from(soup.size.0) * u64::from(soup.size.1) <= MOST_LIVE_SOUP_CELLS && !desk.editor.has_unsaved_changes();
    let is_entered =
        |response: &egui::Response| response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    let is_settled = |response: &egui::Response| {
        response.drag_stopped()
            || is_entered(response)
            || (response.changed() && !super::widgets::is_being_edited(response))
    };
    let remake = responses.iter().any(|response| if is_live { response.changed() } else { is_settled(response) });
    let again = ui.horizontal(|ui| {
        action_button(ui, desk, &actions::NEW_SOUP, "New soup");
        ui.button("This soup again").on_hover_text("Start over with the same seed").clicked()
    });
    if remake || again.inner {
        desk.start_soup(desk.editor.pattern().rule, again.inner || desk.editor.is_running());
    }
}

pub(super) fn theme_picker(ui: &mut Ui, theme: &mut Theme) {
    egui::ComboBox::from_id_salt("theme").width(150.0).selected_text(theme.title()).show_ui(ui, |ui| {
        Theme::value_variants().iter().for_each(|&option| drop(ui.selectable_value(theme, option, option.title())));
    });
}

fn appearance(ui: &mut Ui, desk: &mut Desk) {
    let mut look = desk.preferences.look();
    form(ui, "appearance", |ui| {
        row(ui, "Theme", |ui| theme_picker(ui, &mut look.theme));
        row(ui, "Interface", |ui| {
            action_button(ui, desk, &actions::SMALLER, "−");
            ui.label(format!("{:.0}%", 100.0 * desk.preferences.settings.interface_scale));
            action_button(ui, desk, &actions::LARGER, "+");
        });
    });
    ui.checkbox(&mut look.ages, "Colour by age").on_hover_text("Newborn cells stand out from settled ones");
    ui.checkbox(&mut look.trails, "Fading trails").on_hover_text("Cells that have just died fade away");
    if look != desk.preferences.look() {
        *desk.preferences.look_mut() = look;
    }
    action_checkbox(ui, desk, &actions::GRID_LINES, "They fade in as you zoom in");
    action_checkbox(ui, desk, &actions::CALM, "The picture changes at most three times a second");
}

/// Two to four round values along an axis. The usual powers of ten would often leave so small a chart with one.
fn even_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let least = ((high - low) / 4.0).max(1.0);
    let decade = 10f64.powf(least.log10().floor());
    let step_size =
        [1.0, 2.0, 5.0].map(|factor| factor * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    (0..5)
        .map(|index| GridMark { value: ((low / step_size).ceil() + f64::from(index)) * step_size, step_size })
        .filter(|mark| mark.value <= high - 0.04 * (high - low))
        .collect()
}

fn population(ui: &mut Ui, desk: &mut Desk) {
    const MOST_POINTS: usize = 400;
    let (samples, colours) = (&desk.editor.chart.samples, desk.preferences.look().theme.colours());
    let real = |generation: &num_bigint::BigUint| generation.to_f64().unwrap_or(f64::MAX);
    let shown = samples.iter().step_by(samples.len() / MOST_POINTS + 1).chain(samples.last());
    let points: Vec<_> = shown.map(|(generation, population)| [real(generation), *population as f64]).collect();
    let (now, end) = (real(&desk.editor.pattern().generation), points.last().map_or(0.0, |last| last[0]));
    let tick = |mark: GridMark, _: &_| {
        if mark.value < 0.0 || mark.value.fract() != 0.0 {
            String::new()
        } else {
            abbreviated(format!("{:.0}", mark.value), 6)
        }
    };
    let plot = Plot::new("population")
        .height(120.0)
        .include_y(0.0)
        .include_y(1.0)
        .include_x(points.first().map_or(0.0, |first| first[0]) + 10.0);
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let axes = [AxisHints::new_x().label_spacing(34.0..=36.0), AxisHints::new_y().label_spacing(16.0..=18.0)];
    let [across, up] = axes.map(|axis| vec![axis.formatter(tick)]);
    plot.custom_x_axes(across)
        .custom_y_axes(up)
        .x_grid_spacer(even_marks)
        .y_grid_spacer(even_marks)
        .show_grid(false)
        .show(ui, |plot| {
            plot.points(Points::new("Population", points[points.len() - 1]).color(colour(colours.alive)).radius(2.0));
            plot.line(Line::new("Population", points).color(colour(colours.alive)).width(1.5));
            if now < end {
                plot.vline(VLine::new("Now", now).color(colour(colours.accent)));
            }
        });
    action_button(ui, desk, &actions::EXPORT_CHART, "Export CSV…");
}
