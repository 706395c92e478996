//! Tables by index or by key, which count their own memory as a [`List`] does.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index};
use std::slice;

use index_vec::{Idx, IndexSlice};
use rustc_hash::FxHashMap;

use super::list::push_counted;
use super::{Budget, Held, Limited, List};

/// A value for each index.
pub(crate) struct Table<I, T>(List<T>, PhantomData<fn(I)>);

impl<I: Idx, T> Table<I, T> {
    pub(crate) fn new(budget: &Budget) -> Self {
        List::new(budget).into()
    }

    pub(crate) fn filled(length: usize, value: T, budget: &Budget) -> Limited<Self>
    where
        T: Clone,
    {
        List::filled(length, value, budget).map(Self::from)
    }

    #[inline]
    pub(crate) fn budget(&self) -> &Budget {
        self.0.budget()
    }

    /// The index that the next push gives.
    #[inline]
    pub(crate) fn next_index(&self) -> I {
        I::from_usize(self.0.len())
    }

    #[inline]
    pub(crate) fn push(&mut self, value: T) -> I {
        let index = self.next_index();
        self.0.push(value);
        index
    }

    /// Pushes a value that owns so many more bytes elsewhere.
    pub(crate) fn push_owning(&mut self, value: T, bytes: usize) -> I {
        let index = self.next_index();
        self.0.push_owning(value, bytes);
        index
    }

    pub(crate) fn shrink_to(&mut self, length: usize) {
        self.0.shrink_to(length);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl<I, T> From<List<T>> for Table<I, T> {
    fn from(list: List<T>) -> Self {
        Self(list, PhantomData)
    }
}

impl<I: Idx, T> Deref for Table<I, T> {
    type Target = IndexSlice<I, [T]>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        IndexSlice::from_slice(&self.0)
    }
}

impl<I: Idx, T> DerefMut for Table<I, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        IndexSlice::from_slice_mut(&mut self.0)
    }
}

impl<'a, I, T> IntoIterator for &'a Table<I, T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

/// A list for each index, such as the edges of each node of a graph.
pub(crate) struct Lists<I, T> {
    lists: Table<I, Vec<T>>,
    memory: Held,
}

impl<I: Idx, T> Lists<I, T> {
    /// So many empty lists.
    pub(crate) fn new(count: usize, budget: &Budget) -> Limited<Self> {
        let mut lists = List::with_capacity(count, budget)?;
        lists.extend((0..count).map(|_| Vec::new()));
        budget.spend(count)?;
        Ok(Self {
            lists: lists.into(),
            memory: budget.hold_nothing(),
        })
    }

    /// A list that is about to be gone through, which counts as work.
    #[inline]
    pub(crate) fn of(&self, index: I) -> &[T] {
        let list = &self.lists[index];
        self.memory.budget.count(list.len());
        list
    }

    #[inline]
    pub(crate) fn push(&mut self, index: I, item: T) {
        push_counted(&mut self.lists[index], item, &mut self.memory);
    }

    pub(crate) fn retain(&mut self, index: I, is_kept: impl FnMut(&T) -> bool) {
        self.lists[index].retain(is_kept);
    }

    pub(crate) fn get_mut(&mut self, index: I) -> &mut [T] {
        &mut self.lists[index]
    }

    /// Takes a list out. Its memory is then no longer counted.
    pub(crate) fn take(&mut self, index: I) -> Vec<T> {
        let list = std::mem::take(&mut self.lists[index]);
        self.memory.shrink(list.capacity() * size_of::<T>());
        list
    }

    /// The items of all the lists.
    pub(crate) fn items(&self) -> impl Iterator<Item = &T> {
        self.lists.iter().flatten()
    }
}

impl<I: Idx, T> Index<I> for Lists<I, T> {
    type Output = [T];

    #[inline]
    fn index(&self, index: I) -> &[T] {
        &self.lists[index]
    }
}

/// A hash table.
pub(crate) struct Dictionary<K, V> {
    entries: FxHashMap<K, V>,
    memory: Held,
}

impl<K: Eq + Hash, V> Dictionary<K, V> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            entries: FxHashMap::default(),
            memory: budget.hold_nothing(),
        }
    }

    #[inline]
    pub(crate) fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        if self.entries.len() == self.entries.capacity() {
            self.entries.reserve(1);
            // An eighth of its slots stay empty, and each has a byte of its own.
            let slots = self.entries.capacity() / 7 * 8;
            self.memory
                .charge_hash_table(slots * (size_of::<(K, V)>() + 1));
        }
        self.entries.entry(key)
    }

    pub(crate) fn insert(&mut self, key: K, value: V) {
        self.entry(key).insert_entry(value);
    }

    pub(crate) fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.entries.get_mut(key)
    }
}

impl<K: Eq + Hash> Dictionary<K, ()> {
    /// Adds a key, and says whether it is new.
    pub(crate) fn mark(&mut self, key: K) -> bool {
        let known = self.len();
        self.insert(key, ());
        self.len() > known
    }
}

impl<K, V> Deref for Dictionary<K, V> {
    type Target = FxHashMap<K, V>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::index_type;

    index_type!(Id);

    #[test]
    fn lists_count_what_is_read_and_free_what_is_taken() {
        let budget = Budget::with_room(1 << 20);
        let mut lists = Lists::new(2, &budget).unwrap();
        let room = budget.room();
        for item in 0..100u32 {
            lists.push(Id::new(1), item);
        }
        let spent = budget.spent();
        assert_eq!(lists.of(Id::new(1)).len(), 100);
        assert_eq!(budget.spent() - spent, 100);
        assert!(budget.room() <= room - 400);
        assert_eq!(lists.take(Id::new(1)).len(), 100);
        assert_eq!(budget.room(), room);
    }

    #[test]
    fn a_dictionary_stops_its_work_while_it_still_fits() {
        let budget = Budget::with_room(1 << 16);
        let mut seen = Dictionary::new(&budget);
        let mut key = 0u64;
        while budget.step().is_ok() {
            assert!(seen.mark(key) && !seen.mark(key));
            key += 1;
        }
        assert!((1 << 12..1 << 16).contains(&(size_of::<u64>() * seen.capacity())));
    }
}
