//! Keys and clicks, in the words of Golly's `getevent`.

use bevy::input::keyboard::{Key as Logical, KeyboardInput};
use bevy_egui::egui::{Key, Modifiers};

use crate::app::shortcut::{Shortcut, key_of};

/// Those whose names are not egui's in lower case.
const KEY_NAMES: [(Key, &str); 6] = [
    (Key::Enter, "return"),
    (Key::Backspace, "delete"),
    (Key::ArrowLeft, "left"),
    (Key::ArrowRight, "right"),
    (Key::ArrowUp, "up"),
    (Key::ArrowDown, "down"),
];

pub(super) fn words_for(held: Modifiers) -> String {
    let modifiers = [(held.alt, "alt"), (held.mac_cmd, "cmd"), (held.ctrl, "ctrl"), (held.shift, "shift")];
    let words: String = modifiers.into_iter().filter(|&(is_held, _)| is_held).map(|(_, word)| word).collect();
    if words.is_empty() { "none".into() } else { words }
}

/// `None` for a modifier, and for Esc, which always stops the script.
pub(in crate::app) fn of_key(event: &KeyboardInput, mut held: Modifiers) -> Option<String> {
    let name = match &event.logical_key {
        Logical::Escape | Logical::Shift | Logical::Control | Logical::Alt | Logical::Super => return None,
        Logical::Character(text) if text.is_ascii() && text != " " => {
            // A sign is what it is, whether or not it takes Shift.
            held.shift &= text.contains(char::is_alphabetic);
            text.to_lowercase()
        }
        _ => {
            let key = key_of(event)?;
            KEY_NAMES.iter().find(|(known, _)| *known == key).map_or(key.name(), |(_, name)| name).to_lowercase()
        }
    };
    Some(if event.state.is_pressed() { format!("key {name} {}", words_for(held)) } else { format!("kup {name}") })
}

/// The shortcut of an event such as `key f shift`.
pub(in crate::app) fn shortcut_of(event: &str) -> Option<Shortcut> {
    let ["key", name, words] = *event.split(' ').collect::<Vec<_>>() else { return None };
    let command = words.contains("cmd") || words.contains("ctrl");
    let held = Modifiers { command, alt: words.contains("alt"), shift: words.contains("shift"), ..Modifiers::NONE };
    if let Some(sign @ Shortcut::Typed(_)) = Shortcut::parse(name)
        && held.is_none()
    {
        return Some(sign);
    }
    let renamed = KEY_NAMES.iter().find(|(_, known)| *known == name).map(|&(key, _)| key);
    let by_name = || Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name));
    let key = renamed.or_else(by_name).or_else(|| Key::from_name(name))?;
    Some(Shortcut::Press(held, key))
}
