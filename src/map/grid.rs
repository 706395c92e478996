//! The tile on each cell, and a note of where there is nothing but wall and floor.

use std::ops::{Deref, Index, IndexMut};

use index_vec::IndexVec;

use super::{Cell, FLOOR, TileId};

/// Cells that are tested together for being bare wall or floor, in a few vector instructions.
const RUN: usize = 32;
/// Cells that one note stands for. The notes of the largest map are then read in under a millisecond.
const STRETCH: usize = 32 * RUN;

/// It reads as a table. Each way to write to it takes back the notes that the write could make false.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    tiles: IndexVec<Cell, TileId>,
    /// Whether each stretch is known to be bare. Empty if nothing is known.
    is_bare: Vec<bool>,
}

impl Grid {
    /// For a change to many cells. Every note is forgotten.
    #[inline]
    pub(crate) fn rewrite(&mut self) -> &mut IndexVec<Cell, TileId> {
        self.is_bare.clear();
        &mut self.tiles
    }

    /// Looks over the cells once, so that the many later searches for keys, exits and people skip what is bare.
    pub(crate) fn note_bare_stretches(&mut self) {
        self.is_bare = self.tiles.raw.chunks(STRETCH).map(is_bare).collect();
    }

    /// The cells that are not bare wall or floor, in reading order.
    pub(super) fn special_cells(&self) -> SpecialCells<'_> {
        SpecialCells {
            tiles: &self.tiles.raw,
            is_bare: &self.is_bare,
            next_run: 0,
            pending: 0,
        }
    }
}

#[inline]
fn is_bare(tiles: &[TileId]) -> bool {
    let all_bits = tiles.iter().fold(0, |bits, tile| bits | tile.raw());
    all_bits <= FLOOR.raw()
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl Deref for Grid {
    type Target = IndexVec<Cell, TileId>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.tiles
    }
}

impl Index<Cell> for Grid {
    type Output = TileId;

    #[inline]
    fn index(&self, cell: Cell) -> &TileId {
        &self.tiles[cell]
    }
}

impl IndexMut<Cell> for Grid {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut TileId {
        if let Some(is_bare) = self.is_bare.get_mut(cell.index() / STRETCH) {
            *is_bare = false;
        }
        &mut self.tiles[cell]
    }
}

/// The default is no cells.
#[derive(Default)]
pub(crate) struct SpecialCells<'a> {
    tiles: &'a [TileId],
    is_bare: &'a [bool],
    /// The cell after the run in hand.
    next_run: usize,
    /// The cells of the run in hand that are still to come, a bit each.
    pending: u32,
}

impl Iterator for SpecialCells<'_> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        while self.pending == 0 {
            // A bare stretch is only ever come to at its first cell.
            while self.is_bare.get(self.next_run / STRETCH) == Some(&true) {
                self.next_run += STRETCH;
            }
            let run = self.tiles.get(self.next_run..)?.chunks(RUN).next()?;
            self.next_run += RUN;
            if !is_bare(run) {
                for (offset, &tile) in run.iter().enumerate() {
                    self.pending |= u32::from(tile > FLOOR) << offset;
                }
            }
        }
        let offset = self.pending.trailing_zeros() as usize;
        self.pending &= self.pending - 1;
        Some(Cell::new(self.next_run - RUN + offset))
    }
}
