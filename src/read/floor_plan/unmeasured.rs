//! Reads a plan without measuring it: a cell with a dark pixel is wall, and only what is marked limits the flow.
//!
//! Stored results rest on this reading, cell for cell.

use rustc_hash::FxHashSet;

use super::crowd::{self, POCKET_AREA};
use super::{FloorPlan, Marked, Patch};
use crate::algo::flood::flood;
use crate::base::{Budget, Error, Limited, List, Result};
use crate::map::{Cell, FLOOR, FloorPlans, Footprint, Map, Mark, People, Sheet, WALL, scattered};

/// A cell in the set of roomy ones and in the sorted list.
const BYTES_A_CELL: usize = 40;

pub(super) fn paint(
    plan: &FloorPlan<'_>,
    map: &mut Map,
    floor: u32,
    plans: &mut FloorPlans,
    budget: &Budget,
) -> Result<()> {
    let Sheet {
        bitmap, placement, ..
    } = &plan.sheet;
    for y in placement.rows(0..bitmap.height()) {
        map.row_mut(y, floor as usize)[placement.columns(0..bitmap.width)].fill(FLOOR);
    }
    // One dark pixel makes its cell a wall, so a line stays unbroken however coarse the cells are.
    for (row, pixels) in bitmap.dark.chunks(bitmap.width).enumerate() {
        let rows = placement.rows(row..row + 1);
        for column in (0..bitmap.width).filter(|&column| pixels[column]) {
            for y in rows.clone() {
                map.row_mut(y, floor as usize)[placement.columns(column..column + 1)].fill(WALL);
            }
        }
        budget.spend(bitmap.width * rows.len())?;
    }
    for patch in plan.fixtures.iter().chain(&plan.crowds) {
        place(plan, patch, map, floor, plans, budget)
            .map_err(|error| patch.area.blame(error, plan.text))?;
    }
    Ok(())
}

fn place(
    plan: &FloorPlan<'_>,
    patch: &Patch,
    map: &mut Map,
    floor: u32,
    plans: &mut FloorPlans,
    budget: &Budget,
) -> Result<()> {
    let area = &*patch.area;
    let bounds = patch.rect.bounds();
    let covered = plan.sheet.placement.squares_under(bounds);
    let free = covered
        .map(|[x, y]| map.cell(x, y, floor as usize))
        .filter(|&cell| map.cells[cell] != WALL);
    let mut cells = List::collect(free, budget)?.into_vec();

    let kind = map.kind_of(&area.spec.kind)?;
    if let Some(people) = kind.people() {
        return spread(map, cells, area, people, budget);
    }
    if cells.is_empty() {
        return Err(
            Error::new("every cell under this area also holds a piece of wall").with_help(
                "set a smaller `cell`, widen the rectangle, or erase the lines beside it",
            ),
        );
    }
    if kind.footprint() == Footprint::Point {
        cells = vec![cells[cells.len() / 2]];
    }
    let is_place = kind.place().is_some();
    let tile = map.define(&area.spec, None)?;
    for cell in cells {
        map.cells[cell] = tile;
    }
    if is_place {
        plans.marks.insert(
            tile,
            Mark {
                flow: None,
                floor,
                bounds,
                element: None,
            },
        );
    }
    Ok(())
}

fn spread(
    map: &mut Map,
    mut cells: Vec<Cell>,
    area: &Marked,
    crowd: &People,
    budget: &Budget,
) -> Result<()> {
    let _memory = budget.hold(BYTES_A_CELL * cells.len())?;
    cells.retain(|&cell| crowd::people_present(map.tile(cell), crowd).is_some());
    let roomy = outside_pockets(map, &cells, budget)?;
    if !roomy.is_empty() {
        cells = roomy;
    }
    if cells.is_empty() {
        return Err(crowd::no_floor());
    }
    let people = crowd::headcount(area, crowd, cells.len() as f64 * map.cell_size.powi(2))?;
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.sort_unstable_by_key(|&index| scattered(index));
    let cells: Vec<Cell> = order.into_iter().map(|index| cells[index]).collect();
    crowd::seat(map, &cells, people, area, crowd, budget)
}

fn outside_pockets(map: &Map, cells: &[Cell], budget: &Budget) -> Limited<Vec<Cell>> {
    let mut known_roomy = FxHashSet::default();
    let mut roomy = Vec::new();
    for &cell in cells {
        if is_roomy(map, cell, &mut known_roomy, budget)? {
            roomy.push(cell);
        }
    }
    Ok(roomy)
}

/// Whether a flood from a cell grows past the size of a pocket, or comes to a way out.
fn is_roomy(
    map: &Map,
    first: Cell,
    known_roomy: &mut FxHashSet<Cell>,
    budget: &Budget,
) -> Limited<bool> {
    let pocket_cells = (POCKET_AREA / map.cell_size.powi(2)).ceil() as usize;
    let mut seen = FxHashSet::default();
    let mut is_roomy = false;
    let claim = |cell: Cell| {
        if is_roomy || map.kind(cell).is_solid() || !seen.insert(cell) {
            return false;
        }
        let leads_out = map.kind(cell).stairs().is_some() || map.tile(cell).exit.is_some();
        is_roomy = leads_out || seen.len() >= pocket_cells || known_roomy.contains(&cell);
        true
    };
    flood([first], |cell| map.sides(cell), claim, budget)?;
    if is_roomy {
        known_roomy.extend(seen);
    }
    Ok(is_roomy)
}
