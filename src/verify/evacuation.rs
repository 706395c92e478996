//! Verifies an evacuation: who is trapped, the plan, the figures and the proof.

use std::collections::{BTreeMap, BTreeSet};

use super::legs::Building;
use super::proof::{self, ANY_TIME, Shut};
use super::{Checked, Halt, check_deadline, require, schedule};
use crate::answer::{Evacuation, Status};
use crate::base::text::{counted, thousands};
use crate::base::{Budget, Options};
use crate::map::{Cell, Map};

fn in_words(time: Option<u32>) -> String {
    match time {
        Some(ticks) => format!("{} s", thousands(ticks.into())),
        None => "no time".to_owned(),
    }
}

pub(super) fn evacuation(
    map: &Map,
    result: &Evacuation,
    options: &Options,
    budget: &Budget,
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
    check_openings(&building, result, budget)?;
    let people: u64 = building
        .cohorts
        .iter()
        .map(|cohort| u64::from(cohort.people))
        .sum();
    require!(
        people == result.people,
        "the map has {people} people, not {}",
        result.people
    );
    let trapped = check_trapped(&building, result, budget)?;
    let moved = schedule::check(&building, &result.plan, budget)?;
    let stranded = check_left_behind(&building, result, &trapped, moved, budget)?;

    let last_out = if people == 0 {
        Some(0)
    } else {
        result.plan.iter().map(|party| party.out).max()
    };
    require!(
        last_out == result.time,
        "the plan takes {}, and the result claims {}",
        in_words(last_out),
        in_words(result.time)
    );
    let Some(time) = result.time else {
        return Ok("Nobody can get out, as the result says.".to_owned());
    };
    check_figures(result, time)?;
    check_deadline(map, options, result.before, result.status, time.into())?;

    let moved = counted(moved, "person", "people");
    let mut checked = format!(
        "The plan gets {moved} out within every limit, and takes exactly {}.",
        in_words(last_out)
    );
    if stranded > 0 {
        checked += " No more can leave.";
    }
    match &result.proof {
        _ if time == 0 => Ok(checked),
        Some(cut) => {
            let late = proof::check(&building, cut, i64::from(time) - 1, &trapped, budget)?;
            require!(
                late > stranded,
                "the proof holds back {late} people, and the plan itself leaves {stranded}"
            );
            Ok(format!(
                "{checked} The proof holds: one second less is impossible. The other figures, such as those for places and widenings, are not checked."
            ))
        }
        None if result.status == Status::Feasible && result.lower_bound == Some(time) => {
            Err(Halt::Open(format!(
                "{checked} But its lower bound says that no plan is faster, and that has no proof."
            )))
        }
        None if result.status == Status::Feasible => Ok(format!(
            "{checked} The result does not claim that this is least. Its lower bound has no proof, and is not checked."
        )),
        None => Err(Halt::False(
            "the time is called least, but there is no proof".to_owned(),
        )),
    }
}

fn check_openings(building: &Building<'_>, result: &Evacuation, budget: &Budget) -> Checked<()> {
    let mut passages = BTreeMap::new();
    for floor in building.surveyed.values() {
        passages.extend(
            floor
                .passage_cells
                .iter_enumerated()
                .map(|(id, &cell)| (cell, (floor, id))),
        );
        budget.steps(floor.passage_cells.len())?;
    }
    let map = building.map;
    for opening in &result.openings {
        let passage = map.cell_at(opening.at).and_then(|cell| passages.get(&cell));
        let own = passage.map(|&(floor, id)| map.opening(floor, id));
        require!(
            own.is_some_and(|own| own.width == opening.width && own.ends == opening.ends),
            "the opening at {} is not as the plan has it",
            opening.at
        );
    }
    Ok(())
}

/// Returns the starts with no way out.
fn check_trapped(
    building: &Building<'_>,
    result: &Evacuation,
    budget: &Budget,
) -> Checked<BTreeSet<Cell>> {
    let departures = proof::last_departures(building, ANY_TIME, &Shut::default(), budget)?;
    let trapped: BTreeSet<Cell> = building
        .starts
        .iter()
        .copied()
        .filter(|&start| departures[start] < 0)
        .collect();
    let listed: Option<BTreeSet<Cell>> = result
        .trapped
        .iter()
        .map(|&at| building.map.cell_at(at))
        .collect();
    require!(
        listed.as_ref() == Some(&trapped),
        "the trapped start cells are not those listed: the map has {}",
        trapped.len()
    );
    Ok(trapped)
}

/// Returns the people who have a way out and are not in the plan, once it is proven that so many must stay.
fn check_left_behind(
    building: &Building<'_>,
    result: &Evacuation,
    trapped: &BTreeSet<Cell>,
    moved: u64,
    budget: &Budget,
) -> Checked<u64> {
    let left = result.people - moved;
    require!(
        result.left_behind.is_none_or(|claimed| claimed == left),
        "the plan moves {moved} people and leaves {left} behind, which is not what the result says"
    );
    require!(
        result.status == Status::Feasible || (left > 0) == (result.status == Status::Trapped),
        "the status does not say whether people are trapped: the plan leaves {left} behind"
    );
    let shut_in = trapped.iter().flat_map(|&start| building.cohorts_at(start));
    let stranded = left - shut_in.map(|cohort| u64::from(cohort.people)).sum::<u64>();
    let proven = match &result.left_behind_proof {
        Some(cut) => proof::check(building, cut, ANY_TIME, trapped, budget)?,
        None => 0,
    };
    require!(
        proven == stranded,
        "the plan leaves {stranded} people who have a way out, and only {proven} are proven to be too late"
    );
    Ok(stranded)
}

/// The figures that follow from the plan and its time.
fn check_figures(result: &Evacuation, time: u32) -> Checked<()> {
    require!(
        result
            .nearest_exit_time
            .is_none_or(|nearest| nearest >= time),
        "the time by nearest exits is under the time claimed"
    );
    let fits = |bound: u32| bound == time || (bound < time && result.status == Status::Feasible);
    require!(
        result.lower_bound.is_none_or(fits),
        "the lower bound does not fit the time and the status"
    );
    if let (Some(delay), Some(movement)) = (result.delay, result.movement) {
        let is_of_the_last = result
            .plan
            .iter()
            .any(|party| party.out == time && party.delay == delay);
        require!(
            is_of_the_last && delay.checked_add(movement) == Some(time),
            "the delay and the movement are not those of the last person out"
        );
    }
    if let (Some(before), Some(claimed)) = (result.before, result.out_in_time) {
        let in_time = result
            .plan
            .iter()
            .filter(|party| f64::from(party.out) < before - 1e-9);
        let out: u64 = in_time.map(|party| u64::from(party.count)).sum();
        require!(
            out == claimed,
            "the plan has {out} out in time, not {claimed}"
        );
    }
    Ok(())
}
