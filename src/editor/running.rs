//! The commands that move through time: run, step, go to, rewind and reset.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::pace::Speed;
use super::worker::{Job, Order, Report, Worker};
use super::{Editor, Notice, fitted_to};
use crate::engine::Options;
use crate::pattern::Pattern;
use crate::text::grouped;
use crate::view::raster::Past;

/// Trails keep eight frames alive, which is too much for a larger pattern than this.
const MOST_LEAVES_WITH_PAST: u64 = 1 << 15;

/// A step that is a little late is made up for. Any more of a backlog is dropped.
const MOST_OWED_SECONDS: f64 = 0.07;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Step,
    FlatOut,
    /// The generations on the way are shown.
    GoTo,
    /// The worker may start from a checkpoint, and only the end is shown.
    Seek,
}

struct Flight {
    job: Job,
    purpose: Purpose,
    until: Option<BigUint>,
    started: Instant,
}

pub(super) struct Runner {
    worker: Worker,
    flight: Option<Flight>,
    running: bool,
    /// What the last report cost the worker, as a guess at the next.
    last_cost: Duration,
    /// The time that has passed since a step was last started.
    owed_seconds: f64,
    engine: &'static str,
    /// Generations a second, and the count that the next figure will come from.
    rate: f64,
    counted: (Instant, f64),
}

impl Runner {
    pub fn new(options: Options, engine: &'static str) -> Self {
        Self {
            worker: Worker::spawn(options),
            flight: None,
            running: false,
            last_cost: Duration::ZERO,
            owed_seconds: 0.0,
            engine,
            rate: 0.0,
            counted: (Instant::now(), 0.0),
        }
    }

    /// Cancels the step in flight, whose start has been overtaken.
    pub fn abandon(&mut self) {
        self.flight = None;
    }

    fn count(&mut self, generations: f64) {
        self.counted.1 += generations;
        let seconds = self.counted.0.elapsed().as_secs_f64();
        if seconds >= 0.5 {
            (self.rate, self.counted) = (self.counted.1 / seconds, (Instant::now(), 0.0));
        }
    }
}

impl Editor {
    pub fn is_running(&self) -> bool {
        self.runner.running
    }

    /// Whether more generations are on their way.
    pub fn is_active(&self) -> bool {
        self.runner.running || self.runner.flight.is_some()
    }

    pub fn engine_name(&self) -> &'static str {
        self.runner.engine
    }

    /// The generations a second that the run really achieves.
    pub fn rate(&self) -> Option<f64> {
        Some(self.runner.rate).filter(|&rate| self.runner.running && rate > 0.0)
    }

    /// The goal and the progress of a step that is taking long enough to notice.
    pub fn slow_step(&self) -> Option<(&BigUint, f32)> {
        let flight =
            self.runner.flight.as_ref().filter(|flight| flight.started.elapsed() > Duration::from_millis(300))?;
        Some((flight.until.as_ref()?, flight.job.progress.fraction()))
    }

    /// The first and the last generation of the timeline.
    pub fn timeline_span(&self) -> (&BigUint, &BigUint) {
        self.document.timeline.span()
    }

    /// The generation on show, or the one that is being sought.
    pub fn generation_sought(&self) -> &BigUint {
        let seek = self.runner.flight.as_ref().filter(|flight| flight.purpose == Purpose::Seek);
        seek.and_then(|flight| flight.until.as_ref()).unwrap_or(&self.pattern().generation)
    }

    pub fn run(&mut self) {
        if !self.runner.running && self.prepare_to_advance("Run") {
            (self.runner.running, self.runner.rate, self.runner.counted) = (true, 0.0, (Instant::now(), 0.0));
        }
    }

    /// Stops at the generation on show.
    pub fn pause(&mut self) {
        self.runner.running = false;
        self.runner.abandon();
    }

    pub fn toggle_running(&mut self) {
        if self.is_active() { self.pause() } else { self.run() }
    }

    pub fn step(&mut self, generations: BigUint) {
        // Presses in quick succession all count, unless steps are so slow that they would pile up.
        self.collect(Duration::from_millis(20));
        if (self.runner.running || self.runner.flight.is_none()) && self.prepare_to_advance("Step") {
            self.launch(Purpose::Step, self.pattern().clone(), Some(&self.pattern().generation + generations));
        }
    }

    pub fn step_back(&mut self) {
        self.collect(Duration::from_millis(20));
        if self.generation_sought() > self.timeline_span().0 {
            self.seek(self.generation_sought() - 1u8);
            self.end_gesture();
        }
    }

    /// Goes to any generation from the start of the timeline on.
    pub fn go_to(&mut self, generation: BigUint) {
        let earliest = self.timeline_span().0;
        if generation < *earliest {
            self.notices.push(Notice::Error(format!("The timeline starts at generation {}.", grouped(earliest))));
        } else if generation <= self.pattern().generation {
            self.seek(generation);
            self.end_gesture();
        } else if self.prepare_to_advance("Go to generation") {
            self.launch(Purpose::GoTo, self.pattern().clone(), Some(generation));
        }
    }

    /// Moves along the timeline, through any edits that were made on the way.
    pub fn seek(&mut self, generation: BigUint) {
        self.pause();
        self.history.record_gesture("Rewind", &self.document);
        let (earliest, furthest) = self.timeline_span();
        let generation = generation.clamp(earliest.clone(), furthest.clone());
        let checkpoint = self.document.timeline.at_or_before(&generation);
        let is_on_the_way = (&checkpoint.generation..=&generation).contains(&&self.pattern().generation);
        let from = if is_on_the_way { self.pattern() } else { checkpoint };
        self.launch(Purpose::Seek, from.clone(), Some(generation));
    }

    /// Goes back to the start. The present rule stays, if the start fits it.
    pub fn reset(&mut self) {
        self.pause();
        let (start, rule) = (self.start().clone(), self.pattern().rule);
        if self.pattern().generation == start.generation {
            return;
        }
        self.history.record("Reset", &self.document);
        let refitted = (rule != start.rule)
            .then(|| fitted_to(&start, rule))
            .filter(|fitted| fitted.population() == start.population());
        if let Some(refitted) = &refitted {
            self.document.timeline.edit(refitted);
        }
        self.show(refitted.unwrap_or(start));
        self.jumped();
    }

    fn prepare_to_advance(&mut self, label: &'static str) -> bool {
        self.pause();
        if self.pattern().cells.is_empty() {
            self.notices.push(Notice::Info("All cells are dead.".into()));
            return false;
        }
        self.history.record(label, &self.document);
        self.document.timeline.branch_at(&self.document.pattern.generation);
        true
    }

    fn launch(&mut self, purpose: Purpose, from: Pattern, until: Option<BigUint>) {
        let interval = if purpose == Purpose::FlatOut { 1.0 / 60.0 } else { 0.1 };
        let interval = Duration::from_secs_f64(self.pace.frame_interval().max(interval));
        let job =
            self.runner.worker.start(Order { from, until: until.clone(), step_size: self.pace.step_size(), interval });
        self.runner.flight = Some(Flight { job, purpose, until, started: Instant::now() });
    }

    /// Starts the generations that are due after so many more seconds of a run, unless a step is in flight.
    pub fn start_due(&mut self, seconds: f64) {
        let is_flat_out = self.pace.speed == Speed::FlatOut;
        self.runner.flight.take_if(|flight| flight.purpose == Purpose::FlatOut && !is_flat_out);
        self.runner.owed_seconds =
            if self.runner.running { (self.runner.owed_seconds + seconds).min(MOST_OWED_SECONDS) } else { 0.0 };
        if !self.runner.running || self.runner.flight.is_some() {
            return;
        }
        let seconds = std::mem::take(&mut self.runner.owed_seconds);
        let from = self.pattern().clone();
        let stop_at = self.pace.stop_at.clone().filter(|stop| *stop > from.generation);
        if is_flat_out {
            self.launch(Purpose::FlatOut, from, stop_at);
        } else if let Some(due) = self.pace.due_after(seconds) {
            let until = &from.generation + due;
            self.launch(Purpose::Step, from, stop_at.into_iter().chain([until]).min());
        }
    }

    /// Takes in what the worker has finished, waiting for a step in flight until it is `patience` old.
    pub fn collect(&mut self, patience: Duration) {
        while let Some(flight) = &self.runner.flight {
            // Patience counts from the start of the step, and is not spent on one that will outlast it anyway.
            let is_hopeless = self.runner.last_cost > patience;
            let wait = if is_hopeless { Duration::ZERO } else { patience.saturating_sub(flight.started.elapsed()) };
            match flight.job.next_report(wait) {
                Ok(report) => self.accept(flight.purpose, report),
                Err(RecvTimeoutError::Timeout) => return,
                Err(RecvTimeoutError::Disconnected) => {
                    self.pause();
                    self.notices
                        .push(Notice::Error("The engine has stopped. Save your work and start Lifelike again.".into()));
                }
            }
        }
    }

    fn accept(&mut self, purpose: Purpose, Report { pattern, engine, seconds, copying, end }: Report) {
        (self.runner.engine, self.runner.last_cost) = (engine, Duration::from_secs_f64(seconds) + copying);
        self.document.timeline.pass(&pattern, seconds);
        if end.is_none() && matches!(purpose, Purpose::Step | Purpose::Seek) {
            return;
        }
        if matches!(purpose, Purpose::Seek | Purpose::GoTo) || pattern.cells.occupied().leaves() > MOST_LEAVES_WITH_PAST
        {
            self.past = Past::default();
        } else {
            self.past.push(self.document.pattern.cells.clone());
        }
        if purpose != Purpose::Seek {
            self.runner.count((&pattern.generation - &self.pattern().generation).to_f64().unwrap_or(f64::MAX));
            self.chart.record(&pattern);
        }
        self.show(pattern);
        let Some(end) = end else { return };
        self.runner.abandon();
        let Pattern { cells, generation, .. } = self.pattern();
        let reason_to_stop = match end {
            Err(error) => Notice::Error(format!("Stopped at generation {}: {error}", grouped(generation))),
            Ok(()) if purpose == Purpose::Seek => return,
            Ok(()) if cells.is_empty() => {
                Notice::Info(format!("All cells are dead at generation {}.", grouped(generation)))
            }
            Ok(()) if self.pace.stop_at.as_ref() == Some(generation) => {
                Notice::Info(format!("Stopped at generation {}.", grouped(generation)))
            }
            Ok(()) => return,
        };
        self.pause();
        self.notices.push(reason_to_stop);
    }

    /// The notes belong to the document and not to any one generation.
    fn show(&mut self, pattern: Pattern) {
        self.document.pattern = Pattern { notes: std::mem::take(&mut self.document.pattern.notes), ..pattern };
        self.version += 1;
    }
}
