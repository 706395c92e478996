//! The earliest time at which everyone is out, with a plan and a proof.

mod audit;
mod least_time;
pub(super) mod model;
mod over_time;
mod question;
mod schedule;
mod stopgap;
mod what_if;

use rustc_hash::FxHashSet;

use crate::answer::{Bottleneck, Evacuation, Status};
use crate::base::text::thousands;
use crate::base::{Budget, Error, Limited, Result, stop_or_error};
use crate::map::{Features, Pos, Tick};
use audit::Audit;
use least_time::search::{self, LeastTime, Searched};
use model::building::Building;
use model::leg_cache::LegCache;
use schedule::{floors, usage};
use what_if::{bottleneck, closures, deadline};

pub(crate) use question::{Effort, Question};
pub(crate) use what_if::closures::closable;

/// What the flow handles. It assumes that everyone at a place can go on alike, whatever way they came. Keys do
/// not matter where there is no door.
pub(crate) const HANDLES: Features = Features::GROUND
    .union(Features::STAIRS)
    .union(Features::GATES)
    .union(Features::PICKUPS)
    .union(Features::EXITS)
    .union(Features::TIMED);

/// With doors, people at a place differ by their keys. That is no matter at an exit, so those are the only places.
pub(crate) const HANDLES_WITH_KEYS: Features = Features::GROUND
    .union(Features::PICKUPS)
    .union(Features::DOORS)
    .union(Features::EXITS)
    .union(Features::TIMED);

/// The answer, with its sentences and names still empty.
pub(crate) fn solve(question: Question<'_>, budget: &Budget) -> Result<Evacuation> {
    solve_from(question, LegCache::new(question.wants_sweep), budget)
}

fn solve_from(question: Question<'_>, mut cache: LegCache, budget: &Budget) -> Result<Evacuation> {
    let mut answer = question.undecided();
    let mut audit = Audit::new(question.map, budget);
    let solved = find_least_time(question, &mut cache, &mut audit, budget, &mut answer);
    if solved
        .as_ref()
        .is_err_and(|error| error.stopped().is_some())
        && answer.time.is_none()
        && question.effort == Effort::Full
    {
        // If there is no time or room for this either, the answer stays as it is.
        let silent = budget.share(1);
        stop_or_error(
            silent.finishing(|| stopgap::add(question, &mut audit, &silent, &mut answer)),
        )?;
    }
    answer.audit = audit.into_warnings();
    if answer.lower_bound > Some(Tick::LONGEST.0) {
        return Err(too_long());
    }
    let mut solved = match solved {
        Ok(solved) => solved,
        Err(error) => {
            answer.stopped = stop_or_error(Err(error))?;
            answer.status = if answer.time.is_some() {
                Status::Feasible
            } else {
                Status::Unknown
            };
            return Ok(answer);
        }
    };
    answer.status = match answer.time {
        Some(time) if answer.left_behind == Some(0) => Status::of_least(time.into(), answer.before),
        _ => Status::Trapped,
    };
    if question.effort == Effort::TimeOnly {
        return Ok(answer);
    }
    // The time is proven by now, and stays so if a limit ends the rest.
    let budget = &budget.share(1);
    let mut looked_further =
        look_further(question, &mut solved, budget, &mut answer).map_err(Error::from);
    usage::list_openings(&solved.building, &mut answer);
    drop(solved);
    if looked_further.is_ok() && question.effort == Effort::Full && question.wants_sweep {
        let solve_row = |row: Question<'_>, budget: &Budget| solve_from(row, cache.clone(), budget);
        looked_further = closures::study(question, solve_row, budget, &mut answer);
    }
    answer.unfinished = stop_or_error(looked_further)?.or(answer.unfinished);
    Ok(answer)
}

/// The error for an evacuation that takes longer than [`Tick::LONGEST`].
pub(crate) fn too_long() -> Error {
    let limit = thousands(Tick::LONGEST.0.into());
    Error::too_large(format!(
        "the evacuation passes the limit of {limit} seconds"
    ))
    .with_help("check the counts, rates and units: rates are people a second")
}

/// What is known once the least time is proven.
struct Solved<'a> {
    building: Building<'a>,
    found: LeastTime,
    bottleneck: Limited<Option<Bottleneck>>,
}

fn find_least_time<'a>(
    question: Question<'a>,
    cache: &mut LegCache,
    audit: &mut Audit,
    budget: &Budget,
    answer: &mut Evacuation,
) -> Result<Solved<'a>> {
    let mut building = Building::new(question.map, cache, budget)?;
    search::drop_late_legs(&mut building, budget)?;
    let mut searched = search::search(question, &building, budget, answer);
    // Where a place closes on people, more width gets more of them out, and the times are not to be compared.
    let comparable = searched
        .as_mut()
        .ok()
        .filter(|searched| searched.found.stranded == 0);
    let cut_and_use = comparable.and_then(Searched::cut_and_use);
    let for_widening = budget.share(1);
    let widen = || match cut_and_use {
        Some(cut_and_use) => bottleneck::find(question, &building, cut_and_use, &for_widening),
        None => Ok(None),
    };
    let has_room_for_both = is_worth_two_threads(&building, budget);
    let plan = || {
        let found = searched.and_then(|searched| searched.write_plan(&building, budget, answer));
        // A time that is given must come with its warnings, so they may run past the limit as its plan may.
        let examined =
            budget.finishing(|| audit.examine(&building, answer, found.as_ref().ok(), budget));
        if found.is_err() || examined.is_err() {
            usage::list_openings(&building, answer);
        }
        found.and_then(|found| examined.map(|()| found))
    };
    let (found, bottleneck) = if has_room_for_both {
        rayon::join(plan, widen)
    } else {
        (Ok(plan()?), widen())
    };
    Ok(Solved {
        found: found?,
        building,
        bottleneck,
    })
}

/// The least time of a building that the caller has made. Beyond the time alone, it has a plan and its warnings.
pub(crate) fn least_time_of(
    mut building: Building<'_>,
    effort: Effort,
    budget: &Budget,
) -> Limited<Evacuation> {
    let trapped: u64 = building
        .crowd
        .trapped
        .iter()
        .map(|cohort| u64::from(cohort.people))
        .sum();
    let question = Question {
        map: building.map,
        people: building.crowd.people() + trapped,
        before: None,
        effort,
        wants_sweep: false,
        known_time: None,
    };
    let mut answer = question.undecided();
    search::drop_late_legs(&mut building, budget)?;
    let searched = search::search(question, &building, budget, &mut answer)?;
    let found = searched.write_plan(&building, budget, &mut answer)?;
    if effort != Effort::TimeOnly {
        let mut audit = Audit::new(building.map, budget);
        audit.examine(&building, &answer, Some(&found), budget)?;
        answer.audit = audit.into_warnings();
        usage::list_openings(&building, &mut answer);
    }
    Ok(answer)
}

/// Whether it is large enough for threads to pay, and small enough that their number does not decide what fits.
fn is_worth_two_threads(building: &Building<'_>, budget: &Budget) -> bool {
    const LEAST_WORK: usize = 1 << 18;
    /// More than a plan and a flow together take for a leg, or for a person's visit to a station.
    const BYTES: usize = 64;
    let Building { network, crowd, .. } = building;
    let visits = crowd.people() as usize * network.most_links_on_a_way();
    let work = crowd.arrivals.len() + visits + 8 * network.links.len();
    work >= LEAST_WORK && work.saturating_mul(BYTES) < budget.room()
}

/// Adds all that follows from a proven time, but for a sweep.
fn look_further(
    question: Question<'_>,
    solved: &mut Solved<'_>,
    budget: &Budget,
    answer: &mut Evacuation,
) -> Limited<()> {
    let Solved {
        building, found, ..
    } = solved;
    if question.effort == Effort::Full {
        if let Some(before) = question.before {
            answer.most_out_in_time = Some(search::most_out_before(
                building,
                found,
                before,
                answer.time,
                budget,
            )?);
        }
        answer.floors = floors::summaries(building, &answer.plan, budget)?;
    }
    answer.bottleneck = std::mem::replace(&mut solved.bottleneck, Ok(None))?;
    flag_bottleneck(answer);
    if question.wants_sweep
        && answer.status == Status::Late
        && let Some(time) = answer.time
        && let Some(horizon) = question.before.and_then(Tick::last_before)
    {
        answer.to_meet_deadline = deadline::widening(question, building, horizon, time, budget)?;
    }
    Ok(())
}

/// Marks its places in the table, and moves them to the top.
fn flag_bottleneck(answer: &mut Evacuation) {
    let choices = answer
        .bottleneck
        .iter()
        .flat_map(|bottleneck| &bottleneck.choices);
    let widened: FxHashSet<Pos> = choices
        .flat_map(|remedy| &remedy.places)
        .map(|place| place.at)
        .collect();
    for place in &mut answer.places {
        place.bottleneck = place.count > 0 && widened.contains(&place.owner());
    }
    answer.places.sort_by_key(|place| !place.bottleneck);
}
