//! HashLife for patterns that are mostly glider streams, after Adam P. Goucher's StreamLife. Read `hashlife` first.
//!
//! A self-constructing pattern such as Gemini keeps its recipe in long streams of gliders, which fly back and forth
//! side by side. They never touch, but a square that holds two of them is a new node for each way in which they line
//! up. So HashLife's work grows with the square of their length.
//!
//! StreamLife keeps the pattern as two trees, or *layers*: one for the spaceships that fly backward along an axis, and
//! one for everything else. Each stream alone makes few nodes. For each square whose result is wanted, it does one of
//! three things:
//!
//! - If the square holds only spaceships, on lanes that keep the two directions apart, it is *in flight*. Then nothing
//!   is computed. Each layer's result is a part of that layer as it is now, a little way up the stream (`shortcut`).
//! - Otherwise a large square is divided as in HashLife, both layers together.
//! - A small one has its layers merged into one node, and plain HashLife advances that.
//!
//! Spaceships that have come clear of all else are put on their proper layer again (`sort`). The layer that a cell is
//! on affects only the speed, never the result.
//!
//! `lanes` has the test for being in flight, and the proof that it is enough under any rule. `seams` extends the test
//! from small squares to large ones, and the `cache` remembers the answers. The recursion and the threads are
//! HashLife's own: this module only supplies its `Shortcuts`. `hint` tells `auto` whether a pattern is worth running
//! here.

mod cache;
mod hint;
mod lanes;
mod seams;
mod shortcut;
mod sort;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;

use super::hashlife::{self, BitBase, Forest, Halt, LOWEST_ROOT_LEVEL, Layers, Root};
use super::kernel::Kernel;
use super::{Control, Engine};
use crate::pattern::Cells;
use crate::rule::Rule;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::geometry::Rect;
use cache::LaneCache;
pub(super) use hint::suits;
use shortcut::FlightShortcuts;

/// In eighths of the cap. The cache may have grown by one more before it is seen to be full.
const FOREST_SHARE: usize = 5;
const CACHE_SHARE: usize = 2;
/// Past this much, garbage is collected before the forest grows, even though the cap is far away.
const COMFORTABLE_BYTES: usize = 1 << 30;
const SHORTEST_FIRST_STRIDE: u64 = 1 << 8;
const LONGEST_FIRST_STRIDE: u64 = 1 << 18;

/// What StreamLife cannot run in a rule, if anything.
pub(super) fn objection_to(rule: &Rule) -> Option<&'static str> {
    hashlife::objection_to(rule)
        .or_else(|| (!rule.is_two_state_life_like()).then_some("a rule that is not Life-like with two states"))
}

/// The whole pattern.
#[derive(Clone, Copy)]
struct Roots {
    layers: Layers,
    level: u32,
    centre: (i128, i128),
}

impl Roots {
    fn each(self) -> [Root; 2] {
        [self.layers.main, self.layers.backward].map(|node| Root { node, level: self.level, centre: self.centre })
    }
}

/// The engine.
pub(super) struct StreamLife {
    kernel: Arc<Kernel>,
    forest: Forest<BitBase>,
    cache: Arc<LaneCache>,
    roots: Roots,
    /// The longest next step. As in HashLife, it grows with the distance covered. It is a power of two, since only
    /// whole results have the shortcut.
    stride: BigUint,
    covered: BigUint,
    /// Whether garbage has been collected for the step that is under way.
    has_collected: bool,
    /// Since the last load, to tell whether it is getting anywhere.
    collections: u64,
    travelled: BigUint,
}

impl StreamLife {
    pub const NAME: &str = "streamlife";

    pub fn new(kernel: Arc<Kernel>, threads: usize) -> Result<Self> {
        let mut engine = Self {
            forest: Forest::new(kernel.clone(), threads)?,
            kernel,
            cache: Arc::default(),
            roots: Roots { layers: Layers::EMPTY, level: LOWEST_ROOT_LEVEL, centre: (0, 0) },
            stride: SHORTEST_FIRST_STRIDE.into(),
            covered: BigUint::ZERO,
            has_collected: false,
            collections: 0,
            travelled: BigUint::ZERO,
        };
        engine.forget_cache();
        Ok(engine)
    }

    /// The count of close passes is kept, since the forest may still know them and they would not be counted again.
    fn forget_cache(&mut self) {
        let close_passes = self.cache.close_passes();
        self.cache = Arc::default();
        self.cache.add_close_passes(close_passes);
        self.forest.set_shortcuts(Box::new(FlightShortcuts::new(self.kernel.clone(), self.cache.clone())));
    }

    /// The pattern after a step, or `None` if memory filled up on the way.
    fn advanced(&mut self, generations: &BigUint, control: &Control) -> Result<Option<Roots>> {
        self.cache.limit_to(control.memory / 8 * CACHE_SHARE);
        let control = &forest_share(control);
        loop {
            match self.attempt(generations, control) {
                Ok(roots) => return Ok(Some(roots)),
                Err(Halt::Stopped) => return Err(Error::cancelled()),
                Err(Halt::ShortcutsFull) => return Ok(None),
                Err(Halt::Full(full)) => {
                    let may_grow = self.has_collected || self.bytes() < COMFORTABLE_BYTES;
                    if !may_grow || !self.forest.grow(full, control)? {
                        return Ok(None);
                    }
                }
            }
        }
    }

    fn attempt(&mut self, generations: &BigUint, control: &Control) -> Result<Roots, Halt> {
        let (layers, level) = self.forest.advanced(self.roots.layers, self.roots.level, generations, control)?;
        Ok(Roots { layers, level, ..self.roots })
    }

    /// Collects garbage for a step. If that has been tried, the step is shortened too, so that it holds less at once.
    fn make_room(&mut self, generations: &BigUint, control: &Control) -> Result<()> {
        if self.has_collected {
            if generations.bits() == 1 {
                self.has_collected = false;
                return Err(control.out_of_memory());
            }
            self.stride = power_of_two_within(&(generations >> 2u8));
            self.covered = BigUint::ZERO;
            self.forest.end_step();
        }
        self.forget_cache();
        let Layers { main, backward } = self.roots.layers;
        self.forest.collect(&[main, backward], !self.has_collected, control)?;
        self.has_collected = true;
        Ok(())
    }
}

fn forest_share<'a>(control: &Control<'a>) -> Control<'a> {
    Control { memory: control.memory / 8 * FOREST_SHARE, ..*control }
}

/// At least one.
fn power_of_two_within(most: &BigUint) -> BigUint {
    BigUint::from(1u8) << most.bits().saturating_sub(1)
}

impl Engine for StreamLife {
    fn load(&mut self, cells: &Cells, _odd: bool, control: &Control) -> Result<()> {
        // Importing may collect garbage.
        self.forget_cache();
        self.roots.layers = Layers::EMPTY;
        let root = self.forest.import(cells, &forest_share(control)).map_err(|error| match error.kind() {
            // It would name only the forest's share of the cap.
            ErrorKind::Memory => control.out_of_memory(),
            _ => error,
        })?;
        self.roots = Roots { layers: Layers::unsorted(root.node), level: root.level, centre: root.centre };
        // However short a step is, it moves every glider. For so many generations that is not most of its cost.
        let leaves = cells.occupied().leaves();
        self.stride = power_of_two_within(&leaves.clamp(SHORTEST_FIRST_STRIDE, LONGEST_FIRST_STRIDE).into());
        self.covered = BigUint::ZERO;
        self.has_collected = false;
        self.collections = 0;
        self.travelled = BigUint::ZERO;
        Ok(())
    }

    fn step(&mut self, wanted: &BigUint, control: &Control) -> Result<BigUint> {
        control.poll()?;
        loop {
            let generations = wanted.min(&self.stride).clone();
            let Some(roots) = self.advanced(&generations, control)? else {
                self.collections += 1;
                if hashlife::is_hopeless(self.collections, &(&self.travelled + &generations), wanted) {
                    return Err(hashlife::no_headway(control));
                }
                self.make_room(&generations, control)?;
                continue;
            };
            for root in roots.each() {
                self.forest.check_coordinates(root)?;
            }
            self.roots = roots;
            self.has_collected = false;
            self.covered += &generations;
            self.travelled += &generations;
            if self.covered > self.stride {
                self.stride = power_of_two_within(&self.covered);
            }
            return Ok(generations);
        }
    }

    fn cells(&self) -> Cells {
        let [main, backward] = self.roots.each().map(|root| Cells::new(root.frame(), self.forest.export(root)));
        main.overlaid(&backward)
    }

    fn population(&self) -> u128 {
        self.roots.each().into_iter().map(|root| self.forest.population(root)).sum()
    }

    fn bounds(&self) -> Option<Rect> {
        self.roots.each().into_iter().filter_map(|root| self.forest.bounds(root)).reduce(Rect::union)
    }

    fn bytes(&self) -> usize {
        self.forest.bytes() + self.cache.bytes()
    }

    fn name(&self) -> &'static str {
        Self::NAME
    }
}
