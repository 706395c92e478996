//! Changes to a map that a question asks for: another start, another exit, a place closed.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    Cell, Exit, FLOOR, Features, Kind, Map, Mechanic, Origin, Pos, TileData, TileId, WALL,
};
use crate::base::text::nearest;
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
    /// If the position is off the map, a wall, a door, a block or a pit.
    pub fn set_start(&mut self, at: impl Into<Pos>) -> Result<()> {
        let at = at.into();
        let cell = self.locate(at)?;
        let is_barred = *self.kind(cell) == Kind::Block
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

    /// Walls up the gate, exit, door or empty cell here, or takes a stair out of use on all its floors.
    /// The landings of a closed stair are floor.
    ///
    /// # Errors
    /// If the position is off the map, is wall already, or has people on it.
    pub fn close(&mut self, at: impl Into<Pos>) -> Result<()> {
        let mut cell = self.locate(at.into())?;
        if self.kind(cell).place().is_none()
            && let Some(marked) = self.marked_under(cell)
        {
            cell = marked;
        }
        self.close_cell(cell)?;
        self.close_dead_portals();
        Ok(())
    }

    /// Closes everything that has this label, as [`Map::close`] does.
    ///
    /// # Errors
    /// If nothing has the label, or people do.
    pub fn close_labelled(&mut self, label: &str) -> Result<()> {
        let marks = self.plans.iter().flat_map(|plans| &plans.marks);
        let mut of_element = marks.filter(|(_, mark)| {
            mark.element
                .is_some_and(|element| self.elements()[element].global_id == label)
        });
        let own_label = of_element.find_map(|(&tile, _)| self.tiles[tile].label.clone());
        let label = own_label.as_deref().unwrap_or(label);
        let has_label = |tile: &TileData| tile.label.as_deref() == Some(label);
        let Some(first) = self.cells_where(has_label).next() else {
            return Err(self.unknown_label(label));
        };
        // Closing one cell closes the rest of its place, which then no longer has the label.
        for cell in (first.index()..self.cells.len()).map(Cell::new) {
            if has_label(self.tile(cell)) {
                self.close_cell(cell)?;
            }
        }
        self.close_dead_portals();
        Ok(())
    }

    fn unknown_label(&self, label: &str) -> Error {
        let labels = self.tiles.iter().filter_map(|tile| tile.label.as_deref());
        let help = match nearest(label, labels) {
            Some(other) if other == label => "it is closed already, or no cell uses it".to_owned(),
            Some(other) => format!("perhaps `{other}`"),
            None => "the map has no labels; give a position, X,Y[,FLOOR]".to_owned(),
        };
        Error::new(format!("nothing on the map has the label `{label}`")).with_help(help)
    }

    /// Makes the changes that an answer records, where the map does not have them yet.
    pub(crate) fn apply(&mut self, edits: &Edits) -> Result<()> {
        if let (Some(from), None) = (edits.from, self.edits.from) {
            self.set_start(from)?;
        }
        if let (Some(to), None) = (edits.to, self.edits.to) {
            self.set_exit(to)?;
        }
        let done: FxHashSet<Pos> = self.edits.closed.iter().copied().collect();
        for &at in &edits.closed {
            if !done.contains(&at) {
                self.close_cell(self.locate(at)?)?;
            }
        }
        self.close_dead_portals();
        Ok(())
    }

    fn close_cell(&mut self, cell: Cell) -> Result<()> {
        let at = self.pos(cell);
        let kind = self.kind(cell);
        if self.is_start(cell) {
            return Err(bad_position(format!(
                "cannot close {at}: there are people on it"
            )));
        }
        if *kind == Kind::Wall {
            return Err(bad_position(format!(
                "cannot close {at}: it is wall already"
            )));
        }
        let is_stairs = kind.stairs().is_some();
        let is_part = (kind.place().is_some() || kind.door().is_some())
            && self.tile(cell).origin != Origin::Separate;
        let name = if self.tile(cell).label.is_some() {
            self.name(cell)
        } else {
            self.describe(cell)
        };
        if self.closed.last() != Some(&name) {
            self.closed.push(name);
        }
        if is_stairs {
            self.repaint_part(cell, FLOOR);
        } else if is_part {
            self.repaint_part(cell, WALL);
        } else {
            self.cells[cell] = WALL;
            self.walled.push(cell);
        }
        self.edits.closed.push(at);
        Ok(())
    }

    /// Paints over the door or place that a cell belongs to. Stairs go on to the landings above and below.
    fn repaint_part(&mut self, first: Cell, paint: TileId) {
        let mut open = VecDeque::from([(first, self.cells[first])]);
        self.cells[first] = paint;
        let mut marks_seen = FxHashSet::default();
        while let Some((cell, old)) = open.pop_front() {
            let family = self.tiles[old].family;
            let mut joined = self.sides(cell).to_vec();
            if self.tiles[old].origin == Origin::Mark && marks_seen.insert(family) {
                joined = self.cells_where(|tile| tile.family == family).collect();
            }
            joined.retain(|&side| self.tile(side).family == family);
            if let Some(stairs) = self.tiles[old].kind.stairs() {
                // The cell is painted over by now, so the map can no longer be asked for its flights.
                let above = cell + self.plane();
                if above < self.cells.len()
                    && self
                        .kind(above)
                        .stairs()
                        .is_some_and(|upper| upper.leads_down)
                {
                    joined.push(above);
                }
                if let Some(below) = cell.index().checked_sub(self.plane()).map(Cell::new)
                    && stairs.leads_down
                    && self.kind(below).stairs().is_some()
                {
                    joined.push(below);
                }
            }
            for other in joined {
                open.push_back((other, self.cells[other]));
                self.cells[other] = paint;
            }
        }
    }

    /// A portal into a wall leads nowhere, so it cannot be entered either.
    fn close_dead_portals(&mut self) {
        let mut is_dead = vec![false; self.tiles.len()];
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            for (id, tile) in self.tiles.iter_enumerated() {
                let Some(target) = tile.kind.jump() else {
                    continue;
                };
                let leads_nowhere =
                    self.kind(target).is_solid() || is_dead[self.cells[target].index()];
                if leads_nowhere && !is_dead[id.index()] {
                    is_dead[id.index()] = true;
                    has_changed = true;
                }
            }
        }
        self.replace_tiles(WALL, |tile| is_dead[tile.family.index()]);
    }

    fn replace_tiles(&mut self, replacement: TileId, is_unwanted: impl Fn(&TileData) -> bool) {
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

fn bad_position(message: String) -> Error {
    Error::of_kind(ErrorKind::BadPosition, message)
        .with_help("a position is column, then row, counted from 0 at the top left")
}
