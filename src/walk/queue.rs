//! A priority queue by time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Pops the least time first, and among equals the least index. Times are never negative, so their bits
/// sort as they do.
#[derive(Clone, Default)]
pub(crate) struct TimeQueue(BinaryHeap<Reverse<u128>>);

impl TimeQueue {
    #[inline]
    pub(crate) fn push(&mut self, time: f64, index: u32) {
        self.0.push(Reverse(
            u128::from(time.to_bits()) << 64 | u128::from(index),
        ));
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(f64, u32)> {
        self.0
            .pop()
            .map(|Reverse(packed)| (f64::from_bits((packed >> 64) as u64), packed as u32))
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn bytes(&self) -> usize {
        2 * self.0.capacity() * size_of::<u128>()
    }
}
