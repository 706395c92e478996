//! Measures the legs of an evacuation with plain searches over cells.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::walker::{Game, around, step_time};
use crate::budget::{Budget, Held, Limited};
use crate::map::{Cell, Kind, Map, Parts, Rate};
use crate::options::Goal;

pub(super) struct Building<'a> {
    pub map: &'a Map,
    pub places: Parts,
    pub starts: Vec<Cell>,
    /// For each place: the starts that have a leg to it, in reading order, and its ticks.
    pub from_starts: Vec<Vec<(Cell, u32)>>,
    /// The ticks of each leg, by `(from, to)`.
    pub legs: BTreeMap<(usize, usize), u32>,
    /// The transit and rate of each flight, by `(from, to)`.
    pub flights: BTreeMap<(usize, usize), (u32, Option<Rate>)>,
    memory: Held<'a>,
}

fn ticks(seconds: f64) -> u32 {
    (seconds - 1e-9).ceil() as u32
}

impl<'a> Building<'a> {
    pub(super) fn measure(map: &'a Map, budget: &'a Budget<'a>) -> Limited<Self> {
        let places = Parts::of(map, |tile| {
            matches!(
                tile.kind,
                Kind::Gate { .. } | Kind::Stairs { .. } | Kind::Exit(_)
            )
        });
        let from_starts = vec![Vec::new(); places.all.len()];
        let memory = budget.hold(16 * map.cells.len())?;
        let mut building = Self {
            map,
            places,
            starts: map.starts(),
            from_starts,
            legs: BTreeMap::new(),
            flights: BTreeMap::new(),
            memory,
        };
        for (upper, place) in building.places.all.iter().enumerate() {
            let Kind::Stairs { transit, rate } = *map.kind(place.first()) else {
                continue;
            };
            let below = place
                .cells
                .iter()
                .filter_map(|&cell| cell.checked_sub(map.plane() as Cell));
            for lower in below
                .filter(|&cell| matches!(map.kind(cell), Kind::Stairs { .. }))
                .filter_map(|cell| building.places.index_of(cell))
            {
                building.flights.extend([
                    ((upper, lower), (transit, rate)),
                    ((lower, upper), (transit, rate)),
                ]);
            }
        }
        if map.has(|tile| matches!(tile.kind, Kind::Door { .. })) {
            building.walk_from_each_start(budget)?
        } else {
            building.walk_back_from_each_place(budget)?
        }
        Ok(building)
    }

    pub(super) fn first_leg(&self, start: Cell, place: usize) -> Option<u32> {
        let legs = &self.from_starts[place];
        legs.binary_search_by_key(&start, |&(cell, _)| cell)
            .ok()
            .map(|index| legs[index].1)
    }

    pub(super) fn kind(&self, place: usize) -> &Kind {
        self.map.kind(self.places.all[place].first())
    }

    /// Times are never negative, so their bits sort as they do.
    fn walk_back_from_each_place(&mut self, budget: &Budget<'_>) -> Limited<()> {
        let map = self.map;
        let portals: Vec<Cell> = map
            .cells_where(|tile| matches!(tile.kind, Kind::Portal { .. }))
            .collect();
        let mut seconds = vec![f64::INFINITY; map.cells.len()];
        for (to, place) in self.places.all.iter().enumerate() {
            let mut queue: BinaryHeap<_> = place
                .cells
                .iter()
                .map(|&cell| Reverse((0u64, cell)))
                .collect();
            let mut touched = place.cells.clone();
            touched
                .iter()
                .for_each(|&cell| seconds[cell as usize] = 0.0);
            while let Some(Reverse((bits, cell))) = queue.pop() {
                let time = f64::from_bits(bits);
                if time > seconds[cell as usize] {
                    continue;
                }
                budget.spend(64)?;
                if matches!(map.kind(cell), Kind::Person { .. })
                    || self.starts.last() == Some(&cell)
                {
                    self.from_starts[to].push((cell, ticks(time)));
                }
                match map.kind(cell) {
                    _ if time == 0.0 => {}
                    Kind::Exit(exit) if !exit.crossable => continue,
                    Kind::Gate { .. } | Kind::Stairs { .. } => {
                        self.legs
                            .entry((self.places.index_of(cell).unwrap_or(to), to))
                            .or_insert(ticks(time));
                        continue;
                    }
                    _ => {}
                }
                let by_jump = portals
                    .iter()
                    .copied()
                    .filter(|&portal| *map.kind(portal) == Kind::Portal { to: cell });
                for entered in
                    by_jump.chain((!matches!(map.kind(cell), Kind::Portal { .. })).then_some(cell))
                {
                    for from in around(map, entered)
                        .filter(|&from| from.abs_diff(entered) != map.plane() as Cell)
                    {
                        if seconds[from as usize] > time
                            && let Some(total) = step_time(map, from, entered)
                                .ok()
                                .map(|takes| time + takes)
                                .filter(|&total| total < seconds[from as usize])
                        {
                            touched.extend(seconds[from as usize].is_infinite().then_some(from));
                            seconds[from as usize] = total;
                            queue.push(Reverse((total.to_bits(), from)));
                        }
                    }
                }
            }
            touched
                .into_iter()
                .for_each(|cell| seconds[cell as usize] = f64::INFINITY);
            self.from_starts[to].sort_unstable();
            self.from_starts[to].shrink_to_fit();
            self.memory.grow(8 * self.from_starts[to].len())?;
        }
        Ok(())
    }

    /// With doors, each person has their own keys, and so their own search.
    fn walk_from_each_start(&mut self, budget: &Budget<'_>) -> Limited<()> {
        let game = Game::new(self.map, Goal::Exit);
        for &start in &self.starts {
            let mut memory = budget.hold(0)?;
            let mut states = vec![(start, game.first_bag(&[start]))];
            let (mut queue, mut done) =
                (BinaryHeap::from([Reverse((0u64, 0))]), FxHashSet::default());
            let mut found = FxHashMap::default();
            while let Some(Reverse((bits, state))) =
                queue.pop().filter(|_| found.len() < self.places.all.len())
            {
                let (cell, bag) = states[state].clone();
                if !done.insert((cell, Rc::clone(&bag))) {
                    continue;
                }
                budget.spend(256)?;
                memory.grow(600)?;
                if let Some(exit) = self.places.index_of(cell) {
                    found.entry(exit).or_insert(ticks(f64::from_bits(bits)));
                }
                for to in around(self.map, cell) {
                    let mut bag = Rc::clone(&bag);
                    if let Ok((cell, takes)) = game.step(cell, to, &mut bag) {
                        queue.push(Reverse((
                            (f64::from_bits(bits) + takes).to_bits(),
                            states.len(),
                        )));
                        states.push((cell, bag));
                    }
                }
            }
            found
                .into_iter()
                .for_each(|(exit, ticks)| self.from_starts[exit].push((start, ticks)));
        }
        Ok(())
    }
}
