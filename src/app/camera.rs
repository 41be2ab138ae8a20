//! The view of the universe: smooth zooming and panning, fitting and following.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;

use super::AppSet;
use super::grid::Grid;
use crate::geometry::{Position, Rect};
use crate::rule::Rule;
use crate::view::follow::Follower;
use crate::view::viewport::Viewport;

/// The share of a zoom or a glide that is left after a second is e to the minus this.
const EASING: f64 = 16.0;
const FITTED_SHARE: f64 = 0.88;
/// In the window's logical pixels.
const LARGEST_FITTED_CELL: f64 = 24.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_camera).add_systems(Update, move_view.in_set(AppSet::Camera));
}

fn spawn_camera(mut commands: Commands) {
    // Cells are flat squares on whole pixels: smoothing and tone mapping would cost time and change nothing.
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
}

/// All lengths are in physical pixels.
#[derive(Resource)]
pub(super) struct View {
    pub viewport: Viewport,
    /// Physical pixels for one of the window's logical ones.
    pub window_scale: f32,
    /// The corners of the part of the window that no panel covers.
    pub canvas: [[f64; 2]; 2],
    /// Until the user moves the view, it holds this area in the canvas, at this scale if one is given.
    fitted: Option<(Rect, Option<f64>)>,
    /// The logarithm of the zoom that is still to come, and the pixel that it is about.
    zooming: (f64, [f64; 2]),
    gliding: [f64; 2],
    follower: Option<Follower>,
    is_catching_up: bool,
}

impl View {
    pub fn showing(area: Option<Rect>, scale: Option<f64>) -> Self {
        let size = [1280.0, 720.0];
        Self {
            viewport: Viewport::new(size, 12.0, &Rule::default()),
            window_scale: 1.0,
            canvas: [[0.0; 2], size],
            fitted: area.map(|area| (area, scale)),
            zooming: (0.0, [0.0; 2]),
            gliding: [0.0; 2],
            follower: None,
            is_catching_up: false,
        }
    }

    pub fn canvas_centre(&self) -> [f64; 2] {
        [0, 1].map(|axis| f64::midpoint(self.canvas[0][axis], self.canvas[1][axis]))
    }

    pub fn canvas_size(&self) -> [f64; 2] {
        [0, 1].map(|axis| (self.canvas[1][axis] - self.canvas[0][axis]).max(1.0))
    }

    pub fn canvas_cells(&self) -> Rect {
        Rect::spanning(self.viewport.cell_from_screen(self.canvas[0]), self.viewport.cell_from_screen(self.canvas[1]))
    }

    pub fn central_cell(&self) -> Position {
        self.viewport.cell_from_screen(self.canvas_centre())
    }

    /// The side of a cell in the window's logical pixels.
    pub fn cell_size(&self) -> f64 {
        self.viewport.scale / f64::from(self.window_scale)
    }

    pub fn fit(&mut self, area: Option<Rect>) {
        self.fitted = Some((area.unwrap_or(Rect::centred(48, 32)), None));
        (self.zooming.0, self.gliding) = (0.0, [0.0; 2]);
        self.follower = self.follower.take().map(|_| Follower::default());
    }

    pub fn pan(&mut self, pixels: [f64; 2]) {
        (self.fitted, self.follower) = (None, None);
        self.viewport.pan(pixels);
    }

    /// Pans smoothly by a share of the canvas.
    pub fn glide(&mut self, share: [f64; 2]) {
        self.pan([0.0; 2]);
        self.gliding = [0, 1].map(|axis| self.gliding[axis] + share[axis] * self.canvas_size()[axis]);
    }

    /// Zooms smoothly about a pixel, or about the middle.
    pub fn zoom(&mut self, factor: f64, about: Option<[f64; 2]>) {
        self.fitted = None;
        self.zooming = (self.zooming.0 + factor.ln(), about.unwrap_or(self.canvas_centre()));
    }

    pub fn is_following(&self) -> bool {
        self.follower.is_some()
    }

    pub fn toggle_following(&mut self) {
        self.follower = self.follower.is_none().then(Follower::default);
    }

    pub fn is_moving(&self) -> bool {
        self.zooming.0 != 0.0 || self.gliding != [0.0; 2] || self.is_catching_up
    }

    fn ease(&mut self, seconds: f64) {
        // After an idle spell the first frame is long, and would swallow the whole movement.
        let share = 1.0 - (-EASING * seconds.min(0.04)).exp();
        let part = |left: f64, negligible: f64| if left.abs() < negligible { left } else { left * share };
        let (zoom, glide) = (part(self.zooming.0, 0.004), self.gliding.map(|left| part(left, 0.5)));
        if zoom != 0.0 {
            self.viewport.zoom_about(self.zooming.1, zoom.exp());
        }
        self.viewport.pan(glide);
        (self.zooming.0, self.gliding) = (self.zooming.0 - zoom, [0, 1].map(|axis| self.gliding[axis] - glide[axis]));
    }
}

fn move_view(time: Res<Time>, window: Single<&Window>, grid: Res<Grid>, mut view: ResMut<View>) {
    let view = &mut *view;
    view.window_scale = window.scale_factor();
    view.viewport.size = [window.physical_width().max(1).into(), window.physical_height().max(1).into()];
    view.viewport.adapt_to(&grid.front.pattern.rule);
    view.ease(time.delta_secs_f64());
    let (centre, room, logical) = (view.canvas_centre(), view.canvas_size(), f64::from(view.window_scale));
    if let Some((area, scale)) = view.fitted {
        let fitting =
            view.viewport.scale_to_fit(area, room.map(|side| side * FITTED_SHARE)).min(LARGEST_FITTED_CELL * logical);
        view.viewport.scale =
            scale.map_or(if fitting > 4.0 { fitting.floor() } else { fitting }, |scale| scale * logical);
        view.viewport.place(area, centre);
    }
    view.is_catching_up = false;
    if let Some((follower, bounds)) =
        view.follower.as_mut().and_then(|follower| Some((follower, grid.front.pattern.bounds()?)))
    {
        view.is_catching_up = follower.update(&mut view.viewport, bounds, centre, room, time.delta_secs_f64());
        view.fitted = None;
    }
}
