//! The egui overlay: one file for each bar, panel and window.

mod appearance_section;
mod bottom_bar;
pub(super) mod dialogs;
mod findings;
mod help;
mod info;
mod library;
mod marks;
mod population_section;
mod rule_editor;
mod rule_section;
mod search;
mod selection_bar;
mod side_panel;
mod soup_section;
mod style;
mod teaching;
#[cfg(test)]
mod tests;
mod thumbnails;
mod toasts;
mod top_bar;
mod universe_section;
mod widgets;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use super::desk::Desk;
use crate::rule::Topology;
use crate::view::theme::Theme;
use dialogs::Dialog;

/// The interface is enlarged no further than leaves it this much room.
const LEAST_POINTS: egui::Vec2 = egui::vec2(640.0, 440.0);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Overlay>().add_systems(EguiPrimaryContextPass, lay_out);
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tab {
    #[default]
    Settings,
    Library,
}

/// What is open, and what is half typed.
#[derive(Resource, Default)]
pub(super) struct Overlay {
    pub dialog: Option<Dialog>,
    pub help: bool,
    pub info: bool,
    pub rule_editor: bool,
    pub full_screen: bool,
    pub search: search::Panel,
    pub toasts: toasts::Toasts,
    dialog_shown: Option<egui::Id>,
    tab: Tab,
    findings: findings::Findings,
    library: library::Browser,
    thumbnails: thumbnails::Thumbnails,
    /// The rule's text while it is being edited or is wrong, and why the last change of rule failed.
    rule_text: Option<String>,
    rule_error: Option<String>,
    /// The grid while one of its numbers is being dragged or typed.
    grid_draft: Option<Topology>,
    grid_error: Option<String>,
}

impl Overlay {
    fn has_windows(&self) -> bool {
        self.help || self.info || self.rule_editor || self.search.open || self.findings.is_open()
    }

    /// Says whether any was open.
    pub fn close_windows(&mut self) -> bool {
        let flags = [&mut self.help, &mut self.info, &mut self.rule_editor, &mut self.search.open];
        flags.into_iter().fold(self.findings.close(), |any, open| std::mem::take(open) | any)
    }
}

impl Desk<'_> {
    pub fn ask(&mut self, dialog: Dialog) {
        self.overlay.dialog = Some(dialog);
    }

    pub fn show_tab(&mut self, tab: Tab) {
        (self.overlay.tab, self.preferences.settings.side_panel) = (tab, true);
    }
}

fn lay_out(mut contexts: EguiContexts, mut desk: Desk, mut styled_for: Local<Option<Theme>>) -> Result {
    let (context, desk) = (&*contexts.ctx_mut()?, &mut desk);
    let theme = desk.preferences.look().theme;
    if styled_for.replace(theme) != Some(theme) {
        style::apply(context, theme);
    }
    let room = context.viewport_rect().size() * context.zoom_factor() / LEAST_POINTS;
    context.set_zoom_factor(
        desk.preferences.settings.interface_scale.min((room.min_elem().max(1.0) * 20.0 + 0.01).floor() / 20.0),
    );
    let whole_window = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let ui = &mut egui::Ui::new(context.clone(), "window".into(), whole_window);

    // First, so that the panels cover them.
    marks::paint(ui, desk);
    panels(ui, desk);
    let canvas = ui.available_rect_before_wrap();
    let corners = [canvas.min, canvas.max]
        .map(|corner| [corner.x, corner.y].map(|at| f64::from(at * context.pixels_per_point())));
    if desk.view.canvas != corners {
        desk.view.canvas = corners;
        context.request_repaint();
    }

    selection_bar::show(context, canvas, desk);
    toasts::show(context, canvas, desk);
    help::show(context, canvas, desk);
    info::show(context, canvas, desk);
    rule_editor::show(context, canvas, desk);
    findings::show(context, canvas, desk);
    search::show(context, canvas, desk);
    dialogs::show(context, desk);
    Ok(())
}

fn panels(ui: &mut egui::Ui, desk: &mut Desk) {
    // A field hands in what was typed only if it is laid out in the frame of the click that leaves it. So a click
    // that hides the side panel or switches its tab takes effect in the next frame.
    let tab = desk.preferences.settings.side_panel.then_some(desk.overlay.tab);
    top_bar::show(ui, desk);
    bottom_bar::show(ui, desk);
    if let Some(tab) = tab {
        side_panel::show(ui, desk, tab);
    }
}
