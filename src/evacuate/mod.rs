//! The earliest time at which everyone is out, with a plan and a proof.

mod answer;
pub(crate) mod audit;
mod crowd;
mod cut;
mod flow;
mod gather;
mod horizon;
mod keyed;
mod legs;
mod limit;
mod max_flow;
mod nearest;
mod needless_legs;
mod network;
mod schedule;
pub(crate) mod small;
mod static_flow;
mod tick;
pub(crate) mod trace;
mod usage;

pub use answer::{Concern, Evacuation, Party, PlaceUse, Proof, Stop, Warning, Window};
use crowd::Crowd;
use flow::Flow;
use horizon::Bracket;
use network::{Link, Network};
use schedule::Schedule;
use tick::{Tally, Tick, running_total};

use crate::answer::{Status, TOLERANCE};
use crate::budget::{Budget, Held, Limited};
use crate::engine::Engine;
use crate::error::{Error, Result, stop_or_error};
use crate::map::{Features, Map, Parts, PlaceId, Pos};
use crate::text::thousands;
use crate::walk::locks::Locks;

/// What the flow handles. It assumes that everyone at a place can go on alike, whatever way they came. Keys do
/// not matter where there is no door.
pub(crate) const HANDLES: Features = Features::GROUND
    .union(Features::STAIRS)
    .union(Features::GATES)
    .union(Features::PICKUPS)
    .union(Features::EXITS);

/// With doors, people at a place differ by their keys. That is no matter at an exit, so those are the only places.
pub(crate) const HANDLES_WITH_KEYS: Features = Features::GROUND
    .union(Features::PICKUPS)
    .union(Features::DOORS)
    .union(Features::EXITS);

/// A place in the network and its tables, and its row in the answer.
const BYTES_A_PLACE: usize = 768;

/// A question that is known to fit its map.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub map: &'a Map,
    pub people: u64,
    pub before: Option<f64>,
    pub wants_plan: bool,
    pub engine: Engine,
}

/// A map in the form that the flows work on.
struct Building<'a> {
    map: &'a Map,
    places: Parts<PlaceId>,
    network: Network,
    crowd: Crowd,
    _memory: Held,
}

impl Building<'_> {
    /// A cell of a passage's place and, for a flight, of the landing that it leads to.
    fn ends(&self, passage: &Link) -> (Pos, Option<Pos>) {
        let position = |place: PlaceId| self.map.pos(self.places.first(place));
        let (from, to) = self.network.ends(passage);
        (position(from), to.map(position))
    }
}

/// The answer, with its sentences and names still empty.
pub(crate) fn solve(question: Question<'_>, budget: &Budget) -> Result<Evacuation> {
    let mut answer = Evacuation {
        status: Status::Unknown,
        time: None,
        lower_bound: Some(0),
        people: question.people,
        trapped: Vec::new(),
        nearest_exit_time: None,
        before: question.before,
        out_in_time: None,
        most_out_in_time: None,
        proof: None,
        places: Vec::new(),
        out_over_time: Vec::new(),
        nearest_out_over_time: Vec::new(),
        warnings: Vec::new(),
        audit: Vec::new(),
        caveat: String::new(),
        stopped: None,
        edits: question.map.edits.clone(),
        plan: Vec::new(),
    };
    let searched = model(question, budget, &mut answer)
        .and_then(|building| Ok(search(question, &building, budget, &mut answer)?));
    answer.stopped = stop_or_error(searched)?;
    if answer.lower_bound > Some(Tick::LONGEST.0) {
        let limit = thousands(Tick::LONGEST.0.into());
        return Err(Error::too_large(format!(
            "the evacuation passes the limit of {limit} seconds"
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

/// Also notes the warnings, and who is trapped.
fn model<'a>(
    question: Question<'a>,
    budget: &Budget,
    answer: &mut Evacuation,
) -> Result<Building<'a>> {
    let map = question.map;
    let locks = match question.engine {
        Engine::KeyedFlow => Some(Locks::new(map, false, &[], budget)?),
        _ => None,
    };
    let places = map.places(budget)?;
    let mut memory = budget.hold(BYTES_A_PLACE * places.len())?;
    answer.audit = audit::of_places(map, &places, budget, &mut memory)?;
    let starts = budget.collect(map.starts(), &mut memory)?;
    let approaches = match locks {
        Some(locks) => keyed::approaches(map, &places, &starts, locks, budget)?,
        None => legs::approaches(map, &places, &starts, budget)?,
    };
    let network = Network::new(map, &places, &approaches, budget)?;
    let crowd = gather::gather(map, &starts, &approaches, &network, budget)?;
    answer.trapped = crowd.trapped.iter().map(|&start| map.pos(start)).collect();
    Ok(Building {
        map,
        places,
        network,
        crowd,
        _memory: memory,
    })
}

fn search(
    question: Question<'_>,
    building: &Building<'_>,
    budget: &Budget,
    answer: &mut Evacuation,
) -> Limited<()> {
    let Building { network, crowd, .. } = building;
    if crowd.groups.is_empty() {
        answer.time = if question.people == 0 { Some(0) } else { None };
        answer.lower_bound = answer.time;
        if answer.before.is_some() {
            answer.out_in_time = Some(0);
            answer.most_out_in_time = Some(0);
        }
        return Ok(());
    }

    let mut least = crowd.longest_walk();
    if question.engine == Engine::SmallRoom {
        least = small::least_time(question.map, question.map.special_cells());
    }
    answer.lower_bound = Some(least.0);
    least = static_flow::least_horizon(network, crowd, least, budget)?;
    answer.lower_bound = Some(least.0);
    if least > Tick::LONGEST {
        return Ok(());
    }
    answer.nearest_out_over_time =
        nearest::out_over_time(network, crowd, budget)?.unwrap_or_default();
    answer.nearest_exit_time = answer.nearest_out_over_time.last().map(|&(tick, _)| tick);
    let _curve = budget.hold(size_of_val(&answer.nearest_out_over_time[..]))?;

    let mut bracket = Bracket::new(
        network,
        crowd,
        least,
        answer.nearest_exit_time.map(Tick),
        budget,
    );
    let searched = bracket.close();
    answer.lower_bound = Some(bracket.least.0);
    let Some(enough) = bracket.enough else {
        return searched;
    };
    if !question.wants_plan {
        answer.time = Some(enough.0);
        return searched;
    }
    let mut proof = None;
    if searched.is_ok() {
        bracket.refresh();
        proof = bracket.cut.map(|cut| cut.proof(building));
    }
    // A plan that is known to exist is worth writing out, even past the limit.
    let _plan = budget.finishing(|| {
        let flow = match bracket.flow {
            Some(flow) => flow,
            None => Flow::by_own_ways(network, crowd, enough, budget)?,
        };
        write_plan(building, flow, proof, budget, answer)
    })?;
    searched?;
    if let Some(before) = answer.before {
        answer.most_out_in_time = most_out_before(building, before, enough, budget).ok();
    }
    Ok(())
}

/// Returns the memory of the plan.
fn write_plan(
    building: &Building<'_>,
    flow: Flow<'_>,
    proof: Option<Proof>,
    budget: &Budget,
    answer: &mut Evacuation,
) -> Limited<Held> {
    let horizon = flow.horizon;
    let journeys = flow.into_journeys()?;
    let mut schedule = Schedule::new(building, &journeys, horizon, budget)?;
    let plan = schedule.plan()?;
    let places = usage::of(building, &mut schedule.turns, proof.as_ref(), budget)?;
    drop(schedule);
    let memory = budget.hold(plan.iter().map(Party::bytes).sum())?;

    let out = plan.iter().map(|party| Tally {
        tick: Tick(party.out),
        people: party.count,
    });
    answer.out_over_time = running_total(out.collect());
    answer.time = answer.out_over_time.last().map(|&(tick, _)| tick);
    if let Some(before) = answer.before {
        let last_in_time = answer
            .out_over_time
            .iter()
            .rfind(|&&(tick, _)| f64::from(tick) < before - TOLERANCE);
        answer.out_in_time = Some(last_in_time.map_or(0, |&(_, out)| out));
    }
    answer.plan = plan;
    answer.places = places;
    answer.proof = proof;
    Ok(memory)
}

/// The most people whom any plan has out before a deadline.
fn most_out_before(
    building: &Building<'_>,
    before: f64,
    enough: Tick,
    budget: &Budget,
) -> Limited<u64> {
    let Building { network, crowd, .. } = building;
    let last_tick = (before - TOLERANCE).ceil() - 1.0;
    if last_tick < 0.0 {
        return Ok(0);
    }
    if last_tick >= enough.0.into() {
        return Ok(crowd.people());
    }
    let left = Flow::by_own_ways(network, crowd, Tick(last_tick as u32), budget)?.fill()?;
    Ok(crowd.people() - left)
}
