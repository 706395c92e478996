//! What the script needs of an evacuation: where people walk, and the queues.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::budget::Limited;
use crate::evacuate::trace::{Leg, follow_legs};
use crate::map::{Cell, Steps};
use crate::render::context::Context;
use crate::render::picture::layout::{Layout, Point, short};
use crate::render::symbols::Colour;
use crate::{Evacuation, Party};

/// The most parties that a page moves, and the most stops of them all, so that it stays at a few megabytes.
/// Larger plans show an even sample.
const MOST_PARTIES: usize = 12_000;
const MOST_STOPS: usize = 100_000;
/// The most points in all the queues of a page, and the least and most in one queue or curve.
const MOST_POINTS: usize = 150_000;
const LEAST_POINTS_A_CURVE: usize = 8;
const MOST_POINTS_A_CURVE: usize = 2000;

/// A value from each tick on.
type Curve = Vec<(u32, u64)>;

#[derive(Serialize)]
pub(super) struct Replay {
    end: u32,
    people: u64,
    colours: Vec<&'static str>,
    /// Lines of `x, y` pairs. A line of one point is a flight of stairs.
    ways: Vec<Vec<f64>>,
    /// The exit, the count, the tick out, the delay, and then for each stop its way, arrival and departure.
    parties: Vec<Vec<u32>>,
    pub is_sample: bool,
    /// For each row of the table: where it is, and its queue.
    queues: Vec<(Point, Curve)>,
    pub out: Curve,
    pub nearest: Curve,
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

impl Replay {
    pub(super) fn of(layout: &Layout<'_>, result: &Evacuation) -> Limited<Self> {
        let context = layout.context;
        let stops: usize = result.plan.iter().map(|party| party.stops.len()).sum();
        let one_in = result
            .plan
            .len()
            .div_ceil(MOST_PARTIES)
            .max(stops.div_ceil(MOST_STOPS))
            .max(1);
        let mut legs = Legs::default();
        let mut parties = Vec::new();
        for party in result.plan.iter().step_by(one_in) {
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
            is_sample: one_in > 1,
            queues: queues(layout, result)?,
            out: thinned(&result.out_over_time, MOST_POINTS_A_CURVE),
            nearest: thinned(&result.nearest_out_over_time, MOST_POINTS_A_CURVE),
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
    let mut row = vec![exit.raw(), party.count, party.out, party.delay];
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
    let mut ways = Vec::new();
    let corners = follow_legs(
        context.map,
        places,
        legs,
        |_| Steps::NEVER,
        context.budget,
        |_, cells| corners_of(cells),
    )?;
    for (leg, corners) in legs.iter().zip(corners) {
        context.charge(16 * (1 + corners.len()))?;
        let mut points: Vec<Point> = corners
            .into_iter()
            .map(|cell| layout.centre(cell))
            .collect();
        if points.is_empty() {
            points.push(layout.middle(places.cells(leg.to)));
        }
        ways.push(points.into_iter().flatten().map(short).collect());
    }
    Ok(ways)
}

/// The ends of a walk, and the cells at which it turns.
fn corners_of(cells: &[Cell]) -> Vec<Cell> {
    let mut corners = Vec::new();
    for (index, &cell) in cells.iter().enumerate() {
        let is_end = index == 0 || index + 1 == cells.len();
        if is_end || cells[index - 1].index() + cells[index + 1].index() != 2 * cell.index() {
            corners.push(cell);
        }
    }
    corners
}

fn queues(layout: &Layout<'_>, result: &Evacuation) -> Limited<Vec<(Point, Curve)>> {
    let context = layout.context;
    let most =
        (MOST_POINTS / result.places.len().max(1)).clamp(LEAST_POINTS_A_CURVE, MOST_POINTS_A_CURVE);
    let mut queues = Vec::new();
    for (place, changes) in result.places.iter().zip(queue_changes(context, result)?) {
        let mut curve = Curve::new();
        let mut queue = 0;
        for (tick, change) in changes {
            queue += change;
            curve.push((tick, queue as u64));
        }
        let middle = match context.place_at(place.at)? {
            Some(id) => layout.middle(context.places()?.cells(id)).map(short),
            None => [0.0; 2],
        };
        let curve = thinned(&curve, most);
        context.charge(size_of_val(&curve[..]))?;
        queues.push((middle, curve));
    }
    Ok(queues)
}

/// For each row of the table of places, by how much its queue changes at each tick.
fn queue_changes(context: &Context<'_>, result: &Evacuation) -> Limited<Vec<BTreeMap<u32, i64>>> {
    /// An entry of a tree whose nodes are half full.
    const BYTES_A_CHANGE: usize = 32;
    let map = context.map;
    let rows: FxHashMap<_, usize> = result
        .places
        .iter()
        .enumerate()
        .map(|(row, place)| ((place.at, place.to), row))
        .collect();
    let mut changes = vec![BTreeMap::new(); result.places.len()];
    let mut memory = context.budget.hold_nothing();
    for party in &result.plan {
        context.budget.spend(64 * party.stops.len())?;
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
                memory.grow(BYTES_A_CHANGE * (changes.len() - known))?;
            }
        }
    }
    Ok(changes)
}

/// About `most` of the points, evenly picked, with the last.
fn thinned(points: &[(u32, u64)], most: usize) -> Curve {
    let one_in = points.len().div_ceil(most).max(1);
    let mut kept: Curve = points.iter().rev().step_by(one_in).copied().collect();
    kept.reverse();
    kept
}
