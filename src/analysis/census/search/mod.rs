//! The soup search: settles soup after soup on any number of threads, and keeps the count.
//!
//! It works in rounds. Within one the threads take soups in order, and each finishes those that it has. So after
//! every round the soups counted are exactly the first so many, and a search can go on from any result.

mod round;
pub(in crate::analysis) mod running;
pub(in crate::analysis) mod settle;
#[cfg(any(target_family = "wasm", test))]
pub(crate) mod stretch;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use web_time::Instant;

use super::input::{Input, Next};
use super::shard::{Coverage, Shard};
use super::soups::Soups;
use super::tally::Tally;
use super::{Census, CensusSource};
use crate::analysis::searchable;
use crate::engine::Options;
use crate::rule::Rule;
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use settle::Settler;

const USUAL_ROUND: Duration = Duration::from_secs(1);
/// Neither a round nor the time between two writings of the result is longer.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// What a search runs.
enum SoupSource {
    Soups {
        soups: Soups,
        planned: u64,
        shard: Shard,
    },
    /// All its patterns, or the first `most`.
    Input {
        input: Box<Input>,
        most: Option<u64>,
    },
}

/// A search in progress, which can be looked at from another thread.
pub(crate) struct Search {
    rule: Rule,
    source: SoupSource,
    /// Where the result is written as the search goes.
    file: Option<PathBuf>,
    /// How many of the shard's soups have been handed out.
    taken: AtomicU64,
    has_ended: AtomicBool,
    tally: Mutex<Tally>,
}

impl Soups {
    /// Runs the first `count` soups until they settle, and counts the objects that they leave.
    ///
    /// Fails unless the rule is a two-state or Generations rule of 3 × 3 cells on the unbounded plane.
    pub fn census(&self, rule: Rule, count: u64, options: Options) -> Result<Census> {
        let search = Search::of_soups(rule, self.clone(), count, Shard::WHOLE)?;
        search.run(&options, &Progress::default())?;
        Ok(search.census())
    }
}

impl Search {
    /// A search of the first `planned` soups, or of one shard of them. The marks of History and Super are dropped.
    pub fn of_soups(rule: Rule, soups: Soups, planned: u64, shard: Shard) -> Result<Self> {
        Self::new(rule, SoupSource::Soups { soups, planned, shard })
    }

    /// Counts what the patterns of an input settle into: all of them, or the first `most`.
    pub fn of_input(input: Input, most: Option<u64>) -> Result<Self> {
        Self::new(input.rule, SoupSource::Input { input: Box::new(input), most })
    }

    fn new(rule: Rule, source: SoupSource) -> Result<Self> {
        let rule = searchable(rule)?;
        Ok(Self { rule, source, file: None, taken: 0.into(), has_ended: false.into(), tally: Mutex::default() })
    }

    /// The rest of the search that a result is the beginning of.
    pub fn resuming(earlier: &Census, progress: &Progress) -> Result<Self> {
        let rule = earlier.rule.parse()?;
        let Coverage { planned, parts } = earlier.coverage();
        let search = match earlier.origin() {
            CensusSource::Soups(soups) => {
                let shard = parts.first().map_or(Shard::WHOLE, |part| part.shard);
                Self::of_soups(rule, soups, earlier.planned(), shard)?
            }
            CensusSource::Input(name) => Self::of_input(Input::open(Path::new(&name), Some(rule), progress)?, planned)?,
        };
        search.after(earlier, progress)
    }

    /// This search, without the soups that an earlier result of it has counted. It may plan more soups than that did.
    pub fn after(self, earlier: &Census, progress: &Progress) -> Result<Self> {
        let refusal = |reason| Error::invalid(format!("the search cannot go on from this result: {reason}"));
        earlier.check_whole()?;
        earlier.check_search(self.rule, &self.origin()).map_err(refusal)?;
        let [part] = earlier.coverage().parts[..] else {
            return Err(refusal("it is merged from several shards; resume each of those".into()));
        };
        let tally = earlier.tally();
        match &self.source {
            SoupSource::Soups { shard, .. } if *shard != part.shard => {
                return Err(refusal(format!("it is of shard {}, not {shard}", part.shard)));
            }
            SoupSource::Soups { planned, shard, .. } if shard.size(*planned) < part.soups => {
                return Err(refusal(format!("it has more soups already, {}", part.soups)));
            }
            SoupSource::Soups { .. } => {}
            SoupSource::Input { input, most } => skip_counted(input, *most, earlier, &tally, progress)?,
        }
        self.taken.store(part.soups, Ordering::Relaxed);
        *self.tally() = tally;
        Ok(self)
    }

    /// Has the result written to a file at the start, from time to time, and at the end.
    pub fn saving_to(self, file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    /// The lines of an input that were neither patterns nor comments.
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    pub fn skipped_lines(&self) -> u64 {
        match &self.source {
            SoupSource::Soups { .. } => 0,
            SoupSource::Input { input, .. } => input.skipped_lines(),
        }
    }

    fn origin(&self) -> CensusSource {
        match &self.source {
            SoupSource::Soups { soups, .. } => CensusSource::Soups(soups.clone()),
            SoupSource::Input { input, .. } => CensusSource::Input(input.name.clone()),
        }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("adding up does not panic")
    }

    /// What has been counted so far.
    pub fn census(&self) -> Census {
        let tally = self.tally();
        let coverage = match self.source {
            SoupSource::Soups { planned, shard, .. } => Coverage::of_one(Some(planned), shard, tally.soups),
            SoupSource::Input { most, .. } => {
                let planned = if self.has_ended.load(Ordering::Relaxed) { Some(tally.soups) } else { most };
                Coverage::of_one(planned, Shard::WHOLE, tally.soups)
            }
        };
        let mut census = Census::new(self.rule, &self.origin(), coverage, &tally);
        if let SoupSource::Input { input, .. } = &self.source {
            census.input_digest = input.digest();
        }
        census
    }

    pub fn save(&self) -> Result<()> {
        self.file.as_ref().map_or(Ok(()), |file| self.census().save(file))
    }

    /// Returns when all soups are counted, or soon after being cancelled.
    pub fn run(&self, options: &Options, progress: &Progress) -> Result<()> {
        let threads = options.thread_count();
        let options = Options { threads: Some(1), memory: Some(options.memory_cap() / threads), ..*options };
        let mut settlers = (0..threads).map(|_| Settler::new(self.rule, options)).collect::<Result<Vec<_>>>()?;
        self.save()?;
        let (began, mut saved, mut length) = (Instant::now(), Instant::now(), USUAL_ROUND);
        while !self.has_ended.load(Ordering::Relaxed) && !progress.is_cancelled() {
            let deadline = Instant::now() + length;
            let outcome = self.round(&mut settlers, deadline, progress);
            // Threads wait for the last soup of a round, so where soups are slow the rounds are long.
            length = (10 * deadline.elapsed()).clamp(USUAL_ROUND, LONGEST_WAIT);
            if outcome.is_err() || is_time_to_save(began, saved) {
                self.save()?;
                saved = Instant::now();
            }
            outcome?;
        }
        self.save()
    }
}

pub(crate) fn is_time_to_save(began: Instant, saved: Instant) -> bool {
    saved.elapsed() >= (began.elapsed() / 20).min(LONGEST_WAIT)
}

/// Reads past the patterns that a result has counted, and sees that they are the same.
fn skip_counted(input: &Input, most: Option<u64>, earlier: &Census, tally: &Tally, progress: &Progress) -> Result<()> {
    let mut skipped = 0;
    while skipped < earlier.soups {
        progress.poll()?;
        match input.next(most)? {
            Next::Pattern(index, pattern) => {
                if tally.patterns.contains_key(&index) && earlier.sample(index)?.cells != pattern.cells {
                    return Err(Error::invalid(format!(
                        "pattern {index} of the input is not the one that was counted"
                    )));
                }
                skipped += 1;
            }
            Next::NotYet => {}
            Next::End => return Err(Error::invalid("the input has fewer patterns than have been counted")),
        }
    }
    input.mark_counted();
    if earlier.input_digest.is_some() && earlier.input_digest != input.digest() {
        return Err(Error::invalid("the input has changed since this result was counted"));
    }
    Ok(())
}
