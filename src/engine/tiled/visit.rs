//! One pass over the tiles that are awake: gather, run the kernel, write back and note what changed.

use super::arena::Tiles;
use super::{HALO, INTERIOR, TILE_SIDE, TileRows};
use crate::engine::Control;
use crate::engine::kernel::{Kernel, Window, Workspace, dispatch};
use crate::error::Result;

/// What a visit found.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    /// One bit for each link: whether that tile's window holds a cell that differs from two passes ago.
    pub changed_towards: u16,
    pub empty: bool,
    pub past_limit: bool,
}

impl Outcome {
    /// The links whose windows hold any of these cells.
    #[inline(always)]
    pub fn reach_of(rows: &TileRows) -> u16 {
        const WEST: u64 = ((1 << HALO) - 1) << HALO;
        const EAST: u64 = WEST << (TILE_SIDE - HALO);
        let any = |rows: &[u64]| rows.iter().fold(0, |any, row| any | row);
        let across = |row: u64| u16::from(row & WEST != 0) | u16::from(row != 0) << 1 | u16::from(row & EAST != 0) << 2;
        across(any(&rows[..HALO])) | across(any(rows)) << 3 | across(any(&rows[TILE_SIDE - HALO..])) << 6
    }
}

pub(super) struct Pass<'a> {
    pub kernel: &'a Kernel,
    pub tiles: &'a Tiles,
    pub generations: u32,
    pub odd: bool,
    pub control: &'a Control<'a>,
}

impl Pass<'_> {
    /// Halves the sorted list of tiles, and the back buffer with it, down to `share` tiles for a thread.
    pub fn visit_in_parallel(
        &self,
        visits: &[u32],
        outcomes: &mut [Outcome],
        back: &mut [TileRows],
        first_tile: u32,
        share: usize,
    ) -> Result<()> {
        if visits.len() <= share + 1 {
            return self.visit_all(visits, outcomes, back, first_tile, &mut Workspace::new());
        }
        let (early, late) = visits.split_at(visits.len() / 2);
        let (early_outcomes, late_outcomes) = outcomes.split_at_mut(early.len());
        let (early_back, late_back) = back.split_at_mut((late[0] - first_tile) as usize * self.tiles.planes);
        let (early, late) = rayon::join(
            || self.visit_in_parallel(early, early_outcomes, early_back, first_tile, share),
            || self.visit_in_parallel(late, late_outcomes, late_back, late[0], share),
        );
        early.and(late)
    }

    /// `back` is the back buffer from `first_tile` on.
    pub fn visit_all(
        &self,
        visits: &[u32],
        outcomes: &mut [Outcome],
        back: &mut [TileRows],
        first_tile: u32,
        workspace: &mut Workspace,
    ) -> Result<()> {
        const VISITS_PER_POLL: usize = 1024;
        for (visits, outcomes) in visits.chunks(VISITS_PER_POLL).zip(outcomes.chunks_mut(VISITS_PER_POLL)) {
            if visits.len() > VISITS_PER_POLL / 4 {
                self.control.poll()?;
            }
            dispatch!(self.kernel.level, _simd => for (&tile, outcome) in visits.iter().zip(outcomes) {
                let planes = self.tiles.planes;
                *outcome = self.visit( tile, &mut back[(tile - first_tile) as usize * planes..][..planes], workspace);
            });
        }
        Ok(())
    }

    /// Plain loops, which the compiler vectorises for the caller's level.
    #[inline(always)]
    fn visit(&self, tile: u32, back: &mut [TileRows], workspace: &mut Workspace) -> Outcome {
        let record = &self.tiles.records[tile as usize];
        for plane in 0..back.len() {
            self.gather(&record.links, plane, &mut workspace.planes[plane]);
        }
        let mut outcome = Outcome { empty: true, ..Outcome::default() };
        match &record.edge {
            None => self.kernel.advance(workspace, self.generations, self.odd),
            Some(edge) => outcome.past_limit = edge.advance(self, workspace),
        }
        for (window, back) in workspace.planes.iter().zip(back) {
            let (mut changes, mut any) = ([0; TILE_SIDE], 0);
            for y in 0..TILE_SIDE {
                let row = window.0[HALO + y] & INTERIOR;
                changes[y] = row ^ back[y];
                back[y] = row;
                any |= row;
            }
            outcome.changed_towards |= Outcome::reach_of(&changes);
            outcome.empty &= any == 0;
        }
        outcome
    }

    #[inline(always)]
    fn gather(&self, links: &[u32; 9], plane: usize, window: &mut Window) {
        self.gather_rows::<HALO>(&links[0..3], plane, TILE_SIDE - HALO, &mut window.0);
        self.gather_rows::<TILE_SIDE>(&links[3..6], plane, 0, &mut window.0[HALO..]);
        self.gather_rows::<HALO>(&links[6..9], plane, 0, &mut window.0[HALO + TILE_SIDE..]);
    }

    #[inline(always)]
    fn gather_rows<const ROWS: usize>(&self, links: &[u32], plane: usize, first_row: usize, out: &mut [u64]) {
        let rows = |link: usize| &self.tiles.rows(links[link], plane)[first_row..first_row + ROWS];
        let (west, middle, east) = (rows(0), rows(1), rows(2));
        let joined: [u64; ROWS] = std::array::from_fn(|y| west[y] >> TILE_SIDE | middle[y] | east[y] << TILE_SIDE);
        out[..ROWS].copy_from_slice(&joined);
    }
}
