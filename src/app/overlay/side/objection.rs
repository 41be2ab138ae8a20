//! A failed change of rule, which is shown beside the control that asked for it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Entity, ResMut, Resource};

use crate::app::command::ChangeRule;
use crate::app::document::Document;
use crate::app::overlay::controls::Controls;
use crate::app::overlay::part::Shown;
use crate::app::panels::Section;
use crate::rule::Rule;
use crate::support::error::Result;

/// A tab, its pattern and that pattern's rule. What was typed or refused is forgotten when any of them changes.
pub(in crate::app::overlay) type Subject = (Entity, u64, Rule);

/// Why the last change of rule failed, and in which section it was tried.
#[derive(Resource, Default)]
pub(in crate::app::overlay) struct Objection(Option<(Subject, Section, String)>);

/// Reads and changes the rule of the document on show.
#[derive(SystemParam)]
pub(in crate::app::overlay) struct RuleControls<'w, 's> {
    shown: Shown<'w, 's, (Entity, &'static Document)>,
    objection: ResMut<'w, Objection>,
    pub controls: Controls<'w>,
}

impl RuleControls<'_, '_> {
    pub fn document(&self) -> &Document {
        self.shown.1
    }

    pub fn rule(&self) -> Rule {
        self.document().pattern().rule
    }

    pub fn subject(&self) -> Subject {
        (self.shown.0, self.document().pattern_id(), self.rule())
    }

    /// Says whether the rule will do.
    pub fn try_rule(&mut self, section: Section, wanted: Result<Rule>) -> bool {
        let options = self.document().options();
        self.objection.0 = None;
        match wanted.and_then(|rule| options.check_rule(&rule).map(|()| rule)) {
            Ok(rule) => self.controls.send(ChangeRule(rule)),
            Err(error) => self.objection.0 = Some((self.subject(), section, error.to_string())),
        }
        self.objection.0.is_none()
    }

    pub fn objection(&self, section: Section) -> Option<&str> {
        let (subject, raised_in, text) = self.objection.0.as_ref()?;
        (*subject == self.subject() && *raised_in == section).then_some(text)
    }

    pub fn withdraw_objection(&mut self) {
        self.objection.0 = None;
    }
}
