//! Finds where the model fits the map badly.

use super::answer::{Concern, Warning};
use crate::answer::TOLERANCE;
use crate::budget::{Budget, Held, Limited};
use crate::map::{Cell, Map, Parts, Place, PlaceId};

/// Crossing a place is free, which is a fair model up to this many metres.
pub(crate) const POINT_LIKE: f64 = 3.0;

/// A warning, with its sentence twice.
const BYTES_A_WARNING: usize = 512;

/// The warnings about gates and landings, with their sentences still empty.
pub(super) fn of_places(
    map: &Map,
    places: &Parts<PlaceId>,
    budget: &Budget,
    memory: &mut Held,
) -> Limited<Vec<Warning>> {
    let mut warnings = Vec::new();
    for place in places.ids() {
        let cells = places.cells(place);
        budget.spend(8 * cells.len())?;
        let is_landing = match map.kind(cells[0]).place() {
            Some(Place::Landing(_)) => true,
            Some(Place::Gate(_)) => false,
            Some(Place::Exit(_)) | None => continue,
        };
        let mut concerns = Vec::new();
        let metres = longest_side(map, cells);
        if metres > POINT_LIKE + TOLERANCE {
            concerns.push(Concern::LongPlace { metres });
        }
        let leads_on =
            |&cell: &Cell| map.stairs_above(cell).is_some() || map.stairs_below(cell).is_some();
        if is_landing && !cells.iter().any(leads_on) {
            concerns.push(Concern::StairsLeadNowhere);
        }
        for concern in concerns {
            memory.grow(BYTES_A_WARNING)?;
            warnings.push(Warning {
                concern,
                at: map.pos(cells[0]),
                message: String::new(),
            });
        }
    }
    Ok(warnings)
}

/// That of the rectangle round some cells, in metres.
fn longest_side(map: &Map, cells: &[Cell]) -> f64 {
    let first = map.pos(cells[0]);
    let last = map.pos(cells[cells.len() - 1]);
    let mut left = first.x;
    let mut right = first.x;
    for &cell in cells {
        let x = map.pos(cell).x;
        left = left.min(x);
        right = right.max(x);
    }
    f64::from((right - left).max(last.y - first.y) + 1) * map.cell_size
}
