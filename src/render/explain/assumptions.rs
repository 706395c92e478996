//! All that an evacuation takes for granted, in words.

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::why_exit;
use crate::answer::study::Assumption;
use crate::base::text::{capitalised, decimal, listed, people, printable};
use crate::map::{Cell, Delay, Map, Place, Stairs, TileId, Timetable};
use crate::render::legend::meaning;

/// Past this many crowds or kinds of place, a list is no longer read.
const MOST_LISTED: usize = 100;
/// The crowds that one row names.
pub(super) const MOST_NAMED: usize = 12;

/// A subject, and what is assumed of it.
pub(super) type Row = (String, String);

/// As sentences, with one for each crowd and place.
pub(super) fn of(map: &Map) -> Vec<String> {
    let mut lines = Vec::from(of_the_model(map).map(|(_, sentence)| sentence));
    for (&floor, sheet) in map.plans.iter().flat_map(|plans| &plans.sheets) {
        lines.push(format!(
            "{} is drawn at {} m a pixel.",
            map.floor_heading(floor),
            decimal(sheet.placement.scale)
        ));
    }
    lines.extend(map.plans.iter().flat_map(|plans| plans.assumptions.clone()));
    for (subject, value) in density(map).into_iter().chain(doors_ruled_out(map)) {
        lines.push(format!("{subject}: {value}"));
    }
    let families = families(map);
    for &(cell, count) in families.iter().take(MOST_LISTED) {
        let tile = map.tile(cell);
        let what = match tile.kind.people() {
            Some(crowd) => crowd_line(tile.label.as_deref(), count, crowd.delay),
            None => meaning(map, tile),
        };
        let spot = map.spot(map.pos(cell));
        lines.push(format!("{} (at {spot}).", capitalised(&what)));
    }
    if families.len() > MOST_LISTED {
        lines.push(format!(
            "There are {} more crowds and kinds of place, which `show` lists.",
            families.len() - MOST_LISTED
        ));
    }
    lines
}

/// As a table, in which crowds that set off alike share a row, and a drawing's plain doors have none.
pub(in crate::render) fn table(map: &Map) -> Vec<Assumption> {
    let mut rows = Vec::from(of_the_model(map).map(|(subject, value)| (subject.to_owned(), value)));
    rows.extend(of_the_reading(map));
    let mut crowds = BTreeMap::<String, (u64, BTreeSet<String>)>::new();
    let mut places = Vec::new();
    for (cell, count) in families(map) {
        let tile = map.tile(cell);
        let is_plain_door = matches!(tile.kind.place(), Some(Place::Gate(gate)) if gate.timetable == Timetable::default());
        if let Some(crowd) = tile.kind.people() {
            let (sum, labels) = crowds.entry(setting_off(crowd.delay)).or_default();
            *sum += count;
            labels.extend(tile.label.as_deref().map(str::to_owned));
        } else if !(is_plain_door && map.is_from_drawing()) {
            let value = format!("{} (at {}).", meaning(map, tile), map.spot(map.pos(cell)));
            places.push((capitalised(tile.kind.noun()), capitalised(&value)));
        }
    }
    for (when, (count, labels)) in crowds {
        let mut value = format!("They set off {when}.");
        if !labels.is_empty() {
            value += &format!(" They are in {}.", listed(labels, MOST_NAMED));
        }
        rows.push((capitalised(&people(count)), value));
    }
    places.sort_by(|(one, _), (other, _)| one.cmp(other));
    if places.len() > MOST_LISTED {
        let more = format!(
            "There are {} more, which `show` lists.",
            places.len() - MOST_LISTED
        );
        places.truncate(MOST_LISTED);
        places.push(("Other places".to_owned(), more));
    }
    rows.extend(places);
    let assumption = |(subject, value)| Assumption { subject, value };
    rows.into_iter().map(assumption).collect()
}

fn of_the_model(map: &Map) -> [(&'static str, String); 3] {
    let is_all_surveyed = (0..map.floors()).all(|floor| map.is_surveyed(floor));
    let on_cells = format!(
        "on cells of {} m with steps to {} neighbours",
        decimal(map.cell_size),
        map.moves()
    );
    let how = match map.survey() {
        None => on_cells,
        Some(_) if is_all_surveyed => "along shortest lines from opening to opening".to_owned(),
        Some(_) => format!("along shortest lines on plans and else {on_cells}"),
    };
    let walking = format!(
        "Everyone walks at {} m a second, {how}, and follows the plan.",
        decimal(map.speed)
    );
    let flow = format!(
        "A metre of width passes {} people a second in a doorway and {} on stairs, after {} m that goes unused.",
        decimal(map.flows.door.per_metre()),
        decimal(map.flows.stair.per_metre()),
        decimal(map.flows.door.boundary())
    );
    let openings = match map.survey() {
        Some(survey) => format!(
            "Every narrowing of the plan limits the flow, and a gap under {} m is wall. In a corridor {} m goes unused. A queue takes no room.",
            decimal(survey.min_width),
            decimal(map.flows.corridor().boundary())
        ),
        None => "Only gates, stairs and exits limit the flow. A queue takes no room.".to_owned(),
    };
    [("Walking", walking), ("Flow", flow), ("Openings", openings)]
}

/// What is closed, and what was taken for granted in reading the plans.
pub(super) fn of_the_reading(map: &Map) -> Vec<Row> {
    let mut rows = Vec::new();
    if !map.closed.is_empty() {
        let closed = capitalised(&listed(map.closed.clone(), usize::MAX));
        rows.push(("Closed in every case".to_owned(), closed + "."));
    }
    let Some(plans) = &map.plans else {
        return rows;
    };
    rows.extend(density(map));
    let scales: BTreeSet<String> = plans
        .sheets
        .values()
        .map(|sheet| decimal(sheet.placement.scale))
        .collect();
    rows.push((
        "Plans".to_owned(),
        format!("They are read at {} m a pixel.", listed(scales, usize::MAX)),
    ));
    for line in &plans.assumptions {
        rows.push(("Reading".to_owned(), line.clone()));
    }
    rows.extend(doors_ruled_out(map));
    rows
}

fn density(map: &Map) -> Option<Row> {
    let value = format!(
        "{} people a square metre, where a room or crowd has no figure of its own.",
        decimal(map.plans.as_ref()?.source.density?)
    );
    Some(("Occupant load".to_owned(), value))
}

fn doors_ruled_out(map: &Map) -> impl Iterator<Item = Row> {
    let doors = map.ledger().iter().flat_map(|account| &account.doors);
    doors.filter(|door| !door.is_exit).map(|door| {
        let value = format!("{}, as {}.", door.name, why_exit(door.why, false));
        ("No exit".to_owned(), capitalised(&value))
    })
}

/// The first cell of each crowd and kind of place, and the people on all its cells.
fn families(map: &Map) -> Vec<(Cell, u64)> {
    let mut families = BTreeMap::<TileId, (Cell, u64)>::new();
    for cell in map.special_cells() {
        let tile = map.tile(cell);
        if tile.kind.place().is_some() || tile.kind.people().is_some() {
            let count = tile.kind.people().map_or(0, |people| people.count);
            families.entry(tile.family).or_insert((cell, 0)).1 += u64::from(count);
        }
    }
    // The lowest landing of a stair has no flight of its own to tell of.
    let is_lowest = |cell: Cell, stairs: Stairs| {
        if stairs.is_listed {
            !stairs.leads_down
        } else {
            map.sheet(0).is_some() && map.pos(cell).floor == 0
        }
    };
    let is_told = |&(cell, _): &(Cell, u64)| {
        let stairs = map.kind(cell).stairs();
        !stairs.is_some_and(|stairs| is_lowest(cell, stairs))
    };
    families.into_values().filter(is_told).collect()
}

fn crowd_line(label: Option<&str>, count: u64, delay: Delay) -> String {
    let label = label
        .map(|label| format!(" \"{}\"", printable(label)))
        .unwrap_or_default();
    let when = setting_off(delay);
    format!("crowd{label}: {}, setting off {when}", people(count))
}

fn setting_off(delay: Delay) -> String {
    match delay {
        Delay { last: 0, .. } => "at once".to_owned(),
        Delay { first, last } if first < last => format!("between {first} s and {last} s"),
        Delay { last, .. } => format!("after {last} s"),
    }
}
