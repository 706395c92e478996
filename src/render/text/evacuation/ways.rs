//! Who goes which way, as lines of text.

use std::collections::BTreeMap;

use crate::answer::Party;
use crate::base::Limited;
use crate::base::text::{people, seconds};
use crate::map::{Map, Opening, Place};
use crate::render::context::Context;
use crate::render::explain::describe;
use crate::render::text::list;

/// Of the measured openings on its way, it names those that hold people up.
pub(super) fn party_line(map: &Map, openings: &[Opening], party: &Party) -> String {
    let mut stops = Vec::new();
    for crossings in party.stops.chunk_by(|a, b| a.at == b.at) {
        let stop = crossings[crossings.len() - 1];
        let is_gate = map
            .cell_at(stop.at)
            .is_some_and(|cell| matches!(map.kind(cell).place(), Some(Place::Gate(_))));
        let name = match openings.iter().find(|opening| opening.at == stop.at) {
            Some(opening) => opening.name.clone(),
            None if stop.crossing.is_none() || is_gate => describe(map, stop.at),
            None => continue,
        };
        stops.push(format!("{name} ({})", seconds(stop.tick)));
    }
    let after = if party.delay > 0 {
        format!(" after {}", seconds(party.delay))
    } else {
        String::new()
    };
    format!(
        "{} from {}{after}: {}, out at {}",
        people(party.count.into()),
        map.spot(party.from),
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
pub(super) fn summed_up(context: &Context<'_>, plan: &[Party]) -> Limited<String> {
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
        format!(" from {}", map.floor_title(way.floor))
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
