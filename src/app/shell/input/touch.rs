//! Fingers on the board: one uses the tool, and two pan and zoom.

use bevy::input::touch::TouchPhase;
use bevy::math::DVec2;
use bevy::window::WindowEvent;

use super::pointer::Board;
use crate::app::shell::prelude::*;

/// In logical pixels. A finger that has moved less may yet be the first of two, so it has drawn nothing.
const TAP_SLACK: f64 = 10.0;

/// The two fingers of a pinch land up to this long apart, and the first may be moving by then.
const PINCH_DELAY: Duration = Duration::from_millis(250);

/// A finger that came down on the board.
#[derive(Clone, Copy)]
struct Finger {
    id: u64,
    pixel: DVec2,
}

/// What the fingers are doing.
#[derive(Clone, Copy, Default)]
enum Role {
    #[default]
    None,
    Undecided {
        since: Duration,
    },
    UsingTool,
    /// Moves floating cells, which land when the finger lifts.
    Carrying,
    /// Lasts until the last finger has lifted.
    MovingView,
}

/// The fingers that are down, in the order in which they came.
#[derive(Default)]
pub struct Fingers {
    down: Vec<Finger>,
    role: Role,
    /// Where an undecided finger has been.
    path: Vec<DVec2>,
}

const PRESS: Gesture = Gesture::Press { button: MouseButton::Left, shift: false, command: false };
const RELEASE: Gesture = Gesture::Release(MouseButton::Left);

fn move_to(pixel: DVec2) -> Gesture {
    Gesture::Move { pixel: pixel.to_array(), is_on_board: true }
}

impl Fingers {
    fn land(&mut self, finger: Finger, is_floating: bool, now: Duration) -> Vec<Gesture> {
        self.path = vec![finger.pixel];
        self.down.push(finger);
        let earlier_role = self.role;
        self.role = match earlier_role {
            Role::None if is_floating => Role::Carrying,
            Role::None => Role::Undecided { since: now },
            _ => Role::MovingView,
        };
        match earlier_role {
            Role::UsingTool => vec![RELEASE, Gesture::Leave],
            _ => Vec::new(),
        }
    }

    fn slide(&mut self, pixel: DVec2) -> Vec<Gesture> {
        match self.role {
            Role::Undecided { .. } => self.path.push(pixel),
            Role::UsingTool | Role::Carrying => return vec![move_to(pixel)],
            _ => {}
        }
        Vec::new()
    }

    fn has_strayed(&self, slack: f64) -> bool {
        self.path.iter().any(|pixel| pixel.distance(self.path[0]) >= slack)
    }

    /// The press of an undecided finger, and its way since if that is more than a wobble.
    fn stroke(&self, slack: f64) -> Vec<Gesture> {
        let way = self.path[1..].iter().filter(|_| self.has_strayed(slack)).map(|&pixel| move_to(pixel));
        [move_to(self.path[0]), PRESS].into_iter().chain(way).collect()
    }

    /// A finger that has moved, and has stayed alone for long enough, is using the tool.
    fn decide(&mut self, slack: f64, now: Duration) -> Vec<Gesture> {
        match self.role {
            Role::Undecided { since } if now - since >= PINCH_DELAY && self.has_strayed(slack) => {
                self.role = Role::UsingTool;
                self.stroke(slack)
            }
            _ => Vec::new(),
        }
    }

    /// A touch that the system has cancelled taps nothing.
    fn lift(&mut self, index: usize, is_cancelled: bool, slack: f64) -> Vec<Gesture> {
        let finger = self.down.remove(index);
        if !self.down.is_empty() {
            return Vec::new();
        }
        let mut gestures = match std::mem::take(&mut self.role) {
            Role::UsingTool => vec![RELEASE],
            Role::Undecided { .. } if !is_cancelled => [self.stroke(slack), vec![RELEASE]].concat(),
            Role::Carrying if !is_cancelled => vec![move_to(finger.pixel), PRESS, RELEASE],
            _ => Vec::new(),
        };
        gestures.push(Gesture::Leave);
        gestures
    }

    /// The point between the first two fingers, and how far apart they are.
    fn span(&self) -> Option<(DVec2, f64)> {
        let [first, second, ..] = self.down[..] else { return None };
        Some((first.pixel.midpoint(second.pixel), first.pixel.distance(second.pixel).max(1.0)))
    }

    /// Moves a finger, and the cells under two fingers with them.
    fn move_finger(&mut self, index: usize, pixel: DVec2) -> Option<ViewCommand> {
        let before = self.span();
        self.down[index].pixel = pixel;
        let (earlier_middle, earlier_width) = before?;
        let (middle, width) = self.span()?;
        Some(ViewCommand::Pinch {
            from: earlier_middle.to_array(),
            to: middle.to_array(),
            factor: width / earlier_width,
        })
    }
}

pub fn read_touches(
    mut events: MessageReader<WindowEvent>,
    mut board: Board,
    document: Single<&Document, With<Active>>,
    (time, mut wake): (Res<Time<Real>>, ResMut<Wake>),
    mut fingers: Local<Fingers>,
    mut gestures: MessageWriter<Gesture>,
    mut sender: Sender,
) {
    let scale = board.canvas.window_scale;
    let slack = TAP_SLACK * scale;
    for event in events.read() {
        let &WindowEvent::TouchInput(TouchInput { id, phase, position, .. }) = event else { continue };
        let pixel = position.as_dvec2() * scale;
        let index = fingers.down.iter().position(|finger| finger.id == id);
        let made = match (phase, index) {
            (TouchPhase::Started, None) if !fingers.down.is_empty() || board.has(pixel.to_array()) => {
                fingers.land(Finger { id, pixel }, document.floating().is_some(), time.elapsed())
            }
            (TouchPhase::Moved, Some(index)) => {
                if let Some(pinch) = fingers.move_finger(index, pixel) {
                    sender.send(pinch);
                }
                fingers.slide(pixel)
            }
            (TouchPhase::Ended, Some(index)) => fingers.lift(index, false, slack),
            (TouchPhase::Canceled, Some(index)) => fingers.lift(index, true, slack),
            _ => continue,
        };
        gestures.write_batch(made);
    }
    gestures.write_batch(fingers.decide(slack, time.elapsed()));
    if let Role::Undecided { .. } = fingers.role {
        wake.within(Wake::POLLING);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;
    use TouchPhase::{Canceled, Ended, Moved, Started};

    #[test]
    fn one_finger_taps_and_strokes_with_the_tool() {
        let mut app = Harness::with("o!");
        let tapped = app.pixel_of((0, 3));
        app.touch(1, Started, tapped);
        app.touch(1, Moved, tapped + vec2(2.0, 1.0));
        app.touch(1, Ended, tapped);
        assert_eq!(app.front().cells.state_at((0, 3)), 1);

        let from = app.pixel_of((2, -2));
        let to = app.pixel_of((5, -2));
        app.touch(2, Started, from);
        app.touch(2, Moved, to);
        app.touch(2, Ended, to);
        assert_eq!(app.front().population(), 6);

        let palm = app.pixel_of((-3, -3));
        app.touch(3, Started, palm);
        app.touch(3, Canceled, palm);
        assert_eq!(app.front().population(), 6);
    }

    #[test]
    fn two_fingers_keep_their_cells_under_them_and_draw_nothing() {
        let mut app = Harness::with("o!");
        let scale = app.viewport().scale;
        let left = app.pixel_of((-2, 0));
        let right = app.pixel_of((2, 0));
        let new_left = left + vec2(-4.0 * scale as f32, 60.0);
        let new_right = right + vec2(0.0, 60.0);
        app.touch(1, Started, left + vec2(40.0, 0.0));
        app.touch(1, Moved, left);
        app.touch(2, Started, right);
        app.touch(1, Moved, new_left);
        app.touch(2, Moved, new_right);
        app.touch(2, Ended, new_right);
        app.touch(1, Moved, left);
        app.touch(1, Ended, left);
        assert!((app.viewport().scale / scale - 2.0).abs() < 1e-6);
        assert!(app.pixel_of((-2, 0)).distance(new_left) < 0.1);
        assert_eq!(app.front().population(), 1);
    }
}
