//! Finds the cells of a plan that are outside the building.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::floor::Floor;
use crate::base::Result;
use crate::geometry::{Bounds, Point, Segment};
use crate::map::{Cell, Narrowing, NarrowingId, Sheet};

/// A gap of more metres is more likely to lie between the building and a caption than to lead indoors.
const WIDEST_WAY_IN: f64 = 4.0;
/// An entry of a hash set that is half full, and its place in the list of open cells.
const BYTES_A_CELL: usize = 16;

/// Floods from the picture's edge, up to any place and any narrowing between two walls. One that ends at the edge
/// is just the margin round the building.
pub(super) fn find(
    floor: &Floor<'_>,
    narrowings: &IndexVec<NarrowingId, Narrowing>,
    crossings: &FxHashMap<[Cell; 2], Vec<NarrowingId>>,
    outdoors: &mut FxHashSet<Cell>,
) -> Result<()> {
    let Sheet { bitmap, .. } = floor.sheet;
    let map = &*floor.map;
    let is_between_walls = |&id: &NarrowingId| {
        let Segment { from, to } = narrowings[id].span;
        !bitmap.is_on_edge(from) && !bitmap.is_on_edge(to) && narrowings[id].width <= WIDEST_WAY_IN
    };
    let is_barred = |step: [Cell; 2]| {
        crossings
            .get(&step)
            .is_some_and(|ids| ids.iter().any(is_between_walls))
    };

    let Bounds { least, most } = bitmap.bounds();
    let corners = [
        least,
        Point::new(most.x, least.y),
        most,
        Point::new(least.x, most.y),
    ];
    let mut open = Vec::new();
    for side in 0..4 {
        for square in
            floor.squares_in_sight(Bounds::round(corners[side], corners[(side + 1) % 4]), 1.0)?
        {
            open.push(floor.cell(square));
        }
    }
    let mut memory = floor.budget.hold_nothing();
    while let Some(cell) = open.pop() {
        if map.kind(cell).place().is_some() || !outdoors.insert(cell) {
            continue;
        }
        floor.budget.spend(32)?;
        memory.grow(BYTES_A_CELL)?;
        for other in map.open_sides(cell) {
            if !outdoors.contains(&other) && !is_barred([cell.min(other), cell.max(other)]) {
                open.push(other);
            }
        }
    }
    Ok(())
}
