//! Finds why there is no route.

use index_vec::IndexVec;

use super::puzzle::KeyPuzzle;
use crate::algo::sets;
use crate::answer::{Cause, Obstacle};
use crate::base::{Limited, List};
use crate::map::{Cell, DoorId, KeyId, Map, Pos};
use crate::solve::keys::graph::locks::Locks;
use crate::solve::keys::graph::relaxed::Reach;

/// Thousands of doors may each lack the same thousand keys, so a door lists only the first few.
const MOST_LISTED: usize = 4;
/// The bytes of a door's list of keys, and of the sentence that it gets later.
const SENTENCE: usize = 256;

/// For a map on which each part of the goal can be reached, though no order of them works.
pub(super) fn of_order(locks: &Locks) -> Obstacle {
    Obstacle::new(
        None,
        if locks.spends() {
            Cause::KeysRunOut
        } else {
            Cause::NoWayBack
        },
    )
}

/// For a map on which the goal is out of even the relaxed reach.
pub(super) fn find(map: &Map, puzzle: &KeyPuzzle<'_>, reach: &Reach) -> Limited<Vec<Obstacle>> {
    let KeyPuzzle {
        graph,
        locks,
        goal,
        budget,
        ..
    } = puzzle;
    if goal.wants_exit() && graph.finishes.iter().all(Option::is_none) {
        let cause = if map.has_exit() {
            Cause::ExitOutOfReach
        } else {
            Cause::NoExit
        };
        return Ok(vec![Obstacle::new(None, cause)]);
    }

    let is_missed = |&pickup: &Cell| {
        locks
            .item(pickup)
            .is_some_and(|item| !sets::has(&reach.items, item))
    };
    let missed: Vec<Cell> = locks.pickups.iter().copied().filter(is_missed).collect();
    let mut missed_by_key: IndexVec<KeyId, Vec<Pos>> = map.key_names.table(Vec::new());
    for &pickup in &missed {
        for &key in map.gifts(pickup) {
            missed_by_key[key].push(map.pos(pickup));
        }
    }

    let mut shut_doors: Vec<DoorId> = reach
        .shut
        .iter()
        .filter_map(|&node| graph.nodes[node].door)
        .collect();
    shut_doors.sort_unstable();
    shut_doors.dedup();
    let mut obstacles = List::new(budget);
    for door in shut_doors {
        let Some(key) = locks.doors[door].condition.lacking(&reach.stock) else {
            continue;
        };
        let out_of_reach = &missed_by_key[key];
        budget.step()?;
        let cause = Cause::DoorStaysShut {
            key: map.key_name(key).to_owned(),
            available: reach.stock[key] as u64,
            out_of_reach: out_of_reach.iter().copied().take(MOST_LISTED).collect(),
            more_out_of_reach: out_of_reach.len().saturating_sub(MOST_LISTED),
        };
        let at = map.pos(locks.door_parts.first(door));
        obstacles.push_owning(Obstacle::new(Some(at), cause), SENTENCE);
    }
    for pickup in missed {
        if goal.wants_keys() && map.kind(pickup).is_key() {
            obstacles.push(Obstacle::new(Some(map.pos(pickup)), Cause::KeyOutOfReach));
        }
    }
    Ok(obstacles.into_vec())
}
