//! How much time may be spent on trying the tree.
//!
//! Times are in seconds, and a pace is seconds for a generation.

use crate::engine::kernel::Kernel;

/// Lost trials may take this share of the time spent,
const SHARE_OF_SPENT: f64 = 0.04;
/// and this share of the time that the tiles would still need.
const SHARE_OF_FORECAST: f64 = 0.16;
/// The further a tree falls behind, the less likely it is to catch up, so its losses count up to this many times.
const HEAVIEST_WEIGHT: f64 = 4.0;
/// The seconds for which an engine is borne with before it has shown anything: for the trials of a young run, for a
/// tree's first step, and for the tiles after a tree that did not fit.
pub(super) const STARTUP_SECONDS: f64 = 4.0;
/// Nobody waits a year.
const ENDLESS: f64 = 3e7;

/// Whether the tiles can be left to reach a goal.
#[derive(PartialEq)]
pub(super) enum Outlook {
    Hopeful,
    Hopeless,
}

/// The time spent and lost since the cells were loaded, from which each trial gets its allowance.
pub(super) struct Budget {
    costs: Costs,
    pub spent: f64,
    lost: f64,
    tree_has_lacked_memory: bool,
    /// A second trial is of use only once the pattern has had time to change, so it waits until this much is spent.
    next_trial_at: f64,
    /// The size of the pattern when it was last seen.
    leaves: f64,
    /// What the tiles take, or are believed to while the tree leads. Infinite if they do not fit in memory.
    pub tiled_pace: f64,
}

impl Budget {
    pub fn new(costs: Costs, leaves: u64) -> Self {
        let leaves = leaves.max(1) as f64;
        Self {
            costs,
            spent: 0.0,
            lost: 0.0,
            tree_has_lacked_memory: false,
            next_trial_at: 0.0,
            leaves,
            tiled_pace: leaves * costs.tiled_generation,
        }
    }

    /// Notes the size of the pattern that `tiled_pace` was measured on.
    pub fn set_leaves(&mut self, leaves: u64) {
        self.leaves = leaves.max(1) as f64;
    }

    /// Notes that the pattern has changed its size since then, and the tiles' pace with it.
    pub fn extrapolate_to(&mut self, leaves: u64) {
        let leaves = leaves.max(1) as f64;
        // A small pattern's pace is mostly overhead, which does not grow.
        let pace_per_leaf = (self.tiled_pace / self.leaves).min(self.costs.tiled_generation);
        self.tiled_pace += (leaves - self.leaves) * pace_per_leaf;
        self.leaves = leaves;
    }

    fn least_allowance(&self) -> f64 {
        self.costs.warm_up + self.leaves * self.costs.trial
    }

    /// What a trial may risk: half of what is left to lose, so that there is some for a later one.
    fn spare(&self, generations_to_go: f64) -> f64 {
        // Tiles that do not fit have an infinite pace, and that times zero is no number.
        let forecast = (self.tiled_pace * generations_to_go).max(0.0);
        let left = SHARE_OF_SPENT * self.spent + SHARE_OF_FORECAST * forecast - self.lost;
        // However distant the goal, an allowance stays in proportion to the time spent.
        left.min(STARTUP_SECONDS + 2.0 * self.spent) / 2.0
    }

    /// For a tree that starts now.
    pub fn begin_trial(&self, generations_to_go: f64) -> TreeTrial {
        let allowance = self.spare(generations_to_go).max(HEAVIEST_WEIGHT * self.least_allowance());
        TreeTrial { allowance, balance: allowance, is_losing: false }
    }

    pub fn affords_trial(&self, generations_to_go: f64) -> bool {
        self.spent >= self.next_trial_at && self.spare(generations_to_go) >= self.least_allowance()
    }

    /// For a tree that has run out of memory. The tiles always have a turn, in which they may find a cycle or the
    /// pattern may shrink.
    pub fn record_lack_of_memory(&mut self, generations_to_go: f64) -> Outlook {
        let tiles_have_tried = self.tree_has_lacked_memory && self.spent > STARTUP_SECONDS;
        self.tree_has_lacked_memory = true;
        let is_endless = self.tiled_pace * generations_to_go > ENDLESS;
        if tiles_have_tried && is_endless { Outlook::Hopeless } else { Outlook::Hopeful }
    }

    pub fn record_loss(&mut self, seconds: f64) {
        self.lost += seconds;
        self.next_trial_at = 2.0 * self.spent;
    }
}

/// One trial of the tree: the seconds that it was allowed to lose, and what is left of them.
#[derive(Default)]
pub(super) struct TreeTrial {
    allowance: f64,
    balance: f64,
    /// Whether the last step took longer than the tiles would have.
    is_losing: bool,
}

impl TreeTrial {
    /// Old gains count for no more than the time `spent`, or they would pay for any later slowness.
    pub fn settle(&mut self, seconds: f64, tiled_seconds: f64, spent: f64) {
        self.is_losing = seconds > tiled_seconds;
        if self.is_losing {
            let loss = seconds - tiled_seconds;
            self.balance -= loss * (loss / tiled_seconds).clamp(1.0, HEAVIEST_WEIGHT);
        } else {
            self.balance = (self.balance + tiled_seconds - seconds).min(self.allowance + spent);
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.balance < 0.0 && self.is_losing
    }

    /// How long a step may take. To break it off wastes all of it, so it may take twice as long as the tiles would.
    pub fn patience(&self, tiled_seconds: f64) -> f64 {
        self.balance.max(0.0) / HEAVIEST_WEIGHT + 2.0 * tiled_seconds
    }

    /// What giving up now has cost.
    pub fn loss(&self) -> f64 {
        self.allowance - self.balance.min(0.0)
    }
}

/// What the engines are taken to cost before they have been measured, in seconds. A leaf is 32 × 32 cells.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Costs {
    /// What a new tree spends on touching its memory and on learning the rule.
    pub warm_up: f64,
    /// Copying a leaf to the other engine, and running it there for long enough to tell something.
    pub trial: f64,
    /// A generation of a leaf on the tiles, when all are awake.
    pub tiled_generation: f64,
}

impl Costs {
    pub const WITH_CIRCUITS: Self = Self { warm_up: 1e-3, trial: 4e-6, tiled_generation: 50e-9 };
    const WITH_LOOKUPS: Self = Self { warm_up: 5e-3, trial: 20e-6, tiled_generation: 3e-6 };

    pub fn of(kernel: &Kernel) -> Self {
        if kernel.is_bitwise() { Self::WITH_CIRCUITS } else { Self::WITH_LOOKUPS }
    }
}
