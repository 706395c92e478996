//! Legs: the fastest walks from starts and places to other places, in whole ticks.

use std::sync::Arc;

use index_vec::IndexVec;

use super::leg_cache::LegCache;
use super::side_rooms;
use crate::base::{Budget, Limited, List};
use crate::distance::field::Field;
use crate::distance::legs::ground;
use crate::map::{Cell, Map, Parts, PlaceId, Tick};

/// The legs to one place, in terms that hold for any map with the same layout of its floor.
pub(crate) struct Legs {
    /// The index of the first start that `from_starts` covers.
    pub first_start: usize,
    /// [`Tick::NEVER`] for a start with no leg here.
    pub from_starts: List<Tick>,
    /// From gates and landings, by their first cells.
    pub from_stops: List<(Cell, Tick)>,
}

/// The legs to one place of this map.
pub(crate) struct Approach {
    pub legs: Arc<Legs>,
    pub from_places: List<(PlaceId, Tick)>,
}

pub(crate) type Approaches = IndexVec<PlaceId, Approach>;

impl Approach {
    /// One with a leg, or [`Tick::NEVER`], from every start, and none from another place.
    pub(crate) fn from_starts_alone(from_starts: List<Tick>) -> Self {
        let budget = from_starts.budget().clone();
        Self {
            legs: Arc::new(Legs {
                first_start: 0,
                from_starts,
                from_stops: List::new(&budget),
            }),
            from_places: List::new(&budget),
        }
    }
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
        let leg = |&start: &Cell| leg_from(map, field, start);
        Ok(Arc::new(Legs {
            first_start: span.start,
            from_starts: List::mapped(&starts[span], leg, field.budget())?,
            from_stops: legs_from_stops(map, places, field)?,
        }))
    })?;
    for (place, legs) in missing.into_iter().zip(laid) {
        cache.insert(map, &layouts, places.cells(place), &legs);
        known[place] = Some(legs);
    }

    let mut approaches = Approaches::new();
    for legs in known.into_iter().flatten() {
        let from_places = legs
            .from_stops
            .iter()
            .filter_map(|&(cell, leg)| Some((places.at(cell)?, leg)));
        approaches.push(Approach {
            from_places: List::collect(from_places, budget)?,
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
fn legs_from_stops(
    map: &Map,
    places: &Parts<PlaceId>,
    field: &Field<'_>,
) -> Limited<List<(Cell, Tick)>> {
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
    List::mapped(&legs, |&leg| leg, field.budget())
}
