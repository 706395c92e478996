//! A vector that counts its own memory.

use std::ops::{Deref, DerefMut};
use std::slice;

use super::{Budget, Held, Limited};

/// Long lists are filled this many items at a time, with a look at the limits between.
const BATCH: usize = 4096;
/// Writing fresh memory takes a unit of work for so many bytes.
const BYTES_A_UNIT: usize = 8;

/// A push always succeeds. If it passes the memory limit, the work stops at its next step.
pub(crate) struct List<T> {
    items: Vec<T>,
    memory: Held,
}

impl<T> List<T> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            items: Vec::new(),
            memory: budget.hold_nothing(),
        }
    }

    pub(crate) fn with_capacity(capacity: usize, budget: &Budget) -> Limited<Self> {
        let memory = budget.hold(capacity.saturating_mul(size_of::<T>()))?;
        Ok(Self {
            items: Vec::with_capacity(capacity),
            memory,
        })
    }

    pub(crate) fn filled(length: usize, value: T, budget: &Budget) -> Limited<Self>
    where
        T: Clone,
    {
        let mut list = Self::new(budget);
        list.lengthen(length, value)?;
        Ok(list)
    }

    /// Adds copies of a value, up to a length.
    pub(crate) fn lengthen(&mut self, length: usize, value: T) -> Limited<()>
    where
        T: Clone,
    {
        let lacking = length.saturating_sub(self.items.capacity());
        self.memory.grow(lacking.saturating_mul(size_of::<T>()))?;
        self.items.reserve_exact(length.saturating_sub(self.len()));
        while self.len() < length {
            let batch = BATCH.min(length - self.len());
            self.items.resize(self.len() + batch, value.clone());
            self.budget().spend(batch * size_of::<T>() / BYTES_A_UNIT)?;
        }
        Ok(())
    }

    /// An item for each of `sources`.
    pub(crate) fn mapped<S>(
        sources: &[S],
        mut item: impl FnMut(&S) -> T,
        budget: &Budget,
    ) -> Limited<Self> {
        let mut list = Self::with_capacity(sources.len(), budget)?;
        for batch in sources.chunks(BATCH) {
            list.items.extend(batch.iter().map(&mut item));
            budget.spend(batch.len() * size_of::<T>() / BYTES_A_UNIT)?;
        }
        Ok(list)
    }

    pub(crate) fn collect(items: impl IntoIterator<Item = T>, budget: &Budget) -> Limited<Self> {
        let mut list = Self::new(budget);
        for item in items {
            list.push(item);
            budget.spend(1)?;
        }
        Ok(list)
    }

    #[inline]
    pub(crate) fn budget(&self) -> &Budget {
        &self.memory.budget
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        push_counted(&mut self.items, item, &mut self.memory);
    }

    #[inline]
    pub(crate) fn append(&mut self, items: &[T])
    where
        T: Copy,
    {
        while self.items.capacity() - self.items.len() < items.len() {
            grow(&mut self.items, &mut self.memory);
        }
        self.items.extend_from_slice(items);
    }

    /// Pushes an item that owns so many more bytes elsewhere.
    pub(crate) fn push_owning(&mut self, item: T, bytes: usize) {
        self.memory.charge(bytes);
        self.push(item);
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    /// Drops the later items, and frees their memory.
    pub(crate) fn shrink_to(&mut self, length: usize) {
        self.memory
            .shrink((self.items.capacity() - length) * size_of::<T>());
        self.items.truncate(length);
        self.items.shrink_to_fit();
    }

    pub(crate) fn retain(&mut self, is_kept: impl FnMut(&T) -> bool) {
        self.items.retain(is_kept);
    }

    /// Sorts it, and keeps one of each. That is quick on a few runs that are each in order.
    pub(crate) fn sort_unique(&mut self)
    where
        T: Ord,
    {
        self.items.sort();
        self.items.dedup();
    }

    /// Its memory is then no longer counted.
    pub(crate) fn into_vec(self) -> Vec<T> {
        self.items
    }
}

#[inline]
pub(super) fn push_counted<T>(items: &mut Vec<T>, item: T, memory: &mut Held) {
    if items.len() == items.capacity() {
        grow(items, memory);
    }
    items.push(item);
}

#[cold]
fn grow<T>(items: &mut Vec<T>, memory: &mut Held) {
    let more = memory.charge_growth::<T>(items.capacity());
    items.reserve_exact(items.capacity() - items.len() + more);
}

impl<T> Extend<T> for List<T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Stopped;

    #[test]
    fn a_list_that_outgrows_the_limit_keeps_its_items_and_stops_the_next_step() {
        let budget = Budget::with_room(64);
        let mut list = List::new(&budget);
        list.extend(0..8u64);
        assert_eq!((budget.room(), budget.step()), (0, Ok(())));
        list.push(8);
        assert_eq!(budget.step(), Err(Stopped::MemoryLimit));
        assert_eq!(list[..], Vec::from_iter(0..9));
        drop(list);
        assert_eq!(budget.room(), 64);
    }

    #[test]
    fn a_list_that_would_not_fit_is_never_made() {
        let budget = Budget::with_room(1000);
        assert!(List::filled(usize::MAX / 2, 0u32, &budget).is_err());
        assert!(List::collect(0u32.., &budget).is_err());
        let mut list = List::filled(200, 0u32, &budget).unwrap();
        list.shrink_to(50);
        assert_eq!(budget.room(), 800);
    }
}
