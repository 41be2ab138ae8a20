//! The board as a control that the keyboard can reach. A cursor then stands in for the pointer, with whatever tool is in
//! hand, and says what is under it.

use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{EventFilter, Id, Key, Modifiers};

use crate::analysis::fate::fates;
use crate::app::shell::prelude::*;
use crate::pattern::Cells;

const PLACE: &str = "cell_cursor";
const KEYS: &str = "Arrows move, Space clicks, Shift and arrows drag, Enter runs, Esc leaves.";
/// Of more cells than this, only the box is told.
const MOST_LISTED: u128 = 12;
const PRESS: Gesture = Gesture::Press { button: MouseButton::Left, shift: false, command: false };
const RELEASE: Gesture = Gesture::Release(MouseButton::Left);

actions! { now;
    CELL_CURSOR Edit 43 "Draw by keyboard" ["G"] => PanelCommand::Focus(PLACE);
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_part(Zone::Board, 5, show);
}

#[derive(Default)]
struct Cursor {
    cell: Position,
    /// Where the tools were last told that it is. `None` while the board does not have the keyboard.
    pixel: Option<[f64; 2]>,
    is_dragging: bool,
}

/// What the cursor looks at.
#[derive(SystemParam)]
struct Board<'w, 's> {
    view: Shown<'w, 's, &'static View>,
    canvas: Res<'w, Canvas>,
    grid: Res<'w, Grid>,
    lesson: Res<'w, Lesson>,
    keys: Res<'w, KeyQueue>,
}

impl Board<'_, '_> {
    fn pixel_of(&self, cell: Position) -> [f64; 2] {
        self.view.viewport.screen_from_cell(cell).map(|edge| edge + self.view.viewport.scale / 2.0)
    }

    fn named(&self, (x, y): Position) -> String {
        format!(
            "{}, {}",
            i128::from(x) - i128::from(self.view.origin.0),
            i128::from(y) - i128::from(self.view.origin.1)
        )
    }

    fn sentence_on(&self, cell: Position) -> String {
        let pattern = &self.grid.front.pattern;
        let state = match pattern.cells.state_at(cell) {
            0 => "empty".into(),
            1 if pattern.rule.states() == 2 => "alive".into(),
            state => format!("state {state}"),
        };
        let remarks = self.lesson.remarks.iter().filter(|(cells, _)| cells.state_at(cell) != 0);
        let remarks: String = remarks.map(|(_, remark)| format!(", {remark}")).collect();
        let fate = fates(pattern, Rect::spanning(cell, cell)).next().filter(|_| pattern.rule.life_like().is_some());
        let around =
            fate.map_or(String::new(), |(_, fate)| format!(" {}.", counted(fate.neighbours, "live neighbour")));
        format!("{}: {state}{remarks}.{around}", self.named(cell))
    }

    /// What a lesson has marked, for somebody who cannot see it.
    fn overview(&self) -> String {
        let places = |cells: &Cells| match cells.bounds() {
            Some(area) if cells.population() > MOST_LISTED => {
                format!("from {} to {}", self.named(area.corner()), self.named((area.right, area.bottom)))
            }
            _ => cells.iter().map(|(cell, _)| self.named(cell)).collect::<Vec<_>>().join("; "),
        };
        let marked = self.lesson.remarks.iter().filter(|(cells, _)| !cells.is_empty());
        marked
            .map(|(cells, remark)| format!("Cells that are {remark}: {}. ", places(cells)))
            .chain([KEYS.into()])
            .collect()
    }
}

fn show(
    InMut(ui): InMut<Ui>,
    board: Board,
    mut cursor: Local<Cursor>,
    mut gestures: MessageWriter<Gesture>,
    mut controls: Controls,
) {
    let canvas = ui.available_rect_before_wrap();
    let response = ui.interact(canvas, Id::new(PLACE), Sense::focusable_noninteractive());
    ui.ctx().accesskit_node_builder(response.id, |node| {
        node.set_role(Role::Application);
        node.set_label("Board");
        node.set_description(board.overview());
    });
    if controls.panels.wants_keyboard(PLACE) {
        response.request_focus();
    }
    let has_focus = ui.memory(|memory| memory.has_focus(response.id));
    let has_let_go = !has_focus || (!board.keys.held.shift && board.keys.is_empty());
    let takes = |modifiers, key| has_focus && ui.input_mut(|input| input.consume_key(modifiers, key));
    let mut made = Vec::new();
    let move_to = |cell| Gesture::Move { pixel: board.pixel_of(cell), is_on_board: true };
    if has_focus && cursor.pixel.is_none() {
        if !board.canvas.contains(board.pixel_of(cursor.cell)) {
            cursor.cell = board.canvas.central_cell(&board.view.viewport);
        }
        // The arrows need cells that can be told apart.
        if board.canvas.cell_size(&board.view.viewport) < 4.0 {
            controls.send(ViewCommand::Frame(Framing::on_cell(cursor.cell, 16.0)));
        }
    }
    for (key, (dx, dy)) in ARROWS {
        let drags = takes(Modifiers::SHIFT, key);
        if drags || takes(Modifiers::NONE, key) {
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            if drags != std::mem::replace(&mut cursor.is_dragging, drags) {
                made.extend([move_to(cursor.cell), if drags { PRESS } else { RELEASE }]);
            }
            let next = Rect::spanning(cursor.cell, cursor.cell).moved(dx.into(), dy.into());
            cursor.cell = next.map_or(cursor.cell, Rect::corner);
            made.push(move_to(cursor.cell));
            if !board.canvas.contains(board.pixel_of(cursor.cell)) {
                let cell_size = board.canvas.cell_size(&board.view.viewport);
                controls.send(ViewCommand::Frame(Framing::on_cell(cursor.cell, cell_size)));
            }
        }
    }
    if takes(Modifiers::NONE, Key::Space) {
        made.extend([move_to(cursor.cell), PRESS, RELEASE]);
    }
    if takes(Modifiers::NONE, Key::Enter) {
        controls.send(ToolCommand::LandOrRun);
    }
    if has_let_go && std::mem::take(&mut cursor.is_dragging) {
        made.push(RELEASE);
    }
    let pixel = has_focus.then(|| board.pixel_of(cursor.cell));
    if std::mem::replace(&mut cursor.pixel, pixel) != pixel {
        made.push(if has_focus { move_to(cursor.cell) } else { Gesture::Leave });
    }
    if gestures.write_batch(made).len() > 0 {
        ui.ctx().request_repaint();
    }
    if has_focus {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let stroke = Stroke::new(3.0, ui.visuals().strong_text_color());
        let painter = ui.painter().with_clip_rect(canvas);
        CellPainter { painter: &painter, ..CellPainter::new(ui, &board.view.viewport) }.cell(
            cursor.cell,
            Color32::TRANSPARENT,
            stroke,
        );
        caption(ui, canvas, &board.sentence_on(cursor.cell));
    }
}

fn caption(ui: &Ui, canvas: egui::Rect, sentence: &str) {
    let area = egui::Area::new(Id::new("under the cursor")).interactable(false).fade_in(false);
    area.pivot(Align2::LEFT_BOTTOM).fixed_pos(canvas.left_bottom() + vec2(6.0, -6.0)).show(ui.ctx(), |ui| {
        ui.set_max_width(canvas.width() - 32.0);
        card(ui).inner_margin(egui::Margin::symmetric(10, 4)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            spoken(ui.strong(sentence));
            ui.small(KEYS);
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    #[test]
    fn the_cursor_draws_selects_and_says_what_is_under_it() {
        let mut app = Harness::with(EMPTY);
        app.press("g");
        app.press("Space Right Space Down");
        assert!(app.shows("1, 1: empty. 2 live neighbours."), "{:?}", app.labels());
        app.press("shift+Left shift+Left Up Right Space");
        app.assert_cells("#CXRLE Pos=-1,0\nx = 3, y = 2\n2bo$3o!");
        app.press("F4 shift+Right shift+Down");
        assert_eq!(app.document().selection(), Some(Rect::spanning((0, 0), (1, 1))));
        app.press("Esc Space");
        assert_eq!(app.generation(), 1);
    }
}
