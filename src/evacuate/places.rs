//! The places of a map, where people can hold each other up: gates, stairs landings and exits.

use crate::error::{Error, Result};
use crate::map::{Cell, Kind, Map, Parts};
use crate::text::{capitalised, decimal};

/// Crossing a place is free, which is a fair model up to this many metres.
const POINT_LIKE: f64 = 3.0;

pub(super) fn find(map: &Map) -> Result<Parts> {
    let is_passage = |kind: &Kind| matches!(kind, Kind::Gate { .. } | Kind::Stairs { .. });
    if map.has(|tile| is_passage(&tile.kind)) && has_doors(map) {
        return Err(Error::new(
            "a map with doors and also gates or stairs cannot be evacuated exactly",
        )
        .with_help(
            "draw each door as floor, a gate or a wall, or leave out the gates and stairs",
        ));
    }
    if let Some(cell) = map
        .cells_where(|tile| tile.exit.is_some() && !matches!(tile.kind, Kind::Exit(_)))
        .next()
    {
        return Err(Error::new(format!("the exit is on {}", map.describe(cell)))
            .with_help("for an evacuation, put it on plain floor"));
    }
    Ok(Parts::of(map, |tile| {
        is_passage(&tile.kind) || tile.exit.is_some()
    }))
}

pub(super) fn has_doors(map: &Map) -> bool {
    map.has(|tile| matches!(tile.kind, Kind::Door { .. }))
}

/// The cells that no leg crosses, in reading order.
pub(crate) fn uncrossable(map: &Map, places: &Parts) -> Vec<Cell> {
    let cells = places.all.iter().flat_map(|place| &place.cells).copied();
    let mut stops: Vec<Cell> = cells
        .filter(|&cell| !map.tile(cell).exit.is_some_and(|exit| exit.crossable))
        .collect();
    stops.sort_unstable();
    stops
}

pub(super) fn warnings(map: &Map, places: &Parts) -> Vec<String> {
    let mut warnings = Vec::new();
    for place in places
        .all
        .iter()
        .filter(|place| map.tile(place.first()).exit.is_none())
    {
        let extent = |axis: fn(crate::Pos) -> u32| {
            let along = || place.cells.iter().map(|&cell| axis(map.pos(cell)));
            f64::from(along().max().unwrap_or(0) - along().min().unwrap_or(0) + 1) * map.cell_size
        };
        let (name, longest) = (
            capitalised(&map.describe(place.first())),
            extent(|at| at.x).max(extent(|at| at.y)),
        );
        if longest > POINT_LIKE + 1e-9 {
            warnings.push(format!(
                "{name}: {} m long or deep, over 3 m. A place is crossed for free, so the time may be too short.",
                decimal(longest)
            ));
        }
        let leads_on = |&cell: &Cell| map.stairs_above(cell).or(map.stairs_below(cell)).is_some();
        if matches!(map.kind(place.first()), Kind::Stairs { .. })
            && !place.cells.iter().any(leads_on)
        {
            warnings.push(format!(
                "{name}: no stairs on the same cells of the floor above or below, so they lead nowhere."
            ));
        }
    }
    warnings
}
