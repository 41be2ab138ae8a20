//! Flags that several commands share, and the readers of their values.

use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use super::names;
use crate::editor::pace::Speed;
use crate::engine::{EngineKind, Options, SimdLevel};
use crate::support::error::{Error, Result};
use crate::support::geometry::Rect;
use crate::support::quantity::{parse_bytes, parse_count};

#[derive(clap::Args)]
#[command(next_help_heading = "Engine (none of these changes a result)")]
pub(super) struct EngineArguments {
    /// The algorithm
    #[arg(long, value_parser = names::engine(), default_value = "auto")]
    engine: EngineKind,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// A hard cap on the engine's memory, such as 512MiB or 8GiB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<usize>,
    /// The widest vector instructions to use
    #[arg(long, value_name = "LEVEL", value_parser = names::simd_level(), default_value = "auto", env = "LIFELIKE_SIMD")]
    simd: SimdLevel,
}

impl EngineArguments {
    pub fn options(&self) -> Options {
        Options { engine: self.engine, threads: self.threads.map(usize::from), memory: self.memory, simd: self.simd }
    }
}

/// `80x40`, or `20` for a square.
pub(super) fn size(text: &str) -> Result<(u32, u32)> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(width @ 1..), Ok(height @ 1..)) => Ok((width, height)),
        _ => Err(Error::invalid("a size is two whole numbers above zero, as in 80x40")),
    }
}

/// `X,Y,WxH`.
pub(super) fn area(text: &str) -> Result<Rect> {
    let malformed = || Error::invalid("an area is its corner and its size, as in -10,0,80x40");
    let [x, y, sides] = *text.split(',').collect::<Vec<_>>() else { return Err(malformed()) };
    let (width, height) = size(sides)?;
    let left: i64 = x.trim().parse().map_err(|_| malformed())?;
    let top: i64 = y.trim().parse().map_err(|_| malformed())?;
    let at_origin = Rect::spanning((0, 0), (i64::from(width) - 1, i64::from(height) - 1));
    at_origin.moved(left.into(), top.into())
}

pub(super) fn folder(text: &str) -> Result<PathBuf> {
    if Path::new(text).is_dir() { Ok(text.into()) } else { Err(Error::invalid("there is no such folder")) }
}

pub(super) fn density(text: &str) -> Result<f64> {
    let share = match text.strip_suffix('%') {
        Some(percent) => percent.parse::<f64>().map(|percent| percent / 100.0),
        None => text.parse(),
    };
    match share {
        Ok(share @ 0.0..=1.0) => Ok(share),
        _ => Err(Error::invalid("a density is from 0 to 1, or a percentage such as 25%")),
    }
}

pub(super) fn seconds(text: &str) -> Result<f64> {
    match text.parse() {
        Ok(seconds @ 0.0..=1e6) => Ok(seconds),
        _ => Err(Error::invalid("a time is from 0 to 1000000 seconds")),
    }
}

pub(super) fn speed(text: &str) -> Result<Speed> {
    if text == "max" {
        return Ok(Speed::FlatOut);
    }
    match text.parse() {
        Ok(rate @ 0.001..=1e9) => Ok(Speed::StepsPerSecond(rate)),
        _ => Err(Error::invalid("a speed is from 0.001 to 1e9, or `max`")),
    }
}

pub(super) fn positive_count(text: &str) -> Result<BigUint> {
    let count = parse_count(text)?;
    if count == BigUint::ZERO {
        return Err(Error::invalid("the count must be at least 1"));
    }
    Ok(count)
}

pub(super) fn small_count(text: &str) -> Result<u64> {
    match u64::try_from(parse_count(text)?) {
        Ok(count) if count <= 1 << 62 => Ok(count),
        _ => Err(Error::limit("the count is past the limit of 2^62")),
    }
}
