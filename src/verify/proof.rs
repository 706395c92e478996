//! Checks the cut of an evacuation: its people cannot avoid its windows, and do not fit through them.

use std::collections::BTreeSet;

use super::legs::Building;
use super::{Checked, Halt, require};
use crate::Proof;
use crate::map::{Cell, ExitLimit, Kind, Pos, Rate};

/// A gate or exit, or a landing and the landing that a flight from it leads to.
pub(super) type Passage = (usize, Option<usize>);

/// A passage's limit and transit, or `None` if it has no limit or is no passage.
pub(super) fn limit_of(building: &Building<'_>, (place, to): Passage) -> Option<(ExitLimit, u32)> {
    match (building.kind(place), to) {
        (Kind::Gate { rate }, None) => Some((ExitLimit::Rate((*rate)?), 0)),
        (Kind::Exit(exit), None) => Some((exit.limit?, exit.transit)),
        (_, Some(to)) => building
            .flights
            .get(&(place, to))
            .and_then(|&(transit, rate)| Some((ExitLimit::Rate(rate?), transit))),
        _ => None,
    }
}

/// For each cell, whether people who start there can be out by `horizon` without passing in a shut window.
pub(super) fn can_leave_by(
    building: &Building<'_>,
    horizon: i64,
    shut: &[(Passage, i64, i64)],
) -> Vec<bool> {
    // The last tick, at or before `tick`, at which a passage is open.
    let last_open = |passage: Passage, mut tick: i64| {
        while let Some(&(_, first, _)) = shut
            .iter()
            .find(|&&(at, first, last)| at == passage && (first..=last).contains(&tick))
        {
            tick = first - 1;
        }
        tick
    };
    // The last tick at which one can come to each place and still be out.
    let mut latest: Vec<i64> = (0..building.places.all.len())
        .map(|place| match building.kind(place) {
            Kind::Exit(exit) => {
                last_open((place, None), horizon - i64::from(exit.transit)) - i64::from(exit.wait)
            }
            _ => -1,
        })
        .collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        let legs = building
            .legs
            .iter()
            .map(|(&(from, to), &ticks)| (from, to, ticks, (from, None)));
        let flights = building
            .flights
            .iter()
            .map(|(&(from, to), &(transit, _))| (from, to, transit, (from, Some(to))));
        for (from, to, takes, passage) in legs.chain(flights) {
            let tick = last_open(passage, latest[to] - i64::from(takes));
            has_changed |= tick > latest[from];
            latest[from] = latest[from].max(tick);
        }
    }
    let mut can_leave = vec![false; building.map.cells.len()];
    for (legs, latest) in building.from_starts.iter().zip(latest) {
        legs.iter()
            .for_each(|&(start, ticks)| can_leave[start as usize] |= i64::from(ticks) <= latest);
    }
    can_leave
}

pub(super) fn check(
    building: &Building<'_>,
    proof: &Proof,
    horizon: u32,
    trapped: &BTreeSet<Cell>,
) -> Checked<()> {
    let map = building.map;
    let (mut shut, mut capacity) = (Vec::new(), 0u64);
    for window in &proof.windows {
        let no_limit = || {
            Halt::False(format!(
                "the proof has a window at {}, where no gate, flight or exit has a limit",
                window.at
            ))
        };
        let place = |at: Pos| {
            map.cell_at(at)
                .and_then(|cell| building.places.index_of(cell))
                .ok_or_else(no_limit)
        };
        let passage = (place(window.at)?, window.to.map(place).transpose()?);
        require!(
            window.first <= window.last,
            "the window at {} ends before it begins",
            window.at
        );
        let (first, end) = (u64::from(window.first), u64::from(window.last) + 1);
        let passes = match limit_of(building, passage).ok_or_else(no_limit)? {
            (ExitLimit::Rate(Rate(rate)), _) => {
                end * u64::from(rate) / 1000 - first * u64::from(rate) / 1000
            }
            (ExitLimit::Capacity(people), transit) => {
                u64::from(people) * (end - first).div_ceil(transit.into())
            }
        };
        require!(
            passes == window.capacity,
            "the window at {} passes {passes}, not {}",
            window.at,
            window.capacity
        );
        capacity = capacity.saturating_add(passes);
        shut.push((passage, window.first.into(), window.last.into()));
    }
    let can_leave = can_leave_by(building, horizon.into(), &shut);
    let (mut seen, mut people) = (BTreeSet::new(), 0);
    for &at in &proof.starts {
        let start = map.cell_at(at).filter(|start| {
            building.starts.binary_search(start).is_ok()
                && !trapped.contains(start)
                && seen.insert(*start)
        });
        let start = start.ok_or_else(|| {
            Halt::False(format!(
                "the proof counts {at} twice, or nobody with a way out starts there"
            ))
        })?;
        require!(
            !can_leave[start as usize],
            "the people from {at} can be out by {horizon} s without passing in a window of the proof"
        );
        people += u64::from(map.people_on(start).0);
    }
    require!(
        (people, capacity) == (proof.people, proof.capacity),
        "the proof holds {people} people and passes {capacity}, which is not what it says"
    );
    require!(
        people > capacity,
        "the windows of the proof pass {capacity}, which is enough for its {people} people"
    );
    Ok(())
}
