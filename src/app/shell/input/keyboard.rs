//! Gives each key either to an action or to the overlay.
//!
//! bevy_egui's own reading of keys is turned off. It looks at the modifiers once a frame, and so misses a chord
//! that is pressed and released within a slow one, and egui would take Tab, Space and Enter for itself.

use std::collections::VecDeque;

use bevy::input::keyboard::{Key as Logical, KeyboardFocusLost, KeyboardInput};
use bevy_egui::egui::{Event, Key, Modifiers};
use bevy_egui::{EguiContext, EguiInput};

use crate::app::platform::shortcut::{Keyboard, Shortcut, key_of};
use crate::app::shell::prelude::*;

/// The keys that have yet to be dealt with, each with the modifiers that were held.
#[derive(Resource, Default)]
pub struct KeyQueue {
    waiting: VecDeque<(KeyboardInput, Modifiers)>,
    pub held: Modifiers,
    /// Is offered each key that is meant for the board, and says whether it has taken it.
    pub listener: Option<Listener>,
}

type Listener = Box<dyn Fn(&KeyboardInput, Modifiers) -> bool + Send + Sync>;

impl KeyQueue {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    fn follow_modifier(&mut self, event: &KeyboardInput, keyboard: Keyboard) {
        let is_down = event.state.is_pressed();
        let is_mac = keyboard == Keyboard::Mac;
        match (&event.logical_key, event.key_code) {
            (Logical::Shift, _) | (_, KeyCode::ShiftLeft | KeyCode::ShiftRight) => self.held.shift = is_down,
            (Logical::Alt, _) | (_, KeyCode::AltLeft) => self.held.alt = is_down,
            (Logical::Super, _) if is_mac => self.held.mac_cmd = is_down,
            (Logical::Control, _) => self.held.ctrl = is_down,
            _ => {}
        }
        self.held.command = if is_mac { self.held.mac_cmd } else { self.held.ctrl };
    }
}

pub fn read_keys(
    mut events: MessageReader<KeyboardInput>,
    mut focus_losses: MessageReader<KeyboardFocusLost>,
    system: Res<System>,
    mut queue: ResMut<KeyQueue>,
) {
    for event in events.read() {
        queue.follow_modifier(event, system.keyboard());
        let held = queue.held;
        queue.waiting.push_back((event.clone(), held));
    }
    if focus_losses.read().count() > 0 {
        queue.held = Modifiers::NONE;
    }
}

/// Who has the keyboard.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Board,
    /// A control that was reached by keyboard, or an open menu. It takes only the keys that work it.
    Control,
    TextField,
    Dialog,
    /// The action with this id is waiting for its new key.
    Rebinding(&'static str),
}

impl Owner {
    fn gives_to_overlay(self, event: &KeyboardInput, held: Modifiers) -> bool {
        use Key::*;
        let key = key_of(event);
        let is_arrow = matches!(key, Some(ArrowLeft | ArrowRight | ArrowUp | ArrowDown));
        match self {
            Self::Board | Self::Rebinding(_) => false,
            Self::Control => {
                !held.command && !held.alt && (is_arrow || matches!(key, Some(Tab | Enter | Space | Escape)))
            }
            // Saving, quitting and the like work from within a field.
            Self::TextField if held.command && !held.alt => {
                is_arrow || matches!(key, Some(A | C | V | X | Y | Z | Backspace | Delete | Home | End))
            }
            Self::TextField | Self::Dialog => true,
        }
    }
}

/// What says who has the keyboard.
#[derive(SystemParam)]
pub struct Claims<'w> {
    dialogs: Res<'w, Dialogs>,
    panels: Res<'w, Panels>,
    actions: Res<'w, Actions>,
    lesson: Res<'w, Lesson>,
}

impl Claims<'_> {
    fn owner(&self, context: &egui::Context) -> Owner {
        if !self.dialogs.is_empty() {
            Owner::Dialog
        } else if let Some(action) = self.actions.rebinding {
            Owner::Rebinding(action)
        } else if context.text_edit_focused() {
            Owner::TextField
        } else if egui::Popup::is_any_open(context) || context.memory(|memory| memory.focused().is_some()) {
            Owner::Control
        } else {
            Owner::Board
        }
    }
}

/// After a key that may move the keyboard elsewhere, the rest wait for the next frame to find out where.
pub fn route_keys(
    mut queue: ResMut<KeyQueue>,
    egui: Single<(&mut EguiContext, &mut EguiInput)>,
    claims: Claims,
    mut clipboard: Clipboard,
    mut sender: Sender,
) {
    let (mut context, mut input) = egui.into_inner();
    let owner = claims.owner(context.get_mut());
    // A click may move the keyboard too, and so may a place that the overlay is still on its way to.
    let has_click = input.events.iter().any(|event| matches!(event, Event::PointerButton { .. }));
    if has_click || claims.panels.is_on_its_way() {
        return;
    }
    while let Some((event, held)) = queue.waiting.pop_front() {
        if owner == Owner::Board && queue.listener.as_ref().is_some_and(|takes| takes(&event, held)) {
            continue;
        }
        let is_press = event.state.is_pressed();
        // egui moves the focus before it reads a frame's text, which would then be lost.
        let has_text = input.events.iter().any(|event| matches!(event, Event::Text(_) | Event::Paste(_)));
        if has_text && matches!(key_of(&event), Some(Key::Tab | Key::Escape)) {
            queue.waiting.push_front((event, held));
            break;
        }
        let may_move_keyboard = if !is_press || owner.gives_to_overlay(&event, held) {
            pass_to_egui(&event, held, &mut input.events, &mut clipboard)
        } else if owner == Owner::Board && claims.lesson.takes_tab && key_of(&event) == Some(Key::Tab) && !held.any() {
            sender.send(PanelCommand::Focus(Panels::CONTROLS));
            true
        } else if let Some(command) = command_for(&event, held, owner, &claims.actions) {
            let stays_on_board =
                matches!(command.reach(), Reach::View | Reach::Tools) || command.get::<Edit>().is_some();
            sender.send(command);
            !stays_on_board
        } else {
            false
        };
        if may_move_keyboard {
            break;
        }
    }
}

fn command_for(press: &KeyboardInput, held: Modifiers, owner: Owner, actions: &Actions) -> Option<AnyCommand> {
    let shortcut = Shortcut::of(press, held, actions.system.keyboard())?;
    if let Owner::Rebinding(action) = owner {
        return match shortcut {
            _ if press.repeat => None,
            Shortcut::Press(Modifiers::NONE, Key::Escape) => Some(Bind::Await(None).into()),
            _ => Some(Bind::Key(action, Some(shortcut)).into()),
        };
    }
    let action = actions.with_key(shortcut)?;
    if press.repeat && !action.repeats {
        return None;
    }
    Some(action.command())
}

/// Says whether the key may move the keyboard elsewhere.
fn pass_to_egui(event: &KeyboardInput, held: Modifiers, events: &mut Vec<Event>, clipboard: &mut Clipboard) -> bool {
    let pressed = event.state.is_pressed();
    let key = key_of(event);
    // A held Enter must not answer the question that it has raised.
    if event.repeat && matches!(key, Some(Key::Enter | Key::Escape)) {
        return false;
    }
    let is_chord = held.command && !held.alt;
    match (&event.logical_key, key) {
        _ if !pressed => {}
        (_, Some(Key::C)) if is_chord => events.push(Event::Copy),
        (_, Some(Key::X)) if is_chord => events.push(Event::Cut),
        (_, Some(Key::V)) if is_chord => events.extend(clipboard.text().map(Event::Paste)),
        // macOS edits text with its Control key.
        _ if is_chord || (held.ctrl && !held.alt) => {}
        (Logical::Character(text), _) if !text.contains(char::is_control) => events.push(Event::Text(text.to_string())),
        (Logical::Space, _) => events.push(Event::Text(" ".into())),
        _ => {}
    }
    let Some(key) = key else { return false };
    events.push(Event::Key { key, physical_key: None, pressed, repeat: event.repeat, modifiers: held });
    pressed && !matches!(event.logical_key, Logical::Character(_))
}
