//! All that an evacuation takes for granted, in words.

use std::collections::BTreeMap;

use crate::base::text::{capitalised, decimal, people, printable};
use crate::map::{Cell, Delay, Map, Stairs, TileId};
use crate::render::legend::meaning;

/// Past this many crowds or kinds of place, a list is no longer read.
const MOST_LISTED: usize = 100;

pub(super) fn of(map: &Map) -> Vec<String> {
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
    let mut lines = vec![format!(
        "Everyone walks at {} m a second, {how}, and follows the plan.",
        decimal(map.speed)
    )];
    lines.push(format!(
        "A metre of width passes {} people a second in a doorway and {} on stairs, after {} m that goes unused.",
        decimal(map.flows.door.per_metre()), decimal(map.flows.stair.per_metre()), decimal(map.flows.door.boundary())
    ));
    lines.push(match map.survey() {
        Some(survey) => format!(
            "Every narrowing of the plan limits the flow, and a gap under {} m is wall. In a corridor {} m goes unused. A queue takes no room.",
            decimal(survey.min_width), decimal(map.flows.corridor().boundary())
        ),
        None => "Only gates, stairs and exits limit the flow. A queue takes no room.".to_owned(),
    });
    for (&floor, sheet) in map.plans.iter().flat_map(|plans| &plans.sheets) {
        lines.push(format!(
            "{} is drawn at {} m a pixel.",
            map.floor_heading(floor),
            decimal(sheet.placement.scale)
        ));
    }

    lines.extend(map.plans.iter().flat_map(|plans| plans.assumptions.clone()));

    // The first cell of each tile family, and the people on all its cells.
    let mut families = BTreeMap::<TileId, (Cell, u64)>::new();
    for cell in map.special_cells() {
        let tile = map.tile(cell);
        if tile.kind.place().is_some() || tile.kind.people().is_some() {
            let count = tile.kind.people().map_or(0, |people| people.count);
            families.entry(tile.family).or_insert((cell, 0)).1 += u64::from(count);
        }
    }
    for &(cell, count) in families.values().take(MOST_LISTED) {
        let tile = map.tile(cell);
        // The lowest landing of a stair has no flight of its own to tell of.
        let is_lowest = |stairs: Stairs| {
            if stairs.is_listed {
                !stairs.leads_down
            } else {
                map.sheet(0).is_some() && map.pos(cell).floor == 0
            }
        };
        if tile.kind.stairs().is_some_and(is_lowest) {
            continue;
        }
        let what = match tile.kind.people() {
            Some(crowd) => crowd_line(tile.label.as_deref(), count, crowd.delay),
            None => meaning(map, tile),
        };
        lines.push(format!(
            "{} (at {}).",
            capitalised(&what),
            map.spot(map.pos(cell))
        ));
    }
    if families.len() > MOST_LISTED {
        lines.push(format!(
            "There are {} more crowds and kinds of place, which `show` lists.",
            families.len() - MOST_LISTED
        ));
    }
    lines
}

fn crowd_line(label: Option<&str>, count: u64, delay: Delay) -> String {
    let label = label
        .map(|label| format!(" \"{}\"", printable(label)))
        .unwrap_or_default();
    let when = match delay {
        Delay { last: 0, .. } => "at once".to_owned(),
        Delay { first, last } if first < last => format!("between {first} s and {last} s"),
        Delay { last, .. } => format!("after {last} s"),
    };
    format!("crowd{label}: {}, setting off {when}", people(count))
}
