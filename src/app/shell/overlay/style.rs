//! The overlay's fonts, colours and spacing, derived from the colours of the cells.

use bevy::prelude::{Local, Res, Single};
use bevy_egui::egui::epaint::Primitive;
use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Rgba, Stroke, TextStyle, vec2};
use bevy_egui::{EguiContext, EguiRenderOutput};

use crate::app::game::render_sync::Look;
use crate::view::theme::{Colours, Rgb, mix};

pub fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn translucent(rgb: Rgb, opacity: f32) -> Color32 {
    colour(rgb).gamma_multiply(opacity)
}

/// egui multiplies a colour by its opacity as it is encoded, and Bevy blends in linear light. Left so, whatever is
/// translucent comes out too dark on a light ground.
fn for_linear_blending(translucent: Color32) -> Color32 {
    let [red, green, blue, alpha] = translucent.to_srgba_unmultiplied();
    let linear = Rgba::from(Color32::from_rgb(red, green, blue)) * (f32::from(alpha) / 255.0);
    let [red, green, blue] = [linear.r(), linear.g(), linear.b()].map(egui::ecolor::gamma_u8_from_linear_f32);
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

pub fn correct_blending(mut output: Single<&mut EguiRenderOutput>) {
    for job in &mut output.paint_jobs {
        let Primitive::Mesh(mesh) = &mut job.primitive else { continue };
        for vertex in &mut mesh.vertices {
            if (1..u8::MAX).contains(&vertex.color.a()) {
                vertex.color = for_linear_blending(vertex.color);
            }
        }
    }
}

/// Black or white, whichever can be read on a colour.
pub fn ink_on(fill: Color32) -> Color32 {
    if Rgba::from(fill).intensity() > 0.22 { Color32::from_gray(12) } else { Color32::WHITE }
}

pub fn follow_look(mut context: Single<&mut EguiContext>, look: Res<Look>, mut styled_for: Local<Option<Colours>>) {
    let context = context.get_mut();
    let colours = look.colours;
    if styled_for.is_none() {
        let mut fonts = egui::FontDefinitions::default();
        // A page does without egui's fonts for code and for icons, which would be 300 KB of its download.
        #[cfg(target_family = "wasm")]
        for (name, bytes) in
            [("text", epaint_default_fonts::UBUNTU_LIGHT), ("emoji", epaint_default_fonts::NOTO_EMOJI_REGULAR)]
        {
            fonts.font_data.insert(name.into(), egui::FontData::from_static(bytes).into());
            fonts.families.values_mut().for_each(|family| family.push(name.into()));
        }
        egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
        context.set_fonts(fonts);
        context.options_mut(|options| {
            // The actions of the table change the size of the interface instead.
            options.zoom_with_keyboard = false;
            // A press counts however long it is held, and though a finger rolls a little.
            options.input_options.max_click_duration = f64::INFINITY;
            options.input_options.max_click_dist = 10.0;
        });
    }
    if *styled_for != Some(colours) {
        *styled_for = Some(colours);
        apply(context, &colours);
    }
}

fn visuals(colours: &Colours) -> egui::Visuals {
    let is_dark = colours.is_dark();
    let ink = if is_dark { [235, 242, 255] } else { [10, 16, 28] };
    let tone = |amount| colour(mix(colours.background, ink, amount));
    let paper = |amount| colour(mix(colours.background, [255; 3], amount));
    let mut visuals = if is_dark { egui::Visuals::dark() } else { egui::Visuals::light() };
    visuals.panel_fill = if is_dark { tone(0.045) } else { paper(0.6) };
    visuals.window_fill = if is_dark { tone(0.075) } else { paper(0.85) };
    visuals.extreme_bg_color = if is_dark { tone(0.0) } else { tone(0.035) };
    visuals.faint_bg_color = tone(if is_dark { 0.1 } else { 0.02 });
    visuals.window_stroke = Stroke::new(1.0, tone(0.18));
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.window_highlight_topmost = false;
    let shadow = Color32::from_black_alpha(if is_dark { 130 } else { 40 });
    visuals.window_shadow = egui::Shadow { offset: [0, 4], blur: 18, spread: 0, color: shadow };
    visuals.popup_shadow = egui::Shadow { offset: [0, 3], blur: 10, spread: 0, color: shadow };
    visuals.selection.bg_fill = colour(mix(colours.background, colours.accent, if is_dark { 0.38 } else { 0.24 }));
    visuals.selection.stroke = Stroke::new(1.0, tone(1.0));
    visuals.hyperlink_color = colour(colours.accent);
    visuals.weak_text_color = Some(tone(if is_dark { 0.62 } else { 0.72 }));
    visuals.error_fg_color = colour(if is_dark { [255, 128, 116] } else { [190, 36, 28] });
    visuals.warn_fg_color = colour(if is_dark { [240, 190, 90] } else { [150, 96, 0] });
    // Bevy blends in linear light, in which the thinner strokes that egui uses on white look washed out.
    visuals.text_options = egui::Visuals::dark().text_options;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    let lift = if is_dark { 1.0 } else { 0.5 };
    let widgets = &mut visuals.widgets;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, 0.045, 0.86),
        (&mut widgets.inactive, 0.14, 0.9),
        (&mut widgets.hovered, 0.21, 1.0),
        (&mut widgets.active, 0.28, 1.0),
        (&mut widgets.open, 0.18, 1.0),
    ] {
        state.bg_fill = tone(fill * lift + 0.05);
        state.weak_bg_fill = tone(fill * lift);
        state.fg_stroke.color = tone(text);
        state.bg_stroke = Stroke::NONE;
        state.corner_radius = CornerRadius::same(5);
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, tone(0.13));
    // This also marks the control that has the keyboard.
    widgets.active.bg_stroke = Stroke::new(1.0, colour(colours.accent));
    visuals
}

fn apply(context: &egui::Context, colours: &Colours) {
    context.set_theme(if colours.is_dark() { egui::Theme::Dark } else { egui::Theme::Light });
    context.all_styles_mut(|style| {
        style.visuals = visuals(colours);
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.icon_width = 16.0;
        style.spacing.window_margin = egui::Margin::same(12);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        // The fade is a translucent colour, which shows as a smear.
        style.spacing.scroll.fade.strength = 0.0;
        style.interaction.selectable_labels = false;
        let sizes =
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 17.0)];
        for (text, size) in sizes {
            style.text_styles.insert(text, FontId::proportional(size));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fading_line_is_never_darker_than_a_full_one_on_a_light_ground() {
        use egui::ecolor::linear_f32_from_gamma_u8 as linear;
        for opacity in [0.1, 0.5, 0.9] {
            let line = for_linear_blending(translucent([224; 3], opacity));
            let blended = linear(line.r()) + linear(246) * (1.0 - f32::from(line.a()) / 255.0);
            assert!((linear(223)..=linear(247)).contains(&blended), "{opacity}");
        }
    }
}
