//! `lifelike identify`.

use super::arguments::{EngineArguments, small_count};
use super::start::StartArguments;
use super::{console, usage_error};
use crate::analysis::identify::{DEFAULT_GENERATIONS, identify};
use crate::error::Result;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Give up after so many generations
    #[arg(short, long, value_name = "N", default_value_t = DEFAULT_GENERATIONS, value_parser = small_count)]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: StartArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    if !arguments.start.is_repeatable() {
        usage_error("identify needs a PATTERN, or a --seed for a soup");
    }
    let (pattern, options) = (arguments.start.resolve()?.pattern, arguments.engine.options());
    let finding =
        console::with_progress("identifying", |progress| identify(&pattern, arguments.generations, options, progress))?;
    if arguments.json {
        return console::print_json(&finding);
    }
    console::print(finding.headline())?;
    console::print_facts(&finding.details())
}
