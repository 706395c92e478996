//! The earliest time at which everyone is out, with a plan and a proof.

mod answer;
mod bound;
mod crowd;
mod flow;
mod horizon;
mod keyed;
mod legs;
mod limit;
mod nearest;
mod network;
mod places;
mod proof;
mod report;
mod schedule;
pub(crate) mod small;

pub(crate) use answer::CAVEAT;
pub use answer::{Evacuation, Party, PlaceUse, Proof, Stop, Window};
use crowd::Crowd;
use flow::Flow;
use horizon::Bracket;
use network::Network;
pub(crate) use places::uncrossable;
use report::Site;
use schedule::Schedule;

use crate::answer::{Status, TOLERANCE};
use crate::budget::{Budget, Limited};
use crate::error::{Error, Result};
use crate::map::{Cell, Map, Parts};
use crate::options::Options;
use crate::text::thousands;
use crate::walk::locks::Locks;

/// The longest evacuation, in ticks.
const MAX_TICKS: u32 = 10_000_000;
const MAX_PEOPLE: u64 = 1_000_000_000;

/// Finds the least time in which everyone can be out, a plan that does it, and the bottleneck that proves it.
///
/// The time is the optimum of a flow model, not a prediction or a code-compliance result.
///
/// ```
/// use exeunt::{Map, Options, Tile};
///
/// let mut hall = Map::builder(5, 1, 1);
/// hall.set([0, 0], Tile::person().count(10)).set([4, 0], Tile::exit().rate(2.0));
/// let evacuation = exeunt::evacuate(&hall.build()?, &Options::new())?;
/// assert_eq!(evacuation.time, Some(8));
/// # Ok::<(), exeunt::Error>(())
/// ```
///
/// # Errors
/// If the map has nobody on it, has doors and also gates or stairs, or passes a limit on people or time.
pub fn evacuate(map: &Map, options: &Options) -> Result<Evacuation> {
    let starts = if map.expects_exit {
        map.starts()
    } else {
        map.some_starts()?
    };
    let people = starts
        .iter()
        .map(|&start| u64::from(map.people_on(start).0))
        .sum();
    if people > MAX_PEOPLE {
        return Err(Error::new(format!(
            "the crowd passes the limit of {} people",
            thousands(MAX_PEOPLE)
        )));
    }
    let places = places::find(map)?;
    let locks = places::has_doors(map)
        .then(|| Locks::new(map, false, &[]))
        .transpose()?;
    let mut answer = Evacuation {
        status: Status::Unknown,
        time: None,
        lower_bound: Some(0),
        people,
        trapped: Vec::new(),
        nearest_exit_time: None,
        before: options.deadline_for(map)?,
        out_in_time: None,
        most_out_in_time: None,
        proof: None,
        places: Vec::new(),
        out_over_time: Vec::new(),
        nearest_out_over_time: Vec::new(),
        warnings: places::warnings(map, &places),
        caveat: CAVEAT.to_owned(),
        stopped: None,
        edits: map.edits.clone(),
        plan: Vec::new(),
    };
    answer.stopped = solve(
        map,
        &places,
        &starts,
        locks,
        options.wants_plan,
        &Budget::new(options, map),
        &mut answer,
    )
    .err();
    if answer.lower_bound.is_some_and(|least| least > MAX_TICKS) {
        return Err(Error::new(format!(
            "the evacuation passes the limit of {} seconds",
            thousands(MAX_TICKS.into())
        ))
        .with_help("check the counts, rates and units: rates are people a second"));
    }
    answer.status = match (answer.stopped, answer.time) {
        (Some(_), Some(_)) => Status::Feasible,
        (Some(_), None) => Status::Unknown,
        (None, Some(time)) if answer.trapped.is_empty() => {
            Status::of_least(time.into(), answer.before)
        }
        (None, _) => Status::Trapped,
    };
    Ok(answer)
}

fn solve(
    map: &Map,
    places: &Parts,
    starts: &[Cell],
    locks: Option<Locks>,
    wants_plan: bool,
    budget: &Budget<'_>,
    answer: &mut Evacuation,
) -> Limited<()> {
    let (mut for_legs, mut for_crowd) = (
        budget.hold(0)?,
        budget.hold(4 * starts.len() + 512 * places.all.len())?,
    );
    let approaches = match locks {
        Some(locks) => keyed::approaches(map, places, starts, locks, budget, &mut for_legs)?,
        None => legs::approaches(map, places, starts, budget, &mut for_legs)?,
    };
    let network = Network::new(map, places, &approaches, budget)?;
    let crowd = Crowd::gather(map, starts, &approaches, &network, budget, &mut for_crowd)?;
    drop((approaches, for_legs));
    answer.trapped = crowd.trapped.iter().map(|&start| map.pos(start)).collect();
    if crowd.groups.is_empty() {
        (answer.time, answer.lower_bound) = if starts.is_empty() {
            (Some(0), Some(0))
        } else {
            (None, None)
        };
        (answer.out_in_time, answer.most_out_in_time) =
            (answer.before.map(|_| 0), answer.before.map(|_| 0));
        return Ok(());
    }

    answer.lower_bound = Some(crowd.longest_walk());
    let least = bound::least_horizon(
        &network,
        &crowd,
        crowd
            .longest_walk()
            .max(small::least_time(map).unwrap_or(0)),
        budget,
    )?;
    answer.lower_bound = Some(least);
    if least > MAX_TICKS {
        return Ok(());
    }
    answer.nearest_out_over_time =
        nearest::out_over_time(&network, &crowd, budget)?.unwrap_or_default();
    answer.nearest_exit_time = answer.nearest_out_over_time.last().map(|&(tick, _)| tick);
    let mut bracket = Bracket {
        least,
        cut: None,
        enough: answer.nearest_exit_time,
        flow: None,
        is_fresh: true,
    };
    let searched = horizon::close(&network, &crowd, &mut bracket, budget);
    answer.lower_bound = Some(bracket.least);
    let Some(enough) = bracket.enough else {
        return searched;
    };
    if !wants_plan {
        answer.time = Some(enough);
        return searched;
    }
    if searched.is_ok() {
        horizon::refresh(&network, &crowd, &mut bracket, budget);
    }

    let site = Site {
        map,
        places,
        network: &network,
    };
    answer.proof = bracket
        .cut
        .filter(|_| searched.is_ok())
        .map(|cut| cut.proof(&site, &crowd));
    // A plan that is known to exist is worth writing out, even past the limit.
    budget.finishing(|| {
        let flow = bracket
            .flow
            .map_or_else(|| Flow::by_own_ways(&network, &crowd, enough, budget), Ok)?;
        write_plan(&site, &crowd, flow, budget, answer).inspect_err(|_| answer.proof = None)
    })?;
    searched?;
    if let Some(before) = answer.before {
        answer.most_out_in_time = most_out_before(&network, &crowd, before, enough, budget).ok();
    }
    Ok(())
}

fn write_plan(
    site: &Site<'_>,
    crowd: &Crowd,
    flow: Flow<'_>,
    budget: &Budget<'_>,
    answer: &mut Evacuation,
) -> Limited<()> {
    let (horizon, mut memory) = (flow.horizon, budget.hold(0)?);
    let journeys = flow.into_journeys(&mut memory)?;
    let mut schedule = Schedule::new(site.network, crowd, &journeys, horizon, budget)?;
    let positions: Vec<_> = site
        .places
        .all
        .iter()
        .map(|place| site.map.pos(place.first()))
        .collect();
    answer.plan = schedule.plan(site.map, crowd, &positions)?;
    answer.places = site.uses(&mut schedule.turns, answer.proof.as_ref());
    answer.out_over_time = nearest::running_total(
        answer
            .plan
            .iter()
            .map(|party| (party.out, party.count))
            .collect(),
    );
    answer.time = answer.out_over_time.last().map(|&(tick, _)| tick);
    let out_before = |before: f64| {
        answer
            .out_over_time
            .iter()
            .rfind(|&&(tick, _)| f64::from(tick) < before - TOLERANCE)
            .map_or(0, |&(_, out)| out)
    };
    answer.out_in_time = answer.before.map(out_before);
    Ok(())
}

fn most_out_before(
    network: &Network,
    crowd: &Crowd,
    before: f64,
    enough: u32,
    budget: &Budget<'_>,
) -> Limited<u64> {
    match (before - TOLERANCE).ceil() - 1.0 {
        last if last < 0.0 => Ok(0),
        last if last >= enough.into() => Ok(crowd.people()),
        last => {
            Ok(crowd.people() - Flow::by_own_ways(network, crowd, last as u32, budget)?.fill()?)
        }
    }
}
