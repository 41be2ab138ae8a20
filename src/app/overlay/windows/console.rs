//! The script console: what scripts print, and a line to type Lua in.

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::{self, Align2, Key, Modifiers, RichText, Ui};
use egui_phosphor::regular as icons;

use crate::app::actions;
use crate::app::command::{InterfaceCommand, ScriptCommand};
use crate::app::overlay::controls::Controls;
use crate::app::overlay::widgets::{focus_field, keep_focus_on_field, small_icon, text_field, window};
use crate::app::panels::{Destination, Panel, Panels};
use crate::app::scripts::Scripts;
use crate::app::scripts::console::{Console, Voice};
use crate::script::{Script, Trust};

const FIELD: &str = "Lua";
/// Copying takes all of them.
const MOST_SHOWN_LINES: usize = 300;

/// What is half typed, and the earlier lines that the arrow keys bring back.
#[derive(Default)]
pub(super) struct Input {
    text: String,
    earlier: Vec<String>,
    /// How many lines back the arrow keys have gone.
    recalled: usize,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    console: Res<Console>,
    scripts: Res<Scripts>,
    panels: Res<Panels>,
    mut input: Local<Input>,
    mut controls: Controls,
) {
    let is_closed = window(ui, "Script console", Align2::RIGHT_TOP, 440.0, |ui, height| {
        ui.horizontal(|ui| {
            controls.button(ui, &actions::RUN_SCRIPT, "Run a file…");
            controls.button(ui, &actions::RUN_CLIPBOARD, "Run the clipboard");
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if small_icon(ui, icons::TRASH, "Clear the console") {
                    controls.send(ScriptCommand::ClearConsole);
                }
                if small_icon(ui, icons::COPY, "Copy the console") {
                    ui.ctx().copy_text(console.lines.iter().map(|(_, text)| format!("{text}\n")).collect());
                }
            });
        });
        lines(ui, &console, (height - 110.0).clamp(60.0, 200.0));
        if console.offers_trust {
            let tip = "It runs as it was just now, and can then read, change and delete any of your files, and start programs.";
            if ui.button("Run again, trusted").on_hover_text(tip).clicked() {
                controls.send(ScriptCommand::RunAgain(Trust::Trusted));
            }
        }
        if let Some(line) = typed_line(ui, &mut input, scripts.run.is_some()) {
            controls.send(ScriptCommand::Run(Script::Line(line)));
        }
        // After the field, which gives the keyboard up while a new window is being measured.
        if panels.wanted == Some(Destination::Console) {
            focus_field(ui, FIELD, &input.text);
        }
    });
    if is_closed {
        controls.send(InterfaceCommand::Close(Panel::Console));
    }
}

fn lines(ui: &mut Ui, console: &Console, height: f32) {
    let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    list.auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (voice, text) in console.lines.iter().skip(console.lines.len().saturating_sub(MOST_SHOWN_LINES)) {
            let ink = match voice {
                Voice::User => ui.visuals().weak_text_color(),
                Voice::Script => ui.visuals().text_color(),
                Voice::Error => ui.visuals().error_fg_color,
            };
            ui.add(egui::Label::new(RichText::new(text).monospace().color(ink)).wrap());
        }
    });
}

/// The line that Enter has ended. While a script runs, it stays in the field.
fn typed_line(ui: &mut Ui, input: &mut Input, is_busy: bool) -> Option<String> {
    let field = text_field(ui, FIELD, &mut input.text, "A line of Lua, such as g.identify()");
    let is_pressed = |key| ui.input_mut(|keys| keys.consume_key(Modifiers::NONE, key));
    if field.has_focus() {
        let recalled = match (is_pressed(Key::ArrowUp), is_pressed(Key::ArrowDown)) {
            (true, _) => (input.recalled + 1).min(input.earlier.len()),
            (_, true) => input.recalled.saturating_sub(1),
            _ => input.recalled,
        };
        if recalled != input.recalled {
            input.recalled = recalled;
            input.text = input.earlier.get(input.earlier.len() - recalled).cloned().unwrap_or_default();
            focus_field(ui, FIELD, &input.text);
        }
    }
    if !field.lost_focus() || !is_pressed(Key::Enter) {
        return None;
    }
    keep_focus_on_field(ui, FIELD);
    if is_busy || input.text.trim().is_empty() {
        return None;
    }
    input.recalled = 0;
    input.earlier.push(input.text.clone());
    Some(std::mem::take(&mut input.text))
}
