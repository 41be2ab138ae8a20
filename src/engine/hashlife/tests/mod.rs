mod limits;
#[cfg(loom)]
mod model;
mod store;
mod threads;

use std::sync::atomic::AtomicBool;

use super::*;
use crate::engine::tests::{after, on};
use crate::engine::{EngineKind, SimdLevel};
use crate::pattern::{Pattern, soup};

static NEVER: AtomicBool = AtomicBool::new(false);

fn with_cap(memory: usize) -> Control<'static> {
    Control { cancel: &NEVER, deadline: None, memory }
}

fn life_soup(side: u32, seed: u64) -> Pattern {
    Pattern::new(soup::uniform(Rect::centred(side, side), 0.35, seed).unwrap(), Rule::default())
}

fn loaded<B: BaseCase>(start: &Pattern, threads: usize, control: &Control) -> HashLife<B> {
    let mut engine = HashLife::new(Arc::new(Kernel::new(start.rule, SimdLevel::Auto)), threads).unwrap();
    engine.load(&start.cells, false, control).unwrap();
    engine
}

fn eager<B: BaseCase>(start: &Pattern, threads: usize, control: &Control) -> HashLife<B> {
    let mut engine = loaded(start, threads, control);
    engine.forest.share_eagerly();
    engine
}

fn advance(engine: &mut impl Engine, generations: impl Into<BigUint>, control: &Control) -> Result<()> {
    let mut remaining = generations.into();
    while remaining > BigUint::ZERO {
        remaining -= engine.step(&remaining.clone(), control)?;
        assert!(engine.bytes() <= control.memory);
    }
    Ok(())
}

fn on_tiles(start: &Pattern, generations: u32) -> Cells {
    after(start, generations, on(EngineKind::Tiled)).cells
}
