//! Changes to a map that a question asks for: another start, another exit, a place closed.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Cell, Count, Exit, FLOOR, Features, Kind, Map, Mechanic, Pos, TileData, TileId};
use crate::base::{Error, ErrorKind, Result};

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
    /// What was given to [`Map::set_count`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Count>,
    /// A cell of each place that was closed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<Pos>,
    /// The name of each room and measured opening that was closed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub walled_up: Vec<String>,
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
    /// If the position is off the map, a wall, a door, a block or a pit.
    pub fn set_start(&mut self, at: impl Into<Pos>) -> Result<()> {
        let at = at.into();
        let cell = self.locate(at)?;
        let is_barred = self.kind(cell).is_block()
            || matches!(self.kind(cell).mechanic(), Mechanic::Pit { .. });
        if self.kind(cell).is_solid() || self.tile(cell).lock().is_some() || is_barred {
            return Err(bad_position(format!(
                "nobody can start in {}",
                self.describe(cell)
            )));
        }
        for tile in &mut self.tiles {
            if tile.kind.people().is_some()
                && (tile.beneath.is_some() || tile.sides.is_given || !tile.drops.is_empty())
            {
                tile.without_people();
            }
        }
        self.replace_tiles(FLOOR, |tile| tile.kind.people().is_some());
        self.start = Some(cell);
        self.edits.from = Some(at);
        self.select_doubts();
        Ok(())
    }

    /// Replaces the exits with this one cell. A key, door, stairs or costly floor there keeps its rule.
    ///
    /// # Errors
    /// If the position is off the map, a wall, or a portal other than a warp to another level.
    pub fn set_exit(&mut self, at: impl Into<Pos>) -> Result<()> {
        let at = at.into();
        let cell = self.locate(at)?;
        self.disarm_warp(cell)?;
        if self.kind(cell).is_solid() || self.kind(cell).jump().is_some() {
            return Err(bad_position(format!(
                "nobody can stop in {}",
                self.describe(cell)
            )));
        }
        for tile in &mut self.tiles {
            // The sides of an exit are walls of the level, and stay.
            if tile.features.intersects(Features::EXITS) && tile.sides.is_given {
                *tile = TileData {
                    sides: tile.sides,
                    ..TileData::new(Kind::PLAIN_FLOOR, tile.family)
                };
                tile.refresh();
            }
        }
        self.replace_tiles(FLOOR, |tile| tile.features.intersects(Features::EXITS));
        for tile in &mut self.tiles {
            if tile.features.contains(Features::EXIT_ON_OTHER_KIND) {
                tile.features.remove(Features::EXIT_ON_OTHER_KIND);
                tile.exit = None;
            }
        }
        let id = self.add_tile(Kind::Exit(Exit::default()), None)?;
        if !self.tile(cell).is_plain_floor() {
            let mut tile = self.tile(cell).clone();
            tile.exit = Some(Exit::default());
            tile.features.insert(Features::EXIT_ON_OTHER_KIND);
            self.tiles[id] = tile;
        }
        self.cells[cell] = id;
        self.edits.to = Some(at);
        Ok(())
    }

    /// A copy with this start and this exit.
    pub(crate) fn between(&self, from: Pos, to: Pos) -> Result<Self> {
        let mut map = self.clone();
        map.set_start(from)?;
        map.set_exit(to)?;
        Ok(map)
    }

    /// A warp to another level of an editor's world is a way out of its own, so it can be named as the exit.
    fn disarm_warp(&mut self, cell: Cell) -> Result<()> {
        let level_of = |cell: Cell| {
            self.location(self.pos(cell))
                .and_then(|location| location.level)
        };
        if self
            .kind(cell)
            .jump()
            .is_some_and(|target| level_of(target) != level_of(cell))
        {
            let mut floor = TileData {
                sides: self.tile(cell).sides,
                ..TileData::new(Kind::PLAIN_FLOOR, FLOOR)
            };
            floor.refresh();
            self.cells[cell] = self.shared_tile(floor)?;
        }
        Ok(())
    }

    /// Makes the start the only exit, and one that can be walked across. A walker who can always get out can then
    /// always get back. Other exits become floor, or doors if they have a condition.
    pub(crate) fn make_start_the_exit(&mut self, start: Cell) -> Result<()> {
        for tile in &mut self.tiles {
            if let Some(lock) = tile.exit_lock.take() {
                tile.kind = Kind::Door(lock);
                tile.exit = None;
                tile.refresh();
            }
        }
        let edits = self.edits.clone();
        self.set_exit(self.pos(start))?;
        self.edits = edits;
        let crossable = Exit {
            crossable: true,
            ..Exit::default()
        };
        let tile = &mut self.tiles[self.cells[start]];
        tile.exit = Some(crossable);
        if tile.features.intersects(Features::EXITS) {
            tile.kind = Kind::Exit(crossable);
            tile.refresh();
        }
        Ok(())
    }

    /// Makes the changes that an answer records, where the map does not have them yet.
    pub(crate) fn apply(&mut self, edits: &Edits) -> Result<()> {
        if let (Some(from), None) = (edits.from, self.edits.from) {
            self.set_start(from)?;
        }
        if let (Some(to), None) = (edits.to, self.edits.to) {
            self.set_exit(to)?;
        }
        if let (Some(count), None) = (edits.count, self.edits.count) {
            self.set_count(count);
        }
        let done: FxHashSet<Pos> = self.edits.closed.iter().copied().collect();
        for &at in &edits.closed {
            if !done.contains(&at) {
                self.close_cell(self.locate(at)?)?;
            }
        }
        for name in &edits.walled_up {
            if !self.edits.walled_up.contains(name) {
                self.close_labelled(name)?;
            }
        }
        self.close_dead_portals();
        Ok(())
    }

    pub(super) fn replace_tiles(
        &mut self,
        replacement: TileId,
        is_unwanted: impl Fn(&TileData) -> bool,
    ) {
        let is_unwanted: Vec<bool> = self.tiles.iter().map(is_unwanted).collect();
        if !is_unwanted.contains(&true) {
            return;
        }
        for tile in self.cells.rewrite() {
            if is_unwanted[tile.index()] {
                *tile = replacement;
            }
        }
        self.cells.note_bare_stretches();
    }
}

pub(super) fn bad_position(message: String) -> Error {
    Error::of_kind(ErrorKind::BadPosition, message)
        .with_help("a position is column, then row, counted from 0 at the top left")
}
