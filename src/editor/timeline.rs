//! Checkpoints of a run. Any generation is rebuilt by running on from the last checkpoint before it.
//!
//! Edits are checkpoints too, so going forward again replays them. Only a new edit discards the future.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::pattern::{Cells, Pattern};

const BUDGET_BYTES: usize = 96 << 20;
const MOST_CHECKPOINTS: usize = 512;
/// Going back costs at most about this much running, for as long as the budget lasts.
const SECONDS_APART: f64 = 0.05;

/// A generation that is kept, so that later ones can be rebuilt from it.
struct Checkpoint {
    pattern: Pattern,
    /// The start and every edit are states that running cannot rebuild.
    is_edit: bool,
    /// The running time that it took to get here from the start.
    seconds: f64,
    bytes: usize,
}

/// The part of a timeline that running cannot make again.
#[derive(Clone)]
pub(crate) struct Run {
    pub start: Pattern,
    /// By generation.
    pub edits: Vec<Pattern>,
    /// What happened between the start and this generation is not known.
    pub earliest: BigUint,
    pub furthest: BigUint,
}

/// The past of a run, as checkpoints.
#[derive(Clone)]
pub(super) struct Timeline {
    /// By generation. The first is the start.
    checkpoints: Vec<Arc<Checkpoint>>,
    /// Generations between the start and this one cannot be rebuilt, because an edit among them was dropped.
    earliest: BigUint,
    furthest: BigUint,
    /// The running time since the last checkpoint.
    unrecorded_seconds: f64,
}

impl Timeline {
    pub fn new(start: &Pattern) -> Self {
        let mut timeline = Self {
            checkpoints: Vec::new(),
            earliest: start.generation.clone(),
            furthest: start.generation.clone(),
            unrecorded_seconds: 0.0,
        };
        timeline.push(start, true);
        timeline
    }

    /// The timeline of a run that has `present` on show.
    pub fn resuming(run: Run, present: &Pattern) -> Self {
        let mut timeline = Self::new(&run.start);
        run.edits.iter().for_each(|edit| timeline.edit(edit));
        timeline.earliest = timeline.earliest.max(run.earliest);
        timeline.furthest = timeline.furthest.max(run.furthest);
        timeline.pass(present, SECONDS_APART);
        timeline
    }

    pub fn run(&self) -> Run {
        let mut kept = self.clone();
        kept.keep_only_edits();
        let edits = kept.checkpoints[1..].iter().map(|checkpoint| checkpoint.pattern.clone()).collect();
        Run { start: self.start().clone(), edits, earliest: kept.earliest, furthest: kept.furthest }
    }

    pub fn start(&self) -> &Pattern {
        &self.checkpoints[0].pattern
    }

    /// The first and the last generation that can be gone to.
    pub fn span(&self) -> (&BigUint, &BigUint) {
        (&self.earliest, &self.furthest)
    }

    fn count_until(&self, generation: &BigUint) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.pattern.generation <= *generation)
    }

    pub fn at_or_before(&self, generation: &BigUint) -> &Pattern {
        &self.checkpoints[self.count_until(generation).max(1) - 1].pattern
    }

    /// An edit replaces all that came at or after its generation.
    pub fn edit(&mut self, pattern: &Pattern) {
        self.checkpoints.retain(|checkpoint| checkpoint.pattern.generation < pattern.generation);
        self.furthest.clone_from(&pattern.generation);
        self.earliest = (&self.earliest).min(&pattern.generation).clone();
        self.push(pattern, true);
    }

    /// The generations after the earliest at which the pattern was edited.
    pub fn edits(&self) -> impl Iterator<Item = &BigUint> {
        let edits = self.checkpoints[1..].iter().filter(|checkpoint| checkpoint.is_edit);
        edits.map(|checkpoint| &checkpoint.pattern.generation).filter(|&generation| *generation > self.earliest)
    }

    /// The last edit up to a generation, or else the start.
    pub fn edit_at_or_before(&self, generation: &BigUint) -> &Pattern {
        let earlier = &self.checkpoints[..self.count_until(generation)];
        earlier.iter().rfind(|checkpoint| checkpoint.is_edit).map_or(self.start(), |checkpoint| &checkpoint.pattern)
    }

    /// Whether going on from a generation can replay all the edits after it. Too many of them push the oldest out.
    pub fn can_replay_from(&self, generation: &BigUint) -> bool {
        *generation >= self.earliest
    }

    /// Notes a generation that running has reached, after so much more running time.
    pub fn pass(&mut self, pattern: &Pattern, seconds: f64) {
        self.furthest = (&self.furthest).max(&pattern.generation).clone();
        if self.count_until(&pattern.generation) == self.checkpoints.len() {
            self.unrecorded_seconds += seconds;
            if self.unrecorded_seconds >= SECONDS_APART
                && self.at_or_before(&pattern.generation).generation < pattern.generation
            {
                self.push(pattern, false);
            }
        }
    }

    fn push(&mut self, pattern: &Pattern, is_edit: bool) {
        let seconds = self.checkpoints.last().map_or(0.0, |last| last.seconds) + self.unrecorded_seconds;
        self.unrecorded_seconds = 0.0;
        let bytes = pattern.cells.bytes_beyond(&Cells::default());
        self.checkpoints.push(Arc::new(Checkpoint { pattern: pattern.clone(), is_edit, seconds, bytes }));
        while self.checkpoints.len() > 2
            && (self.checkpoints.len() > MOST_CHECKPOINTS || self.bytes_beyond(None) > BUDGET_BYTES)
        {
            self.thin();
        }
    }

    /// Drops the checkpoint whose loss leaves the smallest gap for its age, or failing that the oldest edit.
    fn thin(&mut self) {
        let now = self.checkpoints.last().map_or(0.0, |last| last.seconds);
        let gap_for_age = |index: usize| {
            let gap = self.checkpoints[index + 1].seconds - self.checkpoints[index - 1].seconds;
            gap / (1.0 + now - self.checkpoints[index].seconds)
        };
        let rebuildable = (1..self.checkpoints.len() - 1).filter(|&index| !self.checkpoints[index].is_edit);
        let index = rebuildable.min_by(|&a, &b| gap_for_age(a).total_cmp(&gap_for_age(b))).unwrap_or(1);
        let dropped = self.checkpoints.remove(index);
        if dropped.is_edit {
            self.earliest.clone_from(&self.checkpoints[1].pattern.generation);
        }
    }

    /// For the undo history, which does not pay for what can be rebuilt.
    pub fn keep_only_edits(&mut self) {
        let earliest = &self.earliest;
        self.checkpoints.retain(|checkpoint| checkpoint.is_edit || checkpoint.pattern.generation == *earliest);
    }

    /// The memory of the checkpoints, less what is shared with another timeline.
    pub fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        let cost = |own: &Arc<Checkpoint>| match other.map(|other| &other.at_or_before(&own.pattern.generation).cells) {
            Some(theirs) if theirs.frame() == own.pattern.cells.frame() => own.pattern.cells.bytes_beyond(theirs),
            _ => own.bytes,
        };
        self.checkpoints.iter().map(cost).sum()
    }
}
