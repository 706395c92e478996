//! What a picture or page needs of an evacuation: who takes which exit, where they walk, and the queues.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::layout::{Layout, Point, short};
use super::symbols::{Colour, Symbols};
use crate::budget::Budget;
use crate::map::{Cell, Kind, Map, Parts, Pos};
use crate::walk::field::{Field, Ground};
use crate::{Evacuation, Options, Party};

/// The most parties that a page moves, and the most stops of them all. Larger plans show an even sample.
const MOST_PARTIES: usize = 12_000;
const MOST_STOPS: usize = 100_000;
/// The most points in all the curves and queues of a page.
const MOST_POINTS: usize = 150_000;

/// Each start, and the exit that most of its people take.
pub(super) fn main_exits(
    map: &Map,
    symbols: &Symbols,
    result: &Evacuation,
) -> impl Iterator<Item = (Pos, usize)> {
    result
        .plan
        .chunk_by(|a, b| a.from == b.from)
        .filter_map(|parties| {
            let mut counts = BTreeMap::<usize, u64>::new();
            for party in parties {
                *counts
                    .entry(symbols.exit_at(map, party.stops.last()?.at)?)
                    .or_default() += u64::from(party.count);
            }
            Some((
                parties[0].from,
                counts.into_iter().max_by_key(|&(_, count)| count)?.0,
            ))
        })
}

fn places(map: &Map) -> Parts {
    Parts::of(map, |tile| {
        matches!(
            tile.kind,
            Kind::Gate { .. } | Kind::Stairs { .. } | Kind::Exit(_)
        )
    })
}

/// The middle of the place at a position.
pub(super) fn middle_of(layout: &Layout<'_>, at: Pos) -> Option<Point> {
    let cell = layout.map.cell_at(at)?;
    let family = layout.map.tile(cell).family;
    let parts = Parts::of(layout.map, |tile| tile.family == family);
    Some(layout.middle(&parts.all[parts.index_of(cell)?].cells))
}

#[derive(Serialize)]
pub(super) struct Replay {
    end: u32,
    people: u64,
    colours: Vec<&'static str>,
    /// Lines of `x, y` pairs. A line of one point is a flight of stairs.
    ways: Vec<Vec<f64>>,
    /// The exit, the count, the tick out, and then for each stop its way, arrival and departure.
    parties: Vec<Vec<u32>>,
    pub is_sample: bool,
    /// For each row of the table: where it is, and its queue from each tick on.
    queues: Vec<(Point, Vec<(u32, u64)>)>,
    pub out: Vec<(u32, u64)>,
    pub nearest: Vec<(u32, u64)>,
}

impl Replay {
    pub(super) fn of(layout: &Layout<'_>, result: &Evacuation) -> Self {
        let (map, symbols, places) = (layout.map, Symbols::of(layout.map), places(layout.map));
        let stops: usize = result.plan.iter().map(|party| party.stops.len()).sum();
        let every = result
            .plan
            .len()
            .div_ceil(MOST_PARTIES)
            .max(stops.div_ceil(MOST_STOPS))
            .max(1);
        let place_at = |at: Pos| places.index_of(map.cell_at(at)?);
        // For each place, the cells that sampled people walk to it from, and the number of that way.
        let mut wanted = vec![FxHashMap::<Cell, u32>::default(); places.all.len()];
        let mut count = 0;
        let mut encode = |party: &Party| {
            let mut row = vec![
                symbols.exit_at(map, party.stops.last()?.at)? as u32,
                party.count,
                party.out,
            ];
            for (from, stop) in [party.from]
                .into_iter()
                .chain(party.stops.iter().map(|stop| stop.at))
                .zip(&party.stops)
            {
                let way = *wanted[place_at(stop.at)?]
                    .entry(map.cell_at(from)?)
                    .or_insert_with(|| (count, count += 1).0);
                row.extend([way, stop.arrive, stop.tick]);
            }
            Some(row)
        };
        let parties = result
            .plan
            .iter()
            .step_by(every)
            .filter_map(&mut encode)
            .collect();
        let mut ways = vec![Vec::new(); count as usize];
        trace_ways(layout, &places, &wanted)
            .into_iter()
            .flatten()
            .for_each(|(way, line)| ways[way as usize] = line);

        let most = (MOST_POINTS / result.places.len().max(1)).clamp(8, 2000);
        let queue_of = |(place, changes): (&crate::PlaceUse, _)| {
            (
                place_at(place.at).map_or([0.0; 2], |place| {
                    layout.middle(&places.all[place].cells).map(short)
                }),
                thinned(&running(changes), most),
            )
        };
        Self {
            end: result.time.unwrap_or(0),
            people: result.people,
            colours: (0..symbols.exits.all.len())
                .map(|exit| Colour(exit).fill())
                .collect(),
            ways,
            parties,
            is_sample: every > 1,
            queues: result
                .places
                .iter()
                .zip(queue_changes(map, result))
                .map(queue_of)
                .collect(),
            out: thinned(&result.out_over_time, 2000),
            nearest: thinned(&result.nearest_out_over_time, 2000),
        }
    }
}

/// For each row of the table of places, by how much its queue changes at each tick.
fn queue_changes(map: &Map, result: &Evacuation) -> Vec<BTreeMap<u32, i64>> {
    let rows: FxHashMap<_, usize> = result
        .places
        .iter()
        .enumerate()
        .map(|(row, place)| ((place.at, place.to), row))
        .collect();
    let mut changes = vec![BTreeMap::new(); result.places.len()];
    for party in &result.plan {
        for (index, stop) in party.stops.iter().enumerate() {
            let ready = stop.arrive
                + map
                    .cell_at(stop.at)
                    .and_then(|cell| map.tile(cell).exit)
                    .map_or(0, |exit| exit.wait);
            let row = rows
                .get(&(stop.at, party.stops.get(index + 1).map(|next| next.at)))
                .or(rows.get(&(stop.at, None)));
            if let Some(&row) = row.filter(|_| ready < stop.tick) {
                *changes[row].entry(ready).or_default() += i64::from(party.count);
                *changes[row].entry(stop.tick).or_default() -= i64::from(party.count);
            }
        }
    }
    changes
}

fn running(changes: BTreeMap<u32, i64>) -> Vec<(u32, u64)> {
    let mut queue = 0;
    changes
        .into_iter()
        .map(|(tick, change)| (tick, (queue += change, queue as u64).1))
        .collect()
}

/// About `most` of the points, evenly picked, with the last.
fn thinned(points: &[(u32, u64)], most: usize) -> Vec<(u32, u64)> {
    let mut kept: Vec<_> = points
        .iter()
        .rev()
        .step_by(points.len().div_ceil(most).max(1))
        .copied()
        .collect();
    kept.reverse();
    kept
}

/// Follows the distance field to each place. Doors count as open, so a fetch of a key is not drawn.
fn trace_ways(
    layout: &Layout<'_>,
    places: &Parts,
    wanted: &[FxHashMap<Cell, u32>],
) -> Vec<Vec<(u32, Vec<f64>)>> {
    let (map, options) = (layout.map, Options::new().memory_limit(usize::MAX));
    let used: Vec<usize> = (0..wanted.len())
        .filter(|&place| !wanted[place].is_empty())
        .collect();
    let targets: Vec<&[Cell]> = used
        .iter()
        .map(|&place| &places.all[place].cells[..])
        .collect();
    let stops = crate::evacuate::uncrossable(map, places);
    let traced = Ground::new(map, stops.clone()).fields(
        &targets,
        &Budget::new(&options, map),
        |index, field| {
            let line = |&from: &Cell| {
                let own = places
                    .index_of(from)
                    .map_or(std::slice::from_ref(&from), |place| {
                        &places.all[place].cells
                    });
                let start = own
                    .iter()
                    .filter_map(|&cell| Some((field.time(cell)?, cell)))
                    .min_by(|a, b| a.0.total_cmp(&b.0));
                let points = start.map_or_else(
                    || vec![layout.middle(targets[index])],
                    |(_, cell)| descend(layout, field, &stops, cell),
                );
                points.into_iter().flatten().map(short).collect()
            };
            Ok(wanted[used[index]]
                .iter()
                .map(|(from, &way)| (way, line(from)))
                .collect())
        },
    );
    traced.unwrap_or_default()
}

/// The corners of a fastest walk, which goes straight on where it can.
fn descend(layout: &Layout<'_>, field: &Field<'_>, stops: &[Cell], mut cell: Cell) -> Vec<Point> {
    let map = layout.map;
    let (mut points, mut heading) = (vec![layout.centre(cell)], 0);
    while field.time(cell).is_some_and(|time| time > 0.0) {
        let mut best: Option<(f64, Cell)> = None;
        map.walks(cell, false, |step| {
            let to = if let Kind::Portal { to } = *map.kind(step.to) {
                to
            } else {
                step.to
            };
            let turn = if to.wrapping_sub(cell) == heading {
                0.0
            } else {
                1e-6
            };
            let time = field
                .time(to)
                .filter(|&time| time == 0.0 || stops.binary_search(&to).is_err())
                .map(|time| time + map.steps(step.takes) + turn);
            best = time
                .map(|time| (time, to))
                .filter(|new| best.is_none_or(|old| new.0 < old.0))
                .or(best);
        });
        let Some((_, next)) = best else { break };
        points.truncate(points.len() - usize::from(next.wrapping_sub(cell) == heading));
        points.push(layout.centre(next));
        (heading, cell) = (next.wrapping_sub(cell), next);
    }
    points
}
