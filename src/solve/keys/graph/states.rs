//! A* over one walker's states, each a node and a set, with no pruning.

use crate::algo::queue::Cost;
use std::cmp::Reverse;

use super::locks::{Locks, Passage};
use super::state_table::{StateId, StateTable};
use super::{Graph, NodeId};
use crate::algo::queue::Heap;
use crate::algo::sets::Set;
use crate::base::{Budget, Limited, Table};
use crate::map::{Steps, Stock};

/// The fastest way known to a state.
#[derive(Clone, Copy)]
struct Way {
    time: Steps,
    previous: Option<StateId>,
}

/// The least bound first, and among equals the latest state, which is nearest its end.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    bound: u64,
    time: Reverse<u64>,
    state: StateId,
}

/// A state that has been reached by its fastest way.
#[derive(Clone, Copy)]
pub(crate) struct Settled {
    state: StateId,
    pub node: NodeId,
    pub time: Steps,
}

pub(crate) struct KeySetSearch<'a> {
    locks: &'a Locks<'a>,
    states: StateTable,
    ways: Table<StateId, Way>,
    queue: Heap<Rank>,
    /// That of the state last settled.
    pub set: Vec<u64>,
    next_set: Vec<u64>,
    stock: Stock,
}

impl<'a> KeySetSearch<'a> {
    pub(crate) fn new(locks: &'a Locks<'a>, node: NodeId, set: &Set, budget: &Budget) -> Self {
        let mut search = Self {
            locks,
            states: StateTable::new(locks.words(), budget),
            ways: Table::new(budget),
            queue: Heap::new(budget),
            set: set.to_vec(),
            next_set: set.to_vec(),
            stock: Stock::new(),
        };
        search.offer(
            node,
            Way {
                time: Steps::ZERO,
                previous: None,
            },
            Steps::ZERO,
        );
        search
    }

    pub(crate) fn settle_next(&mut self) -> Limited<Option<Settled>> {
        while let Some(Rank {
            time: Reverse(time),
            state,
            ..
        }) = self.queue.pop()?
        {
            let time = Steps::from_bits(time);
            if time <= self.ways[state].time {
                self.set.copy_from_slice(self.states.set(state));
                return Ok(Some(Settled {
                    state,
                    node: self.states.node(state),
                    time,
                }));
            }
        }
        Ok(None)
    }

    /// Offers the successors of the state last settled. `to_go` is a lower bound on the time from a node to the end.
    pub(crate) fn expand(&mut self, from: Settled, graph: &Graph, to_go: impl Fn(NodeId) -> Steps) {
        self.locks.take_stock(&self.set, &mut self.stock);
        for edge in graph.edges.of(from.node) {
            let rest = to_go(edge.to);
            if !rest.is_finite()
                || graph.passage(edge.to, self.locks, &self.set, &self.stock) == Passage::Shut
            {
                continue;
            }
            self.next_set.copy_from_slice(&self.set);
            graph.enter(edge.to, self.locks, &mut self.next_set);
            let way = Way {
                time: from.time + edge.time,
                previous: Some(from.state),
            };
            self.offer(edge.to, way, rest);
        }
    }

    /// Takes a way to a node with `next_set`, if that state is new or has only a slower one.
    fn offer(&mut self, node: NodeId, way: Way, rest: Steps) {
        let state = self.states.intern(node, &self.next_set).id;
        match self.ways.get_mut(state) {
            Some(known) if known.time <= way.time => return,
            Some(known) => *known = way,
            None => _ = self.ways.push(way),
        }
        self.queue.push(Rank {
            bound: (way.time + rest).to_bits(),
            time: Reverse(way.time.to_bits()),
            state,
        });
    }

    /// The nodes of the way to a state, both ends included.
    pub(crate) fn nodes_to(&self, last: Settled) -> Vec<NodeId> {
        let states = std::iter::successors(Some(last.state), |&state| self.ways[state].previous);
        let mut nodes: Vec<NodeId> = states.map(|state| self.states.node(state)).collect();
        nodes.reverse();
        nodes
    }
}
