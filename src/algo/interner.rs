//! Gives each different row of words a number.

use std::hash::BuildHasher;
use std::marker::PhantomData;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use index_vec::Idx;
use rustc_hash::FxBuildHasher;

use crate::base::{Budget, Held, List};

/// The units of work of finding a row, which is mostly not in the cache.
const LOOKUP: usize = 16;

/// Numbers rows of words from 0, in the order in which they are first seen.
pub(crate) struct Interner<I> {
    width: usize,
    words: List<u64>,
    index: HashTable<u32>,
    memory: Held,
    id: PhantomData<I>,
}

/// The number of a row, and whether it has just been given.
pub(crate) struct Interned<I> {
    pub id: I,
    pub is_new: bool,
}

impl<I: Idx> Interner<I> {
    pub(crate) fn new(width: usize, budget: &Budget) -> Self {
        Self {
            width,
            words: List::new(budget),
            memory: budget.hold_nothing(),
            index: HashTable::new(),
            id: PhantomData,
        }
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.memory.budget
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    #[inline]
    pub(crate) fn get(&self, id: I) -> &[u64] {
        &self.words[id.index() * self.width..][..self.width]
    }

    #[inline]
    pub(crate) fn intern(&mut self, row: &[u64]) -> Interned<I> {
        debug_assert_eq!(row.len(), self.width);
        self.memory.budget.count(LOOKUP);
        let next = self.index.len();
        let stored = |id: u32| &self.words[id as usize * self.width..][..self.width];
        let is_row = |&id: &u32| same(stored(id), row);
        let hash_of = |&id: &u32| FxBuildHasher.hash_one(stored(id));
        if next == self.index.capacity() {
            self.index.reserve(1, hash_of);
            self.memory.charge_hash_table(self.index.allocation_size());
        }
        match self
            .index
            .entry(FxBuildHasher.hash_one(row), is_row, hash_of)
        {
            Entry::Occupied(known) => Interned {
                id: I::from_usize(*known.get() as usize),
                is_new: false,
            },
            Entry::Vacant(slot) => {
                slot.insert(next as u32);
                self.words.extend(row.iter().copied());
                Interned {
                    id: I::from_usize(next),
                    is_new: true,
                }
            }
        }
    }

    #[inline]
    pub(crate) fn find(&self, row: &[u64]) -> Option<I> {
        self.memory.budget.count(LOOKUP);
        let is_row = |&id: &u32| same(self.get(I::from_usize(id as usize)), row);
        let found = self.index.find(FxBuildHasher.hash_one(row), is_row)?;
        Some(I::from_usize(*found as usize))
    }

    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.index.clear();
    }
}

/// Rows are a word or two, for which a loop beats the call that `==` makes.
#[inline]
fn same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::index_type;

    index_type!(Row);

    #[test]
    fn a_row_keeps_its_number_as_the_table_grows() {
        let mut rows = Interner::<Row>::new(2, &Budget::ample());
        for round in 0..2 {
            for number in 0..1000 {
                let row = rows.intern(&[number % 7, number / 7]);
                assert_eq!((row.id.index() as u64, row.is_new), (number, round == 0));
            }
        }
        assert_eq!(rows.get(Row::new(15)), [1, 2]);
        assert_eq!(
            (rows.find(&[1, 2]), rows.find(&[7, 0])),
            (Some(Row::new(15)), None)
        );
    }
}
