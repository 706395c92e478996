//! An evacuation as text.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::View;
use super::board::{self, Crop, Overlay};
use super::symbols::{Colour, Symbols};
use super::words::{BOLD, LIST_LENGTH, cause, list, wrapped};
use crate::evacuate::CAVEAT;
use crate::map::{Map, Pos};
use crate::text::{counted, decimal, listed, printable, thousands};
use crate::{Evacuation, Party, Status};

fn seconds(ticks: u32) -> String {
    format!("{} s", thousands(ticks.into()))
}

fn people(count: u64) -> String {
    counted(count, "person", "people")
}

pub(super) fn headline(result: &Evacuation) -> String {
    let out = result.out_over_time.last().map_or(0, |&(_, out)| out);
    let everyone = if out == 1 {
        "the one person is".to_owned()
    } else {
        format!("all {} are", people(out))
    };
    let bound = seconds(result.lower_bound.unwrap_or(0));
    match (result.status, result.time.map(seconds), result.before) {
        (Status::Trapped, None, _) => {
            format!("Trapped: nobody has a way out ({}).", people(result.people))
        }
        (Status::Trapped, Some(time), _) => format!(
            "Trapped: there is no way out for {} of the {}. The others can be out in {time}.",
            thousands(result.people - out),
            people(result.people)
        ),
        (Status::Late, Some(time), Some(before)) => format!(
            "Late: {everyone} out in {time} at best, and the deadline is strictly before {} s.",
            decimal(before)
        ),
        (Status::Feasible, Some(time), _) => {
            format!(
                "{}: {everyone} out in {time} so far, and no plan takes less than {bound}.",
                cause(result.stopped)
            )
        }
        (_, Some(time), _) => format!(
            "{} out in {time}. No plan is faster.",
            crate::text::capitalised(&everyone)
        ),
        _ => format!(
            "{}: no plan so far, and none takes less than {bound}.",
            cause(result.stopped)
        ),
    }
}

/// The sentences that follow the headline.
pub(super) fn remarks(map: &Map, result: &Evacuation) -> Vec<String> {
    let mut remarks = Vec::new();
    if !result.trapped.is_empty() {
        let name = |&at: &Pos| match map
            .cell_at(at)
            .and_then(|cell| map.tile(cell).label.as_ref())
        {
            Some(label) => format!("({at}, {label})"),
            None => format!("({at})"),
        };
        remarks.push(format!(
            "There is no way out from {}.",
            listed(result.trapped.iter().map(name), 12)
        ));
        let hint = "A label or a door's arc in the picture may have sealed them in: look with --svg FILE, and add it to `erase`.";
        remarks.extend(map.is_pictured.then(|| hint.to_owned()));
    }
    if let Some((before, out)) = result
        .before
        .zip(result.out_in_time)
        .filter(|&(_, out)| out < result.people)
    {
        let most = result
            .most_out_in_time
            .map(|most| format!("; no plan has more than {}", thousands(most)))
            .unwrap_or_default();
        remarks.push(format!(
            "This plan has {} of the {} out before {} s{most}.",
            thousands(out),
            people(result.people),
            decimal(before)
        ));
    }
    remarks.extend(result.proof.iter().map(|proof| proof.summary.clone()));
    match result.nearest_exit_time.zip(result.time) {
        Some((nearest, time)) if nearest > time => remarks.push(format!(
            "If everyone took their own fastest way, it would take {}.",
            seconds(nearest)
        )),
        Some(_) => remarks.push("Everyone takes their own fastest way.".to_owned()),
        None => {}
    }
    remarks.extend(
        result
            .warnings
            .iter()
            .take(LIST_LENGTH)
            .map(|warning| format!("Warning: {warning}")),
    );
    remarks
}

pub(super) fn text(view: &View<'_>, result: &Evacuation) -> String {
    let map = view.map;
    let mut out = view.paint(BOLD, &view.headline()) + "\n";
    remarks(map, result)
        .iter()
        .for_each(|remark| out += &wrapped(remark));
    if let Some(&(_, total)) = result.out_over_time.last() {
        out += &table(view, result);
        let share = |percent: u64| {
            result
                .out_over_time
                .iter()
                .find(|&&(_, out)| 100 * out >= percent * total)
                .map(|&(tick, out)| (tick, out))
        };
        let mut shares: Vec<(u32, u64)> = [25, 50, 75, 100].into_iter().filter_map(share).collect();
        shares.dedup();
        let shares: Vec<String> = shares
            .into_iter()
            .map(|(tick, out)| format!("{} by {}", thousands(out), seconds(tick)))
            .collect();
        _ = write!(
            out,
            "\nOut over time: {}.\n\n{}\n{}",
            shares.join(", "),
            view.paint(BOLD, "Who goes which way"),
            list(ways(map, result).into_iter())
        );
    }
    out + "\n" + &picture(view, result) + "\n" + &wrapped(CAVEAT)
}

fn table(view: &View<'_>, result: &Evacuation) -> String {
    let width = result
        .places
        .iter()
        .take(LIST_LENGTH)
        .map(|place| printable(&place.name).chars().count())
        .max()
        .unwrap_or(0)
        .max(5);
    let row = |place: &crate::PlaceUse| {
        let (count, busy, queue) = (
            thousands(place.count),
            seconds(place.busy),
            thousands(place.longest_queue),
        );
        format!(
            "{:width$}  {count:>9}  {busy:>9}  {queue:>13}{}",
            printable(&place.name),
            if place.bottleneck { "  bottleneck" } else { "" }
        )
    };
    let head = format!(
        "{:width$}    {:>9}  {:>9}  {:>13}",
        "Place", "people", "busy", "longest queue"
    );
    format!(
        "\n{}\n{}",
        view.paint(BOLD, &head),
        list(result.places.iter().map(row))
    )
}

/// A line for each party if they are few, else one for each floor, stair and exit.
fn ways(map: &Map, result: &Evacuation) -> Vec<String> {
    let name = |at: Pos| {
        map.cell_at(at)
            .map_or_else(String::new, |cell| map.describe(cell))
    };
    if result.plan.len() <= LIST_LENGTH {
        let line = |party: &Party| {
            let stops: Vec<String> = party
                .stops
                .iter()
                .map(|stop| format!("{} ({})", name(stop.at), seconds(stop.tick)))
                .collect();
            format!(
                "{} from {}: {}, out at {}",
                people(party.count.into()),
                party.from,
                stops.join(", "),
                seconds(party.out)
            )
        };
        return result.plan.iter().map(line).collect();
    }
    let mut ways = BTreeMap::<_, (u64, u32, u32)>::new();
    for party in &result.plan {
        let stairs = party
            .stops
            .windows(2)
            .find(|pair| pair[0].at.floor != pair[1].at.floor)
            .map(|pair| <[u32; 3]>::from(pair[0].at));
        let way = ways
            .entry((
                party.from.floor,
                stairs,
                party.stops.last().map(|stop| <[u32; 3]>::from(stop.at)),
            ))
            .or_insert((0, u32::MAX, 0));
        *way = (
            way.0 + u64::from(party.count),
            way.1.min(party.out),
            way.2.max(party.out),
        );
    }
    let line = |((floor, stairs, exit), (count, first, last)): ((u32, Option<[u32; 3]>, _), _)| {
        let from = if map.floors() > 1 {
            format!(" from floor {floor}")
        } else {
            String::new()
        };
        let stops: Vec<String> = stairs
            .into_iter()
            .chain(exit)
            .map(|at| name(at.into()))
            .collect();
        let when = if first == last {
            format!("at {}", seconds(last))
        } else {
            format!("between {} and {}", seconds(first), seconds(last))
        };
        format!(
            "{}{from}: {}, out {when}",
            people(count),
            stops.join(", then ")
        )
    };
    ways.into_iter().map(line).collect()
}

/// The map, with each start showing the number of the exit that most of its people take.
fn picture(view: &View<'_>, result: &Evacuation) -> String {
    let (map, symbols) = (view.map, Symbols::of(view.map));
    let Some(crop) = Crop::for_report(map, std::iter::empty()) else {
        return board::for_report(view, &Overlay::default(), std::iter::empty());
    };
    let mark = |exit: usize| {
        (
            char::from_digit(exit as u32 + 1, 10).unwrap_or('+'),
            Colour(exit).style(),
        )
    };
    // An exit's own glyph may be a digit too, so all exits are drawn alike.
    let exit_cells = symbols
        .exits
        .all
        .iter()
        .enumerate()
        .flat_map(|(index, exit)| exit.cells.iter().map(move |&cell| (cell, index)));
    let mut overlay: Overlay = exit_cells
        .map(|(cell, exit)| (cell, ('^', Colour(exit).style())))
        .collect();
    for (start, exit) in super::crowd::main_exits(map, &symbols, result) {
        overlay.extend(map.cell_at(start).map(|cell| (cell, mark(exit))));
    }
    overlay.extend(result.trapped.iter().filter_map(|&at| {
        Some((
            map.cell_at(at)?,
            ('!', anstyle::AnsiColor::Red.on_default().bold()),
        ))
    }));
    let exits = symbols
        .exits
        .all
        .iter()
        .enumerate()
        .take(9)
        .filter(|_| !result.plan.is_empty());
    let mut key: Vec<String> = exits
        .map(|(index, exit)| format!("{} goes to {}", index + 1, map.describe(exit.first())))
        .collect();
    key.extend((symbols.exits.all.len() > 9).then(|| "+ goes to another".to_owned()));
    key.extend((!result.trapped.is_empty()).then(|| "! is trapped".to_owned()));
    board::draw(view, &crop, &overlay, false) + &wrapped(&key.join("; "))
}
