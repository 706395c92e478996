//! A plain maximum flow from many sources to one sink, by shortest augmenting paths.

use index_vec::{IndexVec, index_vec};

use crate::base::{Budget, Limited, Lists, Table, index_type};

index_type!(pub(crate) Vertex);
index_type!(
    /// Edges come in pairs, each the other backwards.
    pub(crate) EdgeId
);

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
    /// An edge from each vertex straight to the sink, if it has one.
    to_sink: IndexVec<Vertex, Option<EdgeId>>,
    edges: Table<EdgeId, Edge>,
}

impl MaxFlow {
    pub(crate) fn new(vertices: usize, sink: Vertex, budget: &Budget) -> Limited<Self> {
        Ok(Self {
            sink,
            supply: index_vec![0; vertices],
            outgoing: Lists::new(vertices, budget)?,
            to_sink: index_vec![None; vertices],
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
        if to == self.sink {
            self.to_sink[from] = Some(forward);
        }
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
        let mut is_seen: IndexVec<Vertex, bool> = index_vec![false; self.supply.len()];
        let mut came_by: IndexVec<Vertex, EdgeId> = index_vec![EdgeId::new(0); self.supply.len()];
        for source in self.supply.indices() {
            // What a failed search has seen can never lead to the sink, and stays marked.
            while self.supply[source] > 0 && !is_seen[source] {
                let seen = self.search(source, &mut is_seen, &mut came_by, budget)?;
                if is_seen[self.sink] {
                    self.augment(source, &came_by);
                    for vertex in seen {
                        is_seen[vertex] = false;
                    }
                }
            }
        }
        Ok(is_seen)
    }

    /// Breadth first from a source until it meets the sink. Returns the vertices that it has marked.
    fn search(
        &self,
        source: Vertex,
        is_seen: &mut IndexVec<Vertex, bool>,
        came_by: &mut IndexVec<Vertex, EdgeId>,
        budget: &Budget,
    ) -> Limited<Vec<Vertex>> {
        let mut seen = vec![source];
        is_seen[source] = true;
        let mut follow = |id: EdgeId, seen: &mut Vec<Vertex>| {
            let edge = &self.edges[id];
            let is_new = edge.room > 0 && !is_seen[edge.head];
            if is_new {
                is_seen[edge.head] = true;
                came_by[edge.head] = id;
                seen.push(edge.head);
            }
            is_new
        };
        let mut done = 0;
        while done < seen.len() && seen.last() != Some(&self.sink) {
            let edges = self.outgoing.of(seen[done]);
            done += 1;
            budget.step()?;
            for &id in edges {
                // Looking one edge ahead finds an exit with room before the thousands of edges of a full one are read.
                if follow(id, &mut seen)
                    && let Some(last) = self.to_sink[self.edges[id].head]
                {
                    follow(last, &mut seen);
                }
                if seen.last() == Some(&self.sink) {
                    break;
                }
            }
        }
        Ok(seen)
    }

    fn augment(&mut self, source: Vertex, came_by: &IndexVec<Vertex, EdgeId>) {
        let mut path = Vec::new();
        let mut amount = self.supply[source];
        let mut vertex = self.sink;
        while vertex != source {
            let edge = came_by[vertex];
            path.push(edge);
            amount = amount.min(self.edges[edge].room);
            vertex = self.edges[edge.reverse()].head;
        }
        for edge in path {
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
