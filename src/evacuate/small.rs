//! The least time for a few people in one open room whose exits have capacities: a matching of people to slots.
//!
//! For a horizon T, an exit of capacity c and transit K has c slots at each of T − K, T − 2K, … Slots are
//! numbered from the last, so a person can use the first so many, and a matching stays one as T grows.

use crate::map::{Exit, ExitLimit, FLOOR, Kind, Map};

const MAX_PEOPLE: usize = 16;
const MAX_EXITS: usize = 8;
const MAX_SIDE: u32 = 64;
const NOBODY: u8 = u8::MAX;

#[derive(Clone, Copy, Default)]
struct Stair {
    at: (u32, u32),
    wait: u32,
    transit: u32,
    capacity: u32,
}

struct Matching {
    stairs: [Stair; MAX_EXITS],
    stair_count: usize,
    /// The tick at which each person can start down each stair.
    ready: [[u32; MAX_EXITS]; MAX_PEOPLE],
    horizon: u32,
    owners: [[u8; MAX_PEOPLE]; MAX_EXITS],
    /// The slots of each stair that the current search has tried.
    tried: [usize; MAX_EXITS],
    /// The least later horizon at which somebody whom the search met gains a slot.
    next_horizon: u32,
}

/// `None` if the map is of another kind.
pub(crate) fn least_time(map: &Map) -> Option<u32> {
    let is_plain =
        map.floors() == 1 && !map.diagonals && map.cell_size == map.speed && map.edits.is_empty();
    if !is_plain || map.width().max(map.height()) > MAX_SIDE {
        return None;
    }
    let mut matching = Matching {
        stairs: [Stair::default(); _],
        stair_count: 0,
        ready: [[0; _]; _],
        horizon: 0,
        owners: [[NOBODY; _]; _],
        tried: [0; _],
        next_horizon: 0,
    };
    let (mut people, mut count) = ([(0, 0); MAX_PEOPLE], 0);
    for y in 0..map.height() {
        let row = map.row(y as usize, 0);
        let mut special = row
            .iter()
            .rev()
            .fold(0u64, |bits, &tile| bits << 1 | u64::from(tile != FLOOR));
        while special != 0 {
            let x = special.trailing_zeros();
            special &= special - 1;
            let tile = row[x as usize];
            match map.tiles[usize::from(tile)].kind {
                Kind::Person { count: 1, .. } => {
                    (*people.get_mut(count)?, count) = ((x, y), count + 1)
                }
                Kind::Exit(Exit {
                    wait,
                    transit,
                    limit: Some(ExitLimit::Capacity(capacity)),
                    crossable: true,
                }) if map
                    .sides(map.cell(x as usize, y as usize, 0))
                    .iter()
                    .all(|&side| map.cells[side as usize] != tile) =>
                {
                    *matching.stairs.get_mut(matching.stair_count)? = Stair {
                        at: (x, y),
                        wait,
                        transit,
                        capacity,
                    };
                    matching.stair_count += 1;
                }
                _ => return None,
            }
        }
    }
    // With no wall, a walk is as long as the sides of its rectangle.
    for (ready, &(x, y)) in matching.ready.iter_mut().zip(&people[..count]) {
        let stairs = &matching.stairs[..matching.stair_count];
        ready.iter_mut().zip(stairs).for_each(|(ready, stair)| {
            *ready = x.abs_diff(stair.at.0) + y.abs_diff(stair.at.1) + stair.wait
        });
        matching.horizon = matching.horizon.max(
            ready
                .iter()
                .zip(stairs)
                .map(|(ready, stair)| ready + stair.transit)
                .min()?,
        );
    }
    for person in 0..count as u8 {
        while !matching.search_from(person) {
            matching.horizon = matching.next_horizon;
        }
    }
    Some(matching.horizon)
}

impl Matching {
    fn search_from(&mut self, person: u8) -> bool {
        (self.tried, self.next_horizon) = ([0; _], u32::MAX);
        self.seat(person)
    }

    /// Finds a slot for a person: a free one if there is one, else one whose owner can be seated elsewhere.
    fn seat(&mut self, person: u8) -> bool {
        let mut usable = [0; MAX_EXITS];
        for (index, stair) in self.stairs[..self.stair_count].iter().enumerate() {
            let ready = self.ready[usize::from(person)][index];
            let rounds = self.horizon.saturating_sub(ready) / stair.transit;
            usable[index] =
                (u64::from(rounds) * u64::from(stair.capacity)).min(MAX_PEOPLE as u64) as usize;
            self.next_horizon = self.next_horizon.min(ready + (rounds + 1) * stair.transit);
            if let Some(owner) = self.owners[index][..usable[index]]
                .iter_mut()
                .rfind(|owner| **owner == NOBODY)
            {
                *owner = person;
                return true;
            }
        }
        for (stair, usable) in usable.into_iter().enumerate() {
            while self.tried[stair] < usable {
                let slot = self.tried[stair];
                self.tried[stair] += 1;
                if self.seat(self.owners[stair][slot]) {
                    self.owners[stair][slot] = person;
                    return true;
                }
            }
        }
        false
    }
}
