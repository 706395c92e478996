//! The ground that legs are walked on, and the cells of a leg for whoever wants to draw or follow it.

use index_vec::IndexVec;

use super::field::Ground;
use crate::base::{Budget, Limited};
use crate::map::{Cell, Map, Parts, PlaceId};

/// A walk from a start, or from the place that a cell belongs to, to a place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Leg {
    pub from: Cell,
    pub to: PlaceId,
}

/// The ground on which legs are walked: they cross no place but a crossable exit.
pub(crate) fn ground<'a>(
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

/// What `read` makes of the cells of each leg, in order. They are none if no walk joins its ends, as for a flight
/// of stairs. Doors count as open, so a detour for a key is not followed.
pub(crate) fn follow_legs<T: Send>(
    map: &Map,
    places: &Parts<PlaceId>,
    legs: &[Leg],
    budget: &Budget,
    read: impl Fn(Leg, &[Cell]) -> T + Sync,
) -> Limited<Vec<T>> {
    let mut legs_to: IndexVec<PlaceId, Vec<usize>> = places.table(Vec::new());
    for (index, leg) in legs.iter().enumerate() {
        legs_to[leg.to].push(index);
    }
    let used: Vec<PlaceId> = places
        .ids()
        .filter(|&place| !legs_to[place].is_empty())
        .collect();
    let targets: Vec<&[Cell]> = used.iter().map(|&place| places.cells(place)).collect();
    let by_place = ground(map, places, budget)?.fields(&targets, budget, |target, field| {
        let mut results = Vec::new();
        for &index in &legs_to[used[target]] {
            let leg = legs[index];
            let ends = match places.at(leg.from) {
                Some(place) => places.cells(place),
                None => std::slice::from_ref(&leg.from),
            };
            let reached = ends
                .iter()
                .filter_map(|&cell| Some((field.time(cell)?, cell)));
            let nearest = reached.min_by(|a, b| a.0.total_cmp(&b.0));
            let cells = nearest
                .map(|(_, cell)| field.descend(cell))
                .unwrap_or_default();
            field.budget().steps(ends.len() + cells.len())?;
            results.push((index, read(leg, &cells)));
        }
        Ok(results)
    })?;
    let mut results: Vec<(usize, T)> = by_place.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
