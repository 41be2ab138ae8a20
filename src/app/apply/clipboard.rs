//! Patterns to and from the clipboard.

use bevy::prelude::{In, Query};

use super::Addressed;
use crate::analysis::identify::{DEFAULT_GENERATIONS, identify};
use crate::app::clipboard::Clipboard;
use crate::app::command::{
    Arrival, ClipboardCommand, Command, CopyForm, Edit, LinkCommand, PasteUse, Placement, Request, Sender, TakeUpRule,
    ToolCommand,
};
use crate::app::document::Document;
use crate::app::jobs::{JobKind, Jobs};
use crate::editor::{Notice, Opening, Origin};
use crate::engine::Options;
use crate::format::{self, Format, Opened, ReadOptions, RuleSource};
use crate::link;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::{Error, Result};
use crate::support::geometry::Rect;
use crate::support::progress::Progress;
use crate::support::text::counted;

pub(super) fn apply(
    In((entity, command)): Addressed<ClipboardCommand>,
    documents: Query<&Document>,
    mut all_jobs: Query<&mut Jobs>,
    mut clipboard: Clipboard,
    mut sender: Sender,
) -> Result<()> {
    // A paste is of what is being copied, in whichever tab.
    if let ClipboardCommand::Read(_) = command {
        for mut jobs in &mut all_jobs {
            if let Some(copying) = jobs.running(JobKind::Copy) {
                copying.followers.push(Request { document: Some(entity), command: command.into() });
                return Ok(());
            }
        }
    }
    let Ok(document) = documents.get(entity) else { return Ok(()) };
    let Ok(mut jobs) = all_jobs.get_mut(entity) else { return Ok(()) };
    match command {
        ClipboardCommand::Copy(form) => start_copying(document, form, None, &mut jobs),
        ClipboardCommand::Cut => {
            let cut = (document.version(), document.selected_area()?);
            sender.send_to(entity, Edit::Pause);
            start_copying(document, CopyForm::Rle, Some(cut), &mut jobs);
        }
        ClipboardCommand::Write { text, news, cut } => {
            clipboard.set_text(text);
            sender.inform(news);
            if cut.is_some() && cut == document.selection().map(|area| (document.version(), area)) {
                sender.send_to(entity, Edit::ClearInside);
            }
        }
        ClipboardCommand::Read(purpose) => {
            let text = text_for(purpose, &mut clipboard, &mut sender)?;
            if link::is_link(&text) && !matches!(purpose, PasteUse::ReplaceCopies) {
                sender.send_to(entity, LinkCommand::Follow(text, Origin::Copy));
                return Ok(());
            }
            let kind = if matches!(purpose, PasteUse::Open) { JobKind::Open } else { JobKind::Paste };
            let rule = document.pattern().rule;
            jobs.start(kind, move |progress| {
                read(&text, purpose, rule, progress).map_err(|error| error.at("Clipboard"))
            });
        }
        ClipboardCommand::Deliver { pattern, warnings, purpose } => {
            let command: Command = match purpose {
                PasteUse::Paste => ToolCommand::Paste(pattern).into(),
                PasteUse::ReplaceCopies => Edit::ReplaceCopies(pattern).into(),
                PasteUse::Open => {
                    Arrival::new("Open", Opening::untitled(*pattern, Origin::Copy), Placement::Open).into()
                }
            };
            sender.send_to(entity, command);
            sender.warn_of(warnings);
        }
    }
    Ok(())
}

fn text_for(purpose: PasteUse, clipboard: &mut Clipboard, sender: &mut Sender) -> Result<String> {
    const CLOSED: &str = "The browser does not let the page read the clipboard";
    if !clipboard.is_closed() {
        return clipboard.text().ok_or_else(|| Error::invalid("The clipboard holds no text."));
    }
    // A paste floats, and so is seen before it changes anything.
    let text = clipboard.last_copy().filter(|_| matches!(purpose, PasteUse::Paste));
    let text = text.ok_or_else(|| Error::invalid(format!("{CLOSED}. Allow that, or paste with the keyboard.")))?;
    sender.send(Notice::Warning(format!("{CLOSED}, so this is what was last copied here.")));
    Ok(text)
}

fn start_copying(document: &Document, form: CopyForm, cut: Option<(u64, Rect)>, jobs: &mut Jobs) {
    let pattern = document.selected_pattern();
    let options = document.options();
    jobs.start(JobKind::Copy, move |progress| {
        let (text, name) = match form {
            CopyForm::Rle => (format::to_text(&pattern, Format::Rle, progress)?, "RLE"),
            CopyForm::PlainRle => (pattern.to_plain_rle(progress)?, "plain RLE"),
            CopyForm::Apgcode => (apgcode_of(&pattern, options, progress)?, "an apgcode"),
        };
        let verb = if cut.is_some() { "Cut" } else { "Copied" };
        let news = format!("{verb} {} to the clipboard, as {name}.", counted(pattern.population(), "cell"));
        Ok(ClipboardCommand::Write { text, news, cut })
    });
}

fn apgcode_of(pattern: &Pattern, options: Options, progress: &Progress) -> Result<String> {
    let alone = Pattern { rule: pattern.rule.unbounded(), ..pattern.clone() };
    let finding = identify(&alone, DEFAULT_GENERATIONS, options, progress)?;
    finding.apgcode.clone().ok_or_else(|| Error::invalid(format!("This has no apgcode. {}.", finding.headline())))
}

fn read(text: &str, purpose: PasteUse, tab_rule: Rule, progress: &Progress) -> Result<Command> {
    let source =
        if matches!(purpose, PasteUse::Open) { RuleSource::Spare(tab_rule) } else { RuleSource::Own(tab_rule) };
    let options = ReadOptions { rule_sources: &[source], default_rule: tab_rule.unbounded(), ..ReadOptions::default() };
    let loaded = match format::read(text.as_bytes(), options, progress)? {
        Opened::Rule(rule) => {
            format::remember_rule(rule, None);
            return Ok(TakeUpRule(rule).into());
        }
        other => other.single()?,
    };
    Ok(ClipboardCommand::Deliver { pattern: Box::new(loaded.pattern), warnings: loaded.warnings, purpose }.into())
}
