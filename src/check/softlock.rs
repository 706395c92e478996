//! Finds a fastest walk to a state from which the goal cannot be reached, or proves that there is none.

use super::explore::Explorer;
use super::level::{Level, START};
use super::roam::Variant;
use crate::budget::Limited;
use crate::walk::graph::NodeId;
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
    let has_drops = level.is_no_return.contains(&true);
    let locks = level.locks;
    if !locks.spends() {
        let is_safe = !has_drops || survives_every_drop(level)?;
        return Ok(if is_safe { Risk::None } else { Risk::Possible });
    }
    if has_drops || locks.doors.iter().any(|door| door.can_shut_again) {
        return Ok(Risk::Possible);
    }
    // Every key that could be fetched still can, so only the doors paid matter, and roaming tries them all.
    Ok(if explorer.finds_lost_state()? {
        Risk::Certain
    } else {
        Risk::None
    })
}

/// Tries each drop with only the keys that nobody can get there without. If nothing is spent, a real walker
/// has those and perhaps more, and so does no worse.
fn survives_every_drop(level: &Level<'_>) -> Limited<bool> {
    let Level {
        graph,
        locks,
        first_set,
        budget,
        ..
    } = level;
    let reach = Reach::of(graph, locks, first_set, None, budget)?;
    let drops: Vec<NodeId> = graph
        .nodes
        .indices()
        .filter(|&node| reach.nodes[node] && level.is_no_return[node])
        .collect();
    let mut least_sets = vec![first_set.clone(); drops.len()];
    for item in locks.items.indices() {
        let without = Reach::of(graph, locks, first_set, Some(item), budget)?;
        for (&node, set) in drops.iter().zip(&mut least_sets) {
            if !without.nodes[node] {
                sets::add(set, item);
            }
        }
    }
    let mut explorer = Explorer::new(level, Variant::default());
    for (node, mut set) in drops.into_iter().zip(least_sets) {
        graph.enter(node, locks, &mut set);
        if !explorer.can_win(node, &set)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The nodes of a fastest walk into a lost state. A step that can be undone never leads into the first one.
pub(super) fn witness(
    level: &Level<'_>,
    explorer: &mut Explorer<'_>,
) -> Limited<Option<Vec<NodeId>>> {
    let Level {
        graph,
        locks,
        first_set,
        budget,
        ..
    } = level;
    fastest_first(graph, locks, START, first_set, budget, |node, set, _| {
        if level.has_all_keys(set) && level.ends_at(node) {
            return Ok(Next::EndWalk);
        }
        let spends = graph.nodes[node]
            .door
            .is_some_and(|door| locks.doors[door].payment.is_some());
        let is_lost = (spends || level.is_no_return[node]) && !explorer.can_win(node, set)?;
        Ok(if is_lost {
            Next::EndSearch
        } else {
            Next::WalkOn
        })
    })
}
