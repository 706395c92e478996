//! Legs: the fastest walks from starts and places to other places, in whole ticks.

use std::sync::{Mutex, PoisonError};

use index_vec::IndexVec;

use super::tick::Tick;
use crate::budget::{Budget, Held, Limited};
use crate::map::{Cell, Map, Parts, PlaceId};
use crate::walk::field::{Field, Ground};

/// A leg between places, here and as an arc of the network before the needless ones are dropped.
const BYTES_A_LEG: usize = 96;

/// The legs to one place.
pub(super) struct Approach {
    /// The index of the first start that `from_starts` covers.
    pub first_start: usize,
    /// [`Tick::NEVER`] for a start with no leg here.
    pub from_starts: Vec<Tick>,
    pub from_places: Vec<(PlaceId, Tick)>,
}

pub(super) struct Approaches {
    pub to: IndexVec<PlaceId, Approach>,
    pub _memory: Held,
}

/// The ground on which legs are walked: they cross no place but a crossable exit.
pub(super) fn ground<'a>(
    map: &'a Map,
    places: &Parts<PlaceId>,
    budget: &Budget,
) -> Limited<Ground<'a>> {
    let is_crossable = |cell: Cell| map.tile(cell).exit.is_some_and(|exit| exit.crossable);
    let stops = places
        .all_cells()
        .iter()
        .copied()
        .filter(|&cell| !is_crossable(cell));
    Ground::new(map, stops, budget)
}

/// The approach to each place, on a map with no doors.
pub(super) fn approaches(
    map: &Map,
    places: &Parts<PlaceId>,
    starts: &[Cell],
    budget: &Budget,
) -> Limited<Approaches> {
    let targets: Vec<&[Cell]> = places.ids().map(|place| places.cells(place)).collect();
    let memory = Mutex::new(budget.hold_nothing());
    let approaches = ground(map, places, budget)?.fields(&targets, budget, |_, field| {
        let span = field.span(starts);
        let from_places = legs_from_places(map, places, field);
        let bytes = size_of::<Tick>() * span.len() + BYTES_A_LEG * from_places.len();
        memory
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .grow(bytes)?;
        budget.spend(span.len() + 16 * field.met.len())?;
        Ok(Approach {
            first_start: span.start,
            from_starts: starts[span]
                .iter()
                .map(|&start| leg_from(map, field, start))
                .collect(),
            from_places,
        })
    })?;
    Ok(Approaches {
        to: IndexVec::from_vec(approaches),
        _memory: memory.into_inner().unwrap_or_else(PoisonError::into_inner),
    })
}

#[inline]
fn leg_from(map: &Map, field: &Field<'_>, cell: Cell) -> Tick {
    match field.time(cell) {
        Some(steps) => Tick::of_walk(map, steps),
        None => Tick::NEVER,
    }
}

/// The fastest leg from each gate and landing that a field has met.
fn legs_from_places(map: &Map, places: &Parts<PlaceId>, field: &Field<'_>) -> Vec<(PlaceId, Tick)> {
    let mut legs = Vec::new();
    for &cell in &field.met {
        if map.tile(cell).exit.is_none()
            && let Some(place) = places.at(cell)
        {
            legs.push((place, leg_from(map, field, cell)));
        }
    }
    legs.sort_unstable();
    legs.dedup_by_key(|(place, _)| *place);
    legs.shrink_to_fit();
    legs
}
