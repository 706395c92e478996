//! Finds a fastest walk to a state from which the goal cannot be reached, or proves that there is none.

use super::explore::Explorer;
use super::level::Level;
use super::roam::Variant;
use crate::budget::Limited;
use crate::map::{Kind, Map, Pos};
use crate::options::Goal;
use crate::story::{Deed, Event, Story};
use crate::walk::relaxed::Reach;
use crate::walk::sets;
use crate::walk::states::{Next, fastest_first};

/// What the quick tests say.
#[derive(PartialEq)]
pub(super) enum Risk {
    None,
    Possible,
    Certain,
}

/// `explorer` has been asked about nothing but the start, which can win.
pub(super) fn risk(level: &Level<'_>, explorer: &mut Explorer<'_>) -> Limited<Risk> {
    let has_drops = level.is_risky.contains(&true);
    let locks = level.locks;
    Ok(match (has_drops, locks.spends()) {
        (false, false) => Risk::None,
        // Every key that could be fetched still can, so only the doors paid matter, and roaming tries them all.
        (false, true) if locks.doors.iter().all(|door| !door.fragile) => {
            match explorer.finds_lost_state()? {
                true => Risk::Certain,
                false => Risk::None,
            }
        }
        (true, false) if survives_every_drop(level)? => Risk::None,
        _ => Risk::Possible,
    })
}

/// Tries each drop with only the keys that nobody can get there without. If nothing is spent, a real walker
/// has those and perhaps more, and so does no worse.
fn survives_every_drop(level: &Level<'_>) -> Limited<bool> {
    let reach = |withheld| Reach::of(&level.graph, level.locks, &level.first_set, withheld).nodes;
    let drops: Vec<usize> = reach(None)
        .into_iter()
        .enumerate()
        .filter(|&(node, is_reached)| is_reached && level.is_risky[node])
        .map(|(node, _)| node)
        .collect();
    let mut held = vec![level.first_set.clone(); drops.len()];
    for item in 0..level.locks.items.len() as u32 {
        let without = reach(Some(item));
        level.budget.spend(4 * without.len())?;
        drops
            .iter()
            .zip(&mut held)
            .filter(|&(&node, _)| !without[node])
            .for_each(|(_, set)| sets::add(set, item));
    }
    let mut explorer = Explorer::new(level, Variant::default())?;
    for (node, mut set) in drops.into_iter().zip(held) {
        level.graph.enter(node as u32, level.locks, &mut set);
        if !explorer.can_win(node as u32, &set)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The nodes of a fastest walk into a lost state. A step that can be undone never leads into the first one.
pub(super) fn witness(level: &Level<'_>, explorer: &mut Explorer<'_>) -> Limited<Option<Vec<u32>>> {
    fastest_first(
        &level.graph,
        level.locks,
        (0, &level.first_set),
        level.budget,
        |node, set, _| {
            let spends = level.graph.nodes[node as usize]
                .door
                .is_some_and(|door| level.locks.doors[door as usize].paid.is_some());
            Ok(if level.has_all_keys(set) && level.ends_at(node) {
                Next::EndWalk
            } else if (spends || level.is_risky[node as usize]) && !explorer.can_win(node, set)? {
                Next::EndSearch
            } else {
                Next::WalkOn
            })
        },
    )
}

/// The moves that lead to a softlock, in words.
pub(super) fn tell(map: &Map, witness: &[Pos], goal: Goal) -> String {
    const MOST: usize = 8;
    let story = Story::of(map, &[(0, witness)]);
    let phrase = |&Event { deed, cell, .. }: &Event| match (deed, map.kind(cell)) {
        (Deed::Takes, Kind::Key { .. }) => format!("took {}", map.describe(cell)),
        (Deed::Takes, _) => format!("pressed {}", map.describe(cell)),
        (
            Deed::Opens,
            Kind::Door {
                needs,
                spends: true,
            },
        ) => {
            format!(
                "spent key {} on {}",
                map.describe_keys(needs),
                map.describe(cell)
            )
        }
        (Deed::Opens, _) => format!("opened {}", map.describe(cell)),
        (Deed::Jumps, _) => format!("went through {}", map.describe(cell)),
        (Deed::Drops, _) => format!("stepped onto {}", map.describe(cell)),
        (Deed::Climbs, _) => format!("took the stairs to floor {}", map.pos(cell).floor),
    };
    let skipped = story.events.len().saturating_sub(MOST);
    let mut phrases: Vec<String> = (skipped > 0)
        .then(|| format!("after {skipped} earlier moves"))
        .into_iter()
        .collect();
    phrases.extend(story.events[skipped..].iter().map(phrase));
    let ends_in_event = story.events.last().is_some_and(|event| {
        event.frame + 1 + usize::from(event.deed == Deed::Jumps) == witness.len()
    });
    phrases.extend(
        witness
            .last()
            .filter(|_| !ends_in_event)
            .map(|at| format!("stepped to {at}")),
    );
    let lost = if goal == Goal::Exit {
        "the exit is"
    } else if goal == Goal::Keys {
        "some key is"
    } else {
        "some key or the exit is"
    };
    format!("{}; {lost} now out of reach", phrases.join("; "))
}
