//! Where a tab is looked at from, in the terms that scripts use.

use crate::support::geometry::{Position, Rect, clamped_coordinate};

/// A cell is 32 pixels wide at the most, as in Golly.
const MOST_MAGNIFICATION: i32 = 5;
const LEAST_MAGNIFICATION: i32 = -62;

/// The middle and the zoom of a view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub centre: Position,
    /// In pixels.
    pub cell_size: f64,
    /// The area that it was last told to take in, which a window can frame better than a power of two does.
    pub fitted: Option<Rect>,
    /// How often the script has moved it. What the window reports from before the last move is out of date.
    pub moves: u64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: (0, 0), cell_size: 16.0, fitted: None, moves: 0 }
    }
}

impl Camera {
    pub fn fitting(area: Option<Rect>, screen: [f64; 2]) -> Self {
        let mut camera = Self::default();
        camera.fit(area, screen);
        camera
    }

    /// The power of two of pixels that a cell takes, rounded down.
    pub(super) fn magnification(&self) -> i32 {
        (self.cell_size.log2().floor() as i32).min(MOST_MAGNIFICATION)
    }

    /// A script that puts back the magnification that it found leaves the user's own zoom as it was.
    pub(super) fn magnify(&mut self, magnification: i32) {
        if magnification != self.magnification() {
            self.cell_size = f64::from(magnification.clamp(LEAST_MAGNIFICATION, MOST_MAGNIFICATION)).exp2();
        }
        self.centre_on(self.centre);
    }

    /// Takes up the place and the zoom of another view.
    pub(super) fn follow(&mut self, other: Self) {
        *self = Self { moves: self.moves + 1, ..other };
    }

    pub(super) fn centre_on(&mut self, cell: Position) {
        self.centre = cell;
        self.fitted = None;
        self.moves += 1;
    }

    pub(super) fn fit(&mut self, area: Option<Rect>, screen: [f64; 2]) {
        let Some(area) = area else {
            *self = Self { moves: self.moves + 1, ..Self::default() };
            return;
        };
        let cell_size = (screen[0] / area.width() as f64).min(screen[1] / area.height() as f64);
        self.magnify(cell_size.log2().floor() as i32);
        self.cell_size = self.cell_size.min(cell_size);
        self.centre_on(area.centre());
        self.fitted = Some(area);
    }

    /// The cells that are wholly on the screen.
    pub(super) fn visible_area(&self, screen: [f64; 2]) -> Rect {
        let [width, height] = screen.map(|pixels| ((pixels / self.cell_size) as i128).max(1));
        let left = i128::from(self.centre.0) - width / 2;
        let top = i128::from(self.centre.1) - height / 2;
        let corner = |x, y| (clamped_coordinate(x), clamped_coordinate(y));
        Rect::spanning(corner(left, top), corner(left + width - 1, top + height - 1))
    }
}
