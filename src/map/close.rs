//! Takes a place, a stair, a room or an opening out of use.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::edit::bad_position;
use super::{Cell, Direction, FLOOR, Kind, Map, Origin, Pos, TileData, TileId, WALL};
use crate::base::text::nearest;
use crate::base::{Error, Result};
use crate::geometry::{Bounds, Point};

impl Map {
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

    /// Closes everything that has this label, as [`Map::close`] does. It takes any name that a report gives: that of a
    /// door, a stair, a measured opening, or a room of a model, and a `GlobalId`. A room is walled up, and the people
    /// in it are no longer counted.
    ///
    /// # Errors
    /// If nothing has the label, or people who are in no room of a model do.
    pub fn close_labelled(&mut self, label: &str) -> Result<()> {
        let has_label = |tile: &TileData| tile.label.as_deref() == Some(label);
        let mut cells: Vec<Cell> = self.cells_where(has_label).collect();
        if cells.iter().all(|&cell| self.is_start(cell)) {
            if self.close_rooms(label) || self.close_opening(label) || self.is_never_used(label) {
                self.closed.push(label.to_owned());
                self.edits.walled_up.push(label.to_owned());
                return Ok(());
            }
            let places = self.cells_where(|tile| tile.kind.place().is_some());
            cells.extend(places.filter(|&cell| self.is_called(cell, label)));
        }
        if cells.is_empty() {
            return Err(self.unknown_label(label));
        }
        let tiles: Vec<TileId> = cells.iter().map(|&cell| self.cells[cell]).collect();
        for (cell, tile) in cells.into_iter().zip(tiles) {
            // Closing one cell closes the rest of its place.
            if self.cells[cell] == tile {
                self.close_cell(cell)?;
            }
        }
        self.close_dead_portals();
        Ok(())
    }

    /// Closes a position that is written `X,Y` or `X,Y,FLOOR`, and takes any other name for a label.
    ///
    /// # Errors
    /// As for [`close`](Self::close) and [`close_labelled`](Self::close_labelled).
    pub fn close_named(&mut self, name: &str) -> Result<()> {
        match name.parse::<Pos>() {
            Ok(at) => self.close(at),
            Err(_) => self.close_labelled(name),
        }
    }

    /// Whether the place on a cell has this label, or a report or a model may give it this name.
    pub(crate) fn is_called(&self, cell: Cell, name: &str) -> bool {
        if self.tile(cell).label.as_deref() == Some(name) {
            return true;
        }
        if let Some(element) = self.mark(cell).and_then(|mark| mark.element) {
            let element = &self.elements()[element];
            if element.global_id == name || element.name == name {
                return true;
            }
        }
        let mut own = vec![self.describe(cell)];
        own.extend(self.tile(cell).label.is_some().then(|| self.name(cell)));
        if self.kind(cell).stairs().is_some() {
            let floor = self.floor_title(self.pos(cell).floor);
            for stairs in [
                self.name(cell),
                format!(
                    "{} at {}",
                    self.name(cell),
                    self.spot_on_floor(self.pos(cell))
                ),
            ] {
                own.extend(["from", "up from"].map(|way| format!("{stairs} {way} {floor}")));
            }
        }
        own.iter().any(|own| is_same_name(own, name))
    }

    /// Whether something of this label or name has been closed since the map was read.
    pub(crate) fn was_closed(&self, name: &str) -> bool {
        let has_label = |tile: &TileData| tile.label.as_deref() == Some(name);
        self.closed.iter().any(|closed| is_same_name(closed, name))
            || (!self.closed.is_empty()
                && self.tiles.iter().any(has_label)
                && self.cells_where(has_label).next().is_none())
    }

    /// Whether it is a door or a stair of the ledger that is out of use as it is.
    fn is_never_used(&self, name: &str) -> bool {
        let is_in_use = |own: &str| {
            self.tiles
                .iter()
                .any(|tile| tile.label.as_deref() == Some(own))
        };
        let doors = self
            .ledger()
            .iter()
            .flat_map(|account| &account.doors)
            .map(|door| &door.name);
        let stairs = self
            .ledger()
            .iter()
            .flat_map(|account| &account.stairs)
            .map(|stair| &stair.name);
        doors
            .chain(stairs)
            .any(|own| is_same_name(own, name) && !is_in_use(own))
    }

    /// Says whether there are any of that name.
    fn close_rooms(&mut self, name: &str) -> bool {
        let Some(plans) = self.plans.clone() else {
            return false;
        };
        let mut has_closed = false;
        for (&element, (floor, figure)) in &plans.rooms {
            if plans.elements[element].is_room_called(name) {
                self.wall_up(*floor, figure.bounds, |point| figure.holds(point), false);
                has_closed = true;
            }
        }
        has_closed
    }

    /// Says whether there is one of that name. Those who stand in it step aside.
    fn close_opening(&mut self, name: &str) -> bool {
        let mut openings = Vec::new();
        for floor in self
            .survey()
            .iter()
            .flat_map(|survey| survey.floors.values())
        {
            let passages = floor.navmesh.passages.indices();
            openings.extend(passages.map(|id| self.opening(floor, id)));
        }
        let Some(opening) = openings
            .iter()
            .find(|opening| is_same_name(&opening.name, name))
        else {
            return false;
        };
        let (span, floor) = (opening.span(), opening.at.floor);
        let reach = self
            .sheet(floor)
            .map_or(0.0, |sheet| 0.75 * sheet.placement.pixels_a_cell());
        let is_in_it = |point: Point| span.nearest_to(point).distance(point) <= reach;
        self.wall_up(floor, span.bounds().grown(reach), is_in_it, true);
        true
    }

    /// Makes wall of the cells whose centres pass a test. Their people may move to the nearest cells that stay.
    fn wall_up(
        &mut self,
        floor: u32,
        bounds: Bounds,
        holds: impl Fn(Point) -> bool,
        keeps_people: bool,
    ) {
        let Some(placement) = self.sheet(floor).map(|sheet| sheet.placement) else {
            return;
        };
        let mut displaced = Vec::new();
        for square in placement.squares_under(bounds) {
            let cell = self.cell(square[0], square[1], floor as usize);
            if holds(placement.centre(square)) || self.anchor(cell).is_some_and(&holds) {
                if keeps_people && self.is_start(cell) {
                    displaced.push((cell, self.cells[cell]));
                }
                // A door keeps its cells, as it may lead on from the room beside this one.
                if self.kind(cell).place().is_none() {
                    self.cells[cell] = WALL;
                }
                self.walled.push(cell);
            }
        }
        for (cell, tile) in displaced {
            let mut open = VecDeque::from([cell]);
            let mut seen = FxHashSet::default();
            while let Some(cell) = open.pop_front() {
                if self.cells[cell] == FLOOR {
                    self.cells[cell] = tile;
                    break;
                }
                let sides = self.sides(cell).into_iter().zip(Direction::ALL);
                let is_open = |&(side, heading): &(Cell, Direction)| {
                    !self.has_thin_wall(cell, heading)
                        && (self.cells[side] != WALL || self.walled.contains(&side))
                };
                open.extend(
                    sides
                        .filter(is_open)
                        .map(|(side, _)| side)
                        .filter(|&side| seen.insert(side)),
                );
            }
        }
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

    pub(super) fn close_cell(&mut self, cell: Cell) -> Result<()> {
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
            if let Some(end) = self.flights.get(&cell) {
                let stairwell = self
                    .flights
                    .iter()
                    .filter(|(_, other)| other.stairwell == end.stairwell);
                let landings = stairwell.map(|(&landing, _)| landing);
                joined.extend(landings.filter(|&landing| self.kind(landing).stairs().is_some()));
            }
            if let Some(stairs) = self.tiles[old]
                .kind
                .stairs()
                .filter(|stairs| !stairs.is_listed)
            {
                // The cell is painted over by now, so the map can no longer be asked for its flights.
                let above = cell + self.plane();
                if above < self.cells.len()
                    && self
                        .kind(above)
                        .stairs()
                        .is_some_and(|upper| upper.leads_down && !upper.is_listed)
                {
                    joined.push(above);
                }
                if let Some(below) = cell.index().checked_sub(self.plane()).map(Cell::new)
                    && stairs.leads_down
                    && self
                        .kind(below)
                        .stairs()
                        .is_some_and(|lower| !lower.is_listed)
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
    pub(super) fn close_dead_portals(&mut self) {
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
}

/// Case and an article make no difference.
pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    let bare = |name: &str| {
        let name = name.to_lowercase();
        name.strip_prefix("the ").unwrap_or(&name).to_owned()
    };
    bare(one) == bare(other)
}
