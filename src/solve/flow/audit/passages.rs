//! Warns of people who use an exit or flight that has no limit.

use std::collections::BTreeMap;

use super::Audit;
use crate::base::{Budget, Limited};
use crate::map::{Cell, Concern, Place, Rate, Tick, Timetable};
use crate::solve::flow::least_time::search::LeastTime;
use crate::solve::flow::model::building::Building;
use crate::solve::flow::model::limit::{Limit, Throughput, Turnstile};
use crate::solve::flow::model::stations::Station;
use crate::solve::flow::model::tally::Tally;
use crate::solve::flow::schedule::Turn;

/// A missing limit bears on the time if a door or stair of this many metres would lengthen it.
const ORDINARY_WIDTH: f64 = 1.0;

#[derive(Default)]
struct Use {
    people: u64,
    is_unlimited: bool,
    would_delay: bool,
}

pub(super) fn examine(
    building: &Building<'_>,
    found: &LeastTime,
    time: u32,
    audit: &mut Audit,
    budget: &Budget,
) -> Limited<()> {
    let Building {
        map,
        places,
        network,
        ..
    } = building;
    let mut uses = BTreeMap::<Cell, Use>::new();
    for (id, link) in network.links.iter_enumerated() {
        let turns = found.turns.as_ref().map_or(&[][..], |turns| &turns[id]);
        if turns.is_empty() {
            continue;
        }
        let (owner, flow) = match building.owner(link) {
            Station::Place(cell, Place::Exit(_)) => (cell, map.flows.door),
            Station::Place(cell, Place::Landing(_)) => (cell, map.flows.stair),
            Station::Place(_, Place::Gate(_)) | Station::Crossing(..) => continue,
        };
        budget.steps(turns.len())?;
        let known = uses.entry(owner).or_default();
        known.people += turns.iter().map(|turn| u64::from(turn.people)).sum::<u64>();
        if link.limit.throughput == Throughput::Any {
            let last_start = Tick(time).saturating_sub(link.delay + network.nodes[link.to].to_go);
            known.is_unlimited = true;
            known.would_delay |= !all_start_by(
                turns,
                flow.rate_of_measured(ORDINARY_WIDTH),
                last_start,
                budget,
            )?;
        }
    }

    for (
        owner,
        Use {
            people,
            is_unlimited,
            would_delay,
        },
    ) in uses
    {
        let cells = places
            .at(owner)
            .map_or(&[][..], |place| places.cells(place));
        let is_flight = map.kind(owner).stairs().is_some();
        // One person alone is held up by no door.
        if is_unlimited && people > 1 {
            let concern = if is_flight {
                Concern::UnlimitedFlight { people }
            } else {
                Concern::UnlimitedExit { people }
            };
            audit.add(map, cells, concern, would_delay);
        }
    }
    Ok(())
}

/// `turns` are in order of arrival.
fn all_start_by(turns: &[Turn], rate: Rate, last_start: Tick, budget: &Budget) -> Limited<bool> {
    let mut turnstile = Turnstile::new(Limit::of_rate(Some(rate), Timetable::default()));
    for turn in turns {
        let mut waiting = Tally {
            tick: turn.starts,
            people: turn.people,
        };
        while waiting.people > 0 {
            budget.step()?;
            match turnstile.admit(waiting) {
                Some(started) if started.tick <= last_start => waiting.people -= started.people,
                _ => return Ok(false),
            }
        }
    }
    Ok(true)
}
