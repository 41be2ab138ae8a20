//! Turns key presses into actions.

use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers};
use bevy_egui::{EguiContext, EguiInput};

use super::desk::Desk;
use super::{AppSet, actions};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, obey_keys.in_set(AppSet::Input).after(super::pointer::obey_pointer));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shortcut {
    Press(Modifiers, Key),
    /// A character, whichever keys the layout makes it with.
    Typed(char),
}

impl Shortcut {
    fn matches(self, event: &Event) -> bool {
        match (self, event) {
            (Self::Press(wanted, wanted_key), Event::Key { key, pressed: true, modifiers, .. }) => {
                *key == wanted_key && modifiers.matches_exact(wanted)
            }
            (Self::Typed(character), Event::Text(text)) => text.chars().eq([character]),
            _ => false,
        }
    }
}

impl std::fmt::Display for Shortcut {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (modifiers, key) = match *self {
            Self::Typed(character) => return write!(out, "{character}"),
            Self::Press(modifiers, key) => (modifiers, key),
        };
        let command = if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" };
        for (held, name) in [(modifiers.command, command), (modifiers.alt, "Alt+"), (modifiers.shift, "Shift+")] {
            out.write_str(if held { name } else { "" })?;
        }
        out.write_str(match key {
            Key::Escape => "Esc",
            Key::Delete => "Del",
            Key::Equals => "=",
            Key::Minus => "-",
            _ => key.name(),
        })
    }
}

/// Unless a text field or a dialog wants them, the keys are taken away before egui sees them. It would use
/// Tab, Space and Enter on whichever button was clicked last.
fn obey_keys(mut egui: Single<(&mut EguiContext, &mut EguiInput)>, mut desk: Desk) {
    let (context, input) = &mut *egui;
    let context = context.get_mut();
    if context.text_edit_focused() || context.any_popup_open() || desk.overlay.dialog.is_some() {
        return;
    }
    let is_key = |event: &mut Event| {
        matches!(event, Event::Key { pressed: true, .. } | Event::Text(_) | Event::Copy | Event::Cut)
    };
    // What is typed after a key that opens a dialog belongs to the dialog.
    while let Some(event) = desk.overlay.dialog.is_none().then(|| input.events.extract_if(.., is_key).next()).flatten()
    {
        if let Some(action) = actions::ALL.iter().find(|action| action.keys.iter().any(|key| key.matches(&event))) {
            action.perform(&mut desk);
        }
    }
}
