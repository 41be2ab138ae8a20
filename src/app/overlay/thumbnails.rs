//! Small pictures of patterns, each painted when it first scrolls into view.

use std::collections::HashMap;

use bevy_egui::egui::{self, Color32, ColorImage, Rect, Response, Sense, TextureHandle, TextureOptions, Ui, pos2};

use super::style::colour;
use crate::format::apgcode;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::view::export::paint;
use crate::view::raster::Effects;
use crate::view::theme::Theme;
use crate::view::viewport::Viewport;

#[derive(Default)]
pub(super) struct Thumbnails {
    theme: Theme,
    textures: HashMap<(String, usize), TextureHandle>,
}

fn picture(pattern: &Pattern, pixels: usize, theme: Theme) -> ColorImage {
    let side = pixels as f64;
    let mut viewport = Viewport::new([side; 2], 1.0, &pattern.rule);
    if let Some(bounds) = pattern.bounds() {
        let scale = viewport.scale_to_fit(bounds, [0.96 * side; 2]).min(side / 7.0);
        viewport.scale = if scale >= 1.0 { scale.floor() } else { scale };
        viewport.place(bounds, [side / 2.0; 2]);
    }
    let (palette, shades) =
        (theme.palette(&pattern.rule), paint(&pattern.cells, &pattern.rule, &viewport, Effects::default(), true));
    ColorImage::new([pixels; 2], shades.into_iter().map(|shade| colour(palette[shade])).collect())
}

impl Thumbnails {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        key: &str,
        points: f32,
        theme: Theme,
        pattern: impl FnOnce() -> Pattern,
    ) -> Response {
        if std::mem::replace(&mut self.theme, theme) != theme {
            self.textures.clear();
        }
        let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(points), Sense::click());
        if ui.is_rect_visible(rect) {
            let pixels = (points * ui.pixels_per_point()).round() as usize;
            let load = || ui.ctx().load_texture(key, picture(&pattern(), pixels, theme), TextureOptions::NEAREST);
            let texture = self.textures.entry((key.to_owned(), pixels)).or_insert_with(load);
            ui.painter().image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
            let outline =
                if response.hovered() { ui.visuals().widgets.hovered.fg_stroke } else { ui.visuals().window_stroke };
            ui.painter().rect_stroke(rect, 2.0, outline, egui::StrokeKind::Outside);
        }
        response
    }

    /// A row of a census: the object's picture, its count and its name. The whole row can be clicked.
    pub fn object_row(&mut self, ui: &mut Ui, code: &str, name: Option<&str>, count: &str, theme: Theme) -> Response {
        let row = ui.horizontal(|ui| {
            ui.add_space(2.0);
            let object =
                || Pattern::from_cells(Rule::default(), apgcode::decode(code).unwrap_or_default()).unwrap_or_default();
            let picture = self.show(ui, code, 32.0, theme, object);
            let button =
                egui::Button::new(name.unwrap_or(code)).right_text(count).frame_when_inactive(false).truncate();
            picture | ui.add(button.min_size(egui::vec2(ui.available_width() - 8.0, 32.0)))
        });
        row.inner
    }
}
