//! All that a command may touch, as one system parameter.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiClipboard;

use super::Session;
use super::camera::View;
use super::documents::Documents;
use super::jobs::Jobs;
use super::overlay::Overlay;
use super::pointer::Tools;
use super::storage::recovery::Recovery;
use super::storage::settings::Preferences;
use crate::editor::Notice;
use crate::error::Result;

#[derive(SystemParam)]
pub(super) struct Desk<'w> {
    pub editor: ResMut<'w, Session>,
    pub view: ResMut<'w, View>,
    pub tools: ResMut<'w, Tools>,
    pub overlay: ResMut<'w, Overlay>,
    pub documents: ResMut<'w, Documents>,
    pub jobs: ResMut<'w, Jobs>,
    pub preferences: ResMut<'w, Preferences>,
    pub recovery: ResMut<'w, Recovery>,
    pub clipboard: ResMut<'w, EguiClipboard>,
    pub exit: MessageWriter<'w, AppExit>,
}

impl Desk<'_> {
    /// Runs a command, and shows its error if it fails.
    pub fn attempt(&mut self, command: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = command(self) {
            self.editor.notices.push(Notice::Error(error.to_string()));
        }
    }

    pub fn inform(&mut self, text: impl Into<String>) {
        self.editor.notices.push(Notice::Info(text.into()));
    }

    pub fn warn_of(&mut self, warnings: Vec<String>) {
        self.editor.notices.extend(warnings.into_iter().map(Notice::Warning));
    }
}
