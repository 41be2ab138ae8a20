//! Copies the front buffer onto the sprites. It is the only writer of their colours, and never asks an engine.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::AppSet;
use super::camera::View;
use super::cell::{Cell, CellPool, MOST_CELL_SPRITES, Sheet};
use super::grid::Grid;
use super::storage::settings::{Look, Preferences};
use crate::view::raster::{Effects, Raster};
use crate::view::theme::{BACKGROUND, FLOATING, Palette, Rgb};
use crate::view::viewport::Viewport;

/// Smaller samples than this are blended, since whole pixels would make them visibly uneven.
const LEAST_CRISP_PIXELS: f64 = 2.5;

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

/// All that the picture depends on.
type Scene = (Option<u64>, Viewport, Look);

fn render_sync(
    grid: Res<Grid>,
    view: Res<View>,
    preferences: Res<Preferences>,
    mut sprites: Sprites,
    mut drawn: Local<Option<Scene>>,
) {
    let (frame, viewport, look) = (&grid.front, &view.viewport, preferences.look());
    let scene = (frame.version, *viewport, look);
    if drawn.replace(scene) == Some(scene) {
        return;
    }
    let rule = &frame.pattern.rule;
    let effects = Effects { past: Some(&frame.past), ages: look.ages, trails: look.trails };
    let mut raster = Raster::of_view(&frame.pattern.cells, rule, viewport, effects);
    if let Some(floating) = &frame.floating {
        raster.cover(&Raster::of_view(floating, rule, viewport, Effects::default()), FLOATING);
    }
    let palette = look.theme.palette(rule);
    sprites.commands.insert_resource(ClearColor(colour(palette[BACKGROUND])));
    let visible_cells = || raster.shades.iter().filter(|&&shade| shade != BACKGROUND).count();
    if viewport.scale >= LEAST_CRISP_PIXELS && visible_cells() <= MOST_CELL_SPRITES {
        sprites.show_cells(&raster, &palette, &view);
    } else {
        sprites.show_sheet(&raster, &palette, &view);
    }
}

fn colour([red, green, blue]: Rgb) -> Color {
    Color::srgb_u8(red, green, blue)
}

/// Stretches a unit sprite between two corners on the screen. Bevy's camera stays at the origin.
fn covering(from: [f64; 2], to: [f64; 2], view: &View) -> Transform {
    let world = |[x, y]: [f64; 2]| {
        Vec2::new((x - view.viewport.size[0] / 2.0) as f32, (view.viewport.size[1] / 2.0 - y) as f32)
    };
    let (from, to) = (world(from) / view.window_scale, world(to) / view.window_scale);
    Transform::from_translation(from.midpoint(to).extend(0.0)).with_scale((to - from).abs().extend(1.0))
}

impl Sprites<'_, '_> {
    fn show_cells(&mut self, raster: &Raster, palette: &Palette, view: &View) {
        let mut shown = 0;
        for (index, &shade) in raster.shades.iter().enumerate().filter(|&(_, &shade)| shade != BACKGROUND) {
            let (x, y) = raster.cell_of(index % raster.columns, index / raster.columns);
            let corner = view.viewport.screen_from_cell((x, y));
            let transform =
                covering(corner.map(f64::round), corner.map(|edge| (edge + view.viewport.scale).round()), view);
            let (cell, sprite) =
                (Cell { position: (x as i64, y as i64) }, Sprite::from_color(colour(palette[shade]), Vec2::ONE));
            match self.pool.entities.get(shown).and_then(|&entity| self.cells.get_mut(entity).ok()) {
                Some((mut old_cell, (mut old_sprite, mut old_transform, mut visibility))) => {
                    (old_cell.position, old_sprite.color, *old_transform) = (cell.position, sprite.color, transform);
                    visibility.set_if_neq(Visibility::Inherited);
                }
                None => self.pool.entities.push(self.commands.spawn((cell, sprite, transform)).id()),
            }
            shown += 1;
        }
        self.hide_cells_from(shown);
        self.sheet.2.set_if_neq(Visibility::Hidden);
    }

    fn hide_cells_from(&mut self, shown: usize) {
        for &entity in self.pool.entities.get(shown..self.pool.in_use).unwrap_or_default() {
            if let Ok((_, (_, _, mut visibility))) = self.cells.get_mut(entity) {
                *visibility = Visibility::Hidden;
            }
        }
        self.pool.in_use = shown;
    }

    fn show_sheet(&mut self, raster: &Raster, palette: &Palette, view: &View) {
        self.hide_cells_from(0);
        // Offset rows take two texels for a sample, and each starts one texel further into its samples.
        let slanted = usize::from(view.viewport.is_hexagonal());
        let width =
            if slanted == 1 { (2 * raster.columns + 3).saturating_sub(raster.rows).max(2) } else { raster.columns };
        let colours = palette.0.map(|[red, green, blue]| [red, green, blue, 255]);
        let mut texels = Vec::with_capacity(width * raster.rows);
        for row in 0..raster.rows {
            let shades = raster.row(row);
            let shade = |texel: usize| shades.get((texel + row * slanted) >> slanted).copied().unwrap_or(BACKGROUND);
            texels.extend((0..width).map(|texel| colours[usize::from(shade(texel))]));
        }
        let size = Extent3d { width: width as u32, height: raster.rows as u32, depth_or_array_layers: 1 };
        let mut image = Image::new(
            size,
            TextureDimension::D2,
            texels.into_flattened(),
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        let side = raster.sample_pixels(&view.viewport);
        image.sampler = if side >= LEAST_CRISP_PIXELS { ImageSampler::nearest() } else { ImageSampler::linear() };

        let (sprite, transform, visibility) = &mut *self.sheet;
        let [left, top] = view.viewport.screen_from_cell(raster.origin);
        let far = [left + side * width as f64 / (1 + slanted) as f64, top + side * raster.rows as f64];
        **transform = covering([left, top], far, view);
        visibility.set_if_neq(Visibility::Inherited);
        if let Some(mut texture) = self.images.get_mut(&sprite.image) {
            *texture = image;
        }
    }
}
