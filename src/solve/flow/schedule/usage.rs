//! Counts how a plan uses the gates, flights and exits.

use std::cmp::Reverse;

use super::Turn;
use crate::answer::PlaceUse;
use crate::base::{Budget, Limited, Lists};
use crate::map::Tick;
use crate::solve::flow::model::building::Building;
use crate::solve::flow::model::limit::{Limit, Throughput};
use crate::solve::flow::model::network::LinkId;
use crate::solve::flow::model::tally::Tally;

/// The most used first, with their names still empty. Flights that nobody takes are left out. The turns end up in
/// order of arrival.
pub(crate) fn of(
    building: &Building<'_>,
    turns: &mut Lists<LinkId, Turn>,
    budget: &Budget,
) -> Limited<Vec<PlaceUse>> {
    let mut uses = Vec::new();
    for (id, link) in building.network.links.iter_enumerated() {
        let turns = turns.get_mut(id);
        if link.is_leg {
            continue;
        }
        budget.steps(1 + turns.len())?;
        let (at, to) = building.ends(link);
        if to.is_some() && turns.is_empty() {
            continue;
        }
        turns.sort_by_key(|turn| turn.arrives);
        uses.push(PlaceUse {
            global_id: None,
            name: String::new(),
            at,
            to,
            count: turns.iter().map(|turn| u64::from(turn.people)).sum(),
            busy: busy(turns, link.limit).0,
            longest_queue: longest_queue(turns),
            bottleneck: false,
        });
    }
    uses.sort_by_key(|place| Reverse(place.count));
    Ok(uses)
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
