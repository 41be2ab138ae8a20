//! `lifelike run`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::Serialize;
use serde_json::value::RawValue;

use super::arguments::{EngineArguments, positive_count};
use super::start::StartArguments;
use super::{console, usage_error};
use crate::editor::chart::CSV_HEADER;
use crate::error::{Error, ErrorKind, Result};
use crate::format::{self, Format, Target, check_destination, write_atomically};
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::text::{grouped, parse_count, printable_path};
use crate::universe::Universe;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// How far to advance: 1000, 1_000, 1,000, 1e9, 10^9 or 2^30
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = parse_count)]
    generations: BigUint,
    /// Save to a .rle, .mc, .cells or .lif file, perhaps with .gz; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format of the output, whatever its extension
    #[arg(long, value_name = "NAME", value_enum, ignore_case = true, requires = "output")]
    format: Option<Format>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Write the population over time; `-` is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// The generations between rows of the CSV [default: 1]
    #[arg(long, value_name = "N", value_parser = positive_count, requires = "csv")]
    every: Option<BigUint>,
    #[command(flatten)]
    start: StartArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

#[derive(Serialize)]
struct Bounds {
    x: i64,
    y: i64,
    width: u64,
    height: u64,
}

#[derive(Serialize)]
struct Summary {
    rule: String,
    generation: Box<RawValue>,
    population: u128,
    bounds: Option<Bounds>,
    engine: &'static str,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

fn is_standard_output(path: &Option<PathBuf>) -> bool {
    path.as_deref() == Some(Path::new("-"))
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let printers = [is_standard_output(&arguments.output), is_standard_output(&arguments.csv), arguments.json];
    if printers.iter().filter(|&&prints| prints).count() > 1 {
        usage_error("only one of --json, `-o -` and `--csv -` can have standard output");
    }
    // A mistake in the name is found now and not after hours of running.
    let file = arguments.output.as_ref().filter(|_| !printers[0]);
    let target =
        file.map(|path| check_destination(path).and_then(|()| Target::new(path, arguments.format))).transpose()?;
    let start = arguments.start.resolve()?;
    let mut universe = Universe::with_options(start.pattern, arguments.engine.options())?;

    let (began, first) = (Instant::now(), universe.generation().clone());
    let outcome = console::with_progress("running", |progress| match &arguments.csv {
        None => advance(&mut universe, &arguments.generations, &first, &arguments.generations, progress),
        Some(_) if printers[1] => tabulate(&mut universe, arguments, &mut std::io::stdout(), progress)?,
        Some(path) => write_atomically(path, |file| tabulate(&mut universe, arguments, file, progress))?,
    });
    let (seconds, pattern) = (began.elapsed().as_secs_f64(), universe.pattern());
    if let Err(error) = outcome {
        return Err(salvage(error, &pattern, pattern.generation != first, target.as_ref()));
    }
    let warnings = match &target {
        Some(target) => target.save(&pattern, &Progress::default())?,
        None if printers[0] => format::write(
            &pattern,
            arguments.format.unwrap_or(Format::Rle),
            &mut std::io::stdout(),
            &Progress::default(),
        )?,
        None => Vec::new(),
    };
    warnings.iter().for_each(console::warn);
    let summary = Summary {
        rule: pattern.rule.to_string(),
        generation: RawValue::from_string(pattern.generation.to_string()).map_err(Error::io)?,
        population: pattern.population(),
        bounds: pattern.bounds().map(|bounds| Bounds {
            x: bounds.left,
            y: bounds.top,
            width: bounds.width(),
            height: bounds.height(),
        }),
        engine: universe.engine_name(),
        seconds: (seconds * 1e6).round() / 1e6,
        seed: start.soup.map(|soup| soup.seed),
    };
    match printers {
        [_, _, true] => console::print_json(&summary),
        [false, false, _] => print_summary(&summary),
        _ => Ok(()),
    }
}

/// Advances by `generations`, as part of a run of `total` that began at generation `first`.
fn advance(
    universe: &mut Universe,
    generations: &BigUint,
    first: &BigUint,
    total: &BigUint,
    progress: &Progress,
) -> Result<()> {
    let real = |count: &BigUint| count.to_f64().unwrap_or(f64::MAX);
    universe.advance_reporting(generations, &progress.cancel, |universe| {
        // The engine notices a cancellation by itself.
        let _ = progress.report(real(&(universe.generation() - first)), real(total));
    })
}

/// The outer error is the file's and the inner one the run's, so that a run cut short keeps its rows.
fn tabulate(
    universe: &mut Universe,
    arguments: &Arguments,
    file: &mut dyn Write,
    progress: &Progress,
) -> Result<Result<()>> {
    let (mut out, first) = (BufWriter::new(file), universe.generation().clone());
    let (every, last) = (arguments.every.clone().unwrap_or(1u8.into()), &first + &arguments.generations);
    writeln!(out, "{CSV_HEADER}").map_err(Error::io)?;
    let outcome = loop {
        writeln!(out, "{},{}", universe.generation(), universe.pattern().population()).map_err(Error::io)?;
        let stride = (&last - universe.generation()).min(every.clone());
        match advance(universe, &stride, &first, &arguments.generations, progress) {
            Ok(()) if stride.bits() > 0 => {}
            outcome => break outcome,
        }
    };
    out.flush().map_err(Error::io)?;
    Ok(outcome)
}

/// Saves the last finished generation of a run that was cut short, and says so.
fn salvage(error: Error, pattern: &Pattern, has_advanced: bool, target: Option<&Target>) -> Error {
    let is_interruption = error.kind() == ErrorKind::Cancelled;
    if error.kind() == ErrorKind::Io || !(has_advanced || is_interruption) {
        return error;
    }
    let reached = format!("generation {}", pattern.generation);
    let saved = match target.map(|target| (target, target.save(pattern, &Progress::default()))) {
        None => String::new(),
        Some((_, Err(error))) => return error,
        Some((target, Ok(warnings))) => {
            warnings.iter().for_each(console::warn);
            format!(", which was saved to {}", printable_path(&target.path))
        }
    };
    if is_interruption {
        console::tell(format_args!("interrupted at {reached}{saved}"));
    }
    error.at(format_args!("stopped at {reached}{saved}"))
}

fn print_summary(summary: &Summary) -> Result<()> {
    let bounds = summary
        .bounds
        .as_ref()
        .map_or("none".into(), |Bounds { x, y, width, height }| format!("{width} × {height} at ({x}, {y})"));
    let mut facts = vec![
        ("Rule", summary.rule.clone()),
        ("Generation", grouped(&summary.generation)),
        ("Population", grouped(summary.population)),
        ("Bounds", bounds),
        ("Engine", format!("{}, {:.3} s", summary.engine, summary.seconds)),
    ];
    facts.extend(summary.seed.map(|seed| ("Seed", seed.to_string())));
    console::print_facts(&facts)
}
