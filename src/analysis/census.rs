//! The result of a soup search, as it is printed, stored and merged.

use std::str::FromStr;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::ash::Ash;
use crate::error::{Error, Result};
use crate::format::decode;
use crate::library::object_name;
use crate::rule::Rule;

const VERSION: u32 = 1;
const MOST_SAMPLES: usize = 3;

/// One of `of` interleaved parts of a search, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shard {
    shard: u64,
    of: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { shard: 1, of: 1 };

    pub fn size(self, planned: u64) -> u64 {
        planned.saturating_sub(self.shard - 1).div_ceil(self.of)
    }

    pub fn soup_at(self, position: u64) -> u64 {
        position * self.of + self.shard - 1
    }

    fn is_valid(&self) -> bool {
        (1..=self.of).contains(&self.shard)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text
            .split_once('/')
            .and_then(|(shard, of)| Some(Self { shard: shard.parse().ok()?, of: of.parse().ok()? }));
        parsed.filter(Self::is_valid).ok_or_else(|| Error::invalid("a shard is I/N with I from 1 to N, as in 1/3"))
    }
}

/// A count, and the lowest-numbered soups that added to it.
#[derive(Clone, Default)]
struct Occurrences {
    count: u64,
    samples: Vec<u64>,
}

impl Occurrences {
    fn add(&mut self, count: u64, samples: &[u64]) {
        self.count = self.count.saturating_add(count);
        for &sample in samples {
            if let Err(place @ ..MOST_SAMPLES) = self.samples.binary_search(&sample) {
                self.samples.insert(place, sample);
                self.samples.truncate(MOST_SAMPLES);
            }
        }
    }
}

/// Counts that can be added up in any order.
#[derive(Default)]
pub(super) struct Tally {
    soups: u64,
    unresolved: Occurrences,
    objects: HashMap<String, Occurrences>,
}

impl Tally {
    pub fn count(&mut self, soup: u64, ash: Option<&Ash>) {
        self.soups += 1;
        match ash {
            Some(ash) => {
                ash.objects().for_each(|(code, _)| self.objects.entry_ref(&**code).or_default().add(1, &[soup]))
            }
            None => self.unresolved.add(1, &[soup]),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.soups = self.soups.saturating_add(other.soups);
        self.unresolved.add(other.unresolved.count, &other.unresolved.samples);
        for (code, found) in other.objects {
            self.objects.entry(code).or_default().add(found.count, &found.samples);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Object {
    pub apgcode: String,
    pub name: Option<String>,
    pub count: u64,
    pub samples: Vec<u64>,
}

/// The first `soups` soups of a shard.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Part {
    #[serde(flatten)]
    shard: Shard,
    soups: u64,
}

/// What an incomplete result covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Coverage {
    planned: u64,
    parts: Vec<Part>,
}

/// The field names are the keys of `census --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Census {
    version: u32,
    pub rule: String,
    pub seed: u64,
    pub soups: u64,
    pub unresolved: u64,
    pub unresolved_samples: Vec<u64>,
    /// `None` once every planned soup is counted.
    partial: Option<Coverage>,
    pub objects: Vec<Object>,
}

impl Census {
    pub(super) fn new(rule: Rule, seed: u64, planned: u64, shard: Shard, tally: &Tally) -> Self {
        Self::covering(rule, seed, Coverage { planned, parts: vec![Part { shard, soups: tally.soups }] }, tally)
    }

    fn covering(rule: Rule, seed: u64, coverage: Coverage, tally: &Tally) -> Self {
        let object = |(apgcode, found): (&String, &Occurrences)| Object {
            name: object_name(apgcode, &rule).map(String::from),
            apgcode: apgcode.clone(),
            count: found.count,
            samples: found.samples.clone(),
        };
        let mut objects: Vec<_> = tally.objects.iter().map(object).collect();
        objects.sort_by(|a, b| (b.count, &a.apgcode).cmp(&(a.count, &b.apgcode)));
        Self {
            version: VERSION,
            rule: rule.to_string(),
            seed,
            soups: tally.soups,
            unresolved: tally.unresolved.count,
            unresolved_samples: tally.unresolved.samples.clone(),
            partial: (tally.soups != coverage.planned).then_some(coverage),
            objects,
        }
    }

    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        fn malformed(cause: impl std::fmt::Display) -> Error {
            Error::invalid(format!("this is not the output of `lifelike census --json` ({cause})"))
        }
        // Windows PowerShell redirects output as UTF-16.
        let text = decode(bytes).map_err(|_| malformed("it is not text"))?;
        let Versioned { version } = serde_json::from_str(&text).map_err(malformed)?;
        if version > VERSION {
            return Err(Error::unsupported(format!("this census has format version {version}, from a newer Lifelike")));
        }
        let census: Self = serde_json::from_str(&text).map_err(malformed)?;
        let Coverage { planned, parts } = census.coverage();
        let fits = |part: &Part| part.shard.is_valid() && part.soups <= part.shard.size(planned);
        if !parts.iter().all(fits)
            || parts.iter().map(|part| u128::from(part.soups)).sum::<u128>() != census.soups.into()
        {
            return Err(Error::invalid("the census's shards do not add up to its soups"));
        }
        Ok(census)
    }

    fn coverage(&self) -> Coverage {
        let whole = || Coverage { planned: self.soups, parts: vec![Part { shard: Shard::WHOLE, soups: self.soups }] };
        self.partial.clone().unwrap_or_else(whole)
    }

    /// How many soups the whole search has, of which this may be a part.
    pub fn planned(&self) -> u64 {
        self.coverage().planned
    }

    pub fn total_objects(&self) -> u64 {
        self.objects.iter().fold(0, |total, object| total.saturating_add(object.count))
    }

    fn tally(&self) -> Tally {
        let found = |count, samples: &Vec<u64>| Occurrences { count, samples: samples.clone() };
        let objects = self.objects.iter().map(|object| (object.apgcode.clone(), found(object.count, &object.samples)));
        Tally {
            soups: self.soups,
            unresolved: found(self.unresolved, &self.unresolved_samples),
            objects: objects.collect(),
        }
    }

    /// Joins two parts of one search.
    pub fn merged(&self, other: &Self) -> Result<Self> {
        let (mut coverage, theirs) = (self.coverage(), other.coverage());
        let rule: Rule = self.rule.parse()?;
        let pairs =
            || coverage.parts.iter().flat_map(|own| theirs.parts.iter().map(move |their| (own.shard, their.shard)));
        let mismatch = if rule != other.rule.parse()? {
            Some(format!("its rule is {}, not {rule}", other.rule))
        } else if self.seed != other.seed {
            Some(format!("its seed is {}, not {}", other.seed, self.seed))
        } else if coverage.planned != theirs.planned {
            Some(format!("it is part of a search of {} soups, not {}", theirs.planned, coverage.planned))
        } else if let Some((own, their)) = pairs().find(|(own, their)| own.of != their.of) {
            Some(format!("it may overlap them, as it is one of {} shards and not of {}", their.of, own.of))
        } else {
            pairs()
                .find(|(own, their)| own == their)
                .map(|(own, _)| format!("it overlaps them in shard {}/{}", own.shard, own.of))
        };
        if let Some(mismatch) = mismatch {
            return Err(Error::invalid(format!("cannot be merged with the results before it: {mismatch}")));
        }
        coverage.parts.extend(theirs.parts);
        coverage.parts.sort_by_key(|part| part.shard.shard);
        let mut tally = self.tally();
        tally.add(other.tally());
        Ok(Self::covering(rule, self.seed, coverage, &tally))
    }
}
