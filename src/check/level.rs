//! A level in the form that the checks work on.

use index_vec::IndexVec;

use crate::budget::{Budget, Limited};
use crate::map::{Cell, Map};
use crate::options::Goal;
use crate::walk::graph::{Edges, Graph, NodeId};
use crate::walk::graph_builder::{GraphBuilder, GraphSpec};
use crate::walk::locks::Locks;
use crate::walk::sets::{self, Set};

/// The walker before its first step. No edge leads here.
pub(super) const START: NodeId = NodeId::from_raw_unchecked(0);

pub(super) struct Level<'a> {
    pub map: &'a Map,
    pub locks: &'a Locks<'a>,
    pub goal: Goal,
    pub graph: Graph,
    pub reversed: Edges,
    pub first_set: Vec<u64>,
    /// The node that stands for the start. If it can, it is one that walks come back to.
    pub origin: NodeId,
    /// The nodes at which a step that cannot be undone may end, payments aside.
    pub is_no_return: IndexVec<NodeId, bool>,
    pub budget: &'a Budget,
}

impl<'a> Level<'a> {
    pub(super) fn new(
        map: &'a Map,
        locks: &'a Locks,
        start: Cell,
        goal: Goal,
        budget: &'a Budget,
    ) -> Limited<(Self, GraphBuilder<'a>)> {
        let mut memory = budget.hold_nothing();
        let mut no_return = budget.collect(map.points_of_no_return(start), &mut memory)?;
        no_return.sort();

        let exits = map.cells_where(|tile| tile.exit.is_some());
        let triggers = locks
            .pickups
            .iter()
            .flat_map(|&pickup| map.triggers(pickup));
        let stops = no_return
            .iter()
            .copied()
            .chain(exits)
            .chain(triggers)
            .chain([start]);
        let stops = budget.collect(stops, &mut memory)?;
        let spec = GraphSpec {
            starts: &[start],
            stops: &stops,
            crosses_exits: goal != Goal::Exit,
            from_anywhere: true,
        };
        let (builder, graph) = GraphBuilder::build(map, locks, spec, budget)?;

        // To come back to the start is the same as to start there, unless that jumps or presses a button.
        let presses_button = map.pickups_from(start).any(|pickup| pickup != start);
        let origin = match builder.node_at(start) {
            Some(node) if !graph.nodes[node].jumps && !presses_button => node,
            _ => START,
        };
        let is_no_return = graph
            .nodes
            .iter()
            .map(|node| !node.jumps && no_return.binary_search(&node.cell).is_ok())
            .collect();
        let level = Self {
            map,
            locks,
            goal,
            reversed: graph.reversed(budget)?,
            graph,
            first_set: locks.first_set(&[start]),
            origin,
            is_no_return,
            budget,
        };
        Ok((level, builder))
    }

    pub(super) fn has_all_keys(&self, set: &Set) -> bool {
        sets::is_subset(&self.locks.wanted, set)
    }

    /// Whether a walker who has all the keys that the goal asks for wins by standing here.
    pub(super) fn wins_at(&self, node: NodeId) -> bool {
        !self.goal.wants_exit() || self.graph.finishes[node].is_some()
    }

    /// As [`Level::wins_at`], and with no choice of walking on.
    pub(super) fn ends_at(&self, node: NodeId) -> bool {
        !self.goal.wants_exit() || self.map.tile(self.graph.nodes[node].cell).ends_walks()
    }
}
