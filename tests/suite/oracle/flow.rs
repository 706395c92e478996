//! Evacuations the plain way: one copy of every place for each tick, and one person at a time.

use std::collections::{BTreeMap, HashMap};

use super::level::{At, Cell, Level, Timing};
use super::states::{Game, Goal};

pub struct Building<'a> {
    level: &'a Level,
    places: Vec<Vec<At>>,
    /// For each start: its people, and the tick at which they can be at each place that it has a leg to.
    starts: Vec<(u32, BTreeMap<usize, u32>)>,
    legs: Vec<BTreeMap<usize, u32>>,
}

fn ticks(seconds: f64) -> u32 {
    (seconds - 1e-9).ceil() as u32
}

impl<'a> Building<'a> {
    pub fn new(level: &'a Level) -> Self {
        let places = level.parts(|cell| {
            matches!(
                cell,
                Cell::Gate(_) | Cell::Stairs { .. } | Cell::Exit { .. }
            )
        });
        let mut building = Self {
            level,
            places,
            starts: vec![],
            legs: vec![],
        };
        let has_doors = !level
            .find(|cell| matches!(cell, Cell::Door { .. }))
            .is_empty();
        for start in level.find(|cell| matches!(cell, Cell::Person { .. })) {
            let Cell::Person { count, .. } = level.at(start) else {
                unreachable!()
            };
            let times = if has_doors {
                let graph = Game::new(level, Goal::Exit, vec![start]).explore(false);
                graph
                    .states
                    .iter()
                    .map(|state| state.at[0])
                    .zip(graph.times)
                    .collect()
            } else {
                building.walk_from(&[start])
            };
            let mut legs = building.legs_in(times);
            for leg in legs.values_mut() {
                *leg += level.timing(start).delay;
            }
            building.starts.push((*count, legs));
        }
        let from_place = |cells: &Vec<At>| {
            if matches!(level.at(cells[0]), Cell::Exit { .. }) {
                vec![]
            } else {
                building.walk_from(cells)
            }
        };
        building.legs = building
            .places
            .iter()
            .map(|cells| {
                building.legs_in(
                    from_place(cells)
                        .into_iter()
                        .filter(|(at, _)| !cells.contains(at))
                        .collect(),
                )
            })
            .collect();
        building
    }

    fn walk_from(&self, sources: &[At]) -> Vec<(At, f64)> {
        let mut times: HashMap<At, f64> = sources.iter().map(|&at| (at, 0.0)).collect();
        let mut open: std::collections::VecDeque<At> = sources.iter().copied().collect();
        while let Some(from) = open.pop_front() {
            for (entered, takes) in self
                .level
                .steps(from)
                .into_iter()
                .filter(|(to, _)| to[2] == from[2])
            {
                let (to, time) = (self.level.landing(entered), times[&from] + takes);
                if times.get(&to).is_none_or(|&known| time < known) {
                    times.insert(to, time);
                    open.extend(
                        (!matches!(
                            self.level.at(to),
                            Cell::Gate(_)
                                | Cell::Stairs { .. }
                                | Cell::Exit {
                                    crossable: false,
                                    ..
                                }
                        ))
                        .then_some(to),
                    );
                }
            }
        }
        times.into_iter().collect()
    }

    fn legs_in(&self, times: Vec<(At, f64)>) -> BTreeMap<usize, u32> {
        let leg = |cells: &Vec<At>| {
            times
                .iter()
                .filter(|(at, _)| cells.contains(at))
                .map(|&(_, time)| ticks(time))
                .min()
        };
        self.places
            .iter()
            .enumerate()
            .filter_map(|(place, cells)| Some((place, leg(cells)?)))
            .collect()
    }

    /// `(to, transit, rate, timing)`
    fn flights(&self, from: usize) -> Vec<(usize, u32, Option<u32>, Timing)> {
        let is_over = |upper: usize, lower: usize| {
            self.places[upper]
                .iter()
                .any(|&[x, y, floor]| self.places[lower].contains(&[x, y, floor - 1]))
        };
        let flight = |to: usize| match (
            self.level.at(self.places[from.max(to)][0]),
            self.level.at(self.places[from.min(to)][0]),
        ) {
            (Cell::Stairs { transit, rate }, Cell::Stairs { .. })
                if is_over(from.max(to), from.min(to)) =>
            {
                let timing = self.level.timing(self.places[from.max(to)][0]);
                let transit = timing.transit_up.filter(|_| to > from).unwrap_or(*transit);
                (!timing.has_no_flight_down).then_some((to, transit, *rate, timing))
            }
            _ => None,
        };
        (0..self.places.len()).filter_map(flight).collect()
    }

    /// The people who have a way out.
    pub fn free_people(&self) -> u32 {
        let mut leads_out: Vec<bool> = self
            .places
            .iter()
            .map(|cells| matches!(self.level.at(cells[0]), Cell::Exit { .. }))
            .collect();
        for _ in 0..leads_out.len() {
            for place in 0..leads_out.len() {
                leads_out[place] |= self.legs[place]
                    .keys()
                    .copied()
                    .chain(self.flights(place).iter().map(|flight| flight.0))
                    .any(|next| leads_out[next]);
            }
        }
        self.starts
            .iter()
            .filter(|(_, legs)| legs.keys().any(|&place| leads_out[place]))
            .map(|(count, _)| count)
            .sum()
    }

    /// The most people who can be out by a tick.
    pub fn most_out_by(&self, horizon: u32) -> u32 {
        const ANY: u32 = 1 << 20;
        let room = |rate: Option<u32>, tick: u32| {
            rate.map_or(ANY, |rate| (tick + 1) * rate / 1000 - tick * rate / 1000)
        };
        let wait = |place: usize| {
            if let Cell::Exit { wait, .. } = self.level.at(self.places[place][0]) {
                *wait
            } else {
                0
            }
        };
        // Node 0 is the source and 1 the sink. A place has a near and a far side at each tick.
        let node = |place: usize, tick: u32, far: bool| {
            (tick <= horizon).then(|| {
                2 + self.starts.len()
                    + 2 * (place * (horizon as usize + 1) + tick as usize)
                    + usize::from(far)
            })
        };
        let mut network = Network::default();
        for (start, (count, legs)) in self.starts.iter().enumerate() {
            network.add(Some(0), Some(2 + start), *count);
            legs.iter().for_each(|(&place, leg)| {
                network.add(Some(2 + start), node(place, leg + wait(place), false), ANY)
            });
        }
        for (place, cells) in self.places.iter().enumerate() {
            let flights = self.flights(place);
            for tick in 0..=horizon {
                let (near, far) = (node(place, tick, false), node(place, tick, true));
                network.add(near, node(place, tick + 1, false), ANY);
                self.legs[place].iter().for_each(|(&to, leg)| {
                    network.add(far, node(to, tick + leg + wait(to), false), ANY)
                });
                for &(to, transit, rate, timing) in &flights {
                    if timing.is_open(tick) {
                        network.add(near, node(to, tick + transit, false), room(rate, tick));
                    }
                }
                let timing = self.level.timing(cells[0]);
                match *self.level.at(cells[0]) {
                    Cell::Exit { .. } | Cell::Gate(_) if !timing.is_open(tick) => {}
                    Cell::Exit { transit, .. } if tick + transit > horizon => {}
                    Cell::Exit {
                        transit,
                        capacity: Some(people),
                        ..
                    } => network.add(
                        near,
                        Some(1),
                        if ((horizon - transit)
                            .min(timing.closes.map_or(horizon, |closes| closes - 1))
                            - tick)
                            .is_multiple_of(transit)
                        {
                            people
                        } else {
                            0
                        },
                    ),
                    Cell::Exit { rate, .. } => network.add(near, Some(1), room(rate, tick)),
                    Cell::Gate(rate) => network.add(near, far, room(rate, tick)),
                    _ => network.add(near, far, ANY),
                }
            }
        }
        let mut out = 0;
        while network.push_one() {
            out += 1;
        }
        out
    }
}

#[derive(Default)]
struct Network {
    arcs_at: Vec<Vec<usize>>,
    /// `(head, room)`; arc `i ^ 1` is the reverse of arc `i`.
    arcs: Vec<(usize, u32)>,
}

impl Network {
    fn add(&mut self, from: Option<usize>, to: Option<usize>, room: u32) {
        let (Some(from), Some(to)) = (from, to) else {
            return;
        };
        self.arcs_at
            .resize(self.arcs_at.len().max(from.max(to) + 1), vec![]);
        for (from, to, room) in [(from, to, room), (to, from, 0)] {
            self.arcs_at[from].push(self.arcs.len());
            self.arcs.push((to, room));
        }
    }

    fn push_one(&mut self) -> bool {
        let mut came_by = vec![None; self.arcs_at.len()];
        let mut open = vec![0];
        while let Some(node) = open.pop().filter(|_| came_by[1].is_none()) {
            for &arc in &self.arcs_at[node] {
                let (head, room) = self.arcs[arc];
                if room > 0 && head != 0 && came_by[head].is_none() {
                    came_by[head] = Some(arc);
                    open.push(head);
                }
            }
        }
        let mut node = 1;
        while let Some(arc) = came_by[node] {
            self.arcs[arc].1 -= 1;
            self.arcs[arc ^ 1].1 += 1;
            node = self.arcs[arc ^ 1].0;
        }
        node == 0
    }
}

/// SWEA 2383 by trying every assignment of people to stairs. It knows nothing of slots.
pub fn every_assignment(people: &[[i32; 2]], stairs: &[([i32; 2], i32)]) -> i32 {
    let time_of = |choice: usize| {
        let mut last = 0;
        for (index, &([x, y], length)) in stairs.iter().enumerate() {
            let takers = people.iter().enumerate().filter(|(person, _)| {
                choice / stairs.len().pow(*person as u32) % stairs.len() == index
            });
            let mut times: Vec<i32> = takers
                .map(|(_, at)| (at[0] - x).abs() + (at[1] - y).abs() + 1)
                .collect();
            times.sort_unstable();
            for turn in 0..times.len() {
                times[turn] = times[turn].max(if turn >= 3 { times[turn - 3] } else { 0 }) + length;
                last = last.max(times[turn]);
            }
        }
        last
    };
    (0..stairs.len().pow(people.len() as u32))
        .map(time_of)
        .min()
        .unwrap()
}
