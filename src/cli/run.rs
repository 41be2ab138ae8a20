//! `lifelike run`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::Serialize;
use serde_json::value::RawValue;

use super::arguments::{EngineArguments, positive_count};
use super::output::{self, FormatArguments, PatternFile};
use super::start::StartArguments;
use super::{console, interrupt, usage_error};
use crate::editor::chart::CSV_HEADER;
use crate::pattern::Pattern;
use crate::support::disk::{self, check_destination, write_atomically};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::geometry::{Bounds, Rect};
use crate::support::progress::Progress;
use crate::support::quantity::parse_count;
use crate::support::text::{grouped, printable_path};
use crate::universe::Universe;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// How far to advance: 1000, 1_000, 1,000, 1e9, 10^9, 2^30 or 2**30 [default: 0]
    #[arg(short, long, value_name = "N", value_parser = parse_count)]
    generations: Option<BigUint>,
    /// Run backwards so far first, under a reversible Margolus rule
    #[arg(long, value_name = "N", value_parser = positive_count)]
    back: Option<BigUint>,
    /// Save to a .rle, .mc, .cells or .lif file, perhaps with .gz; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArguments,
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

/// The field names are the keys of `--json`.
#[derive(Serialize)]
pub(super) struct Summary {
    rule: String,
    generation: Box<RawValue>,
    population: u128,
    bounds: Option<Bounds>,
    engine: &'static str,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

/// What a summary tells of the cells.
pub(super) struct Measures {
    pub population: u128,
    pub bounds: Option<Rect>,
}

impl Summary {
    /// Only the rule and the generation are taken from `outline`, so that a run need not copy its cells out.
    pub fn of(
        outline: &Pattern,
        measures: Measures,
        engine: &'static str,
        seconds: f64,
        seed: Option<u64>,
    ) -> Result<Self> {
        Ok(Self {
            rule: outline.rule.to_string(),
            generation: RawValue::from_string(outline.generation.to_string()).map_err(Error::io)?,
            population: measures.population,
            bounds: measures.bounds.map(Bounds::from),
            engine,
            seconds: (seconds * 1e6).round() / 1e6,
            seed,
        })
    }
}

fn is_standard_output(path: &Option<PathBuf>) -> bool {
    path.as_deref() == Some(Path::new("-"))
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let prints_pattern = is_standard_output(&arguments.output);
    let prints_csv = is_standard_output(&arguments.csv);
    let printers = [prints_pattern, prints_csv, arguments.json];
    if printers.iter().filter(|&&prints| prints).count() > 1 {
        usage_error("only one of --json, `-o -` and `--csv -` can have standard output");
    }
    // A mistake in a name is found now and not after hours of running.
    let file = if prints_pattern { None } else { arguments.output.as_deref() };
    let csv_file = if prints_csv { None } else { arguments.csv.as_deref() };
    if let Some(csv_file) = csv_file {
        for (other, role) in [(file, "-o"), (arguments.start.file(), "PATTERN")] {
            if other.is_some_and(|other| disk::replaces(csv_file, other)) {
                usage_error(&format!("--csv and {role} name the same file"));
            }
        }
        check_destination(csv_file)?;
    }
    let mut output = file.map(|path| PatternFile::new(path, arguments.format)).transpose()?;
    let start = arguments.start.resolve()?;
    if let (Some(output), Some(source)) = (&mut output, arguments.start.file()) {
        output.protect(source, &start);
    }
    match &output {
        Some(output) => output.check(&start.pattern)?,
        None => arguments.format.for_printing(&start.pattern).map(drop)?,
    }
    // Converting a file keeps its generation, and the STARTFROM that goes with it.
    let default = if arguments.output.is_some() { BigUint::ZERO } else { arguments.start.head_start(&start.pattern) };
    let generations = arguments.generations.as_ref().unwrap_or(&default);
    let options = arguments.engine.options();
    let pattern = match &arguments.back {
        Some(back) => {
            console::with_progress("running back", |progress| start.pattern.earlier(back, options, &progress.cancel))?
        }
        None => start.pattern,
    };
    let mut universe = Universe::with_options(pattern, options)?;

    let began = Instant::now();
    let first = universe.generation().clone();
    let RunOutcomes { of_run, of_csv } = console::with_progress("running", |progress| {
        Ok(advance_and_tabulate(&mut universe, generations, arguments, progress))
    })?;
    let seconds = began.elapsed().as_secs_f64();
    let has_advanced = *universe.generation() != first || arguments.back.is_some();
    if let Err(error) = of_run {
        return Err(salvage(error, &universe, has_advanced, output.as_ref()));
    }
    if let Some(output) = &output {
        output.save(&universe.pattern(), has_advanced)?;
    } else if prints_pattern {
        output::print_pattern(&universe.pattern(), arguments.format)?;
    }
    of_csv?;
    if interrupt::has_come() {
        return Err(report_stop(Error::cancelled(), &universe, output.as_ref()));
    }
    let measures = Measures { population: universe.population(), bounds: universe.bounds() };
    let seed = start.soup.map(|soup| soup.seed);
    let summary = Summary::of(universe.outline(), measures, universe.engine_name(), seconds, seed)?;
    if arguments.json {
        console::print_json(&summary)?;
    } else if !prints_pattern && !prints_csv {
        print_summary(&summary)?;
    }
    Ok(())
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

/// A run and its CSV fail apart, so that neither takes the other's result with it.
struct RunOutcomes {
    of_run: Result<()>,
    of_csv: Result<()>,
}

fn advance_and_tabulate(
    universe: &mut Universe,
    generations: &BigUint,
    arguments: &Arguments,
    progress: &Progress,
) -> RunOutcomes {
    let first = universe.generation().clone();
    let mut of_run = Ok(());
    let mut write_rows = |file: &mut dyn Write| tabulate(universe, generations, arguments, file, &mut of_run, progress);
    let of_csv = match &arguments.csv {
        None => Ok(()),
        Some(_) if is_standard_output(&arguments.csv) => write_rows(&mut std::io::stdout()),
        Some(path) => write_atomically(path, write_rows),
    };
    if of_run.is_ok() && (of_csv.is_ok() || arguments.output.is_some()) {
        let remaining = &first + generations - universe.generation();
        of_run = advance(universe, &remaining, &first, generations, progress);
    }
    RunOutcomes { of_run, of_csv }
}

/// Writes rows until the run ends or fails, and leaves its outcome in `of_run`.
fn tabulate(
    universe: &mut Universe,
    generations: &BigUint,
    arguments: &Arguments,
    file: &mut dyn Write,
    of_run: &mut Result<()>,
    progress: &Progress,
) -> Result<()> {
    let mut out = BufWriter::new(file);
    let first = universe.generation().clone();
    let every = arguments.every.clone().unwrap_or(1u8.into());
    let last = &first + generations;
    writeln!(out, "{CSV_HEADER}").map_err(Error::io)?;
    while of_run.is_ok() {
        writeln!(out, "{},{}", universe.generation(), universe.population()).map_err(Error::io)?;
        let stride = (&last - universe.generation()).min(every.clone());
        if stride == BigUint::ZERO {
            break;
        }
        *of_run = advance(universe, &stride, &first, generations, progress);
    }
    out.flush().map_err(Error::io)
}

/// Saves the last finished generation of a run that was cut short, and says so.
fn salvage(error: Error, universe: &Universe, has_advanced: bool, output: Option<&PatternFile>) -> Error {
    if !has_advanced && error.kind() != ErrorKind::Cancelled {
        return error;
    }
    match output.map_or(Ok(()), |output| output.save(&universe.pattern(), has_advanced)) {
        Ok(()) => report_stop(error, universe, output),
        Err(error) => error,
    }
}

fn report_stop(error: Error, universe: &Universe, saved_to: Option<&PatternFile>) -> Error {
    let reached = format!("generation {}", universe.generation());
    let saved =
        saved_to.map(|file| format!(", which was saved to {}", printable_path(file.path()))).unwrap_or_default();
    if error.kind() == ErrorKind::Cancelled {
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
