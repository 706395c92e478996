//! Turns journeys into a plan in which nobody stands at a place while it has room.
//!
//! People are let through each gate and flight in the order of the flow's ticks, each at the first tick with
//! room. Those before them took only room at or before their own ticks, so nobody ends up later than in the
//! flow. At an exit nothing follows, and order of arrival is best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::answer::{Party, Stop};
use super::crowd::Crowd;
use super::flow::{Journeys, Timeline};
use super::limit::{Limit, Turnstile};
use super::network::Network;
use crate::budget::{Budget, Held, Limited, growing_bytes};
use crate::map::{Map, Pos};

/// Some people's turn at a gate, flight or exit.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub arrives: u32,
    pub starts: u32,
    pub people: u32,
}

/// Part of a journey's people, on their way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Parcel {
    /// When it is at the node of its next step.
    tick: u32,
    journey: u32,
    step: u32,
    people: u32,
    /// Its last entry in the trail.
    trail: u32,
}

/// A place that a parcel has left.
#[derive(Clone, Copy)]
struct Visit {
    place: u32,
    arrive: u32,
    leave: u32,
    previous: u32,
}

pub(super) struct Schedule<'a> {
    network: &'a Network,
    journeys: &'a Journeys,
    trail: Vec<Visit>,
    /// By arc.
    pub turns: Vec<Vec<Turn>>,
    /// The parcels that are out.
    out: Vec<Parcel>,
    budget: &'a Budget<'a>,
    memory: Held<'a>,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(
        network: &'a Network,
        crowd: &Crowd,
        journeys: &'a Journeys,
        horizon: u32,
        budget: &'a Budget<'a>,
    ) -> Limited<Self> {
        let is_inner =
            |arc: &super::network::Arc| arc.limit != Limit::None && arc.to != network.outside();
        let _timelines = budget.hold(
            5 * horizon as usize * network.arcs.iter().filter(|arc| is_inner(arc)).count()
                + 64 * journeys.all.len(),
        )?;
        let mut timelines: Vec<Timeline> = network
            .arcs
            .iter()
            .map(|arc| {
                Timeline::new(
                    if is_inner(arc) {
                        arc.limit
                    } else {
                        Limit::None
                    },
                    horizon,
                )
            })
            .collect();
        let mut schedule = Self {
            network,
            journeys,
            trail: Vec::new(),
            turns: vec![Vec::new(); network.arcs.len()],
            out: Vec::new(),
            budget,
            memory: budget.hold(0)?,
        };
        let mut at_exits = vec![Vec::new(); network.arcs.len()];
        let mut queue = BinaryHeap::new();
        let mut walk_on = |schedule: &mut Self, queue: &mut BinaryHeap<_>, mut parcel: Parcel| loop {
            let (arc, planned) = journeys.steps[parcel.step as usize];
            match &network.arcs[arc as usize] {
                exit if exit.to == network.outside() => return at_exits[arc as usize].push(parcel),
                limited if is_inner(limited) => return queue.push(Reverse((planned, parcel))),
                _ => parcel = schedule.pass(parcel, parcel.tick, parcel.people),
            }
        };
        for (index, journey) in (0..).zip(&journeys.all) {
            let tick = crowd.entry(journey.group, journey.column).1;
            walk_on(
                &mut schedule,
                &mut queue,
                Parcel {
                    tick,
                    journey: index,
                    step: journey.steps.start,
                    people: journey.people,
                    trail: u32::MAX,
                },
            );
        }
        while let Some(Reverse((planned, parcel))) = queue.pop() {
            let (timeline, mut left) = (
                &mut timelines[journeys.steps[parcel.step as usize].0 as usize],
                parcel.people,
            );
            while left > 0 {
                let tick = timeline.next_free(parcel.tick).unwrap_or(planned);
                let people = left.min(timeline.spare(tick));
                timeline.add(tick, people as i32);
                left -= people;
                let passed = schedule.pass(parcel, tick, people);
                walk_on(&mut schedule, &mut queue, passed);
            }
            schedule.account()?;
        }
        for (arc, mut parcels) in network.arcs.iter().zip(at_exits) {
            parcels.sort_unstable_by_key(|parcel| (parcel.tick, parcel.journey, parcel.trail));
            let mut turnstile = Turnstile::new(arc.limit);
            for parcel in parcels {
                turnstile.admit(parcel.tick, parcel.people, |tick, people| {
                    let passed = schedule.pass(parcel, tick, people);
                    schedule.out.push(passed);
                });
                schedule.account()?;
            }
        }
        Ok(schedule)
    }

    fn account(&mut self) -> Limited<()> {
        self.budget.spend(64)?;
        self.memory.resize(
            growing_bytes(&self.trail)
                + growing_bytes(&self.out)
                + 2 * size_of::<Turn>() * self.trail.len(),
        )
    }

    /// Sends some people of a parcel along its next arc at a tick.
    fn pass(&mut self, parcel: Parcel, tick: u32, people: u32) -> Parcel {
        let index = self.journeys.steps[parcel.step as usize].0 as usize;
        let (arc, mut trail) = (self.network.arcs[index], parcel.trail);
        let node = &self.network.nodes[arc.from as usize];
        if !arc.is_leg {
            self.turns[index].push(Turn {
                arrives: parcel.tick,
                starts: tick,
                people,
            });
        }
        // The far side of a gate is the same stop as its near side.
        if node.place == arc.from {
            self.trail.push(Visit {
                place: node.place,
                arrive: parcel.tick - node.wait,
                leave: tick,
                previous: trail,
            });
            trail = self.trail.len() as u32 - 1;
        }
        Parcel {
            tick: tick + arc.delay,
            step: parcel.step + 1,
            people,
            trail,
            ..parcel
        }
    }

    /// Deals each group's parcels out to its start cells. `places` holds a position for each place.
    pub(super) fn plan(&mut self, map: &Map, crowd: &Crowd, places: &[Pos]) -> Limited<Vec<Party>> {
        let group_of = |parcel: &Parcel| self.journeys.all[parcel.journey as usize].group as usize;
        let mut order: Vec<(u32, u32, u32)> = (0..)
            .zip(&self.out)
            .map(|(index, parcel)| (group_of(parcel) as u32, parcel.tick, index))
            .collect();
        order.sort_unstable();
        let mut next = vec![0; crowd.groups.len()];
        order
            .iter()
            .enumerate()
            .rev()
            .for_each(|(index, &(group, ..))| next[group as usize] = index);
        self.memory.grow(16 * order.len() + 8 * next.len())?;

        let mut plan: Vec<Party> = Vec::with_capacity(crowd.members.len().max(order.len()));
        let mut visits: Vec<&Visit> = Vec::new();
        for &(start, group) in &crowd.members {
            let (from, mut left) = (map.pos(start), map.people_on(start).0);
            while left > 0 {
                let parcel = &mut self.out[order[next[group as usize]].2 as usize];
                let count = left.min(parcel.people);
                (left, parcel.people) = (left - count, parcel.people - count);
                next[group as usize] += usize::from(parcel.people == 0);
                visits.clear();
                visits.extend(std::iter::successors(
                    self.trail.get(parcel.trail as usize),
                    |visit| self.trail.get(visit.previous as usize),
                ));
                let stops: Vec<Stop> = visits
                    .iter()
                    .rev()
                    .map(|visit| Stop {
                        at: places[visit.place as usize],
                        arrive: visit.arrive,
                        tick: visit.leave,
                    })
                    .collect();
                match plan.last_mut() {
                    Some(last) if last.from == from && last.stops == stops => last.count += count,
                    _ => {
                        self.memory
                            .grow(size_of::<Party>() + size_of_val(&stops[..]) + 24)?;
                        plan.push(Party {
                            from,
                            count,
                            stops,
                            out: parcel.tick,
                        });
                    }
                }
            }
        }
        Ok(plan)
    }
}
