//! A camera that keeps the pattern in view.

use super::viewport::{Point, Viewport};
use crate::support::geometry::Rect;

/// How quickly the camera answers, in radians a second. Slow enough to ignore the wobble of a ship's phases.
const STIFFNESS: f64 = 2.5;
/// The share of the room that the pattern may take before the camera backs away.
const FILL: f64 = 0.8;

/// A critically damped tracker with a velocity of its own, so that it does not trail a ship at a steady speed.
#[derive(Default)]
pub(crate) struct Follower {
    /// In cells a second.
    velocity: [f64; 2],
}

impl Follower {
    /// Moves towards having `bounds` at `pixel`, within `room` pixels. Says whether there is further to go.
    pub fn update(
        &mut self,
        viewport: &mut Viewport,
        bounds: Rect,
        pixel: [f64; 2],
        room: [f64; 2],
        seconds: f64,
    ) -> bool {
        let seconds = seconds.min(0.1);
        let roomy = viewport.scale_to_fit(bounds, room.map(|side| side * FILL));
        // It only ever backs away: going back in would pump with every period.
        let eased = viewport.scale * (roomy / viewport.scale).min(1.0).powf(1.0 - (-STIFFNESS * seconds).exp());
        viewport.zoom_about(pixel, eased.min(roomy / FILL) / viewport.scale);

        let mut goal = *viewport;
        goal.place(bounds, pixel);
        let error = self.step(goal.centre, &mut viewport.centre, seconds);
        // However fast the pattern is, it never leaves the view.
        let extent = viewport.footprint(bounds).1;
        let slack = [0, 1].map(|axis| ((room[axis] / viewport.scale - extent[axis]) / 2.0).max(0.0));
        viewport.centre = goal.centre.plus([0, 1].map(|axis| -error[axis].clamp(-slack[axis], slack[axis])));
        let is_moving = error.iter().chain(&self.velocity).any(|cells| cells.abs() * viewport.scale > 0.2);
        is_moving || viewport.scale > 1.002 * roomy
    }

    /// Gives the distance that is left.
    fn step(&mut self, goal: Point, centre: &mut Point, seconds: f64) -> [f64; 2] {
        let error = goal.minus(*centre);
        self.velocity = [0, 1].map(|axis| self.velocity[axis] + STIFFNESS * STIFFNESS * error[axis] * seconds);
        *centre = centre.plus([0, 1].map(|axis| (self.velocity[axis] + 2.0 * STIFFNESS * error[axis]) * seconds));
        goal.minus(*centre)
    }
}
