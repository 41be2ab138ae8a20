//! Runs a schedule one gate at a time over whole columns, in loops that the compiler vectorises.

use super::gates::{Op, ROW_SIGNALS, row_signals};
use super::schedule::{GateInput, Schedule, ScheduledGate};
use crate::engine::kernel::lanes::Trio;

/// A column for each row signal and each slot.
#[derive(Default)]
pub(super) struct Interpreter {
    signals: [Vec<u64>; ROW_SIGNALS],
    slots: Vec<Vec<u64>>,
}

impl Interpreter {
    /// Advances all vectors but the first and the last.
    pub fn step(&mut self, schedule: &Schedule, cells: &mut [u64], lanes: usize) {
        let all = cells.len();
        let inner = cells.len() - 2 * lanes;
        self.slots.resize(schedule.slots.max(self.slots.len()), Vec::new());
        let columns = self.signals.iter_mut().chain(&mut self.slots);
        columns.for_each(|column| column.resize(all.max(column.len()), 0));

        let [a, b, c, d, e, f, g] = self.signals.each_mut().map(|column| &mut column[..all]);
        for (index, &row) in cells.iter().enumerate() {
            [a[index], b[index], c[index], d[index], e[index], f[index], g[index]] =
                row_signals(Trio::new([row << 1, row, row >> 1]));
        }
        for (number, &ScheduledGate { op, inputs, slot }) in schedule.steps.iter().enumerate() {
            let mut column = std::mem::take(&mut self.slots[slot]);
            let output = if number + 1 == schedule.steps.len() { &mut cells[lanes..] } else { &mut column[..] };
            let read = |place| match place {
                GateInput::Row { row, signal } => &self.signals[signal][row * lanes..],
                GateInput::Slot(slot) => &self.slots[slot][..],
            };
            let rows = output[..inner].iter_mut().zip(read(inputs[0])).zip(read(inputs[1]));
            // Each arm names its gate, so that each gets a loop with nothing else in it.
            match op {
                Op::And => rows.for_each(|((output, &a), &b)| *output = Op::And.apply(a, b)),
                Op::Or => rows.for_each(|((output, &a), &b)| *output = Op::Or.apply(a, b)),
                Op::Xor => rows.for_each(|((output, &a), &b)| *output = Op::Xor.apply(a, b)),
                Op::AndNot => rows.for_each(|((output, &a), &b)| *output = Op::AndNot.apply(a, b)),
            }
            self.slots[slot] = column;
        }
    }
}
