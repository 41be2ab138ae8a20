//! HashLife's recursion on two layers at once, cut short wherever both are in flight on lanes of their own.

use hashbrown::{HashMap, HashSet};
use num_bigint::BigUint;

use super::lanes::{Axis, Way, pass_each_other};
use super::step::{Step, Stop};
use super::tables::Layers;
use crate::engine::hashlife::{EMPTY, Reach, four_of};

/// Squares of the base level go to HashLife unless they are in flight. It is quicker on large ones, as it works in
/// batches, but it multiplies the streams that pass within them. So the base is lowered once that is seen to matter.
const HIGH_BASE_LEVEL: u32 = 12;
const LOW_BASE_LEVEL: u32 = 10;
pub(super) const MANY_CLOSE_PASSES: usize = 1024;
/// Squares go down together, so that HashLife gets enough of them at once to fill its batches and its threads.
const LARGEST_BATCH: usize = 32;

/// The longest step, of at most so many generations, that one descent can make: any count that is too short for every
/// base square, and otherwise a power of two.
pub(super) fn longest_step(most: &BigUint) -> BigUint {
    if most.bits() <= u64::from(LOW_BASE_LEVEL - 2) { most.clone() } else { BigUint::from(1u8) << (most.bits() - 1) }
}

impl Step<'_> {
    /// The whole pattern after the step, around the same centre, and its level.
    pub fn advance(&mut self, mut root: Layers, level: u32) -> Result<(Layers, u32), Stop> {
        // With this much space around it, nothing can leave the middle of the root during the step.
        let roomy_level = (level + 2).max(self.tables.step.bits() as u32 + 3).max(LOW_BASE_LEVEL);
        for _ in level..roomy_level {
            root = Layers { main: self.forest.padded(root.main)?, backward: self.forest.padded(root.backward)? };
        }
        self.advance_squares(std::slice::from_mut(&mut root), roomy_level)?;
        let mut level = roomy_level - 1;
        while level > LOW_BASE_LEVEL
            && self.forest.is_padded(root.main, level)
            && self.forest.is_padded(root.backward, level)
        {
            root = self.middle(root, level)?;
            level -= 1;
        }
        Ok((root, level))
    }

    /// Where it can be, the base is low enough for the step to be a full one there.
    fn base_level(&self) -> u32 {
        if self.tables.close_passes >= MANY_CLOSE_PASSES {
            return LOW_BASE_LEVEL;
        }
        (self.tables.step.bits() as u32 + 1).clamp(LOW_BASE_LEVEL, HIGH_BASE_LEVEL)
    }

    /// Whether the step is long enough to take a square of this level as far as it can go.
    fn is_full_step(&self, level: u32) -> bool {
        self.tables.step.bits() > u64::from(level - 2)
    }

    fn known_futures(&mut self, level: u32) -> &mut HashMap<Layers, Layers> {
        if self.is_full_step(level) { &mut self.tables.futures } else { &mut self.tables.near_futures }
    }

    /// Replaces each square by its middle after the step, or after a quarter of its side in generations if that is less.
    fn advance_squares(&mut self, squares: &mut [Layers], level: u32) -> Result<(), Stop> {
        let mut unknown: Vec<Layers> = Vec::new();
        let mut places_left = Vec::new();
        for (place, square) in squares.iter_mut().enumerate() {
            match self.quick_future(*square, level)? {
                Some(future) => *square = future,
                None => {
                    places_left.push(place);
                    unknown.push(*square);
                }
            }
        }
        let mut seen = HashSet::with_capacity(unknown.len());
        unknown.retain(|&square| seen.insert(square));
        for batch in unknown.chunks(LARGEST_BATCH) {
            let is_base = level <= self.base_level();
            let futures =
                if is_base { self.futures_merged(batch, level)? } else { self.futures_of_parts(batch, level)? };
            self.known_futures(level).extend(batch.iter().copied().zip(futures));
            self.poll()?;
        }
        for place in places_left {
            squares[place] = self.known_futures(level)[&squares[place]];
        }
        Ok(())
    }

    /// The future of a square, if it is known or the square is in flight.
    fn quick_future(&mut self, square: Layers, level: u32) -> Result<Option<Layers>, Stop> {
        if square == Layers::EMPTY {
            return Ok(Some(square));
        }
        if let Some(&known) = self.known_futures(level).get(&square) {
            return Ok(Some(known));
        }
        let future = self.future_in_flight(square, level)?;
        if let Some(future) = future {
            self.known_futures(level).insert(square, future);
            self.poll()?;
        }
        Ok(future)
    }

    /// The shortcut, which only a full step can take.
    fn future_in_flight(&mut self, square: Layers, level: u32) -> Result<Option<Layers>, Stop> {
        if !self.is_full_step(level) {
            return Ok(None);
        }
        let Some((layers, axis)) = self.flight(square, level)? else { return Ok(None) };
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
        let main = self.traffic(square.main, level)?;
        if self.tables.survey.bands(main).is_empty() {
            return Ok(None);
        }
        let backward = self.traffic(square.backward, level)?;
        let survey = &self.tables.survey;
        let axis = Axis::ALL
            .into_iter()
            .find(|&axis| pass_each_other(survey.bands_along(main, axis), survey.bands_along(backward, axis)));
        Ok(axis.map(|axis| (square, axis)))
    }

    /// By HashLife, on the cells of both layers together.
    fn futures_merged(&mut self, squares: &[Layers], level: u32) -> Result<Vec<Layers>, Stop> {
        let mut futures = Vec::with_capacity(squares.len());
        let mut nodes = Vec::with_capacity(squares.len());
        for &square in squares {
            let node = self.merged(square, level)?;
            // This is where cells that have come clear of all else get onto their proper layer.
            let future = self.future_in_flight(Layers::unsorted(node), level)?;
            nodes.push(if future.is_some() { EMPTY } else { node });
            futures.push(future);
        }
        let reach = if self.is_full_step(level) { Reach::Full } else { Reach::Near };
        self.forest.advance(&mut nodes, level, reach, self.control)?;
        Ok(futures.into_iter().zip(nodes).map(|(future, node)| future.unwrap_or(Layers::unsorted(node))).collect())
    }

    /// From nine overlapping squares and then four, as in HashLife.
    fn futures_of_parts(&mut self, squares: &[Layers], level: u32) -> Result<Vec<Layers>, Stop> {
        let mut nines = Vec::with_capacity(9 * squares.len());
        for square in squares {
            nines.extend(Layers::each(self.nine_parts(square.main)?, self.nine_parts(square.backward)?));
        }
        if self.is_full_step(level) {
            self.advance_squares(&mut nines, level - 1)?;
        } else {
            for part in &mut nines {
                *part = self.middle(*part, level - 1)?;
            }
        }
        let mut fours = Vec::with_capacity(4 * squares.len());
        for &nine in nines.as_chunks().0 {
            for quarters in four_of(nine) {
                fours.push(self.join_layers(quarters)?);
            }
        }
        self.advance_squares(&mut fours, level - 1)?;
        fours.as_chunks().0.iter().map(|&quarters| self.join_layers(quarters)).collect()
    }
}
