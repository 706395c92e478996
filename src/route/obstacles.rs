//! Says why there is no route.

use super::answer::Obstacle;
use super::puzzle::Puzzle;
use crate::map::{Cell, KeyId, Kind, Map};
use crate::text::listed;
use crate::walk::relaxed::Reach;
use crate::walk::sets;

pub(super) fn explain(map: &Map, puzzle: &Puzzle<'_>, reach: &Reach) -> Vec<Obstacle> {
    let (graph, locks) = (puzzle.graph, puzzle.locks);
    let general = |message: &str| {
        vec![Obstacle {
            at: None,
            message: message.to_owned(),
        }]
    };
    if reach.wins(locks, puzzle.goal) {
        return general(match locks.spends() {
            true => {
                "every order of doors fails: the keys run out, or a step that cannot be undone comes too soon"
            }
            false => {
                "each part can be reached, but not all in one walk: a one-way cell or portal cannot be undone"
            }
        });
    }
    if puzzle.goal.wants_exit() && graph.finishes.iter().all(Option::is_none) {
        return general(if map.has_exit() {
            "no walk leads to an exit, even with every door open"
        } else {
            "the map has no exit"
        });
    }
    let is_missed = |&pickup: &Cell| {
        locks
            .item(pickup)
            .is_some_and(|item| !sets::has(&reach.items, item))
    };
    let why = |key: KeyId| {
        let missed: Vec<String> = locks
            .pickups
            .iter()
            .copied()
            .filter(|&pickup| is_missed(&pickup) && map.gifts(pickup).contains(&key))
            .map(|pickup| map.describe(pickup))
            .collect();
        match (missed.is_empty(), reach.stock[key as usize]) {
            (false, _) => format!("{} cannot be reached", listed(missed, 3)),
            (true, 0) => format!("there is no key {} on the map", map.key_name(key)),
            (true, count) => format!("the map has only {count}"),
        }
    };
    let mut doors: Vec<u32> = reach
        .shut
        .iter()
        .filter_map(|&node| graph.nodes[node as usize].door)
        .collect();
    doors.sort_unstable();
    doors.dedup();
    let shut = doors.into_iter().filter_map(|index| {
        let (door, cell) = (
            &locks.doors[index as usize],
            locks.door_parts.all[index as usize].first(),
        );
        let message = format!(
            "{} never opens: it needs {}, and {}",
            map.describe(cell),
            map.describe_keys(&door.needs),
            why(door.lacks(&reach.stock)?)
        );
        Some(Obstacle {
            at: Some(map.pos(cell)),
            message,
        })
    });
    let wanted = locks.pickups.iter().copied().filter(|&pickup| {
        puzzle.goal.wants_keys()
            && matches!(map.kind(pickup), Kind::Key { .. })
            && is_missed(&pickup)
    });
    shut.chain(wanted.map(|key| Obstacle {
        at: Some(map.pos(key)),
        message: format!("{} cannot be reached", map.describe(key)),
    }))
    .collect()
}
