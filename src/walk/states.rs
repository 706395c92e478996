//! Visits one walker's states, each a node and a set, fastest first and with no pruning.

use index_vec::{IndexVec, index_vec};

use super::graph::{Graph, NodeId};
use super::locks::{Locks, Passage};
use super::queue::TimeQueue;
use super::sets::Set;
use super::table::{StateId, StateTable};
use crate::budget::{Budget, Limited, growing_bytes};
use crate::map::{Steps, Stock};

/// Each is mostly a look-up in a table that is too large for the cache.
const WORK_A_STATE: usize = 32;
const WORK_AN_EDGE: usize = 16;

/// What to do after a state.
pub(crate) enum Next {
    WalkOn,
    /// The walk ends here, and others go on.
    EndWalk,
    EndSearch,
}

/// The fastest way known to a state.
#[derive(Clone, Copy)]
struct Way {
    time: Steps,
    previous: Option<StateId>,
}

/// Calls `visit` with each state's node, set and time. If it ends the search, returns the nodes that lead to
/// that state.
pub(crate) fn fastest_first(
    graph: &Graph,
    locks: &Locks,
    first_node: NodeId,
    first_set: &Set,
    budget: &Budget,
    mut visit: impl FnMut(NodeId, &Set, Steps) -> Limited<Next>,
) -> Limited<Option<Vec<NodeId>>> {
    let mut memory = budget.hold_nothing();
    let mut states = StateTable::new(locks.words());
    let mut ways: IndexVec<StateId, Way> = index_vec![Way {
        time: Steps::ZERO,
        previous: None
    }];
    let mut queue = TimeQueue::new();
    queue.push(Steps::ZERO, states.intern(first_node, first_set).id);

    let mut set = first_set.to_vec();
    let mut next_set = first_set.to_vec();
    let mut stock = Stock::new();
    while let Some((time, state)) = queue.pop() {
        if time > ways[state].time {
            continue;
        }
        let node = states.node(state);
        set.copy_from_slice(states.set(state));
        match visit(node, &set, time)? {
            Next::WalkOn => {}
            Next::EndWalk => continue,
            Next::EndSearch => return Ok(Some(nodes_to(state, &states, &ways))),
        }
        locks.take_stock(&set, &mut stock);
        for edge in &graph.edges[node] {
            if graph.passage(edge.to, locks, &set, &stock) == Passage::Shut {
                continue;
            }
            next_set.copy_from_slice(&set);
            graph.enter(edge.to, locks, &mut next_set);
            let next = states.intern(edge.to, &next_set);
            let way = Way {
                time: time + edge.time,
                previous: Some(state),
            };
            if next.is_new {
                ways.push(way);
            } else if way.time < ways[next.id].time {
                ways[next.id] = way;
            } else {
                continue;
            }
            queue.push(way.time, next.id);
        }
        budget.spend(WORK_A_STATE + WORK_AN_EDGE * graph.edges[node].len())?;
        memory.resize(states.bytes() + growing_bytes(&ways.raw) + queue.bytes())?;
    }
    Ok(None)
}

fn nodes_to(last: StateId, states: &StateTable, ways: &IndexVec<StateId, Way>) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    let mut next = Some(last);
    while let Some(state) = next {
        nodes.push(states.node(state));
        next = ways[state].previous;
    }
    nodes.reverse();
    nodes
}
