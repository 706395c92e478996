//! What could be reached if keys were never spent and a walker could be back anywhere that it has been.
//! Every real walk stays within that, so what is out of reach here is out of reach for good.

use super::graph::Graph;
use super::locks::Locks;
use super::sets;
use crate::options::Goal;

pub(crate) struct Reach {
    pub nodes: Vec<bool>,
    pub items: Vec<u64>,
    /// Keys in hand at the end, by key.
    pub stock: Vec<i64>,
    /// Door nodes that were come to and stayed shut.
    pub shut: Vec<u32>,
    pub gets_out: bool,
}

impl Reach {
    /// The reach if the item `withheld` gave nothing.
    pub(crate) fn of(
        graph: &Graph,
        locks: &Locks,
        first_set: &[u64],
        withheld: Option<u32>,
    ) -> Self {
        let mut reach = Self {
            nodes: vec![false; graph.nodes.len()],
            items: first_set.to_vec(),
            stock: Vec::new(),
            shut: Vec::new(),
            gets_out: false,
        };
        locks.stock(&reach.items, &mut reach.stock);
        let mut is_met = vec![false; graph.nodes.len()];
        let mut waiting = vec![Vec::new(); reach.stock.len()];
        let mut open: Vec<u32> = (0..graph.walkers as u32).collect();
        while let Some(index) = open.pop() {
            let node = &graph.nodes[index as usize];
            if let Some(key) = node
                .door
                .and_then(|door| locks.doors[door as usize].lacks(&reach.stock))
            {
                waiting[key as usize].push(index);
                continue;
            }
            reach.nodes[index as usize] = true;
            reach.gets_out |= graph.finishes[index as usize].is_some();
            for &item in &node.items {
                if Some(item) != withheld && !sets::has(&reach.items, item) {
                    sets::add(&mut reach.items, item);
                    for &key in &locks.items[item as usize] {
                        reach.stock[key as usize] += 1;
                        open.append(&mut waiting[key as usize]);
                    }
                }
            }
            let edges = graph.edges[index as usize].iter().map(|edge| edge.to);
            open.extend(edges.filter(|&to| !std::mem::replace(&mut is_met[to as usize], true)));
        }
        reach.shut = waiting.concat();
        reach
    }

    pub(crate) fn wins(&self, locks: &Locks, goal: Goal) -> bool {
        (self.gets_out || !goal.wants_exit()) && sets::is_subset(&locks.wanted, &self.items)
    }
}
