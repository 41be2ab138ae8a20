//! What all dialogs have: a question to answer, a row of buttons, and perhaps a field.

use bevy::ecs::system::SystemParam;
use bevy::prelude::ResMut;
use bevy_egui::egui::{Id, Key, Response, Ui};

use crate::app::command::{Command, Sender};
use crate::app::overlay::widgets::{
    field_id, focus_field, keep_focus_on_field, plain_button, primary_button, text_field,
};
use crate::app::questions::{Asked, Questions};

const MAIN_FIELD: &str = "Answer";

/// The question on show, and the way to answer it.
#[derive(SystemParam)]
pub(super) struct Dialog<'w> {
    questions: ResMut<'w, Questions>,
    sender: Sender<'w>,
}

impl Dialog<'_> {
    pub fn asked(&self) -> &Asked {
        self.questions.first().expect("a dialog is shown only for a question")
    }

    /// Closes the dialog, and sends a command to the document that asked.
    pub fn answer(&mut self, command: impl Into<Command>) {
        let document = self.asked().document;
        self.sender.send_to(document, command);
        self.questions.close_first();
    }
}

/// What has been typed or chosen in a dialog. The next question starts afresh.
pub(super) struct Draft<T>(Option<(u64, T)>);

impl<T> Default for Draft<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Draft<T> {
    /// Also says whether this is the dialog's first frame.
    pub fn for_question(&mut self, asked: &Asked, fresh: impl FnOnce() -> T) -> (&mut T, bool) {
        self.0.take_if(|(number, _)| *number != asked.number);
        let is_new = self.0.is_none();
        let (_, draft) = self.0.get_or_insert_with(|| (asked.number, fresh()));
        (draft, is_new)
    }
}

/// Call this before a dialog is laid out. A field gives the keyboard up on Enter, and afterwards nothing tells that it had it.
pub(super) fn note_who_has_enter(ui: &Ui) {
    let is_free = ui.memory(|memory| memory.focused()).is_none_or(|focused| focused == field_id(MAIN_FIELD));
    ui.data_mut(|data| data.insert_temp(Id::new(MAIN_FIELD), is_free));
}

/// A row of buttons that ends in Cancel. Enter presses the first, unless the keyboard is elsewhere than in the main field.
/// Gives the text of the one pressed.
pub(super) fn buttons<'a>(ui: &mut Ui, texts: &[&'a str]) -> Option<&'a str> {
    let row = ui.horizontal_wrapped(|ui| {
        let mut pressed = None;
        for (index, text) in texts.iter().enumerate() {
            let button = if index == 0 { primary_button(ui, text) } else { plain_button(text) };
            if ui.add(button).clicked() {
                pressed = Some(*text);
            }
        }
        if ui.add(plain_button("Cancel")).on_hover_text("Esc").clicked() {
            ui.close();
            return None;
        }
        let enter_is_free = ui.data(|data| data.get_temp(Id::new(MAIN_FIELD))) == Some(true);
        if pressed.is_none() && enter_is_free && ui.input(|input| input.key_pressed(Key::Enter)) {
            pressed = texts.first().copied();
        }
        pressed
    });
    row.inner
}

/// The dialog's one field, which keeps the keyboard. A suggestion in it starts out selected, to be typed over.
pub(super) fn main_field(ui: &mut Ui, text: &mut String, hint: &str, is_new: bool) -> Response {
    if is_new {
        focus_field(ui, MAIN_FIELD, text);
    }
    keep_focus_on_field(ui, MAIN_FIELD);
    text_field(ui, MAIN_FIELD, text, hint)
}
