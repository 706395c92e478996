//! Checks the cut of an evacuation: its people cannot avoid its windows, and do not fit through them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::floor_legs::check_pixels;
use super::legs::Building;
use super::{Checked, Halt, require};
use crate::answer::{Proof, Window};
use crate::base::{Budget, Limited, Table};
use crate::map::{Cell, ExitLimit, Place, PlaceId, Timetable};

/// A gate or exit, or a landing and the landing that a flight from it leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Passage {
    pub place: PlaceId,
    pub to: Option<PlaceId>,
}

impl Passage {
    pub(super) fn timetable(self, building: &Building<'_>) -> Timetable {
        match (building.kind(self.place), self.to) {
            (Place::Gate(gate), None) => gate.timetable,
            (Place::Exit(exit), None) => exit.timetable,
            (Place::Landing(_), None) => Timetable::default(),
            (_, Some(to)) => {
                let flight = building.flights.get(&(self.place, to));
                flight.map(|flight| flight.timetable).unwrap_or_default()
            }
        }
    }
}

/// A horizon that no sum of legs comes near.
pub(super) const ANY_TIME: i64 = i64::MAX / 2;

#[derive(Clone, Copy)]
pub(super) enum Limit {
    Rate {
        /// Of a person a tick.
        thousandths: u64,
        phase: u64,
    },
    Capacity {
        people: u64,
        transit: u64,
    },
}

impl Limit {
    /// `None` if the passage has no limit, or is no passage.
    pub(super) fn of(building: &Building<'_>, Passage { place, to }: Passage) -> Option<Self> {
        let rate = match (building.kind(place), to) {
            (Place::Gate(gate), None) => gate.rate?,
            (Place::Landing(_), Some(to)) => building.flights.get(&(place, to))?.rate?,
            (Place::Exit(exit), None) => match exit.limit? {
                ExitLimit::Rate(rate) => rate,
                ExitLimit::Capacity(people) => {
                    return Some(Self::Capacity {
                        people: people.into(),
                        transit: exit.transit.into(),
                    });
                }
            },
            (Place::Landing(_), None) | (Place::Gate(_) | Place::Exit(_), Some(_)) => return None,
        };
        Some(Self::Rate {
            thousandths: rate.thousandths.into(),
            phase: building
                .crossing(place)
                .map_or(0, |crossing| crossing.phase),
        })
    }

    /// The most people who can start from the first tick to the last.
    pub(super) fn passes(self, first: u64, last: u64) -> u64 {
        match self {
            Self::Rate { thousandths, phase } => {
                (last + 1 + phase) * thousandths / 1000 - (first + phase) * thousandths / 1000
            }
            Self::Capacity { people, transit } => people * (last + 1 - first).div_ceil(transit),
        }
    }
}

/// The ticks at which passages are not to be used.
#[derive(Default)]
pub(super) struct Shut(FxHashMap<Passage, Vec<RangeInclusive<i64>>>);

impl Shut {
    /// The ticks before each passage opens, and from when it closes.
    fn by_timetables(building: &Building<'_>) -> Self {
        let places = building
            .from_starts
            .indices()
            .map(|place| Passage { place, to: None });
        let flights = building.flights.keys().map(|&(place, to)| Passage {
            place,
            to: Some(to),
        });
        let mut shut = Self::default();
        for passage in places.chain(flights) {
            let Timetable { opens, closes } = passage.timetable(building);
            if opens > 0 {
                shut.add(passage, 0..=i64::from(opens) - 1);
            }
            if let Some(closes) = closes {
                shut.add(passage, closes.into()..=i64::MAX);
            }
        }
        shut
    }

    fn add(&mut self, passage: Passage, ticks: RangeInclusive<i64>) {
        self.0.entry(passage).or_default().push(ticks);
    }

    /// The last tick, at or before this one, at which a passage is open.
    fn last_open(&self, passage: Passage, mut tick: i64) -> i64 {
        let Some(windows) = self.0.get(&passage) else {
            return tick;
        };
        while let Some(window) = windows.iter().find(|window| window.contains(&tick)) {
            tick = window.start() - 1;
        }
        tick
    }
}

/// For each cell, the last tick at which people can set off from there and be out by `horizon`, without passing in a
/// shut window. It is below 0 if there is none.
pub(super) fn last_departures(
    building: &Building<'_>,
    horizon: i64,
    shut: &Shut,
    budget: &Budget,
) -> Limited<Table<Cell, i32>> {
    // The last tick at which one can come to each place and still be out.
    let mut latest: IndexVec<PlaceId, i64> = index_vec![-1; building.from_starts.len()];
    for place in building.from_starts.indices() {
        if let Place::Exit(exit) = building.kind(place) {
            let last_start = shut.last_open(
                Passage { place, to: None },
                horizon - i64::from(exit.transit),
            );
            latest[place] = last_start - i64::from(exit.wait);
        }
    }
    let mut has_changed = true;
    while has_changed {
        has_changed = false;
        budget.steps(building.legs.len() + building.flights.len())?;
        let mut leave = |passage: Passage, next: PlaceId, takes: u32| {
            let tick = shut.last_open(passage, latest[next] - i64::from(takes));
            if tick > latest[passage.place] {
                latest[passage.place] = tick;
                has_changed = true;
            }
        };
        for (&(place, next), &ticks) in &building.legs {
            leave(Passage { place, to: None }, next, ticks);
        }
        for (&(place, next), flight) in &building.flights {
            leave(
                Passage {
                    place,
                    to: Some(next),
                },
                next,
                flight.transit,
            );
        }
    }
    let mut departures = building.map.table(budget, |_| -1)?;
    for (place, latest) in latest.into_iter_enumerated() {
        let legs = &building.from_starts[place];
        budget.spend(legs.len())?;
        for &(start, ticks) in legs {
            let last = (latest - i64::from(ticks)).clamp(-1, i32::MAX.into());
            departures[start] = departures[start].max(last as i32);
        }
    }
    Ok(departures)
}

/// Returns the people with a way out who, as the proof shows, cannot be out by `horizon`.
pub(super) fn check(
    building: &Building<'_>,
    proof: &Proof,
    horizon: i64,
    trapped: &BTreeSet<Cell>,
    budget: &Budget,
) -> Checked<u64> {
    let mut shut = Shut::by_timetables(building);
    let mut capacity = 0u64;
    for window in &proof.windows {
        let passage = check_window(building, window, budget)?;
        capacity = capacity.saturating_add(window.capacity);
        shut.add(passage, window.first.into()..=window.last.into());
    }
    let departures = last_departures(building, horizon, &shut, budget)?;
    let mut seen = BTreeSet::new();
    let mut people = 0;
    for &at in &proof.starts {
        let Some(start) = building
            .start_at(at)
            .filter(|start| !trapped.contains(start) && !seen.contains(start))
        else {
            return Err(Halt::False(format!(
                "the proof counts {at} twice, or nobody with a way out starts there"
            )));
        };
        let mut held = 0;
        for cohort in building.cohorts_at(start) {
            if cohort.delay as i32 > departures[start] {
                held += u64::from(cohort.people);
            }
        }
        require!(
            held > 0,
            "the people from {at} can be out in time without passing in a window of the proof"
        );
        seen.insert(start);
        people += held;
        budget.step()?;
    }
    require!(
        people == proof.people && capacity == proof.capacity,
        "the proof holds {people} people and passes {capacity}, which is not what it says"
    );
    require!(
        people > capacity,
        "the windows of the proof pass {capacity}, which is enough for its {people} people"
    );
    Ok(people - capacity)
}

/// Checks what a window passes, and returns where it is.
fn check_window(building: &Building<'_>, window: &Window, budget: &Budget) -> Checked<Passage> {
    let at = window.at;
    let no_limit = || {
        Halt::False(format!(
            "the proof has a window at {at}, where no gate, flight or exit has a limit"
        ))
    };
    let mut passage = Passage {
        place: building
            .place_at(at, window.crossing)
            .ok_or_else(no_limit)?,
        to: None,
    };
    if let Some(to) = window.to {
        passage.to = Some(building.place_at(to, None).ok_or_else(no_limit)?);
    }
    require!(
        window.first <= window.last,
        "the window at {at} ends before it begins"
    );
    let limit = Limit::of(building, passage).ok_or_else(no_limit)?;
    if let (Some(floor), Some(number)) = (building.surveyed.get(&at.floor), window.crossing) {
        check_pixels(
            building.map,
            floor,
            floor.crossing_numbered(number).ok_or_else(no_limit)?,
            budget,
        )?;
    }
    let passes = limit.passes(window.first.into(), window.last.into());
    require!(
        passes == window.capacity,
        "the window at {at} passes {passes}, not {}",
        window.capacity
    );
    Ok(passage)
}
