//! Questions that have to be answered before anything else happens. Esc always means "leave things as they are".

mod palette;
mod path;
mod picture;
mod recover;

use std::path::{Path, PathBuf};

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::text_edit::TextEditState;
use bevy_egui::egui::{self, Key, Ui};

use super::widgets::error_label;
use crate::app::desk::Desk;
use crate::app::documents::Departure;
use crate::app::errands::Errand;
use crate::error::Result;
use crate::rule::Rule;
use crate::text::{counted, parse_count, printable};
use crate::view::export::Style;
use picture::Subject;

pub(in crate::app) enum Dialog {
    Unsaved(Departure),
    Shrink(Rule),
    GoTo(String),
    /// Stands in for the system's file dialog.
    Path {
        errand: Errand,
        text: String,
        error: Option<String>,
        may_replace: bool,
    },
    ZipEntry {
        path: PathBuf,
        entries: Vec<String>,
    },
    Picture {
        subject: Subject,
        extension: &'static str,
        style: Box<Style>,
    },
    Palette {
        query: String,
        chosen: usize,
    },
    Recover,
}

/// What to do once the dialog has closed.
type Answer = Box<dyn FnOnce(&mut Desk, Dialog) -> Result<()>>;

fn answer(then: impl FnOnce(&mut Desk, Dialog) -> Result<()> + 'static) -> Option<Answer> {
    Some(Box::new(then))
}

impl Dialog {
    pub fn path(errand: Errand, suggestion: &Path) -> Self {
        Self::Path { errand, text: suggestion.display().to_string(), error: None, may_replace: false }
    }

    pub fn picture(desk: &Desk) -> Self {
        let look = desk.preferences.look();
        let style = Style { theme: look.theme, grid_lines: look.grid_lines, ..Style::default() };
        let subject = if desk.editor.selection().is_some() { Subject::Selection } else { Subject::Everything };
        Self::Picture { subject, extension: "png", style: Box::new(style) }
    }
}

pub(super) fn show(context: &egui::Context, desk: &mut Desk) {
    let offer = || (!desk.recovery.orphans.is_empty()).then_some(Dialog::Recover);
    let dialog = desk.overlay.dialog.take().or_else(offer);
    let id = dialog.as_ref().map(|dialog| egui::Id::new(std::mem::discriminant(dialog)));
    let is_new = std::mem::replace(&mut desk.overlay.dialog_shown, id) != id;
    let (Some(mut dialog), Some(id)) = (dialog, id) else { return };
    // The Enter that raised a question, even if it is held down, must not also answer it.
    let is_stale = |event: &egui::Event| matches!(*event, egui::Event::Key { key: Key::Enter, pressed: true, repeat, .. } if is_new || repeat);
    context.input_mut(|input| input.events.retain(|event| !is_stale(event)));
    let modal =
        egui::Modal::new(id).frame(egui::Frame::window(&context.global_style()).inner_margin(16)).show(context, |ui| {
            ui.set_width(400.0);
            ui.spacing_mut().item_spacing.y = 9.0;
            match &mut dialog {
                Dialog::Unsaved(_) => unsaved(ui),
                Dialog::Shrink(rule) => shrink(ui, desk, *rule),
                Dialog::GoTo(text) => go_to(ui, desk, text),
                Dialog::Path { errand, text, error, may_replace } => path::show(ui, errand, text, error, may_replace),
                Dialog::ZipEntry { path, entries } => zip_entry(ui, path, entries),
                Dialog::Picture { subject, extension, style } => picture::show(ui, desk, subject, extension, style),
                Dialog::Palette { query, chosen } => palette::show(ui, desk, query, chosen).and_then(|action| {
                    answer(|desk, _| {
                        action.perform(desk);
                        Ok(())
                    })
                }),
                Dialog::Recover => recover::show(ui, desk),
            }
        });
    match (modal.should_close(), modal.inner) {
        (_, Some(answer)) => desk.attempt(|desk| answer(desk, dialog)),
        // The files stay, to be offered at the next start.
        (true, None) if matches!(dialog, Dialog::Recover) => desk.recovery.orphans.clear(),
        (true, None) => {}
        (false, None) => desk.ask(dialog),
    }
}

/// A row of buttons that ends in Cancel. Enter presses the first. Gives the index of the one pressed.
fn buttons(ui: &mut Ui, texts: &[&str]) -> Option<usize> {
    let row = ui.horizontal(|ui| {
        let mut pressed = None;
        for (index, text) in texts.iter().enumerate() {
            pressed = pressed.or(ui.add(egui::Button::new(*text).selected(index == 0)).clicked().then_some(index));
        }
        if ui.button("Cancel").on_hover_text("Esc").clicked() {
            ui.close();
            return None;
        }
        pressed.or((!texts.is_empty() && ui.input(|input| input.key_pressed(Key::Enter))).then_some(0))
    });
    row.inner
}

/// Takes the keyboard before it is laid out, so that it gets what was typed in its first frame. A suggestion
/// in it starts out selected, to be typed over.
fn focused_field(ui: &mut Ui, text: &mut String, hint: &str) -> egui::Response {
    let id = ui.id().with("field");
    if ui.ctx().read_response(id).is_none() {
        let mut state = TextEditState::default();
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
        state.store(ui.ctx(), id);
    }
    ui.memory_mut(|memory| memory.request_focus(id));
    ui.add(egui::TextEdit::singleline(text).id(id).hint_text(hint).return_key(None).desired_width(f32::INFINITY))
}

fn unsaved(ui: &mut Ui) -> Option<Answer> {
    ui.heading("Save your changes?");
    ui.label("The pattern has changes that are not in a file.");
    let saves = buttons(ui, &["Save", "Don't save"])? == 0;
    answer(move |desk, dialog| match dialog {
        Dialog::Unsaved(departure) if saves => {
            desk.save(Some(departure));
            Ok(())
        }
        Dialog::Unsaved(departure) => desk.depart_anyway(departure),
        _ => Ok(()),
    })
}

fn shrink(ui: &mut Ui, desk: &Desk, rule: Rule) -> Option<Answer> {
    ui.heading("Shrink the universe?");
    ui.label(format!(
        "{} outside the new grid will be removed. You can undo this.",
        counted(desk.editor.cells_outside(&rule), "cell")
    ));
    buttons(ui, &["Shrink"])?;
    answer(move |desk, _| desk.editor.set_rule(rule))
}

fn go_to(ui: &mut Ui, desk: &Desk, text: &mut String) -> Option<Answer> {
    ui.heading("Go to generation");
    focused_field(ui, text, "1000, 1e9, 2^30, or +500 or -500 from here");
    let (now, text) = (&desk.editor.pattern().generation, text.trim());
    let goal = parse_count(text.trim_start_matches(['+', '-'])).map(|count| match text.chars().next() {
        Some('+') => now + count,
        Some('-') => now - count.min(now.clone()),
        _ => count,
    });
    error_label(ui, goal.as_ref().err().filter(|_| !text.is_empty()).map(ToString::to_string).as_ref());
    let goal = buttons(ui, &["Go"]).and(goal.ok())?;
    answer(move |desk, _| {
        desk.editor.go_to(goal);
        Ok(())
    })
}

fn zip_entry(ui: &mut Ui, path: &Path, entries: &[String]) -> Option<Answer> {
    ui.heading("Which pattern?");
    let list = egui::ScrollArea::vertical().max_height(260.0).auto_shrink([false, true]).show_rows(
        ui,
        22.0,
        entries.len(),
        |ui, rows| {
            entries[rows].iter().fold(None, |picked, entry| {
                ui.add(egui::Button::new(printable(entry)).truncate()).clicked().then_some(entry).or(picked)
            })
        },
    );
    buttons(ui, &[]);
    let (path, entry) = (path.to_owned(), list.inner?.clone());
    answer(move |desk, _| {
        desk.open_file(path, Some(entry));
        Ok(())
    })
}
