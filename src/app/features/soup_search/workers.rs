//! The search in a page, where each core has a web worker that counts one stretch of soups after another.

use std::collections::VecDeque;
use std::sync::mpsc::channel;
use std::sync::{Arc, OnceLock};

use web_time::Instant;

use crate::analysis::census::search::{Search, is_time_to_save};
use crate::analysis::census::tally::Tally;
use crate::app::shell::prelude::*;
use crate::engine::Options;
use crate::support::task::Task;
use crate::work::remote::{CountSoups, call_listeners, cores, listen};

const FIRST_STRETCH: u64 = 64;
/// Stretches grow until they take so long, since each starts with nothing learnt and ends with idle fields.
const USUAL_TIME: Duration = Duration::from_secs(1);

/// A stretch that has been handed out.
enum Handed {
    Out(Task<Tally>, Instant),
    /// It waits for the earlier ones.
    Back(Tally),
}

/// The stretches in their order.
struct Handout {
    stretches: VecDeque<Handed>,
    size: u64,
    began: Instant,
    saved: Instant,
}

impl Handout {
    /// Takes in what has come back, and keeps the workers busy. Says whether the search has ended.
    fn go_on(&mut self, search: &Search, progress: &Progress) -> Result<bool> {
        for handed in &mut self.stretches {
            if let Handed::Out(task, since) = handed
                && let Some(tally) = task.finished(Duration::ZERO).transpose()?
            {
                self.size = if since.elapsed() < USUAL_TIME { self.size.max(2 * tally.soups) } else { tally.soups };
                *handed = Handed::Back(tally);
            }
        }
        while let Some(Handed::Back(tally)) = self.stretches.pop_front_if(|handed| matches!(handed, Handed::Back(_))) {
            // Cancelling is noticed below.
            let _ = progress.report(search.add_stretch(tally), 1.0);
        }
        if progress.is_cancelled() {
            return Ok(true);
        }
        let busy = self.stretches.iter().filter(|handed| matches!(handed, Handed::Out(..))).count();
        for stretch in (busy..cores()).map_while(|_| search.take_stretch(self.size)) {
            self.stretches.push_back(Handed::Out(CountSoups(stretch).start(|tally| tally), Instant::now()));
        }
        if is_time_to_save(self.began, self.saved) {
            search.save()?;
            self.saved = Instant::now();
        }
        Ok(self.stretches.is_empty())
    }
}

/// Sets a search up, puts it where it can be looked at, and runs it.
pub fn run(
    search: Arc<OnceLock<Search>>,
    _: Options,
    plan: impl FnOnce(&Progress) -> Result<Search> + Send + 'static,
) -> Task<()> {
    let planned = plan(&Progress::default()).map(|planned| _ = search.set(planned));
    let mut handout =
        Handout { stretches: VecDeque::new(), size: FIRST_STRETCH, began: Instant::now(), saved: Instant::now() };
    let (sender, receiver) = channel();
    let task = Task::asking(move |_, _| {
        call_listeners();
        receiver.try_recv().ok()
    });
    let progress = task.progress.clone();
    let mut go_on = move || {
        let Some(search) = search.get() else { return Some(planned.clone()) };
        match handout.go_on(search, &progress) {
            Ok(false) => None,
            ending => Some(search.save().and(ending.map(drop))),
        }
    };
    listen(Box::new(move || go_on().map(|outcome| sender.send(outcome)).is_none()));
    task
}
