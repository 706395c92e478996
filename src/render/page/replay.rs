//! What the script needs of an evacuation: where people walk, and the queues.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::answer::{Evacuation, Party, PlaceUse};
use crate::base::Limited;
use crate::distance::legs::{Leg, follow_legs};
use crate::map::{Cell, Map, Pos, Steps};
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
    /// The corners of each: `x`, `y`, and the cells walked up to it. A way of one corner is a flight of stairs.
    ways: Vec<Vec<f64>>,
    /// The exit, the tick out, the delay, and then for each stop its way, arrival and departure.
    parties: Vec<Vec<u32>>,
    /// For each row of the table: where it is, and its queue.
    queues: Vec<(Point, Curve)>,
    longest_queue: u64,
    out: Curve,
    nearest: Curve,
}

/// Numbers the legs that the sampled people walk.
#[derive(Default)]
struct Legs {
    list: Vec<Leg>,
    numbers: FxHashMap<Leg, u32>,
}

impl Legs {
    fn number(&mut self, leg: Leg) -> u32 {
        let number = *self.numbers.entry(leg).or_insert(self.list.len() as u32);
        if number as usize == self.list.len() {
            self.list.push(leg);
        }
        number
    }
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
        let mut legs = Legs::default();
        let mut parties = Vec::new();
        for party in result.plan.iter().step_by(one_in(result)) {
            if let Some(row) = encode(context, party, &mut legs)? {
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
            ways: ways(layout, &legs.list)?,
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
fn encode(context: &Context<'_>, party: &Party, legs: &mut Legs) -> Limited<Option<Vec<u32>>> {
    context.charge(16 * (1 + party.stops.len()))?;
    let Some(last) = party.stops.last() else {
        return Ok(None);
    };
    let Some(exit) = context.exit_at(last.at)? else {
        return Ok(None);
    };
    let mut row = vec![exit.raw(), party.out, party.delay];
    let mut previous = party.from;
    for stop in &party.stops {
        let (Some(from), Some(to)) = (context.map.cell_at(previous), context.place_at(stop.at)?)
        else {
            return Ok(None);
        };
        row.extend([legs.number(Leg { from, to }), stop.arrive, stop.tick]);
        previous = stop.at;
    }
    Ok(Some(row))
}

fn ways(layout: &Layout<'_>, legs: &[Leg]) -> Limited<Vec<Vec<f64>>> {
    let context = layout.context;
    let places = context.places()?;
    let map = context.map;
    let ways = follow_legs(
        map,
        places,
        legs,
        |_| Steps::NEVER,
        context.budget,
        |_, cells| corners_of(map, cells),
    )?;
    let mut encoded = Vec::new();
    for (leg, corners) in legs.iter().zip(ways) {
        context.charge(24 * (1 + corners.len()))?;
        let mut way = Vec::new();
        for (cell, walked) in corners {
            way.extend(layout.centre(cell));
            way.push(short(walked));
        }
        if way.is_empty() {
            way.extend(layout.middle(places.cells(leg.to)).map(short));
            way.push(0.0);
        }
        encoded.push(way);
    }
    Ok(encoded)
}

/// The ends of a walk and the cells at which it turns or jumps, each with the distance walked up to it.
fn corners_of(map: &Map, cells: &[Cell]) -> Vec<(Cell, f64)> {
    let mut corners = Vec::new();
    let mut walked = 0.0;
    for (index, &cell) in cells.iter().enumerate() {
        let before = cells[index.saturating_sub(1)];
        let length = step_length(map.pos(before), map.pos(cell));
        walked += length;
        let goes_straight = cells
            .get(index + 1)
            .is_some_and(|next| before.index() + next.index() == 2 * cell.index());
        if length == 0.0 || !goes_straight {
            corners.push((cell, walked));
        }
    }
    corners
}

/// In cells, and 0 for a jump.
fn step_length(from: Pos, to: Pos) -> f64 {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    if from.floor != to.floor || across > 1 || down > 1 {
        return 0.0;
    }
    f64::from(across + down).sqrt()
}

pub(super) fn middle_of(layout: &Layout<'_>, place: &PlaceUse) -> Limited<Point> {
    let context = layout.context;
    Ok(match context.place_at(place.at)? {
        Some(id) => layout.middle(context.places()?.cells(id)).map(short),
        None => [0.0; 2],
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
