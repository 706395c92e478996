//! Remembers the moves from each cell, for floods that come by many times.

use index_vec::IndexVec;

use crate::base::{Budget, Limited};
use crate::map::{Cell, Map};

/// [`Map::moves_from`] for each cell, or 0 until it is first asked for.
#[derive(Default)]
pub(crate) struct Moves(IndexVec<Cell, u8>);

impl Moves {
    pub(crate) const BYTES_A_CELL: usize = 1;

    /// The caller has counted the memory.
    pub(crate) fn new(map: &Map, budget: &Budget) -> Limited<Self> {
        Ok(Self(map.table(budget, |_| 0)?))
    }

    #[inline]
    pub(crate) fn of(&mut self, map: &Map, cell: Cell) -> u8 {
        if self.0[cell] == 0 {
            self.0[cell] = map.moves_from(cell);
        }
        self.0[cell]
    }
}
