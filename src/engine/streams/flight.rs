//! The shortcut: where both layers of a square are in flight on lanes of their own, its future is a part of it.

use std::sync::Arc;

use super::lanes::{Axis, Way, pass_each_other};
use super::scout::{Scout, Stop};
use super::survey::{PlacedTraffic, Survey, Surveyor};
use crate::engine::hashlife::{EMPTY, Halt, Layers, Nodes, Query, Reach, Route, Shortcuts};
use crate::engine::kernel::Kernel;
use crate::pattern::node::Rows;

/// Squares of the base level are merged unless they are in flight. That is quicker for large ones, but it multiplies the
/// streams that pass within them. So the base is lowered once that is seen to matter.
const HIGH_BASE_LEVEL: u32 = 12;
const LOW_BASE_LEVEL: u32 = 10;
pub(super) const MANY_CLOSE_PASSES: usize = 1024;

/// What one thread keeps from one look to the next.
pub(super) struct FlightShortcuts {
    kernel: Arc<Kernel>,
    survey: Arc<Survey>,
    surveyor: Surveyor,
    parts: Vec<PlacedTraffic>,
}

impl FlightShortcuts {
    pub fn new(kernel: Arc<Kernel>, survey: Arc<Survey>) -> Self {
        Self { surveyor: Surveyor::new(kernel.clone()), kernel, survey, parts: Vec::new() }
    }
}

impl Shortcuts<Rows> for FlightShortcuts {
    fn fork(&self) -> Box<dyn Shortcuts<Rows>> {
        Box::new(Self::new(self.kernel.clone(), self.survey.clone()))
    }

    /// A near future has no shortcut, but those of its parts may.
    fn merges(&self, level: u32, reach: Reach) -> bool {
        let may_be_high = reach == Reach::Full && self.survey.close_passes() < MANY_CLOSE_PASSES;
        level <= if may_be_high { HIGH_BASE_LEVEL } else { LOW_BASE_LEVEL }
    }

    fn route(&mut self, nodes: Nodes<Rows>, query: Query) -> Result<Route, Halt> {
        if self.survey.is_full() {
            return Err(Halt::ShortcutsFull);
        }
        self.parts.clear();
        let Self { survey, surveyor, parts, .. } = self;
        match (Scout { nodes, survey, surveyor, parts, new_squares: 0 }).route(query) {
            Ok(route) => Ok(route),
            Err(Stop::TooLong) => Ok(Route::Undecided),
            Err(Stop::Forest(halt)) => Err(halt),
        }
    }
}

impl Scout<'_> {
    fn route(&mut self, query: Query) -> Result<Route, Stop> {
        if let Some(future) = self.future_in_flight(query)? {
            return Ok(Route::Future(future));
        }
        if !query.merges {
            return Ok(Route::LongWay(query.square));
        }
        let square = Layers::unsorted(self.merged(query.square, query.level)?);
        // This is where cells that have come clear of all else get onto their proper layer.
        let future = self.future_in_flight(Query { square, ..query })?;
        Ok(future.map_or(Route::LongWay(square), Route::Future))
    }

    fn future_in_flight(&mut self, query: Query) -> Result<Option<Layers>, Stop> {
        if query.reach == Reach::Near {
            return Ok(None);
        }
        let Some((layers, axis)) = self.flight(query.square, query.level)? else { return Ok(None) };
        let main = self.flown(layers.main, axis, Way::Forward)?;
        let backward = self.flown(layers.backward, axis, Way::Backward)?;
        Ok(Some(Layers { main, backward }))
    }

    /// The layers of a square and their axis, if each flies its own way on lanes that keep them apart for good.
    fn flight(&mut self, square: Layers, level: u32) -> Result<Option<(Layers, Axis)>, Stop> {
        if square.backward == EMPTY {
            return self.sorted(square.main, level);
        }
        if square.main == EMPTY {
            return self.sorted(square.backward, level);
        }
        let survey = self.survey;
        let main = self.traffic(square.main, level)?;
        if survey.bands(main).is_empty() {
            return Ok(None);
        }
        let backward = self.traffic(square.backward, level)?;
        let axis = Axis::ALL
            .into_iter()
            .find(|&axis| pass_each_other(survey.bands_along(main, axis), survey.bands_along(backward, axis)));
        Ok(axis.map(|axis| (square, axis)))
    }
}
