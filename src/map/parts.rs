//! Joins touching cells of one glyph into one door, gate, landing or exit.

use rustc_hash::FxHashMap;

use super::{Cell, Map, TileData};

/// Cells of one tile family that touch side by side.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// In reading order.
    pub cells: Vec<Cell>,
}

impl Part {
    /// The cell that names the part in reports.
    pub(crate) fn first(&self) -> Cell {
        self.cells[0]
    }
}

/// The parts of some kinds of tile, in reading order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub all: Vec<Part>,
    index: FxHashMap<Cell, u32>,
}

impl Parts {
    pub(crate) fn of(map: &Map, wanted: impl Fn(&TileData) -> bool) -> Self {
        let mut parts = Self::default();
        for first in map.cells_where(&wanted) {
            if parts.index.contains_key(&first) {
                continue;
            }
            let (id, family) = (parts.all.len() as u32, map.tile(first).family);
            parts.index.insert(first, id);
            let mut cells = vec![first];
            let mut done = 0;
            while let Some(&cell) = cells.get(done) {
                done += 1;
                for side in map.sides(cell) {
                    let tile = map.tile(side);
                    if tile.family == family
                        && wanted(tile)
                        && parts.index.insert(side, id).is_none()
                    {
                        cells.push(side);
                    }
                }
            }
            cells.sort_unstable();
            parts.all.push(Part { cells });
        }
        parts
    }

    /// The part that a cell belongs to.
    pub(crate) fn index_of(&self, cell: Cell) -> Option<usize> {
        self.index.get(&cell).map(|&index| index as usize)
    }
}
