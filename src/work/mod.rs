//! The app's slow work, as values.
//!
//! On the desktop a piece of [`Work`] runs on a thread. In a page it runs in a web worker, which shares no memory with
//! the app, so the work and its result travel as messages. The workers have a module of their own, and whatever only they
//! run is not in the page's first download.

#[cfg(target_family = "wasm")]
pub(crate) mod remote;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::analysis::find::search::{Patience, solve};
use crate::analysis::find::{Answer, Answers, Problem};
use crate::analysis::identify::periodic::PeriodMap;
use crate::analysis::identify::{DEFAULT_GENERATIONS, Finding, identify};
use crate::analysis::objects::inventory::Inventory;
use crate::analysis::reactions::forecast::{Forecast, forecast};
use crate::analysis::reactions::placements::{PlacementSearch, Placements};
use crate::engine::Options;
use crate::format::{self, Format, Opened, ReadOptions, RuleSource, Target};
use crate::pattern::{Cells, Pattern};
use crate::puzzle::Puzzle;
use crate::rule::Rule;
use crate::support::disk::{self, FileStamp};
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect};
use crate::support::progress::Progress;
use crate::support::task::Task;
use crate::view::export::{Export, Style};

/// Reading so many bytes, or writing so many leaves, takes a few milliseconds.
const BRIEF_BYTES: u64 = 1 << 16;
const BRIEF_LEAVES: u64 = 256;

/// Something slow. A new kind also needs its name in `remote::serve`.
pub(crate) trait Work: Serialize + DeserializeOwned + Send + 'static {
    type Output: Serialize + DeserializeOwned + Send + 'static;

    fn run(self, progress: &Progress) -> Result<Self::Output>;

    /// What a page does if the worker has failed.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    fn without_worker(self, failure: Error, _: &Progress) -> Result<Self::Output> {
        Err(failure)
    }

    /// Whether a page may as well do it itself.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    fn is_brief(&self) -> bool {
        false
    }

    /// The file that it reads, which a web worker has to be given.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    fn file(&self) -> Option<&Path> {
        None
    }

    /// Starts it in the background.
    fn start<T: Send + 'static>(
        self,
        then: impl FnOnce(Result<Self::Output>) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        #[cfg(target_family = "wasm")]
        if !self.is_brief() {
            return remote::start(self, then);
        }
        Task::spawn(|progress| then(self.run(progress)))
    }
}

/// What a pattern is read from.
#[derive(Serialize, Deserialize)]
pub(crate) enum Source {
    File {
        path: PathBuf,
        entry: Option<String>,
        no_script: bool,
    },
    /// `rule` is that of a text which names none. If it `keeps_rule`, that name means this rule whatever files there are.
    Text {
        text: String,
        rule: Rule,
        keeps_rule: bool,
    },
}

/// Reads a pattern or a rule.
#[derive(Serialize, Deserialize)]
pub(crate) struct Read {
    source: Source,
    known_rules: Vec<RuleSource>,
}

impl Read {
    pub fn new(source: Source) -> Self {
        Self { source, known_rules: format::remembered_rules() }
    }
}

impl Work for Read {
    type Output = Opened;

    fn run(mut self, progress: &Progress) -> Result<Opened> {
        match self.source {
            Source::File { path, entry, no_script } => {
                let options = ReadOptions {
                    entry: entry.as_deref(),
                    no_script,
                    rule_sources: &self.known_rules,
                    ..Default::default()
                };
                let opened = format::open(&path, options, progress)?;
                if let Opened::Pattern(loaded) = &opened {
                    loaded.pattern.pastes()?;
                }
                Ok(opened)
            }
            Source::Text { text, rule, keeps_rule } => {
                self.known_rules.insert(0, if keeps_rule { RuleSource::Own(rule) } else { RuleSource::Spare(rule) });
                let options = ReadOptions {
                    rule_sources: &self.known_rules,
                    default_rule: rule.unbounded(),
                    ..Default::default()
                };
                format::read(text.as_bytes(), options, progress)
            }
        }
    }

    /// A packed file may be of any size once it is unpacked.
    fn is_brief(&self) -> bool {
        match &self.source {
            Source::File { path, .. } => {
                let is_packed =
                    path.extension().is_some_and(|end| ["gz", "zip"].iter().any(|it| end.eq_ignore_ascii_case(it)));
                !is_packed && FileStamp::of(path).is_none_or(|stamp| stamp.length <= BRIEF_BYTES)
            }
            Source::Text { text, .. } => text.len() as u64 <= BRIEF_BYTES,
        }
    }

    fn file(&self) -> Option<&Path> {
        if let Source::File { path, .. } = &self.source { Some(path) } else { None }
    }
}

/// Writes a pattern to its file. It gives the format's warnings, and where the old file was copied to.
#[derive(Serialize, Deserialize)]
pub(crate) struct Save {
    pub pattern: Pattern,
    pub target: Target,
    pub keeps_copy: bool,
}

impl Work for Save {
    type Output = (Vec<String>, Option<PathBuf>);

    fn run(self, progress: &Progress) -> Result<Self::Output> {
        let copy = self.keeps_copy.then(|| disk::keep_copy(&self.target.path)).transpose()?;
        Ok((self.target.save(&self.pattern, progress)?, copy))
    }

    fn without_worker(self, _: Error, progress: &Progress) -> Result<Self::Output> {
        self.run(progress)
    }

    fn is_brief(&self) -> bool {
        self.pattern.cells.occupied().leaves() <= BRIEF_LEAVES
    }
}

/// Writes a pattern for the clipboard.
#[derive(Serialize, Deserialize)]
pub(crate) struct ToRle {
    pub pattern: Pattern,
    pub is_plain: bool,
}

impl Work for ToRle {
    type Output = String;

    fn run(self, progress: &Progress) -> Result<String> {
        if self.is_plain {
            self.pattern.to_plain_rle(progress)
        } else {
            format::to_text(&self.pattern, Format::Rle, progress)
        }
    }

    fn is_brief(&self) -> bool {
        self.pattern.cells.occupied().leaves() <= BRIEF_LEAVES
    }
}

/// Writes a file whose contents are ready.
#[derive(Serialize, Deserialize)]
pub(crate) struct WriteBytes(pub PathBuf, pub Vec<u8>);

impl Work for WriteBytes {
    type Output = ();

    fn run(self, _: &Progress) -> Result<()> {
        disk::write_atomically(&self.0, |file| file.write_all(&self.1).map_err(Error::io))
    }

    fn is_brief(&self) -> bool {
        true
    }
}

/// Exports a picture or an animation.
#[derive(Serialize, Deserialize)]
pub(crate) struct Picture {
    pub path: PathBuf,
    pub style: Style,
    pub pattern: Pattern,
    pub options: Options,
}

impl Work for Picture {
    type Output = ();

    fn run(self, progress: &Progress) -> Result<()> {
        Export::new(&self.path, self.style)?.write(&self.pattern, self.options, progress)
    }
}

/// Says what a pattern is. The map of periods is no part of a finding's JSON, so it comes beside it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Identify(pub Pattern, pub Options);

impl Work for Identify {
    type Output = (Finding, Option<PeriodMap>);

    fn run(self, progress: &Progress) -> Result<Self::Output> {
        let mut finding = identify(&self.0, DEFAULT_GENERATIONS, self.1, progress)?;
        let map = finding.period_map.take();
        Ok((finding, map))
    }
}

/// Takes the census of a universe.
#[derive(Serialize, Deserialize)]
pub(crate) struct CountObjects(pub Pattern);

impl Work for CountObjects {
    type Output = Inventory;

    fn run(self, progress: &Progress) -> Result<Inventory> {
        Inventory::of(&self.0, progress)
    }
}

/// Works out what will become of a pattern.
#[derive(Serialize, Deserialize)]
pub(crate) struct Foresee(pub Pattern);

impl Work for Foresee {
    type Output = Forecast;

    fn run(self, progress: &Progress) -> Result<Forecast> {
        forecast(&self.0, progress)
    }
}

/// Tries an object against a scene in every way.
#[derive(Serialize, Deserialize)]
pub(crate) struct TryPlacements {
    pub scene: Pattern,
    pub object: Cells,
    pub area: Rect,
    pub options: Options,
}

impl Work for TryPlacements {
    type Output = Placements;

    fn run(self, progress: &Progress) -> Result<Placements> {
        PlacementSearch::new(&self.scene, &self.object, self.area, self.options, progress)?.run(progress)
    }
}

/// Finds a pattern to order. Each answer on the way is posted as news.
#[derive(Serialize, Deserialize)]
pub(crate) struct Find {
    pub problem: Problem,
    pub patience: Patience,
    pub options: Options,
}

impl Work for Find {
    type Output = Answers;

    fn run(self, progress: &Progress) -> Result<Answers> {
        let post = |answer: &Answer| serde_json::to_string(answer).into_iter().for_each(|news| progress.post(news));
        solve(&self.problem, self.patience, self.options, progress, &post)
    }
}

/// Finds a cell that brings a drawing nearer to solving a puzzle.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hint(pub Puzzle, pub Cells);

impl Work for Hint {
    type Output = Option<Position>;

    fn run(self, progress: &Progress) -> Result<Self::Output> {
        self.0.hint(&self.1, progress)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::pattern;

    fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
    }

    /// As a page would have it done.
    fn by_message<W: Work>(work: W) -> W::Output {
        sent(&sent(&work).run(&Progress::default()).unwrap())
    }

    #[test]
    fn results_are_the_same_after_their_journey() {
        let options = Options::default();
        for text in ["3o!", "bo$2bo$3o!", "3o$obo$obo!"] {
            let (finding, map) = by_message(Identify(pattern(text), options));
            let direct = pattern(text).identify(DEFAULT_GENERATIONS).unwrap();
            assert_eq!(format!("{:?}", Finding { period_map: map, ..finding }), format!("{direct:?}"));
            assert_eq!(by_message(Foresee(pattern(text))).outcome, pattern(text).forecast().unwrap());
        }
        let scene = pattern("2o$2o!");
        assert_eq!(by_message(CountObjects(scene.clone())).kinds[0].name, Some("block"));
        let area = scene.bounds().unwrap();
        let rows = by_message(TryPlacements { scene, object: pattern("bo$2bo$3o!").cells, area, options }).rows;
        assert!(rows[0].gives(&crate::analysis::reactions::placements::Wanted::Removes(area)));
    }
}
