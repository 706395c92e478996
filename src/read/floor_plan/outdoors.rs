//! Finds the cells of a plan that are outside the building.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::floor::Floor;
use crate::algo::flood::flood;
use crate::base::{Dictionary, Result};
use crate::geometry::polygon::edges;
use crate::geometry::{Bounds, Segment};
use crate::map::{Cell, Narrowing, NarrowingId, Sheet};

/// A gap of more metres is more likely to lie between the building and a caption than to lead indoors.
const WIDEST_WAY_IN: f64 = 4.0;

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

    let mut on_edge = Vec::new();
    for side in edges(&bitmap.bounds().corners()) {
        on_edge.extend(floor.squares_in_sight(Bounds::round(side.from, side.to), 1.0)?);
    }
    let beside = |cell: Cell| {
        map.open_sides(cell)
            .filter(move |&other| !is_barred([cell.min(other), cell.max(other)]))
    };
    let mut found = Dictionary::new(floor.budget);
    let claim = |cell: Cell| map.kind(cell).place().is_none() && found.mark(cell);
    flood(
        on_edge.into_iter().map(|square| floor.cell(square)),
        beside,
        claim,
        floor.budget,
    )?;
    outdoors.extend(found.keys());
    Ok(())
}
