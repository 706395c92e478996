//! Spreads the crowds of a measured plan evenly over their free floor.

use std::collections::BTreeMap;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::cells::Regions;
use super::crowd::{self, POCKET_AREA};
use super::floor::Floor;
use super::{FloorPlan, Patch};
use crate::base::Result;
use crate::geometry::Bounds;
use crate::geometry::free_space::area::FreeFloor;
use crate::geometry::free_space::mesh::{Mesh, RegionId};
use crate::map::{Cell, Concern, DrawingIssue, Element, Map, Square};

/// Cells that are cut off from their region, and make up less than this many square metres, are scraps in its
/// corners. More is a room whose doorway the cells have lost, and its people are rightly reported as trapped.
const SCRAP_AREA: f64 = 1.0;
/// However fine the cells, a scrap has only a few.
const MOST_SCRAP_CELLS: usize = 32;
/// A square, its cell, and a share of the search for scraps.
const BYTES_A_CELL: usize = 64;

struct Spreader<'a, 'b> {
    floor: &'a mut Floor<'b>,
    regions: &'a Regions,
    /// Whether each region has an exit or stairs.
    has_way_out: IndexVec<RegionId, bool>,
    /// Only a density needs it.
    free_floor: Option<FreeFloor>,
}

pub(super) fn crowds(
    plan: &FloorPlan<'_>,
    floor: &mut Floor<'_>,
    mesh: &Mesh,
    regions: &Regions,
    has_way_out: IndexVec<RegionId, bool>,
) -> Result<()> {
    let mut free_floor = None;
    if plan.crowds.iter().any(|patch| patch.area.density.is_some()) {
        free_floor = Some(FreeFloor::new(
            &floor.sheet.bitmap,
            mesh,
            &has_way_out,
            floor.budget,
        )?);
    }
    let mut spreader = Spreader {
        floor,
        regions,
        has_way_out,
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
        let has_room = |square: &Square| {
            crowd::people_present(self.floor.map.tile(self.floor.cell(*square)), crowd).is_some()
        };
        let mut squares = self.floor.squares_in(patch)?;
        squares.retain(has_room);
        if squares.is_empty() && area.element.is_some() {
            // It is all stairs, or too narrow to stand in.
            return Ok(());
        }
        if squares.is_empty() {
            squares = self.floor.squares_at(patch.rect.bounds())?;
            squares.retain(has_room);
        }
        let _memory = self.floor.budget.hold(BYTES_A_CELL * squares.len())?;
        self.floor.budget.steps(squares.len())?;

        let is_open = |square: &Square| {
            self.regions
                .of(*square)
                .is_some_and(|region| self.has_way_out[region])
        };
        let (open, sealed): (Vec<Square>, Vec<Square>) = squares.into_iter().partition(is_open);
        let is_all_sealed = open.is_empty();
        if let Some(element) = area
            .element
            .filter(|_| is_all_sealed && self.has_way_out.contains(&true))
        {
            let Element {
                name, global_id, ..
            } = self.floor.elements[element].clone();
            let concern = Concern::Drawing {
                issue: DrawingIssue::RoomWithoutDoor,
                name,
                global_id: Some(global_id),
            };
            self.floor.warn(concern, patch.rect.bounds(), true);
            return Ok(());
        }
        let mut squares = if is_all_sealed {
            sealed
        } else {
            self.warn_of_sealed_rooms(&sealed);
            self.without_scraps(open)
        };
        if squares.is_empty() {
            return Err(crowd::no_floor());
        }

        let pixels = self
            .free_floor
            .as_ref()
            .map_or(0, |free| match &area.outline {
                Some(outline) => outline
                    .stencil
                    .pixels()
                    .filter(|&[x, y]| free.counts(x, y, is_all_sealed))
                    .count(),
                None => free.count(patch.rect.columns(), patch.rect.rows(), is_all_sealed),
            });
        let people = crowd::headcount(
            area,
            crowd,
            pixels as f64,
            self.floor.sheet.placement.scale.powi(2),
        )?;
        if let Some(element) = area.element {
            self.floor.elements[element].people = Some(people as u64);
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

    /// A door's arc can seal a room, whose people would then stand elsewhere without a word.
    fn warn_of_sealed_rooms(&mut self, sealed: &[Square]) {
        let mut rooms = BTreeMap::<Option<RegionId>, (usize, Bounds)>::new();
        for &square in sealed {
            let bounds = self.floor.sheet.placement.bounds(square);
            let (cells, round_all) = rooms.entry(self.regions.of(square)).or_insert((0, bounds));
            *cells += 1;
            *round_all = round_all.union(bounds);
        }
        for (cells, bounds) in rooms.into_values() {
            let square_metres = cells as f64 * self.floor.map.cell_size.powi(2);
            if square_metres >= POCKET_AREA {
                self.floor.warn(
                    Concern::SealedFloor {
                        square_metres: square_metres.round(),
                    },
                    bounds,
                    true,
                );
            }
        }
    }

    fn without_scraps(&self, squares: Vec<Square>) -> Vec<Square> {
        let mut known_whole = FxHashSet::default();
        let mut kept = squares.clone();
        kept.retain(|&square| !is_scrap(self.floor.map, self.floor.cell(square), &mut known_whole));
        if kept.is_empty() { squares } else { kept }
    }
}

fn is_scrap(map: &Map, first: Cell, known_whole: &mut FxHashSet<Cell>) -> bool {
    let most_cells = (SCRAP_AREA / map.cell_size.powi(2)).ceil() as usize;
    let mut seen = vec![first];
    let mut done = 0;
    while let Some(&cell) = seen.get(done) {
        done += 1;
        if seen.len() > most_cells.min(MOST_SCRAP_CELLS)
            || known_whole.contains(&cell)
            || map.kind(cell).place().is_some()
        {
            known_whole.extend(seen);
            return false;
        }
        for other in map.open_sides(cell) {
            if !seen.contains(&other) {
                seen.push(other);
            }
        }
    }
    true
}

/// Halves the squares across their longer extent again and again, with `count` in proportion, and picks the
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
    let first_count = count / 2;
    let split = (squares.len() * first_count + count / 2) / count;
    squares.select_nth_unstable_by_key(split, |square| (square[axis], square[1 - axis]));
    let (first, second) = squares.split_at_mut(split);
    pick_evenly(first, first_count, picked);
    pick_evenly(second, count - first_count, picked);
}
