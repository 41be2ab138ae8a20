//! All that a feature usually needs, in one import.

pub use std::path::{Path, PathBuf};
pub use std::time::Duration;

pub use bevy::ecs::system::SystemParam;
pub use bevy::prelude::*;
pub use bevy_egui::egui::{self, Align, Align2, Button, Color32, Layout, Response, RichText, Sense, Stroke, Ui, vec2};
pub use egui_phosphor::regular as icons;

pub(crate) use super::actions::actions;
pub(crate) use super::actions::{Action, Actions, Bind, Menu, Now, Perform, REPEATS, Row};
pub use super::choose_file::{ChooseFile, FileDialog, RECENT_FILES, note_recent, storable};
pub use super::command::{Addressed, AnyCommand, Backlog, Command, Reach, Request, Sender, dispatch, send};
pub use super::documents::camera::ViewCommand;
pub use super::documents::edit::{ChangeRule, TakeUpRule};
pub use super::documents::leave::Leave;
pub use super::documents::tabs::{Arrival, Arrived, NewEmpty, Placement, TabCommand, TabRow};
pub use super::input::Gestures;
#[cfg(any(feature = "lua", test))]
pub use super::input::escape::Cancel;
pub use super::input::keyboard::KeyQueue;
pub use super::input::pointer::{Gesture, SCROLL_PANS};
pub use super::input::tools::{Drag, Pointer, Tool, ToolCommand, Tools};
pub use super::jobs::{Job, JobKind, Jobs};
pub use super::launch::{Launch, Reload, Starting};
pub(crate) use super::messages::*;
pub use super::overlay::dialogs::{Dialog, Dialogs, Question, buttons, main_field};
#[cfg(feature = "lua")]
pub use super::overlay::keys_window::key_row;
pub use super::overlay::layout::{Zone, show_part};
pub use super::overlay::lesson::{Lesson, card_buttons};
pub use super::overlay::painter::CellPainter;
pub use super::overlay::panels::{PanelCommand, Panels};
pub use super::overlay::style::{colour, ink_on, translucent};
pub use super::overlay::thumbnails::Thumbnails;
#[cfg(feature = "lua")]
pub use super::overlay::toasts::Toasts;
pub use super::overlay::toasts::{Announcement, Offer};
pub use super::overlay::widgets::*;
pub use super::register::Register;
pub use super::settings::{Folders, Setting, Settings, Switch};
pub use super::window::{WARM_UP, Wake};
pub use crate::app::game::AppSet;
pub(crate) use crate::app::game::document::{Active, Closed, Document, EngineOptions, Shown, Tabs};
pub use crate::app::game::grid::Grid;
pub use crate::app::game::render_sync::Look;
pub use crate::app::game::view::{Canvas, Framing, View};
pub use crate::app::platform::clipboard::Clipboard;
pub use crate::app::platform::file_dialog::FileUse;
pub use crate::app::platform::{System, Wishes};
pub(crate) use crate::editor::{Edit, Notice, Opening, Origin};
pub(crate) use crate::start::Soup;
pub(crate) use crate::support::error::{Error, Result};
pub(crate) use crate::support::geometry::{Position, Rect};
pub(crate) use crate::support::progress::Progress;
pub(crate) use crate::support::text::{
    abbreviated, counted, excerpt, grouped, printable, printable_name, printable_path,
};
pub(crate) use crate::work::{self, Work};
pub use crate::{Pattern, Rule};
