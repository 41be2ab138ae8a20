//! The controls of time, and the line of figures below them.

use bevy_egui::egui::{self, Button, RichText, Slider, Ui, vec2};
use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use super::widgets::perform_with;
use crate::app::actions;
use crate::app::desk::Desk;
use crate::editor::pace::{HIGHEST_STEP_POWER, Speed};
use crate::text::{abbreviated, excerpt, grouped};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(10, 7));
    egui::Panel::bottom("bottom").frame(frame).show(ui, |ui| {
        let has_room_for_timeline = ui.available_width() > 740.0;
        ui.horizontal(|ui| {
            transport(ui, desk);
            ui.add_space(6.0);
            speed(ui, desk);
            if has_room_for_timeline {
                step_size(ui, desk);
                timeline(ui, desk);
            }
        });
        if !has_room_for_timeline {
            ui.horizontal(|ui| {
                step_size(ui, desk);
                timeline(ui, desk);
            });
        }
        ui.horizontal(|ui| figures(ui, desk));
    });
}

fn transport(ui: &mut Ui, desk: &mut Desk) {
    let small = |symbol| Button::new(symbol).min_size(vec2(32.0, 26.0));
    let run = Button::new(if desk.editor.is_active() { "⏸ Pause" } else { "▶ Run" }).min_size(vec2(78.0, 26.0));
    let run = run.fill(ui.visuals().selection.bg_fill);
    for (action, button) in
        [(actions::RESET, small("⏮")), (actions::BACK, small("−1")), (actions::RUN, run), (actions::NEXT, small("+1"))]
    {
        perform_with(ui, desk, &action, button);
    }
}

fn speed(ui: &mut Ui, desk: &mut Desk) {
    let mut rung = desk.editor.pace.speed.rung();
    ui.weak("Speed");
    ui.spacing_mut().slider_width = 100.0;
    let slider = Slider::new(&mut rung, 0..=Speed::LADDER.len() - 1).show_value(false);
    if ui.add(slider).on_hover_text("Steps a second    + and -").changed() {
        desk.change_speed(|_| Speed::LADDER[rung]);
    }
    // A fixed width keeps the timeline still while the slider moves.
    ui.allocate_ui_with_layout(vec2(92.0, 22.0), egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_width(92.0);
        ui.label(desk.editor.pace.speed.to_string());
    });
}

fn step_size(ui: &mut Ui, desk: &mut Desk) {
    let spelled = |power: u32| if power <= 13 { grouped(1u32 << power) } else { format!("2^{power}") };
    let power = &mut desk.editor.pace.step_power;
    ui.weak("Step");
    let choice = egui::ComboBox::from_id_salt("step").width(58.0).height(300.0).selected_text(spelled(*power)).show_ui(
        ui,
        |ui| {
            (0..=HIGHEST_STEP_POWER).for_each(|option| drop(ui.selectable_value(power, option, spelled(option))));
        },
    );
    choice.response.on_hover_text("Generations in a step    * and /");
    perform_with(ui, desk, &actions::STEP, Button::new("⏩"));
    ui.add_space(6.0);
}

fn timeline(ui: &mut Ui, desk: &mut Desk) {
    let (first, last) = desk.editor.timeline_span();
    let offset = |generation: &BigUint| (generation.max(first) - first).to_f64().unwrap_or(f64::MAX);
    let (mut position, length, first) = (offset(desk.editor.generation_sought()), offset(last), first.clone());
    ui.weak("Timeline");
    ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(40.0);
    let slider = Slider::new(&mut position, 0.0..=length.max(1.0))
        .show_value(false)
        .smart_aim(false)
        .clamping(egui::SliderClamping::Edits);
    let response = ui.add_enabled(length > 0.0, slider).on_hover_text("Drag to rewind");
    if response.changed() {
        desk.editor.seek(first + BigUint::from_f64(position.round()).unwrap_or_default());
    }
    if response.drag_stopped() || response.clicked() {
        desk.editor.end_gesture();
    }
}

fn figures(ui: &mut Ui, desk: &Desk) {
    let (pattern, size) = (desk.editor.pattern(), desk.view.cell_size());
    let zoom = match size {
        10.0.. => format!("{size:.0}:1"),
        1.0.. => format!("{}:1", (size * 10.0).round() / 10.0),
        0.1.. => format!("1:{}", (10.0 / size).round() / 10.0),
        _ => format!("1:{}", abbreviated((1.0 / size).round() as u128, 7)),
    };
    let rate = desk
        .editor
        .rate()
        .map(|rate| if rate < 10.0 { format!("{rate:.1}") } else { abbreviated(format!("{rate:.0}"), 9) });
    let figures = [
        ("Generation", Some(abbreviated(&pattern.generation, 19)), 100.0),
        ("Population", Some(abbreviated(pattern.population(), 19)), 100.0),
        ("Rule", Some(excerpt(&pattern.rule.to_string()).chars().take(30).collect()), 0.0),
        ("Zoom", Some(zoom), 0.0),
        ("Engine", Some(desk.editor.engine_name().into()), 0.0),
        ("Gen/s", rate, 0.0),
        ("Cell", desk.tools.hovered.map(|(x, y)| format!("{x}, {y}")), 0.0),
    ];
    ui.spacing_mut().item_spacing.x = 5.0;
    for (label, value, least_width) in figures {
        let Some(value) = value else { continue };
        let (start, font) = (ui.cursor().min.x, egui::TextStyle::Body.resolve(ui.style()));
        // In a narrow window the later figures give way whole.
        if ui.painter().layout_no_wrap(format!("{label} {value}"), font, egui::Color32::WHITE).size().x
            > ui.available_width()
        {
            break;
        }
        ui.weak(label);
        ui.label(RichText::new(value).strong());
        ui.add_space((start + least_width - ui.cursor().min.x).max(0.0) + 14.0);
    }
}
