//! A search in stretches of soups, for web workers, which share no memory. Their counts are added in order, so the soups
//! counted are still exactly the first so many.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::settle::Settler;
use super::{LONGEST_WAIT, Search, SoupSource};
use crate::analysis::census::shard::Shard;
use crate::analysis::census::soups::{SoupKey, SoupSymmetry, Soups};
use crate::analysis::census::tally::{LongLived, Tally};
use crate::engine::Options;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::progress::Progress;

thread_local! {
    /// It has learnt the common objects, which makes the next stretch much quicker.
    static SETTLER: RefCell<Option<(Rule, Settler)>> = const { RefCell::new(None) };
}

/// Some soups of a search, by their numbers.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stretch {
    rule: Rule,
    key: SoupKey,
    symmetry: SoupSymmetry,
    pub soups: Range<u64>,
    /// Those so far. Timing a soup is slow, and is done only for one that may join them.
    long_lived: Vec<LongLived>,
}

impl Search {
    /// Hands out the next soups, or `None` if there are no more.
    pub fn take_stretch(&self, most: u64) -> Option<Stretch> {
        let SoupSource::Soups { soups, planned, .. } = &self.source else { return None };
        let first = self.taken.load(Ordering::Relaxed);
        let end = first.saturating_add(most).min(*planned);
        self.taken.store(end, Ordering::Relaxed);
        let (key, symmetry, long_lived) = (soups.key.clone(), soups.symmetry, self.tally().long_lived.clone());
        (first < end).then_some(Stretch { rule: self.rule, key, symmetry, soups: first..end, long_lived })
    }

    /// Adds the count of the earliest stretch that is still out. Gives the share of the search that is then done.
    pub fn add_stretch(&self, counted: Tally) -> f64 {
        let mut tally = self.tally();
        tally.add(counted);
        if let SoupSource::Soups { planned, .. } = self.source { tally.soups as f64 / planned as f64 } else { 0.0 }
    }
}

impl Stretch {
    pub fn count(self) -> Result<Tally> {
        let soups = Soups { key: self.key, symmetry: self.symmetry };
        let search = Search::of_soups(self.rule, soups, self.soups.end, Shard::WHOLE)?;
        search.taken.store(self.soups.start, Ordering::Relaxed);
        search.tally().long_lived = self.long_lived;
        let mut settler = match SETTLER.take() {
            Some((rule, settler)) if rule == self.rule => settler,
            _ => Settler::new(self.rule, Options { threads: Some(1), ..Options::default() })?,
        };
        while !search.has_ended.load(Ordering::Relaxed) {
            search.round(std::slice::from_mut(&mut settler), Instant::now() + LONGEST_WAIT, &Progress::default())?;
        }
        SETTLER.set(Some((self.rule, settler)));
        let mut tally = std::mem::take(&mut *search.tally());
        tally.long_lived.retain(|soup| self.soups.contains(&soup.soup));
        Ok(tally)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_add_up_to_the_whole_search() {
        let (rule, soups) = (Rule::default(), Soups::from_seed(7));
        let search = Search::of_soups(rule, soups.clone(), 250, Shard::WHOLE).unwrap();
        while let Some(stretch) = search.take_stretch(100) {
            let message = serde_json::to_string(&stretch.count().unwrap()).unwrap();
            search.add_stretch(serde_json::from_str(&message).unwrap());
        }
        let whole = soups.census(rule, 250, Options::default()).unwrap();
        assert!(!whole.long_lived.is_empty());
        assert_eq!(serde_json::to_value(search.census()).unwrap(), serde_json::to_value(whole).unwrap());
    }
}
