//! The welcome: the rules of Life as three small animations.

use bevy_egui::egui::{FontId, Rect, StrokeKind, Vec2};

use super::{Tour, TourCommand};
use crate::app::shell::prelude::*;
use crate::rule::table::square;
use crate::rule::{Arrangement, CENTRE, Table};
use crate::view::theme::{Colours, mix};

/// The neighbours are counted, the middle cell meets its fate, and the picture rests.
const LOOP_SECONDS: f64 = 4.0;
const COUNTING: std::ops::Range<f32> = 0.1..0.45;
const CHANGING: std::ops::Range<f32> = 0.55..0.7;

/// Each rule, with the arrangements that take turns to show it.
const RULES: [(&str, &str, [Arrangement; 2]); 3] = [
    ("Birth", "An empty cell with 3 neighbours comes to life.", [0b100_001_010, 0b010_100_001]),
    ("Survival", "A cell with 2 or 3 neighbours lives on.", [0b010_010_100, 0b001_110_001]),
    ("Death", "With fewer, or with more, it dies.", [0b000_011_000, 0b110_011_100]),
];

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    tour: Res<State<Tour>>,
    look: Res<Look>,
    panels: Res<Panels>,
    wishes: Res<Wishes>,
    mut lesson: ResMut<Lesson>,
    mut sender: Sender,
) {
    if *tour.get() != Tour::Welcome {
        return;
    }
    lesson.takes_tab = true;
    // Held still, each picture shows its neighbours counted.
    let loops = if wishes.less_motion { f64::from(COUNTING.end) } else { ui.input(|input| input.time) / LOOP_SECONDS };
    let canvas = ui.available_rect_before_wrap();
    let width = (canvas.width() - 60.0).clamp(280.0, 480.0);
    let colours = look.colours;
    let area = egui::Area::new("welcome".into()).pivot(Align2::CENTER_CENTER).fixed_pos(canvas.center());
    area.order(egui::Order::Middle).show(ui.ctx(), |ui| {
        card(ui).inner_margin(20).show(ui, |ui| {
            group(ui, egui::accesskit::Role::Region, "Welcome");
            ui.set_width(width);
            ui.label(RichText::new("The Game of Life").size(23.0).strong());
            ui.label("Each cell looks at its eight neighbours, and three rules do the rest.");
            ui.add_space(8.0);
            ui.columns(RULES.len(), |columns| {
                for (ui, (title, sentence, arrangements)) in columns.iter_mut().zip(RULES) {
                    ui.with_layout(Layout::top_down(Align::Center), |ui| {
                        animation(ui, arrangements, loops, &colours);
                        ui.strong(title);
                        ui.weak(sentence);
                    });
                }
            });
            ui.add_space(10.0);
            ui.horizontal(|ui| {
                let begin = ui.add(primary_button(ui, "Take the one-minute tour"));
                if panels.wants_keyboard(Panels::CONTROLS) {
                    begin.request_focus();
                }
                if begin.clicked() {
                    sender.send(TourCommand::Begin);
                }
                if ui.add(plain_button("Just play")).on_hover_text("Help leads back here    Esc").clicked() {
                    sender.send(TourCommand::End);
                }
            });
        });
    });
    if !wishes.less_motion {
        ui.ctx().request_repaint();
    }
}

fn animation(ui: &mut Ui, arrangements: [Arrangement; 2], loops: f64, colours: &Colours) {
    const SIDE: f32 = 27.0;
    let cells = arrangements[loops as usize % arrangements.len()];
    let share_of =
        |part: std::ops::Range<f32>| egui::remap_clamp(loops.fract() as f32, part.start..=part.end, 0.0..=1.0);
    let neighbours = (cells & !CENTRE).count_ones();
    let counted = (share_of(COUNTING) * neighbours as f32).ceil() as u32;
    let (board, _) = ui.allocate_exact_size(Vec2::splat(3.0 * SIDE), Sense::hover());
    let empty = mix(colours.background, colours.alive, 0.06);
    let mut number = 0;
    for ((x, y), bit) in square() {
        let rect = Rect::from_center_size(board.center() + vec2(x as f32, y as f32) * SIDE, Vec2::splat(SIDE - 2.0));
        let is_alive = cells & bit != 0;
        if bit == CENTRE {
            let life = egui::lerp(f32::from(is_alive)..=f32::from(Table::life().holds(cells)), share_of(CHANGING));
            ui.painter().rect_filled(rect, 3.0, colour(empty));
            let body = Rect::from_center_size(rect.center(), rect.size() * life);
            ui.painter().rect_filled(body, 3.0, colour(colours.alive));
            ui.painter().rect_stroke(rect, 3.0, Stroke::new(2.0, colour(colours.accent)), StrokeKind::Middle);
            continue;
        }
        let fill = colour(if is_alive { mix(empty, colours.alive, 0.6) } else { empty });
        ui.painter().rect_filled(rect, 3.0, fill);
        number += u32::from(is_alive);
        if is_alive && number <= counted {
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, number, FontId::proportional(14.0), ink_on(fill));
        }
    }
}
