//! Starts scripts, carries out their orders, and keeps other commands off their documents meanwhile.

use std::collections::HashMap;

use bevy::prelude::{Entity, Has, In, MessageWriter, Query, Res, ResMut, World};
use web_time::Instant;

use super::{Addressed, run, script_tabs, tabs};
use crate::app::clipboard::Clipboard;
use crate::app::command::{
    CancelCommand, ChooseCommand, Command, Edit, InterfaceCommand, LeaveCommand, OpenCommand, Request, ScriptCommand,
    Sender, SettingCommand,
};
use crate::app::document::{Active, Document, Tabs};
use crate::app::file_dialog::FilePurpose;
use crate::app::keymap::Keymap;
use crate::app::notices::{Announcement, Offer, Toasts};
use crate::app::panels::{Destination, Panel, Panels};
use crate::app::questions::{Question, Questions};
use crate::app::scripts::console::{Console, Voice, shortened};
use crate::app::scripts::link::{Order, WAY_TO_TRUST};
use crate::app::scripts::thread::{ScriptThread, check_that_scripts_run};
use crate::app::scripts::{Footprint, KnownTab, Run, Scripts, WindowState, cursor_of, events, tool_for};
use crate::app::storage::Folders;
use crate::app::tools::Tools;
use crate::app::view::View;
use crate::editor::Notice;
use crate::script::host::{Message, Prompt, PromptKind};
use crate::script::{DATA_FOLDER, Ending, Script, Trust, Workspace, is_script};
use crate::support::error::{Error, Result};

const BUSY: &str = "A script is running. Esc stops it.";
/// The rest of a script's last words is in the console.
const LONGEST_NOTICE: usize = 500;

/// Gives the command back if it may be carried out now. A script's copy of a document would undo any other edit.
pub(super) fn admit(world: &mut World, document: Entity, command: Command) -> Option<Command> {
    let mut scripts = world.resource_mut::<Scripts>();
    let Some(run) = &mut scripts.run else { return Some(command) };
    match command {
        Command::Cancel(CancelCommand::Latest) => run.stop(),
        Command::Leave(LeaveCommand::Quit | LeaveCommand::CloseTab) => {
            run.stop();
            run.followers.push(Request { document: Some(document), command });
        }
        Command::Arrive(_) => run.followers.push(Request { document: Some(document), command }),
        Command::Open(OpenCommand::File { path, .. }) if run.is_listening => {
            run.thread.link.hear(format!("file {}", path.display()));
        }
        Command::Edit(Edit::Faster | Edit::Slower | Edit::SetSpeed(_)) => return Some(command),
        Command::Edit(Edit::Pause | Edit::EndGesture | Edit::DropFloating) => {}
        // The click that would have drawn was meant for the script.
        Command::Edit(_) if run.is_listening => {}
        Command::Edit(_)
        | Command::Rule(_)
        | Command::RuleFile(_)
        | Command::Tab(_)
        | Command::New(_)
        | Command::Open(_)
        | Command::Tour(_) => {
            world.write_message(Announcement::plain(Notice::Info(BUSY.into())));
        }
        _ => return Some(command),
    }
    None
}

pub(super) fn apply(world: &mut World, document: Entity, command: ScriptCommand) -> Result<()> {
    check_that_scripts_run()?;
    match command {
        ScriptCommand::Run(script) => run(world, start, document, (script, Trust::Confined)),
        ScriptCommand::RunAgain(trust) => {
            let last = world.resource::<Scripts>().last.clone();
            let script = match last.ok_or_else(|| Error::invalid("No script has been run yet."))? {
                // Trust is for the text that has just run, which may have been rewritten since.
                Script::Loaded(path, _) if trust == Trust::Confined => Script::File(path),
                script => script,
            };
            run(world, start, document, (script, trust))
        }
        ScriptCommand::Obey(Order::Present(tabs)) => run(world, script_tabs::present, document, tabs),
        ScriptCommand::Obey(Order::End(ending)) => run(world, end, document, ending),
        ScriptCommand::Tab(command) => run(world, tabs::apply, document, command),
        ScriptCommand::ForgetTab => run(world, script_tabs::forget, document, ()),
        other => run(world, apply_to_window, document, other),
    }
}

fn start(
    In((shown, (script, trust))): Addressed<(Script, Trust)>,
    mut documents: Query<(&mut Document, &View)>,
    tabs: Res<Tabs>,
    window: WindowState,
    folders: Option<Res<Folders>>,
    (mut scripts, mut console): (ResMut<Scripts>, ResMut<Console>),
    mut sender: Sender,
) -> Result<()> {
    if scripts.run.is_some() {
        return Err(Error::invalid(BUSY));
    }
    let script = script.loaded()?;
    let mut known = HashMap::new();
    for (id, &entity) in tabs.open.iter().enumerate() {
        if let Ok((mut document, _)) = documents.get_mut(entity) {
            document.release_engine();
            document.apply(Edit::EndGesture)?;
        }
        known.insert(id, KnownTab { entity, camera_moves: 0, colours: None });
    }
    let open = documents.iter_many(&tabs.open).map(|(document, view)| (&document.0, window.camera_of(view)));
    let workspace = Workspace::new(open, tabs.position(shown).unwrap_or(0));

    let is_from_console = matches!(script, Script::Line(_)) && trust == Trust::Confined;
    let kept_thread = if is_from_console { scripts.console_thread.take() } else { None };
    let thread = match kept_thread {
        Some(thread) => thread,
        None => ScriptThread::spawn(trust, folders.map(|folders| folders.data.join(DATA_FOLDER)))?,
    };
    thread.start(script.clone(), workspace, window.screen())?;
    console.offers_trust = false;
    match &script {
        Script::Line(line) => console.say(Voice::User, &format!("> {line}")),
        _ => console.say(Voice::User, &script.name()),
    }
    if let Some(path) = script.path()
        && is_script(path)
    {
        sender.send(SettingCommand::NoteRecent(path.into()));
    }
    scripts.run = Some(Run {
        thread,
        is_from_console,
        title: script.name(),
        status: None,
        started: Instant::now(),
        stopped: None,
        last_exchange: Instant::now(),
        awaits_answer: false,
        is_listening: false,
        tabs: known,
        footprint: Footprint {
            shown_before: shown,
            shown_after: None,
            changed: HashMap::new(),
            added: Vec::new(),
            closed: Vec::new(),
        },
        has_replaced_work: false,
        followers: Vec::new(),
    });
    scripts.last = Some(script);
    Ok(())
}

/// The commands that touch no document.
fn apply_to_window(
    In((entity, command)): Addressed<ScriptCommand>,
    mut scripts: ResMut<Scripts>,
    mut clipboard: Clipboard,
    mut tools: ResMut<Tools>,
    mut console: ResMut<Console>,
    keymap: Res<Keymap>,
    mut sender: Sender,
) -> Result<()> {
    match (command, &mut scripts.run) {
        (ScriptCommand::Choose, _) => sender.send(ChooseCommand::Ask(FilePurpose::Script)),
        (ScriptCommand::Offer(path), _) => sender.send(Question::RunScript(Script::File(path).loaded()?)),
        (ScriptCommand::OpenConsole, _) => sender.send(InterfaceCommand::GoTo(Destination::Console)),
        (ScriptCommand::ClearConsole, _) => console.clear(),
        (ScriptCommand::RunClipboard, _) => {
            let text = clipboard.text().ok_or_else(|| Error::invalid("The clipboard holds no text."))?;
            sender.send(ScriptCommand::Run(Script::Clipboard(text)));
        }
        (ScriptCommand::Answer(answer), Some(run)) if run.awaits_answer => run.answer(Some(answer)),
        (ScriptCommand::Obey(order), Some(run)) => match order {
            Order::Ask(prompt) if run.stopped.is_none() => {
                run.awaits_answer = true;
                sender.send_to(entity, question_for(prompt, &run.title));
            }
            Order::ReadClipboard => run.thread.link.reply(clipboard.text()),
            Order::SetClipboard(text) => clipboard.set_text(text),
            Order::TakeUp(pen) => {
                tools.state = pen.state;
                if pen.cursor != cursor_of(tools.tool) {
                    tools.tool = tool_for(pen.cursor);
                }
            }
            Order::PassOn(event) => {
                let action = events::shortcut_of(&event).and_then(|shortcut| keymap.action_for(shortcut));
                // A script is not to save, or to change what is kept, by pressing keys.
                let command = action.map(|action| (action.command)()).filter(|command| {
                    matches!(command, Command::View(_) | Command::Tool(_) | Command::Interface(_) | Command::Leave(_))
                });
                run.thread.link.reply(command.is_some().then_some(event));
                if let Some(command) = command {
                    sender.send(command);
                }
            }
            _ => {}
        },
        _ => {}
    }
    Ok(())
}

fn question_for(mut prompt: Prompt, script_name: &str) -> Command {
    if prompt.title.is_empty() {
        prompt.title = script_name.into();
    }
    match prompt.kind {
        PromptKind::Path { suggestion, wanted } => {
            let title = shortened(&prompt.title, 100);
            ChooseCommand::Ask(FilePurpose::ForScript { title, suggestion, wanted }).into()
        }
        _ => Question::Script(prompt).into(),
    }
}

fn end(
    In((_, ending)): Addressed<Ending>,
    mut scripts: ResMut<Scripts>,
    mut documents: Query<(Entity, &mut Document, Has<Active>)>,
    mut console: ResMut<Console>,
    (mut questions, mut panels, mut toasts): (ResMut<Questions>, ResMut<Panels>, ResMut<Toasts>),
    mut announcements: MessageWriter<Announcement>,
    mut sender: Sender,
) -> Result<()> {
    let Some(mut run) = scripts.run.take() else { return Ok(()) };
    questions.withdraw(Question::is_from_script);
    toasts.0.retain(|toast| toast.announcement.notice != Notice::Info(BUSY.into()));
    for (entity, mut document, is_shown) in &mut documents {
        document.apply(Edit::EndGesture)?;
        if is_shown {
            run.footprint.shown_after = Some((entity, document.revision()));
        }
    }
    let (make_notice, words): (fn(String) -> Notice, _) = match (ending, run.status) {
        (Ending::Failed(error), _) => (Notice::Error, error),
        (Ending::Stopped, _) => (Notice::Info, format!("Stopped {}.", run.title)),
        (Ending::Exited(words), _) | (_, Some(Message::Complaint(words))) => (Notice::Warning, words),
        (_, Some(Message::Status(words))) => (Notice::Info, words),
        _ => (Notice::Info, String::new()),
    };
    let gist = words.split("stack traceback:").next().unwrap_or_default();
    let notice = make_notice(shortened(gist.trim(), LONGEST_NOTICE));
    let voice = if matches!(notice, Notice::Error(_)) { Voice::Error } else { Voice::Script };
    console.say(voice, words.trim());
    if words.contains(WAY_TO_TRUST) {
        console.offers_trust = true;
        panels.set(Panel::Console, true);
    }
    if run.has_replaced_work {
        let news = "The script has replaced a pattern with unsaved changes.";
        announcements.write(Announcement::offering(news, Offer::Undo));
    }
    if !words.trim().is_empty() && !panels.is_open(Panel::Console) {
        announcements.write(Announcement::plain(notice));
    }
    if !run.footprint.changed.is_empty() || !run.footprint.closed.is_empty() {
        scripts.footprint = Some(run.footprint);
    }
    if run.is_from_console {
        scripts.console_thread = Some(run.thread);
    }
    for request in run.followers {
        sender.forward(request);
    }
    Ok(())
}
