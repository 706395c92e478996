//! Gates that lead only into side rooms, which nobody outside has cause to enter.
//!
//! An office has thousands of them along its corridors, and a leg from each to each would take time and memory by the
//! square. So the field of such a gate is fenced off from the corridor.
//!
//! A *side room* has one place, not counting the gates of its own side rooms. A walk from the corridor into its gate
//! must come out by that gate again. That is no faster than staying in the corridor if the cells before the gate are
//! at most two steps apart, as going in and out takes two steps too.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::algo::flood::flood;
use crate::algo::sets::Ones;
use crate::base::{Budget, Limited, Table, index_type};
use crate::map::{Cell, Map, Parts, Place, PlaceId};

index_type!(
    /// Cells that are joined by walks that cross no place.
    RoomId
);

const NO_ROOM: RoomId = RoomId::from_raw_unchecked(u32::MAX);
/// No more cells than this are all within two steps of each other.
const MOST_CELLS_BEFORE: usize = 9;

struct Rooms<'a> {
    map: &'a Map,
    of_cell: Table<Cell, RoomId>,
    /// Those of each room that a walker in it may have cause to enter.
    places: IndexVec<RoomId, Vec<PlaceId>>,
}

/// For the first cell of each such gate, the corridor's cells before it. Every step of the map is a plain one that
/// goes both ways.
pub(crate) fn fences(
    map: &Map,
    places: &Parts<PlaceId>,
    budget: &Budget,
) -> Limited<FxHashMap<Cell, Vec<Cell>>> {
    let mut fences = FxHashMap::default();
    let is_gate =
        |place: PlaceId| matches!(map.kind(places.first(place)).place(), Some(Place::Gate(_)));
    if !places.ids().any(is_gate) {
        return Ok(fences);
    }
    let mut rooms = Rooms {
        map,
        of_cell: map.table(budget, |_| NO_ROOM)?,
        places: IndexVec::new(),
    };
    // For each place, the rooms beside it that are no side rooms.
    let mut beside: IndexVec<PlaceId, Vec<RoomId>> = places.table(Vec::new());
    let mut may_be_fenced: IndexVec<PlaceId, bool> = places.ids().map(is_gate).collect();
    for place in places.ids() {
        // A crossable exit belongs to its own room, even if no other cell does.
        let own = places
            .cells(place)
            .iter()
            .copied()
            .filter(|&cell| !is_stop(map, cell));
        for cell in own.chain(cells_round(map, places.cells(place))) {
            if is_stop(map, cell) {
                may_be_fenced[place] = false;
                continue;
            }
            let room = rooms.find(cell, budget)?;
            if rooms.places[room].last() != Some(&place) {
                rooms.places[room].push(place);
                beside[place].push(room);
            }
        }
        budget.spend(64 * places.cells(place).len())?;
    }

    let mut places_left: IndexVec<RoomId, usize> = rooms.places.iter().map(Vec::len).collect();
    let mut side_rooms: Vec<RoomId> = places_left
        .indices()
        .filter(|&room| places_left[room] == 1)
        .collect();
    while let Some(room) = side_rooms.pop() {
        let is_left = |place: &&PlaceId| !fences.contains_key(&places.first(**place));
        let Some(&gate) = rooms.places[room].iter().find(is_left) else {
            continue;
        };
        beside[gate].retain(|&other| other != room);
        if !may_be_fenced[gate] || beside[gate].len() != 1 {
            continue;
        }
        let corridor = beside[gate][0];
        let mut before = cells_round(map, places.cells(gate));
        before.retain(|&cell| rooms.of_cell[cell] == corridor);
        if before.len() <= MOST_CELLS_BEFORE && are_within_two_steps(map, &before) {
            fences.insert(places.first(gate), before);
            places_left[corridor] -= 1;
            if places_left[corridor] == 1 {
                side_rooms.push(corridor);
            }
        }
    }
    Ok(fences)
}

#[inline]
fn is_stop(map: &Map, cell: Cell) -> bool {
    let tile = map.tile(cell);
    tile.kind.place().is_some() && !tile.exit.is_some_and(|exit| exit.crossable)
}

fn steps(map: &Map, cell: Cell) -> impl Iterator<Item = Cell> {
    let offsets = map.move_offsets();
    Ones(map.moves_from(cell).into()).map(move |bit| cell.shifted(offsets[bit]))
}

/// The other cells that a step from a place leads to.
fn cells_round(map: &Map, place: &[Cell]) -> Vec<Cell> {
    let mut round: Vec<Cell> = place.iter().flat_map(|&cell| steps(map, cell)).collect();
    round.sort_unstable();
    round.dedup();
    round.retain(|cell| place.binary_search(cell).is_err());
    round
}

fn are_within_two_steps(map: &Map, cells: &[Cell]) -> bool {
    let is_straight = |from: Cell, to: Cell| map.heading(from, to).is_some();
    let is_near = |from: Cell, to: Cell| {
        steps(map, from).any(|middle| {
            let goes_on = || {
                is_straight(from, middle)
                    && is_straight(middle, to)
                    && steps(map, middle).any(|end| end == to)
            };
            middle == to || (!is_stop(map, middle) && goes_on())
        })
    };
    cells
        .iter()
        .all(|&from| cells.iter().all(|&to| from == to || is_near(from, to)))
}

impl Rooms<'_> {
    /// The room of a cell, which is flooded when it is first asked for.
    fn find(&mut self, first: Cell, budget: &Budget) -> Limited<RoomId> {
        if self.of_cell[first] != NO_ROOM {
            return Ok(self.of_cell[first]);
        }
        let room = self.places.push(Vec::new());
        let map = self.map;
        let claim = |cell: Cell| {
            let is_new = self.of_cell[cell] == NO_ROOM && !is_stop(map, cell);
            if is_new {
                self.of_cell[cell] = room;
            }
            is_new
        };
        flood([first], |cell| steps(map, cell), claim, budget)?;
        Ok(room)
    }
}
