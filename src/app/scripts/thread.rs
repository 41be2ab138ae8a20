//! The thread that scripts run on. This is all of the window that needs Lua.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use super::link::Link;
use crate::script::host::Screen;
use crate::script::{Script, Trust, Workspace};
use crate::support::error::{Error, Result};

/// As much as a program's main thread has, since Lua's compiler and its patterns recurse.
const STACK_BYTES: usize = 8 << 20;

pub(in crate::app) fn check_that_scripts_run() -> Result<()> {
    if cfg!(feature = "lua") {
        Ok(())
    } else {
        Err(Error::unsupported("Scripts need the desktop app, built with Lua."))
    }
}

/// One Lua state, which runs one script after another. Dropping this stops it.
pub(in crate::app) struct ScriptThread {
    pub link: Arc<Link>,
    scripts: Sender<(Script, Workspace)>,
    handle: JoinHandle<()>,
}

impl ScriptThread {
    /// `data` is the folder that scripts keep their files in.
    pub fn spawn(trust: Trust, data: Option<PathBuf>) -> Result<Self> {
        check_that_scripts_run()?;
        let link = Arc::<Link>::default();
        let (scripts, received) = channel();
        let own_link = link.clone();
        let thread = std::thread::Builder::new().name("script".into()).stack_size(STACK_BYTES);
        let handle = thread.spawn(move || serve(received, own_link, trust, data)).map_err(Error::io)?;
        Ok(Self { link, scripts, handle })
    }

    pub fn start(&self, script: Script, workspace: Workspace, screen: Screen) -> Result<()> {
        self.link.begin(screen);
        self.scripts.send((script, workspace)).map_err(|_| Error::io("The script's thread has ended."))
    }

    pub(super) fn has_ended(&self) -> bool {
        self.handle.is_finished()
    }
}

impl Drop for ScriptThread {
    fn drop(&mut self) {
        self.link.stop();
    }
}

#[cfg(feature = "lua")]
fn serve(scripts: Receiver<(Script, Workspace)>, link: Arc<Link>, trust: Trust, data: Option<PathBuf>) {
    use super::link::Order;
    use crate::script::{Ending, Interpreter};

    let mut kept: Option<Interpreter> = None;
    for (script, workspace) in scripts {
        let run = || {
            let interpreter = match &mut kept {
                Some(interpreter) => {
                    *interpreter.workspace() = workspace;
                    interpreter
                }
                None => {
                    let host = Box::new(link.clone());
                    kept.insert(Interpreter::new(host, workspace, data.clone(), trust, link.stop.clone())?)
                }
            };
            let ending = interpreter.run(&script);
            link.send(Order::Present(interpreter.workspace().presentation()?));
            Ok(ending)
        };
        let ending = run().unwrap_or_else(|error: Error| Ending::Failed(error.to_string()));
        link.send(Order::End(ending));
    }
}

#[cfg(not(feature = "lua"))]
fn serve(_: Receiver<(Script, Workspace)>, _: Arc<Link>, _: Trust, _: Option<PathBuf>) {}
