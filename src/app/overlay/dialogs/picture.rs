//! The choices for exporting a picture or an animation.

use bevy_egui::egui::{self, Ui};

use super::{Answer, answer, buttons};
use crate::app::desk::Desk;
use crate::app::errands::Errand;
use crate::app::overlay::widgets::{error_label, form, row, theme_picker};
use crate::view::export::Style;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::app) enum Subject {
    View,
    Selection,
    Everything,
}

pub(super) fn show(
    ui: &mut Ui,
    desk: &Desk,
    subject: &mut Subject,
    extension: &mut &'static str,
    style: &mut Style,
) -> Option<Answer> {
    ui.heading("Export a picture or animation");
    form(ui, "picture", |ui| {
        row(ui, "Of", |ui| {
            ui.selectable_value(subject, Subject::Everything, "The whole pattern");
            ui.add_enabled_ui(desk.editor.selection().is_some(), |ui| {
                ui.selectable_value(subject, Subject::Selection, "The selection")
            });
            ui.selectable_value(subject, Subject::View, "The view");
        });
        let formats = [("png", "PNG"), ("gif", "Animated GIF"), ("apng", "Animated PNG")];
        row(ui, "As", |ui| {
            formats.into_iter().for_each(|(option, name)| drop(ui.selectable_value(extension, option, name)))
        });
        row(ui, "Theme", |ui| theme_picker(ui, &mut style.theme));
        row(ui, "With", |ui| {
            (ui.checkbox(&mut style.grid_lines, "Grid lines"), ui.checkbox(&mut style.effects, "Ages and trails"))
        });
        if *extension != "png" {
            row(ui, "Frames", |ui| {
                let (mut automatic, mut frames) = (style.frames.is_none(), style.frames.unwrap_or(100));
                ui.checkbox(&mut automatic, "One loop")
                    .on_hover_text("Seamless for an oscillator or a spaceship; otherwise 100 frames");
                ui.add_enabled(!automatic, egui::DragValue::new(&mut frames).range(1..=10_000));
                style.frames = (!automatic).then_some(frames);
            });
        }
    });
    let of =
        if *subject == Subject::Selection { desk.editor.selected_pattern() } else { desk.editor.pattern().clone() };
    if of.cells.is_empty() {
        let place = if *subject == Subject::Selection { "selection" } else { "universe" };
        error_label(ui, Some(&format!("There is nothing to draw: the {place} has no live cells.")));
        buttons(ui, &[]);
        return None;
    }
    buttons(ui, &["Export…"])?;
    let (subject, extension, mut style) = (*subject, *extension, Box::new(style.clone()));
    answer(move |desk, _| {
        (style.frames, style.every) = (style.frames.filter(|_| extension != "png"), desk.editor.pace.step_size());
        if subject == Subject::View {
            let ([width, height], area) = (desk.view.canvas_size(), desk.view.canvas_cells());
            (style.area, style.size, style.scale) =
                (Some(area), Some((width as u32, height as u32)), Some(desk.view.viewport.scale));
        }
        desk.choose_file(Errand::Picture { style, extension, of: Box::new(of) });
        Ok(())
    })
}
