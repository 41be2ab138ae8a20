//! What the left button does on the board, and where the pointer is.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::editor::drawing::{Brush, Figure, Mirror};
use crate::editor::selection::PasteMode;
use crate::support::geometry::Position;

/// What a press of the left button starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tool {
    Draw,
    Erase,
    Select,
    Pan,
    Line,
    Rectangle,
    Ellipse,
    Fill,
}

impl Tool {
    pub const ALL: [Self; 8] =
        [Self::Draw, Self::Erase, Self::Select, Self::Pan, Self::Line, Self::Rectangle, Self::Ellipse, Self::Fill];

    pub fn paints(self) -> bool {
        !matches!(self, Self::Select | Self::Pan)
    }
}

/// The tool in hand and its options, which all tabs share.
#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Tools {
    pub tool: Tool,
    /// The state that is drawn.
    pub state: u8,
    pub fills_shapes: bool,
    #[serde(skip)]
    pub mirror: Option<Mirror>,
    pub paste_mode: PasteMode,
}

impl Default for Tools {
    fn default() -> Self {
        Self { tool: Tool::Draw, state: 1, fills_shapes: false, mirror: None, paste_mode: PasteMode::default() }
    }
}

/// What the pointer is doing on the board.
#[derive(Resource, Default)]
pub(super) struct Pointer {
    /// The cell under it, if it is on the board.
    pub hovered: Option<Position>,
    /// The cell by which floating cells are held. They move as far as the pointer does, so a nudge stays.
    pub grip: Option<Position>,
    pub drag: Option<(MouseButton, Drag)>,
}

impl Pointer {
    pub fn let_go(&mut self) {
        self.drag = None;
        self.grip = None;
    }

    /// The shape that is being dragged out.
    pub fn sketch(&self) -> Option<(Figure, Brush)> {
        match self.drag {
            Some((_, Drag::Shape { figure, brush, .. })) => Some((figure, brush)),
            _ => None,
        }
    }
}

/// What a held button is doing.
#[derive(Clone, Copy)]
pub(super) enum Drag {
    Pan,
    /// A press of the draw tool on a cell that is drawn already. A click erases it, and a drag draws on from it.
    OnDrawnCell {
        pixel: [f64; 2],
        cell: Position,
        brush: Brush,
    },
    Stroke {
        brush: Brush,
        last: Position,
    },
    Shape {
        anchor: Position,
        figure: Figure,
        brush: Brush,
    },
    /// A press of the select tool that has not yet moved.
    Pressed {
        pixel: [f64; 2],
        cell: Position,
        copy: bool,
    },
    Marquee {
        anchor: Position,
    },
    Carry,
}
