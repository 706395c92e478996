//! Remembers the moves from each cell, for floods that come by many times.

use crate::base::{Budget, Limited, Table};
use crate::map::{Cell, Map};

/// [`Map::moves_from`] for each cell, or 0 until it is first asked for.
pub(crate) struct Moves(Table<Cell, u8>);

impl Moves {
    /// One that is not wanted takes no memory, and must not be asked.
    pub(crate) fn new(map: &Map, is_wanted: bool, budget: &Budget) -> Limited<Self> {
        Table::filled(if is_wanted { map.cells.len() } else { 0 }, 0, budget).map(Self)
    }

    #[inline]
    pub(crate) fn of(&mut self, map: &Map, cell: Cell) -> u8 {
        if self.0[cell] == 0 {
            self.0[cell] = map.moves_from(cell);
        }
        self.0[cell]
    }
}
