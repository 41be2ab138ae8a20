//! Finding patterns to order: three commands that change the board, and a page for any other problem.

mod commands;
mod page;
#[cfg(test)]
mod tests;

use crate::analysis::find::search::Patience;
use crate::analysis::find::{Answer, Answers, Goal, Problem, Verdict};
use crate::app::shell::prelude::*;
use crate::engine::Options;
use crate::support::task::Task;

pub fn plugin(app: &mut App) {
    app.add_plugins((commands::plugin, page::plugin));
}

/// A search in the background, and what it has found. It is no job, since stopping it keeps the best so far.
struct Search {
    problem: Problem,
    answers: Answers,
    task: Option<Task<Answers>>,
    was_stopped: bool,
}

impl Search {
    fn start(problem: Problem, patience: Patience, options: Options) -> Self {
        // One core is left to the window.
        let options = Options { threads: Some(options.thread_count() - 1), ..options };
        let task = work::Find { problem: problem.clone(), patience, options }.start(|answers| answers);
        Self { problem, answers: Answers::default(), task: Some(task), was_stopped: false }
    }

    fn is_running(&self) -> bool {
        self.task.is_some()
    }

    /// Takes in what has been found meanwhile. Says whether the search has just ended.
    fn update(&mut self, wake: &mut Wake) -> Result<bool> {
        let Some(task) = &self.task else { return Ok(false) };
        wake.within(Wake::POLLING);
        let outcome = task.finished(Duration::ZERO);
        for answer in task.progress.take_news().iter().filter_map(|news| serde_json::from_str::<Answer>(news).ok()) {
            if self.problem.goal != Goal::All {
                self.answers.results.clear();
            }
            self.answers.results.push(answer);
            self.answers.outcome = Verdict::Found;
        }
        let Some(outcome) = outcome else { return Ok(false) };
        self.task = None;
        self.answers = outcome?;
        Ok(true)
    }

    fn stop(&mut self) {
        self.was_stopped |= self.task.take().is_some();
    }

    /// How it stands, in words.
    fn status(&self) -> String {
        match (self.is_running(), &self.answers.results[..]) {
            (true, []) => "Searching…".into(),
            (true, all) if self.problem.goal == Goal::All => {
                format!("Searching… {} so far.", counted(all.len(), "answer"))
            }
            (true, [best, ..]) => format!("Searching… The best so far: {}.", best.caption()),
            (false, []) if self.was_stopped => "Stopped: no answer was found, and none is ruled out.".into(),
            (false, _) => self.answers.summary(self.problem.goal),
        }
    }

    /// The status, with a bar for the time while it runs. A screen reader is told only how it ends.
    fn show_status(&self, ui: &mut Ui, text: &str) {
        let label = ui.label(text);
        match &self.task {
            Some(task) => _ = ui.add(egui::ProgressBar::new(task.progress.fraction()).desired_height(5.0)),
            None => _ = spoken(label),
        }
    }
}
