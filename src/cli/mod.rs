//! The command line: one module for each command.

mod arguments;
mod census;
mod collide;
mod console;
mod find;
mod identify;
mod interrupt;
mod output;
mod patterns;
mod render;
mod rules;
mod run;
mod script;
mod start;
mod terminal;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use num_bigint::BigUint;

use crate::editor::pace::Speed;
use crate::start::Preset;
use crate::support::error::{ErrorKind, Result};
use crate::support::quantity::parse_count;
use arguments::EngineArguments;
use start::StartArguments;

/// Conway's Game of Life. With no command, it opens a window.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, mut_arg("pattern", start::many_patterns))]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    window: WindowArguments,
    /// A folder of .rule files; it may be given again, and LIFELIKE_RULES lists more
    #[arg(long, global = true, value_name = "DIR", help_heading = "Rule files", value_parser = arguments::folder)]
    rules: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Watch a pattern in the terminal; with no pattern, the classic preset
    Term(TermArguments),
    /// Advance a pattern, convert it, or both
    Run(run::RunArguments),
    /// Draw a PNG, or an animated GIF or APNG
    Render(render::RenderArguments),
    /// Say what a pattern is
    Identify(identify::IdentifyArguments),
    /// List the ways in which two objects can meet, and what each leaves
    Collide(collide::CollideArguments),
    /// Find a still life, an oscillator, a spaceship or a parent to order
    #[command(subcommand)]
    Find(find::FindCommand),
    /// Run random soups and count the objects that they leave
    Census(census::CensusArguments),
    /// Run a Lua script, as Golly does
    Script(script::ScriptArguments),
    /// Search the built-in library
    Patterns {
        /// Words that must all occur in an entry
        words: Vec<String>,
    },
    /// List the rules that are known by name, and where each comes from
    Rules {
        /// Words that must all occur in a rule's line
        words: Vec<String>,
    },
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
struct WindowArguments {
    #[command(flatten)]
    start: StartArguments,
    #[command(flatten)]
    engine: EngineArguments,
    /// Generations a second, or `max` for flat out
    #[arg(long, value_name = "RATE", value_parser = arguments::speed)]
    speed: Option<Speed>,
    /// Run for so long, print the frame times and the speed as JSON, and quit
    #[arg(long, value_name = "SECONDS", value_parser = arguments::seconds)]
    measure: Option<f64>,
}

#[derive(clap::Args)]
struct TermArguments {
    #[command(flatten)]
    start: StartArguments,
    #[command(flatten)]
    engine: EngineArguments,
    /// Stop after so many generations
    #[arg(short, long, value_name = "N", value_parser = parse_count)]
    generations: Option<BigUint>,
    /// The time between generations
    #[arg(long, value_name = "SECONDS", value_parser = arguments::seconds)]
    delay: Option<f64>,
}

/// The whole of the `lifelike` program.
pub fn main() -> ExitCode {
    // The shells of Windows leave wildcards to the program.
    #[cfg(windows)]
    let cli = Cli::parse_from(wild::args_os());
    #[cfg(not(windows))]
    let cli = Cli::parse();
    crate::format::use_rule_folders(cli.rules);
    let outcome = match cli.command {
        #[cfg(feature = "gui")]
        None => window(cli.window).inspect_err(crate::app::show_failure),
        #[cfg(not(feature = "gui"))]
        None => window(cli.window),
        Some(CliCommand::Term(arguments)) => term(arguments),
        Some(CliCommand::Run(arguments)) => run::run(&arguments),
        Some(CliCommand::Render(arguments)) => render::run(&arguments),
        Some(CliCommand::Identify(arguments)) => identify::run(&arguments),
        Some(CliCommand::Collide(arguments)) => collide::run(&arguments),
        Some(CliCommand::Find(command)) => find::run(&command),
        Some(CliCommand::Census(arguments)) => census::run(&arguments),
        Some(CliCommand::Script(arguments)) => script::run(&arguments),
        Some(CliCommand::Patterns { words }) => patterns::run(&words.join(" ")),
        Some(CliCommand::Rules { words }) => rules::run(&words.join(" ")),
        Some(CliCommand::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lifelike", &mut script);
            console::print(String::from_utf8_lossy(&script).trim_end())
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) if error.kind() == ErrorKind::Cancelled => ExitCode::from(interrupt::EXIT_STATUS),
        Err(error) => {
            console::tell_error(&error);
            ExitCode::FAILURE
        }
    }
}

/// Ends the program as clap does for a mistake that it finds itself.
fn usage_error(message: &str) -> ! {
    Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}

fn term(mut arguments: TermArguments) -> Result<()> {
    if !arguments.start.names_cells() {
        arguments.start.preset.get_or_insert(Preset::Classic);
    }
    let mut start = arguments.start.resolve()?;
    let mut universe = crate::Universe::with_options(start.pattern.clone(), arguments.engine.options())?;
    universe.advance(arguments.start.head_start(&start.pattern))?;
    start.pattern = universe.pattern();
    let mut pace = start.pace();
    if let Some(generations) = arguments.generations {
        pace.stop_at = Some(&start.pattern.generation + generations);
    }
    if let Some(delay) = arguments.delay {
        pace.speed = if delay > 0.0 { Speed::StepsPerSecond(1.0 / delay.max(1e-6)) } else { Speed::FlatOut };
    }
    terminal::show(&start, pace, arguments.engine.options())
}

fn window(arguments: WindowArguments) -> Result<()> {
    #[cfg(feature = "gui")]
    let read_at = std::time::SystemTime::now();
    let (starts, failures) = arguments.start.resolve_all();
    // A window is worth opening for the files that could be read, or to choose among a zip's patterns.
    if let Some((_, error)) = failures.first()
        && starts.is_empty()
        && !failures.iter().any(|(_, error)| error.needs_an_entry())
    {
        return Err(error.clone());
    }
    let options = arguments.engine.options();
    starts.iter().try_for_each(|start| options.check_rule(&start.pattern.rule))?;
    #[cfg(feature = "gui")]
    let obstacle = match crate::app::with_window() {
        Ok(app) => {
            let is_bare = std::env::args_os().len() == 1;
            let launch = crate::app::Launch { starts, failures, read_at, speed: arguments.speed, options, is_bare };
            return crate::app::run(app, launch, arguments.measure);
        }
        Err(obstacle) => obstacle,
    };
    #[cfg(not(feature = "gui"))]
    let obstacle = "this build of Lifelike has no window";
    if let Some((_, error)) = failures.into_iter().next() {
        return Err(error);
    }
    if !std::io::stdout().is_terminal() || arguments.measure.is_some() {
        return Err(crate::Error::unsupported(format!("{obstacle}; use `lifelike run` to work without one")));
    }
    let of_what = if starts.len() > 1 { ", of the first pattern only" } else { "" };
    console::warn(format_args!("{obstacle}, so this is the terminal view{of_what}"));
    let mut pace = starts[0].pace();
    pace.speed = arguments.speed.unwrap_or(pace.speed);
    terminal::show(&starts[0], pace, options)
}
