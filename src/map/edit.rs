//! Changes to a map that a question asks for: another start, another exit, a place closed.

use serde::{Deserialize, Serialize};

use super::{Cell, Exit, FLOOR, Kind, Map, Parts, Pos, TileData, WALL};
use crate::error::{Error, Result};
use crate::text::nearest;

/// How a map was changed after it was read. Answers carry it, so that they verify against the file alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Edits {
    /// The position given to [`Map::set_start`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Pos>,
    /// The position given to [`Map::set_exit`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Pos>,
    /// A cell of each place that was closed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<Pos>,
}

impl Edits {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Map {
    /// Replaces the people with one walker, who starts here with no keys.
    ///
    /// # Errors
    /// If the position is off the map, a wall or a door.
    pub fn set_start(&mut self, at: impl Into<Pos>) -> Result<()> {
        let at = at.into();
        let cell = self.locate(at)?;
        if self.tile(cell).is_solid() || matches!(self.kind(cell), Kind::Door { .. }) {
            return Err(
                Error::new(format!("nobody can start in {}", self.describe(cell)))
                    .with_help(POSITION_HELP),
            );
        }
        self.clear(|tile| matches!(tile.kind, Kind::Person { .. }));
        self.start = Some(cell);
        self.edits.from = Some(at);
        Ok(())
    }

    /// Replaces the exits with this one cell. A key, door, stairs or costly floor there keeps its rule.
    ///
    /// # Errors
    /// If the position is off the map, a wall or a portal.
    pub fn set_exit(&mut self, at: impl Into<Pos>) -> Result<()> {
        let at = at.into();
        let cell = self.locate(at)?;
        if self.tile(cell).is_solid() || matches!(self.kind(cell), Kind::Portal { .. }) {
            return Err(
                Error::new(format!("nobody can stop in {}", self.describe(cell)))
                    .with_help(POSITION_HELP),
            );
        }
        self.clear(|tile| matches!(tile.kind, Kind::Exit(_)));
        for tile in self
            .tiles
            .iter_mut()
            .filter(|tile| !matches!(tile.kind, Kind::Exit(_)))
        {
            tile.exit = None;
        }
        let id = self.add_tile(Kind::Exit(Exit::default()), None, None)?;
        if *self.kind(cell) != (Kind::Floor { cost: 1 }) {
            self.tiles[usize::from(id)] = TileData {
                exit: Some(Exit::default()),
                ..self.tile(cell).clone()
            };
        }
        self.cells[cell as usize] = id;
        self.edits.to = Some(at);
        Ok(())
    }

    /// Walls up the gate, exit, door or empty cell here, or takes a stair out of use on all its floors.
    /// The landings of a closed stair are floor.
    ///
    /// # Errors
    /// If the position is off the map, is wall already, or has people on it.
    pub fn close(&mut self, at: impl Into<Pos>) -> Result<()> {
        let at = at.into();
        let cell = self.locate(at)?;
        if matches!(self.kind(cell), Kind::Person { .. }) || self.start == Some(cell) {
            return Err(
                Error::new(format!("cannot close {at}: there are people on it"))
                    .with_help(POSITION_HELP),
            );
        }
        match self.kind(cell) {
            Kind::Wall => {
                return Err(Error::new(format!("cannot close {at}: it is wall already"))
                    .with_help(POSITION_HELP));
            }
            Kind::Stairs { .. } => self.close_stair(cell),
            Kind::Gate { .. } | Kind::Exit(_) | Kind::Door { .. } => {
                let family = self.tile(cell).family;
                let parts = Parts::of(self, |tile| tile.family == family);
                for part in parts.all.iter().filter(|part| part.cells.contains(&cell)) {
                    part.cells
                        .iter()
                        .for_each(|&cell| self.cells[cell as usize] = WALL);
                }
            }
            _ => self.cells[cell as usize] = WALL,
        }
        // A portal into a wall leads nowhere, so it cannot be entered either.
        while let Some(portal) = self.dead_portal() {
            self.cells[portal as usize] = WALL;
        }
        self.edits.closed.push(at);
        Ok(())
    }

    /// Closes everything that has this label, as [`Map::close`] does.
    ///
    /// # Errors
    /// If nothing has the label, or people do.
    pub fn close_labelled(&mut self, label: &str) -> Result<()> {
        let cells: Vec<Cell> = self
            .cells_where(|tile| tile.label.as_deref() == Some(label))
            .collect();
        if cells.is_empty() {
            let help = match nearest(
                label,
                self.tiles.iter().filter_map(|tile| tile.label.as_deref()),
            ) {
                Some(other) if other == label => {
                    "it is closed already, or no cell uses it".to_owned()
                }
                Some(other) => format!("perhaps `{other}`"),
                None => "the map has no labels; give a position, X,Y[,FLOOR]".to_owned(),
            };
            return Err(
                Error::new(format!("nothing on the map has the label `{label}`")).with_help(help),
            );
        }
        for cell in cells {
            if self.tile(cell).label.is_some() {
                self.close(self.pos(cell))?;
            }
        }
        Ok(())
    }

    /// Makes the changes that an answer records, where the map does not have them yet.
    pub(crate) fn apply(&mut self, edits: &Edits) -> Result<()> {
        if let Some(from) = edits.from.filter(|_| self.edits.from.is_none()) {
            self.set_start(from)?;
        }
        if let Some(to) = edits.to.filter(|_| self.edits.to.is_none()) {
            self.set_exit(to)?;
        }
        let done = self.edits.closed.clone();
        edits
            .closed
            .iter()
            .filter(|at| !done.contains(at))
            .try_for_each(|&at| self.close(at))
    }

    fn dead_portal(&self) -> Option<Cell> {
        self.portals()
            .find(|&(_, to)| self.tile(to).is_solid())
            .map(|(portal, _)| portal)
    }

    fn clear(&mut self, unwanted: impl Fn(&TileData) -> bool) {
        for cell in self.cells_where(unwanted).collect::<Vec<_>>() {
            self.cells[cell as usize] = FLOOR;
        }
    }

    fn close_stair(&mut self, first: Cell) {
        let landings = Parts::of(self, |tile| matches!(tile.kind, Kind::Stairs { .. }));
        let mut open = vec![first];
        while let Some(cell) = open.pop() {
            let Some(landing) = landings
                .index_of(cell)
                .filter(|_| self.cells[cell as usize] != FLOOR)
            else {
                continue;
            };
            for &cell in &landings.all[landing].cells {
                self.cells[cell as usize] = FLOOR;
                open.push(cell + self.plane() as Cell);
                open.extend(cell.checked_sub(self.plane() as Cell));
            }
        }
    }
}

const POSITION_HELP: &str =
    "a position is column, then row, counted from 0 at the top left; `exeunt show` draws the map";
