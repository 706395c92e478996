//! Visits one walker's states, each a node and a set, fastest first and with no pruning.

use super::graph::Graph;
use super::locks::{Locks, Passage};
use super::queue::TimeQueue;
use super::sets::Table;
use crate::budget::{Budget, Limited, growing_bytes};

/// What to do after a state.
pub(crate) enum Next {
    WalkOn,
    /// The walk ends here, and others go on.
    EndWalk,
    EndSearch,
}

/// Calls `visit` with each state's node, set and time in steps. If it ends the search, returns the nodes
/// that lead to that state.
pub(crate) fn fastest_first(
    graph: &Graph,
    locks: &Locks,
    (first_node, first_set): (u32, &[u64]),
    budget: &Budget<'_>,
    mut visit: impl FnMut(u32, &[u64], f64) -> Limited<Next>,
) -> Limited<Option<Vec<u32>>> {
    let words = locks.words();
    let mut memory = budget.hold(0)?;
    // A row is a set and then a node.
    let mut states = Table::new(words + 1);
    let mut row = [first_set, &[first_node.into()]].concat();
    states.intern(&row);
    let mut reached = vec![(0.0, u32::MAX)];
    let mut queue = TimeQueue::default();
    queue.push(0.0, 0);
    let (mut set, mut stock) = (first_set.to_vec(), Vec::new());
    while let Some((time, state)) = queue.pop() {
        if time > reached[state as usize].0 {
            continue;
        }
        set.copy_from_slice(&states.get(state)[..words]);
        let node = states.get(state)[words] as u32;
        match visit(node, &set, time)? {
            Next::WalkOn => {}
            Next::EndWalk => continue,
            Next::EndSearch => {
                let back = std::iter::successors(Some(state), |&state| {
                    Some(reached[state as usize].1).filter(|&state| state != u32::MAX)
                });
                let mut nodes: Vec<u32> =
                    back.map(|state| states.get(state)[words] as u32).collect();
                nodes.reverse();
                return Ok(Some(nodes));
            }
        }
        locks.stock(&set, &mut stock);
        for edge in &graph.edges[node as usize] {
            if graph.nodes[edge.to as usize].door.is_some_and(|door| {
                locks.doors[door as usize].passage(&set, &stock) == Passage::Shut
            }) {
                continue;
            }
            row[..words].copy_from_slice(&set);
            row[words] = edge.to.into();
            graph.enter(edge.to, locks, &mut row);
            let (next, is_new) = states.intern(&row);
            reached.extend(is_new.then_some((f64::INFINITY, u32::MAX)));
            if time + edge.time < reached[next as usize].0 {
                reached[next as usize] = (time + edge.time, state);
                queue.push(time + edge.time, next);
            }
        }
        budget.spend(32 + 16 * graph.edges[node as usize].len())?;
        memory.resize(states.bytes() + growing_bytes(&reached) + queue.bytes())?;
    }
    Ok(None)
}
