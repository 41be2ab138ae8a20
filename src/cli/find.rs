//! `lifelike find`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output::OutputArguments;
use super::start::StartArguments;
use super::{arguments, console, interrupt, usage_error};
use crate::analysis::find::search::{DEFAULT_TIME, Patience, solve};
use crate::analysis::find::template::Heading;
use crate::analysis::find::{Answers, Goal, Problem, Verdict};
use crate::engine::Options;
use crate::format::{find_rule, read_limited};
use crate::start::Start;
use crate::support::error::{Error, Result};
use crate::support::geometry::Position;
use crate::support::progress::Progress;

#[derive(clap::Subcommand)]
pub(super) enum FindCommand {
    /// A pattern that never changes
    StillLife {
        #[command(flatten)]
        cells: BoxArguments,
        #[command(flatten)]
        search: SearchArguments,
    },
    /// A pattern that comes back in the same place
    Oscillator {
        #[command(flatten)]
        cells: BoxArguments,
        /// It comes back after exactly so many generations, and no sooner
        #[arg(long, value_name = "P")]
        period: u32,
        #[command(flatten)]
        search: SearchArguments,
    },
    /// A pattern that comes back in another place
    Spaceship {
        #[command(flatten)]
        cells: BoxArguments,
        /// It comes back after exactly so many generations, and no sooner
        #[arg(long, value_name = "P")]
        period: u32,
        /// How far right and down it has then moved
        #[arg(long, value_name = "DX,DY", value_parser = moves, allow_hyphen_values = true)]
        moves: Position,
        #[command(flatten)]
        search: SearchArguments,
    },
    /// A pattern that becomes exactly a given one
    Parent {
        /// A file, `-` for standard input, a name from `lifelike patterns`, an apgcode, or a link
        pattern: PathBuf,
        /// After so many generations
        #[arg(short, long, value_name = "N", default_value_t = 1)]
        generations: u32,
        /// Until then it stays within so many cells of the pattern's box
        #[arg(long, value_name = "N", default_value_t = 2)]
        margin: u32,
        #[command(flatten)]
        search: SearchArguments,
    },
    /// What a template that was saved in the window asks for
    Template {
        /// Plaintext with `?` for an unknown cell, and comments such as `!Period: 4`
        template: PathBuf,
        #[command(flatten)]
        search: SearchArguments,
    },
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(super) struct BoxArguments {
    /// Plaintext with `O` alive, `.` dead and `?` unknown; after an empty line comes the next generation
    template: Option<PathBuf>,
    /// A box that every generation stays within
    #[arg(long, value_name = "WxH", value_parser = arguments::size)]
    size: Option<(u32, u32)>,
}

#[derive(clap::Args)]
pub(super) struct SearchArguments {
    /// A two-state rule on 3 × 3 cells, such as B36/S23, B2-a/S12 or B2/S34H
    #[arg(long)]
    rule: Option<String>,
    /// About the middle of the box: C2, C4, D2|, D2-, D2\, D2/, D4+, D4X or D8, or a word such as left-right
    #[arg(long, value_name = "NAME")]
    symmetry: Option<String>,
    /// The answer with the fewest cells in generation 0
    #[arg(long, group = "goal")]
    fewest: bool,
    /// The one with the most
    #[arg(long, group = "goal")]
    most: bool,
    /// Every answer, each once whatever its place, orientation and phase; -o saves them side by side
    #[arg(long, group = "goal")]
    all: bool,
    /// Give up after so long, with the best so far
    #[arg(long, value_name = "SECONDS", value_parser = arguments::seconds, default_value_t = DEFAULT_TIME.as_secs_f64())]
    seconds: f64,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// A cap on the search's memory, such as 512MiB or 8GiB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = arguments::bytes)]
    memory: Option<usize>,
    #[command(flatten)]
    output: OutputArguments,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

fn moves(text: &str) -> Result<Position> {
    match text.split_once(',').map(|(dx, dy)| (dx.trim().parse(), dy.trim().parse())) {
        Some((Ok(0), Ok(0))) => Err(Error::invalid("a spaceship moves; `find oscillator` finds what stays")),
        Some((Ok(dx), Ok(dy))) => Ok((dx, dy)),
        _ => Err(Error::invalid("a move is two whole numbers, as in 2,0")),
    }
}

fn read_template(path: &Path, heading: Heading) -> Result<Problem> {
    let progress = Progress::default();
    let bytes = match path.to_str() {
        Some("-") => read_limited(std::io::stdin(), &progress),
        _ => std::fs::File::open(path).map_err(Error::io).and_then(|file| read_limited(file, &progress)),
    };
    bytes.and_then(|bytes| Problem::read_template(&bytes, heading)).map_err(|error| error.in_file(path))
}

impl FindCommand {
    fn search(&self) -> &SearchArguments {
        let (Self::StillLife { search, .. }
        | Self::Oscillator { search, .. }
        | Self::Spaceship { search, .. }
        | Self::Parent { search, .. }
        | Self::Template { search, .. }) = self;
        search
    }

    fn problem(&self) -> Result<Problem> {
        let SearchArguments { rule, symmetry, .. } = self.search();
        let heading = || -> Result<Heading> {
            let rule = rule.as_deref().map(|rule| find_rule(rule, None, &[])).transpose()?;
            Ok(Heading { rule, symmetry: symmetry.clone(), ..Heading::default() })
        };
        let repeating = |cells: &BoxArguments, period, moves| match &cells.template {
            Some(path) => {
                read_template(path, Heading { length: Some((period, true)), moves: Some(moves), ..heading()? })
            }
            None => {
                Problem::spaceship(heading()?.rule.unwrap_or_default(), cells.size.unwrap_or_default(), period, moves)
            }
        };
        let problem = match self {
            Self::StillLife { cells, .. } => repeating(cells, 1, (0, 0)),
            Self::Oscillator { cells, period, .. } => repeating(cells, *period, (0, 0)),
            Self::Spaceship { cells, period, moves, .. } => repeating(cells, *period, *moves),
            Self::Template { template, .. } => read_template(template, heading()?),
            Self::Parent { pattern, generations, margin, .. } => {
                Problem::parent(&StartArguments::of(pattern, rule.as_deref()).resolve()?.pattern, *generations, *margin)
            }
        }?;
        symmetry.iter().try_fold(problem, |problem, name| problem.with_symmetry(name))
    }

    fn source(&self) -> Option<&Path> {
        match self {
            Self::StillLife { cells, .. } | Self::Oscillator { cells, .. } | Self::Spaceship { cells, .. } => {
                cells.template.as_deref()
            }
            Self::Parent { pattern: path, .. } | Self::Template { template: path, .. } => Some(path),
        }
    }
}

pub(super) fn run(command: &FindCommand) -> Result<()> {
    let search = command.search();
    if search.json && search.output.is_printed() {
        usage_error("--json and `-o -` both need standard output");
    }
    let goals = [(search.fewest, Goal::Fewest), (search.most, Goal::Most), (search.all, Goal::All)];
    let goal = goals.into_iter().find(|(is_chosen, _)| *is_chosen).map_or(Goal::Any, |(_, goal)| goal);
    let problem = command.problem()?.with_goal(goal);
    let question = || Ok(Start { left_behind: vec!["the question".into()], ..Start::default() });
    let (_, file) = search.output.begin(command.source(), question)?;
    let in_its_rule = crate::Pattern::new(Default::default(), problem.rule);
    file.iter().try_for_each(|file| file.target.check(&in_its_rule))?;
    let options = Options { threads: search.threads.map(usize::from), memory: search.memory, ..Options::default() };
    let patience = Patience::of(Duration::from_secs_f64(search.seconds));
    let answers =
        console::with_progress("searching", |progress| solve(&problem, patience, options, progress, &|_| {}))?;
    let is_interrupted = interrupt::has_come();
    let saved =
        file.filter(|_| answers.outcome == Verdict::Found).map(|file| file.save(&answers.side_by_side()?, true));
    if search.json {
        console::print_json(&answers.to_json()?)?;
    } else {
        print(&answers, &search.output)?;
        let is_cut_short = is_interrupted && answers.outcome == Verdict::Unknown;
        let summary = if is_cut_short { "Stopped before an answer was found.".into() } else { answers.summary(goal) };
        // What goes to standard output can be read as a pattern.
        if answers.outcome == Verdict::Found || search.output.is_printed() {
            console::tell(summary)
        } else {
            console::print(summary)?
        }
    }
    saved.transpose()?;
    if is_interrupted { Err(Error::cancelled()) } else { Ok(()) }
}

fn print(answers: &Answers, output: &OutputArguments) -> Result<()> {
    if output.is_printed() && answers.outcome == Verdict::Found {
        let pattern = answers.side_by_side()?;
        return console::print(
            crate::format::to_text(&pattern, output.printed_format(&pattern)?, &Progress::default())?.trim_end(),
        );
    }
    for answer in answers.results.iter().filter(|_| !output.is_given()) {
        console::print(format_args!("#C {}\n{}", answer.caption(), answer.pattern.to_rle()?.trim_end()))?;
    }
    Ok(())
}
