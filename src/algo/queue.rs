//! Priority queues by time.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::marker::PhantomData;

use index_vec::Idx;

use crate::map::{Cell, Steps};

/// Pops the least time first, and among equals the least index. Times are never negative, so their bits
/// sort as they do, and one integer comparison orders an entry.
#[derive(Clone)]
pub(crate) struct TimeQueue<I> {
    heap: BinaryHeap<Reverse<u128>>,
    index: PhantomData<I>,
}

impl<I: Idx> TimeQueue<I> {
    pub(crate) fn new() -> Self {
        Self {
            heap: BinaryHeap::new(),
            index: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, time: Steps, index: I) {
        let packed = u128::from(time.0.to_bits()) << 64 | index.index() as u128;
        self.heap.push(Reverse(packed));
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(Steps, I)> {
        let Reverse(packed) = self.heap.pop()?;
        let time = Steps(f64::from_bits((packed >> 64) as u64));
        Some((time, I::from_usize(packed as u32 as usize)))
    }

    #[inline]
    pub(crate) fn least_time(&self) -> Option<Steps> {
        let Reverse(packed) = self.heap.peek()?;
        Some(Steps(f64::from_bits((packed >> 64) as u64)))
    }

    pub(crate) fn clear(&mut self) {
        self.heap.clear();
    }

    /// The most memory that it takes up to and during its next growth.
    pub(crate) fn bytes(&self) -> usize {
        2 * self.heap.capacity() * size_of::<u128>()
    }
}

/// For a search whose steps are plain straight or diagonal ones. It leaves cells in order of time, so the cells that
/// it reaches by each sort of step are in order too.
#[derive(Default)]
pub(crate) struct StepQueue {
    straight: VecDeque<(Steps, Cell)>,
    diagonal: VecDeque<(Steps, Cell)>,
}

impl StepQueue {
    #[inline]
    pub(crate) fn push(&mut self, is_diagonal: bool, time: Steps, cell: Cell) {
        if is_diagonal {
            self.diagonal.push_back((time, cell));
        } else {
            self.straight.push_back((time, cell));
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(Steps, Cell)> {
        match (self.straight.front(), self.diagonal.front()) {
            (Some(straight), Some(diagonal)) if straight.0 <= diagonal.0 => {
                self.straight.pop_front()
            }
            (_, Some(_)) => self.diagonal.pop_front(),
            (_, None) => self.straight.pop_front(),
        }
    }
}
