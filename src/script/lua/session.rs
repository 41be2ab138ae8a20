//! All that the functions of `golly()` work on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::access::Access;
use super::halt::Halt;
use super::memory::Memory;
use crate::editor::Edit;
use crate::format::RuleSource;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::script::document::Document;
use crate::script::host::{Prompt, Use};
use crate::script::settings::Settings;
use crate::script::{Camera, Host, Script, Workspace};
use crate::support::error::Result;
use crate::support::geometry::Rect;
use crate::support::progress::Progress;
use crate::universe::Universe;
use crate::view::theme::Rgb;

/// Cells in a box at the origin, which may have empty borders.
#[derive(Clone)]
pub(super) struct Clip {
    pub pattern: Pattern,
    pub area: Rect,
}

/// What a script has set.
#[derive(Default)]
pub(super) struct Options {
    pub fits_by_itself: bool,
    /// In place of the board's own.
    pub view_size: Option<[f64; 2]>,
    pub folders: HashMap<String, PathBuf>,
    pub numbers: HashMap<String, i64>,
    pub colours: HashMap<String, Rgb>,
}

/// The state of a running script, apart from Lua's own.
pub(super) struct Session {
    pub host: Box<dyn Host>,
    pub workspace: Workspace,
    pub access: Access,
    pub memory: Rc<Memory>,
    pub halt: Rc<Halt>,
    /// Cancelled when the script is stopped.
    pub progress: Progress,
    pub options: Options,
    pub updates_by_itself: bool,
    pub started: Instant,
    /// For `g.evolve`, so that each call need not make an engine.
    pub scratch: Option<Universe>,
    /// The text that `g.copy` last put on the clipboard, and what it stands for.
    pub copied: Option<(String, Clip)>,
    /// The rules that this script has opened by themselves.
    pub opened_rules: Vec<RuleSource>,
    /// The rules of the patterns that it has met, so that `setrule` can go back to one.
    pub seen_rules: Vec<RuleSource>,
}

impl Session {
    pub fn new(
        host: Box<dyn Host>,
        workspace: Workspace,
        access: Access,
        memory: Rc<Memory>,
        halt: Rc<Halt>,
        stop: Arc<AtomicBool>,
    ) -> Self {
        let mut progress = Progress::default();
        progress.cancel = stop;
        Self {
            host,
            workspace,
            access,
            memory,
            halt,
            progress,
            options: Options::default(),
            updates_by_itself: false,
            started: Instant::now(),
            scratch: None,
            copied: None,
            opened_rules: Vec::new(),
            seen_rules: Vec::new(),
        }
    }

    /// Where this script's rules are, which no other script or document sees.
    pub fn rule_sources(&self) -> Vec<RuleSource> {
        let rules = self.options.folders.get("rules").unwrap_or(&self.access.folders.rules);
        let folders = [rules.clone(), self.access.folders.current.clone()].map(RuleSource::Folder);
        self.opened_rules.iter().cloned().chain(folders).collect()
    }

    pub fn note_rule(&mut self, rule: Rule) {
        if rule.definition().is_some() {
            RuleSource::Spare(rule.unbounded()).add_to(&mut self.seen_rules);
        }
    }

    pub fn begin(&mut self, script: &Script) {
        self.access.start(script);
        for path in self.workspace.documents().iter().filter_map(|document| document.outline().path()) {
            self.access.grant(path, Use::Read);
        }
    }

    /// The console's session lasts, and must not hold on to an engine meanwhile.
    pub fn end(&mut self) -> Result<()> {
        self.scratch = None;
        self.updates_by_itself = false;
        self.workspace.release_engines()
    }

    /// The path to use for a name that the script has given, once the host has been asked if need be.
    pub fn path(&mut self, name: impl AsRef<Path>, wanted: Use) -> Result<PathBuf> {
        self.access.path(name.as_ref(), wanted, &mut *self.host)
    }

    /// An error may quote the file that is at fault, such as one that a rule's name is a link to. So that has to be
    /// one which the script may read.
    pub fn discreetly<T>(&mut self, outcome: Result<T>) -> Result<T> {
        if let Some(path) = outcome.as_ref().err().and_then(|error| error.path()) {
            self.path(path, Use::Read)?;
        }
        outcome
    }

    pub fn settings(&mut self) -> &mut Settings {
        &mut self.document().settings
    }

    /// Of the board, in pixels.
    pub fn view_size(&mut self) -> [f64; 2] {
        self.options.view_size.unwrap_or_else(|| self.host.screen().size)
    }

    pub fn document(&mut self) -> &mut Document {
        self.workspace.document()
    }

    pub fn pattern(&mut self) -> Result<&Pattern> {
        self.document().pattern()
    }

    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        self.workspace.document().apply(edit, &self.progress)
    }

    pub fn selected_area(&mut self) -> Result<Rect> {
        self.document().outline().selected_area()
    }

    /// The current tab's camera, with whatever the user has done to it meanwhile.
    pub fn camera(&mut self) -> &mut Camera {
        let tab = self.workspace.tab();
        if let Some((shown, camera)) = self.host.screen().view
            && shown == tab.id
            && camera.moves == tab.camera.moves
        {
            tab.camera = camera;
        }
        &mut tab.camera
    }

    pub fn fit(&mut self, area: Option<Rect>) {
        let size = self.view_size();
        self.camera().fit(area, size);
    }

    pub fn update(&mut self) -> Result<()> {
        self.host.present(&mut self.workspace)
    }

    /// The user gets to see what the question is about.
    pub fn ask(&mut self, prompt: Prompt) -> Result<Option<String>> {
        self.update()?;
        self.host.ask(prompt)
    }
}
