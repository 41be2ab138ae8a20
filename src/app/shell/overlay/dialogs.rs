//! Dialogs: questions that have to be answered before anything else happens. Esc always means "leave things as they are".

use std::collections::VecDeque;

use bevy_egui::egui::{Id, Key};

use crate::app::shell::prelude::*;

const MAIN_FIELD: &str = "Answer";

pub fn plugin(app: &mut App) {
    app.init_resource::<Dialogs>().add_command(ask);
}

type Contents = Box<dyn FnMut(&mut Ui, &Now) -> Option<AnyCommand> + Send + Sync>;

/// A question. Sent as a command, it is shown once the earlier ones have been answered.
pub struct Dialog {
    /// Lays it out, and keeps what has been typed. The command that it gives closes it, and goes to the document that asked.
    pub contents: Contents,
    /// A name by which it can be withdrawn.
    pub topic: &'static str,
}

impl Command for Dialog {}

impl Dialog {
    pub fn new(contents: impl FnMut(&mut Ui, &Now) -> Option<AnyCommand> + Send + Sync + 'static) -> Self {
        Self { contents: Box::new(contents), topic: "" }
    }

    /// A text, and a button for each answer.
    pub fn choice(title: &'static str, text: String, mut answers: Vec<(&'static str, AnyCommand)>) -> Self {
        Self::new(move |ui, _| {
            ui.heading(title);
            text.lines().for_each(|line| _ = ui.label(line));
            let pressed = buttons(ui, &Vec::from_iter(answers.iter().map(|&(label, _)| label)))?;
            answers.drain(..).find(|&(label, _)| label == pressed).map(|(_, command)| command)
        })
    }
}

/// A question that a line of text answers.
pub struct Question {
    pub title: &'static str,
    /// It may be empty.
    pub explanation: &'static str,
    /// Shows in the empty field.
    pub hint: &'static str,
    pub verb: &'static str,
    pub suggestion: fn(&Now) -> String,
    /// Its error is shown as the user types.
    pub answer: fn(&str, &Now) -> Result<AnyCommand>,
}

impl Question {
    pub fn dialog(self) -> Dialog {
        let mut typed = None;
        Dialog::new(move |ui, now| {
            ui.heading(self.title);
            if !self.explanation.is_empty() {
                ui.weak(self.explanation);
            }
            let text = typed.get_or_insert_with(|| (self.suggestion)(now));
            main_field(ui, text, self.hint);
            let pressed = buttons(ui, &[self.verb]);
            let text = Some(text.trim()).filter(|text| !text.is_empty())?;
            let answer = (self.answer)(text, now).inspect_err(|error| error_label(ui, Some(&error.to_string())));
            pressed.and(answer.ok())
        })
    }
}

/// A dialog in the queue.
struct Waiting {
    dialog: Dialog,
    /// `None` is the one on show.
    document: Option<Entity>,
    /// No two have the same.
    number: u64,
    is_new: bool,
}

/// The dialogs that are waiting, so that a later one never does away with an earlier.
#[derive(Resource, Default)]
pub struct Dialogs {
    waiting: VecDeque<Waiting>,
    asked: u64,
}

impl Dialogs {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Takes away those whose answer nobody is waiting for any longer.
    #[cfg_attr(not(feature = "lua"), expect(dead_code, reason = "only scripts end in mid-question"))]
    pub fn withdraw(&mut self, topic: &str) {
        self.waiting.retain(|waiting| waiting.dialog.topic != topic);
    }
}

fn ask(
    In(dialog): In<Dialog>,
    document: Option<Addressed<Entity>>,
    mut dialogs: ResMut<Dialogs>,
    mut pointer: ResMut<Pointer>,
) -> Result<()> {
    pointer.drag = None;
    dialogs.asked += 1;
    let waiting = Waiting { dialog, document: document.map(|document| *document), number: dialogs.asked, is_new: true };
    dialogs.waiting.push_back(waiting);
    Ok(())
}

/// What the buttons and the field need to know of the frame.
#[derive(Clone, Copy, Default)]
struct FrameFacts {
    is_first: bool,
    /// A field gives the keyboard up on Enter, and afterwards nothing tells that it had it.
    is_enter_free: bool,
}

fn facts(ui: &Ui) -> FrameFacts {
    ui.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}

pub fn show(world: &mut World, ui: &mut Ui) {
    let Some(mut waiting) = world.resource_mut::<Dialogs>().waiting.pop_front() else { return };
    let is_first = std::mem::take(&mut waiting.is_new);
    // The Enter that raised a question must not also answer it.
    if is_first {
        ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    }
    let is_enter_free = ui.memory(|memory| memory.focused()).is_none_or(|focused| focused == field_id(MAIN_FIELD));
    ui.data_mut(|data| data.insert_temp(Id::NULL, FrameFacts { is_first, is_enter_free }));

    let Some(now) = waiting.document.map_or_else(|| Now::shown(world), |document| Now::of(world, document)) else {
        return;
    };
    let id = Id::new(("dialog", waiting.number));
    let screen = ui.ctx().content_rect();
    // Held by its top, so that its controls stay still when its height changes.
    let top = ((screen.height() - 440.0) / 2.0).max(8.0);
    let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, top]);
    let frame = egui::Frame::window(ui.style()).inner_margin(16);
    let modal = egui::Modal::new(id).area(area.fade_in(false)).frame(frame).show(ui.ctx(), |ui| {
        group(ui, egui::accesskit::Role::Dialog, "Question");
        ui.set_width((screen.width() - 50.0).min(420.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        (waiting.dialog.contents)(ui, &now)
    });
    let is_cancelled = modal.should_close();
    match modal.inner {
        Some(command) => _ = world.write_message(Request { document: waiting.document, command }),
        None if is_cancelled => send(world, Leave::Stay),
        None => world.resource_mut::<Dialogs>().waiting.push_front(waiting),
    }
}

/// A row of buttons that ends in Cancel. Enter presses the first, unless the keyboard is elsewhere than in the main field.
/// Gives the text of the one pressed.
pub fn buttons<'a>(ui: &mut Ui, texts: &[&'a str]) -> Option<&'a str> {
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
        if pressed.is_none() && facts(ui).is_enter_free && ui.input(|input| input.key_pressed(Key::Enter)) {
            pressed = texts.first().copied();
        }
        pressed
    });
    row.inner
}

/// The dialog's one field, which keeps the keyboard. A suggestion in it starts out selected, to be typed over.
pub fn main_field(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    if facts(ui).is_first {
        focus_field(ui, MAIN_FIELD, text);
    }
    keep_focus_on_field(ui, MAIN_FIELD);
    text_field(ui, MAIN_FIELD, text, hint)
}
