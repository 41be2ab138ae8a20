//! Patterns to and from the clipboard.

use crate::app::platform::clipboard::is_readable;
use crate::app::shell::prelude::*;
use crate::format::{self, Opened};
use crate::link;

actions! { now;
    OPEN_CLIPBOARD File 14 "Open the clipboard" ["Ctrl+Shift+O"] => ClipboardCommand::Read(PasteUse::Open);
    CUT            Edit 21 "Cut"                ["Ctrl+X"] if now.selection().is_some(), => ClipboardCommand::Cut;
    COPY           Edit 22 "Copy"               ["Ctrl+C"] => ClipboardCommand::Copy(CopyForm::Rle);
    COPY_PLAIN     Edit 23 "Copy as plain RLE, for a post" ["Ctrl+Shift+C"] => ClipboardCommand::Copy(CopyForm::PlainRle);
    COPY_APGCODE   Edit 24 "Copy as an apgcode" ["Alt+C"] => ClipboardCommand::Copy(CopyForm::Apgcode);
    PASTE          Edit 25 "Paste"              ["Ctrl+V", "V"] => ClipboardCommand::Read(PasteUse::Paste);
    REPLACE        Edit 32 "Replace its copies with the clipboard" ["Ctrl+Shift+H"]
        if now.selection().is_some(), => ClipboardCommand::Read(PasteUse::ReplaceCopies);
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(apply);
}

/// The forms in which cells are copied.
#[derive(Clone, Copy)]
enum CopyForm {
    Rle,
    /// Without position or generation.
    PlainRle,
    Apgcode,
}

/// What a pattern on the clipboard is wanted for.
#[derive(Clone, Copy)]
enum PasteUse {
    Paste,
    Open,
    ReplaceCopies,
}

enum ClipboardCommand {
    Copy(CopyForm),
    Cut,
    /// `cut` is the version and the selection to clear, once the text is safely on the clipboard.
    Write {
        copy: CopyText,
        cut: Option<(u64, Rect)>,
    },
    Read(PasteUse),
    Deliver {
        pattern: Box<Pattern>,
        warnings: Vec<String>,
        purpose: PasteUse,
    },
}

impl Command for ClipboardCommand {
    fn is_ready(&self) -> bool {
        !matches!(self, Self::Read(_)) || is_readable()
    }
}

fn apply(
    In(command): In<ClipboardCommand>,
    addressed: Addressed<(Entity, &Document)>,
    mut all_jobs: Query<&mut Jobs>,
    mut clipboard: Clipboard,
    mut sender: Sender,
) -> Result<()> {
    let (entity, document) = *addressed;
    // A paste is of what is being copied, in whichever tab.
    if let ClipboardCommand::Read(_) = command
        && let Some(copying) = all_jobs.iter_mut().find_map(|jobs| jobs.into_inner().running(COPYING))
    {
        copying.followers.push(Request { document: Some(entity), command: command.into() });
        return Ok(());
    }
    match command {
        ClipboardCommand::Copy(form) => sender.send(copying(document, form, None)),
        ClipboardCommand::Cut => {
            let cut = (document.version(), document.selected_area()?);
            sender.send(Edit::Pause);
            sender.send(copying(document, CopyForm::Rle, Some(cut)));
        }
        ClipboardCommand::Write { copy, cut } => {
            sender.send(copy);
            if cut.is_some() && cut == document.selection().map(|area| (document.version(), area)) {
                sender.send(Edit::ClearInside);
            }
        }
        ClipboardCommand::Read(purpose) => {
            let text = text_for(purpose, &mut clipboard, &mut sender)?;
            if link::is_link(&text) && !matches!(purpose, PasteUse::ReplaceCopies) {
                sender.send(FollowLink(text, Origin::Copy));
                return Ok(());
            }
            let kind = if matches!(purpose, PasteUse::Open) {
                JobKind::Open
            } else {
                JobKind::Latest("Reading the clipboard")
            };
            let rule = document.pattern().rule;
            let source = work::Source::Text { text, rule, keeps_rule: !matches!(purpose, PasteUse::Open) };
            sender.send(Job::doing(kind, work::Read::new(source), move |opened| {
                opened.and_then(|opened| take_up(opened, purpose)).map_err(|error| error.at("Clipboard"))
            }));
        }
        ClipboardCommand::Deliver { pattern, warnings, purpose } => {
            let command: AnyCommand = match purpose {
                PasteUse::Paste => ToolCommand::Paste(pattern).into(),
                PasteUse::ReplaceCopies => Edit::ReplaceCopies(pattern).into(),
                PasteUse::Open => Arrival::open(*pattern, Origin::Copy).into(),
            };
            sender.send(command);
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

fn copying(document: &Document, form: CopyForm, cut: Option<(u64, Rect)>) -> Job {
    let pattern = document.selected_pattern();
    let verb = if cut.is_some() { "Cut" } else { "Copied" };
    let news = format!("{verb} {} to the clipboard", counted(pattern.population(), "cell"));
    let write =
        move |text, name| ClipboardCommand::Write { copy: CopyText { text, news: format!("{news}, as {name}.") }, cut };
    match form {
        CopyForm::Rle => {
            Job::doing(COPYING, work::ToRle { pattern, is_plain: false }, move |text| Ok(write(text?, "RLE")))
        }
        CopyForm::PlainRle => {
            Job::doing(COPYING, work::ToRle { pattern, is_plain: true }, move |text| Ok(write(text?, "plain RLE")))
        }
        CopyForm::Apgcode => {
            let alone = Pattern { rule: pattern.rule.unbounded(), ..pattern };
            Job::doing(COPYING, work::Identify(alone, document.options()), move |outcome| {
                let (finding, _) = outcome?;
                let missing = Error::invalid(format!("This has no apgcode. {}.", finding.headline()));
                Ok(write(finding.apgcode.ok_or(missing)?, "an apgcode"))
            })
        }
    }
}

fn take_up(opened: Opened, purpose: PasteUse) -> Result<AnyCommand> {
    let loaded = match opened {
        Opened::Rule(rule) => {
            format::remember_rule(rule, None);
            return Ok(TakeUpRule(rule).into());
        }
        other => other.single()?,
    };
    Ok(ClipboardCommand::Deliver { pattern: Box::new(loaded.pattern), warnings: loaded.warnings, purpose }.into())
}

#[cfg(test)]
mod tests {
    use crate::app::harness::*;

    #[test]
    fn a_pattern_is_copied_as_plain_rle_and_as_an_apgcode() {
        let mut app = Harness::with(&format!("#CXRLE Pos=5,5 Gen=8\n#N Mine\n{GLIDER}"));
        app.choose("Edit", "Copy as plain RLE, for a post");
        assert_eq!(app.clipboard().trim_end(), format!("#N Mine\n{GLIDER}"));
        app.choose("Edit", "Copy as an apgcode");
        assert_eq!(app.clipboard(), "xq4_153");
    }

    #[test]
    fn cells_are_copied_in_one_tab_and_pasted_in_another() {
        let mut app = Harness::with_two_files();
        app.press("ctrl+c ctrl+Tab ctrl+v");
        app.click_cell((8, 8));
        assert_eq!(app.front().population(), 8);
    }

    #[test]
    fn pasted_text_that_names_no_rule_takes_the_tabs() {
        for text in ["xp14_tvuz573", "bo$2bo$3o!", "x = 3, y = 1\n3o!", ".O\nOO\n"] {
            for keys in ["ctrl+v", "ctrl+shift+o"] {
                let mut app = Harness::with("x = 0, y = 0, rule = B2n3/S23-q\n!");
                app.set_clipboard(text);
                app.press(keys);
                assert!(app.document().floating().is_some() || app.front().population() > 0, "{text}");
                assert_eq!(app.front().rule().to_string(), "B2n3/S23-q", "{text}");
            }
        }
    }
}
