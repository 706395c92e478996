//! The least time for a few people in one open room whose exits have capacities: a matching of people to slots.
//!
//! For a horizon T, an exit of capacity c and transit K has c slots at each of T − K, T − 2K, … Slots are
//! numbered from the last, so a person can use the first so many, and a matching stays one as T grows.

use crate::map::{Cell, Census, Features, Map, Pos, Tick};

/// Within these sizes all the tables fit on the stack, and a case takes microseconds.
const MAX_PEOPLE: usize = 16;
const MAX_EXITS: usize = 8;
const MAX_SIDE: u32 = 64;

/// Whether this engine can answer for a map. It assumes that a step takes one tick, that a walk is as long as
/// the sides of its rectangle, and that each person and each exit is one cell.
pub(crate) fn can_take(map: &Map, census: &Census) -> bool {
    let is_small = map.width().max(map.height()) <= MAX_SIDE
        && census.start_cells <= MAX_PEOPLE
        && census.exit_cells <= MAX_EXITS;
    is_small
        && census.features == Features::CAPACITY_EXITS
        && census.people == census.start_cells as u64
        && map.cell_size == map.speed
        && !map.has_walls()
        && !census.has_wide_exit
}

#[derive(Clone, Copy)]
struct Stair {
    at: Pos,
    wait: Tick,
    transit: Tick,
    capacity: u32,
}

struct Matching<'a> {
    stairs: &'a [Stair],
    /// The tick at which each person can start down each stair.
    ready: [[Tick; MAX_EXITS]; MAX_PEOPLE],
    horizon: Tick,
    /// The person in each slot of each stair.
    owners: [[Option<u8>; MAX_PEOPLE]; MAX_EXITS],
    /// The slots of each stair that the current search has tried.
    tried: [usize; MAX_EXITS],
    /// The least later horizon at which somebody whom the search met gains a slot.
    next_horizon: Tick,
}

/// `special_cells` are those with people and exits.
pub(crate) fn least_time(map: &Map, special_cells: impl Iterator<Item = Cell>) -> Tick {
    let origin = Pos::from([0, 0]);
    let mut people = [origin; MAX_PEOPLE];
    let mut stairs = [Stair {
        at: origin,
        wait: Tick::ZERO,
        transit: Tick::ZERO,
        capacity: 0,
    }; MAX_EXITS];
    let mut person_count = 0;
    let mut stair_count = 0;
    for cell in special_cells {
        let tile = map.tile(cell);
        if let Some(exit) = tile.exit {
            stairs[stair_count] = Stair {
                at: map.pos(cell),
                wait: Tick(exit.wait),
                transit: Tick(exit.transit),
                capacity: exit.capacity().unwrap_or(0),
            };
            stair_count += 1;
        } else if tile.kind.people().is_some() {
            people[person_count] = map.pos(cell);
            person_count += 1;
        }
    }

    let mut matching = Matching::new(&people[..person_count], &stairs[..stair_count]);
    for person in 0..person_count as u8 {
        while !matching.search_from(person) {
            matching.horizon = matching.next_horizon;
        }
    }
    matching.horizon
}

impl<'a> Matching<'a> {
    /// An empty matching, at the horizon by which everyone could be out with no queue.
    fn new(people: &[Pos], stairs: &'a [Stair]) -> Self {
        let mut ready = [[Tick::ZERO; MAX_EXITS]; MAX_PEOPLE];
        let mut horizon = Tick::ZERO;
        for (person, at) in people.iter().enumerate() {
            let mut out_alone = Tick::NEVER;
            for (index, stair) in stairs.iter().enumerate() {
                let walk = Tick(at.x.abs_diff(stair.at.x) + at.y.abs_diff(stair.at.y));
                ready[person][index] = walk + stair.wait;
                out_alone = out_alone.min(walk + stair.wait + stair.transit);
            }
            horizon = horizon.max(out_alone);
        }
        Self {
            stairs,
            ready,
            horizon,
            owners: [[None; _]; _],
            tried: [0; _],
            next_horizon: Tick::NEVER,
        }
    }

    fn search_from(&mut self, person: u8) -> bool {
        self.tried = [0; _];
        self.next_horizon = Tick::NEVER;
        self.seat(person)
    }

    /// Finds a slot for a person: a free one if there is one, else one whose owner can be seated elsewhere.
    fn seat(&mut self, person: u8) -> bool {
        let mut usable = [0; MAX_EXITS];
        for (index, stair) in self.stairs.iter().enumerate() {
            let ready = self.ready[usize::from(person)][index];
            let rounds = self.horizon.saturating_sub(ready).0 / stair.transit.0;
            let slots = u64::from(rounds) * u64::from(stair.capacity);
            usable[index] = slots.min(MAX_PEOPLE as u64) as usize;
            self.next_horizon = self
                .next_horizon
                .min(ready + Tick((rounds + 1) * stair.transit.0));
            if let Some(free) = self.owners[index][..usable[index]]
                .iter()
                .rposition(Option::is_none)
            {
                self.owners[index][free] = Some(person);
                return true;
            }
        }
        for (stair, usable) in usable.into_iter().enumerate() {
            while self.tried[stair] < usable {
                let slot = self.tried[stair];
                self.tried[stair] += 1;
                if let Some(owner) = self.owners[stair][slot]
                    && self.seat(owner)
                {
                    self.owners[stair][slot] = Some(person);
                    return true;
                }
            }
        }
        false
    }
}
