//! Spreads a crowd evenly over the free floor of an area.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Area;
use crate::budget::{Budget, Limited};
use crate::error::{Error, Result};
use crate::map::{Cell, Keys, Kind, Map, People};

/// Sealed floor under this many square metres is the inside of a letter or a bed, not a room.
const POCKET_AREA: f64 = 4.0;
/// People a square metre in a crush.
const MAX_DENSITY: f64 = 10.0;
/// 2^64 over the golden ratio. Its multiples spread evenly, and form no stripes.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
/// A cell in the set of roomy ones and in the sorted list.
const BYTES_A_CELL: usize = 40;

pub(super) fn spread(
    map: &mut Map,
    mut cells: Vec<Cell>,
    area: &Area,
    crowd: &People,
    budget: &Budget,
) -> Result<()> {
    let _memory = budget.hold(BYTES_A_CELL * cells.len())?;
    // People with the same keys can share a cell, so crowds may overlap.
    cells.retain(|&cell| people_present(map.kind(cell), &crowd.holds).is_some());
    let roomy = outside_pockets(map, &cells, budget)?;
    if !roomy.is_empty() {
        cells = roomy;
    }
    if cells.is_empty() {
        return Err(Error::new("this crowd has no free floor to stand on")
            .with_help("widen the rectangle, or erase what is drawn there"));
    }
    let people = headcount(area, crowd, cells.len() as f64, map.cell_size.powi(2))?;

    // Those left over after an equal share go to the first cells in this order.
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.sort_unstable_by_key(|&index| (index as u64).wrapping_mul(GOLDEN));
    let mut tiles = FxHashMap::default();
    for (rank, index) in order.into_iter().take(people).enumerate() {
        budget.spend(16)?;
        let cell = cells[index];
        let share = people / cells.len() + usize::from(rank < people % cells.len());
        let present = people_present(map.kind(cell), &crowd.holds).unwrap_or(0);
        let count = present.saturating_add(share as u32);
        let tile = match tiles.get(&count) {
            Some(&tile) => tile,
            None => {
                let kind = Kind::Person(People {
                    count,
                    holds: crowd.holds.clone(),
                });
                map.add_tile(kind, area.spec.label.clone(), None)?
            }
        };
        tiles.insert(count, tile);
        map.cells[cell] = tile;
    }
    Ok(())
}

/// The people of an area that has so many free squares, each of so many square metres.
fn headcount(area: &Area, crowd: &People, squares: f64, square_metres: f64) -> Result<usize> {
    let Some(density) = area.density else {
        return Ok(crowd.count as usize);
    };
    if area.spec.kind.has_count() {
        return Err(Error::new("give a count or a density, not both"));
    }
    if !(density > 0.0 && density <= MAX_DENSITY) {
        return Err(Error::new(
            "the density must be above 0 and at most 10 people a square metre",
        ));
    }
    let people = (density * squares * square_metres).round() as u32;
    Ok(people.max(1) as usize)
}

/// The people already on a cell, or `None` if people with these keys cannot be put there.
fn people_present(kind: &Kind, keys: &Keys) -> Option<u32> {
    if *kind == Kind::PLAIN_FLOOR {
        return Some(0);
    }
    let people = kind.people()?;
    if people.holds == *keys {
        Some(people.count)
    } else {
        None
    }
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
    let mut seen = FxHashSet::from_iter([first]);
    let mut open = vec![first];
    while let Some(cell) = open.pop() {
        budget.spend(32)?;
        let leads_out = map.kind(cell).stairs().is_some() || map.tile(cell).exit.is_some();
        if leads_out || seen.len() >= pocket_cells || known_roomy.contains(&cell) {
            known_roomy.extend(seen);
            return Ok(true);
        }
        for side in map.sides(cell) {
            if !map.kind(side).is_solid() && seen.insert(side) {
                open.push(side);
            }
        }
    }
    Ok(false)
}
