//! The line of figures, which come from the grid and so always agree with the sprites, and the rule in words.

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui, vec2};

use crate::app::actions;
use crate::app::command::InterfaceCommand;
use crate::app::grid::Grid;
use crate::app::overlay::controls::Controls;
use crate::app::overlay::part::Shown;
use crate::app::overlay::rule_words::unambiguously;
use crate::app::overlay::widgets::{fixed, is_narrow};
use crate::app::panels::{Destination, Section};
use crate::app::tools::Pointer;
use crate::app::view::{Canvas, View};
use crate::rule::Rule;
use crate::support::text::abbreviated;

const LINE_HEIGHT: f32 = 18.0;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    grid: Res<Grid>,
    view: Shown<&View>,
    canvas: Res<Canvas>,
    pointer: Res<Pointer>,
    mut controls: Controls,
    mut words: Local<Option<(Rule, String)>>,
) {
    let pattern = &grid.front.pattern;
    words.take_if(|(rule, _)| *rule != pattern.rule);
    let (_, words) = words.get_or_insert_with(|| (pattern.rule, unambiguously(&pattern.rule)));
    let mut place = zoom_in_words(canvas.cell_size(&view.viewport));
    if let Some((x, y)) = pointer.hovered {
        let x = i128::from(x) - i128::from(view.origin.0);
        let y = i128::from(y) - i128::from(view.origin.1);
        place = format!("{x}, {y}     {place}");
    }
    let line = |ui: &Ui| vec2(ui.available_width(), LINE_HEIGHT);
    ui.spacing_mut().interact_size.y = LINE_HEIGHT;
    fixed(ui, line(ui), Layout::left_to_right(Align::Center), |ui| {
        figure(ui, "Generation", abbreviated(&pattern.generation, 15));
        figure(ui, "Population", abbreviated(pattern.population(), 15));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(place).weak()).truncate());
            if !is_narrow(ui) {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| rule_button(ui, words, &mut controls));
            }
        });
    });
    if is_narrow(ui) {
        fixed(ui, line(ui), Layout::left_to_right(Align::Center), |ui| rule_button(ui, words, &mut controls));
    }
}

pub(super) fn generation(InMut(ui): InMut<Ui>, grid: Res<Grid>) {
    figure(ui, "Generation", abbreviated(&grid.front.pattern.generation, 9));
}

fn figure(ui: &mut Ui, label: &str, value: String) {
    /// Up to a million, what comes after a figure stays still.
    const LEAST_WIDTH: f32 = 128.0;
    let start = ui.cursor().left();
    ui.weak(label);
    let value = ui.label(RichText::new(&value).strong());
    ui.ctx().accesskit_node_builder(value.id, |node| node.set_description(label));
    ui.add_space((start + LEAST_WIDTH - ui.cursor().left()).max(0.0) + 6.0);
}

fn rule_button(ui: &mut Ui, words: &str, controls: &mut Controls) {
    let button = Button::new(words).small().frame(false).truncate();
    let tip = controls.tip(&actions::RULE, "Change the rule");
    if ui.add(button).on_hover_text(tip).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
        controls.send(InterfaceCommand::GoTo(Destination::Section(Section::Rule)));
    }
}

fn zoom_in_words(cell_size: f64) -> String {
    match cell_size {
        10.0.. => format!("{cell_size:.0}:1"),
        1.0.. => format!("{}:1", (cell_size * 10.0).round() / 10.0),
        0.1.. => format!("1:{}", (10.0 / cell_size).round() / 10.0),
        _ => format!("1:{}", abbreviated((1.0 / cell_size).round() as u128, 7)),
    }
}
