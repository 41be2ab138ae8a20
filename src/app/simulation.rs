//! Runs the rule at a fixed timestep, and swaps the grid's buffers.

use std::time::Duration;

use bevy::prelude::*;

use super::Session;
use super::grid::Grid;

const TICKS_PER_SECOND: f64 = 60.0;

/// How long a tick waits for the step that it has started. A step that ends in time moves in lockstep with
/// the clock. A longer one is swapped in by a later tick, and the window stays live meanwhile.
#[derive(Resource)]
pub(super) struct Patience(pub Duration);

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND))
        // Bevy catches up on missed ticks, which after a stall would only cause the next one.
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_millis(100)))
        .insert_resource(Patience(Duration::from_millis(3)))
        .add_systems(FixedUpdate, simulation);
}

fn simulation(time: Res<Time<Fixed>>, patience: Res<Patience>, mut session: ResMut<Session>, mut grid: ResMut<Grid>) {
    session.collect(Duration::ZERO);
    session.start_due(time.delta_secs_f64());
    session.collect(patience.0);
    if grid.is_behind(&session) {
        grid.fill_back(&session);
        grid.swap();
    }
}
