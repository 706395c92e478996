//! An evacuation as text.

use std::collections::BTreeMap;

use anstyle::AnsiColor;

use super::board::{self, Crop, Look, Overlay, TOO_LARGE};
use super::{BOLD, LIST_LENGTH, cause, list, paragraph};
use crate::budget::Limited;
use crate::map::{Cell, ExitId, Map, Pos};
use crate::render::context::Context;
use crate::render::explain::{CAVEAT, describe};
use crate::render::symbols::Colour;
use crate::text::{capitalised, counted, decimal, listed, printable, thousands};
use crate::{Evacuation, Party, PlaceUse, Status};

/// The starts with no way out that a sentence names, which is about two lines.
const MOST_TRAPPED_NAMED: usize = 12;
/// An exit's number is one digit on the map.
const NUMBERED_EXITS: usize = 9;

fn seconds(ticks: u32) -> String {
    format!("{} s", thousands(ticks.into()))
}

fn people(count: u64) -> String {
    counted(count, "person", "people")
}

pub(super) fn headline(result: &Evacuation) -> String {
    let stopped = cause(result.stopped);
    let bound = seconds(result.lower_bound.unwrap_or(0));
    let Some(time) = result.time.map(seconds) else {
        return match result.status {
            Status::Trapped => {
                format!("Trapped: nobody has a way out ({}).", people(result.people))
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
        (Status::Trapped, _) => format!(
            "Trapped: there is no way out for {} of the {}. The others can be out in {time}.",
            thousands(result.people - out),
            people(result.people)
        ),
        (Status::Late, Some(before)) => format!(
            "Late: {everyone} out in {time} at best, and the deadline is strictly before {} s.",
            decimal(before)
        ),
        (Status::Feasible, _) => format!(
            "{stopped}: {everyone} out in {time} so far, and no plan takes less than {bound}."
        ),
        _ => format!(
            "{} out in {time}. No plan is faster.",
            capitalised(&everyone)
        ),
    }
}

/// The sentences that follow the headline.
pub(in crate::render) fn remarks(map: &Map, result: &Evacuation) -> Vec<String> {
    let mut remarks = Vec::new();
    if !result.trapped.is_empty() {
        let starts = result.trapped.iter().map(|&at| start_name(map, at));
        remarks.push(format!(
            "There is no way out from {}.",
            listed(starts, MOST_TRAPPED_NAMED)
        ));
        if map.is_pictured {
            let hint = "A label or a door's arc in the picture may have sealed them in: look with --svg FILE, and add it to `erase`.";
            remarks.push(hint.to_owned());
        }
    }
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
    for warning in result.warnings.iter().take(LIST_LENGTH) {
        remarks.push(format!("Warning: {warning}"));
    }
    remarks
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

pub(super) fn write(context: &Context<'_>, result: &Evacuation, out: &mut String) -> Limited<()> {
    for remark in remarks(context.map, result) {
        *out += &paragraph(&remark);
    }
    // The caveat belongs to the answer, so it stays even if a limit cuts the rest.
    let details = write_details(context, result, out);
    out.push('\n');
    *out += &paragraph(CAVEAT);
    details
}

fn write_details(context: &Context<'_>, result: &Evacuation, out: &mut String) -> Limited<()> {
    if !result.out_over_time.is_empty() {
        *out += &table(context, &result.places);
        *out += &format!("\nOut over time: {}.\n", quartiles(&result.out_over_time));
        *out += &format!("\n{}\n", context.paint(BOLD, "Who goes which way"));
        if result.plan.len() <= LIST_LENGTH {
            *out += &list(
                result
                    .plan
                    .iter()
                    .map(|party| party_line(context.map, party)),
            );
        } else {
            *out += &ways(context, &result.plan)?;
        }
    }
    out.push('\n');
    draw(context, result, out)
}

fn table(context: &Context<'_>, places: &[PlaceUse]) -> String {
    let names = places
        .iter()
        .take(LIST_LENGTH)
        .map(|place| printable(&place.name).chars().count());
    let width = names.fold("Place".len(), usize::max);
    let head = format!(
        "{:width$}    {:>9}  {:>9}  {:>13}",
        "Place", "people", "busy", "longest queue"
    );
    let rows = places.iter().map(|place| {
        format!(
            "{:width$}  {:>9}  {:>9}  {:>13}{}",
            printable(&place.name),
            thousands(place.count),
            seconds(place.busy),
            thousands(place.longest_queue),
            if place.bottleneck { "  bottleneck" } else { "" }
        )
    });
    format!("\n{}\n{}", context.paint(BOLD, &head), list(rows))
}

/// `95 by 36 s, 187 by 64 s, …`
fn quartiles(curve: &[(u32, u64)]) -> String {
    let total = curve.last().map_or(0, |&(_, out)| out);
    let mut phrases = Vec::new();
    for quarters in 1..=4 {
        if let Some(&(tick, out)) = curve.iter().find(|&&(_, out)| 4 * out >= quarters * total) {
            phrases.push(format!("{} by {}", thousands(out), seconds(tick)));
        }
    }
    phrases.dedup();
    phrases.join(", ")
}

fn party_line(map: &Map, party: &Party) -> String {
    let stops: Vec<String> = party
        .stops
        .iter()
        .map(|stop| format!("{} ({})", describe(map, stop.at), seconds(stop.tick)))
        .collect();
    format!(
        "{} from {}: {}, out at {}",
        people(party.count.into()),
        party.from,
        stops.join(", "),
        seconds(party.out)
    )
}

/// What sums a party up, in the order in which the lines are listed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    floor: u32,
    first_stairs: Option<[u32; 3]>,
    exit: Option<[u32; 3]>,
}

struct Takers {
    people: u64,
    first_out: u32,
    last_out: u32,
}

/// A line for each floor, stair and exit that go together.
fn ways(context: &Context<'_>, plan: &[Party]) -> Limited<String> {
    let mut ways = BTreeMap::<Way, Takers>::new();
    for party in plan {
        context.budget.spend(16 + party.stops.len())?;
        let flight = party
            .stops
            .windows(2)
            .find(|pair| pair[0].at.floor != pair[1].at.floor);
        let way = Way {
            floor: party.from.floor,
            first_stairs: flight.map(|pair| pair[0].at.into()),
            exit: party.stops.last().map(|stop| stop.at.into()),
        };
        let takers = ways.entry(way).or_insert(Takers {
            people: 0,
            first_out: party.out,
            last_out: party.out,
        });
        takers.people += u64::from(party.count);
        takers.first_out = takers.first_out.min(party.out);
        takers.last_out = takers.last_out.max(party.out);
    }
    Ok(list(
        ways.iter()
            .map(|(way, takers)| way_line(context.map, way, takers)),
    ))
}

fn way_line(map: &Map, way: &Way, takers: &Takers) -> String {
    let from = if map.floors() > 1 {
        format!(" from floor {}", way.floor)
    } else {
        String::new()
    };
    let stops: Vec<String> = [way.first_stairs, way.exit]
        .into_iter()
        .flatten()
        .map(|at| describe(map, at.into()))
        .collect();
    let when = if takers.first_out == takers.last_out {
        format!("at {}", seconds(takers.last_out))
    } else {
        format!(
            "between {} and {}",
            seconds(takers.first_out),
            seconds(takers.last_out)
        )
    };
    format!(
        "{}{from}: {}, out {when}",
        people(takers.people),
        stops.join(", then ")
    )
}

/// Each start, and the exit that most of its people take.
pub(in crate::render) fn main_exits(
    context: &Context<'_>,
    result: &Evacuation,
) -> Limited<Vec<(Cell, ExitId)>> {
    let mut starts = Vec::new();
    for parties in result.plan.chunk_by(|a, b| a.from == b.from) {
        context.charge(size_of::<(Cell, ExitId)>() * parties.len())?;
        let mut takers = BTreeMap::<ExitId, u64>::new();
        for party in parties {
            if let Some(last) = party.stops.last()
                && let Some(exit) = context.exit_at(last.at)?
            {
                *takers.entry(exit).or_default() += u64::from(party.count);
            }
        }
        let busiest = takers.into_iter().max_by_key(|&(_, count)| count);
        if let (Some(start), Some((exit, _))) = (context.map.cell_at(parties[0].from), busiest) {
            starts.push((start, exit));
        }
    }
    Ok(starts)
}

/// The map, with each start showing the number of the exit that most of its people take.
fn draw(context: &Context<'_>, result: &Evacuation, out: &mut String) -> Limited<()> {
    let map = context.map;
    let Some(crop) = Crop::for_report(map, []) else {
        *out += TOO_LARGE;
        return Ok(());
    };
    let exits = context.exits()?;
    let mut overlay = Overlay::default();
    // An exit's own glyph may be a digit too, so all exits are drawn alike.
    for exit in exits.ids() {
        for &cell in exits.cells(exit) {
            overlay.insert(
                cell,
                Look {
                    glyph: '^',
                    style: Colour::of_exit(exit).style(),
                },
            );
        }
    }
    for (start, exit) in main_exits(context, result)? {
        let glyph = char::from_digit(exit.raw() + 1, 10).unwrap_or('+');
        overlay.insert(
            start,
            Look {
                glyph,
                style: Colour::of_exit(exit).style(),
            },
        );
    }
    for cell in result.trapped.iter().filter_map(|&at| map.cell_at(at)) {
        overlay.insert(
            cell,
            Look {
                glyph: '!',
                style: AnsiColor::Red.on_default().bold(),
            },
        );
    }
    board::draw(context, &crop, &overlay, out)?;

    let mut key = Vec::new();
    if !result.plan.is_empty() {
        for exit in exits.ids().take(NUMBERED_EXITS) {
            key.push(format!(
                "{} goes to {}",
                exit.index() + 1,
                map.describe(exits.first(exit))
            ));
        }
    }
    if exits.len() > NUMBERED_EXITS {
        key.push("+ goes to another".to_owned());
    }
    if !result.trapped.is_empty() {
        key.push("! is trapped".to_owned());
    }
    *out += &paragraph(&key.join("; "));
    Ok(())
}
