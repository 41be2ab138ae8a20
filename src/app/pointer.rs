//! The mouse on the universe: panning, zooming, drawing, selecting and carrying cells.
//!
//! Every event of a frame is looked at, so a fast stroke keeps its shape. Who owns a drag is decided when its
//! button goes down, so nothing that starts on the overlay reaches the cells.

use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::{EguiContext, egui};

use super::AppSet;
use super::desk::Desk;
use crate::analysis::object_at::object_at;
use crate::editor::selection::PasteMode;
use crate::error::{Error, Result};
use crate::geometry::{Position, Rect};
use crate::pattern::Pattern;

const ZOOM_PER_NOTCH: f64 = 1.3;
const PIXELS_PER_NOTCH: f64 = 50.0;
/// With smaller cells than this many pixels, a stroke could not be aimed and could be of any length.
const LEAST_DRAWING_SCALE: f64 = 0.25;
/// A press that moves fewer pixels than this is a click.
const CLICK_SLACK: f64 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Tools { state: 1, ..default() }).add_systems(Update, obey_pointer.in_set(AppSet::Input));
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Draw,
    Erase,
    Select,
    Pan,
}

#[derive(Clone, Copy)]
enum Drag {
    Pan,
    Stroke {
        state: u8,
        last: Position,
    },
    /// A press of the select tool that has not yet moved.
    Pressed {
        pixel: [f64; 2],
        cell: Position,
        copy: bool,
    },
    Rubber {
        anchor: Position,
    },
    Carry,
}

#[derive(Resource, Default)]
pub(super) struct Tools {
    pub tool: Tool,
    /// The state that the draw tool draws.
    pub state: u8,
    pub paste_mode: PasteMode,
    pub teaching: bool,
    /// The cell under the pointer, if that is on the universe.
    pub hovered: Option<Position>,
    pixel: [f64; 2],
    is_over_canvas: bool,
    drag: Option<(MouseButton, Drag)>,
    /// The cell by which floating cells are held. They move as far as the pointer does, so a nudge stays.
    grip: Option<Position>,
}

impl Tools {
    pub fn let_go(&mut self) {
        (self.drag, self.grip) = (None, None);
    }

    pub fn is_panning(&self) -> bool {
        matches!(self.drag, Some((_, Drag::Pan)))
    }
}

/// The cells from one to another, each touching the last.
pub(super) fn line((x, y): Position, (to_x, to_y): Position) -> impl Iterator<Item = Position> {
    let (dx, dy) = (to_x - x, to_y - y);
    let steps = dx.abs().max(dy.abs()).max(1);
    let along = move |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
    (0..=steps).map(move |step| (x + along(dx, step), y + along(dy, step)))
}

pub(super) fn obey_pointer(
    mut events: MessageReader<WindowEvent>,
    keys: Res<ButtonInput<KeyCode>>,
    mut egui: Single<&mut EguiContext>,
    mut desk: Desk,
) {
    let context = egui.get_mut();
    let pixels_per_point = f64::from(context.pixels_per_point());
    let is_over_canvas = |desk: &Desk, pixel: [f64; 2]| {
        let point = egui::pos2((pixel[0] / pixels_per_point) as f32, (pixel[1] / pixels_per_point) as f32);
        let is_within = |axis: usize| (desk.view.canvas[0][axis]..desk.view.canvas[1][axis]).contains(&pixel[axis]);
        let is_covered = context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background);
        is_within(0) && is_within(1) && !is_covered && !context.any_popup_open() && desk.overlay.dialog.is_none()
    };
    for event in events.read() {
        let about = is_over_canvas(&desk, desk.tools.pixel).then_some(desk.tools.pixel);
        match event {
            WindowEvent::CursorMoved(moved) => {
                let pixel = (moved.position * desk.view.window_scale).to_array().map(f64::from);
                desk.tools.is_over_canvas = is_over_canvas(&desk, pixel);
                desk.attempt(|desk| desk.pointer_moved(pixel));
            }
            WindowEvent::MouseButtonInput(input) if !input.state.is_pressed() => {
                desk.attempt(|desk| desk.released(input.button))
            }
            WindowEvent::MouseButtonInput(input) if about.is_some() => {
                desk.attempt(|desk| desk.pressed(input.button, &keys))
            }
            WindowEvent::MouseWheel(wheel) if about.is_some() => {
                let notches =
                    f64::from(wheel.y) / if wheel.unit == MouseScrollUnit::Pixel { PIXELS_PER_NOTCH } else { 1.0 };
                desk.view.zoom(ZOOM_PER_NOTCH.powf(notches), about);
            }
            WindowEvent::PinchGesture(pinch) if about.is_some() => desk.view.zoom(f64::from(pinch.0).exp(), about),
            WindowEvent::CursorLeft(_) => desk.tools.is_over_canvas = false,
            _ => {}
        }
    }
    desk.tools.hovered = desk.tools.is_over_canvas.then(|| desk.cell_under_pointer());
}

impl Desk<'_> {
    fn cell_under_pointer(&self) -> Position {
        self.view.viewport.cell_from_screen(self.tools.pixel)
    }

    fn pressed(&mut self, button: MouseButton, keys: &ButtonInput<KeyCode>) -> Result<()> {
        use KeyCode::*;
        let copy = keys.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight, AltLeft]);
        let shift = keys.any_pressed([ShiftLeft, ShiftRight]);
        let cell = self.cell_under_pointer();
        let drag = match self.tools.tool {
            _ if self.tools.drag.is_some() => return Ok(()),
            _ if button != MouseButton::Left => Drag::Pan,
            _ if self.editor.floating().is_some() => return self.land(),
            Tool::Pan => Drag::Pan,
            Tool::Select => Drag::Pressed { pixel: self.tools.pixel, cell, copy },
            _ if self.view.viewport.scale < LEAST_DRAWING_SCALE => return Err(Error::invalid("Zoom in to draw.")),
            tool => {
                let state = self.tools.state.min((self.editor.pattern().rule.states() - 1) as u8);
                // As in Golly, starting on a cell that is already drawn erases. A running pattern would make that a lottery.
                let is_drawn = !self.editor.is_running() && self.editor.pattern().cells.state_at(cell) == state;
                let state = if tool == Tool::Erase || shift || is_drawn { 0 } else { state };
                self.editor.end_gesture();
                self.editor.paint([cell], state);
                Drag::Stroke { state, last: cell }
            }
        };
        self.tools.drag = Some((button, drag));
        Ok(())
    }

    fn pointer_moved(&mut self, pixel: [f64; 2]) -> Result<()> {
        let before = std::mem::replace(&mut self.tools.pixel, pixel);
        let cell = self.cell_under_pointer();
        let Some((button, drag)) = self.tools.drag else {
            return if self.tools.is_over_canvas { self.carry_to(cell) } else { Ok(()) };
        };
        match drag {
            Drag::Pan => self.view.pan([0, 1].map(|axis| pixel[axis] - before[axis])),
            Drag::Stroke { state, last } => {
                // The view may have jumped under the pointer, and a stroke does not follow it there.
                let is_in_reach = self.view.viewport.scale >= LEAST_DRAWING_SCALE
                    && self.view.viewport.visible_cells().grown(4096).contains(last);
                self.editor.paint(line(if is_in_reach { last } else { cell }, cell), state);
                self.tools.drag = Some((button, Drag::Stroke { state, last: cell }));
            }
            Drag::Pressed { pixel: start, .. } if (pixel[0] - start[0]).hypot(pixel[1] - start[1]) < CLICK_SLACK => {}
            Drag::Pressed { cell: anchor, copy, .. } => {
                let carries = self.editor.selection().is_some_and(|selection| selection.contains(anchor));
                self.tools.drag = Some((button, if carries { Drag::Carry } else { Drag::Rubber { anchor } }));
                if carries {
                    self.editor.lift(copy)?;
                    self.tools.grip = Some(anchor);
                }
                return self.pointer_moved(pixel);
            }
            Drag::Rubber { anchor } => self.editor.select(Some(Rect::spanning(anchor, cell))),
            Drag::Carry => return self.carry_to(cell),
        }
        Ok(())
    }

    fn carry_to(&mut self, cell: Position) -> Result<()> {
        let Some(floating) = self.editor.floating() else { return Ok(()) };
        let from = self.tools.grip.replace(cell).unwrap_or(floating.area.centre());
        if from == cell {
            Ok(())
        } else {
            self.editor.nudge(i128::from(cell.0) - i128::from(from.0), i128::from(cell.1) - i128::from(from.1))
        }
    }

    fn released(&mut self, button: MouseButton) -> Result<()> {
        match self.tools.drag.take_if(|(held, _)| *held == button).map(|(_, drag)| drag) {
            Some(Drag::Stroke { .. }) => self.editor.end_gesture(),
            Some(Drag::Carry) => return self.land(),
            Some(Drag::Pressed { cell, .. }) => {
                let object = object_at(self.editor.pattern(), cell);
                self.editor.select(object);
            }
            _ => {}
        }
        Ok(())
    }

    /// Floats a pattern under the pointer, or in the middle of the view until the pointer comes.
    pub fn paste(&mut self, pattern: &Pattern) -> Result<()> {
        self.tools.grip = self.tools.hovered;
        let at = self.tools.hovered.unwrap_or(self.view.central_cell());
        self.editor.paste(pattern, at)
    }

    pub fn land(&mut self) -> Result<()> {
        let mode = self.tools.paste_mode;
        self.editor.land(mode)?;
        self.tools.let_go();
        Ok(())
    }

    pub fn next_paste_mode(&mut self) {
        self.tools.paste_mode = self.tools.paste_mode.next();
        if self.editor.floating().is_none() {
            self.inform(format!("Paste mode: {:?}", self.tools.paste_mode));
        }
    }
}
