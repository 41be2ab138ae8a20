//! Small pictures of patterns and of states, each painted when it first scrolls into view.

use std::collections::HashMap;

use bevy_egui::egui::{ColorImage, Rect, TextureHandle, TextureOptions, pos2};

use crate::app::shell::prelude::*;
use crate::pattern::Cells;
use crate::view::paint::paint;
use crate::view::raster::Effects;
use crate::view::theme::{BACKGROUND, Colours};
use crate::view::viewport::Viewport;

/// A long census has no end of objects.
const MOST_TEXTURES: usize = 1024;
const WHOLE_TEXTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// The pictures that have been painted in the present colours.
#[derive(Resource, Default)]
pub struct Textures {
    colours: Option<Colours>,
    by_key: HashMap<String, TextureHandle>,
}

/// Paints small pictures.
#[derive(SystemParam)]
pub struct Thumbnails<'w> {
    textures: ResMut<'w, Textures>,
    look: Res<'w, Look>,
}

impl Thumbnails<'_> {
    fn draw(&mut self, ui: &Ui, rect: Rect, key: String, image: impl FnOnce(Colours) -> ColorImage) {
        let colours = self.look.colours;
        if self.textures.colours != Some(colours) || self.textures.by_key.len() > MOST_TEXTURES {
            self.textures.colours = Some(colours);
            self.textures.by_key.clear();
        }
        let load = |key: &String| ui.ctx().load_texture(key, image(colours), TextureOptions::LINEAR);
        let texture = self.textures.by_key.entry(key).or_insert_with_key(load);
        ui.painter().image(texture.id(), rect, WHOLE_TEXTURE, Color32::WHITE);
    }

    pub fn paint(&mut self, ui: &Ui, rect: Rect, key: &str, pattern: impl FnOnce() -> Pattern) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        let rect = egui::emath::GuiRounding::round_to_pixels(rect, ui.pixels_per_point());
        let size = [rect.width(), rect.height()].map(|points| (points * ui.pixels_per_point()).round() as usize);
        self.draw(ui, rect, format!("{key} {size:?}"), |colours| picture(&pattern(), size, colours));
    }

    /// A cell in one state: its icon if the rule has icons, and otherwise its colour.
    pub fn paint_state(&mut self, ui: &Ui, rect: Rect, rule: &Rule, state: u8) {
        let palette = self.look.colours.palette(rule);
        let Some(icons) = rule.icons() else {
            ui.painter().rect_filled(rect, 2.0, colour(palette.of_state(state)));
            return;
        };
        ui.painter().rect_filled(rect, 2.0, colour(palette[BACKGROUND]));
        self.draw(ui, rect, format!("{:?} {state}", egui::Id::new(rule.unbounded())), |_| {
            let pixels: Vec<_> = icons.rgba(state, palette.of_state(state)).collect();
            ColorImage::from_rgba_unmultiplied([icons.side; 2], pixels.as_flattened())
        });
    }

    /// A picture with a line beside it, which can be clicked. `None` if it has scrolled out of view.
    pub fn gallery_row(
        &mut self,
        ui: &mut Ui,
        cells: &Cells,
        rule: Rule,
        is_chosen: bool,
        line: impl FnOnce() -> String,
    ) -> Option<Response> {
        const HEIGHT: f32 = 48.0;
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if !ui.is_rect_visible(rect) {
            return None;
        }
        if is_chosen || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 4.0, ui.style().interact_selectable(&response, is_chosen).weak_bg_fill);
        }
        let (picture, words) = rect.split_left_right_at_x(rect.left() + HEIGHT);
        let key = format!("{:?}", egui::Id::new((rule, Vec::from_iter(cells.iter()))));
        self.paint(ui, picture.shrink(2.0), &key, || Pattern::new(cells.clone(), rule));
        let (line, font) = (line(), egui::TextStyle::Body.resolve(ui.style()));
        let mut text =
            egui::text::LayoutJob::simple(line.clone(), font, ui.visuals().text_color(), words.width() - 8.0);
        text.wrap.max_rows = 2;
        let text = ui.painter().layout_job(text);
        ui.painter().galley(words.left_center() + vec2(6.0, -text.size().y / 2.0), text, Color32::PLACEHOLDER);
        Some(named(response, &line, None))
    }

    /// A row of a census: the object's picture, its name, its count and a menu. The rest of the row can be clicked.
    pub fn object_row(
        &mut self,
        ui: &mut Ui,
        rule: Rule,
        code: Option<&str>,
        name: Option<&str>,
        count: &str,
        sender: &mut Sender,
    ) -> Response {
        const SIDE: f32 = 32.0;
        let row = ui.horizontal(|ui| {
            let (rect, picture) = ui.allocate_exact_size(egui::Vec2::splat(SIDE), Sense::CLICK);
            if let Some(code) = code {
                self.paint(ui, rect, &format!("{rule} {code}"), || {
                    CodedObject { rule, apgcode: code.into() }.pattern().unwrap_or_default()
                });
            }
            let title = name.or(code).unwrap_or_default();
            let button = egui::Button::new(title).right_text(count).frame_when_inactive(false).truncate();
            let size = egui::vec2(ui.available_width() - 36.0, SIDE);
            let response = ui.allocate_ui(size, |ui| ui.add(button.min_size(size))).inner | picture;
            if let Some(code) = code {
                let more = egui::Button::new(icons::DOTS_THREE_VERTICAL).frame(false).min_size(egui::vec2(20.0, SIDE));
                let more =
                    named(ui.add(more), &format!("More for {title}"), None).on_hover_text("Open, copy or star it");
                egui::Popup::menu(&more).show(|ui| object_menu(ui, rule, code, sender));
            }
            response
        });
        row.inner
    }
}

fn object_menu(ui: &mut Ui, rule: Rule, code: &str, sender: &mut Sender) {
    let object = || CodedObject { rule, apgcode: code.into() };
    if ui.button("Open the object").clicked() {
        sender.send(OpenObject(object()));
    }
    if ui.button("Copy its code").clicked() {
        sender.send(CopyText { text: code.into(), news: format!("Copied {}.", excerpt(code)) });
    }
    if ui.button("Star it, with a note…").clicked() {
        sender.send(StarObject(object()));
    }
}

/// A pattern too large for cells of four pixels is painted larger and shown scaled down, so that it fills its frame.
fn picture(pattern: &Pattern, size: [usize; 2], colours: Colours) -> ColorImage {
    let mut viewport = Viewport::new(size.map(|side| side as f64), 1.0, &pattern.rule);
    if let Some(area) = pattern.bounds() {
        let scale = viewport.scale_to_fit(area, viewport.size.map(|side| 0.94 * side)).min(viewport.size[1] / 7.0);
        viewport.scale = if scale >= 4.0 { scale.floor() } else { scale.log2().ceil().exp2() };
        if scale < 4.0 {
            viewport.size = viewport.size.map(|side| (side * viewport.scale / scale).round());
        }
        viewport.place(area, viewport.size.map(|side| side / 2.0));
    }
    let palette = colours.palette(&pattern.rule);
    let shades = paint(&pattern.cells, &palette, &viewport, Effects::default(), viewport.scale >= 6.0);
    let pixels = shades.into_iter().map(|shade| colour(palette[shade])).collect();
    ColorImage::new(viewport.size.map(|side| side as usize), pixels)
}
