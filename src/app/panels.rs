//! Which parts of the interface are showing.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A part of the interface, or a mode of it, that can be on or off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Panel {
    ToolBar,
    TabBar,
    StatusBar,
    Keys,
    Info,
    States,
    Bookmarks,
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
    pub const WINDOWS: [Self; 5] = [Self::Keys, Self::Info, Self::States, Self::Bookmarks, Self::Console];
}

/// What the side panel holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Page {
    Settings,
    Patterns,
    Identity,
    Census,
    Copies,
    Search,
    Arrangements,
}

impl Page {
    pub fn title(self) -> &'static str {
        match self {
            Self::Settings => "Settings",
            Self::Patterns => "Patterns",
            Self::Identity => "Identify",
            Self::Census => "Census",
            Self::Copies => "Copies",
            Self::Search => "Soup search",
            Self::Arrangements => "Arrangements",
        }
    }

    /// Whether it has a tab only after a command has brought it up, and Esc closes it.
    pub fn is_visitor(self) -> bool {
        !matches!(self, Self::Settings | Self::Patterns)
    }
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
#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Panels {
    open: Vec<Panel>,
    pub page: Page,
    /// The last of those pages that have no tab of their own.
    pub visitor: Option<Page>,
    /// The overlay goes there in its next layout, and then clears this.
    #[serde(skip)]
    pub wanted: Option<Destination>,
    /// The id of the action that the next key is to be bound to.
    #[serde(skip)]
    pub rebinding: Option<&'static str>,
}

impl Default for Panels {
    fn default() -> Self {
        let open = vec![Panel::ToolBar, Panel::TabBar, Panel::StatusBar];
        Self { open, page: Page::Settings, visitor: None, wanted: None, rebinding: None }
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
