//! Legs: the fastest walks from starts and places to other places, in whole ticks.

use std::sync::Arc;

use index_vec::IndexVec;

use super::leg_cache::LegCache;
use super::side_rooms;
use crate::base::{Budget, Held, Limited};
use crate::distance::field::Field;
use crate::distance::legs::ground;
use crate::map::{Cell, Map, Parts, PlaceId, Tick};

/// A leg between places, here and as an arc of the network before the needless ones are dropped.
const BYTES_A_LEG: usize = 96;

/// The legs to one place, in terms that hold for any map with the same layout of its floor.
pub(crate) struct Legs {
    /// The index of the first start that `from_starts` covers.
    pub first_start: usize,
    /// [`Tick::NEVER`] for a start with no leg here.
    pub from_starts: Vec<Tick>,
    /// From gates and landings, by their first cells.
    pub from_stops: Vec<(Cell, Tick)>,
    pub _memory: Held,
}

/// The legs to one place of this map.
pub(crate) struct Approach {
    pub legs: Arc<Legs>,
    pub from_places: Vec<(PlaceId, Tick)>,
}

pub(crate) struct Approaches {
    pub to: IndexVec<PlaceId, Approach>,
    pub memory: Held,
}

/// The approach to each place, on a map with no doors.
pub(crate) fn approaches(
    map: &Map,
    places: &Parts<PlaceId>,
    starts: &[Cell],
    cache: &mut LegCache,
    budget: &Budget,
) -> Limited<Approaches> {
    let layouts = cache.layouts_of(map, places, budget)?;
    let mut known: IndexVec<PlaceId, Option<Arc<Legs>>> = places
        .ids()
        .map(|place| cache.get(map, &layouts, places.cells(place)))
        .collect();
    let missing: Vec<PlaceId> = places
        .ids()
        .filter(|&place| known[place].is_none())
        .collect();
    let targets: Vec<&[Cell]> = missing.iter().map(|&place| places.cells(place)).collect();
    let mut ground = ground(map, places, budget)?;
    if ground.is_level && !missing.is_empty() {
        ground.fences = side_rooms::fences(map, places, budget)?;
    }
    let laid = ground.fields(&targets, budget, |_, field| {
        let span = field.span(starts);
        budget.spend(span.len() + 16 * field.met.len())?;
        let from_stops = legs_from_stops(map, places, field);
        Ok(Arc::new(Legs {
            _memory: budget.hold(size_of::<Tick>() * span.len() + size_of_val(&from_stops[..]))?,
            first_start: span.start,
            from_starts: starts[span]
                .iter()
                .map(|&start| leg_from(map, field, start))
                .collect(),
            from_stops,
        }))
    })?;
    for (place, legs) in missing.into_iter().zip(laid) {
        cache.insert(map, &layouts, places.cells(place), &legs);
        known[place] = Some(legs);
    }

    let mut approaches = Approaches {
        to: IndexVec::new(),
        memory: budget.hold_nothing(),
    };
    for legs in known.into_iter().flatten() {
        budget.spend(8 * legs.from_stops.len())?;
        approaches
            .memory
            .grow(BYTES_A_LEG * legs.from_stops.len())?;
        let from_places = legs
            .from_stops
            .iter()
            .filter_map(|&(cell, leg)| Some((places.at(cell)?, leg)));
        approaches.to.push(Approach {
            from_places: from_places.collect(),
            legs,
        });
    }
    Ok(approaches)
}

#[inline]
pub(crate) fn leg_from(map: &Map, field: &Field<'_>, cell: Cell) -> Tick {
    match field.time(cell) {
        Some(steps) => Tick::of_walk(map, steps),
        None => Tick::NEVER,
    }
}

/// The fastest leg from each gate and landing that a field has met, by its first cell.
fn legs_from_stops(map: &Map, places: &Parts<PlaceId>, field: &Field<'_>) -> Vec<(Cell, Tick)> {
    let mut legs = Vec::new();
    for &cell in &field.met {
        if map.tile(cell).exit.is_none()
            && let Some(place) = places.at(cell)
        {
            legs.push((places.first(place), leg_from(map, field, cell)));
        }
    }
    legs.sort_unstable();
    legs.dedup_by_key(|(first, _)| *first);
    legs.shrink_to_fit();
    legs
}
