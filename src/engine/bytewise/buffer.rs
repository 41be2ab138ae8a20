//! Bytes that start on a cache line, so that whole vectors of them never straddle two.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::engine::OutOfMemory;
use crate::support::error::Result;

pub(super) const LINE: usize = 64;

/// Bytes that are aligned as a cache line is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u8; LINE]);

/// Room that only ever grows.
#[derive(Default)]
pub(super) struct AlignedBytes(Vec<Line>);

impl AlignedBytes {
    /// Adds zeros if it is shorter than this.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        let lines = bytes.div_ceil(LINE);
        if self.0.len() < lines {
            self.0.try_reserve_exact(lines - self.0.len()).map_err(|_| OutOfMemory)?;
            self.0.resize(lines, Line::zeroed());
        }
        Ok(())
    }
}

impl Deref for AlignedBytes {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for AlignedBytes {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
