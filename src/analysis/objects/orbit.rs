//! One period of an object, phase by phase.

use super::shape::{Cell, Shape, bounds, placed, shifted, sorted};
use crate::support::geometry::{Position, Rect};

/// The phases of something that comes back, perhaps in another place.
pub(crate) struct Orbit {
    pub phases: Vec<Shape>,
    pub displacement: Position,
    /// The generation of the first phase, of which only the parity matters.
    pub generation: u64,
}

impl Orbit {
    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// In cells a generation, along each axis.
    pub fn velocity(&self) -> [f64; 2] {
        [self.displacement.0, self.displacement.1].map(|distance| distance as f64 / self.period() as f64)
    }

    /// The phase at any time, counted from the first, and how far it has been moved by then.
    pub fn phase_at(&self, time: i64) -> (&[Cell], Position) {
        let laps = time.div_euclid(self.period() as i64);
        let phase = time.rem_euclid(self.period() as i64);
        (&self.phases[phase as usize], (laps * self.displacement.0, laps * self.displacement.1))
    }

    /// The cells at any time.
    pub fn at(&self, time: i64) -> Shape {
        let (phase, offset) = self.phase_at(time);
        shifted(phase, offset)
    }

    /// Every cell that is occupied in some phase.
    pub fn envelope(&self) -> Shape {
        let mut cells = sorted(self.phases.iter().flatten().map(|cell| Cell::alive(cell.position())));
        cells.dedup();
        cells
    }

    /// A box that holds every phase as it moves on at the object's own even speed.
    pub fn moving_bounds(&self) -> Rect {
        let boxes = self.phases.iter().zip(0..).map(|(phase, time)| at_time_zero(bounds(phase), self.velocity(), time));
        boxes.reduce(Rect::union).expect("an orbit has a phase")
    }
}

/// The whole cells around where a box was at time zero, if it has been moving evenly.
pub(crate) fn at_time_zero(rect: Rect, velocity: [f64; 2], time: i64) -> Rect {
    let [dx, dy] = velocity.map(|speed| -speed * time as f64);
    placed(rect, (dx.floor() as i64, dy.floor() as i64)).union(placed(rect, (dx.ceil() as i64, dy.ceil() as i64)))
}
