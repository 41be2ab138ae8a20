//! Runs reversible rules backwards.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use crate::engine::Options;
use crate::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::universe::Universe;

impl Pattern {
    /// The same cells under the rule that undoes this one, so that running it goes back in time.
    pub(crate) fn reversed(&self) -> Result<Self> {
        let Some(rule) = self.rule.reversed() else {
            let cause = "only a Margolus rule whose 16 numbers all differ does, and not between walls (:P)";
            return Err(Error::unsupported(format!("{} does not run backwards: {cause}", self.rule)));
        };
        self.refuse_pastes("the pattern does not run backwards")?;
        Ok(Self { generation: u8::from(!self.is_odd()).into(), ..Self::new(self.cells.clone(), rule) })
    }

    /// The pattern that becomes this one after so many generations.
    ///
    /// Generations are never negative, and the cut into blocks follows their parity. So before generation 0 the cells
    /// go on back, and the count only says whether the generation is odd.
    pub(crate) fn earlier(&self, generations: &BigUint, options: Options, cancel: &AtomicBool) -> Result<Self> {
        let generation = if *generations <= self.generation {
            &self.generation - generations
        } else {
            u8::from(generations.bit(0) != self.is_odd()).into()
        };
        let earlier = Self { generation, ..self.clone() };
        // A paste on the way cannot be undone.
        earlier.refuse_pastes("the pattern does not run backwards")?;
        let mut universe = Universe::with_options(self.reversed()?, options)?;
        universe.advance_or_cancel(generations.clone(), cancel)?;
        Ok(Self { cells: universe.pattern().cells, ..earlier })
    }
}
