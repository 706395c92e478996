//! Spreads the crowds of a measured plan evenly over their free floor.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::area::Room;
use super::cells::Enclosures;
use super::crowd::{self, POCKET_AREA};
use super::floor::Floor;
use super::{FloorPlan, Patch};
use crate::base::Result;
use crate::geometry::free_space::area::FreeFloor;
use crate::geometry::free_space::mesh::{EnclosureId, Mesh};
use crate::map::{Cell, Concern, DrawingIssue, Element, People, Square, WhyEmpty};

/// A sealed room gets people of a crowd whose area takes in so many square metres of it. Less is an area that was
/// drawn a little over its wall.
const LEAST_OVERLAP: f64 = 2.0;
/// The mesh leaves out the corners of a room, which are about so many square metres.
const CORNERS: f64 = 0.15;
/// The people of a room with no floor to stand on are put within so many metres of it.
const BESIDE: f64 = 1.5;
/// A sealed part of an open room is a nook behind its stairs or furniture, up to so many square metres. Its people
/// stand in the rest of the room.
const LARGEST_NOOK: f64 = 10.0;
/// A square, its cell, and a copy.
const BYTES_A_CELL: usize = 64;

struct Spreader<'a, 'b> {
    floor: &'a mut Floor<'b>,
    enclosures: &'a Enclosures,
    /// Whether each enclosure has an exit or stairs.
    has_way_out: IndexVec<EnclosureId, bool>,
    /// Whether it has, or is too large for a pocket.
    is_room: IndexVec<EnclosureId, bool>,
    /// Only a density needs it.
    free_floor: Option<FreeFloor>,
}

pub(super) fn crowds(
    plan: &FloorPlan<'_>,
    floor: &mut Floor<'_>,
    mesh: &Mesh,
    enclosures: &Enclosures,
    has_way_out: IndexVec<EnclosureId, bool>,
) -> Result<()> {
    let mut areas = mesh.table(CORNERS);
    for triangle in &mesh.triangles {
        areas[triangle.enclosure] += triangle.area() * floor.sheet.placement.scale.powi(2);
    }
    let is_room = areas
        .iter()
        .zip(&has_way_out)
        .map(|(&area, &leads_out)| leads_out || area >= POCKET_AREA)
        .collect();
    let mut free_floor = None;
    if plan
        .crowds
        .iter()
        .any(|patch| patch.area.density.is_some() && patch.area.room.is_none())
    {
        free_floor = Some(FreeFloor::new(
            &floor.sheet.bitmap,
            mesh,
            &is_room,
            floor.budget,
        )?);
    }
    let mut spreader = Spreader {
        floor,
        enclosures,
        has_way_out,
        is_room,
        free_floor,
    };
    for patch in &plan.crowds {
        spreader
            .spread(patch)
            .map_err(|error| patch.area.blame(error, plan.text))?;
    }
    Ok(())
}

impl Spreader<'_, '_> {
    fn spread(&mut self, patch: &Patch) -> Result<()> {
        let area = &*patch.area;
        let kind = self.floor.map.kind_of(&area.spec.kind)?;
        let Some(crowd) = kind.people() else {
            return Ok(());
        };
        let squares = match area.room {
            Some(room) => self.squares_of_room(patch, room, crowd)?,
            None => self.squares_of_area(patch, crowd)?,
        };
        let Some((mut squares, square_metres)) = squares else {
            return Ok(());
        };
        let _memory = self.floor.budget.hold(BYTES_A_CELL * squares.len())?;
        self.floor.budget.steps(squares.len())?;
        let people = crowd::headcount(area, crowd, square_metres)?;
        if let Some(element) = area.element {
            self.floor.elements[element].people = Some(people as u64);
        }
        if let Some(account) = &mut self.floor.account {
            account.people += people as u64;
        }
        let left_over = people % squares.len();
        let mut picked = Vec::new();
        pick_evenly(&mut squares, left_over, &mut picked);
        let is_picked: FxHashSet<Square> = picked.into_iter().collect();
        squares.sort_unstable_by_key(|square| (!is_picked.contains(square), *square));
        let cells: Vec<Cell> = squares
            .into_iter()
            .map(|square| self.floor.cell(square))
            .collect();
        crowd::seat(
            self.floor.map,
            &cells,
            people,
            area,
            crowd,
            self.floor.budget,
        )
    }

    /// Those of some squares on which a crowd can be put.
    fn free(&self, mut squares: Vec<Square>, crowd: &People) -> Vec<Square> {
        squares.retain(|&square| {
            crowd::people_present(self.floor.map.tile(self.floor.cell(square)), crowd).is_some()
        });
        squares
    }

    /// Where the people of a marked area stand, and the square metres that a density is for.
    fn squares_of_area(&self, patch: &Patch, crowd: &People) -> Result<Option<(Vec<Square>, f64)>> {
        let mut squares = self.free(self.floor.squares_in(patch)?, crowd);
        if squares.is_empty() {
            squares = self.free(self.floor.squares_at(patch.rect.bounds())?, crowd);
        }
        let in_rooms = self.in_rooms(&squares);
        let is_all_sealed = in_rooms.is_empty();
        if !is_all_sealed {
            squares = in_rooms;
        }
        if squares.is_empty() {
            return Err(crowd::no_floor());
        }
        let pixels = self
            .free_floor
            .as_ref()
            .map_or(0, |free| match &patch.area.outline {
                Some(outline) => outline
                    .stencil
                    .pixels()
                    .filter(|&[x, y]| free.counts(x, y, is_all_sealed))
                    .count(),
                None => free.count(patch.rect.columns(), patch.rect.rows(), is_all_sealed),
            });
        Ok(Some((
            squares,
            pixels as f64 * self.floor.sheet.placement.scale.powi(2),
        )))
    }

    /// The same for a room of a model, unless it gets nobody. Either way it goes into the ledger.
    fn squares_of_room(
        &mut self,
        patch: &Patch,
        room: Room,
        crowd: &People,
    ) -> Result<Option<(Vec<Square>, f64)>> {
        let is_cupboard = room.square_metres < POCKET_AREA && patch.area.density.is_some();
        let mut squares = self.free(self.floor.squares_in(patch)?, crowd);
        if squares.is_empty() && !is_cupboard && !room.is_excused {
            // It is all stairs or furniture, so its people stand beside it.
            squares = self.free(
                self.floor
                    .squares_in_sight(patch.rect.bounds(), BESIDE / self.floor.map.cell_size)?,
                crowd,
            );
        }
        let is_open = squares.iter().any(|&square| {
            self.enclosures
                .of(square)
                .is_some_and(|id| self.has_way_out[id])
        });
        let is_empty = squares.is_empty() || (!is_open && (is_cupboard || room.is_excused));
        if let Some(account) = &mut self.floor.account {
            account.add_floor(
                room.square_metres,
                is_empty.then_some(WhyEmpty::CannotBeEntered),
            );
        }
        if is_empty && !is_cupboard {
            self.warn(patch, DrawingIssue::RoomLeftEmpty, !room.is_excused);
        }
        if is_empty {
            return Ok(None);
        }
        if !is_open && self.has_way_out.contains(&true) {
            self.warn(patch, DrawingIssue::RoomWithoutDoor, true);
        }
        let mut in_rooms = self.in_rooms(&squares);
        let is_sealed = |square: &Square| {
            self.enclosures
                .of(*square)
                .is_none_or(|id| !self.has_way_out[id])
        };
        let sealed = in_rooms.iter().filter(|square| is_sealed(square)).count() as f64
            * self.floor.map.cell_size.powi(2);
        if is_open && sealed < LARGEST_NOOK {
            in_rooms.retain(|square| !is_sealed(square));
        }
        Ok(Some((
            if in_rooms.is_empty() {
                squares
            } else {
                in_rooms
            },
            room.square_metres,
        )))
    }

    /// Those in pockets and in small sealed outlines get nobody. In a sealed room, people are trapped.
    fn in_rooms(&self, squares: &[Square]) -> Vec<Square> {
        let mut counts = FxHashMap::<Option<EnclosureId>, usize>::default();
        for &square in squares {
            *counts.entry(self.enclosures.of(square)).or_default() += 1;
        }
        let is_in_room = |square: &Square| {
            let enclosure = self.enclosures.of(*square);
            let overlap = counts[&enclosure] as f64 * self.floor.map.cell_size.powi(2);
            enclosure.is_some_and(|id| {
                self.has_way_out[id] || (self.is_room[id] && overlap >= LEAST_OVERLAP)
            })
        };
        squares.iter().copied().filter(is_in_room).collect()
    }

    /// Of a model's room.
    fn warn(&mut self, patch: &Patch, issue: DrawingIssue, bears_on_time: bool) {
        if let Some(element) = patch.area.element {
            let Element {
                name, global_id, ..
            } = self.floor.elements[element].clone();
            let concern = Concern::Drawing {
                issue,
                name,
                global_id: Some(global_id),
            };
            self.floor.warn(concern, patch.rect.bounds(), bears_on_time);
        }
    }
}

/// Splits the squares across their longer extent again and again, with `count` in proportion, and picks the
/// middle of each piece that is left with one.
fn pick_evenly(squares: &mut [Square], count: usize, picked: &mut Vec<Square>) {
    if count == 0 {
        return;
    }
    if count == 1 {
        let mean = |axis: usize| {
            squares
                .iter()
                .map(|square| square[axis] as f64)
                .sum::<f64>()
                / squares.len() as f64
        };
        let middle = [mean(0), mean(1)];
        let off_middle = |[x, y]: Square| (x as f64 - middle[0]).hypot(y as f64 - middle[1]);
        picked.extend(
            squares
                .iter()
                .min_by_key(|&&square| (off_middle(square).to_bits(), square)),
        );
        return;
    }
    let extent = |axis: usize| {
        let along = squares.iter().map(|square| square[axis]);
        along.clone().max().unwrap_or(0) - along.min().unwrap_or(0)
    };
    let axis = usize::from(extent(1) > extent(0));
    // An odd count makes three pieces, so that the mirror image of a room is split alike.
    let outer = if count.is_multiple_of(2) {
        count / 2
    } else {
        (count + 1) / 3
    };
    let length = squares.len() * outer / count;
    let key = |square: &Square| (square[axis], square[1 - axis]);
    squares.select_nth_unstable_by_key(length, key);
    let (first, rest) = squares.split_at_mut(length);
    let split = rest.len() - length;
    rest.select_nth_unstable_by_key(split, key);
    let (middle, last) = rest.split_at_mut(split);
    pick_evenly(first, outer, picked);
    pick_evenly(middle, count - 2 * outer, picked);
    pick_evenly(last, outer, picked);
}
