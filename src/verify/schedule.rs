//! Replays the plan of an evacuation against every leg and limit.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::legs::Building;
use super::proof::{Limit, Passage};
use super::{Checked, Halt, require};
use crate::answer::{Party, Stop};
use crate::base::Budget;
use crate::map::{Cell, Place, PlaceId, Timetable};

/// The people who start through a passage at each tick.
type Load = BTreeMap<u64, u64>;

/// A place, and the tick at which a party has left it.
#[derive(Clone, Copy)]
struct Departure {
    place: PlaceId,
    tick: u64,
}

struct Replay<'a> {
    building: &'a Building<'a>,
    loads: BTreeMap<Passage, Load>,
}

/// Returns the people whom the plan gets out.
pub(super) fn check(building: &Building<'_>, plan: &[Party], budget: &Budget) -> Checked<u64> {
    let mut replay = Replay {
        building,
        loads: BTreeMap::new(),
    };
    let mut sent = FxHashMap::<(Cell, u32), u64>::default();
    for party in plan {
        budget.steps(party.stops.len())?;
        let start = building
            .start_at(party.from)
            .ok_or_else(|| Halt::False(format!("nobody starts at {}", party.from)))?;
        let moved = sent.entry((start, party.delay)).or_default();
        *moved += u64::from(party.count);
        let cohorts = building.cohorts_at(start);
        let cohort = cohorts.binary_search_by_key(&party.delay, |cohort| cohort.delay);
        let there = cohort.map_or(0, |index| cohorts[index].people);
        require!(
            *moved <= there.into(),
            "{there} people set off from {} at {} s, and the plan moves {moved}",
            party.from,
            party.delay
        );
        replay.follow(start, party)?;
    }
    for (&passage, load) in &replay.loads {
        budget.steps(load.len())?;
        check_load(building, passage, load)?;
    }
    Ok(sent.values().sum())
}

impl Replay<'_> {
    fn follow(&mut self, start: Cell, party: &Party) -> Checked<()> {
        require!(
            party.count > 0 && !party.stops.is_empty(),
            "an entry for {} has no people or no stops",
            party.from
        );
        let mut previous = None;
        for (index, stop) in party.stops.iter().enumerate() {
            let is_last = index + 1 == party.stops.len();
            match self.make_stop(start, party, previous, stop, is_last) {
                Ok(departure) => previous = Some(departure),
                Err(why) => {
                    return Err(Halt::False(format!(
                        "the people from {} stop at {}, {why}",
                        party.from, stop.at
                    )));
                }
            }
        }
        Ok(())
    }

    fn make_stop(
        &mut self,
        start: Cell,
        party: &Party,
        previous: Option<Departure>,
        stop: &Stop,
        is_last: bool,
    ) -> Result<Departure, String> {
        let building = self.building;
        let place = building
            .place_at(stop.at, stop.crossing)
            .ok_or("which is no gate, opening, stairs or exit")?;
        let tick = u64::from(stop.tick);
        let exit = match building.kind(place) {
            Place::Exit(exit) => Some(exit),
            Place::Gate(_) | Place::Landing(_) => None,
        };
        if exit.is_some() != is_last {
            return Err("but the last stop, and no other, must be an exit".to_owned());
        }

        let wait = exit.map_or(0, |exit| u64::from(exit.wait));
        let is_in_time = |left: u64, takes: Option<u32>| {
            takes.is_some_and(|takes| left + u64::from(takes) + wait <= tick)
        };
        let is_ready = match previous {
            None => is_in_time(party.delay.into(), building.first_leg(start, place)),
            Some(from)
                if is_in_time(from.tick, building.legs.get(&(from.place, place)).copied()) =>
            {
                true
            }
            Some(from) => {
                self.load(
                    Passage {
                        place: from.place,
                        to: Some(place),
                    },
                    from.tick,
                    party,
                )?;
                let flight = building.flights.get(&(from.place, place));
                is_in_time(from.tick, flight.map(|flight| flight.transit))
            }
        };
        if !is_ready {
            return Err(format!(
                "but no leg or flight has them ready there by tick {tick}"
            ));
        }
        self.load(Passage { place, to: None }, tick, party)?;
        if exit.is_some_and(|exit| tick + u64::from(exit.transit) != u64::from(party.out)) {
            return Err(format!("and are not out at tick {}", party.out));
        }
        Ok(Departure { place, tick })
    }

    fn load(&mut self, passage: Passage, tick: u64, party: &Party) -> Result<(), String> {
        let Timetable { opens, closes } = passage.timetable(self.building);
        if tick < opens.into() || closes.is_some_and(|closes| tick >= closes.into()) {
            return Err(format!("by a way that is not open at tick {tick}"));
        }
        if Limit::of(self.building, passage).is_some() {
            let load = self.loads.entry(passage).or_default();
            *load.entry(tick).or_default() += u64::from(party.count);
        }
        Ok(())
    }
}

fn check_load(building: &Building<'_>, passage: Passage, load: &Load) -> Checked<()> {
    let name = building.describe(passage.place);
    match Limit::of(building, passage) {
        None => {}
        Some(limit @ Limit::Rate { .. }) => {
            for (&tick, &people) in load {
                let room = limit.passes(tick, tick);
                require!(
                    people <= room,
                    "{people} start through {name} at tick {tick}, where the rate allows {room}"
                );
            }
        }
        Some(Limit::Capacity {
            people: capacity,
            transit,
        }) => {
            let mut in_transit = 0;
            let mut leaving = load.iter().peekable();
            for (&tick, &people) in load {
                in_transit += people;
                while let Some((_, out)) = leaving.next_if(|&(&since, _)| since + transit <= tick) {
                    in_transit -= out;
                }
                require!(
                    in_transit <= capacity,
                    "{in_transit} are in {name} at tick {tick}, which holds {capacity}"
                );
            }
        }
    }
    Ok(())
}
