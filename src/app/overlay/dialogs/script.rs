//! The questions that a script asks, and the one before it runs.

use bevy::prelude::{InMut, Local};
use bevy_egui::egui::{RichText, Ui};

use super::layout::{Dialog, Draft, buttons, main_field};
use crate::app::command::ScriptCommand;
use crate::app::overlay::widgets::scrolling;
use crate::app::questions::Question;
use crate::app::scripts::console::shortened;
use crate::script::host::{Prompt, PromptKind};

const LONGEST_TITLE: usize = 100;
const LONGEST_TEXT: usize = 20_000;

/// What runs is the text that is shown.
pub(super) fn offer(InMut(ui): InMut<Ui>, mut dialog: Dialog) {
    let Question::RunScript(script) = &dialog.asked().question else { return };
    ui.heading(format!("Run {}?", shortened(&script.name(), LONGEST_TITLE)));
    ui.label("This is a program. It can change your open patterns, and use the clipboard and the patterns beside it.");
    let source = script.source();
    let start = String::from_utf8_lossy(&source[..source.len().min(5 * LONGEST_TEXT)]).replace('\t', "    ");
    let height = (ui.ctx().content_rect().height() - 260.0).min(280.0);
    scrolling(height).show(ui, |ui| ui.label(RichText::new(shortened(&start, LONGEST_TEXT)).monospace()));
    if buttons(ui, &["Run"]).is_some() {
        dialog.answer(ScriptCommand::Run(script.clone()));
    }
}

pub(super) fn show(InMut(ui): InMut<Ui>, mut draft: Local<Draft<String>>, mut dialog: Dialog) {
    let asked = dialog.asked();
    let Question::Script(Prompt { title, text, kind }) = &asked.question else { return };
    ui.heading(shortened(title, LONGEST_TITLE));
    let height = (ui.ctx().content_rect().height() - 220.0).min(320.0);
    scrolling(height).show(ui, |ui| ui.label(shortened(text, LONGEST_TEXT)));
    let answer = match kind {
        PromptKind::Text { suggestion } => {
            let (typed, is_new) = draft.for_question(asked, || suggestion.clone());
            main_field(ui, typed, "", is_new);
            buttons(ui, &["OK"]).map(|_| typed.clone())
        }
        PromptKind::Choice(words) => {
            buttons(ui, &words.iter().map(String::as_str).collect::<Vec<_>>()).map(String::from)
        }
        PromptKind::Note | PromptKind::Path { .. } => buttons(ui, &["OK"]).map(String::from),
    };
    if let Some(answer) = answer {
        dialog.answer(ScriptCommand::Answer(answer));
    }
}
