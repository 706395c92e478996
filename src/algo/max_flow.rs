//! A maximum flow from many sources to one sink, by Dinic's method.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};

use super::flood::{flood, mark};
use crate::base::{Budget, Limited, Lists, Table, index_type};

index_type!(pub(crate) Vertex);
index_type!(
    /// Edges come in pairs, each the other backwards.
    pub(crate) EdgeId
);

/// The level of a vertex from which the sink cannot be reached.
const NO_WAY: u32 = u32::MAX;

impl EdgeId {
    fn reverse(self) -> Self {
        Self::from_raw(self.raw() ^ 1)
    }
}

struct Edge {
    head: Vertex,
    room: u64,
}

pub(crate) struct MaxFlow {
    sink: Vertex,
    /// What each vertex has still to send.
    pub supply: IndexVec<Vertex, u64>,
    outgoing: Lists<Vertex, EdgeId>,
    edges: Table<EdgeId, Edge>,
}

impl MaxFlow {
    pub(crate) fn new(vertices: usize, sink: Vertex, budget: &Budget) -> Limited<Self> {
        Ok(Self {
            sink,
            supply: index_vec![0; vertices],
            outgoing: Lists::new(vertices, budget)?,
            edges: Table::new(budget),
        })
    }

    pub(crate) fn add_edge(&mut self, from: Vertex, to: Vertex, capacity: u64) -> EdgeId {
        let forward = self.edges.push(Edge {
            head: to,
            room: capacity,
        });
        let backward = self.edges.push(Edge {
            head: from,
            room: 0,
        });
        self.outgoing.push(from, forward);
        self.outgoing.push(to, backward);
        forward
    }

    /// Raises the capacity of an edge, and keeps the flow.
    pub(crate) fn widen(&mut self, edge: EdgeId, capacity: u64) {
        debug_assert!(
            capacity >= self.edges[edge.reverse()].room,
            "the flow must still fit"
        );
        self.edges[edge].room = capacity - self.edges[edge.reverse()].room;
    }

    /// Sends all that it can, and returns the vertices that the rest can reach: the near side of a minimum cut.
    pub(crate) fn fill(&mut self, budget: &Budget) -> Limited<IndexVec<Vertex, bool>> {
        loop {
            let levels = self.levels(budget)?;
            let mut sources = self.sources();
            sources.retain(|&source| levels[source] != NO_WAY);
            if sources.is_empty() {
                break;
            }
            let mut tried = index_vec![0; self.supply.len()];
            for source in sources {
                self.block(source, &levels, &mut tried, budget)?;
            }
        }
        let beyond = |vertex: Vertex| {
            let edges = self.outgoing.of(vertex).iter().map(|&id| &self.edges[id]);
            edges.filter(|edge| edge.room > 0).map(|edge| edge.head)
        };
        let mut is_reached: IndexVec<Vertex, bool> = index_vec![false; self.supply.len()];
        flood(
            self.sources(),
            beyond,
            |vertex| mark(&mut is_reached[vertex]),
            budget,
        )?;
        Ok(is_reached)
    }

    fn sources(&self) -> Vec<Vertex> {
        self.supply
            .indices()
            .filter(|&vertex| self.supply[vertex] > 0)
            .collect()
    }

    /// The fewest edges with room from each vertex to the sink.
    fn levels(&self, budget: &Budget) -> Limited<IndexVec<Vertex, u32>> {
        let mut levels = index_vec![NO_WAY; self.supply.len()];
        levels[self.sink] = 0;
        let mut queue = VecDeque::from([self.sink]);
        while let Some(vertex) = queue.pop_front() {
            budget.step()?;
            for &id in self.outgoing.of(vertex) {
                let tail = self.edges[id].head;
                if levels[tail] == NO_WAY && self.edges[id.reverse()].room > 0 {
                    levels[tail] = levels[vertex] + 1;
                    queue.push_back(tail);
                }
            }
        }
        Ok(levels)
    }

    /// Sends a source's supply down the levels until no such path has room. `tried` counts each vertex's edges that
    /// are of no more use at these levels.
    fn block(
        &mut self,
        source: Vertex,
        levels: &IndexVec<Vertex, u32>,
        tried: &mut IndexVec<Vertex, usize>,
        budget: &Budget,
    ) -> Limited<()> {
        let mut path: Vec<EdgeId> = Vec::new();
        while self.supply[source] > 0 {
            budget.spend(2)?;
            let vertex = path.last().map_or(source, |&id| self.edges[id].head);
            if vertex == self.sink {
                self.augment(source, &path);
                path.clear();
            } else if let Some(&id) = self.outgoing[vertex].get(tried[vertex]) {
                let edge = &self.edges[id];
                if edge.room > 0 && levels[edge.head] == levels[vertex] - 1 {
                    path.push(id);
                } else {
                    tried[vertex] += 1;
                }
            } else if let Some(last) = path.pop() {
                tried[self.edges[last.reverse()].head] += 1;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn augment(&mut self, source: Vertex, path: &[EdgeId]) {
        let rooms = path.iter().map(|&edge| self.edges[edge].room);
        let amount = rooms.fold(self.supply[source], u64::min);
        for &edge in path {
            self.edges[edge].room -= amount;
            self.edges[edge.reverse()].room += amount;
        }
        self.supply[source] -= amount;
    }
}

#[cfg(test)]
mod tests {

    use fastrand::Rng;

    use super::*;

    #[test]
    fn what_is_sent_fills_the_cut() {
        let budget = Budget::ample();
        for seed in 0..300 {
            let mut rng = Rng::with_seed(seed);
            let mut flow = MaxFlow::new(8, Vertex::new(7), &budget).unwrap();
            let supply: Vec<u64> = (0..3).map(|_| rng.u64(..20)).collect();
            flow.supply.raw[..3].copy_from_slice(&supply);
            let edges: Vec<_> = (0..20)
                .map(|_| {
                    (
                        Vertex::new(rng.usize(..7)),
                        Vertex::new(rng.usize(..8)),
                        rng.u64(..9),
                    )
                })
                .collect();
            for &(from, to, capacity) in &edges {
                flow.add_edge(from, to, capacity);
            }
            let is_stuck = flow.fill(&budget).unwrap();
            let out_of_cut = edges
                .iter()
                .filter(|&&(from, to, _)| is_stuck[from] && !is_stuck[to]);
            let behind_cut = (0..3)
                .filter(|&source| is_stuck[source])
                .map(|source| supply[source]);
            let passes: u64 = out_of_cut.map(|edge| edge.2).sum();
            assert_eq!(
                flow.supply.iter().sum::<u64>(),
                behind_cut.sum::<u64>() - passes,
                "seed {seed}"
            );
        }
    }
}
