//! Counts how a plan uses the gates, flights and exits.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Turn;
use crate::answer::{Evacuation, Party, PlaceUse};
use crate::base::{Budget, Limited, List, Lists};
use crate::map::{Place, Pos, Tick};
use crate::solve::flow::model::building::Building;
use crate::solve::flow::model::limit::{Limit, Throughput};
use crate::solve::flow::model::network::LinkId;
use crate::solve::flow::model::stations::Station;
use crate::solve::flow::model::tally::Tally;

/// A measured opening holds people up if so many queue for it. Fewer do at nearly any door.
const LEAST_QUEUE: u64 = 5;

/// The most used first, with their names still empty. All the crossings of a gate or opening make one row. Those, and
/// flights, are left out if nobody takes them. The turns end up in order of arrival.
pub(crate) fn of(
    building: &Building<'_>,
    turns: &mut Lists<LinkId, Turn>,
    plan: &[Party],
    budget: &Budget,
) -> Limited<Vec<PlaceUse>> {
    let mut uses = Vec::new();
    let mut at_crossings = FxHashMap::<Pos, List<Turn>>::default();
    for (id, link) in building.network.links.iter_enumerated() {
        let turns = turns.get_mut(id);
        if link.is_leg || building.owner(link).is_nameless() {
            continue;
        }
        budget.steps(1 + turns.len())?;
        let (at, to) = building.ends(link);
        if building.owner(link).lane().is_none() {
            let is_crossed = building.map.is_surveyed(at.floor)
                && matches!(building.owner(link), Station::Place(_, Place::Gate(_)));
            if !is_crossed && (to.is_none() || !turns.is_empty()) {
                uses.push(row(at, to, turns, link.limit));
            }
        } else if !turns.is_empty() {
            let known = at_crossings.entry(at).or_insert_with(|| {
                uses.push(row(at, None, &mut [], Limit::NONE));
                List::new(budget)
            });
            known.append(turns);
        }
    }
    if !at_crossings.is_empty() {
        let counts = people_crossing(plan, budget)?;
        for place in &mut uses {
            if let Some(turns) = at_crossings.get_mut(&place.at) {
                budget.steps(turns.len())?;
                *place = row(place.at, None, turns, Limit::NONE);
                place.count = counts.get(&place.at).copied().unwrap_or(0);
            }
        }
    }
    uses.sort_by_key(|place| Reverse(place.count));
    Ok(uses)
}

fn row(at: Pos, to: Option<Pos>, turns: &mut [Turn], limit: Limit) -> PlaceUse {
    turns.sort_by_key(|turn| turn.arrives);
    PlaceUse {
        global_id: None,
        name: String::new(),
        at,
        to,
        count: turns.iter().map(|turn| u64::from(turn.people)).sum(),
        busy: busy(turns, limit).0,
        longest_queue: longest_queue(turns),
        bottleneck: false,
    }
}

/// Who walks along a corridor counts once, however many of its crossings they take.
fn people_crossing(plan: &[Party], budget: &Budget) -> Limited<FxHashMap<Pos, u64>> {
    let mut counts = FxHashMap::default();
    for party in plan {
        budget.spend(party.stops.len())?;
        for stops in party.stops.chunk_by(|a, b| a.at == b.at) {
            *counts.entry(stops[0].at).or_default() += u64::from(party.count);
        }
    }
    Ok(counts)
}

/// Lists the measured openings that have a queue, or a part in a proof or the bottleneck, and drops the rows of the others.
pub(crate) fn list_openings(building: &Building<'_>, answer: &mut Evacuation) {
    let proofs = answer.proof.iter().chain(&answer.left_behind_proof);
    let windows: Vec<Pos> = proofs
        .flat_map(|proof| &proof.windows)
        .map(|window| window.at)
        .collect();
    let in_proof: FxHashSet<Pos> = windows.iter().copied().collect();
    answer.places.retain(|place| {
        let holds_up =
            place.bottleneck || place.longest_queue >= LEAST_QUEUE || in_proof.contains(&place.at);
        holds_up || building.passage_at(place.at).is_none()
    });
    let mut seen = FxHashSet::default();
    let named = answer.places.iter().map(|place| place.at).chain(windows);
    answer.openings = named
        .filter(|&at| seen.insert(at))
        .filter_map(|at| building.opening_at(at))
        .collect();
}

/// `turns` are in order of arrival.
fn busy(turns: &[Turn], limit: Limit) -> Tick {
    let occupied_for = match limit.throughput {
        Throughput::Capacity { transit, .. } => transit,
        Throughput::Any | Throughput::Rate(_) => Tick::ONE,
    };
    let mut total = Tick::ZERO;
    let mut busy_until = Tick::ZERO;
    for turn in turns {
        let end = busy_until.max(turn.starts + occupied_for);
        total += end - busy_until.max(turn.arrives);
        busy_until = end;
    }
    total
}

/// `turns` are in order of arrival.
fn longest_queue(turns: &[Turn]) -> u64 {
    let mut departures: Vec<Tally> = turns
        .iter()
        .map(|turn| Tally {
            tick: turn.starts,
            people: turn.people,
        })
        .collect();
    departures.sort_by_key(|departure| departure.tick);
    let mut departures = departures.into_iter().peekable();
    let mut queue = 0;
    let mut longest = 0;
    for together in turns.chunk_by(|a, b| a.arrives == b.arrives) {
        for turn in together {
            queue += u64::from(turn.people);
        }
        while let Some(departure) =
            departures.next_if(|departure| departure.tick <= together[0].arrives)
        {
            queue -= u64::from(departure.people);
        }
        longest = longest.max(queue);
    }
    longest
}
