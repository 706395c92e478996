//! A route as the nodes that each walker passes.

use super::horizon::Horizon;
use super::layer::Hop;
use super::puzzle::Puzzle;
use crate::map::KeyId;
use crate::walk::locks::Passage;

/// One walker's turn.
pub(super) struct Walk {
    pub walker: usize,
    /// Beginning with the one that it stood on.
    pub nodes: Vec<u32>,
}

impl Puzzle<'_> {
    /// Fills in the nodes between events.
    pub(super) fn walks(&self, hops: &[Hop]) -> Vec<Walk> {
        let mut horizon = Horizon::new(self);
        let mut set = self.first_set.clone();
        let mut standing_on: Vec<u32> = (0..self.walkers as u32).collect();
        let mut walks: Vec<Walk> = Vec::new();
        for &Hop { walker, mut to } in hops {
            let (walker, from) = (walker as usize, standing_on[walker as usize]);
            let mut walk = walks
                .pop_if(|walk| walk.walker == walker)
                .unwrap_or_else(|| Walk {
                    walker,
                    nodes: vec![from],
                });
            horizon.take_stock(&set);
            horizon.scan(&set, [(from, 0.0)].into_iter(), f64::INFINITY, false);
            walk.nodes.extend(&horizon.nodes_to(to)[1..]);
            self.enter(to, &mut set);
            // No turn ends between a portal and its target.
            if self.graph.nodes[to as usize].jumps {
                to = self.graph.edges[to as usize][0].to;
                walk.nodes.push(to);
                self.enter(to, &mut set);
            }
            standing_on[walker] = to;
            walks.push(walk);
        }
        walks
    }

    /// The keys that some walks would lack at the doors they pass.
    pub(super) fn keys_lacking(&self, walks: &[Walk]) -> Vec<KeyId> {
        let (mut set, mut stock, mut lacking) = (self.first_set.clone(), Vec::new(), Vec::new());
        for &node in walks.iter().flat_map(|walk| &walk.nodes[1..]) {
            if let Some(door) = self.graph.nodes[node as usize]
                .door
                .map(|door| &self.locks.doors[door as usize])
            {
                self.locks.stock(&set, &mut stock);
                lacking.extend(
                    door.lacks(&stock)
                        .filter(|_| door.passage(&set, &stock) == Passage::Shut),
                );
            }
            self.enter(node, &mut set);
        }
        lacking
    }
}
