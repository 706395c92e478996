//! Legs: the fastest walks from starts and stations to other stations, in whole ticks.

use std::sync::Arc;

use index_vec::IndexVec;

use super::floor_legs::{FloorLegs, Waypoint, WaypointId};
use super::leg_cache::LegCache;
use super::side_rooms;
use super::stations::{Station, StationId, Stations};
use crate::base::{Budget, Limited, List};
use crate::distance::field::Field;
use crate::distance::legs::ground;
use crate::map::{Cell, Map, Parts, PlaceId, Tick};

/// The legs to one station from a stretch of the starts.
pub(crate) struct FromStarts {
    /// The index of the first start that it covers.
    pub first: usize,
    /// [`Tick::NEVER`] for a start with no leg here.
    pub ticks: List<Tick>,
}

/// The legs over cells to one place, in terms that hold for any map with the same layout of its floor.
pub(crate) struct Legs {
    from_starts: Arc<FromStarts>,
    /// From gates and landings, by their first cells.
    from_stops: List<(Cell, Tick)>,
}

/// The legs to one station of this map.
pub(crate) struct Approach {
    pub from_starts: Arc<FromStarts>,
    pub from_stations: List<(StationId, Tick)>,
}

pub(crate) type Approaches = IndexVec<StationId, Approach>;

impl Approach {
    /// One with a leg, or [`Tick::NEVER`], from each of the first starts, and none from another station.
    pub(crate) fn from_starts_alone(ticks: List<Tick>) -> Self {
        Self {
            from_stations: List::new(ticks.budget()),
            from_starts: Arc::new(FromStarts { first: 0, ticks }),
        }
    }
}

/// The approach to each place, on a map with no doors. Those on measured floors are left empty.
pub(crate) fn on_cells(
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
    let is_on_cells = |place: PlaceId| !map.is_surveyed(map.pos(places.first(place)).floor);
    let missing: Vec<PlaceId> = places
        .ids()
        .filter(|&place| known[place].is_none() && is_on_cells(place))
        .collect();
    if !missing.is_empty() {
        let targets: Vec<&[Cell]> = missing.iter().map(|&place| places.cells(place)).collect();
        for (&place, legs) in missing
            .iter()
            .zip(lay(map, places, &targets, starts, budget)?)
        {
            cache.insert(map, &layouts, places.cells(place), &legs);
            known[place] = Some(legs);
        }
    }

    let mut approaches = Approaches::new();
    for legs in known {
        let Some(legs) = legs else {
            approaches.push(Approach::from_starts_alone(List::new(budget)));
            continue;
        };
        let from_stations = legs
            .from_stops
            .iter()
            .filter_map(|&(cell, leg)| Some((StationId::of_place(places.at(cell)?), leg)));
        approaches.push(Approach {
            from_stations: List::collect(from_stations, budget)?,
            from_starts: Arc::clone(&legs.from_starts),
        });
    }
    Ok(approaches)
}

/// Lays a field from each target.
fn lay(
    map: &Map,
    places: &Parts<PlaceId>,
    targets: &[&[Cell]],
    starts: &[Cell],
    budget: &Budget,
) -> Limited<Vec<Arc<Legs>>> {
    let mut ground = ground(map, places, budget)?;
    if ground.is_level {
        ground.fences = side_rooms::fences(map, places, budget)?;
    }
    ground.fields(targets, budget, |_, field| {
        let span = field.span(starts);
        let leg = |&start: &Cell| leg_from(map, field, start);
        Ok(Arc::new(Legs {
            from_starts: Arc::new(FromStarts {
                first: span.start,
                ticks: List::mapped(&starts[span], leg, field.budget())?,
            }),
            from_stops: legs_from_stops(map, places, field)?,
        }))
    })
}

/// Adds the crossings of a measured floor that are open and lead somewhere, and the legs to them and to its places.
pub(crate) fn add_floor(
    map: &Map,
    places: &Parts<PlaceId>,
    legs: &FloorLegs,
    stations: &mut Stations,
    approaches: &mut Approaches,
    budget: &Budget,
) -> Limited<()> {
    let mut numbers = IndexVec::<WaypointId, Option<StationId>>::new();
    for (id, from_starts) in legs.from_starts.iter_enumerated() {
        numbers.push(match legs.waypoint(id) {
            _ if from_starts.is_none() => None,
            Waypoint::Fixture(fixture) => places
                .at(legs.floor.marked.places[fixture].0)
                .map(StationId::of_place),
            Waypoint::Crossing(crossing) => legs.floor.lane(map, crossing).map(|lane| {
                approaches.push(Approach::from_starts_alone(List::new(budget)));
                stations.push(Station::Crossing(lane, legs.phase(id)))
            }),
        });
        budget.step()?;
    }
    for (id, from_starts) in legs.from_starts.iter_enumerated() {
        if let (Some(station), Some(from_starts)) = (numbers[id], from_starts) {
            let open = legs.from_waypoints[id]
                .iter()
                .filter_map(|&(from, leg)| Some((numbers[from]?, leg)));
            approaches[station] = Approach {
                from_starts: Arc::clone(from_starts),
                from_stations: List::collect(open, budget)?,
            };
        }
    }
    Ok(())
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
