//! The cards at the foot of the universe: notices, work in progress, the first-run hint and the explanation.

use std::time::{Duration, Instant};

use bevy_egui::egui::{self, Align2, RichText, Ui, vec2};

use super::widgets::with_quotation_marks;
use super::{Tab, teaching};
use crate::app::desk::Desk;
use crate::editor::Notice;
use crate::text::abbreviated;

const MOST_SHOWN: usize = 3;
/// Quicker work gets no progress bar, which would only flicker.
const NOTICEABLE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(in crate::app) struct Toasts(Vec<(Notice, Instant)>);

impl Toasts {
    /// How soon one goes away.
    pub fn next_due(&self) -> Option<Duration> {
        self.0.iter().map(|(_, expiry)| expiry.saturating_duration_since(Instant::now())).min()
    }

    /// Plain news is out of date once the user does something else.
    pub fn drop_news(&mut self) {
        self.0.retain(|(shown, _)| !matches!(shown, Notice::Info(_)));
    }

    fn add(&mut self, notice: Notice) {
        let seconds = if matches!(notice, Notice::Info(_)) { 5 } else { 20 };
        self.drop_news();
        self.0.retain(|(shown, _)| *shown != notice);
        self.0.push((notice, Instant::now() + Duration::from_secs(seconds)));
    }
}

pub(super) fn show(context: &egui::Context, canvas: egui::Rect, desk: &mut Desk) {
    std::mem::take(&mut desk.editor.notices).into_iter().for_each(|notice| desk.overlay.toasts.add(notice));
    desk.overlay.toasts.0.retain(|(_, expiry)| *expiry > Instant::now());
    // Once someone has edited or opened something, the hint has done its job.
    desk.preferences.settings.hint_seen |= desk.editor.revision() > 0 || desk.editor.selection().is_some();
    let has_slow_job =
        desk.jobs.iter().any(|job| job.started.elapsed() > NOTICEABLE) || desk.editor.slow_step().is_some();
    let is_quiet = desk.overlay.toasts.0.is_empty() && !has_slow_job && !desk.tools.teaching;
    let shows_hint = is_quiet && !desk.preferences.settings.hint_seen && !desk.overlay.has_windows();
    if is_quiet && !shows_hint {
        return;
    }
    let width = (canvas.width() - 50.0).clamp(120.0, 450.0);
    let stack = egui::Area::new("toasts".into())
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(canvas.center_bottom() - vec2(0.0, 10.0));
    stack.fade_in(false).show(context, |ui| {
        let mut card = |contents: &mut dyn FnMut(&mut Ui)| {
            egui::Frame::popup(ui.style()).inner_margin(egui::Margin::symmetric(12, 8)).show(ui, |ui| {
                ui.set_width(width);
                contents(ui);
            });
        };
        let latest_error = desk.overlay.toasts.0.iter().rposition(|(notice, _)| matches!(notice, Notice::Error(_)));
        let mut index = 0;
        desk.overlay.toasts.0.retain(|(notice, _)| {
            let mut dismissed = false;
            // An error never waits behind a queue of warnings.
            if index < MOST_SHOWN || Some(index) == latest_error {
                card(&mut |ui| dismissed = notice_card(ui, notice));
            }
            index += 1;
            !dismissed
        });
        desk.jobs.retain(|job| {
            let mut cancelled = false;
            if job.started.elapsed() > NOTICEABLE {
                card(&mut |ui| cancelled = progress_card(ui, job.label, job.task.progress.fraction()));
            }
            !cancelled
        });
        if let Some((goal, fraction)) =
            desk.editor.slow_step().map(|(goal, fraction)| (abbreviated(goal, 15), fraction))
        {
            card(&mut |ui| {
                if progress_card(ui, &format!("Going to generation {goal}"), fraction) {
                    desk.editor.pause()
                }
            });
        }
        if desk.tools.teaching {
            card(&mut |ui| teaching::explain(ui, desk));
        } else if shows_hint {
            card(&mut |ui| hint(ui, desk));
        }
    });
}

/// Says whether it was dismissed.
fn notice_card(ui: &mut Ui, notice: &Notice) -> bool {
    let (text, ink) = match notice {
        Notice::Info(text) => (text, ui.visuals().text_color()),
        Notice::Warning(text) => (text, ui.visuals().warn_fg_color),
        Notice::Error(text) => (text, ui.visuals().error_fg_color),
    };
    let sides = egui::Sides::new().shrink_left().wrap();
    sides
        .show(
            ui,
            |ui| ui.colored_label(ink, with_quotation_marks(text)),
            |ui| ui.add(egui::Button::new("🗙").frame(false)).on_hover_text("Dismiss").clicked(),
        )
        .1
}

/// Says whether it was cancelled.
fn progress_card(ui: &mut Ui, label: &str, fraction: f32) -> bool {
    let cancelled = egui::Sides::new()
        .show(ui, |ui| ui.label(format!("{label}…")), |ui| ui.button("Cancel").on_hover_text("Esc").clicked())
        .1;
    ui.add(egui::ProgressBar::new(fraction).desired_height(5.0));
    cancelled
}

fn hint(ui: &mut Ui, desk: &mut Desk) {
    ui.label(RichText::new("This is the Game of Life. Every cell lives or dies by its neighbours.").strong());
    ui.label("Drag to draw. Scroll to zoom, and drag with the right button to move. Enter runs and pauses, and H lists the keys.");
    ui.horizontal_wrapped(|ui| {
        let [library, explain, enough] =
            ["Browse patterns", "Explain the cells", "Got it"].map(|text| ui.button(text).clicked());
        if library {
            desk.show_tab(Tab::Library);
        } else if explain {
            desk.editor.pause();
            desk.toggle_teaching();
        }
        desk.preferences.settings.hint_seen |= library || explain || enough;
    });
}
