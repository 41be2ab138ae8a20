//! The interpreter, and the functions of `golly()`: one file for each group.

mod access;
mod arrays;
mod binding;
mod clipboard;
mod control;
mod editing;
mod extras;
mod files;
mod halt;
mod interaction;
mod layers;
mod ledger;
mod memory;
mod options;
mod parse;
mod quota;
mod sandbox;
mod script_folders;
mod search;
mod session;
mod strings;
mod viewing;

use std::cell::{RefCell, RefMut};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mlua::{Function, HookTriggers, Lua, LuaString, VmState};

use super::host::{Message, Use};
use super::{Ending, Host, Script, Trust, Workspace};
use crate::support::error::{Error, Result};
use access::Access;
use binding::{Binder, Text};
use halt::Halt;
use memory::Memory;
use session::Session;

/// For those that are left when a script ends.
const TIME_FOR_FINALISERS: Duration = Duration::from_secs(1);
/// A few microseconds.
const INSTRUCTIONS_BETWEEN_LOOKS: u32 = 1000;

/// A Lua state with Golly's interface. Its globals last from one run to the next.
pub(crate) struct Interpreter {
    lua: Lua,
    session: Rc<RefCell<Session>>,
    halt: Rc<Halt>,
    /// From `sandbox.lua`. It compiles and runs a text, and gives the error if there is one.
    runner: Function,
    /// From `stopping.lua`. It gives a function that runs the finalisers that are left, if there are any.
    finalisers: Function,
}

impl Interpreter {
    /// `data` is the folder that scripts keep their files in. Another thread sets `stop` to end a run.
    pub fn new(
        host: Box<dyn Host>,
        mut workspace: Workspace,
        data: Option<PathBuf>,
        trust: Trust,
        stop: Arc<AtomicBool>,
    ) -> Result<Self> {
        let cap = if trust == Trust::Confined { workspace.document().options().memory_cap() } else { usize::MAX };
        let memory = Rc::new(Memory::new(cap));
        let access = Access::new(data, trust, cap, host.way_to_trust());
        let halt = Rc::new(Halt::new(stop.clone()));
        let session = Rc::new(RefCell::new(Session::new(host, workspace, access, memory.clone(), halt.clone(), stop)));
        let lua = Lua::new();
        let set_up = || {
            let g = Binder::new(&lua, &session, "g.")?;
            let groups = [files::bind, editing::bind, clipboard::bind, control::bind, viewing::bind, layers::bind];
            for bind in groups.into_iter().chain([interaction::bind, options::bind, extras::bind]) {
                bind(&g)?;
            }
            let functions = sandbox::install(&lua, &session, g.table, trust)?;
            // Coroutines inherit the hook.
            let halt = halt.clone();
            let triggers = HookTriggers::new().every_nth_instruction(INSTRUCTIONS_BETWEEN_LOOKS);
            lua.set_global_hook(triggers, move |_, _| halt.check_in_loop().map(|()| VmState::Continue))?;
            if trust == Trust::Confined {
                lua.set_memory_limit(memory.limit())?;
                lua.set_app_data(memory);
            }
            Ok::<_, mlua::Error>(functions)
        };
        let (runner, finalisers) = set_up().map_err(|error| Error::io(error).at("Lua could not start"))?;
        Ok(Self { lua, session, halt, runner, finalisers })
    }

    pub fn workspace(&self) -> RefMut<'_, Workspace> {
        RefMut::map(self.session.borrow_mut(), |session| &mut session.workspace)
    }

    /// Gives leave beforehand to use a file, or the files in a folder.
    pub fn allow(&self, place: &Path, most: Use) {
        self.session.borrow_mut().access.grant(place, most);
    }

    pub fn run(&self, script: &Script) -> Ending {
        self.halt.reset();
        let error = self.attempt(script).unwrap_or_else(|error| Some(error.to_string()));
        let mut ending = self.halt.ending(error.map(|error| self.explained(error, script)));
        // The console's values live on.
        if !matches!(script, Script::Line(_)) {
            if ending != Ending::Stopped && !self.run_finalisers() && ending == Ending::Finished {
                let name = script.name();
                ending =
                    Ending::Failed(format!("{name}: a finaliser was still running a second after the script's end"));
            }
            self.halt.is_over.set(true);
        }
        let mut session = self.session.borrow_mut();
        if let Some(refusal) = session.access.take_refusal()
            && ending == Ending::Finished
        {
            // Nothing is left to be done about a failure to say so.
            let _ = session.host.tell(Message::Complaint(format!("the script went on after a refusal: {refusal}")));
        }
        match session.end() {
            Ok(()) if self.halt.is_stopped() => Ending::Stopped,
            Ok(()) => ending,
            Err(error) => Ending::Failed(error.to_string()),
        }
    }

    /// Gives the script's own error, if it ends in one.
    fn attempt(&self, script: &Script) -> Result<Option<String>> {
        let script = script.clone().loaded()?;
        let name = match script.path() {
            Some(path) => format!("@{}", std::path::absolute(path).map_err(Error::io)?.display()),
            None => format!("={}", script.name()),
        };
        self.session.borrow_mut().begin(&script);
        let is_line = matches!(script, Script::Line(_));
        let call = |source: LuaString| self.runner.call::<Option<Text>>((source, name, is_line));
        Ok(match self.lua.create_string(script.source()).and_then(call) {
            Ok(error) => error.map(|Text(error)| error),
            Err(error) => Some(binding::cause_of(&error)),
        })
    }

    /// Says whether they have ended in time. As in Lua, an error in one is passed over.
    fn run_finalisers(&self) -> bool {
        let Ok(Some(run_all)) = self.finalisers.call::<Option<Function>>(()) else { return true };
        self.halt.reset();
        self.halt.within(TIME_FOR_FINALISERS, || drop(run_all.call::<()>(())))
    }

    /// Lua does not know why it has no memory left, and may have none to say where.
    fn explained(&self, error: String, script: &Script) -> String {
        let session = self.session.borrow();
        let Some(place) = error.strip_suffix(memory::EXHAUSTED).filter(|_| session.access.trust == Trust::Confined)
        else {
            return error;
        };
        let refusal =
            session.access.refusal(format_args!("use more than {} MiB of memory", session.memory.limit() >> 20));
        if place.is_empty() { format!("{}: {refusal}", script.name()) } else { format!("{place}{refusal}") }
    }
}

impl Drop for Interpreter {
    /// Closing Lua would run the console's finalisers, with nobody left to stop them.
    fn drop(&mut self) {
        self.halt.is_over.set(true);
    }
}
