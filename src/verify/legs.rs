//! The places and legs of an evacuation. Those over cells are measured here, with plain searches. Times are in ticks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::num::NonZeroU32;
use std::sync::Arc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{self, around, step_time};
use super::walker::{self, Game};
use crate::base::{Budget, Goal, Held, Limited, List, Table};
use crate::map::{
    Cell, Cohort, Gate, Lane, Map, Parts, Place, PlaceId, Pos, Rate, SurveyedFloor, Timetable,
};

/// An entry of a tree whose nodes are half full.
const BYTES_A_LEG: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub transit: u32,
    pub rate: Option<Rate>,
    pub timetable: Timetable,
}

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub lane: Lane,
    /// Its rate has its turns as if it had begun so many ticks early.
    pub phase: u64,
}

pub(super) struct Building<'a> {
    pub map: &'a Map,
    pub places: Parts<PlaceId>,
    pub surveyed: BTreeMap<u32, Arc<SurveyedFloor>>,
    /// They count as places too, after those.
    crossings: Vec<Crossing>,
    /// By floor and number.
    crossing_places: FxHashMap<(u32, NonZeroU32), PlaceId>,
    pub starts: List<Cell>,
    /// In the order of their starts.
    pub cohorts: List<Cohort>,
    /// For each place: the starts that have a leg to it, in reading order, and its ticks.
    pub from_starts: IndexVec<PlaceId, Vec<(Cell, u32)>>,
    /// By `(from, to)`.
    pub legs: BTreeMap<(PlaceId, PlaceId), u32>,
    pub flights: BTreeMap<(PlaceId, PlaceId), Flight>,
    memory: Held,
}

/// Seconds in a priority queue, least first. They are never negative, so their bits sort as they do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Soonest(Reverse<u64>);

impl Soonest {
    fn new(seconds: f64) -> Self {
        Self(Reverse(seconds.to_bits()))
    }

    fn seconds(self) -> f64 {
        f64::from_bits(self.0.0)
    }
}

fn ticks(seconds: f64) -> u32 {
    (seconds - 1e-9).ceil() as u32
}

impl<'a> Building<'a> {
    pub(super) fn measure(map: &'a Map, budget: &Budget) -> Limited<Self> {
        let places = Parts::of(map, |tile| rules::of_tile(tile).place.is_some(), budget)?;
        let mut building = Self {
            map,
            starts: List::collect(map.starts(), budget)?,
            cohorts: map.cohorts(budget)?,
            from_starts: places.table(Vec::new()),
            places,
            surveyed: map.surveyed_floors(budget)?,
            crossings: Vec::new(),
            crossing_places: FxHashMap::default(),
            legs: BTreeMap::new(),
            flights: BTreeMap::new(),
            memory: budget.hold_nothing(),
        };
        building.find_flights();
        if map
            .cells_where(|tile| rules::of_tile(tile).lock.is_some())
            .next()
            .is_some()
        {
            building.walk_from_each_start(budget)?;
        } else {
            building.walk_back_from_each_place(budget)?;
        }
        for floor in building.surveyed.clone().values() {
            building.add_floor(floor, budget)?;
        }
        for legs in &mut building.from_starts {
            legs.sort_unstable();
        }
        Ok(building)
    }

    pub(super) fn add_crossing(&mut self, crossing: Crossing, floor: u32) -> PlaceId {
        let place = self.from_starts.push(Vec::new());
        self.crossing_places
            .insert((floor, crossing.lane.number), place);
        self.crossings.push(crossing);
        place
    }

    pub(super) fn add_first_leg(&mut self, start: Cell, to: PlaceId, ticks: u32) -> Limited<()> {
        self.from_starts[to].push((start, ticks));
        self.memory.grow(2 * size_of::<(Cell, u32)>())
    }

    /// The first that is added between two places stays.
    pub(super) fn add_leg(&mut self, from: PlaceId, to: PlaceId, ticks: u32) -> Limited<()> {
        self.legs.entry((from, to)).or_insert(ticks);
        self.memory.grow(BYTES_A_LEG)
    }

    pub(super) fn first_leg(&self, start: Cell, place: PlaceId) -> Option<u32> {
        let legs = &self.from_starts[place];
        let index = legs.binary_search_by_key(&start, |&(cell, _)| cell).ok()?;
        Some(legs[index].1)
    }

    pub(super) fn crossing(&self, place: PlaceId) -> Option<Crossing> {
        Some(self.crossings[place.index().checked_sub(self.places.len())?])
    }

    /// A crossing is a gate that goes one way.
    pub(super) fn kind(&self, place: PlaceId) -> Place {
        match self.crossing(place) {
            Some(Crossing { lane, .. }) => Place::Gate(Gate {
                rate: lane.rate(self.map.flows, 0),
                timetable: lane.timetable,
            }),
            None => rules::at(self.map, self.places.first(place))
                .place
                .expect("the parts are places"),
        }
    }

    pub(super) fn describe(&self, place: PlaceId) -> String {
        match self.crossing(place) {
            Some(Crossing { lane, .. }) => format!(
                "crossing {} of the opening at {}",
                lane.number,
                self.map.pos(lane.cell)
            ),
            None => self.map.describe(self.places.first(place)),
        }
    }

    pub(super) fn place_at(&self, at: Pos, crossing: Option<NonZeroU32>) -> Option<PlaceId> {
        let cell = self.map.cell_at(at)?;
        let Some(number) = crossing else {
            return self.places.at(cell);
        };
        let place = *self.crossing_places.get(&(at.floor, number))?;
        (self.crossing(place)?.lane.cell == cell).then_some(place)
    }

    pub(super) fn start_at(&self, at: Pos) -> Option<Cell> {
        self.map
            .cell_at(at)
            .filter(|cell| self.starts.binary_search(cell).is_ok())
    }

    pub(super) fn cohorts_at(&self, start: Cell) -> &[Cohort] {
        let first = self.cohorts.partition_point(|cohort| cohort.start < start);
        let end = self.cohorts.partition_point(|cohort| cohort.start <= start);
        &self.cohorts[first..end]
    }

    fn find_flights(&mut self) {
        for upper in self.places.ids() {
            let Place::Landing(stairs) = self.kind(upper) else {
                continue;
            };
            let down = Flight {
                transit: stairs.transit,
                rate: stairs.rate,
                timetable: stairs.timetable,
            };
            let up = Flight {
                transit: stairs.transit_up,
                ..down
            };
            for &cell in self.places.cells(upper) {
                if let Some(foot) = rules::foot_of_flight(self.map, cell)
                    && let Some(lower) = self.places.at(foot)
                {
                    self.flights.insert((upper, lower), down);
                    self.flights.insert((lower, upper), up);
                }
            }
        }
    }

    fn walk_back_from_each_place(&mut self, budget: &Budget) -> Limited<()> {
        let map = self.map;
        let mut search = WalkBack {
            map,
            portals: FxHashMap::default(),
            seconds: map.table(budget, |_| f64::INFINITY)?,
            touched: List::new(budget),
            queue: BinaryHeap::new(),
        };
        for cell in map.special_cells() {
            if let Some(target) = rules::at(map, cell).jumps_to {
                search.portals.entry(target).or_default().push(cell);
            }
        }
        for to in self.places.ids() {
            if map.is_surveyed(map.pos(self.places.first(to)).floor) {
                continue;
            }
            search.restart(self.places.cells(to));
            while let Some((cell, seconds)) = search.next() {
                budget.step()?;
                let may_be_start = map.is_start(cell) || rules::at(map, cell).place.is_some();
                if may_be_start && self.starts.binary_search(&cell).is_ok() {
                    self.add_first_leg(cell, to, ticks(seconds))?;
                }
                let place = if seconds > 0.0 {
                    rules::at(map, cell).place
                } else {
                    None
                };
                match (place, self.places.at(cell)) {
                    (Some(Place::Gate(_) | Place::Landing(_)), Some(from)) => {
                        self.add_leg(from, to, ticks(seconds))?
                    }
                    (Some(Place::Exit(exit)), _) if !exit.crossable => {}
                    _ => search.go_on(cell, seconds),
                }
            }
        }
        Ok(())
    }

    /// With doors, each person has their own keys, and so their own search.
    fn walk_from_each_start(&mut self, budget: &Budget) -> Limited<()> {
        let game = Game::new(self.map, Goal::Exit, budget)?;
        for index in 0..self.starts.len() {
            let start = self.starts[index];
            let mut memory = budget.hold_nothing();
            let mut states = vec![game.first_state(&[start])];
            let mut queue = BinaryHeap::from([(Soonest::new(0.0), 0)]);
            let mut done = FxHashSet::default();
            let mut found = BTreeMap::new();
            while found.len() < self.places.len()
                && let Some((time, index)) = queue.pop()
            {
                let state = states[index].clone();
                if !done.insert(state.clone()) {
                    continue;
                }
                budget.step()?;
                if let Some(exit) = self.places.at(state.cells[0]) {
                    found.entry(exit).or_insert(ticks(time.seconds()));
                }
                for (next, takes) in game.successors(&state) {
                    memory.grow(walker::bytes_of(&next, &state))?;
                    queue.push((Soonest::new(time.seconds() + takes), states.len()));
                    states.push(next);
                }
            }
            for (exit, leg) in found {
                self.add_first_leg(start, exit, leg)?;
            }
        }
        Ok(())
    }
}

/// Dijkstra's search against the direction of walking, on one floor and through portals.
struct WalkBack<'a> {
    map: &'a Map,
    /// The portals that lead to each cell.
    portals: FxHashMap<Cell, Vec<Cell>>,
    seconds: Table<Cell, f64>,
    touched: List<Cell>,
    queue: BinaryHeap<(Soonest, Cell)>,
}

impl WalkBack<'_> {
    fn restart(&mut self, targets: &[Cell]) {
        for &cell in &self.touched {
            self.seconds[cell] = f64::INFINITY;
        }
        self.touched.clear();
        for &cell in targets {
            self.offer(cell, 0.0);
        }
    }

    fn offer(&mut self, cell: Cell, seconds: f64) {
        if self.seconds[cell].is_infinite() {
            self.touched.push(cell);
        }
        if seconds < self.seconds[cell] {
            self.seconds[cell] = seconds;
            self.queue.push((Soonest::new(seconds), cell));
        }
    }

    fn next(&mut self) -> Option<(Cell, f64)> {
        loop {
            let (time, cell) = self.queue.pop()?;
            if time.seconds() <= self.seconds[cell] {
                return Some((cell, time.seconds()));
            }
        }
    }

    /// Offers each cell from which one step ends on this one.
    fn go_on(&mut self, cell: Cell, seconds: f64) {
        for portal in self.portals.get(&cell).cloned().unwrap_or_default() {
            self.step_back_from(portal, seconds);
        }
        if rules::at(self.map, cell).jumps_to.is_none() {
            self.step_back_from(cell, seconds);
        }
    }

    fn step_back_from(&mut self, entered: Cell, seconds: f64) {
        let map = self.map;
        for from in around(map, entered) {
            let is_flight = map.pos(from).floor != map.pos(entered).floor;
            if !is_flight
                && self.seconds[from] > seconds
                && let Ok(takes) = step_time(map, from, entered)
            {
                self.offer(from, seconds + takes);
            }
        }
    }
}
