//! A level in the form that the checks work on.

use super::regions::{Regions, START};
use crate::algo::sets::{self, Set};
use crate::base::{Budget, Goal, Limited};
use crate::map::{Cell, Map};
use crate::solve::keys::graph::locks::Locks;
use crate::solve::keys::graph::relaxed::Reach;
use crate::solve::keys::graph::{Edges, Graph, Node, NodeId};

pub(super) struct Level<'a> {
    pub map: &'a Map,
    pub locks: &'a Locks<'a>,
    pub goal: Goal,
    pub start: Cell,
    pub regions: Regions,
    pub graph: Graph,
    pub reversed: Edges,
    pub first_set: Vec<u64>,
    /// The node that stands for the start. If it can, it is one that walks come back to.
    pub origin: NodeId,
    pub budget: &'a Budget,
}

impl<'a> Level<'a> {
    pub(super) fn new(
        map: &'a Map,
        locks: &'a Locks,
        start: Cell,
        goal: Goal,
        budget: &'a Budget,
    ) -> Limited<Self> {
        let (regions, graph) = Regions::build(map, locks, start, goal != Goal::Exit, budget)?;
        // To come back to the start is the same as to start there, unless that presses a button.
        let presses_button = map.pickups_from(start).any(|pickup| pickup != start);
        let origin = if presses_button {
            START
        } else {
            regions.standing_on(start)
        };
        Ok(Self {
            map,
            locks,
            goal,
            start,
            regions,
            reversed: graph.reversed(budget)?,
            graph,
            first_set: locks.first_set(&[start]),
            origin,
            budget,
        })
    }

    /// All that a walk might reach if some nodes were wall.
    pub(super) fn reach_avoiding(&self, is_barred: impl Fn(&Node) -> bool) -> Limited<Reach> {
        Reach::avoiding(
            &self.graph,
            self.locks,
            &self.first_set,
            is_barred,
            self.budget,
        )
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
