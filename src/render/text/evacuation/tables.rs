//! The tables of an evacuation, which the report and the page both show.

use super::summary::{start_names, to_meet_deadline};
use crate::answer::{Closure, Evacuation, FloorSummary, Status};
use crate::base::text::{capitalised, decimal, listed, seconds, thousands};
use crate::map::Map;

/// The places of a bottleneck that fit a row.
const MOST_NAMED: usize = 2;

pub(in crate::render) struct Table {
    pub head: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
    /// The rows that there was no room for.
    pub left_out: usize,
}

impl Table {
    fn of<T>(
        head: &'static [&'static str],
        items: &[T],
        most: usize,
        row: impl Fn(&T) -> Vec<String>,
    ) -> Self {
        Self {
            head,
            rows: items.iter().take(most).map(row).collect(),
            left_out: items.len().saturating_sub(most),
        }
    }
}

fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".to_owned())
}

pub(super) fn places(result: &Evacuation, most: usize) -> Table {
    Table::of(
        &["Place", "people", "busy", "longest queue", ""],
        &result.places,
        most,
        |place| {
            vec![
                place.name.clone(),
                thousands(place.count),
                seconds(place.busy),
                thousands(place.longest_queue),
                if place.bottleneck { "bottleneck" } else { "" }.to_owned(),
            ]
        },
    )
}

pub(in crate::render) fn floors(map: &Map, result: &Evacuation, most: usize) -> Table {
    Table::of(
        &["Floor", "people", "all out", "longest walk", ""],
        &result.floors,
        most,
        |floor| {
            vec![
                map.floor_title(floor.floor),
                thousands(floor.people),
                or_dash(floor.out.map(seconds)),
                or_dash(
                    floor
                        .longest_walk
                        .map(|walk| format!("{} m", decimal(walk.metres))),
                ),
                walk_start(floor),
            ]
        },
    )
}

fn walk_start(floor: &FloorSummary) -> String {
    match floor
        .longest_walk
        .map(|walk| (walk.point, walk.pixel, walk.from))
    {
        Some((Some([x, y]), ..)) => format!("from ({x:.1}, {y:.1})"),
        Some((None, Some([x, y]), _)) => format!("from pixel {x},{y}"),
        Some((None, None, at)) => format!("from {at}"),
        None => String::new(),
    }
}

pub(in crate::render) fn sweep(result: &Evacuation) -> Table {
    Table::of(
        &["Out of use", "time", "change", "left behind", "bottleneck"],
        &result.sweep,
        usize::MAX,
        |row| {
            let time = match row.status {
                Status::Feasible | Status::Unknown => Some("?".to_owned()),
                _ => row.time.map(seconds),
            };
            vec![
                row.name.clone(),
                or_dash(time),
                or_dash(row.change.map(|change| format!("{change:+} s"))),
                or_dash(row.left_behind.map(thousands)),
                or_dash(new_bottleneck(row, MOST_NAMED)),
            ]
        },
    )
}

pub(in crate::render) fn new_bottleneck(row: &Closure, most: usize) -> Option<String> {
    let best = row.bottleneck.as_ref()?.choices.first()?;
    Some(listed(
        best.places.iter().map(|place| place.name.clone()),
        most,
    ))
}

/// What the rows of a sweep have to say beyond their figures.
pub(in crate::render) fn sweep_remarks(map: &Map, result: &Evacuation) -> Vec<String> {
    let mut remarks = Vec::new();
    for row in &result.sweep {
        let without = format!("without {}", row.name);
        if row.trapped != result.trapped {
            remarks.push(capitalised(&format!(
                "{without}, there is no way out from {}.",
                start_names(map, &row.trapped)
            )));
        }
        // A row that a limit has cut short may just not have got to its widening.
        if row.status == Status::Late
            && (row.to_meet_deadline.is_some() || result.unfinished.is_none())
        {
            remarks.push(capitalised(&format!(
                "{without}, {}",
                to_meet_deadline(row.to_meet_deadline.as_ref())
            )));
        }
        for warning in &row.audit {
            let is_known = result
                .audit
                .iter()
                .any(|known| known.bears_on_time && known.at == warning.at);
            if !is_known {
                remarks.push(format!("Warning, {without}: {}", warning.message));
            }
        }
    }
    remarks
}
