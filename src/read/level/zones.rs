//! Finds the parts of a map that no walk leaves, so that a doubt counts only for who starts in one near it.

use index_vec::{IndexVec, index_vec};

use crate::algo::flood::flood;
use crate::base::Result;
use crate::map::{Cell, Map, NO_ZONE, Portals, ZoneId};
use crate::read::source::Sources;

pub(super) fn of(map: &Map, sources: &Sources<'_>) -> Result<IndexVec<Cell, ZoneId>> {
    sources.reserve(size_of::<ZoneId>() * map.cells.len())?;
    let mut zones = index_vec![NO_ZONE; map.cells.len()];
    let portals = Portals::new(map.portals(), sources.budget)?;
    let links = |cell: Cell| {
        let flights = map
            .stairs_above(cell)
            .into_iter()
            .chain(map.stairs_below(cell));
        let jumps = portals.to(cell).chain(map.kind(cell).jump());
        map.sides(cell).into_iter().chain(flights).chain(jumps)
    };
    let mut next = ZoneId::new(0);
    for first in map.grid_cells() {
        sources.budget.spend(1)?;
        if zones[first] != NO_ZONE || map.kind(first).is_solid() {
            continue;
        }
        let claim = |cell: Cell| {
            let is_new = zones[cell] == NO_ZONE && !map.kind(cell).is_solid();
            if is_new {
                zones[cell] = next;
            }
            is_new
        };
        flood([first], links, claim, sources.budget)?;
        next += 1;
    }
    Ok(zones)
}

/// Those that a cell lies in or beside, each once.
pub(super) fn near(
    map: &Map,
    zones: &IndexVec<Cell, ZoneId>,
    cell: Cell,
) -> impl Iterator<Item = ZoneId> + use<> {
    let around = match zones[cell] {
        NO_ZONE => map.sides(cell).map(|side| zones[side]),
        own => [own; 4],
    };
    (0..4)
        .filter(move |&index| around[index] != NO_ZONE && !around[..index].contains(&around[index]))
        .map(move |index| around[index])
}
