//! Dijkstra's search. The caller takes each node as it is settled, and offers its successors.

use index_vec::{Idx, IndexSlice};

use super::queue::{Cost, CostQueue};
use crate::base::{Budget, Limited};

pub(crate) struct Dijkstra<'a, I: Idx, C> {
    costs: &'a mut IndexSlice<I, [C]>,
    queue: CostQueue<C, I>,
}

impl<'a, I: Idx, C: Cost> Dijkstra<'a, I, C> {
    /// It lowers `costs`, in which a node that has no way yet has the greatest.
    pub(crate) fn new(costs: &'a mut IndexSlice<I, [C]>, budget: &Budget) -> Self {
        Self {
            costs,
            queue: CostQueue::new(budget),
        }
    }

    /// Takes a way to a node, if it is the cheapest so far.
    #[inline]
    pub(crate) fn offer(&mut self, node: I, cost: C) {
        self.offer_if(node, cost, || true);
    }

    /// As [`Dijkstra::offer`], for a node that ends its way unless `leads_on`.
    #[inline]
    pub(crate) fn offer_if(&mut self, node: I, cost: C, leads_on: impl FnOnce() -> bool) {
        if cost < self.costs[node] {
            self.costs[node] = cost;
            if leads_on() {
                self.queue.push(cost, node);
            }
        }
    }

    /// The cheapest node that is left, with its cost, which is now final.
    #[inline]
    pub(crate) fn settle_next(&mut self) -> Limited<Option<(C, I)>> {
        while let Some((cost, node)) = self.queue.pop()? {
            if cost <= self.costs[node] {
                return Ok(Some((cost, node)));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use index_vec::{IndexVec, index_vec};

    use super::*;
    use crate::base::index_type;

    index_type!(Node);

    impl Cost for u64 {
        fn to_bits(self) -> u64 {
            self
        }

        fn from_bits(bits: u64) -> Self {
            bits
        }
    }

    #[test]
    fn it_agrees_with_bellman_and_ford() {
        for seed in 0..200 {
            let mut rng = Rng::with_seed(seed);
            let edges: Vec<_> = (0..rng.usize(..30))
                .map(|_| (rng.usize(..9), rng.usize(..9), rng.u64(..5)))
                .collect();
            let mut expected = vec![u64::MAX; 9];
            expected[0] = 0;
            for &(from, to, length) in edges.iter().cycle().take(9 * edges.len()) {
                expected[to] = expected[to].min(expected[from].saturating_add(length));
            }
            let mut costs: IndexVec<Node, u64> = index_vec![u64::MAX; 9];
            let mut search = Dijkstra::new(&mut costs, &Budget::ample());
            search.offer(Node::new(0), 0);
            while let Some((cost, node)) = search.settle_next().unwrap() {
                for &(_, to, length) in edges.iter().filter(|edge| edge.0 == node.index()) {
                    search.offer(Node::new(to), cost + length);
                }
            }
            assert_eq!(costs.raw, expected, "seed {seed}");
        }
    }
}
