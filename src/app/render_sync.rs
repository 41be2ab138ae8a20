//! Copies the front buffer onto the sprites. It is the only writer of their colours, and never asks an engine.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::ImageSampler;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::cell::{Cell, CellPool, MOST_CELL_SPRITES, Sheet};
use super::document::Active;
use super::grid::Grid;
use super::panels::{Panel, Panels};
use super::schedule::AppSet;
use super::storage::settings::{Look, Preferences};
use super::view::{Canvas, View};
use crate::view::raster::{Effects, Raster};
use crate::view::texture::Texture;
use crate::view::theme::{BACKGROUND, Colours, FLOATING, Palette, Rgb};
use crate::view::viewport::Viewport;

/// Sprites cover whole pixels, which would make smaller cells than this visibly uneven.
const LEAST_SPRITE_PIXELS: f64 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, render_sync.in_set(AppSet::RenderSync));
}

type Appearance = (&'static mut Sprite, &'static mut Transform, &'static mut Visibility);

#[derive(SystemParam)]
struct Sprites<'w, 's> {
    commands: Commands<'w, 's>,
    pool: ResMut<'w, CellPool>,
    cells: Query<'w, 's, (&'static mut Cell, Appearance), Without<Sheet>>,
    sheet: Single<'w, 's, Appearance, With<Sheet>>,
    images: ResMut<'w, Assets<Image>>,
}

/// All that the picture depends on, besides the grid.
#[derive(Clone, Copy, PartialEq)]
struct DrawOptions {
    viewport: Viewport,
    window_scale: f64,
    look: Look,
    colours: Colours,
}

fn render_sync(
    grid: Res<Grid>,
    view: Single<&View, With<Active>>,
    canvas: Res<Canvas>,
    preferences: Res<Preferences>,
    panels: Res<Panels>,
    mut sprites: Sprites,
    mut drawn_with: Local<Option<DrawOptions>>,
) {
    let mut look = preferences.look();
    // Explain needs a cell to be plainly alive or dead.
    if panels.is_open(Panel::Explain) {
        look = Look { ages: false, trails: false, ..look };
    }
    let options = DrawOptions {
        viewport: view.viewport,
        window_scale: canvas.window_scale,
        look,
        colours: preferences.colours(),
    };
    if *drawn_with == Some(options) && !grid.is_changed() {
        return;
    }
    *drawn_with = Some(options);
    let scene = &grid.front;
    let rule = &scene.pattern.rule;
    let viewport = &options.viewport;
    let effects = Effects { past: Some(&scene.past), ages: look.ages, trails: look.trails };
    let mut raster = Raster::of_view(&scene.resting_cells(), rule, viewport, effects);
    if let Some(floating) = &scene.floating {
        raster.cover(&Raster::of_view(&floating.cells, rule, viewport, Effects::default()), FLOATING);
    }
    let mut palette = match &view.state_colours {
        Some((chosen_for, colours)) if chosen_for == rule => options.colours.palette_with(rule, colours),
        _ => options.colours.palette(rule),
    };
    if !look.icons {
        palette = palette.without_icons();
    }
    sprites.commands.insert_resource(ClearColor(colour(palette[BACKGROUND])));
    let visible_cells = || raster.shades.iter().filter(|&&shade| shade != BACKGROUND).count();
    if palette.draws_squares(viewport) && viewport.scale >= LEAST_SPRITE_PIXELS && visible_cells() <= MOST_CELL_SPRITES
    {
        sprites.show_cells(&raster, &palette, &options);
    } else {
        sprites.show_sheet(Texture::new(&raster, viewport, &palette, look.grid_lines), &options);
    }
}

fn colour([red, green, blue]: Rgb) -> Color {
    Color::srgb_u8(red, green, blue)
}

impl DrawOptions {
    /// Stretches a unit sprite between two corners on the screen. Bevy's camera stays at the origin.
    fn covering(&self, corners: [[f64; 2]; 2]) -> Transform {
        let [width, height] = self.viewport.size;
        let [from, to] =
            corners.map(|[x, y]| (DVec2::new(x - width / 2.0, height / 2.0 - y) / self.window_scale).as_vec2());
        Transform::from_translation(from.midpoint(to).extend(0.0)).with_scale((to - from).abs().extend(1.0))
    }
}

impl Sprites<'_, '_> {
    fn show_cells(&mut self, raster: &Raster, palette: &Palette, options: &DrawOptions) {
        let mut shown = 0;
        for (index, &shade) in raster.shades.iter().enumerate() {
            if shade == BACKGROUND {
                continue;
            }
            let (x, y) = raster.cell_of(index % raster.columns, index / raster.columns);
            let corner = options.viewport.screen_from_cell((x, y));
            let far_corner = corner.map(|edge| edge + options.viewport.scale);
            let placed = options.covering([corner.map(f64::round), far_corner.map(f64::round)]);
            let position = (x as i64, y as i64);
            let color = colour(palette[shade]);
            match self.pool.entities.get(shown).and_then(|&entity| self.cells.get_mut(entity).ok()) {
                Some((mut cell, (mut sprite, mut transform, mut visibility))) => {
                    cell.position = position;
                    sprite.color = color;
                    *transform = placed;
                    visibility.set_if_neq(Visibility::Inherited);
                }
                None => {
                    let spawned =
                        self.commands.spawn((Cell { position }, Sprite::from_color(color, Vec2::ONE), placed));
                    self.pool.entities.push(spawned.id());
                }
            }
            shown += 1;
        }
        self.hide_cells_from(shown);
        let (_, _, visibility) = &mut *self.sheet;
        visibility.set_if_neq(Visibility::Hidden);
    }

    fn hide_cells_from(&mut self, shown: usize) {
        for &entity in self.pool.entities.get(shown..self.pool.in_use).unwrap_or_default() {
            if let Ok((_, (_, _, mut visibility))) = self.cells.get_mut(entity) {
                *visibility = Visibility::Hidden;
            }
        }
        self.pool.in_use = shown;
    }

    fn show_sheet(&mut self, texture: Texture, options: &DrawOptions) {
        self.hide_cells_from(0);
        let Texture { rgba, size: [width, height], corners, crisp } = texture;
        let size = Extent3d { width, height, depth_or_array_layers: 1 };
        let format = TextureFormat::Rgba8UnormSrgb;
        let mut image = Image::new(size, TextureDimension::D2, rgba, format, RenderAssetUsages::default());
        image.sampler = if crisp { ImageSampler::nearest() } else { ImageSampler::linear() };
        let (sprite, transform, visibility) = &mut *self.sheet;
        **transform = options.covering(corners);
        visibility.set_if_neq(Visibility::Inherited);
        if let Some(mut shown) = self.images.get_mut(&sprite.image) {
            *shown = image;
        }
    }
}
