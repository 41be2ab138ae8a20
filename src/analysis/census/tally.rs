//! The counts of a search, which can be added up in any order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::analysis::objects::ash::Ash;

const MOST_SAMPLES: usize = 3;
/// Of the soups that last so many generations, so many are listed.
const LEAST_LONG_LIFE: u64 = 3000;
const MOST_LONG_LIVED: usize = 10;

/// What became of a soup.
pub(crate) enum SoupOutcome {
    /// The objects that it was at this age.
    Settled {
        ash: Ash,
        age: u64,
    },
    /// The codes of its guns and puffers, and of the objects that are not their output.
    Grows(Vec<Arc<str>>),
    Unresolved,
}

/// A count, and the lowest-numbered soups that added to it.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Occurrences {
    pub count: u64,
    pub samples: Vec<u64>,
}

impl Occurrences {
    pub fn add(&mut self, count: u64, samples: &[u64]) {
        self.count = self.count.saturating_add(count);
        for &sample in samples {
            let is_too_late = self.samples.get(MOST_SAMPLES - 1).is_some_and(|&last| last < sample);
            if !is_too_late && let Err(place @ ..MOST_SAMPLES) = self.samples.binary_search(&sample) {
                self.samples.insert(place, sample);
                self.samples.truncate(MOST_SAMPLES);
            }
        }
    }
}

/// A soup, and the generation at which it stabilises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LongLived {
    /// The soup's number.
    pub soup: u64,
    /// The generation at which it stabilises.
    pub lifespan: u64,
}

/// What some soups have come to.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tally {
    pub soups: u64,
    pub version_1_soups: u64,
    pub unresolved: Occurrences,
    pub objects: HashMap<String, Occurrences>,
    /// The longest first.
    pub long_lived: Vec<LongLived>,
    /// The RLE of samples that cannot be made again from their numbers.
    pub patterns: BTreeMap<u64, String>,
}

impl Tally {
    pub fn count(&mut self, soup: u64, outcome: &SoupOutcome) {
        self.soups += 1;
        let mut add = |code: &str| self.objects.entry_ref(code).or_default().add(1, &[soup]);
        match outcome {
            SoupOutcome::Settled { ash, .. } => ash.apgcodes().for_each(add),
            SoupOutcome::Grows(codes) => codes.iter().for_each(|code| add(code)),
            SoupOutcome::Unresolved => self.unresolved.add(1, &[soup]),
        }
    }

    /// The least lifespan that may still be listed.
    pub fn least_long_life(&self) -> u64 {
        self.long_lived.get(MOST_LONG_LIVED - 1).map_or(LEAST_LONG_LIFE, |last| last.lifespan)
    }

    pub fn add_lifespan(&mut self, soup: LongLived) {
        if soup.lifespan >= LEAST_LONG_LIFE {
            self.long_lived.push(soup);
            self.long_lived.sort_by_key(|soup| (Reverse(soup.lifespan), soup.soup));
            self.long_lived.truncate(MOST_LONG_LIVED);
        }
    }

    pub fn add(&mut self, other: Self) {
        self.soups = self.soups.saturating_add(other.soups);
        self.version_1_soups = self.version_1_soups.saturating_add(other.version_1_soups);
        self.unresolved.add(other.unresolved.count, &other.unresolved.samples);
        for (code, found) in other.objects {
            self.objects.entry(code).or_default().add(found.count, &found.samples);
        }
        for soup in other.long_lived {
            self.add_lifespan(soup);
        }
        self.patterns.extend(other.patterns);
    }

    /// Every soup that is named, some more than once.
    pub fn samples(&self) -> impl Iterator<Item = u64> {
        let listed = self.objects.values().chain([&self.unresolved]).flat_map(|found| &found.samples).copied();
        listed.chain(self.long_lived.iter().map(|soup| soup.soup))
    }
}
