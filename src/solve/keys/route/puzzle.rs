//! A routing question in the form that the searches work on.

use std::rc::Rc;

use index_vec::IndexVec;

use crate::algo::dijkstra::Dijkstra;
use crate::algo::sets::Set;
use crate::base::{Budget, Goal, Limited, index_type};
use crate::map::{Cell, Steps};
use crate::solve::keys::graph::locks::Locks;
use crate::solve::keys::graph::{Edges, Graph, NodeId};

index_type!(
    /// A member of the team, in reading order of the starts.
    pub(super) Walker
);

impl Walker {
    pub(super) fn start(self) -> NodeId {
        NodeId::new(self.index())
    }
}

/// A bound is a sum of many rounded terms. Its error is far below these, as a share and in steps.
const RELATIVE_SLACK: f64 = 1e-12;
const ABSOLUTE_SLACK: Steps = Steps(1e-4);
/// Where times are not whole, routes this close count as equal.
const TIE: Steps = Steps(1e-10);

#[derive(Clone)]
pub(super) struct KeyPuzzle<'a> {
    pub graph: &'a Graph,
    pub reversed: Rc<Edges>,
    pub locks: &'a Locks<'a>,
    pub goal: Goal,
    pub first_set: Vec<u64>,
    pub budget: &'a Budget,
    /// Whether every route takes a whole number of steps.
    is_whole: bool,
}

impl<'a> KeyPuzzle<'a> {
    pub(super) fn new(
        graph: &'a Graph,
        locks: &'a Locks,
        goal: Goal,
        budget: &'a Budget,
    ) -> Limited<Self> {
        let starts: Vec<Cell> = graph.starts().map(|node| graph.nodes[node].cell).collect();
        let has_whole_edges = graph.edges.items().all(|edge| edge.time.is_whole());
        let has_whole_finishes = graph
            .finishes
            .iter()
            .flatten()
            .all(|finish| finish.time.is_whole());
        Ok(Self {
            graph,
            reversed: Rc::new(graph.reversed(budget)?),
            locks,
            goal,
            first_set: locks.first_set(&starts),
            budget,
            is_whole: has_whole_edges && has_whole_finishes,
        })
    }

    pub(super) fn walkers(&self) -> impl Iterator<Item = Walker> + use<> {
        (0..self.graph.walkers).map(Walker::new)
    }

    pub(super) fn is_alone(&self) -> bool {
        self.graph.walkers == 1
    }

    pub(super) fn enter(&self, node: NodeId, set: &mut Set) {
        self.graph.enter(node, self.locks, set);
    }

    /// A bound above this rules out beating `best`.
    pub(super) fn cutoff(&self, best: Steps) -> Steps {
        if self.is_whole {
            best * (1.0 + RELATIVE_SLACK) - Steps(1.0) + ABSOLUTE_SLACK
        } else {
            best - TIE
        }
    }

    /// Rounds a bound up to a time that a route could take.
    pub(super) fn tightened(&self, mut bound: Steps) -> Steps {
        if self.is_whole {
            let safe = bound * (1.0 - RELATIVE_SLACK) - ABSOLUTE_SLACK;
            bound = Steps(safe.0.ceil());
        }
        Steps::ZERO.max(bound)
    }

    /// From each node, the least time to walk to one of `ends` and then take its own time. A walk may start anywhere, but
    /// passes only through nodes that are passable.
    pub(super) fn times_to(
        &self,
        ends: impl IntoIterator<Item = (NodeId, Steps)>,
        is_passable: impl Fn(NodeId) -> bool,
    ) -> Limited<IndexVec<NodeId, Steps>> {
        self.times_within(ends, Steps::NEVER, is_passable)
    }

    /// As [`KeyPuzzle::times_to`], for a caller who needs only the times below `reach`.
    pub(super) fn times_within(
        &self,
        ends: impl IntoIterator<Item = (NodeId, Steps)>,
        reach: Steps,
        is_passable: impl Fn(NodeId) -> bool,
    ) -> Limited<IndexVec<NodeId, Steps>> {
        let mut times = self.graph.table(Steps::NEVER);
        let mut search = Dijkstra::new(&mut times, self.budget);
        for (node, time) in ends {
            search.offer(node, time);
        }
        while let Some((time, node)) = search.settle_next()? {
            for edge in self.reversed.of(node) {
                let total = time + edge.time;
                search.offer_if(edge.to, total, || total < reach && is_passable(edge.to));
            }
        }
        Ok(times)
    }
}
