//! Verifies an evacuation: who is trapped, the plan, the figures and the proof.

use std::collections::BTreeSet;

use super::legs::Building;
use super::proof::{self, Shut};
use super::{Checked, Halt, check_deadline, plan, require};
use crate::budget::Budget;
use crate::map::{Cell, Map};
use crate::text::{counted, thousands};
use crate::{Evacuation, Options, Status};

/// A horizon that no sum of legs comes near.
const ANY_TIME: i64 = i64::MAX / 2;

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
    let people: u64 = building
        .starts
        .iter()
        .map(|&start| u64::from(map.people_on(start).count))
        .sum();
    require!(
        people == result.people,
        "the map has {people} people, not {}",
        result.people
    );
    let trapped = check_trapped(&building, result, budget)?;
    let moved = plan::check(&building, &result.plan, &trapped, budget)?;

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
        return Ok("Nobody has a way out, as the result says.".to_owned());
    };
    check_figures(result, time)?;
    check_deadline(map, options, result.before, result.status, time.into())?;

    let moved = counted(moved, "person", "people");
    let checked = format!(
        "The plan gets {moved} out within every limit, and takes exactly {}.",
        in_words(last_out)
    );
    match &result.proof {
        _ if time == 0 => Ok(checked),
        Some(cut) => {
            proof::check(&building, cut, time - 1, &trapped, budget)?;
            Ok(format!(
                "{checked} The proof holds: one second less is impossible. The figures for places and nearest exits are not checked."
            ))
        }
        None if result.status == Status::Feasible => Ok(format!(
            "{checked} The result does not claim that this is least."
        )),
        None => Err(Halt::False(
            "the time is called least, but there is no proof".to_owned(),
        )),
    }
}

/// Returns the starts with no way out.
fn check_trapped(
    building: &Building<'_>,
    result: &Evacuation,
    budget: &Budget,
) -> Checked<BTreeSet<Cell>> {
    let can_leave = proof::can_leave_by(building, ANY_TIME, &Shut::default(), budget)?;
    let trapped: BTreeSet<Cell> = building
        .starts
        .iter()
        .copied()
        .filter(|&start| !can_leave[start])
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
    require!(
        result.status == Status::Feasible
            || trapped.is_empty() == (result.status != Status::Trapped),
        "the status does not say whether people are trapped"
    );
    Ok(trapped)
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
