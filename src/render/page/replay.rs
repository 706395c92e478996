//! What the script needs of an evacuation: where people walk, and the queues.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::ways::{End, Walks, Way};
use crate::answer::{Evacuation, Party, PlaceUse};
use crate::base::Limited;
use crate::render::context::Context;
use crate::render::picture::layout::{Layout, Point, short};
use crate::render::symbols::Colour;

/// The most parties that a page moves, and the most stops of them all, so that it stays at a few megabytes.
/// Larger plans show an even sample.
const MOST_PARTIES: usize = 12_000;
const MOST_STOPS: usize = 100_000;

/// Pairs of numbers, one after the other: so many ticks later, a figure changes by so much. No change is left out.
type Curve = Vec<i64>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Replay {
    end: u32,
    people: u64,
    colours: Vec<&'static str>,
    ways: Vec<Way>,
    /// The exit, the tick out, the delay, and then for each stop its way, arrival and departure.
    parties: Vec<Vec<u32>>,
    /// For each row of the table: where it is, and its queue.
    queues: Vec<(Point, Curve)>,
    longest_queue: u64,
    out: Curve,
    nearest: Curve,
}

/// Of so many parties, the page moves one.
pub(super) fn one_in(result: &Evacuation) -> usize {
    let stops: usize = result.plan.iter().map(|party| party.stops.len()).sum();
    result
        .plan
        .len()
        .div_ceil(MOST_PARTIES)
        .max(stops.div_ceil(MOST_STOPS))
        .max(1)
}

impl Replay {
    pub(super) fn of(layout: &Layout<'_>, result: &Evacuation) -> Limited<Self> {
        let context = layout.context;
        let mut walks = Walks::default();
        let mut parties = Vec::new();
        for party in result.plan.iter().step_by(one_in(result)) {
            if let Some(row) = encode(context, party, &mut walks)? {
                parties.push(row);
            }
        }
        Ok(Self {
            end: result.time.unwrap_or(0),
            people: result.people,
            colours: context
                .exits()?
                .ids()
                .map(|exit| Colour::of_exit(exit).fill)
                .collect(),
            ways: walks.ways(layout)?,
            parties,
            queues: queues(layout, result)?,
            longest_queue: result
                .places
                .iter()
                .map(|place| place.longest_queue)
                .max()
                .unwrap_or(0)
                .max(1),
            out: curve_of_totals(context, &result.out_over_time)?,
            nearest: curve_of_totals(context, &result.nearest_out_over_time)?,
        })
    }
}

/// `None` for a party that does not fit the map.
fn encode(context: &Context<'_>, party: &Party, walks: &mut Walks) -> Limited<Option<Vec<u32>>> {
    context.charge(16 * (1 + party.stops.len()))?;
    let Some(last) = party.stops.last() else {
        return Ok(None);
    };
    let Some(exit) = context.exit_at(last.at)? else {
        return Ok(None);
    };
    let mut row = vec![exit.raw(), party.out, party.delay];
    let Some(mut from) = context.map.cell_at(party.from).map(End::Start) else {
        return Ok(None);
    };
    for stop in &party.stops {
        let Some(cell) = context.map.cell_at(stop.at) else {
            return Ok(None);
        };
        let to = stop
            .crossing
            .map_or(End::Place(cell), |number| End::Crossing(cell, number));
        row.extend([walks.number([from, to]), stop.arrive, stop.tick]);
        from = to;
    }
    Ok(Some(row))
}

pub(super) fn middle_of(layout: &Layout<'_>, place: &PlaceUse) -> Limited<Point> {
    let context = layout.context;
    Ok(match context.place_at(place.at)? {
        Some(id) => layout.middle(context.places()?.cells(id)).map(short),
        None => context
            .map
            .cell_at(place.at)
            .map_or([0.0; 2], |cell| layout.centre(cell)),
    })
}

fn queues(layout: &Layout<'_>, result: &Evacuation) -> Limited<Vec<(Point, Curve)>> {
    let context = layout.context;
    let mut queues = Vec::new();
    for (place, changes) in result.places.iter().zip(queue_changes(context, result)?) {
        let mut curve = Curve::new();
        let mut previous = 0;
        for (tick, change) in changes.into_iter().filter(|&(_, change)| change != 0) {
            context.charge_numbers(1)?;
            curve.extend([i64::from(tick - previous), change]);
            previous = tick;
        }
        queues.push((middle_of(layout, place)?, curve));
    }
    Ok(queues)
}

fn curve_of_totals(context: &Context<'_>, totals: &[(u32, u64)]) -> Limited<Curve> {
    context.charge_numbers(totals.len())?;
    let mut curve = Curve::new();
    let (mut previous_tick, mut previous_total) = (0, 0);
    for &(tick, total) in totals {
        curve.extend([
            i64::from(tick) - i64::from(previous_tick),
            total as i64 - previous_total as i64,
        ]);
        (previous_tick, previous_total) = (tick, total);
    }
    Ok(curve)
}

/// For each row of the table of places, by how much its queue changes at each tick.
fn queue_changes(context: &Context<'_>, result: &Evacuation) -> Limited<Vec<BTreeMap<u32, i64>>> {
    let map = context.map;
    let rows: FxHashMap<_, usize> = result
        .places
        .iter()
        .enumerate()
        .map(|(row, place)| ((place.at, place.to), row))
        .collect();
    let mut changes = vec![BTreeMap::new(); result.places.len()];
    for party in &result.plan {
        context.budget.steps(party.stops.len())?;
        for (index, stop) in party.stops.iter().enumerate() {
            let exit = map.cell_at(stop.at).and_then(|cell| map.tile(cell).exit);
            let ready = stop.arrive + exit.map_or(0, |exit| exit.wait);
            let next = party.stops.get(index + 1).map(|next| next.at);
            let flight = rows.get(&(stop.at, next));
            if ready < stop.tick
                && let Some(&row) = flight.or(rows.get(&(stop.at, None)))
            {
                let changes = &mut changes[row];
                let known = changes.len();
                *changes.entry(ready).or_default() += i64::from(party.count);
                *changes.entry(stop.tick).or_default() -= i64::from(party.count);
                context.charge_numbers(changes.len() - known)?;
            }
        }
    }
    Ok(changes)
}
