//! The building as a network: a node wherever people can queue, and arcs that take whole ticks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::MAX_TICKS;
use super::legs::Approach;
use super::limit::Limit;
use crate::budget::{Budget, Limited};
use crate::map::{Kind, Map, Parts};

/// The ticks to go from a node that has no way out.
pub(super) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub from: u32,
    pub to: u32,
    pub delay: u32,
    pub limit: Limit,
    /// Whether it is a walk between places, and not a gate, flight or exit.
    pub is_leg: bool,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub place: u32,
    /// The ticks between reaching the place and joining its queue. Arcs into the node include them.
    pub wait: u32,
    /// The ticks to be out with no queue, by which exit, and the first arc of that way.
    pub to_go: u32,
    pub exit: u32,
    pub fastest: u32,
    pub outgoing: Vec<u32>,
    pub incoming: Vec<u32>,
}

/// The first nodes are the places, in order. The far sides of gates follow, and the last is outside.
pub(super) struct Network {
    pub nodes: Vec<Node>,
    pub arcs: Vec<Arc>,
    /// The nodes that have a way out, each after the next on its fastest way.
    pub order: Vec<u32>,
}

impl Network {
    pub(super) fn new(
        map: &Map,
        places: &Parts,
        approaches: &[Approach],
        budget: &Budget<'_>,
    ) -> Limited<Self> {
        let node = |place: usize| Node {
            place: place as u32,
            wait: map
                .tile(places.all[place].first())
                .exit
                .map_or(0, |exit| exit.wait),
            ..Node::default()
        };
        let mut nodes: Vec<Node> = (0..places.all.len()).map(node).collect();
        let gates = (0..places.all.len())
            .filter(|&place| matches!(map.kind(places.all[place].first()), Kind::Gate { .. }));
        let mut far_side: Vec<u32> = (0..places.all.len() as u32).collect();
        for gate in gates {
            far_side[gate] = nodes.len() as u32;
            nodes.push(node(gate));
        }
        let outside = nodes.len() as u32;
        nodes.push(Node {
            place: u32::MAX,
            ..Node::default()
        });

        let mut arcs = Vec::new();
        for (from, place) in (0..).zip(&places.all) {
            let passage = |from, to, delay, limit| Arc {
                from,
                to,
                delay,
                limit,
                is_leg: false,
            };
            match *map.kind(place.first()) {
                Kind::Exit(exit) => {
                    arcs.push(passage(from, outside, exit.transit, Limit::of_exit(exit)))
                }
                Kind::Gate { rate } => arcs.push(passage(
                    from,
                    far_side[from as usize],
                    0,
                    Limit::of_rate(rate),
                )),
                Kind::Stairs { transit, rate } => {
                    let mut lower: Vec<usize> = place
                        .cells
                        .iter()
                        .filter_map(|&cell| places.index_of(map.stairs_below(cell)?))
                        .collect();
                    lower.sort_unstable();
                    lower.dedup();
                    let limit = Limit::of_rate(rate);
                    arcs.extend(lower.into_iter().flat_map(|lower| {
                        [
                            passage(from, lower as u32, transit, limit),
                            passage(lower as u32, from, transit, limit),
                        ]
                    }));
                }
                _ => {}
            }
        }
        for (to, approach) in (0..).zip(approaches) {
            let leg = |&(from, ticks): &(u32, u32)| Arc {
                from: far_side[from as usize],
                to,
                delay: ticks + nodes[to as usize].wait,
                limit: Limit::None,
                is_leg: true,
            };
            arcs.extend(approach.from_places.iter().map(leg));
        }
        let mut network = Self {
            nodes,
            arcs,
            order: Vec::new(),
        };
        network.link(|_, _| true);
        network.find_fastest_ways();
        network.drop_needless_legs(budget)?;
        Ok(network)
    }

    pub(super) fn outside(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    /// For each node, the first tick at which even its fastest way out ends past the horizon.
    pub(super) fn too_late_from(&self, horizon: u32) -> Vec<u32> {
        self.nodes
            .iter()
            .map(|node| (horizon + 1).saturating_sub(node.to_go))
            .collect()
    }

    /// Keeps the wanted arcs, and lists them at their nodes.
    fn link(&mut self, wanted: impl Fn(u32, &Arc) -> bool) {
        let arcs = std::mem::take(&mut self.arcs);
        let mut renumbered = vec![0; arcs.len()];
        self.nodes
            .iter_mut()
            .for_each(|node| (node.outgoing, node.incoming) = Default::default());
        for (index, arc) in (0..).zip(arcs).filter(|(index, arc)| wanted(*index, arc)) {
            renumbered[index as usize] = self.arcs.len() as u32;
            self.nodes[arc.from as usize]
                .outgoing
                .push(self.arcs.len() as u32);
            self.nodes[arc.to as usize]
                .incoming
                .push(self.arcs.len() as u32);
            self.arcs.push(arc);
        }
        self.nodes.iter_mut().for_each(|node| {
            node.fastest = renumbered.get(node.fastest as usize).copied().unwrap_or(0)
        });
    }

    /// Ties go to the first exit in reading order, and then to the first next place.
    fn find_fastest_ways(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.to_go = NEVER);
        let outside = self.outside();
        let mut queue = BinaryHeap::from([Reverse((0, 0, 0, outside, 0))]);
        while let Some(Reverse((to_go, exit, _, index, fastest))) = queue.pop() {
            let node = &mut self.nodes[index as usize];
            if node.to_go != NEVER {
                continue;
            }
            (node.to_go, node.exit, node.fastest) = (to_go, exit, fastest);
            self.order.push(index);
            for &incoming in &node.incoming {
                let Arc { from, delay, .. } = self.arcs[incoming as usize];
                let exit = if index == outside { from } else { exit };
                queue.push(Reverse((
                    (to_go + delay).min(MAX_TICKS + 1),
                    exit,
                    node.place,
                    from,
                    incoming,
                )));
            }
        }
    }

    /// Drops legs that no plan needs. Each rule swaps a stretch of a way for one that is no slower and passes
    /// no new limit, so plans and cuts of the thinner network hold for the whole.
    fn drop_needless_legs(&mut self, budget: &Budget<'_>) -> Limited<()> {
        let is_live: Vec<bool> = self.nodes.iter().map(|node| node.to_go != NEVER).collect();
        self.link(|_, arc| is_live[arc.to as usize]);
        // A leg to a gate is needless if all that lies beyond is no further by a leg straight there.
        self.drop_legs_where(budget, |network, leg, direct| {
            let beyond = network.nodes[leg.to as usize]
                .outgoing
                .first()
                .map(|&gate| network.arcs[gate as usize].to);
            let beyond = beyond.filter(|&node| network.nodes[node as usize].place == leg.to);
            let home = network.nodes[leg.from as usize].place;
            beyond.is_some_and(|node| {
                network.legs_from(node).all(|next| {
                    next.to == home || direct[next.to as usize] <= leg.delay + next.delay
                })
            })
        })?;
        // A leg is needless if it is no faster than two shorter ones by way of a landing, which has no limit.
        self.drop_legs_where(budget, |network, leg, direct| {
            let last_legs = network.nodes[leg.to as usize]
                .incoming
                .iter()
                .map(|&arc| &network.arcs[arc as usize]);
            let mut last_legs = last_legs
                .filter(|last| last.is_leg && last.delay > 0 && direct[last.from as usize] > 0);
            last_legs.any(|last| direct[last.from as usize].saturating_add(last.delay) <= leg.delay)
        })
    }

    fn legs_from(&self, node: u32) -> impl Iterator<Item = &Arc> {
        self.nodes[node as usize]
            .outgoing
            .iter()
            .map(|&arc| &self.arcs[arc as usize])
            .filter(|arc| arc.is_leg)
    }

    /// `is_needless` gets a leg, and the ticks from its start to each node by one leg. Fastest ways stay.
    fn drop_legs_where(
        &mut self,
        budget: &Budget<'_>,
        is_needless: impl Fn(&Self, &Arc, &[u32]) -> bool,
    ) -> Limited<()> {
        let mut keeps = vec![true; self.arcs.len()];
        let mut direct = vec![NEVER; self.nodes.len()];
        for (index, node) in (0..).zip(&self.nodes) {
            budget.spend(node.outgoing.len().pow(2))?;
            self.legs_from(index)
                .for_each(|leg| direct[leg.to as usize] = leg.delay);
            for &arc in node
                .outgoing
                .iter()
                .filter(|&&arc| arc != node.fastest && self.arcs[arc as usize].is_leg)
            {
                keeps[arc as usize] = !is_needless(self, &self.arcs[arc as usize], &direct);
            }
            self.legs_from(index)
                .for_each(|leg| direct[leg.to as usize] = NEVER);
        }
        self.link(|arc, _| keeps[arc as usize]);
        Ok(())
    }
}
