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
