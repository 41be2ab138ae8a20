//! Which parts of the interface are showing.

use bevy::prelude::*;

/// A part of the interface, or a mode of it, that can be on or off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Panel {
    ToolBar,
    TabBar,
    StatusBar,
    Keys,
    Info,
    Arrangements,
    States,
    Bookmarks,
    Search,
    Console,
    Explain,
    FullScreen,
    /// Only the board and a large counter.
    Presentation,
    /// Only the board and a play bar, within somebody's page.
    Embedded,
}

impl Panel {
    /// Those that float over the board, and that Esc closes.
    pub const WINDOWS: [Self; 7] =
        [Self::Keys, Self::Info, Self::Arrangements, Self::States, Self::Bookmarks, Self::Search, Self::Console];
}

/// What the side panel holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Page {
    Settings,
    Patterns,
}

/// A fold of the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Section {
    Rule,
    Neighbourhood,
    Universe,
    Soup,
    Engine,
    Appearance,
    Colours,
    Population,
}

/// A place in the overlay that a command wants brought into view and given the keyboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Destination {
    Menus,
    Controls,
    PatternSearch,
    RuleText,
    Console,
    Section(Section),
}

/// What is showing. Whether the side panel is, is a setting.
#[derive(Resource, Clone, PartialEq)]
pub(super) struct Panels {
    open: Vec<Panel>,
    pub page: Page,
    /// The overlay goes there in its next layout, and then clears this.
    pub wanted: Option<Destination>,
    /// The id of the action that the next key is to be bound to.
    pub rebinding: Option<&'static str>,
}

impl Default for Panels {
    fn default() -> Self {
        let open = vec![Panel::ToolBar, Panel::TabBar, Panel::StatusBar];
        Self { open, page: Page::Settings, wanted: None, rebinding: None }
    }
}

impl Panels {
    pub fn is_open(&self, panel: Panel) -> bool {
        self.open.contains(&panel)
    }

    pub fn set(&mut self, panel: Panel, is_open: bool) {
        self.open.retain(|&open| open != panel);
        if is_open {
            self.open.push(panel);
        }
    }

    /// The window that was opened last.
    pub fn top_window(&self) -> Option<Panel> {
        self.open.iter().copied().rfind(|panel| Panel::WINDOWS.contains(panel))
    }
}
