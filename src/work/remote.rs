//! Both ends of the line to a web worker. `web/workers.js` and `web/worker.js` carry the messages, which are JSON.

use std::any::type_name;
use std::cell::Cell;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use super::*;
use crate::analysis::census::search::stretch::Stretch;
use crate::analysis::census::tally::Tally;
use crate::support::error::ErrorParts;

/// Each report of progress wakes the app for a frame.
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

#[wasm_bindgen(raw_module = "./workers.js")]
extern "C" {
    /// Gives a ticket for the work.
    #[wasm_bindgen(js_name = start)]
    fn start_in_worker(kind: &str, input: &str, file: Option<&str>) -> u32;
    fn fraction(ticket: u32) -> f64;
    #[wasm_bindgen(js_name = takeNews)]
    fn take_news(ticket: u32) -> Vec<String>;
    /// Fails if the worker could not be loaded, or has crashed.
    #[wasm_bindgen(catch)]
    fn outcome(ticket: u32) -> std::result::Result<Option<String>, wasm_bindgen::JsValue>;
    /// Cancels the work, unless it has ended.
    fn forget(ticket: u32);
    pub fn cores() -> usize;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_fraction(fraction: f32);
    #[wasm_bindgen(js_name = postMessage)]
    fn post_news(news: &str);
}

struct Ticket(u32);

impl Drop for Ticket {
    fn drop(&mut self) {
        forget(self.0);
    }
}

pub(super) fn start<W: Work, T: Send + 'static>(
    work: W,
    then: impl FnOnce(Result<W::Output>) -> Result<T> + Send + 'static,
) -> Task<T> {
    let input = serde_json::to_string(&work).unwrap_or_default();
    let ticket = Ticket(start_in_worker(type_name::<W>(), &input, work.file().and_then(Path::to_str)));
    let mut rest = Some((work, then));
    Task::asking(move |progress, _| {
        let text = ask(&ticket, progress).transpose()?;
        let (work, then) = rest.take()?;
        let read = |text: String| {
            serde_json::from_str::<Result<_, ErrorParts>>(&text).map_err(Error::io)?.map_err(Error::from_parts)
        };
        Some(then(text.map_or_else(|failure| work.without_worker(failure, progress), read)))
    })
}

thread_local! {
    static LISTENERS: Cell<Vec<Box<dyn FnMut() -> bool>>> = const { Cell::new(Vec::new()) };
}

/// Has `listener` called after each message from a worker, for as long as it says true. A hidden tab gets no frames.
pub(crate) fn listen(listener: Box<dyn FnMut() -> bool>) {
    let mut listeners = LISTENERS.take();
    listeners.push(listener);
    LISTENERS.set(listeners);
}

pub(crate) fn call_listeners() {
    LISTENERS.take().into_iter().filter_map(|mut listener| listener().then_some(listener)).for_each(listen);
}

fn ask(Ticket(ticket): &Ticket, progress: &Progress) -> Result<Option<String>> {
    take_news(*ticket).into_iter().for_each(|news| progress.post(news));
    progress.report(fraction(*ticket), 1.0)?;
    outcome(*ticket).map_err(|cause| Error::io(cause.as_string().unwrap_or_default()))
}

/// A part of a soup search.
#[derive(Serialize, Deserialize)]
pub(crate) struct CountSoups(pub Stretch);

impl Work for CountSoups {
    type Output = Tally;

    fn run(self, _: &Progress) -> Result<Tally> {
        self.0.count()
    }
}

fn tell_the_page(progress: &Progress) {
    thread_local! {
        static TOLD: Cell<Option<Instant>> = const { Cell::new(None) };
    }
    progress.take_news().iter().for_each(|news| post_news(news));
    if TOLD.get().is_none_or(|told| told.elapsed() >= REPORT_INTERVAL) {
        TOLD.set(Some(Instant::now()));
        post_fraction(progress.fraction());
    }
}

fn serve_as<W: Work>(kind: &str, input: &str) -> Option<String> {
    (kind == type_name::<W>()).then(|| {
        let work = serde_json::from_str::<W>(input).map_err(Error::io);
        let outcome = work.and_then(|work| work.run(&Progress::watched_by(tell_the_page)));
        serde_json::to_string(&outcome.map_err(Error::into_parts)).unwrap_or_default()
    })
}

/// Does a piece of work, in a worker. Both modules come from one build, so they agree on the names of the types.
pub fn serve(kind: &str, input: &str) -> String {
    let kinds = [
        serve_as::<Read>,
        serve_as::<Save>,
        serve_as::<ToRle>,
        serve_as::<Picture>,
        serve_as::<Identify>,
        serve_as::<CountObjects>,
        serve_as::<Foresee>,
        serve_as::<TryPlacements>,
        serve_as::<Find>,
        serve_as::<Hint>,
        serve_as::<CountSoups>,
    ];
    kinds.iter().find_map(|serve| serve(kind, input)).unwrap_or_default()
}
