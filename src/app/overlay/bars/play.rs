//! The controls that everyone uses: run, clear, random, patterns and speed.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{Align, Button, Layout, RichText, Slider, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::app::actions;
use crate::app::command::Edit;
use crate::app::document::Document;
use crate::app::overlay::controls::Controls;
use crate::app::overlay::part::Shown;
use crate::app::overlay::style::ink_on;
use crate::app::overlay::widgets::{CONTROL_HEIGHT, fixed, is_narrow};
use crate::app::panels::{Destination, Panels};
use crate::editor::pace::Speed;

/// What these take when they stand in one row.
pub(super) const ROW_WIDTH: f32 = 730.0;

pub(super) fn transport(InMut(ui): InMut<Ui>, panels: Res<Panels>, mut controls: Controls) {
    let (icon, text) = if controls.status.is_active { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Run") };
    let fill = ui.visuals().hyperlink_color;
    let atoms = (RichText::new(icon).size(16.0).color(ink_on(fill)), RichText::new(text).color(ink_on(fill)));
    let run = controls.add(ui, &actions::RUN, Button::new(atoms).fill(fill).min_size(vec2(80.0, CONTROL_HEIGHT)), text);
    if panels.wanted == Some(Destination::Controls) {
        run.request_focus();
    }
    if run.has_focus() {
        ui.painter().rect_stroke(run.rect, 5.0, (1.5, ui.visuals().strong_text_color()), StrokeKind::Outside);
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 0.0;
        controls.icon(ui, &actions::RESET, icons::SKIP_BACK);
        controls.icon(ui, &actions::BACK, icons::CARET_LEFT);
        controls.icon(ui, &actions::NEXT, icons::CARET_RIGHT);
    });
}

pub(super) fn starters(InMut(ui): InMut<Ui>, mut controls: Controls) {
    controls.icon_and_text(ui, &actions::CLEAR, icons::BROOM, "Clear");
    controls.icon_and_text(ui, &actions::NEW_SOUP, icons::DICE_FIVE, "Random");
    controls.icon_and_text(ui, &actions::PATTERNS, icons::SQUARES_FOUR, "Patterns");
}

pub(super) fn speed(InMut(ui): InMut<Ui>, document: Shown<&Document>, mut controls: Controls) {
    const READING_WIDTH: f32 = 96.0;
    let pace = &document.pace;
    let mut rung = pace.speed.rung();
    if !is_narrow(ui) {
        ui.weak("Speed");
    }
    ui.spacing_mut().slider_width = (ui.available_width() - READING_WIDTH - 8.0).clamp(40.0, 100.0);
    let slider = ui.add(Slider::new(&mut rung, 0..=Speed::LADDER.len() - 1).show_value(false));
    ui.ctx().accesskit_node_builder(slider.id, |node| node.set_label("Speed slider"));
    let keys = [actions::FASTER, actions::SLOWER].map(|action| controls.keymap.first_key_of(&action));
    if slider.on_hover_text(format!("Speed    {} and {}", keys[0], keys[1])).changed() {
        controls.send(Edit::SetSpeed(Speed::LADDER[rung]));
    }
    let reading = match pace.speed {
        Speed::StepsPerSecond(rate) if pace.step_size() > 1u8.into() => format!("{rate} × {} /s", pace.spelled_step()),
        speed => speed.to_string(),
    };
    fixed(ui, vec2(READING_WIDTH, CONTROL_HEIGHT), Layout::left_to_right(Align::Center), |ui| ui.label(reading));
}
