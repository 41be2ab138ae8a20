//! One round of a search: the threads' work, and its adding up.

use std::cmp::Reverse;
use std::sync::atomic::Ordering;

use hashbrown::HashSet;
use web_time::Instant;

use super::{Search, Supply};
use crate::analysis::census::input::Next;
use crate::analysis::census::settle::{Settler, Specimen};
use crate::analysis::census::tally::{LongLived, Tally};
use crate::analysis::census::trial::{MOST_CELLS, Outcome};
use crate::analysis::objects::ash::Ash;
use crate::analysis::objects::shape::shape_of;
use crate::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;

/// What one thread did in a round.
#[derive(Default)]
struct Share {
    tally: Tally,
    /// Soups that may be long-lived: the age at which they were found settled, their number and their ash.
    old_soups: Vec<(u64, u64, Ash)>,
    /// Those that came from an input.
    patterns: Vec<(u64, Pattern)>,
    /// A fault in the input, which comes after all that was counted.
    fault: Option<Error>,
}

impl Search {
    pub(super) fn round(&self, settlers: &mut [Settler], deadline: Instant, progress: &Progress) -> Result<()> {
        let least_long_life = self.tally().least_long_life();
        let work = |settler: &mut Settler| self.work(settler, deadline, least_long_life, progress);
        let shares = std::thread::scope(|scope| {
            let Some((own, others)) = settlers.split_first_mut() else { return Ok(Vec::new()) };
            let threads: Vec<_> = others.iter_mut().map(|settler| scope.spawn(|| work(settler))).collect();
            let first = work(own);
            let rest = threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(first).chain(rest).collect::<Result<Vec<_>>>()
        })?;
        let mut all = Share::default();
        for share in shares {
            all.tally.add(share.tally);
            all.old_soups.extend(share.old_soups);
            all.patterns.extend(share.patterns);
            all.fault = all.fault.or(share.fault);
        }
        self.hand_in(all, &mut settlers[0])
    }

    fn work(
        &self,
        settler: &mut Settler,
        deadline: Instant,
        least_long_life: u64,
        progress: &Progress,
    ) -> Result<Share> {
        let mut share = Share::default();
        let mut too_large = Vec::new();
        let soups = std::iter::from_fn(|| {
            while Instant::now() < deadline && !progress.is_cancelled() {
                let next = match &self.supply {
                    Supply::Soups { soups, planned, shard } => {
                        let position = self.taken.fetch_add(1, Ordering::Relaxed);
                        if position < shard.size(*planned) {
                            // Cancelling is noticed at the top of the loop.
                            let _ = progress.report(position as f64, shard.size(*planned) as f64);
                            let index = shard.soup_at(position);
                            return Some(Specimen { label: index, shape: soups.shape(index), odd: false });
                        }
                        Ok(Next::End)
                    }
                    Supply::Input { input, most } => input.next(*most),
                };
                match next {
                    Ok(Next::Pattern(index, pattern)) if pattern.population() > MOST_CELLS => too_large.push(index),
                    Ok(Next::Pattern(index, pattern)) => {
                        let specimen =
                            Specimen { label: index, shape: shape_of(&pattern.cells), odd: pattern.is_odd() };
                        share.patterns.push((index, *pattern));
                        return Some(specimen);
                    }
                    Ok(Next::NotYet) => {}
                    Ok(Next::End) => {
                        self.has_ended.store(true, Ordering::Relaxed);
                        break;
                    }
                    Err(fault) => {
                        share.fault = Some(fault);
                        break;
                    }
                }
            }
            None
        });
        settler.settle_all(soups, |index, outcome| {
            share.tally.count(index, &outcome);
            if let Outcome::Settled { ash, age } = outcome
                && age >= least_long_life
            {
                share.old_soups.push((age, index, ash.into_objects()));
            }
        })?;
        for index in too_large {
            share.tally.count(index, &Outcome::Unresolved);
        }
        Ok(share)
    }

    fn hand_in(&self, mut round: Share, settler: &mut Settler) -> Result<()> {
        // A lifespan takes a second run, so it is found only for a soup that may make the list.
        let mut lifespans = Tally { long_lived: self.tally().long_lived.clone(), ..Tally::default() };
        round.old_soups.sort_by_key(|&(age, ..)| Reverse(age));
        for (age, soup, ash) in &round.old_soups {
            if *age < lifespans.least_long_life() {
                break;
            }
            let start = match (&self.supply, round.patterns.iter().find(|(index, _)| index == soup)) {
                (Supply::Soups { soups, .. }, _) => soups.pattern(self.rule, *soup)?,
                (_, Some((_, pattern))) => pattern.clone(),
                (_, None) => continue,
            };
            lifespans.add_lifespan(LongLived { soup: *soup, lifespan: settler.lifespan(&start, ash, *age)? });
        }

        let mut tally = self.tally();
        tally.add(round.tally);
        if let Supply::Input { input, .. } = &self.supply {
            input.mark_counted();
        }
        tally.long_lived = lifespans.long_lived;
        if !round.patterns.is_empty() {
            let samples: HashSet<_> = tally.samples().collect();
            tally.patterns.retain(|index, _| samples.contains(index));
            for (index, pattern) in round.patterns.iter().filter(|(index, _)| samples.contains(index)) {
                tally.patterns.insert(*index, pattern.to_rle()?);
            }
        }
        match round.fault {
            Some(fault) => {
                self.has_ended.store(false, Ordering::Relaxed);
                Err(fault)
            }
            None => Ok(()),
        }
    }
}
