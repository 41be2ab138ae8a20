//! Gives each gate of a network a slot to keep its output in for as long as that is needed.

use super::gates::{Gate, INPUTS, Network, Op, ROW_SIGNALS, Wire};

/// Where a step finds an input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GateInput {
    /// Rows 0, 1 and 2 are above, level and below.
    Row {
        row: usize,
        signal: usize,
    },
    Slot(usize),
}

/// One gate, with the slot that its output goes to.
#[derive(Clone, Copy)]
pub(super) struct ScheduledGate {
    pub op: Op,
    pub inputs: [GateInput; 2],
    /// Never the slot of an input.
    pub slot: usize,
}

/// A circuit's gates in the order in which they run.
pub(super) struct Schedule {
    /// The last one gives the next state.
    pub steps: Vec<ScheduledGate>,
    pub slots: usize,
}

impl Schedule {
    /// The shortest-lived values get the lowest slots, which native code keeps in registers. It has the signals of
    /// the row below in the first slots, so those are left alone until their last use.
    pub fn of(network: &Network) -> Self {
        let mut last_use = vec![None; network.output() + 1];
        for (time, gate) in network.gates.iter().enumerate() {
            for &wire in &gate.inputs {
                last_use[wire] = Some(time);
            }
        }
        let born = |wire: Wire| wire.saturating_sub(INPUTS);
        let life = |wire: Wire| born(wire)..=last_use[wire].unwrap_or(born(wire));
        let below = INPUTS - ROW_SIGNALS..INPUTS;
        let mut outputs: Vec<_> = (INPUTS..=network.output()).collect();
        outputs.sort_by_key(|&wire| life(wire).count());

        // For each slot, whether it is taken at each step.
        let mut taken: Vec<Vec<bool>> = Vec::new();
        let mut slot_of = vec![0; last_use.len()];
        for wire in below.chain(outputs) {
            let free = taken.iter().position(|steps| !steps[life(wire)].contains(&true));
            slot_of[wire] = free.unwrap_or_else(|| {
                taken.push(vec![false; network.gates.len()]);
                taken.len() - 1
            });
            taken[slot_of[wire]][life(wire)].fill(true);
        }
        let place = |wire: Wire| match wire {
            ..INPUTS => GateInput::Row { row: wire / ROW_SIGNALS, signal: wire % ROW_SIGNALS },
            _ => GateInput::Slot(slot_of[wire]),
        };
        let step =
            |(&Gate { op, inputs }, &slot): (&Gate, &usize)| ScheduledGate { op, inputs: inputs.map(place), slot };
        Self { steps: network.gates.iter().zip(&slot_of[INPUTS..]).map(step).collect(), slots: taken.len() }
    }
}
