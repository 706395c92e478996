//! The graph of points of interest: starts, items, door cells and portals, joined by the fastest walks that
//! touch no other. Every walk on the map is a chain of such stretches, so no route is lost.

pub(crate) mod builder;
mod dead_ends;
mod doorways;
mod flood;
pub(crate) mod locks;
pub(crate) mod relaxed;
mod rooms;
pub(crate) mod state_table;
pub(crate) mod states;

use index_vec::{IndexVec, index_vec};
use locks::{Locks, Passage};

use crate::algo::sets::{self, Bit, Set};
use crate::base::{Budget, Held, Limited, index_type};
use crate::map::{Cell, DoorId, Steps, Stock};

index_type!(
    /// A point of interest. The first nodes are the starts, and no edge leads to those.
    pub(crate) NodeId
);

/// A node here, and in the tables of the searches.
pub(super) const BYTES_A_NODE: usize = 512;
/// An edge in a list that grew by doubling, and again in the reversed graph.
pub(super) const BYTES_AN_EDGE: usize = 3 * size_of::<Edge>();

#[derive(Clone)]
pub(crate) struct Node {
    pub cell: Cell,
    pub door: Option<DoorId>,
    /// The items that entering it picks up.
    pub items: Vec<Bit>,
    /// It is the step into a portal, which only the jump can follow.
    pub jumps: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub to: NodeId,
    pub time: Steps,
}

pub(crate) type Edges = IndexVec<NodeId, Vec<Edge>>;

/// The fastest way out from a node that touches no other.
#[derive(Clone, Copy)]
pub(crate) struct Finish {
    pub exit: Cell,
    /// Until the walker is out.
    pub time: Steps,
}

pub(crate) struct Graph {
    pub walkers: usize,
    pub nodes: IndexVec<NodeId, Node>,
    pub edges: Edges,
    pub finishes: IndexVec<NodeId, Option<Finish>>,
    /// It covers the searches' own tables of nodes and edges too.
    pub memory: Held,
}

impl Graph {
    pub(crate) fn starts(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.walkers).map(NodeId::new)
    }

    /// A table with the same value for every node.
    pub(crate) fn table<T: Clone>(&self, value: T) -> IndexVec<NodeId, T> {
        index_vec![value; self.nodes.len()]
    }

    /// What a node does when a walker with this set and these keys comes to it.
    #[inline(always)]
    pub(crate) fn passage(&self, node: NodeId, locks: &Locks, set: &Set, stock: &Stock) -> Passage {
        match self.nodes[node].door {
            Some(door) => locks.doors[door].passage(set, stock),
            None => Passage::Open,
        }
    }

    /// Adds to the set what entering a node picks up and pays.
    pub(crate) fn enter(&self, node: NodeId, locks: &Locks, set: &mut Set) {
        let node = &self.nodes[node];
        for &item in &node.items {
            sets::add(set, item);
        }
        if let Some(door) = node.door
            && let Some(payment) = locks.doors[door].payment
        {
            sets::add(set, payment);
        }
    }

    /// Drops each edge that is no faster than two shorter ones by way of a node that is no door. Going by
    /// way of it can only add keys, and more keys never slow a walker down.
    pub(crate) fn drop_implied_edges(&mut self, budget: &Budget) -> Limited<()> {
        // For the node in hand: the time of each of its edges that still stands.
        let mut direct: IndexVec<NodeId, Option<Steps>> = self.table(None);
        for from in self.nodes.indices() {
            for edge in &self.edges[from] {
                direct[edge.to] = Some(edge.time);
            }
            for first in &self.edges[from] {
                let is_dropped = direct[first.to].is_none();
                if is_dropped || first.time == Steps::ZERO || self.nodes[first.to].door.is_some() {
                    continue;
                }
                budget.spend(self.edges[first.to].len() / 2 + 1)?;
                for second in &self.edges[first.to] {
                    if second.time > Steps::ZERO
                        && direct[second.to].is_some_and(|time| first.time + second.time <= time)
                    {
                        direct[second.to] = None;
                    }
                }
            }
            self.edges[from].retain(|edge| direct[edge.to].is_some());
            for edge in &self.edges[from] {
                direct[edge.to] = None;
            }
            budget.spend(self.edges[from].len())?;
        }
        Ok(())
    }

    /// A copy for one walker, who starts as if on `from` and is out on any node that `is_end` picks.
    pub(crate) fn for_one_walk(
        &self,
        from: NodeId,
        is_end: impl Fn(NodeId) -> bool,
        budget: &Budget,
    ) -> Limited<Self> {
        let edges: usize = self.edges.iter().map(Vec::len).sum();
        budget.spend(16 * self.nodes.len() + edges)?;
        let mut graph = Self {
            memory: budget.hold(
                BYTES_A_NODE * (self.nodes.len() + 1) + BYTES_AN_EDGE * (edges + self.nodes.len()),
            )?,
            walkers: 1,
            nodes: IndexVec::new(),
            edges: IndexVec::new(),
            finishes: IndexVec::new(),
        };
        // The new start comes first, so every other node moves up by one.
        for old in [from].into_iter().chain(self.nodes.indices()) {
            let node = &self.nodes[old];
            graph.nodes.push(node.clone());
            graph.edges.push(
                self.edges[old]
                    .iter()
                    .map(|edge| Edge {
                        to: edge.to + 1,
                        ..*edge
                    })
                    .collect(),
            );
            graph.finishes.push(is_end(old).then_some(Finish {
                exit: node.cell,
                time: Steps::ZERO,
            }));
        }
        let start = &mut graph.nodes[NodeId::new(0)];
        start.door = None;
        start.items.clear();
        Ok(graph)
    }

    /// The same edges, each listed at its head and pointing at its tail.
    pub(crate) fn reversed(&self, budget: &Budget) -> Limited<Edges> {
        let mut reversed: Edges = self.table(Vec::new());
        for (from, edges) in self.edges.iter_enumerated() {
            for edge in edges {
                reversed[edge.to].push(Edge {
                    to: from,
                    time: edge.time,
                });
            }
            budget.spend(4 * edges.len())?;
        }
        Ok(reversed)
    }
}
