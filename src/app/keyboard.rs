//! Turns key presses into actions.

use bevy::input::keyboard::{Key as Logical, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers};
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};
use bevy_egui::{EguiClipboard, EguiContext, EguiInput};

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
    fn matches(self, press: &KeyboardInput, held: Modifiers) -> bool {
        match (self, &press.logical_key) {
            (Self::Press(wanted, key), logical) => {
                // The place of the key stands in on a layout without Latin letters.
                bevy_to_egui_key(logical).or(bevy_to_egui_physical_key(&press.key_code)) == Some(key)
                    && held.matches_exact(wanted)
            }
            // AltGr, which makes brackets on many layouts, arrives as Ctrl and Alt together.
            (Self::Typed(character), Logical::Character(text)) => {
                text.chars().eq([character]) && (!held.command || held.alt)
            }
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

/// The modifiers are followed key by key. bevy_egui looks at them once a frame, and so misses a chord that is
/// pressed and released within a slow one.
fn follow_modifier(held: &mut Modifiers, event: &KeyboardInput) {
    let down = event.state.is_pressed();
    match (&event.logical_key, event.key_code) {
        (Logical::Shift, _) | (_, KeyCode::ShiftLeft | KeyCode::ShiftRight) => held.shift = down,
        (Logical::Alt, _) | (_, KeyCode::AltLeft) => held.alt = down,
        (Logical::Super, _) if cfg!(target_os = "macos") => held.command = down,
        (Logical::Control, _) if !cfg!(target_os = "macos") => held.command = down,
        _ => {}
    }
}

/// Turns a letter that egui is about to type into the chord that it was part of.
fn mend_chord(events: &mut Vec<Event>, press: &KeyboardInput, held: Modifiers, clipboard: &mut EguiClipboard) {
    let (Logical::Character(letter), Some(key)) = (&press.logical_key, bevy_to_egui_key(&press.logical_key)) else {
        return;
    };
    let is_typing = |pair: &[Event]| matches!(pair, [Event::Text(text), Event::Key { .. }] if text == letter);
    if let Some(at) = events.windows(2).position(is_typing).filter(|_| !held.alt) {
        let chord = match key {
            Key::C => Event::Copy,
            Key::X => Event::Cut,
            Key::V => Event::Paste(clipboard.get_text().unwrap_or_default()),
            _ => Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: held },
        };
        events.splice(at..at + 2, [chord]);
    }
}

/// Unless a text field or a dialog wants them, the keys are taken away before egui sees them. It would use
/// Tab, Space and Enter on whichever button was clicked last.
fn obey_keys(
    mut keys: MessageReader<KeyboardInput>,
    mut focus_losses: MessageReader<KeyboardFocusLost>,
    mut held: Local<Modifiers>,
    mut egui: Single<(&mut EguiContext, &mut EguiInput)>,
    mut desk: Desk,
) {
    let (context, input) = &mut *egui;
    let context = context.get_mut();
    let are_ours = !context.text_edit_focused() && !context.any_popup_open() && desk.overlay.dialog.is_none();
    if are_ours {
        input.events.retain(|event| {
            !matches!(event, Event::Key { pressed: true, .. } | Event::Text(_) | Event::Copy | Event::Cut)
        });
    }
    for event in keys.read() {
        follow_modifier(&mut held, event);
        if !event.state.is_pressed() {
            continue;
        }
        if !are_ours {
            if held.command {
                mend_chord(&mut input.events, event, *held, &mut desk.clipboard);
            }
        } else if desk.overlay.dialog.is_some() {
            // Typed just after the key that opened it.
            input.events.extend(
                event
                    .text
                    .iter()
                    .filter(|text| !text.contains(char::is_control))
                    .map(|text| Event::Text(text.to_string())),
            );
        } else if let Some(action) =
            actions::ALL.iter().find(|action| action.keys.iter().any(|key| key.matches(event, *held)))
        {
            action.perform(&mut desk);
        }
    }
    if focus_losses.read().count() > 0 {
        *held = Modifiers::NONE;
    }
}
