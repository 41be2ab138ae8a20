//! What decides whether an action can be used and whether it is on, gathered once a frame for the overlay.

use bevy::prelude::*;

use super::command::Switch;
use super::document::{Active, Document, Tabs};
use super::panels::{Page, Panels};
use super::schedule::AppSet;
use super::storage::desk::Orphans;
use super::storage::settings::Preferences;
use super::tools::Tools;
use super::view::View;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Status>();
    app.add_systems(Update, (note_document, note_interface).in_set(AppSet::Housekeeping));
}

/// The facts that the table of actions asks for.
#[derive(Resource, Default)]
pub(super) struct Status {
    pub is_active: bool,
    pub has_selection: bool,
    pub is_floating: bool,
    pub can_undo: bool,
    pub undo_label: Option<&'static str>,
    pub redo_label: Option<&'static str>,
    pub can_step_back: bool,
    pub is_reversible: bool,
    pub records_history: bool,
    pub is_following: bool,
    pub has_other_tabs: bool,
    pub has_closed_tabs: bool,
    pub has_last_tabs: bool,
    pub tools: Tools,
    pub panels: Panels,
    switched_on: Vec<Switch>,
}

impl Status {
    pub fn can_shape(&self) -> bool {
        self.has_selection || self.is_floating
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        self.switched_on.contains(&switch)
    }

    pub fn shows(&self, page: Page) -> bool {
        self.is_on(Switch::SidePanel) && self.panels.page == page
    }
}

fn note_document(shown: Single<(&Document, &View), With<Active>>, tabs: Res<Tabs>, mut status: ResMut<Status>) {
    let (document, view) = *shown;
    status.is_active = document.is_active() && !document.is_finishing_a_step();
    status.has_selection = document.selection().is_some();
    status.is_floating = document.floating().is_some();
    status.can_undo = document.can_undo();
    status.undo_label = document.undo_label();
    status.redo_label = document.redo_label();
    status.can_step_back = document.can_step_back();
    status.is_reversible = document.pattern().rule.is_reversible();
    status.records_history = document.pattern().rule.has_history();
    status.is_following = view.is_following();
    status.has_other_tabs = tabs.open.len() > 1;
    status.has_closed_tabs = !tabs.closed.is_empty();
}

fn note_interface(
    tools: Res<Tools>,
    panels: Res<Panels>,
    preferences: Res<Preferences>,
    orphans: Res<Orphans>,
    mut status: ResMut<Status>,
) {
    let look = preferences.look();
    let settings = &preferences.settings;
    let switches = [
        (Switch::Ages, look.ages),
        (Switch::Trails, look.trails),
        (Switch::GridLines, look.grid_lines),
        (Switch::Icons, look.icons),
        (Switch::Calm, settings.calm),
        (Switch::ScrollPans, settings.scroll_pans),
        (Switch::SidePanel, settings.side_panel),
    ];
    status.switched_on = switches.into_iter().filter_map(|(switch, is_on)| is_on.then_some(switch)).collect();
    status.tools = tools.clone();
    status.panels = panels.clone();
    status.has_last_tabs = !orphans.tabs.is_empty();
}
