//! Legs: the fastest walks from starts and places to other places, in whole ticks.

use std::sync::Mutex;

use super::{MAX_TICKS, places};
use crate::answer::TOLERANCE;
use crate::budget::{Budget, Held, Limited};
use crate::map::{Cell, Map, Parts};
use crate::walk::field::Ground;

pub(super) const NO_LEG: u32 = u32::MAX;

/// The legs to one place.
pub(super) struct Approach {
    /// The index of the first start that `from_starts` covers.
    pub first_start: usize,
    pub from_starts: Vec<u32>,
    /// `(place, ticks)`
    pub from_places: Vec<(u32, u32)>,
}

/// A time in steps as whole ticks. One that is past every horizon is cut short, so that sums stay small.
pub(super) fn ticks(map: &Map, steps: f64) -> u32 {
    let seconds = map.steps_to_seconds(steps) - TOLERANCE;
    // This is `ceil`, without the call that it takes on processors of the baseline.
    let whole = seconds as u32;
    whole
        .saturating_add(u32::from(f64::from(whole) < seconds))
        .min(MAX_TICKS + 1)
}

/// The approach to each place, on a map with no doors.
pub(super) fn approaches(
    map: &Map,
    places: &Parts,
    starts: &[Cell],
    budget: &Budget<'_>,
    memory: &mut Held<'_>,
) -> Limited<Vec<Approach>> {
    let targets: Vec<&[Cell]> = places.all.iter().map(|place| &place.cells[..]).collect();
    let memory = Mutex::new(memory);
    Ground::new(map, places::uncrossable(map, places)).fields(&targets, budget, |_, field| {
        let span = field.span(starts);
        memory.lock().map_or(Ok(()), |mut memory| {
            memory.grow(4 * span.len() + 64 * field.met.len())
        })?;
        let leg = |&cell: &Cell| field.time(cell).map_or(NO_LEG, |steps| ticks(map, steps));
        let passages = field
            .met
            .iter()
            .filter(|&&cell| map.tile(cell).exit.is_none());
        let mut from_places: Vec<(u32, u32)> = passages
            .filter_map(|cell| Some((places.index_of(*cell)? as u32, leg(cell))))
            .collect();
        from_places.sort_unstable();
        from_places.dedup_by_key(|(place, _)| *place);
        Ok(Approach {
            first_start: span.start,
            from_starts: starts[span].iter().map(leg).collect(),
            from_places,
        })
    })
}
