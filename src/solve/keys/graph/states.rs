//! Visits one walker's states, each a node and a set, fastest first and with no pruning.

use index_vec::{IndexVec, index_vec};

use super::locks::{Locks, Passage};
use super::state_table::{StateId, StateTable};
use super::{Graph, NodeId};
use crate::algo::queue::TimeQueue;
use crate::algo::sets::Set;
use crate::base::{Budget, Limited, growing_bytes};
use crate::map::{Steps, Stock};

/// Each is mostly a look-up in a table that is too large for the cache.
pub(crate) const WORK_A_STATE: usize = 32;
pub(crate) const WORK_AN_EDGE: usize = 16;

/// What to do after a state.
pub(crate) enum Next {
    WalkOn,
    EndSearch,
}

/// The fastest way known to a state.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub time: Steps,
    pub previous: Option<StateId>,
}

impl Way {
    pub(crate) const FIRST: Self = Self {
        time: Steps::ZERO,
        previous: None,
    };

    /// Takes it as the way to a state, if the state is new or has only a slower one.
    #[inline]
    pub(crate) fn improves(self, state: StateId, ways: &mut IndexVec<StateId, Self>) -> bool {
        match ways.get_mut(state) {
            Some(known) if known.time <= self.time => return false,
            Some(known) => *known = self,
            None => {
                ways.push(self);
            }
        }
        true
    }
}

/// Calls `visit` with each state's node and time.
pub(crate) fn fastest_first(
    graph: &Graph,
    locks: &Locks,
    first_node: NodeId,
    first_set: &Set,
    budget: &Budget,
    mut visit: impl FnMut(NodeId, Steps) -> Next,
) -> Limited<()> {
    let mut memory = budget.hold_nothing();
    let mut states = StateTable::new(locks.words());
    let mut ways: IndexVec<StateId, Way> = index_vec![Way::FIRST];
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
        if let Next::EndSearch = visit(node, time) {
            break;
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
            if way.improves(next.id, &mut ways) {
                queue.push(way.time, next.id);
            }
        }
        budget.spend(WORK_A_STATE + WORK_AN_EDGE * graph.edges[node].len())?;
        memory.resize(states.bytes() + growing_bytes(&ways.raw) + queue.bytes())?;
    }
    Ok(())
}

pub(crate) fn nodes_to(
    last: StateId,
    states: &StateTable,
    ways: &IndexVec<StateId, Way>,
) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    let mut next = Some(last);
    while let Some(state) = next {
        nodes.push(states.node(state));
        next = ways[state].previous;
    }
    nodes.reverse();
    nodes
}
