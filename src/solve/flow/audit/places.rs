//! Warns of gates and landings that are drawn in a way that the model does not suit.

use rustc_hash::FxHashSet;

use super::Audit;
use crate::answer::Evacuation;
use crate::base::{Budget, Limited};
use crate::map::POINT_LIKE;
use crate::map::{Cell, Concern, Map, Place, Pos, TOLERANCE};
use crate::solve::flow::model::building::Building;

pub(super) fn examine(
    building: &Building<'_>,
    answer: &Evacuation,
    audit: &mut Audit,
    budget: &Budget,
) -> Limited<()> {
    let Building { map, places, .. } = building;
    let used = answer.places.iter().filter(|place| place.count > 0);
    let used: FxHashSet<Pos> = used
        .flat_map(|place| [place.at, place.to.unwrap_or(place.at)])
        .collect();
    for place in places.ids() {
        let cells = places.cells(place);
        budget.steps(cells.len())?;
        let is_landing = match map.kind(cells[0]).place() {
            Some(Place::Landing(_)) => true,
            // There a gate is a line across the way, so crossing it saves no walk.
            Some(Place::Gate(_)) if map.is_surveyed(map.pos(cells[0]).floor) => continue,
            Some(Place::Gate(_)) => false,
            Some(Place::Exit(_)) | None => continue,
        };
        let metres = longest_side(map, cells);
        // The time of a model's stair covers the walk along it.
        let is_modelled = map
            .mark(cells[0])
            .is_some_and(|mark| mark.element.is_some());
        if metres > POINT_LIKE + TOLERANCE && !is_modelled {
            audit.add(
                map,
                cells,
                Concern::LongPlace { metres },
                used.contains(&map.pos(cells[0])),
            );
        }
        let leads_on =
            |&cell: &Cell| map.stairs_above(cell).is_some() || map.stairs_below(cell).is_some();
        if is_landing && !cells.iter().any(leads_on) {
            audit.add(map, cells, Concern::StairsLeadNowhere, false);
        }
    }
    Ok(())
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
