//! The overlay's colours and spacing, derived from the theme of the cells.

use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Stroke, TextStyle, vec2};

use crate::view::theme::{Rgb, Theme, mix};

pub(super) fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(super) fn apply(context: &egui::Context, theme: Theme) {
    let colours = theme.colours();
    let ink = if theme.is_dark() { [235, 242, 255] } else { [10, 16, 28] };
    let tone = |amount| colour(mix(colours.background, ink, amount));
    let mut visuals = if theme.is_dark() { egui::Visuals::dark() } else { egui::Visuals::light() };
    (visuals.panel_fill, visuals.window_fill) = (tone(0.045), tone(0.06));
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (tone(0.0), tone(0.08));
    visuals.window_stroke = Stroke::new(1.0, tone(0.18));
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(8), CornerRadius::same(6));
    visuals.window_highlight_topmost = false;
    visuals.selection.bg_fill = colour(mix(colours.background, colours.accent, 0.36));
    visuals.selection.stroke = Stroke::new(1.0, tone(1.0));
    visuals.hyperlink_color = colour(colours.accent);
    visuals.weak_text_color = Some(tone(if theme.is_dark() { 0.62 } else { 0.72 }));
    visuals.error_fg_color = colour(if theme.is_dark() { [255, 128, 116] } else { [190, 36, 28] });
    visuals.warn_fg_color = colour(if theme.is_dark() { [240, 190, 90] } else { [150, 96, 0] });
    // Bevy blends in linear light, in which the thinner strokes that egui uses on white look washed out.
    visuals.text_options = egui::Visuals::dark().text_options;
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, 0.045, 0.86),
        (&mut widgets.inactive, 0.14, 0.9),
        (&mut widgets.hovered, 0.2, 1.0),
        (&mut widgets.active, 0.26, 1.0),
        (&mut widgets.open, 0.17, 1.0),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (tone(fill), tone(fill), tone(text));
        state.corner_radius = CornerRadius::same(3);
    }
    // Checkboxes, slider rails and scroll handles.
    widgets.inactive.bg_fill = tone(0.22);
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, tone(0.14));

    context.set_theme(if theme.is_dark() { egui::Theme::Dark } else { egui::Theme::Light });
    context.all_styles_mut(|style| {
        style.visuals = visuals.clone();
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 6.0), vec2(8.0, 3.0));
        (style.spacing.interact_size.y, style.spacing.window_margin) = (22.0, egui::Margin::same(12));
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        for (text, size) in
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 16.0)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
    });
}
