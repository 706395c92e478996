//! A lower bound from a flow that ignores timing.
//!
//! An arc is of use only from the first tick at which anybody can reach it to the last from which the
//! outside can be reached. Any plan is a flow within what each arc passes in that time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::MAX_TICKS;
use super::crowd::Crowd;
use super::network::{NEVER, Network};
use crate::budget::{Budget, Limited};

/// The least horizon, from `first` on, at which such a flow carries everyone. It may pass the longest one.
pub(super) fn least_horizon(
    network: &Network,
    crowd: &Crowd,
    first: u32,
    budget: &Budget<'_>,
) -> Limited<u32> {
    let earliest = earliest_arrivals(network, crowd);
    let capacity = |arc: usize, horizon: u32| {
        let arc = network.arcs[arc];
        arc.limit.within(
            earliest[arc.from as usize],
            (horizon + 1).saturating_sub(arc.delay + network.nodes[arc.to as usize].to_go),
        )
    };
    // Zones are nodes after the network's, and their links come after its arcs.
    let mut flow = StillFlow::new(
        network.nodes.len() + crowd.zones.len(),
        network.outside() as usize,
    );
    network
        .arcs
        .iter()
        .for_each(|arc| flow.add_link(arc.from as usize, arc.to as usize, 0));
    for (from, zone) in (network.nodes.len()..).zip(&crowd.zones) {
        flow.supply[from] = zone.people;
        zone.nodes
            .iter()
            .for_each(|&to| flow.add_link(from, to as usize, u64::MAX / 2));
    }
    let mut horizon = first;
    while horizon <= MAX_TICKS {
        (0..network.arcs.len())
            .for_each(|arc| flow.room[2 * arc] = capacity(arc, horizon) - flow.room[2 * arc + 1]);
        let is_stuck = flow.fill(budget)?;
        let left: u64 = flow.supply.iter().sum();
        if left == 0 {
            break;
        }
        // The arcs out of where people are stuck must pass that many more.
        let cut: Vec<usize> = (0..network.arcs.len())
            .filter(|&arc| {
                is_stuck[network.arcs[arc].from as usize]
                    && !is_stuck[network.arcs[arc].to as usize]
            })
            .collect();
        let passes = |horizon: u32| {
            cut.iter()
                .fold(0u64, |sum, &arc| sum.saturating_add(capacity(arc, horizon)))
        };
        let (needed, mut enough) = (passes(horizon) + left, MAX_TICKS + 1);
        while enough - horizon > 1 {
            let middle = horizon.midpoint(enough);
            *if passes(middle) >= needed {
                &mut enough
            } else {
                &mut horizon
            } = middle;
        }
        horizon = enough;
    }
    Ok(horizon)
}

fn earliest_arrivals(network: &Network, crowd: &Crowd) -> Vec<u32> {
    let mut earliest = vec![NEVER; network.nodes.len()];
    let entries = crowd
        .zones
        .iter()
        .flat_map(|zone| zone.spans.iter().zip(&zone.nodes));
    let mut queue: BinaryHeap<_> = entries
        .map(|(span, &node)| Reverse((span.0, node)))
        .collect();
    while let Some(Reverse((tick, node))) = queue.pop() {
        if earliest[node as usize] == NEVER && tick <= MAX_TICKS {
            earliest[node as usize] = tick;
            let arcs = network.nodes[node as usize]
                .outgoing
                .iter()
                .map(|&arc| network.arcs[arc as usize]);
            queue.extend(arcs.map(|arc| Reverse((tick + arc.delay, arc.to))));
        }
    }
    earliest
}

/// A maximum flow by shortest augmenting paths. Link `2i + 1` is link `2i` backwards.
struct StillFlow {
    sink: usize,
    supply: Vec<u64>,
    links: Vec<Vec<usize>>,
    heads: Vec<usize>,
    room: Vec<u64>,
}

impl StillFlow {
    fn new(nodes: usize, sink: usize) -> Self {
        Self {
            sink,
            supply: vec![0; nodes],
            links: vec![Vec::new(); nodes],
            heads: Vec::new(),
            room: Vec::new(),
        }
    }

    fn add_link(&mut self, from: usize, to: usize, room: u64) {
        for (from, to, room) in [(from, to, room), (to, from, 0)] {
            self.links[from].push(self.heads.len());
            self.heads.push(to);
            self.room.push(room);
        }
    }

    /// Sends all that it can, and returns the nodes that the rest can reach.
    fn fill(&mut self, budget: &Budget<'_>) -> Limited<Vec<bool>> {
        let mut is_seen = vec![false; self.supply.len()];
        let mut came_by = vec![0; self.supply.len()];
        for source in 0..self.supply.len() {
            while self.supply[source] > 0 && !std::mem::replace(&mut is_seen[source], true) {
                let (mut seen, mut done) = (vec![source], 0);
                while let Some(&node) = seen.get(done).filter(|_| !is_seen[self.sink]) {
                    done += 1;
                    for &link in self.links[node].iter().filter(|&&link| self.room[link] > 0) {
                        if !std::mem::replace(&mut is_seen[self.heads[link]], true) {
                            came_by[self.heads[link]] = link;
                            seen.push(self.heads[link]);
                        }
                    }
                }
                budget.spend(8 * seen.len())?;
                // What a failed search has seen can never lead to the sink, and stays marked.
                if is_seen[self.sink] {
                    let path: Vec<usize> =
                        std::iter::successors(Some(came_by[self.sink]), |&link| {
                            Some(self.heads[link ^ 1])
                                .filter(|&node| node != source)
                                .map(|node| came_by[node])
                        })
                        .collect();
                    let amount = path
                        .iter()
                        .map(|&link| self.room[link])
                        .fold(self.supply[source], u64::min);
                    for link in path {
                        self.room[link] -= amount;
                        self.room[link ^ 1] += amount;
                    }
                    self.supply[source] -= amount;
                    seen.into_iter().for_each(|node| is_seen[node] = false);
                }
            }
        }
        Ok(is_seen)
    }
}
