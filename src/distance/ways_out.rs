//! The walk from each cell to the nearest way out of its floor.

use super::field::{Field, Ground};
use crate::answer::FloorSummary;
use crate::base::{Budget, Limited, List};
use crate::map::{Cell, Map, Parts, PlaceId, Steps};

/// What `read` makes of the field from every cell to the nearest way out of its floor.
pub(crate) fn read_walks<T: Send>(
    map: &Map,
    places: &Parts<PlaceId>,
    floors: &[FloorSummary],
    budget: &Budget,
    read: impl Fn(&Field<'_>) -> Limited<T> + Sync,
) -> Limited<T> {
    let ways_out = floors.iter().flat_map(|floor| &floor.ways_out);
    let targets = ways_out
        .filter_map(|&at| places.at(map.cell_at(at)?))
        .flat_map(|place| places.cells(place));
    let mut targets = List::collect(targets.copied(), budget)?;
    targets.sort_unique();
    let ground = Ground::new(map, targets.iter().copied(), budget)?;
    let mut results = ground.fields(&[&targets], budget, |_, field| read(field))?;
    Ok(results.remove(0))
}

/// The time from a cell to a way out, if it is indoors and has one.
pub(crate) fn walk_from(map: &Map, field: &Field<'_>, cell: Cell) -> Option<Steps> {
    // A plan with no outer wall is all outdoors, and its people still walk.
    let is_outdoors = || {
        map.survey()
            .is_some_and(|survey| survey.outdoors.contains(&cell))
            && !map.is_start(cell)
    };
    field.time(cell).filter(|_| !is_outdoors())
}
