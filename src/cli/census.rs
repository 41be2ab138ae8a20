//! `lifelike census` and `lifelike census merge`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::arguments::{EngineArguments, small_count};
use super::{console, usage_error};
use crate::analysis::census::{Census, Shard};
use crate::analysis::search::Search;
use crate::error::{Error, Result};
use crate::format::read_limited;
use crate::pattern::soup::fresh_seed;
use crate::progress::Progress;
use crate::text::{counted, grouped, printable};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    merge: Option<Merge>,
    /// How many soups the whole search has
    #[arg(long, value_name = "N", required = true, value_parser = small_count)]
    soups: Option<u64>,
    /// Soup i depends only on the seed and i [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A two-state rule
    #[arg(long, default_value = "B3/S23")]
    rule: String,
    /// Run only part I of N; `census merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print the result as one JSON object, which is what `census merge` reads
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

#[derive(clap::Subcommand)]
enum Merge {
    /// Join the JSON results of a search's shards
    Merge {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Print the result as one JSON object
        #[arg(long)]
        json: bool,
    },
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    if let Some(Merge::Merge { files, json }) = &arguments.merge {
        return merge(files, *json);
    }
    if arguments.shard.is_some() && arguments.seed.is_none() {
        usage_error("--shard needs a --seed, so that all shards belong to one search");
    }
    let (seed, shard) = (arguments.seed.unwrap_or_else(fresh_seed), arguments.shard.unwrap_or(Shard::WHOLE));
    let search = Search::new(arguments.rule.parse()?, seed, arguments.soups.unwrap_or(0), shard)?;
    let began = Instant::now();
    let interrupted = console::with_progress("searching", |progress| {
        search.run(&arguments.engine.options(), progress).map(|()| progress.is_cancelled())
    })?;
    let census = search.census();
    print(&census, arguments.json)?;
    if interrupted {
        console::tell(format_args!("interrupted after {}", counted(census.soups, "soup")));
        return Err(Error::cancelled());
    }
    if !arguments.json {
        console::tell(format_args!(
            "{} soups a second",
            grouped((census.soups as f64 / began.elapsed().as_secs_f64()) as u64)
        ));
    }
    Ok(())
}

fn merge(files: &[PathBuf], json: bool) -> Result<()> {
    let read = |path: &Path| {
        Census::from_json(&read_limited(std::fs::File::open(path).map_err(Error::io)?, &Progress::default())?)
    };
    let mut merged: Option<Census> = None;
    for path in files {
        let joined = read(path).and_then(|census| merged.map_or(Ok(census.clone()), |merged| merged.merged(&census)));
        merged = Some(joined.map_err(|error| error.in_file(path))?);
    }
    let Some(census) = merged else { return Ok(()) };
    if census.soups < census.planned() {
        console::warn(format_args!(
            "these results hold {} of the search's {} soups",
            grouped(census.soups),
            grouped(census.planned())
        ));
    }
    print(&census, json)
}

fn print(census: &Census, json: bool) -> Result<()> {
    if json {
        return console::print_json(census);
    }
    let Census { rule, seed, soups, unresolved, .. } = census;
    let (total, list) =
        (census.total_objects(), |samples: &[u64]| samples.iter().map(u64::to_string).collect::<Vec<_>>().join(" "));
    console::print(format_args!(
        "{}, seed {seed}: {}, {}",
        printable(rule),
        counted(soups, "soup"),
        counted(total, "object")
    ))?;
    if *unresolved > 0 {
        console::print(format_args!(
            "{} did not settle; samples: {}",
            counted(unresolved, "soup"),
            list(&census.unresolved_samples)
        ))?;
    }
    console::print(format_args!("\n{:>13} {:>8}  {:<26} {:<20} apgcode", "count", "share", "name", "sample soups"))?;
    census.objects.iter().try_for_each(|object| {
        let (count, share) = (grouped(object.count), 100.0 * object.count as f64 / total as f64);
        let (name, samples) = (object.name.as_deref().unwrap_or(""), list(&object.samples));
        console::print(printable(&format!("{count:>13} {share:>7.3}%  {name:<26} {samples:<20} {}", object.apgcode)))
    })
}
