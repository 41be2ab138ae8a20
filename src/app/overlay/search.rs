//! The soup search panel.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy_egui::egui::{self, Align2, DragValue, Ui};

use super::widgets::{scrolling, window};
use crate::analysis::census::{Census, Shard};
use crate::analysis::search::{Search, soup};
use crate::app::desk::Desk;
use crate::app::documents::Arrival;
use crate::app::errands::Errand;
use crate::editor::task::Task;
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::rule::{Family, Rule};
use crate::text::{counted, grouped};

pub(in crate::app) struct Panel {
    pub open: bool,
    soups: u64,
    seed: u32,
    rarest_first: bool,
    running: Option<(Arc<Search>, Task<()>, Instant)>,
    /// With the soups a second.
    result: Option<(Census, f64)>,
}

impl Default for Panel {
    fn default() -> Self {
        Self { open: false, soups: 20_000, seed: 1, rarest_first: false, running: None, result: None }
    }
}

impl Panel {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    fn start(&mut self, rule: Rule, options: Options) -> Result<()> {
        let rule = if rule.family == Family::History { rule.with_history(false)? } else { rule };
        let search = Arc::new(Search::new(rule.unbounded(), self.seed.into(), self.soups, Shard::WHOLE)?);
        // One core is left to the window.
        let (shared, options) = (search.clone(), Options { threads: Some(options.thread_count() - 1), ..options });
        self.running = Some((search, Task::spawn(move |progress| shared.run(&options, progress)), Instant::now()));
        Ok(())
    }

    fn update(&mut self) -> Result<()> {
        let Some((search, task, began)) = &self.running else { return Ok(()) };
        let (outcome, census) = (task.finished(Duration::ZERO), search.census());
        let rate = census.soups as f64 / began.elapsed().as_secs_f64();
        self.result = Some((census, rate));
        self.running.take_if(|_| outcome.is_some());
        outcome.unwrap_or(Ok(()))
    }
}

pub(super) fn show(context: &egui::Context, canvas: egui::Rect, desk: &mut Desk) {
    desk.attempt(|desk| desk.overlay.search.update());
    let mut open = desk.overlay.search.open;
    window("Soup search", canvas, Align2::LEFT_TOP, &mut open).show(context, |ui| {
        ui.set_width(310.0);
        desk.attempt(|desk| controls(ui, desk));
        desk.attempt(|desk| results(ui, canvas, desk));
    });
    desk.overlay.search.open = open;
}

fn controls(ui: &mut Ui, desk: &mut Desk) -> Result<()> {
    let (rule, options, panel) = (desk.editor.pattern().rule, desk.editor.options(), &mut desk.overlay.search);
    let row = ui.horizontal(|ui| {
        ui.weak("Soups");
        ui.add_enabled(
            !panel.is_running(),
            DragValue::new(&mut panel.soups).range(1..=1_000_000_000_000u64).speed(100),
        );
        ui.weak("Seed");
        ui.add_enabled(!panel.is_running(), DragValue::new(&mut panel.seed));
        ui.add(egui::Button::new(if panel.is_running() { "Stop" } else { "Search" }).selected(true)).clicked()
    });
    match &panel.running {
        Some((_, task, _)) if row.inner => task.progress.request_cancel(),
        Some((_, task, _)) => drop(ui.add(egui::ProgressBar::new(task.progress.fraction()).desired_height(5.0))),
        None if row.inner => panel.start(rule, options)?,
        None => {}
    }
    Ok(())
}

fn results(ui: &mut Ui, canvas: egui::Rect, desk: &mut Desk) -> Result<()> {
    let (theme, overlay) = (desk.preferences.look().theme, &mut *desk.overlay);
    let Panel { result: Some((census, rate)), rarest_first, .. } = &mut overlay.search else {
        ui.weak(
            "Runs random 16 × 16 soups in the present rule until they settle, and counts the objects that they leave.",
        );
        return Ok(());
    };
    ui.label(format!(
        "{} at {} a second; {} unresolved",
        counted(census.soups, "soup"),
        grouped(*rate as u64),
        grouped(census.unresolved)
    ));
    let saves = ui.horizontal(|ui| {
        ui.checkbox(rarest_first, "Rarest first");
        ui.button("Save as JSON…").clicked()
    });
    let mut sample = None;
    scrolling(canvas, 200.0).show_rows(ui, 32.0, census.objects.len(), |ui, rows| {
        for object in rows.map(|row| &census.objects[if *rarest_first { census.objects.len() - 1 - row } else { row }])
        {
            let row = overlay.thumbnails.object_row(
                ui,
                &object.apgcode,
                object.name.as_deref(),
                &grouped(object.count),
                theme,
            );
            if row.on_hover_text(format!("{}\nClick to open a soup that made one", object.apgcode)).clicked() {
                sample = object.samples.first().copied();
            }
        }
    });
    if saves.inner {
        let contents = serde_json::to_vec(census).map_err(Error::io)?;
        desk.choose_file(Errand::Text { contents, extension: "json" });
    } else if let Some(index) = sample {
        let pattern = soup(census.rule.parse()?, census.seed, index)?;
        desk.replace(Arrival {
            area: pattern.bounds().map(|bounds| bounds.grown(40)),
            ..Arrival::new("Open", pattern)
        })?;
    }
    Ok(())
}
