//! The validated map, and the rules of one step.

mod build;
mod describe;
mod edit;
mod parts;
mod pos;
mod spec;
mod step;
mod tile;

pub use build::{MapBuilder, Tile};
pub use edit::Edits;
pub(crate) use parts::Parts;
pub use pos::{Direction, Pos};
pub(crate) use spec::{KeysSpec, KindSpec, Spec};
pub(crate) use step::Duration;
pub(crate) use tile::{
    Exit, ExitLimit, FLOOR, KeyId, Keys, Kind, Rate, Tile as TileData, TileId, WALL,
};

use crate::error::{Error, Result};
use crate::text::thousands;

/// An index into [`Map::cells`]. Indices rise in reading order: by floor, then row, then column.
pub(crate) type Cell = u32;

/// The most cells that a map may have, all floors together.
const MAX_CELLS: u64 = 250_000_000;

/// One or more floors of cells, with what stands on them.
///
/// Get one from [`read`](crate::read), from [`str::parse`] on a plain grid, or from [`Map::builder`].
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    width: u32,
    height: u32,
    floors: u32,
    /// A wall stands between rows and between floors, so no step needs a bounds check of its own.
    pub(crate) cells: Vec<TileId>,
    pub(crate) tiles: Vec<TileData>,
    pub(crate) key_names: Vec<String>,
    pub(crate) diagonals: bool,
    /// Metres a cell.
    pub(crate) cell_size: f64,
    /// Metres a second.
    pub(crate) speed: f64,
    pub(crate) before: Option<f64>,
    /// A judge's case asks for the way out even if it draws no exit.
    pub(crate) expects_exit: bool,
    /// Some floor was read from a picture.
    pub(crate) is_pictured: bool,
    /// A walker placed by position, in place of the people drawn.
    pub(crate) start: Option<Cell>,
    pub(crate) edits: Edits,
}

impl Map {
    /// A map with no cells, and the tiles [`WALL`] and [`FLOOR`].
    pub(crate) fn empty() -> Self {
        let tile = |kind, family| TileData {
            kind,
            label: None,
            glyph: None,
            family,
            exit: None,
        };
        Self {
            width: 0,
            height: 0,
            floors: 0,
            cells: Vec::new(),
            tiles: vec![tile(Kind::Wall, WALL), tile(Kind::Floor { cost: 1 }, FLOOR)],
            key_names: Vec::new(),
            diagonals: false,
            cell_size: 1.0,
            speed: 1.0,
            before: None,
            expects_exit: false,
            is_pictured: false,
            start: None,
            edits: Edits::default(),
        }
    }

    /// Refuses a size before anything is allocated for it.
    pub(crate) fn check_size(width: u64, height: u64, floors: u64) -> Result<()> {
        match width.saturating_mul(height).saturating_mul(floors) {
            0 => Err(Error::new("the map has no cells")),
            1..=MAX_CELLS => Ok(()),
            _ => {
                let storeys = if floors > 1 {
                    format!(" × {floors}")
                } else {
                    String::new()
                };
                let limit = thousands(MAX_CELLS);
                Err(Error::new(format!(
                    "a map of size {width} × {height}{storeys} passes the limit of {limit} cells"
                )))
            }
        }
    }

    /// Gives the map a new size, all wall. Its tiles stay.
    pub(crate) fn reshape(&mut self, width: usize, height: usize, floors: usize) -> Result<()> {
        Self::check_size(width as u64, height as u64, floors as u64)?;
        (self.width, self.height, self.floors) = (width as u32, height as u32, floors as u32);
        self.cells.clear();
        self.cells
            .resize(floors * self.plane() + self.stride() + 1, WALL);
        Ok(())
    }

    pub(crate) fn set_moves(&mut self, moves: u32) -> Result<()> {
        self.diagonals = moves == 8;
        if moves == 4 || moves == 8 {
            Ok(())
        } else {
            Err(Error::new("moves must be 4 or 8"))
        }
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The number of floors.
    pub fn floors(&self) -> u32 {
        self.floors
    }

    /// Whether nobody can stand at a position. Off the grid is wall.
    pub fn is_wall(&self, at: impl Into<Pos>) -> bool {
        self.cell_at(at.into())
            .is_none_or(|cell| self.tile(cell).is_solid())
    }

    /// The distance in `cells` from one row to the next.
    pub(crate) fn stride(&self) -> usize {
        self.width as usize + 1
    }

    /// The distance in `cells` from one floor to the next.
    pub(crate) fn plane(&self) -> usize {
        (self.height as usize + 1) * self.stride()
    }

    /// The cell at a position that is on the grid.
    pub(crate) fn cell(&self, x: usize, y: usize, floor: usize) -> Cell {
        (floor * self.plane() + (y + 1) * self.stride() + x + 1) as Cell
    }

    pub(crate) fn cell_at(&self, at: Pos) -> Option<Cell> {
        let inside = at.x < self.width && at.y < self.height && at.floor < self.floors;
        inside.then(|| self.cell(at.x as usize, at.y as usize, at.floor as usize))
    }

    /// As [`Map::cell_at`], for a position that a user gave.
    pub(crate) fn locate(&self, at: Pos) -> Result<Cell> {
        self.cell_at(at).ok_or_else(|| {
            let last = Pos::from([self.width - 1, self.height - 1, self.floors - 1]);
            Error::new(format!("{at} is off the map"))
                .with_help(format!("positions are X,Y[,FLOOR], from 0,0 to {last}"))
        })
    }

    pub(crate) fn pos(&self, cell: Cell) -> Pos {
        let (plane, stride) = (self.plane() as u32, self.stride() as u32);
        let index = cell - stride - 1;
        Pos {
            x: index % stride,
            y: index % plane / stride,
            floor: index / plane,
        }
    }

    pub(crate) fn row(&self, y: usize, floor: usize) -> &[TileId] {
        &self.cells[self.cell(0, y, floor) as usize..][..self.width as usize]
    }

    pub(crate) fn row_mut(&mut self, y: usize, floor: usize) -> &mut [TileId] {
        let first = self.cell(0, y, floor) as usize;
        &mut self.cells[first..][..self.width as usize]
    }

    #[inline]
    pub(crate) fn tile(&self, cell: Cell) -> &TileData {
        &self.tiles[usize::from(self.cells[cell as usize])]
    }

    #[inline]
    pub(crate) fn kind(&self, cell: Cell) -> &Kind {
        &self.tile(cell).kind
    }

    /// The cells whose tile passes `wanted`, in reading order. Bare wall and floor are never offered.
    pub(crate) fn cells_where(
        &self,
        wanted: impl Fn(&TileData) -> bool,
    ) -> impl Iterator<Item = Cell> {
        const RUN: usize = 32;
        let wanted: Vec<bool> = self
            .tiles
            .iter()
            .enumerate()
            .map(|(id, tile)| id > 1 && wanted(tile))
            .collect();
        let cells = if wanted.contains(&true) {
            &self.cells[..]
        } else {
            &[]
        };
        // Most runs of a large map are bare, and the test for that is a few vector instructions.
        let runs = cells
            .chunks(RUN)
            .enumerate()
            .filter(|(_, run)| run.iter().fold(0, |all, id| all | id) > FLOOR);
        runs.flat_map(|(index, run)| (index * RUN..).zip(run))
            .filter(move |&(_, &id)| wanted[usize::from(id)])
            .map(|(cell, _)| cell as Cell)
    }

    pub(crate) fn has(&self, wanted: impl Fn(&TileData) -> bool) -> bool {
        self.cells_where(wanted).next().is_some()
    }

    /// Each portal cell and its target, in reading order.
    pub(crate) fn portals(&self) -> impl Iterator<Item = (Cell, Cell)> {
        let target = |tile: &TileData| {
            if let Kind::Portal { to } = tile.kind {
                Some(to)
            } else {
                None
            }
        };
        self.cells_where(move |tile| target(tile).is_some())
            .filter_map(move |cell| Some((cell, target(self.tile(cell))?)))
    }

    pub(crate) fn has_exit(&self) -> bool {
        self.has(|tile| tile.exit.is_some())
    }

    pub(crate) fn has_key(&self) -> bool {
        self.has(|tile| matches!(tile.kind, Kind::Key { .. }))
    }

    /// The cells on which people start, in reading order.
    pub(crate) fn starts(&self) -> Vec<Cell> {
        self.cells_where(|tile| matches!(tile.kind, Kind::Person { .. }))
            .chain(self.start)
            .collect()
    }

    /// As [`Map::starts`], for a question that needs somebody.
    pub(crate) fn some_starts(&self) -> Result<Vec<Cell>> {
        Some(self.starts())
            .filter(|starts| !starts.is_empty())
            .ok_or_else(|| {
                Error::new("there is nobody on the map: it has no @").with_help(
                    "draw a person (@) or, for route and check, name the start with --from X,Y",
                )
            })
    }

    /// How many people start on a start cell, and the keys that each holds.
    pub(crate) fn people_on(&self, start: Cell) -> (u32, &[(KeyId, u32)]) {
        match self.kind(start) {
            Kind::Person { count, holds } => (*count, holds),
            _ => (1, &[]),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + size_of_val(&self.tiles[..])
    }
}

pub(crate) fn valid_deadline(seconds: f64) -> Result<f64> {
    if seconds.is_finite() && seconds >= 0.0 {
        Ok(seconds)
    } else {
        Err(Error::new("the deadline must be a number, 0 or more"))
    }
}

/// Checks a cell size or a speed.
pub(crate) fn valid_measure(field: &str, value: f64) -> Result<f64> {
    if (0.001..=1000.0).contains(&value) {
        Ok(value)
    } else {
        Err(Error::new(format!("{field} must be from 0.001 to 1000")))
    }
}
