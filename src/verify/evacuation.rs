//! Replays the plan of an evacuation against every leg and limit.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::legs::Building;
use super::proof::{self, Passage};
use super::{Checked, Halt, check_deadline, require};
use crate::budget::Budget;
use crate::map::{Cell, ExitLimit, Kind, Map, Pos, Rate};
use crate::text::{counted, thousands};
use crate::{Evacuation, Options, Party, Status};

/// The people who start through each passage at each tick.
type Loads = FxHashMap<Passage, BTreeMap<u64, u64>>;

pub(super) fn evacuation(
    map: &Map,
    result: &Evacuation,
    options: &Options,
    budget: &Budget<'_>,
) -> Checked<String> {
    require!(
        result.status != Status::Impossible,
        "an evacuation has no status impossible"
    );
    if result.status == Status::Unknown {
        require!(
            result.time.is_none() && result.plan.is_empty(),
            "the status is unknown, but there is a time or a plan"
        );
        return Err(Halt::Open("The result has no plan to replay.".to_owned()));
    }
    let building = Building::measure(map, budget)?;
    let people: u64 = building
        .starts
        .iter()
        .map(|&start| u64::from(map.people_on(start).0))
        .sum();
    require!(
        people == result.people,
        "the map has {people} people, not {}",
        result.people
    );
    let can_leave = proof::can_leave_by(&building, i64::MAX / 2, &[]);
    let trapped: BTreeSet<Cell> = building
        .starts
        .iter()
        .copied()
        .filter(|&start| !can_leave[start as usize])
        .collect();
    let listed: Option<BTreeSet<Cell>> = result.trapped.iter().map(|&at| map.cell_at(at)).collect();
    require!(
        listed.as_ref() == Some(&trapped),
        "the trapped start cells are not those listed: the map has {}",
        trapped.len()
    );
    require!(
        result.status == Status::Feasible
            || trapped.is_empty() == (result.status != Status::Trapped),
        "the status does not say whether people are trapped"
    );

    let (mut loads, mut sent) = (Loads::default(), FxHashMap::<Cell, u64>::default());
    for party in &result.plan {
        budget.spend(64 * party.stops.len())?;
        let start = map
            .cell_at(party.from)
            .filter(|start| building.starts.binary_search(start).is_ok());
        let start = start.ok_or_else(|| Halt::False(format!("nobody starts at {}", party.from)))?;
        *sent.entry(start).or_default() += u64::from(party.count);
        replay(&building, start, party, &mut loads)?;
    }
    for &start in building
        .starts
        .iter()
        .filter(|start| !trapped.contains(start))
    {
        let (there, sent) = (
            map.people_on(start).0,
            sent.get(&start).copied().unwrap_or(0),
        );
        require!(
            u64::from(there) == sent,
            "{there} people start at {}, and the plan moves {sent}",
            map.pos(start)
        );
    }
    let mut loads: Vec<_> = loads.into_iter().collect();
    loads.sort_unstable_by_key(|(passage, _)| *passage);
    loads
        .iter()
        .try_for_each(|(passage, load)| check_load(&building, *passage, load))?;

    let last = result
        .plan
        .iter()
        .map(|party| party.out)
        .max()
        .or((people == 0).then_some(0));
    let say = |time: Option<u32>| {
        time.map_or("no time".to_owned(), |ticks| {
            format!("{} s", thousands(ticks.into()))
        })
    };
    require!(
        last == result.time,
        "the plan takes {}, and the result claims {}",
        say(last),
        say(result.time)
    );
    let Some(time) = result.time else {
        return Ok("Nobody has a way out, as the result says.".to_owned());
    };
    require!(
        result
            .nearest_exit_time
            .is_none_or(|nearest| nearest >= time),
        "the time by nearest exits is under the time claimed"
    );
    require!(
        result.lower_bound.is_none_or(
            |bound| bound == time || (bound < time && result.status == Status::Feasible)
        ),
        "the lower bound does not fit the time and the status"
    );
    check_deadline(map, options, result.before, result.status, time.into())?;
    if let Some((before, claimed)) = result.before.zip(result.out_in_time) {
        let out: u64 = result
            .plan
            .iter()
            .filter(|party| f64::from(party.out) < before - 1e-9)
            .map(|party| u64::from(party.count))
            .sum();
        require!(
            out == claimed,
            "the plan has {out} out in time, not {claimed}"
        );
    }
    let moved = counted(sent.values().sum(), "person", "people");
    let plan = format!(
        "The plan gets {moved} out within every limit, and takes exactly {}.",
        say(last)
    );
    match &result.proof {
        Some(cut) if time > 0 => proof::check(&building, cut, time - 1, &trapped)
            .map(|()| format!("{plan} The proof holds: one second less is impossible. The figures for places and nearest exits are not checked.")),
        _ if time == 0 => Ok(plan),
        _ if result.status == Status::Feasible => Ok(format!("{plan} The result does not claim that this is least.")),
        _ => Err(Halt::False("the time is called least, but there is no proof".to_owned())),
    }
}

fn replay(building: &Building<'_>, start: Cell, party: &Party, loads: &mut Loads) -> Checked<()> {
    let refuse = |at: Pos, why: &str| {
        Halt::False(format!(
            "the people from {} stop at {at}, {why}",
            party.from
        ))
    };
    require!(
        party.count > 0 && !party.stops.is_empty(),
        "an entry for {} has no people or no stops",
        party.from
    );
    let mut load = |passage: Passage, tick: u64| {
        *loads.entry(passage).or_default().entry(tick).or_default() += u64::from(party.count)
    };
    let mut previous: Option<(usize, u64)> = None;
    for (index, stop) in party.stops.iter().enumerate() {
        let place = building
            .map
            .cell_at(stop.at)
            .and_then(|cell| building.places.index_of(cell));
        let (place, tick) = (
            place.ok_or_else(|| refuse(stop.at, "which is no gate, stairs or exit"))?,
            u64::from(stop.tick),
        );
        let exit = if let Kind::Exit(exit) = building.kind(place) {
            Some(exit)
        } else {
            None
        };
        if exit.is_some() != (index + 1 == party.stops.len()) {
            return Err(refuse(
                stop.at,
                "but the last stop, and no other, must be an exit",
            ));
        }
        let is_in_time = |left: u64, takes: u32| {
            left + u64::from(takes) + exit.map_or(0, |exit| u64::from(exit.wait)) <= tick
        };
        let is_there = match previous {
            None => building
                .first_leg(start, place)
                .is_some_and(|leg| is_in_time(0, leg)),
            Some((from, left))
                if building
                    .legs
                    .get(&(from, place))
                    .is_some_and(|&leg| is_in_time(left, leg)) =>
            {
                true
            }
            Some((from, left)) => {
                load((from, Some(place)), left);
                building
                    .flights
                    .get(&(from, place))
                    .is_some_and(|&(transit, _)| is_in_time(left, transit))
            }
        };
        if !is_there {
            return Err(refuse(
                stop.at,
                &format!("but no leg or flight has them ready there by tick {tick}"),
            ));
        }
        if !matches!(building.kind(place), Kind::Stairs { .. }) {
            load((place, None), tick);
        }
        if exit.is_some_and(|exit| tick + u64::from(exit.transit) != u64::from(party.out)) {
            return Err(refuse(
                stop.at,
                &format!("and are not out at tick {}", party.out),
            ));
        }
        previous = Some((place, tick));
    }
    Ok(())
}

fn check_load(building: &Building<'_>, passage: Passage, load: &BTreeMap<u64, u64>) -> Checked<()> {
    let name = || {
        building
            .map
            .describe(building.places.all[passage.0].first())
    };
    let mut in_transit = 0;
    let mut leaving = load.iter().peekable();
    for (&tick, &people) in load {
        match proof::limit_of(building, passage) {
            None => {}
            Some((ExitLimit::Rate(Rate(rate)), _)) => {
                let room = (tick + 1) * u64::from(rate) / 1000 - tick * u64::from(rate) / 1000;
                require!(
                    people <= room,
                    "{people} start through {} at tick {tick}, where the rate allows {room}",
                    name()
                );
            }
            Some((ExitLimit::Capacity(capacity), transit)) => {
                in_transit += people;
                while let Some((_, out)) =
                    leaving.next_if(|&(&since, _)| since + u64::from(transit) <= tick)
                {
                    in_transit -= out;
                }
                require!(
                    in_transit <= u64::from(capacity),
                    "{in_transit} are in {} at tick {tick}, which holds {capacity}",
                    name()
                );
            }
        }
    }
    Ok(())
}
