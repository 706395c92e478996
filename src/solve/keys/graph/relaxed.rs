//! What could be reached if keys were never spent and a walker could be back anywhere that it has been.
//! Every real walk stays within that, so what is out of reach here is out of reach for good.

use index_vec::IndexVec;

use super::locks::Locks;
use super::{Graph, Node, NodeId};
use crate::algo::flood::mark;
use crate::algo::queue::Stack;
use crate::algo::sets::{self, Bit, Set};
use crate::base::{Budget, Goal, Limited};
use crate::map::{KeyId, Stock};

pub(crate) struct Reach {
    pub nodes: IndexVec<NodeId, bool>,
    pub items: Vec<u64>,
    /// The keys in hand at the end.
    pub stock: Stock,
    /// Door nodes that were come to and stayed shut.
    pub shut: Vec<NodeId>,
    pub gets_out: bool,
}

impl Reach {
    /// The reach if the item `withheld` gave nothing.
    pub(crate) fn of(
        graph: &Graph,
        locks: &Locks,
        first_set: &Set,
        withheld: Option<Bit>,
        budget: &Budget,
    ) -> Limited<Self> {
        Self::find(graph, locks, first_set, withheld, |_| false, budget)
    }

    /// The reach if some nodes were wall.
    pub(crate) fn avoiding(
        graph: &Graph,
        locks: &Locks,
        first_set: &Set,
        is_barred: impl Fn(&Node) -> bool,
        budget: &Budget,
    ) -> Limited<Self> {
        Self::find(graph, locks, first_set, None, is_barred, budget)
    }

    fn find(
        graph: &Graph,
        locks: &Locks,
        first_set: &Set,
        withheld: Option<Bit>,
        is_barred: impl Fn(&Node) -> bool,
        budget: &Budget,
    ) -> Limited<Self> {
        let mut reach = Self {
            nodes: graph.table(false),
            items: first_set.to_vec(),
            stock: Stock::new(),
            shut: Vec::new(),
            gets_out: false,
        };
        locks.take_stock(first_set, &mut reach.stock);
        let mut is_met = graph.table(false);
        // The doors that wait for more of each key.
        let mut waiting: IndexVec<KeyId, Vec<NodeId>> =
            reach.stock.iter().map(|_| Vec::new()).collect();
        let mut open = Stack::of(graph.starts(), budget);
        while let Some(id) = open.pop()? {
            let node = &graph.nodes[id];
            if reach.nodes[id] || is_barred(node) {
                continue;
            }
            if let Some(door) = node.door
                && let condition = locks.doors[door].condition
                && let Some(key) = condition.lacking(&reach.stock)
            {
                if condition.any().is_empty() {
                    waiting[key].push(id);
                } else {
                    for key in condition.short_of(&reach.stock) {
                        if !waiting[key].contains(&id) {
                            waiting[key].push(id);
                        }
                    }
                }
                continue;
            }
            reach.nodes[id] = true;
            reach.gets_out |= graph.finishes[id].is_some();
            for &item in &node.items {
                if Some(item) == withheld || sets::has(&reach.items, item) {
                    continue;
                }
                sets::add(&mut reach.items, item);
                for &key in &locks.items[item] {
                    reach.stock[key] += 1;
                    open.take_over(&mut waiting[key]);
                }
            }
            for edge in graph.edges.of(id) {
                if mark(&mut is_met[edge.to]) {
                    open.push(edge.to);
                }
            }
        }
        reach.shut = waiting.raw.concat();
        reach.shut.retain(|&node| !reach.nodes[node]);
        Ok(reach)
    }

    pub(crate) fn wins(&self, locks: &Locks, goal: Goal) -> bool {
        (self.gets_out || !goal.wants_exit()) && sets::is_subset(&locks.wanted, &self.items)
    }
}
