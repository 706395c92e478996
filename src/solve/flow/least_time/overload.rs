//! Finds the narrowings that a plan sends more people through than they pass.
//!
//! Who will queue at their next stop anyway can as well be held up on the way there. So each passing has a span of
//! time, and a narrowing is overloaded only if no order gets everyone through within theirs.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::walks::{Walks, trips};
use crate::answer::Party;
use crate::base::{Budget, Limited, Lists};
use crate::map::{NarrowingId, Shape, Survey};
use crate::solve::flow::model::building::Building;

/// A gate works in whole ticks and whole people, so a second and one person are within its own rounding.
const GRACE_SECONDS: f64 = 1.0;
const GRACE_PEOPLE: f64 = 1.0;

#[derive(Clone, Copy)]
struct Passing {
    earliest: f64,
    latest: f64,
    people: u32,
}

/// The narrowings to make gates of next, narrowest first. Those in `known` are gates already.
///
/// Of several on one walk only the narrowest is taken, since its queue mostly relieves the rest.
pub(crate) fn find(
    building: &Building<'_>,
    survey: &Survey,
    plan: &[Party],
    walks: &Walks,
    known: &BTreeSet<NarrowingId>,
    budget: &Budget,
) -> Limited<Vec<NarrowingId>> {
    let map = &building.map;
    let mut passings = Lists::new(survey.narrowings.len(), budget)?;
    for trip in trips(building, plan) {
        let walk = walks.of(trip);
        budget.steps(1 + walk.crossings.len())?;
        let wait = map
            .tile(building.places.first(trip.leg.to))
            .exit
            .map_or(0, |exit| exit.wait);
        let slack = f64::from(trip.stop.tick - wait - trip.sets_off) - walk.seconds;
        for &(narrowing, seconds) in &walk.crossings {
            let earliest = f64::from(trip.sets_off) + seconds;
            let passing = Passing {
                earliest,
                latest: earliest + slack.max(0.0),
                people: trip.party.count,
            };
            passings.push(narrowing, passing);
        }
    }

    let mut overloaded = BTreeSet::new();
    let mut crowded_doorways = Vec::new();
    for id in survey.narrowings.indices() {
        let mut passings = passings.take(id);
        budget.steps(passings.len())?;
        if known.contains(&id) {
            continue;
        }
        let narrowing = &survey.narrowings[id];
        let rate = map
            .flows
            .door
            .rate_of_measured(narrowing.width)
            .per_second();
        passings.sort_by(|a, b| a.earliest.total_cmp(&b.earliest));
        if !all_get_through(&passings, rate, |passing| passing.latest) {
            overloaded.insert(id);
        } else if narrowing.shape == Shape::Doorway
            && !all_get_through(&passings, rate, |passing| passing.earliest)
        {
            crowded_doorways.push(id);
        }
    }
    // A new gate takes the slack from those who pass it, so the doorways at which they queue would be next, a few
    // in each round.
    if !overloaded.is_empty() {
        overloaded.extend(crowded_doorways);
    }

    let width = |narrowing: &NarrowingId| survey.narrowings[*narrowing].width;
    let mut chosen = BTreeSet::new();
    for trip in trips(building, plan) {
        let crossed = walks
            .of(trip)
            .crossings
            .iter()
            .map(|&(narrowing, _)| narrowing);
        let candidates = crossed.filter(|narrowing| overloaded.contains(narrowing));
        chosen.extend(candidates.min_by(|a, b| width(a).total_cmp(&width(b))));
    }
    let mut chosen: Vec<NarrowingId> = chosen.into_iter().collect();
    chosen.sort_by(|a, b| width(a).total_cmp(&width(b)));
    Ok(chosen)
}

/// Serves whoever is due first, which meets every deadline if any order does. `passings` are in order of arrival.
fn all_get_through(passings: &[Passing], rate: f64, due: impl Fn(&Passing) -> f64) -> bool {
    let grace = GRACE_SECONDS + GRACE_PEOPLE / rate;
    let mut seconds_left: Vec<f64> = passings
        .iter()
        .map(|passing| f64::from(passing.people) / rate)
        .collect();
    // Times are not below 0, so their bits sort as they do.
    let mut waiting = BinaryHeap::<Reverse<(u64, usize)>>::new();
    let mut now = 0.0;
    for next in 0..=passings.len() {
        let next_comes = passings
            .get(next)
            .map_or(f64::INFINITY, |passing| passing.earliest);
        while let Some(&Reverse((_, first))) = waiting.peek() {
            let done = now + seconds_left[first];
            if done > next_comes {
                seconds_left[first] = done - next_comes;
                break;
            }
            if done > due(&passings[first]) + grace {
                return false;
            }
            now = done;
            waiting.pop();
        }
        now = next_comes;
        if let Some(passing) = passings.get(next) {
            waiting.push(Reverse((due(passing).to_bits(), next)));
        }
    }
    true
}
