//! Owns the engine and runs it in the background, so that a slow step never holds up a front end.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use web_time::Instant;

use super::scene::without_notes;
use super::stride::Stride;
use crate::engine::{Control, Options};
use crate::pattern::Pattern;
use crate::support::error::{ErrorKind, Result};
use crate::support::progress::Progress;
use crate::support::task::{self, Deadline, Lane};
use crate::universe::Universe;

/// Copying the cells out for a report may take one part in this many of the time.
const REPORTING_SHARE: u32 = 12;
/// A front end that is further behind than this just misses a picture.
const MOST_UNREAD_REPORTS: usize = 2;

/// Generations to compute.
pub(super) struct Order {
    pub from: Pattern,
    /// The generation to reach, or `None` to run flat out.
    pub until: Option<BigUint>,
    pub step_size: BigUint,
    /// The least time between reports on the way.
    pub interval: Duration,
}

/// A generation that the worker has finished.
pub(super) struct Report {
    pub pattern: Pattern,
    pub engine: &'static str,
    /// The running time since the last report.
    pub seconds: f64,
    /// How long it took to copy the cells out.
    pub copying: Duration,
    /// How the order ended, if it has.
    pub end: Option<Result<()>>,
}

/// An order being carried out. Dropping it cancels the work and discards its results.
pub(super) struct OrderHandle {
    /// The lock only makes the handle `Sync`, as a Bevy component has to be.
    reports: Mutex<Receiver<Report>>,
    unread: Arc<AtomicUsize>,
    pub progress: Arc<Progress>,
}

impl OrderHandle {
    pub fn next_report(&self, patience: Duration) -> Result<Report, RecvTimeoutError> {
        let reports = self.reports.lock().map_err(|_| RecvTimeoutError::Disconnected)?;
        let report = task::receive(&reports, patience)?;
        self.unread.fetch_sub(1, Ordering::Relaxed);
        Ok(report)
    }
}

impl Drop for OrderHandle {
    fn drop(&mut self) {
        self.progress.request_cancel();
    }
}

/// Dropping the worker frees the engine's memory.
pub(super) struct Worker {
    /// The universe is kept from order to order, for what its engine has learnt.
    lane: Lane<Option<Universe>>,
    options: Options,
}

impl Worker {
    pub fn spawn(options: Options) -> Self {
        Self { lane: Lane::new(), options }
    }

    pub fn start(&self, order: Order) -> OrderHandle {
        let (mut assignment, handle) = Assignment::new(order, self.options);
        self.lane.add(move |universe, deadline| assignment.resume(universe, deadline));
        handle
    }
}

/// An order, and how far the worker has got with it.
pub(super) struct Assignment {
    order: Order,
    options: Options,
    sender: Sender<Report>,
    unread: Arc<AtomicUsize>,
    progress: Arc<Progress>,
    has_begun: bool,
    stride: Stride,
    last_report: Instant,
    /// How long the last copy of the cells took.
    copying: Duration,
    /// The last generation that was seen to have cells, or pastes to come.
    alive: Pattern,
    has_died: bool,
}

impl Assignment {
    pub fn new(order: Order, options: Options) -> (Self, OrderHandle) {
        let (sender, reports) = channel();
        let handle = OrderHandle { reports: reports.into(), unread: Arc::default(), progress: Arc::default() };
        let assignment = Self {
            options,
            sender,
            unread: handle.unread.clone(),
            progress: handle.progress.clone(),
            has_begun: false,
            stride: Stride::new(order.from.generation.clone()),
            last_report: Instant::now(),
            copying: Duration::ZERO,
            alive: order.from.clone(),
            has_died: false,
            order,
        };
        (assignment, handle)
    }

    /// Works until the order has ended or the deadline has passed.
    pub fn resume(&mut self, slot: &mut Option<Universe>, deadline: Deadline) -> Poll<()> {
        if self.progress.is_cancelled() {
            return Poll::Ready(());
        }
        let universe = match self.prepare(slot) {
            Ok(universe) => universe,
            Err(error) => {
                let pattern = self.order.from.clone();
                self.send(Report { pattern, engine: "", seconds: 0.0, copying: Duration::ZERO, end: Some(Err(error)) });
                return Poll::Ready(());
            }
        };
        match self.run(universe, deadline) {
            // Either the deadline has passed, or the next call finds the order cancelled.
            Err(error) if error.kind() == ErrorKind::Cancelled => Poll::Pending,
            end => {
                let report = Report { end: Some(end), ..self.report(universe) };
                self.send(report);
                Poll::Ready(())
            }
        }
    }

    fn prepare<'a>(&mut self, slot: &'a mut Option<Universe>) -> Result<&'a mut Universe> {
        let universe = match slot.take() {
            Some(universe) if self.has_begun => return Ok(slot.insert(universe)),
            Some(mut universe) => {
                universe.replace(self.order.from.clone())?;
                universe
            }
            None => Universe::with_options(self.order.from.clone(), self.options)?,
        };
        self.has_begun = true;
        self.last_report = Instant::now();
        Ok(slot.insert(universe))
    }

    fn send(&self, report: Report) {
        self.unread.fetch_add(1, Ordering::Relaxed);
        // Nobody listens if the handle has been dropped.
        let _ = self.sender.send(report);
    }

    fn report(&mut self, universe: &Universe) -> Report {
        let seconds = self.last_report.elapsed().as_secs_f64();
        let started = Instant::now();
        let pattern = without_notes(&universe.pattern());
        self.copying = started.elapsed();
        self.last_report = Instant::now();
        Report { pattern, engine: universe.engine_name(), seconds, copying: self.copying, end: None }
    }

    fn run(&mut self, universe: &mut Universe, deadline: Deadline) -> Result<()> {
        let progress = self.progress.clone();
        let control = Control { deadline, ..Control::new(&progress.cancel, &self.options) };
        while !self.has_died && self.order.until.as_ref().is_none_or(|until| universe.generation() < until) {
            let goal = match &self.order.until {
                Some(until) => until,
                None => self.stride.goal_from(universe.generation(), &self.order.step_size),
            };
            let generations = goal - universe.generation();
            universe.advance_under(&generations, &control, |universe| self.pass(universe))?;
            // Flat out there is no end, and each stride may be a single quick step.
            if self.order.until.is_none() {
                control.poll()?;
            }
        }
        if universe.pattern().is_dead() && !self.alive.is_dead() {
            self.go_back_to_death(universe)?;
        }
        Ok(())
    }

    /// Notes a generation that the engine has stopped at, and reports it if it is time to.
    fn pass(&mut self, universe: &Universe) {
        self.stride.note_stop();
        if let Some(until) = &self.order.until {
            let start = &self.order.from.generation;
            let distance = |generation: &BigUint| (generation - start).to_f64().unwrap_or(f64::MAX);
            // The engine notices a cancellation by itself.
            let _ = self.progress.report(distance(universe.generation()), distance(until));
        }
        let interval = self.order.interval.max(REPORTING_SHARE * self.copying);
        if self.has_died || self.last_report.elapsed() < interval {
            return;
        }
        let report = self.report(universe);
        let pattern = universe.pattern();
        if pattern.is_dead() {
            self.has_died = true;
            return;
        }
        self.alive = pattern;
        if self.unread.load(Ordering::Relaxed) < MOST_UNREAD_REPORTS {
            self.send(report);
        }
    }

    /// Bisects for the first generation without cells. That is at most one report back, so it does not pause.
    fn go_back_to_death(&mut self, universe: &mut Universe) -> Result<()> {
        let mut dead = universe.pattern();
        while &dead.generation - &self.alive.generation > 1u8.into() {
            universe.replace(self.alive.clone())?;
            universe.advance_or_cancel((&dead.generation - &self.alive.generation) / 2u8, &self.progress.cancel)?;
            let middle = universe.pattern();
            if middle.is_dead() {
                dead = middle;
            } else {
                self.alive = middle;
            }
        }
        universe.replace(dead)
    }
}
