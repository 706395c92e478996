//! Passes over all the cells of a map.

use super::grid::SpecialCells;
use super::{Cell, Direction, FLOOR, Features, Map, TileData, TileId, WALL};
use crate::base::{Budget, Limited, List, Table};

/// Some portals, by their targets.
pub(crate) struct Portals(List<(Cell, Cell)>);

impl Portals {
    /// From each portal cell and its target.
    pub(crate) fn new(
        portals: impl Iterator<Item = (Cell, Cell)>,
        budget: &Budget,
    ) -> Limited<Self> {
        let mut by_target =
            List::collect(portals.map(|(portal, target)| (target, portal)), budget)?;
        by_target.sort_unstable();
        Ok(Self(by_target))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that lead to a cell, in reading order.
    #[inline]
    pub(crate) fn to(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let first = self.0.partition_point(|&(target, _)| target < cell);
        let own = self.0[first..]
            .iter()
            .take_while(move |&&(target, _)| target == cell);
        own.map(|&(_, portal)| portal)
    }
}

impl Map {
    /// Every cell of the grid, in reading order.
    pub(crate) fn grid_cells(&self) -> impl Iterator<Item = Cell> {
        let height = self.height() as usize;
        (0..self.floors() as usize * height).flat_map(move |row| {
            let first = self.cell(0, row % height, row / height);
            (0..self.width() as usize).map(move |x| first + x)
        })
    }

    /// The cells of one floor that can be stood on, in reading order.
    pub(crate) fn open_cells(&self, floor: u32) -> impl Iterator<Item = Cell> {
        let rows = (0..self.height() as usize).map(move |y| self.cell(0, y, floor as usize));
        let cells = rows.flat_map(|first| (0..self.width() as usize).map(move |x| first + x));
        cells.filter(|&cell| !self.kind(cell).is_solid())
    }

    /// The cells beside one that no wall or fence parts from it, whichever way a step may go.
    pub(crate) fn joined_to(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let steps = move |from: Cell, to: Cell| {
            self.heading(from, to)
                .is_some_and(|heading| self.step_towards(from, heading).is_some())
        };
        self.open_sides(cell).filter(move |&side| {
            let has_rules = self.tile(cell).sides.is_given || self.tile(side).sides.is_given;
            !has_rules || steps(cell, side) || steps(side, cell)
        })
    }

    pub(crate) fn special_cells(&self) -> SpecialCells<'_> {
        self.cells.special_cells()
    }

    /// The cells whose tile passes `wanted`, in reading order. Bare wall and floor are never offered.
    pub(crate) fn cells_where(
        &self,
        wanted: impl Fn(&TileData) -> bool,
    ) -> impl Iterator<Item = Cell> {
        let special_tiles = &self.tiles.raw[FLOOR.index() + 1..];
        let cells = if special_tiles.iter().any(&wanted) {
            self.special_cells()
        } else {
            SpecialCells::default()
        };
        cells.filter(move |&cell| wanted(self.tile(cell)))
    }

    /// A table with a value for each cell, by its tile.
    pub(crate) fn table<T>(
        &self,
        budget: &Budget,
        value: impl Fn(TileId) -> T,
    ) -> Limited<Table<Cell, T>> {
        List::mapped(&self.cells.raw, |&tile| value(tile), budget).map(Table::from)
    }

    /// The two cells that each thin wall parts, in reading order.
    pub(crate) fn thin_walls(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.thin_walls.indices().flat_map(move |cell| {
            let sides = [
                (Direction::East, cell + 1),
                (Direction::South, cell + self.stride()),
            ];
            let barred = sides
                .into_iter()
                .filter(move |&(side, _)| self.has_thin_wall(cell, side));
            barred.map(move |(_, other)| [cell, other])
        })
    }

    /// Each portal cell and its target, in reading order.
    pub(crate) fn portals(&self) -> impl Iterator<Item = (Cell, Cell)> {
        let portals = self.cells_where(|tile| tile.kind.jump().is_some());
        portals.filter_map(|cell| Some((cell, self.kind(cell).jump()?)))
    }

    /// The cells on which people start, in reading order.
    pub(crate) fn starts(&self) -> impl Iterator<Item = Cell> {
        self.cells_where(|tile| tile.kind.people().is_some())
            .chain(self.start)
    }

    pub(crate) fn has_exit(&self) -> bool {
        self.uses(Features::EXITS | Features::EXIT_ON_OTHER_KIND)
    }

    pub(crate) fn has_plate(&self) -> bool {
        self.uses(Features::PLATES)
    }

    pub(crate) fn has_key(&self) -> bool {
        self.uses(Features::KEYS)
    }

    pub(crate) fn has_walls(&self) -> bool {
        self.walls() > 0
    }

    /// The cells of the grid that are plain wall. Those between rows and floors do not count.
    pub(crate) fn walls(&self) -> usize {
        let on_grid = self.width() as usize * self.height() as usize * self.floors() as usize;
        let walls: u32 = self.cells.iter().map(|&tile| u32::from(tile == WALL)).sum();
        walls as usize - (self.cells.len() - on_grid)
    }
}
