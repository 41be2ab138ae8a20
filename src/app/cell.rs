//! The sprites: one entity for each visible cell, or one textured sprite when those would be too many.

use bevy::prelude::*;

use crate::support::geometry::Position;

/// Past this many, sprites cost more than a texture as large as the window.
pub(super) const MOST_CELL_SPRITES: usize = 6000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CellPool>().add_systems(Startup, spawn_sheet);
}

/// A visible cell. The entity is reused for whichever cell needs one next.
#[derive(Component)]
pub(super) struct Cell {
    pub position: Position,
}

/// The `Cell` sprites that have been spawned, which are reused from frame to frame.
#[derive(Resource, Default)]
pub(super) struct CellPool {
    pub entities: Vec<Entity>,
    /// The first so many are showing, and the rest are hidden.
    pub in_use: usize,
}

/// The sprite whose texture holds all the cells in view.
#[derive(Component)]
pub(super) struct Sheet;

fn spawn_sheet(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let sprite = Sprite { image: images.add(Image::default()), custom_size: Some(Vec2::ONE), ..default() };
    commands.spawn((Sheet, sprite, Visibility::Hidden));
}
