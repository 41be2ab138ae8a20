//! Flags that several commands share, and the readers of their values. The library's enums get their names here, since
//! they know nothing of clap themselves.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use num_bigint::BigUint;

use crate::analysis::census::rows::RowKind;
use crate::editor::pace::Speed;
use crate::engine::{EngineKind, Options, SimdLevel};
use crate::format::Format;
use crate::start::Preset;
use crate::support::error::{Error, Result};
use crate::support::geometry::Rect;
use crate::support::quantity::parse_count;
use crate::support::text::excerpt;
use crate::view::theme::Theme;

#[derive(clap::Args)]
#[command(next_help_heading = "Engine (none of these changes a result)")]
pub(super) struct EngineArguments {
    /// The algorithm
    #[arg(long, value_parser = engine(), default_value = "auto")]
    engine: EngineKind,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// A hard cap on the engine's memory, such as 512MiB or 8GiB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<usize>,
    /// The widest vector instructions to use
    #[arg(long, value_name = "LEVEL", value_parser = simd_level(), default_value = "auto", env = "LIFELIKE_SIMD")]
    simd: SimdLevel,
}

impl EngineArguments {
    pub fn options(&self) -> Options {
        Options { engine: self.engine, threads: self.threads.map(usize::from), memory: self.memory, simd: self.simd }
    }
}

/// `512MiB`, `8GiB` or `500MB`. A bare `2G` is binary, as it is to Slurm and Docker.
pub(super) fn bytes(text: &str) -> Result<usize> {
    let binary = if text.ends_with(['b', 'B']) { "" } else { "iB" };
    match format!("{text}{binary}").parse() {
        Ok(ByteSize(bytes @ 1..)) => Ok(bytes.try_into().unwrap_or(usize::MAX)),
        _ => Err(Error::invalid(format!("`{}` is not a size such as 512MiB or 8GiB", excerpt(text)))),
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

fn name(text: &'static str) -> PossibleValue {
    PossibleValue::new(text)
}

fn one_of<T: Copy + Send + Sync + 'static>(choices: Vec<(T, PossibleValue)>) -> impl TypedValueParser<Value = T> {
    let names: Vec<_> = choices.iter().map(|(_, name)| name.clone()).collect();
    PossibleValuesParser::new(names).map(move |text| {
        let choice = choices.iter().find(|(_, name)| name.matches(&text, true));
        choice.expect("clap has checked the name").0
    })
}

pub(super) fn engine() -> impl TypedValueParser<Value = EngineKind> {
    one_of(vec![
        (EngineKind::Auto, name("auto").help("Moves between the fast engines as the pattern changes")),
        (EngineKind::Tiled, name("tiled").help("Bit-parallel tiles: fastest on chaos, and runs every rule and grid")),
        (
            EngineKind::Hashlife,
            name("hashlife").help("A memoised quadtree: fastest on regular patterns and distant generations"),
        ),
        (
            EngineKind::Streamlife,
            name("streamlife").help("HashLife that keeps glider streams apart: fastest on self-constructing patterns"),
        ),
        (EngineKind::Gpu, name("gpu").help("Tiles on a graphics card, for large chaotic patterns")),
        (EngineKind::Reference, name("reference").help("A plain set of cells: slow, and simple enough to trust")),
    ])
}

pub(super) fn simd_level() -> impl TypedValueParser<Value = SimdLevel> {
    one_of(vec![
        (SimdLevel::Auto, name("auto")),
        (SimdLevel::Avx512, name("avx512")),
        (SimdLevel::Avx2, name("avx2")),
        (SimdLevel::Neon, name("neon")),
        (SimdLevel::Portable, name("portable")),
    ])
}

pub(super) fn format() -> impl TypedValueParser<Value = Format> {
    let named = |format: Format| (format, name(format.writer().names[0]).aliases(&format.writer().names[1..]));
    one_of(Format::writable().map(named).collect())
}

pub(super) fn preset() -> impl TypedValueParser<Value = Preset> {
    let classic = "80 × 40 with walls, a quarter alive, 0.5 s a generation, 50 generations";
    let paper = "Unbounded, random picks in a 20 × 20 square, 0.3 s a generation, black on white";
    one_of(vec![(Preset::Classic, name("classic").help(classic)), (Preset::Paper, name("paper").help(paper))])
}

pub(super) fn theme() -> impl TypedValueParser<Value = Theme> {
    one_of(vec![
        (Theme::Dark, name("dark")),
        (Theme::Light, name("light")),
        (Theme::Paper, name("paper")),
        (Theme::Ember, name("ember")),
        (Theme::ColourBlind, name("colour-blind").alias("color-blind")),
    ])
}

pub(super) fn row_kind() -> impl TypedValueParser<Value = RowKind> {
    one_of(vec![
        (RowKind::StillLife, name("still-life")),
        (RowKind::Oscillator, name("oscillator")),
        (RowKind::Spaceship, name("spaceship")),
        (RowKind::Growth, name("growth").aliases(["gun", "puffer"]).help("Guns and puffers")),
        (RowKind::LongLived, name("long-lived")),
        (RowKind::Unresolved, name("unresolved")),
    ])
}

#[cfg(test)]
mod tests {
    use super::bytes;

    #[test]
    fn sizes_need_a_unit() {
        let sizes = ["512MiB", "1.5 gb", "2G", "64m", "100b"].map(|text| bytes(text).unwrap());
        assert_eq!(sizes, [512 << 20, 1_500_000_000, 2 << 30, 64 << 20, 100]);
        assert!(["512", "-1G", "0G", "nan", "1,5G", ""].iter().all(|text| bytes(text).is_err()));
    }
}
