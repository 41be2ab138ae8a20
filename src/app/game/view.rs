//! A document's view of its universe: smooth zooming and panning, fitting and following.

use std::collections::HashMap;

use bevy::math::DVec2;
use bevy::prelude::*;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::AppSet;
use super::document::{Active, Document};
use super::grid::Grid;
use crate::rule::Rule;
use crate::support::geometry::{Position, Rect};
use crate::view::theme::Rgb;
use crate::view::viewport::{Follower, Point, SCALES, Viewport};

/// The share of a zoom or a glide that is left after a second is e to the minus this.
const EASING: f64 = 16.0;
const FITTED_SHARE: f64 = 0.88;
/// In the window's logical pixels.
const EMPTY_BOARD_CELL: f64 = 16.0;
const FIRST_SIZE: [f64; 2] = [1280.0, 720.0];

pub fn plugin(app: &mut App) {
    app.init_resource::<Canvas>().add_systems(Update, (measure_window, move_view).chain().in_set(AppSet::Camera));
}

/// The part of the window that no panel covers, in physical pixels.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Canvas {
    pub corners: [[f64; 2]; 2],
    pub window_size: [f64; 2],
    /// Physical pixels for one of the window's logical ones.
    pub window_scale: f64,
    /// In logical pixels. Fitting a small pattern makes its cells no larger.
    pub largest_fitted_cell: f64,
    /// Whether the view jumps where it would glide.
    pub jumps: bool,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            corners: [[0.0; 2], FIRST_SIZE],
            window_size: FIRST_SIZE,
            window_scale: 1.0,
            largest_fitted_cell: 24.0,
            jumps: false,
        }
    }
}

impl Canvas {
    pub fn centre(&self) -> [f64; 2] {
        [0, 1].map(|axis| f64::midpoint(self.corners[0][axis], self.corners[1][axis]))
    }

    pub fn size(&self) -> [f64; 2] {
        [0, 1].map(|axis| (self.corners[1][axis] - self.corners[0][axis]).max(1.0))
    }

    pub fn contains(&self, pixel: [f64; 2]) -> bool {
        (0..2).all(|axis| (self.corners[0][axis]..self.corners[1][axis]).contains(&pixel[axis]))
    }

    pub fn cells(&self, viewport: &Viewport) -> Rect {
        Rect::spanning(viewport.cell_from_screen(self.corners[0]), viewport.cell_from_screen(self.corners[1]))
    }

    pub fn central_cell(&self, viewport: &Viewport) -> Position {
        viewport.cell_from_screen(self.centre())
    }

    /// Stretches a unit sprite between two corners on the screen.
    pub fn covering(&self, corners: [[f64; 2]; 2]) -> Transform {
        let [width, height] = self.window_size;
        let [from, to] =
            corners.map(|[x, y]| (DVec2::new(x - width / 2.0, height / 2.0 - y) / self.window_scale).as_vec2());
        Transform::from_translation(from.midpoint(to).extend(0.0)).with_scale((to - from).abs().extend(1.0))
    }

    /// The interface is enlarged no further than leaves it room for its controls.
    pub fn largest_interface_scale(&self) -> f32 {
        let [width, height] = self.window_size.map(|side| (side / self.window_scale) as f32);
        let room = (width.min(height) / 440.0).min(width.max(height) / 640.0).max(1.0);
        // In steps, so that resizing the window does not rasterise the fonts anew in every frame.
        (room * 20.0 + 0.01).floor() / 20.0
    }

    /// The side of a cell in the window's logical pixels.
    pub fn cell_size(&self, viewport: &Viewport) -> f64 {
        viewport.scale / self.window_scale
    }
}

/// An area that the view keeps in the middle of the canvas.
#[derive(Clone, Copy)]
pub struct Framing {
    pub area: Rect,
    /// In logical pixels. `None` makes the area fill the canvas.
    pub cell_size: Option<f64>,
}

impl Framing {
    /// A cell in the middle, with so many logical pixels for its side.
    pub fn on_cell(cell: Position, cell_size: f64) -> Self {
        Self { area: Rect::spanning(cell, cell), cell_size: Some(cell_size) }
    }

    /// With no area, a comfortable board to draw on.
    pub fn fitting(area: Option<Rect>) -> Self {
        match area {
            Some(area) => Self { area, cell_size: None },
            None => Self { area: Rect::centred(2, 2), cell_size: Some(EMPTY_BOARD_CELL) },
        }
    }
}

/// On a document whose view flies along with a selected object, at whatever zoom it has.
#[derive(Component)]
pub struct Tracking {
    /// In cells a generation.
    pub velocity: [f64; 2],
    /// The generation that the view has come to, and that of the timeline's start.
    pub generation: BigUint,
    pub start: BigUint,
    pub pattern_id: u64,
}

/// A view as it is kept between starts.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredView {
    centre: Point,
    scale: f64,
    origin: Position,
    /// The corners of its area, and its cell size.
    framing: Option<([Position; 2], Option<f64>)>,
    follows: bool,
}

/// Where a document is looked at from. All lengths are in physical pixels.
#[derive(Component)]
pub struct View {
    pub viewport: Viewport,
    /// The cell that coordinates are shown from.
    pub origin: Position,
    /// A colour for each state, which a script has chosen for this pattern under this rule.
    pub state_colours: Option<(Rule, Vec<Rgb>)>,
    /// The pattern has asked for grid lines, whatever the setting.
    pub has_grid_lines: bool,
    /// Holds until the user moves the view.
    framing: Option<Framing>,
    /// The logarithm of the zoom that is still to come.
    zoom_left: f64,
    zoom_anchor: [f64; 2],
    glide_left: [f64; 2],
    follower: Option<Follower>,
    is_catching_up: bool,
    /// The pattern that this is a view of, and how those that undo and redo can bring back were last seen.
    pattern_id: u64,
    other_patterns: HashMap<u64, (Viewport, Option<Framing>)>,
}

impl View {
    pub fn new(framing: Framing, pattern_id: u64) -> Self {
        Self {
            viewport: Viewport::new(FIRST_SIZE, 12.0, &Rule::default()),
            origin: (0, 0),
            state_colours: None,
            has_grid_lines: false,
            framing: Some(framing),
            zoom_left: 0.0,
            zoom_anchor: [0.0; 2],
            glide_left: [0.0; 2],
            follower: None,
            is_catching_up: false,
            pattern_id,
            other_patterns: HashMap::new(),
        }
    }

    pub fn duplicate(&self) -> Self {
        let copy = Self::new(Framing::fitting(None), self.pattern_id);
        Self { viewport: self.viewport, origin: self.origin, framing: self.framing, ..copy }
    }

    pub fn stored(&self) -> StoredView {
        let framing =
            self.framing.map(|Framing { area, cell_size }| ([area.corner(), (area.right, area.bottom)], cell_size));
        let Viewport { centre, scale, .. } = self.viewport;
        StoredView { centre, scale, origin: self.origin, framing, follows: self.is_following() }
    }

    pub fn restore(&mut self, stored: &StoredView, rule: &Rule) {
        self.viewport = Viewport::new(FIRST_SIZE, stored.scale.clamp(SCALES.0, SCALES.1), rule);
        self.viewport.centre = stored.centre;
        self.origin = stored.origin;
        self.framing =
            stored.framing.map(|([near, far], cell_size)| Framing { area: Rect::spanning(near, far), cell_size });
        self.set_following(stored.follows);
    }

    pub fn frame(&mut self, framing: Framing) {
        self.framing = Some(framing);
        self.come_to_rest();
    }

    fn come_to_rest(&mut self) {
        self.zoom_left = 0.0;
        self.glide_left = [0.0; 2];
        if self.follower.is_some() {
            self.follower = Some(Follower::default());
        }
    }

    /// Remembers how the present pattern is seen, and goes back to how another was, if that is known.
    pub fn turn_to_pattern(&mut self, pattern_id: u64) {
        if pattern_id == self.pattern_id {
            return;
        }
        self.other_patterns.insert(self.pattern_id, (self.viewport, self.framing));
        self.pattern_id = pattern_id;
        self.state_colours = None;
        if let Some((viewport, framing)) = self.other_patterns.remove(&pattern_id) {
            self.viewport = viewport;
            self.framing = framing;
            self.come_to_rest();
        }
    }

    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.framing = None;
        self.follower = None;
        self.viewport.pan(pixels);
    }

    /// Pans smoothly.
    pub fn glide(&mut self, pixels: [f64; 2]) {
        self.pan([0.0; 2]);
        self.glide_left = [0, 1].map(|axis| self.glide_left[axis] + pixels[axis]);
    }

    /// Zooms smoothly about a pixel.
    pub fn zoom(&mut self, factor: f64, anchor: [f64; 2]) {
        self.framing = None;
        self.zoom_left += factor.ln();
        self.zoom_anchor = anchor;
    }

    /// Zooms smoothly to so many pixels for a cell.
    pub fn zoom_to(&mut self, scale: f64, anchor: [f64; 2]) {
        self.zoom_left = 0.0;
        self.zoom(scale / self.viewport.scale, anchor);
    }

    /// Moves the view along with something that has flown so many cells.
    pub fn track(&mut self, cells: [f64; 2]) {
        self.framing = None;
        self.viewport.centre = self.viewport.centre.plus(cells);
    }

    pub fn is_following(&self) -> bool {
        self.follower.is_some()
    }

    pub fn set_following(&mut self, following: bool) {
        self.follower = following.then(Follower::default);
    }

    pub fn is_moving(&self) -> bool {
        self.zoom_left != 0.0 || self.glide_left != [0.0; 2] || self.is_catching_up
    }

    fn ease(&mut self, seconds: f64, jumps: bool) {
        // After an idle spell the first frame is long, and would swallow the whole movement.
        let share = if jumps { 1.0 } else { 1.0 - (-EASING * seconds.min(0.04)).exp() };
        let part = |left: f64, negligible: f64| if left.abs() < negligible { left } else { left * share };
        if self.zoom_left != 0.0 {
            let zoom = part(self.zoom_left, 0.004);
            self.viewport.zoom_about(self.zoom_anchor, zoom.exp());
            self.zoom_left -= zoom;
        }
        let glide = self.glide_left.map(|left| part(left, 0.5));
        self.viewport.pan(glide);
        self.glide_left = [0, 1].map(|axis| self.glide_left[axis] - glide[axis]);
    }

    fn keep_framed(&mut self, canvas: &Canvas) {
        let Some(Framing { area, cell_size }) = self.framing else { return };
        let room = canvas.size().map(|side| side * FITTED_SHARE);
        let fitting = self.viewport.scale_to_fit(area, room).min(canvas.largest_fitted_cell * canvas.window_scale);
        self.viewport.scale = match cell_size {
            Some(size) => (size * canvas.window_scale).clamp(SCALES.0, SCALES.1),
            // Whole pixels make all cells alike.
            None if fitting > 4.0 => fitting.floor(),
            None => fitting,
        };
        self.viewport.place(area, canvas.centre());
    }

    fn follow(&mut self, grid: &Grid, canvas: &Canvas, seconds: f64) {
        self.is_catching_up = false;
        if let Some(follower) = &mut self.follower
            && let Some(bounds) = grid.front.pattern.bounds()
        {
            self.is_catching_up = follower.update(&mut self.viewport, bounds, canvas.centre(), canvas.size(), seconds);
            self.framing = None;
        }
    }
}

fn measure_window(window: Single<&Window>, mut canvas: ResMut<Canvas>) {
    let window_size = [window.physical_width().max(1).into(), window.physical_height().max(1).into()];
    let measured = Canvas { window_size, window_scale: window.scale_factor().into(), ..*canvas };
    canvas.set_if_neq(measured);
}

fn move_view(
    time: Res<Time>,
    canvas: Res<Canvas>,
    grid: Res<Grid>,
    shown: Single<(&Document, &mut View), With<Active>>,
) {
    let (document, mut view) = shown.into_inner();
    view.turn_to_pattern(document.pattern_id());
    view.viewport.size = canvas.window_size;
    view.viewport.adapt_to(&grid.front.pattern.rule);
    view.ease(time.delta_secs_f64(), canvas.jumps);
    view.keep_framed(&canvas);
    view.follow(&grid, &canvas, time.delta_secs_f64());
}
