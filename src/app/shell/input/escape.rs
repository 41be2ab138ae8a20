//! Esc backs out of one thing at a time.
//!
//! The places of the ways out: 10 is a job, 20 a drag or a paste, 30 a slow step, 40 a presentation, 50 a window, 60 a
//! page, 65 an answer of Find, 70 a lesson, 80 a run, 90 a selection, and 100 the full screen.

use std::collections::BTreeMap;

use crate::app::shell::prelude::*;

actions! { now;
    CANCEL Run 0 "Cancel" ["Esc"] => Cancel;
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(cancel);
}

/// Backs out of whatever was begun last.
pub struct Cancel;

impl Command for Cancel {
    fn can_overtake_a_step(&self) -> bool {
        true
    }
}

/// Gives the command that ends something, if that is going on.
pub type WayOut = fn(&Now) -> Option<AnyCommand>;

/// By their places.
#[derive(Resource, Default)]
pub struct WaysOut(pub BTreeMap<u8, Vec<WayOut>>);

fn cancel(_: In<Cancel>, world: &mut World) -> Result<()> {
    let mut ways = world.resource::<WaysOut>().0.values().flatten();
    if let Some(command) = Now::shown(world).and_then(|now| ways.find_map(|way| way(&now))) {
        send(world, command);
    }
    Ok(())
}
