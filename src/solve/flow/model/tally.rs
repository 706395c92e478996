//! People counted by tick.

use crate::map::Tick;

/// So many people at a tick.
#[derive(Clone, Copy)]
pub(crate) struct Tally {
    pub tick: Tick,
    pub people: u32,
}

/// The same people in order of time, with one entry for each tick.
pub(crate) fn merged(mut tallies: Vec<Tally>) -> Vec<Tally> {
    tallies.sort_unstable_by_key(|tally| tally.tick);
    tallies.dedup_by(|tally, earlier| {
        let is_same_tick = tally.tick == earlier.tick;
        if is_same_tick {
            earlier.people += tally.people;
        }
        is_same_tick
    });
    tallies
}

/// `(tick, people by then)` for each tick that has any, as answers give it.
pub(crate) fn running_total(tallies: Vec<Tally>) -> Vec<(u32, u64)> {
    let mut curve = Vec::new();
    let mut total = 0;
    for tally in merged(tallies) {
        total += u64::from(tally.people);
        curve.push((tally.tick.0, total));
    }
    curve
}
