//! What a reaction leaves, and how many reactions are run to their ends at once.
//!
//! A reaction is a small soup, so the soup search's `Settler` runs them, 32 at a time. That gives the ash, at whatever
//! age it was noticed. The generation at which it settled takes a second run, which is made only for the reactions that
//! are shown.

use std::fmt;

use super::forecast::watch;
use super::space::Space;
use crate::analysis::census::search::settle::{NumberedSoup, Settler};
use crate::analysis::census::tally::SoupOutcome;
use crate::analysis::identify::finding::ObjectCount;
use crate::analysis::objects::ash::{Ash, Object};
use crate::analysis::objects::shape::{LiveCell, Shape};
use crate::support::error::Result;
use crate::support::progress::Progress;
use crate::support::text::{counted, grouped};

/// So many reactions keep a settler's fields busy, and take some hundredths of a second.
pub(super) const BATCH: usize = 512;
/// A line has room for so many sorts of object, and for an apgcode of this length.
const MOST_LISTED: usize = 4;
const LONGEST_CODE: usize = 24;

/// How a reaction ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum OutcomeKind {
    /// Objects go on meeting, as in a closed loop of reflectors.
    Repeats {
        /// The generations until it is all as before.
        period: u64,
    },
    /// Only objects that never meet are left, or nothing at all.
    Settles,
    /// A gun or a puffer makes objects for ever.
    Grows,
    /// None of these was proved.
    Unknown,
}

/// What becomes of some cells.
///
/// It is displayed as a line such as "Leaves 1 loaf and 1 glider at generation 84". `{:#}` lists every object.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ends.
    pub kind: OutcomeKind,
    /// All that is left, most common first. Unless it settles, these are only the objects that could be made out.
    pub objects: Vec<ObjectCount>,
    /// Those of them that the reaction has made. The others were there from the start, and are unharmed.
    pub new_objects: Vec<ObjectCount>,
    /// When it settles, counted from the start. Otherwise, how far it was run.
    pub generation: u64,
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let generation = grouped(self.generation);
        let unharmed = total(&self.objects) - total(&self.new_objects);
        let new = listed(&self.new_objects, if out.alternate() { usize::MAX } else { MOST_LISTED });
        out.pad(&match self.kind {
            OutcomeKind::Repeats { period } => format!("Repeats every {}", counted(period, "generation")),
            OutcomeKind::Grows => "Grows for ever".into(),
            OutcomeKind::Unknown => format!("Has not settled by generation {generation}"),
            OutcomeKind::Settles if self.generation == 0 => "Nothing meets".into(),
            OutcomeKind::Settles if unharmed == 0 => format!("Leaves {new} at generation {generation}"),
            OutcomeKind::Settles if self.new_objects.is_empty() => {
                format!("Leaves {} unharmed, and nothing else, at generation {generation}", counted(unharmed, "object"))
            }
            OutcomeKind::Settles => {
                format!("Leaves {new} at generation {generation}, and {} unharmed", counted(unharmed, "object"))
            }
        })
    }
}

pub(super) fn total(objects: &[ObjectCount]) -> u64 {
    objects.iter().map(|object| object.count).sum()
}

/// `2 blocks, 1 loaf and 3 other objects`.
fn listed(objects: &[ObjectCount], most: usize) -> String {
    let (named, others) = objects.split_at(if objects.len() > most { most - 1 } else { objects.len() });
    let mut items: Vec<_> = named.iter().map(in_words).collect();
    if !others.is_empty() {
        items.push(counted(total(others), "other object"));
    }
    match items.split_last() {
        None => "nothing".into(),
        Some((only, [])) => only.clone(),
        Some((last, before)) => format!("{} and {last}", before.join(", ")),
    }
}

fn in_words(ObjectCount { apgcode, name, count }: &ObjectCount) -> String {
    let takes_an_s = |name: &str| name.ends_with(|last: char| last.is_lowercase() && !"fhsxy".contains(last));
    match *name {
        Some(name) if *count == 1 || takes_an_s(name) => counted(count, name),
        Some("loaf") => format!("{count} loaves"),
        Some(name) => format!("{count} × {name}"),
        None if apgcode.len() > LONGEST_CODE => format!("{count} × {}…", &apgcode[..LONGEST_CODE]),
        None => format!("{count} × {apgcode}"),
    }
}

/// Whether some text is an object's apgcode or its name, in any letter case and perhaps with hyphens for spaces.
pub(super) fn is_called(apgcode: &str, name: Option<&str>, text: &str) -> bool {
    let plain = |text: &str| text.trim().to_lowercase().replace('-', " ");
    [Some(apgcode), name].into_iter().flatten().any(|known| plain(known) == plain(text))
}

/// A reaction that has been run to its end.
pub(super) struct FinalState {
    pub kind: OutcomeKind,
    /// The objects that it was at this age.
    pub ash: Ash,
    pub age: u64,
}

impl FinalState {
    pub fn without_objects(kind: OutcomeKind, age: u64) -> Self {
        Self { kind, ash: Ash::new(Vec::new(), Vec::new()), age }
    }

    /// An object's cells at time zero, had it been alone all along. If those were an object then, it is unharmed.
    pub fn traced_back(&self, object: &Object) -> Shape {
        object.cells_at(-(self.age as i64))
    }

    /// `was_there` is asked about each object, traced back.
    pub fn outcome(&self, space: &Space, generation: u64, was_there: impl Fn(&Shape) -> bool) -> Outcome {
        let new = self.ash.objects().filter(|object| !was_there(&self.traced_back(object)));
        Outcome {
            kind: self.kind,
            objects: ObjectCount::of(self.ash.objects(), &space.rule),
            new_objects: ObjectCount::of(new, &space.rule),
            generation,
        }
    }

    /// The generation for its outcome.
    pub fn generation(&self, start: &[LiveCell], space: &Space, settler: &mut Settler) -> Result<u64> {
        match self.kind {
            OutcomeKind::Settles => settler.lifespan(start, space.is_odd, &self.ash, self.age),
            _ => Ok(self.age),
        }
    }
}

/// Runs each start to its end.
pub(super) fn run_all(
    starts: &[Shape],
    space: &mut Space,
    settler: &mut Settler,
    progress: &Progress,
) -> Result<Vec<FinalState>> {
    let odd = space.is_odd;
    let soups = starts.iter().zip(0..).map(|(start, number)| NumberedSoup { number, shape: start.clone(), odd });
    let mut ends = Vec::with_capacity(starts.len());
    settler.settle_all(soups, |number, outcome| {
        let end = match outcome {
            SoupOutcome::Settled { ash, age } => {
                FinalState { kind: OutcomeKind::Settles, ash: ash.into_objects(), age }
            }
            SoupOutcome::Grows(_) => FinalState::without_objects(OutcomeKind::Grows, 0),
            // It may be a closed loop, which a soup search does not look for.
            SoupOutcome::Unresolved => watch(&starts[number as usize], space, progress)?.end,
        };
        ends.push((number, end));
        progress.poll()
    })?;
    ends.sort_by_key(|&(number, _)| number);
    Ok(ends.into_iter().map(|(_, end)| end).collect())
}
