//! The headline of an evacuation, and the sentences that follow it.

use std::collections::BTreeSet;

use crate::answer::{Evacuation, Remedy, Status};
use crate::base::text::{capitalised, decimal, listed, people, seconds, thousands};
use crate::map::{Map, Pos, TOLERANCE};
use crate::render::explain::warning;
use crate::render::text::{LIST_LENGTH, cause};

/// The starts with no way out that a sentence names, which is about two lines.
const MOST_TRAPPED_NAMED: usize = 12;
const MOST_CLOSED_NAMED: usize = 4;

/// The answer, after what was changed for it and before any doubt about it.
pub(in crate::render) fn headline(result: &Evacuation) -> String {
    let mut headline = String::new();
    if !result.closed.is_empty() {
        headline += &format!(
            "What-if, with {} closed. ",
            listed(result.closed.iter().cloned(), MOST_CLOSED_NAMED)
        );
    }
    headline += &outcome(result);
    match result
        .audit
        .iter()
        .filter(|warning| warning.bears_on_time)
        .count()
    {
        0 => {}
        1 => headline += " But a warning bears on the time.",
        count => {
            headline += &format!(
                " But {} warnings bear on the time.",
                thousands(count as u64)
            )
        }
    }
    headline
}

fn outcome(result: &Evacuation) -> String {
    let stopped = cause(result.stopped);
    let bound = seconds(result.lower_bound.unwrap_or(0));
    let Some(time) = result.time.map(seconds) else {
        return match result.status {
            Status::Trapped => {
                format!(
                    "Trapped: nobody {} ({}).",
                    if result.left_behind_proof.is_some() {
                        "gets out before the ways close"
                    } else {
                        "has a way out"
                    },
                    people(result.people)
                )
            }
            _ => format!("{stopped}: no plan so far, and none takes less than {bound}."),
        };
    };
    let out = result.out_over_time.last().map_or(0, |&(_, out)| out);
    let everyone = if out == 1 {
        "the one person is".to_owned()
    } else {
        format!("all {} are", people(out))
    };
    match (result.status, result.before) {
        (Status::Trapped, _) if result.left_behind_proof.is_some() => format!(
            "Trapped: at least {} of the {} are left behind. The others can be out in {time}.",
            thousands(result.people - out),
            people(result.people)
        ),
        (Status::Trapped, _) => format!(
            "Trapped: there is no way out for {} of the {}. The others can be out in {time}.",
            thousands(result.people - out),
            people(result.people)
        ),
        (Status::Late, Some(before)) => format!(
            "Late: {everyone} out in {time} at best, and the deadline is strictly before {} s.{}",
            decimal(before),
            margin(result, before)
        ),
        (Status::Feasible, _) => format!(
            "{stopped}: {everyone} out in {time} so far, and no plan takes less than {bound}."
        ),
        _ => format!(
            "{} out in {time}. No plan is faster.{}",
            capitalised(&everyone),
            result
                .before
                .map(|before| margin(result, before))
                .unwrap_or_default()
        ),
    }
}

/// By how much a deadline is met or missed, and whether that takes guidance.
fn margin(result: &Evacuation, before: f64) -> String {
    let to_spare = before - f64::from(result.time.unwrap_or(0));
    if result.status == Status::Late {
        return if to_spare < 0.0 {
            format!(" That is {} s over.", decimal(-to_spare))
        } else {
            String::new()
        };
    }
    let met = format!(
        " That is {} s under the deadline of {} s",
        decimal(to_spare),
        decimal(before)
    );
    match result.nearest_exit_time {
        Some(own) if f64::from(own) < before - TOLERANCE => format!("{met}."),
        Some(own) => format!(
            "{met}, but only with guidance: everyone's own way takes {}.",
            seconds(own)
        ),
        None if result.people == 0 => format!("{met}."),
        None => format!("{met}, but only with guidance: on their own ways, some do not get out."),
    }
}

/// The sentences that follow the headline.
pub(in crate::render) fn remarks(map: &Map, result: &Evacuation) -> Vec<String> {
    let sentences = warning::grouped(map, &result.audit);
    let warnings = &sentences[..sentences.len().min(LIST_LENGTH)];
    let (first, last) =
        warnings.split_at(warnings.partition_point(|&(bears_on_time, _)| bears_on_time));
    let as_remark = |(_, warning): &(bool, String)| format!("Warning: {warning}");

    let mut remarks = why_trapped(result).to_vec();
    remarks.extend(first.iter().map(as_remark));
    remarks.extend(conclusions(map, result));
    remarks.extend(last.iter().map(as_remark));
    if sentences.len() > warnings.len() {
        remarks.push(format!(
            "There are {} more warnings; --json has them all.",
            sentences.len() - warnings.len()
        ));
    }
    remarks
}

pub(in crate::render) fn why_trapped(result: &Evacuation) -> &[String] {
    &result.why_trapped[..result.why_trapped.len().min(LIST_LENGTH)]
}

/// Those of the remarks that are about the answer itself.
pub(in crate::render) fn conclusions(map: &Map, result: &Evacuation) -> Vec<String> {
    let mut remarks = Vec::new();
    add_who_stays(map, result, &mut remarks);
    add_deadline(result, &mut remarks);
    if let (Some(delay @ 1..), Some(movement)) = (result.delay, result.movement) {
        remarks.push(format!(
            "For the last one out, that is {} of delay and {} of movement.",
            seconds(delay),
            seconds(movement)
        ));
    }
    if let Some(bottleneck) = &result.bottleneck {
        remarks.push(bottleneck.summary.clone());
    }
    if let Some(proof) = &result.proof {
        remarks.push(proof.summary.clone());
    }
    if let (Some(nearest), Some(time)) = (result.nearest_exit_time, result.time) {
        if nearest > time {
            remarks.push(format!(
                "If everyone took their own fastest way, it would take {}.",
                seconds(nearest)
            ));
        } else {
            remarks.push("Everyone takes their own fastest way.".to_owned());
        }
    }
    if result.unfinished.is_some() {
        remarks.push(format!("{} once the time was proven: the bottleneck, the floors or rows of the sweep may be missing.", cause(result.unfinished)));
    }
    remarks
}

fn add_who_stays(map: &Map, result: &Evacuation, remarks: &mut Vec<String>) {
    if !result.trapped.is_empty() && result.why_trapped.is_empty() {
        remarks.push(format!(
            "There is no way out from {}.",
            start_names(map, &result.trapped)
        ));
        if map.plans.is_some() && !map.is_from_drawing() {
            let hint = "A label or a door's arc in the picture may have sealed them in: look with --svg FILE, and add it to `erase`.";
            remarks.push(hint.to_owned());
        }
    }
    if let Some(proof) = &result.left_behind_proof {
        remarks.push(proof.summary.clone());
    }
}

fn add_deadline(result: &Evacuation, remarks: &mut Vec<String>) {
    if let (Some(before), Some(out)) = (result.before, result.out_in_time)
        && out < result.people
    {
        let mut remark = format!(
            "This plan has {} of the {} out before {} s",
            thousands(out),
            people(result.people),
            decimal(before)
        );
        if let Some(most) = result.most_out_in_time {
            remark += &format!("; no plan has more than {}", thousands(most));
        }
        remarks.push(remark + ".");
    }
    if result.status == Status::Late && !result.sweep.is_empty() {
        remarks.push(capitalised(&to_meet_deadline(
            result.to_meet_deadline.as_ref(),
        )));
    }
}

pub(super) fn to_meet_deadline(remedy: Option<&Remedy>) -> String {
    match remedy {
        Some(remedy) => format!(
            "the deadline is met, in {}, with {}.",
            seconds(remedy.time),
            remedy.summary
        ),
        None => "no widening meets the deadline, as somebody has too far to go.".to_owned(),
    }
}

pub(super) fn start_names(map: &Map, starts: &[Pos]) -> String {
    if map.is_from_drawing() {
        let label = |&at: &Pos| {
            map.cell_at(at)
                .and_then(|cell| map.tile(cell).label.clone())
        };
        let rooms: BTreeSet<String> = starts
            .iter()
            .map(|at| label(at).unwrap_or_else(|| map.spot(*at)))
            .collect();
        return listed(rooms, MOST_TRAPPED_NAMED);
    }
    listed(
        starts.iter().map(|&at| start_name(map, at)),
        MOST_TRAPPED_NAMED,
    )
}

fn start_name(map: &Map, at: Pos) -> String {
    match map
        .cell_at(at)
        .and_then(|cell| map.tile(cell).label.as_ref())
    {
        Some(label) => format!("({at}, {label})"),
        None => format!("({at})"),
    }
}
