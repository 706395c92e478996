//! Queues that count their own work and memory. A search that takes from one can be stopped there, and needs no
//! other care for its limits.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::marker::PhantomData;

use index_vec::Idx;

use crate::base::{Budget, Held, Limited, List};

/// The units of work of an item's turn in a heap, and in a stack or a plain queue.
const HEAP_TURN: usize = 8;
const LIST_TURN: usize = 4;

/// The length of a way. It is never negative.
pub(crate) trait Cost: Copy + PartialOrd {
    /// A number that sorts as the cost does.
    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

/// Gives the least item first.
pub(crate) struct Heap<T> {
    items: BinaryHeap<Reverse<T>>,
    memory: Held,
}

impl<T: Ord> Heap<T> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            items: BinaryHeap::new(),
            memory: budget.hold_nothing(),
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        if self.items.len() == self.items.capacity() {
            self.items
                .reserve_exact(self.memory.charge_growth::<T>(self.items.len()));
        }
        self.items.push(Reverse(item));
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Limited<Option<T>> {
        self.memory.budget.spend(HEAP_TURN)?;
        Ok(self.items.pop().map(|Reverse(item)| item))
    }

    #[inline]
    pub(crate) fn peek(&self) -> Option<&T> {
        self.items.peek().map(|Reverse(item)| item)
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }
}

/// Gives the least cost first, and among equals the least index. One comparison of integers orders an entry.
pub(crate) struct CostQueue<C, I>(Heap<u128>, PhantomData<(C, I)>);

impl<C: Cost, I: Idx> CostQueue<C, I> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self(Heap::new(budget), PhantomData)
    }

    #[inline]
    pub(crate) fn push(&mut self, cost: C, index: I) {
        self.0
            .push(u128::from(cost.to_bits()) << 64 | index.index() as u128);
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Limited<Option<(C, I)>> {
        Ok(self.0.pop()?.map(Self::unpack))
    }

    #[inline]
    pub(crate) fn least_cost(&self) -> Option<C> {
        self.0.peek().map(|&packed| Self::unpack(packed).0)
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    fn unpack(packed: u128) -> (C, I) {
        (
            C::from_bits((packed >> 64) as u64),
            I::from_usize(packed as u32 as usize),
        )
    }
}

/// First in, first out.
pub(crate) struct Fifo<T> {
    items: VecDeque<T>,
    memory: Held,
}

impl<T> Fifo<T> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            items: VecDeque::new(),
            memory: budget.hold_nothing(),
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        if self.items.len() == self.items.capacity() {
            self.items
                .reserve_exact(self.memory.charge_growth::<T>(self.items.len()));
        }
        self.items.push_back(item);
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Limited<Option<T>> {
        self.memory.budget.spend(LIST_TURN)?;
        Ok(self.items.pop_front())
    }

    #[inline]
    pub(crate) fn peek(&self) -> Option<&T> {
        self.items.front()
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }
}

/// Last in, first out.
pub(crate) struct Stack<T>(List<T>);

impl<T> Stack<T> {
    pub(crate) fn of(first: impl IntoIterator<Item = T>, budget: &Budget) -> Self {
        let mut items = List::new(budget);
        items.extend(first);
        Self(items)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        self.0.push(item);
    }

    /// Pushes all the items of a list, and leaves that empty.
    pub(crate) fn take_over(&mut self, items: &mut Vec<T>) {
        self.0.extend(items.drain(..));
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Limited<Option<T>> {
        self.0.budget().spend(LIST_TURN)?;
        Ok(self.0.pop())
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

/// For a search with only two lengths of step. It leaves its nodes in order of cost, so those that it reaches by each
/// length are in order too, and need no heap.
pub(crate) struct TwoQueues<C, I> {
    short: Fifo<(C, I)>,
    long: Fifo<(C, I)>,
}

impl<C: Cost, I> TwoQueues<C, I> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            short: Fifo::new(budget),
            long: Fifo::new(budget),
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, is_long: bool, cost: C, index: I) {
        if is_long {
            self.long.push((cost, index));
        } else {
            self.short.push((cost, index));
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Limited<Option<(C, I)>> {
        match (self.short.peek(), self.long.peek()) {
            (Some(short), Some(long)) if short.0 <= long.0 => self.short.pop(),
            (_, Some(_)) => self.long.pop(),
            (_, None) => self.short.pop(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Stopped;

    #[test]
    fn each_queue_has_its_order() {
        let budget = Budget::ample();
        let (mut heap, mut fifo) = (Heap::new(&budget), Fifo::new(&budget));
        let mut stack = Stack::of([], &budget);
        for item in [2, 1, 3] {
            heap.push(item);
            fifo.push(item);
            stack.push(item);
        }
        assert_eq!(
            [heap.pop(), fifo.pop(), stack.pop()],
            [1, 2, 3].map(|item| Ok(Some(item)))
        );
    }

    #[test]
    fn a_search_that_never_ends_is_stopped_by_its_queue() {
        let mut heap = Heap::new(&Budget::with_room(4096));
        heap.push(0u64);
        let ended = loop {
            match heap.pop() {
                Ok(item) => [1, 2]
                    .into_iter()
                    .for_each(|more| heap.push(item.unwrap() + more)),
                Err(why) => break why,
            }
        };
        assert_eq!(ended, Stopped::MemoryLimit);
        assert!(heap.items.capacity() < 600);
    }
}
